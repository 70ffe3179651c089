//! What checking finds, and the limits.

use wigeon_scene::limits::{MAX_FINDINGS, MAX_PREFAB_DEPTH};

use crate::support::{COIN, Project, assert_says, by_id};

#[test]
fn a_sound_scene_has_no_findings() {
    let placed = r#"{ "id": "p", "prefab": "coin.scene.json", "overrides": { "glow": { "Follow": null } } },
        { "id": "hat", "parent": "p/coin", "components": { "Follow": { "target": "p/glow" }, "Picture": { "tint": [1, 0, 0] } } }"#;
    assert_eq!(Project::new().check(&format!("{COIN}, {placed}")), [""; 0]);
}

#[test]
fn every_error_is_found_at_once_with_its_line() {
    let findings = Project::new().check(
        r#"{ "id": "duck", "componets": {} },
        { "id": "a", "components": { "Sprit": {} } },
        { "id": "b", "components": { "Sprite": { "colour": [1, 1, 1],
            "layer": 10,
            "texture": "duk.png" } } },
        { "id": "c", "components": { "Follow": { "target": "dukc" } } },
        { "id": "d", "parent": "duc" },
        { "id": "duck" },
        { "name": "Nobody" },
        { "id": "e", "prefab": "con.scene.json" },
        { "id": "f", "prefab": "coin.scene.json", "overrides": { "glw": {},
            "coin": { "Collider": { "shape": "circel" },
            "Transform": null } } },
        { "id": "g", "enabled": "no" },
        { "id": "h", "Sprite": {} }"#,
    );
    let expected: [&[&str]; 15] = [
        &["Broken", "entity `duck`", "`componets`", "did you mean `components`"],
        &["Broken", "did you mean `Sprite`"],
        &["Broken", "did you mean `color`"],
        &["Fatal", "entity `b`: Sprite.layer: 10 is out of range"],
        &["Broken", "Sprite.texture", "did you mean `duck.png`"],
        &["Broken", "Follow.target", "did you mean `duck`"],
        &["Fatal", "parent `duc`", "did you mean `duck`"],
        &["Fatal", "has the id `duck` too"],
        &["Fatal", "no `id`"],
        &["Fatal", "did you mean `coin.scene.json`"],
        &["Broken", "no entity `glw`", "did you mean `glow`"],
        &["Fatal", "did you mean `circle`"],
        &["Fatal", "every entity has a `Transform`"],
        &["Fatal", "true or false"],
        &["Broken", "move it into `components`"],
    ];
    assert_eq!(findings.len(), expected.len(), "{findings:#?}");
    for (index, (finding, parts)) in findings.iter().zip(expected).enumerate() {
        assert_says(finding, &[&format!("main.scene.json:{}:", index + 1)]);
        assert_says(finding, parts);
    }
}

#[test]
fn of_very_many_findings_the_worst_are_listed_and_the_rest_counted() {
    let slips = (0..MAX_FINDINGS + 4).map(|n| format!(r#"{{ "id": "duck{n}", "odd": 1 }},"#));
    let findings =
        Project::new().check(&(slips.collect::<String>() + r#"{ "id": "last", "parent": "dukc1003" }"#));
    assert_eq!(findings.len(), MAX_FINDINGS + 1);
    assert_says(&findings[MAX_FINDINGS - 1], &["Fatal", "did you mean `duck1003`"]);
    assert_says(&findings[MAX_FINDINGS], &["Broken", "5 more findings"]);
}

#[test]
fn a_path_typed_with_single_backslashes_is_never_misread() {
    for typed in [r"art\duck.png", r"art\things\new.png"] {
        let findings = Project::new()
            .check(&format!(r#"{{ "id": "a", "components": {{ "Sprite": {{ "texture": "{typed}" }} }} }}"#));
        assert_says(&findings[0], &["Fatal main.scene.json:1:", "`/`"]);
    }
}

#[test]
fn cycles_of_parents_and_of_prefabs_are_named() {
    let mut project = Project::new();
    assert_says(
        &project.check(r#"{ "id": "a", "parent": "b" }, { "id": "b", "parent": "a" }"#)[0],
        &["own ancestor"],
    );
    project.scene("inner.scene.json", r#"{ "id": "x", "prefab": "main.scene.json" }"#);
    let findings = project.check(r#"{ "id": "a", "prefab": "inner.scene.json" }"#);
    assert_says(&findings[0], &["main.scene.json → inner.scene.json → main.scene.json"]);
}

#[test]
fn a_scene_fails_with_its_prefab_and_says_which() {
    let mut project = Project::new();
    project.write("torn.scene.json", "{\n\"entities\": [");
    project.scene("bad.scene.json", r#"{ "id": "x", "components": { "Sprite": { "layer": "top" } } }"#);
    project.scene("outer.scene.json", r#"{ "id": "x", "prefab": "bad.scene.json" }"#);
    let findings = project
        .check(r#"{ "id": "a", "prefab": "torn.scene.json" }, { "id": "b", "prefab": "outer.scene.json" }"#);
    assert_says(&findings[0], &["Fatal main.scene.json:1:", "torn.scene.json:2:"]);
    assert_says(&findings[1], &["Fatal", "`bad.scene.json`", "Sprite.layer"]);
}

#[test]
fn other_json_is_not_taken_for_an_empty_prefab() {
    let findings =
        Project::new().write("prices.json", "{}").check(r#"{ "id": "p", "prefab": "prices.json" }"#);
    assert_says(&findings[0], &["Fatal", "`prices.json` is not a scene"]);
}

#[test]
fn an_id_that_a_prefab_also_gives_is_refused() {
    let findings = Project::new().check(r#"{ "id": "p/coin" }, { "id": "p", "prefab": "coin.scene.json" }"#);
    assert_says(&findings[0], &["Fatal", "two entities get the id `p/coin`"]);
}

#[test]
fn prefabs_that_multiply_past_the_limit_are_refused_without_being_expanded() {
    let mut project = Project::new();
    let tenfold = |level: usize| {
        let placements =
            (0..10).map(|copy| format!(r#"{{ "id": "{copy}", "prefab": "{}.scene.json" }}"#, level + 1));
        placements.collect::<Vec<_>>().join(",")
    };
    for level in 1..30 {
        project.scene(&format!("{level}.scene.json"), &tenfold(level));
    }
    project.scene("30.scene.json", COIN);
    assert_says(&project.check(&tenfold(0))[0], &["Fatal", "more than 2000000 entities"]);
}

#[test]
fn prefabs_nest_as_deep_as_the_limit_and_no_deeper() {
    let mut project = Project::new();
    let placing = |level: usize| format!(r#"{{ "id": "p", "prefab": "{level}.scene.json" }}"#);
    for level in 0..MAX_PREFAB_DEPTH {
        project.scene(&format!("{level}.scene.json"), &placing(level + 1));
    }
    project.scene(&format!("{MAX_PREFAB_DEPTH}.scene.json"), COIN);
    by_id(&project.play(&placing(1)), &format!("{}glow", "p/".repeat(MAX_PREFAB_DEPTH)));
    assert_says(&project.check(&placing(0))[0], &["nest more than 256 deep"]);
}
