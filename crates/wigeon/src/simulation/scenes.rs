//! Going from one scene to the next.

use wigeon_assets::{AssetPath, Assets, Group, Handle, Priority, Progress};
use wigeon_core::Reflect;
use wigeon_scene::Scene;

/// The scene that is on its way, if any.
#[derive(Default, Reflect)]
pub(crate) struct Scenes {
    next: Option<Handle<Scene>>,
    /// A scene to show meanwhile, until it has been swapped in.
    screen: Option<Handle<Scene>>,
    /// How long the screen is to be shown at least, and how long it has been, in seconds.
    least_seconds: f32,
    shown_seconds: f32,
    /// What steps are told of the loading.
    progress: f32,
    #[reflect(skip)]
    loads: Option<Group>,
    /// Whether a scene has begun since the last frame.
    #[reflect(skip)]
    pub(super) changed: bool,
}

impl Scenes {
    /// `screen` is a scene to show meanwhile, and the least seconds to show it for.
    pub(crate) fn change(&mut self, assets: &Assets, path: &str, screen: Option<(&str, f32)>) {
        let mut loads = assets.group(Priority::High);
        // A loading screen for a scene that will never come would strand the player.
        let exists =
            AssetPath::new(path).is_ok_and(|path| matches!(assets.vfs().find(path.id()), Ok(Some(_))));
        let (screen, seconds) = screen.filter(|_| exists).unzip();
        self.screen = screen.map(|screen| assets.request_with(screen, Priority::High));
        (self.least_seconds, self.shown_seconds) = (seconds.unwrap_or(0.0), 0.0);
        (self.next, self.progress) = (Some(loads.request(path)), 0.0);
        self.loads = Some(loads);
    }

    pub(crate) fn next_path(&self) -> Option<&str> {
        self.next.as_ref()?.path().map(AssetPath::as_str)
    }

    pub(crate) fn progress(&self) -> Option<f32> {
        self.next.is_some().then_some(self.progress)
    }

    /// The part of the next scene that has yet to load or, like the textures that `not_on_gpu` counts, to
    /// be uploaded. This is timing, so it enters a step as input.
    pub(crate) fn unloaded(&self, not_on_gpu: impl FnOnce() -> usize) -> f32 {
        let Some(progress) = self.loads.as_ref().map(Group::progress) else { return 0.0 };
        1.0 - Progress { done: progress.done.saturating_sub(not_on_gpu()), ..progress }.fraction()
    }

    /// The scene to swap in now: the loading screen, or else the next once nothing of it is `unloaded`.
    pub(super) fn take_due(&mut self, mut unloaded: f32, step_seconds: f32) -> Option<Handle<Scene>> {
        if self.shown_seconds < self.least_seconds {
            unloaded = unloaded.max(1.0 - self.shown_seconds / self.least_seconds);
            self.shown_seconds += step_seconds;
        }
        // The fraction can fall as dependencies are found, but a progress bar should not.
        self.progress = self.progress.max(1.0 - unloaded);
        let due = self.screen.take().or_else(|| self.next.take_if(|_| unloaded <= 0.0));
        self.loads.take_if(|_| self.next.is_none());
        due
    }

    pub(crate) fn take_changed(&mut self) -> bool {
        std::mem::take(&mut self.changed)
    }
}
