use wigeon_assets::Handle;
use wigeon_assets::kinds::Shader;
use wigeon_core::math::{Vec2, Vec4};
use wigeon_model::{BlendMode, Material};
use wigeon_render::{Light2d, Light2dKind, Sprite};

use crate::studio::*;

const MAGENTA: Rgba = [255, 0, 255, 255];

/// Saves `own.wgsl`, whose `sprite` gives `color`.
fn save_shader(studio: &Studio, color: &str) -> Handle<Shader> {
    let wgsl = format!(
        "#include \"engine/sprite_material.wgsl\"
        struct Values {{ tint: vec4f }}
        @group(3) @binding(0) var<uniform> values: Values;
        @group(3) @binding(1) var pattern: texture_2d<f32>;
        @group(3) @binding(2) var pattern_sampler: sampler;
        fn sprite(in: SpritePixel) -> vec4f {{ return {color}; }}"
    );
    studio.save("own.wgsl", Shader::from_wgsl(wgsl).encode());
    studio.assets.load("own.wgsl").unwrap()
}

fn with(material: &Handle<Material>) -> Sprite {
    Sprite { size: Vec2::splat(8.0), material: material.clone(), ..Sprite::default() }
}

#[test]
fn sprites_share_a_material_and_a_draw_with_their_own_pictures_and_params() {
    on_both([32, 8], |studio| {
        let shader =
            save_shader(studio, "mix(picture_at(in.uv + in.texel * in.params.y), values.tint, in.params.x)");
        let material = studio.assets.add(Material::new(shader, &[1.0_f32; 4]));
        let [small, large] =
            [4, 600].map(|width| studio.assets.add(quarters(width, 4).with_sampler(NEAREST)));
        let lower_half = Some(rect(0.0, 2.0, 4.0, 2.0));
        studio.spawn(-12.0, 0.0, Sprite { texture: large, ..with(&material) });
        studio.spawn(-4.0, 0.0, Sprite { texture: small.clone(), region: lower_half, ..with(&material) });
        studio.spawn(4.0, 0.0, Sprite { texture: small.clone(), params: Vec4::Y * 2.0, ..with(&material) });
        studio.spawn(12.0, 0.0, Sprite { texture: small, params: Vec4::X, ..with(&material) });
        let picture = studio.shoot();
        assert_eq!(
            [1, 6, 9, 14, 17, 25].map(|x| picture.pixel(x, 1)),
            [RED, GREEN, BLUE, YELLOW, YELLOW, WHITE]
        );
        assert_eq!(studio.draw().draw_calls, 1);
    });
}

#[test]
fn a_material_has_its_textures_the_time_and_the_place_and_is_lit_or_added() {
    on_both([8, 8], |studio| {
        let masked = "textureSample(pattern, pattern_sampler, in.uv) * f32(in.position.x > view.time)";
        let pattern = studio.add(1, 1, |_, _| RED);
        let plain = Material::new(save_shader(studio, masked), &[0.0_f32; 4]).with_texture(pattern);
        studio.spawn(0.0, 0.0, Sprite { unlit: true, ..Sprite::plain(Vec2::splat(8.0), color(GREEN)) });
        let sprite = studio.spawn(0.0, 0.0, with(&studio.assets.add(plain.clone())));
        assert_eq!(count(&studio.shoot(), RED), 32);
        studio.canvas.set_time(3.0);
        assert_eq!(count(&studio.shoot(), RED), 8);
        studio.spawn(0.0, 0.0, Light2d { kind: Light2dKind::Ambient, intensity: 0.0, ..Light2d::default() });
        assert_eq!(count(&studio.shoot(), BLACK), 8);
        studio
            .world
            .insert(sprite, with(&studio.assets.add(Material { blend: BlendMode::Add, ..plain })))
            .unwrap();
        assert_eq!(count(&studio.shoot(), YELLOW), 8);
    });
}

#[test]
fn a_material_and_its_shader_reload_and_a_broken_shader_keeps_the_last_good_one() {
    on_both([8, 8], |studio| {
        let shader = save_shader(studio, "values.tint");
        let save = |studio: &Studio, tint: Rgba| {
            studio.save("own.material.json", Material::new(shader.clone(), &color(tint).to_array()).encode());
        };
        save(studio, RED);
        studio.spawn(0.0, 0.0, with(&studio.assets.load("own.material.json").unwrap()));
        assert_eq!(count(&studio.shoot(), RED), 64);
        save(studio, BLUE);
        assert_eq!(count(&studio.shoot(), BLUE), 64);
        save_shader(studio, "values.tint.rbga");
        assert_eq!(count(&studio.shoot(), GREEN), 64);
        save_shader(studio, "no_such_name");
        assert_eq!(count(&studio.shoot(), GREEN), 64);
        assert!(studio.renderer.errors()[0].to_string().starts_with("own.wgsl"));
    });
}

#[test]
fn a_material_that_is_missing_or_for_meshes_is_drawn_as_a_placeholder() {
    on_both([16, 8], |studio| {
        let missing = studio.assets.request("no.material.json");
        studio.assets.wait_for_all();
        studio.spawn(-4.0, 0.0, with(&missing));
        studio.spawn(4.0, 0.0, Sprite { params: Vec4::ONE, ..with(&studio.assets.add(Material::default())) });
        assert_eq!(count(&studio.shoot(), MAGENTA), 64);
        let [error] = studio.renderer.errors() else { panic!("{:?}", studio.renderer.errors()) };
        assert!(error.to_string().contains("engine/sprite_material.wgsl"), "{error}");
    });
}
