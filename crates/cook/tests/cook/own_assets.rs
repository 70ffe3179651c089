//! A game's own kind of asset, from its source file to a handle.

use wigeon_assets::layout::{Array, Reader, Writer};
use wigeon_assets::{Asset, AssetKind, Assets, Bytes, Cooked, LoadContext, Vfs};
use wigeon_cook::{Context, CookDesc, Processor};
use wigeon_core::data::decode_text;
use wigeon_core::{Error, Reflect, Result};

use crate::support::{TestProject, errors};

struct Terrain {
    heights: Array<f32>,
}

impl Asset for Terrain {
    const KIND: AssetKind = AssetKind::new("terrain");
    const VERSION: u32 = 1;

    fn decode(bytes: Bytes, _: &mut LoadContext) -> Result<Self> {
        Ok(Self { heights: Reader::new(bytes).array()? })
    }
}

#[derive(Default, Reflect)]
struct TerrainSettings {
    sea_level: f32,
}

struct TerrainProcessor;

impl Processor for TerrainProcessor {
    type Settings = TerrainSettings;
    const NAME: &'static str = "terrain";
    const VERSION: u32 = 1;

    fn endings(&self) -> &[&str] {
        &["terrain"]
    }

    fn cook(&self, settings: &TerrainSettings, context: &mut Context) -> Result<Cooked> {
        let height = |word: &str| match word.parse::<f32>() {
            Ok(height) => Ok(height - settings.sea_level),
            Err(_) => Err(Error::new(format!("`{word}` is not a height")).with_fix("write a number")),
        };
        let heights: Result<Vec<f32>> =
            decode_text(context.source())?.split_whitespace().map(height).collect();
        let mut out = Writer::new();
        out.array(&heights?);
        Ok(Cooked::new::<Terrain>(out.finish()))
    }
}

#[test]
fn a_games_own_asset_is_cooked_with_its_settings_loaded_and_reloaded() {
    let mut project =
        TestProject::new(&[("isle.terrain", "1 5"), ("isle.terrain.meta", r#"{ "sea_level": 2 }"#)]);
    project.processors.add(TerrainProcessor);
    let (mut cook, assets) = (project.cook_for(CookDesc::default()), Assets::default());
    assets.vfs().mount(cook.assets(), Vfs::GAME);
    cook.run().unwrap();
    let isle = assets.load::<Terrain>("isle.terrain").unwrap();
    let heights = || {
        assets.update();
        assets.wait_for_all();
        assets.get(&isle).unwrap().heights.to_vec()
    };
    assert_eq!(heights(), [-1.0, 3.0]);

    project.write("isle.terrain", "1 high");
    assert_eq!(errors(&cook.run().unwrap()), ["isle.terrain: `high` is not a height; write a number"]);
    assert_eq!(heights(), [-1.0, 3.0]);
    project.write("isle.terrain", "9");
    cook.run().unwrap();
    assert_eq!(heights(), [7.0]);
}
