//! The assets that the engine brings with it.

use wigeon_assets::kinds::Shader;
use wigeon_assets::{AssetPath, Memory};
use wigeon_core::Result;
use wigeon_text::{BOLD_FONT_PATH, FONT_PATH, FieldSettings, Font};

use crate::materials::ShaderId;

pub(crate) const SHADER_PATH: &str = "engine/sprite.wgsl";

/// The engine's own assets: its shaders, its primitives and its fonts (Noto Sans).
///
/// Mount it at priority 0. A game replaces any of them by having an asset at the same path.
pub fn engine_pack() -> Result<Memory> {
    let pack = Memory::new("the engine's pack");
    for shader in ShaderId::ENGINE.into_iter().chain([SHADER_PATH]) {
        let wgsl = wigeon_shaders::source(shader).expect("it is one of the engine's files");
        pack.insert(AssetPath::new(shader)?, Shader::from_wgsl(wgsl).encode());
    }
    wigeon_model::add_primitives(&pack)?;
    for (path, file) in [(FONT_PATH, notosans::REGULAR_TTF), (BOLD_FONT_PATH, notosans::BOLD_TTF)] {
        pack.insert(AssetPath::new(path)?, Font::new(file.to_vec(), FieldSettings::default())?.encode(&[]));
    }
    Ok(pack)
}
