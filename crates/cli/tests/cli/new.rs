use wigeon_core::data::parse_toml;

use crate::sandbox::Sandbox;

#[test]
fn a_new_project_is_named_after_its_folder_and_set_up_for_git() {
    let sandbox = Sandbox::new();
    let ran = sandbox.expect(0, &["new", "Zoë's \"pond\""]);
    let project = parse_toml(sandbox.read("Zoë's \"pond\"/wigeon.toml").as_bytes()).unwrap().value;
    assert_eq!(project.get("name"), Some(&"Zoë's \"pond\"".into()));
    assert!(sandbox.read("Zoë's \"pond\"/.gitattributes").contains("merge=wigeon"));
    assert!(ran.stderr.contains("git config merge.wigeon.driver"));
}

#[test]
fn new_overwrites_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("game/assets/main.scene.json", "mine");
    assert!(sandbox.expect(1, &["new", "game"]).stderr.contains("main.scene.json"));
    assert_eq!(sandbox.read("game/assets/main.scene.json"), "mine");
    assert!(!sandbox.path("game/wigeon.toml").exists());
}

#[test]
fn wrong_arguments_exit_with_two() {
    let sandbox = Sandbox::new();
    sandbox.expect(2, &["new"]);
    sandbox.expect(2, &["new", "game", "--template", "5d"]);
    sandbox.expect(2, &["fly"]);
}

#[test]
fn a_rust_game_names_the_engine_that_it_is_told_of() {
    let sandbox = Sandbox::new();
    let url = "https://example.com/wigeon.git";
    sandbox.expect(0, &["new", "game", "--template", "rust", "--engine", url]);
    let manifest = parse_toml(sandbox.read("game/Cargo.toml").as_bytes()).unwrap().value;
    for name in ["wigeon", "wigeon-cli"] {
        assert_eq!(manifest.get("dependencies").and_then(|all| all.get(name)?.get("git")), Some(&url.into()));
    }
    let refused = sandbox.expect(1, &["new", "other", "--template", "rust", "--engine", "game"]);
    assert!(refused.stderr.contains("a checkout of it") && !sandbox.path("other").exists());
}
