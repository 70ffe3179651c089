//! Tests of fonts, fields and layout.

mod carets;
mod fields;
mod files;
mod layout;
mod made_font;
mod raster;
mod scripts;
mod variable;
mod words;

use wigeon_text::{FieldSettings, Font};

fn open(file: &[u8]) -> Font {
    Font::new(file.to_vec(), FieldSettings::default()).unwrap()
}

fn noto() -> Font {
    open(notosans::REGULAR_TTF)
}

/// One of Debian's `fonts-noto-core`, such as `Arabic`. That for no script has ligatures, which [`noto`] lacks.
fn noto_for(script: &str) -> Font {
    let path = format!("/usr/share/fonts/truetype/noto/NotoSans{script}-Regular.ttf");
    open(&std::fs::read(path).expect("fonts-noto-core, which scripts/test installs"))
}
