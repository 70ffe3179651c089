//! Aseprite files, written here chunk by chunk.

use std::io::Write;

use flate2::write::ZlibEncoder;
use wigeon_anim::SpriteSheet;
use wigeon_assets::kinds::Texture;
use wigeon_core::math::{Rng, vec2, vec4};

use super::{assert_near, assert_says, cook_files, error_of, texels};

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const CLEAR: [u8; 4] = [0; 4];
const SHOWN: u16 = 1;
const GROUP: u16 = 1;

fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn longs(longs: &[u32]) -> Vec<u8> {
    longs.iter().flat_map(|long| long.to_le_bytes()).collect()
}

fn text(text: &str) -> Vec<u8> {
    [words(&[text.len() as u16]), text.into()].concat()
}

fn packed(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Default::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// Chunks, frames and the file all begin with their size and a tag.
fn chunk(tag: u16, parts: &[Vec<u8>]) -> Vec<u8> {
    [longs(&[6 + parts.concat().len() as u32]), words(&[tag]), parts.concat()].concat()
}

/// Two pixels wide and high. Frame `n` lasts `n + 1` tenths of a second. Index 1 is transparent.
fn file(depth: u16, flags: u16, frames: &[&[Vec<u8>]]) -> Vec<u8> {
    let mut parts =
        vec![words(&[frames.len() as u16, 2, 2, depth, flags, 0, 100, 0, 0, 0, 0, 1]), vec![0; 98]];
    for (tenths, chunks) in (1..).zip(frames) {
        parts.push(chunk(0xf1fa, &[words(&[chunks.len() as u16, tenths * 100, 0, 0, 0]), chunks.concat()]));
    }
    chunk(0xa5e0, &parts)
}

fn layer(name: &str, [flags, kind, level]: [u16; 3], mode: u16, opacity: u32) -> Vec<u8> {
    chunk(0x2004, &[words(&[flags, kind, level, 0, 0, mode]), longs(&[opacity]), text(name), longs(&[0])])
}

fn plain_layer(name: &str) -> Vec<u8> {
    layer(name, [SHOWN, 0, 0], 0, 255)
}

fn cel(layer: u16, [x, y, z]: [i16; 3], kind: u16, content: &[Vec<u8>]) -> Vec<u8> {
    let head = [words(&[layer, x as u16, y as u16]), vec![255], words(&[kind, z as u16]), vec![0; 5]];
    chunk(0x2005, &[head.concat(), content.concat()])
}

/// One row of pixels.
fn row<const N: usize>(layer: u16, place: [i16; 3], pixels: &[[u8; N]]) -> Vec<u8> {
    cel(layer, place, 2, &[words(&[pixels.len() as u16, 1]), packed(pixels.as_flattened())])
}

fn tags(tags: &[(&str, u8, u16)]) -> Vec<u8> {
    let tag = |&(name, way, repeats)| {
        [words(&[0, 2]), vec![way], words(&[repeats]), vec![0; 10], text(name)].concat()
    };
    chunk(0x2018, &[words(&[tags.len() as u16, 0, 0, 0, 0]), tags.iter().flat_map(tag).collect()])
}

/// The first frame, as a sprite shows it.
/// Without the colour that is bled under what is transparent.
fn first_frame(bytes: &[u8], meta: &str) -> Vec<[u8; 4]> {
    let texture = cook_files(&[("duck.aseprite", bytes)], meta).unwrap().cooked.decode().unwrap();
    texels(&texture, 0).into_iter().map(|texel| if texel[3] == 0 { [0; 4] } else { texel }).collect()
}

fn sheet_and_frames(bytes: &[u8]) -> (SpriteSheet, Texture) {
    let parts = cook_files(&[("duck.ase", bytes)], "").unwrap().parts;
    (parts[1].1.decode().unwrap(), parts[0].1.decode().unwrap())
}

#[test]
fn layers_are_flattened_with_their_modes_and_opacity() {
    let over = |mode, opacity| {
        let chunks = [
            plain_layer("under"),
            layer("over", [SHOWN, 0, 0], mode, opacity),
            row(0, [0; 3], &[[200, 100, 0, 255]]),
            row(1, [-1, 0, 0], &[RED, [51, 204, 255, 255], BLUE, RED]),
        ];
        first_frame(&file(32, 1, &[&chunks]), "")
    };
    assert_eq!(over(0, 255), [[51, 204, 255, 255], BLUE, CLEAR, CLEAR]);
    assert_eq!(over(0, 51)[..2], [[170, 121, 51, 255], [0, 0, 255, 51]]);
    let modes = [
        (1, [40, 80, 0]),
        (2, [211, 224, 255]),
        (3, [167, 160, 0]),
        (4, [51, 100, 0]),
        (6, [250, 255, 0]),
        (10, [149, 104, 255]),
        (14, [1, 154, 205]),
        (16, [251, 255, 255]),
        (17, [149, 0, 0]),
    ];
    for (mode, [r, g, b]) in modes {
        let pixels = over(mode, 255);
        assert_near(pixels[0], [r, g, b, 255], if mode == 14 { 6 } else { 1 });
        assert_eq!(pixels[1], BLUE, "over nothing, mode {mode} is normal");
    }
}

#[test]
fn hidden_groups_and_reference_layers_are_left_out_unless_named() {
    let chunks = [
        plain_layer("body"),
        layer("hats", [0, GROUP, 0], 0, 255),
        layer("cap", [SHOWN, 0, 1], 0, 255),
        layer("photo", [SHOWN | 64, 0, 0], 0, 255),
        row(0, [0; 3], &[RED]),
        row(2, [1, 0, 0], &[BLUE]),
        row(3, [0, 1, 0], &[BLUE]),
    ];
    let bytes = file(32, 1, &[&chunks]);
    assert_eq!(first_frame(&bytes, ""), [RED, CLEAR, CLEAR, CLEAR]);
    assert_eq!(first_frame(&bytes, r#"{ "layers": ["hats"] }"#), [CLEAR, BLUE, CLEAR, CLEAR]);
    let error = error_of(&[("duck.ase", &bytes)], r#"{ "layers": ["hatz"] }"#);
    assert_says(&error, &["duck.ase", "did you mean `hats`"]);
}

#[test]
fn a_group_fades_as_one_and_a_cel_can_move_through_the_layers() {
    let chunks = [
        layer("ghost", [SHOWN, GROUP, 0], 0, 51),
        layer("a", [SHOWN, 0, 1], 0, 255),
        layer("b", [SHOWN, 0, 1], 0, 255),
        row(1, [0, 0, 1], &[RED]),
        row(2, [0; 3], &[BLUE, BLUE]),
    ];
    assert_eq!(first_frame(&file(32, 3, &[&chunks]), "")[..2], [[255, 0, 0, 51], [0, 0, 255, 51]]);
    assert_eq!(first_frame(&file(32, 1, &[&chunks]), "")[..2], [RED, BLUE]);
}

#[test]
fn indexed_and_grey_pixels_become_colours() {
    let entries = [RED, BLUE].map(|color| [vec![0, 0], color.into()].concat()).concat();
    let palette = chunk(0x2019, &[longs(&[2, 0, 1, 0, 0]), entries]);
    let old_palette = chunk(0x0004, &[words(&[1]), vec![0, 2, 255, 0, 0, 0, 0, 255]]);
    for (palette, flags, second) in [(&palette, SHOWN, CLEAR), (&old_palette, SHOWN | 8, BLUE)] {
        let chunks = [palette.clone(), layer("a", [flags, 0, 0], 0, 255), row(0, [0; 3], &[[0], [1]])];
        assert_eq!(first_frame(&file(8, 1, &[&chunks]), "")[..2], [RED, second]);
    }
    let grey = file(16, 1, &[&[plain_layer("a"), row(0, [0; 3], &[[90, 200]])]]);
    assert_eq!(first_frame(&grey, "")[0], [90, 90, 90, 200]);
}

fn tiled(tile: u32) -> Vec<u8> {
    let tiles = packed([[CLEAR; 4], [RED, BLUE, CLEAR, CLEAR]].as_flattened().as_flattened());
    let head =
        [longs(&[0, 6, 2]), words(&[2, 2]), vec![0; 16], text(""), longs(&[tiles.len() as u32]), tiles];
    let masks = longs(&[0x1fff_ffff, 1 << 31, 1 << 30, 1 << 29]);
    let map = cel(0, [0; 3], 3, &[words(&[1, 1, 32]), masks, vec![0; 10], packed(&longs(&[tile]))]);
    file(32, 1, &[&[chunk(0x2023, &head), layer("map", [SHOWN, 2, 0], 0, 255), map]])
}

#[test]
fn a_tilemap_layer_draws_its_tiles_with_their_flips() {
    assert_eq!(first_frame(&tiled(1), ""), [RED, BLUE, CLEAR, CLEAR]);
    assert_eq!(first_frame(&tiled(1 | 3 << 30), ""), [CLEAR, CLEAR, BLUE, RED]);
    assert_eq!(first_frame(&tiled(1 | 1 << 29), ""), [RED, CLEAR, BLUE, CLEAR]);
    assert_eq!(first_frame(&tiled(77), ""), [CLEAR; 4]);
}

fn animated() -> Vec<u8> {
    let slice = chunk(0x2022, &[longs(&[1, 3, 0]), text("box"), longs(&[0, 1, 2, 10, 8, 2, 1, 5, 4, 3, 6])]);
    let tags = tags(&[("on", 0, 0), ("back", 1, 2), ("swing", 2, 0), ("swing back", 3, 3)]);
    let note = chunk(0x2020, &[longs(&[1]), text("quack")]);
    let first = [plain_layer("a"), tags, slice, row(0, [0; 3], &[RED])];
    file(32, 1, &[&first, &[row(0, [0; 3], &[BLUE]), note], &[cel(0, [0; 3], 1, &[words(&[0])])]])
}

#[test]
fn frames_tags_slices_and_notes_make_a_sheet() {
    let (sheet, texture) = sheet_and_frames(&animated());
    assert_eq!(sheet.texture.path().unwrap().as_str(), "duck.ase#frames");
    let corner = |at: usize| {
        let corner = sheet.frames[at].region.min.as_uvec2();
        texels(&texture, 0)[(corner.y * texture.size().x + corner.x) as usize]
    };
    assert_eq!([0, 1, 2].map(corner), [RED, BLUE, RED]);
    assert_eq!(
        sheet.frames.iter().map(|it| (it.seconds, it.events.len())).collect::<Vec<_>>(),
        [(0.1, 0), (0.2, 1), (0.3, 0)]
    );

    let runs: Vec<_> =
        sheet.tags.iter().map(|tag| (&tag.frames[..], tag.looping, tag.length.unwrap())).collect();
    let wanted: [(&[u32], _, _); 4] =
        [(&[0, 1, 2], true, 3), (&[2, 1, 0], false, 6), (&[0, 1, 2, 1], true, 5), (&[2, 1, 0, 1], false, 7)];
    assert_eq!(runs, wanted);
    let key = sheet.slices[0].keys[0];
    assert_eq!(
        (key.bounds.max, key.pivot, key.border),
        (vec2(11.0, 10.0), Some(vec2(3.0, 6.0)), Some(vec4(2.0, 1.0, 3.0, 3.0)))
    );
}

#[test]
fn a_cut_or_damaged_file_is_an_error_and_never_a_crash() {
    let mut rng = Rng::new(11);
    for good in [animated(), tiled(1)] {
        for at in 0..good.len() {
            assert_says(&error_of(&[("duck.ase", &good[..at])], ""), &["duck.ase", "Aseprite file"]);
        }
        for _ in 0..300 {
            let mut bytes = good.clone();
            bytes[128 + rng.below(good.len() - 128)] = *rng.pick(&[0, 1, 2, 3, 0x80, 0xff]).unwrap();
            if let Err(errors) = cook_files(&[("duck.ase", &bytes)], "") {
                assert!(!errors.to_string().contains("crashed"), "{errors}");
            }
        }
    }
}

#[test]
fn a_sprite_that_is_too_large_is_refused_at_once() {
    let mut huge_canvas = animated();
    huge_canvas[8..12].fill(0xff);
    assert_says(&error_of(&[("duck.ase", &huge_canvas)], ""), &["3 frames of 65535 x 65535", "split"]);
    let huge_cel = file(32, 1, &[&[plain_layer("a"), cel(0, [0; 3], 2, &[words(&[u16::MAX; 2])])]]);
    assert_says(&error_of(&[("duck.ase", &huge_cel)], ""), &["frame 1", "MiB"]);
}
