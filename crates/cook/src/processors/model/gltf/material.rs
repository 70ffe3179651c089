//! Materials and the pictures that they show.

use wigeon_assets::kinds::{TextureFilter, TextureWrap};
use wigeon_core::math::{Vec3, Vec4};
use wigeon_core::{Color, Error, Result};
use wigeon_model::{BlendMode, Channel, StandardValues, TextureMap};

use super::container::{Target, target};
use super::json::Json;
use super::{Reader, about};
use crate::processors::model::import::{Map, Material, Picture, Place, Slot};
use crate::processors::model::search::stem;

/// The share of light that what is not metal reflects head on.
const USUAL_REFLECTANCE: f32 = 0.04;
/// How much of what lies behind shows through clear glass, which is drawn by blending.
const CLEAREST: f32 = 0.8;

impl Reader<'_> {
    pub(super) fn read_pictures(&mut self) -> Result {
        for image in self.root.get("images").items()? {
            let (name, place) = match target(&image.get("uri"))? {
                Some(Target::File(path)) => (path.clone(), Place::Required(path)),
                Some(Target::Data(bytes)) => (image.name(), Place::Embedded(bytes)),
                None => {
                    let (bytes, _) = self.buffers.view(&image)?;
                    self.buffers.spend(bytes.len() / size_of::<f32>())?;
                    (image.name(), Place::Embedded(bytes.into()))
                }
            };
            self.import.pictures.push(Picture { name: stem(&name).into(), place });
        }
        Ok(())
    }

    pub(super) fn read_materials(&mut self) -> Result {
        for json in self.root.get("materials").items()? {
            let material =
                material(&json, &mut self.warnings).map_err(|error| about("material", &json, error))?;
            for map in &material.maps {
                let name = &mut self.import.pictures[map.picture].name;
                if name.is_empty() {
                    let slot = format!("{:?}", map.slot).to_lowercase();
                    *name = if material.name.is_empty() { slot } else { format!("{}.{slot}", material.name) };
                }
            }
            self.import.materials.push(material);
        }
        Ok(())
    }
}

fn material(json: &Json, warnings: &mut Vec<Error>) -> Result<Material> {
    let (metal, gloss) =
        (json.get("pbrMetallicRoughness"), json.extension("KHR_materials_pbrSpecularGlossiness"));
    let (normal, occlusion) = (json.get("normalTexture"), json.get("occlusionTexture"));
    let specular = json.extension("KHR_materials_specular");
    let ior = json.extension("KHR_materials_ior").get("ior").number_or(1.5)?.max(0.0);
    let reflectance = (ior - 1.0) * (ior - 1.0) / ((ior + 1.0) * (ior + 1.0));
    let mut values = StandardValues {
        color: bytemuck::cast(metal.get("baseColorFactor").numbers_or([1.0; 4])?),
        roughness: metal.get("roughnessFactor").number_or(1.0)?.clamp(0.0, 1.0),
        metallic: metal.get("metallicFactor").number_or(1.0)?.clamp(0.0, 1.0),
        specular: specular.get("specularFactor").number_or(1.0)? * reflectance / USUAL_REFLECTANCE,
        specular_color: opaque(specular.get("specularColorFactor").numbers_or([1.0; 3])?),
        emissive: opaque(json.get("emissiveFactor").numbers_or([0.0; 3])?),
        emissive_intensity: json
            .extension("KHR_materials_emissive_strength")
            .get("emissiveStrength")
            .number_or(1.0)?,
        normal_scale: normal.get("scale").number_or(1.0)?,
        occlusion_strength: occlusion.get("strength").number_or(1.0)?,
        alpha_cutoff: json.get("alphaCutoff").number_or(0.5)?,
        unlit: json.extension("KHR_materials_unlit").exists(),
        ..StandardValues::default()
    };

    let plain = TextureMap::default();
    let alpha = TextureMap { channel: Some(Channel::Alpha), ..plain.clone() };
    let mut uses = vec![
        (Slot::Normal, normal, plain.clone()),
        (Slot::Occlusion, occlusion, plain.clone()),
        (Slot::Specular, specular.get("specularTexture"), alpha.clone()),
        (Slot::Emissive, json.get("emissiveTexture"), plain.clone()),
    ];
    if gloss.exists() {
        from_gloss(&gloss, &mut values)?;
        uses.push((Slot::Color, gloss.get("diffuseTexture"), plain));
        uses.push((
            Slot::Roughness,
            gloss.get("specularGlossinessTexture"),
            TextureMap { invert: true, ..alpha },
        ));
    } else {
        uses.push((Slot::Color, metal.get("baseColorTexture"), plain.clone()));
        uses.push((Slot::Roughness, metal.get("metallicRoughnessTexture"), plain.clone()));
        uses.push((Slot::Metallic, metal.get("metallicRoughnessTexture"), plain));
    }

    let mut material = Material { name: json.name(), ..Material::default() };
    for (slot, info, lay) in uses.into_iter().filter(|(_, info, _)| info.exists()) {
        material.maps.extend(map(slot, &info, lay, warnings)?);
    }
    let mode = json.get("alphaMode");
    material.standard.blend = match mode.text()?.unwrap_or("OPAQUE") {
        "OPAQUE" => BlendMode::Opaque,
        "MASK" => BlendMode::Cutout,
        "BLEND" => BlendMode::Blend,
        other => return Err(mode.blame(Error::unknown("mode", other, ["OPAQUE", "MASK", "BLEND"]))),
    };
    let transmission =
        json.extension("KHR_materials_transmission").get("transmissionFactor").number_or(0.0)?;
    if transmission > 0.0 {
        material.standard.blend = BlendMode::Blend;
        values.color.a *= 1.0 - CLEAREST * transmission.min(1.0);
    }
    material.standard.two_sided = json.get("doubleSided").is_true()?;
    material.standard.values = values;
    Ok(material)
}

fn opaque([red, green, blue]: [f32; 3]) -> Color {
    Color::linear(red, green, blue, 1.0)
}

/// The nearest metal and roughness to a specular colour and a gloss. With a map of those, it is no metal.
fn from_gloss(gloss: &Json, values: &mut StandardValues) -> Result {
    let diffuse = Vec4::from(gloss.get("diffuseFactor").numbers_or([1.0; 4])?);
    let specular = Vec3::from(gloss.get("specularFactor").numbers_or([1.0; 3])?);
    let has_map = gloss.get("specularGlossinessTexture").exists();
    // A metal reflects all its light sharply, and anything else nearly none of it.
    let sharp = (specular.max_element() - USUAL_REFLECTANCE).max(0.0);
    let all = sharp + diffuse.truncate().max_element().max(0.0) * (1.0 - specular.max_element()).max(0.0);
    let is_painted = has_map || gloss.get("diffuseTexture").exists();
    values.metallic = if is_painted || all == 0.0 { 0.0 } else { sharp / all };
    values.color = opaque(diffuse.truncate().lerp(specular, values.metallic).into()).with_alpha(diffuse.w);
    values.roughness =
        if has_map { 1.0 } else { 1.0 - gloss.get("glossinessFactor").number_or(1.0)?.clamp(0.0, 1.0) };
    Ok(())
}

fn map(slot: Slot, info: &Json, lay: TextureMap, warnings: &mut Vec<Error>) -> Result<Option<Map>> {
    let mut leave_out = |cause: &str, fix: &str| {
        warnings.push(info.blame(Error::new(format!("it is left out, since {cause}")).with_fix(fix)));
        Ok(None)
    };
    let texture = info.get("index").required(|it| it.follow("textures"))?;
    let holders =
        [texture.clone(), texture.extension("EXT_texture_webp"), texture.extension("MSFT_texture_dds")];
    let Some(source) = holders.iter().map(|holder| holder.get("source")).find(Json::exists) else {
        return leave_out("it has no picture that can be read", "export it as a PNG or a JPEG");
    };
    let transform = info.extension("KHR_texture_transform");
    let uv_set = transform.get("texCoord").whole()?.or(info.get("texCoord").whole()?).unwrap_or(0);
    if uv_set > 1 {
        return leave_out("a mesh keeps only two sets of UVs", "use the first or the second");
    }

    let sampler = texture.get("sampler").follow("samplers")?.unwrap_or_else(|| texture.get("sampler"));
    let wrap = |key: &str| -> Result<TextureWrap> {
        Ok(match sampler.get(key).whole()? {
            Some(33071) => TextureWrap::Clamp,
            Some(33648) => TextureWrap::Mirror,
            _ => TextureWrap::Repeat,
        })
    };
    let lay = TextureMap {
        scale: transform.get("scale").numbers_or([1.0; 2])?.into(),
        rotation: transform.get("rotation").number_or(0.0)?.to_degrees(),
        offset: transform.get("offset").numbers_or([0.0; 2])?.into(),
        uv_set: uv_set as u8,
        filter: (sampler.get("magFilter").whole()? == Some(9728)).then_some(TextureFilter::Nearest),
        wrap_u: wrap("wrapS")?,
        wrap_v: wrap("wrapT")?,
        ..lay
    };
    Ok(Some(Map { slot, picture: source.required(|it| it.index("images"))?, lay }))
}
