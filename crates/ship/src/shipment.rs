//! The files that players get, and writing them as a folder or an archive.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use wigeon_assets::{Pack, Patch};
use wigeon_cook::Project;
use wigeon_core::fs::AtomicFile;
use wigeon_core::{Error, Result};
use wigeon_platform::{SERVER_FILE, make_executable, portable_name};
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::licences::HEADING;
use crate::{Icon, Program, System, macos, windows};

const PACK: &str = "game.pak";
const LICENCES: &str = "LICENSES.txt";

const SERVER_NOTE: &str = "\
This is the game's dedicated server. While this file is here, the program opens no window and plays no sound.

Start it with `--host 0.0.0.0:7777` to let everyone join; without `--host`, only this machine can.
`--help` lists the other flags. Ctrl+C or SIGTERM stops it.
";

/// What a shipped program does when it is started.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Plays the game.
    Player,
    /// Hosts it, with no window or sound.
    Server,
}

/// The files that players get, each by its path in the download.
pub struct Shipment {
    files: BTreeMap<String, Content>,
    program: String,
    /// Where the packs lie: at the top, or within an `.app`. It is empty, or ends in `/`.
    resources: String,
}

enum Content {
    Bytes(Vec<u8>),
    /// Too large to hold.
    File(PathBuf),
}

impl Shipment {
    /// The whole game: `program` under the game's name, the cooked `pack`, the icon and the licences.
    pub fn new(project: &Project, program: Program, role: Role, pack: &Path, icon: &Icon) -> Result<Self> {
        let Program { system, mut bytes, licences } = program;
        let mut name = portable_name(&project.settings().name);
        if role == Role::Server {
            name += "-server";
        } else if [PACK, LICENCES, SERVER_FILE, "icon.png", "mods"]
            .iter()
            .any(|taken| taken.eq_ignore_ascii_case(&name))
        {
            name += "-game";
        }
        let (mut program, mut resources) = (system.program_name(&name), String::new());
        let mut files = Vec::new();
        match (role, system) {
            (Role::Server, _) => {
                files.push((SERVER_FILE.into(), SERVER_NOTE.into()));
                if system == System::Windows {
                    bytes = windows::with_console(&bytes)?;
                }
            }
            (_, System::Linux) => files.push(("icon.png".into(), icon.png(256))),
            (_, System::Windows) => bytes = windows::with_icon(&bytes, icon)?,
            (_, System::Macos) => {
                let contents = format!("{name}.app/Contents");
                (program, resources) = (format!("{contents}/MacOS/{name}"), format!("{contents}/Resources/"));
                files.push((format!("{contents}/Info.plist"), macos::property_list(project, &name).into()));
                files.push((format!("{resources}icon.icns"), icon.icns()));
            }
        }
        files.extend([(program.clone(), bytes), (format!("{resources}{LICENCES}"), licences.into())]);
        let files = files.into_iter().map(|(path, bytes)| (path, Content::Bytes(bytes)));
        let files = files.chain([(format!("{resources}{PACK}"), Content::File(pack.into()))]).collect();
        Ok(Self { files, program, resources })
    }

    /// Makes this an update, to be copied over `old`: a whole shipment's folder, or its pack. A patch,
    /// which is written to `scratch`, takes the pack's place, and the program goes only if it differs.
    pub fn patch_from(&mut self, old: &Path, scratch: &Path) -> Result {
        let pack = format!("{}{PACK}", self.resources);
        let Some(Content::File(new)) = self.files.remove(&pack) else { return Ok(()) };
        let (old_pack, new_pack) =
            (Pack::open(if old.is_dir() { old.join(&pack) } else { old.into() })?, Pack::open(new)?);
        Patch::between(&old_pack, &new_pack)?.write(AtomicFile::create(scratch)?, scratch)?.commit()?;
        self.files
            .insert(format!("{}{}", self.resources, old_pack.patch_name()), Content::File(scratch.into()));
        if let Some(Content::Bytes(new)) = self.files.get(&self.program)
            && fs::read(old.join(&self.program)).is_ok_and(|old| old == *new)
        {
            self.files.remove(&self.program);
        }
        Ok(())
    }

    /// Each file's path in the download, and its size.
    pub fn files(&self) -> impl Iterator<Item = (&str, u64)> {
        self.files.iter().map(|(path, content)| (path.as_str(), content.size()))
    }

    /// Writes the files into `folder`, which must be empty or hold an earlier shipment. What was added
    /// to that by hand stays.
    pub fn write_folder(&self, folder: &Path) -> Result {
        self.check_folder(folder)?;
        for entry in fs::read_dir(folder.join(&self.resources)).into_iter().flatten().flatten() {
            if Pack::is_patch_name(&entry.file_name().to_string_lossy()) {
                fs::remove_file(entry.path()).map_err(|error| Error::io(entry.path(), &error))?;
            }
        }
        // The licences come first, so that a folder that is left half written is known again.
        let (licences, rest): (Vec<_>, Vec<_>) =
            self.files.iter().partition(|(path, _)| path.ends_with(LICENCES));
        for (path, content) in licences.into_iter().chain(rest) {
            let target = folder.join(path);
            let mut file = AtomicFile::create(&target)?;
            io::copy(&mut content.open()?, &mut file).map_err(|error| Error::io(&target, &error))?;
            file.commit()?;
            if *path == self.program {
                make_executable(&target).map_err(|error| Error::io(&target, &error))?;
            }
        }
        Ok(())
    }

    fn check_folder(&self, folder: &Path) -> Result {
        let resources = folder.join(&self.resources);
        let was_shipped =
            fs::read_to_string(resources.join(LICENCES)).is_ok_and(|text| text.starts_with(HEADING));
        let is_update = !self.files.contains_key(&format!("{}{PACK}", self.resources));
        let cause = match holds_files(folder) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(Error::io(folder, &error)),
            Ok(true) if !was_shipped => "this folder holds other files than a shipped game",
            _ if is_update && resources.join(PACK).exists() => {
                "this folder holds a whole game, not an update"
            }
            _ if resources.join(SERVER_FILE).exists() != self.files.contains_key(SERVER_FILE)
                && was_shipped =>
            {
                "a game and its server cannot share a folder"
            }
            _ => return Ok(()),
        };
        Err(Error::new(cause).with_fix("name a new or empty folder").in_file(folder.display()))
    }

    /// Writes the files as a zip archive, with no folder around them.
    pub fn write_zip(&self, path: &Path) -> Result {
        let failed = |error: io::Error| Error::io(path, &error);
        let mut zip = ZipWriter::new(AtomicFile::create(path)?);
        for (name, content) in &self.files {
            let options = SimpleFileOptions::DEFAULT
                .system(zip::System::Unix)
                .unix_permissions(if *name == self.program { 0o755 } else { 0o644 })
                .large_file(content.size() >= u64::from(u32::MAX / 2));
            zip.start_file(name, options).map_err(|error| failed(error.into()))?;
            io::copy(&mut content.open()?, &mut zip).map_err(failed)?;
        }
        zip.finish().map_err(|error| failed(error.into()))?.commit()
    }
}

/// Empty folders and half-written licences do not count, as a ship that was killed at once leaves those.
fn holds_files(folder: &Path) -> io::Result<bool> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let is_left_over = entry.file_name().to_string_lossy().starts_with(&format!(".{LICENCES}."));
        let counts = if entry.file_type()?.is_dir() { holds_files(&entry.path())? } else { !is_left_over };
        if counts {
            return Ok(true);
        }
    }
    Ok(false)
}

impl Content {
    fn size(&self) -> u64 {
        match self {
            Self::Bytes(bytes) => bytes.len() as u64,
            Self::File(file) => file.metadata().map_or(0, |metadata| metadata.len()),
        }
    }

    fn open(&self) -> Result<Box<dyn Read + '_>> {
        match self {
            Self::Bytes(bytes) => Ok(Box::new(&bytes[..])),
            Self::File(file) => Ok(Box::new(File::open(file).map_err(|error| Error::io(file, &error))?)),
        }
    }
}
