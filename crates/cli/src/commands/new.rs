//! `wigeon new`: a project that runs at once.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use wigeon_core::data::Value;
use wigeon_core::fs::write_atomic;
use wigeon_core::{Error, Result};

use super::describe::descriptions;
use super::merge::ENABLE_DRIVER;
use crate::Tools;

/// Makes a project that runs at once
#[derive(Args)]
#[command(after_help = "Examples:
  wigeon new lake
  wigeon new island --template 3d")]
pub(crate) struct New {
    /// The folder to make; its name becomes the game's
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// What to start from
    #[arg(long, value_enum, default_value = "2d")]
    template: Template,
    /// Where a Rust game takes the engine from: a git URL, or a checkout [default: this program's own sources]
    #[arg(long, value_name = "URL|DIR")]
    engine: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Template {
    /// A small 2D game in Luau, with sound and a play test
    #[value(name = "2d")]
    Flat,
    /// A lit island with a character to walk around, in Luau, with a play test
    #[value(name = "3d")]
    Solid,
    /// A game in Rust, with its own tools and player
    Rust,
}

/// Files in a project, from the folder `templates/$template`. Hidden ones are kept there under
/// plain names, so that git and cargo do not act on them.
macro_rules! files {
    ($template:literal: $($path:literal $(as $target:literal)?),* $(,)?) => {
        &[$(([$($target,)? $path][0], include_bytes!(concat!("../../templates/", $template, "/", $path)))),*]
    };
}

type Files = &'static [(&'static str, &'static [u8])];

const COMMON: Files = files!("common":
    "gitignore" as ".gitignore",
    "gitattributes" as ".gitattributes",
    "vscode-settings.json" as ".vscode/settings.json",
);

impl Template {
    fn files(self) -> Files {
        match self {
            Self::Flat => files!("2d":
                "wigeon.toml",
                "assets/crumb.luau",
                "assets/crumb.scene.json",
                "assets/crumb.svg",
                "assets/duck.luau",
                "assets/duck.svg",
                "assets/gulp.wav",
                "assets/main.scene.json",
                "assets/round.luau",
                "tests/round.luau",
            ),
            Self::Solid => files!("3d":
                "wigeon.toml",
                "assets/crate.scene.json",
                "assets/duck.glb",
                "assets/duck.luau",
                "assets/gem.luau",
                "assets/gem.material.json",
                "assets/gem.scene.json",
                "../2d/assets/gulp.wav" as "assets/gulp.wav",
                "assets/hint.luau",
                "assets/main.scene.json",
                "assets/tree.scene.json",
                "tests/walk.luau",
            ),
            Self::Rust => files!("rust":
                "cargo-config.toml" as ".cargo/config.toml",
                "cargo-manifest.toml" as "Cargo.toml",
                "wigeon.toml",
                "assets/main.scene.json",
                "../2d/assets/duck.svg" as "assets/duck.svg",
                "src/lib.rs",
                "src/bin/dev.rs",
                "src/bin/player.rs",
                "tests/swim.luau",
            ),
        }
    }
}

/// What the editor's project picker offers. A Rust game is left out, since it needs an editor of its own.
pub(super) fn editor_templates(tools: &Tools) -> Vec<wigeon_editor::Template> {
    let offer = |&template: &Template| {
        let (value, tools) = (template.to_possible_value()?, tools.clone());
        Some(wigeon_editor::Template {
            name: value.get_name().to_uppercase(),
            about: value.get_help()?.to_string(),
            make: Box::new(move |folder| {
                New { folder: folder.into(), template, engine: None }.run(&tools).map(drop)
            }),
        })
    };
    Template::value_variants().iter().filter(|it| !matches!(it, Template::Rust)).filter_map(offer).collect()
}

/// Where cargo finds the engine.
enum Engine {
    Git(String),
    Folder(PathBuf),
}

impl Engine {
    /// A game starts with the versions of all libraries that the engine was tested with.
    fn lock_file(&self) -> Option<Vec<u8>> {
        let root = if let Self::Folder(root) = self { root } else { built_from()? };
        fs::read(root.join("Cargo.lock")).ok()
    }

    /// The part of a dependency that says so, for the crate in `crates/<folder>`.
    fn source_of(&self, folder: &str) -> String {
        match self {
            Self::Git(url) => format!("git = {}", quoted(url)),
            Self::Folder(root) => {
                format!("path = {}", quoted(&root.join("crates").join(folder).to_string_lossy()))
            }
        }
    }
}

impl New {
    pub(crate) fn run(self, tools: &Tools) -> Result<ExitCode> {
        let folder = &self.folder;
        let engine = matches!(self.template, Template::Rust).then(|| self.engine()).transpose()?;
        let name = self.game_name()?;
        let named = |bytes: &[u8]| match str::from_utf8(bytes) {
            Ok(text) => fill_in(text, &name, engine.as_ref()).into_bytes(),
            Err(_) => bytes.to_vec(),
        };
        let files: Vec<_> = (COMMON.iter().chain(self.template.files()))
            .map(|(path, bytes)| (folder.join(path), named(bytes)))
            .chain(descriptions(tools).map(|(name, text)| (folder.join(name), text.into_bytes())))
            .chain(
                engine.as_ref().and_then(Engine::lock_file).map(|bytes| (folder.join("Cargo.lock"), bytes)),
            )
            .collect();
        if let Some((path, _)) = files.iter().find(|(path, _)| path.exists()) {
            let error = Error::new("this file is already there, and would be overwritten");
            return Err(error.with_fix("choose a new or empty folder").in_file(path.display()));
        }
        files.iter().try_for_each(|(path, text)| write_atomic(path, text))?;

        log::info!(
            "Made `{name}`. Play it with:\n\n    wigeon run {folder:?}\n\n\
             To have git merge scenes by entity and field, run this once in each clone:\n\n    \
             {ENABLE_DRIVER}\n"
        );
        Ok(ExitCode::SUCCESS)
    }

    /// The sources that came in a release's archive, or else those that this program was built from.
    fn engine(&self) -> Result<Engine> {
        let candidates = match &self.engine {
            Some(url) if url.contains("://") => return Ok(Engine::Git(url.clone())),
            Some(folder) => vec![PathBuf::from(folder)],
            None => {
                let this = std::env::current_exe().and_then(fs::canonicalize).unwrap_or_default();
                vec![this.with_file_name("engine"), built_from().map(PathBuf::from).unwrap_or_default()]
            }
        };
        let found = candidates.iter().find(|folder| folder.join("crates/wigeon/Cargo.toml").is_file());
        found.and_then(|folder| std::path::absolute(folder).ok()).map(Engine::Folder).ok_or_else(|| {
            Error::new("a Rust game links the engine's sources, and they are not to be found")
                .with_fix("name Wigeon's git URL, or a checkout of it, with --engine")
        })
    }

    fn game_name(&self) -> Result<String> {
        let made = fs::create_dir_all(&self.folder).and_then(|()| fs::canonicalize(&self.folder));
        let folder = made.map_err(|error| Error::io(&self.folder, &error))?;
        Ok(folder.file_name().map_or("game".into(), |name| name.to_string_lossy().into_owned()))
    }
}

/// The checkout that this program was built from. It may be gone.
fn built_from() -> Option<&'static Path> {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2)
}

/// Replaces the placeholders in a template's text.
fn fill_in(text: &str, name: &str, engine: Option<&Engine>) -> String {
    let source_of = |folder| engine.map(|engine| engine.source_of(folder)).unwrap_or_default();
    // The name comes last, so that nothing in it is taken for a placeholder.
    text.replace("path = \"{wigeon}\"", &source_of("wigeon"))
        .replace("path = \"{cli}\"", &source_of("cli"))
        .replace("{package}", &package_name(name))
        .replace("\"{name}\"", &quoted(name))
}

/// A JSON string, which is a TOML string too.
fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

/// A name that cargo takes, and that none of the game's dependencies has.
fn package_name(name: &str) -> String {
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.fold("game".into(), |package, word| format!("{package}-{}", word.to_ascii_lowercase()))
}
