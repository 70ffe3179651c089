//! The type tag of cooked bytes.

use std::fmt;

/// Says what cooked bytes are, such as `texture`.
///
/// The tag is the name itself rather than a number, so games add kinds without a central list and
/// any tool can print a kind it has never heard of.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AssetKind([u8; Self::MAX_LEN]);

impl AssetKind {
    /// The longest name, in bytes.
    pub const MAX_LEN: usize = 24;

    /// The kind called `name`.
    ///
    /// # Panics
    /// If [`parse`](Self::parse) refuses the name. In a constant, that is a compile error.
    pub const fn new(name: &str) -> Self {
        Self::parse(name).expect("a kind's name is 1 to 24 lower-case letters, digits or underscores")
    }

    /// The kind called `name`, if that is 1 to 24 lower-case ASCII letters, digits or underscores.
    pub const fn parse(name: &str) -> Option<Self> {
        let name = name.as_bytes();
        if name.is_empty() || name.len() > Self::MAX_LEN {
            return None;
        }
        let (mut tag, mut at) = ([0; Self::MAX_LEN], 0);
        while at < name.len() {
            if !matches!(name[at], b'a'..=b'z' | b'0'..=b'9' | b'_') {
                return None;
            }
            tag[at] = name[at];
            at += 1;
        }
        Some(Self(tag))
    }

    /// The kind's name.
    pub const fn name(&self) -> &str {
        let mut name = self.0.as_slice();
        while let [rest @ .., 0] = name {
            name = rest;
        }
        match str::from_utf8(name) {
            Ok(name) => name,
            Err(_) => unreachable!(),
        }
    }

    pub(crate) fn to_tag(self) -> [u8; Self::MAX_LEN] {
        self.0
    }

    pub(crate) fn from_tag(tag: [u8; Self::MAX_LEN]) -> Option<Self> {
        Self::parse(str::from_utf8(&tag).ok()?.trim_end_matches('\0'))
    }
}

impl fmt::Display for AssetKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for AssetKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
