//! What the commands know of a game beyond its files.

use std::process::ExitCode;

use clap::Parser;
use wigeon::{App, AppDesc};
use wigeon_assets::Memory;
use wigeon_cook::processors::animation::ClipProcessor;
use wigeon_cook::processors::scene::SceneProcessor;
use wigeon_cook::processors::texture::TextureProcessor;
use wigeon_cook::processors::tilemap::MapProcessor;
use wigeon_cook::{Processor, Processors};
use wigeon_core::Result;
use wigeon_scene::Registry;
use wigeon_scene::api::Api;

use crate::commands::Arguments;
use crate::rust_game::RustGame;

/// The `wigeon` program, with whatever a Rust game adds to it.
#[derive(Clone)]
pub struct Tools {
    pub(crate) processors: Processors,
    /// The engine's components and the game's.
    pub(crate) registry: Registry,
    pub(crate) api: Api,
    pub(crate) register: fn(&mut App),
    pub(crate) hands_over: bool,
}

impl Default for Tools {
    fn default() -> Self {
        Self {
            processors: Processors::standard(),
            registry: Registry::new(),
            api: Api::default(),
            register: |_| {},
            hands_over: false,
        }
    }
}

impl Tools {
    /// The program as it is installed: it knows the engine's components and processors.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a game's components and systems. `register` is also called, on an app that has no assets
    /// and never runs, just to learn the components; so load assets in [`App::on_start`].
    #[must_use]
    pub fn game(self, register: fn(&mut App)) -> Self {
        Self { register, ..self }
    }

    /// Adds a game's own processor, or replaces the engine's of the same name.
    #[must_use]
    pub fn processor(mut self, processor: impl Processor) -> Self {
        self.processors.add(processor);
        self
    }

    /// In a Rust game's project, builds the game's own tools and leaves to them the commands that need its
    /// code. This is for the installed program: those tools must not ask it of themselves.
    #[must_use]
    pub fn handing_over(self) -> Self {
        Self { hands_over: true, ..self }
    }

    /// Runs the command that the process's arguments name.
    pub fn main(self) -> ExitCode {
        wigeon::init_logging();
        self.try_main().unwrap_or_else(|error| {
            log::error!("{error}");
            ExitCode::FAILURE
        })
    }

    /// All that a game's scripts and its play tests can call.
    pub(crate) fn api_with_tests(&self) -> Api {
        let mut api = self.api.clone();
        wigeon::tools::register_test_api(&mut api);
        api
    }

    fn try_main(mut self) -> Result<ExitCode> {
        let mut app =
            App::new(AppDesc { content: Some(Box::new(Memory::new("nothing"))), ..AppDesc::default() })?;
        (self.register)(&mut app);
        self.registry = app.world.registry().clone();
        self.api = app.api.clone();
        drop(app);

        self.processors.add(SceneProcessor::new(self.registry.clone()));
        self.processors.add(ClipProcessor::new(self.registry.clone()));
        self.processors.add(MapProcessor::new(self.registry.clone()));
        // For `check` and for `inspect`.
        self.processors.expect_variant(SceneProcessor::new(self.registry.clone()).strict());
        self.processors.expect_variant(TextureProcessor::reference());
        self.processors.enable_workers(&[]);
        let Arguments { command, no_build } = Arguments::parse();
        self.hands_over &= !no_build;
        let project = command.project_that_needs_code().filter(|_| self.hands_over);
        match project.map(|project| RustGame::find(project.root())).transpose()?.flatten() {
            Some(game) => game.take_over(std::env::args_os().skip(1)),
            None => command.run(&self),
        }
    }
}
