//! Mip chains, transparency and normal maps.

use wigeon_assets::kinds::{ColorSpace, TextureFormat};
use wigeon_core::math::{UVec2, Vec2, Vec3};

use super::*;

const MIPS: &str = r#"{"mipmaps": true}"#;

#[test]
fn a_chain_ends_at_one_texel_and_is_made_only_when_asked_for() {
    let sizes = |meta| {
        texture_of(&photograph(11, 3), meta).levels().map(|level| level.size.to_array()).collect::<Vec<_>>()
    };
    assert_eq!(sizes(MIPS), [[11, 3], [5, 1], [2, 1], [1, 1]]);
    assert_eq!(sizes("{}"), [[11, 3]]);
}

#[test]
fn colour_is_averaged_as_light_and_data_as_numbers() {
    let checker = painted(8, 8, |x, y| if (x + y) % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] });
    assert_eq!(texels(&texture_of(&checker, MIPS), 3), [[188, 188, 188, 255]]);
    let data = texture_of(&checker, r#"{"mipmaps": true, "color_space": "linear"}"#);
    assert_near(texels(&data, 3)[0], [128, 128, 128, 255], 1);
}

#[test]
fn every_flat_grey_stays_itself_down_the_chain() {
    let greys = texture_of(&painted(4, 4 * 256, |_, y| [(y / 4) as u8; 4].map(|grey| grey.max(1))), MIPS);
    assert_eq!(texels(&greys, 2), (0..=255).map(|grey| [grey.max(1); 4]).collect::<Vec<_>>());
}

#[test]
fn an_odd_side_loses_none_of_its_texels() {
    let last_is_white = painted(5, 1, |x, _| if x == 4 { [255; 4] } else { [0, 0, 0, 255] });
    let texture = texture_of(&last_is_white, r#"{"mipmaps": true, "color_space": "linear"}"#);
    assert_eq!(texels(&texture, 2), [[51, 51, 51, 255]]);
}

#[test]
fn a_disc_draws_the_same_over_hidden_white_and_hidden_black() {
    let disc = |hidden: u8| {
        painted(64, 64, |x, y| match Vec2::new(x as f32, y as f32).distance(Vec2::splat(31.5)) {
            ..21.0 => [255, 0, 0, 255],
            _ => [hidden, hidden, hidden, 0],
        })
    };
    for (compression, hidden) in
        ["none", "bc3", "bc7"].into_iter().flat_map(|format| [(format, 0), (format, 255)])
    {
        let texture =
            texture_of(&disc(hidden), &format!(r#"{{"mipmaps": true, "compression": "{compression}"}}"#));
        for level in [0, 3] {
            // Bilinear filtering blends each 2 x 2 square, so one that shows at all must be all red.
            let (texels, side) = (texels(&texture, level), 64_usize >> level);
            for corner in (0..side * (side - 1)).filter(|corner| corner % side != side - 1) {
                let square = [0, 1, side, side + 1].map(|step| texels[corner + step]);
                if square.iter().any(|texel| texel[3] > 8) {
                    square.iter().for_each(|&texel| assert_near(texel, [255, 0, 0, texel[3]], 4));
                }
            }
        }
    }
}

#[test]
fn alpha_that_is_data_does_not_weight_colour() {
    let picture = painted(2, 1, |x, _| if x == 0 { [200, 0, 0, 0] } else { [100, 0, 0, 200] });
    let smallest = |meta| texels(&texture_of(&picture, meta), 1);
    assert_eq!(smallest(r#"{"mipmaps": true, "color_space": "linear"}"#), [[100, 0, 0, 100]]);
    assert_eq!(
        smallest(r#"{"mipmaps": true, "color_space": "linear", "alpha_is_data": true}"#),
        [[150, 0, 0, 100]]
    );
}

#[test]
fn cut_out_foliage_keeps_its_coverage() {
    let mut rng = Rng::new(5);
    let leaves = painted(128, 128, |_, _| [0, 160, 0, if rng.chance(0.3) { 255 } else { 0 }]);
    let fence = painted(128, 128, |x, _| [0, 160, 0, if x % 4 == 0 { 255 } else { 0 }]);
    let share = |texture: &Texture, level| {
        let texels = texels(texture, level);
        texels.iter().filter(|texel| texel[3] >= 128).count() as f32 / texels.len() as f32
    };
    for picture in [leaves, fence] {
        assert!(share(&texture_of(&picture, MIPS), 3) < 0.05);
        for meta in
            [r#"{"mipmaps": true, "alpha_cutoff": 0.5}"#, r#"{"mipmaps": true, "compression": "bc1"}"#]
        {
            let texture = texture_of(&picture, meta);
            for level in 1..=5 {
                assert!(
                    (share(&texture, level) - share(&texture, 0)).abs() < 0.035,
                    "level {level} with {meta}"
                );
            }
        }
    }
}

/// The normals of a dome, with green up if `up` is 1 and down if it is -1.
fn dome(up: f32) -> RgbaImage {
    painted(64, 64, |x, y| {
        let across = Vec2::new(x as f32 - 31.5, (31.5 - y as f32) * up) / 48.0;
        let [r, g, b] = across
            .extend((1.0 - across.length_squared()).sqrt())
            .to_array()
            .map(|part| (part * 127.5 + 128.0) as u8);
        [r, g, b, 255]
    })
}

/// How brightly each texel is lit from above, with Z rebuilt as a shader rebuilds it.
fn lit_from_above(texture: &Texture) -> Vec<f32> {
    let light = |[r, g, _, _]: [u8; 4]| {
        let across = Vec2::new(r.into(), g.into()) / 127.5 - 1.0;
        across.extend((1.0 - across.length_squared()).max(0.0).sqrt()).dot(Vec3::new(0.0, 0.8, 0.6))
    };
    texels(texture, 0).into_iter().map(light).collect()
}

#[test]
fn a_dome_is_brighter_on_top_whichever_way_its_green_points() {
    let flipped = texture_of(&dome(-1.0), r#"{"normal_map": true, "flip_green": true}"#);
    for texture in [texture_of(&dome(1.0), r#"{"normal_map": true}"#), flipped] {
        let lit = lit_from_above(&texture);
        assert!(lit[8 * 64 + 32] > lit[56 * 64 + 32] + 0.5);
    }
}

#[test]
fn a_bc5_normal_map_lights_like_an_exact_one() {
    let exact = texture_of(&dome(1.0), r#"{"normal_map": true}"#);
    let bc5 = texture_of(&dome(1.0), r#"{"normal_map": true, "compression": "bc5"}"#);
    let desc = bc5.desc();
    assert_eq!(
        (desc.format, desc.color_space, desc.normal_map),
        (TextureFormat::Bc5, ColorSpace::Linear, true)
    );
    assert!(
        lit_from_above(&exact)
            .iter()
            .zip(lit_from_above(&bc5))
            .all(|(exact, bc5)| (exact - bc5).abs() < 0.03)
    );
}

#[test]
fn the_mips_of_a_normal_map_have_unit_length() {
    let ridge = painted(2, 2, |x, _| [if x == 0 { 37 } else { 218 }, 128, 218, 255]);
    let texture = texture_of(&ridge, r#"{"normal_map": true, "mipmaps": true}"#);
    assert_eq!(texture.level(1).size, UVec2::ONE);
    assert_near(texels(&texture, 1)[0], [128, 128, 255, 255], 1);
}
