//! Each example under random input, with scene changes, saved games and reloads.
//!
//! Play goes in laps. Each begins with a reload, which starts the recording again, and ends in the start
//! scene. There the heap is weighed and the lap is replayed.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use wigeon::assets::Memory;
use wigeon::assets::kinds::Blob;
use wigeon::input::{InputEvent, Key};
use wigeon::math::{Rng, UVec2, uvec2, vec2};
use wigeon::net::NetStatus;
use wigeon::net::transport::MemoryNetwork;
use wigeon::platform::{Application, Display, Flow, Frame, Platform, WindowDesc};
use wigeon::{App, AppDesc, Backend, Result, RunOptions, Stats, Tick};
use wigeon_cook::processors::animation::ClipProcessor;
use wigeon_cook::processors::scene::SceneProcessor;
use wigeon_cook::processors::tilemap::MapProcessor;
use wigeon_cook::{Cook, CookDesc, Processors, Project};
use wigeon_testing::{alone, assert_level, heap_bytes, size};

use crate::sandbox::Sandbox;

const STEPS_IN_AN_HOUR: usize = 60 * 60 * 60;
const LONGEST_LAP: usize = 30 * 60;
/// What the test adds to each game is on these keys, so that recordings have it.
const ANY_SCENE: Key = Key::F5;
const START_SCENE: Key = Key::F6;
const SAVE: Key = Key::F7;
const LOAD: Key = Key::F8;
/// A file that the game holds, and that changes in every lap.
const HELD: &str = "held.bin";

struct Example {
    name: &'static str,
    /// Those that are played in, and not only placed.
    scenes: &'static [&'static str],
    register: fn(&mut App),
    /// `None` where that key would quit.
    escape: Option<Key>,
}

/// A copy of an example, and its cook.
struct Studio {
    example: Example,
    sandbox: Sandbox,
    cook: Cook,
    /// The files that can be edited, as they were at first.
    sources: Vec<(PathBuf, String)>,
}

impl Studio {
    fn new(example: Example) -> Self {
        let (examples, sandbox) =
            (Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples"), Sandbox::new());
        sandbox.copy_in(&examples.join(example.name), &["wigeon.toml", "assets"]);
        sandbox.write(&format!("assets/{HELD}"), "");
        let sources = editable(&sandbox.path("assets"));
        sources.iter().for_each(|(file, text)| std::fs::write(file, text).unwrap());

        let content = Some(Box::new(Memory::new("nothing")) as _);
        let mut app = App::new(AppDesc { content, ..AppDesc::default() }).unwrap();
        (example.register)(&mut app);
        let registry = app.world.registry();
        let processors = Processors::standard()
            .with(SceneProcessor::new(registry.clone()))
            .with(ClipProcessor::new(registry.clone()))
            .with(MapProcessor::new(registry.clone()));
        let cook = Cook::new(Project::open(sandbox.path("")).unwrap(), &processors, CookDesc::default());
        Self { example, sandbox, cook, sources }
    }

    /// Changes a few scripts, scenes and drawings, and cooks them.
    fn edit(&mut self, rng: &mut Rng) {
        let mark = rng.below(0x100_0000);
        self.sandbox.write(&format!("assets/{HELD}"), mark.to_string());
        for _ in 0..3 {
            let (file, text) = rng.pick(&self.sources).unwrap();
            let changed = match file.extension().unwrap().to_str().unwrap() {
                "luau" => format!("{text}\n-- {mark}\n"),
                "svg" => text.replace("</svg>", &format!(r##"<circle r="3" fill="#{mark:06x}"/></svg>"##)),
                _ => {
                    // The first entity gets a child.
                    let (before, rest) = text.split_once(r#""id": "#).unwrap();
                    let first = rest.split('"').nth(1).unwrap();
                    format!(r#"{before}"id": "m{mark}", "parent": "{first}" }}, {{ "id": {rest}"#)
                }
            };
            std::fs::write(file, changed).unwrap();
        }
        let report = self.cook.run().unwrap();
        assert!(report.failed.is_empty(), "{:?}", report.errors());
    }

    fn app(&self, record: Option<PathBuf>, replay: Option<PathBuf>) -> App {
        let backend = Some(Backend::Null);
        let options = RunOptions { backend, headless: true, record, replay, ..RunOptions::default() };
        let content = Some(Box::new(self.cook.assets()) as _);
        let desc = AppDesc { content, options, loading_threads: Some(0), ..AppDesc::default() };
        let mut app = App::new(desc).unwrap();
        app.network = Some(Box::new(MemoryNetwork::new(0, Default::default())));
        (self.example.register)(&mut app);
        let (scenes, start) = (self.example.scenes, app.settings.start_scene.clone().unwrap());
        let held = app.assets.load::<Blob>(HELD).unwrap();
        app.on_print(|_| {}).on_step(move |tick: &mut Tick| {
            let (_held, is_offline) = (&held, tick.net.status() == NetStatus::Offline);
            if tick.input.pressed(ANY_SCENE) {
                let scene = tick.rng.pick(scenes).unwrap();
                tick.change_scene(&format!("{scene}.scene.json"));
            } else if tick.input.pressed(START_SCENE) {
                tick.change_scene(&start);
            } else if tick.input.pressed(SAVE) && is_offline {
                tick.save_game("random")?;
            } else if tick.input.pressed(LOAD)
                && is_offline
                && tick.storage.saves().contains(&"random".into())
            {
                tick.load_game("random")?;
            }
            Result::Ok(())
        });
        app
    }

    fn recording(&self) -> Option<PathBuf> {
        Some(self.sandbox.path("lap.replay"))
    }

    /// Plays the latest lap again, in a fresh game.
    fn replay(&self, lap: usize) -> Stats {
        let app = self.app(None, self.recording());
        let platform = Box::new(app.headless());
        let finished = app.play_on(platform, false).unwrap();
        assert_eq!(finished.errors, 0, "the replay of lap {lap} had errors");
        finished.stats
    }
}

/// The scripts, scenes and drawings under a folder. No script of them can quit.
fn editable(path: &Path) -> Vec<(PathBuf, String)> {
    if let Ok(entries) = path.read_dir() {
        let mut found: Vec<_> = entries.flat_map(|entry| editable(&entry.unwrap().path())).collect();
        found.sort();
        return found;
    }
    let is_wanted = [".luau", ".scene.json", ".svg"].iter().any(|end| path.to_str().unwrap().ends_with(end));
    let text = || std::fs::read_to_string(path).unwrap().replace("game.quit()", "print()");
    is_wanted.then(|| (path.into(), text())).into_iter().collect()
}

/// What was seen at the end of each lap.
#[derive(Default)]
struct Log {
    heap: Vec<usize>,
    replayed: Stats,
}

struct Monkey {
    studio: Studio,
    rng: Rng,
    held: Vec<Key>,
    log: Rc<RefCell<Log>>,
}

impl Monkey {
    /// What happens before one frame of play.
    fn fiddle(&mut self, frame: &mut Frame) {
        use Key::*;
        let (rng, events) = (&mut self.rng, &mut frame.events);
        let usual = [W, A, S, D, D, Space, Space, X, J, MouseLeft, MouseRight, Up, Down, Left, Right, Enter];
        let mut place = || vec2(rng.unit(), rng.unit());
        let (pointer, motion) = (place() * vec2(1280.0, 720.0), place() * 2.0 - 1.0);
        match rng.below(1000) {
            0..100 => {
                let key = *rng.pick(&usual).unwrap();
                self.held.push(key);
                events.push(InputEvent::Down(key));
            }
            100..220 if !self.held.is_empty() => {
                events.push(InputEvent::Up(self.held.swap_remove(rng.below(self.held.len()))));
            }
            220..300 => events.extend([InputEvent::Pointer(pointer), InputEvent::MouseMotion(motion * 50.0)]),
            300..310 => events.push(InputEvent::Wheel(motion * 3.0)),
            310..315 => events.push(InputEvent::Text((*rng.pick(&["a", "7", "é ", "鴨"]).unwrap()).into())),
            315..325 => {
                events.extend(rng.pick(Key::ALL).filter(|key| **key != Escape).into_iter().flat_map(tap))
            }
            325..328 => events.extend(self.studio.example.escape.iter().flat_map(tap)),
            328..331 => events.extend(tap(rng.pick(&[ANY_SCENE, SAVE, LOAD]).unwrap())),
            331..335 => {
                let size = *rng.pick(&[UVec2::ZERO, uvec2(1, 1), uvec2(333, 777), uvec2(1280, 720)]).unwrap();
                resize(frame, size);
            }
            _ => {}
        }
    }
}

fn tap(key: &Key) -> [InputEvent; 2] {
    [InputEvent::Down(*key), InputEvent::Up(*key)]
}

fn resize(frame: &mut Frame, size: UVec2) {
    frame.size = size;
    frame
        .events
        .extend((size != UVec2::ZERO).then(|| InputEvent::Resized { size: size.as_vec2(), scale: 1.0 }));
}

impl Platform for Monkey {
    fn display(&self) -> Option<Arc<dyn Display>> {
        None
    }

    fn data_folder(&self, _: &str) -> Option<PathBuf> {
        Some(self.studio.sandbox.path(".data"))
    }

    fn run(mut self: Box<Self>, window: &WindowDesc, game: &mut dyn Application) -> Result {
        const STEP: Duration = Duration::from_nanos(16_666_667);
        const AT_REST: usize = 10;
        let steps = size(240, STEPS_IN_AN_HOUR);
        let length = LONGEST_LAP.min(steps / 4);
        let mut frame = Frame { scale: 1.0, ..Frame::default() };
        resize(&mut frame, window.size);
        game.start(None, window.size)?;
        for lap in 0..steps / length {
            self.studio.edit(&mut self.rng);
            for at in 0..length {
                frame.elapsed = STEP;
                if at == AT_REST {
                    frame.events.extend(tap(&ANY_SCENE));
                } else if at == length - AT_REST {
                    frame.events.extend(self.held.drain(..).map(InputEvent::Up).chain(tap(&START_SCENE)));
                    resize(&mut frame, window.size);
                } else if (AT_REST..length - AT_REST).contains(&at) {
                    frame.elapsed *= *self.rng.pick(&[0, 1, 1, 1, 1, 2]).unwrap();
                    self.fiddle(&mut frame);
                }
                assert!(!matches!(game.frame(&mut frame)?, Flow::Exit), "the game ended in lap {lap}");
                frame.events.clear();
                frame.requests.clear();
            }
            let mut log = self.log.borrow_mut();
            log.heap.push(heap_bytes());
            log.replayed = self.studio.replay(lap);
            assert!(log.replayed.frames > 0, "lap {lap} was not recorded");
        }
        game.stop();
        Ok(())
    }
}

fn endure(example: Example) {
    /// For the pipelines, glyph pages and buffers of the scenes that the last lap did not visit.
    const CACHED_OBJECTS: usize = 100;
    alone(|| {
        wigeon::init_logging();
        let (mut studio, mut rng, log) = (Studio::new(example), Rng::new(13), Rc::<RefCell<Log>>::default());
        studio.edit(&mut rng);
        let app = studio.app(studio.recording(), None);
        let monkey = Monkey { studio, rng, held: Vec::new(), log: log.clone() };
        let finished = app.play_on(Box::new(monkey), false).unwrap();

        let (worn, Log { heap, replayed: fresh }) = (&finished.stats, log.take());
        println!(
            "{} frames; {} GPU objects, and {} in a fresh game",
            worn.frames, worn.gpu_objects, fresh.gpu_objects
        );
        assert_eq!(finished.errors, 0, "the game had errors");
        assert_eq!(worn.state_hash, fresh.state_hash);
        assert!((1..fresh.gpu_objects + CACHED_OBJECTS).contains(&worn.gpu_objects));
        assert_level("bytes on the heap", &heap, 2 << 20);
    });
}

fn scripted(name: &'static str, scenes: &'static [&'static str]) -> Example {
    Example { name, scenes, register: |_| {}, escape: Some(Key::Escape) }
}

#[test]
fn cavern() {
    endure(scripted("cavern", &["cavern"]));
}

#[test]
fn lanterns() {
    endure(scripted("lanterns", &["pond"]));
}

#[test]
fn menus() {
    endure(scripted("menus", &["title", "game"]));
}

#[test]
fn mirefall() {
    endure(scripted("mirefall", &["arena"]));
}

#[test]
fn playground() {
    endure(scripted("playground", &["main", "solids"]));
}

#[test]
fn pond() {
    endure(Example { name: "pond", scenes: &["pond"], register: pond::register, escape: None });
}

#[test]
fn reedhop() {
    endure(scripted("reedhop", &["levels/reeds", "levels/mill", "levels/hollow", "menus/ending"]));
}
