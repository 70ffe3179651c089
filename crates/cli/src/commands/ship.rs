//! `wigeon ship`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use indicatif::HumanBytes;
use serde_json::json;
use wigeon_assets::Pack;
use wigeon_cook::{Cook, CookDesc, DEFAULT_TARGET, PROJECT_FILE, Project, is_broken_reference};
use wigeon_core::{Error, Result};
use wigeon_ship::{AssetSize, Icon, Program, Role, Shipment, Sizes, System, features_used};

use super::check::Findings;
use crate::Tools;
use crate::cooking::{cook_with_progress, open_project};
use crate::output::{counted, print};
use crate::rust_game::RustGame;

/// How many assets the report names under each heading.
const LISTED: usize = 10;
/// The files of paint, modelling and music programs, which no game reads.
const WORKING_FILES: &[&str] =
    &["ai", "aup3", "blend", "blend1", "flp", "kra", "ma", "max", "mb", "psd", "xcf"];

/// Makes a folder that players can run
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wigeon ship --out dist --zip
  wigeon ship --target windows --out dist-windows
  wigeon ship --patch-from dist --out update")]
pub(crate) struct Ship {
    /// The project's folder [default: the one you are in]
    pub(super) project: Option<PathBuf>,
    /// The folder to write [default: build/<system> in the project]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// linux, windows or macos [default: this one]
    #[arg(long, value_name = "SYSTEM")]
    target: Option<System>,
    /// Also writes the folder as DIR.zip
    #[arg(long)]
    zip: bool,
    /// Ships the dedicated server, not the game
    #[arg(long)]
    server: bool,
    /// Ships only an update, to be copied over this earlier shipment
    #[arg(long, value_name = "OLD")]
    patch_from: Option<PathBuf>,
    /// The prebuilt program to ship [default: the one installed with wigeon, or a Rust game's own]
    #[arg(long, value_name = "FILE")]
    player: Option<PathBuf>,
    /// Prints the files, and the size and use of every asset, as JSON
    #[arg(long)]
    json: bool,
}

impl Ship {
    pub(crate) fn run(self, tools: &Tools) -> Result<ExitCode> {
        let project = open_project(self.project.as_deref())?;
        let system = self.target.unwrap_or_else(System::host);
        let role = if self.server { Role::Server } else { Role::Player };
        let target = project.targets().find(|&name| name == system.name()).unwrap_or(DEFAULT_TARGET);
        let out = self.folder(&project, system, target)?;
        let rust_game = RustGame::find(project.root())?.filter(|_| self.player.is_none());
        let is_rust = rust_game.is_some();
        if !is_rust && project.settings().start_scene_path()?.is_none() {
            let error = Error::new("there is no `start_scene`, so there is no game to play");
            return Err(error.with_fix("name one, or pack a mod with `wigeon cook`").in_file(PROJECT_FILE));
        }
        let icon = Icon::of(&project)?;
        check(&project, target, tools)?;

        // Not where `cook` writes, as that pack may be the one to patch from.
        let pack_file = project.pack_path().with_file_name(".ship.pak");
        let desc = CookDesc { target: target.into(), pack: Some(pack_file.clone()), ..CookDesc::default() };
        let report = cook_with_progress(&mut Cook::new(project.clone(), &tools.processors, desc))?;
        report.errors().first().map_or(Ok(()), |&error| Err(error.clone()))?;
        let pack = Pack::open(&pack_file)?;

        let program = match rust_game {
            Some(game) => {
                let features = features_used(&pack, project.root(), role)?;
                log::info!(
                    "Building the player. Optional parts that the game uses: {}",
                    if features.is_empty() { "none".into() } else { features.join(", ") }
                );
                Program::build(system, project.root(), game.player()?, &features)?
            }
            None => Program::prebuilt(system, self.player.as_deref())?,
        };
        let sizes = Sizes::of(&pack, if is_rust { program.bytes() } else { &[] })?;
        let mut shipment = Shipment::new(&project, program, role, &pack_file, &icon)?;
        if let Some(old) = &self.patch_from {
            shipment.patch_from(old, &pack_file.with_file_name(".patch.pak"))?;
        }
        shipment.write_folder(&out)?;
        let archive = self.zip.then(|| out.with_added_extension("zip"));
        archive.iter().try_for_each(|archive| shipment.write_zip(archive))?;

        sizes.0.iter().filter(|asset| is_working_file(asset)).for_each(|asset| {
            log::warn!(
                "{} looks like source art, and is shipped; `exclude` it in {PROJECT_FILE}",
                asset.path
            );
        });
        if self.json {
            print(to_json(&shipment, &sizes, &out, archive.as_deref()))?;
        } else {
            print(describe(&shipment, &sizes).join("\n"))?;
        }
        let and_archive = archive.map(|archive| format!(" and {}", archive.display())).unwrap_or_default();
        log::info!("Shipped for {system} to {}{and_archive}", out.display());
        Ok(ExitCode::SUCCESS)
    }

    fn folder(&self, project: &Project, system: System, target: &str) -> Result<PathBuf> {
        let kinds = [(true, system.name()), (self.server, "server"), (self.patch_from.is_some(), "update")];
        let name: Vec<_> = kinds.into_iter().filter(|&(applies, _)| applies).map(|(_, word)| word).collect();
        let out = self.out.clone().unwrap_or_else(|| project.pack_path().with_file_name(name.join("-")));
        let whole = std::path::absolute(&out).map_err(|error| Error::io(&out, &error))?;
        let existing = whole.ancestors().find_map(|folder| folder.canonicalize().ok()).unwrap_or_default();
        let inputs = project.input_folders(target)?.into_iter().filter_map(|input| input.canonicalize().ok());
        if inputs.into_iter().any(|input| existing.starts_with(input)) {
            let error = Error::new("this lies among the game's sources, so the next cook would pack it");
            return Err(error.with_fix("name a folder outside them").in_file(out.display()));
        }
        // An archive is named after it, so it cannot stay `.`.
        Ok(if out.file_name().is_some() { out.components().collect() } else { existing })
    }
}

/// What `wigeon check` finds, where a reference that leads nowhere is an error too.
fn check(project: &Project, target: &str, tools: &Tools) -> Result {
    let mut findings = Findings::default();
    findings.check(project, target, tools)?;
    findings.errors.extend(findings.warnings.extract_if(.., is_broken_reference));
    findings.log();
    match findings.errors.len() {
        0 => Ok(()),
        count => Err(Error::new(format!("nothing was shipped, because of {}", counted(count, "error")))),
    }
}

fn is_working_file(asset: &AssetSize) -> bool {
    let ending = asset.path.rsplit_once('.').map(|(_, ending)| ending.to_ascii_lowercase());
    ending.is_some_and(|ending| WORKING_FILES.contains(&ending.as_str()))
}

fn describe(shipment: &Shipment, sizes: &Sizes) -> Vec<String> {
    let line = |bytes: u64, what: &str| format!("{:>12}  {what}", HumanBytes(bytes).to_string());
    let of_asset = |asset: &AssetSize| line(asset.bytes, &asset.path);
    let mut lines = vec!["Files".to_owned()];
    lines.extend(shipment.files().map(|(path, bytes)| line(bytes, path)));
    lines.push("\nAssets by kind".into());
    lines.extend(
        sizes.by_kind().into_iter().map(|(kind, count, bytes)| line(bytes, &format!("{kind} ({count})"))),
    );
    lines.push("\nLargest assets".into());
    lines.extend(sizes.0.iter().take(LISTED).map(of_asset));

    let unused: Vec<_> = sizes.0.iter().filter(|asset| !asset.seems_used).collect();
    if !unused.is_empty() {
        let bytes = HumanBytes(unused.iter().map(|asset| asset.bytes).sum());
        let count = counted(unused.len(), "asset");
        lines.push(format!(
            "\nNothing seems to use {count} of {bytes}; `exclude` in {PROJECT_FILE} leaves files out"
        ));
        lines.extend(unused.iter().copied().take(LISTED).map(of_asset));
        lines.extend((unused.len() > LISTED).then(|| format!("{:>12}  --json lists them all", "…")));
    }
    lines
}

fn to_json(shipment: &Shipment, sizes: &Sizes, out: &Path, archive: Option<&Path>) -> serde_json::Value {
    let files: Vec<_> =
        shipment.files().map(|(path, bytes)| json!({ "path": path, "bytes": bytes })).collect();
    let asset = |AssetSize { path, kind, bytes, seems_used }: &AssetSize| json!({ "path": path, "kind": kind, "bytes": bytes, "seems_used": seems_used });
    let assets: Vec<_> = sizes.0.iter().map(asset).collect();
    json!({ "out": out.to_string_lossy(), "zip": archive.map(Path::to_string_lossy), "files": files, "assets": assets })
}
