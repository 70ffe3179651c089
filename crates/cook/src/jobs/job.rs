//! Gets one asset's results the cheapest way: from the local cache, a shared one, or its processor.

use std::sync::Arc;

use wigeon_core::Error;

use super::{Desk, Kitchen};
use crate::context::Step;
use crate::plan::Plan;
use crate::record::{Dependency, Hash, Reason, Record};
use crate::shared::StepKey;
use crate::sources::{Recorder, SourceFile};
use crate::step::{self, Product, Stop};

/// An asset that stamps alone could not show to be up to date.
pub(crate) struct Job {
    /// Its position among the sources.
    pub(crate) file: usize,
    pub(crate) plan: Arc<Plan>,
    pub(crate) records: Vec<Record>,
    pub(crate) was_damaged: bool,
}

pub(crate) enum Outcome {
    /// The record of this age among the job's still holds.
    Reused {
        age: usize,
        shared_with: u64,
    },
    Made(Made),
    Failed(Vec<Error>),
}

pub(crate) struct Made {
    pub(crate) product: Product,
    pub(crate) source: Hash,
    pub(crate) dependencies: Vec<Dependency>,
    pub(crate) shared_with: u64,
    pub(crate) reason: Reason,
    pub(crate) is_fetched: bool,
}

impl Job {
    pub(super) fn run(&self, kitchen: &Kitchen, desk: &Desk) -> Result<Outcome, Vec<Error>> {
        let (sources, recipe) = (&*kitchen.sources, &self.plan.recipe);
        let file = &sources.files[self.file];
        let read = || file.read().map_err(|error| vec![error]);
        let (bytes, source) = match file.known.get() {
            Some(known) => (None, known.hash),
            None => read().map(|(bytes, hash)| (Some(bytes), hash))?,
        };
        let key = |source| StepKey::new(&file.path, recipe, &source);

        let mut reason = self.was_damaged.then_some(Reason::Damaged);
        for (age, record) in self.records.iter().enumerate() {
            match record.difference(recipe, &source, sources) {
                Some(difference) => _ = reason.get_or_insert(difference),
                None => {
                    let unshared = kitchen.shared.as_ref().filter(|shared| shared.wants(record));
                    let shared = unshared.filter(|shared| shared.offer(&key(source), record));
                    return Ok(Outcome::Reused {
                        age,
                        shared_with: shared.map_or(record.shared_with, |shared| shared.id),
                    });
                }
            }
        }
        let reason = reason.unwrap_or(Reason::New);

        if let Some(shared) = &kitchen.shared
            && let Some((product, dependencies)) = shared.fetch(&key(source), sources)
        {
            let shared_with = shared.id;
            return Ok(Outcome::Made(Made {
                product,
                source,
                dependencies,
                shared_with,
                reason,
                is_fetched: true,
            }));
        }

        let (bytes, source) = bytes.map_or_else(read, |bytes| Ok((bytes, source)))?;
        let recorder = Recorder::new(sources);
        let product = self.cook(file, &bytes, &recorder, kitchen, desk)?;
        let dependencies = recorder.finish();
        let shared =
            kitchen.shared.as_ref().filter(|shared| shared.publish(&key(source), &dependencies, &product));
        let shared_with = shared.map_or(0, |shared| shared.id);
        Ok(Outcome::Made(Made { product, source, dependencies, shared_with, reason, is_fetched: false }))
    }

    fn cook(
        &self,
        file: &SourceFile,
        source: &[u8],
        files: &Recorder,
        kitchen: &Kitchen,
        desk: &Desk,
    ) -> Result<Product, Vec<Error>> {
        let Plan { processor, settings, recipe } = &*self.plan;
        let can_isolate = kitchen.workers.is_some();
        let step = Step { path: &file.path, source, target: &recipe.target, files, can_isolate };
        desk.on_the_clock(kitchen, || match (step::run(&**processor, &**settings, step), &kitchen.workers) {
            (Ok(product), _) => Ok(product.stored()),
            (Err(Stop::Failed(errors)), _) => Err(errors),
            (Err(Stop::WantsWorker), Some(workers)) => {
                workers.run(&self.plan, step, |process| desk.watch(process))
            }
            (Err(Stop::WantsWorker), None) => unreachable!("a step asks for a worker only if there are any"),
        })
    }
}
