use wigeon_assets::kinds::Texture;
use wigeon_core::math::{Vec2, Vec4};
use wigeon_core::{Blend, Color};
use wigeon_render::Sprite;

use crate::studio::*;

/// Two pixels of red at the corners, green along the edges, and stripes of blue and yellow within.
fn frame() -> Texture {
    let texel = |x: u32, y: u32| match [x, y].map(|at| !(2..6).contains(&at)) {
        [true, true] => RED,
        [false, false] if x < 4 => BLUE,
        [false, false] => YELLOW,
        _ => GREEN,
    };
    texture(8, 8, texel).with_sampler(NEAREST)
}

fn framed(studio: &Studio, size: [f32; 2]) -> Sprite {
    let sprite = Sprite::new(studio.assets.add(frame()));
    Sprite { size: size.into(), border: Vec4::splat(2.0), pixels_per_metre: 0.5, ..sprite }
}

#[test]
fn a_nine_slice_keeps_its_corners_and_stretches_the_rest_in_one_draw() {
    on_both([64, 32], |studio| {
        studio.spawn(0.0, 0.0, framed(studio, [48.0, 24.0]));
        let picture = studio.shoot();
        assert_eq!([RED, GREEN, BLUE, YELLOW].map(|rgba| count(&picture, rgba)), [64, 448, 320, 320]);
        assert_eq!(extent(&picture, |pixel| pixel == BLUE), [12, 8, 32, 24]);
        assert_eq!(studio.draw().draw_calls, 1);
    });
}

#[test]
fn borders_that_do_not_fit_shrink_and_keep_their_shape() {
    on_both([32, 16], |studio| {
        studio.spawn(0.0, 0.0, framed(studio, [20.0, 4.0]));
        let picture = studio.shoot();
        assert_eq!([RED, GREEN].map(|rgba| count(&picture, rgba)), [16, 64]);
    });
}

#[test]
fn tiles_repeat_from_the_top_left_and_the_last_is_cut() {
    on_both([32, 16], |studio| {
        let sprite = studio.spawn(0.0, 0.0, Sprite { tiled: true, ..framed(studio, [30.0, 16.0]) });
        let row = |studio: &mut Studio| {
            let picture = studio.shoot();
            [3, 6, 10, 14, 18, 22, 26, 28].map(|x| picture.pixel(x, 8))
        };
        assert_eq!(row(studio), [GREEN, BLUE, YELLOW, BLUE, YELLOW, BLUE, YELLOW, GREEN]);
        studio.edit(sprite, |sprite: &mut Sprite| sprite.flip_x = true);
        assert_eq!(row(studio), [GREEN, YELLOW, BLUE, YELLOW, BLUE, YELLOW, BLUE, GREEN]);
    });
}

#[test]
fn absurd_borders_and_tile_counts_draw_something_and_are_reported_once() {
    let mut studio = Studio::null();
    for border in [0.0, 4.0, 1e30, f32::NAN] {
        for size in [0.0, -3.0, 1e9, f32::INFINITY, f32::NAN] {
            for pixels_per_metre in [0.0, 1.0, 1e30] {
                let sprite = framed(&studio, [size; 2]);
                studio.spawn(
                    0.0,
                    0.0,
                    Sprite { tiled: true, border: Vec4::splat(border), pixels_per_metre, ..sprite },
                );
            }
        }
    }
    studio.renderer.upload_all_next_frame();
    assert!((1..1000).contains(&studio.draw().quads));
    let [error] = studio.renderer.errors() else { panic!("{:?}", studio.renderer.errors()) };
    assert!(error.to_string().contains("lower `pixels_per_metre`"), "{error}");
}

#[test]
fn each_blend_mode_follows_its_formula_and_fades_with_alpha() {
    on_both([4, 4], |studio| {
        let grey = |level: f32| Color::linear(level, level, level, 1.0);
        studio.spawn(0.0, 0.0, Sprite::plain(Vec2::splat(4.0), grey(0.4)));
        let top = studio.spawn(0.0, 0.0, Sprite::plain(Vec2::splat(4.0), Color::WHITE));
        let modes = [
            (Blend::Alpha, 0.5, 1),
            (Blend::Add, 0.9, 1),
            (Blend::Multiply, 0.2, 2),
            (Blend::Screen, 0.7, 2),
        ];
        for (blend, full, draw_calls) in modes {
            for (alpha, expected) in [(1.0, full), (0.5, (full + 0.4) / 2.0), (0.0, 0.4)] {
                studio.edit(top, |sprite: &mut Sprite| {
                    (sprite.blend, sprite.color) = (blend, grey(0.5).with_alpha(alpha))
                });
                assert_eq!(studio.draw().draw_calls, draw_calls);
                let [red, .., opacity] = studio.read().pixel(2, 2);
                assert_near(linear(red), expected, 0.01);
                assert_eq!(opacity, 255);
            }
        }
    });
}
