//! The cooked layout of a font.
//!
//! The atlas is a directory of bitmaps laid end to end, not a packed picture: the renderer copies
//! glyphs one by one into pages that they share with sprites.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use skrifa::Tag;
use wigeon_assets::layout::{Reader, Writer, damaged};
use wigeon_assets::{Asset, AssetKind, AssetPath, Bytes, Cooked, LoadContext};
use wigeon_core::Result;
use wigeon_core::math::Rect;

use crate::field::MAX_SIDE;
use crate::{Field, FieldSettings, Font, GlyphId};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Entry {
    id: u32,
    width: u32,
    height: u32,
    /// Left, bottom, right, top.
    quad: [f32; 4],
}

impl Font {
    /// The cooked form of this font with the given fields baked in, in whatever order they come.
    /// They must be this font's own, from [`generate`](Self::generate).
    #[doc(hidden)]
    pub fn encode(&self, fields: &[Field]) -> Cooked {
        let mut fields: Vec<_> = fields.iter().collect();
        fields.sort_by_key(|field| field.id);
        fields.dedup_by_key(|field| field.id);
        let entry = |&&Field { id, width, height, quad: Rect { min, max }, .. }: &&Field| Entry {
            id: id.0,
            width,
            height,
            quad: [min.x, min.y, max.x, max.y],
        };

        let mut writer = self.write_head("");
        writer.bytes(&self.file);
        writer.array(&fields.iter().map(entry).collect::<Vec<_>>());
        fields.iter().for_each(|field| writer.bytes(&field.texels));
        Cooked::new::<Self>(writer.finish())
    }

    /// The cooked form of an [instance](Self::instance), which borrows the file of the font at `whole`.
    #[doc(hidden)]
    pub fn encode_instance(&self, whole: &AssetPath) -> Cooked {
        Cooked::new::<Self>(self.write_head(whole.as_str()).finish())
    }

    fn write_head(&self, whole: &str) -> Writer {
        let mut writer = Writer::new();
        writer.u32(self.settings.resolution);
        writer.f32(self.settings.range);
        writer.count(self.variation.len());
        for (axis, value) in &self.variation {
            writer.value(&axis.to_be_bytes());
            writer.f32(*value);
        }
        writer.str(whole);
        writer
    }
}

struct Head {
    settings: FieldSettings,
    variation: Vec<(Tag, f32)>,
    whole: Option<AssetPath>,
}

fn read_head(reader: &mut Reader) -> Result<Head> {
    let settings = FieldSettings { resolution: reader.u32()?, range: reader.f32()? };
    settings.check().map_err(|_| damaged("its field settings are out of range"))?;
    let variation = (0..reader.count(8)?).map(|_| Ok((Tag::new(&reader.value()?), reader.f32()?)));
    let variation = variation.collect::<Result<_>>()?;
    let whole = Some(reader.str()?).filter(|path| !path.is_empty()).map(AssetPath::new).transpose()?;
    Ok(Head { settings, variation, whole })
}

/// The file inside the cooked font at `path`.
fn borrow_file(path: &AssetPath, context: &LoadContext) -> Result<Bytes> {
    let cooked = context.read(path)?;
    let mut reader = Reader::new(cooked.bytes);
    if (cooked.kind, cooked.version) != (Font::KIND, Font::VERSION) || read_head(&mut reader)?.whole.is_some()
    {
        return Err(damaged(format_args!("it is an instance of `{path}`, which is not a whole font")));
    }
    reader.bytes()
}

impl Asset for Font {
    const KIND: AssetKind = AssetKind::new("font");
    const VERSION: u32 = 2;

    fn decode(bytes: Bytes, context: &mut LoadContext) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        let Head { settings, variation, whole } = read_head(&mut reader)?;
        if let Some(whole) = whole {
            reader.finish()?;
            return Self::open(borrow_file(&whole, context)?, settings, variation);
        }
        let mut font = Self::open(reader.bytes()?, settings, variation)?;
        for &Entry { id, width, height, quad: [left, bottom, right, top] } in reader.array::<Entry>()?.iter()
        {
            let (id, texels) = (GlyphId(id), reader.bytes()?);
            let quad = Rect { min: Vec2::new(left, bottom), max: Vec2::new(right, top) };
            let is_sound = font.baked.last().is_none_or(|last| last.id < id)
                && [width, height].iter().all(|side| (1..=MAX_SIDE).contains(side))
                && texels.len() == (width * height * 4) as usize
                && (quad.max - quad.min).is_finite()
                && quad.min.cmplt(quad.max).all();
            if !is_sound {
                return Err(damaged(format_args!("the field of glyph {} makes no sense", id.0)));
            }
            font.baked.push(Field { id, width, height, quad, texels });
        }
        reader.finish()?;
        Ok(font)
    }
}
