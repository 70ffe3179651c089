//! The licences of everything that is linked into a program.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use wigeon_core::{Error, Result};

use crate::System;
use crate::cargo::{cargo, printed_by};

/// How the file begins, which also tells a folder that was shipped to.
pub(crate) const HEADING: &str = "This game is made with the Wigeon engine.";

const PREAMBLE: &str = "\
Its program holds the Rust standard library (MIT, copyright the Rust Project Developers) and the
libraries below. Each is used unchanged, and its source is published under its name and version.";

/// How deep in a package the licence of a font or of C code may lie.
const DEPTH: usize = 2;

/// Libraries and their licences. It prints as the file that ships, with each distinct text once.
#[derive(Default)]
pub struct Licences {
    /// By name and version.
    libraries: BTreeMap<String, Library>,
}

struct Library {
    terms: String,
    home: String,
    texts: Vec<String>,
}

impl Licences {
    /// What the engine's own player links, on any system. `workspace` is the engine's folder.
    pub fn of_engine(workspace: &Path) -> Result<Self> {
        let mut licences = Self::default();
        for system in System::ALL {
            let mut command = cargo(workspace, "metadata");
            licences.add(command.args(["--locked", "--filter-platform", system.triple()]), Some("wigeon"))?;
        }
        Ok(licences)
    }

    /// Adds what the package `root` links, or with none the package that `metadata` is run in.
    pub(crate) fn add(&mut self, metadata: &mut Command, root: Option<&str>) -> Result {
        let printed = printed_by(metadata.args(["--format-version", "1"]))?;
        let metadata: Value = serde_json::from_str(&printed)
            .map_err(|error| Error::new(format!("cargo's list of packages cannot be read: {error}")))?;
        let (packages, nodes) = (by_id(&metadata["packages"]), by_id(&metadata["resolve"]["nodes"]));
        let own = text(&metadata["resolve"]["root"]);
        let named = packages.iter().find(|(_, package)| Some(text(&package["name"])) == root);

        let (mut waiting, mut seen) = (vec![named.map_or(own, |(&id, _)| id)], BTreeSet::new());
        while let Some(id) = waiting.pop() {
            let (Some(package), Some(node)) = (packages.get(id), nodes.get(id)) else { continue };
            let is_macro = items(&package["targets"]).any(|target| target["kind"][0] == "proc-macro");
            if is_macro || !seen.insert(id) {
                continue;
            }
            waiting.extend(items(&node["deps"]).filter(|it| is_linked(it)).map(|it| text(&it["pkg"])));
            if id != own {
                let name = format!("{} {}", text(&package["name"]), text(&package["version"]));
                self.libraries.insert(name, Library::of(package));
            }
        }
        Ok(())
    }
}

/// A build script's own dependencies are not, unless they are the C sources that it compiles.
fn is_linked(dependency: &Value) -> bool {
    let is_source = text(&dependency["name"]).ends_with("_src");
    items(&dependency["dep_kinds"]).any(|it| it["kind"].is_null() || is_source && it["kind"] == "build")
}

impl Library {
    fn of(package: &Value) -> Self {
        let terms = text(&package["license"]).replace('/', " OR ");
        let folder = Path::new(text(&package["manifest_path"])).parent().unwrap_or(Path::new("."));
        let mut files = licence_files(folder, DEPTH);
        // Of a choice of licences, MIT is taken.
        let name = |file: &Path| file.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
        let is_choice = terms.contains(" OR ") && !terms.contains(" AND ");
        if is_choice && files.iter().any(|file| file.parent() == Some(folder) && name(file).contains("MIT")) {
            files.retain(|file| file.parent() != Some(folder) || name(file).contains("MIT"));
        }
        let read =
            |file| Some(String::from_utf8_lossy(&std::fs::read(file).ok()?).replace('\r', "").trim().into());
        let home = text(&package["repository"]).to_owned();
        Self { terms, home, texts: files.iter().filter_map(read).collect() }
    }
}

fn licence_files(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        std::fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path()).collect();
    paths.sort();
    let mut files = Vec::new();
    for path in paths {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_linked = !["tests", "examples", "benches", "target"].contains(&name.as_str());
        let is_licence = ["licen", "copying", "notice", "ofl"].iter().any(|start| name.starts_with(start));
        if path.is_dir() && depth > 0 && is_linked {
            files.extend(licence_files(&path, depth - 1));
        } else if path.is_file() && is_licence && !name.ends_with(".rs") {
            files.push(path);
        }
    }
    files
}

impl fmt::Display for Licences {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{HEADING}\n\n{PREAMBLE}\n")?;
        // Texts that differ only in how their lines break are one.
        let mut texts: BTreeMap<Vec<&str>, (BTreeSet<&str>, &str)> = BTreeMap::new();
        for (name, library) in &self.libraries {
            writeln!(f, "{}", format!("{name}: {}  {}", library.terms, library.home).trim_end())?;
            for text in &library.texts {
                texts
                    .entry(text.split_whitespace().collect())
                    .or_insert((BTreeSet::new(), text))
                    .0
                    .insert(name);
            }
        }
        let mut texts: Vec<_> = texts.into_values().collect();
        texts.sort();
        for (names, text) in texts {
            let names: Vec<_> = names.into_iter().collect();
            writeln!(f, "\n{}\n{}\n\n{text}", "-".repeat(100), names.join(", "))?;
        }
        Ok(())
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn by_id(list: &Value) -> BTreeMap<&str, &Value> {
    items(list).map(|item| (text(&item["id"]), item)).collect()
}
