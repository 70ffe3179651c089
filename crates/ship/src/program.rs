//! The program that players start: the engine's prebuilt one, or a Rust game's own.

use std::path::{Path, PathBuf};

use wigeon_core::{Error, Result};

use crate::cargo::{cargo, cargo_build};
use crate::{Licences, System};

const PROFILE: &str = include_str!("../assets/profile.toml");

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

    /// Has cargo build the program `name` of the Rust game in `folder`, without its default features
    /// and with these of the engine's.
    pub fn build(system: System, folder: &Path, name: &str, features: &[&str]) -> Result<Self> {
        let triple = (system != System::host()).then(|| system.triple());
        let mut choice = vec!["--no-default-features".to_owned()];
        choice.extend(features.iter().map(|feature| format!("--features=wigeon/{feature}")));

        let settings = PROFILE.lines().filter(|line| line.starts_with("profile."));
        let mut flags: Vec<_> = settings.map(|line| format!("--config={line}")).collect();
        flags.push("--profile=ship".into());
        flags.extend(triple.map(|triple| format!("--target={triple}")));
        let file = cargo_build(folder, name, &[&choice[..], &flags].concat())?;

        let (mut licences, mut metadata) = (Licences::default(), cargo(folder, "metadata"));
        licences
            .add(metadata.args(choice).args(["--filter-platform", triple.unwrap_or("host-tuple")]), None)?;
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
