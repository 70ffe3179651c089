//! Hands a command on to a Rust game's own tools, which know its components, after building them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use wigeon_core::data::{Value, parse_toml};
use wigeon_core::{Error, Result};
use wigeon_ship::cargo_build;

/// A project with a crate of its own, which depends on `wigeon-cli`.
pub(crate) struct RustGame {
    manifest: PathBuf,
    /// The name of the program that has the tools.
    program: String,
    /// The first that needs no feature, and so has no tools.
    player: Option<String>,
}

impl RustGame {
    /// The crate in a project's folder, if there is one.
    pub(crate) fn find(root: &Path) -> Result<Option<Self>> {
        let manifest = root.join("Cargo.toml");
        let Ok(bytes) = std::fs::read(&manifest) else { return Ok(None) };
        let fields = parse_toml(&bytes).map_err(|error| error.in_file(manifest.display()))?.value;
        if fields.get("dependencies").and_then(|all| all.get("wigeon-cli")).is_none() {
            return Ok(None);
        }
        let package = |key| fields.get("package")?.get(key)?.as_str();
        let program = package("default-run").or(package("name")).map(str::to_owned);
        let programs = fields.get("bin").and_then(Value::as_list).into_iter().flatten();
        let mut players = programs.filter(|program| program.get("required-features").is_none());
        let player = players.find_map(|player| Some(player.get("name")?.as_str()?.to_owned()));
        Ok(program.map(|program| Self { manifest, program, player }))
    }

    /// The name of the program that ships.
    pub(crate) fn player(&self) -> Result<&str> {
        self.player.as_deref().ok_or_else(|| {
            Error::new("there is no program to ship")
                .with_fix("add a [[bin]] with no `required-features`, whose `main` calls `wigeon::play`")
                .in_file(self.manifest.display())
        })
    }

    /// Builds the tools, and runs them in this process's working folder.
    pub(crate) fn take_over(&self, arguments: impl IntoIterator<Item = OsString>) -> Result<ExitCode> {
        let program = self.build()?;
        let status = Command::new(&program).args(arguments).status();
        let status = status.map_err(|error| Error::io(&program, &error))?;
        Ok(status.code().and_then(|code| u8::try_from(code).ok()).map_or(ExitCode::FAILURE, ExitCode::from))
    }

    fn build(&self) -> Result<PathBuf> {
        if !self.manifest.with_file_name("target").exists() {
            log::info!(
                "Building the game's Rust code. The first build includes the engine, and takes a while."
            );
        }
        let folder = self.manifest.parent().unwrap_or(Path::new("."));
        cargo_build(folder, &self.program, &[]).map_err(|error| {
            let fix = error.fix().unwrap_or_default();
            let fix = format!("{fix}, or add `--no-build` to go on without the game's own code");
            Error::new(error.cause()).with_fix(fix).in_file(self.manifest.display())
        })
    }
}
