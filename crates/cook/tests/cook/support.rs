//! A project in a temporary folder, and a processor that does whatever a test needs.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use tempfile::TempDir;
use wigeon_assets::kinds::Blob;
use wigeon_assets::{AssetPath, Cooked, Pack, Vfs};
use wigeon_cook::{Context, Cook, CookDesc, Processor, Processors, Project, Report};
use wigeon_core::reflect::Reflect;
use wigeon_core::{Error, Result};

/// Cooks `.note` files line by line. A line that starts with `!` is an order to the processor.
pub(crate) struct Notes;

#[derive(Reflect)]
pub(crate) struct NoteSettings {
    shout: bool,
    #[reflect(range = 1..=9)]
    repeat: u32,
}

impl Default for NoteSettings {
    fn default() -> Self {
        Self { shout: false, repeat: 1 }
    }
}

impl Processor for Notes {
    type Settings = NoteSettings;
    const NAME: &'static str = "note";
    const VERSION: u32 = 1;

    fn endings(&self) -> &[&str] {
        &["note"]
    }

    fn cook(&self, settings: &NoteSettings, context: &mut Context) -> Result<Cooked> {
        let mut text = String::new();
        for line in String::from_utf8_lossy(context.source()).lines() {
            match line.split_once(' ').unwrap_or((line, "")) {
                ("!include", path) => text += &String::from_utf8_lossy(&context.read(&path.parse()?)?),
                ("!link", path) => {
                    text += context.resolve(&path.parse()?).as_ref().map_or("?", AssetPath::as_str)
                }
                ("!use", path) => {
                    context.resolve(&path.parse()?).err().into_iter().for_each(|error| context.warn(error))
                }
                ("!part", name) => context.add_part(name, Cooked::new::<Blob>(name.as_bytes()))?,
                ("!target", _) => text += context.target(),
                ("!process", _) => text += &std::process::id().to_string(),
                ("!warn", cause) => context.warn(Error::new(cause)),
                ("!error", cause) => context.error(Error::new(cause)),
                ("!isolate", _) => context.isolate()?,
                ("!print", noise) => println!("{noise}"),
                ("!panic", message) => panic!("{message}"),
                ("!abort", _) => std::process::abort(),
                ("!hang", _) => loop {
                    std::thread::park();
                },
                _ => text += line,
            }
        }
        let text = if settings.shout { text.to_uppercase() } else { text };
        Ok(Cooked::new::<Blob>(text.repeat(settings.repeat as usize).into_bytes()))
    }
}

pub(crate) struct TestProject {
    folder: TempDir,
    pub(crate) processors: Processors,
}

impl TestProject {
    pub(crate) fn new(files: &[(&str, &str)]) -> Self {
        let project = Self { folder: TempDir::new().unwrap(), processors: Processors::new().with(Notes) };
        fs::create_dir(project.root().join("assets")).unwrap();
        project.configure("");
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    pub(crate) fn root(&self) -> &Path {
        self.folder.path()
    }

    pub(crate) fn file(&self, path: &str) -> PathBuf {
        self.root().join("assets").join(path)
    }

    pub(crate) fn configure(&self, toml: &str) {
        fs::write(self.root().join("wigeon.toml"), toml).unwrap();
    }

    pub(crate) fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let file = self.file(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, bytes).unwrap();
    }

    pub(crate) fn pack_path(&self) -> PathBuf {
        self.root().join("build/game.pak")
    }

    pub(crate) fn cook_for(&self, desc: CookDesc) -> Cook {
        Cook::new(Project::open(self.root()).unwrap(), &self.processors, desc)
    }

    pub(crate) fn cook_with(&self, desc: CookDesc) -> Report {
        self.cook_for(CookDesc { pack: Some(self.pack_path()), ..desc }).run().unwrap()
    }

    pub(crate) fn cook(&self) -> Report {
        self.cook_with(CookDesc::default())
    }

    pub(crate) fn read(&self, path: &str) -> String {
        fs::read_to_string(self.file(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub(crate) fn rename(&self, from: &str, to: &str) {
        fs::rename(self.file(from), self.file(to)).unwrap();
    }

    pub(crate) fn remove(&self, path: &str) {
        fs::remove_file(self.file(path)).unwrap();
    }

    pub(crate) fn set_modified(&self, path: &str, time: SystemTime) {
        fs::File::options().write(true).open(self.file(path)).unwrap().set_modified(time).unwrap();
    }

    /// The same sources in another folder, with no cache.
    pub(crate) fn checkout(&self) -> Self {
        let copy = Self { folder: TempDir::new().unwrap(), processors: self.processors.clone() };
        fs::create_dir(copy.root().join("assets")).unwrap();
        for file in files_in(self.root()) {
            let inside = file.strip_prefix(self.root()).unwrap();
            if !inside.starts_with(".wigeon") && !inside.starts_with("build") {
                copy.write(&format!("../{}", inside.display()), fs::read(&file).unwrap());
            }
        }
        copy
    }

    pub(crate) fn pack_bytes(&self) -> Vec<u8> {
        fs::read(self.pack_path()).unwrap()
    }

    #[track_caller]
    pub(crate) fn assert_equals_clean_cook(&self) {
        let clean = self.checkout();
        clean.cook_with(CookDesc { jobs: 1, ..CookDesc::default() });
        assert!(self.pack_bytes() == clean.pack_bytes(), "the pack differs from that of a clean cook");
    }

    /// The files of the cache that hold cooked bytes.
    pub(crate) fn segments(&self) -> Vec<PathBuf> {
        let files = files_in(&self.root().join(".wigeon")).into_iter();
        files.filter(|file| file.extension().is_some_and(|ending| ending == "cooked")).collect()
    }

    /// The text that the pack holds at `path`.
    pub(crate) fn packed(&self, path: &str) -> Option<String> {
        let vfs = Vfs::new();
        vfs.mount(Pack::open(self.pack_path()).unwrap(), Vfs::GAME);
        text_in(&vfs, path)
    }
}

pub(crate) fn text_in(vfs: &Vfs, path: &str) -> Option<String> {
    Some(String::from_utf8(vfs.read(&path.parse().unwrap()).ok()?.bytes.to_vec()).unwrap())
}

/// What was cooked and why, one asset a line.
pub(crate) fn explained(report: &Report) -> Vec<String> {
    report.cooked.iter().map(|asset| format!("{}: {}", asset.path, asset.reason)).collect()
}

pub(crate) fn errors(report: &Report) -> Vec<String> {
    report.errors().iter().map(ToString::to_string).collect()
}

pub(crate) fn warnings(report: &Report) -> Vec<String> {
    report.warnings.iter().map(ToString::to_string).collect()
}

/// Every file below `folder`, sorted.
pub(crate) fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> =
        paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect();
    files.sort();
    files
}

/// Lets the files just written grow old enough for the cook to trust their stamps.
pub(crate) fn let_stamps_settle() {
    std::thread::sleep(Duration::from_millis(40));
}

/// Bytes that do not compress.
pub(crate) fn noise(seed: u64, len: usize) -> Vec<u8> {
    let mut rng = wigeon_core::math::Rng::new(seed);
    (0..len).map(|_| rng.next_u32() as u8).collect()
}

#[track_caller]
pub(crate) fn assert_mentions(text: impl std::fmt::Debug, parts: &[&str]) {
    let text = format!("{text:?}");
    parts.iter().for_each(|part| assert!(text.contains(part), "{text} lacks {part:?}"));
}
