use wigeon_core::Color;
use wigeon_core::math::{Affine, Quat, Rng, Vec2, Vec3};
use wigeon_render::{Camera, Circle, Sprite, View};
use wigeon_scene::Transform;

use crate::studio::*;

#[test]
fn a_world_with_no_camera_is_seen_ten_metres_high_from_the_origin() {
    on_both([200, 100], |studio| {
        studio.world.despawn(studio.camera);
        studio.spawn(0.0, 0.0, Sprite::default());
        let picture = studio.shoot();
        assert_eq!(extent(&picture, |pixel| pixel == WHITE), [95, 45, 105, 55]);
        assert!(is_near(picture.pixel(0, 0), Camera::default().clear_color.to_srgb8(), 1));
    });
}

#[test]
fn cameras_draw_in_order_each_with_its_viewport_and_layers() {
    on_both([64, 64], |studio| {
        studio.spawn(0.0, 0.0, Sprite::plain(Vec2::splat(8.0), color(RED)));
        studio.spawn(-20.0, 0.0, Sprite { layer: 9, ..Sprite::plain(Vec2::splat(4.0), color(YELLOW)) });
        studio.edit(studio.camera, |camera: &mut Camera| camera.max_layer = 8);
        let overlay =
            Camera { order: 2, min_layer: 9, clear_color: Color::TRANSPARENT, ..Camera::orthographic(64.0) };
        studio.spawn(-30.0, -10.0, overlay);
        let map = Camera {
            order: 1,
            viewport: rect(0.5, 0.0, 0.5, 0.5),
            clear_color: color(BLUE),
            ..Camera::orthographic(16.0)
        };
        studio.spawn(-8.0, -8.0, map);

        let picture = studio.shoot();
        assert_eq!(extent(&picture, |pixel| pixel == BLUE), [32, 0, 64, 32]);
        assert_eq!(extent(&picture, |pixel| pixel == YELLOW), [40, 20, 44, 24]);
        assert_eq!(
            count(&picture, RED),
            (64 - 16) + 64,
            "the map hides a quarter, and shows another at twice the size"
        );
    });
}

#[test]
fn a_viewport_is_cut_to_each_frames_target_and_skipped_if_nothing_is_left() {
    on_both([64, 64], |studio| {
        for viewport in [rect(0.75, -0.25, 0.5, 0.5), rect(2.0, 0.0, 1.0, 1.0), rect(0.5, 0.5, 0.0, 0.0)] {
            studio.spawn(0.0, 0.0, Camera { viewport, clear_color: color(GREEN), ..Camera::default() });
        }
        studio.world.spawn((Transform::default().with_scale(Vec3::ZERO), Camera::default()));
        for side in [64, 8, 128, 1] {
            studio.resize([side, side]);
            assert_eq!(count(&studio.shoot(), GREEN), (side / 4 * side / 4) as usize);
        }
    });
}

#[test]
fn what_is_nearest_to_each_camera_is_on_top() {
    on_both([64, 32], |studio| {
        for (z, rgba) in [(1.0, RED), (-1.0, GREEN)] {
            studio
                .world
                .spawn((Transform::from_xyz(0.0, 0.0, z), Sprite::plain(Vec2::splat(2.0), color(rgba))));
        }
        for (left, z, degrees) in [(0.0, 6.0, 10.0), (0.5, -6.0, 170.0)] {
            let transform = Transform::from_xyz(0.7, 0.0, z)
                .with_rotation(Quat::from_rotation_y(f32::to_radians(degrees)));
            studio.world.spawn((
                transform,
                Camera { viewport: rect(left, 0.0, 0.5, 1.0), ..Camera::perspective(60.0) },
            ));
        }
        let picture = studio.shoot();
        assert_eq!([picture.pixel(16, 16), picture.pixel(48, 16)], [RED, GREEN]);
    });
}

#[test]
fn a_point_is_drawn_where_the_view_says_and_a_click_there_finds_it_at_any_scale() {
    on_both([64, 64], |studio| {
        let point = Vec2::new(2.0, -0.5);
        studio.spawn(point.x, point.y, Circle { radius: 0.4, ..Default::default() });
        let pose = Transform::from_xyz(1.0, 0.5, 9.0)
            .with_rotation(Quat::from_rotation_z(0.5) * Quat::from_rotation_x(0.1));
        studio.edit(studio.camera, |transform| *transform = pose);
        for camera in [Camera::orthographic(10.0), Camera::perspective(60.0)] {
            studio
                .edit(studio.camera, |old| *old = Camera { viewport: rect(0.25, 0.0, 0.75, 0.9), ..camera });
            for side in [64, 96, 128] {
                studio.resize([side, side]);
                let [left, top, right, bottom] = extent(&studio.shoot(), |pixel| pixel[0] > 188);
                let drawn = Vec2::new((left + right) as f32, (top + bottom) as f32) / 2.0;
                let view = View::main(&studio.world, Vec2::splat(side as f32)).unwrap();
                assert_near(view.to_screen(point.extend(0.0)).unwrap().distance(drawn), 0.0, 0.8);
                assert_near(view.to_world(drawn).unwrap().distance(point), 0.0, 0.15);
            }
        }
    });
}

#[test]
fn screen_and_world_conversions_undo_each_other() {
    let mut rng = Rng::new(3);
    for round in 0..500 {
        let camera = [Camera::orthographic(rng.range(1.0..50.0)), Camera::perspective(rng.range(20.0..90.0))]
            [round % 2];
        let rotation =
            Quat::from_rotation_z(rng.range(-3.0..3.0)) * Quat::from_rotation_x(rng.range(-0.2..0.2));
        let pose = Affine::from_parts(
            Vec3::new(rng.range(-9.0..9.0), 1.0, 20.0),
            rotation,
            Vec3::splat(rng.range(0.5..2.0)),
        );
        let view = View::new(&camera, pose, Vec2::new(800.0, 600.0)).unwrap();
        let pixel = Vec2::new(rng.range(0.0..800.0), rng.range(0.0..600.0));
        for point in [view.to_world(pixel).unwrap().extend(0.0), view.ray(pixel).at(30.0)] {
            assert_near(view.to_screen(point).unwrap().distance(pixel), 0.0, 0.5);
        }
    }
    let view =
        View::new(&Camera::perspective(60.0), Affine::from_translation(Vec3::NEG_Z), Vec2::ONE).unwrap();
    assert_eq!((view.to_screen(Vec3::ZERO), view.to_world(Vec2::ZERO)), (None, None), "both are behind it");
}

#[test]
fn snapped_sprites_of_odd_and_even_size_keep_their_spacing_in_a_slow_pan() {
    on_both([128, 48], |studio| {
        studio.edit(studio.camera, |camera: &mut Camera| camera.pixel_snap = true);
        for (x, side, rgba) in [(-20.0, 31, RED), (20.0, 32, GREEN)] {
            let texture = studio.add(side, side, |x, _| if x % 2 == 0 { rgba } else { BLUE });
            studio.spawn(x, 0.0, Sprite { size: Vec2::splat(side as f32), ..Sprite::new(texture) });
        }
        for step in 0..20 {
            studio.place(studio.camera, [step as f32 / 8.0, step as f32 * 0.07, 0.0]);
            let picture = studio.shoot();
            let [red, green] = [RED, GREEN].map(|rgba| extent(&picture, |pixel| pixel == rgba));
            assert_eq!([green[0] - red[0], red[1] - green[1]], [39, 0]);
            assert_eq!(
                [count(&picture, RED), count(&picture, GREEN)],
                [16 * 31, 16 * 32],
                "no texel is blurred"
            );
        }
    });
}

#[test]
fn a_body_resting_just_short_of_a_pixel_is_drawn_on_it_and_not_moved() {
    on_both([64, 8], |studio| {
        studio.place(studio.camera, [320.0, 0.0, 0.0]);
        studio.edit(studio.camera, |camera: &mut Camera| camera.pixel_snap = true);
        let texture = studio.assets.add(quarters(4, 4));
        let body = studio.spawn(319.94, 0.0, Sprite { size: Vec2::splat(4.0), ..Sprite::new(texture) });
        assert_eq!(extent(&studio.shoot(), |pixel| pixel == GREEN), [32, 2, 34, 4]);
        assert_eq!(studio.world.get::<Transform>(body).unwrap().position.x, 319.94);
    });
}

#[test]
fn a_canvas_moves_a_camera_for_its_frame_only_and_leaves_the_world_alone() {
    on_both([64, 64], |studio| {
        studio.spawn(0.0, 0.0, Sprite::plain(Vec2::splat(4.0), color(RED)));
        let (usual, screen) = (studio.shoot(), Vec2::splat(64.0));
        studio.canvas.set_camera_pose(studio.camera, Affine::from_translation(Vec3::Y * 5.0));
        studio.canvas.set_camera_pose(studio.camera, Affine::from_translation(Vec3::X * 10.0));
        assert_eq!(extent(&studio.shoot(), |pixel| pixel == RED), [20, 30, 24, 34]);

        let origin_in = |view: Option<View>| view.unwrap().to_screen(Vec3::ZERO).unwrap().to_array();
        assert_eq!(origin_in(View::drawn(&studio.world, &studio.canvas, 1.0, screen)), [22.0, 32.0]);
        assert_eq!(origin_in(View::main(&studio.world, screen)), [32.0, 32.0]);
        studio.canvas.clear();
        assert_eq!(studio.shoot(), usual);
    });
}
