//! `wigeon fmt`

use crate::sandbox::Sandbox;

const TYPED: &str = "{ entities: [\r\n  // Édith's\r\n  { \"components\": { \"Hover\": { \"height\": 1.0, } }, \"id\": \"duck\" },\r\n] }";

const CANONICAL: &str = r#"{
  "format": 1,
  "entities": [
    // Édith's
    {
      "id": "duck",
      "components": {
        "Hover": {
          "height": 1
        }
      }
    }
  ]
}
"#;

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("wigeon.toml", "exclude = [\"drafts/**\"]\n[targets.phone]\ninputs = [\"phone\"]");
    sandbox.write("assets/tidy.scene.json", CANONICAL).write("phone/typed.scene.json", TYPED);
    sandbox
}

#[test]
fn every_scene_of_a_project_is_rewritten_however_it_was_saved_and_nothing_else_is() {
    let sandbox = project();
    let utf16: Vec<_> = [0xfeff].into_iter().chain(TYPED.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    sandbox.write("assets/drafts/wide.scene.json", utf16).write("assets/data.json", TYPED);
    let modified = || sandbox.path("assets/tidy.scene.json").metadata().unwrap().modified().unwrap();
    let before = modified();

    let listed = sandbox.expect(0, &["fmt"]).stdout.replace('\\', "/");
    assert_eq!(listed, "assets/drafts/wide.scene.json\nphone/typed.scene.json\n");
    listed.lines().for_each(|file| assert_eq!(sandbox.read(file), CANONICAL));
    assert_eq!((sandbox.read("assets/data.json").as_str(), modified()), (TYPED, before));
    assert_eq!(sandbox.expect(0, &["fmt", ".", "--check"]).stdout, "");
}

#[test]
fn checking_names_the_scenes_and_writes_nothing() {
    let sandbox = project();
    assert!(sandbox.expect(1, &["fmt", "--check"]).stdout.contains("typed.scene.json"));
    assert_eq!(sandbox.read("phone/typed.scene.json"), TYPED);
}

#[test]
fn a_scene_with_errors_is_left_alone_and_stops_no_other() {
    let (sandbox, newer) = (project(), "{\n\"format\": 2 }");
    sandbox.write("assets/newer.scene.json", newer);
    assert!(sandbox.expect(1, &["fmt"]).stderr.contains("newer.scene.json:2:1: the scene has format 2"));
    assert_eq!(sandbox.read("assets/newer.scene.json"), newer);
    assert_eq!(sandbox.read("phone/typed.scene.json"), CANONICAL);
}

#[test]
fn single_scenes_need_no_project_and_other_files_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("a.scene.json", TYPED).write("package.json", "{}").expect(0, &["fmt", "a.scene.json"]);
    assert_eq!(sandbox.read("a.scene.json"), CANONICAL);
    assert!(sandbox.expect(1, &["fmt", "package.json"]).stderr.contains("not a scene"));
    assert!(sandbox.expect(1, &["fmt", "b.scene.json"]).stderr.contains("b.scene.json: no such file"));
}
