//! Moves assets, and mends what refers to them.
//!
//! Every edit is worked out before the first file is touched. The sidecars are written first after
//! the move, and from then on the former paths keep unmended references working.

mod mending;
mod renames;
mod settings;

use std::collections::BTreeMap;
use std::path::PathBuf;

use wigeon_assets::AssetPath;
use wigeon_core::fs::write_atomic;
use wigeon_core::reflect::TypeInfo;
use wigeon_core::{Error, Errors, Result};

pub use self::mending::Mending;
use self::mending::Moves;
use self::renames::Renames;
use crate::cache::Lock;
use crate::globs::Matcher;
use crate::plan::Planner;
use crate::sidecar::{self, Sidecar};
use crate::sources::{Role, SourceFile, Sources};
use crate::survey::Survey;
use crate::{PROJECT_FILE, Processors, Project};

/// What [`move_asset`] did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MoveReport {
    /// Each file's old and new path, sorted. Sidecars go along unlisted.
    pub moved: Vec<(AssetPath, AssetPath)>,
    /// The files whose references were mended, by their present paths.
    pub mended: Vec<String>,
    /// What could not be mended, and what the move changes besides.
    pub warnings: Vec<Error>,
}

/// Moves a file or folder in every target's input folders. If `to` is a folder, it moves into it.
///
/// Sidecars go along and record the former paths. References in sources, in sidecars and in
/// `wigeon.toml` are mended in place, so comments, layout and encoding stay. Nothing is replaced.
pub fn move_asset(
    project: &Project,
    processors: &Processors,
    from: &AssetPath,
    to: &AssetPath,
) -> Result<MoveReport, Errors> {
    let _no_cook_meanwhile = Lock::take(&project.cache_folder());
    let renames = Renames::plan(project, from, to)?;
    let mut edits = Edits { renames: &renames, new_bytes: BTreeMap::new(), report: MoveReport::default() };
    for target in project.targets() {
        let mut survey = Survey::scan(project, target)?;
        survey.read_sidecars(|_| None);
        edits.add_sources(&survey.sources, project, processors, target)?;
    }
    let mended = settings::mend_project(project, processors, &renames)?;
    let Edits { mut new_bytes, mut report, .. } = edits;
    if let Some(bytes) = mended {
        new_bytes.insert((Turn::Later, project.root().join(PROJECT_FILE)), bytes);
        report.mended.push(PROJECT_FILE.into());
    }

    renames.perform()?;
    let errors = new_bytes.iter().filter_map(|((_, file), bytes)| write_atomic(file, bytes).err());
    errors
        .map(|error| error.about("the move is done, but this file was not mended"))
        .collect::<Errors>()
        .or(())?;

    report.moved = renames.paths.into_iter().collect();
    report.warnings.extend(changed_rules(project, &project.reload()?, &report.moved)?);
    report.mended.sort();
    report.mended.dedup();
    report.warnings.sort();
    report.warnings.dedup();
    Ok(report)
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    First,
    Later,
}

struct Edits<'a> {
    renames: &'a Renames,
    /// By where each file will be after the move. Targets share most files; the first one decides.
    new_bytes: BTreeMap<(Turn, PathBuf), Vec<u8>>,
    report: MoveReport,
}

impl Edits<'_> {
    fn add_sources(
        &mut self,
        sources: &Sources,
        project: &Project,
        processors: &Processors,
        target: &str,
    ) -> Result<(), Errors> {
        let mut planner = Planner::new(project, processors, target)?;
        let moves = Moves::new(&self.renames.paths, sources);
        for file in sources.files.iter().filter(|file| matches!(file.role, Role::Asset | Role::Excluded)) {
            let new_path = moves.paths.get(&file.path).unwrap_or(&file.path);
            let mut processor_at = |path: &AssetPath| match planner.plan(path, file.sidecar.as_deref()) {
                Ok(plan) => plan.processor.clone(),
                Err(_) => processors.list[processors.by_ending(path)].clone(),
            };
            let processor = processor_at(&file.path);
            if processors.by_ending(new_path) != processors.by_ending(&file.path) {
                check_same_processor(&file.path, processor.name(), new_path, processor_at(new_path).name())?;
            }

            let sidecar = AssetPath::new(&sidecar::name(&file.path)).ok().and_then(|path| sources.get(&path));
            if sidecar.is_some() || *new_path != file.path {
                self.add_sidecar(file, sidecar, processor.settings(), &moves)?;
            }
            match processor.mend(&Mending { file, moves: &moves }) {
                Ok(mended) => {
                    self.add(Turn::Later, self.renames.after(&file.disk), mended, Some(new_path.to_string()))
                }
                Err(error) => self.report.warnings.push(not_mended(error.in_file(new_path))),
            }
        }
        Ok(())
    }

    fn add_sidecar(
        &mut self,
        owner: &SourceFile,
        sidecar: Option<&SourceFile>,
        settings: &TypeInfo,
        moves: &Moves,
    ) -> Result<(), Errors> {
        let (name, stays) = (sidecar::name(&owner.path), !moves.paths.contains_key(&owner.path));
        let bytes = sidecar.map(SourceFile::read).transpose()?.map(|(bytes, _)| bytes).unwrap_or_default();
        match Sidecar::parse(&bytes).map_err(|errors| errors.in_file(&name)) {
            Ok(parsed) => {
                let mended = settings::mend_sidecar(&bytes, &parsed, &owner.path, settings, moves)?;
                let disk = match sidecar {
                    Some(sidecar) => self.renames.after(&sidecar.disk),
                    None => sidecar::beside(&self.renames.after(&owner.disk)),
                };
                self.add(Turn::First, disk, mended, stays.then_some(name));
            }
            Err(errors) if stays => self.report.warnings.extend(errors.into_iter().map(not_mended)),
            // Without its former path, the move would break references that nothing can see.
            Err(errors) => return Err(errors),
        }
        Ok(())
    }

    fn add(&mut self, turn: Turn, disk: PathBuf, bytes: Option<Vec<u8>>, listed_as: Option<String>) {
        if let Some(bytes) = bytes {
            self.new_bytes.entry((turn, disk)).or_insert(bytes);
            self.report.mended.extend(listed_as);
        }
    }
}

/// Whatever uses the asset would get one of another kind.
fn check_same_processor(old_path: &AssetPath, old: &str, new_path: &AssetPath, new: &str) -> Result {
    if old == new {
        return Ok(());
    }
    Err(Error::new(format!("as `{new_path}` it would go to the {new} processor, not the {old} processor"))
        .with_fix(format!("keep its ending, or first put \"processor\": \"{old}\" in its .meta file"))
        .in_file(old_path))
}

fn not_mended(error: Error) -> Error {
    error.about("any references in this file were left as they are")
}

/// A warning for each file that has moved into or out of the reach of some pattern.
fn changed_rules(before: &Project, after: &Project, moved: &[(AssetPath, AssetPath)]) -> Result<Vec<Error>> {
    let (before, after) = (Matcher::new(before.all_patterns())?, Matcher::new(after.all_patterns())?);
    let changed = moved.iter().filter(|(old, new)| before.groups(old.as_str()) != after.groups(new.as_str()));
    let warn = |(old, new): &(AssetPath, AssetPath)| {
        Error::new(format!(
            "other patterns in {PROJECT_FILE} match it than matched `{old}`, so its settings may differ"
        ))
        .with_fix("check `rules` and `exclude`")
        .in_file(new)
    };
    Ok(changed.map(warn).collect())
}
