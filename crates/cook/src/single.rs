//! Cooks one file, without any cache.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use wigeon_assets::{AssetPath, Cooked};
use wigeon_core::{Error, Errors, Result};

use crate::jobs::{self, Job, JobsDesc, Outcome};
use crate::plan::Planner;
use crate::sources::Role;
use crate::survey::Survey;
use crate::worker::Workers;
use crate::{Processors, Project};

/// What one source file cooks to.
#[derive(Clone, Debug)]
pub struct CookedFile {
    /// Its path in its project, or else from `folder`.
    pub path: AssetPath,
    /// What stood for `assets/`, if it is in no project.
    pub folder: Option<PathBuf>,
    /// The name of the processor that took it.
    pub processor: &'static str,
    /// Its own asset.
    pub cooked: Cooked,
    /// Its parts, sorted by path.
    pub parts: Vec<(AssetPath, Cooked)>,
    /// What its processor found doubtful.
    pub warnings: Vec<Error>,
}

/// Cooks one file just as a whole cook would, and writes nothing.
///
/// In a project's input folder it gets that project's rules. Elsewhere it gets only its `.meta`,
/// and `assets/` is the folder that it lies in, or the nearest above that holds all it names.
pub fn cook_file(
    file: impl AsRef<Path>,
    processors: &Processors,
    target: &str,
) -> Result<CookedFile, Errors> {
    let file = file.as_ref();
    let metadata = file.metadata().map_err(|error| Error::io(file, &error))?;
    if !metadata.is_file() {
        return Err(Error::new("this is not a file")
            .with_fix("name one source file")
            .in_file(file.display())
            .into());
    }
    if let Some((project, survey, position)) = in_project(file, target)? {
        return cook_among(&project, survey, position, processors, target);
    }
    let mut project = Project::bare(file.parent().unwrap_or(file))?;
    let file = project.root().join(file.file_name().unwrap_or_default());
    loop {
        let (survey, position) = Survey::around(&file, project.root())?;
        let cooked = cook_among(&project, survey, position, processors, target);
        let climbs =
            |errors: &Errors| errors.iter().any(|it| it.cause().contains("leads out of the assets folder"));
        match project.root().parent().filter(|_| cooked.as_ref().is_err_and(climbs)) {
            Some(above) => project = Project::bare(above)?,
            None => return cooked.map(|it| CookedFile { folder: Some(project.root().into()), ..it }),
        }
    }
}

fn cook_among(
    project: &Project,
    mut survey: Survey,
    position: usize,
    processors: &Processors,
    target: &str,
) -> Result<CookedFile, Errors> {
    survey.read_sidecars(|_| None);
    let sources = Arc::new(survey.sources);
    let source = &sources.files[position];
    if source.role == Role::Sidecar {
        let error = Error::new("this holds another file's settings").with_fix("name that file");
        return Err(error.in_file(&source.path).into());
    }
    Errors(source.errors.clone()).or(())?;
    let mut planner = Planner::new(project, processors, target)?;
    planner.plan_all(&sources);
    let plan = planner.plan(&source.path, source.sidecar.as_deref())?;

    let processor = plan.processor.name();
    let job = Job { file: position, plan, records: Vec::new(), was_damaged: false };
    let workers = processors.worker_command.clone().map(|command| Arc::new(Workers::new(command)));
    let desc = JobsDesc {
        sources: sources.clone(),
        shared: None,
        workers,
        cores: 1,
        time_limit: project.cook.time_limit(),
        stop: Arc::default(),
    };
    let mut result = Err(Errors::default());
    jobs::run(vec![job], desc, |_, outcome| {
        result = match outcome {
            Outcome::Made(made) => Ok(made.product),
            Outcome::Failed(errors) => Err(errors.into()),
            Outcome::Reused { .. } => unreachable!("the job has no records"),
        };
        Ok(())
    })?;
    let product = result?;
    let unpacked = product.outputs.into_iter().map(|(path, stored)| Ok((path, stored.unpack()?)));
    let mut parts: Vec<_> = unpacked.collect::<Result<_>>()?;
    let (path, cooked) = parts.remove(0);
    Ok(CookedFile { path, folder: None, processor, cooked, parts, warnings: product.warnings })
}

/// The project whose sources `file` is among, and its position there.
fn in_project(file: &Path, target: &str) -> Result<Option<(Project, Survey, usize)>, Errors> {
    let Some(project) = Project::find(file)? else { return Ok(None) };
    let inputs = project.input_folders(target)?;
    let Some(path) = inputs.iter().rev().find_map(|folder| AssetPath::from_file(folder, file).ok()) else {
        return Ok(None);
    };
    let mut survey = Survey::scan(&project, target)?;
    let Some(position) = survey.sources.position(&path) else { return Ok(None) };
    // The file that was asked for, even where a later folder hides it.
    survey.sources.files[position].disk = file.into();
    Ok(Some((project, survey, position)))
}
