//! A huge tile map, beside a small one in the same view.
//!
//! Both have a layer of ground with animated water, and one of solid walls with a collider. In every
//! step the camera pans, a wall is built or dug out, and a ball rolls among the walls. The two maps
//! are the same wherever the camera goes.

use wigeon::assets::Memory;
use wigeon::math::{IVec2, UVec2, ivec2};
use wigeon::prelude::*;
use wigeon::tiles::{Area, Frame, Grid, Layout, Tileset};
use wigeon::{Backend, Result};

use crate::frames::{self, Run};
use crate::table::{Table, Target};
use crate::work::SCREEN;

const TURNS: usize = 7;
const WALLS: &str = "Walls";
const WALL: u32 = 15;
/// Of a tile, in pixels of its sheet and of the screen.
const TILE_SIDE: u32 = 32;

pub(crate) fn measure(table: &mut Table) -> Result {
    for (backend, name, frames) in [("null", "`null`", 2000), ("vulkan", "Vulkan", 60)] {
        let run = |side| Run::of_wigeon("tile-game", backend, "edited", side, frames);
        let (mut small, mut huge) = (run(64)?, run(4096)?);
        // A run is so short that one busy spell of the machine covers all of it.
        for _ in 1..TURNS {
            (small, huge) = (small.or_faster(run(64)?), huge.or_faster(run(4096)?));
        }
        if backend != "null" {
            huge.check_draws_as_much_as(&small, "the small map")?;
        }
        let work = format!("A frame of a 4,096 x 4,096 tile map, {name}");
        table.add(&work, huge.frame, "64 x 64", small.frame, Target::AtMost(1.2));
    }
    Ok(())
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Work {
    /// The camera pans
    Panned,
    /// A cell changes in each step too
    Edited,
}

/// Plays on one map, and prints its figures
#[derive(clap::Args)]
pub(crate) struct Game {
    backend: Backend,
    work: Work,
    side: i32,
    frames: usize,
}

impl Game {
    pub(crate) fn run(self) -> Result {
        let mut app = frames::game(self.backend, self.frames, Memory::new("the benchmark"))?;
        let level = Tilemap::new(app.assets.add(map(self.side, &app.assets)?));
        let level = app.world.spawn((level, Collider2d::new(Shape2d::Tiles)));
        let camera = app.world.spawn((Camera::orthographic((SCREEN[1] / TILE_SIDE) as f32),));
        let ball =
            Collider2d { bounce: 1.0, friction: 0.0, ..Collider2d::new(Shape2d::Circle { radius: 0.3 }) };
        let rolling = RigidBody2d { velocity: vec2(3.0, 2.0), gravity_scale: 0.0, ..RigidBody2d::default() };
        app.world.spawn((Transform::from_xyz(4.5, -4.5, 0.0), ball, rolling));

        let mut step = 0;
        app.on_step(move |tick| {
            step += 1;
            let place = Vec2::from_angle(step as f32 / 60.0) * 10.0;
            tick.world.insert(camera, Transform::at(place.extend(0.0)))?;
            if self.work == Work::Panned {
                return Ok(());
            }
            let tile = if step / 8 % 2 == 0 { Tile::new(0, WALL) } else { Tile::EMPTY };
            Tiles::edit(tick.world, tick.assets, level)?.set(WALLS, ivec2(step % 8, -4), tile)
        });
        frames::play(app, |pixel| pixel[0] > 127)
    }
}

/// Its middle is at the origin, and it is divided into rooms of 16 by 16.
fn map(side: i32, assets: &Assets) -> Result<MapAsset> {
    let pixels = 4 * TILE_SIDE;
    let texel = |at: u32| [255, (at % pixels) as u8, (at / pixels) as u8, 255];
    let sheet =
        Texture::from_rgba8(pixels, pixels, (0..pixels * pixels).flat_map(texel).collect::<Vec<_>>())?;
    let mut tileset = Tileset::sheet(assets.add(sheet), UVec2::splat(4), UVec2::splat(TILE_SIDE));
    tileset.info_mut(0).frames = [0, 1].map(|tile| Frame { tile, seconds: 0.1 }).into();
    tileset.info_mut(WALL).solid = true;

    let area = Area::default().grown(side / 2);
    let layout = Layout { cell_size: UVec2::splat(TILE_SIDE), ..Layout::default() };
    let mut map = MapAsset { tilesets: vec![tileset], ..MapAsset::new(layout, area) };
    map.add_layer("Ground").tiles = Grid::from_fn(area, |cell| Tile::new(0, (cell.x ^ cell.y) as u32 % WALL));
    let is_wall = |cell: IVec2| cell.x % 16 == 0 || cell.y % 16 == 0;
    map.add_layer(WALLS).tiles =
        Grid::from_fn(area, |cell| if is_wall(cell) { Tile::new(0, WALL) } else { Tile::EMPTY });
    Ok(map)
}
