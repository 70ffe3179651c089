use wigeon_core::Color;
use wigeon_core::math::{Rng, Vec2};
use wigeon_render::{Circle, Line, Sprite, Text};

use crate::studio::*;

#[test]
fn a_thousand_textures_among_text_and_shapes_take_one_draw_and_keep_their_own_texels() {
    on_both([640, 400], |studio| {
        let mut rng = Rng::new(1);
        let rgba = |index: u32| {
            [60 + index % 10 * 20, 60 + index / 10 % 10 * 20, 60 + index / 100 * 20, 255].map(|n| n as u8)
        };
        for index in 0..1000 {
            let [width, height] = [(); 2].map(|()| 1 + rng.below(128) as u32);
            let texture = studio.add(width, height, |_, _| rgba(index));
            let (x, y) = ((index % 40 * 16) as f32 - 312.0, 192.0 - (index / 40 * 16) as f32);
            match index % 3 {
                0 => studio.spawn(x + 8.0, y, Text::new("x", 12.0)),
                1 => studio.spawn(x + 6.0, y, Circle { radius: 2.0, ..Default::default() }),
                _ => studio.spawn(x, y, Line { to: Vec2::X * 8.0, width: 1.0, ..Default::default() }),
            };
            studio.spawn(x, y, Sprite { size: Vec2::splat(10.0), ..Sprite::new(texture) });
        }
        let picture = studio.shoot();
        let stats = studio.draw();
        assert_eq!((stats.draw_calls, stats.quads), (1, 2000));
        for index in 0..1000 {
            for (x, y) in [(3, 3), (12, 3), (8, 8), (3, 12), (12, 12)] {
                let pixel = picture.pixel(index % 40 * 16 + x, index / 40 * 16 + y);
                assert!(is_near(pixel, rgba(index), 2), "sprite {index} shows {pixel:?}");
            }
        }
    });
}

#[test]
fn a_large_texture_shares_a_draw_with_everything_but_another_large_one() {
    on_both([64, 16], |studio| {
        let textures =
            [(600, RED), (8, GREEN), (600, BLUE)].map(|(side, rgba)| studio.add(side, 4, |_, _| rgba));
        for (x, texture, draw_calls) in [(-24.0, 0, 1), (-8.0, 1, 1), (8.0, 0, 1), (24.0, 2, 2)] {
            studio.spawn(
                x,
                0.0,
                Sprite { size: Vec2::splat(16.0), ..Sprite::new(textures[texture].clone()) },
            );
            assert_eq!(studio.draw().draw_calls, draw_calls);
        }
        let picture = studio.read();
        assert_eq!([8, 24, 40, 56].map(|x| picture.pixel(x, 8)), [RED, GREEN, RED, BLUE]);
    });
}

#[test]
fn a_frame_sends_and_sorts_only_what_changed() {
    let mut studio = Studio::null();
    let sprites: Vec<_> =
        (0..20_000).map(|index| studio.spawn(index as f32, 0.0, Sprite::default())).collect();
    let frame = |studio: &mut Studio, score: u32| {
        studio.canvas.clear();
        studio.canvas.world().text(Vec2::ZERO, score, 1.0, Color::WHITE);
        let stats = studio.draw();
        (stats.buffer_upload_bytes, stats.sorted_quads)
    };
    assert_eq!(frame(&mut studio, 1).1, 20_001);
    assert_eq!(frame(&mut studio, 1), (0, 0));

    studio.place(sprites[7], [1.0, 1.0, 0.0]);
    assert!(matches!(frame(&mut studio, 1), (1..5000, 0)));
    studio.edit(sprites[7], |sprite: &mut Sprite| sprite.color = Color::BLACK);
    assert!(matches!(frame(&mut studio, 2), (1..200, 0)));
    sprites.iter().for_each(|&sprite| studio.place(sprite, [2.0, 2.0, 0.0]));
    assert!(matches!(frame(&mut studio, 2), (320_000..330_000, 0)));
    studio.place(sprites[7], [2.0, 2.0, 1.0]);
    assert_eq!(frame(&mut studio, 2).1, 1);
}

#[test]
fn buffers_grow_past_the_longest_draw() {
    on_both([8, 8], |studio| {
        studio.spawn(-2.0, 0.0, Sprite::plain(Vec2::splat(2.0), color(RED)));
        studio.draw();
        for _ in 0..135_000 {
            studio.canvas.world().rect(rect(100.0, 0.0, 1.0, 1.0), Color::WHITE);
        }
        studio.canvas.world().rect(rect(1.0, 1.0, 2.0, 2.0), color(GREEN));
        let stats = studio.draw();
        assert_eq!((stats.quads, stats.draw_calls), (135_002, 2));
        let picture = studio.read();
        assert_eq!([count(&picture, RED), count(&picture, GREEN)], [4, 4]);
    });
}

#[test]
fn scattered_changes_send_only_themselves_and_outlast_growth() {
    on_both([256, 4], |studio| {
        let row = |studio: &mut Studio, y: f32, count: usize| -> Vec<_> {
            let dot = || Sprite::plain(Vec2::ONE, color(RED));
            (0..count).map(|index| studio.spawn(index as f32 - 127.5, y, dot())).collect()
        };
        let sprites = row(studio, 0.5, 2048);
        studio.draw();
        for &sprite in sprites.iter().step_by(16) {
            studio.edit(sprite, |sprite: &mut Sprite| sprite.color = color(GREEN));
        }
        assert_eq!(studio.draw().buffer_upload_bytes, 128 * 80);
        row(studio, -0.5, 20_000);
        let picture = studio.shoot();
        assert_eq!([count(&picture, GREEN), count(&picture, RED)], [16, 240 + 256]);
    });
}
