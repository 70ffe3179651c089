//! What a cook did.

use std::fmt;
use std::path::PathBuf;

use wigeon_assets::AssetPath;
use wigeon_core::Error;

use crate::Reason;

/// What one cook did. Each source asset is either cooked, cached or failed. Lists are sorted.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The assets whose processor ran and succeeded.
    pub cooked: Vec<Rebuilt>,
    /// The assets whose results came from a shared cache.
    pub fetched: Vec<Rebuilt>,
    /// How many assets' results were in the local cache or in a shared one.
    pub cached: usize,
    /// The assets that could not be cooked.
    pub failed: Vec<Failure>,
    /// What is doubtful, including what processors said when cached results were made.
    pub warnings: Vec<Error>,
    /// The paths, parts among them, that differ from the previous run of the same [`Cook`](crate::Cook).
    pub changed: Vec<AssetPath>,
    /// The pack, if one was asked for.
    pub pack: Option<PackReport>,
}

/// An asset whose results were not in the local cache.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rebuilt {
    /// The source's path.
    pub path: AssetPath,
    /// The first difference from its previous results.
    pub reason: Reason,
}

/// An asset that could not be cooked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// The source's path; plain text, because the name itself may be what is wrong.
    pub path: String,
    /// At least one. They may name other files, such as a sidecar or an include.
    pub errors: Vec<Error>,
}

/// The pack that a cook left.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PackReport {
    /// Where it is.
    pub path: PathBuf,
    /// Bytes.
    pub size: u64,
    /// False if it was already up to date, and so was left alone.
    pub was_written: bool,
}

/// How far a cook has come, counting only the assets that need work.
#[derive(Clone, Copy, Debug)]
pub struct Progress<'a> {
    /// How many are finished.
    pub done: usize,
    /// How many there are.
    pub total: usize,
    /// The one that has just finished, or nothing at the start.
    pub latest: Option<&'a AssetPath>,
}

impl Report {
    /// How many source assets there are. Sidecars, parts and the project's settings do not count.
    pub fn assets(&self) -> usize {
        self.cooked.len() + self.cached + self.failed.len()
    }

    /// Every error, each once.
    pub fn errors(&self) -> Vec<&Error> {
        let mut errors: Vec<&Error> = self.failed.iter().flat_map(|failure| &failure.errors).collect();
        errors.sort();
        errors.dedup();
        errors
    }

    /// Logs the warnings and the errors.
    pub fn log(&self) {
        self.warnings.iter().for_each(|warning| log::warn!("{warning}"));
        self.errors().iter().for_each(|error| log::error!("{error}"));
    }
}

/// The counts, on one line.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let noun = if self.assets() == 1 { "asset" } else { "assets" };
        write!(f, "{} {noun}: {} cooked, {} cached", self.assets(), self.cooked.len(), self.cached)?;
        if !self.fetched.is_empty() {
            write!(f, " ({} from the shared cache)", self.fetched.len())?;
        }
        write!(f, ", {} failed", self.failed.len())
    }
}
