//! Play tests: a script that drives the game, headless and as fast as it will go.
//!
//! The script runs as a coroutine in the game's own VM, so it sees what the game's scripts see. A
//! call that needs time to pass or a picture suspends it, and is carried out here.

mod api;
mod guests;
mod pictures;
mod widgets;

use std::path::Path;
use std::sync::Arc;

use wigeon_core::input::InputEvent;
use wigeon_core::math::UVec2;
use wigeon_core::{Error, Result};
use wigeon_net::PlayerId;
use wigeon_platform::LocalClipboard;
use wigeon_render::Canvas;
use wigeon_script::{Module, Resumed};

pub use self::api::register_api;
use self::api::{Director, Order};
use crate::screen::{Screen, Viewing};
use crate::session::Session;
use crate::{App, Backend, Simulation};

/// A test that waits for what never comes fails after this many steps: an hour at 60 Hz.
const MOST_STEPS: u64 = 216_000;

/// One run of a test script.
pub struct PlayTest<'a> {
    /// The script's name in errors.
    pub file: &'a str,
    /// Its text.
    pub source: &'a str,
    /// The function to call, in the table that the script returns. With none, only the script is run.
    pub case: Option<&'a str>,
    /// What it can `require`, besides the game's own files.
    pub modules: &'a [Arc<Module>],
    /// The folder of expected screenshots.
    pub expected: &'a Path,
    /// The folder for those that differ, and for pictures of the difference.
    pub differing: &'a Path,
    /// Whether screenshots that differ become the expected ones.
    pub update: bool,
}

impl PlayTest<'_> {
    /// Runs it on a fresh game, of which `new_app` makes one for each machine, and gives the names of the functions in the table that it returns.
    ///
    /// # Errors
    /// If the test fails, or the game reports an error meanwhile.
    pub fn run(&self, new_app: impl Fn() -> Result<App>) -> Result<Vec<String>> {
        let director = Director::default();
        let network = director.party.network.clone();
        let new_app = || {
            let mut app = new_app()?;
            app.options.headless = true;
            app.network = Some(Box::new(network.clone()));
            app.on_print(|line| log::info!("{line}"));
            Ok(app)
        };
        let mut app = new_app()?;
        register_api(&mut app.api);
        let size = app.options.size.unwrap_or(app.settings.window.size.into());
        let mut stage = Stage {
            backend: app.options.backend,
            session: Session::new(app, None)?,
            director,
            new_app: &new_app,
            size,
            canvas: Canvas::default(),
            clipboard: LocalClipboard::default(),
            screen: None,
        };
        stage.director.events.push(InputEvent::Resized { size: size.as_vec2(), scale: 1.0 });

        let scripts = &mut stage.session.simulation.scripts;
        self.modules.iter().for_each(|module| scripts.give_module(module.clone()));
        let test = scripts.coroutine(self.file, self.source, self.case)?;
        let mut outcome = Ok(());
        loop {
            let Stage { session, director, .. } = &mut stage;
            let (scripts, host) = session.simulation.stepping();
            let resumed = scripts.resume(&test, &mut host.lend_mut(director), outcome)?;
            match resumed {
                Resumed::Suspended => outcome = stage.obey(self),
                Resumed::Finished { cases }
                    if cases.is_empty() && self.case.is_none() && !director.is_used =>
                {
                    let error = Error::new("this tests nothing: it returns no tests, and never calls `test`");
                    return Err(error
                        .with_fix("end it by returning its table of functions")
                        .in_file(self.file));
                }
                Resumed::Finished { cases } => return stage.check_errors().map(|()| cases),
            }
        }
    }
}

struct Stage<'a> {
    session: Session,
    director: Director,
    new_app: &'a dyn Fn() -> Result<App>,
    size: UVec2,
    canvas: Canvas,
    clipboard: LocalClipboard,
    backend: Option<Backend>,
    /// Opened for the first screenshot, so that other tests need no graphics driver. It shows one player's machine.
    screen: Option<(PlayerId, Screen)>,
}

impl Stage<'_> {
    fn obey(&mut self, test: &PlayTest) -> Result {
        match self.director.order.take() {
            Some(Order::Join) => {
                let acting = self.director.play_as(None);
                let outcome = (self.new_app)().and_then(|app| self.join(app));
                self.director.play_as(acting);
                outcome
            }
            Some(Order::Resize(size)) => {
                (self.size, self.screen) = (size, None);
                let Director { events, party, .. } = &mut self.director;
                for events in party.guests.iter_mut().map(|guest| &mut guest.events).chain([events]) {
                    events.push(InputEvent::Resized { size: size.as_vec2(), scale: 1.0 });
                }
                Ok(())
            }
            order => {
                self.change_places();
                let outcome = self.act(order, test);
                self.change_places();
                outcome
            }
        }
    }

    fn act(&mut self, order: Option<Order>, test: &PlayTest) -> Result {
        let (viewing, player) = (Viewing::still(self.size), self.acting());
        match order {
            None | Some(Order::Join | Order::Resize(_)) => {}
            Some(Order::Restart) => self.restart()?,
            Some(Order::Step(steps)) => {
                (0..steps).try_for_each(|_| self.step())?;
                // Once a call is enough to find the errors in `draw`.
                self.session.simulation.draw(&mut self.canvas, viewing)?;
            }
            Some(Order::Use { widget, gesture }) => self.use_widget(&widget, gesture)?,
            Some(Order::Screenshot { name, tolerance }) => {
                let simulation = &mut self.session.simulation;
                self.screen.take_if(|(shown, _)| *shown != player);
                let (_, screen) = match &mut self.screen {
                    Some(screen) => screen,
                    none => none.insert((
                        player,
                        Screen::open(None, self.size, self.backend, false, &simulation.assets)?,
                    )),
                };
                pictures::check(&screen.picture(simulation, viewing)?, &name, tolerance, test)?;
            }
        }
        self.check_errors()
    }

    fn step(&mut self) -> Result {
        if self.session.is_over() {
            return Err(Error::new("the game has quit"));
        }
        if self.session.simulation.state.time.count == MOST_STEPS {
            return Err(Error::new(format_args!("the test has taken {MOST_STEPS} steps"))
                .with_fix("see whether it waits for something that never happens"));
        }
        let Director { events, releases, party, .. } = &mut self.director;
        let guests = party.guests.iter_mut().map(|it| (&mut it.session, &mut it.events, &mut it.releases));
        for (session, events, releases) in [(&mut self.session, events, releases)].into_iter().chain(guests) {
            session.input.events.append(events);
            events.append(releases);
            // The test itself may have asked for something since the last step.
            session.grant_wishes();
            session.take_in_loads();
            session.step(|| 0)?;
            let Session { simulation, input, .. } = session;
            simulation
                .wishes
                .requests
                .iter()
                .for_each(|request| self.clipboard.obey(request, &mut input.events));
        }
        self.check_errors()
    }

    /// The test lives in the game's VM, so this restores a new game's snapshot rather than making another.
    fn restart(&mut self) -> Result {
        if self.session.connection.endpoint.is_online() {
            return Err(Error::new("a networked game cannot be restarted").with_fix("call `net.leave` first"));
        }
        self.session.restart_as(Simulation::new((self.new_app)()?)?)?;
        self.director.events = vec![InputEvent::Resized { size: self.size.as_vec2(), scale: 1.0 }];
        self.director.releases.clear();
        self.step()
    }

    fn check_errors(&self) -> Result {
        let sessions = self.director.party.guests.iter().map(|guest| &guest.session).chain([&self.session]);
        let errors: usize = sessions.map(|session| session.simulation.error_count()).sum();
        match errors + self.screen.as_ref().map_or(0, |(_, screen)| screen.error_count()) {
            0 => Ok(()),
            _ => Err(Error::new("the game has reported an error")),
        }
    }
}
