//! Materials of every shading model that FBX and MTL have, as near as the standard one comes.

use foldhash::HashMap;
use ufbx::{MaterialMap, Props, Scene, ShaderType, WrapMode};
use wigeon_assets::kinds::TextureWrap;
use wigeon_core::Color;
use wigeon_core::math::{EulerRot, Vec2, Vec3};
use wigeon_model::{BlendMode, Channel, StandardMaterial, StandardValues, TextureMap};

use super::{quat, vec3};
use crate::processors::model::import::{Import, Map, Material, Picture, Place, Slot};
use crate::processors::model::search::stem;

pub(super) fn read(scene: &Scene, import: &mut Import) {
    // Each use of a file is a texture of its own.
    let mut pictures: HashMap<String, usize> = HashMap::default();
    let mut contents: HashMap<&str, &[u8]> = HashMap::default();
    for texture in scene.textures.iter().filter(|texture| !texture.content.is_empty()) {
        contents.entry(path_of(texture)).or_insert(&texture.content);
    }
    for material in &scene.materials {
        let mut maps = Vec::new();
        for (slot, texture, lay) in textures(material) {
            let path = path_of(texture);
            let picture = *pictures.entry(path.into()).or_insert_with(|| {
                let place = contents
                    .get(path)
                    .map_or_else(|| Place::Remembered(path.into()), |it| Place::Embedded(it.to_vec()));
                import.pictures.push(Picture { name: stem(path).into(), place });
                import.pictures.len() - 1
            });
            maps.push(Map { slot, picture, lay: placed(texture, lay) });
        }
        let standard = standard(material, |slot| maps.iter().any(|map| map.slot == slot));
        import.materials.push(Material { name: material.element.name.to_string(), standard, maps });
    }
}

fn path_of(texture: &ufbx::Texture) -> &str {
    if let Some(statement) = ufbx::find_prop(&texture.element.props, "obj|args") {
        return after_options(&statement.value_str).trim_matches('"');
    }
    let paths =
        [&texture.relative_filename, &texture.absolute_filename, &texture.filename, &texture.element.name];
    paths.into_iter().find(|path| !path.is_empty()).map_or("", |path| path.trim_matches('"'))
}

/// The file's name in an MTL map such as `-s 2 2 old oak.png`. ufbx would take `old` for part of the option.
pub(crate) fn after_options(statement: &str) -> &str {
    const WORDS: [&str; 9] = ["on", "off", "r", "g", "b", "m", "l", "z", "sphere"];
    let mut rest = statement;
    while let Some((word, tail)) = rest.split_once([' ', '\t'])
        && statement.starts_with('-')
        && (word.starts_with('-') || word.parse::<f32>().is_ok() || WORDS.contains(&word))
    {
        rest = tail.trim_start();
    }
    rest
}

/// The picture file that a map shows, under any layers and shader nodes.
fn file_of(map: &MaterialMap) -> Option<&ufbx::Texture> {
    let texture = map.texture.as_deref().filter(|_| map.texture_enabled)?;
    texture.file_textures.first().map(|file| &**file).filter(|file| !path_of(file).is_empty())
}

fn textures(material: &ufbx::Material) -> Vec<(Slot, &ufbx::Texture, TextureMap)> {
    let (pbr, fbx) = (&material.pbr, &material.fbx);
    let grey = |invert| TextureMap { channel: Some(Channel::Red), invert, ..TextureMap::default() };
    // A Phong map is of shine, though Blender puts roughness there.
    let is_shine = material.shader_type == ShaderType::FbxPhong;
    let is_bump =
        file_of(&pbr.normal_map).is_none() || (is_mtl(material) && fbx.normal_map.texture.is_none());
    let is_packed = material.shader_type == ShaderType::GltfMaterial;
    let number = |invert| if is_packed { TextureMap::default() } else { grey(invert) };
    let choices: [(Slot, &[&MaterialMap], TextureMap); 9] = [
        (Slot::Color, &[&pbr.base_color, &fbx.diffuse_color], TextureMap::default()),
        (
            if is_bump { Slot::Bump } else { Slot::Normal },
            &[&pbr.normal_map, &fbx.bump],
            TextureMap::default(),
        ),
        (Slot::Occlusion, &[&pbr.ambient_occlusion], grey(false)),
        (Slot::Roughness, &[&pbr.roughness], number(is_shine)),
        (Slot::Roughness, &[&pbr.glossiness], grey(true)),
        (Slot::Metallic, &[&pbr.metalness], number(false)),
        (Slot::Specular, &[&pbr.specular_color, &pbr.specular_factor], grey(false)),
        (Slot::Emissive, &[&pbr.emission_color], TextureMap::default()),
        (
            Slot::Opacity,
            &[&pbr.opacity, &fbx.transparency_color, &fbx.transparency_factor],
            TextureMap::default(),
        ),
    ];
    choices
        .into_iter()
        .filter_map(|(slot, maps, lay)| Some((slot, maps.iter().find_map(|it| file_of(it))?, lay)))
        .collect()
}

fn is_mtl(material: &ufbx::Material) -> bool {
    material.shader_type == ShaderType::WavefrontMtl
}

fn property(props: &Props, name: &str) -> Option<Vec3> {
    ufbx::find_prop(props, name).map(|prop| rgb(prop.value_vec4))
}

/// `lay` with a texture's transform and wrapping. The file's UVs rise from the picture's bottom.
fn placed(texture: &ufbx::Texture, lay: TextureMap) -> TextureMap {
    let (transform, props) = (&texture.uv_transform, &texture.element.props);
    // An MTL has these as options, in which V may be left out.
    let scale = property(props, "s").map(|it| Vec3::select(it.cmpeq(Vec3::ZERO), Vec3::ONE, it));
    let scale = scale.unwrap_or(vec3(transform.scale)).truncate();
    let offset = property(props, "o").unwrap_or(vec3(transform.translation)).truncate();
    let is_clamped = ufbx::find_prop(props, "clamp").is_some_and(|prop| prop.value_str == "on");

    let (angle, ..) = quat(transform.rotation).to_euler(EulerRot::ZYX);
    let top_left = Vec2::from_angle(angle).rotate(Vec2::Y * scale) + offset;
    let wrap =
        |mode| if is_clamped || mode == WrapMode::Clamp { TextureWrap::Clamp } else { TextureWrap::Repeat };
    TextureMap {
        scale,
        rotation: angle.to_degrees(),
        offset: Vec2::new(top_left.x, 1.0 - top_left.y),
        wrap_u: wrap(texture.wrap_u),
        wrap_v: wrap(texture.wrap_v),
        ..lay
    }
}

fn rgb(ufbx::Vec4 { x, y, z, .. }: ufbx::Vec4) -> Vec3 {
    vec3(ufbx::Vec3 { x, y, z })
}

fn color(map: &MaterialMap) -> Option<Vec3> {
    let stated = map.has_value.then(|| rgb(map.value_vec4)).filter(|color| color.is_finite());
    stated.map(|color| if map.value_components == 1 { Vec3::splat(color.x) } else { color }.max(Vec3::ZERO))
}

fn number(map: &MaterialMap) -> Option<f32> {
    color(map).map(|color| color.x)
}

/// In these formats a map replaces the value of its name, and does not multiply it.
fn standard(material: &ufbx::Material, has_map: impl Fn(Slot) -> bool) -> StandardMaterial {
    let (pbr, usual) = (&material.pbr, StandardValues::default());
    let unless_mapped = |slot, value: Vec3| if has_map(slot) { Vec3::ONE } else { value };
    let linear = |Vec3 { x, y, z }, alpha| Color::linear(x, y, z, alpha);

    let base = color(&pbr.base_color).unwrap_or(Vec3::splat(0.8)) * number(&pbr.base_factor).unwrap_or(1.0);
    let opacity = if has_map(Slot::Opacity) { 1.0 } else { opacity(material) };
    let is_dull = !material.features.pbr.enabled && color(&pbr.specular_color) == Some(Vec3::ZERO);
    let glow = number(&pbr.emission_factor).filter(|&glow| glow > 0.0 || !has_map(Slot::Emissive));
    let values = StandardValues {
        color: linear(unless_mapped(Slot::Color, base), opacity),
        roughness: if has_map(Slot::Roughness) {
            1.0
        } else {
            roughness(material).unwrap_or(usual.roughness)
        },
        metallic: if has_map(Slot::Metallic) { 1.0 } else { number(&pbr.metalness).unwrap_or(0.0).min(1.0) },
        specular: if is_dull && !has_map(Slot::Specular) { 0.0 } else { usual.specular },
        emissive: linear(unless_mapped(Slot::Emissive, color(&pbr.emission_color).unwrap_or_default()), 1.0),
        emissive_intensity: glow.unwrap_or(1.0),
        unlit: material.features.unlit.enabled,
        // Beside a picture they are usually masks, which no tool would show.
        vertex_colors: !has_map(Slot::Color),
        ..usual
    };
    let blend = if opacity < 1.0 { BlendMode::Blend } else { BlendMode::Opaque };
    StandardMaterial {
        blend,
        two_sided: material.features.double_sided.enabled,
        values,
        ..Default::default()
    }
}

fn roughness(material: &ufbx::Material) -> Option<f32> {
    /// An MTL's `Ns` for a mirror. ufbx takes it to be FBX's 100.
    const SHINIEST: f32 = 1000.0;
    /// Phong's highlight has a size, however shiny it is.
    const SMOOTHEST_PHONG: f32 = 0.1;
    if material.features.pbr.enabled {
        return number(&material.pbr.roughness).map(|roughness| roughness.min(1.0));
    }
    let from_shine = number(&material.fbx.specular_exponent).map(|shine| 1.0 - (shine / SHINIEST).sqrt());
    let roughness = if is_mtl(material) { from_shine } else { number(&material.pbr.roughness) };
    roughness.map(|roughness| roughness.clamp(SMOOTHEST_PHONG, 1.0))
}

fn opacity(material: &ufbx::Material) -> f32 {
    let (fbx, props) = (&material.fbx, &material.element.props);
    let stated = |name| property(props, name).map(|value| value.x).filter(|value| value.is_finite());
    let clearness = || match material.shader_type {
        ShaderType::WavefrontMtl => stated("Tr"),
        ShaderType::FbxLambert | ShaderType::FbxPhong => {
            Some(color(&fbx.transparency_color)?.element_sum() / 3.0 * number(&fbx.transparency_factor)?)
        }
        _ => None,
    };
    let opacity = number(&material.pbr.opacity).or(stated("Opacity")).or_else(|| Some(1.0 - clearness()?));
    // Exporters disagree on which way round it goes, and nobody ships what cannot be seen.
    opacity.filter(|&opacity| opacity > 0.0).unwrap_or(1.0).min(1.0)
}
