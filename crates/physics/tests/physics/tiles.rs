//! Colliders that are made from tile maps.

use wigeon_assets::{AssetPath, Assets, Handle, Memory, Vfs};
use wigeon_core::Entity;
use wigeon_core::math::{IVec2, UVec2, Vec2, Vec3, ivec2, vec2};
use wigeon_physics::{Character2d, Collider2d, Physics2d, PhysicsEvent, QueryFilter, RigidBody2d, Shape2d};
use wigeon_scene::api::Events;
use wigeon_scene::{Transform, World};
use wigeon_tiles::{Area, Grid, Layout, MapAsset, Tile, Tilemap, Tiles, Tileset};

const PATH: &str = "level.tmx";
/// By id: a wall, a one-way ledge, and a slope that rises to the right.
const LEGEND: &str = "#-/";

/// Cells are a metre wide, and the top of row 0 is at y = 0.
fn drawn(rows: &[&str]) -> MapAsset {
    let mut tileset = Tileset::sheet(Handle::default(), UVec2::splat(2), UVec2::splat(16));
    tileset.info_mut(0).solid = true;
    tileset.info_mut(1).one_way = true;
    tileset.info_mut(2).shapes = vec![vec![vec2(0.0, 16.0), vec2(16.0, 0.0), vec2(16.0, 16.0)]];
    let area = Area::new(IVec2::ZERO, ivec2(rows[0].len() as i32, rows.len() as i32));
    let mut map = MapAsset { tilesets: vec![tileset], ..MapAsset::new(Layout::default(), area) };
    map.add_layer("Ground").tiles = Grid::from_fn(area, |cell| {
        let letter = rows[cell.y as usize].as_bytes()[cell.x as usize];
        LEGEND.find(char::from(letter)).map_or(Tile::EMPTY, |id| Tile::new(0, id as u32))
    });
    map
}

struct Stage {
    pack: Memory,
    assets: Assets,
    world: World,
    physics: Physics2d,
    level: Entity,
    log: Vec<PhysicsEvent>,
}

impl Stage {
    fn new(rows: &[&str]) -> Self {
        let (pack, assets, mut world) = (Memory::new("maps"), Assets::default(), World::new());
        pack.insert(AssetPath::new(PATH).unwrap(), drawn(rows).encode());
        assets.vfs().mount(pack.clone(), Vfs::GAME);
        wigeon_physics::register(&mut world);
        wigeon_tiles::register(&mut world, &assets);
        let level = world.spawn((Tilemap::new(assets.request(PATH)), Collider2d::new(Shape2d::Tiles)));
        Self { physics: Physics2d::new(&assets), pack, assets, world, level, log: Vec::new() }
    }

    /// A frictionless box, 0.9 m a side.
    fn throw(&mut self, from: Vec2, velocity: Vec2) -> Entity {
        let collider =
            Collider2d { friction: 0.0, ..Collider2d::new(Shape2d::Box { size: Vec2::splat(0.9) }) };
        self.world.spawn((
            Transform::at(from.extend(0.0)),
            collider,
            RigidBody2d { velocity, ..Default::default() },
        ))
    }

    fn set(&mut self, cell: IVec2, tile: Tile) {
        Tiles::edit(&mut self.world, &self.assets, self.level).unwrap().set("Ground", cell, tile).unwrap();
    }

    fn run(&mut self, steps: usize) -> u64 {
        for _ in 0..steps {
            self.world.begin_step();
            self.physics.step(&mut self.world, &mut Events::default(), 1.0 / 60.0);
            self.world.update_poses();
            self.log.extend(self.physics.events());
        }
        assert_eq!(self.physics.take_errors(), []);
        self.world.state_hash()
    }

    fn at(&self, entity: Entity) -> Vec2 {
        self.world.pose(entity).unwrap().translation().truncate()
    }

    fn height_at(&mut self, x: f32) -> Option<f32> {
        let queries = self.physics.query(&mut self.world);
        let hit = queries.cast_ray(vec2(x, 9.0), Vec2::NEG_Y, 99.0, &QueryFilter::default()).unwrap();
        hit.map(|hit| (hit.point.y * 100.0).round() / 100.0)
    }
}

#[test]
fn a_frictionless_box_crosses_100_tiles_without_slowing_or_hopping_and_touches_the_map_once() {
    for speed in [2.9, 10.0, 35.0, -10.0] {
        let mut stage = Stage::new(&[&"#".repeat(102)]);
        let slider = stage.throw(vec2(if speed > 0.0 { 0.5 } else { 101.5 }, 0.45), Vec2::X * speed);
        for _ in 0..(100.0 * 60.0 / f32::abs(speed)) as u32 {
            stage.run(1);
            let (at, velocity) = (stage.at(slider), stage.world.get::<RigidBody2d>(slider).unwrap().velocity);
            assert!(
                velocity.abs_diff_eq(Vec2::X * speed, 0.05) && (at.y - 0.45).abs() < 0.005,
                "{velocity} at {at}"
            );
        }
        assert!(matches!(stage.log[..], [PhysicsEvent::ContactEnter(_)]), "{speed}: {:?}", stage.log);
    }
}

#[test]
fn a_ray_finds_tiles_before_the_first_step_and_right_after_an_edit() {
    let mut stage = Stage::new(&["./#", "###"]);
    assert_eq!([0.5, 1.25, 2.5, 3.5].map(|x| stage.height_at(x)), [Some(-1.0), Some(-0.75), Some(0.0), None]);
    stage.set(ivec2(2, 0), Tile::EMPTY);
    stage.set(ivec2(-70, 3), Tile::new(0, 0));
    assert_eq!([2.5, -69.5].map(|x| stage.height_at(x)), [Some(-1.0), Some(-3.0)]);
}

#[test]
fn erasing_the_tile_under_a_sleeper_wakes_it_and_nothing_far_away() {
    let mut stage = Stage::new(&[&"#".repeat(100)]);
    let [near, far] = [1.5, 90.5].map(|x| stage.throw(vec2(x, 0.45), Vec2::ZERO));
    stage.run(120);
    assert!([near, far].iter().all(|&body| stage.physics.query_last_step().is_sleeping(body)));
    stage.set(ivec2(1, 0), Tile::EMPTY);
    stage.run(1);
    assert!(stage.physics.query_last_step().is_sleeping(far));
    stage.run(60);
    assert!(stage.at(near).y < -2.0, "{}", stage.at(near));
}

#[test]
fn digging_beside_a_body_neither_ends_its_touch_nor_starts_another() {
    let mut stage = Stage::new(&["########"]);
    let body = stage.throw(vec2(1.5, 0.45), Vec2::ZERO);
    stage.run(5);
    stage.set(ivec2(5, 0), Tile::EMPTY);
    stage.run(5);
    assert!(matches!(stage.log[..], [PhysicsEvent::ContactEnter(_)]), "{:?}", stage.log);
    assert!((stage.at(body).y - 0.45).abs() < 0.005);
}

#[test]
fn a_body_rises_through_a_ledge_and_lands_on_it() {
    let mut stage = Stage::new(&["---", "...", "...", "###"]);
    let jumper = stage.throw(vec2(1.5, -2.5), Vec2::Y * 9.0);
    stage.run(150);
    assert!((stage.at(jumper).y - 0.45).abs() < 0.01, "{}", stage.at(jumper));
}

#[test]
fn a_character_walks_up_a_slope_and_over_the_border_between_blocks() {
    let rows = [".".repeat(32) + "/#####", ".".repeat(31) + "/######", "#".repeat(38)];
    let mut stage = Stage::new(&rows.each_ref().map(String::as_str));
    let capsule = Collider2d::new(Shape2d::Capsule { radius: 0.4, height: 1.0 });
    let walker = stage.world.spawn((Transform::from_xyz(29.0, -1.48, 0.0), capsule, Character2d::default()));
    for _ in 0..110 {
        stage.world.get_mut::<Character2d>(walker).unwrap().velocity.x = 4.0;
        stage.run(1);
    }
    assert!(stage.at(walker).x > 34.0 && (stage.at(walker).y - 0.51).abs() < 0.02, "{}", stage.at(walker));
}

#[test]
fn a_mirrored_and_scaled_map_is_solid_from_outside() {
    let mut stage = Stage::new(&["..", "##"]);
    stage.world.get_mut::<Transform>(stage.level).unwrap().scale = Vec3::new(-2.0, 3.0, 1.0);
    let body = stage.throw(vec2(-2.0, 0.0), Vec2::ZERO);
    stage.run(90);
    assert!(stage.at(body).abs_diff_eq(vec2(-2.0, -2.55), 0.01), "{}", stage.at(body));
}

#[test]
fn a_saved_map_is_traced_again_under_the_games_edits() {
    let mut stage = Stage::new(&["..", "##"]);
    stage.set(ivec2(1, 1), Tile::EMPTY);
    stage.run(1);
    stage.pack.insert(AssetPath::new(PATH).unwrap(), drawn(&["#.", "##"]).encode());
    stage.assets.update();
    stage.assets.wait_for_all();
    assert_eq!([0.5, 1.5].map(|x| stage.height_at(x)), [Some(0.0), None]);
}

#[test]
fn a_rewound_run_with_digging_comes_out_the_same() {
    let mut stage = Stage::new(&[&"#".repeat(40), &"#".repeat(40)]);
    (0..6).for_each(|index| _ = stage.throw(vec2(28.5 + index as f32 * 1.2, 0.5), Vec2::ZERO));
    stage.run(10);
    stage.set(ivec2(31, 0), Tile::EMPTY);
    let (mut world, mut physics) = (Vec::new(), Vec::new());
    stage.world.capture(&mut world).unwrap();
    stage.physics.capture(&mut physics);
    let play = |stage: &mut Stage| {
        [32, 29, 33].map(|x| {
            stage.set(ivec2(x, 0), Tile::EMPTY);
            stage.run(20)
        })
    };
    let onward = play(&mut stage);
    stage.world.restore(&mut &world[..], &stage.assets).unwrap();
    stage.physics.restore(&physics).unwrap();
    assert_eq!(play(&mut stage), onward);
}
