//! The sample game's binary sources.

#[path = "../../cook/tests/cook/importers/made_aseprite.rs"]
mod made_aseprite;
#[path = "../../text/tests/text/made_font.rs"]
mod made_font;

use bytemuck::cast_slice;

use self::made_font::{cff, rectangle, truetype};
use crate::Seed;

pub(crate) fn all() -> Vec<Seed> {
    let glyphs =
        [vec![rectangle(0, 0, 700, 700), rectangle(500, 200, 200, 500)], vec![rectangle(0, 0, 300, 900)]];
    let files = [
        ("duck.aseprite", made_aseprite::animated()),
        ("tiled.aseprite", made_aseprite::tiled(1)),
        ("blocks.ttf", truetype(&glyphs)),
        ("blocks.otf", cff(&glyphs)),
        ("blocks.dds", dds()),
        ("plain.ktx2", ktx2()),
        ("gulp.wav", include_bytes!("../../../examples/menus/assets/sounds/tick.wav").into()),
    ];
    files.map(|(name, bytes)| (name.into(), bytes)).into()
}

/// 8 by 8 in BC1, with two levels.
fn dds() -> Vec<u8> {
    let format = [32, 4, u32::from_le_bytes(*b"DX10"), 0, 0, 0, 0, 0];
    let words =
        [&[124, 0x2_1007, 8, 8, 0, 0, 2][..], &[0; 11], &format, &[0x1000, 0, 0, 0, 0, 71, 3, 0, 1, 0]];
    [b"DDS ", cast_slice(&words.concat()), &[0x5a; 40]].concat()
}

/// 2 by 2 in RGBA8.
fn ktx2() -> Vec<u8> {
    let header = [37, 1, 2, 2, 0, 0, 1, 1, 0];
    let index = [104, 28, 0, 0, 0, 0, 0, 0, 132, 0, 16, 0, 16, 0];
    let descriptor = [28_u32, 0, 24 << 16 | 2, 2 << 16, 0, 0, 0];
    [&ktx2::MAGIC, cast_slice(&[&header[..], &index, &descriptor].concat()), &[0xa5; 16]].concat()
}
