//! OBJ and its MTL libraries. They state no unit or axes, so they are taken for the engine's.

use std::borrow::Cow;
use std::ops::Range;

use ufbx::LoadOpts;
use wigeon_assets::Cooked;
use wigeon_assets::kinds::Blob;
use wigeon_core::data::{decode_text, edit_text, place_of};
use wigeon_core::{Error, Result};

use super::import::{Import, Place};
use super::{broken, fbx, search};
use crate::{Context, Mending, NoSettings, Processor};

pub(super) fn read(context: &mut Context) -> Result<Import> {
    let text = text_of(context.source());
    check(&text)?;
    let mut libraries = String::new();
    let mut folder = None;
    for name in library_names(&text).map(|name| &text[name]) {
        match search::find(name, context).and_then(|path| Ok((context.read(&path)?, path))) {
            Ok((bytes, path)) => {
                libraries.extend([&text_of(&bytes), "\n"]);
                folder.get_or_insert_with(|| search::route(context.path(), &path));
            }
            Err(error) => context.warn(error.about("its materials are left out")),
        }
    }

    let options = LoadOpts {
        file_format: ufbx::FileFormat::Obj,
        obj_mtl_data: libraries.as_bytes().into(),
        ..LoadOpts::default()
    };
    let mut import = fbx::convert(&*fbx::load(text.as_bytes(), options)?, context)?;
    if import.geometries.is_empty() {
        return Err(broken("it has no faces"));
    }
    // A library names pictures from its own folder.
    for picture in &mut import.pictures {
        if let (Place::Remembered(path), Some(folder)) = (&mut picture.place, &folder) {
            path.insert_str(0, folder);
        }
    }
    Ok(import)
}

/// Old tools write names and comments in any code page, which is no reason to refuse their numbers.
fn text_of(bytes: &[u8]) -> Cow<'_, str> {
    let text = decode_text(bytes).unwrap_or_else(|_| String::from_utf8_lossy(bytes));
    // ufbx ends lines only at a line feed.
    if text.contains('\n') { text } else { text.replace('\r', "\n").into() }
}

/// The first word of each line, and where the rest of that line is, without its comment.
fn statements(text: &str) -> impl Iterator<Item = (&str, Range<usize>)> {
    text.split(['\n', '\r']).filter_map(|line| {
        let (keyword, rest) = line.trim_start().split_once([' ', '\t'])?;
        let rest = rest.split_once(" #").map_or(rest, |(rest, _)| rest).trim();
        Some((keyword, range_of(rest, text)))
    })
}

/// Where `part`, which was cut from `text`, lies in it.
fn range_of(part: &str, text: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// A line may name several, and a name may have spaces in it.
fn library_names(text: &str) -> impl Iterator<Item = Range<usize>> {
    let lines = statements(text).filter(|(keyword, _)| *keyword == "mtllib").map(|(_, rest)| &text[rest]);
    let names =
        lines.flat_map(|line| line.split_inclusive(".mtl ")).map(|name| name.trim().trim_matches('"'));
    names.filter(|name| !name.is_empty()).map(|name| range_of(name, text))
}

/// Finds the faults that people make or meet, for which ufbx gives no line.
fn check(text: &str) -> Result {
    const LISTS: [(&str, &str); 3] = [("v", "vertex"), ("vt", "UV"), ("vn", "normal")];
    let mut totals = [0_i64; 3];
    for (keyword, _) in statements(text) {
        LISTS.iter().zip(&mut totals).for_each(|(list, total)| *total += i64::from(list.0 == keyword));
    }
    let mut part = None;
    for (keyword, rest) in statements(text) {
        let mut words = text[rest.clone()].split_whitespace();
        let fault = match keyword {
            "o" | "g" => {
                part = Some(&text[rest]);
                continue;
            }
            _ if text[rest.clone()].ends_with('\\') => None,
            "v" => {
                let is_number =
                    |word: Option<&str>| word.and_then(|it| it.parse().ok()).is_some_and(f32::is_finite);
                (!(0..3).all(|_| is_number(words.next()))).then(|| "a vertex needs three numbers".to_owned())
            }
            "f" => words.flat_map(|corner| corner.split('/').zip(LISTS.iter().zip(totals))).find_map(
                |(index, (list, total))| {
                    let is_absent =
                        |index: i64| (index == 0 && list.0 == "v") || index.saturating_abs() > total;
                    index
                        .parse()
                        .is_ok_and(is_absent)
                        .then(|| format!("a face names {} {index}, and the file has {total}", list.1))
                },
            ),
            _ => None,
        };
        if let Some(fault) = fault {
            let error = broken(fault).at(place_of(text, rest.start));
            return Err(part
                .into_iter()
                .fold(error, |error: Error, part| error.about(format_args!("mesh `{part}`"))));
        }
    }
    Ok(())
}

pub(super) fn mend(file: &Mending) -> Result<Option<Vec<u8>>> {
    mend_names(file, |text| library_names(text).collect())
}

/// Rewrites the relative paths that `find` finds. A file that is not Unicode is left as it is.
fn mend_names(file: &Mending, find: impl Fn(&str) -> Vec<Range<usize>>) -> Result<Option<Vec<u8>>> {
    let bytes = file.source()?;
    let Ok(text) = decode_text(&bytes) else { return Ok(None) };
    let edit = |name: Range<usize>| {
        let old = &text[name.clone()];
        Some((name, file.new_relative_path(old).filter(|new| new != old)?))
    };
    let edits: Vec<_> = find(&text).into_iter().filter_map(edit).collect();
    (!edits.is_empty()).then(|| edit_text(&bytes, edits)).transpose()
}

/// Copies MTL files, which models read, and mends the pictures that they name when those move.
pub struct MtlProcessor;

impl Processor for MtlProcessor {
    type Settings = NoSettings;
    const NAME: &'static str = "mtl";
    const VERSION: u32 = 1;

    fn endings(&self) -> &[&str] {
        &["mtl"]
    }

    fn cook(&self, _: &NoSettings, context: &mut Context) -> Result<Cooked> {
        Ok(Cooked::new::<Blob>(context.source()))
    }

    fn mend(&self, file: &Mending) -> Result<Option<Vec<u8>>> {
        mend_names(file, |text| {
            let is_map =
                |keyword: &str| keyword.starts_with("map_") || ["bump", "disp", "norm"].contains(&keyword);
            // Options may come first, so the name is the longest end of the line that leads to a file.
            let name_in = |rest: Range<usize>| {
                let mut ends =
                    text[rest.clone()].split_whitespace().map(|word| range_of(word, text).start..rest.end);
                ends.find(|end| file.new_relative_path(&text[end.clone()]).is_some())
            };
            statements(text)
                .filter(|(keyword, _)| is_map(keyword))
                .filter_map(|(_, rest)| name_in(rest))
                .collect()
        })
    }
}
