//! The project's files and what they cook to, arranged so that no frame has to go through them all.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use foldhash::HashMap;
use wigeon::assets::{AssetKind, AssetPath, Content, Source};
use wigeon::{Error, Result};
use wigeon_cook::{CookedAssets, DEFAULT_TARGET, Failure, Project};
use wigeon_scene::{Files, Scene, is_scene};

/// One source file.
#[derive(Clone)]
pub(crate) struct AssetInfo {
    pub(crate) path: AssetPath,
    pub(crate) file: PathBuf,
    /// Of what it cooks to, such as `texture`. Empty if that is nothing.
    pub(crate) kind: &'static str,
    /// Changes whenever what it cooks to does.
    pub(crate) fingerprint: u64,
    /// Such as `fox.glb#Run`, each with its kind.
    pub(crate) parts: Vec<(AssetPath, &'static str)>,
    /// Why it cannot be cooked.
    pub(crate) error: Option<Error>,
}

impl AssetInfo {
    /// Whether a scene can place it: it is a scene, a model or a map.
    pub(crate) fn is_prefab(&self) -> bool {
        self.kind == "scene" || self.parts.iter().any(|(path, _)| path.as_str().ends_with("#prefab"))
    }

    /// Whether a field that wants an asset of this kind, or of any if that is empty, can name it.
    pub(crate) fn fits(&self, kind: &str) -> bool {
        kind.is_empty() || kind == self.kind || kind == "scene" && self.is_prefab()
    }

    pub(crate) fn part_of_kind(&self, kind: &str) -> Option<&AssetPath> {
        self.parts.iter().find(|part| part.1 == kind).map(|part| &part.0)
    }
}

#[derive(Default)]
pub(crate) struct Folder {
    /// Their whole paths.
    pub(crate) folders: Vec<String>,
    /// Positions in [`AssetIndex::files`].
    pub(crate) files: Vec<usize>,
}

pub(crate) struct AssetIndex {
    /// Sorted by path.
    pub(crate) files: Vec<AssetInfo>,
    /// The engine's own assets, such as `engine/cube`.
    pub(crate) built_in: Arc<[(AssetPath, &'static str)]>,
    /// Rises with each listing.
    pub(crate) revision: u64,
    positions: HashMap<AssetPath, usize>,
    /// Former paths, and where they lead.
    moved: HashMap<AssetPath, AssetPath>,
    /// The top is `""`.
    folders: BTreeMap<String, Folder>,
    /// New files go into the first.
    inputs: Vec<PathBuf>,
}

impl AssetIndex {
    pub(super) fn scan(
        project: &Project,
        cooked: &CookedAssets,
        failed: &[Failure],
        before: Option<&Self>,
    ) -> Result<Self> {
        let info = |(path, file): (AssetPath, PathBuf)| {
            let kind = kind_by_ending(path.as_str());
            AssetInfo { path, file, kind, fingerprint: 0, parts: Vec::new(), error: None }
        };
        let files: Vec<_> = project.source_files(DEFAULT_TARGET)?.into_iter().map(info).collect();
        let mut index = Self {
            positions: files.iter().map(|info| info.path.clone()).zip(0..).collect(),
            files,
            built_in: before.map_or_else(built_in, |before| Ok(before.built_in.clone()))?,
            revision: before.map_or(0, |before| before.revision + 1),
            moved: HashMap::default(),
            folders: [(String::new(), Folder::default())].into(),
            inputs: project.input_folders(DEFAULT_TARGET)?,
        };
        for entry in cooked.entries()? {
            match (entry.content, index.positions.get(&entry.path)) {
                (Content::Asset { kind, fingerprint }, Some(&at)) => {
                    index.files[at].kind = name_of(kind);
                    index.files[at].fingerprint ^= fingerprint;
                }
                (Content::Asset { kind, fingerprint }, None) => {
                    let Some(&at) = index.positions.get(&entry.path.whole()) else { continue };
                    index.files[at].fingerprint ^= fingerprint;
                    index.files[at].parts.push((entry.path, name_of(kind)));
                }
                (Content::Moved { to }, _) => _ = index.moved.insert(entry.path, to),
                _ => {}
            }
        }
        for failure in failed {
            if let Some(&at) = AssetPath::new(&failure.path).ok().and_then(|path| index.positions.get(&path))
            {
                index.files[at].error = failure.errors.first().cloned();
            }
        }
        index.inputs.clone().iter().for_each(|input| index.add_folders(input));
        for at in 0..index.files.len() {
            let folder = index.files[at].path.folder().to_owned();
            index.add_folder(&folder).files.push(at);
        }
        index
            .folders
            .values_mut()
            .for_each(|folder| folder.folders.sort_by_cached_key(|it| it.to_lowercase()));
        Ok(index)
    }

    /// The file that `path` names, or is a part of, or was once the path of.
    pub(crate) fn get(&self, path: &AssetPath) -> Option<&AssetInfo> {
        let find = |path: &AssetPath| self.positions.get(self.moved.get(path).unwrap_or(path));
        find(path).or_else(|| find(&path.whole())).map(|&at| &self.files[at])
    }

    /// The kind of a file, a part or one of the engine's assets. `None` if there is no such thing.
    pub(crate) fn kind_of(&self, path: &AssetPath) -> Option<&'static str> {
        let among = |all: &[(AssetPath, &'static str)]| all.iter().find(|it| it.0 == *path).map(|it| it.1);
        self.get(path).map(|info| among(&info.parts).unwrap_or(info.kind)).or_else(|| among(&self.built_in))
    }

    /// Whether a file or a part of one can be loaded by this path.
    pub(crate) fn is_cooked(&self, path: &AssetPath) -> bool {
        self.get(path).is_some_and(|info| match path.whole() == *path {
            true => info.fingerprint != 0,
            false => info.parts.iter().any(|part| part.0 == *path),
        })
    }

    pub(crate) fn folder(&self, path: &str) -> Option<&Folder> {
        self.folders.get(path)
    }

    /// Where a file or folder is, or would be if it were made.
    pub(crate) fn file(&self, path: &AssetPath) -> PathBuf {
        let places = || self.inputs.iter().map(|input| input.join(path.as_str()));
        let listed = self.positions.get(path).map(|&at| self.files[at].file.clone());
        listed
            .or_else(|| places().rev().find(|it| it.exists()))
            .or_else(|| places().next())
            .unwrap_or_default()
    }

    /// Where new files go.
    pub(crate) fn top(&self) -> &Path {
        self.inputs.first().map_or(Path::new(""), PathBuf::as_path)
    }

    fn add_folder(&mut self, path: &str) -> &mut Folder {
        if !self.folders.contains_key(path) {
            self.add_folder(path.rsplit_once('/').map_or("", |(above, _)| above)).folders.push(path.into());
        }
        self.folders.entry(path.into()).or_default()
    }

    /// The cook does not list those that are empty.
    fn add_folders(&mut self, input: &Path) {
        let mut unseen = vec![input.to_owned()];
        while let Some(folder) = unseen.pop() {
            for entry in folder.read_dir().into_iter().flatten().flatten() {
                if entry.file_type().is_ok_and(|it| it.is_dir())
                    && !entry.file_name().as_encoded_bytes().starts_with(b".")
                    && let Some(Ok(path)) =
                        entry.path().strip_prefix(input).ok().map(AssetPath::from_relative)
                {
                    self.add_folder(path.as_str());
                    unseen.push(entry.path());
                }
            }
        }
    }
}

/// For the files that can be edited even while they do not cook.
fn kind_by_ending(path: &str) -> &'static str {
    let endings =
        [(".scene.json", "scene"), (".material.json", "material"), (".luau", "script"), (".wgsl", "shader")];
    let path = path.to_ascii_lowercase();
    endings.iter().find(|(ending, _)| path.ends_with(ending)).map_or("", |(_, kind)| kind)
}

/// Each of the few kinds that there are is kept once, for good.
fn name_of(kind: AssetKind) -> &'static str {
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    names.get(kind.name()).copied().unwrap_or_else(|| {
        let name = &*kind.name().to_owned().leak();
        names.insert(name);
        name
    })
}

fn built_in() -> Result<Arc<[(AssetPath, &'static str)]>> {
    let entries = wigeon_render::engine_pack()?.entries()?.into_iter();
    let named = entries.filter_map(|entry| match entry.content {
        Content::Asset { kind, .. } if kind.name() != "shader" => Some((entry.path, name_of(kind))),
        _ => None,
    });
    Ok(named.collect::<BTreeSet<_>>().into_iter().collect())
}

/// What the library reads: scenes from their files, and models and maps from the cook.
pub(super) struct Prefabs {
    pub(super) index: Arc<RwLock<Arc<AssetIndex>>>,
    pub(super) cooked: CookedAssets,
}

impl Files for Prefabs {
    fn read(&mut self, path: &AssetPath) -> Result<Vec<u8>> {
        let present = self.resolve(path)?;
        let file = self.index.read().unwrap_or_else(PoisonError::into_inner).file(&present);
        std::fs::read(&file).map_err(|error| Error::io(path.as_str(), &error))
    }

    fn resolve(&mut self, path: &AssetPath) -> Result<AssetPath> {
        let index = self.index.read().unwrap_or_else(PoisonError::into_inner);
        Ok(index.moved.get(path).filter(|_| !index.file(path).exists()).unwrap_or(path).clone())
    }

    fn import(&mut self, path: &AssetPath) -> Option<Result<Vec<u8>>> {
        let path = self.resolve(path).ok().filter(|path| !is_scene(path.as_str()))?;
        let part = AssetPath::new(&format!("{path}#{}", Scene::PREFAB_PART)).ok()?;
        Some(
            self.cooked
                .read(&part)
                .or_else(|_| self.cooked.read(&path))
                .and_then(|it| Scene::source_text(&it)),
        )
    }
}
