use std::time::Duration;

use wigeon::net::NetStatus;
use wigeon::net::transport::{Access, Conditions, MemoryNetwork, make_token};
use wigeon::prelude::*;

use super::party::{Game, Machine, Party, ROUGH, lag};

const TELLING: &str = r#"
    function It:on_player_joined(player) print("joined", player) end
    function It:on_player_left(player) print("left", player) end
    function It:on_disconnected(reason) print("disconnected", reason) end"#;

fn game(script: &str) -> Game {
    let scene = r#"{ "id": "rules", "components": { "Script": { "source": "it.luau" } } },
                   { "id": "duck", "components": { "Networked": {} } }"#;
    Game::new(&[("main.scene.json", scene), ("it.luau", script)])
}

/// Lets a client try, and gives the reason if it is turned away.
fn try_joining(party: &mut Party, app: App, access: &Access) -> Option<String> {
    party.add(Machine::new(app, party.network.clone()), access);
    party.run(1);
    party.until("it is settled", |party| {
        party.clients.last().unwrap().game.net().status() != NetStatus::Joining
    });
    party.clients.last().unwrap().game.net().reason().map(str::to_owned)
}

#[test]
fn a_game_that_differs_is_refused_with_the_reason() {
    #[derive(Clone, Default, Reflect)]
    struct Extra;
    let mut party = Party::new(game(""), ROUGH, 1);
    type Change = fn(&mut App);
    let changes: [(Change, &str); 4] = [
        (
            |app| app.settings.net.version = "1.1".into(),
            "the server has version ``, and the client has `1.1`",
        ),
        (
            |app| app.settings.name = "pond".into(),
            "the server has the game `game`, and the client has `pond`",
        ),
        (|app| app.settings.tick_rate = 30, "its tick rate or input actions differ"),
        (|app| _ = app.world.register::<Extra>(), "its components differ"),
    ];
    for (change, reason) in changes {
        let mut app = party.game.app();
        change(&mut app);
        let given = try_joining(&mut party, app, &Access::Open).unwrap();
        assert!(given.contains(reason), "{given}");
    }
    let given = try_joining(&mut party, game("It.speed = 9").app(), &Access::Open).unwrap();
    assert!(given.contains("its scripts or scenes differ"), "{given}");
    assert_eq!(party.host.game.net().players(), [1, 2]);
}

#[test]
fn the_order_of_registration_does_not_matter() {
    #[derive(Clone, Default, Reflect)]
    struct First;
    #[derive(Clone, Default, Reflect)]
    struct Second;
    let mut game = game("");
    game.register = |app| _ = app.world.register::<First>().register::<Second>();
    let mut party = Party::new(game, lag(0.0), 0);
    party.game.register = |app| _ = app.world.register::<Second>().register::<First>();
    party.join();
    party.assert_converges();
}

#[test]
fn a_password_or_one_use_of_a_token_lets_a_player_in() {
    let mut party = Party::new(game(""), ROUGH, 0);
    party.host.endpoint.host("", &Access::Password("reeds".into()), true).unwrap();
    let token = |password, seconds| Access::Token(make_token(password, Duration::from_secs(seconds)));
    let good = token("reeds", 600);
    for (access, refusal) in [
        (Access::Open, Some("password")),
        (Access::Password("weeds".into()), Some("password")),
        (Access::Password("reeds".into()), None),
        (token("weeds", 600), Some("token")),
        (token("reeds", 0), Some("token")),
        (good.clone(), None),
        (good, Some("token")),
    ] {
        let app = party.game.app();
        let reason = try_joining(&mut party, app, &access);
        assert_eq!(reason.is_some(), refusal.is_some(), "{reason:?}");
        assert!(reason.zip(refusal).is_none_or(|(reason, word)| reason.contains(word)));
    }
    let error = party.clients[0].endpoint.join("", &Access::Token("AAAA".into())).unwrap_err();
    assert_eq!(error.cause(), "the join token is damaged");
}

#[test]
fn a_full_server_says_so() {
    let mut game = game("");
    game.register = |app| app.settings.net.max_players = 2;
    let mut party = Party::new(game, lag(0.0), 1);
    let app = party.game.app();
    assert_eq!(try_joining(&mut party, app, &Access::Open).unwrap(), "the server is full");
}

#[test]
fn silence_times_out_on_both_sides_and_a_goodbye_is_heard_at_once() {
    let mut party = Party::new(game(TELLING), lag(0.0), 1);
    party.network.set_conditions(Conditions { loss: 1.0, ..lag(0.0) });
    party.run(590);
    assert_eq!(party.host.printed(), ["joined 1", "joined 2"]);
    party.run(20);
    assert_eq!(
        (party.host.printed(), party.clients[0].printed()),
        (vec!["left 2".into()], vec!["disconnected the server stopped answering".into()])
    );

    party.network.set_conditions(ROUGH);
    party.join();
    party.host.endpoint.leave();
    party.run(8);
    assert_eq!(party.host.printed(), ["joined 3", "left 3", "disconnected nil"]);
    assert_eq!(party.clients[1].printed(), ["disconnected nil"]);
    assert!(party.clients[1].find("duck").is_some(), "the scene stays as it was sent");
}

#[test]
fn scripts_host_join_kick_and_leave() {
    let menu = r#"function It:update()
        if input.pressed("move.up") then net.host({ password = "reeds" }) end
        if input.pressed("move.down") then net.join("", { password = "reeds" }) end
        if input.pressed("jump") then net.kick(2, "too loud") end
        if input.pressed("move.left") then net.leave() game.change_scene("main.scene.json") end
    end"#;
    let (game, network) = (game(&format!("{TELLING}\n{menu}")), MemoryNetwork::new(0, ROUGH));
    let [host, client] = [(); 2].map(|()| Machine::new(game.app(), network.clone()));
    let mut party = Party { game, network, host, clients: vec![client] };
    let tap = |machine: &mut Machine, action| {
        [1.0, 0.0].into_iter().for_each(|strength| machine.hold(action, strength))
    };
    let status = |party: &Party| party.clients[0].game.net().status();

    tap(&mut party.host, "move.up");
    tap(&mut party.clients[0], "move.down");
    party.until("it joins", |party| party.host.game.net().is_in_scene(2));
    party.assert_converges();
    tap(&mut party.host, "jump");
    party.until("it is kicked", |party| status(party) == NetStatus::Disconnected);
    tap(&mut party.clients[0], "move.down");
    party.until("it joins again", |party| party.host.game.net().is_in_scene(3));
    tap(&mut party.clients[0], "move.left");
    party.run(30);
    assert_eq!(party.host.printed(), ["joined 1", "joined 2", "left 2", "joined 3", "left 3"]);
    let kicked = "disconnected the server dropped this player: too loud";
    assert_eq!(party.clients[0].printed(), ["joined 1", kicked, "disconnected nil", "joined 1"]);
    assert_eq!((status(&party), party.clients[0].find("duck").is_some()), (NetStatus::Offline, true));
}

#[test]
fn nobody_is_said_to_leave_who_was_never_said_to_join() {
    let mut party = Party::new(game(TELLING), lag(0.2), 0);
    party.add(Machine::new(party.game.app(), party.network.clone()), &Access::Open);
    party.until("it is let in", |party| party.host.game.net().players().len() == 2);
    party.host.edit("duck", |it: &mut Networked| it.owner = 2);
    party.clients.clear();
    party.run(30);
    assert_eq!(party.host.printed(), ["joined 1"]);
    assert_eq!(party.host.get::<Networked>("duck").owner, 0);
}
