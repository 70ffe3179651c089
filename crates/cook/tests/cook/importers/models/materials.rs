//! Materials, and the pictures that they show.

use image::ImageFormat;
use wigeon_assets::Handle;
use wigeon_assets::kinds::{ColorSpace, Texture, TextureAlpha, TextureFilter, TextureWrap};
use wigeon_core::Color;
use wigeon_core::math::vec2;
use wigeon_model::{BlendMode, Material, StandardMaterial, StandardValues, TextureMap};

use super::super::{painted, saved};
use super::files::data_uri;
use super::*;
use crate::support::TestProject;

pub(super) fn png(paint: impl Fn(u32) -> [u8; 4]) -> Vec<u8> {
    saved(painted(8, 8, |x, _| paint(x)), ImageFormat::Png)
}

/// A file whose one material has these fields, and whose texture 0 shows the picture at `uri`.
pub(super) fn with_material(fields: &str, uri: &str) -> String {
    Gltf::with_triangle().text(&format!(
        r#""meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}, "material": 0}}]}}], "nodes": [{{"mesh": 0}}],
        "materials": [{{"name": "Paint", {fields}}}], "images": [{{"name": "grey", "uri": "{uri}"}}],
        "textures": [{{"source": 0, "sampler": 0}}], "samplers": [{{"magFilter": 9728, "wrapS": 33071, "wrapT": 33648}}]"#
    ))
}

const GLTF_VALUES: fn() -> StandardValues =
    || StandardValues { roughness: 1.0, metallic: 1.0, ..Default::default() };

#[test]
fn values_modes_samplers_and_texture_transforms_carry_over() {
    let fields = r#""doubleSided": true, "alphaMode": "MASK", "alphaCutoff": 0.25, "emissiveFactor": [1, 0, 0],
        "pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.25, 1, 0.75], "roughnessFactor": 0.5, "baseColorTexture":
          {"index": 0, "extensions": {"KHR_texture_transform": {"scale": [2, 3], "offset": [0.5, 0], "rotation": 0.5, "texCoord": 1}}}},
        "extensions": {"KHR_materials_unlit": {}, "KHR_materials_emissive_strength": {"emissiveStrength": 8},
                       "KHR_materials_specular": {"specularFactor": 0.5}}"#;
    let text = with_material(fields, "paint/grey.png");
    let imported =
        Imported::from_files(&[("a.gltf", text.as_bytes()), ("paint/grey.png", &png(|_| [128; 4]))], "");

    let values = StandardValues {
        color: Color::linear(0.5, 0.25, 1.0, 0.75),
        roughness: 0.5,
        specular: 0.5,
        emissive: Color::linear(1.0, 0.0, 0.0, 1.0),
        emissive_intensity: 8.0,
        alpha_cutoff: 0.25,
        unlit: true,
        ..GLTF_VALUES()
    };
    let mut expected =
        StandardMaterial { blend: BlendMode::Cutout, two_sided: true, values, ..Default::default() };
    expected.textures.color = TextureMap {
        scale: vec2(2.0, 3.0),
        rotation: 0.5_f32.to_degrees(),
        offset: vec2(0.5, 0.0),
        uv_set: 1,
        filter: Some(TextureFilter::Nearest),
        wrap_u: TextureWrap::Clamp,
        wrap_v: TextureWrap::Mirror,
        ..Handle::detached("paint/grey.png".parse().unwrap()).into()
    };
    assert_eq!(imported.part::<Material>("Paint.material"), expected.into());
}

#[test]
fn specular_and_gloss_become_the_nearest_metal_and_roughness() {
    let converted = |fields: &str| -> Material {
        let fields = format!(
            r#""extensions": {{"KHR_materials_pbrSpecularGlossiness": {{"glossinessFactor": 0.75, {fields}}}}}"#
        );
        Imported::gltf(&with_material(&fields, "unused.png")).part("Paint.material")
    };
    let plain = |metallic| {
        let values = StandardValues {
            color: Color::linear(1.0, 0.5, 0.0, 1.0),
            roughness: 0.25,
            metallic,
            ..GLTF_VALUES()
        };
        Material::from(StandardMaterial { values, ..Default::default() })
    };
    assert_eq!(converted(r#""diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 0.5, 0]"#), plain(1.0));
    assert_eq!(
        converted(r#""diffuseFactor": [1, 0.5, 0, 1], "specularFactor": [0.04, 0.04, 0.04]"#),
        plain(0.0)
    );
}

const THREE_USES: &str = r#""normalTexture": {"index": 0},
    "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 0}}"#;

#[test]
fn an_embedded_picture_is_cooked_with_mips_for_each_meaning_that_it_has() {
    let imported = Imported::gltf(&with_material(THREE_USES, &data_uri(&png(|_| [128, 128, 128, 0]))));
    let facts = ["color", "linear", "normal"].map(|role| {
        let desc = *imported.part::<Texture>(&format!("grey.{role}.texture")).desc();
        (desc.color_space, desc.normal_map, desc.mip_count, desc.alpha)
    });
    let expected = [(ColorSpace::Srgb, false), (ColorSpace::Linear, false), (ColorSpace::Linear, true)];
    assert_eq!(facts, expected.map(|(space, normals)| (space, normals, 4, TextureAlpha::Data)));

    let text = with_material(THREE_USES, &data_uri(&png(|_| [128; 4])));
    let small = Imported::new("a.gltf", &text, r#"{"texture_max_size": 4, "texture_compression": "bc7"}"#);
    let texture: Texture = small.part("grey.color.texture");
    assert_eq!((texture.stored_size().x, texture.desc().format.name()), (4, "bc7"));
}

#[test]
fn a_picture_file_is_shared_and_takes_its_meaning_from_the_slot_unless_it_is_excluded() {
    let mut project = TestProject::new(&[("a.gltf", &with_material(THREE_USES, "grey.png"))]);
    project.processors = wigeon_cook::Processors::standard();
    project.write("grey.png", png(|_| [128; 4]));
    let slots = || {
        let file =
            wigeon_cook::cook_file(project.file("a.gltf"), &project.processors, wigeon_cook::DEFAULT_TARGET);
        let material: Material = Imported(file.unwrap()).part("Paint.material");
        let slots = material
            .textures
            .iter()
            .filter_map(|slot| Some((slot.texture.path()?.to_string(), slot.color_space?)));
        slots.take(2).collect::<Vec<_>>()
    };
    assert_eq!(slots(), [("grey.png".into(), ColorSpace::Srgb), ("grey.png".into(), ColorSpace::Linear)]);
    project.configure("exclude = [\"grey.png\"]");
    assert_eq!(slots()[1], ("a.gltf#grey.normal.texture".into(), ColorSpace::Linear));
}

#[test]
fn flip_green_turns_over_only_the_normal_maps_inside_a_file() {
    let text = with_material(THREE_USES, &data_uri(&png(|_| [128, 204, 230, 255])));
    let imported = Imported::new("a.gltf", &text, r#"{"flip_green": true}"#);
    let green = |role| imported.part::<Texture>(&format!("grey.{role}.texture")).level(0).bytes[1];
    assert_eq!(["normal", "color", "linear"].map(green), [51, 204, 204]);
}

#[test]
fn a_material_file_can_stand_in_for_one_of_a_models_own() {
    let text = with_material(r#""doubleSided": true"#, "unused.png");
    let files = [("a.gltf", text.as_bytes()), ("gold.material.json", b"{}")];
    let replacing = |name: &str, file: &str| format!(r#"{{"replace_materials": {{"{name}": "{file}"}}}}"#);
    let model = Imported::from_files(&files, &replacing("Paint", "gold.material.json")).model();
    assert_eq!(model.parts[0].material.path().unwrap().as_str(), "gold.material.json");

    let warnings = Imported::from_files(&files, &replacing("Pain", "gold.material.json")).warnings();
    assert_says(&warnings, &["replace_materials", "did you mean `Paint`?"]);
    let kit = r#"{"replace_materials": {"Paint": "gold.material.json", "Leaf": "gold.material.json"}}"#;
    assert_eq!(Imported::from_files(&files, kit).warnings(), "");
    let error = error_of(&files, &replacing("Paint", "god.material.json"));
    assert_says(&error, &["a.gltf", "did you mean `gold.material.json`?"]);
}
