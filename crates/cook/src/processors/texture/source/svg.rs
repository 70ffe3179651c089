//! SVG, drawn by resvg with no system fonts and no access to the disk.

use std::io::Read;
use std::sync::Arc;

use parking_lot::Mutex;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::roxmltree::Error as XmlError;
use resvg::usvg::{
    self, Font, FontData, FontKey, FontStyle, ImageHrefResolver, ImageKind, Options, Resolvers,
};
use wigeon_assets::kinds::{Texture, TextureDesc};
use wigeon_core::data::{decode_text, edit_text};
use wigeon_core::math::{UVec2, Vec2};
use wigeon_core::{Error, Place, Result};

use super::{damaged, raster};
use crate::processors::texture::settings::TextureSettings;
use crate::uri::{percent_decode, percent_encode};
use crate::{Context, Mending};

/// The most text that an SVG may hold, once unzipped and with its entities written out.
const MAX_TEXT_BYTES: u64 = 64 << 20;
/// A file counts each time that it is named.
const MAX_LINKED_BYTES: usize = 256 << 20;
/// Drawing recurses once for each level of nesting.
const MAX_DEPTH: u32 = 128;

pub(super) fn read(settings: &TextureSettings, context: &Context) -> Result<Texture> {
    let tree = parse(context)?;
    let document = Vec2::new(tree.size().width(), tree.size().height());
    let mut drawn = document * settings.scale;
    if let Some(limit) = settings.max_size.filter(|_| !settings.cube && settings.layers == 1) {
        // Drawing smaller is sharper and cheaper than shrinking afterwards.
        drawn *= (limit as f32 / drawn.max_element()).min(1.0);
    }
    let whole = |size: Vec2| size.round().as_uvec2().max(UVec2::ONE);
    let desc = TextureDesc { stored_size: whole(drawn), ..TextureDesc::new(whole(document)) };
    desc.validate()?;

    let UVec2 { x: width, y: height } = desc.stored_size;
    let mut pixmap = Pixmap::new(width, height).ok_or_else(|| damaged("SVG", "it has no area"))?;
    let scale = desc.stored_size.as_vec2() / document;
    resvg::render(&tree, Transform::from_scale(scale.x, scale.y), &mut pixmap.as_mut());
    Texture::new(desc, pixmap.take_demultiplied())
}

fn parse(context: &Context) -> Result<usvg::Tree> {
    let text = text_of(context.source())?;
    // usvg skips a picture that it cannot have and only logs it, so keep the reasons.
    let problem = Mutex::new(None);
    let or_note = |picture: Result<ImageKind>| picture.map_err(|error| *problem.lock() = Some(error)).ok();
    let files = read_linked_files(&text, context)?;
    let resolvers = Resolvers {
        image_href: ImageHrefResolver {
            resolve_data: Box::new(|_, bytes, options, resolvers| {
                or_note(picture(bytes, "an embedded picture", options, resolvers))
            }),
            resolve_string: Box::new(|href, options, resolvers| {
                let bytes = files.iter().find(|file| file.0 == href)?.1.clone();
                or_note(picture(bytes, href, options, resolvers))
            }),
        },
        font: &BuiltInFonts,
    };
    let options = Options { max_depth: MAX_DEPTH, ..Options::default() };
    let tree = usvg::Tree::from_str(&text, &options, &resolvers).map_err(|error| explain(error, &text))?;
    drop(resolvers);
    problem.into_inner().map_or(Ok(tree), Err)
}

fn text_of(bytes: &[u8]) -> Result<String> {
    let mut unzipped = Vec::new();
    let bytes = if bytes.starts_with(&[0x1f, 0x8b]) {
        let mut zipped = flate2::read::GzDecoder::new(bytes).take(MAX_TEXT_BYTES + 1);
        zipped.read_to_end(&mut unzipped).map_err(|error| damaged("SVGZ", error))?;
        &unzipped
    } else {
        bytes
    };
    let text = decode_text(bytes);
    if bytes.len() as u64 + text.as_deref().map_or(0, entity_bytes) > MAX_TEXT_BYTES {
        return Err(Error::new("this SVG holds more than 64 MiB of text").with_fix("export it as a PNG"));
    }
    Ok(text?.into())
}

/// The most that the entities which a document declares can add to it.
fn entity_bytes(text: &str) -> u64 {
    /// How many references the XML reader lets one reference lead to.
    const MOST_NESTED: u64 = 256;
    let values = text.split("<!ENTITY").skip(1).map(|declaration| {
        let quoted = declaration.match_indices(['"', '\'']).next();
        quoted
            .and_then(|(at, quote)| declaration[at + 1..].split_once(quote))
            .map_or(text, |(value, _)| value)
    });
    let longest = values.clone().map(str::len).max().unwrap_or(0) as u64;
    let nested = if values.clone().any(|value| value.contains('&')) { MOST_NESTED } else { 1 };
    longest * nested * text.matches('&').count() as u64
}

/// Reads each file that an `image` or `feImage` names, so that errors can give the element's place.
fn read_linked_files(text: &str, context: &Context) -> Result<Vec<(String, Arc<Vec<u8>>)>> {
    let options = usvg::roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let xml = usvg::roxmltree::Document::parse_with_options(text, options)
        .map_err(|error| explain(error.into(), text))?;
    let (mut files, mut linked_bytes) = (Vec::new(), 0);
    for element in xml.descendants().filter(|node| matches!(node.tag_name().name(), "image" | "feImage")) {
        let links = element.attributes().filter(|attribute| attribute.name() == "href");
        for href in links
            .map(|link| link.value())
            .filter(|href| !href.trim_start().starts_with("data:") && !href.starts_with('#'))
        {
            let bytes = if href.contains(':') {
                Err(Error::new(format!("\"{href}\" lies outside the project"))
                    .with_fix("embed it, or give a relative path"))
            } else {
                context.path().sibling(&percent_decode(href)).and_then(|path| context.read(&path))
            };
            linked_bytes += bytes.as_ref().map_or(0, Vec::len);
            let place = || place_of(xml.text_pos_at(element.range().start));
            if linked_bytes > MAX_LINKED_BYTES {
                let cause = format!("its links lead to more than {} MiB of pictures", MAX_LINKED_BYTES >> 20);
                return Err(Error::new(cause).with_fix("export it as a PNG").at(place()));
            }
            files.push((href.to_owned(), Arc::new(bytes.map_err(|error| linked(href, &error).at(place()))?)));
        }
    }
    Ok(files)
}

/// Keeps the links to other pictures true when files move.
pub(crate) fn mend_links(file: &Mending) -> Result<Option<Vec<u8>>> {
    let bytes = file.source()?;
    let text = text_of(&bytes)?;
    let options = usvg::roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let xml = usvg::roxmltree::Document::parse_with_options(&text, options)
        .map_err(|error| explain(error.into(), &text))?;
    let pictures = xml.descendants().filter(|node| matches!(node.tag_name().name(), "image" | "feImage"));
    let links =
        pictures.flat_map(|element| element.attributes()).filter(|attribute| attribute.name() == "href");
    let mend = |link: usvg::roxmltree::Attribute| {
        let old = percent_decode(link.value());
        let new = file.new_relative_path(&old).filter(|new| *new != old)?;
        Some((link.range_value(), percent_encode(&new)))
    };
    let edits: Vec<_> = links.filter_map(mend).collect();
    if !edits.is_empty() && bytes.starts_with(&[0x1f, 0x8b]) {
        return Err(Error::new("it is compressed").with_fix("correct its links in a drawing program"));
    }
    (!edits.is_empty()).then(|| edit_text(&bytes, edits)).transpose()
}

fn linked(name: &str, error: &Error) -> Error {
    Error::new(format!("cannot use {name}: {}", error.cause()))
        .with_fix(error.fix().unwrap_or("mend or remove it"))
}

/// A picture inside the document. Rasters are decoded once here, to hold them to the usual limits.
fn picture(bytes: Arc<Vec<u8>>, name: &str, options: &Options, resolvers: &Resolvers) -> Result<ImageKind> {
    let format = image::guess_format(&bytes).ok();
    let kind = match format {
        Some(image::ImageFormat::Png) => ImageKind::PNG,
        Some(image::ImageFormat::Jpeg) => ImageKind::JPEG,
        Some(image::ImageFormat::WebP) => ImageKind::WEBP,
        _ => {
            let tree = text_of(&bytes)
                .ok()
                .and_then(|text| usvg::Tree::from_data_nested(text.as_bytes(), options, resolvers).ok());
            return tree.map(ImageKind::SVG).ok_or_else(|| {
                Error::new(format!("cannot use {name}: it is not a valid PNG, JPEG, WebP or SVG picture"))
                    .with_fix("export it again as one of those")
            });
        }
    };
    format.map(|format| raster::read(&bytes, format)).transpose().map_err(|error| linked(name, &error))?;
    Ok(kind(bytes))
}

fn explain(error: usvg::Error, text: &str) -> Error {
    match error {
        usvg::Error::ParsingFailed(XmlError::UnclosedRootNode | XmlError::UnexpectedEndOfStream) => {
            let (line, last) = (1..).zip(text.lines()).last().unwrap_or((1, ""));
            let end = Place { line, column: last.chars().count() as u32 + 1 };
            Error::new("the file ends before the drawing does")
                .with_fix("close its tags, or export it again")
                .at(end)
        }
        usvg::Error::ParsingFailed(error) => {
            let cause = error.to_string().replace(&format!(" at {}", error.pos()), "");
            Error::new(format!("this is not valid SVG: {cause}"))
                .with_fix("mend the markup")
                .at(place_of(error.pos()))
        }
        usvg::Error::InvalidSize => Error::new("this SVG has no size")
            .with_fix("give it a `width` and `height` above zero, or a `viewBox`"),
        other => damaged("SVG", other),
    }
}

fn place_of(position: usvg::roxmltree::TextPos) -> Place {
    Place { line: position.row, column: position.col }
}

/// Draws every family in Noto Sans. A machine's own fonts would make its packs differ.
struct BuiltInFonts;

impl usvg::FontResolver for BuiltInFonts {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        Some(FontKey(u64::from(font.weight() >= 600) + 2 * u64::from(font.style() != FontStyle::Normal)))
    }

    fn select_fallback(&self, _: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        let faces =
            [notosans::REGULAR_TTF, notosans::BOLD_TTF, notosans::ITALIC_TTF, notosans::BOLD_ITALIC_TTF];
        faces.get(key.0 as usize).map(|&face| FontData::new(face, 0))
    }
}
