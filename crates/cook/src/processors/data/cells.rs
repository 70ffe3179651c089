//! Gives each column of a table one type, so that a name which happens to be `42` stays text.

use wigeon_core::data::Value;
use wigeon_core::{Error, Result};

use super::Decimal;
use super::sheet::Row;
use crate::Context;

pub(super) struct Column<'a> {
    pub(super) name: &'a str,
    pub(super) place: usize,
    pub(super) rows: &'a [Row],
    /// Whether the settings say so.
    pub(super) is_text: bool,
}

impl<'a> Column<'a> {
    pub(super) fn cell(&self, row: &'a Row) -> Option<&'a str> {
        row.cells.get(self.place).map(String::as_str).filter(|cell| !cell.is_empty())
    }

    fn cells(&self) -> impl Iterator<Item = (&'a Row, &'a str)> {
        self.rows.iter().filter(|_| !self.is_text).filter_map(|row| Some((row, self.cell(row)?)))
    }

    /// What reads this column's cells: as numbers or as flags if all of them are, and else as text.
    pub(super) fn reader(&self, decimal: Decimal, context: &mut Context) -> impl Fn(&str) -> Value + use<> {
        let other = self.cells().find(|(_, cell)| number(cell, decimal).is_none());
        let (is_numbers, is_flags) = (other.is_none(), self.cells().all(|(_, cell)| flag(cell).is_some()));
        let looks_numeric = |(_, cell): &(&Row, &str)| {
            let digits = cell.chars().filter(char::is_ascii_digit).count();
            digits > 0 && !cell.chars().any(char::is_alphabetic)
        };
        if let Some((row, cell)) =
            other.filter(|_| 2 * self.cells().filter(looks_numeric).count() >= self.cells().count())
        {
            let cause =
                format!("column `{}` is read as text, since `{cell:.40}` is not a plain number", self.name);
            context.warn(
                row.blame(Error::new(cause).with_fix("mend the cell, or set `decimal` or `text_columns`")),
            );
        }
        let is_text = self.is_text;
        move |cell| match (number(cell, decimal), flag(cell)) {
            (Some(number), _) if is_numbers && !is_text => number.into(),
            (_, Some(flag)) if is_flags && !is_text => flag.into(),
            _ => cell.into(),
        }
    }
}

/// The way in which the file writes its numbers.
pub(super) fn decimal(columns: &[Column], delimiter: u8) -> Result<Decimal> {
    // Where commas part the cells, they do not also mark decimals.
    if delimiter == b',' {
        return Ok(Decimal::Point);
    }
    let reads = |column: &Column, decimal| column.cells().all(|(_, cell)| number(cell, decimal).is_some());
    let only = |this, other| columns.iter().any(|column| reads(column, this) && !reads(column, other));
    match (only(Decimal::Point, Decimal::Comma), only(Decimal::Comma, Decimal::Point)) {
        (true, false) => return Ok(Decimal::Point),
        (false, true) => return Ok(Decimal::Comma),
        _ => {}
    }
    let numbers =
        columns.iter().filter(|column| reads(column, Decimal::Point) || reads(column, Decimal::Comma));
    let differs = |(_, cell): &(&Row, &str)| number(cell, Decimal::Point) != number(cell, Decimal::Comma);
    numbers.flat_map(Column::cells).find(differs).map_or(Ok(Decimal::Point), |(row, cell)| {
        let cause =
            format!("the file does not show whether `{cell:.40}` has a decimal point or a decimal comma");
        Err(row.blame(Error::new(cause).with_fix(r#"set `decimal` to "point" or "comma""#)))
    })
}

fn flag(cell: &str) -> Option<bool> {
    [("true", true), ("false", false)]
        .into_iter()
        .find_map(|(word, flag)| cell.eq_ignore_ascii_case(word).then_some(flag))
}

/// As a spreadsheet shows one. Digits that a number would lose, as in `007`, make it text.
fn number(cell: &str, decimal: Decimal) -> Option<f64> {
    const EXACT_DIGITS: usize = 15;
    let (mark, group) = if decimal == Decimal::Point { ('.', ',') } else { (',', '.') };
    let (cell, exponent) = cell.strip_suffix('%').map_or((cell, ""), |cell| (cell.trim_end(), "e-2"));
    let (sign, cell) =
        cell.strip_prefix(['-', '−']).map_or(("", cell.strip_prefix('+').unwrap_or(cell)), |it| ("-", it));
    let (whole, rest) = cell.split_at(cell.find([mark, 'e', 'E']).unwrap_or(cell.len()));

    let groups: Vec<_> = whole.split([group, ' ', '\u{a0}', '\u{202f}', '\'', '’']).collect();
    let is_grouped = (1..=3).contains(&groups[0].len()) && groups[1..].iter().all(|group| group.len() == 3);
    let whole = groups.concat();
    let is_plain = (groups.len() == 1 || is_grouped)
        && whole.bytes().all(|byte| byte.is_ascii_digit())
        && (whole.len() < 2 || !whole.starts_with('0'))
        && (whole.len() <= EXACT_DIGITS || !rest.is_empty())
        && !rest.contains(group);
    let text = [sign, &whole, &rest.replacen(mark, ".", 1), exponent].concat();
    text.parse().ok().filter(|number: &f64| is_plain && number.is_finite())
}
