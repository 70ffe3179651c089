//! What a panel keeps for each world that it shows.

use foldhash::HashMap;
use wigeon::assets::EventCursor;
use wigeon::assets::kinds::GameSettings;
use wigeon::render::Canvas;
use wigeon::tools::Still;

use crate::console::Severity;
use crate::monitor::Monitor;
use crate::{Workspace, play};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum WorldKey {
    Scene(u64),
    Game(u64),
}

pub(crate) struct Stage {
    pub(crate) monitor: Monitor,
    pub(super) still: Still,
    settings: GameSettings,
    events: EventCursor,
    /// Those of the world and of the tiles' preview, when they were last followed.
    followed: Option<(u64, u64)>,
    /// Changes whenever the picture would, and is like no other stage's.
    pub(crate) version: (u64, u64),
}

#[derive(Default)]
pub(crate) struct Stages {
    /// `None` where one could not be made.
    all: HashMap<WorldKey, Option<Stage>>,
    made: u64,
}

impl Stages {
    /// Lets go of those whose worlds are gone.
    pub(crate) fn tidy(&mut self, workspace: &Workspace) {
        self.all.retain(|key, _| match *key {
            WorldKey::Scene(key) => workspace.scenes.iter().any(|scene| scene.key == key),
            WorldKey::Game(key) => play::current(workspace).is_some_and(|play| play.key == key),
        });
    }

    /// That of the workspace's world, brought up to date with it.
    pub(crate) fn current(&mut self, workspace: &mut Workspace) -> Option<&mut Stage> {
        let (key, revision) = match play::current(workspace) {
            Some(play) => (WorldKey::Game(play.key), play.revision),
            None => (WorldKey::Scene(workspace.scene().key), workspace.scene().preview.revision()),
        };
        let stage = self.all.entry(key).or_insert_with(|| {
            self.made += 1;
            let (assets, settings) = (workspace.assets(), workspace.project.settings.clone());
            let (monitor, still) = (Monitor::new(workspace, assets)?, Still::new(&settings, assets));
            let (events, version) = (EventCursor::default(), (self.made, 0));
            Some(Stage { monitor, still, settings, events, followed: None, version })
        });
        stage.as_mut()?.follow(workspace, revision);
        stage.as_mut()
    }
}

impl Stage {
    fn follow(&mut self, workspace: &mut Workspace, revision: u64) {
        if self.settings != workspace.project.settings {
            self.settings = workspace.project.settings.clone();
            (self.still, self.followed) = (Still::new(&self.settings, workspace.assets()), None);
        }
        let (now, has_loads) =
            ((revision, workspace.tiles.revision), workspace.assets().events(&mut self.events).count() > 0);
        if self.followed.replace(now) == Some(now) && !has_loads {
            return;
        }
        self.version.1 += 1;
        if workspace.live.is_none() {
            let errors = self.still.settle(&mut workspace.scenes.active_mut().preview.world);
            errors.iter().for_each(|error| workspace.console.print(Severity::Warning, error));
        }
    }

    pub(crate) fn draw(
        &mut self,
        workspace: &Workspace,
        canvas: &Canvas,
        size: [u32; 2],
        with_widgets: bool,
    ) {
        self.monitor.draw(size, |renderer, target| {
            self.still.show(renderer, with_widgets);
            play::current(workspace)
                .iter()
                .for_each(|play| renderer.show_effects(play.inspected().game.effects()));
            // There may be no next frame to leave anything to.
            renderer.upload_all_next_frame();
            renderer.draw(workspace.world(), canvas, 1.0, target);
        });
        if workspace.assets().pending_count() > 0 {
            workspace.ctx.request_repaint_after_secs(0.05);
        }
    }
}
