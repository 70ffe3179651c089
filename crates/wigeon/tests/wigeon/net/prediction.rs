use wigeon::net::transport::{Access, Conditions};
use wigeon::prelude::*;
use wigeon::{Simulation, TickInput};

use super::party::{Game, Machine, Party, ROUGH, Stats, lag};

/// A floor with a step and a wall, in `dimension`, and a `hero` with these components.
fn level(dimension: &str, hero: &str, script: &str) -> Game {
    let block = |id: &str, [x, y]: [f32; 2], [width, height]: [f32; 2]| {
        let depth = if dimension == "3d" { ", 10" } else { "" };
        format!(
            r#"{{ "id": "{id}", "components": {{ "Transform": {{ "position": [{x}, {y}, 0] }},
               "Collider{dimension}": {{ "shape": {{ "box": {{ "size": [{width}, {height}{depth}] }} }} }} }} }},"#
        )
    };
    let scene = block("floor", [0.0, -0.5], [100.0, 1.0])
        + &block("step", [4.0, 0.1], [2.0, 0.2])
        + &block("wall", [9.0, 2.0], [1.0, 4.0])
        + &format!(
            r#"{{ "id": "hero", "components": {{ "Transform": {{ "position": [0, 0.6, 0] }}, "Stats": {{}}, "Sprite": {{}},
               "Collider{dimension}": {{}}, "Script": {{ "source": "it.luau" }}, {hero} }} }}"#
        );
    let puff = r#"{ "id": "puff" }"#;
    let script = script.replace("Character", &format!("Character{dimension}"));
    Game::new(&[("main.scene.json", &scene), ("puff.scene.json", puff), ("it.luau", &script)])
}

const WALKING: &str = r#"
    It.jumps, It.jumps_here = field.replicated(0), 0
    function It:update()
        local body = self.entity.Character
        local rise = body.velocity.y
        if input.pressed("jump") and body.on_ground then
            rise, self.jumps, self.jumps_here = 4, self.jumps + 1, self.jumps_here + 1
            print("jump", self.jumps, self.jumps_here)
            self.entity.Sprite.layer += 1
            world.spawn("puff.scene.json")
            timer.after(self, 0.9, "land")
        end
        body.velocity = vector.create(input.axis("move").x * 4, rise, 0)
        if net.is_catching_up() then shared.again = (shared.again or 0) + 1 end
    end
    function It:land() print("land") end
    function It:late_update() self.entity.Stats.unmarked = shared.again or 0 end"#;

fn walker(dimension: &str, control: &str) -> Game {
    level(
        dimension,
        &format!(r#""Networked": {{ "owner": 2, "control": "{control}" }}, "Character{dimension}": {{}}"#),
        WALKING,
    )
}

/// How many steps the owner has taken a second time.
fn repeats(party: &Party) -> u32 {
    party.clients[0].get::<Stats>("hero").unmarked
}

fn assert_same_place(party: &Party, within: f32) {
    let truth = party.host.position("hero");
    for client in &party.clients {
        assert!(
            client.position("hero").distance(truth) <= within,
            "{} is not {truth}",
            client.position("hero")
        );
    }
}

#[test]
fn the_owners_input_shows_in_the_very_next_step_unless_the_server_is_in_control() {
    for (control, is_at_once) in [("predicted", true), ("owner", true), ("server", false)] {
        let mut party = Party::new(walker("2d", control), ROUGH, 2);
        let start = party.clients[0].position("hero").x;
        party.clients[0].hold("move.right", 1.0);
        party.run(1);
        let stride = party.clients[0].position("hero").x - start;
        assert!((stride - if is_at_once { 4.0 / 60.0 } else { 0.0 }).abs() < 1e-3, "{control}: {stride}");
        party.run(240);
        assert!(
            (party.host.position("hero").x - 8.0).abs() < 0.05,
            "{control}: it walks over the step to the wall"
        );
        assert_same_place(&party, 0.01);
    }
}

#[test]
fn a_character_that_nothing_disturbs_is_never_corrected() {
    for dimension in ["2d", "3d"] {
        let mut party = Party::new(walker(dimension, "predicted"), lag(0.15), 1);
        let before = repeats(&party);
        for (action, strength) in
            [("move.right", 0.73), ("jump", 1.0), ("jump", 0.0), ("move.right", 1.0), ("move.right", 0.0)]
        {
            party.clients[0].hold(action, strength);
            party.run(40);
        }
        assert_eq!(repeats(&party), before, "{dimension}");
        assert_eq!(party.clients[0].position("hero"), party.host.position("hero"));
    }
}

#[test]
fn a_shove_at_the_server_is_caught_up_with_once_and_eased_in() {
    for dimension in ["2d", "3d"] {
        let mut party = Party::new(walker(dimension, "predicted"), lag(0.2), 1);
        let (before, mut places) = (repeats(&party), Vec::new());
        party.clients[0].hold("move.right", 1.0);
        for step in 0..100 {
            if step == 40 {
                party.host.edit("hero", |it: &mut Transform| it.position.x -= 1.0);
            }
            party.run(1);
            places.push(party.clients[0].position("hero").x);
        }
        assert!(
            (10..=16).contains(&(repeats(&party) - before)),
            "{dimension}: {} steps again",
            repeats(&party) - before
        );
        assert!(places.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.2), "{places:?}");
        assert!((places[99] - (100.0 * 4.0 / 60.0 - 1.0)).abs() < 0.03, "{places:?}");
    }
}

#[test]
fn catching_up_repeats_no_effect() {
    let mut party = Party::new(walker("2d", "predicted"), lag(0.3), 1);
    let (before, entities) = (repeats(&party), party.clients[0].game.world.len());
    party.host.edit("hero", |it: &mut Transform| it.position.x -= 1.0);
    party.run(2);
    party.clients[0].hold("jump", 1.0);
    party.run(120);
    party.clients[0].hold("jump", 0.0);
    party.clients[0].hold("jump", 1.0);
    party.run(120);
    assert!(repeats(&party) > before);
    assert_eq!(party.clients[0].get::<Sprite>("hero").layer, 2);
    assert_eq!(party.clients[0].printed(), ["jump 1 1", "land", "jump 2 2", "land"]);
    assert_eq!(party.clients[0].game.world.len(), entities + 4, "two puffs, each with its holder");
}

#[test]
fn a_dynamic_body_is_predicted_and_local_bodies_keep_their_pace() {
    let script = r#"function It:update()
        local body = self.entity.RigidBody2d
        body.velocity = vector.create(input.axis("move").x * 2, body.velocity.y)
        if net.is_catching_up() then shared.again = 1 end
    end
    function It:late_update() self.entity.Stats.unmarked = shared.again or 0 end"#;
    let hero = r#""Networked": { "owner": 2 }, "RigidBody2d": { "lock_rotation": true }"#;
    let mut party = Party::new(level("2d", hero, script), ROUGH, 1);
    let leaf = RigidBody2d { velocity: Vec2::X, gravity_scale: 0.0, ..RigidBody2d::default() };
    let leaf =
        party.clients[0].game.world.spawn((leaf, Collider2d::default(), Transform::from_xyz(0.0, 20.0, 0.0)));
    party.clients[0].hold("move.left", 1.0);
    party.run(3);
    assert!(party.clients[0].position("hero").x < -0.08 && party.host.position("hero").x.abs() < 1e-3);
    party.host.edit("hero", |it: &mut RigidBody2d| it.velocity.y = 5.0);
    party.run(57);
    party.clients[0].hold("move.left", 0.0);
    party.run(180);
    assert_eq!(repeats(&party), 1);
    assert_same_place(&party, 0.002);
    let drift = party.clients[0].game.world.get::<Transform>(leaf).unwrap().position.x;
    assert!((drift - 4.0).abs() < 1e-3, "{drift}");
}

#[test]
fn a_rust_system_is_predicted_with_its_owners_input() {
    let scene = r#"{ "id": "hero", "components": { "Networked": { "owner": 2 } } },
                   { "id": "host", "components": { "Networked": { "owner": 1 } } }"#;
    let mut game = Game::new(&[("main.scene.json", scene)]);
    game.register = |app| {
        app.on_control(|tick, entity| {
            tick.world.get_mut::<Transform>(entity).unwrap().position += tick.input.axis("move").extend(0.0);
        });
    };
    let mut party = Party::new(game, lag(0.1), 1);
    party.clients[0].hold("move.up", 1.0);
    party.host.hold("move.left", 1.0);
    party.run(1);
    assert_eq!(party.clients[0].position("hero"), Vec3::Y);
    party.host.edit("hero", |it: &mut Transform| it.position.z = 20.0);
    party.run(19);
    assert_eq!(party.clients[0].position("hero"), vec3(0.0, 20.0, 20.0));
    party.clients[0].hold("move.up", 0.0);
    party.host.hold("move.left", 0.0);
    party.assert_converges();
    assert_eq!(
        [party.host.position("hero"), party.host.position("host")],
        [vec3(0.0, 20.0, 20.0), Vec3::X * -20.0]
    );
}

#[test]
fn catching_up_starts_no_sound() {
    let last_voice = |is_shoved: bool| {
        let mut game = Game::new(&[(
            "main.scene.json",
            r#"{ "id": "hero", "components": { "Networked": { "owner": 2 } } }"#,
        )]);
        game.register = |app| {
            app.on_control(|tick, entity| {
                let voice = tick.audio.play(AudioSource::default());
                tick.world.insert(entity, Text::new(format!("{voice:?}"), 1.0))
            });
        };
        let mut party = Party::new(game, lag(0.2), 1);
        party.host.edit("hero", |it: &mut Transform| it.position.x = if is_shoved { 9.0 } else { 0.0 });
        party.assert_converges();
        party.clients[0].get::<Text>("hero").text
    };
    assert_eq!(last_voice(true), last_voice(false));
}

#[test]
fn no_press_is_lost_or_doubled_on_a_rough_network() {
    let script = "function It:update() if input.pressed('jump') then self.entity.Stats.health += 1 end end";
    let game = level("2d", r#""Networked": { "owner": 2 }"#, script);
    let mut party = Party::new(game, Conditions { jitter: 0.08, ..ROUGH }, 1);
    for _ in 0..100 {
        party.clients[0].hold("jump", 1.0);
        party.clients[0].hold("jump", 0.0);
        party.run(5);
    }
    party.assert_converges();
    assert_eq!(party.host.get::<Stats>("hero").health, 100);
}

#[test]
fn both_sides_replay_from_their_inputs_and_from_a_snapshot() {
    let mut party = Party::new(walker("3d", "predicted"), ROUGH, 1);
    let mut rng = Rng::new(3);
    let mut play = |party: &mut Party| {
        for _ in 0..20 {
            let action = rng.pick(&["move.left", "move.right", "jump"]).unwrap();
            party.clients[0].hold(action, rng.below(2) as f32);
            party.run(7);
        }
    };
    play(&mut party);
    let take = |machine: &mut Machine| (machine.game.snapshot().unwrap(), machine.inputs.len());
    let snapshots = [take(&mut party.host), take(&mut party.clients[0])];
    play(&mut party);
    for (machine, (snapshot, taken_at)) in [&mut party.host, &mut party.clients[0]].into_iter().zip(snapshots)
    {
        let mut app = party.game.app();
        app.on_print(|_| {});
        let (mut replay, hash) = (Simulation::new(app).unwrap(), machine.game.state_hash());
        let hash_after = |replay: &mut Simulation, inputs: &[TickInput]| {
            inputs.iter().for_each(|input| replay.step(input).unwrap());
            replay.state_hash()
        };
        assert_eq!(hash_after(&mut replay, &machine.inputs), hash);
        replay.restore(&snapshot).unwrap();
        assert_eq!(hash_after(&mut replay, &machine.inputs[taken_at..]), hash);
    }
}

#[test]
fn a_crowds_updates_are_spread_over_two_steps_and_the_later_still_predict_rightly() {
    let mut party = Party::new(walker("2d", "predicted"), lag(0.1), 0);
    for _ in 0..32 {
        party.add(Machine::new(party.game.app(), party.network.clone()), &Access::Open);
    }
    party.run(90);
    let sent = [(); 2].map(|()| {
        let before = party.host.endpoint.traffic().sent;
        party.run(1);
        party.host.endpoint.traffic().sent - before
    });
    assert!(sent[0].abs_diff(sent[1]) < sent[0] / 4, "{sent:?}");

    party.host.edit("hero", |it: &mut Networked| it.owner = 33);
    party.run(40);
    let last = party.clients.iter().position(|it| it.game.net().player() == Some(33)).unwrap();
    party.clients.swap(0, last);
    let before = repeats(&party);
    for strength in [1.0, 0.0] {
        party.clients[0].hold("move.right", strength);
        party.run(30);
    }
    assert_eq!(repeats(&party), before);
    assert!(party.host.position("hero").x > 1.9);
    assert_same_place(&party, 0.01);
}
