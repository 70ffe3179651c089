//! A game's own shaders, on meshes and on whole pictures.

use wigeon_assets::Cooked;
use wigeon_assets::kinds::Shader;
use wigeon_core::math::Vec4;

use super::*;
use crate::studio::{BLACK, BLUE, GREEN, RED, WHITE, assert_near};

fn including(file: &str, text: &str) -> Cooked {
    Shader::from_wgsl(format!("#include \"{file}\"\n{text}")).encode()
}

fn painting(color: &str) -> Cooked {
    let text = "
        struct Values { color: vec4f }
        @group(3) @binding(0) var<uniform> values: Values;
        fn vertex(in: Vertex) -> Vertex {
            var out = in;
            out.position.x += in.params.x * view.time;
            return out;
        }
        fn surface(in: Fragment) -> Surface {
            var out = plain_surface(in);
            out.specular = vec3(0.0);
            out.color = COLOR;
            return out;
        }";
    including("engine/mesh.wgsl", &text.replace("COLOR", color))
}

#[test]
fn a_games_shader_gets_values_params_time_light_and_shadows() {
    in_the_dark(|studio| {
        studio.save("own.wgsl", painting("values.color.rgb"));
        let own = studio
            .assets
            .add(Material::new(studio.assets.load("own.wgsl").unwrap(), &[0.0_f32, 1.0, 0.0, 1.0]));
        let entity = studio.put(facing([0.0; 3], 0.8), Primitive::Plane, &own);
        studio.edit(entity, |model: &mut Model| model.params = Vec4::X * 0.5);
        studio.canvas.set_time(2.0);
        let white = studio.matte(|_| {});
        studio.put(facing([0.0, 0.0, -2.0], 9.0), Primitive::Plane, &white);
        let sun = studio.shine([0.0; 3]);
        studio.edit(sun, |light: &mut Light| light.shadows = true);
        let picture = studio.shoot();
        let spots = [[1.0, 0.0, 0.0], [0.0; 3], [0.75, 0.0, -2.0]];
        let [moved, left, shadow] = spots.map(|spot| studio.seen(&picture, spot));
        assert!([moved, left] == [GREEN, WHITE] && shadow[0] < 60, "{moved:?} {left:?} {shadow:?}");
    });
}

#[test]
fn a_shader_that_breaks_keeps_its_last_pipeline_and_is_reported_once() {
    in_the_dark(|studio| {
        studio.save("own.wgsl", painting("vec3(1.0, 0.0, 0.0)"));
        let own = studio.assets.add(Material::new(studio.assets.load("own.wgsl").unwrap(), &[0_u8; 0]));
        studio.put(facing([0.0; 3], 1.0), Primitive::Plane, &own);
        studio.shine([0.0; 3]);
        assert_eq!(middle(&studio.shoot()), RED);

        for (count, broken) in
            [(1, painting("vec3(oops)")), (2, Shader::from_wgsl("fn unrelated() {}").encode())]
        {
            studio.save("own.wgsl", broken);
            studio.draw();
            assert_eq!((middle(&studio.shoot()), studio.renderer.errors().len()), (RED, count));
        }
        let [typo, misfit] = studio.renderer.errors() else { unreachable!() };
        assert!(
            typo.file() == Some("own.wgsl") && typo.place().is_some() && typo.cause().contains("oops"),
            "{typo}"
        );
        assert_eq!(misfit.cause(), "this shader was written for another use");
        assert!(misfit.to_string().contains("must include \"engine/mesh.wgsl\""), "{misfit}");

        studio.save("own.wgsl", painting("vec3(0.0, 0.0, 1.0)"));
        assert_eq!(middle(&studio.shoot()), BLUE);
    });
}

#[test]
fn a_shader_that_never_built_is_drawn_as_the_placeholder() {
    in_the_dark(|studio| {
        let own = studio.assets.add(Material::new(studio.assets.add(Shader::from_wgsl("oops")), &0_u32));
        studio.put(facing([0.0; 3], 1.0), Primitive::Plane, &own);
        assert_eq!((middle(&studio.shoot()), studio.renderer.errors().len()), ([255, 0, 255, 255], 1));
    });
}

#[test]
fn a_cameras_passes_run_in_order_and_can_read_depth() {
    in_the_dark(|studio| {
        let pass = |studio: &Studio, name: &str, result: &str| {
            let text = format!(
                "@group(3) @binding(0) var<uniform> scale: vec4f;
                 fn screen(in: Pixel) -> vec4f {{ let it = color_at(in.uv); return vec4({result}, 1.0); }}"
            );
            studio.save(name, including("engine/screen.wgsl", &text));
            studio.assets.add(Material::new(studio.assets.load(name).unwrap(), &[0.1_f32; 4]))
        };
        let red = studio.unlit(RED, |_| {});
        studio.put(facing([0.0, 1.0, 0.0], 1.0), Primitive::Plane, &red);
        let (swap, depth) = (
            pass(studio, "a.wgsl", "it.brg"),
            pass(studio, "b.wgsl", "it.g * distance_at(in.uv) * scale.xyz"),
        );
        studio.edit_camera(|it: &mut PostProcess| it.passes = vec![swap]);
        let picture = studio.shoot();
        assert_eq!([1.0, -1.0].map(|y| studio.seen(&picture, [0.0, y, 0.0])), [GREEN, BLACK]);
        studio.edit_camera(|it: &mut PostProcess| it.passes.extend([Handle::default(), depth]));
        for kind in [AntiAliasing::None, AntiAliasing::Msaa] {
            studio.edit_camera(|it: &mut PostProcess| it.anti_aliasing = kind);
            let picture = studio.shoot();
            assert_near(studio.light_at(&picture, [0.0, 1.0, 0.0]), 0.5, 0.01);
        }
        assert_eq!(studio.renderer.errors(), []);
    });
}
