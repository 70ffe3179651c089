//! Languages, and measuring text.

use wigeon_core::Result;
use wigeon_core::math::{Rect, Vec2};
use wigeon_render::Text;
use wigeon_scene::api::{Api, Host, Str};
use wigeon_text::{Block, Locale, Values, escape_markup};

/// What a byte of text takes from a script's budget.
const WORK_OF_SHAPING: usize = 16;

fn lay_out(host: &mut Host, text: &Text) -> Result<Block> {
    let block = text.lay_out(host.assets, host.get()?);
    host.work += WORK_OF_SHAPING * block.text().len();
    Ok(block)
}

pub(super) fn register(api: &mut Api) {
    api.library(
        "text",
        "Languages, and measuring. `fields` is a `Text`, or some of its fields; places are from its entity.",
    )
    .function(
        "text.translate(key, values)",
        "The string tables' text for a key, with each `{name}` filled in from `values`.",
        |host: &mut Host, key: Str, values: Option<Values>| {
            let mut text = Str::default();
            host.get::<Locale>()?.translate_into(&key, &values.unwrap_or_default(), host.assets, &mut text);
            Ok(text)
        },
    )
    .function("text.language()", "The language that is spoken now.", |host: &mut Host| {
        Ok(host.get::<Locale>()?.language().to_owned())
    })
    .function("text.languages()", "The languages of the string tables.", |host: &mut Host| {
        Ok(host.get::<Locale>()?.languages(host.assets))
    })
    .function(
        "text.set_language(language)",
        "Changes every text and widget that has a key.",
        |host: &mut Host, language: String| {
            let assets = host.assets;
            host.get_mut::<Locale>()?.set_language(&language, assets)
        },
    )
    .function(
        "text.escape(words)",
        "The words, written so that markup shows them as they are.",
        |_: &mut Host, words: String| Ok(escape_markup(&words)),
    )
    .function(
        "text.measure(fields)",
        "The width and height of a text's box.",
        |host: &mut Host, text: Text| lay_out(host, &text).map(|block| block.layout().size() * text.size),
    )
    .function(
        "text.caret(fields, offset)",
        "The caret after this many bytes of what is shown: a box with no width.",
        |host: &mut Host, text: Text, offset: usize| {
            let block = lay_out(host, &text)?;
            let (caret, corner) = (block.layout().caret(block.text(), offset), text.corner(&block));
            Ok(Rect { min: corner + caret.min * text.size, max: corner + caret.max * text.size })
        },
    )
    .function(
        "text.offset_at(fields, point)",
        "How many bytes of what is shown come before the caret that is nearest to a point.",
        |host: &mut Host, text: Text, point: Vec2| {
            lay_out(host, &text).map(|block| {
                block.layout().offset_at(block.text(), (point - text.corner(&block)) / text.size)
            })
        },
    );
}
