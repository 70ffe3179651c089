//! Keeps `#include` lines true when files move.

use wigeon_assets::AssetPath;
use wigeon_core::Result;
use wigeon_core::data::{decode_text, edit_text};

use crate::Mending;

pub(super) fn mend_includes(file: &Mending) -> Result<Option<Vec<u8>>> {
    let bytes = file.source()?;
    let text = decode_text(&bytes)?;
    let mend = |line| {
        let name = included_name(line)?;
        // The order in which an include is looked for: beside the file, then from the top.
        let from_top = || Some(file.new_path(&AssetPath::new(name).ok()?)?.to_string());
        let new_name = file.new_relative_path(name).or_else(from_top).filter(|new_name| new_name != name)?;
        let start = name.as_ptr().addr() - text.as_ptr().addr();
        Some((start..start + name.len(), new_name))
    };
    let edits: Vec<_> = text.lines().filter_map(mend).collect();
    (!edits.is_empty()).then(|| edit_text(&bytes, edits)).transpose()
}

fn included_name(line: &str) -> Option<&str> {
    let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
    Some(rest.trim_start().strip_prefix('"')?.split_once('"')?.0)
}
