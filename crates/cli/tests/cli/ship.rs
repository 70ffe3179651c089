//! `wigeon ship`, and the game that it makes, as a player meets it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::sandbox::Sandbox;

const PLAY: [&str; 5] = ["--headless", "--backend", "null", "--frames", "30"];

/// The 2D template, called `Zoë's pond`, in `game`.
fn template() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.expect(0, &["new", "Zoë's pond"]);
    fs::rename(sandbox.path("Zoë's pond"), sandbox.path("game")).unwrap();
    sandbox
}

/// Ships with a stand-in for the program, which is large, where the test does not run it.
fn ship_for(sandbox: &Sandbox, status: i32, system: &str, more: &[&str]) -> crate::sandbox::Ran {
    sandbox.write("linux", b"\x7fELF").write("macos", [0xcf, 0xfa, 0xed, 0xfe]);
    sandbox.expect(status, &[&["ship", "game", "--target", system, "--player", system], more].concat())
}

fn files_in(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_name().unwrap().to_str().unwrap().to_owned();
        match path.is_dir() {
            true => {
                files.extend(files_in(&path).into_iter().map(|(path, it)| (format!("{name}/{path}"), it)))
            }
            false => _ = files.insert(name, fs::read(path).unwrap()),
        }
    }
    files
}

/// Runs the game in `folder` from elsewhere, and gives its status and what it said.
fn play(sandbox: &Sandbox, folder: &str, arguments: &[&str]) -> (i32, String) {
    let mut game = Command::new(sandbox.path(folder).join("Zoë's pond"));
    game.args(arguments).current_dir(sandbox.path("")).env("WIGEON_DATA_DIR", sandbox.path("data"));
    let output = game.output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn hash_in(sandbox: &Sandbox, stats: &str) -> Value {
    serde_json::from_str::<Value>(&sandbox.read(stats)).unwrap()["state_hash"].clone()
}

#[test]
fn a_shipped_game_plays_as_its_project_did_and_leaves_its_folder_alone() {
    let sandbox = template();
    sandbox.expect(0, &[&["run", "game", "--stats", "project.json"], &PLAY[..]].concat());
    sandbox.expect(0, &["ship", "game", "--out", "my gämes/pond"]);
    fs::remove_dir_all(sandbox.path("game")).unwrap();

    let files = files_in(&sandbox.path("my gämes/pond"));
    assert_eq!(files.keys().collect::<Vec<_>>(), ["LICENSES.txt", "Zoë's pond", "game.pak", "icon.png"]);
    assert_eq!(image::load_from_memory(&files["icon.png"]).unwrap().width(), 256);
    let licences = str::from_utf8(&files["LICENSES.txt"]).unwrap();
    assert!(["wgpu ", "Roblox", "Open Font License"].iter().all(|part| licences.contains(part)));
    assert!(!licences.contains("egui") && !licences.contains("resvg"));

    let (status, said) = play(&sandbox, "my gämes/pond", &[&PLAY[..], &["--stats", "shipped.json"]].concat());
    assert_eq!(status, 0, "{said}");
    assert_eq!(hash_in(&sandbox, "shipped.json"), hash_in(&sandbox, "project.json"));
    assert!(sandbox.read("data/Zoë's pond/logs/latest.log").starts_with("Zoë's pond, on Wigeon"));
    assert!(files_in(&sandbox.path("my gämes/pond")) == files);
}

#[test]
fn a_missing_or_damaged_pack_gets_a_plain_message_and_a_log() {
    let sandbox = template();
    sandbox.expect(0, &["ship", "game", "--out", "out"]);
    let pack = fs::read(sandbox.path("out/game.pak")).unwrap();
    let mut scratched = pack.clone();
    scratched[16..pack.len() / 2].fill(7);

    for (bytes, cause) in
        [(Some(&pack[..pack.len() / 2]), "damaged"), (Some(&scratched), "damaged"), (None, "missing")]
    {
        match bytes {
            Some(bytes) => _ = sandbox.write("out/game.pak", bytes),
            None => fs::remove_file(sandbox.path("out/game.pak")).unwrap(),
        }
        let (status, said) = play(&sandbox, "out", &PLAY);
        assert!(
            status == 1 && said.contains("install the game again") && said.contains("latest.log"),
            "{said}"
        );
        assert!(sandbox.read("data/Zoë's pond/logs/latest.log").contains(cause));
    }
    assert!(sandbox.read("data/Zoë's pond/logs/previous.log").contains("damaged"));
}

#[test]
#[cfg(target_os = "linux")]
fn after_a_double_click_the_message_comes_in_a_box() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = template();
    sandbox.expect(0, &["ship", "game", "--out", "out"]);
    fs::remove_file(sandbox.path("out/game.pak")).unwrap();
    sandbox.write("bin/zenity", "#!/bin/sh\necho \"$@\" > shown");
    fs::set_permissions(sandbox.path("bin/zenity"), fs::Permissions::from_mode(0o755)).unwrap();

    let mut game = Command::new(sandbox.path("out/Zoë's pond"));
    game.current_dir(sandbox.path("")).env("WIGEON_DATA_DIR", sandbox.path("data"));
    // With no pack, the game never opens the display.
    let status = game.env("PATH", sandbox.path("bin")).env("DISPLAY", "none").output().unwrap().status;
    let shown = sandbox.read("shown");
    assert!(
        status.code() == Some(1) && shown.contains("Zoë's pond has to stop") && shown.contains("latest.log")
    );
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_graphics_driver_the_player_is_told_what_to_do() {
    let sandbox = template();
    sandbox.expect(0, &["ship", "game", "--out", "out"]);
    let mut game = Command::new(sandbox.path("out/Zoë's pond"));
    game.args(["--headless", "--frames", "1"]).env("WIGEON_DATA_DIR", sandbox.path("data"));
    for drivers in ["VK_ICD_FILENAMES", "VK_DRIVER_FILES", "__EGL_VENDOR_LIBRARY_FILENAMES"] {
        game.env(drivers, sandbox.path("none.json"));
    }
    assert_eq!(game.output().unwrap().status.code(), Some(1));
    assert!(sandbox.read("data/Zoë's pond/logs/latest.log").contains("install a graphics driver"));
}

#[test]
fn an_update_copied_over_the_old_game_gives_the_new_one_and_is_ignored_by_a_later_one() {
    let sandbox = template();
    let say = |words: &str| {
        let script = format!("local It = {{}}\nfunction It:start() print('{words}') end\nreturn It");
        sandbox.write("game/assets/duck.luau", script.replace("{}", "{ speed = 1 }"));
    };
    say("first");
    sandbox.expect(0, &["ship", "game", "--out", "old"]);
    say("second");
    sandbox.expect(0, &["ship", "game", "--out", "update", "--patch-from", "old"]);
    assert!(
        sandbox
            .expect(1, &["ship", "game", "--out", "old", "--patch-from", "old"])
            .stderr
            .contains("whole game")
    );

    let update = files_in(&sandbox.path("update"));
    let (_, patch) = update.iter().find(|(name, _)| name.starts_with("patch-")).unwrap();
    assert!(patch.len() < 1000 && !update.contains_key("game.pak") && !update.contains_key("Zoë's pond"));
    update.iter().for_each(|(name, bytes)| _ = sandbox.write(&format!("old/{name}"), bytes));
    assert_eq!(play(&sandbox, "old", &PLAY), (0, "second\n".into()));

    say("third");
    sandbox.expect(0, &["cook", "game", "--out", "old/game.pak"]);
    assert_eq!(play(&sandbox, "old", &PLAY), (0, "third\n".into()));
}

#[test]
fn shipping_twice_gives_the_same_bytes_and_the_archive_holds_the_folder() {
    let [first, second] = [(); 2].map(|()| {
        let sandbox = template();
        ship_for(&sandbox, 0, "linux", &["--out", "pond-1.0/", "--zip"]);
        (files_in(&sandbox.path("pond-1.0")), fs::read(sandbox.path("pond-1.0.zip")).unwrap())
    });
    assert!(first == second);

    let mut archive = zip::ZipArchive::new(std::io::Cursor::new(first.1)).unwrap();
    assert_eq!(archive.len(), first.0.len());
    for (name, bytes) in first.0 {
        let (mut entry, mut unpacked) = (archive.by_name(&name).unwrap(), Vec::new());
        std::io::copy(&mut entry, &mut unpacked).unwrap();
        assert!(unpacked == bytes && (entry.unix_mode().unwrap() & 1 == 1) == (name == "Zoë's pond"));
    }
}

#[test]
fn the_report_names_what_nothing_uses_and_exclude_leaves_it_out() {
    let sandbox = template();
    sandbox.write("game/assets/old/duck.psd", [7; 5000]).write("game/assets/lib/util.luau", "return {}");
    sandbox
        .write("game/assets/stray.luau", "local _ = field.asset('stray.txt')\nreturn {}")
        .write("game/assets/stray.txt", "?");
    sandbox.write(
        "game/assets/duck.luau",
        "local _ = require('./lib/util')\n".to_owned() + &sandbox.read("game/assets/duck.luau"),
    );
    sandbox.write("game/assets/land.tileset.json", r#"{ "image": "duck.svg", "tile_size": [8, 8] }"#);
    let unused = |sandbox: &Sandbox| {
        let report: Value = serde_json::from_str(&ship_for(sandbox, 0, "linux", &["--json"]).stdout).unwrap();
        let unused = report["assets"].as_array().unwrap().iter().filter(|asset| asset["seems_used"] == false);
        let mut paths: Vec<String> = unused.map(|asset| asset["path"].as_str().unwrap().into()).collect();
        paths.sort();
        paths
    };
    assert_eq!(unused(&sandbox), ["old/duck.psd", "stray.luau", "stray.txt"]);
    let ran = ship_for(&sandbox, 0, "linux", &[]);
    assert!(
        ran.stdout.contains("Nothing seems to use 3 assets")
            && ran.stderr.contains("duck.psd looks like source art")
    );

    sandbox.write(
        "game/wigeon.toml",
        sandbox.read("game/wigeon.toml") + "\n[targets.linux]\nexclude = ['old/']\n",
    );
    assert_eq!(unused(&sandbox), ["stray.luau", "stray.txt"]);
}

#[test]
fn a_broken_reference_stops_the_ship() {
    for (gone, named_in) in
        [("duck.svg", "main.scene.json"), ("gulp.wav", "crumb.luau"), ("crumb.scene.json", "round.luau")]
    {
        let sandbox = template();
        let project = sandbox.read("game/wigeon.toml");
        sandbox.write("game/wigeon.toml", format!("exclude = ['{gone}']\n{project}"));
        assert!(ship_for(&sandbox, 1, "linux", &["--out", "out"]).stderr.contains(gone));

        fs::remove_file(sandbox.write("game/wigeon.toml", project).path(&format!("game/assets/{gone}")))
            .unwrap();
        let said = ship_for(&sandbox, 1, "linux", &["--out", "out"]).stderr;
        assert!(said.contains(&format!("error: {named_in}:")) && !sandbox.path("out").exists(), "{said}");
    }
}

#[test]
fn only_an_empty_folder_or_an_earlier_shipment_is_written_to() {
    let sandbox = template();
    sandbox.write("mine/icon.png", "mine");
    assert!(ship_for(&sandbox, 1, "linux", &["--out", "mine"]).stderr.contains("other files"));
    assert_eq!(sandbox.read("mine/icon.png"), "mine");
    // As a ship that was killed at once leaves it.
    sandbox.write("killed/game.app/Contents/.LICENSES.txt.7-0.tmp", "");
    ship_for(&sandbox, 0, "linux", &["--out", "killed"]);
    assert!(
        ship_for(&sandbox, 1, "linux", &["--out", "game/assets/out"])
            .stderr
            .contains("among the game's sources")
    );

    ship_for(&sandbox, 0, "linux", &["--out", "out"]);
    ship_for(sandbox.write("out/read me.txt", "mine"), 0, "linux", &["--out", "out"]);
    assert_eq!(sandbox.read("out/read me.txt"), "mine");
}

#[test]
fn for_macos_it_is_an_app_with_the_projects_icon() {
    let sandbox = template();
    let settings = "\n[ship]\nicon = 'assets/duck.svg'\nversion = '2.1 <b>'\n";
    sandbox.write("game/wigeon.toml", sandbox.read("game/wigeon.toml") + settings);
    ship_for(&sandbox, 0, "macos", &["--out", "out"]);

    let files = files_in(&sandbox.path("out/Zoë's pond.app/Contents"));
    let expected = [
        "Info.plist",
        "MacOS/Zoë's pond",
        "Resources/LICENSES.txt",
        "Resources/game.pak",
        "Resources/icon.icns",
    ];
    assert_eq!(files.keys().collect::<Vec<_>>(), expected);
    assert!(str::from_utf8(&files["Info.plist"]).unwrap().contains("<string>2.1 &lt;b&gt;</string>"));
    let icons = &files["Resources/icon.icns"];
    assert_eq!((&icons[..4], &icons[4..8]), (&b"icns"[..], &(icons.len() as u32).to_be_bytes()[..]));
    let smallest = image::load_from_memory(&icons[16..]).unwrap().into_rgba8();
    // The duck is wider than tall.
    assert_eq!([(16, 0), (16, 16)].map(|(x, y)| smallest.get_pixel(x, y)[3]), [0, 255]);
}

#[test]
fn a_player_that_is_absent_or_for_another_system_is_refused_with_the_fix() {
    let sandbox = template();
    assert!(sandbox.expect(1, &["ship", "game", "--target", "macos"]).stderr.contains("--player"));
    for (player, cause) in [(&b"\x7fELF"[..], "for linux"), (b"MZ", "icon")] {
        sandbox.write("player", player);
        let said = sandbox.expect(1, &["ship", "game", "--target", "windows", "--player", "player"]).stderr;
        assert!(said.contains(cause), "{said}");
    }
    sandbox.expect(2, &["ship", "game", "--target", "amiga"]);
}

#[test]
fn a_shipped_server_serves_with_no_display_or_graphics() {
    let sandbox = template();
    sandbox.expect(0, &["ship", "game", "--server", "--out", "out"]);
    let mut server = Command::new(sandbox.path("out/Zoë's pond-server"));
    server
        .args(["--host", "127.0.0.1:0", "--frames", "5"])
        .env_clear()
        .env("WIGEON_DATA_DIR", sandbox.path("data"));
    assert!(server.output().unwrap().status.success());
    assert!(sandbox.read("data/Zoë's pond/logs/latest.log").contains("127.0.0.1:"));
    assert!(ship_for(&sandbox, 1, "linux", &["--out", "out"]).stderr.contains("cannot share"));
}
