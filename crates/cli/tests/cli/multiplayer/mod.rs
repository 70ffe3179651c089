//! Servers and clients as processes of their own, over UDP on loopback.

mod relay;

use std::io::{BufRead, BufReader, Read};
use std::net::UdpSocket;
use std::process::{Child, ChildStderr, Command, Stdio};

use serde_json::Value;
use wigeon_core::math::Rng;

use self::relay::Relay;
use crate::sandbox::{Ran, Sandbox};

/// No process outlives a test that has gone wrong by more than two minutes.
const BACKSTOP: [&str; 2] = ["--frames", "7200"];

const SCENE: &str = r#"{ "format": 1, "entities": [
    { "id": "rules", "components": { "Networked": {}, "Script": { "source": "rules.luau" } } },
    { "id": "bread", "components": { "Networked": {} } } ] }"#;

/// Once both players have swum and asked for all that they want, it lets things settle and ends the game.
const RULES: &str = r#"
local Rules = { log = field.replicated({}), done = 0 }
function Rules:on_player_joined(player)
    local duck = world.spawn("duck.scene.json", vector.create(player, 0, 0))
    duck.Networked.owner, duck.name = player, `duck {player}`
end
function Rules:finished(player)
    table.insert(self.log, `a secret about player {player}`)
    self.done += 1
    if self.done == 2 then
        world.find("bread"):despawn()
        timer.after(self, 3, "close")
    end
end
function Rules:close() game.quit() end
return Rules"#;

const DUCK: &str = r#"
local Duck = { goal = field.replicated(0, { owner_writes = true }), crumbs = field.replicated(0), remote_calls = { eat = {} } }
function Duck:start() if self.entity:is_mine() then timer.every(self, 0.05, "wish") end end
function Duck:wish()
    if self.goal < 20 then self.goal += 1 self.entity:call("eat", self.goal) end
end
function Duck:eat(number)
    assert(number == self.crumbs + 1)
    self.crumbs = number
    if number == 20 then world.find("rules"):send("finished", net.caller()) end
end
function Duck:update()
    local place = self.entity.Transform.position
    self.entity.Transform.position = vector.create(place.x, math.min(place.y + 0.25, self.goal / 4), 0)
end
return Duck"#;

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    let duck = r#"{ "format": 1, "entities": [
        { "id": "duck", "components": { "Networked": {}, "Script": { "source": "duck.luau" } } } ] }"#;
    sandbox
        .write("wigeon.toml", "name = 'pond'\nstart_scene = 'main.scene.json'\n[net]\ntimeout = 60")
        .write("assets/main.scene.json", SCENE)
        .write("assets/duck.scene.json", duck)
        .write("assets/rules.luau", RULES)
        .write("assets/duck.luau", DUCK)
        .expect(0, &["cook"]);
    sandbox
}

/// A process that is ended when this is dropped.
struct Process(Child, BufReader<ChildStderr>);

impl Process {
    fn start(mut command: Command) -> Self {
        let mut child = command.args(BACKSTOP).stderr(Stdio::piped()).spawn().unwrap();
        let log = BufReader::new(child.stderr.take().unwrap());
        Self(child, log)
    }

    /// The rest of the next line of its log that begins so.
    fn wait_for(&mut self, beginning: &str) -> String {
        let mut lines = (&mut self.1).lines().map(Result::unwrap);
        lines.find_map(|line| line.strip_prefix(beginning).map(str::to_owned)).expect(beginning)
    }

    #[track_caller]
    fn expect(mut self, status: i32) {
        let mut log = String::new();
        self.1.read_to_string(&mut log).unwrap();
        assert_eq!(self.0.wait().unwrap().code(), Some(status), "{log}");
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = (self.0.kill(), self.0.wait());
    }
}

/// A server on a free port, with nothing that graphics could be opened on, and its address.
fn serve(sandbox: &Sandbox, flags: &[&str]) -> (Process, String) {
    let mut command = sandbox.command(&[&["serve", "--host", "0"], flags].concat());
    command
        .env_remove("DISPLAY")
        .env("VK_DRIVER_FILES", "none")
        .env("__EGL_VENDOR_LIBRARY_FILENAMES", "none");
    let mut server = Process::start(command);
    let address = server.wait_for("Listening on ");
    (server, address)
}

fn joining<'a>(address: &'a str, flags: &[&'a str]) -> Vec<&'a str> {
    [&["run", "--headless", "--backend", "null", "--join", address], flags].concat()
}

/// The components of each networked entity in a saved scene, in order.
fn networked(sandbox: &Sandbox, file: &str) -> Vec<String> {
    let scene: Value = serde_json::from_str(&sandbox.read(file)).unwrap();
    let entities =
        scene["entities"].as_array().unwrap().iter().filter(|it| it["components"].get("Networked").is_some());
    let mut all: Vec<_> = entities.map(|it| format!("{} {}", it["name"], it["components"])).collect();
    all.sort();
    // A field that is not marked is each machine's own.
    all.into_iter().map(|text| text.replace(r#""done":2"#, r#""done":0"#)).collect()
}

#[test]
fn a_server_and_two_clients_agree_through_a_lossy_relay_and_each_replays() {
    let sandbox = project();
    let (server, address) =
        serve(&sandbox, &["--password", "reeds", "--save-scene", "0.json", "--record", "0.replay"]);
    assert!(address.starts_with("127.0.0.1:"));
    let token = sandbox.expect(0, &["token", "--password", "reeds"]).stdout;
    let relays = [1, 2].map(|seed| Relay::new(&address, seed));
    let clients = [
        joining(
            &relays[0].address,
            &["--password", "reeds", "--save-scene", "1.json", "--record", "1.replay"],
        ),
        joining(&relays[1].address, &["--token", token.trim(), "--save-scene", "2.json"]),
    ];
    clients
        .map(|flags| Process::start(sandbox.command(&flags)))
        .into_iter()
        .chain([server])
        .for_each(|it| it.expect(0));

    let truth = networked(&sandbox, "0.json");
    assert!(
        truth.len() == 3 && truth[0].contains(r#""crumbs":20"#) && truth[0].contains("[1,5,0]"),
        "{truth:#?}"
    );
    assert_eq!(
        [networked(&sandbox, "1.json"), networked(&sandbox, "2.json")],
        [truth.clone(), truth.clone()]
    );
    for datagram in relays.into_iter().flat_map(Relay::finish) {
        assert!(datagram.len() <= 1200 && !datagram.windows(6).any(|bytes| bytes == b"secret"));
    }
    for recording in ["0.replay", "1.replay"] {
        sandbox.expect(
            0,
            &["run", "--headless", "--backend", "null", "--replay", recording, "--save-scene", "again.json"],
        );
        assert_eq!(networked(&sandbox, "again.json"), truth);
    }
}

#[cfg(unix)]
#[test]
fn a_server_shrugs_off_junk_and_stops_cleanly_on_sigterm() {
    let sandbox = project();
    let (mut server, address) = serve(&sandbox, &["--save-scene", "end.json"]);
    let (stranger, mut rng) = (UdpSocket::bind("127.0.0.1:0").unwrap(), Rng::new(1));
    for first in 0..=255 {
        let length = *rng.pick(&[0, 1, 17, 18, 30, 1077, 1199, 3000]).unwrap();
        let junk: Vec<u8> = [first].into_iter().chain((0..length).map(|_| rng.next_u32() as u8)).collect();
        stranger.send_to(&junk, &address).unwrap();
    }
    let client = Process::start(sandbox.command(&joining(&address, &[])));
    server.wait_for("Player 1 has joined");
    assert!(Command::new("kill").args(["-TERM", &server.0.id().to_string()]).status().unwrap().success());
    server.expect(0);
    assert!(sandbox.read("end.json").contains("rules"));
    drop(client);
}

#[test]
fn a_join_that_fails_says_why_and_exits_with_1() {
    let sandbox = project();
    let (_server, address) = serve(&sandbox, &["--password", "reeds"]);
    let fails = |arguments: &[&str], reason: &str| {
        let Ran { stderr, .. } = sandbox.expect(1, &[arguments, &BACKSTOP].concat());
        assert!(stderr.contains(reason), "{stderr}");
    };
    fails(&joining(&address, &[]), "the password is wrong or missing");
    fails(&joining("127.0.0.1:99999", &[]), "is not an address");
    fails(&["serve", "--host", &address], "cannot listen on");
    sandbox.expect(2, &joining(&address, &["--host", "0"]));

    // The server watches its project, so the other version is a project of its own.
    let other = project();
    other.write("wigeon.toml", "name = 'pond'\nstart_scene = 'main.scene.json'\n[net]\nversion = '2'");
    let ran = other.expect(1, &joining(&address, &["--password", "reeds", "--frames", "7200"]));
    assert!(ran.stderr.contains("the server has version ``, and the client has `2`"), "{ran:?}");

    let silent = UdpSocket::bind("127.0.0.1:0").unwrap();
    let nobody = silent.local_addr().unwrap().to_string();
    other.write("wigeon.toml", "name = 'pond'\n[net]\ntimeout = 1");
    for (frames, reason) in [("7200", "no server answers there"), ("3", "before a server had answered")] {
        let ran = other.expect(1, &joining(&nobody, &["--frames", frames]));
        assert!(ran.stderr.contains(reason), "{ran:?}");
    }
}

#[test]
fn under_a_steam_that_is_not_there_a_game_falls_back_to_udp() {
    let sandbox = project();
    let mut command = sandbox.command(&["run", "--headless", "--backend", "null", "--host", "0"]);
    command.env("SteamAppId", "480");
    let mut host = Process::start(command);
    host.wait_for("Multiplayer uses UDP");
    let address = host.wait_for("Listening on ");
    let client = Process::start(sandbox.command(&joining(&address, &[])));
    host.wait_for("Player 2 has joined");
    [client, host].into_iter().for_each(|it| it.expect(0));
}
