//! The standard material, and what must hold for any mesh that wears it.

use wigeon_assets::kinds::{ColorSpace, Texture, TextureAlpha, TextureDesc, TextureFilter, TextureFormat};
use wigeon_core::math::{Vec4, uvec2};
use wigeon_model::{BlendMode, Channel, TextureMap};
use wigeon_render::Sprite;

use super::*;
use crate::studio::{
    BLACK, BLUE, GREEN, RED, WHITE, YELLOW, assert_near, color, count, is_near, pixels, quarters, texture,
};

#[test]
fn one_grey_picture_is_dark_as_colour_and_half_as_a_number() {
    in_the_dark(|studio| {
        let grey = studio.add(4, 4, |_, _| [128, 128, 128, 255]);
        let as_color = studio.matte(|it| it.textures.color = grey.clone().into());
        // Half of it is metal, which has no matte part.
        let as_number = studio.matte(|it| {
            (it.values.metallic, it.values.roughness) = (1.0, 0.0);
            it.textures.metallic = grey.clone().into();
        });
        studio.put(facing([-1.0, 0.0, 0.0], 1.0), Primitive::Plane, &as_color);
        studio.put(facing([1.0, 0.0, 0.0], 1.0), Primitive::Plane, &as_number);
        studio.shine([60.0, 0.0, 0.0]);
        let picture = studio.shoot();
        assert_near(studio.light_at(&picture, [-1.0, 0.0, 0.0]), 0.216 / 2.0, 0.005);
        assert_near(studio.light_at(&picture, [1.0, 0.0, 0.0]), 0.498 / 2.0, 0.005);

        let inverted = TextureMap { channel: Some(Channel::Alpha), invert: true, ..grey.into() };
        let not_metal = studio.matte(|it| (it.values.metallic, it.textures.metallic) = (1.0, inverted));
        studio.put(facing([0.0; 3], 1.0), Primitive::Plane, &not_metal);
        assert_near(linear(middle(&studio.shoot())[0]), 0.5, 0.01);
    });
}

#[test]
fn maps_lie_upright_and_follow_their_transform_and_set_of_uvs() {
    in_the_dark(|studio| {
        let map =
            TextureMap { filter: Some(TextureFilter::Nearest), ..studio.assets.add(quarters(2, 2)).into() };
        let second_uvs = square().uvs.iter().map(|uv| Vec2::ONE - *uv).collect();
        let source = studio.source(MeshBuilder { second_uvs, ..square() });
        let entity = studio.world.spawn((posed([0.0; 3], [0.0; 3], [4.0; 3]), Model::new(source)));
        for (map, expected) in [
            (map.clone(), [RED, GREEN, BLUE, YELLOW]),
            (TextureMap { offset: Vec2::new(0.5, 0.0), ..map.clone() }, [GREEN, RED, YELLOW, BLUE]),
            (TextureMap { scale: Vec2::new(1.0, 0.5), ..map.clone() }, [RED, GREEN, RED, GREEN]),
            (TextureMap { rotation: 90.0, ..map.clone() }, [BLUE, RED, YELLOW, GREEN]),
            (TextureMap { uv_set: 1, ..map.clone() }, [YELLOW, BLUE, GREEN, RED]),
        ] {
            let material = studio.unlit(WHITE, |it| it.textures.color = map);
            studio.edit(entity, |model: &mut Model| model.material = material);
            let picture = studio.shoot();
            let corners = [[-1.0, 1.0], [1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]];
            assert_eq!(corners.map(|[x, y]| studio.seen(&picture, [x, y, 0.0])), expected);
        }
    });
}

#[test]
fn a_bump_that_leans_up_is_lit_from_above_compressed_mirrored_or_from_behind() {
    in_the_dark(|studio| {
        let (format, color_space, alpha) = (TextureFormat::Bc5, ColorSpace::Linear, TextureAlpha::Opaque);
        let desc = TextureDesc { format, color_space, alpha, mip_count: 3, ..TextureDesc::new(uvec2(4, 4)) };
        let block = [[128, 128, 0, 0, 0, 0, 0, 0], [204, 204, 0, 0, 0, 0, 0, 0]].concat();
        let maps = [
            studio.add(4, 4, |_, _| [128, 204, 230, 255]),
            studio.assets.add(Texture::new(desc, block.repeat(3)).unwrap()),
        ];
        let [exact, compressed] =
            maps.map(|map| studio.matte(|it| (it.two_sided, it.textures.normal) = (true, map.into())));
        studio.put(facing([-1.2, 0.0, 0.0], 1.0), Primitive::Plane, &exact);
        studio.put(facing([0.0; 3], 1.0), Primitive::Plane, &compressed);
        studio.put(posed([1.2, 0.0, 0.0], [90.0, 0.0, 0.0], [-1.0, 1.0, 1.0]), Primitive::Plane, &exact);
        // From behind, with its top down: the bump is a dent, and its far wall leans up.
        studio.put(posed([0.0, 1.2, 0.0], [-90.0, 0.0, 0.0], [1.0; 3]), Primitive::Plane, &exact);
        studio.shine([-70.0, 0.0, 0.0]);
        let picture = studio.shoot();
        for spot in [[-1.2, 0.0, 0.0], [0.0; 3], [1.2, 0.0, 0.0], [0.0, 1.2, 0.0]] {
            assert_near(studio.light_at(&picture, spot), 0.6 * 0.94 + 0.8 * 0.342, 0.02);
        }
    });
}

#[test]
fn a_mirrored_sphere_is_as_bright_as_a_plain_one_that_shares_its_mesh() {
    in_the_dark(|studio| {
        studio.shine([-40.0, 0.0, 0.0]);
        for (y, two_sided) in [(1.0, false), (-1.0, true)] {
            let material = studio.matte(|it| it.two_sided = two_sided);
            studio.put(at([-1.0, y, 0.0]), Primitive::Sphere, &material);
            let other = studio.put(at([1.0, y, 0.0]), Primitive::Sphere, &material);
            // Mirrored only after it has been drawn plain.
            studio.draw();
            studio.edit(other, |it: &mut Transform| it.scale.x = -1.0);
        }
        let picture = studio.shoot();
        for y in [1.0, -1.0] {
            let [plain, mirrored] = [-1.0, 1.0].map(|x| studio.light_at(&picture, [x, y + 0.2, 0.46]));
            assert!(plain > 0.8);
            assert_near(mirrored, plain, 0.02);
        }
    });
}

#[test]
fn only_a_two_sided_material_has_a_back_and_it_is_lit_as_a_front() {
    in_the_dark(|studio| {
        studio.shine([0.0; 3]);
        for (x, two_sided) in [(-1.0, false), (1.0, true)] {
            let material = studio.matte(|it| it.two_sided = two_sided);
            studio.put(posed([x, 0.0, 0.0], [-90.0, 0.0, 0.0], [1.0; 3]), Primitive::Plane, &material);
        }
        let picture = studio.shoot();
        assert_eq!([-1.0, 1.0].map(|x| studio.seen(&picture, [x, 0.0, 0.0])), [BLACK, WHITE]);
    });
}

#[test]
fn each_blend_mode_meets_what_is_behind_it_in_its_own_way() {
    in_the_dark(|studio| {
        let blue = studio.unlit(BLUE, |_| {});
        studio.put(facing([0.0, 0.0, -1.0], 9.0), Primitive::Plane, &blue);
        let entity = studio.put(facing([0.0; 3], 1.0), Primitive::Plane, &blue);
        for (blend, cutoff, fade, expected) in [
            (BlendMode::Opaque, 0.5, 1.0, RED),
            (BlendMode::Cutout, 0.5, 1.0, BLUE),
            (BlendMode::Cutout, 0.2, 1.0, RED),
            (BlendMode::Blend, 0.5, 1.0, [137, 0, 225, 255]),
            (BlendMode::Add, 0.5, 1.0, [137, 0, 255, 255]),
            (BlendMode::Opaque, 0.5, 0.5, [188, 0, 188, 255]),
        ] {
            let material =
                studio.unlit([255, 0, 0, 64], |it| (it.blend, it.values.alpha_cutoff) = (blend, cutoff));
            studio.edit(entity, |model: &mut Model| (model.material, model.color.a) = (material, fade));
            let found = middle(&studio.shoot());
            assert!(is_near(found, expected, 1), "{blend:?}: {found:?}");
        }
    });
}

#[test]
fn emission_rim_vertex_colours_tint_and_params_all_show() {
    in_the_dark(|studio| {
        let glowing = studio.matte(|it| {
            (it.values.emissive, it.values.emissive_intensity, it.values.rim) =
                (color(RED), 0.5, color(BLUE));
        });
        let ball = studio.put(posed([0.0; 3], [0.0; 3], [2.0; 3]), Primitive::Sphere, &glowing);
        let source = studio.source(MeshBuilder { colors: vec![color([255, 128, 255, 255]); 4], ..square() });
        let material = studio.unlit(WHITE, |_| {});
        studio
            .world
            .spawn((at([1.5, 1.5, 0.0]), Model { material, color: color(YELLOW), ..Model::new(source) }));
        let picture = studio.shoot();
        assert!(is_near(middle(&picture), [188, 0, 0, 255], 1));
        assert!(studio.seen(&picture, [0.93, 0.0, 0.3])[2] > 120);
        assert_eq!(studio.seen(&picture, [1.5, 1.5, 0.0]), [255, 128, 0, 255]);
        studio.edit(ball, |model: &mut Model| model.params = Vec4::Y);
        assert_eq!(middle(&studio.shoot())[1], 255);
    });
}

#[test]
fn a_fine_pattern_far_away_is_an_even_grey_and_a_cut_out_keeps_its_cover() {
    in_the_dark(|studio| {
        let checks = studio.add(256, 256, |x, y| if (x + y) % 2 == 0 { WHITE } else { BLACK });
        let material = studio.unlit(WHITE, |it| it.textures.color = checks.into());
        let plane = studio.put(facing([0.0; 3], 4.3), Primitive::Plane, &material);
        assert!(pixels(&studio.shoot()).all(|pixel| pixel[0].abs_diff(188) <= 2));

        let mut rng = wigeon_core::math::Rng::new(1);
        let leaves: Vec<bool> = (0..256 * 256).map(|_| rng.unit() < 0.3).collect();
        let leaves =
            studio.add(256, 256, |x, y| [255, 255, 255, 255 * u8::from(leaves[(y * 256 + x) as usize])]);
        let map =
            TextureMap { filter: Some(TextureFilter::Nearest), scale: Vec2::splat(1.557), ..leaves.into() };
        let material = studio.unlit(WHITE, |it| (it.blend, it.textures.color) = (BlendMode::Cutout, map));
        studio.edit(plane, |model: &mut Model| model.material = material);
        studio.renderer.upload_all_next_frame();
        studio.draw();
        assert_near(count(&studio.peek(), WHITE) as f32 / (SIDE * SIDE) as f32, 0.3, 0.1);
    });
}

#[test]
fn a_texture_that_reloads_changes_every_mesh_and_sprite_that_uses_it() {
    in_the_dark(|studio| {
        studio.save("skin.png", texture(2, 2, |_, _| RED).encode());
        let skin = studio.assets.load::<Texture>("skin.png").unwrap();
        for x in [-1.2, 0.0] {
            let material = studio.unlit(WHITE, |it| it.textures.color = skin.clone().into());
            studio.put(facing([x, 0.0, 0.0], 1.0), Primitive::Plane, &material);
        }
        studio.spawn(1.2, 0.0, Sprite::new(skin));
        studio.draw();
        for (size, rgba) in [(2, RED), (300, GREEN), (5, BLUE)] {
            studio.save("skin.png", texture(size, size, |_, _| rgba).encode());
            let picture = studio.shoot();
            assert_eq!([-1.2, 0.0, 1.2].map(|x| studio.seen(&picture, [x, 0.0, 0.0])), [rgba; 3]);
        }
    });
}

#[test]
fn what_is_missing_is_magenta_until_it_appears() {
    let is_magenta = |[r, g, b, _]: Rgba| r > 100 && g == 0 && b == r;
    in_the_dark(|studio| {
        let (material, no_texture) =
            (studio.assets.request("a.material.json"), studio.assets.request("a.png"));
        let textured = studio.unlit(WHITE, |it| it.textures.color = no_texture.into());
        studio.put(at([-1.3, 0.0, 0.0]), Primitive::Cube, &material);
        studio.put(at([0.0; 3]), Primitive::Cube, &textured);
        studio.world.spawn((at([1.3, 0.0, 0.0]), Model::new(studio.assets.request("a.glb"))));
        studio.assets.wait_for_all();
        let picture = studio.shoot();
        assert!([-1.3, 0.0, 1.3].into_iter().all(|x| is_magenta(studio.seen(&picture, [x, 0.0, 0.5]))));

        studio.save("a.material.json", studio.assets.get(&studio.unlit(GREEN, |_| {})).unwrap().encode());
        studio.save("a.png", texture(1, 1, |_, _| BLUE).encode());
        let picture = studio.shoot();
        assert_eq!([-1.3, 0.0].map(|x| studio.seen(&picture, [x, 0.0, 0.5])), [GREEN, BLUE]);
    });
}

#[test]
fn a_materials_texture_is_uploaded_once_within_the_budget_and_freed_with_it() {
    let mut studio = null();
    let empty = studio.draw().texture_bytes;
    let map = studio.add(256, 256, |_, _| RED);
    let material = studio.matte(|it| it.textures.color = map.into());
    let entity = studio.put(at([0.0; 3]), Primitive::Cube, &material);
    studio.renderer.set_upload_budget(100_000);
    let frames = [(); 5].map(|()| studio.draw());
    assert!(frames.iter().all(|frame| frame.texture_upload_bytes <= 102_000));
    assert_eq!(frames.map(|frame| frame.meshes), [0, 0, 0, 1, 1]);
    assert_eq!(
        (frames[4].texture_bytes - empty, studio.renderer.textures_waiting()),
        (256 * 256 * 4 * 4 / 3 - 1, 0)
    );

    studio.world.despawn(entity);
    drop(material);
    assert_eq!([(); 3].map(|()| studio.draw().texture_bytes)[2], empty);
}
