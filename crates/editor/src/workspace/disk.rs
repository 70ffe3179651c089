//! What happens to files behind the editor's back, and to the editor behind the user's.

use std::path::Path;
use std::rc::Rc;

use wigeon::assets::AssetPath;
use wigeon::scene::{Document, Edit, merge};
use wigeon::{Error, Result};
use wigeon_platform::FileStamp;

use super::Workspace;
use crate::console::Severity;
use crate::scene::{Journal, Leftover, OpenScene};
use crate::shell::Dialog;

/// What becomes of unsaved edits when their file has changed. Each of these can be undone.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Edits {
    Drop,
    Keep,
    Merge,
}

/// The stamp is older than the bytes, so a change in between is noticed later.
pub(super) fn read_stamped(file: &Path) -> Result<(Vec<u8>, FileStamp)> {
    let read = file.metadata().and_then(|metadata| Ok((std::fs::read(file)?, FileStamp::of(&metadata))));
    read.map_err(|error| Error::io(file, &error))
}

impl Workspace {
    pub(super) fn hear_of_cook(&mut self) {
        let revision = self.project.index.revision;
        while let Some(news) = self.project.cooking.news() {
            if self.checked(news).is_some_and(|cooked| self.project.follow(cooked)) {
                self.follow_prefabs();
            }
        }
        self.project.assets.update();
        if self.project.index.revision != revision {
            self.console.retract(|text| self.misses_what_is_there(text));
        }
    }

    /// A preview asks for an asset at once, which may be before it is cooked under that name.
    fn misses_what_is_there(&self, message: &str) -> bool {
        let path = message.split_once(": this asset is missing").and_then(|it| AssetPath::new(it.0).ok());
        path.is_some_and(|path| self.project.index.is_cooked(&path))
    }

    pub(super) fn follow_prefabs(&mut self) {
        self.scenes.iter_mut().for_each(|scene| scene.follow_prefabs(&mut self.project));
    }

    /// Costs one `stat` for each tab. The cook and the window's focus see to it that a frame follows a change.
    pub(super) fn look_at_files(&mut self) {
        if self.requests.is_asking() || self.ctx.input(|input| input.pointer.any_down()) {
            return;
        }
        for key in self.changed_on_disk() {
            let Some(scene) = self.scenes.get_mut(key) else { continue };
            if !scene.history.has_unsaved_changes() {
                let outcome = self.reload(key, Edits::Drop);
                self.checked(outcome);
                continue;
            }
            let text =
                "Something else has changed the file, and you have unsaved edits. You can undo any of these.";
            let dialog = Dialog::new(format!("{} has changed on disk", scene.title()), text);
            let choices =
                [("Merge both", Edits::Merge), ("Keep mine", Edits::Keep), ("Take the file's", Edits::Drop)];
            self.ask(choices.into_iter().fold(dialog, |dialog, (label, edits)| {
                dialog.action(label, move |workspace| {
                    let outcome = workspace.reload(key, edits);
                    workspace.checked(outcome);
                })
            }));
        }
    }

    /// The scenes whose files hold something new since this was last asked.
    pub(super) fn changed_on_disk(&mut self) -> Vec<u64> {
        let changed = |scene: &mut OpenScene| {
            let file = self.project.file(scene.path.as_ref()?);
            let stamp = file.metadata().ok().map(|metadata| FileStamp::of(&metadata));
            let is_touched = std::mem::replace(&mut scene.stamp, stamp) != stamp;
            (is_touched && *std::fs::read(file).ok()? != *scene.filed).then_some(scene.key)
        };
        self.scenes.iter_mut().filter_map(changed).collect()
    }

    /// If the file cannot be read, the scene stays as it is, and saving it will ask first.
    pub(super) fn reload(&mut self, key: u64, edits: Edits) -> Result {
        let Self { scenes, project, console, .. } = self;
        let Some((path, scene)) = scenes.get_mut(key).and_then(|it| Some((it.path.clone()?, it))) else {
            return Ok(());
        };
        let (bytes, stamp) = read_stamped(&project.file(&path))?;
        let theirs = Document::parse(path.as_str(), &bytes)?;
        let (label, unsaved) = match edits {
            Edits::Drop => ("Reload from disk", None),
            Edits::Keep => ("Keep my edits", Some(scene.document().clone())),
            Edits::Merge => {
                let merged =
                    merge(&Document::parse("", &scene.filed)?, scene.document(), &theirs, project.registry);
                let kept = |conflict: &Error| {
                    Error::new(conflict.cause()).about("your edit was kept").in_file(&path)
                };
                merged
                    .conflicts
                    .iter()
                    .for_each(|conflict| console.announce(Severity::Warning, kept(conflict)));
                ("Merge with the file", Some(merged.document))
            }
        };
        scene.history.reload(label, theirs, unsaved.as_ref(), &mut project.library)?;
        (scene.filed, scene.stamp) = (bytes.into(), Some(stamp));
        scene.follow(project);
        scene.restart_journal()
    }

    pub(super) fn keep_journals(&mut self, is_dragging: bool) {
        for scene in self.scenes.iter_mut() {
            let Some(waited) = scene.journal.waited() else { continue };
            if !scene.history.has_unsaved_changes() {
                scene.journal.clear();
            } else if is_dragging && waited < Journal::PATIENCE {
                self.ctx.request_repaint_after(Journal::PATIENCE - waited);
            } else {
                let failure = scene.journal.write(scene.path.as_ref(), &scene.filed).err();
                let was_failing = std::mem::replace(&mut scene.journal.is_failing, failure.is_some());
                let Some(error) = failure else { continue };
                // A full disk may have room again by then.
                self.ctx.request_repaint_after(Journal::PATIENCE);
                if !was_failing {
                    let error = error.about("unsaved edits would not outlive a crash");
                    self.console.announce(Severity::Warning, error);
                }
            }
        }
    }

    pub(super) fn offer_leftovers(&mut self) {
        for leftover in Leftover::find(&self.project.own_folder()).into_iter().map(Rc::new) {
            if leftover.states.is_empty() {
                leftover.discard();
                continue;
            }
            let name = leftover.scene.as_ref().map_or("a new scene".into(), |path| format!("`{path}`"));
            let text = format!("The editor ended before your edits to {name} were saved.");
            let same = leftover.clone();
            let dialog = Dialog::new("Recover unsaved edits?", text)
                .choice("Recover", move |workspace, _| workspace.recover(&leftover))
                .action("Discard", move |_| same.discard())
                .action("Ask next time", |_| {});
            self.ask(dialog);
        }
    }

    /// If the file has changed since the edits were made, the next frame asks what to do about that.
    fn recover(&mut self, leftover: &Leftover) -> Result {
        let path = leftover
            .scene
            .as_ref()
            .map(|it| self.project.index.get(it).map_or(it, |info| &info.path).clone());
        let document = match (&leftover.base, &path) {
            (Some(base), _) => Document::parse(path.as_ref().map_or("Untitled", |it| it.as_str()), base)?,
            (None, Some(path)) => Document::open(path.as_str(), self.project.file(path))?,
            (None, None) => Document::new("Untitled"),
        };
        let mut scene = OpenScene::new(path.clone(), document, &self.project);
        scene.follow_all(&mut self.project);
        scene.apply("Recover unsaved edits", Edit::Restore(leftover.states.clone()), &mut self.project)?;
        // An editor that is killed right here leaves the same edits twice.
        let text = scene.document().to_text();
        if self.scenes.iter().any(|it| it.is_unsaved() && it.path == path && it.document().to_text() == text)
        {
            leftover.discard();
            return Ok(());
        }
        scene.journal.write(path.as_ref(), &scene.filed)?;
        scene.journal.secure_base(&scene.filed)?;
        leftover.discard();

        let twin = self
            .scenes
            .iter()
            .find(|it| path.is_some() && it.path == path)
            .map(|it| (it.key, it.is_unsaved()));
        // Two editors may both have left edits to one scene. The second set then needs a name of its own.
        scene.path.take_if(|_| twin.is_some_and(|(_, is_unsaved)| is_unsaved));
        let key = self.scenes.add(scene);
        if let Some((twin, false)) = twin {
            self.scenes.close(twin, &self.project);
        }
        self.activate(key);
        Ok(())
    }
}
