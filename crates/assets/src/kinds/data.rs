//! A game's own tables and settings, from JSON, TOML or CSV.

use wigeon_core::Result;
use wigeon_core::data::{Value, to_json_line};

use crate::layout::read_json;
use crate::{Asset, AssetKind, Bytes, Cooked, LoadContext};

/// The content of a data file. Its cooked layout is one line of JSON.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Data {
    /// What the file says. A CSV file is a list of rows, each a map from its columns' names.
    pub value: Value,
}

impl Data {
    /// The cooked layout.
    pub fn encode(&self) -> Cooked {
        Cooked::new::<Self>(to_json_line(&self.value).into_bytes())
    }
}

impl Asset for Data {
    const KIND: AssetKind = AssetKind::new("data");
    const VERSION: u32 = 1;

    fn decode(bytes: Bytes, _: &mut LoadContext) -> Result<Self> {
        Ok(Self { value: read_json(&bytes)?.value })
    }
}
