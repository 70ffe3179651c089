//! What lets unsaved edits outlive the editor.
//!
//! A scene with unsaved edits has two files: a copy of what it was read from, and a list of the
//! states that its entities have been brought to since. Saving the whole scene aside each second
//! would cost what the scene weighs; adding a line costs what the edit does. The list is locked
//! while its editor lives, so another editor on the same project leaves it alone.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use wigeon::assets::AssetPath;
use wigeon::data::{Value, parse_json, to_json_line};
use wigeon::reflect::{NoLinks, from_value, to_value};
use wigeon::{Error, Result};
use wigeon_core::fs::write_atomic;
use wigeon_scene::{EntryState, fresh_seed};

const FORMAT: i64 = 1;
const LIST: &str = "edits";
const BASE: &str = "base";

pub(crate) struct Journal {
    /// Without an ending.
    path: PathBuf,
    list: Option<File>,
    copying: Option<JoinHandle<Result>>,
    has_base: bool,
    unwritten: Vec<EntryState>,
    /// Whether the list has all that was noted.
    is_listed: bool,
    since: Option<Instant>,
    /// Whether the latest write failed, and the user has been told.
    pub(crate) is_failing: bool,
}

impl Journal {
    /// How long a drag may go unwritten.
    pub(crate) const PATIENCE: Duration = Duration::from_millis(400);

    pub(super) fn new(own_folder: PathBuf) -> Self {
        let path = folder(&own_folder).join(format!("{:016x}", fresh_seed()));
        Self {
            path,
            list: None,
            copying: None,
            has_base: false,
            unwritten: Vec::new(),
            is_listed: false,
            since: None,
            is_failing: false,
        }
    }

    /// A drag sends the same entities in the same places again and again. Only its latest turn is kept.
    pub(crate) fn note(&mut self, trail: Vec<EntryState>) {
        self.since.get_or_insert_with(Instant::now);
        self.is_listed = false;
        let is_alike = |(old, new): (&EntryState, &EntryState)| {
            (&old.id, &old.under, &old.before) == (&new.id, &new.under, &new.before)
                && old.entry.is_some()
                && new.entry.is_some()
        };
        // The first turn stays too, since it may be what put them in those places.
        let two_turns = self.unwritten.len().checked_sub(2 * trail.len()).map(|from| &self.unwritten[from..]);
        if two_turns.is_some_and(|turns| turns.iter().zip(trail.iter().cycle()).all(is_alike)) {
            self.unwritten.truncate(self.unwritten.len() - trail.len());
        }
        self.unwritten.extend(trail);
    }

    /// For how long there has been something to write.
    pub(crate) fn waited(&self) -> Option<Duration> {
        self.since.map(|since| since.elapsed())
    }

    /// `base` is the scene's text as it was at the last [`clear`](Self::clear). What cannot be written goes on waiting.
    pub(crate) fn write(&mut self, scene: Option<&AssetPath>, base: &Arc<[u8]>) -> Result {
        let file = self.path.with_extension(LIST);
        let failed = |error| Error::io(&file, &error);
        let list = match &mut self.list {
            Some(list) => list,
            None => {
                file.parent().map_or(Ok(()), fs::create_dir_all).map_err(failed)?;
                let list = File::create(&file).map_err(failed)?;
                // Where there are no locks, a second editor merely offers these edits too.
                _ = list.try_lock();
                let (copy, base) = (self.path.with_extension(BASE), base.clone());
                self.copying = Some(std::thread::spawn(move || write_atomic(copy, base)));
                self.list.insert(list)
            }
        };
        if !self.is_listed {
            let line = Value::map([
                ("format", FORMAT.into()),
                ("scene", scene.map_or(Value::Null, |path| path.as_str().into())),
                ("states", to_value(&self.unwritten, &NoLinks)),
            ]);
            // It starts with the line's end, so that one which a full disk cut short spoils no other.
            list.write_all(format!("\n{}", to_json_line(&line)).as_bytes()).map_err(failed)?;
            self.unwritten.clear();
            self.is_listed = true;
        }
        if self.copying.as_ref().is_none_or(JoinHandle::is_finished) {
            self.secure_base(base)?;
        }
        self.since = (!self.has_base).then(Instant::now);
        Ok(())
    }

    /// Waits for the copy of the scene, and makes it again if it has failed.
    pub(crate) fn secure_base(&mut self, base: &[u8]) -> Result {
        self.finish_copy();
        if !self.has_base {
            write_atomic(self.path.with_extension(BASE), base)?;
            self.has_base = true;
        }
        Ok(())
    }

    /// Call it when the document is as its file has it.
    pub(crate) fn clear(&mut self) {
        self.finish_copy();
        self.unwritten.clear();
        (self.since, self.has_base, self.is_listed) = (None, false, false);
        if self.list.take().is_some() {
            remove(&self.path);
        }
    }

    fn finish_copy(&mut self) {
        self.has_base |= self.copying.take().is_some_and(|copy| matches!(copy.join(), Ok(Ok(()))));
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        self.finish_copy();
    }
}

/// The journal of an editor that ended without saving or discarding it.
pub(crate) struct Leftover {
    pub(crate) scene: Option<AssetPath>,
    /// `None` if the editor ended before it was copied, and so right after reading the scene's file.
    pub(crate) base: Option<Vec<u8>>,
    pub(crate) states: Vec<EntryState>,
    path: PathBuf,
    _lock: File,
}

impl Leftover {
    pub(crate) fn find(own_folder: &Path) -> Vec<Self> {
        let files = folder(own_folder).read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let mut lists: Vec<_> = files.filter(|file| file.extension().is_some_and(|it| it == LIST)).collect();
        lists.sort_by_cached_key(|file| file.metadata().and_then(|it| it.modified()).ok());
        lists.iter().filter_map(|file| Self::read(file)).collect()
    }

    fn read(file: &Path) -> Option<Self> {
        let mut lock = File::open(file).ok()?;
        if matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            return None;
        }
        let (mut bytes, mut scene, mut states) = (Vec::new(), None, Vec::new());
        std::io::Read::read_to_end(&mut lock, &mut bytes).ok()?;
        for line in bytes.split(|&byte| byte == b'\n').filter_map(|line| Some(parse_json(line).ok()?.value)) {
            if line.get("format")?.as_i64()? != FORMAT {
                log::warn!(
                    "{}: a newer Wigeon left these unsaved edits; open the project with that",
                    file.display()
                );
                return None;
            }
            scene = line.get("scene")?.as_str().and_then(|path| AssetPath::new(path).ok());
            states.extend(from_value::<Vec<EntryState>>(line.get("states")?, &NoLinks).ok()?);
        }
        Some(Self {
            scene,
            base: fs::read(file.with_extension(BASE)).ok(),
            states,
            path: file.into(),
            _lock: lock,
        })
    }

    pub(crate) fn discard(&self) {
        remove(&self.path);
    }
}

fn folder(own_folder: &Path) -> PathBuf {
    own_folder.join("unsaved")
}

/// What cannot be removed is offered again, which loses nothing.
fn remove(path: &Path) {
    [LIST, BASE].iter().for_each(|ending| _ = fs::remove_file(path.with_extension(ending)));
}
