//! Agents in a running game.

use std::cell::RefCell;
use std::rc::Rc;

use wigeon::math::{Rng, Vec3, Vec3Swizzles, vec2, vec3};
use wigeon::scene::Transform;
use wigeon::scene::api::Events;
use wigeon::{Simulation, TickInput};
use wigeon_nav::{NavAgent, NavStatus, Navigation};

use crate::counting::allocations_in;
use crate::paths::{distance_to, two_floors};
use crate::support::{Game, Level, SCENE, assert_near, floor, maze, thing, wall};

fn agent(id: &str, at: Vec3, fields: &str) -> String {
    thing(id, at, &format!(r#""NavAgent": {{ {fields} }}"#))
}

/// A floor with a wall to walk around, from -X to +X.
fn yard() -> String {
    floor() + &wall("wall", vec2(0.0, 0.0), vec2(1.0, 8.0))
}

/// Twelve agents at -X, and a hero at +X.
fn horde(fields: &str) -> String {
    let one = |number: usize| agent(&format!("foe{number}"), vec3(-6.0, 0.0, (number / 2) as f32), fields);
    yard() + &thing("hero", vec3(5.0, 0.9, 0.0), "") + &(0..12).map(one).collect::<String>()
}

fn closest_pair(game: &Game) -> f32 {
    let at = |number| game.position(&format!("foe{number}"));
    (0..12).flat_map(|a| (0..a).map(move |b| at(a).distance(at(b)))).fold(f32::MAX, f32::min)
}

/// Plays `level`, and keeps what its scripts print.
fn listen(level: &mut Level) -> (Game, Rc<RefCell<Vec<String>>>) {
    let (mut app, lines) = (level.app(), Rc::<RefCell<Vec<String>>>::default());
    let heard = lines.clone();
    app.on_print(move |line| heard.borrow_mut().push(line.into()));
    (Game(Simulation::new(app).unwrap()), lines)
}

#[test]
fn an_agent_reaches_any_place_in_good_time_and_never_leaves_the_mesh() {
    for seed in 10..14 {
        let mut rng = Rng::new(seed);
        let (entities, walls) = maze(&mut rng);
        let mut level = Level::new(&(entities + &agent("it", Vec3::ZERO, r#""speed": 6"#)));
        let (mesh, mut game) = (level.mesh(), level.play());
        game.edit::<Transform>("it").position = mesh.random_point(&mut rng, None, 0.0);
        for _ in 0..12 {
            let (mut before, goal) = (game.position("it"), mesh.random_point(&mut rng, None, 0.0));
            game.edit::<NavAgent>("it").destination = Some(goal);
            for _ in 0..(mesh.path(before, goal).length / 6.0 * 1.4 * 60.0) as usize + 45 {
                game.run(1);
                let now = game.position("it");
                assert!(
                    now.distance(before) < 0.101 && distance_to(&walls, now.xz()) > 0.2,
                    "{before} to {now}"
                );
                before = now;
            }
            assert_eq!(game.agent("it").status, NavStatus::Arrived, "seed {seed}: {:?}", game.agent("it"));
            assert_near(before, goal, 0.15);
        }
    }
}

#[test]
fn an_agent_in_a_turned_parent_climbs_to_the_floor_above_and_faces_its_way() {
    let nested = r#"{ "id": "holder", "components": { "Transform": { "position": [-5, 0, -5], "rotation": [0, 70, 0] } } },
        { "id": "it", "parent": "holder", "components": { "NavAgent": { "destination": [-5, 3, -5], "lift": 0.5 } } }"#;
    let mut game = Level::new(&(two_floors() + nested)).play();
    game.run(60);
    let front = game.0.world.fresh_pose(game.entity("it")).transform_vector(Vec3::Z);
    assert_near(front, game.agent("it").velocity / 3.5, 0.01);
    game.run(720);
    assert_near(game.position("it"), vec3(-5.0, 3.5, -5.0), 0.15);
}

#[test]
fn scripts_ask_the_way_and_hear_of_each_arrival_once() {
    let script = r#""NavAgent": {}, "Script": { "source": "scout.luau" }"#;
    let mut level = Level::new(
        &(floor() + &wall("dam", vec2(0.0, 0.0), vec2(0.5, 20.0)) + &thing("it", Vec3::X * -5.0, script)),
    );
    level.write(
        "scout.luau",
        "local Scout = {}
        local here, there = vector.create(-5, 0, 0), vector.create(5, 0, 0)
        function Scout:start()
            print(nav.path(here, there).complete, nav.raycast(here, there).normal.x, nav.nearest(there * 9, 1))
            self.entity.NavAgent.destination = nav.random_point(here, 3)
        end
        function Scout:on_arrive(arrival)
            print(arrival.reached)
            self.entity.NavAgent.destination = there
        end
        return Scout",
    );
    let (mut game, lines) = listen(&mut level);
    game.run(400);
    assert_eq!(lines.borrow().join(" ").replace('\t', " "), "false -1 nil true false");
    assert_eq!(game.agent("it").status, NavStatus::Blocked);
}

#[test]
fn a_horde_surrounds_its_target_keeps_apart_and_follows_when_it_leaves() {
    let mut game = Level::new(&horde(r#""target": "hero", "stopping_distance": 2"#)).play();
    for goal in [vec3(5.0, 0.9, 0.0), vec3(-5.0, 0.9, -5.0)] {
        game.edit::<Transform>("hero").position = goal;
        game.run(720);
        assert!(closest_pair(&game) > 0.7, "{}", closest_pair(&game));
        for name in (0..12).map(|number| format!("foe{number}")) {
            assert_eq!(game.agent(&name).status, NavStatus::Arrived, "{name} at {}", game.position(&name));
            let way = (goal - game.position(&name)).with_y(0.0);
            assert!((1.6..2.3).contains(&way.length()), "{way}");
            assert_near(
                game.0.world.fresh_pose(game.entity(&name)).transform_vector(Vec3::Z),
                way.normalize(),
                0.05,
            );
        }
    }
}

#[test]
fn agents_sent_to_one_place_come_to_rest_around_it() {
    let mut game = Level::new(&horde(r#""destination": [5, 0, 0]"#)).play();
    game.run(700);
    for name in (0..12).map(|number| format!("foe{number}")) {
        assert!(game.agent(&name).status == NavStatus::Arrived && game.agent(&name).velocity.length() < 0.05);
        assert_near(game.position(&name), Vec3::X * 5.0, 4.5);
    }
}

#[test]
fn two_that_meet_head_on_pass_each_other() {
    let pair = agent("a", Vec3::X * -4.0, r#""destination": [4, 0, 0]"#)
        + &agent("b", Vec3::X * 4.0, r#""destination": [-4, 0, 0]"#);
    let mut game = Level::new(&(floor() + &pair)).play();
    for _ in 0..220 {
        game.run(1);
        assert!(game.position("a").distance(game.position("b")) > 0.55);
    }
    assert!(["a", "b"].iter().all(|name| game.agent(name).status == NavStatus::Arrived));
}

#[test]
fn a_paused_agent_that_is_knocked_into_a_wall_slides_along_it() {
    let fields = r#""destination": [-8, 0, 0], "paused": true, "velocity": [30, 0, 4]"#;
    let mut game = Level::new(&(yard() + &agent("it", Vec3::X * -2.0, fields))).play();
    game.run(120);
    assert_near(game.position("it"), vec3(-0.95, 0.0, 0.5), 0.3);
    assert_eq!(game.agent("it").velocity, Vec3::ZERO);
}

#[test]
fn an_agent_steers_a_character() {
    let body = r#""NavAgent": { "destination": [5, 0, 0], "moves": false, "lift": 0.9 }, "Character3d": {},
        "Collider3d": { "shape": { "capsule": { "radius": 0.35, "height": 1.8 } } }"#;
    let mut game = Level::new(&(yard() + &thing("it", vec3(-5.0, 1.0, 0.0), body))).play();
    for _ in 0..330 {
        let wanted = game.agent("it").velocity;
        let velocity = &mut game.edit::<wigeon::physics::Character3d>("it").velocity;
        *velocity = wanted.with_y(velocity.y);
        game.run(1);
    }
    assert_near(game.position("it"), vec3(5.0, 0.9, 0.0), 0.2);
}

#[test]
fn snapshots_and_saved_games_go_on_exactly_as_the_run_did() {
    let mut level = Level::new(&horde(r#""target": "hero", "stopping_distance": 1"#));
    let (mut game, mut loaded) = (level.play(), level.play());
    game.run(70);
    let (snapshot, saved) = (game.0.snapshot().unwrap(), game.0.save_game().unwrap());
    game.run(150);
    let hash = game.0.state_hash();
    game.0.restore(&snapshot).unwrap();
    game.run(150);
    assert_eq!(game.0.state_hash(), hash);
    loaded.0.load_game(&saved).unwrap();
    loaded.run(150);
    assert_eq!(loaded.position("foe3"), game.position("foe3"));
}

#[test]
fn an_agent_takes_up_a_mesh_that_is_baked_again() {
    let walker = agent("it", Vec3::X * -5.0, r#""destination": [5, 0, 0]"#);
    let mut level = Level::new(&(floor() + &wall("dam", vec2(0.0, 0.0), vec2(0.5, 20.0)) + &walker));
    let app = level.app();
    let (assets, mut game) = (app.assets.clone(), Game(Simulation::new(app).unwrap()));
    game.run(150);
    assert_eq!(game.agent("it").status, NavStatus::Blocked);
    level.set_scene(&(yard() + &walker));
    level.cook();
    assets.update();
    assets.wait_for_all();
    game.run(300);
    assert_eq!(game.agent("it").status, NavStatus::Arrived);
}

#[test]
fn an_agent_with_no_mesh_is_reported_once() {
    let mut level = Level::new("");
    level.write_scene(SCENE, &(floor() + &agent("it", Vec3::ZERO, r#""destination": [5, 0, 0]"#)));
    let mut game = level.play();
    (0..3).for_each(|_| game.0.step(&TickInput::default()).unwrap());
    assert_eq!(game.0.error_count(), 1);
}

#[test]
fn a_chase_allocates_nothing() {
    let mut level = Level::new(&horde(r#""target": "hero", "speed": 0.5"#));
    let app = level.app();
    let (assets, mut game) = (app.assets.clone(), Game(Simulation::new(app).unwrap()));
    let (mut navigation, mut events, hero) = (Navigation::default(), Events::default(), game.entity("hero"));
    let mut chase = || {
        for step in 0..60 {
            game.0.world.begin_step();
            game.0.world.get_mut::<Transform>(hero).unwrap().position.z = (step % 8) as f32 * 2.0 - 7.0;
            navigation.step(&mut game.0.world, &assets, &mut events, 1.0 / 60.0).unwrap();
        }
    };
    chase();
    assert_eq!(allocations_in(chase), 0);
}
