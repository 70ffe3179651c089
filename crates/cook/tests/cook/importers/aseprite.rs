//! The Aseprite importer.

use wigeon_anim::SpriteSheet;
use wigeon_assets::kinds::Texture;
use wigeon_core::math::{Rng, vec2, vec4};

use super::made_aseprite::*;
use super::{assert_near, assert_says, cook_files, error_of, texels};

const GROUP: u16 = 1;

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

#[test]
fn a_tilemap_layer_draws_its_tiles_with_their_flips() {
    assert_eq!(first_frame(&tiled(1), ""), [RED, BLUE, CLEAR, CLEAR]);
    assert_eq!(first_frame(&tiled(1 | 3 << 30), ""), [CLEAR, CLEAR, BLUE, RED]);
    assert_eq!(first_frame(&tiled(1 | 1 << 29), ""), [RED, CLEAR, BLUE, CLEAR]);
    assert_eq!(first_frame(&tiled(77), ""), [CLEAR; 4]);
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
            assert_says(error_of(&[("duck.ase", &good[..at])], ""), &["duck.ase", "Aseprite file"]);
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
    assert_says(error_of(&[("duck.ase", &huge_canvas)], ""), &["3 frames of 65535 x 65535", "split"]);
    let huge_cel = file(32, 1, &[&[plain_layer("a"), cel(0, [0; 3], 2, &[words(&[u16::MAX; 2])])]]);
    assert_says(error_of(&[("duck.ase", &huge_cel)], ""), &["frame 1", "MiB"]);
}
