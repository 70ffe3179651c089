//! A scene with 1 GiB of textures: half in BC7, which a pack holds plain, and half exact, which it
//! compresses and whose mip levels the renderer makes.

use serde_json::json;
use wigeon::assets::kinds::{TextureDesc, TextureFormat};
use wigeon::assets::{AssetPath, Cooked};
use wigeon::math::UVec2;
use wigeon::prelude::*;
use wigeon::scene::{Files, Library};
use wigeon::{Error, Result};

pub(super) const SCENE: &str = "level.scene.json";

/// How many there are of each format and side.
const TEXTURES: [(usize, TextureFormat, u32); 3] =
    [(128, TextureFormat::Bc7, 2048), (112, TextureFormat::Rgba8, 1024), (1024, TextureFormat::Rgba8, 128)];

pub(super) fn assets() -> impl Iterator<Item = Result<(String, Cooked)>> {
    let mut rng = Rng::new(1);
    let textures = textures().map(move |(path, desc)| Ok((path, texture(desc, &mut rng)?)));
    textures.chain([scene().map(|scene| (SCENE.into(), scene))])
}

fn textures() -> impl Iterator<Item = (String, TextureDesc)> {
    TEXTURES.into_iter().flat_map(|(count, format, side)| {
        let desc = TextureDesc { format, ..TextureDesc::new(UVec2::splat(side)) };
        (0..count).map(move |number| (format!("{side}/{number}.png"), desc))
    })
}

/// Noise for blocks; runs of one colour, a quarter of them transparent, for texels.
fn texture(desc: TextureDesc, rng: &mut Rng) -> Result<Cooked> {
    let mut bytes = vec![0; desc.total_bytes()];
    let run = if desc.format.is_compressed() { 1 } else { 16 };
    for words in bytes.as_chunks_mut().0.chunks_mut(run) {
        let mut word = rng.next_u32().to_le_bytes();
        if run > 1 {
            word[3] = if word[3] < 64 { 0 } else { 255 };
        }
        words.fill(word);
    }
    Ok(Texture::new(desc, bytes)?.encode())
}

fn scene() -> Result<Cooked> {
    let sprite = |(number, (path, _)): (usize, (String, _))| json!({ "id": format!("sprite{number}"), "components": { "Sprite": { "texture": path, "size": [0.05, 0.05] } } });
    let text = json!({ "format": 1, "entities": textures().enumerate().map(sprite).collect::<Vec<_>>() });
    let mut world = World::new();
    wigeon_render::register(&mut world);
    let (cooked, _) = Library::new(world.registry(), NoPrefabs).cook(SCENE, text.to_string().as_bytes());
    cooked.ok_or_else(|| Error::new("the level does not cook"))
}

struct NoPrefabs;

impl Files for NoPrefabs {
    fn read(&mut self, path: &AssetPath) -> Result<Vec<u8>> {
        Err(Error::new("the level has no prefabs").in_file(path))
    }

    fn resolve(&mut self, path: &AssetPath) -> Result<AssetPath> {
        Ok(path.clone())
    }
}
