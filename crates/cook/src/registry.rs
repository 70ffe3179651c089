//! The list of processors, with their types erased.

use std::sync::Arc;

use wigeon_assets::{AssetPath, Cooked};
use wigeon_core::reflect::{Reflect, TypeInfo};
use wigeon_core::{Error, Result};

use crate::processors::copy::CopyProcessor;
use crate::worker::{self, WorkerCommand};
use crate::{Context, Mending, Processor};

pub(crate) trait AnyProcessor: Send + Sync {
    fn name(&self) -> &'static str;
    fn version(&self) -> u32;
    fn endings(&self) -> &[&str];
    fn settings(&self) -> &'static TypeInfo;
    fn key(&self, settings: &dyn Reflect) -> String;
    fn cook(&self, settings: &dyn Reflect, context: &mut Context) -> Result<Cooked>;
    fn mend(&self, file: &Mending) -> Result<Option<Vec<u8>>>;
}

struct Erased<P>(P);

fn typed<P: Processor>(settings: &dyn Reflect) -> &P::Settings {
    settings.downcast_ref().expect("settings are made from their processor's type")
}

impl<P: Processor> AnyProcessor for Erased<P> {
    fn name(&self) -> &'static str {
        P::NAME
    }
    fn version(&self) -> u32 {
        P::VERSION
    }
    fn endings(&self) -> &[&str] {
        self.0.endings()
    }
    fn settings(&self) -> &'static TypeInfo {
        P::Settings::type_info()
    }
    fn key(&self, settings: &dyn Reflect) -> String {
        self.0.key(typed::<P>(settings))
    }
    fn cook(&self, settings: &dyn Reflect, context: &mut Context) -> Result<Cooked> {
        self.0.cook(typed::<P>(settings), context)
    }
    fn mend(&self, file: &Mending) -> Result<Option<Vec<u8>>> {
        self.0.mend(file)
    }
}

/// What a reference says of one processor.
#[derive(Clone, Copy, Debug)]
pub struct ProcessorInfo<'a> {
    /// Its [name](Processor::NAME).
    pub name: &'static str,
    /// The [file endings](Processor::endings) that it takes.
    pub endings: &'a [&'a str],
    /// The type of its [settings](Processor::Settings).
    pub settings: &'static TypeInfo,
}

/// The processors that a cook chooses from. Cheap to clone.
#[derive(Clone)]
pub struct Processors {
    /// The first takes the files that no other does.
    pub(crate) list: Vec<Arc<dyn AnyProcessor>>,
    /// What workers know besides.
    pub(crate) variants: Vec<Arc<dyn AnyProcessor>>,
    pub(crate) worker_command: Option<WorkerCommand>,
}

impl Default for Processors {
    fn default() -> Self {
        Self::new()
    }
}

impl Processors {
    /// Only the plain copy.
    pub fn new() -> Self {
        Self { list: vec![Arc::new(Erased(CopyProcessor))], variants: Vec::new(), worker_command: None }
    }

    /// Adds a processor, or replaces the one with the same name.
    pub fn add<P: Processor>(&mut self, processor: P) -> &mut Self {
        let processor = Arc::new(Erased(processor));
        match self.position(P::NAME) {
            Ok(same_name) => self.list[same_name] = processor,
            Err(_) => self.list.push(processor),
        }
        self
    }

    /// [`add`](Self::add), for building a list in one expression.
    #[must_use]
    pub fn with(mut self, processor: impl Processor) -> Self {
        self.add(processor);
        self
    }

    /// Describes each processor, in the order they were added.
    pub fn iter(&self) -> impl Iterator<Item = ProcessorInfo<'_>> {
        self.list.iter().map(|it| ProcessorInfo {
            name: it.name(),
            endings: it.endings(),
            settings: it.settings(),
        })
    }

    /// Lets workers serve a copy of this list in which `processor` has replaced its namesake.
    #[doc(hidden)]
    pub fn expect_variant(&mut self, processor: impl Processor) {
        self.variants.push(Arc::new(Erased(processor)));
    }

    /// Lets steps [isolate](Context::isolate) themselves in copies of this program, which are
    /// started with `arguments`. In such a copy, this serves the cook and never returns; so call it
    /// at the start of `main`, once the list is complete.
    #[doc(hidden)]
    pub fn enable_workers(&mut self, arguments: &[&str]) {
        worker::serve_if_asked(self);
        self.worker_command = Some(WorkerCommand::this_program(arguments));
    }

    pub(crate) fn position(&self, name: &str) -> Result<usize> {
        let names = || self.list.iter().map(|processor| processor.name());
        names().position(|other| other == name).ok_or_else(|| Error::unknown("processor", name, names()))
    }

    /// The position of the processor that takes a file with this name.
    pub(crate) fn by_ending(&self, path: &AssetPath) -> usize {
        let name = path.as_str().as_bytes();
        let fits = |ending: &str| {
            let dot = name.len().checked_sub(ending.len() + 1);
            dot.is_some_and(|dot| {
                name[dot] == b'.' && name[dot + 1..].eq_ignore_ascii_case(ending.as_bytes())
            })
        };
        let claims = self.list.iter().enumerate().flat_map(|(position, processor)| {
            processor
                .endings()
                .iter()
                .filter(|ending| fits(ending))
                .map(move |ending| (ending.len(), position))
        });
        claims.max().map_or(0, |(_, position)| position)
    }
}
