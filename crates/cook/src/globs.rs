//! The patterns of `exclude` and of rules, which read as those of a `.gitignore` do.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use wigeon_assets::AssetPath;
use wigeon_core::{Error, Result};

/// One pattern as written. Without a `/` it matches in any folder, and what matches a folder
/// matches all that is in it.
#[derive(Clone, Debug)]
pub(crate) struct Pattern([globset::Glob; 2]);

impl Pattern {
    pub(crate) fn new(text: &str) -> Result<Self> {
        let separators = ['/', '\\'];
        let anywhere = if text.trim_end_matches(separators).contains(separators) { "" } else { "**/" };
        let spelling = AssetPath::new(text.trim_start_matches(separators))?;
        let glob = |inside: &str| {
            let glob =
                GlobBuilder::new(&format!("{anywhere}{spelling}{inside}")).literal_separator(true).build();
            glob.map_err(|error| {
                Error::new(format!("`{text}` is not a pattern: {}", error.kind()))
                    .with_fix("write it like `sprites/**/*.png`, with `[[]` for a real `[`")
            })
        };
        Ok(Self([glob("")?, glob("/**")?]))
    }
}

/// Groups of patterns, all tried at once.
pub(crate) struct Matcher {
    set: GlobSet,
    group_of_glob: Vec<usize>,
}

impl Matcher {
    pub(crate) fn new<'a>(groups: impl IntoIterator<Item = &'a [Pattern]>) -> Result<Self> {
        let (mut set, mut group_of_glob) = (GlobSetBuilder::new(), Vec::new());
        for (group, patterns) in groups.into_iter().enumerate() {
            for glob in patterns.iter().flat_map(|pattern| &pattern.0) {
                set.add(glob.clone());
                group_of_glob.push(group);
            }
        }
        let set = set.build().map_err(|error| {
            Error::new(format!("the patterns cannot be used: {}", error.kind()))
                .with_fix("use fewer or simpler ones")
                .in_file(crate::PROJECT_FILE)
        })?;
        Ok(Self { set, group_of_glob })
    }

    pub(crate) fn is_match(&self, path: &str) -> bool {
        !self.set.is_empty() && self.set.is_match(path)
    }

    /// The groups in which some pattern matches, in order.
    pub(crate) fn groups(&self, path: &str) -> Vec<usize> {
        if self.set.is_empty() {
            return Vec::new();
        }
        let mut groups: Vec<usize> =
            self.set.matches(path).into_iter().map(|glob| self.group_of_glob[glob]).collect();
        groups.dedup();
        groups
    }
}
