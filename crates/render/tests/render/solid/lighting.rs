//! Lights, shadows, the sky and fog.

use half::f16;
use wigeon_assets::Handle;
use wigeon_assets::kinds::{ColorSpace, Texture, TextureDesc, TextureFormat};
use wigeon_core::math::{Rng, uvec2};
use wigeon_model::BlendMode;
use wigeon_render::Projection;

use super::*;
use crate::studio::{BLACK, WHITE, assert_near, color, on_both_within, pixels};

/// A white floor, seen from above and in front.
fn lay_floor(studio: &mut Studio) -> Handle<Material> {
    let white = studio.matte(|_| {});
    studio.put(posed([0.0; 3], [0.0; 3], [60.0; 3]), Primitive::Plane, &white);
    studio.edit_camera(|it: &mut Transform| *it = posed([0.0, 6.0, 3.5], [-60.0, 0.0, 0.0], [1.0; 3]));
    white
}

#[test]
fn a_model_with_no_light_is_seen_against_the_exact_clear_colour() {
    on_both_within([SIDE; 2], 20, |studio| {
        studio.edit_camera(|it: &mut Camera| {
            *it = Camera { clear_color: Color::hex(0x102030), ..Camera::perspective(45.0) }
        });
        studio.place(studio.camera, [0.0, 0.0, 3.0]);
        let red = studio.assets.add(Color::hex(0xe02020).into());
        studio.put(posed([0.0; 3], [20.0, -30.0, 0.0], [1.0; 3]), Primitive::Cube, &red);
        let picture = studio.shoot();
        let [r, g, b, _] = middle(&picture);
        assert!(r > 150 && g < 70 && b < 70, "{r} {g} {b}");
        assert!((0..SIDE).all(|x| picture.pixel(x, 2) == [0x10, 0x20, 0x30, 255]));
    });
}

#[test]
fn directional_lights_fall_off_by_the_cosine_and_add_up() {
    in_the_dark(|studio| {
        let white = studio.matte(|_| {});
        studio.put(facing([0.0; 3], 2.0), Primitive::Plane, &white);
        assert_eq!(middle(&studio.shoot()), BLACK);
        studio.shine([0.0, 60.0, 0.0]);
        assert_near(linear(middle(&studio.shoot())[0]), 0.5, 0.02);
        let second = studio.shine([0.0; 3]);
        studio.edit(second, |light: &mut Light| light.intensity = 0.25);
        assert_near(linear(middle(&studio.shoot())[0]), 0.75, 0.02);
    });
}

#[test]
fn the_sun_casts_a_shadow_that_touches_its_caster_and_leaves_the_rest_clean() {
    in_the_dark(|studio| {
        let white = lay_floor(studio);
        let cube = studio.put(at([0.0, 0.5, 0.0]), Primitive::Cube, &white);
        let sun = studio.shine([-30.0, -90.0, 0.0]);
        studio.edit(sun, |light: &mut Light| light.shadows = true);
        for projection in [Projection::Perspective, Projection::Orthographic] {
            studio.edit_camera(|it: &mut Camera| (it.projection, it.height) = (projection, 6.0));
            let picture = studio.shoot();
            assert!([0.68, 1.2, 1.9].iter().all(|&x| studio.light_at(&picture, [x, 0.0, 0.0]) < 0.02));
            for step in 0..40 {
                assert_near(studio.light_at(&picture, [step as f32 * 0.1 - 2.0, 0.0, 1.2]), 0.5, 0.02);
            }
            assert_near(studio.light_at(&picture, [0.0, 1.0, 0.0]), 0.5, 0.02);
        }
        studio.edit(cube, |model: &mut Model| model.cast_shadows = false);
        let picture = studio.shoot();
        assert_near(studio.light_at(&picture, [1.2, 0.0, 0.0]), 0.5, 0.02);
    });
}

#[test]
fn what_is_out_of_view_casts_a_shadow_into_it_which_holds_still_as_the_camera_moves() {
    in_the_dark(|studio| {
        let white = lay_floor(studio);
        studio.put(posed([0.0, 50.0, 0.0], [0.0, 25.0, 0.0], [2.0; 3]), Primitive::Cube, &white);
        let sun = studio.shine([-90.0, 0.0, 0.0]);
        studio.edit(sun, |light: &mut Light| light.shadows = true);
        studio.edit_camera(|it: &mut Camera| {
            (it.projection, it.height) = (Projection::Orthographic, SIDE as f32 / 16.0)
        });
        let before = studio.shoot();
        assert_eq!(middle(&before), BLACK);
        studio.edit_camera(|it: &mut Transform| it.position.x += 3.0 / 16.0);
        let after = studio.shoot();
        let shifted = (0..SIDE).flat_map(|y| (0..SIDE - 3).map(move |x| (x, y)));
        assert!(
            shifted
                .map(|(x, y)| before.pixel(x + 3, y)[0].abs_diff(after.pixel(x, y)[0]))
                .all(|gap| gap <= 6)
        );
    });
}

#[test]
fn a_cut_out_casts_a_shadow_with_holes() {
    in_the_dark(|studio| {
        lay_floor(studio);
        let half = studio.add(16, 16, |x, _| if x < 8 { WHITE } else { [255, 255, 255, 0] });
        let leaf = studio.matte(|it| (it.blend, it.textures.color) = (BlendMode::Cutout, half.into()));
        studio.put(posed([0.0, 20.0, 0.0], [0.0; 3], [4.0; 3]), Primitive::Plane, &leaf);
        let sun = studio.shine([-90.0, 0.0, 0.0]);
        studio.edit(sun, |light: &mut Light| light.shadows = true);
        let picture = studio.shoot();
        assert_eq!([-1.0, 1.0].map(|x| studio.seen(&picture, [x, 0.0, 0.0])), [BLACK, WHITE]);
    });
}

#[test]
fn point_and_spot_lights_fade_end_and_cast_shadows() {
    in_the_dark(|studio| {
        let white = lay_floor(studio);
        let lamp = studio
            .world
            .spawn((posed([0.0, 3.0, 0.0], [-90.0, 0.0, 0.0], [1.0; 3]), Light::new(LightKind::Point)));
        studio.edit(lamp, |light: &mut Light| light.intensity = 0.5);
        studio.put(posed([-0.5, 1.5, 0.0], [0.0; 3], [0.4; 3]), Primitive::Cube, &white);
        let spots = [[0.0; 3], [1.0, 0.0, 0.0], [2.4, 0.0, 0.0], [-0.9, 0.0, 0.1]];
        let measure = |studio: &mut Studio| {
            let picture = studio.shoot();
            spots.map(|spot| studio.light_at(&picture, spot))
        };
        let [under, beside, far, shaded] = measure(studio);
        assert_near(under, 0.5, 0.02);
        assert!(under > beside && beside > far && far > 0.15 && shaded < 0.01, "{beside} {far} {shaded}");

        studio.edit(lamp, |light: &mut Light| light.kind = LightKind::Spot);
        let [under, beside, far, shaded] = measure(studio);
        assert!(
            under > 0.45 && beside > 0.25 && far == 0.0 && shaded < 0.01,
            "{under} {beside} {far} {shaded}"
        );

        studio.edit(lamp, |light: &mut Light| {
            (light.kind, light.range, light.shadows) = (LightKind::Point, 3.6, false)
        });
        let [_, beside, far, shaded] = measure(studio);
        assert!(beside > 0.02 && far == 0.0 && shaded >= beside, "{beside} {far} {shaded}");
    });
}

#[test]
fn hundreds_of_lamps_light_a_floor_as_their_sum_does() {
    in_the_dark(|studio| {
        lay_floor(studio);
        let mut rng = Rng::new(7);
        let mut lamps = Vec::new();
        for _ in 0..300 {
            let [x, y, z, range] = [(); 4].map(|()| rng.unit());
            let (position, range) = (Vec3::new(x * 12.0 - 6.0, 0.3 + y, z * 12.0 - 6.0), 1.0 + range * 2.0);
            let light = Light { range, intensity: 0.02, shadows: false, ..Light::new(LightKind::Point) };
            studio.world.spawn((at(position.into()), light));
            lamps.push((position, range));
        }
        for projection in [Projection::Perspective, Projection::Orthographic] {
            studio.edit_camera(|it: &mut Camera| it.projection = projection);
            let picture = studio.shoot();
            let view = View::main(&studio.world, Vec2::splat(SIDE as f32)).unwrap();
            for (x, y) in (0..SIDE * SIDE).step_by(37).map(|index| (index % SIDE, index / SIDE)) {
                let ray = view.ray(Vec2::new(x as f32, y as f32) + 0.5);
                let point = ray.at(-ray.origin.y / ray.direction.y);
                let light = |&(lamp, range): &(Vec3, f32)| {
                    let distance = lamp.distance(point);
                    let window = (1.0 - (distance / range).powi(4)).max(0.0).powi(2);
                    0.2 * window / (distance * distance + 1.0) * lamp.y / distance
                };
                assert_near(
                    linear(picture.pixel(x, y)[0]),
                    lamps.iter().map(light).sum::<f32>().min(1.0),
                    0.015,
                );
            }
        }
    });
}

#[test]
fn the_gradient_sky_is_drawn_and_lights_from_above_and_below() {
    in_the_dark(|studio| {
        studio.edit_camera(|it: &mut Environment| {
            (it.show_sky, it.ambient) = (true, 1.0);
            [it.sky_color, it.horizon_color, it.ground_color] =
                [0x0000ff, 0x0000ff, 0xff0000].map(Color::hex);
        });
        let white = studio.matte(|_| {});
        studio.put(posed([0.0; 3], [0.0; 3], [2.0; 3]), Primitive::Sphere, &white);
        let picture = studio.shoot();
        assert_eq!([picture.pixel(0, 0), picture.pixel(0, SIDE - 1)], [[0, 0, 255, 255], [255, 0, 0, 255]]);
        let [top, bottom] = [0.8, -0.8].map(|y| studio.seen(&picture, [0.0, y, 0.6]));
        assert!(top[2] > top[0] + 30 && bottom[0] > bottom[2] + 30, "{top:?} {bottom:?}");
    });
}

#[test]
fn a_panorama_is_drawn_turned_and_mirrored_by_metal() {
    // Red to the left of -Z and green to the right.
    let panorama = |mip_count| {
        let (format, color_space) = (TextureFormat::Rgba16Float, ColorSpace::Linear);
        let desc = TextureDesc { format, color_space, mip_count, ..TextureDesc::new(uvec2(128, 64)) };
        let sides = (0..mip_count).map(|level| desc.level_size(level));
        let texels =
            sides.flat_map(|size| (0..size.x * size.y).map(move |index| index % size.x < size.x / 2));
        let texels =
            texels.flat_map(|is_left| [is_left, !is_left, false, true].map(|on| f16::from_f32(on.into())));
        Texture::new(desc, texels.flat_map(f16::to_le_bytes).collect::<Vec<u8>>()).unwrap().encode()
    };
    in_the_dark(|studio| {
        studio.save("sky.hdr", panorama(1));
        studio.save("sky.hdr#light", panorama(5));
        let sky = studio.assets.load("sky.hdr").unwrap();
        studio.edit_camera(|it: &mut Environment| (it.sky, it.show_sky, it.ambient) = (sky, true, 1.0));
        let chrome = studio.matte(|it| (it.values.metallic, it.values.roughness) = (1.0, 0.0));
        studio.put(posed([0.0; 3], [0.0; 3], [2.0; 3]), Primitive::Sphere, &chrome);
        for (rotation, [left, right]) in [(0.0, [0, 1]), (180.0, [1, 0])] {
            studio.edit_camera(|it: &mut Environment| it.sky_rotation = rotation);
            let picture = studio.shoot();
            for (x, channel) in [(-1.7, left), (-0.5, left), (0.5, right), (1.7, right)] {
                let seen = studio.seen(&picture, [x, 0.0, 0.5]);
                assert!(seen[channel] > 230 && seen[1 - channel] < 30, "{x}: {seen:?}");
            }
        }
        assert_eq!(studio.renderer.errors(), []);
    });
}

#[test]
fn a_sky_that_was_cooked_without_its_light_says_how_to_get_it() {
    let mut studio = null();
    studio.save("sky.png", crate::studio::quarters(8, 4).encode());
    let sky = studio.assets.load("sky.png").unwrap();
    studio.edit_camera(|it: &mut Environment| it.sky = sky);
    studio.draw();
    assert!(
        studio.renderer.errors()[0]
            .to_string()
            .contains("sky.png: this sky was cooked without its light; set `sky`")
    );
}

#[test]
fn fog_hides_what_is_far_in_its_own_colour() {
    in_the_dark(|studio| {
        let (black, fog) = (studio.unlit(BLACK, |_| {}), [200, 100, 50, 255]);
        let wall = studio.put(facing([0.0; 3], 500.0), Primitive::Plane, &black);
        studio.edit_camera(|it: &mut Environment| {
            (it.fog_density, it.fog_start, it.fog_color) = (0.1, 5.5, color(fog))
        });
        assert_eq!(middle(&studio.shoot()), BLACK);
        studio.place(wall, [0.0, 0.0, -7.43]);
        assert_near(linear(middle(&studio.shoot())[0]), linear(200) / 2.0, 0.01);
        studio.place(wall, [0.0, 0.0, -200.0]);
        assert!(pixels(&studio.shoot()).all(|pixel| pixel == fog));
    });
}

#[test]
fn a_flat_face_with_smooth_normals_does_not_shade_itself() {
    in_the_dark(|studio| {
        let normals = vec![Vec3::new(1.0, 0.0, 0.5).normalize(); 4];
        let source = studio.source(MeshBuilder { normals, ..square() });
        studio.world.spawn((posed([0.0; 3], [0.0; 3], [4.0; 3]), Model::new(source)));
        let sun = studio.shine([0.0, 70.0, 0.0]);
        let plain = studio.shoot();
        studio.edit(sun, |light: &mut Light| light.shadows = true);
        let pictures = [plain, studio.shoot()];
        assert!(pixels(&pictures[0]).zip(pixels(&pictures[1])).all(|(a, b)| a[0].abs_diff(b[0]) <= 2));
    });
}
