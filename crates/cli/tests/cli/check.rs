//! `wigeon check`

use serde_json::Value;

use crate::sandbox::Sandbox;

const PICTURE: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"/>"#;

/// A project whose start scene has these entities, the first on line 2.
fn project(entities: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("wigeon.toml", "name = \"pond\"\nstart_scene = \"main.scene.json\"\n");
    sandbox.write("assets/duck.svg", PICTURE).write("assets/notes.txt", "Quack");
    sandbox.write("assets/main.scene.json", format!("{{ \"format\": 1, \"entities\": [\n{entities}\n] }}"));
    sandbox
}

fn sprite(texture: &str) -> String {
    format!(r#"{{ "id": "{texture}", "components": {{ "Sprite": {{ "texture": "{texture}" }} }} }},"#)
}

/// Expects one finding of this `class` for each of `expected`, which gives its start and a part of it.
#[track_caller]
fn assert_finds(report: &str, class: &str, expected: &[(&str, &str)]) {
    let report: Value = serde_json::from_str(report).unwrap();
    let messages: Vec<_> =
        report[class].as_array().unwrap().iter().map(|found| found["message"].as_str().unwrap()).collect();
    assert_eq!(messages.len(), expected.len(), "{messages:#?}");
    for (message, (start, part)) in messages.iter().zip(expected) {
        assert!(message.starts_with(start) && message.contains(part), "{message}");
    }
}

#[test]
fn a_new_project_has_no_findings_and_checking_writes_no_pack() {
    let sandbox = Sandbox::new();
    sandbox.expect(0, &["new", "game"]);
    assert!(sandbox.expect(0, &["check", "game", "--strict"]).stderr.contains("0 errors, 0 warnings"));
    assert!(!sandbox.path("game/build").exists());
}

#[test]
fn all_errors_of_scenes_sidecars_and_sources_are_found_at_once_and_again() {
    let typed = r#"{ "id": "a", "components": { "Sprit": {} } },
        { "id": "b", "components": { "Sprite": { "colour": [1, 1, 1] } } },
        { "id": "c", "components": { "Transform": { "position": "up" } } },"#;
    let sandbox = project(&[typed, &sprite("duk.svg"), &sprite("notes.txt"), &sprite("torn.png")].join("\n"));
    sandbox.write("assets/torn.png", "not a picture").write("assets/duck.svg.meta", "{\n\"fromat\": 1 }");
    sandbox.write("assets/next.scene.json", "{ \"format\": 2 }");
    for _ in 0..2 {
        let ran = sandbox.expect(1, &["check", "--json"]);
        let expected = [
            ("duck.svg.meta:2:", "`fromat`"),
            ("main.scene.json:2:", "did you mean `Sprite`"),
            ("main.scene.json:3:", "did you mean `color`"),
            ("main.scene.json:4:", "Transform.position: expected a list of 3 numbers"),
            ("main.scene.json:5:", "did you mean `duck.svg`"),
            ("main.scene.json:6:", "`notes.txt` is a blob asset, not a texture"),
            ("next.scene.json:1:", "newer Wigeon"),
            ("torn.png:", ""),
        ];
        assert_finds(&ran.stdout, "errors", &expected);
        assert!(ran.stderr.contains("error: main.scene.json:2:") && ran.stderr.contains("8 errors"));
    }
}

#[test]
fn a_name_that_leads_nowhere_fails_the_check_but_not_the_cook() {
    let sandbox = project(r#"{ "id": "a", "components": { "Hover": {} } }"#);
    for (status, command) in [(0, "cook"), (1, "check"), (0, "cook")] {
        assert!(sandbox.expect(status, &[command]).stderr.contains("unknown component `Hover`"));
    }
}

#[test]
fn a_reference_to_what_is_not_packed_is_an_error() {
    let sandbox = project(&[sprite("draft.svg"), sprite("duck.svg#wing")].join("\n"));
    sandbox.write("assets/draft.svg", PICTURE);
    sandbox.write("wigeon.toml", "exclude = [\"draft.*\"]\nstart_scene = \"man.scene.json\"");
    let report = sandbox.expect(1, &["check", "--json"]).stdout;
    let expected = [
        ("main.scene.json:2:", "take it out of `exclude`"),
        ("main.scene.json:3:", "`duck.svg#wing` is missing"),
        ("wigeon.toml:2:", "did you mean `main.scene.json`"),
    ];
    assert_finds(&report, "errors", &expected);
    assert_finds(&report, "warnings", &[]);
}

#[test]
fn former_paths_are_warnings_which_fail_only_a_strict_check() {
    let sandbox = project(&[&sprite("old.svg"), r#"{ "id": "p", "prefab": "old.scene.json" }"#].join("\n"));
    sandbox.write("assets/duck.svg.meta", r#"{ "former_paths": ["old.svg", "notes.txt"] }"#);
    sandbox.write("assets/coin.scene.json", "{}");
    sandbox.write("assets/coin.scene.json.meta", r#"{ "former_paths": ["old.scene.json"] }"#);
    let expected = [
        ("duck.svg.meta", "a file is there now"),
        ("main.scene.json:2:", "write `duck.svg`"),
        ("main.scene.json:3:", "write `coin.scene.json`"),
    ];
    assert_finds(&sandbox.expect(0, &["check", "--json"]).stdout, "warnings", &expected);
    sandbox.expect(1, &["check", "--strict"]);
}

#[test]
fn every_target_is_checked_unless_one_is_named() {
    let sandbox = project(&sprite("touch.svg"));
    sandbox.write("wigeon.toml", "[targets.phone]\ninputs = [\"phone\"]").write("phone/touch.svg", PICTURE);
    sandbox.write("phone/menu.scene.json", "[");
    let everywhere = [("main.scene.json:2:", "`touch.svg` is missing"), ("menu.scene.json:1:", "")];
    assert_finds(&sandbox.expect(1, &["check", "--json"]).stdout, "errors", &everywhere);
    assert_finds(
        &sandbox.expect(1, &["check", "--json", "--target", "phone"]).stdout,
        "errors",
        &everywhere[1..],
    );
}

#[test]
fn errors_in_the_project_file_are_findings_too() {
    let sandbox = project("");
    sandbox.write("wigeon.toml", "name = \"pond\"\nstart_scen = \"main.scene.json\"");
    let expected = [("wigeon.toml:2:", "did you mean `start_scene`")];
    assert_finds(&sandbox.expect(1, &["check", "--json"]).stdout, "errors", &expected);
}

#[test]
fn the_schema_can_be_written_again() {
    let sandbox = Sandbox::new();
    sandbox.expect(0, &["new", "game"]);
    let schema = sandbox.read("game/scene.schema.json");
    sandbox.write("game/scene.schema.json", "{}").expect(0, &["describe", "game"]);
    assert!(schema.contains("\"Sprite\"") && sandbox.read("game/scene.schema.json") == schema);
}

#[test]
fn a_scripts_fields_are_held_against_what_it_declares() {
    let sandbox = project(
        r#"{ "id": "one", "components": { "Script": { "source": "duck.luau", "fields": { "sped": 1 } } } },
{ "id": "two", "components": { "Script": [{ "source": "duck.luau", "fields": { "speed": 2 } },
    { "source": "duck.luau", "fields": { "speed": "fast" } }] } }"#,
    );
    sandbox.write("assets/duck.luau", "print('loaded')\nreturn { speed = 4 }");
    let expected = [("main.scene.json:2:", "did you mean `speed`"), ("main.scene.json:4:", "entity `two`")];
    assert_finds(&sandbox.expect(1, &["check", "--json"]).stdout, "errors", &expected);
}

#[test]
fn colliders_and_joints_are_judged_but_not_by_what_an_override_leaves_to_its_prefab() {
    for (dimension, origin) in [("2d", "[0, 0]"), ("3d", "[0, 0, 0]")] {
        let fill = |text: &str| text.replace('#', dimension).replace('@', origin);
        let sandbox = project(&fill(
            r#"{ "id": "a", "components": { "Collider#": { "layer": "defalt" } } },
{ "id": "b", "components": { "Collider#": { "shape": { "convex_hull": { "points": [@, @] } } } } },
{ "id": "c", "components": { "Collider#": { "shape": { "mesh": { "points": [@], "triangles": [[0, 0, 9]] } } } } },
{ "id": "d", "components": { "Joint#": { "kind": "hinge", "to": "a", "limits": [9, 1] } } },
{ "id": "e", "prefab": "gate.scene.json", "overrides": { "bar": { "Joint#": { "limits": [0, 9] },
    "Collider#": { "shape": { "polyline": { "closed": true } }, "ignore": ["watr"] } } } }"#,
        ));
        let gate = r#"{ "format": 1, "entities": [{ "id": "bar", "components": {
            "Collider#": {}, "Joint#": { "kind": "hinge" } } }] }"#;
        sandbox.write("assets/gate.scene.json", fill(gate));
        let expected = [
            ("main.scene.json:2:", "did you mean `default`"),
            ("main.scene.json:3:", "shape.convex_hull.points: the hull has no"),
            ("main.scene.json:4:", "there is no point 9"),
            ("main.scene.json:5:", "limits: 9 is more than 1"),
            ("main.scene.json:7:", "`watr`"),
        ];
        assert_finds(&sandbox.expect(1, &["check", "--json"]).stdout, "errors", &expected);
    }
}

#[test]
fn a_materials_textures_and_a_skys_light_are_held_against_the_cooked_assets() {
    let sandbox = project(r#"{ "id": "sky", "components": { "Environment": { "sky": "duck.svg" } } }"#);
    let textures = "\"color\": \"duck.svg\",\n\"normal\": \"notes.txt\",\n\"emissive\": \"duck.svg#glow\"";
    sandbox.write("assets/a.material.json", format!("{{ \"textures\": {{ {textures} }} }}"));
    let expected = [
        ("a.material.json:2:", "`notes.txt` is a blob asset, not a texture"),
        ("a.material.json:3:", "`duck.svg#glow` is missing"),
        ("main.scene.json:2:", "set `sky` to true"),
    ];
    assert_finds(&sandbox.expect(1, &["check", "--json"]).stdout, "errors", &expected);
}

#[test]
fn misspelt_clips_and_bones_are_found_in_the_model_that_would_be_posed() {
    let sandbox = project(
        r#"{ "id": "a", "components": { "Model": { "source": "duck.glb" }, "Animator": { "clip": "Wallk" } } },
        { "id": "hat", "parent": "a", "components": { "Attachment": { "bone": "Horn" } } },
        { "id": "b", "prefab": "duck.glb", "components": { "Animator": { "clip": "Idle", "root_bone": "Fin" } } },
        { "id": "c", "components": { "Animator": { "clip": "Fly", "machine": "duck.states.json" } } },
        { "id": "body", "parent": "c", "components": { "Model": { "source": "duck.glb" } } },
        { "id": "d", "prefab": "duck.glb", "components": { "Animator": { "clip": "duck.glb#Walk" } } },
        { "id": "loose", "components": { "Attachment": { "bone": "Any" } } }"#,
    );
    sandbox.write("assets/duck.glb", include_bytes!("../../templates/3d/assets/duck.glb"));
    sandbox.write("assets/duck.states.json", r#"{ "format": 1, "states": { "Fly": { "clip": "Flop" } } }"#);
    let expected = [
        ("main.scene.json:2:", "did you mean `Walk`?"),
        ("main.scene.json:3:", "unknown bone `Horn`"),
        ("main.scene.json:4:", "unknown bone `Fin`"),
        ("main.scene.json:5:", "state `Fly`: unknown clip `Flop`"),
    ];
    assert_finds(&sandbox.expect(1, &["check", "--json"]).stdout, "errors", &expected);
}
