use wigeon::net::NetStatus;
use wigeon::net::transport::Conditions;
use wigeon::prelude::*;

use super::party::{Game, Machine, Party, ROUGH, Stats, lag};

const LEVEL: &str = r#"
    { "id": "shore" },
    { "id": "door", "parent": "shore", "components": { "Networked": {}, "Stats": { "health": 5 } } },
    { "id": "key", "components": { "Networked": {}, "Stats": {} } }"#;
const TANK: &str = r#"
    { "id": "hull", "components": { "Networked": {}, "Stats": { "target": "turret", "unmarked": 3 }, "Sprite": {} } },
    { "id": "flag", "parent": "hull" },
    { "id": "turret", "parent": "hull", "components": { "Networked": {}, "Stats": {} } }"#;
const CAVE: &str = r#"{ "id": "bat", "components": { "Networked": {}, "Stats": {} } }"#;

fn game() -> Game {
    let mut game =
        Game::new(&[("main.scene.json", LEVEL), ("tank.scene.json", TANK), ("cave.scene.json", CAVE)]);
    game.register = |app| {
        app.on_step(|tick| {
            if tick.input.pressed("jump") {
                tick.change_scene("cave.scene.json");
            }
            if tick.input.pressed("move.up") {
                let (tank, place) =
                    (tick.assets.load("tank.scene.json")?, Transform::from_xyz(7.0, 0.0, 0.0));
                let holder = tick.world.spawn_prefab(tick.assets, &tank, place)?;
                for part in tick.world.subtree(holder).skip(1).collect::<Vec<_>>() {
                    let name = format!("{}{}", tick.world.name(part).unwrap(), tick.time.count);
                    tick.world.has::<Networked>(part).then(|| tick.world.set_name(part, name));
                }
            }
            Ok(())
        });
    };
    game
}

fn spawn_tank(party: &mut Party) -> [String; 2] {
    let names = ["hull", "turret"].map(|part| format!("{part}{}", party.host.inputs.len()));
    party.host.hold("move.up", 1.0);
    party.host.hold("move.up", 0.0);
    party.run(1);
    names
}

fn make(host: &mut Machine, name: &str, networked: Networked, position: Vec3) -> Entity {
    let entity = host.game.world.spawn((networked, Transform::at(position), Stats::default()));
    host.game.world.set_name(entity, name);
    entity
}

#[test]
fn a_prefab_arrives_whole_with_its_references_and_leaves_nothing_behind() {
    let mut party = Party::new(game(), ROUGH, 1);
    let entities = party.clients[0].game.world.len();
    let [hull, turret] = spawn_tank(&mut party);
    party.assert_converges();
    let client = &party.clients[0];
    let stats = client.get::<Stats>(&hull);
    assert_eq!((Some(stats.target), stats.unmarked), (client.find(&turret), 3));
    assert_eq!(client.position("flag"), vec3(7.0, 0.0, 0.0));

    let gone = party.host.find(&hull).unwrap();
    party.host.game.world.despawn(gone);
    party.assert_converges();
    assert_eq!(party.clients[0].game.world.len(), entities);
}

#[test]
fn an_entity_made_in_code_arrives_with_its_components_and_children_but_no_secret() {
    let mut party = Party::new(game(), ROUGH, 1);
    let lamp = make(&mut party.host, "lamp", Networked::default(), Vec3::Y);
    let world = &mut party.host.game.world;
    let glow = world.spawn((Text::new("glow", 2.0), Stats { target: lamp, ..Stats::default() }));
    world.set_name(glow, "glow");
    world.set_parent_keeping_local(glow, Some(lamp)).unwrap();
    world.insert(lamp, Stats { secret: "hush".into(), unmarked: 4, ..Stats::default() }).unwrap();
    party.assert_converges();
    let client = &party.clients[0];
    assert_eq!(client.get::<Stats>("lamp"), Stats { unmarked: 4, ..Stats::default() });
    assert_eq!((client.get::<Text>("glow").text, client.position("glow")), ("glow".into(), Vec3::Y));
    assert_eq!(Some(client.get::<Stats>("glow").target), client.find("lamp"));

    party.host.game.world.remove::<Stats>(lamp);
    party.run(60);
    assert!(!party.clients[0].game.world.has::<Stats>(party.clients[0].find("lamp").unwrap()));
}

#[test]
fn a_late_joiner_and_a_rejoiner_get_everything_without_further_changes() {
    let mut party = Party::new(game(), ROUGH, 1);
    spawn_tank(&mut party);
    let key = party.host.find("key").unwrap();
    party.host.game.world.despawn(key);
    party.host.edit("door", |it: &mut Stats| it.health = 1);
    party.run(120);
    party.join();
    party.assert_converges();
    assert_eq!(party.clients[1].game.world.find("key"), None);

    party.clients[0].endpoint.leave();
    party.run(30);
    assert_eq!(
        (party.clients[0].game.net().status(), party.host.game.net().players()),
        (NetStatus::Disconnected, &[1, 3][..])
    );
    party.host.edit("door", |it: &mut Stats| it.health = 2);
    party.clients[0].endpoint.join("", &Default::default()).unwrap();
    party.run(120);
    party.assert_converges();
    assert_eq!(party.clients[0].game.net().players(), [1, 3, 4]);
}

#[test]
fn clients_follow_a_change_of_scene_and_cannot_make_one() {
    let mut party = Party::new(game(), ROUGH, 2);
    party.clients[0].hold("jump", 1.0);
    let [hull, _] = spawn_tank(&mut party);
    party.assert_converges();

    for kept in [&*hull, "key"] {
        party.host.game.world.keep_across_scenes(party.host.find(kept).unwrap(), true);
    }
    party.host.hold("jump", 1.0);
    party.run(60);
    party.assert_converges();
    assert_eq!(party.clients[1].summary().len(), 4);
    party.join();
    party.assert_converges();
}

#[test]
fn state_waits_for_a_client_that_takes_two_seconds_to_load() {
    let mut party = Party::new(game(), lag(0.1), 1);
    party.host.hold("jump", 1.0);
    party.until("the client begins to load", |party| {
        party.clients[0].game.net().status() == NetStatus::Joining
    });
    let mut client = party.clients.remove(0);
    for step in 0..120 {
        party.host.edit("bat", |it: &mut Stats| it.health = step.min(30));
        party.run(1);
        let mut input: wigeon::TickInput =
            wigeon::data::parse_json(br#"{ "unloaded": 0.5 }"#).unwrap().read().unwrap();
        client.game.receive(&mut client.endpoint, &mut input);
        client.game.step(&input).unwrap();
        client.game.send(&mut client.endpoint);
    }
    assert!(client.find("shore").is_some() && !party.host.game.net().is_in_scene(2));
    party.clients.push(client);
    party.assert_converges();
}

#[test]
fn a_client_cannot_spawn_a_networked_entity() {
    let mut party = Party::new(game(), lag(0.0), 1);
    let entities = [party.host.game.world.len(), party.clients[0].game.world.len()];
    party.clients[0].hold("move.up", 1.0);
    party.assert_converges();
    assert_eq!([party.host.game.world.len(), party.clients[0].game.world.len()], entities);
}

#[test]
fn what_a_leaver_owns_goes_with_them_unless_the_level_placed_it() {
    let mut party = Party::new(game(), lag(0.0), 2);
    make(&mut party.host, "duck", Networked::owned_by(2), Vec3::ZERO);
    party.host.edit("key", |it: &mut Networked| it.owner = 2);
    party.assert_converges();
    party.clients.remove(0);
    party.assert_converges();
    assert_eq!((party.clients[0].find("duck"), party.clients[0].get::<Networked>("key").owner), (None, 0));
}

#[test]
fn entities_come_and_go_with_distance_and_references_follow() {
    let mut party = Party::new(game(), ROUGH, 1);
    let near = Networked { range: 10.0, ..Networked::default() };
    make(
        &mut party.host,
        "eye",
        Networked { control: Control::Server, ..Networked::owned_by(2) },
        Vec3::ZERO,
    );
    let frog = make(&mut party.host, "frog", near.clone(), Vec3::X * 30.0);
    party.host.edit("key", |it: &mut Networked| *it = near);
    party.host.edit("door", |it: &mut Stats| it.target = frog);
    for (x, sees_frog, sees_key) in [
        (0.0, false, true),
        (25.0, true, false),
        (19.5, true, false),
        (5.0, false, true),
        (25.0, true, false),
    ] {
        party.host.edit("eye", |it: &mut Transform| it.position.x = x);
        party.run(90);
        let client = &party.clients[0];
        assert_eq!(
            (client.find("frog").is_some(), client.find("key").is_some()),
            (sees_frog, sees_key),
            "at {x}"
        );
        client.find("frog").inspect(|&frog| assert_eq!(client.get::<Stats>("door").target, frog));
    }
}

#[test]
fn any_history_of_spawns_moves_and_new_parents_converges() {
    for seed in 0..6 {
        let (mut party, mut rng) =
            (Party::seeded(game(), Conditions { loss: 0.25, ..ROUGH }, 1, seed), Rng::new(seed));
        for number in 0..150 {
            let world = &mut party.host.game.world;
            let all: Vec<Entity> = world.read::<Entity>().with::<Networked>().including_disabled().collect();
            let [one, other] = [(); 2].map(|()| rng.pick(&all).copied().unwrap_or_default());
            match rng.below(9) {
                0 => _ = world.despawn(one),
                1 => _ = world.set_parent_keeping_local(one, rng.chance(0.8).then_some(other)),
                2 => world.set_enabled(one, rng.chance(0.7)),
                3 => world
                    .get_mut::<Transform>(one)
                    .into_iter()
                    .for_each(|mut it| it.position.y = rng.below(50) as f32),
                4 => world.get_mut::<Stats>(one).into_iter().for_each(|mut it| it.health = number),
                5 => world
                    .get_mut::<Networked>(one)
                    .into_iter()
                    .for_each(|mut it| it.owner = rng.below(3) as u32),
                6 => _ = spawn_tank(&mut party),
                _ => _ = make(&mut party.host, &format!("made{number}"), Networked::default(), Vec3::ZERO),
            }
            party.run(rng.below(4));
        }
        party.join();
        party.assert_converges();
    }
}

#[test]
fn what_others_move_glides_evenly_and_a_jump_is_not_smeared() {
    let mut party = Party::new(game(), Conditions { loss: 0.05, jitter: 0.01, ..lag(0.1) }, 1);
    let mut places = Vec::new();
    for step in 0..240 {
        party.host.edit("key", |it: &mut Transform| it.position.x += if step == 200 { 100.0 } else { 0.1 });
        party.run(1);
        places.push(party.clients[0].position("key").x);
    }
    let strides: Vec<_> = places.windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert!(strides[30..200].iter().all(|stride| (stride - 0.1).abs() < 0.02), "{strides:?}");
    assert_eq!(strides.iter().filter(|&&stride| stride > 1.0).count(), 1);
    let (host, client) = (party.host.game.net(), party.clients[0].game.net());
    assert!((host.time() - client.time()).abs() < 0.04, "{} and {}", host.time(), client.time());
    assert!(
        [host.ping(2), client.ping(2)].iter().all(|ping| (0.07..0.15).contains(&ping.unwrap())),
        "{:?}",
        client.ping(2)
    );
}
