//! The source files of one cook: the input folders laid over each other, and their contents' hashes.

use std::collections::BTreeMap;
use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::{SystemTime, UNIX_EPOCH};

use foldhash::HashMap;
use parking_lot::Mutex;
use wigeon_assets::{AssetPath, Bytes};
use wigeon_core::{Error, Result};
use wigeon_platform::FileStamp;

use crate::PROJECT_FILE;
use crate::context::{Files, Need};
use crate::record::{Dependency, Hash, Recipe, hash};
use crate::sidecar::{Sidecar, is_sidecar};

/// A source is read whole, so this bounds the memory that one step starts with.
const MAX_SOURCE_SIZE: u64 = 2 << 30;
/// How many neighbours in the sorted list a misspelt path is compared with, each way.
const SUGGESTION_REACH: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Asset,
    Sidecar,
    /// Steps may read it, but it is not cooked.
    Excluded,
    /// An asset of the game that a mod is cooked for.
    Borrowed,
}

/// What a file held when it had this stamp.
#[derive(Clone)]
pub(crate) struct Known {
    pub(crate) stamp: FileStamp,
    pub(crate) hash: Hash,
    /// A sidecar's bytes, kept so that a cook with nothing to do opens no source file.
    pub(crate) sidecar: Option<Bytes>,
}

pub(crate) struct SourceFile {
    pub(crate) path: AssetPath,
    pub(crate) disk: PathBuf,
    pub(crate) stamp: FileStamp,
    pub(crate) role: Role,
    /// Whether it is the game's, under a mod. For a sidecar, the role does not tell.
    pub(crate) is_borrowed: bool,
    /// Filled from the cache's index if the stamp is unchanged, or else by the first read.
    pub(crate) known: OnceLock<Known>,
    pub(crate) sidecar: Option<Arc<Sidecar>>,
    /// Filled by planning, for the steps of other files that ask for this one's settings.
    pub(crate) recipe: OnceLock<Arc<Recipe>>,
    /// Why this asset fails before any step runs.
    pub(crate) errors: Vec<Error>,
}

impl SourceFile {
    pub(crate) fn new(path: AssetPath, disk: PathBuf, stamp: FileStamp, role: Role) -> Self {
        Self {
            path,
            disk,
            stamp,
            role,
            is_borrowed: false,
            known: OnceLock::new(),
            sidecar: None,
            recipe: OnceLock::new(),
            errors: Vec::new(),
        }
    }

    /// A file that no scan has listed, if it is there.
    pub(crate) fn loose(path: AssetPath, disk: PathBuf) -> Option<Self> {
        let stamp = FileStamp::of(&disk.metadata().ok().filter(Metadata::is_file)?);
        let role = if is_sidecar(&path) { Role::Sidecar } else { Role::Asset };
        Some(Self::new(path, disk, stamp, role))
    }

    pub(crate) fn read(&self) -> Result<(Bytes, Hash)> {
        let bytes =
            read_source(&self.disk, self.stamp.size).map_err(|error| error.in_file(self.path.as_str()))?;
        let hash = hash(&bytes);
        // The stamp is older than the bytes, so an edit in between makes the next cook look again.
        let sidecar = (self.role == Role::Sidecar).then(|| bytes.clone());
        self.known.get_or_init(|| Known { stamp: self.stamp, hash, sidecar });
        Ok((bytes, hash))
    }

    fn settings(&self) -> (Bytes, Hash) {
        let settings = self.recipe.get().map_or("", |recipe| &recipe.settings).as_bytes();
        (settings.into(), hash(settings))
    }

    pub(crate) fn hash(&self) -> Result<Hash> {
        self.known.get().map_or_else(|| Ok(self.read()?.1), |known| Ok(known.hash))
    }
}

pub(crate) fn read_source(disk: &Path, expected_size: u64) -> Result<Bytes> {
    let too_large = || {
        Error::new(format!("is larger than the {} GiB that a source file may be", MAX_SOURCE_SIZE >> 30))
            .with_fix("split it, or exclude it in wigeon.toml")
    };
    if expected_size > MAX_SOURCE_SIZE {
        return Err(too_large());
    }
    let read = || {
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(expected_size as usize + 1)?;
        File::open(disk)?.take(MAX_SOURCE_SIZE + 1).read_to_end(&mut bytes)?;
        io::Result::Ok(bytes)
    };
    match read() {
        Ok(bytes) if bytes.len() as u64 > MAX_SOURCE_SIZE => Err(too_large()),
        Ok(bytes) => Ok(bytes.into()),
        Err(error) => Err(Error::new(format!("cannot be read: {error}"))
            .with_fix("check that it is there and that you may read it")),
    }
}

pub(crate) struct Sources {
    /// Sorted by path.
    pub(crate) files: Vec<SourceFile>,
    /// Former paths that exactly one file claims and no live file has, with their present ones.
    pub(crate) moved: BTreeMap<AssetPath, AssetPath>,
    /// For a file outside any project: the folder in which its step may find further files.
    pub(crate) unlisted: Option<PathBuf>,
    positions: HashMap<AssetPath, usize>,
    by_lower_case: OnceLock<HashMap<String, usize>>,
    scanned_at: i64,
}

impl Sources {
    pub(crate) fn new(files: Vec<SourceFile>, scanned_at: SystemTime) -> Self {
        Self {
            positions: files.iter().enumerate().map(|(at, file)| (file.path.clone(), at)).collect(),
            files,
            moved: BTreeMap::new(),
            unlisted: None,
            by_lower_case: OnceLock::new(),
            scanned_at: scanned_at.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_nanos() as i64),
        }
    }

    pub(crate) fn position(&self, path: &AssetPath) -> Option<usize> {
        self.positions.get(path).copied()
    }

    pub(crate) fn get(&self, path: &AssetPath) -> Option<&SourceFile> {
        Some(&self.files[self.position(path)?])
    }

    /// Forgets what the file at `disk` held. Fails if it is new, gone or a sidecar, which takes a new survey.
    pub(crate) fn look_again(&mut self, disk: &Path) -> Option<()> {
        let Some(file) = self.files.iter_mut().find(|file| file.disk.as_os_str() == disk) else {
            // What came and went, as an editor's temporary file does, has changed nothing.
            let was_folder = || self.files.iter().any(|file| file.disk.starts_with(disk));
            return (disk.symlink_metadata().is_err() && !was_folder()).then_some(());
        };
        let metadata = disk.metadata().ok().filter(|it| it.is_file() && file.role != Role::Sidecar)?;
        (file.stamp, file.known) = (FileStamp::of(&metadata), OnceLock::new());
        Some(())
    }

    /// Whether any later edit is sure to give the file another stamp. File times advance in
    /// ticks, so one that changed just before the scan could change again unseen.
    pub(crate) fn is_settled(&self, stamp: &FileStamp) -> bool {
        const MILLISECOND: i64 = 1_000_000;
        let counts_seconds = stamp.changed % (1000 * MILLISECOND) == 0;
        let tick = if counts_seconds { 2000 * MILLISECOND } else { 20 * MILLISECOND };
        stamp.changed < self.scanned_at - tick
    }

    /// The file that `path` leads to, and the path's present spelling. An excluded file can be read,
    /// but not referred to, since the game would not find it.
    fn locate(&self, path: &AssetPath, need: Need) -> Option<(&SourceFile, AssetPath)> {
        self.follow(path, need).filter(|(file, _)| need != Need::Location || file.role != Role::Excluded)
    }

    fn follow(&self, path: &AssetPath, need: Need) -> Option<(&SourceFile, AssetPath)> {
        let find = |path: &AssetPath| {
            let file = self.get(path).or_else(|| self.get(self.moved.get(path)?))?;
            (need == Need::Content || file.role != Role::Sidecar).then_some(file)
        };
        if let Some(file) = find(path) {
            return Some((file, file.path.clone()));
        }
        let (whole, part) = path.split_part().filter(|_| need == Need::Location)?;
        let file = find(&whole)?;
        Some((file, AssetPath::new(&format!("{}#{part}", file.path)).ok()?))
    }

    fn find_unlisted(&self, path: &AssetPath, need: Need) -> Option<SourceFile> {
        let folder = self.unlisted.as_ref()?;
        let find = |path: &AssetPath| SourceFile::loose(path.clone(), folder.join(path.as_str()));
        find(path).or_else(|| find(&path.split_part().filter(|_| need == Need::Location)?.0))
    }

    /// The answer that a step would get now.
    pub(crate) fn observe(&self, path: &AssetPath, need: Need) -> Dependency {
        let (file, found) = self.locate(path, need).unzip();
        let content = file.and_then(|file| match need {
            Need::Location => None,
            Need::Content => file.hash().ok(),
            Need::Settings => Some(file.settings().1),
        });
        let absence = found.is_none().then(|| self.missing(path));
        Dependency { path: path.clone(), need, found, content, absence }
    }

    pub(crate) fn missing(&self, path: &AssetPath) -> Error {
        if self.follow(path, Need::Location).is_some_and(|(file, _)| file.role == Role::Excluded) {
            return Error::new(format!("`{path}` is missing from the game, because it is excluded"))
                .with_fix(format!("take it out of `exclude` in {PROJECT_FILE}, or stop using it"));
        }
        let by_lower_case = self.by_lower_case.get_or_init(|| {
            self.files.iter().enumerate().map(|(at, file)| (file.path.as_str().to_lowercase(), at)).collect()
        });
        if let Some(&at) = by_lower_case.get(&path.as_str().to_lowercase()) {
            return Error::new(format!("`{path}` is missing: letter case matters in paths"))
                .with_fix(format!("write `{}`", self.files[at].path));
        }
        let start = self.files.partition_point(|file| file.path < *path).saturating_sub(SUGGESTION_REACH);
        let nearby = || {
            let files = self.files[start..].iter().take(2 * SUGGESTION_REACH);
            files.filter(|file| file.role != Role::Sidecar).map(|file| &file.path)
        };
        let same_name = nearby().find(|other| other.file_name() == path.file_name()).map(AssetPath::as_str);
        let similar =
            same_name.or_else(|| wigeon_core::suggest(path.as_str(), nearby().map(AssetPath::as_str)));
        Error::new(format!("`{path}` is missing")).with_fix(match similar {
            Some(other) => format!("did you mean `{other}`?"),
            None => "add the file to the assets folder, or correct the path".into(),
        })
    }
}

/// Whether a warning is about a file that is named and is not there. Warnings are cached as text, so
/// the wording is what tells.
pub fn is_broken_reference(warning: &Error) -> bool {
    warning.cause().contains("` is missing")
}

/// Answers one step's questions from the sources, and keeps them as its dependencies.
pub(crate) struct Recorder<'a> {
    sources: &'a Sources,
    asked: Mutex<Vec<Dependency>>,
}

impl<'a> Recorder<'a> {
    pub(crate) fn new(sources: &'a Sources) -> Self {
        Self { sources, asked: Mutex::default() }
    }

    pub(crate) fn finish(self) -> Vec<Dependency> {
        let mut asked = self.asked.into_inner();
        asked.sort_unstable();
        asked.dedup();
        asked
    }
}

impl Files for Recorder<'_> {
    fn look_up(&self, path: &AssetPath, need: Need) -> Result<(AssetPath, Bytes)> {
        let unlisted = self.sources.find_unlisted(path, need);
        let unlisted = unlisted.as_ref().map(|file| (file, path.clone()));
        let (file, found) = self.sources.locate(path, need).or(unlisted).unzip();
        // The hash of the very bytes that the step sees, whatever the file holds before or after.
        let read = |file: &SourceFile| if need == Need::Settings { Ok(file.settings()) } else { file.read() };
        let read = file.filter(|_| need != Need::Location).map(read).transpose();
        let content = read.iter().flatten().next().map(|(_, hash)| *hash);
        let answer = found.clone().ok_or_else(|| self.sources.missing(path));
        let absence = answer.as_ref().err().cloned();
        self.asked.lock().push(Dependency { path: path.clone(), need, found, content, absence });
        let bytes = read?.map(|(bytes, _)| bytes).unwrap_or_default();
        Ok((answer?, bytes))
    }
}
