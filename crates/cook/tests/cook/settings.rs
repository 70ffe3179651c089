//! `wigeon.toml`, rules, sidecars and targets.

use wigeon_assets::kinds::GameSettings;
use wigeon_assets::{Pack, Source};
use wigeon_cook::{CookDesc, DEFAULT_TARGET, Processors, Project, cook_file};

use crate::support::{TestProject, assert_mentions, errors, explained, warnings};

fn target(name: &str) -> CookDesc {
    CookDesc { target: name.into(), ..CookDesc::default() }
}

fn packed_settings(project: &TestProject) -> GameSettings {
    project.cook();
    let pack = Pack::open(project.pack_path()).unwrap();
    pack.read(&GameSettings::PATH.parse().unwrap()).unwrap().decode().unwrap()
}

/// What stops a cook of a project with this file.
fn refusal(toml: &str) -> String {
    let project = TestProject::new(&[("a.note", "")]);
    project.configure(toml);
    let run = |_| project.cook_for(CookDesc::default()).run();
    Project::open(project.root()).and_then(run).unwrap_err().to_string()
}

#[test]
fn the_games_settings_are_packed_with_their_defaults() {
    let project = TestProject::new(&[]);
    let defaults = packed_settings(&project);
    assert_eq!((defaults.tick_rate, defaults.window.size, defaults.start_scene), (60, [1280, 720], None));
    assert_eq!(
        (defaults.window.fullscreen, defaults.window.vsync, defaults.window.resizable),
        (false, true, true)
    );

    project.configure("name = 'pond'\nstart_scene = 'levels\\one.json'\n[window]\nsize = [640, 480]");
    let settings = packed_settings(&project);
    assert_eq!((&*settings.name, settings.window.size, settings.window.vsync), ("pond", [640, 480], true));
    assert_eq!(settings.start_scene_path().unwrap().unwrap(), "levels/one.json");
}

#[test]
fn mistakes_in_the_project_file_get_a_place_and_a_fix() {
    for (toml, expected) in [
        ("name = 'x'\nstart_scen = 'a'", &["wigeon.toml:2:1", "did you mean `start_scene`?"][..]),
        ("input_s = ['art']", &["wigeon.toml:1:1", "did you mean `inputs`?"]),
        ("[window]\nvsinc = true", &["wigeon.toml:2:1", "did you mean `vsync`?"]),
        ("tick_rate = 0", &["wigeon.toml:1:1", "from 1 to 1000"]),
        ("name = ", &["wigeon.toml:1:"]),
        ("name =\u{a0}'x'", &["wigeon.toml:1:7", "U+00A0"]),
        ("name\u{a0}= 'x'", &["wigeon.toml:1:5", "U+00A0"]),
        ("name = “x”", &["wigeon.toml:1:8", "not a plain space or quote"]),
        ("start_scene = '/home/me/a.json'", &["wigeon.toml:1:1", "absolute"]),
        ("format = 2\nnovelty = 1", &["format 2", "newer Wigeon"]),
        ("inputs = ['.']", &["wigeon.toml:1:11", "holds the project itself"]),
        ("inputs = ['art']", &["art", "cannot be read", "`inputs`"]),
        ("exclude = ['[a']", &["wigeon.toml:1:12", "not a pattern"]),
        ("[cook]\ntime_limt = 3", &["wigeon.toml:2:1", "did you mean `time_limit`?"]),
        ("[[rules]]\nshout = true", &["which files"]),
        ("[[rules]]\nfiles = 'none'\nshuot = true", &["wigeon.toml:3:1", "did you mean `shout`?"]),
        ("[[rules]]\nfiles = 'none'\nrepeat = 10", &["wigeon.toml:3:1", "from 1 to 9"]),
        ("[[rules]]\nfiles = '*'\nprocessor = 'nite'", &["wigeon.toml:3:1", "did you mean `note`?"]),
        ("[[targets.web.rules]]\nfiles = '*'\nshuot = true", &["wigeon.toml:3:1", "`shout`"]),
        ("[targets.web]\ninput = ['web']", &["wigeon.toml:2:1", "did you mean `inputs`?"]),
    ] {
        assert_mentions(refusal(toml), expected);
    }
}

#[test]
fn a_missing_start_scene_and_a_rule_that_matches_nothing_are_warnings() {
    let project = TestProject::new(&[("Main.note", "")]);
    project.configure("start_scene = 'main.note'\n[[rules]]\nfiles = 'assets/*.note'\nshout = true");
    let warnings = warnings(&project.cook());
    assert_mentions(&warnings[0], &["wigeon.toml:1:1", "write `Main.note`"]);
    assert_mentions(&warnings[1], &["wigeon.toml:3:1", "matches no file"]);
}

#[test]
fn later_rules_win_over_earlier_ones_and_a_sidecar_over_all() {
    let project = TestProject::new(&[
        ("a.note", "a"),
        ("ui/b.note", "b"),
        ("ui/deep/c.note", "c"),
        ("ui/d.note", "d"),
        ("ui/d.note.meta", r#"{ "repeat": 4 }"#),
        ("ui/readme.txt", "a rule's settings pass over files of other kinds"),
    ]);
    project.configure(
        "[[rules]]\nfiles = 'ui'\nshout = true\nrepeat = 2\n[[rules]]\nfiles = ['ui\\*.note']\nrepeat = 3",
    );
    assert!(project.cook().failed.is_empty());
    let packed =
        ["a.note", "ui/b.note", "ui/deep/c.note", "ui/d.note"].map(|path| project.packed(path).unwrap());
    assert_eq!(packed, ["a", "BBB", "CC", "DDDD"]);
    let alone = cook_file(project.file("ui/b.note"), &project.processors, DEFAULT_TARGET).unwrap();
    assert_eq!((alone.path.as_str(), &*alone.cooked.bytes), ("ui/b.note", &b"BBB"[..]));
}

#[test]
fn a_mistake_in_a_sidecar_fails_its_asset_alone() {
    for (meta, expected) in [
        ("{\n  \"shuot\": true\n}", &["a.note.meta:2:3", "did you mean `shout`?"][..]),
        (r#"{ "former_path": "b" }"#, &["a.note.meta:1:3", "did you mean `former_paths`?"]),
        (r#"{ "shout": "true" }"#, &["a.note.meta:1:3", "remove the quotes"]),
        (r#"{ "targets": { "desktpo": {} } }"#, &["a.note.meta:1:16", "`desktop`"]),
        (r#"{ "former_paths": ["../b"] }"#, &["a.note.meta:1:20", "leads out"]),
        (r#"{ "format": 7 }"#, &["a.note.meta:1:3", "newer Wigeon"]),
        ("fileFormatVersion: 2\nguid: 0f", &["a.note.meta", "Unity", "delete it"]),
        ("[]", &["a.note.meta:1:1", "a list"]),
        ("{ \"shout\": ", &["a.note.meta:1:"]),
    ] {
        let project = TestProject::new(&[("a.note", ""), ("a.note.meta", meta), ("b.note", "")]);
        let report = project.cook();
        assert_eq!((report.cooked.len(), report.failed[0].path.as_str()), (1, "a.note"));
        assert_mentions(errors(&report), expected);
    }
}

#[test]
fn files_as_editors_save_them_read_like_clean_ones() {
    let utf16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let project =
        TestProject::new(&[("a.note", "a"), ("b.note", "b"), ("c.note", "c"), ("c.note.meta", "\r\n")]);
    project.write("../wigeon.toml", utf16("# ours\r\n[[rules]]\r\nfiles = '*.note'\r\nshout = true\r\n"));
    project.write("a.note.meta", "\u{feff}{\r\n  // why\r\n  \"repeat\": 2.0,\r\n}\r\n");
    project.write("b.note.meta", utf16(r#"{ "repeat": 3 }"#));
    project.cook();
    assert_eq!(["a.note", "b.note", "c.note"].map(|path| project.packed(path).unwrap()), ["AA", "BBB", "C"]);
}

#[test]
fn a_target_brings_its_own_folders_rules_and_sidecar_settings() {
    let project = TestProject::new(&[
        ("name.note", "!target"),
        ("name.note.meta", r#"{ "targets": { "web": { "repeat": 2 } } }"#),
        ("hint.txt", "press a key"),
        ("video.bin", "large"),
        ("../web/hint.txt", "tap"),
    ]);
    project.configure("[targets.web]\ninputs = ['web']\nexclude = '*.bin'\n[[targets.web.rules]]\nfiles = '*'\nshout = true");
    let packed =
        || ["name.note", "hint.txt", "video.bin"].map(|path| project.packed(path).unwrap_or_default());
    project.cook();
    assert_eq!(packed(), ["desktop", "press a key", "large"]);

    let report = project.cook_with(target("web"));
    assert_eq!(packed(), ["WEBWEB", "tap", ""]);
    assert_eq!(explained(&report)[1], "name.note: the target changed from desktop to web");
    assert!(report.warnings.is_empty());
    assert_eq!(project.cook().cooked.len(), 0, "both targets stay in the cache");
    assert_mentions(
        project.cook_for(target("wbe")).run(),
        &["unknown target `wbe`", "use `web`", "[targets.wbe]"],
    );
}

#[test]
fn an_excluded_file_can_be_read_but_is_not_packed() {
    let project = TestProject::new(&[("a.note", "!include parts/b.txt"), ("parts/b.txt", "b")]);
    project.configure("exclude = ['parts/']");
    assert_eq!(project.cook().assets(), 1);
    assert_eq!((project.packed("a.note"), project.packed("parts/b.txt")), (Some("b".into()), None));
}

#[test]
fn excluding_what_is_referred_to_is_a_warning_that_names_exclude() {
    let project = TestProject::new(&[("a.note", "!use b.txt\n!use b.txt#part"), ("b.txt", "")]);
    project.configure("start_scene = 'b.txt'");
    assert_eq!(warnings(&project.cook()), [""; 0]);
    project.configure("start_scene = 'b.txt'\nexclude = 'b.*'");
    let warned = warnings(&project.cook());
    assert_eq!(warned.len(), 3, "{warned:?}");
    warned.iter().for_each(|warning| assert_mentions(warning, &["b.txt", "`exclude`"]));
}

#[test]
fn an_excluded_shader_can_be_included() {
    let mut project = TestProject::new(&[("a.wgsl", "#include \"b.wgsl\""), ("b.wgsl", "const b = 1;")]);
    project.processors = Processors::standard();
    project.configure("exclude = 'b.wgsl'");
    let report = project.cook();
    assert_eq!([errors(&report), warnings(&report)].concat(), [""; 0]);
}

#[test]
fn a_key_that_is_one_word_of_some_settings_suggests_them() {
    let mut project = TestProject::new(&[("a.png", ""), ("a.png.meta", r#"{ "filter": "nearest" }"#)]);
    project.processors = Processors::standard();
    assert_mentions(errors(&project.cook()), &["did you mean", "`min_filter`", "`mag_filter`"]);
}
