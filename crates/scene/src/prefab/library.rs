//! What a scene needs from outside itself: the types of components, and other files.

use wigeon_assets::AssetPath;
use wigeon_core::{Error, Result};

use crate::limits::{MAX_COMPONENTS, MAX_ENTITIES, MAX_LABEL_BYTES, MAX_PREFAB_DEPTH};
use crate::{Document, Entry, Registry, is_scene};

/// The source files of a project.
pub trait Files {
    /// The bytes of the file at `path`.
    fn read(&mut self, path: &AssetPath) -> Result<Vec<u8>>;

    /// Where the asset `path` is now: `path` itself, unless that is a former path.
    fn resolve(&mut self, path: &AssetPath) -> Result<AssetPath>;

    /// The scene file that a model or a map at `path` amounts to, or `None` if it is no such thing.
    fn import(&mut self, _path: &AssetPath) -> Option<Result<Vec<u8>>> {
        None
    }
}

/// The types of components, and the prefabs of a project, each read when first needed.
pub struct Library<'a> {
    pub(crate) registry: &'a Registry,
    pub(crate) files: Box<dyn Files + 'a>,
    documents: foldhash::HashMap<AssetPath, Result<Document>>,
    sizes: foldhash::HashMap<AssetPath, Size>,
}

/// What a scene comes to with its prefabs expanded, known without expanding them.
#[derive(Clone, Copy, Default)]
pub(crate) struct Size {
    entities: u64,
    components: u64,
    label_bytes: u64,
    depth: usize,
}

impl Size {
    pub(crate) fn add(&mut self, other: Self) -> Result<()> {
        self.entities += other.entities;
        self.components += other.components;
        self.label_bytes += other.label_bytes;
        self.depth = self.depth.max(other.depth);
        let limits = [
            (self.entities, MAX_ENTITIES, "entities"),
            (self.components, MAX_COMPONENTS, "components"),
            (self.label_bytes, MAX_LABEL_BYTES, "bytes of ids and names"),
        ];
        match limits.into_iter().find(|(amount, limit, _)| amount > limit) {
            Some((_, limit, what)) => {
                let cause = format!("with its prefabs expanded, the scene has more than {limit} {what}");
                Err(Error::new(cause).with_fix("split it into scenes that are added while the game runs"))
            }
            None => Ok(()),
        }
    }
}

impl<'a> Library<'a> {
    /// A library that has read nothing yet.
    pub fn new(registry: &'a Registry, files: impl Files + 'a) -> Self {
        Self { registry, files: Box::new(files), documents: Default::default(), sizes: Default::default() }
    }

    /// The scene at `path`.
    pub fn get(&mut self, path: &AssetPath) -> Result<&Document> {
        let read = || {
            let text =
                if is_scene(path.as_str()) { Some(self.files.read(path)) } else { self.files.import(path) };
            let text = text.ok_or_else(|| {
                Error::new(format!("`{path}` is not a scene"))
                    .with_fix("name a .scene.json file, a model or a map")
            });
            Ok(Document::parse(path.as_str(), &text??)?)
        };
        self.documents.entry(path.clone()).or_insert_with(read).as_ref().map_err(Clone::clone)
    }

    /// Uses `document` as the scene at `path` from now on, as after an edit to a prefab.
    pub fn insert(&mut self, path: AssetPath, document: Document) {
        self.documents.insert(path, Ok(document));
        self.sizes.clear();
    }

    /// Reads the scene at `path` again when it is next needed, as after a change on disk. Returns
    /// whether it had been needed before.
    pub fn forget(&mut self, path: &AssetPath) -> bool {
        self.documents.remove(path).inspect(|_| self.sizes.clear()).is_some()
    }

    /// A prefab that [`measure`](Self::measure) has read, with all those inside it.
    pub(crate) fn measured(&self, path: &str) -> Option<&Document> {
        let path = AssetPath::new(path).ok().filter(|path| self.sizes.contains_key(path))?;
        self.documents.get(&path)?.as_ref().ok()
    }

    /// Reads the prefabs that an entry of the scene `scene` places, and says what it expands to.
    pub(crate) fn measure(&mut self, scene: &str, entry: &Entry) -> Result<Size> {
        match &entry.prefab {
            Some(prefab) => {
                self.measure_placement(own_size(entry), &entry.id, prefab, &mut vec![scene.to_owned()])
            }
            None => Ok(own_size(entry)),
        }
    }

    /// Refuses an entry whose prefab would contain the scene `scene`, or is too large. A prefab that
    /// this project lacks is no reason to refuse, since the file can be added later.
    pub(crate) fn check_placeable(&mut self, scene: &str, entry: &Entry) -> Result<()> {
        let Some(prefab) = &entry.prefab else { return Ok(()) };
        let path = AssetPath::new(prefab)?;
        let is_lacking = is_scene(path.as_str()) && path != scene && self.get(&path).is_err();
        if is_lacking { Ok(()) } else { self.measure(scene, entry).map(drop) }
    }

    /// `outer` names the scenes that this placement lies in, outermost first.
    fn measure_placement(
        &mut self,
        mut size: Size,
        id: &str,
        prefab: &str,
        outer: &mut Vec<String>,
    ) -> Result<Size> {
        let path = AssetPath::new(prefab)?;
        if let Some(first) = outer.iter().position(|scene| scene == path.as_str()) {
            let cause = format!("a prefab cannot contain itself: {} → {path}", outer[first..].join(" → "));
            return Err(
                Error::new(cause).with_fix("remove one of these placements, or spawn it while the game runs")
            );
        }
        let known = self.sizes.get(&path).copied();
        if outer.len() + known.map_or(0, |inner| inner.depth) > MAX_PREFAB_DEPTH {
            let cause = format!("prefabs nest more than {MAX_PREFAB_DEPTH} deep");
            return Err(Error::new(cause).with_fix("unpack some of them"));
        }
        let inner = known.map_or_else(|| self.measure_prefab(&path, outer), Ok)?;
        let label_bytes = inner.label_bytes + inner.entities * (id.len() as u64 + 1);
        size.add(Size { label_bytes, depth: inner.depth + 1, ..inner })?;
        Ok(size)
    }

    fn measure_prefab(&mut self, path: &AssetPath, outer: &mut Vec<String>) -> Result<Size> {
        let (mut size, mut placements) = (Size::default(), Vec::new());
        for entry in self.get(path).map_err(|error| unreadable(path, &error))?.entries() {
            match &entry.prefab {
                Some(prefab) => placements.push((own_size(entry), entry.id.clone(), prefab.clone())),
                None => size.add(own_size(entry))?,
            }
        }
        outer.push(path.to_string());
        for (own, id, prefab) in placements {
            size.add(self.measure_placement(own, &id, &prefab, outer)?)?;
        }
        outer.pop();
        self.sizes.insert(path.clone(), size);
        Ok(size)
    }
}

fn own_size(entry: &Entry) -> Size {
    let overrides = entry.overrides.values().map(|changes| changes.as_map().map_or(0, |map| map.len()) + 1);
    let new_names = entry.overrides.values().filter_map(|changes| changes.get("name")?.as_str());
    let labels = new_names.chain(entry.name.as_deref()).chain([entry.id.as_str()]);
    Size {
        entities: 1,
        components: (entry.components.len() + overrides.sum::<usize>()) as u64,
        label_bytes: labels.map(str::len).sum::<usize>() as u64,
        depth: 0,
    }
}

/// An error about a prefab, as one that can be placed in the scene that uses it.
fn unreadable(path: &AssetPath, error: &Error) -> Error {
    match error.fix() {
        Some(fix) if error.place().is_none() => {
            let is_named = error.cause().contains(path.as_str());
            let subject = if is_named { "prefab".into() } else { format!("prefab `{path}`") };
            Error::new(error.cause()).with_fix(fix).about(subject)
        }
        _ => {
            let first = error.to_string();
            Error::new(format!(
                "prefab `{path}` cannot be read ({})",
                first.lines().next().unwrap_or_default()
            ))
            .with_fix("mend that first")
        }
    }
}
