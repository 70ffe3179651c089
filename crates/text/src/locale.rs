//! The language that a game speaks, and the fonts that all its text can use.

use std::sync::Arc;

use wigeon_assets::kinds::TextSettings;
use wigeon_assets::{AnyHandle, Assets, Handle, Status};
use wigeon_core::reflect::Reflect;
use wigeon_core::{Error, Result};

use crate::strings::{fill, is_mixed};
use crate::{Font, Strings, Values};

/// The font of text that names none, and the last that is tried for a character.
pub const FONT_PATH: &str = "engine/font.ttf";
/// Its bold.
pub const BOLD_FONT_PATH: &str = "engine/font-bold.ttf";

/// What all of a game's text has in common. It is part of the simulation.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Locale {
    language: String,
    fallback_language: String,
    tables: Vec<Handle<Strings>>,
    pub(crate) fallback_fonts: Vec<Handle<Font>>,
    pub(crate) font: Handle<Font>,
    pub(crate) bold_font: Handle<Font>,
}

impl Locale {
    /// Loads what `settings` name. What fails to load is reported by `assets`, and passed over.
    pub fn new(settings: &TextSettings, assets: &Assets) -> Self {
        let mut locale = Self {
            language: settings.language.clone(),
            fallback_language: settings.fallback_language.clone(),
            tables: settings.strings.iter().map(|path| assets.request(path)).collect(),
            fallback_fonts: settings.fallback_fonts.iter().map(|path| assets.request(path)).collect(),
            font: assets.request(FONT_PATH),
            bold_font: assets.request(BOLD_FONT_PATH),
        };
        locale.wait(assets);
        if locale.language.is_empty() {
            let first = Some(settings.fallback_language.clone()).filter(|it| !it.is_empty());
            locale.language =
                first.or_else(|| locale.languages(assets).into_iter().next()).unwrap_or_default();
        }
        locale
    }

    /// The language that is spoken now.
    pub fn language(&self) -> &str {
        &self.language
    }

    /// The languages of the string tables, in the order of their columns.
    pub fn languages(&self, assets: &Assets) -> Vec<String> {
        let mut all = Vec::<String>::new();
        for language in self.tables(assets).flat_map(|table| table.languages.clone()) {
            if !all.iter().any(|known| Strings::is_same_language(known, &language)) {
                all.push(language);
            }
        }
        all
    }

    /// Changes the language of every text that has a key.
    ///
    /// # Errors
    /// Unless a table has that language, or the one that it is a region of.
    pub fn set_language(&mut self, language: &str, assets: &Assets) -> Result {
        let known = self.languages(assets);
        let mut wider = std::iter::successors(Some(language), |name| Some(name.rsplit_once(['-', '_'])?.0));
        match wider.find_map(|name| known.iter().find(|known| Strings::is_same_language(known, name))) {
            Some(found) => self.language.clone_from(found),
            None if known.is_empty() => {
                return Err(Error::new("the game has no string tables")
                    .with_fix("list them as `strings` under [text] in wigeon.toml"));
            }
            None => return Err(Error::unknown("language", language, known.iter().map(String::as_str))),
        }
        Ok(())
    }

    /// The text for `key`, with its placeholders filled in. An unknown key stands for itself, with a warning.
    pub fn translate(&self, key: &str, values: &Values, assets: &Assets) -> String {
        let mut text = String::new();
        self.translate_into(key, values, assets, &mut text);
        text
    }

    /// Appends what [`translate`](Self::translate) would give.
    pub fn translate_into(&self, key: &str, values: &Values, assets: &Assets, out: &mut String) {
        self.with_template(key, assets, |template| fill(template, values, is_mixed(template, values), out));
    }

    /// The text for `key` as it is written, if any language has one.
    pub fn find(&self, key: &str, assets: &Assets) -> Option<String> {
        self.look_up(key, assets, str::to_owned)
    }

    /// The engine's bold font.
    pub fn bold_font(&self) -> &Handle<Font> {
        &self.bold_font
    }

    pub(crate) fn with_template(&self, key: &str, assets: &Assets, mut take: impl FnMut(&str)) {
        if self.look_up(key, assets, &mut take).is_none() {
            Error::new(format_args!("no string table has a text for `{key}`"))
                .with_fix("add it to one that is listed under [text] in wigeon.toml")
                .warn_once();
            take(key);
        }
    }

    fn look_up<T>(&self, key: &str, assets: &Assets, mut take: impl FnMut(&str) -> T) -> Option<T> {
        [Some(&self.language), Some(&self.fallback_language), None].into_iter().find_map(|language| {
            self.tables(assets)
                .rev()
                .find_map(|table| table.get(key, language.or(table.languages.first())?).map(&mut take))
        })
    }

    fn tables(&self, assets: &Assets) -> impl DoubleEndedIterator<Item = Arc<Strings>> {
        self.tables.iter().filter_map(|table| assets.get(table))
    }

    /// Blocks until all that it names has loaded or failed, as after a snapshot is restored.
    #[doc(hidden)]
    pub fn wait(&self, assets: &Assets) {
        let fonts = self.fallback_fonts.iter().chain([&self.font, &self.bold_font]);
        fonts.for_each(|font| wait_for(font, assets));
        self.tables.iter().for_each(|table| wait_for(table, assets));
    }
}

/// The store reports a failure.
pub(crate) fn wait_for(handle: &AnyHandle, assets: &Assets) {
    if assets.status(handle) == Status::Loading {
        _ = assets.wait(handle);
    }
}
