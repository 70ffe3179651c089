use wigeon_assets::kinds::GameSettings;
use wigeon_assets::{Vfs, mods_in};

use crate::support::{Note, assert_says, memory, pack, path, read, store, text};

#[test]
fn a_higher_priority_wins_and_then_the_later_mount() {
    let vfs = Vfs::new();
    vfs.mount(pack("game.pak", &[("a", "game"), ("b", "game"), ("c", "game")]), Vfs::GAME);
    vfs.mount(memory("engine", &[("a", "engine"), ("d", "engine")]), Vfs::ENGINE);
    vfs.mount(pack("one.pak", &[("b", "one"), ("c", "one")]), Vfs::MODS);
    let two = vfs.mount(pack("two.pak", &[("c", "two")]), Vfs::MODS);
    assert_eq!(["a", "b", "c", "d"].map(|at| read(&vfs, at).unwrap()), ["game", "one", "two", "engine"]);

    let report: Vec<String> = vfs.overrides().unwrap().iter().map(ToString::to_string).collect();
    assert_eq!(
        report,
        [
            "a: game.pak overrides engine",
            "b: one.pak overrides game.pak",
            "c: two.pak overrides one.pak, game.pak"
        ]
    );
    vfs.unmount(two);
    assert_eq!(read(&vfs, "c").unwrap(), "one");
}

#[test]
fn a_moved_asset_loads_once_by_either_path() {
    let assets = store(pack("game.pak", &[("new", "duck"), ("old", "-> new"), ("older", "-> old")]), 0);
    let handle = assets.load::<Note>("older").unwrap();
    assert_eq!(text(&assets, &handle).unwrap(), "duck");
    assert_eq!(handle, assets.load::<Note>("new").unwrap());
    assert_eq!(assets.loaded_count(), 1);
}

#[test]
fn a_former_path_leads_to_a_mods_version_but_loses_to_any_live_asset() {
    let vfs = Vfs::new();
    vfs.mount(pack("game.pak", &[("new", "game"), ("old", "-> new"), ("kept", "game's own")]), Vfs::GAME);
    vfs.mount(pack("mod.pak", &[("new", "mod"), ("kept", "-> new")]), Vfs::MODS);
    assert_eq!(read(&vfs, "old").unwrap(), "mod");
    assert_eq!(read(&vfs, "kept").unwrap(), "game's own");
}

#[test]
fn a_missing_asset_names_the_likely_spelling() {
    let vfs = Vfs::new();
    let notes = [("Art/Duck.png", ""), ("art/goose.png", ""), ("ping", "-> pong"), ("pong", "-> ping")];
    vfs.mount(pack("game.pak", &notes), Vfs::GAME);
    let error = |at| vfs.read(&path(at)).unwrap_err();
    assert_says(error("art/duck.PNG"), &["art/duck.PNG", "letter case", "`Art/Duck.png`"]);
    assert_says(error("art/gose.png"), &["missing", "did you mean `art/goose.png`"]);
    assert_says(error("goose.png"), &["did you mean `art/goose.png`"]);
    assert_says(error("swan.png"), &["swan.png", "missing", "add the file"]);
    assert_says(error("ping"), &["moved to `pong`, which is missing"]);
    vfs.mount(memory("mod", &[("Swan.png", "")]), Vfs::MODS);
    assert_says(error("swan.png"), &["`Swan.png`"]);
}

#[test]
fn a_patch_can_change_the_games_settings_and_a_mod_cannot() {
    let vfs = Vfs::new();
    let tick_rate_with = |name: &str, start_scene: Option<&str>, tick_rate, priority| {
        let (name, start_scene) = (name.into(), start_scene.map(Into::into));
        let source = memory("pack", &[]);
        let settings = GameSettings { name, start_scene, tick_rate, ..Default::default() };
        source.insert(path(GameSettings::PATH), settings.to_cooked());
        vfs.mount(source, priority);
        GameSettings::read(&vfs).unwrap().tick_rate
    };
    assert_eq!(tick_rate_with("pond", Some("main"), 30, Vfs::GAME), 30);
    assert_eq!(tick_rate_with("pond", None, 1, Vfs::MODS), 30);
    assert_eq!(tick_rate_with("winter", Some("main"), 2, Vfs::MODS), 30);
    assert_eq!(tick_rate_with("pond", Some("main"), 120, Vfs::COMMAND_LINE), 120);
    assert_eq!(vfs.overrides().unwrap(), []);
}

#[test]
fn numbers_in_names_sort_by_value() {
    let folder = tempfile::tempdir().unwrap();
    let files = ["1.9.pak", "1.9.1.pak", "1.10.pak", "2.pak", "10.pak"].map(|name| folder.path().join(name));
    files.iter().for_each(|file| std::fs::write(file, "").unwrap());
    assert_eq!(mods_in(folder.path()).unwrap(), files);
}

#[test]
fn a_mods_broken_asset_names_the_mod() {
    let assets = store(pack("game.pak", &[("a", "good")]), 0);
    assets.vfs().mount(pack("mod.pak", &[("a", "broken")]), Vfs::MODS);
    assert_says(assets.load::<Note>("a").unwrap_err(), &["a: in mod.pak: the note is broken"]);
}

#[test]
fn mods_go_by_name_and_then_by_the_order_file() {
    let folder = tempfile::tempdir().unwrap();
    let names = || -> Vec<String> {
        let mods = mods_in(folder.path()).unwrap();
        mods.iter().map(|it| it.file_name().unwrap().to_str().unwrap().into()).collect()
    };
    assert!(mods_in(&folder.path().join("absent")).unwrap().is_empty());
    for file in ["b.pak", "Z.PAK", "a.pak", "._a.pak", "readme.txt"] {
        std::fs::write(folder.path().join(file), "").unwrap();
    }
    std::fs::create_dir(folder.path().join("Loose")).unwrap();
    assert_eq!(names(), ["a.pak", "b.pak", "Loose", "Z.PAK"]);

    std::fs::write(
        folder.path().join("order.txt"),
        "\u{feff}# last wins\r\nloose/\r\n\r\ngone.pak\r\n a \r\n",
    )
    .unwrap();
    assert_eq!(names(), ["b.pak", "Z.PAK", "Loose", "a.pak"]);
}
