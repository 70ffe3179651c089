//! Mods and patches, as `wigeon run` shows them.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use serde_json::json;
use wigeon::assets::{Pack, Vfs};

use crate::content::*;
use crate::run::{play, screenshot};
use crate::sandbox::Sandbox;

/// A game of three red squares: `left.svg`, `middle.svg` and `right.svg`.
fn game() -> Sandbox {
    let squares = [("left", LEFT), ("middle", MIDDLE), ("right", RIGHT)];
    let sandbox = project(&squares.map(|(name, x)| sprite(name, x, &format!("{name}.svg"))));
    squares.iter().for_each(|(name, _)| _ = sandbox.write(&format!("assets/{name}.svg"), square(RED)));
    sandbox
}

/// Cooks a project of these files to the pack `out`.
fn pack(sandbox: &Sandbox, out: &str, files: &[(&str, String)]) {
    let project = Sandbox::new();
    project.write("wigeon.toml", "");
    files.iter().for_each(|(name, text)| _ = project.write(&format!("assets/{name}"), text));
    project.expect(0, &["cook", "--out", sandbox.path(out).to_str().unwrap()]);
}

#[track_caller]
fn squares(sandbox: &Sandbox, arguments: &[&str]) -> [Rgba; 3] {
    play(sandbox, 0, arguments);
    let picture = screenshot(sandbox);
    [LEFT, MIDDLE, RIGHT].map(pixel_at).map(|[x, y]| picture.pixel(x, y))
}

#[test]
fn packs_and_folders_mount_in_the_order_given_and_leave_the_rest() {
    let sandbox = game();
    pack(&sandbox, "green.pak", &[("left.svg", square(GREEN)), ("middle.svg", square(GREEN))]);
    sandbox.write("blue/middle.svg", square(BLUE));
    assert_eq!(squares(&sandbox, &["--mount", "green.pak", "--mount", "blue"]), [GREEN, BLUE, RED]);

    sandbox.expect(0, &["cook"]);
    sandbox.expect(0, &["pak", "extract", "green.pak", "green"]);
    assert_eq!(
        squares(&sandbox, &["build/game.pak", "--mount", "blue", "--mount", "green"]),
        [GREEN, GREEN, RED]
    );
}

#[test]
fn the_mods_folder_goes_by_name_then_by_its_order_file_and_under_the_command_line() {
    let sandbox = game();
    pack(&sandbox, "mods/9-green.pak", &[("left.svg", square(GREEN)), ("middle.svg", square(GREEN))]);
    sandbox.write("mods/10-blue/middle.svg", square(BLUE)).write("mods/.off/right.svg", square(BLUE));
    assert_eq!(squares(&sandbox, &[]), [GREEN, BLUE, RED]);

    sandbox.write("mods/order.txt", "10-blue\r\n9-green.pak\r\n").write("yellow/left.svg", square(YELLOW));
    assert_eq!(squares(&sandbox, &["--mount", "yellow"]), [YELLOW, GREEN, RED]);
}

#[test]
fn a_run_says_who_overrides_what() {
    let sandbox = game();
    pack(&sandbox, "mods/green.pak", &[("left.svg", square(GREEN)), ("new.svg", square(GREEN))]);
    sandbox.write("blue/left.svg", square(BLUE));
    let stderr = play(&sandbox, 0, &["--mount", "blue"]);
    let [line] = stderr.lines().collect::<Vec<_>>()[..] else { panic!("{stderr}") };
    let (winner, losers) = line.split_once(" overrides ").unwrap();
    assert!(
        winner.starts_with("left.svg: ") && winner.ends_with("blue") && losers.contains("green.pak"),
        "{line}"
    );
}

#[test]
fn a_game_overrides_an_engine_asset_and_a_mod_overrides_the_game() {
    let sandbox = project(&[plain("box", MIDDLE, BLACK)]);
    sandbox.write("assets/engine/sprite.wgsl", shader_that_adds("vec3(0.0, 1.0, 0.0)"));
    assert_eq!(squares(&sandbox, &[]), [BLACK, GREEN, BLACK]);
    sandbox.write("mods/blue/engine/sprite.wgsl", shader_that_adds("vec3(0.0, 0.0, 1.0)"));
    assert_eq!(squares(&sandbox, &[]), [BLACK, BLUE, BLACK]);
}

#[test]
fn a_mod_wins_for_every_kind_of_asset_by_path_and_by_id() {
    let sandbox = Sandbox::new();
    sandbox.copy_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/released"), &["ferry"]);
    sandbox.expect(0, &["cook", "ferry", "--out", "all.pak"]);
    let vfs = Vfs::new();
    for priority in [Vfs::MODS, Vfs::GAME] {
        vfs.mount(Pack::open(sandbox.path("all.pak")).unwrap(), priority);
    }
    let mut kinds = HashSet::new();
    for asset in vfs.list().unwrap() {
        let found = [vfs.locate(&asset.path).unwrap(), vfs.find(asset.path.id()).unwrap().unwrap()];
        assert_eq!(found.map(|it| it.priority), [Vfs::MODS; 2], "{}", asset.path);
        kinds.insert(asset.kind);
    }
    assert!(kinds.len() >= 20, "{kinds:?}");
}

#[test]
fn a_mods_scene_can_use_the_games_assets_and_prefabs() {
    let sandbox = game();
    sandbox.write("assets/coin.scene.json", prefab(&[plain("coin", 0.0, YELLOW)]));
    let level = scene(&[sprite("only", RIGHT, "left.svg"), placed("coin", LEFT, "coin.scene.json")]);
    sandbox.write("mods/level/wigeon.toml", "").write("mods/level/assets/main.scene.json", level);
    assert_eq!(squares(&sandbox, &[]), [YELLOW, BLACK, RED]);

    sandbox.expect(0, &["cook"]);
    sandbox.expect(0, &["cook", "mods/level", "--out", "build/mods/level.pak"]);
    assert_eq!(squares(&sandbox, &["build/game.pak"]), [YELLOW, BLACK, RED]);
}

#[test]
fn a_mods_prefab_reaches_the_copies_in_the_games_scenes_which_keep_their_overrides() {
    let mut tinted = placed("tinted", RIGHT, "coin.scene.json");
    tinted["overrides"] = json!({ "coin": { "Sprite": { "color": hex(GREEN) } } });
    let sandbox = project(&[
        placed("plain", LEFT, "coin.scene.json"),
        placed("nested", MIDDLE, "chest.scene.json"),
        tinted,
    ]);
    sandbox.write("assets/chest.scene.json", prefab(&[placed("inside", 0.0, "coin.scene.json")]));
    sandbox.write("assets/coin.scene.json", prefab(&[plain("coin", 0.0, RED)])).expect(0, &["cook"]);
    assert_eq!(squares(&sandbox, &["build/game.pak"]), [RED, RED, GREEN]);

    let gold =
        [("coin.scene.json", prefab(&[sprite("coin", 0.0, "gold.svg")])), ("gold.svg", square(YELLOW))];
    pack(&sandbox, "gold.pak", &gold);
    assert_eq!(squares(&sandbox, &["build/game.pak", "--mount", "gold.pak"]), [YELLOW, YELLOW, GREEN]);

    // Alone, without the game's chest in sight, this mod cooks.
    sandbox
        .write("ring/wigeon.toml", "exclude = [\"chest.scene.json\"]")
        .write("ring/assets/chest.scene.json", prefab(&[]));
    sandbox.write("ring/assets/coin.scene.json", prefab(&[placed("chest", 0.0, "chest.scene.json")]));
    let stderr = play(&sandbox, 1, &["build/game.pak", "--mount", "ring"]);
    assert!(stderr.contains("main.scene.json: a mod replaces one of its prefabs"), "{stderr}");
}

#[test]
fn a_base_and_its_patch_play_as_the_new_pack_does() {
    let sandbox = game();
    sandbox.expect(0, &["cook", "--out", "old.pak"]);
    let level = [
        sprite("left", LEFT, "left.svg"),
        sprite("middle", MIDDLE, "middle.svg"),
        sprite("right", RIGHT, "new.svg"),
    ];
    sandbox.write("assets/main.scene.json", scene(&level));
    sandbox.write("assets/middle.svg", square(GREEN)).write("assets/new.svg", square(BLUE));
    fs::remove_file(sandbox.path("assets/right.svg")).unwrap();
    sandbox.expect(0, &["cook", "--out", "new.pak"]);
    sandbox.expect(0, &["pak", "diff", "old.pak", "new.pak", "--out", "patch.pak"]);

    assert_eq!(squares(&sandbox, &["old.pak", "--mount", "patch.pak"]), [RED, GREEN, BLUE]);
    let patched = screenshot(&sandbox).rgba;
    play(&sandbox, 0, &["new.pak"]);
    assert!(patched == screenshot(&sandbox).rgba);

    sandbox.write("stale/main.scene.json", scene(&[sprite("right", RIGHT, "right.svg")]));
    let stderr = play(&sandbox, 1, &["old.pak", "--mount", "patch.pak", "--mount", "stale"]);
    assert!(stderr.contains("patch.pak deletes it"), "{stderr}");
}

#[test]
fn a_mod_that_is_missing_or_broken_is_named_and_fails_the_run() {
    let sandbox = game();
    assert!(play(&sandbox, 1, &["--mount", "nowhere"]).contains("nowhere"));
    sandbox.write("mods/torn.pak", "WIGEONPACK\r\n");
    assert!(play(&sandbox, 1, &[]).contains("torn.pak"));

    fs::remove_file(sandbox.path("mods/torn.pak")).unwrap();
    sandbox.write("mods/half/left.svg", "<svg").write("mods/half/right.svg", square(BLUE));
    assert!(play(&sandbox, 1, &[]).contains("left.svg:1:"));
    let [x, y] = pixel_at(RIGHT);
    assert_eq!(screenshot(&sandbox).pixel(x, y), BLUE, "the rest of the mod is used");
}

#[test]
fn a_patch_brings_its_start_scene_whether_or_not_the_old_one_stays() {
    let sandbox = game();
    sandbox.expect(0, &["cook", "--out", "old.pak"]);
    let patched = |settings: &str| {
        sandbox.write("wigeon.toml", settings).expect(0, &["cook", "--out", "new.pak"]);
        sandbox.expect(0, &["pak", "diff", "old.pak", "new.pak", "--out", "patch.pak"]);
        squares(&sandbox, &["old.pak", "--mount", "patch.pak"])
    };
    let settings = sandbox.read("wigeon.toml").replace("main.scene.json", "two.scene.json");
    sandbox.write("assets/two.scene.json", scene(&[sprite("left", LEFT, "left.svg")]));
    assert_eq!(patched(&settings), [RED, BLACK, BLACK]);
    fs::remove_file(sandbox.path("assets/main.scene.json")).unwrap();
    assert_eq!(patched(&settings), [RED, BLACK, BLACK]);
    assert_eq!(patched(""), squares(&sandbox, &["new.pak"]));
}

#[test]
fn a_folder_without_a_project_file_mounts_and_packs_with_or_without_an_assets_folder() {
    let sandbox = game();
    sandbox.write("blue/assets/left.svg", square(BLUE)).write("green/middle.svg", square(GREEN));
    assert_eq!(squares(&sandbox, &["--mount", "blue", "--mount", "green"]), [BLUE, GREEN, RED]);

    for refused in [&["pak", "overrides", "green"][..], &["cook", "green"]] {
        assert!(sandbox.expect(1, refused).stderr.contains("--out FILE"));
    }
    sandbox.expect(0, &["cook", "blue", "--out", "mods/blue.pak"]);
    sandbox.expect(0, &["cook", "green", "--out", "mods/green.pak"]);
    assert_eq!(squares(&sandbox, &[]), [BLUE, GREEN, RED]);
}

#[test]
fn a_mod_that_a_move_left_behind_is_named_with_the_new_path() {
    let sandbox = game();
    sandbox.write("mods/blue/left.svg", square(BLUE));
    pack(&sandbox, "green.pak", &[("left.svg", square(GREEN))]);
    sandbox.expect(0, &["mv", "assets/left.svg", "assets/art/west.svg"]);
    sandbox.expect(0, &["cook"]);
    let warns = |stderr: &str, name: &str| {
        let warning =
            format!("{name}: its `left.svg` does not replace the asset that has moved to `art/west.svg`");
        assert!(stderr.contains(&warning) && !stderr.contains("former_paths"), "{stderr}");
    };
    let stderr = play(&sandbox, 0, &["--mount", "green.pak"]);
    warns(&stderr, "blue");
    warns(&stderr, "green.pak");
    warns(&sandbox.expect(0, &["pak", "overrides", "build/game.pak", "green.pak"]).stderr, "green.pak");

    sandbox.write("mods/blue/art/west.svg", square(BLUE));
    assert!(!play(&sandbox, 0, &[]).contains("warning"), "a mod may serve both versions");
}
