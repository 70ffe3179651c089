//! The cooked layout of a font.
//!
//! The atlas is a directory of bitmaps laid end to end, not a packed picture: the renderer copies
//! glyphs one by one into pages that they share with sprites.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use wigeon_assets::layout::{Reader, Writer, damaged};
use wigeon_assets::{Asset, AssetKind, Bytes, Cooked, LoadContext};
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

        let mut writer = Writer::new();
        writer.u32(self.settings.resolution);
        writer.f32(self.settings.range);
        writer.bytes(&self.file);
        writer.array(&fields.iter().map(entry).collect::<Vec<_>>());
        fields.iter().for_each(|field| writer.bytes(&field.texels));
        Cooked::new::<Self>(writer.finish())
    }
}

impl Asset for Font {
    const KIND: AssetKind = AssetKind::new("font");
    const VERSION: u32 = 1;

    fn decode(bytes: Bytes, _: &mut LoadContext) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        let settings = FieldSettings { resolution: reader.u32()?, range: reader.f32()? };
        settings.check().map_err(|_| damaged("its field settings are out of range"))?;
        let mut font = Self::new(reader.bytes()?, settings)?;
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
