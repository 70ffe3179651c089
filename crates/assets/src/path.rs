//! The one spelling of an asset's name, and its hash.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::path::{Component, Path};
use std::sync::Arc;

use unicode_normalization::{UnicodeNormalization, is_nfc};
use wigeon_core::{Error, Result};
use xxhash_rust::xxh3::xxh3_64;

/// The hash of an [`AssetPath`]: XXH3-64 of its UTF-8 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AssetId(pub u64);

impl AssetId {
    pub(crate) fn of(text: &str) -> Self {
        Self(xxh3_64(text.as_bytes()))
    }
}

impl fmt::Display for AssetId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

/// Names an asset: relative to `assets/`, with `/`, in Unicode form NFC and in exact case.
///
/// Cheap to clone. Paths sort by their bytes.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct AssetPath {
    text: Arc<str>,
    id: AssetId,
}

impl AssetPath {
    /// The longest path, in bytes.
    pub const MAX_LEN: usize = 1024;

    /// Reduces `text` to its one spelling: `\` becomes `/`, accents are composed, and `.`, `..` and
    /// doubled slashes are resolved. Fails if it is empty, absolute or leads out of `assets/`.
    pub fn new(text: &str) -> Result<Self> {
        let refuse = |cause: &str, fix: &str| {
            let shown: String = text.chars().take(120).collect();
            Err(Error::new(format!("the asset path {shown:?} {cause}")).with_fix(fix))
        };
        let relative = "write it relative to the assets folder, such as \"sprites/duck.png\"";
        let too_long = || refuse(&format!("is longer than {} bytes", Self::MAX_LEN), "shorten it");
        if text.len() > Self::MAX_LEN {
            return too_long();
        }
        if is_plain(text) {
            return Ok(Self::from_reduced(text));
        }
        if text.contains(char::is_control) {
            return refuse(
                "holds a control character",
                "write `/` between folders, since `\\t` is a tab in quotes",
            );
        }
        let Some(reduced) = reduce(text) else {
            return refuse("leads out of the assets folder", relative);
        };
        let reduced = if is_nfc(&reduced) { reduced } else { reduced.nfc().collect() };
        let has_drive = matches!(reduced.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
        if has_drive || text.starts_with(['/', '\\']) {
            return refuse("is absolute", relative);
        }
        if reduced.is_empty() {
            return refuse("names no file", relative);
        }
        if reduced.len() > Self::MAX_LEN {
            return too_long();
        }
        Ok(Self::from_reduced(&reduced))
    }

    fn from_reduced(text: &str) -> Self {
        Self { id: AssetId::of(text), text: text.into() }
    }

    /// The path of `file`, which lies in the input folder `root`. Either may be absolute, relative
    /// to the working folder or reached through a link. The file need not exist.
    pub fn from_file(root: &Path, file: &Path) -> Result<Self> {
        if let Ok(inside) = file.strip_prefix(root)
            && let Ok(path) = Self::from_relative(inside)
        {
            return Ok(path);
        }
        match real_location(file).strip_prefix(real_location(root)) {
            Ok(inside) => Self::from_relative(inside),
            Err(_) => Err(Error::new(format!("is not inside {}", root.display())).with_fix("move it there")),
        }
        .map_err(|error| error.in_file(file.display()))
    }

    /// The path for a file name that is relative to its input folder. Does not touch the disk.
    pub fn from_relative(file: &Path) -> Result<Self> {
        let mut text = String::new();
        for component in file.components() {
            let name = component.as_os_str().to_str();
            match name.filter(|name| component == Component::RootDir || !name.contains('\\')) {
                Some(name) => text.extend([name, "/"]),
                None => {
                    let cause = "the file's name is not valid Unicode, or holds a backslash";
                    return Err(Error::new(cause).with_fix("rename it"));
                }
            }
        }
        Self::new(text.strip_suffix('/').unwrap_or(&text))
    }

    /// Accepts `bytes` only if they already are a path's one spelling, as stored data must be.
    pub(crate) fn from_stored(bytes: &[u8]) -> Option<Self> {
        let text = str::from_utf8(bytes).ok()?;
        Self::new(text).ok().filter(|path| path.as_str() == text)
    }

    /// The path of `relative`, taken from the folder that this path lies in.
    pub fn sibling(&self, relative: &str) -> Result<Self> {
        match self.folder() {
            folder if folder.is_empty() || relative.starts_with(['/', '\\']) => Self::new(relative),
            folder => Self::new(&format!("{folder}/{relative}")),
        }
    }

    /// The whole path.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The path's hash.
    pub fn id(&self) -> AssetId {
        self.id
    }

    /// What comes before the last `/`; empty at the top.
    pub fn folder(&self) -> &str {
        self.text.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    /// What comes after the last `/`.
    pub fn file_name(&self) -> &str {
        self.text.rsplit_once('/').map_or(&self.text, |(_, name)| name)
    }

    /// `Run` of `models/fox.glb#Run`. A `#` in a folder's name starts no part.
    pub fn part(&self) -> Option<&str> {
        self.file_name().rsplit_once('#').map(|(_, part)| part)
    }

    /// `models/fox.glb#Run` as `models/fox.glb` and `Run`.
    pub fn split_part(&self) -> Option<(Self, &str)> {
        let part = self.part()?;
        Some((Self::new(&self.text[..self.text.len() - part.len() - 1]).ok()?, part))
    }

    /// The path without its part, if it names one.
    pub fn whole(&self) -> Self {
        self.split_part().map_or_else(|| self.clone(), |(whole, _)| whole)
    }
}

/// Whether one pass shows `text` to be reduced already, as nearly every path is.
fn is_plain(text: &str) -> bool {
    let last = text.bytes().try_fold(b'/', |before, byte| match byte {
        b'/' | b'.' if before == b'/' => None,
        b'\\' | b':' | ..b' ' | 0x7f.. => None,
        _ => Some(byte),
    });
    last.is_some_and(|last| last != b'/')
}

/// Resolves separators and dots; `None` if the path climbs above its start.
fn reduce(text: &str) -> Option<Cow<'_, str>> {
    if !text.contains('\\') && text.split('/').all(|name| !matches!(name, "" | "." | "..")) {
        return Some(text.into());
    }
    let mut names = Vec::new();
    for name in text.split(['/', '\\']) {
        match name {
            "" | "." => {}
            ".." => _ = names.pop()?,
            name => names.push(name),
        }
    }
    Some(names.join("/").into())
}

/// Resolves links and dots in as much of `path` as exists.
fn real_location(path: &Path) -> std::path::PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let real = |start: &Path| Some(start.canonicalize().ok()?.join(path.strip_prefix(start).ok()?));
    path.ancestors().find_map(real).unwrap_or_else(|| path.clone())
}

impl Hash for AssetPath {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl AsRef<str> for AssetPath {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

impl std::str::FromStr for AssetPath {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::new(text)
    }
}

impl PartialEq<&str> for AssetPath {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl fmt::Display for AssetPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

impl fmt::Debug for AssetPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&*self.text, f)
    }
}
