//! Setting a game up, and starting it.

use wigeon_assets::kinds::GameSettings;
use wigeon_assets::{Assets, Source};
use wigeon_core::Result;
use wigeon_net::transport::Network;
use wigeon_platform::{Desktop, Headless, Platform, WindowDesc, user_data_folder};
use wigeon_scene::World;
use wigeon_scene::api::Api;

use crate::clock::Clock;
use crate::frame::Game;
use crate::overlay::Notice;
use crate::systems::{StepSystem, Systems};
use crate::{Draw, Finished, Outcome, RunOptions, Tick, content};

/// What to make an [`App`] from.
#[derive(Default)]
pub struct AppDesc {
    /// The window's title. Default: the project's name.
    pub title: String,
    /// The game's cooked assets. Default: the pack `game.pak` beside the program, or else
    /// `build/game.pak`; with neither, only the engine's own assets.
    pub content: Option<Box<dyn Source>>,
    /// What flags would set. Default: a window, and the project's own settings.
    pub options: RunOptions,
    /// How many threads load assets; 0 loads a little in each frame. Default: by the machine's cores.
    pub loading_threads: Option<usize>,
}

/// A game that is being set up. It opens no window or device until it runs.
pub struct App {
    /// The entities. The start scene is added to them when the game runs.
    pub world: World,
    /// Loads assets.
    pub assets: Assets,
    /// The functions that scripts can call. A game may add its own.
    pub api: Api,
    /// From the project's `wigeon.toml`. Code may change them before the game runs.
    pub settings: GameSettings,
    /// What flags set.
    pub options: RunOptions,
    /// Shown over the game.
    #[doc(hidden)]
    pub notice: Notice,
    /// What the game hosts and joins on. Default: Steam's if it runs under Steam, and otherwise UDP.
    pub network: Option<Box<dyn Network>>,
    title: String,
    pub(crate) systems: Systems,
    pub(crate) print: Option<Print>,
}

type Print = Box<dyn FnMut(&str)>;

impl App {
    /// Mounts the engine's and the game's assets, and registers the engine's components.
    pub fn new(desc: AppDesc) -> Result<Self> {
        let AppDesc { title, content, options, loading_threads } = desc;
        let (assets, settings) = content::open(content, loading_threads)?;
        let mut world = World::new();
        register_components(&mut world, &assets);
        let api = register_scripts(&mut world, &assets);
        let (systems, notice) = Default::default();
        Ok(Self { world, assets, api, settings, options, title, systems, notice, network: None, print: None })
    }

    /// Calls `system` in the first step of the run, and of each scene after it, before the rest.
    pub fn on_start<O: Outcome>(&mut self, system: impl FnMut(&mut Tick) -> O + 'static) -> &mut Self {
        self.systems.start.push(StepSystem::new(system));
        self
    }

    /// Calls `system` in every step, after those added before it.
    pub fn on_step<O: Outcome>(&mut self, system: impl FnMut(&mut Tick) -> O + 'static) -> &mut Self {
        self.systems.step.push(StepSystem::new(system));
        self
    }

    /// Calls `system` for every displayed frame, after those added before it.
    pub fn on_draw<O: Outcome>(&mut self, mut system: impl FnMut(&mut Draw) -> O + 'static) -> &mut Self {
        self.systems.draw.push(Box::new(move |draw| system(draw).into_result()));
        self
    }

    /// Hands each line that scripts `print` to `output`, and not to standard output.
    pub fn on_print(&mut self, output: impl FnMut(&str) + 'static) -> &mut Self {
        self.print = Some(Box::new(output));
        self
    }

    /// Adds one last step system, and [plays](Self::play).
    pub fn run<O: Outcome>(mut self, system: impl FnMut(&mut Tick) -> O + 'static) -> Result {
        self.on_step(system);
        self.play()
    }

    /// Plays to the end, in a window or headless as the options say. A run that reported errors fails.
    pub fn play(self) -> Result {
        self.play_to_end()?.outcome()
    }

    /// Like [`play`](Self::play), but leaves the verdict on reported errors to the caller.
    pub fn play_to_end(mut self) -> Result<Finished> {
        crate::init_logging();
        self.options.headless |= self.options.serve;
        if self.options.headless && self.options.is_networked() {
            wigeon_platform::close_on_signals();
        }
        let platform: Box<dyn Platform> = if self.options.headless {
            Box::new(Headless { data_folder: user_data_folder(&self.settings.name), ..self.headless() })
        } else {
            Box::new(Desktop::new()?)
        };
        let wants_picture = self.options.screenshot.is_some();
        self.play_on(platform, wants_picture)
    }

    /// A platform on which each frame takes one step. It leaves the user's files alone, and a test can
    /// give it events.
    pub fn headless(&self) -> Headless {
        Headless { frame_time: Clock::new(self.settings.tick_rate).step(), ..Headless::default() }
    }

    /// Plays to the end on `platform`, and writes the files that the options name.
    pub fn play_on(self, platform: Box<dyn Platform>, wants_picture: bool) -> Result<Finished> {
        let options = self.options.clone();
        let window = WindowDesc {
            title: if self.title.is_empty() { self.settings.name.clone() } else { self.title.clone() },
            size: options.size.unwrap_or(self.settings.window.size.into()),
            fullscreen: options.fullscreen || self.settings.window.fullscreen,
            resizable: self.settings.window.resizable,
        };
        let data_folder = platform.data_folder(&self.settings.name);
        let mut game = Game::new(self, data_folder, wants_picture)?;
        platform.run(&window, &mut game)?;
        let finished = game.finish()?;
        finished.save(&options).map(|()| finished)
    }
}

fn register_components(world: &mut World, assets: &Assets) {
    wigeon_render::register(world);
    wigeon_anim::register(world, assets);
    wigeon_audio::register(world);
    wigeon_particles::register(world);
    #[cfg(feature = "physics")]
    wigeon_physics::register(world);
    #[cfg(feature = "3d")]
    wigeon_nav::register(world, assets);
    wigeon_ui::register(world);
    wigeon_tiles::register(world, assets);
    wigeon_net::register(world);
}

#[cfg(feature = "scripts")]
fn register_scripts(world: &mut World, assets: &Assets) -> Api {
    let mut api = Api::default();
    crate::api::register(&mut api);
    wigeon_anim::register_api(&mut api);
    wigeon_audio::register_api(&mut api);
    wigeon_particles::register_api(&mut api);
    #[cfg(feature = "physics")]
    wigeon_physics::register_api(&mut api);
    #[cfg(feature = "3d")]
    wigeon_nav::register_api(&mut api);
    wigeon_ui::register_api(&mut api);
    wigeon_tiles::register_api(&mut api);
    wigeon_net::register_api(&mut api);
    wigeon_script::register(world, assets, &mut api);
    api
}

#[cfg(not(feature = "scripts"))]
fn register_scripts(_: &mut World, _: &Assets) -> Api {
    Api::default()
}
