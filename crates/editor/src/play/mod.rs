//! Playing the game inside the editor.
//!
//! The game has a world and a store of its own, made from the scene as it is in the editor. So there
//! is nothing to put back when it stops.

pub(crate) mod commands;
mod input;
mod network;
mod panel;
mod timeline;

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use wigeon::assets::{AssetPath, Assets, Cooked, Memory, Vfs};
use wigeon::net::transport::MemoryNetwork;
use wigeon::scene::{Severity as Gravity, World};
use wigeon::tools::Embedded;
use wigeon::{App, Backend, Error, Result, RunOptions};
use wigeon_platform::Gamepads;

use self::input::Window;
pub(crate) use self::network::NetworkPanel;
use self::network::{Meter, Party};
pub(crate) use self::panel::GamePanel;
use crate::Workspace;
use crate::console::Severity;
use crate::monitor::Monitor;
use crate::profiler::Profile;
use crate::workspace::LiveGame;

const TURN: Duration = Duration::from_millis(4);
/// After a stall, several players catch up on a quarter of a second, as one does.
const MOST_TURNS: u32 = 64;

/// What outlasts one run.
#[derive(Default)]
pub(crate) struct PlayState {
    is_muted: bool,
    /// Whether the picture takes the panel's shape, and not that of the game's window.
    fills_panel: bool,
    runs: u64,
    party: Party,
    meter: Meter,
    pub(crate) profile: Profile,
}

/// One running copy of the game.
pub(crate) struct Player {
    pub(crate) game: Embedded,
    monitor: Monitor,
    window: Window,
    /// The revision and the size of the picture on the monitor.
    drawn: Option<(u64, [u32; 2])>,
}

pub(crate) struct Play {
    /// No other run has had it.
    pub(crate) key: u64,
    /// Rises whenever the world may have changed.
    pub(crate) revision: u64,
    /// The host comes first.
    players: Vec<Player>,
    /// Between them, if there are several.
    network: Option<MemoryNetwork>,
    /// The scene as it was in the editor, unless the game began in its own start scene.
    scene: Option<(AssetPath, Cooked)>,
    is_paused: bool,
    /// Why it cannot go on from here.
    failure: Option<Error>,
    /// By egui's clock. `None` until the panel has had a frame to give the game its size.
    last_frame: Option<f64>,
    gamepads: Option<Gamepads>,
}

pub(crate) fn current(workspace: &Workspace) -> Option<&Play> {
    (&*workspace.live.as_ref()?.game as &dyn Any).downcast_ref()
}

impl LiveGame for Play {
    fn world(&self) -> &World {
        self.inspected().game.world()
    }

    fn assets(&self) -> &Assets {
        self.inspected().game.assets()
    }

    fn tweak(&mut self, change: &mut dyn FnMut(&mut World)) {
        self.players[0].game.tweak(change);
        self.revision += 1;
    }
}

impl Workspace {
    /// How many steps lie behind what the playing game shows. `None` if none is playing.
    pub fn steps_played(&self) -> Option<usize> {
        current(self).map(|play| play.inspected().game.position())
    }
}

/// Plays the active scene, saved or not, or else the game from its start.
fn start(workspace: &mut Workspace, plays_scene: bool) -> Result {
    let scene = plays_scene.then(|| cook_scene(workspace)).transpose()?;
    let party = workspace.play.party;
    let network = (party.clients > 0).then(|| MemoryNetwork::new(workspace.play.runs, party.conditions()));
    let mut players = Vec::new();
    for number in 0..=party.clients as usize {
        let mut app = new_app(workspace, scene.as_ref())?;
        let (console, size, mut prefix) =
            (workspace.console.clone(), app.settings.window.size, String::new());
        if let Some(network) = &network {
            app.network = Some(Box::new(network.clone()));
            *if number == 0 { &mut app.options.host } else { &mut app.options.join } = Some(String::new());
            prefix = format!("[{}] ", player_name(number));
        }
        app.on_print(move |line| console.print(Severity::Info, format!("{prefix}{line}")));
        let mut game = guarded(|| Embedded::new(app))?;
        let Some(monitor) = Monitor::new(workspace, game.assets()) else { return Ok(()) };
        let mut window = Window::new(&mut game, size);
        window.wants_keys = number == 0;
        players.push(Player { game, monitor, window, drawn: None });
    }

    workspace.play.meter = Meter::default();
    workspace.play.runs += 1;
    workspace.play.profile.clear();
    workspace.go_live(Play {
        key: workspace.play.runs,
        revision: 0,
        players,
        network,
        scene,
        is_paused: false,
        failure: None,
        last_frame: None,
        gamepads: has_devices(workspace).then(Gamepads::open).flatten(),
    });
    workspace.requests.show_panel("Game");
    Ok(())
}

fn player_name(number: usize) -> String {
    if number == 0 { "Host".into() } else { format!("Client {number}") }
}

fn stop(workspace: &mut Workspace) {
    workspace.live = None;
    workspace.requests.show_panel("Scene");
}

/// An editor that draws nothing leaves the sound card and the gamepads alone too.
fn has_devices(workspace: &Workspace) -> bool {
    workspace.graphics.gpu.backend() != Backend::Null
}

fn cook_scene(workspace: &mut Workspace) -> Result<(AssetPath, Cooked)> {
    let scene = workspace.scenes.active();
    let path = scene.path.clone().map_or_else(|| AssetPath::new("Untitled.scene.json"), Ok)?;
    let (cooked, findings) = workspace.project.library.cook(path.as_str(), &scene.document().to_bytes());
    let (fatal, rest): (Vec<_>, Vec<_>) = findings.into_iter().partition(|it| it.severity == Gravity::Fatal);
    rest.iter().for_each(|finding| workspace.console.print(Severity::Warning, &finding.error));
    match (cooked, fatal.into_iter().next()) {
        (Some(cooked), None) => Ok((path, cooked)),
        (_, fatal) => Err(fatal.map_or_else(|| Error::new("the scene cannot be cooked"), |it| it.error)),
    }
}

fn new_app(workspace: &Workspace, scene: Option<&(AssetPath, Cooked)>) -> Result<App> {
    let options = RunOptions { scene: scene.map(|(path, _)| path.to_string()), ..RunOptions::default() };
    let app = guarded(|| workspace.project.new_app(options))?;
    if let Some((path, cooked)) = scene {
        let unsaved = Memory::new("the editor");
        unsaved.insert(path.clone(), cooked.clone());
        app.assets.vfs().mount(unsaved, Vfs::COMMAND_LINE);
    }
    Ok(app)
}

/// A game's own Rust code may panic. That ends the run, and must not end the editor.
fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(Error::new(format!("the game panicked: {}", text.unwrap_or("it did not say why"))))
    })
}

/// Does something with the playing game. If that fails, the game is held where it is.
fn with_play<T>(workspace: &mut Workspace, work: impl FnOnce(&mut Play) -> Result<T>) -> Option<T> {
    let (console, play) = (workspace.console.clone(), workspace.live_game::<Play>()?);
    let fail = |error: Error, play: &mut Play| {
        if play.failure.replace(error.clone()).is_none() {
            console.announce(Severity::Error, error);
        }
        play.pause();
    };
    guarded(|| work(play)).map_err(|error| fail(error, play)).ok()
}

impl Play {
    /// The copy that the other panels look into.
    pub(crate) fn inspected(&self) -> &Player {
        &self.players[0]
    }

    fn pause(&mut self) {
        (self.is_paused, self.revision) = (true, self.revision + 1);
        self.players.iter_mut().for_each(|player| player.game.hold());
    }

    /// One step on: along the timeline if the game was wound back, or else a new one.
    fn step(&mut self) -> Result {
        self.pause();
        let game = &self.inspected().game;
        match game.position() < *game.span().end() {
            true => self.seek(game.position() + 1),
            false => self.players.iter_mut().try_for_each(|player| player.game.step()),
        }
    }

    fn seek(&mut self, position: usize) -> Result {
        self.pause();
        self.failure = None;
        let Player { game, window, .. } = &mut self.players[0];
        game.seek(position).map(|()| window.tell_size(game))
    }

    /// Lets the time since the last frame pass, and gives that with the number of steps, unless it is paused.
    fn advance(&mut self, now: f64, is_audible: bool) -> Result<Option<(Duration, u32)>> {
        let elapsed = self.last_frame.replace(now).map(|last| Duration::from_secs_f64((now - last).max(0.0)));
        let (elapsed, mut steps) = (elapsed.filter(|_| !self.is_paused), 0);
        for (number, Player { game, window, .. }) in self.players.iter_mut().enumerate() {
            let before = game.assets().vfs().revision();
            self.revision += u64::from(game.assets().pending_count() > 0 || window.sees_new_files(before));
            game.take_in_loads();
            game.set_audible(is_audible && number == 0);
            window.hear_gamepads(game, self.gamepads.as_mut());
        }
        // Players take turns a step at a time, or the network would seem slower than it is.
        let turns = elapsed
            .map_or(0, |it| if self.network.is_some() { it.div_duration_f32(TURN).ceil() as u32 } else { 1 });
        for _ in 0..turns.min(MOST_TURNS) {
            let share = elapsed.unwrap_or_default() / turns;
            steps += self.players[0].game.advance(share)?;
            self.players[1..].iter_mut().try_for_each(|client| client.game.advance(share).map(drop))?;
        }
        self.revision += u64::from(elapsed.is_some());
        Ok(elapsed.map(|elapsed| (elapsed, steps)))
    }
}

/// One frame of the game, but for its picture.
fn run_frame(workspace: &mut Workspace) {
    let ctx = workspace.ctx.clone();
    let is_audible = has_devices(workspace) && !workspace.play.is_muted;
    let passed = with_play(workspace, |play| play.advance(ctx.input(|input| input.time), is_audible));
    let Some(live) = &mut workspace.live else { return };
    let Some(play) = (&mut *live.game as &mut dyn Any).downcast_mut::<Play>() else { return };
    for Player { game, window, .. } in &mut play.players {
        window.obey(game, &ctx, play.gamepads.as_mut());
    }
    play.network.iter().for_each(|network| network.set_conditions(workspace.play.party.conditions()));
    let game = &mut play.players[0].game;
    workspace.play.meter.read(game.traffic());
    live.selection.drop_gone(game.world());
    if !live.selection.is_empty() && play.failure.is_none() {
        game.expose_fields(|entity| live.selection.contains(entity));
    }
    if let Some((elapsed, steps)) = passed.flatten() {
        workspace.play.profile.add_frame(elapsed, steps, game.take_laps());
    }
    if game.has_quit() {
        workspace.console.announce(Severity::Info, "The game has quit");
        stop(workspace);
    } else if !play.is_paused {
        ctx.request_repaint();
    } else if game.assets().pending_count() > 0 {
        ctx.request_repaint_after_secs(0.05);
    }
}

/// Saves the run so far in `tests`, where `wigeon test` holds the game against it.
fn save_as_test(workspace: &mut Workspace, name: &str) -> Result {
    let gone = || Error::new("the game has stopped");
    let scene = current(workspace).ok_or_else(gone)?.scene.clone();
    let open = workspace.scene();
    if scene.as_ref().is_some_and(|(path, _)| open.is_unsaved() || open.path.as_ref() != Some(path)) {
        let fix =
            if open.path.is_some() { "save the scene first" } else { "save the scene, and play it again" };
        return Err(Error::new("a test plays the scene that is in its file").with_fix(fix));
    }
    let relative = AssetPath::new(&format!("tests/{}.replay", name.trim().trim_end_matches(".replay")))?;
    let file = workspace.project.source.root().join(relative.as_str());
    if file.exists() || relative.file_name().starts_with('.') {
        return Err(Error::new("this name is taken, or hidden").with_fix("choose another").in_file(relative));
    }
    let fresh = new_app(workspace, scene.as_ref())?;
    let game = &mut workspace.live_game::<Play>().ok_or_else(gone)?.players[0].game;
    let steps = guarded(|| game.save_recording(fresh, &file))?;
    workspace.console.announce(Severity::Info, format!("Saved {steps} steps as {relative}"));
    Ok(())
}
