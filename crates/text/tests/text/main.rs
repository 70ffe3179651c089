//! Tests of fonts, fields and layout.

mod fields;
mod files;
mod layout;
mod made_font;
mod raster;

use wigeon_text::{FieldSettings, Font};

fn open(file: &[u8]) -> Font {
    Font::new(file.to_vec(), FieldSettings::default()).unwrap()
}

fn noto() -> Font {
    open(notosans::REGULAR_TTF)
}
