//! OBJ and its MTL libraries. They state no unit or axes, so they are taken for the engine's.

use std::borrow::Cow;
use std::ops::Range;

use foldhash::HashSet;
use ufbx::LoadOpts;
use wigeon_assets::Cooked;
use wigeon_assets::kinds::Blob;
use wigeon_core::data::{decode_text, edit_text, place_of};
use wigeon_core::{Error, Result};

use super::import::Import;
use super::{broken, fbx, search};
use crate::{Context, Mending, NoSettings, Processor};

pub(super) fn read(context: &mut Context) -> Result<Import> {
    let text = text_of(context.source());
    check(&text)?;
    let (mut libraries, mut seen) = (String::new(), HashSet::default());
    for name in library_names(&text).map(|name| &text[name]).filter(|&name| seen.insert(name)) {
        match search::find(name, context).and_then(|path| Ok((context.read(&path)?, path))) {
            Ok((bytes, path)) => {
                add_library(&text_of(&bytes), &search::route(context.path(), &path), &mut libraries);
            }
            Err(error) => context.warn(error.about("its materials are left out")),
        }
    }

    let options = || LoadOpts {
        file_format: ufbx::FileFormat::Obj,
        obj_mtl_data: libraries.as_bytes().into(),
        ..LoadOpts::default()
    };
    let import = fbx::convert(&*fbx::load(text.as_bytes(), options)?, context)?;
    if import.geometries.is_empty() {
        return Err(broken("it has no faces"));
    }
    Ok(import)
}

/// A library names pictures from its own folder, so each name gains the `route` there.
fn add_library(text: &str, route: &str, libraries: &mut String) {
    let mut copied = 0;
    for statement in maps(text) {
        let name = range_of(fbx::after_options(&text[statement]).trim_start_matches('"'), text);
        if !name.is_empty() {
            libraries.extend([&text[copied..name.start], route]);
            copied = name.start;
        }
    }
    libraries.extend([&text[copied..], "\n"]);
}

/// Where the options and the file's name are, for each picture of a library.
fn maps(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_map = |keyword: &str| keyword.starts_with("map_") || ["bump", "disp", "norm"].contains(&keyword);
    statements(text).filter(move |(keyword, _)| is_map(keyword)).map(|(_, rest)| rest)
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

/// The lists that a face's corner points into: each one's keyword, and what it holds.
const LISTS: [(&str, &str); 3] = [("v", "vertex"), ("vt", "UV"), ("vn", "normal")];

/// How long each of those is, up to some line.
#[derive(Clone, Copy, Default)]
struct Counts([i64; 3]);

impl Counts {
    fn after(mut self, keyword: &str) -> Self {
        LISTS.iter().zip(&mut self.0).for_each(|(list, count)| *count += i64::from(list.0 == keyword));
        self
    }
}

/// What is wrong with a corner such as `4/1/2`. An index below zero counts back from its own line.
fn fault_in(corner: &str, so_far: Counts, totals: Counts) -> Option<String> {
    corner.split('/').zip(LISTS).enumerate().find_map(|(list, (written, (keyword, item)))| {
        let (before, total) = (so_far.0[list], totals.0[list]);
        match written.trim_end_matches(|it: char| !it.is_ascii_digit()).parse::<i64>() {
            Ok(0) | Err(_) if keyword != "v" => None,
            Ok(index @ ..0) => (index < -before)
                .then(|| format!("a face names {item} {index}, and the file has {before} before it")),
            Ok(index) => (index == 0 || index > total)
                .then(|| format!("a face names {item} {index}, and the file has {total}")),
            Err(_) => Some(format!("a face has `{corner}` where the number of a vertex should be")),
        }
    })
}

/// Finds the faults that people make or meet, for which ufbx gives no line.
fn check(text: &str) -> Result {
    let totals = statements(text).fold(Counts::default(), |counts, (keyword, _)| counts.after(keyword));
    let (mut part, mut so_far) = (None, Counts::default());
    for (keyword, rest) in statements(text) {
        so_far = so_far.after(keyword);
        let mut words = text[rest.clone()].split_whitespace().take_while(|word| !word.starts_with('#'));
        let is_finite = |word: &str| word.parse().is_ok_and(f32::is_finite);
        // A UV or a normal that is not a number is replaced. C writes those as `1.#IND` or `nan(ind)` too.
        let is_number = |word: &str| word.parse::<f32>().is_ok() || word.contains(['#', '(']);
        let mut lacks = |count, is_sound: &dyn Fn(&str) -> bool, fault: &str| {
            (!(0..count).all(|_| words.next().is_some_and(is_sound))).then(|| fault.to_owned())
        };
        let fault = match keyword {
            "o" | "g" => {
                part = Some(&text[rest]);
                continue;
            }
            _ if text[rest.clone()].ends_with('\\') => None,
            "v" => lacks(3, &is_finite, "a vertex needs three numbers"),
            "vt" => lacks(2, &is_number, "a UV needs two numbers"),
            "vn" => lacks(3, &is_number, "a normal needs three numbers"),
            "f" => words.find_map(|corner| fault_in(corner, so_far, totals)),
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
            // Options may come first, so the name is the longest end of the line that leads to a file.
            let name_in = |rest: Range<usize>| {
                let mut ends =
                    text[rest.clone()].split_whitespace().map(|word| range_of(word, text).start..rest.end);
                ends.find(|end| file.new_relative_path(&text[end.clone()]).is_some())
            };
            maps(text).filter_map(name_in).collect()
        })
    }
}
