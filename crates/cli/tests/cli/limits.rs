//! Mods that reach outside their folder or ask for too much, played by `wigeon` under a memory cap.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use serde_json::{Value, json};
use wigeon_assets::kinds::{Blob, Data};
use wigeon_assets::{Cooked, PackWriter, Stored};

use crate::content::*;
use crate::sandbox::Sandbox;

/// Unchecked, each of the mods here would take more than this.
const CAP_KIB: u32 = 1 << 20;

/// Plays `frames` of the game, which must end by itself and say `wanted`.
#[track_caller]
fn assert_run_says(game: &Sandbox, frames: u32, wanted: &str) -> String {
    let script =
        format!("ulimit -d {CAP_KIB} && exec \"$0\" run --headless --backend null --frames {frames}");
    let mut command = Command::new("sh");
    command.args(["-c", &script, env!("CARGO_BIN_EXE_wigeon")]).current_dir(game.path(""));
    let output = command.env("WIGEON_DATA_DIR", game.path("data")).output().unwrap();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(
        matches!(output.status.code(), Some(0 | 1)) && said.contains(wanted),
        "{}: {said:.2000}",
        output.status
    );
    said
}

/// An empty game with a mod of these files.
fn modded(files: &[(&str, &str)]) -> Sandbox {
    let game = project(&[]);
    files.iter().for_each(|(path, text)| _ = game.write(&format!("mods/greedy/{path}"), text));
    game
}

fn showing(component: &str, fields: Value) -> Sandbox {
    modded(&[("main.scene.json", &scene(&[entity("it", 0.0, component, fields)]))])
}

fn updating(body: &str) -> Sandbox {
    let game = showing("Script", json!({ "source": "it.luau" }));
    game.write(
        "mods/greedy/it.luau",
        format!("local It = {{}}\nfunction It:update()\n{body}\nend\nreturn It"),
    );
    game
}

fn add_pack(game: &Sandbox, assets: &[(&str, &Stored)]) {
    let mut pack = PackWriter::new(Vec::new()).unwrap();
    assets.iter().for_each(|(path, stored)| pack.add(&path.parse().unwrap(), stored).unwrap());
    game.write("mods/packed.pak", pack.finish().unwrap());
}

#[test]
fn a_mod_of_sources_reads_nothing_outside_its_folder() {
    let game = updating(r#"print(require("secret.json").word)"#);
    game.write("private/secret.json", r#"{ "word": "swordfish" }"#);
    let assert_refused = |wanted| assert!(!assert_run_says(&game, 1, wanted).contains("swordfish"));
    for (target, link) in [("private/secret.json", "secret.json"), ("private", "dir"), ("private", ".wigeon")]
    {
        let link = game.path("mods/greedy").join(link);
        symlink(game.path(target), &link).unwrap();
        assert_refused("a mod cannot hold a link");
        fs::remove_file(link).unwrap();
    }
    for folder in ["../../private".into(), game.path("private")] {
        game.write("mods/greedy/wigeon.toml", format!("inputs = [{folder:?}]"));
        assert_refused("lies outside the mod");
    }
    assert_eq!(game.path("private").read_dir().unwrap().count(), 1);
}

#[test]
fn no_file_of_a_mod_can_name_one_outside_the_game() {
    let game = project(&[]);
    game.write("private/a.svg", square(RED)).write("private/a.json", "{}").write("private/a.wgsl", "");
    game.write("private/a.mtl", "newmtl A")
        .write("private/a.bin", "....")
        .write("private/a.scene.json", prefab(&[]));
    let tmx = r#"<map orientation="orthogonal" width="1" height="1" tilewidth="1" tileheight="1">
        <tileset firstgid="1" name="a" tilewidth="1" tileheight="1"><image source="@.svg"/></tileset>
        <layer name="A" width="1" height="1"><data encoding="csv">1</data></layer></map>"#;
    let files = [
        ("gltf", r#"{ "asset": { "version": "2.0" }, "buffers": [{ "uri": "@.bin", "byteLength": 4 }] }"#),
        ("obj", "mtllib @.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3"),
        (
            "svg",
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"><image href="@.svg"/></svg>"#,
        ),
        ("tmx", tmx),
        ("wgsl", "#include \"@.wgsl\""),
        ("luau", "return require(\"@.json\")"),
        ("scene.json", &prefab(&[placed("it", 0.0, "@.scene.json")])),
    ];
    let mut names = Vec::new();
    for (way, path) in [("up", "../../private/a".into()), ("absolute", game.path("private/a"))] {
        for (ending, text) in files {
            names.push(format!("{way}.{ending}"));
            game.write(&format!("mods/nosy/{way}.{ending}"), text.replace('@', path.to_str().unwrap()));
        }
    }
    let said = assert_run_says(&game, 1, "");
    for name in names {
        let is_refusal =
            |line: &str| ["leads out of", "is absolute", "is missing"].iter().any(|it| line.contains(it));
        assert!(said.lines().any(|line| line.contains(&name) && is_refusal(line)), "{name}: {said}");
    }
}

#[test]
fn a_mod_chooses_neither_the_shared_cache_nor_the_folder_of_saved_games() {
    let game = modded(&[
        ("wigeon.toml", "name = \"test\"\nstart_scene = \"a\"\ncook.shared_cache = \"../../stash\""),
        ("assets/a.json", "{}"),
    ]);
    assert_run_says(&game, 1, "");
    assert!(!game.path("stash").exists());

    // Deleting the start scene is what lets a patch bring its settings.
    let game = updating(r#"game.save("a")"#);
    fs::rename(game.path("mods/greedy/main.scene.json"), game.path("mods/greedy/b.scene.json")).unwrap();
    let settings = wigeon_core::data::parse_toml(b"name = 'other'\nstart_scene = 'b.scene.json'").unwrap();
    let settings = Stored::new(&settings.read::<wigeon_assets::kinds::GameSettings>().unwrap().to_cooked());
    let mut pack = PackWriter::new(Vec::new()).unwrap();
    pack.add(&"wigeon.toml".parse().unwrap(), &settings).unwrap();
    pack.add_deleted(&"main.scene.json".parse().unwrap(), None);
    assert_run_says(game.write("mods/patch.pak", pack.finish().unwrap()), 1, "");
    assert!(game.path("data/test/saves/slot-a.json").exists() && !game.path("data/other").exists());
}

#[test]
fn a_pack_that_unpacks_to_far_more_than_its_size_is_not_mounted() {
    let (game, blank) = (project(&[]), Stored::new(&Cooked::new::<Blob>(vec![0; 1 << 20])));
    let paths: Vec<_> = (0..2000).map(|number| number.to_string()).collect();
    add_pack(&game, &paths.iter().map(|path| (path.as_str(), &blank)).collect::<Vec<_>>());
    assert_run_says(&game, 1, "packed.pak: it unpacks to 2000 MiB");
}

#[test]
fn cooked_json_of_too_many_values_is_not_parsed() {
    let game = updating(r#"require("zeros.json")"#);
    add_pack(
        &game,
        &[(
            "zeros.json",
            &Stored::new(&Cooked::new::<Data>(format!("[{}]", "0,".repeat(1 << 24)).into_bytes())),
        )],
    );
    assert_run_says(&game, 1, "more than 4000000 values");
}

#[test]
fn prefabs_cannot_multiply_a_large_component() {
    let game =
        modded(&[("0.scene.json", &prefab(&[entity("it", 0.0, "Tags", json!(["x".repeat(1 << 20)]))]))]);
    let copies = |of| (0..50).map(|number| placed(&number.to_string(), 0.0, of)).collect::<Vec<_>>();
    game.write("mods/greedy/1.scene.json", prefab(&copies("0.scene.json")));
    game.write("mods/greedy/main.scene.json", scene(&copies("1.scene.json")));
    assert_run_says(&game, 1, "components come to more than 256 MiB");
}

#[test]
fn a_replaced_prefab_is_not_expanded_past_a_limit() {
    let game = project(&[placed("coin", 0.0, "coin.scene.json")]);
    game.write("assets/coin.scene.json", prefab(&[]));
    let padded = json!({ "format": 1, "entities": [], "notes": "x".repeat(33 << 20) });
    assert_run_says(game.write("mods/long/coin.scene.json", padded.to_string()), 1, "more than 32 MiB");
}

#[test]
fn placeholders_cannot_multiply_a_text() {
    let fields =
        json!({ "text": "{a}".repeat(50_000), "values": { "a": "\n".repeat(100_000) }, "max_lines": 1 });
    assert_run_says(&showing("Text", fields), 1, "a text is longer than 1 MiB");
}

#[test]
fn a_few_runs_of_edits_cannot_stand_for_a_whole_map() {
    let runs: Vec<_> = (0..120).map(|row| json!(["Ground", -16384, row * 16, "1*32768"])).collect();
    assert_run_says(&showing("Tilemap", json!({ "edits": runs })), 1, "with counts up to 256");
}

#[test]
fn render_targets_share_a_limit() {
    let mut camera =
        entity("spy", 0.0, "RenderTarget", json!({ "texture": "a.svg", "size": [16384, 16384] }));
    camera["components"]["Camera"] = json!({});
    let game = modded(&[("main.scene.json", &scene(&[camera])), ("a.svg", &square(RED))]);
    assert_run_says(&game, 1, "render targets have more than 67108864 pixels");
}

#[test]
fn a_script_cannot_hoard_memory_in_the_world_but_can_pass_any_amount_through_it() {
    let large = prefab(&[entity("it", 0.0, "Tags", json!(["x".repeat(1 << 20)]))]);
    for make in [r#"world.create(string.rep("x", 2 ^ 20))"#, r#"world.spawn("large.scene.json")"#] {
        let game = updating(&format!("for _ = 1, 100 do {make} end"));
        assert_run_says(game.write("mods/greedy/large.scene.json", &large), 20, "at most 512 MiB of data");
    }
    let game =
        updating(r#"for _ = 1, 100 do self.entity.name = string.rep("x", 2 ^ 20) end print(time.steps())"#);
    assert!(!assert_run_says(&game, 12, "11\n").contains("error"));
}

#[test]
fn a_script_cannot_fill_the_disk_with_saved_games() {
    assert_run_says(&updating("for slot = 1, 1e6 do game.delete_save(`{slot}`) end"), 1, "at most 100 games");
    let game = updating(r#"game.save("new")"#);
    (0..1000).for_each(|slot| _ = game.write(&format!("data/test/saves/slot-{slot}.json"), ""));
    assert_run_says(&game, 1, "there is room for 1000 saved games");
    fs::remove_file(game.path("data/test/saves/slot-0.json")).unwrap();
    fs::File::create(game.path("data/test/saves/slot-1.json")).unwrap().set_len(4 << 30).unwrap();
    assert_run_says(&game, 1, "of 4 GiB in all");
    assert!(!game.path("data/test/saves/slot-new.json").exists());
}

#[test]
fn a_source_cannot_multiply_a_name_an_entity_or_another_file() {
    let svg = |inside: String| {
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8">{inside}</svg>"#)
    };
    let (long, buffers) = ("x".repeat(1 << 20), vec![json!({ "uri": "large.bin", "byteLength": 1 }); 2000]);
    let game = modded(&[
        ("large.bin", &long),
        ("a.csv", &format!("{long}\n{}", "1\n".repeat(2000))),
        ("a.gltf", &json!({ "asset": { "version": "2.0" }, "buffers": buffers }).to_string()),
        ("a.svg", &svg(r#"<image href="large.bin"/>"#.repeat(2000))),
        ("b.svg", &format!("<!DOCTYPE svg [<!ENTITY a '{long}'>]>{}", svg("&a;".repeat(2000)))),
    ]);
    let said = assert_run_says(&game, 1, "4 assets could not be cooked");
    for wanted in ["once for each cell", "name a file again", "256 MiB of pictures", "64 MiB of text"] {
        assert!(said.contains(wanted), "{wanted}: {said:.2000}");
    }
}
