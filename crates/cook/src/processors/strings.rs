//! String tables: a spreadsheet with a row for each key and a column for each language.

use std::collections::{BTreeMap, BTreeSet};

use wigeon_assets::Cooked;
use wigeon_core::data::decode_text;
use wigeon_core::{Error, Result};
use wigeon_text::{Strings, placeholders};

use super::data::sheet::{self, Row};
use crate::{Context, NoSettings, Processor};

const MOST_BYTES: usize = 32 << 20;
const MOST_LANGUAGES: usize = 256;
/// Keys times languages, so that a wide header over many empty rows cannot fill memory.
const MOST_CELLS: usize = 4_000_000;
/// How many keys a warning names.
const MOST_NAMED: usize = 5;

/// Cooks `.strings.csv` and `.strings.tsv` files to [`Strings`].
pub struct StringsProcessor;

impl Processor for StringsProcessor {
    type Settings = NoSettings;
    const NAME: &'static str = "strings";
    const VERSION: u32 = 2;

    fn endings(&self) -> &[&str] {
        &["strings.csv", "strings.tsv"]
    }

    fn cook(&self, _: &NoSettings, context: &mut Context) -> Result<Cooked> {
        if context.source().len() > MOST_BYTES {
            return Err(Error::new(format_args!("a string table can be at most {} MiB", MOST_BYTES >> 20))
                .with_fix("split it"));
        }
        let (mut rows, _) = sheet::rows(&decode_text(context.source())?)?;
        put_keys_first(&mut rows);
        rows.retain(|row| !row.cells[0].starts_with('#'));
        // The corner above the keys is often left blank.
        if let Some(header) = rows.iter_mut().find(|row| row.cells.len() > 1) {
            header.cells[0] = "key".into();
        }
        // A title above the header has one cell.
        let mut rows = rows.iter().skip_while(|row| row.cells.len() < 2);
        let header = rows.next().ok_or_else(|| no_languages("no line names any languages"))?;
        let (columns, rows) = (language_columns(header)?, rows.collect::<Vec<_>>());
        if columns.len() * rows.len() > MOST_CELLS {
            return Err(Error::new(format_args!("a string table can have at most {MOST_CELLS} cells"))
                .with_fix("split it"));
        }

        let cells = |row: &Row| {
            columns.iter().map(|&column| row.cells.get(column).cloned().unwrap_or_default()).collect()
        };
        let mut strings = Strings { languages: cells(header), rows: BTreeMap::new() };
        for row in &rows {
            check_row(row, header)?;
            let key = &row.cells[0];
            if strings.rows.insert(key.clone(), cells(row)).is_some() {
                let first = rows.iter().find(|other| other.cells[0] == *key).map_or(0, |first| first.line);
                return Err(row.blame(
                    Error::new(format_args!("line {first} has the key `{key}` too"))
                        .with_fix("rename or remove one"),
                ));
            }
        }
        warn_of_gaps(&strings, &rows, context);
        Ok(strings.encode())
    }
}

/// The keys are in the column that is called `key`, if one is.
fn put_keys_first(rows: &mut [Row]) {
    let Some(header) = rows.iter().position(|row| row.cells.len() > 1 && !row.cells[0].starts_with('#'))
    else {
        return;
    };
    let Some(column) = rows[header].cells.iter().position(|name| name.eq_ignore_ascii_case("key")) else {
        return;
    };
    for Row { cells, .. } in &mut rows[header..] {
        cells.resize(cells.len().max(column + 1), String::new());
        cells[..=column].rotate_right(1);
    }
}

fn no_languages(cause: impl std::fmt::Display) -> Error {
    Error::new(cause).with_fix("begin with a line such as `key,en,fr`")
}

/// Every column but the keys' and those that hold notes for translators.
fn language_columns(header: &Row) -> Result<Vec<usize>> {
    const NOTES: [&str; 8] =
        ["comment", "comments", "context", "description", "note", "notes", "remarks", "status"];
    let mut columns = Vec::<usize>::new();
    for (column, name) in header.cells.iter().enumerate().skip(1) {
        if name.is_empty() || name.starts_with(['_', '#']) || NOTES.contains(&name.to_lowercase().as_str()) {
            continue;
        }
        if columns.iter().any(|&other| Strings::is_same_language(&header.cells[other], name)) {
            return Err(header
                .blame(Error::new(format_args!("two columns are called `{name}`")).with_fix("rename one")));
        }
        if columns.len() == MOST_LANGUAGES {
            return Err(
                header.blame(Error::new(format_args!("a table can have at most {MOST_LANGUAGES} languages")))
            );
        }
        columns.push(column);
    }
    if columns.is_empty() {
        Err(header.blame(no_languages("this line names no languages")))
    } else {
        Ok(columns)
    }
}

fn check_row(row: &Row, header: &Row) -> Result {
    if row.cells[0].is_empty() {
        return Err(row.blame(
            Error::new("this row has no key")
                .with_fix("give it one, in the first column or that called `key`"),
        ));
    }
    row.check_within(header)
}

/// One warning of each kind for each language, at the first row that it is about.
fn warn_of_gaps(strings: &Strings, rows: &[&Row], context: &mut Context) {
    let first = &strings.languages[0];
    let names = |row: &Row, language| {
        Some(placeholders(strings.get(&row.cells[0], language)?).collect::<BTreeSet<_>>())
    };
    for language in &strings.languages {
        let mut warn = |is_faulty: &dyn Fn(&Row) -> bool, cause: &str, fix: &str| {
            let faulty: Vec<_> = rows.iter().filter(|row| is_faulty(row)).collect();
            let keys: Vec<_> = faulty.iter().take(MOST_NAMED).map(|row| row.cells[0].as_str()).collect();
            let more = if faulty.len() > keys.len() {
                format!(" and {} more", faulty.len() - keys.len())
            } else {
                String::new()
            };
            if let Some(row) = faulty.first() {
                context.warn(
                    row.blame(
                        Error::new(format_args!("`{language}` {cause} `{}`{more}", keys.join("`, `")))
                            .with_fix(fix),
                    ),
                );
            }
        };
        warn(
            &|row| names(row, language).is_none(),
            "has no text for",
            "fill them in, or the fallback language is shown",
        );
        let differs = |row: &Row| {
            names(row, language).zip(names(row, first)).is_some_and(|(ours, theirs)| ours != theirs)
        };
        warn(&differs, &format!("has other placeholders than `{first}` in"), "keep each `{name}` as it is");
    }
}
