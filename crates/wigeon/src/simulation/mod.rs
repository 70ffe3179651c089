//! The part of a game that replays: its state, and the step that moves it on.

pub(crate) mod animation;
mod cameras;
mod digest;
mod hosts;
mod laps;
mod menus;
mod network;
mod physics;
mod saved_game;
mod scenes;
mod snapshot;
mod storage;

use wigeon_anim::{Animation, AnimationEvents, CameraShake, Stride};
use wigeon_assets::Assets;
use wigeon_assets::kinds::GameSettings;
use wigeon_audio::Audio;
use wigeon_core::input::{Input, InputEvent};
use wigeon_core::math::Rng;
use wigeon_core::{Entity, Error, Reflect, Result};
use wigeon_net::{Arrival, Net, NetStatus};
use wigeon_particles::Effects;
use wigeon_render::Camera;
use wigeon_scene::World;
use wigeon_scene::api::{Events, Time};
use wigeon_text::Locale;
use wigeon_ui::Ui;

pub(crate) use self::digest::{Digest, Sums};
pub use self::laps::Lap;
use self::laps::Laps;
pub(crate) use self::physics::Physics;
pub(crate) use self::scenes::Scenes;
pub use self::snapshot::Snapshot;
pub use self::storage::Storage;
use crate::App;
use crate::optional::Scripts;
use crate::overlay::{Notice, Overlay};
use crate::systems::Systems;
use crate::wishes::Wishes;

/// All that reaches one step from outside. A recording is a list of these.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct TickInput {
    /// What the players did since the step before.
    pub events: Vec<InputEvent>,
    /// What the network has brought since then.
    pub arrivals: Vec<Arrival>,
    /// The part of the next scene that has yet to load. At 0, this step is that scene's first.
    pub(crate) unloaded: f32,
    /// What the player's files hold: in the first step, and after each change to the saved games.
    pub(crate) storage: Option<Storage>,
    /// The text of a saved game to go on from.
    pub(crate) saved_game: Option<String>,
}

impl TickInput {
    /// These events, and nothing else.
    pub fn new(events: impl IntoIterator<Item = InputEvent>) -> Self {
        Self { events: events.into_iter().collect(), ..Self::default() }
    }
}

/// A game with no window, clock, sound card or files. The same inputs give the same state.
pub struct Simulation {
    /// The entities.
    pub world: World,
    /// The menus and widgets among them.
    pub ui: Ui,
    pub(crate) assets: Assets,
    pub(crate) settings: GameSettings,
    pub(crate) state: State,
    pub(crate) scripts: Scripts,
    physics: Physics,
    animation: Animation,
    #[cfg(feature = "3d")]
    navigation: wigeon_nav::Navigation,
    /// Empty between steps.
    strides: Vec<(Entity, Stride)>,
    /// Empty between steps.
    events: Events,
    /// Those of the latest step.
    pub(crate) wishes: Wishes,
    /// How many errors the game has played on through.
    errors: usize,
    systems: Systems,
    overlay: Overlay,
    notice: Notice,
    pub(crate) laps: Laps,
}

/// The state that is neither in the world nor in a library's hands.
#[derive(Default, Reflect)]
pub(crate) struct State {
    pub(crate) time: Time,
    rng: Rng,
    pub(crate) input: Input,
    pub(crate) locale: Locale,
    pub(crate) audio: Audio,
    animation_events: AnimationEvents,
    pub(crate) effects: Effects,
    pub(crate) scenes: Scenes,
    pub(crate) storage: Storage,
    pub(crate) net: Net,
}

impl Simulation {
    /// Puts the start scene in place, with all its assets loaded. The seed is 0 unless the options name one.
    pub fn new(app: App) -> Result<Self> {
        let App { mut world, assets, api, settings, options, systems, notice, print, .. } = app;
        if let Some(path) =
            options.scene.as_ref().or(settings.start_scene.as_ref()).filter(|it| !it.is_empty())
        {
            world.add_scene(&assets, &assets.load(path)?)?;
        }
        assets.wait_for_all();
        world.update_poses();
        let mut state = State {
            time: Time::new(settings.tick_rate),
            rng: Rng::new(options.seed.unwrap_or(0)),
            input: Input::new(settings.input.bindings()),
            locale: Locale::new(&settings.text, &assets),
            ..State::default()
        };
        state.audio.configure(&settings.audio)?;
        let mut ui = Ui::default();
        ui.configure(&settings.ui, &assets);
        let mut scripts = Scripts::new(&api, world.registry(), &assets);
        print.into_iter().for_each(|print| scripts.on_print(print));
        let physics = Physics::new(&assets, &settings.physics);
        let mut simulation = Self {
            world,
            ui,
            assets,
            settings,
            state,
            scripts,
            physics,
            animation: Animation::default(),
            #[cfg(feature = "3d")]
            navigation: Default::default(),
            strides: Vec::new(),
            events: Events::default(),
            wishes: Wishes::default(),
            errors: 0,
            systems,
            overlay: Overlay::default(),
            notice,
            laps: Laps::default(),
        };
        simulation.start_animating();
        Ok(simulation)
    }

    /// Takes one step.
    ///
    /// # Errors
    /// The first that one of the game's systems returns.
    pub fn step(&mut self, outside: &TickInput) -> Result {
        self.laps.start();
        self.wishes.clear();
        self.world.begin_step();
        let scene_starts = self.take_in(outside);
        self.laps.end("input");
        self.begin_network(scene_starts)?;
        self.laps.end("network");
        if scene_starts {
            self.settle_animation();
        }
        self.begin_ui();
        self.laps.end("UI");
        self.state.net.take_input(&self.state.input);
        CameraShake::undo_all(&mut self.world);
        self.run_systems(scene_starts)?;
        self.run_network_systems()?;
        let (scripts, mut host) = self.stepping();
        scripts.update(&mut host);
        self.laps.end("scripts");
        #[cfg(feature = "3d")]
        self.navigate();
        #[cfg(feature = "3d")]
        self.laps.end("navigation");
        self.animate();
        self.laps.end("animation");

        self.physics.step(&mut self.world, &mut self.events, self.state.time.delta, &mut self.laps);
        let (scripts, mut host) = self.stepping();
        scripts.late_update(&mut host);
        self.physics.take_errors().iter().for_each(|error| self.report(error));
        self.laps.end("scripts");

        self.end_network();
        self.laps.end("network");
        self.finish_animating();
        self.laps.end("animation");
        self.end_ui();
        self.laps.end("UI");
        let Self { world, assets, state, laps, .. } = self;
        wigeon_tiles::warn_of_faults(world, assets);
        wigeon_tiles::animate(world, assets, state.time.delta);
        wigeon_render::show_animated_tiles(world, assets);
        laps.end("animation");
        world.update_poses();
        laps.end("transforms");
        state.effects.step(world, state.time.delta);
        laps.end("particles");
        // In real time: music goes on in a pause, and keeps its pitch in slow motion.
        state.audio.step(world, assets, Camera::main(world).unwrap_or_default(), state.time.step);
        laps.end("sound");
        state.time.advance();
        Ok(())
    }

    /// Begins a step with what has come from outside, and says whether a scene starts in it.
    fn take_in(&mut self, outside: &TickInput) -> bool {
        self.state.input.advance(outside.events.iter().cloned());
        self.state.net.hear(&outside.arrivals, &self.settings.net, &self.state.time);
        if let Some(storage) = &outside.storage {
            self.state.storage.clone_from(storage);
        }
        self.state.audio.finished().iter().for_each(|&voice| self.events.send(voice.entity, voice));
        if let Some(text) = &outside.saved_game {
            let online = || {
                Error::new("a saved game cannot be loaded in a networked game").with_fix("load it, then host")
            };
            match if self.net().status() == NetStatus::Offline { self.load_game(text) } else { Err(online()) }
            {
                Ok(()) => return false,
                Err(error) => self.report_file_error(&error),
            }
        }
        // If it cannot be loaded, the store has reported why, and the present scene plays on.
        let due = self.state.scenes.take_due(outside.unloaded, self.state.time.step);
        let due = due.filter(|scene| self.assets.wait(scene).is_ok());
        let due = due.filter(|scene| self.may_enter(scene.path().map(|path| path.as_str())));
        let Some(scene) = due else { return self.state.time.count == 0 };
        let (scripts, mut host) = self.stepping();
        scripts.leave_scene(&mut host);
        self.state.scenes.changed = true;
        self.world.change_scene(&self.assets, &scene).is_ok()
    }

    #[cfg(feature = "3d")]
    fn navigate(&mut self) {
        let Self { navigation, world, assets, events, state, .. } = self;
        if let Err(error) = navigation.step(world, assets, events, state.time.delta) {
            self.report(&error);
        }
    }

    fn run_systems(&mut self, scene_starts: bool) -> Result {
        let (systems, laps, mut tick) = self.ticking();
        let starting = if scene_starts { &mut systems.start[..] } else { &mut [] };
        starting
            .iter_mut()
            .chain(&mut systems.step)
            .try_for_each(|system| (system.run)(&mut tick).map(|()| laps.end(system.name)))
    }

    /// Tells both the log and the game that saving or loading has failed.
    pub(crate) fn report_file_error(&mut self, error: &Error) {
        self.state.storage.error = Some(error.to_string());
        self.report(error);
    }

    pub(crate) fn report(&mut self, error: &Error) {
        log::error!("{error}");
        self.errors += 1;
    }

    /// How many errors the game has reported and played on through, such as missing assets.
    pub fn error_count(&self) -> usize {
        self.errors + self.assets.error_count() + self.scripts.error_count()
    }

    /// Takes the settings of a `wigeon.toml` that was saved while the game runs.
    pub(crate) fn reconfigure(&mut self, settings: GameSettings) -> Result {
        let old = std::mem::replace(&mut self.settings, settings);
        if old.input != self.settings.input {
            self.state.input.set_bindings(self.settings.input.bindings());
        }
        if old.text != self.settings.text {
            let before =
                std::mem::replace(&mut self.state.locale, Locale::new(&self.settings.text, &self.assets));
            if old.text.language == self.settings.text.language {
                // It is refused only if its table has gone.
                _ = self.state.locale.set_language(before.language(), &self.assets);
            }
        }
        if old.ui != self.settings.ui {
            self.ui.configure(&self.settings.ui, &self.assets);
        }
        if old.physics != self.settings.physics {
            self.physics.configure(&self.settings.physics);
        }
        if old.audio != self.settings.audio {
            self.state.audio.configure(&self.settings.audio)?;
        }
        Ok(())
    }
}
