//! The scenes that are open.

mod journal;
mod preview;
mod selection;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use wigeon::Result;
use wigeon::assets::AssetPath;
use wigeon_platform::FileStamp;
use wigeon_scene::{Applied, Document, Edit, History, rewrite_asset_references};

pub(crate) use self::journal::{Journal, Leftover};
pub(crate) use self::preview::{Node, Preview};
pub use self::selection::Selection;
use crate::project::OpenProject;

/// One tab: a document, the steps that led to it, and a world that shows it.
pub struct OpenScene {
    /// No other scene has had it. Tools keep a camera or a renderer for each scene under it.
    pub(crate) key: u64,
    /// `None` until it is first saved.
    pub(crate) path: Option<AssetPath>,
    pub(crate) history: History,
    pub(crate) preview: Preview,
    pub(crate) selection: Selection,
    pub(crate) journal: Journal,
    /// The file's, when it was last read or written. `None` if it is not there.
    pub(crate) stamp: Option<FileStamp>,
    /// What the file held when the document last agreed with it.
    pub(crate) filed: Arc<[u8]>,
}

impl OpenScene {
    pub(crate) fn new(path: Option<AssetPath>, document: Document, project: &OpenProject) -> Self {
        static KEYS: AtomicU64 = AtomicU64::new(0);
        Self {
            key: KEYS.fetch_add(1, Relaxed),
            journal: Journal::new(project.own_folder()),
            filed: document.to_bytes().into(),
            history: History::with_trail(document),
            preview: Preview::new(project.registry, &project.assets),
            selection: Selection::default(),
            stamp: None,
            path,
        }
    }

    /// The scene as it is now, saved or not.
    pub fn document(&self) -> &Document {
        self.history.document()
    }

    /// What its tab says: `main` for `levels/main.scene.json`.
    pub fn title(&self) -> &str {
        self.path.as_ref().map_or("Untitled", |path| crate::project::stem(path.file_name()))
    }

    /// Whether closing it would lose anything.
    pub fn is_unsaved(&self) -> bool {
        self.history.has_unsaved_changes() || self.path.is_some() && self.stamp.is_none()
    }

    pub(crate) fn apply(&mut self, label: &str, edit: Edit, project: &mut OpenProject) -> Result<Applied> {
        let applied = self.history.apply(label, edit, &mut project.library);
        self.follow(project);
        applied
    }

    /// Brings the preview and the journal up to the document, and returns the ids that had changed.
    pub(crate) fn follow(&mut self, project: &mut OpenProject) -> Vec<String> {
        let trail = self.history.take_trail();
        let ids: Vec<_> = trail.iter().map(|state| state.id.clone()).collect();
        if !ids.is_empty() {
            self.preview.follow(
                ids.iter().map(String::as_str),
                self.history.document(),
                &mut project.library,
            );
            if trail.iter().any(|state| state.entry.as_ref().is_none_or(|entry| entry.prefab.is_some())) {
                self.selection.drop_gone(&self.preview.world);
            }
            self.journal.note(trail);
        }
        ids
    }

    pub(crate) fn follow_all(&mut self, project: &mut OpenProject) {
        self.preview.follow_all(self.history.document(), &mut project.library);
        self.selection.drop_gone(&self.preview.world);
    }

    pub(crate) fn follow_prefabs(&mut self, project: &mut OpenProject) {
        self.preview.follow_prefabs(self.history.document(), &mut project.library);
        self.selection.drop_gone(&self.preview.world);
    }

    /// Does to the scene, its steps and its unsaved edits what a move has done to its file.
    pub(crate) fn follow_move(
        &mut self,
        new_path: &impl Fn(&AssetPath) -> Option<AssetPath>,
        project: &mut OpenProject,
    ) -> Result {
        if let Some(path) = self.path.as_ref().and_then(new_path) {
            self.history.rename(path.as_str());
            self.path = Some(path);
        }
        self.history.follow_moved_assets(project.registry, new_path);
        self.follow(project);
        if let Some(mended) = rewrite_asset_references(&self.filed, project.registry, new_path)? {
            self.filed = mended.into();
        }
        self.restart_journal()
    }

    /// Call it when `filed` has changed under the document.
    pub(crate) fn restart_journal(&mut self) -> Result {
        self.journal.clear();
        if self.history.has_unsaved_changes()
            && let Edit::Restore(states) = Document::parse("", &self.filed)?.edit_into(self.document())
        {
            self.journal.note(states);
        }
        Ok(())
    }

    /// Undoes or redoes steps. If they touch nothing that is selected, what they touch is selected.
    pub(crate) fn travel(&mut self, steps: isize, project: &mut OpenProject) {
        for _ in 0..steps.abs() {
            _ = if steps < 0 { self.history.undo() } else { self.history.redo() };
        }
        let mut touched = Selection::default();
        touched.set(self.follow(project).iter().filter_map(|id| self.preview.entity(id)));
        let holder = |entity| self.preview.node(entity).and_then(|node| node.placed_by).unwrap_or(entity);
        if !touched.is_empty() && !self.selection.iter().any(|entity| touched.contains(holder(entity))) {
            self.selection.set(touched.tops(&self.preview.world));
        }
    }
}

/// The tabs. There is always at least one.
pub(crate) struct Scenes {
    open: Vec<OpenScene>,
    active: usize,
}

impl Scenes {
    pub(crate) fn new(project: &OpenProject) -> Self {
        Self { open: vec![OpenScene::new(None, Document::new("Untitled"), project)], active: 0 }
    }

    pub(crate) fn active(&self) -> &OpenScene {
        &self.open[self.active]
    }

    pub(crate) fn active_mut(&mut self) -> &mut OpenScene {
        &mut self.open[self.active]
    }

    pub(crate) fn iter(&self) -> std::slice::Iter<'_, OpenScene> {
        self.open.iter()
    }

    pub(crate) fn iter_mut(&mut self) -> std::slice::IterMut<'_, OpenScene> {
        self.open.iter_mut()
    }

    pub(crate) fn get_mut(&mut self, key: u64) -> Option<&mut OpenScene> {
        self.iter_mut().find(|scene| scene.key == key)
    }

    pub(crate) fn key_of(&self, path: &AssetPath) -> Option<u64> {
        self.iter().find(|scene| scene.path.as_ref() == Some(path)).map(|scene| scene.key)
    }

    pub(crate) fn activate(&mut self, key: u64) {
        self.active = self.iter().position(|scene| scene.key == key).unwrap_or(self.active);
    }

    /// Adds a tab behind the others. A scene with a file takes the place of a blank one that is alone.
    pub(crate) fn add(&mut self, scene: OpenScene) -> u64 {
        if matches!(&self.open[..], [only] if only.path.is_none() && !only.is_unsaved())
            && scene.path.is_some()
        {
            self.open.clear();
        }
        let key = scene.key;
        self.open.push(scene);
        key
    }

    /// Closes a tab, and drops what was not saved.
    pub(crate) fn close(&mut self, key: u64, project: &OpenProject) {
        let Some(at) = self.iter().position(|scene| scene.key == key) else { return };
        self.open.remove(at).journal.clear();
        if self.open.is_empty() {
            *self = Self::new(project);
        } else if self.active > at || self.active == self.open.len() {
            self.active -= 1;
        }
    }
}
