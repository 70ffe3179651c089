//! Lays the input folders over each other, pairs files with their sidecars, and finds the clashes
//! between names.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use foldhash::{HashMap, HashMapExt};
use wigeon_assets::AssetPath;
use wigeon_assets::kinds::GameSettings;
use wigeon_core::{Error, Errors, Result};

use crate::project::{Input, InputKind, Project};
use crate::record::Hash;
use crate::scan::{Refused, Scanned, scan};
use crate::sidecar::{self, Sidecar};
use crate::sources::{Role, SourceFile, Sources};

pub(crate) struct Survey {
    pub(crate) sources: Sources,
    pub(crate) refused: Vec<Refused>,
    pub(crate) warnings: Vec<Error>,
}

impl Survey {
    /// Lists the files, and opens none.
    pub(crate) fn scan(project: &Project, target: &str) -> Result<Self> {
        let scanned_at = SystemTime::now();
        let (inputs, excluded) = (project.inputs(target)?, project.excluded(target)?);
        let (mut found, mut refused, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
        for (layer, input) in inputs.iter().enumerate() {
            let listing = match scan(&input.folder) {
                Ok(listing) => listing,
                // Version control keeps no empty folders, so a new project may well lack this one.
                Err(error) if error.kind() == ErrorKind::NotFound && input.is_implied => {
                    warnings.push(
                        Error::new("this folder is missing, so there is nothing to cook")
                            .in_file(&input.name),
                    );
                    continue;
                }
                Err(error) => {
                    return Err(Error::new(format!("this input folder cannot be read: {error}"))
                        .with_fix("make it, or correct `inputs` in wigeon.toml")
                        .in_file(input.folder.display().to_string()));
                }
            };
            found.extend(listing.files.into_iter().map(|file| (layer, file)));
            if input.kind != InputKind::Borrowed {
                refused.extend(listing.refused.into_iter().filter(|file| !excluded.is_match(&file.name)));
            }
        }
        refused.sort_by(|a, b| a.name.cmp(&b.name));
        found.sort_by(|(a_layer, a), (b_layer, b)| {
            a.path.cmp(&b.path).then(b_layer.cmp(a_layer)).then_with(|| a.disk.cmp(&b.disk))
        });

        let mut files: Vec<SourceFile> = Vec::with_capacity(found.len());
        let mut winning_layer = 0;
        for (layer, Scanned { path, disk, stamp }) in found {
            match files.last_mut().filter(|winner| winner.path == path) {
                Some(winner) if layer == winning_layer => winner.errors.push(same_name(winner, &disk)),
                Some(winner) => warnings.extend(hidden(winner, &inputs[winning_layer], &inputs[layer])),
                None => {
                    let role = match inputs[layer].kind {
                        _ if sidecar::is_sidecar(&path) => Role::Sidecar,
                        InputKind::Borrowed => Role::Borrowed,
                        _ if excluded.is_match(path.as_str()) => Role::Excluded,
                        _ => Role::Asset,
                    };
                    let is_borrowed = inputs[layer].kind == InputKind::Borrowed;
                    files.push(SourceFile { is_borrowed, ..SourceFile::new(path, disk, stamp, role) });
                    winning_layer = layer;
                }
            }
        }
        let mut survey = Self { sources: Sources::new(files, scanned_at), refused, warnings };
        survey.check_names();
        Ok(survey)
    }

    /// Lists only `file` and its sidecar. The rest of `folder` may be huge, so it is looked into
    /// only for what a step asks. Also gives the position of `file`.
    pub(crate) fn around(file: &Path, folder: &Path) -> Result<(Self, usize)> {
        let name = file.strip_prefix(folder).unwrap_or(file).to_string_lossy();
        let path = AssetPath::new(&name).map_err(|error| error.in_file(file.display()))?;
        let sidecar = SourceFile::loose(AssetPath::new(&sidecar::name(&path))?, sidecar::beside(file));
        let own = SourceFile::loose(path, file.into());
        let own = own.ok_or_else(|| Error::io(file, &ErrorKind::NotFound.into()))?;
        let mut sources = Sources::new([own].into_iter().chain(sidecar).collect(), SystemTime::now());
        sources.unlisted = Some(folder.into());
        Ok((Self { sources, refused: Vec::new(), warnings: Vec::new() }, 0))
    }

    fn check_names(&mut self) {
        let sources = &mut self.sources;
        for at in 0..sources.files.len() {
            let path = &sources.files[at].path;
            let cause = if *path == GameSettings::PATH {
                "the project's own settings are packed under this name".into()
            } else if let Some((whole, _)) =
                path.split_part().filter(|(whole, _)| sources.get(whole).is_some())
            {
                format!("its name reads as a part of `{whole}`")
            } else {
                continue;
            };
            let error = Error::new(cause).with_fix("rename or remove it").in_file(path.as_str());
            sources.files[at].errors.push(error);
        }

        // Two spellings cannot both be in lower case, and most paths are.
        let mut mixed_case = HashMap::new();
        for file in sources.files.iter().filter(|file| file.role == Role::Asset) {
            let text = file.path.as_str();
            if text.bytes().any(|byte| byte.is_ascii_uppercase() || !byte.is_ascii())
                && let Ok(lower) = AssetPath::new(&text.to_lowercase())
                && lower != file.path
                && let Some(other) = sources.get(&lower).or_else(|| mixed_case.insert(lower, file))
            {
                let cause = format!("differs from `{}` only in letter case", other.path);
                let fix = "rename one of them, since Windows and macOS cannot hold both";
                self.warnings.push(Error::new(cause).with_fix(fix).in_file(text));
            }
        }
    }

    /// Gives each file its sidecar, and fills in the former paths. `last_hash` tells what a file
    /// that is gone used to hold.
    pub(crate) fn read_sidecars(&mut self, last_hash: impl Fn(&AssetPath) -> Option<Hash>) {
        let mut parsed = HashMap::<Hash, Arc<Sidecar>>::new();
        let mut claims = BTreeMap::<AssetPath, Vec<usize>>::new();
        let mut orphans = Vec::new();
        for at in 0..self.sources.files.len() {
            let file = &self.sources.files[at];
            let Some(owner_path) = sidecar::owner(&file.path) else { continue };
            let Some(owner) = self.sources.position(&owner_path) else {
                orphans.push(owner_path);
                continue;
            };
            let sidecar = load_sidecar(file, &mut parsed);
            let owner_file = &mut self.sources.files[owner];
            match sidecar {
                Ok(sidecar) => {
                    for former in &sidecar.former_paths {
                        claims.entry(former.clone()).or_default().push(owner);
                    }
                    owner_file.sidecar = Some(sidecar);
                }
                Err(errors) => owner_file.errors.extend(errors),
            }
        }
        self.report_orphans(&orphans, last_hash);
        claims.into_iter().for_each(|(former, owners)| self.settle_claim(former, &owners));
    }

    fn settle_claim(&mut self, former: AssetPath, owners: &[usize]) {
        let paths: Vec<AssetPath> = owners.iter().map(|&at| self.sources.files[at].path.clone()).collect();
        if self.sources.get(&former).is_some() {
            // The game's sidecars are not a mod's to change. Mounting the mod gives the right warning.
            let has_own_sidecar = |path: &&AssetPath| {
                let sidecar = AssetPath::new(&sidecar::name(path)).ok();
                sidecar.and_then(|sidecar| self.sources.get(&sidecar)).is_some_and(|file| !file.is_borrowed)
            };
            self.warnings.extend(paths.iter().filter(has_own_sidecar).map(|path| {
                Error::new(format!(
                    "`{former}` is listed as a former path, but a file is there now, and it wins"
                ))
                .with_fix("take it out of `former_paths`")
                .in_file(sidecar::name(path))
            }));
        } else if let [only] = &paths[..] {
            self.sources.moved.insert(former, only.clone());
        } else {
            for (at, (&owner, path)) in owners.iter().zip(&paths).enumerate() {
                let other = &paths[(at + 1) % paths.len()];
                let error =
                    Error::new(format!("`{path}` and `{other}` both claim the former path `{former}`"))
                        .with_fix("take it out of `former_paths` in the copy's .meta file");
                self.sources.files[owner].errors.push(error.in_file(sidecar::name(path)));
            }
        }
    }

    /// Warns of the sidecars of `missing` files. Settings are not handed over by content, because a
    /// clean cook could not do the same.
    fn report_orphans(&mut self, missing: &[AssetPath], last_hash: impl Fn(&AssetPath) -> Option<Hash>) {
        let by_content = LazyCell::new(|| {
            let bare =
                self.sources.files.iter().filter(|file| file.role == Role::Asset && file.sidecar.is_none());
            bare.filter_map(|file| Some((file.hash().ok()?, &file.path))).collect::<HashMap<_, _>>()
        });
        for owner in missing {
            let fix = match last_hash(owner).and_then(|hash| by_content.get(&hash)) {
                Some(path) => {
                    format!("`{path}` has its content, so rename this to `{}`", sidecar::name(path))
                }
                None => "move it beside its file and name it after that, or delete it".into(),
            };
            let warning = Error::new(format!("these settings are unused, because `{owner}` is missing"));
            self.warnings.push(warning.with_fix(fix).in_file(sidecar::name(owner)));
        }
    }
}

/// Sidecars with the same bytes are parsed once, and their assets then share one plan.
fn load_sidecar(file: &SourceFile, parsed: &mut HashMap<Hash, Arc<Sidecar>>) -> Result<Arc<Sidecar>, Errors> {
    sidecar::check_size(file.stamp.size).map_err(|error| error.in_file(&file.path))?;
    let kept = file.known.get().and_then(|known| Some((known.sidecar.clone()?, known.hash)));
    let (bytes, hash) = kept.map_or_else(|| file.read(), Ok)?;
    if let Some(sidecar) = parsed.get(&hash) {
        return Ok(sidecar.clone());
    }
    let sidecar = Arc::new(Sidecar::parse(&bytes).map_err(|errors| errors.in_file(&file.path))?);
    parsed.insert(hash, sidecar.clone());
    Ok(sidecar)
}

fn same_name(file: &SourceFile, other: &Path) -> Error {
    let [a, b] = [&file.disk, other].map(|disk| disk.to_string_lossy().escape_default().to_string());
    Error::new(format!("two files have this name once accents are composed: \"{a}\" and \"{b}\""))
        .with_fix("rename or remove one of them")
        .in_file(file.path.as_str())
}

/// Replacing files is what a target's folders and a mod are for; elsewhere it may be a mistake.
fn hidden(file: &SourceFile, winner: &Input, loser: &Input) -> Option<Error> {
    (winner.kind == loser.kind && winner.kind != InputKind::Borrowed).then(|| {
        Error::new(format!(
            "is in both `{}` and `{1}`, and the one in `{1}` is used",
            loser.name, winner.name
        ))
        .with_fix("remove or rename one of them")
        .in_file(file.path.as_str())
    })
}
