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
