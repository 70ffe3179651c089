//! Themes for widgets.

use wigeon_assets::{AssetPath, Cooked};
use wigeon_core::data::{FieldPath, Parsed, Value, edit_text, parse_json};
use wigeon_core::reflect::{Reflect, visit_references};
use wigeon_core::{Error, Result};
use wigeon_ui::Theme;

use crate::{Context, Mending, NoSettings, Processor};

const MOST_BYTES: usize = 1 << 20;

/// Cooks `.theme.json` files to [`Theme`].
pub struct ThemeProcessor;

impl Processor for ThemeProcessor {
    type Settings = NoSettings;
    const NAME: &'static str = "theme";
    const VERSION: u32 = 1;

    fn endings(&self) -> &[&str] {
        &["theme.json"]
    }

    fn cook(&self, _: &NoSettings, context: &mut Context) -> Result<Cooked> {
        if context.source().len() > MOST_BYTES {
            return Err(
                Error::new("a theme can be at most 1 MiB").with_fix("remove the styles that are not used")
            );
        }
        let file = parse_json(context.source())?;
        let theme: Theme = match file.read_format(Theme::FORMAT) {
            Ok(theme) => theme,
            Err(mut errors) => {
                let last = errors.pop().unwrap_or_else(|| Error::new("this is not a theme"));
                errors.into_iter().for_each(|error| context.error(error));
                return Err(last);
            }
        };
        for (at, path) in references(&file) {
            if let Err(error) = context.resolve(&path) {
                context.error(error.about(&at).at(file.place(&at)));
            }
        }
        Ok(theme.encode())
    }

    fn mend(&self, file: &Mending) -> Result<Option<Vec<u8>>> {
        let source = file.source()?;
        let parsed = parse_json(&source)?;
        let edit = |(at, path): (FieldPath, AssetPath)| {
            Some((parsed.span(&at)?, Value::from(file.new_path(&path)?.as_str()).to_string()))
        };
        let edits: Vec<_> = references(&parsed).into_iter().filter_map(edit).collect();
        if edits.is_empty() { Ok(None) } else { edit_text(&source, edits).map(Some) }
    }
}

/// The fonts and pictures that it names.
fn references(file: &Parsed) -> Vec<(FieldPath, AssetPath)> {
    let mut found = Vec::new();
    visit_references(&mut file.value.clone(), Theme::type_info(), |_, name, at| {
        found.extend(AssetPath::new(name).ok().map(|path| (at.clone(), path)));
    });
    found
}
