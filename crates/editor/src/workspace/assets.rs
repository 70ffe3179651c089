//! Making, moving and deleting the project's files, in steps that can be undone.

use std::fs;
use std::path::{Path, PathBuf};

use wigeon::assets::AssetPath;
use wigeon::{Error, Result};
use wigeon_cook::{ImportSettings, move_asset};
use wigeon_core::fs::{AtomicFile, write_atomic};
use wigeon_scene::fresh_seed;

use super::Workspace;
use super::disk::Edits;
use crate::console::Severity;
use crate::project::{FileChange, FileStep, inside, stem};

/// Names the program that opens text files, as in `code -g {file}:{line}`.
const TEXT_EDITOR: &str = "WIGEON_EDITOR";
/// A link to a folder above it would otherwise be copied for ever.
const DEEPEST_IMPORT: usize = 32;

impl Workspace {
    /// Has the inspector show an asset, at a line if it is text, and the assets panel go to it.
    pub(crate) fn show_asset(&mut self, path: &AssetPath, line: Option<usize>) {
        let path = self.project.index.get(path).map_or(path, |info| &info.path).clone();
        (self.requests.line, self.requests.reveal_asset) = (line, true);
        self.asset = Some(path);
        self.ctx.request_repaint();
    }

    /// The asset that is being looked at, and those that were chosen along with it.
    pub(crate) fn chosen_assets(&self) -> Vec<AssetPath> {
        match &self.asset {
            Some(asset) if self.more_assets.contains(asset) => self.more_assets.iter().cloned().collect(),
            asset => asset.iter().cloned().collect(),
        }
    }

    /// What a double click does: a scene opens in a tab, a folder in its panel, and text outside.
    pub(crate) fn open_asset(&mut self, path: &AssetPath) {
        match self.project.index.get(path) {
            Some(info) if info.kind == "scene" => _ = self.open_scene(path),
            Some(info) if matches!(info.kind, "script" | "shader" | "data" | "theme" | "strings") => {
                self.open_outside(&info.file, Some(1));
            }
            Some(_) => {
                self.show_asset(path, None);
                self.requests.show_panel("Inspector");
            }
            None => self.folder = path.to_string(),
        }
    }

    /// Replaces or makes a file among the assets, and returns whether that worked. A failure is shown.
    pub(crate) fn write_file(&mut self, label: &str, path: &AssetPath, bytes: Vec<u8>) -> bool {
        self.change_file(label, FileChange::Write { file: self.project.file(path), bytes: Some(bytes) })
    }

    pub(crate) fn change_file(&mut self, label: &str, change: FileChange) -> bool {
        let outcome = self.try_change_file(label, change);
        self.checked(outcome).is_some()
    }

    pub(crate) fn try_change_file(&mut self, label: &str, change: FileChange) -> Result {
        let inverse = self.perform(&change)?;
        self.files.record(label, inverse, self.scene_steps());
        Ok(())
    }

    fn scene_steps(&self) -> Vec<(u64, usize)> {
        self.scenes.iter().map(|scene| (scene.key, scene.history.done().count())).collect()
    }

    /// Whether the step to undo (below zero) or to redo is one on files, and not the active scene's.
    pub(crate) fn is_next_step_on_files(&self, direction: isize) -> bool {
        let (scene, files) = (self.scene(), &self.files);
        let then =
            |step: &FileStep| step.scene_steps.iter().find(|it| it.0 == scene.key).map_or(0, |it| it.1);
        let (now, is_at_end) = (scene.history.done().count(), scene.history.undone().next().is_none());
        match direction < 0 {
            true => files.done.last().is_some_and(|step| now <= then(step)),
            false => files.undone.last().is_some_and(|step| now >= then(step) || is_at_end),
        }
    }

    /// Undoes `-steps` steps of work on files, or redoes `steps`. A change that fails is reported and
    /// forgotten, or it would bar the way to all steps before it.
    pub(crate) fn travel_files(&mut self, steps: isize) {
        self.end_gesture();
        for _ in 0..steps.abs() {
            let from = if steps < 0 { &mut self.files.done } else { &mut self.files.undone };
            let Some(step) = from.pop() else { return };
            let perform = |change| {
                let outcome = self.perform(change);
                self.checked(outcome)
            };
            let inverses: Vec<_> = step.inverses.iter().rev().filter_map(perform).collect();
            let scene_steps = if steps < 0 { step.scene_steps } else { self.scene_steps() };
            let to = if steps < 0 { &mut self.files.undone } else { &mut self.files.done };
            to.extend((!inverses.is_empty()).then_some(FileStep {
                label: step.label,
                inverses,
                scene_steps,
            }));
        }
    }

    fn perform(&mut self, change: &FileChange) -> Result<FileChange> {
        let inverse = match change {
            FileChange::Write { file, bytes } | FileChange::Unwrite { file, bytes, .. } => {
                let old =
                    file.exists().then(|| fs::read(file)).transpose().map_err(|it| Error::io(file, &it))?;
                if matches!(change, FileChange::Unwrite { left, .. } if *left != old) {
                    return Err(Error::new("something else has changed it since, so it is left as it is")
                        .in_file(file.display()));
                }
                if file.metadata().is_ok_and(|metadata| metadata.permissions().readonly()) {
                    let error =
                        Error::new("the file is read-only").with_fix("check it out, or make it writable");
                    return Err(error.in_file(file.display()));
                }
                match bytes {
                    Some(bytes) => write_atomic(file, bytes)?,
                    None if old.is_some() => fs::remove_file(file).map_err(|it| Error::io(file, &it))?,
                    None => {}
                }
                FileChange::Unwrite { file: file.clone(), bytes: old, left: bytes.clone() }
            }
            FileChange::Rename { from, to } => {
                if to.exists() {
                    return Err(Error::new("something else is there now")
                        .with_fix("move it away")
                        .in_file(to.display()));
                }
                let renamed =
                    to.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::rename(from, to));
                renamed.map_err(|error| Error::io(from, &error))?;
                self.project.cooking.list_again();
                FileChange::Rename { from: to.clone(), to: from.clone() }
            }
            FileChange::Move { from, to } => {
                self.move_asset(from, to)?;
                FileChange::Move { from: to.clone(), to: from.clone() }
            }
        };
        self.files.revision += 1;
        self.ctx.request_repaint();
        Ok(inverse)
    }

    fn move_asset(&mut self, from: &AssetPath, to: &AssetPath) -> Result {
        // The cook would move it into a folder of that name, and the inverse would then be wrong.
        if self.project.file(to).is_dir() && !from.as_str().eq_ignore_ascii_case(to.as_str()) {
            return Err(Error::new(format!("`{to}` is there already")).with_fix("choose another name"));
        }
        let report = move_asset(&self.project.source, &self.project.desc.processors, from, to)?;
        report.warnings.iter().for_each(|warning| self.console.announce(Severity::Warning, warning));
        report
            .mended
            .iter()
            .for_each(|file| self.console.print(Severity::Info, format_args!("{file}: mended")));
        self.project.source = wigeon_cook::Project::open(self.project.source.root())?;
        self.project.cooking.list_again();

        let follow = |path: &AssetPath| {
            let rest = path.as_str().strip_prefix(from.as_str());
            let rest = rest.filter(|rest| rest.is_empty() || rest.starts_with(['/', '#']))?;
            AssetPath::new(&format!("{to}{rest}")).ok()
        };
        self.asset = self.asset.take().map(|asset| follow(&asset).unwrap_or(asset));
        if let Some(folder) = AssetPath::new(&self.folder).ok().as_ref().and_then(follow) {
            self.folder = folder.to_string();
        }
        let mut outcomes: Vec<_> =
            self.scenes.iter_mut().map(|scene| scene.follow_move(&follow, &mut self.project)).collect();
        self.remember_tabs();
        // The cook also mends paths from earlier moves, and there is nothing to ask about those.
        outcomes.extend(self.changed_on_disk().into_iter().map(|key| self.reload(key, Edits::Merge)));
        // The move is done whatever comes of these, and must become a step.
        outcomes.into_iter().for_each(|outcome| _ = self.checked(outcome));
        Ok(())
    }

    pub(crate) fn move_into(&mut self, paths: &[AssetPath], folder: &str) {
        for from in paths.iter().filter(|path| path.folder() != folder && path.as_str() != folder) {
            let Some(to) = self.checked(inside(folder, from.file_name())) else { continue };
            self.change_file("Move files", FileChange::Move { from: from.clone(), to });
        }
    }

    pub(crate) fn rename_asset(&mut self, path: &AssetPath) {
        let from = path.clone();
        self.ask_name("Rename or move", path.as_str(), move |workspace, typed| {
            let (label, to) = (format!("Rename {}", from.file_name()), AssetPath::new(typed.trim())?);
            if to == from {
                return Ok(());
            }
            workspace.try_change_file(&label, FileChange::Move { from: from.clone(), to })
        });
    }

    /// Moves files or folders to the project's trash, with their settings.
    pub(crate) fn delete_assets(&mut self, paths: &[AssetPath]) {
        let label =
            if let [only] = paths { format!("Delete {}", only.file_name()) } else { "Delete files".into() };
        let mut gone = Vec::new();
        for path in paths {
            let file = self.project.file(path);
            for from in [ImportSettings::file_for(&file), file.clone()].into_iter().filter(|it| it.exists()) {
                let to = self.trash_for(&from);
                self.change_file(&label, FileChange::Rename { from, to });
            }
            gone.extend((!file.exists()).then_some(path));
        }
        // The key may have been meant for an entity, which is still shown as selected.
        let what = match gone[..] {
            [] => return,
            [only] => format!("`{only}`"),
            _ => format!("{} assets", gone.len()),
        };
        self.console.announce(Severity::Info, format_args!("Moved {what} to the trash. You can undo this."));
        self.asset = None;
    }

    fn trash_for(&self, file: &Path) -> PathBuf {
        let trash = self.project.own_folder().join("trash").join(format!("{:016x}", fresh_seed()));
        trash.join(file.file_name().unwrap_or_default())
    }

    /// Copies files and folders from anywhere into a folder of assets. Nothing is replaced.
    pub(crate) fn import(&mut self, label: &str, sources: &[PathBuf], folder: &str) {
        for source in sources {
            let outcome = self.import_one(label, source, folder);
            self.checked(outcome).inspect(|path| self.show_asset(path, None));
        }
    }

    fn import_one(&mut self, label: &str, source: &Path, folder: &str) -> Result<AssetPath> {
        let name = source.file_name().unwrap_or_default().to_string_lossy();
        let (stem, endings) = name.split_at(stem(&name).len());
        let numbered = (2..).map(|number| format!("{stem}_{number}{endings}"));
        let mut paths = [name.to_string()].into_iter().chain(numbered).map(|name| inside(folder, &name));
        let is_free =
            |path: &Result<AssetPath>| !path.as_ref().is_ok_and(|path| self.project.file(path).exists());
        let path = paths.find(is_free).expect("there is no end to the numbers")?;
        // It is copied aside first, so that the cook never sees half of a folder.
        let (aside, to) = (self.trash_for(source), self.project.file(&path));
        if source.canonicalize().is_ok_and(|source| aside.starts_with(source)) {
            return Err(Error::new("this folder holds the project itself").in_file(source.display()));
        }
        copy(source, &aside, DEEPEST_IMPORT)?;
        self.try_change_file(label, FileChange::Rename { from: aside, to }).map(|()| path)
    }

    /// Asks for a name, and makes a file with that and `ending` in the folder that is being looked at.
    pub(crate) fn new_file(&mut self, what: &'static str, ending: &'static str, text: fn(&str) -> String) {
        let suggestion = inside(&self.folder, &format!("new_{what}{ending}")).map(|it| it.to_string());
        self.ask_name(&format!("New {what}"), &suggestion.unwrap_or_default(), move |workspace, typed| {
            let path = workspace.vacant(&format!("{}{ending}", typed.trim().trim_end_matches(ending)))?;
            let (file, bytes) =
                (workspace.project.file(&path), Some(text(stem(path.file_name())).into_bytes()));
            workspace.try_change_file(&format!("New {what}"), FileChange::Write { file, bytes })?;
            workspace.show_asset(&path, None);
            Ok(())
        });
    }

    pub(crate) fn new_folder(&mut self) {
        let suggestion = inside(&self.folder, "new_folder").map(|it| it.to_string());
        self.ask_name("New folder", &suggestion.unwrap_or_default(), |workspace, typed| {
            let to = workspace.project.file(&workspace.vacant(typed)?);
            let from = workspace.trash_for(&to);
            fs::create_dir_all(&from).map_err(|error| Error::io(&from, &error))?;
            workspace.try_change_file("New folder", FileChange::Rename { from, to })
        });
    }

    /// Opens a file in the user's text editor if a line is given and one is set, or else as the desktop would.
    pub(crate) fn open_outside(&self, file: &Path, line: Option<usize>) {
        let template = std::env::var(TEXT_EDITOR).ok().filter(|it| line.is_some() && !it.trim().is_empty());
        let mut words: Vec<_> =
            template.as_deref().unwrap_or(wigeon_platform::opener()).split_whitespace().collect();
        words.extend((!words.iter().any(|word| word.contains("{file}"))).then_some("{file}"));
        let fill = |word: &&str| {
            word.replace("{line}", &line.unwrap_or(1).to_string()).replace("{file}", &file.to_string_lossy())
        };
        match std::process::Command::new(words[0]).args(words[1..].iter().map(fill)).spawn() {
            Ok(mut child) => _ = std::thread::spawn(move || child.wait()),
            Err(error) => self.report(
                &Error::new(format!("cannot start `{}`: {error}", words[0]))
                    .with_fix(format!("set {TEXT_EDITOR} to a command such as `code -g {{file}}:{{line}}`")),
            ),
        }
    }
}

fn copy(from: &Path, to: &Path, levels: usize) -> Result {
    let failed = |error| Error::io(from, &error);
    if from.is_file() {
        let mut file = AtomicFile::create(to)?;
        fs::File::open(from).and_then(|mut source| std::io::copy(&mut source, &mut file)).map_err(failed)?;
        return file.commit();
    }
    let levels = levels
        .checked_sub(1)
        .ok_or_else(|| Error::new("folders nest too deep here").in_file(from.display()))?;
    let entries = from.read_dir().and_then(Iterator::collect::<std::io::Result<Vec<_>>>).map_err(failed)?;
    fs::create_dir_all(to).map_err(failed)?;
    entries.iter().try_for_each(|entry| copy(&entry.path(), &to.join(entry.file_name()), levels))
}
