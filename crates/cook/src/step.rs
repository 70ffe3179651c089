//! Runs one processor on one file, in this process.

use std::panic::{AssertUnwindSafe, catch_unwind};

use wigeon_assets::{AssetPath, Cooked, Stored};
use wigeon_core::Error;
use wigeon_core::reflect::Reflect;

use crate::context::{Context, Step};
use crate::registry::AnyProcessor;

/// Enough for importers that recurse once for each level of a deeply nested file.
pub(crate) const STACK_SIZE: usize = 64 << 20;

/// What a step made: the source's own asset, then its parts by name.
#[derive(Clone)]
pub(crate) struct Product<T = Stored> {
    pub(crate) outputs: Vec<(AssetPath, T)>,
    pub(crate) warnings: Vec<Error>,
}

pub(crate) enum Stop {
    Failed(Vec<Error>),
    WantsWorker,
}

impl Product<Cooked> {
    pub(crate) fn stored(self) -> Product {
        let outputs = self.outputs.into_iter().map(|(path, cooked)| (path, Stored::new(&cooked)));
        Product { outputs: outputs.collect(), warnings: self.warnings }
    }
}

pub(crate) fn run(
    processor: &dyn AnyProcessor,
    settings: &dyn Reflect,
    step: Step,
) -> Result<Product<Cooked>, Stop> {
    let mut context = Context::new(step);
    let result = catch_unwind(AssertUnwindSafe(|| processor.cook(settings, &mut context)));
    let Context { mut parts, warnings, mut errors, wants_worker, .. } = context;
    if wants_worker {
        return Err(Stop::WantsWorker);
    }
    parts.sort_by(|a, b| a.0.cmp(&b.0));
    if let Some([(twice, _), _]) = parts.array_windows().find(|[a, b]| a.0 == b.0) {
        errors.push(Error::new(format!("two parts are called `{twice}`")).with_fix("rename one of them"));
    }
    match result {
        Ok(Ok(cooked)) if errors.is_empty() => {
            parts.insert(0, (step.path.clone(), cooked));
            return Ok(Product { outputs: parts, warnings: name_file(warnings, step.path) });
        }
        Ok(Ok(_)) => {}
        Ok(Err(_)) if step.source.starts_with(b"version https://git-lfs") => {
            errors =
                vec![Error::new("this is a Git LFS pointer, not the file").with_fix("run `git lfs pull`")];
        }
        Ok(Err(error)) => errors.push(error),
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
            errors.push(crashed(processor.name(), text));
        }
    }
    Err(Stop::Failed(name_file(errors, step.path)))
}

pub(crate) fn crashed(processor: &str, how: &str) -> Error {
    Error::new(format!("the {processor} processor crashed ({how})"))
        .with_fix("export the file again, and report the crash with this file")
}

/// Gives `path` to those that name no file.
pub(crate) fn name_file(errors: Vec<Error>, path: &AssetPath) -> Vec<Error> {
    errors.into_iter().map(|error| error.in_file(path)).collect()
}
