//! Tile maps from Tiled, LDtk and the engine's own files, to [`MapAsset`](wigeon_tiles::MapAsset)s and prefabs.
//!
//! Each importer gives `Level`s: a map, and the objects that stand on it. `level` applies the
//! settings and conventions that all formats share, and `prefab` makes entities of the objects.

mod collider;
mod images;
mod ldtk;
mod level;
mod mend;
mod node;
mod own;
mod prefab;
mod tiled;

use std::collections::BTreeMap;

use wigeon_assets::kinds::Blob;
use wigeon_assets::{AssetPath, Cooked};
use wigeon_core::data::to_json_line;
use wigeon_core::{Error, Reflect, Result};
use wigeon_scene::{Library, Registry, Scene, Severity};

use self::level::Level;
pub(super) use self::mend::mend_tiled_json;
use self::node::Source;
pub use self::own::{Stroke, TileFile};
use crate::{Context, Mending, Processor};

const MAP_ENDINGS: usize = 4;
/// Maps first. The rest are read by the maps that name them.
const ENDINGS: [&str; 10] =
    ["tmx", "tmj", "ldtk", "tilemap.json", "tsx", "tsj", "tx", "tj", "ldtkl", "tileset.json"];

/// Cooks maps. The files that they include, such as tilesets and templates, cook to nothing.
#[derive(Clone, Debug)]
pub struct MapProcessor {
    registry: Registry,
}

/// What a map's own file cannot say, or would have to say in every map. Its lists name layers, the
/// classes of tiles and objects, and LDtk's IntGrid values and their groups.
#[derive(Clone, Debug, Default, Reflect)]
pub struct MapSettings {
    /// How many of the map's pixels make a metre. Default: the width of a cell.
    #[reflect(range = 0.001..=1e6)]
    pub pixels_per_metre: Option<f32>,
    /// By class, the prefab to place for each object.
    pub prefabs: BTreeMap<String, String>,
    /// What stops bodies and paths.
    pub solid: Vec<String>,
    /// What stops only the bodies that come down on it.
    pub one_way: Vec<String>,
    /// The objects that are sensors.
    pub sensors: Vec<String>,
    /// The layers that are sorted by Y.
    pub y_sort: Vec<String>,
}

impl MapProcessor {
    /// A processor whose prefabs may use these components.
    pub fn new(registry: Registry) -> Self {
        Self { registry }
    }

    fn add_prefab(&self, part: &str, text: &str, context: &mut Context) -> Result {
        let name = format!("{}#{part}", context.path());
        let (cooked, findings) = Library::new(&self.registry, &mut *context).cook(&name, text.as_bytes());
        // Their places are in a text that nobody has seen.
        let placeless = |it: &Error| Error::new(it.cause()).with_fix(it.fix().unwrap_or("mend that object"));
        let Some(cooked) = cooked else {
            let fatal = findings.iter().find(|finding| finding.severity == Severity::Fatal);
            return Err(placeless(
                fatal.map_or(&Error::new("its objects could not be cooked"), |it| &it.error),
            ));
        };
        // Only a legend's overrides can name what is not there. The importers report the rest.
        if TileFile::is_one(context.path().as_str()) {
            findings.iter().for_each(|finding| context.warn(placeless(&finding.error)));
        }
        context.add_part(part, cooked)
    }
}

impl Processor for MapProcessor {
    type Settings = MapSettings;
    const NAME: &'static str = "tilemap";
    const VERSION: u32 = 4;

    fn endings(&self) -> &[&str] {
        &ENDINGS
    }

    fn key(&self, _: &MapSettings) -> String {
        format!("components {:016x}", self.registry.fingerprint())
    }

    fn cook(&self, settings: &MapSettings, context: &mut Context) -> Result<Cooked> {
        if ENDINGS[MAP_ENDINGS..].iter().any(|ending| ends_in(context.path().as_str(), ending)) {
            return Ok(Cooked::new::<Blob>(Vec::new()));
        }
        let levels = import(settings, context)?;
        self.add_prefab(Scene::PREFAB_PART, &prefab_text(&levels, None, settings)?, context)?;
        for level in &levels {
            if let Some(part) = &level.part {
                context.add_part(&level::map_part(part), level.map.encode())?;
                self.add_prefab(part, &prefab_text(&levels, Some(part), settings)?, context)?;
            }
        }
        Ok(levels[0].map.encode())
    }

    fn mend(&self, file: &Mending) -> Result<Option<Vec<u8>>> {
        mend::mend(file, &self.registry)
    }
}

fn ends_in(name: &str, ending: &str) -> bool {
    name.to_ascii_lowercase().strip_suffix(ending).is_some_and(|stem| stem.ends_with('.'))
}

/// At least one level.
fn import(settings: &MapSettings, context: &mut Context) -> Result<Vec<Level>> {
    let mut levels = if TileFile::is_one(context.path().as_str()) {
        vec![own::import(context)?]
    } else {
        let source = Source::parse(context.path(), context.source())?;
        match source.root().get("jsonVersion") {
            Some(_) => ldtk::import(source.root(), context)?,
            None => vec![tiled::import(source.root(), context)?],
        }
    };
    levels.iter_mut().try_for_each(|level| level.finish(settings))?;
    Ok(levels)
}

/// The scene of all levels, or of the one that is the part `only`.
fn prefab_text(levels: &[Level], only: Option<&str>, settings: &MapSettings) -> Result<String> {
    let shown = match only {
        Some(name) => {
            let parts = || levels.iter().filter_map(|level| level.part.as_deref());
            let at = parts()
                .position(|part| part == name)
                .ok_or_else(|| Error::unknown("level", name, parts()))?;
            &levels[at..=at]
        }
        None => levels,
    };
    Ok(to_json_line(&prefab::scene(shown, settings)?))
}

/// The scene file that placing `path` amounts to, if that is a map or one of its levels.
pub(super) fn import_prefab(path: &AssetPath, context: &mut Context) -> Option<Result<Vec<u8>>> {
    let is_map =
        |file: &AssetPath| ENDINGS[..MAP_ENDINGS].iter().any(|ending| ends_in(file.as_str(), ending));
    let (file, part) = match is_map(path) {
        true => (path.clone(), None),
        false => path.split_part().filter(|(file, _)| is_map(file)).map(|(file, part)| (file, Some(part)))?,
    };
    Some(context.consult(&file, |settings: &MapSettings, context| {
        let only = part.filter(|&part| part != Scene::PREFAB_PART);
        prefab_text(&import(settings, context)?, only, settings).map(String::into_bytes)
    }))
}
