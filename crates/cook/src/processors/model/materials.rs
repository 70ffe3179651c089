//! Writes a model's materials, and the pictures that are inside it.
//!
//! A picture in a file of its own stays that asset, so that a kit of a hundred models shares one
//! texture. The material's slot says what its texels mean.

use indexmap::IndexMap;
use wigeon_assets::kinds::{Texture, TextureAlpha, TextureDesc, TextureFilter, TextureFormat};
use wigeon_assets::{AssetPath, Handle};
use wigeon_core::math::UVec2;
use wigeon_core::{Error, Result, suggest};
use wigeon_model::{BlendMode, Material, StandardMaterial, StandardTextures, TextureMap};

use super::import::{self, Import, Map, Place, Slot};
use super::output::add_part;
use super::{ModelSettings, names, search};
use crate::Context;
use crate::processors::texture::{self, SourceColorSpace, TextureSettings};

pub(super) fn cook(
    import: &Import,
    settings: &ModelSettings,
    context: &mut Context,
) -> Result<Vec<Handle<Material>>> {
    let mut album = Album { import, found: vec![None; import.pictures.len()], prints: IndexMap::new() };
    let mut drafts = Vec::new();
    for material in &import.materials {
        let draft = album.draft(material, context);
        drafts.push(draft.map_err(|error| error.about(format_args!("material `{}`", material.name)))?);
    }

    let name = |print: &Print| (import.pictures[print.picture].name.clone(), [print.role.name().into()]);
    let names = names::unique(album.prints.keys().map(name).collect(), &[]);
    let mut prints = Vec::new();
    for ((print, lay), name) in album.prints.iter().zip(names) {
        let texture = album.develop(print, lay, settings, context)?;
        prints.push(add_part(context, &format!("{name}.texture"), texture.encode())?);
    }

    let finish = |(material, (mut standard, maps)): (&import::Material, Draft)| {
        for (Map { slot, lay, .. }, source) in maps {
            let source = match source {
                Source::Shared(path) => Handle::detached(path),
                Source::Print(print) => Handle::clone(&prints[print]),
            };
            *map_of(&mut standard.textures, slot) = TextureMap { source, ..lay };
        }
        add_part(context, &format!("{}.material", material.name), Material::from(standard).encode())
    };
    let mut materials: Vec<_> = import.materials.iter().zip(drafts).map(finish).collect::<Result<_>>()?;
    for (name, file) in &settings.replace_materials {
        let own = || import.materials.iter().map(|material| material.name.as_str());
        let Some(at) = own().position(|own| own == name) else {
            // One rule may serve a whole kit, of which each file has only some of the materials.
            let is_listed = |own: &&str| settings.replace_materials.contains_key(*own);
            let left = own().filter(|own| !is_listed(own));
            if !own().any(|own| is_listed(&own)) || suggest(name, left).is_some() {
                context.warn(Error::unknown("material", name, own()).about("replace_materials"));
            }
            continue;
        };
        let path = file.path().map(|path| context.resolve(path)).transpose();
        materials[at] =
            path.map_err(|error| error.about("replace_materials"))?.map(Handle::detached).unwrap_or_default();
    }
    Ok(materials)
}

fn map_of(textures: &mut StandardTextures, slot: Slot) -> &mut TextureMap {
    match slot {
        Slot::Color | Slot::Opacity => &mut textures.color,
        Slot::Normal | Slot::Bump => &mut textures.normal,
        Slot::Occlusion => &mut textures.occlusion,
        Slot::Roughness => &mut textures.roughness,
        Slot::Metallic => &mut textures.metallic,
        Slot::Specular => &mut textures.specular,
        Slot::Emissive => &mut textures.emissive,
    }
}

/// A material, and what each of its maps shows.
type Draft = (StandardMaterial, Vec<(Map, Source)>);

enum Source {
    Shared(AssetPath),
    /// A position among the album's prints.
    Print(usize),
}

/// A picture that is cooked as a part of the model, for one use.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Print {
    picture: usize,
    role: Role,
    /// The picture whose opacity replaces this one's alpha. If that is itself, its colour is white.
    opacity: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    /// Its alpha hides nothing, so the colour under it must be kept.
    Solid,
    Blended,
    /// With the bits of its cutoff.
    Cutout(u32),
    Normals,
    Numbers,
}

impl Role {
    fn of(slot: Slot, material: &StandardMaterial) -> Self {
        match (slot, material.blend) {
            (Slot::Color | Slot::Opacity, BlendMode::Cutout) => {
                Self::Cutout(material.values.alpha_cutoff.to_bits())
            }
            (Slot::Color | Slot::Opacity, BlendMode::Blend | BlendMode::Add) => Self::Blended,
            (Slot::Color | Slot::Opacity | Slot::Emissive, _) => Self::Solid,
            (Slot::Normal | Slot::Bump, _) => Self::Normals,
            (Slot::Occlusion | Slot::Roughness | Slot::Metallic | Slot::Specular, _) => Self::Numbers,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Solid => "color",
            Self::Blended => "blend",
            Self::Cutout(_) => "cutout",
            Self::Normals => "normal",
            Self::Numbers => "linear",
        }
    }
}

#[derive(Clone)]
enum Found {
    Embedded,
    File(AssetPath),
    Missing,
}

/// The pictures of a model, each looked for when it is first used.
struct Album<'a> {
    import: &'a Import,
    found: Vec<Option<Found>>,
    /// With the way that each was first laid on a mesh.
    prints: IndexMap<Print, TextureMap>,
}

impl Album<'_> {
    fn draft(&mut self, material: &import::Material, context: &mut Context) -> Result<Draft> {
        let (mut standard, mut maps) = (material.standard.clone(), Vec::new());
        for map in &material.maps {
            if !matches!(self.find(map.picture, context)?, Found::Missing) && self.is_usable(map, context)? {
                maps.push(map.clone());
            }
        }

        let picture_in = |slot| maps.iter().find(|map| map.slot == slot).map(|map| map.picture);
        let (color, mut opacity) = (picture_in(Slot::Color), picture_in(Slot::Opacity));
        if let Some(picture) = opacity {
            let texture = self.texels(picture, context)?;
            // Exporters link a colour map's alpha whether or not it has any.
            let is_alpha = opacity == color || has_alpha(&texture);
            if standard.blend == BlendMode::Opaque {
                standard.blend =
                    blend_for(rgba(&texture).iter().map(|texel| texel[if is_alpha { 3 } else { 0 }]));
            }
            opacity.take_if(|_| Some(picture) == color);
            maps.retain(|map| map.slot != Slot::Opacity || color.is_none());
        }

        let with_source = |map: Map| {
            let opacity = opacity.filter(|_| matches!(map.slot, Slot::Color | Slot::Opacity));
            let source = match &self.found[map.picture] {
                Some(Found::File(path)) if opacity.is_none() && context.resolve(path).is_ok() => {
                    Source::Shared(path.clone())
                }
                _ => {
                    let print = Print { picture: map.picture, role: Role::of(map.slot, &standard), opacity };
                    let entry = self.prints.entry(print);
                    let position = entry.index();
                    entry.or_insert_with(|| map.lay.clone());
                    Source::Print(position)
                }
            };
            (map, source)
        };
        let maps = maps.into_iter().map(with_source).collect();
        Ok((standard, maps))
    }

    fn find(&mut self, picture: usize, context: &mut Context) -> Result<Found> {
        if let Some(found) = &self.found[picture] {
            return Ok(found.clone());
        }
        let found = match &self.import.pictures[picture].place {
            Place::Embedded(_) => Found::Embedded,
            Place::Required(written) => Found::File(search::find(written, context)?),
            Place::Remembered(written) => {
                search::find(written, context).map(Found::File).unwrap_or_else(|error| {
                    context.warn(error.about("a picture is left out"));
                    Found::Missing
                })
            }
        };
        Ok(self.found[picture].insert(found).clone())
    }

    /// A bump map is used if it holds normals. The engine does not shade by heights.
    fn is_usable(&self, map: &Map, context: &mut Context) -> Result<bool> {
        let is_grey = |&[red, green, blue, _]: &[u8; 4]| red.abs_diff(green).max(green.abs_diff(blue)) < 16;
        let holds_heights =
            map.slot == Slot::Bump && rgba(&self.texels(map.picture, context)?).iter().all(is_grey);
        if holds_heights {
            let cause = format!("the bump map `{}` is left out", self.import.pictures[map.picture].name);
            context.warn(Error::new(cause).with_fix("bake it to a normal map"));
        }
        Ok(!holds_heights)
    }

    fn decode(&self, picture: usize, context: &Context) -> Result<Texture> {
        let import::Picture { name, place } = &self.import.pictures[picture];
        let decoded = match (place, &self.found[picture]) {
            // TGA has no signature, so it is what nothing else is.
            (Place::Embedded(bytes), _) => texture::decode(bytes, ".tga"),
            (_, Some(Found::File(path))) => texture::decode(&context.read(path)?, path.as_str()),
            _ => unreachable!("only pictures that were found are decoded"),
        };
        decoded.map_err(|error| error.about(format_args!("picture `{name}`")))
    }

    /// A picture as bytes of red, green, blue and alpha.
    fn texels(&self, picture: usize, context: &Context) -> Result<Texture> {
        let texture = self.decode(picture, context)?.decompressed();
        if texture.desc().format == TextureFormat::Rgba8 && texture.desc().layers == 1 {
            return Ok(texture);
        }
        let cause = format!("picture `{}` has a high range or layers", self.import.pictures[picture].name);
        Err(Error::new(cause).with_fix("save it as a PNG"))
    }

    fn develop(
        &self,
        print: &Print,
        lay: &TextureMap,
        model: &ModelSettings,
        context: &mut Context,
    ) -> Result<Texture> {
        let source = match print.opacity {
            None => self.decode(print.picture, context)?,
            Some(opacity) if opacity == print.picture => with_opacity(None, &self.texels(opacity, context)?)?,
            Some(opacity) => {
                with_opacity(Some(&self.texels(print.picture, context)?), &self.texels(opacity, context)?)?
            }
        };
        let is_linear = matches!(print.role, Role::Normals | Role::Numbers);
        let cutoff = if let Role::Cutout(bits) = print.role { Some(f32::from_bits(bits)) } else { None };
        let settings = TextureSettings {
            compression: model.texture_compression,
            quality: model.texture_quality,
            max_size: model.texture_max_size,
            mipmaps: Some(true),
            color_space: if is_linear { SourceColorSpace::Linear } else { SourceColorSpace::Srgb },
            normal_map: print.role == Role::Normals,
            flip_green: print.role == Role::Normals && model.flip_green,
            alpha_is_data: matches!(print.role, Role::Solid | Role::Numbers),
            alpha_cutoff: cutoff.map(|cutoff| cutoff.clamp(0.01, 1.0)),
            mag_filter: lay.filter.unwrap_or(TextureFilter::Linear),
            wrap_u: lay.wrap_u,
            wrap_v: lay.wrap_v,
            ..TextureSettings::default()
        };
        texture::convert(source, &settings, context)
    }
}

fn rgba(texture: &Texture) -> &[[u8; 4]] {
    texture.level(0).bytes.as_chunks().0
}

fn has_alpha(texture: &Texture) -> bool {
    rgba(texture).iter().any(|texel| texel[3] < u8::MAX)
}

/// Leaves and fences are partly clear only at their edges, and sort and cast shadows better as cut-outs.
fn blend_for(opacities: impl Iterator<Item = u8>) -> BlendMode {
    let (mut clear, mut partial, mut solid) = (0_u64, 0_u64, 0_u64);
    for opacity in opacities {
        *match opacity {
            ..16 => &mut clear,
            16..240 => &mut partial,
            240.. => &mut solid,
        } += 1;
    }
    match (clear, partial) {
        (0, 0) => BlendMode::Opaque,
        _ if partial * 4 <= clear.min(solid) => BlendMode::Cutout,
        _ => BlendMode::Blend,
    }
}

/// `color`, or white, with the alpha of `opacity`, or its brightness if it has none.
fn with_opacity(color: Option<&Texture>, opacity: &Texture) -> Result<Texture> {
    let size = color.unwrap_or(opacity).stored_size();
    let (channel, from) = (if has_alpha(opacity) { 3 } else { 0 }, opacity.stored_size());
    let (colors, opacities) = (color.map(rgba), rgba(opacity));
    let texel = |at: u32| {
        let nearest = UVec2::new(at % size.x, at / size.x) * from / size;
        let [red, green, blue, _] = colors.map_or([u8::MAX; 4], |colors| colors[at as usize]);
        [red, green, blue, opacities[(nearest.y * from.x + nearest.x) as usize][channel]]
    };
    let texels: Vec<u8> = (0..size.element_product()).flat_map(texel).collect();
    Texture::new(TextureDesc { alpha: TextureAlpha::Straight, ..TextureDesc::new(size) }, texels)
}
