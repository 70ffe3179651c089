//! What a game's functions are handed.

use wigeon_anim::AnimationEvents;
use wigeon_assets::Assets;
use wigeon_audio::Audio;
use wigeon_core::input::{Input, Key, PlatformRequest};
use wigeon_core::math::{Rng, Vec2};
use wigeon_core::{Entity, Result};
use wigeon_net::{Net, News};
use wigeon_render::Canvas;
use wigeon_scene::World;
use wigeon_scene::api::Time;
use wigeon_text::Locale;
use wigeon_ui::Ui;

use crate::Storage;
use crate::simulation::Scenes;
use crate::wishes::{SlotWish, Wishes};

/// One fixed step of the simulation.
///
/// For a run to replay, a step must depend on nothing but what is here, and keep its state in
/// registered components: no wall clock, no other randomness, no hash-map order.
#[non_exhaustive]
pub struct Tick<'a> {
    /// The entities.
    pub world: &'a mut World,
    /// Loads assets.
    pub assets: &'a Assets,
    /// What the players are doing. Each press is seen by exactly one step.
    pub input: &'a Input,
    /// What they did to widgets in this step, and where the focus is.
    pub ui: &'a mut Ui,
    /// The game's language.
    pub locale: &'a mut Locale,
    /// Randomness that follows the run's seed.
    pub rng: &'a mut Rng,
    /// The sounds that are playing.
    pub audio: &'a mut Audio,
    /// What animations passed and finished in the step before.
    pub animation_events: &'a AnimationEvents,
    /// Queries, events and forces in 2D.
    #[cfg(feature = "physics")]
    pub physics2d: &'a mut wigeon_physics::Physics2d,
    /// The same in 3D.
    #[cfg(all(feature = "physics", feature = "3d"))]
    pub physics3d: &'a mut wigeon_physics::Physics3d,
    /// Values that outlive the run.
    pub storage: &'a mut Storage,
    /// Who plays, and which machine this is.
    pub net: &'a mut Net,
    /// The game time that this step covers: a sixtieth of a second, but for the project's
    /// `tick_rate`, a time scale or a pause.
    pub seconds: f32,
    /// The count of steps, the time scale and the pause.
    pub time: &'a mut Time,
    pub(crate) scenes: &'a mut Scenes,
    pub(crate) wishes: &'a mut Wishes,
}

impl Tick<'_> {
    /// Loads a scene in the background while this one plays on, then swaps it in between two steps.
    pub fn change_scene(&mut self, path: &str) {
        self.scenes.change(self.assets, path, None);
    }

    /// Like [`change_scene`](Self::change_scene), but the scene `loading_screen` plays meanwhile, for at
    /// least `seconds`.
    pub fn change_scene_behind(&mut self, path: &str, loading_screen: &str, seconds: f32) {
        self.scenes.change(self.assets, path, Some((loading_screen, seconds)));
    }

    /// How far the next scene has loaded, from 0 to 1, while one is on its way.
    pub fn loading(&self) -> Option<f32> {
        self.scenes.progress()
    }

    /// Asks something of the window or a gamepad.
    pub fn request(&mut self, request: PlatformRequest) {
        self.wishes.request(request);
    }

    /// Gives an action other keys, from the next step on and in later runs.
    ///
    /// # Errors
    /// If there is no such action.
    pub fn rebind(&mut self, action: &str, keys: &[Key]) -> Result {
        self.wishes.rebind(self.input.bindings(), action, keys.into())
    }

    /// Goes back to the project's bindings.
    pub fn reset_bindings(&mut self) {
        self.wishes.reset_bindings();
    }

    /// Saves the game as it is when this step ends. The next step's [`Storage`] says how that went.
    ///
    /// # Errors
    /// Unless `slot` is 1 to 60 letters, digits, spaces, `-` and `_`.
    pub fn save_game(&mut self, slot: &str) -> Result {
        self.wishes.for_slot(SlotWish::Save, slot)
    }

    /// Goes on from a saved game in the next step, or else that step's [`Storage`] says why not.
    ///
    /// # Errors
    /// If `slot` cannot name one.
    pub fn load_game(&mut self, slot: &str) -> Result {
        self.wishes.for_slot(SlotWish::Load, slot)
    }

    /// Deletes a saved game, if it is there.
    ///
    /// # Errors
    /// If `slot` cannot name one.
    pub fn delete_saved_game(&mut self, slot: &str) -> Result {
        self.wishes.for_slot(SlotWish::Delete, slot)
    }

    /// Ends the game after this step.
    pub fn quit(&mut self) {
        self.wishes.quit = true;
    }
}

/// One displayed frame. There may be none, or several, between two steps.
#[non_exhaustive]
pub struct Draw<'a> {
    /// Takes immediate shapes, pictures and text, for this frame only.
    pub canvas: &'a mut Canvas,
    /// The entities, as of the latest step.
    pub world: &'a World,
    /// Loads assets.
    pub assets: &'a Assets,
    /// The game's language.
    pub locale: &'a Locale,
    /// Who plays, and which machine this is.
    pub net: &'a Net,
    /// The moment being drawn, from the step before (0) to the latest one (1).
    pub blend: f32,
    /// The screen's size in physical pixels.
    pub size: Vec2,
    /// Physical pixels per logical pixel.
    pub scale: f32,
    /// Whether the window fills the screen.
    pub fullscreen: bool,
    /// Mouse motion that no step has seen yet, for a mouse-look without lag.
    pub pending_motion: Vec2,
}

/// What a game's function may return: nothing, or a `Result` whose error ends the run.
pub trait Outcome {
    /// The same, as a `Result`.
    fn into_result(self) -> Result;
}

impl Outcome for () {
    fn into_result(self) -> Result {
        Ok(())
    }
}

impl Outcome for Result {
    fn into_result(self) -> Result {
        self
    }
}

pub(crate) struct StepSystem {
    /// For the profiler: the function's path.
    pub(crate) name: &'static str,
    pub(crate) run: Box<dyn FnMut(&mut Tick) -> Result>,
}

impl StepSystem {
    pub(crate) fn new<O: Outcome>(mut system: impl FnMut(&mut Tick) -> O + 'static) -> Self {
        let name = std::any::type_name_of_val(&system).trim_end_matches("::{{closure}}");
        Self { name, run: Box::new(move |tick| system(tick).into_result()) }
    }
}

type ControlSystem = Box<dyn FnMut(&mut Tick, Entity) -> Result>;
type NewsSystem = Box<dyn FnMut(&mut Tick, &News) -> Result>;
pub(crate) type DrawSystem = Box<dyn FnMut(&mut Draw) -> Result>;

/// A game's functions, each list in the order they were added.
#[derive(Default)]
pub(crate) struct Systems {
    pub(crate) start: Vec<StepSystem>,
    pub(crate) step: Vec<StepSystem>,
    pub(crate) control: Vec<ControlSystem>,
    pub(crate) news: Vec<NewsSystem>,
    pub(crate) draw: Vec<DrawSystem>,
}
