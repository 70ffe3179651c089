use std::f32::consts::PI;

use wigeon_core::Color;
use wigeon_core::math::{Quat, Vec2, Vec3};
use wigeon_render::{Circle, Line, Rectangle, Sprite, Text};
use wigeon_scene::Transform;

use crate::studio::*;

#[test]
fn a_sprite_with_no_texture_is_a_box_centred_on_its_entity() {
    on_both([64, 64], |studio| {
        studio.spawn(10.0, 20.0, Sprite::plain(Vec2::new(20.0, 8.0), Color::hex(0x336699)));
        let picture = studio.shoot();
        assert_eq!(extent(&picture, |pixel| pixel != BLACK), [32, 8, 52, 16]);
        assert_eq!(count(&picture, [0x33, 0x66, 0x99, 255]), 20 * 8);
    });
}

#[test]
fn translucent_colours_blend_in_linear_light_and_the_picture_stays_opaque() {
    on_both([8, 8], |studio| {
        studio.spawn(0.0, 0.0, Sprite::plain(Vec2::splat(8.0), Color::WHITE.with_alpha(0.5)));
        assert!(pixels(&studio.shoot()).all(|pixel| is_near(pixel, [188, 188, 188, 255], 1)));
    });
}

#[test]
fn a_sprite_can_be_pivoted_flipped_turned_and_mirrored() {
    on_both([64, 64], |studio| {
        let texture = studio.assets.add(quarters(16, 16));
        let sprite = studio.spawn(0.0, 0.0, Sprite { size: Vec2::splat(16.0), ..Sprite::new(texture) });
        let red = |studio: &mut Studio| extent(&studio.shoot(), |pixel| pixel == RED);
        assert_eq!(red(studio), [24, 24, 32, 32]);
        studio.edit(sprite, |sprite: &mut Sprite| sprite.pivot = Vec2::ZERO);
        assert_eq!(red(studio), [32, 16, 40, 24]);
        studio.edit(sprite, |sprite: &mut Sprite| (sprite.flip_x, sprite.flip_y) = (true, true));
        assert_eq!(red(studio), [40, 24, 48, 32]);
        studio.edit(sprite, |transform: &mut Transform| transform.rotation = Quat::from_rotation_z(PI / 2.0));
        assert_eq!(red(studio), [24, 16, 32, 24]);
        studio.edit(sprite, |transform: &mut Transform| {
            *transform = Transform::default().with_scale(Vec3::new(-1.0, 1.0, 1.0))
        });
        assert_eq!(red(studio), [16, 24, 24, 32]);
        studio.edit(sprite, |transform: &mut Transform| transform.scale = Vec3::ONE);
        assert_eq!(red(studio), [40, 24, 48, 32]);
    });
}

#[test]
fn a_circle_is_round_with_an_edge_one_pixel_soft_at_any_scale() {
    on_both([64, 64], |studio| {
        for scale in [0.01, 1.0, 100.0] {
            let transform = Transform::default().with_scale(Vec3::splat(scale));
            let circle =
                studio.world.spawn((transform, Circle { radius: 25.0 / scale, ..Default::default() }));
            for (index, pixel) in (0..).zip(pixels(&studio.shoot())) {
                let distance = (Vec2::new((index % 64) as f32, (index / 64) as f32) - 31.5).length();
                assert_near(linear(pixel[0]), (25.5 - distance).clamp(0.0, 1.0), 0.02);
            }
            studio.world.despawn(circle);
        }
    });
}

#[test]
fn rings_ellipses_frames_and_rounded_boxes_cover_their_areas() {
    on_both([64, 64], |studio| {
        let circle = studio.spawn(0.0, 0.0, Circle { radius: 25.0, stroke: 5.0, ..Default::default() });
        assert_near(ink(&studio.shoot()), PI * (625.0 - 400.0), 3.0);
        studio.edit(circle, |circle: &mut Circle| circle.stroke = 0.0);
        studio.edit(circle, |transform: &mut Transform| transform.scale.y = 0.25);
        assert_near(ink(&studio.shoot()), PI * 625.0 / 4.0, 3.0);
        studio.world.despawn(circle);

        let frame = studio.spawn(
            0.0,
            0.0,
            Rectangle { size: Vec2::new(40.0, 20.0), stroke: 2.0, ..Default::default() },
        );
        let picture = studio.shoot();
        assert_eq!((count(&picture, WHITE), count(&picture, BLACK)), (800 - 576, 64 * 64 - 800 + 576));
        studio.edit(frame, |frame: &mut Rectangle| (frame.stroke, frame.corner_radius) = (0.0, 8.0));
        assert_near(ink(&studio.shoot()), 800.0 - (4.0 - PI) * 64.0, 2.0);
    });
}

#[test]
fn a_line_has_its_width_at_every_angle_and_a_hairline_fades_instead_of_breaking() {
    on_both([64, 64], |studio| {
        let line = studio.spawn(0.3, 0.2, Line::default());
        for (degrees, width) in [(0.0, 4.0), (30.0, 4.0), (45.0, 1.0), (100.0, 0.25), (180.0, 0.25)] {
            let to = Vec2::from_angle(f32::to_radians(degrees)) * 25.0;
            studio.edit(line, |line| {
                *line = Line { from: -to, to, width, round_caps: false, ..Default::default() }
            });
            assert_near(ink(&studio.shoot()), 50.0 * width, 5.0 * width);
        }
        studio.edit(line, |line| *line = Line { to: Vec2::X * 20.0, width: 10.0, ..Default::default() });
        assert_near(ink(&studio.shoot()), 200.0 + PI * 25.0, 2.0);
        studio.edit(line, |line: &mut Line| line.to = line.from);
        assert_near(ink(&studio.shoot()), PI * 25.0, 2.0);
    });
}

#[test]
fn components_world_calls_and_screen_calls_draw_the_same_picture() {
    on_both([256, 128], |studio| {
        let texture = studio.assets.add(quarters(16, 16));
        let (size, region) = (Vec2::new(32.0, 24.0), rect(4.0, 4.0, 12.0, 12.0));
        let entities = [
            studio.spawn(-100.0, 40.0, Sprite::plain(size, color(RED))),
            studio.spawn(-50.0, 40.0, Sprite { size, ..Sprite::new(texture.clone()) }),
            studio.spawn(0.0, 40.0, Sprite { size, region: Some(region), ..Sprite::new(texture.clone()) }),
            studio.spawn(
                50.0,
                40.0,
                Rectangle { size, corner_radius: 6.0, color: color(BLUE), ..Default::default() },
            ),
            studio.spawn(100.0, 40.0, Rectangle { size, stroke: 2.0, ..Default::default() }),
            studio.spawn(-100.0, -20.0, Circle { radius: 14.0, color: color(GREEN), ..Default::default() }),
            studio.spawn(-60.0, -20.0, Circle { radius: 14.0, stroke: 3.0, ..Default::default() }),
            studio.spawn(-30.0, -40.0, Line { to: Vec2::new(30.0, 40.0), width: 3.0, ..Default::default() }),
            studio.spawn(60.0, -20.0, Text::new("Quack 7", 24.0)),
        ];
        let expected = studio.shoot();
        assert!(entities.into_iter().all(|entity| studio.world.despawn(entity)));

        for on_screen in [false, true] {
            let at =
                |x: f32, y: f32| if on_screen { Vec2::new(128.0 + x, 64.0 - y) } else { Vec2::new(x, y) };
            let around = |x| wigeon_core::math::Rect::from_center_size(at(x, 40.0), size);
            studio.canvas.clear();
            let mut pen = if on_screen { studio.canvas.screen() } else { studio.canvas.world() };
            pen.rect(around(-100.0), color(RED)).texture(&texture, around(-50.0)).region(
                &texture,
                region,
                around(0.0),
            );
            pen.rounded_rect(around(50.0), 6.0, color(BLUE)).frame(around(100.0), 2.0, Color::WHITE);
            pen.circle(at(-100.0, -20.0), 14.0, color(GREEN)).ring(at(-60.0, -20.0), 14.0, 3.0, Color::WHITE);
            pen.line(at(-30.0, -40.0), at(0.0, 0.0), 3.0, Color::WHITE);
            pen.text(at(60.0, -20.0), format_args!("Quack {}", 7), 24.0, Color::WHITE);
            assert!(pixels(&studio.shoot()).zip(pixels(&expected)).all(|(a, b)| is_near(a, b, 3)));
        }
        studio.canvas.clear();
        assert_eq!(count(&studio.shoot(), BLACK), 256 * 128);
    });
}

#[test]
fn a_pen_can_be_scaled() {
    on_both([64, 64], |studio| {
        studio.canvas.screen().scaled(1.5).rect(rect(4.0, 8.0, 20.0, 10.0), Color::WHITE);
        assert_eq!(extent(&studio.shoot(), |pixel| pixel == WHITE), [6, 12, 36, 27]);
    });
}

#[test]
fn children_follow_their_parent_and_drawing_interpolates_between_steps() {
    on_both([64, 64], |studio| {
        let parent = studio.world.spawn((Transform::default(),));
        let child = studio.spawn(0.0, 10.0, Sprite::plain(Vec2::splat(2.0), Color::WHITE));
        studio.world.set_parent(child, Some(parent)).unwrap();
        studio.world.begin_step();
        studio.place(parent, [20.0, 0.0, 0.0]);
        for (blend, left) in [(0.0, 31), (0.25, 36), (0.5, 41)] {
            studio.blend = blend;
            assert_eq!(extent(&studio.shoot(), |pixel| pixel == WHITE), [left, 21, left + 2, 23]);
        }
        studio.world.begin_step();
        assert_eq!(extent(&studio.shoot(), |pixel| pixel == WHITE)[0], 51, "it has come to rest");
        studio.world.set_enabled(parent, false);
        assert_eq!(count(&studio.shoot(), WHITE), 0);
    });
}

#[test]
fn senseless_numbers_draw_nothing_and_break_nothing() {
    on_both([32, 32], |studio| {
        let texture = studio.assets.add(quarters(4, 4));
        for number in [f32::NAN, f32::INFINITY, -1.0, 0.0] {
            let region = Some(wigeon_core::math::Rect { min: Vec2::splat(number), max: Vec2::splat(number) });
            studio.spawn(0.0, 0.0, Sprite { region, ..Sprite::new(texture.clone()) });
            studio.spawn(0.0, 0.0, Circle { radius: number, stroke: number, ..Default::default() });
            studio.spawn(0.0, 0.0, Line { width: number, ..Default::default() });
            studio.spawn(
                99.0,
                0.0,
                Text { wrap_width: Some(number), outline: number, ..Text::new("a b", number) },
            );
            studio.world.spawn((Transform::from_xyz(99.0, number, number), Sprite::default()));
        }
        studio.spawn(10.0, 10.0, Sprite::plain(Vec2::splat(4.0), color(GREEN)));
        let picture = studio.shoot();
        assert_eq!((count(&picture, GREEN), count(&picture, BLACK)), (16, 32 * 32 - 16));
    });
}
