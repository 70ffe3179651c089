//! What takes the room in a pack, and what nothing seems to use.

use std::collections::BTreeMap;

use aho_corasick::AhoCorasick;
use wigeon_assets::kinds::{GameSettings, Sound, Texture};
use wigeon_assets::{Asset, AssetPath, Content, Pack, PackEntry};
use wigeon_core::{Error, Result};
use wigeon_script::Module;

/// A source file, with all the parts that it was cooked to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AssetSize {
    /// Its path.
    pub path: String,
    /// The kind of its own asset, such as `texture`.
    pub kind: String,
    /// Its bytes in the pack.
    pub bytes: u64,
    /// Whether the settings or the program name it, or something that they lead to does. A path that
    /// code puts together from pieces is not seen. An empty asset counts as used: a tileset cooks to
    /// nothing, since its maps hold it, and they would break without it.
    pub seems_used: bool,
}

/// The assets of a pack, the largest first.
#[derive(Clone, Debug)]
pub struct Sizes(pub Vec<AssetSize>);

impl Sizes {
    /// Measures `pack`. `code` is a Rust game's program, whose strings count as uses.
    pub fn of(pack: &Pack, code: &[u8]) -> Result<Self> {
        let entries = pack.list()?;
        let mut sources: BTreeMap<AssetPath, Vec<&PackEntry>> = BTreeMap::new();
        for entry in &entries {
            sources.entry(entry.path.whole()).or_default().push(entry);
        }
        let is_used = used(pack, &sources, code)?;
        let mut assets = Vec::new();
        for ((path, parts), seems_used) in sources.into_iter().zip(is_used) {
            let own = parts.iter().min_by_key(|part| part.path.as_str().len());
            if let Some(Content::Asset { kind, .. }) = own.map(|own| &own.content) {
                let bytes = parts.iter().map(|part| part.stored_size()).sum();
                assets.push(AssetSize {
                    path: path.to_string(),
                    kind: kind.name().into(),
                    bytes,
                    seems_used: seems_used || bytes == 0,
                });
            }
        }
        assets.sort_by_key(|asset| std::cmp::Reverse(asset.bytes));
        Ok(Self(assets))
    }

    /// Each kind, how many assets are of it, and their bytes; the largest first.
    pub fn by_kind(&self) -> Vec<(&str, usize, u64)> {
        let mut kinds: BTreeMap<&str, (usize, u64)> = BTreeMap::new();
        for asset in &self.0 {
            let (count, bytes) = kinds.entry(&asset.kind).or_default();
            (*count, *bytes) = (*count + 1, *bytes + asset.bytes);
        }
        let mut kinds: Vec<_> =
            kinds.into_iter().map(|(kind, (count, bytes))| (kind, count, bytes)).collect();
        kinds.sort_by_key(|&(.., bytes)| std::cmp::Reverse(bytes));
        kinds
    }
}

/// For each source in order, whether it is reached. Every cooked layout names others by their paths,
/// so a search of the bytes serves for all kinds, a game's own too.
fn used(pack: &Pack, sources: &BTreeMap<AssetPath, Vec<&PackEntry>>, code: &[u8]) -> Result<Vec<bool>> {
    let paths = AhoCorasick::new(sources.keys().map(AssetPath::as_str)).map_err(Error::new)?;
    let named_in = |bytes: &[u8]| -> Vec<usize> {
        let is_whole = |start: usize| bytes[..start].last().is_none_or(|&before| before != b'/');
        let found = paths.find_overlapping_iter(bytes).filter(|found| is_whole(found.start()));
        found.map(|found| found.pattern().as_usize()).collect()
    };
    // The engine asks for its own assets, and so for what replaces them.
    let is_root = |path: &str| path == GameSettings::PATH || path.starts_with("engine/");
    let mut waiting = named_in(code);
    waiting.extend(
        sources.keys().enumerate().filter(|(_, path)| is_root(path.as_str())).map(|(index, _)| index),
    );

    let (sources, mut is_used) = (sources.values().collect::<Vec<_>>(), vec![false; sources.len()]);
    while let Some(index) = waiting.pop() {
        if std::mem::replace(&mut is_used[index], true) {
            continue;
        }
        for &entry in sources[index] {
            match &entry.content {
                Content::Asset { kind, .. } if [Texture::KIND, Sound::KIND].contains(kind) => {}
                Content::Asset { kind, .. } => {
                    let cooked = pack.cooked(entry)?;
                    waiting.extend(named_in(&cooked.bytes));
                    if *kind == Module::KIND {
                        // A `require` may be relative, and lack its ending.
                        let required = cooked.decode::<Module>()?.files();
                        waiting.extend(required.iter().flat_map(|path| named_in(path.as_str().as_bytes())));
                    }
                }
                Content::Moved { to } => waiting.extend(named_in(to.as_str().as_bytes())),
                Content::Deleted { .. } => {}
            }
        }
    }
    Ok(is_used)
}
