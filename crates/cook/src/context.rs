//! Everything a processor may see and do while it cooks one file.

use wigeon_assets::{AssetPath, Bytes, Cooked};
use wigeon_core::data::parse_json;
use wigeon_core::{Error, Reflect, Result};

/// What a step wants to know about another file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Need {
    Location,
    Content,
    /// The settings that it is cooked with, as JSON; nothing if it is not cooked here.
    Settings,
}

/// Where a step's questions about other files go: to the project, or from a worker to the cook.
pub(crate) trait Files: Sync {
    /// The file's present path, and its bytes if they were asked for.
    fn look_up(&self, path: &AssetPath, need: Need) -> Result<(AssetPath, Bytes)>;
}

/// The inputs of one step.
#[derive(Clone, Copy)]
pub(crate) struct Step<'a> {
    pub(crate) path: &'a AssetPath,
    pub(crate) source: &'a [u8],
    pub(crate) target: &'a str,
    pub(crate) files: &'a dyn Files,
    /// Whether a worker process stands ready to take the step over.
    pub(crate) can_isolate: bool,
}

/// A processor's only window on the world. What it asks here becomes the asset's dependencies.
pub struct Context<'a> {
    step: Step<'a>,
    pub(crate) parts: Vec<(AssetPath, Cooked)>,
    pub(crate) warnings: Vec<Error>,
    pub(crate) errors: Vec<Error>,
    pub(crate) wants_worker: bool,
}

impl<'a> Context<'a> {
    pub(crate) fn new(step: Step<'a>) -> Self {
        Self { step, parts: Vec::new(), warnings: Vec::new(), errors: Vec::new(), wants_worker: false }
    }

    /// The path of the file being cooked.
    pub fn path(&self) -> &'a AssetPath {
        self.step.path
    }

    /// The bytes of the file being cooked.
    pub fn source(&self) -> &'a [u8] {
        self.step.source
    }

    /// The name of the target, such as [`DEFAULT_TARGET`](crate::DEFAULT_TARGET).
    pub fn target(&self) -> &'a str {
        self.step.target
    }

    /// Reads another source file, following former paths. This asset is cooked again when that
    /// file changes, appears or goes.
    pub fn read(&self, path: &AssetPath) -> Result<Vec<u8>> {
        Ok(self.step.files.look_up(path, Need::Content)?.1.to_vec())
    }

    /// The present path of an asset that this one refers to; the error suggests a spelling. Of a
    /// part such as `fox.glb#Run`, only the file is looked for. This asset is cooked again when
    /// the answer changes, but not when that file is merely edited. An excluded file is an error.
    /// Paths under `engine/` need no file, since the engine's pack may have them.
    pub fn resolve(&self, path: &AssetPath) -> Result<AssetPath> {
        match self.step.files.look_up(path, Need::Location) {
            Err(_) if path.as_str().starts_with("engine/") => Ok(path.clone()),
            answer => Ok(answer?.0),
        }
    }

    /// The present path of a file that will be [read](Self::read), and so may be excluded.
    pub(crate) fn resolve_include(&self, path: &AssetPath) -> Result<AssetPath> {
        Ok(self.step.files.look_up(path, Need::Content)?.0)
    }

    /// Runs `work` as if in the step of another source file, with that file's settings. All that it
    /// asks becomes this asset's dependencies; its parts and warnings are left to that file's own step.
    pub fn consult<S: Reflect + Default, T>(
        &mut self,
        path: &AssetPath,
        work: impl FnOnce(&S, &mut Context) -> Result<T>,
    ) -> Result<T> {
        let (path, source) = self.step.files.look_up(path, Need::Content)?;
        let (_, settings) = self.step.files.look_up(&path, Need::Settings)?;
        let settings = if settings.is_empty() { S::default() } else { parse_json(&settings)?.read()? };
        let mut other = Context::new(Step { path: &path, source: &source, ..self.step });
        let result = work(&settings, &mut other);
        self.wants_worker |= other.wants_worker;
        other.errors.into_iter().next().map_or(result, Err).map_err(|error| error.in_file(&path))
    }

    /// Reports something doubtful. Every cook shows it, also one that reuses the result.
    pub fn warn(&mut self, warning: Error) {
        self.warnings.push(warning);
    }

    /// Reports an error and lets the processor go on to find more. The asset fails whatever the
    /// processor returns.
    pub fn error(&mut self, error: Error) {
        self.errors.push(error);
    }

    /// Adds a further asset made from this source, which games load as `<path>#<name>`.
    pub fn add_part(&mut self, name: &str, cooked: Cooked) -> Result<()> {
        if name.is_empty() || name.contains(['/', '\\', '#']) {
            return Err(Error::new(format!("a part cannot be called {name:?}"))
                .with_fix("give it a name without `/`, `\\` or `#`"));
        }
        self.parts.push((AssetPath::new(&format!("{}#{name}", self.path()))?, cooked));
        Ok(())
    }

    /// Call this with `?` before entering code that could crash, such as a C library. The step
    /// then starts again in a worker process, where this returns `Ok`; so call it as early as the
    /// need is known. In a program without [workers](crate::Processors::enable_workers) it does
    /// nothing.
    pub fn isolate(&mut self) -> Result<()> {
        self.wants_worker = self.step.can_isolate;
        if self.wants_worker { Err(Error::new("the step goes on in a worker process")) } else { Ok(()) }
    }
}
