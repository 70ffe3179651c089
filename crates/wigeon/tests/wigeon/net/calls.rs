use wigeon::net::NetStatus;
use wigeon::net::transport::Conditions;
use wigeon::prelude::*;

use super::party::{Game, Party, ROUGH, Stats, lag};

const DUCK: &str = r#"{ "id": "duck", "components": {
    "Networked": { "owner": 2, "control": "server" }, "Stats": {}, "Script": { "source": "it.luau" } } }"#;

/// `keys` runs on every machine, with that machine's own input.
fn scripted(duck: &str, keys: &str, conditions: Conditions) -> Party {
    let scene =
        format!(r#"{DUCK}, {{ "id": "keys", "components": {{ "Script": {{ "source": "keys.luau" }} }} }}"#);
    let keys = format!("function It:update() local duck = world.find('duck')\n{keys}\nend");
    let shell = r#"{ "id": "shell", "components": { "Networked": {}, "Script": { "source": "it.luau" } } }"#;
    let files =
        [("main.scene.json", &*scene), ("shell.scene.json", shell), ("it.luau", duck), ("keys.luau", &keys)];
    Party::new(Game::new(&files), conditions, 2)
}

fn printed(party: &Party) -> [Vec<String>; 3] {
    [&party.host, &party.clients[0], &party.clients[1]].map(|machine| machine.printed())
}

const HEARING: &str = r#"
    It.remote_calls = {
        ask = {}, wave = { from_anyone = true }, whisper = { to = "owner" }, shout = { to = "all" },
        hum = { to = "all", reliable = false },
    }
    function It:ask(what, who) print("ask", net.caller(), what.worms, who == self.entity) end
    function It:wave() print("wave", net.caller()) end
    function It:whisper(where) print("whisper", where) end
    function It:shout(number) print(number) end
    function It:hum(number) print(number) end"#;

#[test]
fn each_call_runs_where_it_was_declared_to_and_only_for_those_who_may_make_it() {
    let all = r#"if input.pressed("jump") then
        duck:call("ask", { worms = 2 }, duck) duck:call("wave") duck:call("whisper", vector.one) duck:call("shout", 7)
    end"#;
    let mut party = scripted(HEARING, all, ROUGH);
    party.clients[0].hold("jump", 1.0);
    party.run(90);
    assert_eq!(printed(&party), [vec!["ask 2 2 true", "wave 2"], vec![], vec![]]);
    party.clients[1].hold("jump", 1.0);
    party.run(90);
    assert_eq!(printed(&party), [vec!["wave 3"], vec![], vec![]]);
    party.host.hold("jump", 1.0);
    party.run(90);
    assert_eq!(
        printed(&party),
        [vec!["ask 1 2 true", "wave 1", "7"], vec!["whisper 1, 1, 1", "7"], vec!["7"]]
    );
}

#[test]
fn reliable_calls_all_come_in_order_and_the_others_at_most_once() {
    for (method, is_reliable) in [("shout", true), ("hum", false)] {
        let keys = format!(
            "if input.held('jump') and (self.n or 0) < 100 then self.n = (self.n or 0) + 1 duck:call('{method}', self.n) end"
        );
        let mut party = scripted(HEARING, &keys, ROUGH);
        party.host.hold("jump", 1.0);
        party.run(240);
        let mut heard: Vec<u32> =
            party.clients[1].printed().iter().map(|line| line.parse().unwrap()).collect();
        if !is_reliable {
            heard.sort_unstable();
        }
        assert!(heard.windows(2).all(|pair| pair[0] < pair[1]), "{heard:?}");
        assert!(if is_reliable { heard.len() == 100 } else { (70..100).contains(&heard.len()) }, "{heard:?}");
    }
}

#[test]
fn a_call_waits_for_its_spawn_and_never_revives_what_is_gone() {
    let keys = r#"
        if input.pressed("jump") then self.shell = world.spawn("shell.scene.json") self.shell:call("shout", "early") end
        if input.released("jump") then self.shell:call("shout", "last") self.shell:despawn() end"#;
    let mut party = scripted(HEARING, keys, lag(0.1));
    let entities = party.clients[0].game.world.len();
    party.host.hold("jump", 1.0);
    party.run(60);
    party.host.hold("jump", 0.0);
    party.run(60);
    assert_eq!(party.clients[0].printed(), ["early", "last"]);

    // This time the last call is lost at first, and comes again after the despawn.
    party.host.hold("jump", 1.0);
    party.run(60);
    party.network.set_conditions(Conditions { loss: 1.0, ..lag(0.1) });
    party.host.hold("jump", 0.0);
    party.run(1);
    party.network.set_conditions(lag(0.0));
    party.assert_converges();
    assert_eq!(
        (party.clients[0].printed(), party.clients[0].game.world.len()),
        (vec!["early".into()], entities)
    );
}

#[test]
fn a_call_that_fails_drops_its_caller_and_the_script_plays_on() {
    let keys = r#"if input.pressed("jump") then duck:call("ask") elseif input.pressed("move.up") then duck:call("wave") end"#;
    let mut party = scripted(HEARING, keys, lag(0.0));
    party.clients[0].hold("jump", 1.0);
    party.run(30);
    party.clients[1].hold("move.up", 1.0);
    party.run(30);
    let dropped = party.clients[0].game.net();
    assert_eq!(dropped.status(), NetStatus::Disconnected);
    assert_eq!(dropped.reason(), Some("the server dropped this player: its call of `ask` failed"));
    assert_eq!((party.host.printed(), party.host.game.error_count()), (vec!["wave 3".into()], 0));
}

#[test]
fn a_call_that_is_too_large_or_not_declared_is_an_error_where_it_is_made() {
    let keys = r#"if input.pressed("jump") then
        print(select(2, pcall(duck.call, duck, "ask", string.rep("x", 70000))))
        print(select(2, pcall(duck.call, duck, "update")))
        duck:call("ask", { worms = 0 / 0 })
        duck:call("ask", { worms = #string.rep("x", 60000), fat = string.rep("x", 60000) })
    end"#;
    let mut party = scripted(HEARING, keys, ROUGH);
    party.clients[0].hold("jump", 1.0);
    party.run(120);
    let errors = party.clients[0].printed();
    assert!(errors[0].contains("65536 is the most") && errors[1].contains("remote_calls"), "{errors:?}");
    assert_eq!(party.host.printed(), ["ask 2 60000 false"]);
}

#[derive(Default, Reflect)]
struct Feed {
    crumbs: i32,
    from: Entity,
}

impl RemoteCall for Feed {
    const RULE: CallRule = CallRule::to(CallTarget::Server);
}

#[derive(Default, Reflect)]
struct Burp;

impl RemoteCall for Burp {
    const RULE: CallRule = CallRule::to(CallTarget::All);
}

#[test]
fn rust_types_are_calls_too() {
    let mut game = Game::new(&[("main.scene.json", DUCK), ("it.luau", "")]);
    game.register = |app| {
        app.on_step(|tick| match tick.world.find("duck").filter(|_| tick.input.pressed("jump")) {
            Some(duck) => tick.call(duck, &Feed { crumbs: 3, from: duck }),
            None => Ok(()),
        })
        .on_call(|tick, duck, feed: Feed| {
            tick.world.get_mut::<Stats>(feed.from).unwrap().health += feed.crumbs;
            tick.call(duck, &Burp)
        })
        .on_call(|tick, duck, Burp| tick.world.get_mut::<Stats>(duck).unwrap().unmarked += 1);
    };
    let mut party = Party::new(game, ROUGH, 2);
    party.clients.iter_mut().for_each(|client| client.hold("jump", 1.0));
    party.assert_converges();
    for machine in party.clients.iter().chain([&party.host]) {
        assert_eq!(machine.get::<Stats>("duck"), Stats { health: 3, unmarked: 1, ..Stats::default() });
    }
}

#[test]
fn a_kicked_players_other_calls_do_not_run() {
    let keys = r#"if input.pressed("jump") then duck:call("wave") duck:call("ask") duck:call("wave") end"#;
    let mut party = scripted(HEARING, keys, lag(0.0));
    party.clients[0].hold("jump", 1.0);
    party.run(30);
    assert_eq!(party.host.printed(), ["wave 2"]);
}

#[test]
fn a_players_last_call_comes_before_their_leaving() {
    let duck = format!("{HEARING}\nfunction It:on_player_left(player) print('left', player) end");
    let keys = r#"if input.pressed("jump") then duck:call("ask", { worms = 1 }, duck) net.leave() end"#;
    let mut party = scripted(&duck, keys, lag(0.0));
    party.clients[0].hold("jump", 1.0);
    party.run(30);
    assert_eq!(party.host.printed(), ["ask 2 1 true", "left 2"]);
}

#[test]
fn a_flood_of_large_calls_drops_its_caller_before_the_others_fall_behind() {
    let duck = r#"
        It.remote_calls = { say = {}, hear = { to = "all" } }
        function It:say(text) self.entity:call("hear", text) end
        function It:hear() end"#;
    let keys = r#"if input.held("jump") then duck:call("say", string.rep("x", 7000)) end"#;
    let mut party = scripted(duck, keys, lag(0.0));
    party.clients[0].hold("jump", 1.0);
    party.until("it is dropped", |party| party.clients[0].game.net().status() == NetStatus::Disconnected);
    assert!(party.clients[0].game.net().reason().unwrap().ends_with("its calls took too many bytes"));
    assert_eq!(party.clients[1].game.net().status(), NetStatus::Joined);
}
