//! What went into a step, and the comparison that decides whether to run it again.
//!
//! Inputs are kept side by side rather than hashed into one key, so the code that finds a
//! difference can also say what it is.

use std::fmt;
use std::sync::Arc;

use wigeon_assets::AssetPath;
use wigeon_core::Error;
use wigeon_core::data::{Value, parse_json};

use crate::cache::Output;
use crate::context::Need;
use crate::sources::Sources;

/// A BLAKE3 hash.
pub(crate) type Hash = [u8; 32];

pub(crate) fn hash(bytes: &[u8]) -> Hash {
    blake3::hash(bytes).into()
}

/// The inputs of a step that are not files. Most assets share theirs with many others.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Recipe {
    pub(crate) engine: String,
    pub(crate) target: String,
    pub(crate) processor: String,
    pub(crate) version: u32,
    pub(crate) key: String,
    /// Canonical JSON with every field, so spelling out a default changes nothing.
    pub(crate) settings: String,
}

/// One question that a step asked about another file, and the answer it got.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Dependency {
    pub(crate) path: AssetPath,
    pub(crate) need: Need,
    pub(crate) found: Option<AssetPath>,
    pub(crate) content: Option<Hash>,
    /// Why nothing was found. Its advice depends on other files, and may end up in a warning.
    pub(crate) absence: Option<Error>,
}

/// A step that succeeded, and where the cache holds its results.
#[derive(Clone)]
pub(crate) struct Record {
    pub(crate) recipe: Arc<Recipe>,
    pub(crate) source: Hash,
    pub(crate) dependencies: Vec<Dependency>,
    pub(crate) warnings: Vec<Error>,
    pub(crate) outputs: Vec<Output>,
    /// The id of the shared cache that is known to hold these results, or 0.
    pub(crate) shared_with: u64,
    /// The number of the cook that stopped using it, or 0 while it is in use.
    pub(crate) retired: u64,
}

impl Record {
    /// The first input that is not what it was, or `None` if the results can be reused.
    pub(crate) fn difference(
        &self,
        recipe: &Arc<Recipe>,
        source: &Hash,
        sources: &Sources,
    ) -> Option<Reason> {
        if self.source != *source {
            return Some(Reason::SourceChanged);
        }
        if self.recipe != *recipe {
            return Some(self.recipe.difference(recipe));
        }
        self.dependencies.iter().find_map(|then| {
            let now = sources.observe(&then.path, then.need);
            let change = match (&then.found, &now.found) {
                _ if now == *then => return None,
                (None, None) => "is missing in another way",
                (None, _) => "appeared",
                (_, None) => "is gone",
                (was, is) if was != is => "moved",
                _ => "changed",
            };
            Some(Reason::Dependency { path: then.path.clone(), change })
        })
    }
}

impl Recipe {
    fn difference(&self, now: &Self) -> Reason {
        let changed = |what: &str, from: &dyn fmt::Display, to: &dyn fmt::Display| Reason::Changed {
            what: what.into(),
            from: from.to_string(),
            to: to.to_string(),
        };
        if self.engine != now.engine {
            changed("the engine's version", &self.engine, &now.engine)
        } else if self.target != now.target {
            changed("the target", &self.target, &now.target)
        } else if self.processor != now.processor {
            changed("the processor", &self.processor, &now.processor)
        } else if self.version != now.version {
            changed(&format!("the {} processor's version", now.processor), &self.version, &now.version)
        } else if let Some((name, from, to)) = changed_setting(&self.settings, &now.settings) {
            changed(&format!("the setting `{name}`"), &from, &to)
        } else {
            changed(&format!("the {} processor's key", now.processor), &self.key, &now.key)
        }
    }
}

fn changed_setting(then: &str, now: &str) -> Option<(String, String, String)> {
    let [then, now] = [then, now].map(|text| parse_json(text.as_bytes()).ok().map(|parsed| parsed.value));
    let (Value::Map(then), Value::Map(now)) = (then?, now?) else { return None };
    let show = |value: Option<&Value>| value.map_or("nothing".into(), Value::to_string);
    let name = now.keys().chain(then.keys()).find(|name| then.get(*name) != now.get(*name))?;
    Some((name.to_string(), show(then.get(name)), show(now.get(name))))
}

/// Why an asset's earlier results could not be reused.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// The cache holds nothing for this path.
    New,
    /// The source file's bytes changed.
    SourceChanged,
    /// A setting, the target, or the processor or its version changed.
    Changed {
        /// Which of them, such as ``the setting `mipmaps` ``.
        what: String,
        /// What it was.
        from: String,
        /// What it is.
        to: String,
    },
    /// A file that the step read or looked for is not what it was.
    Dependency {
        /// The path that the step asked for.
        path: AssetPath,
        /// `changed`, `moved`, `appeared`, `is gone` or `is missing in another way`.
        change: &'static str,
    },
    /// The cached results were deleted, cut short or altered.
    Damaged,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::New => f.write_str("it is new to the cache"),
            Self::SourceChanged => f.write_str("its source changed"),
            Self::Changed { what, from, to } => write!(f, "{what} changed from {from} to {to}"),
            Self::Dependency { path, change } => write!(f, "its dependency {path} {change}"),
            Self::Damaged => f.write_str("its cached result was damaged"),
        }
    }
}
