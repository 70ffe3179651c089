//! Material files, against the standard shader and against a game's own.

use wigeon_assets::Handle;
use wigeon_assets::kinds::{ColorSpace, TextureWrap};
use wigeon_cook::{Project, move_asset};
use wigeon_core::Color;
use wigeon_core::math::vec2;
use wigeon_model::{BlendMode, Material, StandardMaterial, TextureMap};

use super::*;
use crate::support::{TestProject, errors};

const WATER: &str = r#"#include "engine/mesh.wgsl"
struct Wave { height: f32, heading: vec2f }
struct Values { deep: vec3f, steps: u32, waves: array<Wave, 2>, is_icy: i32 }
@group(3) @binding(0) var<uniform> values: Values;
@group(3) @binding(3) var foam: texture_2d<f32>;
@group(3) @binding(4) var foam_sampler: sampler;
fn surface(in: Fragment) -> Surface {
    var out = plain_surface(in);
    out.color = values.deep * textureSample(foam, foam_sampler, in.uv).rgb;
    return out;
}"#;

fn cooked(text: &str, shader: &str) -> Result<Material, String> {
    let files = [("a.material.json", text), ("water.wgsl", shader), ("foam.png", "")];
    let file = cook_files(&files.map(|(name, text)| (name, text.as_bytes())), "");
    file.map(|file| file.cooked.decode().unwrap()).map_err(|errors| errors.to_string())
}

#[test]
fn a_standard_material_takes_values_and_maps_by_name() {
    let text = r##"{ "format": 1, "blend": "cutout", "two_sided": true,
        "values": { "color": "#ff8000", "roughness": 0.25 },
        "textures": { "color": "foam.png", "normal": { "source": "foam.png", "scale": [2, 3] } } }"##;
    let mut expected = StandardMaterial { blend: BlendMode::Cutout, two_sided: true, ..Default::default() };
    (expected.values.color, expected.values.roughness) = (Color::hex(0xff8000), 0.25);
    expected.textures.color = Handle::detached("foam.png".parse().unwrap()).into();
    expected.textures.normal = TextureMap { scale: vec2(2.0, 3.0), ..expected.textures.color.clone() };
    assert_eq!(cooked(text, WATER), Ok(expected.into()));
    assert_eq!(cooked("{}", WATER), Ok(Material::default()));
}

#[test]
fn values_and_textures_go_where_a_games_shader_reads_them() {
    let text = r##"{ "shader": "water.wgsl",
        "values": { "is_icy": true, "deep": "#0000ff", "steps": 7, "waves": [{}, { "height": 2, "heading": [3, 4] }] },
        "textures": { "foam": { "source": "foam.png", "color_space": "linear", "wrap_v": "clamp" } } }"##;
    let Material { values, textures, .. } = cooked(text, WATER).unwrap();
    let [one, two, three, four] = [1.0, 2.0, 3.0, 4.0].map(f32::to_bits);
    let words: Vec<u32> = bytemuck::pod_collect_to_vec(&values);
    assert_eq!(words, [0, 0, one, 7, 0, 0, 0, 0, two, 0, three, four, 1, 0, 0, 0]);

    let [unused, foam] = &textures[..] else { panic!("{textures:?}") };
    assert!(unused.texture.is_empty() && foam.texture.path().is_some());
    assert_eq!(
        (foam.color_space, foam.wrap),
        (Some(ColorSpace::Linear), [TextureWrap::Repeat, TextureWrap::Clamp])
    );
}

#[test]
fn every_mistake_in_a_material_is_told_with_its_line() {
    let own = r#"{ "shader": "water.wgsl",
        "values": { "depe": [0, 0, 1],
            "steps": -1,
            "waves": [{}] },
        "textures": { "fome": "foam.png",
            "foam": "fom.png" } }"#;
    let told = cooked(own, WATER).unwrap_err();
    assert_says(&told, &["did you mean `deep`?", "a list of 2", "texture `fome`", "`foam.png`?"]);
    (2..=6).for_each(|line| assert_says(&told, &[&format!("a.material.json:{line}:")]));

    let standard = "{ \"values\": { \"roughness\": 3,\n\"colour\": \"#fff\" } }";
    assert_says(
        cooked(standard, WATER).unwrap_err(),
        &["json:1:", "roughness", "json:2:", "did you mean `color`?"],
    );
    assert_says(cooked(r#"{ "format": 2 }"#, WATER).unwrap_err(), &["format 2", "newer"]);
}

#[test]
fn a_shader_whose_bindings_suit_no_material_is_refused_at_the_binding() {
    let shader = WATER.replace("@binding(3)", "@binding(6)");
    let told = cooked(r#"{ "shader": "water.wgsl" }"#, &shader).unwrap_err();
    assert_says(&told, &["water.wgsl:5:", "`foam`", "binding 6"]);
}

#[test]
fn a_material_is_checked_again_when_its_shader_changes_and_mended_when_that_moves() {
    let text = r#"{ "shader": "art/water.wgsl", "values": { "steps": 7 } } // Kept."#;
    let mut project = TestProject::new(&[("a.material.json", text), ("art/water.wgsl", WATER)]);
    project.processors = Processors::standard();
    assert_eq!(errors(&project.cook()), [""; 0]);
    project.write("art/water.wgsl", WATER.replace("steps", "stairs"));
    assert_says(errors(&project.cook()).concat(), &["a.material.json:1:", "`steps`"]);

    let [from, to] = ["art", "new"].map(|path| path.parse().unwrap());
    move_asset(&Project::open(project.root()).unwrap(), &project.processors, &from, &to).unwrap();
    assert_eq!(project.read("a.material.json"), text.replace("art/", "new/"));
}

#[test]
fn a_shader_that_cannot_serve_is_blamed_in_the_games_own_file() {
    let told = |shader: &str| cooked(r#"{ "shader": "water.wgsl" }"#, shader).unwrap_err();
    assert_says(told(&WATER.replace("fn surface", "fn surfase")), &["water.wgsl: ", "write `fn surface("]);
    let stray = WATER.replace("@group(3) @binding(0)", "@group(1) @binding(15)");
    assert_says(told(&stray), &["water.wgsl:4:", "`values` is in group 1"]);
    let picture = cooked(r#"{ "shader": "foam.png" }"#, WATER).unwrap_err();
    assert_says(&picture, &["a.material.json:1:", "`foam.png` is not a shader"]);
}
