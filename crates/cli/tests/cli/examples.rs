//! The examples that are plain projects have no faults, and pass their own play tests.

use std::path::Path;

use crate::sandbox::Sandbox;

fn passes(example: &str, tests: usize) -> Sandbox {
    let (example, sandbox) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples").join(example), Sandbox::new());
    sandbox.copy_in(&example, &["wigeon.toml", "assets", "tests"]);
    sandbox.expect(0, &["check", "--strict"]);
    let ran = sandbox.expect(0, &["test"]);
    assert!(
        ran.stdout.contains(&format!("ok. {tests} passed")) && !ran.stderr.contains("warning"),
        "{ran:?}"
    );
    sandbox
}

#[test]
fn the_physics_playground_passes() {
    passes("playground", 13);
}

#[test]
fn the_menus_pass_and_a_page_over_its_backdrop_takes_at_most_three_draw_calls() {
    let sandbox = passes("menus", 5);
    let page = sandbox.read("assets/settings.scene.json").replace(r#""enabled": false, "#, "");
    sandbox.write("assets/settings.scene.json", page);
    sandbox.expect(0, &["run", "--headless", "--frames", "2", "--backend", "null", "--stats", "stats.json"]);
    let stats: serde_json::Value = serde_json::from_str(&sandbox.read("stats.json")).unwrap();
    assert!(stats["triangles"].as_u64() > Some(400) && stats["draw_calls"].as_u64() <= Some(3), "{stats}");
}

#[test]
fn the_cavern_passes() {
    passes("cavern", 4);
}

#[test]
fn reedhop_passes_and_is_in_canonical_form() {
    passes("reedhop", 17).expect(0, &["fmt", "--check"]);
}

#[test]
fn two_players_pass_the_lanterns() {
    passes("lanterns", 4);
}

#[test]
fn bots_win_and_lose_mirefall_alone_and_together() {
    passes("mirefall", 16);
}
