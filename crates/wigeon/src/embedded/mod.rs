//! A game inside another program's window, such as the editor's.

mod still;
mod timeline;

use std::cell::Cell;
use std::ops::RangeInclusive;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use wigeon_assets::Assets;
use wigeon_audio::AudioOutput;
use wigeon_core::input::{Device, InputEvent, Key, PlatformRequest};
use wigeon_core::math::{UVec2, Vec2};
use wigeon_core::{Entity, Error, Result};
use wigeon_gpu::Target;
use wigeon_net::{Net, Traffic};
use wigeon_particles::Effects;
use wigeon_render::{Canvas, FrameStats, Renderer};
use wigeon_scene::World;

pub use self::still::Still;
use self::timeline::Timeline;
use crate::clock::Clock;
use crate::replay::{Recorder, Start};
use crate::screen::Viewing;
use crate::session::Session;
use crate::simulation::Lap;
use crate::{App, Simulation};

/// A game that its owner steps, draws, changes and winds back. It leaves the player's files alone.
pub struct Embedded {
    session: Session,
    timeline: Timeline,
    clock: Clock,
    /// Whether the clock ran last, so that drawing lies between two steps.
    is_running: bool,
    canvas: Canvas,
    speakers: Option<AudioOutput>,
    requests: Vec<PlatformRequest>,
    /// Set while steps are taken a second time, so that nothing is printed twice.
    is_repeating: Rc<Cell<bool>>,
}

impl Embedded {
    /// Puts the start scene in place. Send it an [`InputEvent::Resized`] before its first step.
    pub fn new(mut app: App) -> Result<Self> {
        let (is_repeating, clock) = (Rc::new(Cell::new(false)), Clock::new(app.settings.tick_rate));
        if let Some(mut print) = app.print.take() {
            let is_repeating = is_repeating.clone();
            app.on_print(move |line| {
                if !is_repeating.get() {
                    print(line);
                }
            });
        }
        let mut session = Session::new(app, None)?;
        session.kept_inputs = Some(Vec::new());
        session.simulation.laps.switch_on();
        let (timeline, canvas, speakers, requests) = Default::default();
        Ok(Self { session, timeline, clock, is_running: false, canvas, speakers, requests, is_repeating })
    }

    /// The entities.
    pub fn world(&self) -> &World {
        &self.session.simulation.world
    }

    /// The game's own store.
    pub fn assets(&self) -> &Assets {
        &self.session.simulation.assets
    }

    /// Its particles and trails, for another renderer to show.
    pub fn effects(&self) -> &Effects {
        &self.session.simulation.state.effects
    }

    /// Who plays, and where this machine stands.
    pub fn net(&self) -> &Net {
        self.session.simulation.net()
    }

    /// What it has sent and received.
    pub fn traffic(&self) -> &Traffic {
        self.session.connection.endpoint.traffic()
    }

    /// Whether the game has asked to end.
    pub fn has_quit(&self) -> bool {
        self.session.is_over()
    }

    /// Opens or closes the sound card. It is closed at first.
    pub fn set_audible(&mut self, is_audible: bool) {
        if is_audible != self.speakers.is_some() {
            self.speakers = is_audible.then(|| AudioOutput::open(()));
        }
    }

    /// Hands an event to the next step.
    pub fn send(&mut self, event: InputEvent) {
        self.session.input.events.push(event);
    }

    /// Lets go of the keys and mouse buttons that are held, as when they are needed elsewhere.
    pub fn release_keys(&mut self) {
        let Session { simulation, input, .. } = &mut self.session;
        let is_held = |key: &Key| {
            simulation.state.input.is_down(*key) || input.events.contains(&InputEvent::Down(*key))
        };
        let held: Vec<_> =
            Key::ALL.iter().copied().filter(|key| key.device() != Device::Gamepad).filter(is_held).collect();
        input.events.extend(held.into_iter().map(InputEvent::Up));
    }

    /// What the steps since the last call have asked of the window.
    pub fn take_requests(&mut self) -> Vec<PlatformRequest> {
        std::mem::take(&mut self.requests)
    }

    /// What each system has taken since the last call.
    pub fn take_laps(&mut self) -> Vec<Lap> {
        self.session.simulation.laps.take()
    }

    /// Makes finished loads and saved files visible.
    pub fn take_in_loads(&mut self) {
        if self.session.take_in_loads() {
            self.timeline.cut();
        }
    }

    /// Lets time pass, and gives the number of steps that it took.
    pub fn advance(&mut self, elapsed: Duration) -> Result<u32> {
        self.speakers.iter_mut().for_each(|speakers| speakers.watch_device(elapsed));
        let mut taken = 0;
        for _ in 0..self.clock.advance(elapsed) {
            if !self.has_quit() {
                self.step()?;
                self.sound(false);
                taken += 1;
            }
        }
        self.is_running = true;
        Ok(taken)
    }

    /// Holds the sounds, and shows the latest step as it is, until time passes again.
    pub fn hold(&mut self) {
        self.is_running = false;
        self.sound(true);
    }

    fn sound(&mut self, is_frozen: bool) {
        let Simulation { state, assets, .. } = &self.session.simulation;
        if let Some(speakers) = &mut self.speakers {
            speakers.set_frozen(is_frozen);
            speakers.follow(&state.audio, assets);
        }
    }

    /// Takes one new step. If the game was wound back, the steps that lay ahead are forgotten.
    pub fn step(&mut self) -> Result {
        self.session.simulation.laps.start();
        self.timeline.before_step(&mut self.session);
        self.session.simulation.laps.end("timeline");
        self.session.step(|| 0)?;
        self.timeline.position += 1;
        self.requests.append(&mut self.session.simulation.wishes.requests);
        Ok(())
    }

    /// Changes the world between two steps.
    pub fn tweak(&mut self, change: impl FnOnce(&mut World)) {
        change(&mut self.session.simulation.world);
        self.timeline.cut();
    }

    /// Copies what the scripts of some entities hold into their components, for an inspector.
    pub fn expose_fields(&mut self, is_wanted: impl Fn(Entity) -> bool) {
        let Simulation { scripts, world, .. } = &mut self.session.simulation;
        scripts.write_fields_of(world, is_wanted);
    }

    /// How many steps lie behind the present state.
    pub fn position(&self) -> usize {
        self.timeline.position
    }

    /// The positions that it can [`seek`](Self::seek).
    pub fn span(&self) -> RangeInclusive<usize> {
        self.timeline.span(&self.session)
    }

    /// Winds back, or forward again, to the nearest position in its [`span`](Self::span). Events that
    /// no step has seen are dropped, and a new step lets go of the keys that were held at that moment.
    pub fn seek(&mut self, position: usize) -> Result {
        self.is_repeating.set(true);
        let outcome = self.timeline.seek(position, &mut self.session);
        self.is_repeating.set(false);
        self.take_laps();
        self.release_keys();
        self.hold();
        outcome
    }

    /// Writes a recording of the run up to the present position, from its start or its last tweak or reload.
    /// `fresh` is the same game, which plays the run once more so that the file holds what it really does.
    pub fn save_recording(&mut self, mut fresh: App, path: &Path) -> Result<usize> {
        let (origin, inputs) = self.timeline.run_so_far(&self.session);
        if self.session.kept_inputs.is_none() {
            let error = Error::new("this run has been online, or has state that no snapshot can hold");
            return Err(error.with_fix("record it with `wigeon run --record`"));
        }
        if inputs.is_empty() {
            let error = Error::new("no step has been taken since the game began, or was last changed");
            return Err(error.with_fix("play on a little"));
        }
        let (seed, scene) = (self.session.seed, self.session.scene.clone());
        (fresh.options.seed, fresh.options.scene) = (Some(seed), scene.clone());
        fresh.on_print(|_| {});
        let mut simulation = Simulation::new(fresh)?;
        origin.into_iter().try_for_each(|snapshot| simulation.restore(snapshot))?;

        // Hidden, so that no test run takes up half a recording.
        let aside = path.with_file_name(".unfinished.replay");
        let mut recorder = Recorder::create(&aside, &Start::new(&simulation.assets, seed, scene)?, origin)?;
        for mut input in inputs.iter().cloned() {
            recorder.before_step(&mut input)?;
            simulation.step(&input)?;
            recorder.after_step(&simulation.digest())?;
        }
        drop(recorder);
        std::fs::rename(&aside, path).map_err(|error| Error::io(path, &error))?;
        Ok(inputs.len())
    }

    /// Draws a frame, `seconds` after the one before, for a screen with `scale` pixels to the point.
    pub fn draw(
        &mut self,
        renderer: &mut Renderer,
        target: Target<'_>,
        scale: f32,
        seconds: f32,
    ) -> Result<FrameStats> {
        let Session { simulation, input, .. } = &mut self.session;
        let motion =
            |event: &InputEvent| if let InputEvent::MouseMotion(it) = event { *it } else { Vec2::ZERO };
        let viewing = Viewing {
            blend: if self.is_running { self.clock.blend() } else { 1.0 },
            pending_motion: input.events.iter().map(motion).sum(),
            scale,
            seconds,
            ..Viewing::still(UVec2::from(target.size))
        };
        if simulation.state.scenes.take_changed() || !self.is_running {
            renderer.upload_all_next_frame();
        }
        simulation.laps.start();
        simulation.draw(&mut self.canvas, viewing)?;
        simulation.laps.end("draw callbacks");
        simulation.show_ui(renderer);
        renderer.show_effects(&simulation.state.effects);
        simulation.laps.end("UI");
        Ok(renderer.draw(&simulation.world, &self.canvas, viewing.blend, target))
    }
}
