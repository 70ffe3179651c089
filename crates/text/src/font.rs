//! The font asset: a font file, its metrics, and whichever fields the cook baked.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use parking_lot::Mutex;
use skrifa::instance::{Location, Size};
use skrifa::outline::{DrawSettings, OutlinePen, pen::NullPen};
use skrifa::{FontRef, MetadataProvider, Tag};
use wigeon_assets::Bytes;
use wigeon_core::{Error, Result};

use crate::field::Outline;
use crate::shape::Plans;
use crate::{Field, FieldSettings, sfnt};

/// Ems that a missing character takes up.
pub(crate) const PLACEHOLDER_ADVANCE: f32 = 0.6;
/// Text in the wrong script would otherwise fill the log.
const MAX_WARNINGS: usize = 32;

/// A glyph's index in its font.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GlyphId(pub u32);

impl GlyphId {
    /// Stands for any character that the font lacks. It is always drawn as a hollow box, because
    /// many fonts leave this glyph blank.
    pub const MISSING: Self = Self(0);
}

/// A font's vertical measures, in ems.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Metrics {
    /// How far a line reaches above its baseline.
    pub ascent: f32,
    /// How far a line reaches below its baseline; positive.
    pub descent: f32,
    /// From one baseline to the next.
    pub line_height: f32,
    /// How far the top of an underline lies below the baseline.
    pub underline_depth: f32,
    /// How thick an underline is.
    pub underline_thickness: f32,
}

/// A TrueType or OpenType font, ready to lay out and draw.
pub struct Font {
    pub(crate) file: Bytes,
    pub(crate) face: harfrust::Font,
    /// The axes that are not at their defaults, and the same as the font's tables want it.
    pub(crate) variation: Vec<(Tag, f32)>,
    pub(crate) location: Location,
    pub(crate) plans: Plans,
    pub(crate) settings: FieldSettings,
    pub(crate) metrics: Metrics,
    /// Sorted by glyph id.
    pub(crate) baked: Vec<Field>,
    warned: Mutex<BTreeSet<Warning>>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Warning {
    Missing(char),
    Broken(GlyphId),
}

impl Font {
    /// Opens the bytes of a `.ttf` or `.otf` file, with nothing baked.
    #[doc(hidden)]
    pub fn new(file: impl Into<Bytes>, settings: FieldSettings) -> Result<Self> {
        Self::open(file.into(), settings, Vec::new())
    }

    pub(crate) fn open(file: Bytes, settings: FieldSettings, variation: Vec<(Tag, f32)>) -> Result<Self> {
        settings.check()?;
        let tables = sfnt::open(&file)?;
        let location = tables.axes().location(variation.iter().copied());
        let metrics = sfnt::metrics(&tables, &location);
        let shared: Arc<dyn AsRef<[u8]> + Send + Sync> = Arc::new(file.clone());
        let face =
            harfrust::Font::new(shared, 0).ok_or_else(|| sfnt::damaged("its tables cannot be read"))?;
        let face = face.instance_builder().normalized_coords(location.coords().iter().copied()).build();
        let (plans, baked, warned) = Default::default();
        Ok(Self { file, face, variation, location, plans, settings, metrics, baked, warned })
    }

    /// The font's full name, such as "Noto Sans Bold".
    pub fn name(&self) -> String {
        let name = self.tables().localized_strings(skrifa::string::StringId::FULL_NAME).english_or_first();
        name.map_or_else(|| "unnamed".into(), |name| name.to_string())
    }

    /// How many glyphs the font has, baked or not.
    pub fn glyphs(&self) -> u32 {
        self.face.num_glyphs()
    }

    /// How many glyphs have a baked field.
    #[doc(hidden)]
    pub fn baked_glyphs(&self) -> usize {
        self.baked.len()
    }

    /// The size of the grid that the font was drawn on.
    #[doc(hidden)]
    pub fn units_per_em(&self) -> u16 {
        self.face.units_per_em()
    }

    /// Ascent, descent and line height.
    #[doc(hidden)]
    pub fn metrics(&self) -> Metrics {
        self.metrics
    }

    /// Texels to the em in this font's fields.
    #[doc(hidden)]
    pub fn resolution(&self) -> u32 {
        self.settings.resolution
    }

    /// Texels of distance that a field's alpha channel spans on each side of the outline.
    #[doc(hidden)]
    pub fn range_texels(&self) -> f32 {
        self.settings.range_texels()
    }

    /// The glyph for a character on its own, or `None` if the font lacks it.
    #[doc(hidden)]
    pub fn glyph(&self, character: char) -> Option<GlyphId> {
        self.tables()
            .charmap()
            .map(character)
            .map(|id| GlyphId(id.to_u32()))
            .filter(|&id| id != GlyphId::MISSING)
    }

    /// Every character that the font has, in order.
    pub fn characters(&self) -> impl Iterator<Item = char> {
        let mappings = self.tables().charmap().mappings();
        mappings.filter(|(_, id)| id.to_u32() != 0).filter_map(|(code, _)| char::from_u32(code))
    }

    /// A glyph's field, or `None` if it is blank like a space.
    ///
    /// One that was not baked is generated on every call, so keep it. A broken glyph gives the
    /// placeholder's field and warns once.
    #[doc(hidden)]
    pub fn field(&self, id: GlyphId) -> Option<Field> {
        if let Ok(index) = self.baked.binary_search_by_key(&id, |field| field.id) {
            return Some(self.baked[index].clone());
        }
        self.generate(id).unwrap_or_else(|error| {
            if self.is_news(Warning::Broken(id)) {
                log::warn!("font \"{}\": {error}", self.name());
            }
            self.placeholder(id).ok().flatten()
        })
    }

    /// Makes a glyph's field from its outline, or `None` if it is blank like a space.
    #[doc(hidden)]
    pub fn generate(&self, id: GlyphId) -> Result<Option<Field>> {
        if id == GlyphId::MISSING {
            return self.placeholder(id);
        }
        let mut outline = Outline::new(f64::from(self.resolution()) / f64::from(self.units_per_em()));
        self.draw(id, &mut outline)?;
        let field = Field::generate(id, outline, self.settings)?;
        if field.is_none() && self.tables().color_glyphs().get(id.0.into()).is_some() {
            return Err(Error::new(format!(
                "glyph {} is drawn only in colour, which is not supported",
                id.0
            ))
            .with_fix("use a one-colour font"));
        }
        Ok(field)
    }

    /// Reads every outline, and says what is wrong with each broken one.
    #[doc(hidden)]
    pub fn broken_glyphs(&self) -> impl Iterator<Item = Error> {
        (1..self.glyphs()).filter_map(|id| self.draw(GlyphId(id), &mut NullPen).err())
    }

    /// Warns once about the character at the start of `cluster` that shaping found no glyph for.
    pub(crate) fn report_missing(&self, cluster: &str) {
        // The first character may be a letter that is there, followed by a mark that is not.
        let lacking =
            cluster.chars().find(|&character| !character.is_control() && self.glyph(character).is_none());
        if let Some(character) = lacking.filter(|&character| self.is_news(Warning::Missing(character))) {
            let (name, code) = (self.name(), u32::from(character));
            log::warn!(
                "font \"{name}\" lacks {character:?} (U+{code:04X}), so a box is drawn; use a font that has it"
            );
        }
    }

    fn is_news(&self, warning: Warning) -> bool {
        let mut warned = self.warned.lock();
        warned.len() < MAX_WARNINGS && warned.insert(warning)
    }

    pub(crate) fn tables(&self) -> FontRef<'_> {
        FontRef::from_index(&self.file, 0).expect("the file was checked when it was opened")
    }

    fn draw(&self, id: GlyphId, pen: &mut impl OutlinePen) -> Result<()> {
        let broken = || sfnt::damaged(format!("the outline of glyph {} cannot be read", id.0));
        let (tables, id) = (self.tables(), id.0.into());
        let glyph =
            tables.outline_glyphs().get(id).filter(|_| !sfnt::overruns(&tables, id)).ok_or_else(broken)?;
        glyph.draw(DrawSettings::unhinted(Size::unscaled(), &self.location), pen).map_err(|_| broken())?;
        Ok(())
    }

    fn placeholder(&self, id: GlyphId) -> Result<Option<Field>> {
        let mut outline = Outline::new(f64::from(self.resolution()));
        // The second rectangle runs the other way round, which makes it a hole.
        for [from_x, from_y, to_x, to_y] in [[0.07, 0.0, 0.53, 0.7], [0.46, 0.07, 0.14, 0.63]] {
            outline.move_to(from_x, from_y);
            outline.line_to(to_x, from_y);
            outline.line_to(to_x, to_y);
            outline.line_to(from_x, to_y);
        }
        Field::generate(id, outline, self.settings)
    }
}

impl fmt::Debug for Font {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Font({:?}, {} of {} glyphs baked)", self.name(), self.baked.len(), self.glyphs())
    }
}
