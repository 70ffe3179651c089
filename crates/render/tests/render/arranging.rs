use wigeon_core::math::{Quat, Rect, Vec2, Vec3};
use wigeon_core::{Color, Entity};
use wigeon_render::{Billboard, Camera, Parallax, Sprite, Text, View, YSort};
use wigeon_scene::Transform;

use crate::studio::*;

fn square(side: f32, rgba: Rgba) -> Sprite {
    Sprite::plain(Vec2::splat(side), color(rgba))
}

fn standing(studio: &mut Studio, y: f32, rgba: Rgba) -> Entity {
    studio.world.spawn((Transform::from_xyz(0.0, y, 0.0), square(100.0, rgba), YSort::default()))
}

fn child(studio: &mut Studio, parent: Entity, y: f32, sprite: Sprite) -> Entity {
    let child = studio.spawn(0.0, y, sprite);
    studio.world.set_parent_keeping_local(child, Some(parent)).unwrap();
    child
}

fn top(studio: &mut Studio) -> Rgba {
    studio.shoot().pixel(0, 0)
}

#[test]
fn what_stands_lower_is_in_front_within_its_layer() {
    on_both([4, 4], |studio| {
        let (red, green) = (standing(studio, -1.0, RED), standing(studio, 1.0, GREEN));
        let floor = studio.spawn(0.0, 0.0, square(100.0, BLUE));
        assert_eq!(top(studio), RED);
        studio.place(red, [0.0, 1.001, 0.0]);
        assert_eq!(top(studio), GREEN);
        studio.edit(red, |sort: &mut YSort| sort.origin = -0.5);
        assert_eq!(top(studio), RED);
        studio.world.remove::<YSort>(red);
        assert_eq!(top(studio), GREEN);
        studio.world.despawn(green);
        assert_eq!(top(studio), BLUE);
        studio.world.insert(red, YSort::default()).unwrap();
        studio.edit(floor, |sprite: &mut Sprite| sprite.layer = 1);
        assert_eq!(top(studio), BLUE);
    });
}

#[test]
fn children_stay_with_their_parent_and_order_among_themselves_by_z() {
    on_both([4, 4], |studio| {
        let (red, green) = (standing(studio, 0.0, RED), standing(studio, 0.0, GREEN));
        let hat = child(studio, red, -20.0, square(100.0, YELLOW));
        assert_eq!(top(studio), GREEN, "level with the other, the whole group is behind it");
        studio.place(green, [0.0, 1.0, 5.0]);
        assert_eq!(top(studio), YELLOW);
        studio.place(hat, [0.0, -20.0, -0.01]);
        assert_eq!(top(studio), RED);
        studio.place(hat, [0.0, 20.0, 0.01]);
        assert_eq!(top(studio), YELLOW);
        studio.world.set_parent(hat, None).unwrap();
        assert_eq!(top(studio), RED);
    });
}

#[test]
fn only_what_moves_is_sorted_again() {
    let mut studio = Studio::null();
    let crowd: Vec<_> = (0..100).map(|index| standing(&mut studio, index as f32, RED)).collect();
    studio.draw();
    studio.place(crowd[3], [0.0, 50.5, 0.0]);
    studio.place(crowd[4], [9.0, 4.0, 0.0]);
    assert_eq!(studio.draw().sorted_quads, 1);
}

#[test]
fn parallax_is_worked_out_for_each_camera_and_reaches_children() {
    on_both([64, 32], |studio| {
        let half = |left: f32| Camera {
            viewport: rect(left, 0.0, 0.5, 1.0),
            clear_color: Color::BLACK,
            ..Camera::orthographic(32.0)
        };
        studio.world.insert(studio.camera, half(0.0)).unwrap();
        studio.spawn(16.0, 8.0, half(0.5));
        let hills = studio.spawn(0.0, 0.0, Parallax { factor: Vec2::new(0.25, 1.0), ..Parallax::default() });
        child(studio, hills, 0.0, square(4.0, RED));
        let reds = |studio: &mut Studio| extent(&studio.shoot(), |pixel| pixel == RED);
        assert_eq!(reds(studio), [14, 14, 46, 26]);
        studio.world.remove::<Parallax>(hills);
        assert_eq!(reds(studio), [14, 14, 34, 26]);
    });
}

#[test]
fn a_repeating_backdrop_fills_the_view_with_no_seam_however_far_the_camera_goes() {
    on_both([96, 48], |studio| {
        let texture = studio.assets.add(quarters(2, 2).with_sampler(NEAREST));
        let parallax = Parallax { repeat_x: true, repeat_y: true, ..Parallax::default() };
        let sky = studio.world.spawn((Sprite { size: Vec2::splat(12.0), ..Sprite::new(texture) }, parallax));
        let first = studio.shoot();
        assert_eq!([RED, GREEN, BLUE, YELLOW].map(|rgba| count(&first, rgba)), [1152; 4]);
        studio.place(studio.camera, [24_000.0, -2400.0, 0.0]);
        assert_eq!(studio.shoot().rgba, first.rgba);
        studio.edit(sky, |sprite: &mut Sprite| {
            (sprite.size, sprite.pivot) = (Vec2::splat(11.3), Vec2::new(0.1, 0.9))
        });
        for step in 0..8_u8 {
            studio.place(studio.camera, [f32::from(step) * 17.37, f32::from(step) * -3.21, 0.0]);
            studio.edit(studio.camera, |camera: &mut Camera| camera.height *= 1.13);
            assert_eq!(count(&studio.shoot(), BLACK), 0);
        }
        studio.world.remove::<Parallax>(sky);
        assert_eq!(studio.draw().quads, 1);
    });
}

#[test]
fn under_pixel_snapping_a_far_layer_never_steps_backwards() {
    on_both([32, 8], |studio| {
        studio.edit(studio.camera, |camera: &mut Camera| camera.pixel_snap = true);
        let far = Parallax { factor: Vec2::splat(0.2), ..Parallax::default() };
        studio.world.spawn((square(4.0, RED), far));
        let lefts: Vec<_> = (0..40_u8)
            .map(|step| {
                studio.place(studio.camera, [f32::from(step) * 0.31, 0.0, 0.0]);
                extent(&studio.shoot(), |pixel| pixel == RED)[0]
            })
            .collect();
        assert!(lefts.is_sorted_by(|a, b| a >= b) && lefts[0] - lefts[39] == 2, "{lefts:?}");
    });
}

#[test]
fn billboards_face_a_camera_from_any_side_and_upright_ones_stay_upright() {
    on_both([64, 64], |studio| {
        let sign = studio.world.spawn((square(8.0, RED), Text::new("L", 8.0), Billboard::default()));
        studio
            .world
            .insert(studio.camera, Camera { clear_color: Color::BLACK, ..Camera::perspective(40.0) })
            .unwrap();
        let from = |studio: &mut Studio, rotation: Quat| {
            let pose = Transform { position: rotation * Vec3::Z * 22.0, rotation, ..Transform::IDENTITY };
            studio.world.insert(studio.camera, pose).unwrap();
            studio.shoot()
        };
        let front = from(studio, Quat::IDENTITY);
        let above = Quat::from_rotation_y(2.0) * Quat::from_rotation_x(-1.0);
        assert!(pixels(&from(studio, above)).zip(pixels(&front)).all(|(a, b)| is_near(a, b, 8)));
        studio.edit(sign, |billboard: &mut Billboard| billboard.upright = true);
        let [_, top, _, bottom] = extent(&from(studio, above), |pixel| pixel != BLACK);
        assert_near((bottom - top) as f32, 32.0 * 1.0_f32.cos(), 2.0);
    });
}

#[test]
fn a_letterbox_keeps_its_shape_and_the_pointer_agrees_with_the_picture() {
    on_both([64, 64], |studio| {
        let camera = Camera { aspect: Some(2.0), clear_color: color(BLUE), ..Camera::orthographic(8.0) };
        studio.world.insert(studio.camera, camera).unwrap();
        studio.spawn(7.0, 3.0, square(2.0, RED));
        studio.spawn(0.0, 6.0, square(2.0, GREEN));
        for (size, shown, red) in
            [([64, 64], [0, 16, 64, 48], [56, 16, 64, 24]), ([64, 16], [16, 0, 48, 16], [44, 0, 48, 4])]
        {
            studio.resize(size);
            let picture = studio.shoot();
            assert_eq!(extent(&picture, |pixel| pixel != BLACK), shown);
            assert_eq!(extent(&picture, |pixel| pixel == RED), red);
            let view = View::main(&studio.world, Vec2::from(size.map(|side| side as f32))).unwrap();
            let [left, top, right, bottom] = red.map(|edge| edge as f32);
            let middle = Rect::new(Vec2::new(left, top), Vec2::new(right, bottom)).center();
            assert_eq!(view.to_world(middle), Some(Vec2::new(7.0, 3.0)));
            assert_eq!(view.to_screen(Vec3::new(7.0, 3.0, 0.0)), Some(middle));
        }
    });
}

#[test]
fn pixel_perfect_art_has_equal_whole_pixels_in_any_window() {
    on_both([8, 8], |studio| {
        let checks = texture(8, 8, |x, y| if (x + y) % 2 == 0 { RED } else { GREEN }).with_sampler(NEAREST);
        studio.spawn(
            0.013,
            -0.02,
            Sprite { size: Vec2::splat(2.0), ..Sprite::new(studio.assets.add(checks)) },
        );
        for (size, aspect, times) in
            [([50, 47], None, 2), ([101, 65], None, 4), ([77, 90], Some(1.5), 3), ([16, 16], None, 1)]
        {
            let camera = Camera {
                pixels_per_metre: Some(4.0),
                aspect,
                clear_color: color(BLUE),
                ..Camera::orthographic(4.0)
            };
            studio.world.insert(studio.camera, camera).unwrap();
            studio.resize(size);
            let picture = studio.shoot();
            assert_eq!([count(&picture, RED), count(&picture, GREEN)], [32 * times * times; 2], "{size:?}");
            let shown = pixels(&picture).filter(|&pixel| pixel != BLACK).count();
            assert_eq!(shown, aspect.map_or((size[0] * size[1]) as usize, |_| 24 * 16 * times * times));
        }
    });
}
