//! TrueType and OpenType fonts: checks the file, keeps it, and bakes the fields of common glyphs.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use wigeon_assets::Cooked;
use wigeon_core::reflect::Reflect;
use wigeon_core::{Error, Result};
use wigeon_text::{FieldSettings, Font, GlyphId, Instance, Layout, LayoutOptions};

use crate::{Context, Processor};

/// The most megabytes of fields in one font, counting each glyph as a full em square.
const MAX_MEGABYTES: f32 = 512.0;
/// The most instances that a font's own list of them makes parts for.
const MOST_NAMED_INSTANCES: usize = 512;

/// Cooks `.ttf` and `.otf` files.
pub struct FontProcessor;

/// How a font is cooked. A glyph that is not baked is still drawn: the game makes it on first use.
#[derive(Clone, Debug, Reflect)]
pub struct FontSettings {
    /// Which glyphs to bake. Default: `latin`.
    pub bake: Bake,
    /// More text whose glyphs are baked. Default: none.
    pub characters: String,
    /// Texels to the em, 16 to 256. Raise it for hairlines shown very large. Default: 64.
    #[reflect(range = 16..=256)]
    pub resolution: u32,
    /// Ems that outlines and shadows can reach beyond a glyph, 0.05 to 0.5. Default: 0.16.
    #[reflect(range = 0.05..=0.5)]
    pub range: f32,
    /// Of a variable font: the named instance that the file's own path stands for. Default: none.
    pub instance: Option<String>,
    /// Values for its axes, such as `wght`, over those of `instance`. Default: none.
    pub axes: Instance,
    /// Further instances, each a part `<font>#<name>`, beside those that the font names. Default: none.
    pub instances: BTreeMap<String, Instance>,
}

impl Default for FontSettings {
    fn default() -> Self {
        let FieldSettings { resolution, range } = FieldSettings::default();
        let (characters, instance, axes, instances) = Default::default();
        Self { bake: Bake::Latin, characters, resolution, range, instance, axes, instances }
    }
}

/// A set of glyphs to bake.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum Bake {
    /// Only those of `characters`.
    None,
    /// Printable ASCII.
    Ascii,
    /// ASCII, Latin-1 and common punctuation.
    #[default]
    Latin,
    /// Every glyph in the font.
    All,
}

impl Processor for FontProcessor {
    type Settings = FontSettings;
    const NAME: &'static str = "font";
    const VERSION: u32 = 3;

    fn endings(&self) -> &[&str] {
        &["ttf", "otf"]
    }

    fn cook(&self, settings: &FontSettings, context: &mut Context) -> Result<Cooked> {
        let FontSettings { resolution, range, .. } = *settings;
        let font = Font::new(context.source(), FieldSettings { resolution, range })?;
        let font = choose_instances(&font, settings, context)?;
        if let Some(error) = font.broken_glyphs().next() {
            return Err(error);
        }
        let lacking: BTreeSet<char> = settings.characters.chars().filter(|&c| lacks(&font, c)).collect();
        if !lacking.is_empty() {
            let examples: String = lacking.iter().take(20).collect();
            let cause = format!("the font lacks {} of `characters`, such as {examples:?}", lacking.len());
            context.warn(Error::new(cause).with_fix("remove them, or use a font that has them"));
        }

        let glyphs = choose_glyphs(&font, settings);
        let side = resolution as f32 + 2.0 * font.range_texels();
        let megabytes = glyphs.len() as f32 * side * side * 4.0 / 1e6;
        if megabytes > MAX_MEGABYTES {
            let cause =
                format!("its fields would take about {megabytes:.0} MB, and the limit is {MAX_MEGABYTES}");
            return Err(Error::new(cause).with_fix("`bake` fewer glyphs, or lower `resolution`"));
        }
        let generated: Vec<_> = glyphs.into_par_iter().map(|id| font.generate(id)).collect();
        let (mut fields, mut refusals) = (Vec::new(), Vec::new());
        for result in generated {
            match result {
                Ok(field) => fields.extend(field),
                Err(error) => refusals.push(error),
            }
        }
        // The rest of the font is of use; the game draws a box for each of these.
        refusals.into_iter().take(8).for_each(|refusal| context.warn(refusal));
        Ok(font.encode(&fields))
    }
}

/// Adds a part for each instance, and gives the one that the file itself stands for.
fn choose_instances(font: &Font, settings: &FontSettings, context: &mut Context) -> Result<Font> {
    let named = font.named_instances().take(MOST_NAMED_INSTANCES).filter(|(name, _)| !name.trim().is_empty());
    let mut instances: BTreeMap<_, _> =
        named.map(|(name, axes)| (name.trim().replace(['/', '\\', '#'], "-"), axes)).collect();
    instances.extend(settings.instances.clone());
    for (name, axes) in &instances {
        let instance = font.instance(axes).map_err(|error| error.about(format_args!("instance `{name}`")))?;
        context.add_part(name, instance.encode_instance(context.path()))?;
    }
    let unknown = |name| Error::unknown("instance", name, instances.keys().map(String::as_str));
    let chosen = settings.instance.as_deref().map(|name| instances.get(name).ok_or_else(|| unknown(name)));
    let mut axes = chosen.transpose()?.cloned().unwrap_or_default();
    axes.extend(settings.axes.clone());
    font.instance(&axes).map_err(|error| error.about("axes"))
}

fn lacks(font: &Font, character: char) -> bool {
    !character.is_control() && font.glyph(character).is_none()
}

fn choose_glyphs(font: &Font, settings: &FontSettings) -> Vec<GlyphId> {
    let ascii = || (' '..='~').chain("\nff\nfi\nfl\nffi\nffl".chars());
    let preset: String = match settings.bake {
        Bake::None => String::new(),
        Bake::Ascii => ascii().collect(),
        Bake::Latin => ascii().chain('\u{a0}'..='ÿ').chain("ŒœŸ–—‘’‚“”„•…€™".chars()).collect(),
        Bake::All => return (0..font.glyphs()).map(GlyphId).collect(),
    };
    let text: String =
        [&preset, "\n", &settings.characters].concat().chars().filter(|&c| !lacks(font, c)).collect();
    // Shaping the text finds the ligatures and joined forms that no single character maps to.
    let shaped = Layout::new(font, &text, &LayoutOptions::default());
    let alone = text.chars().filter_map(|character| font.glyph(character));
    let all = shaped.glyphs().iter().map(|glyph| glyph.id).chain(alone).chain([GlyphId::MISSING]);
    all.collect::<BTreeSet<_>>().into_iter().collect()
}
