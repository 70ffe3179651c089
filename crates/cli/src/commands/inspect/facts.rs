//! The facts of each kind of asset, all measured from its cooked bytes.

use std::fmt::Debug;

use wigeon_anim::{SpriteSheet, StateMachine};
use wigeon_assets::kinds::{Shader, Sound, Texture};
use wigeon_assets::{Asset, AssetPath};
use wigeon_cook::CookedFile;
use wigeon_cook::processors::texture::{Preview, mean_rgba};
use wigeon_core::Result;
use wigeon_core::data::{Map, Value};
use wigeon_model::{Clip, ModelAsset};
use wigeon_nav::NavMeshAsset;
use wigeon_scene::Scene;
use wigeon_text::{Font, Strings};
use wigeon_tiles::MapAsset;
use wigeon_ui::Theme;

use super::model::Inspected;
use super::sheet;

pub(super) type Facts = Vec<(&'static str, Value)>;

pub(super) fn of(file: &CookedFile) -> Result<Map> {
    let cooked = sheet::subject(file);
    let mut facts: Facts = vec![
        ("path", file.path.as_str().into()),
        ("kind", cooked.kind.name().into()),
        ("cooked_bytes", file.cooked.bytes.len().into()),
    ];
    facts.extend(match cooked.kind {
        Clip::KIND => sheet::clip_facts(&cooked.decode()?),
        SpriteSheet::KIND => sheet::facts(&cooked.decode()?),
        StateMachine::KIND => sheet::machine_facts(&cooked.decode()?),
        Texture::KIND => texture(&cooked.decode()?),
        Font::KIND => font(&cooked.decode()?),
        Sound::KIND => sound(&cooked.decode()?),
        ModelAsset::KIND => Inspected::new(file)?.facts()?,
        Scene::KIND => scene(&cooked.decode()?),
        MapAsset::KIND => super::map::facts(&cooked.decode()?),
        NavMeshAsset::KIND => navmesh(&cooked.decode()?),
        Strings::KIND => strings(cooked.decode()?),
        Theme::KIND => theme(cooked.decode()?),
        Shader::KIND => shader(&cooked.decode()?),
        _ => Facts::new(),
    });
    if !file.parts.is_empty() {
        facts.push(("parts", Value::list(file.parts.iter().map(|(path, _)| path.as_str()))));
    }
    Ok(facts.into_iter().map(|(name, value)| (name.into(), value)).collect())
}

pub(super) fn rounded(number: f64, decimals: i32) -> Value {
    let scale = 10_f64.powi(decimals);
    ((number * scale).round() / scale).into()
}

fn texture(texture: &Texture) -> Facts {
    let desc = texture.desc();
    let size = Preview::layer_size(desc);
    let word = |variant: &dyn Debug| Value::from(format!("{variant:?}").to_lowercase());
    vec![
        ("width", size.x.into()),
        ("height", size.y.into()),
        ("logical_size", Value::list(desc.size.to_array())),
        ("stored_size", Value::list(desc.stored_size.to_array())),
        ("format", desc.format.name().into()),
        ("color_space", word(&desc.color_space)),
        ("alpha", word(&desc.alpha)),
        ("mips", desc.mip_count.into()),
        ("layers", desc.layers.into()),
        ("cube", desc.cube.into()),
        ("normal_map", desc.normal_map.into()),
        ("min_filter", word(&desc.sampler.min_filter)),
        ("mag_filter", word(&desc.sampler.mag_filter)),
        ("wrap_u", word(&desc.sampler.wrap_u)),
        ("wrap_v", word(&desc.sampler.wrap_v)),
        (
            "mean_rgba",
            mean_rgba(texture).map_or(Value::Null, |mean| Value::list(mean.map(|part| rounded(part, 2)))),
        ),
    ]
}

fn navmesh(mesh: &NavMeshAsset) -> Facts {
    let (areas, bounds) = (mesh.island_areas(), mesh.bounds());
    let corners =
        [bounds.min, bounds.max].map(|it| Value::list(it.to_array().map(|it| rounded(it.into(), 3))));
    vec![
        ("polygons", mesh.polygons().len().into()),
        ("area", rounded(areas.iter().sum::<f32>().into(), 1)),
        ("islands", areas.len().into()),
        ("largest_island", rounded(areas.iter().copied().fold(0.0, f32::max).into(), 1)),
        ("bounds", Value::list(corners)),
    ]
}

fn strings(strings: Strings) -> Facts {
    vec![("languages", Value::list(strings.languages)), ("keys", strings.rows.len().into())]
}

fn theme(theme: Theme) -> Facts {
    vec![("styles", Value::list(theme.styles.into_keys())), ("tags", Value::list(theme.tags.into_keys()))]
}

fn font(font: &Font) -> Facts {
    let metrics = font.metrics();
    vec![
        ("name", font.name().into()),
        ("glyphs", font.glyphs().into()),
        ("baked_glyphs", font.baked_glyphs().into()),
        ("characters", font.characters().count().into()),
        ("units_per_em", u32::from(font.units_per_em()).into()),
        ("axes", wigeon_core::reflect::to_value(&font.axes(), &wigeon_core::reflect::NoLinks)),
        ("ascent", rounded(metrics.ascent.into(), 3)),
        ("descent", rounded(metrics.descent.into(), 3)),
        ("line_height", rounded(metrics.line_height.into(), 3)),
    ]
}

fn sound(sound: &Sound) -> Facts {
    vec![
        ("sample_rate", sound.sample_rate.into()),
        ("channels", u32::from(sound.channels).into()),
        ("samples", (sound.frames as i64).into()),
        ("seconds", rounded(sound.seconds(), 6)),
    ]
}

fn scene(scene: &Scene) -> Facts {
    vec![
        ("entities", scene.len().into()),
        ("components", Value::list(scene.components().iter().map(String::as_str))),
        ("assets", Value::list(scene.assets().iter().map(AssetPath::as_str))),
    ]
}

fn shader(shader: &Shader) -> Facts {
    let entry_points = shader.entry_points.iter();
    let entry_points = entry_points.map(|entry| {
        Value::map([("stage", entry.stage.name().into()), ("name", entry.name.as_str().into())])
    });
    vec![("lines", shader.wgsl.lines().count().into()), ("entry_points", Value::list(entry_points))]
}
