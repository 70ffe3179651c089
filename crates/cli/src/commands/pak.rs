//! `wigeon pak`: looks into packs, and makes patches.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, Subcommand};
use indicatif::HumanBytes;
use wigeon_assets::{AssetPath, Content, Pack, PackEntry, Patch, Vfs, open_source};
use wigeon_core::data::{Value, to_json};
use wigeon_core::fs::AtomicFile;
use wigeon_core::{Error, Errors, Result};

use crate::output::{counted, print, status};

/// Looks into packs, and makes patches
#[derive(Args)]
#[command(after_help = "Examples:
  wigeon pak list build/game.pak
  wigeon pak diff old.pak new.pak --out patch.pak")]
pub(crate) struct Pak {
    #[command(subcommand)]
    action: Action,
    /// Print the result as one JSON object
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Action {
    /// Lists what a pack holds
    List {
        /// The pack
        pak: PathBuf,
    },
    /// Checks every byte of a pack
    Verify {
        /// The pack
        pak: PathBuf,
    },
    /// Writes a pack's cooked assets to a folder, which can be mounted in its place
    Extract {
        /// The pack
        pak: PathBuf,
        /// The folder to write to
        #[arg(required_unless_present = "out", conflicts_with = "out")]
        dir: Option<PathBuf>,
        /// Another way to name the folder
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
    },
    /// Compares two packs, and makes a patch that turns the old one into the new
    Diff {
        /// The pack that players have
        old: PathBuf,
        /// The pack that they should end up with
        new: PathBuf,
        /// Write the patch pack here
        #[arg(long, value_name = "PATCH")]
        out: Option<PathBuf>,
    },
    /// Says who overrides what when packs are mounted in this order
    Overrides {
        /// Packs or cooked folders; a later one wins
        #[arg(required = true, value_name = "PAK|DIR")]
        sources: Vec<PathBuf>,
    },
}

/// A result for people, and the same for programs.
#[derive(Default)]
struct Report {
    lines: Vec<String>,
    fields: Vec<(&'static str, Value)>,
}

impl Pak {
    pub(crate) fn run(self) -> Result<ExitCode> {
        let report = match self.action {
            Action::List { pak } => list(&pak),
            Action::Verify { pak } => verify(&pak),
            Action::Extract { pak, dir, out } => extract(&pak, &dir.or(out).unwrap_or_default()),
            Action::Diff { old, new, out } => diff(&old, &new, out.as_deref()),
            Action::Overrides { sources } => overrides(&sources),
        };
        let (Report { lines, mut fields }, errors) = match report {
            Ok(report) => (report, Errors::default()),
            Err(errors) => (Report::default(), errors),
        };
        errors.iter().for_each(|error| log::error!("{error}"));
        if self.json {
            fields.push(("errors", Value::list(errors.iter().map(error_to_value))));
            print(to_json(&Value::map(fields)).trim_end())?;
        } else {
            lines.iter().try_for_each(print)?;
        }
        Ok(status(errors.len()))
    }
}

fn error_to_value(error: &Error) -> Value {
    Value::map([("path", error.file().unwrap_or_default().into()), ("message", error.to_string().into())])
}

fn list(file: &Path) -> Result<Report, Errors> {
    let pack = Pack::open(file)?;
    let entries = pack.list()?;
    let mut lines = vec![format!("{:<10} {:>12} {:>12}  path", "kind", "size", "stored")];
    lines.extend(entries.iter().map(|entry| {
        let path = &entry.path;
        match &entry.content {
            Content::Asset { kind, .. } => {
                format!("{kind:<10} {:>12} {:>12}  {path}", entry.size(), entry.stored_size())
            }
            Content::Moved { to } | Content::Deleted { moved_to: Some(to) } => {
                format!("{:<37} {path} -> {to}", "(moved)")
            }
            Content::Deleted { moved_to: None } => format!("{:<37} {path}", "(deleted)"),
        }
    }));
    lines.push(summary(&pack, &entries));
    let fields = vec![
        ("size", size(pack.size())),
        ("content_hash", format!("{:016x}", pack.content_hash()).into()),
        ("entries", Value::list(entries.iter().map(entry_to_value))),
    ];
    Ok(Report { lines, fields })
}

fn entry_to_value(entry: &PackEntry) -> Value {
    let mut fields = vec![("path", entry.path.as_str().into()), ("id", entry.path.id().to_string().into())];
    let moved_to = |to: &AssetPath| ("moved_to", to.as_str().into());
    match &entry.content {
        Content::Asset { kind, .. } => fields.extend([
            ("kind", kind.name().into()),
            ("version", entry.version().into()),
            ("offset", size(entry.offset())),
            ("size", size(entry.size())),
            ("stored_size", size(entry.stored_size())),
            ("compression", if entry.is_compressed() { "lz4" } else { "none" }.into()),
            ("checksum", format!("{:016x}", entry.checksum()).into()),
        ]),
        Content::Moved { to } => fields.push(moved_to(to)),
        Content::Deleted { moved_to: to } => {
            fields.push(("deleted", true.into()));
            fields.extend(to.as_ref().map(moved_to));
        }
    }
    Value::map(fields)
}

fn size(bytes: u64) -> Value {
    Value::Int(bytes.cast_signed())
}

fn asset_count(entries: &[PackEntry]) -> usize {
    entries.iter().filter(|entry| entry.is_asset()).count()
}

fn summary(pack: &Pack, entries: &[PackEntry]) -> String {
    format!("{} in {}", counted(asset_count(entries), "asset"), HumanBytes(pack.size()))
}

fn verify(file: &Path) -> Result<Report, Errors> {
    let pack = Pack::open(file)?;
    pack.verify()?;
    let entries = pack.list()?;
    let lines = vec![format!("{} is intact: {}", file.display(), summary(&pack, &entries))];
    Ok(Report { lines, fields: vec![("assets", asset_count(&entries).into())] })
}

fn extract(file: &Path, folder: &Path) -> Result<Report, Errors> {
    let pack = Pack::open(file)?;
    pack.extract(folder)?;
    let count = asset_count(&pack.list()?);
    let lines = vec![format!("extracted {} to {}", counted(count, "asset"), folder.display())];
    Ok(Report { lines, fields: vec![("assets", count.into())] })
}

fn diff(old_file: &Path, new_file: &Path, out: Option<&Path>) -> Result<Report, Errors> {
    let (old, new) = (Pack::open(old_file)?, Pack::open(new_file)?);
    let patch = Patch::between(&old, &new)?;
    if let Some(out) = out {
        let is_out =
            |input: &Path| out.canonicalize().is_ok_and(|out| input.canonicalize().ok() == Some(out));
        if is_out(old_file) || is_out(new_file) {
            let error =
                Error::new("is one of the packs being compared").with_fix("write the patch elsewhere");
            return Err(error.in_file(out.display()).into());
        }
        patch.write(AtomicFile::create(out)?, out)?.commit()?;
    }
    let (mut lines, mut fields, mut totals) = (Vec::new(), Vec::new(), Vec::new());
    for (change, paths) in
        [("added", &patch.added), ("replaced", &patch.replaced), ("deleted", &patch.deleted)]
    {
        lines.extend(paths.iter().map(|path| format!("{change:<9} {path}")));
        fields.push((change, Value::list(paths.iter().map(AssetPath::as_str))));
        totals.push(format!("{} {change}", paths.len()));
    }
    lines.push(totals.join(", "));
    Ok(Report { lines, fields })
}

fn overrides(sources: &[PathBuf]) -> Result<Report, Errors> {
    let vfs = Vfs::new();
    for source in sources {
        vfs.mount(open_source(source)?, Vfs::GAME);
    }
    vfs.left_behind()?.iter().for_each(|warning| log::warn!("{warning}"));
    let overrides = vfs.overrides()?;
    let mut lines: Vec<String> = overrides.iter().map(ToString::to_string).collect();
    lines.push(format!("{} overridden", counted(overrides.len(), "path")));
    let listed = overrides.into_iter().map(|it| {
        Value::map([
            ("path", it.path.as_str().into()),
            ("winner", it.winner.into()),
            ("deletes", it.deletes.into()),
            ("hidden", Value::list(it.hidden)),
        ])
    });
    Ok(Report { lines, fields: vec![("overrides", Value::list(listed))] })
}
