//! Flags, output and exit status.

use std::fs;

use serde_json::json;

use super::*;

#[test]
fn results_go_to_standard_output_and_all_else_to_standard_error() {
    let project = project();
    let ran = project.expect(0, &["cook"]);
    assert_eq!(ran.stdout, "");
    assert!(ran.stderr.starts_with("6 assets: 6 cooked, 0 cached, 0 failed in "), "{ran:?}");
    assert!(ran.stderr.contains("wrote build"), "{ran:?}");
    project.expect(0, &["pak", "verify", PACK]);

    let report = cook(&project, 0, &[]);
    assert_eq!((counts(&report), &report["errors"]), ([0, 6, 0], &json!([])));
}

#[test]
fn broken_files_are_named_and_the_rest_is_packed() {
    let project = project();
    project.write("assets/torn.png", b"\x89PNG\r\n\x1a\n").write("assets/bad.scene.json", "{\n  ]");
    project.write("assets/duck.svg.meta", r#"{ "mipmap": true }"#);
    for _ in 0..2 {
        let report = cook(&project, 1, &[]);
        assert_eq!(counts(&report)[2], 3);
        let expected = [
            ("bad.scene.json", "bad.scene.json:2:3: "),
            ("duck.svg", "did you mean `mipmaps`?"),
            ("torn.png", "export it again"),
        ];
        for (at, (path, message)) in expected.into_iter().enumerate() {
            assert_eq!(report["errors"][at]["path"], path);
            assert!(report["errors"][at]["message"].as_str().unwrap().contains(message), "{report}");
        }
    }
    let listed = project.expect(0, &["pak", "list", PACK]).stdout;
    assert!(listed.contains("credits.txt") && !listed.contains("torn.png"), "{listed}");
}

#[test]
fn a_cook_that_cannot_start_still_prints_json_and_leaves_the_pack() {
    let project = project();
    cook(&project, 0, &[]);
    let before = pack(&project);
    for (arguments, cause) in [
        (&["--target", "wbe"][..], "unknown target"),
        (&["--out", "assets/a.pak"], "input folder"),
        (&["--out", "build"], "this is a folder"),
        (&["assets"], "not a project"),
    ] {
        let report = cook(&project, 1, arguments);
        assert!(report["errors"][0]["message"].as_str().unwrap().contains(cause), "{report}");
    }
    project.write("wigeon.toml", "nmae = 'pond'");
    assert_eq!(cook(&project, 1, &[])["errors"][0]["path"], "wigeon.toml");
    assert!(pack(&project) == before);
}

#[test]
fn wrong_arguments_exit_with_two() {
    let project = project();
    for arguments in
        [["--jobs", "0"], ["--shard", "0/2"], ["--shard", "3/2"], ["--cache", ""], ["--fast", "."]]
    {
        project.expect(2, &[&["cook"], &arguments[..]].concat());
    }
}

#[test]
fn explain_follows_a_change_through_includes_and_nested_prefabs() {
    let project = project();
    project.write("assets/pond.scene.json", placing("main.scene.json"));
    cook(&project, 0, &[]);
    project.write("assets/duck.scene.json", scene(r#""components": { "Camera": {} }"#));
    project
        .write("assets/depth.wgsl", "const DEPTH = 2;")
        .write("assets/duck.svg.meta", r#"{ "compression": "bc3" }"#);

    let ran = project.expect(0, &["cook", "--explain", "--json"]);
    let explained: Vec<_> = ran.stderr.lines().filter_map(|line| line.strip_prefix("Cooked ")).collect();
    assert_eq!(
        explained,
        [
            "depth.wgsl: its source changed",
            "duck.scene.json: its source changed",
            "duck.svg: the setting `compression` changed from \"auto\" to \"bc3\"",
            "main.scene.json: its dependency duck.scene.json changed",
            "pond.scene.json: its dependency duck.scene.json changed",
            "water.wgsl: its dependency depth.wgsl changed",
        ]
    );
    let report: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(report["explain"][0], json!({ "path": "depth.wgsl", "reason": "its source changed" }));
    assert_equals_clean_cook(&project);
}

#[test]
fn the_project_is_found_however_it_is_named() {
    let project = project();
    cook(&project, 0, &[]);
    let absolute = project.path("").display().to_string();
    for named in [&[][..], &[".."], &["../wigeon.toml"], &[&absolute]] {
        let mut command = project.command(&[&["cook", "--json"], named].concat());
        let printed = command.current_dir(project.path("assets")).output().unwrap().stdout;
        assert_eq!(counts(&serde_json::from_slice(&printed).unwrap()), [0, 6, 0], "{named:?}");
    }
}

#[test]
fn a_target_has_its_own_inputs_and_pack() {
    let project = project();
    project.write("wigeon.toml", "[targets.web]\ninputs = ['web']\nexclude = '*.wgsl'");
    project.write("web/credits.txt", "ducks on the web").write("web/touch.txt", "");
    assert_eq!(counts(&cook(&project, 0, &["--target", "web", "--out", "web.pak"])), [5, 0, 0]);
    assert!(!project.path(PACK).exists());
    let listed = project.expect(0, &["pak", "list", "web.pak"]).stdout;
    assert!(listed.contains("touch.txt") && !listed.contains("wgsl"), "{listed}");
    cook(&project, 0, &[]);
    assert_equals_clean_cook(&project);
}

#[test]
fn shards_on_several_machines_leave_nothing_for_the_last_cook() {
    let (project, shared) = (project(), Sandbox::new());
    let cache = shared.path("made/on/demand").display().to_string();
    let cooked = ["1/3", "2/3", "3/3"].map(|shard| {
        let machine = checkout(&project);
        let report = cook(&machine, 0, &["--shard", shard, "--cache", &cache]);
        assert!(!machine.path(PACK).exists(), "a part must not pass for the game");
        counts(&report)[0]
    });
    assert_eq!(cooked.iter().sum::<u64>(), 6);
    let report = cook(&project, 0, &["--cache", &cache]);
    assert_eq!((counts(&report), &report["fetched"]), ([0, 6, 0], &json!(6)));
    assert_equals_clean_cook(&project);
}

#[test]
fn a_step_in_a_worker_is_ended_at_the_time_limit() {
    let project = Sandbox::new();
    let filter = r#"<filter id="f"><feTurbulence baseFrequency="0.1" numOctaves="200"/></filter>"#;
    let endless = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="4000" height="4000">{filter}<rect width="4000" height="4000" filter="url(#f)"/></svg>"#
    );
    project
        .write("wigeon.toml", "cook.time_limit = 2")
        .write("assets/fog.svg", endless)
        .write("assets/later.txt", "");
    let report = cook(&project, 1, &["--jobs", "1"]);
    assert_eq!(counts(&report), [1, 0, 1]);
    assert!(
        report["errors"][0]["message"].as_str().unwrap().contains("did not finish within 2 s"),
        "{report}"
    );
}

#[test]
fn run_shows_the_sources_as_they_are_with_a_cold_warm_or_read_only_cache() {
    let project = project();
    let plays = |name: &str| {
        project.write("assets/duck.scene.json", scene(&format!(r#""name": "{name}""#)));
        let ran = project.expect(
            0,
            &["run", "--headless", "--frames", "1", "--backend", "null", "--save-scene", "world.json"],
        );
        assert!(project.read("world.json").contains(name));
        ran.stderr
    };
    ["Mallard", "Mallard", "Pintail"].into_iter().for_each(|name| _ = plays(name));
    assert!(!project.path(PACK).exists());

    // Permissions do not bind an administrator, but a folder in the lock's place does.
    fs::remove_file(project.path(".wigeon/lock")).unwrap();
    fs::create_dir(project.path(".wigeon/lock")).unwrap();
    assert!(!plays("Pintail").contains("cache"));
    assert!(plays("Gadwall").contains("the cache cannot be written"));
}
