//! The editor as a whole: choosing a project, waiting for its cook, and working on it.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use egui::ViewportCommand;
use wigeon::math::UVec2;
use wigeon::{App, Backend, Result};
use wigeon_cook::{Processors, Project};

use crate::console::Console;
use crate::preferences::Preferences;
use crate::project::{Cooking, OpenProject};
use crate::shell::{self, Leaving, Picker, Shell};
use crate::{Graphics, Workspace};

/// What to make an [`Editor`] from.
pub struct EditorDesc {
    /// The folder of the project to open. Default: none, so it asks.
    pub project: Option<PathBuf>,
    /// Default: the engine's own.
    pub processors: Processors,
    /// Adds a Rust game's components and systems. Default: adds nothing.
    pub register: fn(&mut App),
    /// What a new project can start from. Default: nothing.
    pub templates: Vec<Template>,
    /// Where the layout and the list of recent projects are kept. Default: in the user's data folder.
    pub data_folder: Option<PathBuf>,
    /// The graphics API to try first. Default: the best there is.
    pub backend: Option<Backend>,
    /// Of the window, in points. Default: as it was last.
    pub size: Option<UVec2>,
    /// Asked of each project that is chosen from the list. If it takes the project, as one that needs
    /// an editor with a game's own code, this editor closes. Default: takes none.
    pub hand_over: Box<dyn Fn(&Path) -> bool>,
}

impl Default for EditorDesc {
    fn default() -> Self {
        Self {
            project: None,
            processors: Processors::standard(),
            register: |_| {},
            templates: Vec::new(),
            data_folder: wigeon_platform::user_data_folder("wigeon-editor"),
            backend: None,
            size: None,
            hand_over: Box::new(|_| false),
        }
    }
}

/// Something that a new project can start from.
pub struct Template {
    /// A word or two.
    pub name: String,
    /// One line.
    pub about: String,
    /// Makes the project in a folder.
    pub make: Box<MakeProject>,
}

type MakeProject = dyn Fn(&Path) -> Result;

/// The whole editor, bar its window.
pub struct Editor {
    desc: Rc<EditorDesc>,
    graphics: Graphics,
    pub(crate) console: Console,
    pub(crate) preferences: Preferences,
    /// `None` before the first frame, and once it has closed.
    stage: Option<Stage>,
    has_closed: bool,
}

enum Stage {
    Picking(Picker),
    Cooking(Cooking),
    Working(Box<(Workspace, Shell)>),
}

impl Editor {
    /// It opens its project in the first frame.
    pub fn new(desc: EditorDesc, graphics: Graphics) -> Self {
        let preferences = Preferences::open(desc.data_folder.as_deref());
        Self {
            desc: desc.into(),
            graphics,
            console: Console::default(),
            preferences,
            stage: None,
            has_closed: false,
        }
    }

    /// The project, once it is open.
    pub fn workspace(&self) -> Option<&Workspace> {
        if let Some(Stage::Working(work)) = &self.stage { Some(&work.0) } else { None }
    }

    /// The project, once it is open.
    pub fn workspace_mut(&mut self) -> Option<&mut Workspace> {
        if let Some(Stage::Working(work)) = &mut self.stage { Some(&mut work.0) } else { None }
    }

    /// Whether it is waiting for its first cook, for assets or for thumbnails.
    pub fn is_loading(&self) -> bool {
        matches!(self.stage, Some(Stage::Cooking(_))) || self.workspace().is_some_and(Workspace::is_loading)
    }

    /// Whether the user has quit, and has settled what becomes of unsaved scenes.
    pub fn has_closed(&self) -> bool {
        self.has_closed
    }

    /// Runs one frame. The context needs [the theme](crate::install_theme).
    pub fn ui(&mut self, ui: &mut egui::Ui) {
        if self.has_closed {
            return;
        }
        let ctx = &ui.ctx().clone();
        self.graphics.free_textures();
        let stage = self.stage.take().unwrap_or_else(|| self.first_stage(ctx));
        let is_asked_to_close = ctx.input(|input| input.viewport().close_requested());
        self.stage = match stage {
            Stage::Working(work) => self.work(ui, work, is_asked_to_close),
            _ if is_asked_to_close => None,
            Stage::Picking(mut picker) => match picker.ui(ui, &self.desc, &mut self.preferences) {
                Some(folder) if (self.desc.hand_over)(&folder) => {
                    self.preferences.note_opened(&folder);
                    None
                }
                Some(folder) => Some(self.open(ctx, &folder)),
                None => Some(Stage::Picking(picker)),
            },
            Stage::Cooking(cooking) => Some(self.wait(ui, cooking)),
        };
        self.has_closed = self.stage.is_none();
        self.preferences.keep(ctx, self.has_closed);
    }

    fn first_stage(&mut self, ctx: &egui::Context) -> Stage {
        self.console.wake(ctx);
        ctx.set_zoom_factor(self.preferences.kept.zoom);
        self.desc.project.as_ref().map_or_else(|| self.picking(ctx, None), |folder| self.open(ctx, folder))
    }

    fn picking(&self, ctx: &egui::Context, error: Option<wigeon::Error>) -> Stage {
        ctx.send_viewport_cmd(ViewportCommand::Title("Wigeon".into()));
        Stage::Picking(Picker::new(&self.preferences, error))
    }

    fn open(&self, ctx: &egui::Context, folder: &Path) -> Stage {
        ctx.request_repaint();
        self.console.clear();
        let start = |project| Cooking::start(project, &self.desc.processors, ctx, &self.console);
        let cooking = Project::open(folder).map_err(Into::into).and_then(start);
        cooking.map_or_else(|error| self.picking(ctx, Some(error)), Stage::Cooking)
    }

    fn wait(&mut self, ui: &mut egui::Ui, cooking: Cooking) -> Stage {
        shell::loading_screen(ui, &cooking.name, &cooking.progress());
        let ctx = ui.ctx();
        let Some(first) = cooking.news() else { return Stage::Cooking(cooking) };
        ctx.request_repaint();
        match first.and_then(|first| OpenProject::new(self.desc.clone(), cooking, first)) {
            Ok(project) => {
                self.preferences.note_opened(project.source.root());
                let mut workspace =
                    Workspace::new(ctx.clone(), self.graphics.clone(), project, self.console.clone());
                workspace.resume();
                Stage::Working(Box::new((workspace, Shell::new(&self.preferences))))
            }
            Err(error) => self.picking(ctx, Some(error)),
        }
    }

    fn work(
        &mut self,
        ui: &mut egui::Ui,
        mut work: Box<(Workspace, Shell)>,
        is_asked_to_close: bool,
    ) -> Option<Stage> {
        let (workspace, shell) = &mut *work;
        if is_asked_to_close {
            // So that what is being typed is entered, and counts as an edit.
            ui.memory_mut(|memory| memory.stop_text_input());
        }
        workspace.begin_frame();
        shell.ui(ui, workspace, &mut self.preferences);
        if is_asked_to_close {
            workspace.leave(Leaving::Quit);
        }
        workspace.end_frame();
        match workspace.requests.leaving {
            None => Some(Stage::Working(work)),
            Some(Leaving::Quit) => None,
            Some(Leaving::Project) => Some(self.picking(ui.ctx(), None)),
        }
    }
}
