//! Each stop is a whole game: its `register` could be handed to `wigeon::play` as it is.

mod animation;
mod drawing;
mod importer;
mod input;
mod models;
mod multiplayer;
mod navigation;
mod particles;
mod physics;
mod saving;
mod scenes;
mod scripts;
mod sound;
mod sprites;
mod tiles;
mod ui;

use wigeon::assets::kinds::GameSettings;
use wigeon::assets::{Memory, Vfs};
use wigeon::prelude::*;
use wigeon::{Error, Result, RunOptions};
use wigeon_cook::processors::scene::SceneProcessor;
use wigeon_cook::processors::tilemap::MapProcessor;
use wigeon_cook::{Cook, CookDesc, Processors, Project};

/// A name, a game, and what to tell the player.
type Stop = (&'static str, fn(&mut App), &'static str);

pub(crate) const ALL: [Stop; 16] = [
    ("sprites", sprites::register, "Sprites and text are components"),
    ("drawing", drawing::register, "Immediate drawing needs no entities"),
    ("input", input::register, "Arrows swim, Space puffs up, and a click calls the duck"),
    ("scenes", scenes::register, "Space plants a tree, and Backspace starts again"),
    ("physics", physics::register, "Space throws everything up"),
    ("sound", sound::register, "Keys 1 to 4 play notes, and M mutes"),
    ("ui", ui::register, "Use the mouse, the keys or a gamepad"),
    ("tiles", tiles::register, "Click to build or clear a wall"),
    ("particles", particles::register, "Space makes a burst"),
    ("models", models::register, "Models, materials and lights"),
    ("animation", animation::register, "Arrows walk, and Space flaps"),
    ("navigation", navigation::register, "The duck finds its own way"),
    ("saving", saving::register, "Arrows swim, F5 saves and F9 loads. Try --record and --replay"),
    ("scripts", scripts::register, "Luau moves the duck, and Rust tells it the wind"),
    ("multiplayer", multiplayer::register, "Arrows swim, and Space quacks. Try --host 7777 and --join 7777"),
    ("importer", importer::register, "This is heart.dots, a format of the game's own"),
];

/// Cooks the tour's assets, as `wigeon run` would, and sets one stop up.
pub(crate) fn open(name: &str, options: RunOptions) -> Result<App> {
    let unknown = || Error::unknown("stop", name, ALL.map(|(name, ..)| name));
    let (_, register, hint) = ALL.into_iter().find(|stop| stop.0 == name).ok_or_else(unknown)?;
    let content = Box::new(Memory::new("nothing"));
    let mut app = App::new(AppDesc { content: Some(content), options, ..AppDesc::default() })?;

    let components = || app.world.registry().clone();
    let processors = Processors::standard()
        .with(SceneProcessor::new(components()))
        .with(MapProcessor::new(components()))
        .with(importer::DotsProcessor);
    let project = Project::open(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/tour"))?;
    let mut cook = Cook::new(project, &processors, CookDesc::default());
    cook.run()?.log();
    app.assets.vfs().mount(cook.assets(), Vfs::GAME);
    app.settings = GameSettings::read(app.assets.vfs())?;

    register(&mut app);
    let style = Text { size: 20.0, outline: 0.08, ..Text::default() };
    app.on_draw(move |draw| {
        let middle = vec2(draw.size.x / draw.scale / 2.0, 28.0);
        draw.canvas.screen().scaled(draw.scale).styled_text(middle, hint, &style);
    });
    Ok(app)
}
