//! What a tool needs to know to edit one source's `.meta` file.

use std::path::{Path, PathBuf};

use wigeon_assets::AssetPath;
use wigeon_core::data::Value;
use wigeon_core::reflect::{NoLinks, TypeInfo, to_value};
use wigeon_core::{Errors, Result};

use crate::plan::Planner;
use crate::sidecar::{self, Sidecar};
use crate::{DEFAULT_TARGET, Processors, Project};

/// The settings that a source is cooked with for the default target.
#[derive(Clone, Debug)]
pub struct ImportSettings {
    /// The name of its processor.
    pub processor: &'static str,
    /// The type of that processor's settings.
    pub info: &'static TypeInfo,
    /// Every setting: the defaults, under the project's rules, under the `.meta` file.
    pub values: Value,
}

impl ImportSettings {
    /// Where the `.meta` file of the source `file` is, or would be.
    pub fn file_for(file: &Path) -> PathBuf {
        sidecar::beside(file)
    }

    /// Those of the source at `path`, if its `.meta` file held `meta`. No file is the same as an empty one.
    pub fn of(
        project: &Project,
        processors: &Processors,
        path: &AssetPath,
        meta: &[u8],
    ) -> Result<Self, Errors> {
        let sidecar = Sidecar::parse(meta).map_err(|errors| errors.in_file(sidecar::name(path)))?;
        let plan = Planner::new(project, processors, DEFAULT_TARGET)?.plan(path, Some(&sidecar))?;
        let values = to_value(&*plan.settings, &NoLinks);
        Ok(Self { processor: plan.processor.name(), info: plan.processor.settings(), values })
    }
}
