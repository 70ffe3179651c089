//! Placing a map, changing its cells, and finding a path over it.

use wigeon::math::ivec2;
use wigeon::prelude::*;
use wigeon::render::View;
use wigeon::tiles::PathOptions;

const LAYER: &str = "Hedges";

pub(crate) fn register(app: &mut App) {
    app.on_start(start).on_step(build).on_draw(show_the_way);
}

fn start(tick: &mut Tick) -> wigeon::Result {
    tick.world.spawn((Camera { clear_color: Color::hex(0xc9b77e), ..Camera::orthographic(10.0) },));
    let map = Tilemap::new(tick.assets.load("maze.tilemap.json")?);
    let maze = tick.world.spawn((Transform::from_xyz(-6.5, 3.5, 0.0), map));
    tick.world.set_name(maze, "Maze");
    Ok(())
}

fn build(tick: &mut Tick) -> wigeon::Result {
    if tick.input.pressed(Key::MouseLeft)
        && let Some(maze) = tick.world.find("Maze")
        && let Some(view) = View::main(tick.world, tick.input.window_size())
        && let Some(point) = view.to_world(tick.input.pointer())
    {
        let mut tiles = Tiles::edit(tick.world, tick.assets, maze)?;
        let cell = tiles.cell_at(point, None)?;
        let tile = if tiles.is_solid(cell) { Tile::EMPTY } else { Tile::new(0, 0) };
        tiles.set(LAYER, cell, tile)?;
    }
    Ok(())
}

fn show_the_way(draw: &mut Draw) -> wigeon::Result {
    let Some(maze) = draw.world.find("Maze") else { return Ok(()) };
    let tiles = Tiles::of(draw.world, draw.assets, maze)?;
    for cell in tiles.find_path(ivec2(1, 1), ivec2(11, 5), &PathOptions::default()).unwrap_or_default() {
        draw.canvas.world().circle(tiles.center_of(cell, None)?.xy(), 0.15, Color::WHITE);
    }
    Ok(())
}
