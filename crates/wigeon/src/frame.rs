//! The order of a frame: loads, input, steps, sound, drawing.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use wigeon_core::input::InputEvent;
use wigeon_core::math::UVec2;
use wigeon_core::{Error, Result};
use wigeon_platform::{Application, Flow, Frame, Window};
use wigeon_render::{Canvas, FrameStats, PassStats};

use crate::clock::Clock;
use crate::finished::{Finished, FrameTimes, Stats};
use crate::optional::AudioOutput;
use crate::screen::{Screen, Viewing};
use crate::session::Session;
use crate::{App, Picture, RunOptions};

/// A running game, as a platform sees it.
pub(crate) struct Game {
    session: Session,
    clock: Clock,
    canvas: Canvas,
    /// Open from `start` to `stop`, except on a dedicated server.
    screen: Option<Screen>,
    /// Only where there is a window.
    speakers: Option<AudioOutput>,
    /// That of the last frame that could be seen.
    viewing: Viewing,
    options: RunOptions,
    wants_picture: bool,
    times: FrameTimes,
    last_drawn: FrameStats,
    ending: Option<Result<Ending>>,
}

/// What must be taken from the screen before it closes.
struct Ending {
    picture: Option<Picture>,
    backend: crate::Backend,
    errors: usize,
    gpu_objects: usize,
    passes: Vec<PassStats>,
}

impl Game {
    pub(crate) fn new(app: App, data_folder: Option<PathBuf>, wants_picture: bool) -> Result<Self> {
        Ok(Self {
            clock: Clock::new(app.settings.tick_rate),
            options: app.options.clone(),
            session: Session::new(app, data_folder)?,
            canvas: Canvas::default(),
            screen: None,
            speakers: None,
            viewing: Viewing::still(UVec2::ONE),
            wants_picture,
            times: FrameTimes::default(),
            last_drawn: FrameStats::default(),
            ending: None,
        })
    }

    fn simulate(&mut self, frame: &mut Frame) -> Result {
        self.session.input.events.append(&mut frame.events);
        for _ in 0..self.clock.advance(frame.elapsed) {
            // A hidden window uploads nothing, so the next scene must not wait for it.
            let screen = self.screen.as_mut().filter(|_| frame.visible());
            self.session.step(|| screen.map_or(0, |screen| screen.renderer.textures_waiting()))?;
            let simulation = &mut self.session.simulation;
            frame.requests.append(&mut simulation.wishes.requests);
            self.speakers.iter_mut().for_each(|out| out.follow(&simulation.state.audio, &simulation.assets));
            if self.session.is_over() {
                break;
            }
        }
        self.speakers.iter_mut().for_each(|speakers| speakers.watch_device(frame.elapsed));
        Ok(())
    }

    fn viewing(&self, frame: &Frame) -> Viewing {
        let motions = self.session.input.events.iter().filter_map(|event| match event {
            InputEvent::MouseMotion(motion) => Some(*motion),
            _ => None,
        });
        let Frame { size, scale, fullscreen, elapsed, .. } = *frame;
        let seconds = elapsed.as_secs_f32();
        Viewing { blend: self.clock.blend(), size, scale, fullscreen, pending_motion: motions.sum(), seconds }
    }

    fn end(&mut self, mut screen: Screen) -> Result<Ending> {
        let viewing = Viewing { blend: 1.0, seconds: 0.0, ..self.viewing };
        let passes = screen.renderer.passes().cloned().collect();
        let picture = self.wants_picture.then(|| screen.picture(&mut self.session.simulation, viewing));
        Ok(Ending {
            picture: picture.transpose()?,
            backend: screen.backend(),
            errors: screen.error_count(),
            gpu_objects: screen.gpu_objects(),
            passes,
        })
    }

    /// What the run left, once the platform has stopped it.
    pub(crate) fn finish(self) -> Result<Finished> {
        let ending = self.ending.ok_or_else(never_started)??;
        let mut simulation = self.session.simulation;
        let (cpu_ms, frame_ms) = self.times.medians();
        let stats = Stats {
            frames: self.times.count(),
            entities: simulation.world.len(),
            draw_calls: self.last_drawn.draw_calls,
            state_changes: self.last_drawn.state_changes,
            triangles: self.last_drawn.triangles,
            meshes: self.last_drawn.meshes,
            passes: ending.passes,
            assets: simulation.assets.loaded_count(),
            texture_bytes: self.last_drawn.texture_bytes,
            gpu_objects: ending.gpu_objects,
            cpu_ms,
            frame_ms,
            state_hash: format!("{:016x}", simulation.state_hash()),
            backend: ending.backend.to_string(),
        };
        let errors = ending.errors + simulation.error_count();
        simulation.scripts.write_fields(&mut simulation.world);
        Ok(Finished { world: simulation.world, stats, picture: ending.picture, errors })
    }
}

impl Application for Game {
    fn start(&mut self, window: Option<Arc<dyn Window>>, size: UVec2) -> Result {
        if self.options.serve {
            self.ending = Some(Ok(Ending {
                picture: None,
                backend: crate::Backend::Null,
                errors: 0,
                gpu_objects: 0,
                passes: Vec::new(),
            }));
            return Ok(());
        }
        let simulation = &self.session.simulation;
        let vsync = simulation.settings.window.vsync && !self.options.no_vsync;
        self.viewing = Viewing::still(size);
        self.speakers = window.is_some().then(|| AudioOutput::open(()));
        let screen =
            Screen::open(window, self.viewing.size, self.options.backend, vsync, &simulation.assets)?;
        self.screen.insert(screen).overlay.is_shown = self.options.overlay;
        Ok(())
    }

    fn frame(&mut self, frame: &mut Frame) -> Result<Flow> {
        if frame.close_requested || self.session.is_over() || self.options.frames == Some(self.times.count())
        {
            return Ok(Flow::Exit);
        }
        let began = Instant::now();
        self.session.take_in_loads();
        if let Some(Screen { overlay, renderer, .. }) = &mut self.screen {
            overlay.hear(&frame.events);
            renderer.set_gpu_timing(overlay.is_shown || self.options.stats.is_some());
        }
        self.simulate(frame)?;
        frame.needs_real_time = self.session.connection.needs_real_time();
        if self.options.serve {
            self.times.add(began.elapsed(), Duration::ZERO);
            return Ok(Flow::After(self.clock.step()));
        }
        if frame.visible() {
            self.viewing = self.viewing(frame);
        }

        // With no GPU, the frames before a screenshot would take nearly all of the time.
        let RunOptions { headless, screenshot, stats, overlay, .. } = &self.options;
        let is_unseen = *headless && screenshot.is_some() && stats.is_none() && !overlay;
        let screen = self.screen.as_mut().ok_or_else(never_started)?;
        let simulation = &mut self.session.simulation;
        if simulation.state.scenes.take_changed() {
            screen.renderer.upload_all_next_frame();
        }
        let mut drawn = None;
        if frame.visible() {
            simulation.draw(&mut self.canvas, self.viewing)?;
            if !is_unseen {
                simulation.show_ui(&mut screen.renderer);
                screen.renderer.show_effects(&simulation.state.effects);
                drawn = screen.draw(&simulation.world, &mut self.canvas, self.viewing)?;
            }
        }
        self.times.add(began.elapsed(), drawn.as_ref().map(|drawn| drawn.waited).unwrap_or_default());
        self.last_drawn = drawn.as_ref().map_or(self.last_drawn, |drawn| drawn.stats);

        Ok(match drawn {
            _ if self.session.is_over() => Flow::Exit,
            Some(_) if screen.sets_the_pace() => Flow::Continue,
            _ => Flow::After(self.clock.step()),
        })
    }

    fn stop(&mut self) {
        self.session.close_files();
        self.session.connection.close(&mut self.session.simulation);
        if let Some(screen) = self.screen.take() {
            self.ending = Some(self.end(screen));
        }
    }
}

fn never_started() -> Error {
    Error::new("the platform never started the game")
}
