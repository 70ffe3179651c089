//! The assets that the engine brings with it.

use wigeon_assets::kinds::Shader;
use wigeon_assets::{AssetPath, Memory};
use wigeon_core::Result;
use wigeon_text::{FieldSettings, Font};

use crate::materials::ShaderId;

pub(crate) const SHADER_PATH: &str = "engine/sprite.wgsl";
pub(crate) const FONT_PATH: &str = "engine/font.ttf";

/// The engine's own assets: its shaders, its primitives and `engine/font.ttf` (Noto Sans).
///
/// Mount it at priority 0. A game replaces any of them by having an asset at the same path.
pub fn engine_pack() -> Result<Memory> {
    let pack = Memory::new("the engine's pack");
    for shader in ShaderId::ENGINE.into_iter().chain([SHADER_PATH]) {
        let wgsl = wigeon_shaders::expanded(shader).expect("the engine's shaders include only each other");
        pack.insert(AssetPath::new(shader)?, Shader::from_wgsl(wgsl).encode());
    }
    wigeon_model::add_primitives(&pack)?;
    let font = Font::new(notosans::REGULAR_TTF.to_vec(), FieldSettings::default())?;
    pack.insert(AssetPath::new(FONT_PATH)?, font.encode(&[]));
    Ok(pack)
}
