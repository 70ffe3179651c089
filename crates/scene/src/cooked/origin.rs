//! What lets a mod's prefab reach the copies that the game's scenes place.
//!
//! The cook expands prefabs, so that loading need not. A cooked scene therefore also keeps its text
//! and a hash of each prefab's, and is expanded afresh if it meets another version of one.

use std::collections::{BTreeMap, BTreeSet};

use wigeon_assets::kinds::Blob;
use wigeon_assets::layout::{Reader, Writer, check_json};
use wigeon_assets::{Asset, AssetKind, AssetPath, Bytes, Cooked, LoadContext, Stored};
use wigeon_core::data::to_json_line;
use wigeon_core::{Error, Result};
use xxhash_rust::xxh3::xxh3_64;

use super::Scene;
use crate::limits::MAX_MODDED_BYTES;
use crate::prefab::Expansion;
use crate::{Document, Files, Library, Registry, Severity};

/// The start of a cooked scene.
pub(super) struct Origin {
    /// Those that load with the scene.
    pub(super) assets: Vec<AssetPath>,
    /// Every prefab in it, at any depth, with the hash of the text that was expanded.
    prefabs: Vec<(AssetPath, u64)>,
    text_hash: u64,
    /// Compressed apart, since few loads need it.
    text: Bytes,
}

impl Origin {
    pub(super) fn new(document: &Document, expansion: &Expansion, assets: Vec<AssetPath>) -> Result<Self> {
        let hashed =
            |(path, prefab): (&str, &Document)| Ok((AssetPath::new(path)?, xxh3_64(&text_of(prefab))));
        let text = text_of(document);
        Ok(Self {
            assets,
            prefabs: expansion.prefabs().into_iter().map(hashed).collect::<Result<_>>()?,
            text_hash: xxh3_64(&text),
            text: Stored::new(&Cooked::new::<Blob>(text)).to_vec().into(),
        })
    }

    pub(super) fn write(&self, writer: &mut Writer) {
        writer.count(self.assets.len());
        self.assets.iter().for_each(|asset| writer.str(asset.as_str()));
        writer.count(self.prefabs.len());
        for (path, hash) in &self.prefabs {
            writer.str(path.as_str());
            writer.u64(*hash);
        }
        writer.u64(self.text_hash);
        writer.bytes(&self.text);
    }

    pub(super) fn read(reader: &mut Reader) -> Result<Self> {
        let assets = (0..reader.count(4)?).map(|_| AssetPath::new(reader.str()?)).collect::<Result<_>>()?;
        let prefabs = (0..reader.count(12)?).map(|_| Ok((AssetPath::new(reader.str()?)?, reader.u64()?)));
        Ok(Self {
            assets,
            prefabs: prefabs.collect::<Result<_>>()?,
            text_hash: reader.u64()?,
            text: reader.bytes()?,
        })
    }

    /// Whether a prefab that is mounted differs from the one that was expanded.
    pub(super) fn is_stale(&self, context: &LoadContext) -> bool {
        let differs = |(path, hash)| mounted(&path, context).is_ok_and(|prefab| prefab.text_hash != hash);
        // Each is read once, however often a forged scene lists it.
        self.prefabs.iter().cloned().collect::<BTreeMap<_, _>>().into_iter().any(differs)
    }

    /// The scene with the prefabs that are mounted.
    pub(super) fn expand_again(&self, context: &LoadContext) -> Result<Scene> {
        // Only a registry of the game's components could pick assets out of them, so every file's are kept.
        let (registry, mut assets) = (Registry::new(), self.assets.iter().cloned().collect());
        let name = context.path().map_or("", AssetPath::as_str);
        let mut files = Mounted { context, assets: &mut assets, bytes_read: 0 };
        let text = files.text_of(self)?;
        let (cooked, findings) = Library::new(&registry, files).cook(name, &text);
        let Some(cooked) = cooked else {
            let fatal = findings.iter().find(|finding| finding.severity == Severity::Fatal);
            let cause = fatal.map_or("it is damaged", |finding| finding.error.cause());
            return Err(Error::new(format!(
                "a mod replaces one of its prefabs with one that does not fit: {cause}"
            ))
            .with_fix("mend that mod, or take it out"));
        };
        Ok(Scene { assets: assets.into_iter().collect(), ..Scene::read(cooked.bytes)?.0 })
    }

    fn text(&self) -> Result<Bytes> {
        Ok(Stored::parse(self.text.clone())?.unpack()?.bytes)
    }
}

impl Scene {
    /// The scene file that `cooked` was made from, without its layout and comments. For a model or
    /// a map, that is the only text that its prefab has.
    #[doc(hidden)]
    pub fn source_text(cooked: &Cooked) -> Result<Vec<u8>> {
        Ok(cooked.decode::<Origin>()?.text()?.to_vec())
    }
}

impl Asset for Origin {
    const KIND: AssetKind = Scene::KIND;
    const VERSION: u32 = Scene::VERSION;

    fn decode(bytes: Bytes, _: &mut LoadContext) -> Result<Self> {
        Self::read(&mut Reader::new(bytes))
    }
}

/// The same however the file is laid out or commented.
fn text_of(document: &Document) -> Vec<u8> {
    to_json_line(&document.to_value()).into_bytes()
}

fn mounted(path: &AssetPath, context: &LoadContext) -> Result<Origin> {
    match context.read(path)? {
        cooked if cooked.kind == Scene::KIND => cooked.decode(),
        _ => context.read(&AssetPath::new(&format!("{path}#{}", Scene::PREFAB_PART))?)?.decode(),
    }
}

/// Scene files, out of the cooked scenes that are mounted.
struct Mounted<'a> {
    context: &'a LoadContext,
    /// Gains the assets of each scene that is read.
    assets: &'a mut BTreeSet<AssetPath>,
    bytes_read: u64,
}

impl Mounted<'_> {
    /// It has been compressed twice, so the size of its pack says little of it.
    fn text_of(&mut self, origin: &Origin) -> Result<Bytes> {
        self.bytes_read += Stored::parse(origin.text.clone())?.size();
        if self.bytes_read > MAX_MODDED_BYTES {
            let most = MAX_MODDED_BYTES >> 20;
            let cause =
                format!("a mod cannot replace a prefab of a scene whose files come to more than {most} MiB");
            return Err(Error::new(cause).with_fix("replace the whole scene, or take the mod out"));
        }
        let text = origin.text()?;
        check_json(&text).map(|()| text)
    }
}

impl Files for Mounted<'_> {
    fn read(&mut self, path: &AssetPath) -> Result<Vec<u8>> {
        let origin = mounted(path, self.context)?;
        self.assets.extend(origin.assets.iter().cloned());
        Ok(self.text_of(&origin)?.to_vec())
    }

    fn resolve(&mut self, path: &AssetPath) -> Result<AssetPath> {
        Ok(path.clone())
    }

    fn import(&mut self, path: &AssetPath) -> Option<Result<Vec<u8>>> {
        Some(self.read(path))
    }
}
