use wigeon::net::transport::Conditions;
use wigeon::prelude::*;

use super::party::{Game, Party, ROUGH, Stats, lag};

const DUCK: &str =
    r#"{ "id": "duck", "components": { "Networked": { "owner": 2, "control": "server" }, "Stats": {} } }"#;

fn pond(conditions: Conditions) -> Party {
    Party::new(Game::new(&[("main.scene.json", DUCK)]), conditions, 2)
}

fn scripted(script: &str, conditions: Conditions) -> Party {
    let scene = r#"{ "id": "reed" }, { "id": "duck", "components": {
        "Networked": { "owner": 2, "control": "server", "fields": { "Sprite.color": {} } },
        "Sprite": {}, "Script": { "source": "it.luau" } } }"#;
    Party::new(Game::new(&[("main.scene.json", scene), ("it.luau", script)]), conditions, 2)
}

#[test]
fn only_marked_fields_cross_and_private_ones_only_to_the_owner() {
    let mut party = pond(ROUGH);
    party.host.edit("duck", |it: &mut Stats| {
        *it = Stats { health: -7, heat: 3.3, secret: "worms".into(), unmarked: 5, ..Stats::default() };
    });
    party.run(60);
    let public = Stats { health: -7, heat: 3.5, ..Stats::default() };
    assert_eq!(party.clients[1].get::<Stats>("duck"), public);
    assert_eq!(party.clients[0].get::<Stats>("duck"), Stats { secret: "worms".into(), ..public });
}

#[test]
fn a_field_with_a_rate_changes_that_often_and_ends_right() {
    let (mut party, mut seen) = (pond(lag(0.0)), Vec::new());
    for _ in 0..180 {
        party.host.edit("duck", |it: &mut Stats| it.ticks += 1);
        party.run(1);
        seen.push(party.clients[1].get::<Stats>("duck").ticks);
    }
    seen.dedup();
    assert!((6..=8).contains(&seen.len()), "{seen:?}");
    party.run(45);
    assert_eq!(party.clients[1].get::<Stats>("duck").ticks, 180);
}

#[test]
fn a_field_on_request_waits_to_be_pushed() {
    let mut game = Game::new(&[("main.scene.json", DUCK)]);
    game.register = |app| {
        app.on_step(|tick| {
            if tick.input.pressed("jump") {
                tick.net.push(tick.world.find("duck").unwrap(), "Stats.score");
            }
        });
    };
    let mut party = Party::new(game, ROUGH, 1);
    party.host.edit("duck", |it: &mut Stats| it.score = 9);
    party.run(60);
    assert_eq!(party.clients[0].get::<Stats>("duck").score, 0);
    party.host.hold("jump", 1.0);
    party.run(60);
    assert_eq!(party.clients[0].get::<Stats>("duck").score, 9);
}

#[test]
fn pushing_a_misspelt_field_is_reported_once() {
    let mut game = Game::new(&[("main.scene.json", DUCK)]);
    game.register = |app| {
        app.on_step(|tick| {
            if tick.input.held("jump") || tick.net.status() == wigeon::net::NetStatus::Offline {
                tick.net.push(tick.world.find("duck").unwrap(), "Stats.scor");
            }
        });
    };
    let mut alone = wigeon::Simulation::new(game.app()).unwrap();
    (0..3).for_each(|_| alone.step(&wigeon::TickInput::default()).unwrap());
    assert_eq!(alone.error_count(), 1);

    let mut party = Party::new(game, ROUGH, 1);
    party.host.hold("jump", 1.0);
    party.run(30);
    assert_eq!(party.host.game.error_count(), 1);
}

#[test]
fn a_rust_callback_gets_the_old_value() {
    let mut game = Game::new(&[("main.scene.json", DUCK)]);
    game.register = |app| {
        app.on_replicated("Stats.health", |tick, entity, old: i32| {
            let mut stats = tick.world.get_mut::<Stats>(entity).unwrap();
            stats.unmarked = stats.unmarked * 100 + old as u32 * 10 + stats.health as u32;
        });
    };
    let mut party = Party::new(game, ROUGH, 1);
    for health in [3, 8] {
        party.host.edit("duck", |it: &mut Stats| it.health = health);
        party.run(60);
    }
    assert_eq!(party.clients[0].get::<Stats>("duck").unmarked, 3_38);
    assert_eq!(party.host.get::<Stats>("duck").unmarked, 0);
}

#[test]
fn script_fields_of_every_type_cross_and_report_their_old_values() {
    let mut party = scripted(
        r##"
        It.count = field.replicated(1)
        It.home = field.replicated(vector.zero, { step = 0.1 })
        It.bag = field.replicated({ worms = 1 })
        It.prey = field.replicated(field.entity())
        It.plain = 0
        function It:update()
            if input.pressed("jump") then
                self.count, self.home, self.plain = 0.1, vector.create(1.26, 0, -2), 5
                self.bag.worms, self.prey = 2, world.find("reed")
                self.entity.Sprite.color = "#ff0000"
            end
        end
        function It:on_replicated(name, old)
            local function show(it) return if type(it) == "table" then it.worms elseif typeof(it) == "Entity" or type(it) == "userdata" then it.name else it end
            print(name, show(old), if name == "Sprite.color" then self.plain else show(self[name]))
        end"##,
        ROUGH,
    );
    party.clients[0].hold("jump", 1.0);
    party.run(60);
    let wanted = [
        "Sprite.color #ffffff 0",
        "bag 1 2",
        "count 1 0.1",
        "home 0, 0, 0 1.2999999523162842, 0, -2",
        "prey nil reed",
    ];
    assert_eq!(party.clients[1].printed(), wanted);
    assert!(party.host.printed().is_empty());
}

#[test]
fn an_owner_writes_and_the_server_checks_and_relays() {
    let mut party = pond(ROUGH);
    let aims = |party: &Party| {
        [&party.host, &party.clients[0], &party.clients[1]].map(|it| it.get::<Stats>("duck").aim)
    };
    party.clients[0].edit("duck", |it: &mut Stats| it.aim = 45.5);
    party.run(60);
    assert_eq!(aims(&party), [45.5; 3]);

    party.clients[0].edit("duck", |it: &mut Stats| it.aim = 91.0);
    party.run(60);
    assert_eq!(aims(&party), [45.5; 3], "out of range, so the owner is put right");

    party.clients[0].edit("duck", |it: &mut Stats| it.health = 99);
    party.clients[1].edit("duck", |it: &mut Stats| it.aim = 1.0);
    party.run(60);
    assert_eq!(party.host.get::<Stats>("duck"), Stats { aim: 45.5, ..Stats::default() });
}

#[test]
fn a_script_at_the_server_can_overrule_what_the_owner_wrote() {
    let mut party = scripted(
        r#"
        It.motto = field.replicated("", { owner_writes = true })
        It.pace = field.replicated(0, { owner_writes = true, accept = { 0, 5 } })
        function It:late_update()
            if self.entity:is_mine() and input.pressed("jump") then self.motto, self.pace = "quack", 6 end
            if self.entity:is_mine() and input.released("jump") then self.motto, self.pace = 12, 4 end
        end
        function It:on_replicated(name)
            if net.is_server() and name == "motto" then self.motto = string.upper(self.motto) end
            print(name, self[name])
        end"#,
        lag(0.1),
    );
    party.clients[0].hold("jump", 1.0);
    party.run(60);
    assert_eq!(party.clients[0].printed(), ["motto QUACK", "pace 0"]);
    party.clients[0].hold("jump", 0.0);
    party.run(60);
    assert_eq!(party.clients[1].printed(), ["motto QUACK", "pace 4"]);
    assert_eq!(party.host.game.error_count(), 0);
}

#[test]
fn three_hundred_kilobytes_converge_in_small_datagrams() {
    let mut party = pond(Conditions { loss: 0.05, ..lag(0.1) });
    let mut rng = Rng::new(1);
    let map: Vec<_> = (0..50_000).map(|_| rng.next_u32() | 1 << 31).collect();
    party.host.edit("duck", |it: &mut Stats| it.map.clone_from(&map));
    party.run(10);
    party.host.edit("duck", |it: &mut Transform| it.position.x = 3.0);
    party.until("it has all arrived", |party| party.clients.iter().all(|it| it.position("duck").x == 3.0));
    assert!(party.clients.iter().all(|client| client.get::<Stats>("duck").map == map));
    assert!(party.host.endpoint.traffic().fields["Stats.map"].bits / 8 / 2 >= 300_000);
    assert!((1000..=1200).contains(&party.network.largest_datagram()));
}

#[test]
fn a_value_that_cannot_be_sent_is_one_error_and_the_rest_goes_on() {
    let mut party = pond(lag(0.0));
    party.host.edit("duck", |it: &mut Stats| (it.secret, it.health) = ("x".repeat(5 << 20), 4));
    party.run(30);
    assert_eq!(party.host.game.error_count(), 1);
    assert_eq!(party.clients[0].get::<Stats>("duck"), Stats { health: 4, ..Stats::default() });
}

#[test]
fn a_mistaken_mark_is_an_error() {
    for script in [
        "It.health = field.replicated(1, { owner_olny = true })",
        "It.health = field.replicated(print)",
        "It.remote_calls = { quack = {} }",
        "It.remote_calls = { 'quack' } function It:quack() end",
        "It.motto = field.replicated('', { step = 1 })",
    ] {
        let scene =
            r#"{ "id": "duck", "components": { "Networked": {}, "Script": { "source": "it.luau" } } }"#;
        let mut party =
            Party::new(Game::new(&[("main.scene.json", scene), ("it.luau", script)]), lag(0.0), 0);
        party.run(10);
        assert_eq!(party.host.game.error_count(), 1, "{script}");
    }
}

#[test]
fn an_entity_that_was_still_for_70000_steps_replicates_its_next_change() {
    let mut party = Party::new(Game::new(&[("main.scene.json", DUCK)]), lag(0.0), 1);
    party.host.edit("duck", |it: &mut Networked| it.owner = 0);
    party.run(30);
    let sent = party.host.endpoint.traffic().records;
    for _ in 0..70 {
        party.run(1000);
        party.clients.iter_mut().chain([&mut party.host]).for_each(|machine| machine.inputs.clear());
    }
    assert_eq!(party.host.endpoint.traffic().records, sent);
    party.host.edit("duck", |it: &mut Stats| it.health = 1);
    party.assert_converges();
}

#[test]
fn an_older_packet_never_overwrites_a_newer_one() {
    let (mut party, mut seen) = (pond(Conditions { jitter: 0.25, duplication: 0.3, ..ROUGH }), Vec::new());
    for _ in 0..300 {
        party.host.edit("duck", |it: &mut Stats| it.health += 1);
        party.run(1);
        seen.push(party.clients[0].get::<Stats>("duck").health);
    }
    assert!(seen.is_sorted() && seen[299] > 250, "{seen:?}");
    party.run(300);
    party.assert_converges();
}

#[test]
fn what_a_client_sets_by_itself_goes_back_to_the_servers_value() {
    let mut party = scripted(
        r#"
        It.worms = field.replicated(0)
        function It:start()
            self.worms = net.is_server() and 7 or 1
            timer.after(self, 5, "meddle")
        end
        function It:meddle()
            if not net.is_server() then self.worms, self.entity.Transform.position = 2, vector.one end
        end
        function It:on_replicated(name, old) print(old, self.worms) end"#,
        lag(0.1),
    );
    party.run(300);
    party.assert_converges();
    assert_eq!(party.clients[1].printed(), ["0 1", "1 7", "2 7"]);
}
