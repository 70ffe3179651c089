//! A cooked copy of a small game, and a way to play a moment of it.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use wigeon::assets::kinds::GameSettings;
use wigeon::assets::{Asset, AssetPath, Assets, Cooked, Handle, Memory, Vfs};
use wigeon::input::{InputEvent, Key};
use wigeon::math::vec2;
use wigeon::net::transport::{Conditions, MemoryNetwork};
use wigeon::scene::{Registry, Scene};
use wigeon::tools::Embedded;
use wigeon::{App, AppDesc, Backend, Result};
use wigeon_cook::processors::animation::ClipProcessor;
use wigeon_cook::processors::scene::SceneProcessor;
use wigeon_cook::processors::tilemap::MapProcessor;
use wigeon_cook::{Cook, CookDesc, DEFAULT_TARGET, Processors, Project};
use wigeon_gpu::{Gpu, GpuDesc, Offscreen};
use wigeon_render::Renderer;

/// The one with a file of every kind.
pub(crate) const SAMPLE: &str = "sample";

/// Each game's name, and its folder from this crate's.
pub(crate) const FOLDERS: [(&str, &str); 6] = [
    (SAMPLE, "sample"),
    ("2d", "../cli/templates/2d"),
    ("3d", "../cli/templates/3d"),
    ("cavern", "../../examples/cavern"),
    ("menus", "../../examples/menus"),
    ("playground", "../../examples/playground"),
];

pub(crate) struct Game {
    pub(crate) name: &'static str,
    pub(crate) folder: TempDir,
    /// Each source's path and file.
    pub(crate) sources: Vec<(AssetPath, PathBuf)>,
    pub(crate) processors: Processors,
    pub(crate) registry: Registry,
    pub(crate) settings: GameSettings,
    /// It outlives the runs, as does the renderer, which takes far longer to make than one of them.
    pub(crate) assets: Assets,
    /// Mounted as a mod.
    modded: Memory,
    scenes: Vec<Handle<Scene>>,
    renderer: Renderer,
    picture: Offscreen,
}

impl Game {
    pub(crate) fn open((name, origin): (&'static str, &str)) -> Self {
        let (origin, folder) = (Path::new(env!("CARGO_MANIFEST_DIR")).join(origin), TempDir::new().unwrap());
        fs::copy(origin.join(GameSettings::PATH), folder.path().join(GameSettings::PATH)).unwrap();
        let files = Project::open(origin).unwrap().source_files(DEFAULT_TARGET).unwrap().into_iter();
        let files = files.map(|(path, file)| (path.to_string(), fs::read(file).unwrap()));
        for (path, bytes) in files.chain((name == SAMPLE).then(crate::samples::all).into_iter().flatten()) {
            let file = folder.path().join("assets").join(path);
            fs::create_dir_all(file.parent().unwrap()).and_then(|()| fs::write(file, bytes)).unwrap();
        }

        let App { world, assets, .. } = empty_app();
        let registry = world.registry().clone();
        let processors = Processors::standard()
            .with(SceneProcessor::new(registry.clone()))
            .with(ClipProcessor::new(registry.clone()))
            .with(MapProcessor::new(registry.clone()));
        let project = Project::open(folder.path()).unwrap();
        let (sources, settings) = (project.source_files(DEFAULT_TARGET).unwrap(), project.settings().clone());
        let mut cook = Cook::new(project, &processors, CookDesc::default());
        assert_eq!(cook.run().unwrap().errors().first(), None);
        let modded = Memory::new("the input");
        assets.vfs().mount(cook.assets(), Vfs::GAME);
        assets.vfs().mount(modded.clone(), Vfs::MODS);
        let scenes = sources.iter().filter_map(|(path, _)| assets.load(path).ok()).collect();

        let gpu = Gpu::headless(GpuDesc { backend: Some(Backend::Null), ..GpuDesc::default() }).unwrap();
        let renderer = Renderer::new(&gpu, &assets, Offscreen::FORMAT).unwrap();
        let picture = Offscreen::new(&gpu, [320, 200]).unwrap();
        Self {
            name,
            folder,
            sources,
            processors,
            registry,
            settings,
            assets,
            modded,
            scenes,
            renderer,
            picture,
        }
    }

    /// The game as it starts. Whatever a script hosts or joins is in memory.
    pub(crate) fn app(&self) -> App {
        let mut app = empty_app();
        (app.assets, app.settings) = (self.assets.clone(), self.settings.clone());
        app.network = Some(Box::new(MemoryNetwork::new(0, Conditions::default())));
        (app.options.headless, app.options.seed) = (true, Some(0));
        app.on_print(|_| {});
        app
    }

    /// Plays the first of `assets`, or a scene that uses it, with those in place of the game's own.
    pub(crate) fn play_modded(&mut self, assets: &[(AssetPath, Cooked)]) -> Result {
        let mut app = self.app();
        let file = |path: &AssetPath| path.as_str().split('#').next().map(str::to_owned);
        let is_it = |path: &AssetPath| file(path) == file(&assets[0].0);
        let uses_it =
            |scene: &&Handle<Scene>| self.assets.get(scene).is_some_and(|it| it.assets().iter().any(is_it));
        let user = self.scenes.iter().filter(uses_it).max_by_key(|it| self.assets.get(it).map(|it| it.len()));
        let itself = (assets[0].1.kind == Scene::KIND).then_some(&assets[0].0);
        app.options.scene = itself.or(user.and_then(|scene| scene.path())).map(AssetPath::to_string);

        assets.iter().for_each(|(path, cooked)| self.modded.insert(path.clone(), cooked.clone()));
        self.assets.wait_for_all();
        app.settings = GameSettings::read(self.assets.vfs())?;
        let played = self.play(app);
        assets.iter().for_each(|(path, _)| self.modded.remove(path));
        played
    }

    /// Takes a few steps with a busy player, and draws them.
    pub(crate) fn play(&mut self, app: App) -> Result {
        self.assets.update();
        self.assets.wait_for_all();
        let mut game = Embedded::new(app)?;
        for events in busy_player() {
            events.into_iter().for_each(|event| game.send(event));
            game.step()?;
            game.draw(&mut self.renderer, self.picture.target(), 1.0, 0.02)?;
        }
        Ok(())
    }
}

fn empty_app() -> App {
    App::new(AppDesc { content: Some(Box::new(Memory::new("nothing"))), ..AppDesc::default() }).unwrap()
}

/// The events of each of a few steps.
pub(crate) fn busy_player() -> [Vec<InputEvent>; 3] {
    use InputEvent::{Down, Pointer, Resized, Text, Up, Wheel};
    [
        vec![Resized { size: vec2(320.0, 200.0), scale: 1.0 }, Down(Key::Right), Pointer(vec2(160.0, 100.0))],
        vec![Down(Key::Space), Down(Key::Down), Wheel(vec2(0.0, 1.0)), Text("é".into())],
        vec![Up(Key::Space), Down(Key::Enter)],
    ]
}
