//! `wigeon mv`

use super::*;

#[test]
fn a_move_mends_scenes_includes_and_the_project_file() {
    let project = project();
    project.write("assets/duck.svg.meta", r#"{ "mipmaps": true }"#);
    let ran = project.expect(0, &["mv", "assets/duck.svg", "assets/birds/drake.svg"]);
    assert_eq!(ran.stderr, "Moved duck.svg to birds/drake.svg\nMended duck.scene.json\n");
    project.expect(0, &["mv", "duck.scene.json", "birds"]);
    project.expect(0, &["mv", "depth.wgsl", "lib/"]);
    project.expect(0, &["mv", "main.scene.json", "Main.scene.json"]);

    assert_eq!(project.read("assets/birds/duck.scene.json"), sprite("birds/drake.svg"));
    assert_eq!(project.read("assets/Main.scene.json"), placing("birds/duck.scene.json"));
    assert_eq!(project.read("wigeon.toml"), "start_scene = \"Main.scene.json\"\n");
    assert!(project.read("assets/water.wgsl").starts_with("#include \"lib/depth.wgsl\""));
    assert_eq!(
        project.read("assets/birds/drake.svg.meta"),
        r#"{ "mipmaps": true, "former_paths": ["duck.svg"] }"#
    );
    let report = cook(&project, 0, &[]);
    assert_eq!(report["warnings"], serde_json::json!([]));
}

#[test]
fn paths_may_be_written_from_any_folder() {
    let (project, elsewhere) = (project(), Sandbox::new());
    let absolute = |path: &str| project.path(path).display().to_string();
    elsewhere.expect(0, &["mv", &absolute("assets/credits.txt"), &absolute("assets/a/1.txt")]);
    elsewhere.expect(0, &["mv", "--project", &absolute(""), "a/1.txt", "a/2.txt"]);
    let mut from_inside = project.command(&["mv", "2.txt", ".."]);
    assert!(from_inside.current_dir(project.path("assets/a")).output().unwrap().status.success());
    assert_eq!(project.read("assets/2.txt"), "ducks");
}

#[test]
fn a_refused_move_exits_with_one_and_changes_nothing() {
    let project = project();
    for (from, to, cause) in [
        ("duck.svg", "credits.txt", "in the way"),
        ("Duck.svg", "a.svg", "write `duck.svg`"),
        ("assets/duck.svg", "duck.svg", "outside"),
    ] {
        let ran = project.expect(1, &["mv", from, to]);
        assert!(ran.stderr.contains(cause), "{ran:?}");
    }
    assert_eq!(fs::read_dir(project.path("assets")).unwrap().count(), 6);
}
