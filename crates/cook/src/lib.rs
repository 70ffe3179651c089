//! The asset cook of the Wigeon game engine: source files to cooked bytes to a pack.
//!
//! Goals, in order:
//!
//! 1. **Never stale.** An incremental cook gives the bytes of a clean one, in any folder, on any
//!    number of threads, after any edit, kill or damage to its cache. It can say why it did work.
//! 2. **One bad file costs that file.** Errors, panics, crashes and hangs stay with their asset.
//! 3. **No waiting.** With nothing to do, a cook costs about one `stat` for each file.
//!
//! A [`Cook`] gives each file of a [`Project`] to one of its [`Processors`]. A [`Processor`] sees
//! the world only through its [`Context`], so the cook knows everything that a result depends on.

mod cache;
mod catalog;
mod codec;
mod confine;
mod context;
mod cook;
mod globs;
mod import;
mod jobs;
mod moving;
mod pass;
mod plan;
mod processor;
pub mod processors;
mod project;
mod record;
mod registry;
mod report;
mod scan;
mod shard;
mod shared;
mod sidecar;
mod single;
mod sources;
mod step;
mod survey;
mod table;
mod uri;
mod watch;
mod worker;

pub use catalog::CookedAssets;
pub use context::Context;
pub use cook::{Cook, CookDesc};
pub use import::ImportSettings;
pub use moving::{Mending, MoveReport, move_asset};
pub use processor::{NoSettings, Processor};
pub use project::{DEFAULT_TARGET, PROJECT_FILE, Project, ShipSettings};
pub use record::Reason;
pub use registry::{ProcessorInfo, Processors};
pub use report::{Failure, PackReport, Progress, Rebuilt, Report};
pub use shard::Shard;
pub use single::{CookedFile, cook_file};
pub use sources::is_broken_reference;
pub use watch::{Update, Watcher};
