//! The optional `<file>.meta` beside a source: its settings, and the paths it has had.

use std::path::{Path, PathBuf};

use wigeon_assets::AssetPath;
use wigeon_core::data::{decode_text, parse_json};
use wigeon_core::{Error, Errors, Result};

use crate::table::Node;

const ENDING: &str = ".meta";
pub(crate) const FORMER_PATHS: &str = "former_paths";
/// The keys that are the cook's own. All others are settings of the file's processor.
pub(crate) const KEYS: &[&str] = &["$schema", "format", FORMER_PATHS, "processor", "targets"];
const MAX_SIZE: u64 = 1 << 20;

pub(crate) struct Sidecar {
    pub(crate) root: Node,
    pub(crate) former_paths: Vec<AssetPath>,
}

impl Sidecar {
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self, Errors> {
        let text = decode_text(bytes)?;
        if text.starts_with("fileFormatVersion:") {
            return Err(Error::new("this is one of Unity's .meta files").with_fix("delete it").into());
        }
        let is_blank = text.trim().is_empty();
        let root = Node::root(parse_json(if is_blank { b"{}" } else { bytes })?);
        root.check_format()?;
        let mut errors = Errors::default();
        root.entries(&mut errors);
        let mut former_paths = root.get(FORMER_PATHS).texts(&mut errors, AssetPath::new);
        former_paths.sort();
        former_paths.dedup();
        errors.or(Self { root, former_paths })
    }
}

pub(crate) fn check_size(size: u64) -> Result {
    if size > MAX_SIZE {
        return Err(Error::new("is larger than the 1 MiB that a .meta file may be").with_fix("shorten it"));
    }
    Ok(())
}

pub(crate) fn is_sidecar(path: &AssetPath) -> bool {
    path.as_str().ends_with(ENDING)
}

/// The file that a sidecar belongs to, if `path` is a sidecar's.
pub(crate) fn owner(path: &AssetPath) -> Option<AssetPath> {
    AssetPath::new(path.as_str().strip_suffix(ENDING)?).ok()
}

pub(crate) fn name(owner: &AssetPath) -> String {
    format!("{owner}{ENDING}")
}

/// Where the sidecar of the file at `disk` belongs.
pub(crate) fn beside(disk: &Path) -> PathBuf {
    let mut sidecar = disk.as_os_str().to_owned();
    sidecar.push(ENDING);
    sidecar.into()
}
