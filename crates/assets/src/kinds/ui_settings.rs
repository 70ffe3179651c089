//! The `[text]` and `[ui]` tables of `wigeon.toml`.

use wigeon_core::data::FieldPath;
use wigeon_core::reflect::Reflect;

use super::GameSettings;

/// A game's languages and fonts.
#[derive(Clone, Debug, Default, PartialEq, Eq, Reflect)]
pub struct TextSettings {
    /// The paths of its string tables. Where two have one key, the later wins. Default: none.
    pub strings: Vec<String>,
    /// The language that it starts in. Default: the fallback language.
    pub language: String,
    /// Supplies what another language lacks. Default: each table's first.
    pub fallback_language: String,
    /// The paths of fonts that all text tries in turn for characters that its own lack. Default: none.
    pub fallback_fonts: Vec<String>,
}

/// How a game's widgets look, and how large they are.
#[derive(Clone, Debug, PartialEq, Eq, Reflect)]
pub struct UiSettings {
    /// The path of the theme. Default: none, the engine's own.
    pub theme: Option<String>,
    /// The window in which a unit of layout is one pixel. Default: 1280 by 720.
    #[reflect(range = 1..=16384, unit = "px")]
    pub reference_size: [u32; 2],
    /// Default: fit.
    pub scaling: UiScaling,
}

impl Default for UiSettings {
    fn default() -> Self {
        Self { theme: None, reference_size: [1280, 720], scaling: UiScaling::Fit }
    }
}

/// How widgets grow with the window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum UiScaling {
    /// As large as lets the reference size fit.
    #[default]
    Fit,
    /// The same, but by whole numbers, for pixel art.
    Whole,
    /// Only by the display's own scale, as a desktop program's do.
    Display,
}

impl GameSettings {
    /// The assets that `[text]` and `[ui]` name: each one's place in the file, its path, and its kind.
    #[doc(hidden)]
    pub fn named_assets(&self) -> Vec<(FieldPath, &str, &'static str)> {
        let mut named = Vec::new();
        let lists = [
            ("strings", &self.text.strings, "strings"),
            ("fallback_fonts", &self.text.fallback_fonts, "font"),
        ];
        for (key, paths, kind) in lists {
            let list = FieldPath::from_iter(["text", key]);
            named.extend(
                paths.iter().enumerate().map(|(index, path)| (list.child(index), path.as_str(), kind)),
            );
        }
        named.extend(
            self.ui.theme.as_deref().map(|path| (FieldPath::from_iter(["ui", "theme"]), path, "theme")),
        );
        named
    }
}
