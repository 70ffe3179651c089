//! Checks that a font file is whole and of a kind that can be drawn.

use std::fmt::Display;

use skrifa::instance::{Location, Size};
use skrifa::raw::TableProvider;
use skrifa::raw::tables::glyf::Glyph;
use skrifa::{FontRef, GlyphId, MetadataProvider};
use wigeon_core::{Error, Result};

use crate::Metrics;

pub(crate) fn damaged(cause: impl Display) -> Error {
    Error::new(format!("the font is damaged: {cause}")).with_fix("export or download it again")
}

pub(crate) fn open(file: &[u8]) -> Result<FontRef<'_>> {
    let refuse = |cause: &str, fix: &str| Err(Error::new(cause).with_fix(fix));
    match file {
        [] => return refuse("the file is empty", "export or download it again"),
        [b'w', b'O', b'F', b'F' | b'2', ..] => {
            return refuse("this is a web font (WOFF)", "convert it to TTF or OTF");
        }
        _ if [b"\0\x01\0\0", b"OTTO", b"true", b"ttcf"].iter().any(|magic| file.starts_with(*magic)) => {}
        _ => return refuse("this is not a TrueType or OpenType font", "save it as TTF or OTF"),
    }
    let font = FontRef::from_index(file, 0).map_err(|_| damaged("its list of tables is cut short"))?;
    let tables = font.table_directory().table_records();
    if tables.len() != usize::from(font.table_directory().num_tables()) {
        return Err(damaged("its list of tables is cut short"));
    }
    for table in tables {
        if u64::from(table.offset()) + u64::from(table.length()) > file.len() as u64 {
            return Err(damaged(format!("it is cut short, ending before its `{}` table does", table.tag())));
        }
    }
    let required = [
        ("head", font.head().is_ok_and(|head| (16..=16_384).contains(&head.units_per_em()))),
        ("maxp", font.maxp().is_ok_and(|maxp| maxp.num_glyphs() > 0)),
        ("hhea", font.hhea().is_ok()),
        ("hmtx", font.hmtx().is_ok()),
        ("cmap", font.charmap().has_map()),
    ];
    if let Some((table, _)) = required.iter().find(|(_, is_sound)| !is_sound) {
        return Err(damaged(format!("its `{table}` table is missing or cannot be read")));
    }
    if font.outline_glyphs().format().is_none() {
        if font.bitmap_strikes().is_empty() {
            return Err(damaged("its outlines are missing or cannot be read"));
        }
        return refuse("the font has only bitmaps, as emoji fonts do", "use a font with outlines");
    }
    Ok(font)
}

/// Whether a TrueType glyph claims more contours than its bytes hold. skrifa draws that as a blank.
pub(crate) fn overruns(font: &FontRef<'_>, id: GlyphId) -> bool {
    let (Ok(places), Ok(outlines)) = (font.loca(None), font.glyf()) else { return false };
    let Ok(Some(Glyph::Simple(glyph))) = places.get_glyf(id, &outlines) else { return false };
    glyph.end_pts_of_contours().len() != glyph.number_of_contours() as usize
}

pub(crate) fn metrics(font: &FontRef<'_>, location: &Location) -> Metrics {
    let metrics = font.metrics(Size::unscaled(), location);
    let em = f32::from(metrics.units_per_em);
    // Home-made fonts often give the descent the wrong sign, or give no measures at all.
    let (ascent, descent) =
        if metrics.ascent > 0.0 { (metrics.ascent / em, metrics.descent.abs() / em) } else { (0.9, 0.3) };
    let line_height = ascent + descent + metrics.leading.max(0.0) / em;
    // Some give an underline no thickness, and some a third of an em.
    let underline = metrics.underline.filter(|line| line.thickness > 0.0 && line.thickness <= 0.15 * em);
    let (underline_depth, underline_thickness) =
        underline.map_or((0.1, 0.05), |line| (line.offset.abs() / em, line.thickness / em));
    Metrics { ascent, descent, line_height, underline_depth, underline_thickness }
}
