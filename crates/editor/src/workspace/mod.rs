//! The state that all panels share.

mod assets;
mod disk;
mod editing;
mod live;
mod opening;
mod placing;
mod prefabs;

use wigeon::assets::{AssetPath, Assets};
use wigeon::scene::{Entity, World};
use wigeon::{Error, Result};

use self::editing::Gesture;
pub(crate) use self::live::{Live, LiveGame};
use crate::console::{Console, Severity};
use crate::graphics::Graphics;
use crate::play::PlayState;
use crate::project::{FileHistory, OpenProject};
use crate::scene::{OpenScene, Scenes, Selection};
use crate::shell::Requests;
use crate::thumbnails::Thumbnails;
use crate::tiles::TileState;
use crate::viewport::ViewState;

/// An open project, its open scenes, and what is selected.
///
/// Panels look at one [`world`](Self::world): the active scene's preview, or the game while it is
/// played. They change it only through [`edit`](Self::edit).
pub struct Workspace {
    pub(crate) ctx: egui::Context,
    pub(crate) graphics: Graphics,
    pub(crate) project: OpenProject,
    pub(crate) scenes: Scenes,
    pub(crate) live: Option<Live>,
    pub(crate) console: Console,
    pub(crate) requests: Requests,
    /// While there is one, the inspector shows it in place of the selection.
    pub(crate) asset: Option<AssetPath>,
    /// They count only while that one is among them.
    pub(crate) more_assets: std::collections::BTreeSet<AssetPath>,
    pub(crate) files: FileHistory,
    /// Where new entities go. The viewport keeps it at the middle of what it shows.
    pub(crate) spawn_point: wigeon::math::Vec3,
    pub(crate) thumbnails: Thumbnails,
    /// The folder of assets that is being looked at, where new and dropped files go.
    pub(crate) folder: String,
    pub(crate) view: ViewState,
    pub(crate) tiles: TileState,
    pub(crate) play: PlayState,
    gesture: Gesture,
}

impl Workspace {
    pub(crate) fn new(
        ctx: egui::Context,
        graphics: Graphics,
        project: OpenProject,
        console: Console,
    ) -> Self {
        Self {
            scenes: Scenes::new(&project),
            thumbnails: Thumbnails::new(&ctx, &project),
            folder: String::new(),
            ctx,
            graphics,
            project,
            console,
            live: None,
            requests: Requests::default(),
            asset: None,
            more_assets: Default::default(),
            files: FileHistory::default(),
            spawn_point: Default::default(),
            view: ViewState::default(),
            tiles: TileState::default(),
            play: PlayState::default(),
            gesture: Gesture::None,
        }
    }

    /// The scene whose tab is in front. There always is one, though it may have no file yet.
    pub fn scene(&self) -> &OpenScene {
        self.scenes.active()
    }

    /// The playing game's world, or else the active scene's preview.
    pub fn world(&self) -> &World {
        self.live.as_ref().map_or(&self.scene().preview.world, |live| live.game.world())
    }

    /// The store that the handles in [`world`](Self::world) belong to.
    pub fn assets(&self) -> &Assets {
        self.live.as_ref().map_or(&self.project.assets, |live| live.game.assets())
    }

    /// What edits call an entity of the [`world`](Self::world). `None` if it is gone, or is a tool's own.
    pub fn id_of(&self, entity: Entity) -> Option<String> {
        match &self.live {
            Some(live) => live.game.world().contains(entity).then(|| entity.to_bits().to_string()),
            None => self.scene().preview.id(entity).map(str::to_owned),
        }
    }

    /// The entity that edits call `id`.
    pub fn entity(&self, id: &str) -> Option<Entity> {
        match &self.live {
            Some(live) => id.parse().ok().map(Entity::from_bits).filter(|&it| live.game.world().contains(it)),
            None => self.scene().preview.entity(id),
        }
    }

    /// The selected entities of the [`world`](Self::world).
    pub fn selection(&self) -> &Selection {
        self.live.as_ref().map_or(&self.scene().selection, |live| &live.selection)
    }

    /// The selection, to change. The inspector turns from any asset back to it.
    pub fn selection_mut(&mut self) -> &mut Selection {
        self.asset = None;

        self.ctx.request_repaint();
        match &mut self.live {
            Some(live) => &mut live.selection,
            None => &mut self.scenes.active_mut().selection,
        }
    }

    /// Takes in what has happened outside since the last frame.
    pub(crate) fn begin_frame(&mut self) {
        self.requests.keeps_keyboard = false;
        self.cancel_gesture_on_escape();
        self.hear_of_cook();
        self.look_at_files();
        self.thumbnails.update(&self.project, &self.graphics);
        if let Some(Live { game, selection }) = &mut self.live {
            selection.drop_gone(game.world());
        }
    }

    pub(crate) fn end_frame(&mut self) {
        let is_dragging = self.ctx.input(|input| input.pointer.any_down());
        if !is_dragging {
            self.end_gesture();
        }
        self.keep_journals(is_dragging);
        if self.is_loading() {
            self.ctx.request_repaint_after(std::time::Duration::from_millis(30));
        }
    }

    pub(crate) fn is_loading(&self) -> bool {
        self.project.assets.pending_count() > 0 || self.thumbnails.is_busy()
    }

    /// Shows an error in a corner of the window, and in the console.
    pub(crate) fn report(&self, error: &Error) {
        self.console.announce(Severity::Error, error);
    }

    /// The value, or `None` after a [`report`](Self::report).
    pub(crate) fn checked<T>(&self, outcome: Result<T, impl Into<Error>>) -> Option<T> {
        outcome.map_err(|error| self.report(&error.into())).ok()
    }
}
