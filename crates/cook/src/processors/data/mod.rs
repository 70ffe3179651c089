//! A game's own data, in JSON, TOML or a spreadsheet's CSV.

mod cells;
pub(super) mod sheet;

use wigeon_assets::Cooked;
use wigeon_assets::kinds::Data;
use wigeon_assets::layout::check_json;
use wigeon_core::data::{decode_text, parse_json, parse_toml};
use wigeon_core::reflect::Reflect;
use wigeon_core::{Error, Result};

use crate::{Context, Mending, Processor};

const MOST_BYTES: usize = 32 << 20;

/// Cooks `.json`, `.toml`, `.csv` and `.tsv` files to [`Data`].
pub struct DataProcessor;

/// For the CSV files in which these cannot be told from the text.
#[derive(Clone, Debug, Default, Reflect)]
pub struct DataSettings {
    /// The line that names the columns, counted from 1. Default: the first that is as wide as the table.
    #[reflect(range = 1..)]
    pub header_line: Option<u64>,
    /// What comes before a number's decimals. Default: whichever the file shows.
    pub decimal: Option<Decimal>,
    /// The columns to keep as text, though they look like numbers.
    pub text_columns: Vec<String>,
}

/// A way of writing numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum Decimal {
    /// `1,234.5`
    #[default]
    Point,
    /// `1.234,5`
    Comma,
}

impl Processor for DataProcessor {
    type Settings = DataSettings;
    const NAME: &'static str = "data";
    const VERSION: u32 = 1;

    fn endings(&self) -> &[&str] {
        &["json", "toml", "csv", "tsv"]
    }

    fn cook(&self, settings: &DataSettings, context: &mut Context) -> Result<Cooked> {
        let source = context.source();
        if source.len() > MOST_BYTES {
            return Err(Error::new(format_args!("a data file can be at most {} MiB", MOST_BYTES >> 20))
                .with_fix(r#"split it, or pack it as it is with `"processor": "copy"`"#));
        }
        let value = match context.path().as_str().to_lowercase().rsplit('.').next() {
            Some("csv" | "tsv") => sheet::read(&decode_text(source)?, settings, context)?,
            Some("toml") => parse_toml(source)?.value,
            _ => parse_json(source)?.value,
        };
        let cooked = Data { value }.encode();
        check_json(&cooked.bytes).map(|()| cooked)
    }

    fn mend(&self, file: &Mending) -> Result<Option<Vec<u8>>> {
        super::tilemap::mend_tiled_json(file)
    }
}
