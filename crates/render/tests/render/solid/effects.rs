//! Tone mapping, bloom, anti-aliasing, several cameras, and quads among meshes.

use wigeon_model::BlendMode;
use wigeon_render::{RenderTarget, Sprite};

use super::*;
use crate::studio::{BLACK, BLUE, GREEN, RED, WHITE, color, is_near, pixels, rect};

fn glowing(studio: &mut Studio, x: f32, intensity: f32) {
    let material =
        studio.matte(|it| (it.values.emissive, it.values.emissive_intensity) = (color(RED), intensity));
    studio.put(facing([x, 0.0, 0.0], 0.8), Primitive::Plane, &material);
}

#[test]
fn tone_mapping_tells_apart_what_would_clip_and_exposure_scales_it() {
    in_the_dark(|studio| {
        glowing(studio, -1.0, 1.0);
        glowing(studio, 1.0, 4.0);
        let pair = |studio: &mut Studio, tone_mapping, exposure| {
            studio.edit_camera(|it: &mut PostProcess| {
                (it.tone_mapping, it.exposure) = (tone_mapping, exposure)
            });
            let picture = studio.shoot();
            [-1.0, 1.0].map(|x| studio.seen(&picture, [x, 0.0, 0.0]))
        };
        assert_eq!(pair(studio, ToneMapping::None, 1.0), [RED, RED]);
        for curve in [ToneMapping::Neutral, ToneMapping::Filmic] {
            let [dim, bright] = pair(studio, curve, 1.0);
            assert!(dim[0] > 200 && bright[0] > dim[0] + 8 && bright[1] > dim[1], "{dim:?} {bright:?}");
            assert!(is_near(pair(studio, curve, 0.25)[1], dim, 1));
        }
    });
}

#[test]
fn only_what_is_very_bright_blooms_and_in_its_own_colour() {
    in_the_dark(|studio| {
        glowing(studio, -1.4, 1.0);
        studio.spawn(0.0, 1.4, Sprite::default());
        let plain = studio.shoot();
        studio.edit_camera(|it: &mut PostProcess| it.bloom = 0.3);
        assert_eq!(studio.shoot(), plain);

        glowing(studio, 1.0, 10.0);
        studio.edit_camera(|it: &mut PostProcess| it.tone_mapping = ToneMapping::Neutral);
        let picture = studio.shoot();
        let [near, far] = [0.5, 0.0].map(|x| studio.seen(&picture, [x, 0.0, 0.0]));
        assert!(near[0] > 100 && near[0] > far[0] + 30 && near[1] < near[0] / 2, "{near:?} {far:?}");
    });
}

#[test]
fn each_kind_of_anti_aliasing_softens_a_slanted_edge() {
    in_the_dark(|studio| {
        let source = studio.source(square());
        let material = studio.unlit(WHITE, |_| {});
        studio
            .world
            .spawn((posed([0.0; 3], [0.0, 0.0, 17.0], [2.0; 3]), Model { material, ..Model::new(source) }));
        let soft = [AntiAliasing::None, AntiAliasing::Msaa, AntiAliasing::Fxaa].map(|kind| {
            studio.edit_camera(|it: &mut PostProcess| it.anti_aliasing = kind);
            pixels(&studio.shoot()).filter(|&pixel| pixel != WHITE && pixel != BLACK).count()
        });
        assert!(soft[0] == 0 && soft[1] > 100 && soft[2] > 100, "{soft:?}");
    });
}

#[test]
fn sprites_keep_their_colours_hide_behind_meshes_and_sort_among_blended_ones() {
    in_the_dark(|studio| {
        studio.edit_camera(|it: &mut PostProcess| *it = PostProcess { exposure: 3.0, ..Default::default() });
        let (tan, green) = ([250, 200, 3, 255], studio.unlit(GREEN, |_| {}));
        studio.spawn(0.0, 0.0, Sprite { size: Vec2::splat(3.0), color: color(tan), ..Default::default() });
        studio.put(facing([-1.0, 1.0, 0.1], 0.5), Primitive::Plane, &green);
        studio.put(facing([1.0, 1.0, -0.1], 0.5), Primitive::Plane, &green);
        studio.edit_camera(|it: &mut PostProcess| it.bloom = 0.0);

        // One instanced batch, with the sprite between its members.
        let blue = studio.unlit(BLUE, |it| it.blend = BlendMode::Blend);
        studio.put(facing([-1.0, -1.0, 0.1], 0.5), Primitive::Plane, &blue);
        studio.put(facing([1.0, -1.0, -0.1], 0.5), Primitive::Plane, &blue);
        let picture = studio.shoot();
        let spots = [[-1.0, 1.0], [1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]];
        assert_eq!(spots.map(|[x, y]| studio.seen(&picture, [x, y, 0.0])), [GREEN, tan, BLUE, tan]);
    });
}

#[test]
fn blended_meshes_go_by_layer_then_back_to_front_from_either_side() {
    in_the_dark(|studio| {
        let [near, _] = [(RED, 0.5), (BLUE, -0.5)].map(|(rgba, z)| {
            let material = studio.unlit(rgba, |it| (it.blend, it.two_sided) = (BlendMode::Blend, true));
            studio.put(facing([0.0, 0.0, z], 1.0), Primitive::Plane, &material)
        });
        assert_eq!(middle(&studio.shoot()), RED);
        studio.edit_camera(|it: &mut Transform| *it = posed([0.0, 0.0, -5.0], [0.0, 180.0, 0.0], [1.0; 3]));
        assert_eq!(middle(&studio.shoot()), BLUE);
        studio.edit(near, |model: &mut Model| model.layer = 1);
        assert_eq!(middle(&studio.shoot()), RED);
    });
}

#[test]
fn cameras_share_the_screen_by_viewport_order_and_layer() {
    in_the_dark(|studio| {
        let [red, green] = [RED, GREEN].map(|rgba| studio.unlit(rgba, |_| {}));
        studio.put(at([0.0; 3]), Primitive::Cube, &red);
        let high = studio.put(at([0.0, 0.0, -3.0]), Primitive::Cube, &green);
        studio.edit(high, |model: &mut Model| model.layer = 1);
        studio.edit_camera(|it: &mut Camera| it.viewport = rect(0.0, 0.0, 0.5, 1.0));
        let corner = Camera {
            viewport: rect(0.5, 0.5, 0.5, 0.5),
            clear_color: color(BLUE),
            min_layer: 1,
            ..Camera::orthographic(4.0)
        };
        studio.world.spawn((at([0.0; 3]), corner));
        // Over both, and it sees only a sprite.
        studio.world.spawn((Camera {
            order: 1,
            clear_color: Color::TRANSPARENT,
            min_layer: 2,
            ..Camera::orthographic(96.0)
        },));
        studio.spawn(0.0, -40.0, Sprite { size: Vec2::splat(8.0), layer: 2, ..Default::default() });
        let picture = studio.shoot();
        let spots = [(24, 48), (72, 24), (72, 72), (90, 54), (46, 88), (50, 88)];
        assert_eq!(spots.map(|(x, y)| picture.pixel(x, y)), [RED, BLACK, GREEN, BLUE, WHITE, WHITE]);

        studio.edit_camera(|it: &mut Camera| {
            (it.viewport, it.order, it.clear_color) = (rect(0.0, 0.0, 1.0, 1.0), 2, Color::TRANSPARENT)
        });
        let picture = studio.shoot();
        assert_eq!([middle(&picture), picture.pixel(90, 54)], [RED, BLUE]);
    });
}

#[test]
fn a_camera_draws_into_a_texture_that_meshes_and_sprites_show() {
    in_the_dark(|studio| {
        let texture = studio.add(16, 16, |_, _| WHITE);
        let [red, monitor] =
            [studio.unlit(RED, |_| {}), studio.unlit(WHITE, |it| it.textures.color = texture.clone().into())];
        studio.put(at([100.0, 0.5, 0.0]), Primitive::Cube, &red);
        let camera = Camera { clear_color: color(BLUE), order: -1, ..Camera::orthographic(1.0) };
        let spy = studio.world.spawn((
            at([100.0, 0.0, 0.0]),
            camera,
            RenderTarget { texture: texture.clone(), size: None },
        ));
        studio.put(facing([-1.0, 0.0, 0.0], 1.0), Primitive::Plane, &monitor);
        studio.spawn(1.0, 0.0, Sprite::new(texture));
        assert_eq!(Camera::main(&studio.world), Some(studio.camera));
        let spots = [[-1.0, 0.25], [-1.0, -0.25], [1.0, 0.25], [1.0, -0.25]];
        let shown = |studio: &mut Studio| {
            let picture = studio.shoot();
            spots.map(|[x, y]| studio.seen(&picture, [x, y, 0.0]))
        };
        assert_eq!(shown(studio), [RED, BLUE, RED, BLUE]);

        // It may see its own picture, at another size.
        studio.edit(spy, |target: &mut RenderTarget| target.size = Some([64, 16]));
        studio.place(spy, [0.0; 3]);
        studio.draw();
        studio.world.despawn(spy);
        assert_eq!(shown(studio), [WHITE; 4]);
    });
}

#[test]
fn passes_are_counted_and_timed_on_the_gpu_too() {
    in_the_dark(|studio| {
        glowing(studio, 0.0, 1.0);
        studio.renderer.set_gpu_timing(true);
        studio.shoot();
        let stats = studio.draw();
        let passes: Vec<_> = studio.renderer.passes().collect();
        assert_eq!(
            passes.iter().map(|pass| &*pass.name).collect::<Vec<_>>(),
            ["follow", "scene", "screen", "submit"]
        );
        assert_eq!(passes.iter().map(|pass| pass.draw_calls).sum::<u32>(), stats.draw_calls);
        assert_eq!((passes[1].triangles, stats.triangles), (2, 3));
        assert!(passes.iter().all(|pass| pass.cpu_ms > 0.0) && passes[1].gpu_ms.is_some());
    });
}
