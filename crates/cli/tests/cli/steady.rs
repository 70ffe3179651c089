//! Plays every example and template in this process, to see what its frames allocate and what threads change.

use std::cell::Cell;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::Duration;

use wigeon::assets::Pack;
use wigeon::input::{InputEvent, Key};
use wigeon::net::transport::{MemoryNetwork, Udp};
use wigeon::platform::{Application, Display, Frame, Platform, WindowDesc};
use wigeon::{App, AppDesc, Backend, Finished, Result, RunOptions, Tick};

use crate::allocations::Tally;
use crate::sandbox::Sandbox;
use crate::templates::rust_game as template;

/// The player walks a square and jumps, in this many frames.
const ROUND: usize = 120;
/// Rounds of play before any is watched, in which buffers grow and glyphs are made.
const WARM_UP: usize = 2;
/// A frame in which something begins is not steady, and may allocate: a prefab is spawned, a clip or a tween
/// starts, a glyph is first seen. All the other frames of a round must allocate nothing.
const MOST_UNSTEADY: usize = ROUND / 5;
const ADVICE: &str = "Keep a buffer between frames, or use a `Scratch`.";

/// A name, and the folder in which the game has been cooked.
type Game = (String, Sandbox);

static GAMES: LazyLock<Vec<Game>> = LazyLock::new(|| {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folders = [root.join("../../examples"), root.join("templates")].map(|it| it.read_dir().unwrap());
    let projects = folders.into_iter().flatten().map(|entry| entry.unwrap().path());
    projects.filter(|project| project.join("wigeon.toml").is_file()).map(|it| cook(&it)).collect()
});

fn cook(project: &Path) -> Game {
    let (name, sandbox) = (project.file_name().unwrap().to_str().unwrap(), Sandbox::new());
    if project.parent().unwrap().ends_with("templates") {
        sandbox.expect(0, &["new", ".", "--template", name]);
    } else {
        sandbox.copy_in(project, &["wigeon.toml", "assets"]);
    }
    sandbox.expect(0, &["cook", "--no-build"]);
    (name.into(), sandbox)
}

/// Takes the first choice of any menu, and then plays.
struct Player<F> {
    frames_of_play: usize,
    is_in_menu: Rc<Cell<bool>>,
    /// Is given the number of each frame of play, to run it.
    run: F,
}

impl<F: FnMut(usize, &mut dyn FnMut())> Platform for Player<F> {
    fn display(&self) -> Option<Arc<dyn Display>> {
        None
    }

    fn data_folder(&self, _: &str) -> Option<PathBuf> {
        None
    }

    fn run(mut self: Box<Self>, window: &WindowDesc, game: &mut dyn Application) -> Result {
        let (size, elapsed) = (window.size, Duration::from_secs_f64(1.0 / 60.0));
        let mut frame = Frame { size, elapsed, scale: 1.0, ..Frame::default() };
        frame.events.push(InputEvent::Resized { size: size.as_vec2(), scale: 1.0 });
        game.start(None, size)?;
        let (mut played, mut waited) = (0, 0);
        while played < self.frames_of_play {
            if self.is_in_menu.get() {
                assert!(waited < 10 * ROUND, "pressing Enter does not lead from the menus into play");
                frame.events.extend(tap(Key::Enter, waited, 10));
                game.frame(&mut frame)?;
                waited += 1;
            } else {
                let heading = [Key::D, Key::W, Key::A, Key::S][played % ROUND / (ROUND / 4)];
                frame.events.extend(tap(heading, played, ROUND / 4).into_iter().chain(tap(
                    Key::Space,
                    played,
                    ROUND / 2,
                )));
                (self.run)(played, &mut || _ = game.frame(&mut frame).unwrap());
                played += 1;
            }
            frame.events.clear();
            frame.requests.clear();
        }
        game.stop();
        Ok(())
    }
}

/// Holds a key for all but the last of each `period` frames.
fn tap(key: Key, frame: usize, period: usize) -> Option<InputEvent> {
    match frame % period {
        0 => Some(InputEvent::Down(key)),
        at => (at == period - 1).then_some(InputEvent::Up(key)),
    }
}

fn app((name, sandbox): &Game, desc: AppDesc) -> App {
    let content = Box::new(Pack::open(sandbox.path("build/game.pak")).unwrap());
    let options = RunOptions { backend: Some(Backend::Null), headless: true, ..desc.options };
    let mut app = App::new(AppDesc { content: Some(content), options, ..desc }).unwrap();
    app.network = Some(Box::new(MemoryNetwork::new(0, Default::default())));
    match name.as_str() {
        "pond" => pond::register(&mut app),
        "rust" => template::register(&mut app),
        _ => {}
    }
    app
}

fn play(
    name: &str,
    mut app: App,
    rounds: usize,
    run: impl FnMut(usize, &mut dyn FnMut()) + 'static,
) -> Finished {
    let is_in_menu = Rc::new(Cell::new(true));
    let player = Player { frames_of_play: rounds * ROUND, is_in_menu: is_in_menu.clone(), run };
    app.on_step(move |tick: &mut Tick| is_in_menu.set(tick.ui.top_menu().is_some()));
    let finished = app.play_on(Box::new(player), false).unwrap();
    assert_eq!(finished.errors, 0, "{name} had errors");
    finished
}

/// Plays `rounds`, and watches the first after the warm-up. Says who allocated, if too many frames did.
fn complaints(name: &str, app: App, rounds: usize) -> String {
    let watched = Rc::new(Cell::new((Tally::default(), 0)));
    let shared = watched.clone();
    play(name, app, rounds, move |number, frame| {
        if number / ROUND != WARM_UP {
            return frame();
        }
        let (mut tally, unsteady) = shared.take();
        let before: usize = tally.counts.values().sum();
        tally.watch(frame);
        let has_allocated = tally.counts.values().sum::<usize>() > before;
        shared.set((tally, unsteady + usize::from(has_allocated)));
    });
    let ((tally, unsteady), mut report) = (watched.take(), String::new());
    if unsteady > MOST_UNSTEADY {
        _ = writeln!(report, "{name}: the engine allocated in {unsteady} of {ROUND} frames");
        tally.counts.iter().for_each(|(place, count)| _ = writeln!(report, "{count:5} in {place}"));
    }
    report
}

#[test]
fn the_steady_frame_of_each_game_allocates_nothing_in_the_engine() {
    let reports = GAMES.iter().map(|game| complaints(&game.0, app(game, AppDesc::default()), WARM_UP + 1));
    let report: String = reports.collect();
    assert!(report.is_empty(), "{report}\n{ADVICE}");
}

/// Each machine has a thread, and so spare buffers of its own. They take their steps in turn.
#[test]
fn the_steady_frames_of_a_host_and_its_guest_allocate_nothing_in_the_engine() {
    static ADDRESS: OnceLock<String> = OnceLock::new();
    let game = GAMES.iter().find(|(name, _)| name == "lanterns").unwrap();
    let machine = |name, options, rounds, to_other: SyncSender<()>, from_other: Receiver<()>| {
        let mut app = app(game, AppDesc { options, ..AppDesc::default() });
        app.network = Some(Box::new(Udp));
        let steps_together = Rc::new(Cell::new(0));
        let counted = steps_together.clone();
        app.on_step(move |tick: &mut Tick| {
            counted.set(counted.get() + usize::from(tick.net.players().len() == 2));
            ADDRESS.get_or_init(|| tick.net.address().to_owned());
            _ = to_other.send(());
            _ = from_other.recv();
        });
        let report = complaints(name, app, rounds);
        assert!(steps_together.get() > WARM_UP * ROUND + ROUND / 2, "{name} played alone");
        report
    };
    let ((to_guest, from_host), (to_host, from_guest)) = (sync_channel(1), sync_channel(1));
    let report = std::thread::scope(|threads| {
        let hosting = RunOptions { host: Some("127.0.0.1:0".into()), ..RunOptions::default() };
        // The host outlasts its guest, who has waited to get in.
        let host = threads.spawn(|| machine("the host", hosting, WARM_UP + 2, to_guest, from_guest));
        from_host.recv().unwrap();
        let joining = RunOptions { join: ADDRESS.get().cloned(), ..RunOptions::default() };
        machine("the guest", joining, WARM_UP + 1, to_host, from_host) + &host.join().unwrap()
    });
    assert!(report.is_empty(), "{report}\n{ADVICE}");
}

#[test]
fn the_number_of_threads_changes_no_state_hash() {
    for game in GAMES.iter() {
        let [none, many] = [0, 4].map(|threads| {
            let app = app(game, AppDesc { loading_threads: Some(threads), ..AppDesc::default() });
            play(&game.0, app, 1, |_, frame| frame()).stats.state_hash
        });
        assert_eq!(none, many, "{}", game.0);
    }
}
