//! Finds the table in a CSV file: its delimiter, its header and its rows.

use wigeon_core::data::{Map, Value};
use wigeon_core::{Error, Place, Result};

use super::DataSettings;
use super::cells::{self, Column};
use crate::Context;

const MOST_COLUMNS: usize = 1000;
/// Each cell is stored with a copy of its column's name.
const MOST_NAME_BYTES: usize = 128 << 20;

pub(crate) struct Row {
    pub(crate) line: u32,
    /// Without the spaces around them, or the empty ones at the end.
    pub(crate) cells: Vec<String>,
}

impl Row {
    pub(crate) fn blame(&self, error: Error) -> Error {
        error.at(Place { line: self.line, column: 1 })
    }

    /// Refuses a cell in a column that `header` does not name.
    pub(crate) fn check_within(&self, header: &Self) -> Result {
        let is_stray = |(place, cell): &(usize, &String)| {
            !cell.is_empty() && header.cells.get(*place).is_none_or(String::is_empty)
        };
        let Some((place, cell)) = self.cells.iter().enumerate().find(is_stray) else { return Ok(()) };
        let cause =
            format!("`{cell:.40}` is in column {}, which line {} does not name", place + 1, header.line);
        Err(self.blame(Error::new(cause).with_fix("name the column, or quote a cell that has a delimiter")))
    }

    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }
}

/// The rows that have something in them, and the delimiter.
pub(crate) fn rows(text: &str) -> Result<(Vec<Row>, u8)> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    // Excel can name its delimiter on a line of its own.
    let (text, delimiter) = match text.as_bytes() {
        [b's', b'e', b'p', b'=', named @ ..0x80, b'\n', ..] => (&text[5..], *named),
        _ => (&text[..], delimiter(&text)),
    };
    Ok((split(text, delimiter).collect::<Result<_>>()?, delimiter))
}

/// A list of rows, each a map from the names of the columns. An empty cell is left out.
pub(super) fn read(text: &str, settings: &DataSettings, context: &mut Context) -> Result<Value> {
    let (rows, delimiter) = rows(text)?;
    let Some(first) = header(&rows, settings)? else { return Ok(Value::List(Vec::new())) };
    if first > 0 && settings.header_line.is_none() {
        let skipped = Error::new("this line is taken for the header, and those above it are left out");
        context.warn(rows[first].blame(skipped.with_fix("set `header_line` to say which it is")));
    }
    let (header, rows) = (&rows[first], &rows[first + 1..]);
    let columns = columns(header, rows, settings)?;
    let name_bytes =
        |column: &Column| column.name.len() * rows.iter().filter_map(|row| column.cell(row)).count();
    if columns.iter().map(name_bytes).sum::<usize>() > MOST_NAME_BYTES {
        let cause = format!(
            "the columns' names, once for each cell, come to more than {} MiB",
            MOST_NAME_BYTES >> 20
        );
        return Err(header.blame(Error::new(cause).with_fix("shorten them, or split the table")));
    }
    let mut maps = vec![Map::default(); rows.len()];
    let decimal = settings.decimal.map_or_else(|| cells::decimal(&columns, delimiter), Ok)?;
    for column in &columns {
        let read = column.reader(decimal, context);
        for (row, map) in rows.iter().zip(&mut maps) {
            map.extend(column.cell(row).map(|cell| (column.name.to_owned(), read(cell))));
        }
    }
    Ok(Value::list(maps))
}

/// The one that splits the first rows most evenly.
fn delimiter(text: &str) -> u8 {
    const SAMPLE: usize = 50;
    let evenness = |&delimiter: &u8| {
        let widths: Vec<_> = records(text, delimiter).take(SAMPLE).flatten().map(|row| row.len()).collect();
        let rows_of = |&width: &usize| (widths.iter().filter(|&&other| other == width).count(), width);
        widths.iter().filter(|&&width| width > 1).map(rows_of).max()
    };
    [b'|', b'\t', b';', b','].into_iter().max_by_key(evenness).unwrap_or(b',')
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = csv::Result<csv::StringRecord>> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes()).into_records()
}

/// The rows that have something in them.
fn split(text: &str, delimiter: u8) -> impl Iterator<Item = Result<Row>> {
    let row = move |record: csv::Result<csv::StringRecord>| {
        let record = record.map_err(Error::new)?;
        // A record's position is that of the empty lines before it.
        let (start, line) = record.position().map_or((0, 1), |at| (at.byte() as usize, at.line() as usize));
        let raw = text[start..].trim_start_matches('\n');
        let line = (line + text.len() - start - raw.len()) as u32;
        let mut cells: Vec<_> = record.iter().map(|cell| cell.trim().to_owned()).collect();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        let row = Row { line, cells };
        if has_stray_quote(raw, delimiter) {
            let error = Error::new("a quote is not closed, or does not begin and end its cell");
            return Err(row.blame(error.with_fix(r#"write the cell as "text", with "" for a quote in it"#)));
        }
        Ok(row)
    };
    records(text, delimiter).map(row).filter(|row| !row.as_ref().is_ok_and(|row| row.cells.is_empty()))
}

/// Of the row at the front of `raw`. The CSV reader takes any quoting, and would misread such a row.
fn has_stray_quote(raw: &str, delimiter: u8) -> bool {
    let (mut rest, ends) = (raw.as_bytes(), [delimiter, b'\n']);
    loop {
        let length = rest.iter().position(|byte| ends.contains(byte)).unwrap_or(rest.len());
        match rest[..length].trim_ascii_start() {
            [b'"', ..] if rest[0] != b'"' => return true,
            [b'"', ..] => {
                while let [b'"', inside @ ..] = rest {
                    let Some(close) = inside.iter().position(|&byte| byte == b'"') else { return true };
                    rest = &inside[close + 1..];
                }
                rest = &rest[rest.iter().take_while(|&&byte| byte == b' ').count()..];
            }
            _ => rest = &rest[length..],
        }
        match rest {
            [] | [b'\n', ..] => return false,
            [first, after @ ..] if *first == delimiter => rest = after,
            _ => return true,
        }
    }
}

/// The place of the header among the rows. Titles above it are narrower than the table.
fn header(rows: &[Row], settings: &DataSettings) -> Result<Option<usize>> {
    if let Some(line) = settings.header_line {
        let absent =
            || Error::new(format_args!("no row begins on line {line}")).with_fix("correct `header_line`");
        return rows.iter().position(|row| u64::from(row.line) == line).ok_or_else(absent).map(Some);
    }
    let mut widths: Vec<_> = rows.iter().map(Row::filled).collect();
    widths.sort_unstable();
    let usual = widths.get(widths.len() / 2).copied().unwrap_or_default();
    // One that lacks a single name is still the header, and is told so.
    Ok(rows.iter().position(|row| row.filled() >= usual.min((usual - 1).max(3))))
}

fn columns<'a>(header: &'a Row, rows: &'a [Row], settings: &DataSettings) -> Result<Vec<Column<'a>>> {
    let mut columns = Vec::<Column>::new();
    for (place, name) in header.cells.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
        if columns.iter().any(|column| column.name == name) {
            return Err(header
                .blame(Error::new(format_args!("two columns are called `{name}`")).with_fix("rename one")));
        }
        if columns.len() == MOST_COLUMNS {
            return Err(
                header.blame(Error::new(format_args!("a table can have at most {MOST_COLUMNS} columns")))
            );
        }
        columns.push(Column { name, place, rows, is_text: settings.text_columns.contains(name) });
    }
    if let Some(name) = settings.text_columns.iter().find(|&name| !header.cells.contains(name)) {
        return Err(
            Error::unknown("column", name, columns.iter().map(|column| column.name)).about("text_columns")
        );
    }
    for row in rows {
        row.check_within(header)?;
        if row.cells == header.cells {
            return Err(row.blame(Error::new("the header is repeated here").with_fix("remove this line")));
        }
    }
    Ok(columns)
}
