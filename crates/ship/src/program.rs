//! The program that players start: the engine's prebuilt one, or a Rust game's own.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use wigeon_core::{Error, Result};

use crate::{Licences, System};

/// A release build that is worth its minutes: small, fast, and without symbols.
const PROFILE: [&str; 4] = ["inherits='release'", "lto='fat'", "codegen-units=1", "strip=true"];

/// A built program, and the licences of what is in it.
pub struct Program {
    pub(crate) system: System,
    pub(crate) bytes: Vec<u8>,
    pub(crate) licences: String,
}

impl Program {
    /// The engine's own, from `file`, or else from where it is installed beside this program.
    pub fn prebuilt(system: System, file: Option<&Path>) -> Result<Self> {
        let file = file.map_or_else(|| installed(system), |file| Ok(file.into()))?;
        Self::read(system, &file, include_str!("../assets/player-licences.txt").into())
    }

    /// Has cargo build the program `name` of the Rust game in `folder`, without its default features.
    pub fn build(system: System, folder: &Path, name: &str) -> Result<Self> {
        let triple = (system != System::host()).then(|| system.triple());

        let mut build = cargo(folder, "build");
        build.args(["--no-default-features", "--bin", name, "--profile", "ship"]);
        build.args(PROFILE.into_iter().flat_map(|line| ["--config".into(), format!("profile.ship.{line}")]));
        build.args(triple.into_iter().flat_map(|triple| ["--target", triple]));
        let messages = printed_by(build.args(["--message-format", "json-render-diagnostics"]))?;
        let executable =
            |line| Some(PathBuf::from(serde_json::from_str::<Value>(line).ok()?["executable"].as_str()?));
        let file = messages
            .lines()
            .rev()
            .find_map(executable)
            .ok_or_else(|| Error::new("cargo built no program"))?;

        let (mut licences, mut metadata) = (Licences::default(), cargo(folder, "metadata"));
        licences.add(
            metadata.args(["--no-default-features", "--filter-platform", triple.unwrap_or("host-tuple")]),
            None,
        )?;
        Self::read(system, &file, licences.to_string())
    }

    /// The program itself.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    fn read(system: System, file: &Path, licences: String) -> Result<Self> {
        let bytes = std::fs::read(file).map_err(|error| Error::io(file, &error))?;
        let cause = match System::of_program(&bytes) {
            Some(found) if found == system => return Ok(Self { system, bytes, licences }),
            Some(found) => format!("this program is for {found}, not for {system}"),
            None => "this is not a program".into(),
        };
        let fix = format!("name the `wigeon-player` of a release for {system}");
        Err(Error::new(cause).with_fix(fix).in_file(file.display()))
    }
}

/// This system's lies beside `wigeon`, and those of others in `players/<system>` there.
fn installed(system: System) -> Result<PathBuf> {
    let this = std::env::current_exe().and_then(std::fs::canonicalize);
    let this = this.map_err(|error| Error::io("wigeon", &error))?;
    let name = system.program_name("wigeon-player");
    let file = match system == System::host() {
        true => this.with_file_name(&name),
        false => this.with_file_name("players").join(system.name()).join(&name),
    };
    if file.is_file() {
        return Ok(file);
    }
    Err(Error::new(format!("there is no prebuilt player for {system}"))
        .with_fix(format!("copy `{name}` here from the release for {system}, or name it with --player"))
        .in_file(file.display()))
}

pub(crate) fn cargo(folder: &Path, command: &str) -> Command {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.current_dir(folder).arg(command);
    cargo
}

/// What cargo prints as its result. Its progress and errors go to the user.
pub(crate) fn printed_by(cargo: &mut Command) -> Result<String> {
    let output = cargo.stderr(Stdio::inherit()).output().map_err(|error| {
        Error::new(format!("cargo cannot be started: {error}"))
            .with_fix("install Rust from https://rustup.rs")
    })?;
    if !output.status.success() {
        return Err(Error::new("the game's code does not build").with_fix("mend what cargo says above"));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
