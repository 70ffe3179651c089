//! Opening, saving and closing scenes.

use std::collections::BTreeMap;

use wigeon::assets::AssetPath;
use wigeon::reflect::Reflect;
use wigeon::{Error, Result};
use wigeon_core::data::KeptFile;
use wigeon_scene::{Document, is_scene};

use super::Workspace;
use super::disk::read_stamped;
use crate::console::Severity;
use crate::project::inside;
use crate::scene::{Node, OpenScene};
use crate::shell::{Dialog, Leaving};

const FORMAT: u32 = 1;

/// How one user last had a project open.
#[derive(Default, Reflect)]
struct Session {
    format: u32,
    open: Vec<String>,
    active: Option<String>,
    /// By scene, the ids of entities.
    hidden: BTreeMap<String, Vec<String>>,
    locked: BTreeMap<String, Vec<String>>,
}

/// What follows a save, once any question about it is answered.
pub(crate) type Then = std::rc::Rc<dyn Fn(&mut Workspace)>;

impl Workspace {
    /// Brings a scene's tab to the front, and opens it first if need be. Returns whether that worked.
    pub fn open_scene(&mut self, path: &AssetPath) -> bool {
        let loaded = self.load_scene(path);
        self.checked(loaded).is_some_and(|key| self.activate(key))
    }

    /// The key of a scene's tab. A new one opens behind the others.
    pub(super) fn load_scene(&mut self, path: &AssetPath) -> Result<u64> {
        let path = self.project.index.get(path).map_or(path, |info| &info.path).clone();
        if let Some(key) = self.scenes.key_of(&path) {
            return Ok(key);
        }
        let (bytes, stamp) = read_stamped(&self.project.file(&path))?;
        let mut scene =
            OpenScene::new(Some(path.clone()), Document::parse(path.as_str(), &bytes)?, &self.project);
        scene.stamp = Some(stamp);
        scene.follow_all(&mut self.project);
        let Session { hidden, locked, .. } = self.session_file().1.unwrap_or_default();
        let entities = |marked: BTreeMap<String, Vec<String>>| -> Vec<_> {
            marked
                .get(path.as_str())
                .into_iter()
                .flatten()
                .filter_map(|id| scene.preview.entity(id))
                .collect()
        };
        let (hidden, locked) = (entities(hidden), entities(locked));
        hidden.into_iter().for_each(|entity| scene.preview.mark(entity, |node| node.is_hidden = true));
        locked.into_iter().for_each(|entity| scene.preview.mark(entity, |node| node.is_locked = true));
        Ok(self.scenes.add(scene))
    }

    pub(crate) fn new_scene(&mut self) {
        let key = self.scenes.add(OpenScene::new(None, Document::new("Untitled"), &self.project));
        self.activate(key);
    }

    /// While a game plays, the tab that it started from stays in front.
    pub(crate) fn activate(&mut self, key: u64) -> bool {
        if self.live.is_some() && key != self.scene().key {
            self.console.announce(Severity::Info, "Stop the game before going to another scene");
            return false;
        }
        self.end_gesture();
        self.scenes.activate(key);
        self.selection_mut();
        self.remember_tabs();
        true
    }

    /// Opens what was open last time, or else the start scene, and offers what was never saved.
    pub(crate) fn resume(&mut self) {
        let session: Session = self.session_file().1.unwrap_or_default();
        let existing =
            |path: &String| AssetPath::new(path).ok().filter(|it| self.project.index.get(it).is_some());
        let mut paths: Vec<_> = session.open.iter().filter_map(existing).collect();
        paths.extend(session.active.as_ref().and_then(existing));
        if paths.is_empty() {
            paths.extend(self.project.settings.start_scene.as_ref().and_then(existing));
        }
        paths.iter().for_each(|path| _ = self.open_scene(path));
        self.offer_leftovers();
        self.borrow_fonts();
    }

    /// A game that has text in some script has a font for it, so the editor can show that text too.
    fn borrow_fonts(&self) {
        let paths =
            self.project.settings.text.fallback_fonts.iter().filter_map(|path| AssetPath::new(path).ok());
        for font in paths.filter_map(|path| self.project.index.get(&path)).filter(|it| it.kind == "font") {
            std::fs::read(&font.file)
                .into_iter()
                .for_each(|file| crate::theme::add_fallback_font(&self.ctx, font.path.as_str(), file));
        }
    }

    fn session_file(&self) -> (KeptFile, Result<Session, wigeon_core::Errors>) {
        KeptFile::open(self.project.own_folder().join("session.json"), FORMAT)
    }

    pub(super) fn remember_tabs(&self) {
        let path = |scene: &OpenScene| scene.path.as_ref().map(ToString::to_string);
        let (mut file, session) = self.session_file();
        let open = self.scenes.iter().filter_map(path).collect();
        let mut session =
            Session { format: FORMAT, open, active: path(self.scene()), ..session.unwrap_or_default() };
        for (path, scene) in self.scenes.iter().filter_map(|scene| Some((path(scene)?, scene))) {
            let ids = |is_marked: fn(&&Node) -> bool| {
                scene.preview.nodes().filter(is_marked).map(|it| it.id.to_string()).collect()
            };
            session.hidden.insert(path.clone(), ids(|node| node.is_hidden));
            session.locked.insert(path, ids(|node| node.is_locked));
        }
        [&mut session.hidden, &mut session.locked]
            .into_iter()
            .for_each(|it| it.retain(|_, ids| !ids.is_empty()));
        // A project that cannot be written to merely opens at its start scene.
        _ = file.save(&session);
    }

    /// Saves a scene. It asks first if that needs a name, or would write over somebody's changes.
    pub(crate) fn save(&mut self, key: u64, then: Then) {
        self.end_gesture();
        let Some(scene) = self.scenes.get_mut(key) else { return };
        let Some(path) = scene.path.clone() else { return self.save_as(key, then) };
        if std::fs::read(self.project.file(&path)).is_ok_and(|bytes| *bytes != *scene.filed) {
            let text = format!(
                "Something else has changed `{path}` since it was read. Saving replaces those changes."
            );
            let overwrite = move |workspace: &mut Self, _: &str| {
                workspace.write_scene(key, &path).map(|()| then(workspace))
            };
            return self.ask(
                Dialog::new("Save over the changed file?", text).choice("Save over it", overwrite).cancel(),
            );
        }
        let written = self.write_scene(key, &path);
        self.checked(written).inspect(|()| then(self));
    }

    pub(crate) fn save_as(&mut self, key: u64, then: Then) {
        let Some(scene) = self.scenes.get_mut(key) else { return };
        let suggestion = scene.path.clone().or_else(|| inside(&self.folder, "untitled.scene.json").ok());
        let suggestion = suggestion.map(|path| path.to_string()).unwrap_or_default();
        self.ask_name("Save the scene as", &suggestion, move |workspace, name| {
            let path = workspace.vacant(&scene_name(name))?;
            workspace.write_scene(key, &path).map(|()| then(workspace))
        });
    }

    /// Saves each scene that needs it, and stops at the first that fails or is cancelled.
    pub(crate) fn save_all(&mut self, then: Then) {
        match self.scenes.iter().find(|scene| scene.is_unsaved()) {
            Some(scene) => {
                self.save(scene.key, std::rc::Rc::new(move |workspace| workspace.save_all(then.clone())))
            }
            None => then(self),
        }
    }

    pub(super) fn write_scene(&mut self, key: u64, path: &AssetPath) -> Result {
        let (file, Some(scene)) = (self.project.file(path), self.scenes.get_mut(key)) else { return Ok(()) };
        scene.history.save(&file).map_err(|error| error.about("the scene was not saved"))?;
        let (bytes, stamp) = read_stamped(&file)?;
        (scene.filed, scene.stamp, scene.path) = (bytes.into(), Some(stamp), Some(path.clone()));
        scene.history.rename(path.as_str());
        scene.journal.clear();
        self.remember_tabs();
        if self.project.library.forget(path) {
            self.follow_prefabs();
        }
        Ok(())
    }

    /// Closes a tab, after asking about unsaved edits.
    pub(crate) fn close_scene(&mut self, key: u64) {
        if self.live.is_some() && key == self.scene().key {
            return self.console.announce(Severity::Info, "Stop the game before closing its scene");
        }
        let close = move |workspace: &mut Self| {
            workspace.remember_tabs();
            workspace.scenes.close(key, &workspace.project);
            workspace.remember_tabs();
        };
        let Some(scene) = self.scenes.get_mut(key).filter(|scene| scene.is_unsaved()) else {
            return close(self);
        };
        let dialog = Dialog::new(format!("Save {}?", scene.title()), "It has edits that are not saved.")
            .action("Save", move |workspace| workspace.save(key, std::rc::Rc::new(close)))
            .action("Don't save", close);
        self.ask(dialog.cancel());
    }

    /// Ends work on the project, after asking about unsaved edits.
    pub(crate) fn leave(&mut self, how: Leaving) {
        let go = move |workspace: &mut Self| {
            workspace.scenes.iter_mut().for_each(|scene| scene.journal.clear());
            workspace.remember_tabs();
            workspace.requests.leaving = Some(how);
        };
        let unsaved: Vec<_> = self.scenes.iter().filter(|it| it.is_unsaved()).map(OpenScene::title).collect();
        if unsaved.is_empty() {
            return go(self);
        }
        let dialog = Dialog::new(
            "Save before leaving?",
            format!("There are unsaved edits in {}.", unsaved.join(", ")),
        )
        .action("Save all", move |workspace| workspace.save_all(std::rc::Rc::new(go)))
        .action("Don't save", go);
        self.ask(dialog.cancel());
    }

    /// The path that was typed for a new file, unless something is there already.
    pub(crate) fn vacant(&self, typed: &str) -> Result<AssetPath> {
        let path = AssetPath::new(typed.trim())?;
        if path.as_str().split('/').any(|part| part.starts_with('.')) || path.as_str().contains('#') {
            return Err(
                Error::new("a name cannot be empty, start with `.` or hold `#`").with_fix("choose another")
            );
        }
        match self.project.file(&path).exists() {
            true => Err(Error::new(format!("`{path}` is there already")).with_fix("choose another name")),
            false => Ok(path),
        }
    }
}

/// What was typed, with a scene's ending.
pub(super) fn scene_name(typed: &str) -> String {
    let typed = typed.trim();
    let stem = typed.trim_end_matches(".json").trim_end_matches(".scene");
    if is_scene(typed) { typed.into() } else { format!("{stem}.scene.json") }
}
