//! Navigation meshes, baked from a scene's static colliders.
//!
//! `colliders` finds them in the scene, `ground` makes triangles of them, `bake` has Recast make
//! regions of those, `outlines` makes polygons of the regions, and
//! `settle` lays the polygons on the true ground.

mod bake;
mod colliders;
mod ground;
mod outlines;
mod settle;

use wigeon_assets::{Cooked, Handle};
use wigeon_core::data::FieldPath;
use wigeon_core::math::{Aabb, tan};
use wigeon_core::{Error, Reflect, Result};
use wigeon_nav::NavMeshAsset;
use wigeon_scene::Scene;

use self::ground::Ground;
use super::animation::{locate, mend, mentions_in, read};
use crate::{Context, Mending, NoSettings, Processor};

/// Cooks `.navmesh.json` files.
pub struct NavMeshProcessor;

/// The content of a `.navmesh.json` file.
#[derive(Reflect)]
struct NavMeshFile {
    format: u32,
    scene: Handle<Scene>,
    #[reflect(range = 0.01..=100.0)]
    radius: f32,
    #[reflect(range = 0.01..=100.0)]
    height: f32,
    #[reflect(range = 0.01..=100.0)]
    climb: f32,
    #[reflect(range = 0.0..=85.0)]
    slope: f32,
    #[reflect(range = 0.001..=100.0)]
    cell_size: Option<f32>,
    #[reflect(range = 0.001..=100.0)]
    cell_height: Option<f32>,
    ignore: Vec<String>,
    bounds: Option<Aabb>,
}

impl Default for NavMeshFile {
    fn default() -> Self {
        Self {
            format: Self::FORMAT,
            scene: Handle::default(),
            radius: 0.4,
            height: 1.8,
            climb: 0.3,
            slope: 50.0,
            cell_size: None,
            cell_height: None,
            ignore: Vec::new(),
            bounds: None,
        }
    }
}

impl NavMeshFile {
    const FORMAT: u32 = 1;

    /// Recast takes a slope that rises more than `climb` over two cells for a cliff.
    fn widest_cell(&self) -> f32 {
        self.climb / (2.0 * tan(self.slope.to_radians()))
    }

    /// By default a whole number of them make the radius, so none of it is lost to rounding.
    fn cell_size(&self) -> f32 {
        self.cell_size.unwrap_or(self.radius / (self.radius / self.widest_cell()).ceil().max(3.0))
    }

    fn cell_height(&self) -> f32 {
        self.cell_height.unwrap_or((self.climb / 6.0).min(self.height / 4.0).max(self.height / 200.0))
    }
}

impl Processor for NavMeshProcessor {
    type Settings = NoSettings;
    const NAME: &'static str = "navmesh";
    const VERSION: u32 = 3;

    fn endings(&self) -> &[&str] {
        &["navmesh.json"]
    }

    fn key(&self, _: &NoSettings) -> String {
        super::model::importer_key()
    }

    fn cook(&self, _: &NoSettings, context: &mut Context) -> Result<Cooked> {
        // Models are read by foreign code, and a worker can be stopped if a bake takes too long.
        context.isolate()?;
        let (parsed, file) = read::<NavMeshFile>(context, NavMeshFile::FORMAT)?;
        let about = |field: &str, error| locate(&parsed, &[field].into_iter().collect::<FieldPath>(), error);
        let no_scene = || Error::new("there is no scene to bake from").with_fix("name a .scene.json file");
        let scene = file.scene.path().ok_or_else(|| about("scene", no_scene()))?;
        let scene = context.resolve_include(scene).map_err(|error| about("scene", error))?;
        if file.cell_size() > file.widest_cell() * 1.001 {
            let cause = format!("cells this wide take slopes of {}° for cliffs", file.slope);
            let fix = format!("use at most {:.3}, or raise `climb` or lower `slope`", file.widest_cell());
            context.warn(about("cell_size", Error::new(cause).with_fix(fix)));
        }

        let colliders = colliders::fixed_in(&scene, &file.ignore, context)?;
        let ground = Ground::of(&colliders, context).map_err(|error| error.in_file(&scene))?;
        let (polygons, triangles) = bake::bake(&ground, &file)?;
        Ok(NavMeshAsset::encode(file.radius, file.height, &polygons, &triangles))
    }

    fn mend(&self, file: &Mending) -> Result<Option<Vec<u8>>> {
        mend(file, mentions_in::<NavMeshFile>)
    }
}
