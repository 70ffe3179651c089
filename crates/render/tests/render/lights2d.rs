use std::f32::consts::FRAC_PI_2;

use wigeon_assets::kinds::{ColorSpace, Texture, TextureDesc};
use wigeon_core::math::{Quat, Vec2, Vec3};
use wigeon_core::{Blend, Color, Entity};
use wigeon_gpu::Picture;
use wigeon_render::{Light2d, Light2dKind, Lighting2d, Occluder2d, OccluderShape, Sprite, Text};
use wigeon_scene::Transform;

use crate::studio::*;

const SIZE: [u32; 2] = [96, 96];

/// A white floor, lit at the screen's resolution.
fn floor(studio: &mut Studio) -> Entity {
    studio.world.insert(studio.camera, Lighting2d { resolution: 1.0, ..Lighting2d::default() }).unwrap();
    studio.spawn(0.0, 0.0, Sprite::plain(Vec2::splat(200.0), Color::WHITE))
}

/// As bright as white all over the picture.
fn flood(source_radius: f32) -> Light2d {
    Light2d { range: 5000.0, shadows: true, source_radius, ..Light2d::default() }
}

fn ambient(intensity: f32) -> Light2d {
    Light2d { kind: Light2dKind::Ambient, intensity, ..Light2d::default() }
}

fn block(size: [f32; 2]) -> Occluder2d {
    Occluder2d { shape: OccluderShape::Box { size: size.into() }, self_shadow: false }
}

/// The red of the pixel just right of and below a point of the world.
fn light(picture: &Picture, x: i32, y: i32) -> f32 {
    linear(picture.pixel((48 + x) as u32, (48 - y) as u32)[0])
}

fn turn(studio: &mut Studio, entity: Entity, radians: f32) {
    studio.edit(entity, |transform: &mut Transform| transform.rotation = Quat::from_rotation_z(radians));
}

#[test]
fn without_a_light_nothing_changes_and_lights_add_up() {
    on_both(SIZE, |studio| {
        floor(studio);
        let (plain, cost) = (studio.shoot(), studio.draw());
        let dusk = studio.spawn(0.0, 0.0, ambient(0.1));
        let lamp = studio.spawn(
            -10.0,
            20.0,
            Light2d { range: 30.0, intensity: 0.5, falloff: 0.0, ..Light2d::default() },
        );
        let picture = studio.shoot();
        assert_near(light(&picture, -10, 20), 0.6, 0.01);
        assert_near(light(&picture, -10, 5), 0.1 + 0.5 * 0.54, 0.02);
        assert_near(light(&picture, -10, -11), 0.1, 0.005);

        studio.world.despawn(dusk);
        studio.world.set_enabled(lamp, false);
        assert_eq!(studio.shoot().rgba, plain.rgba);
        assert_eq!(studio.draw(), cost);
    });
}

#[test]
fn a_spot_light_turns_with_its_entity() {
    on_both(SIZE, |studio| {
        floor(studio);
        let spot = studio.spawn(0.0, 0.0, Light2d { kind: Light2dKind::Spot, ..flood(0.0) });
        let around = |picture: Picture| {
            [(30, 0), (30, 20), (0, 30), (-30, 0)].map(|(x, y)| light(&picture, x, y).round())
        };
        assert_eq!(around(studio.shoot()), [1.0, 0.0, 0.0, 0.0]);
        turn(studio, spot, FRAC_PI_2);
        assert_eq!(around(studio.shoot()), [0.0, 0.0, 1.0, 0.0]);
    });
}

#[test]
fn unlit_sprites_and_layers_and_text_and_added_colour_keep_their_brightness() {
    on_both([64, 16], |studio| {
        studio.spawn(0.0, 0.0, ambient(0.0));
        let square = |rgba| Sprite::plain(Vec2::splat(8.0), color(rgba));
        studio.spawn(-28.0, 0.0, square(RED));
        studio.spawn(-20.0, 0.0, Sprite { unlit: true, ..square(GREEN) });
        studio.spawn(-12.0, 0.0, Sprite { blend: Blend::Add, ..square(BLUE) });
        studio.spawn(-4.0, 0.0, Sprite { layer: 1, ..square(YELLOW) });
        studio.spawn(4.0, 0.0, Sprite { layer: -1, ..square(YELLOW) });
        studio.spawn(20.0, 0.0, Text::new("H", 24.0));
        let counts = |picture: Picture| [RED, GREEN, BLUE, YELLOW].map(|rgba| count(&picture, rgba));
        assert_eq!(counts(studio.shoot()), [0, 64, 64, 0]);
        assert!(count(&studio.read(), WHITE) > 10);
        studio
            .world
            .insert(studio.camera, Lighting2d { min_layer: 0, max_layer: 0, ..Lighting2d::default() })
            .unwrap();
        studio.canvas.screen().rect(rect(0.0, 0.0, 2.0, 2.0), color(RED));
        assert_eq!(counts(studio.shoot()), [4, 64, 64, 128]);
    });
}

#[test]
fn an_occluder_shadows_what_is_behind_it_however_it_is_wound_or_mirrored() {
    on_both(SIZE, |studio| {
        floor(studio);
        studio.spawn(-40.0, 0.0, flood(0.0));
        let wall = studio.spawn(-10.0, 0.0, block([20.0, 10.0]));
        let first = studio.shoot();
        let probes = [(-25, 0), (-10, 0), (5, 0), (40, 18), (40, 22)];
        assert_eq!(probes.map(|(x, y)| light(&first, x, y).round()), [1.0, 1.0, 0.0, 0.0, 1.0]);

        let points = [[-10.0, -5.0], [-10.0, 5.0], [10.0, 5.0], [10.0, -5.0]].map(Vec2::from).into();
        studio.edit(wall, |occluder: &mut Occluder2d| occluder.shape = OccluderShape::Polygon { points });
        studio.edit(wall, |transform: &mut Transform| transform.scale = Vec3::new(-1.0, 1.0, 1.0));
        assert_eq!(studio.shoot().rgba, first.rgba);
        studio.edit(wall, |occluder: &mut Occluder2d| occluder.self_shadow = true);
        let picture = studio.shoot();
        assert_eq!(probes.map(|(x, y)| light(&picture, x, y).round()), [1.0, 0.0, 0.0, 0.0, 1.0]);
        studio.world.despawn(wall);
        assert!(light(&studio.shoot(), 5, 0) > 0.99);
    });
}

#[test]
fn a_soft_shadow_widens_with_distance_and_has_no_cracks() {
    on_both(SIZE, |studio| {
        floor(studio);
        studio.spawn(-40.0, 0.0, flood(4.0));
        studio.spawn(
            -10.0,
            0.0,
            Occluder2d { shape: OccluderShape::Circle { radius: 8.0 }, self_shadow: false },
        );
        let picture = studio.shoot();
        let penumbra = |x| (0..47).filter(|&y| (0.03..0.97).contains(&light(&picture, x, y))).count();
        assert!(penumbra(0) >= 2 && penumbra(40) >= 3 * penumbra(0), "{} and {}", penumbra(0), penumbra(40));
        for x in 0..47 {
            assert!((-5..=5).all(|y| light(&picture, x, y) < 0.01), "light leaks at {x}");
            assert!((0..47).map(|y| light(&picture, x, y)).is_sorted_by(|a, b| *a <= b + 0.01));
        }
    });
}

#[test]
fn shadows_of_one_light_take_nothing_from_another() {
    on_both(SIZE, |studio| {
        floor(studio);
        studio.spawn(0.0, 0.0, ambient(0.2));
        for (x, y) in [(-40.0, 0.0), (20.0, 40.0)] {
            studio.spawn(x, y, Light2d { intensity: 0.3, ..flood(0.0) });
        }
        for x in [-25.0, -15.0, -5.0] {
            studio.spawn(x, 0.0, block([4.0, 4.0]));
        }
        let picture = studio.shoot();
        assert_near(light(&picture, 20, 0), 0.5, 0.01);
        assert_near(light(&picture, 20, 30), 0.8, 0.01);
    });
}

#[test]
fn a_directional_light_is_even_and_its_shadows_are_as_long_as_its_range() {
    on_both(SIZE, |studio| {
        floor(studio);
        let sun =
            studio.spawn(900.0, 0.0, Light2d { kind: Light2dKind::Directional, range: 30.0, ..flood(0.0) });
        turn(studio, sun, -FRAC_PI_2);
        studio.spawn(0.0, 20.0, block([10.0, 10.0]));
        let picture = studio.shoot();
        assert_eq!(extent(&picture, |pixel| pixel[0] < 128), [43, 33, 53, 62]);
    });
}

/// Its left half leans to the picture's right, and its right half to the picture's top. Like BC5, it has no blue.
fn leaning() -> Texture {
    let colours = texture(2, 1, |x, _| if x == 0 { [218, 128, 0, 255] } else { [128, 218, 0, 255] });
    let desc = TextureDesc { color_space: ColorSpace::Linear, sampler: NEAREST, ..*colours.desc() };
    Texture::new(desc, colours.level(0).bytes.to_vec()).unwrap()
}

#[test]
fn a_normal_map_faces_the_right_way_under_flips_and_turns() {
    on_both(SIZE, |studio| {
        let wall = floor(studio);
        let normal_map = studio.assets.add(leaning());
        studio.edit(wall, |sprite: &mut Sprite| sprite.normal_map = normal_map);
        let lamp = studio.spawn(0.0, 0.0, Light2d { intensity: 0.5, ..flood(0.0) });
        // Where the lamp must be to light a point best.
        let facing = |studio: &mut Studio, x: i32, y: i32| {
            let sides = [(1, 0), (0, 1), (-1, 0), (0, -1)].map(|(right, up)| {
                studio.place(lamp, [(x + 50 * right) as f32, (y + 50 * up) as f32, 0.0]);
                (light(&studio.shoot(), x, y), (right, up))
            });
            let (brightest, side) = sides.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
            assert_near(brightest, 0.707, 0.02);
            side
        };
        assert_eq!([facing(studio, -20, 0), facing(studio, 20, 0)], [(1, 0), (0, 1)]);
        studio.edit(wall, |sprite: &mut Sprite| (sprite.flip_x, sprite.flip_y) = (true, true));
        assert_eq!([facing(studio, 20, 0), facing(studio, -20, 0)], [(-1, 0), (0, -1)]);
        studio.edit(wall, |sprite: &mut Sprite| sprite.flip_y = false);
        turn(studio, wall, FRAC_PI_2);
        assert_eq!([facing(studio, 0, 20), facing(studio, 0, -20)], [(0, -1), (-1, 0)]);
    });
}

#[test]
fn a_normal_map_that_was_cooked_as_colour_is_reported() {
    let mut studio = Studio::null();
    studio.save("wall_n.png", quarters(2, 2).encode());
    studio.spawn(
        0.0,
        0.0,
        Sprite { normal_map: studio.assets.load("wall_n.png").unwrap(), ..Sprite::default() },
    );
    studio.draw();
    let error = studio.renderer.errors()[0].to_string();
    assert!(error.starts_with("wall_n.png") && error.contains("set `normal_map`"), "{error}");
}
