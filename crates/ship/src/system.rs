//! The operating systems that a game ships for.

use std::fmt;
use std::str::FromStr;

use wigeon_core::{Error, Result};

/// An operating system that a game ships for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    /// A folder with a program in it.
    Linux,
    /// A folder with an `.exe` in it.
    Windows,
    /// An `.app`.
    Macos,
}

impl System {
    /// All three.
    pub const ALL: [Self; 3] = [Self::Linux, Self::Windows, Self::Macos];

    /// The one that this program runs on. Other Unix systems are laid out as Linux is.
    pub fn host() -> Self {
        std::env::consts::OS.parse().unwrap_or(Self::Linux)
    }

    /// What `--target` and `[targets.NAME]` call it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Linux => "linux",
            Self::Windows => "windows",
            Self::Macos => "macos",
        }
    }

    /// What cargo builds for, when it does so on another system.
    pub(crate) const fn triple(self) -> &'static str {
        match self {
            Self::Linux => "x86_64-unknown-linux-gnu",
            Self::Windows => "x86_64-pc-windows-gnu",
            Self::Macos => "aarch64-apple-darwin",
        }
    }

    pub(crate) fn program_name(self, stem: &str) -> String {
        format!("{stem}{}", if self == Self::Windows { ".exe" } else { "" })
    }

    /// The system that a program is for, by its first bytes.
    pub(crate) fn of_program(bytes: &[u8]) -> Option<Self> {
        match bytes {
            [0x7f, b'E', b'L', b'F', ..] => Some(Self::Linux),
            [b'M', b'Z', ..] => Some(Self::Windows),
            [0xcf, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, ..] => Some(Self::Macos),
            _ => None,
        }
    }
}

impl FromStr for System {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|system| system.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| Error::unknown("system", name, Self::ALL.map(Self::name)))
    }
}

impl fmt::Display for System {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}
