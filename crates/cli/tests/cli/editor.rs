//! The editor in a real window on a virtual screen, with the real mouse and keys.
#![cfg(target_os = "linux")]

use std::rc::Rc;
use std::time::{Duration, Instant};

use serde_json::Value;
use wigeon_testing::{Process, VirtualScreen};

use crate::sandbox::Sandbox;

/// Someone at the editor, who reads its labels to see where things are.
struct Designer<'a> {
    sandbox: &'a Sandbox,
    editor: Process,
    screen: Rc<VirtualScreen>,
}

type Point = [i32; 2];

impl<'a> Designer<'a> {
    fn open(sandbox: &'a Sandbox) -> Self {
        Self::on(VirtualScreen::start([1200, 760]).into(), sandbox)
    }

    /// Another editor, in front of this one.
    fn open_beside<'b>(&self, sandbox: &'b Sandbox) -> Designer<'b> {
        Designer::on(self.screen.clone(), sandbox)
    }

    fn on(screen: Rc<VirtualScreen>, sandbox: &'a Sandbox) -> Self {
        _ = std::fs::remove_file(sandbox.path(".labels"));
        let mut editor = sandbox.command(&["edit", "--size", "1200x760"]);
        screen.show(&mut editor);
        let editor = Process::start(editor.env("WIGEON_EDITOR_LABELS", sandbox.path(".labels")));
        let designer = Self { sandbox, editor, screen };
        designer.find("Viewport");
        // There is no window manager to give it the keyboard.
        let process = designer.editor.0.id().to_string();
        designer.xdotool(&["search", "--all", "--pid", &process, "--name", "Wigeon", "windowfocus"]);
        designer
    }

    /// The frame's number, and then each label with its place.
    fn labels(&self) -> String {
        std::fs::read_to_string(self.sandbox.path(".labels")).unwrap_or_default()
    }

    #[track_caller]
    fn wait_for<T>(&self, what: &str, mut seen: impl FnMut(&str) -> Option<T>) -> T {
        let deadline = Instant::now() + Duration::from_secs(120);
        loop {
            let labels = self.labels();
            if let Some(found) = seen(&labels) {
                return found;
            }
            assert!(Instant::now() < deadline, "the editor never showed {what}, but:\n{labels}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    fn places(labels: &str, label: &str) -> Vec<Point> {
        let place = |line: &str| {
            let [x, y, rest] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else { return None };
            (rest == label).then(|| [x, y].map(|it| it.parse().unwrap()))
        };
        labels.lines().filter_map(place).collect()
    }

    /// The leftmost with this label, once it has come to rest.
    #[track_caller]
    fn find(&self, label: &str) -> Point {
        let mut before = None;
        self.wait_for(label, |labels| {
            let now = Self::places(labels, label).into_iter().min();
            now.filter(|_| std::mem::replace(&mut before, now) == now)
        })
    }

    #[track_caller]
    fn expect_count(&self, label: &str, count: usize) {
        self.wait_for(&format!("{count} of {label}"), |labels| {
            (Self::places(labels, label).len() == count).then_some(())
        });
    }

    /// Waits for two frames that began afterwards, so that the editor has answered.
    fn xdotool(&self, arguments: &[&str]) {
        let frame = |labels: &str| labels.lines().next()?.parse::<u64>().ok();
        self.screen.xdotool(arguments);
        let before = frame(&self.labels());
        self.wait_for("new frames", |labels| {
            self.screen.xdotool(&["mousemove_relative", "1", "0", "mousemove_relative", "--", "-1", "0"]);
            (frame(labels)? > before? + 2).then_some(())
        });
    }

    fn point_at(&self, [x, y]: Point) {
        self.xdotool(&["mousemove", &x.to_string(), &y.to_string()]);
    }

    #[track_caller]
    fn click(&self, label: &str) {
        self.point_at(self.find(label));
        self.xdotool(&["click", "1"]);
    }

    fn drag(&self, from: Point, to: Point) {
        self.point_at(from);
        self.xdotool(&["mousedown", "1"]);
        self.point_at([from[0] + 12, from[1]]);
        self.point_at(to);
        self.xdotool(&["mouseup", "1"]);
    }

    fn press(&self, keys: &str) {
        self.xdotool(&["key", keys]);
    }
}

const SQUARE: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" width="100" height="100"><rect width="100" height="100" fill="gold"/></svg>"#;
const SWIM: &str = r#"local Swim = {}
function Swim:start() print("swimming") end
function Swim:update(dt)
    self.entity.Transform.position += vector.create(dt, 0, 0)
    if input.arrows().y > 0 then print("heard the key") end
end
return Swim"#;

#[test]
fn a_level_is_built_with_the_mouse_and_keys_and_then_runs() {
    let sandbox = Sandbox::new();
    sandbox.write("wigeon.toml", "start_scene = \"main.scene.json\"\n");
    sandbox.write("assets/main.scene.json", r#"{ "format": 1, "entities": [{ "id": "pond", "name": "Pond", "components": { "Transform": { "position": [0, -3, 0] } } }] }"#);
    sandbox.write("assets/duck.svg", SQUARE).write("assets/swim.luau", SWIM);
    let mut designer = Designer::open(&sandbox);

    let [x, y] = designer.find("Viewport");
    designer.drag(designer.find("duck.svg"), [x, y]);
    designer.click("Add component");
    designer.xdotool(&["type", "Collider2d"]);
    designer.press("Return");
    designer.find("Collider 2D section");
    designer.drag(designer.find("swim.luau"), [x + 3, y + 3]);
    designer.drag(designer.find("Duck"), designer.find("Pond"));

    designer.click("Duck");
    designer.press("ctrl+c");
    for (keys, entities) in [("ctrl+v", 3), ("ctrl+v", 4), ("ctrl+z", 3)] {
        designer.press(keys);
        designer.find(&format!("{entities} entities"));
    }

    designer.click("Console tab");
    designer.press("F5");
    designer.find("Timeline");
    designer.xdotool(&["keydown", "Up"]);
    designer.wait_for("what the script printed", |labels| labels.contains("heard the key").then_some(()));
    designer.xdotool(&["keyup", "Up"]);
    designer.click("Stop");
    designer.expect_count("Scene main (unsaved)", 1);
    designer.press("ctrl+s");
    designer.expect_count("Scene main (unsaved)", 0);
    designer.screen.xdotool(&["key", "ctrl+q"]);
    assert!(designer.editor.0.wait().unwrap().success());

    let ran = sandbox
        .expect(0, &["run", "--headless", "--backend", "null", "--frames", "60", "--save-scene", "end.json"]);
    assert_eq!(ran.stdout, "swimming\nswimming\n");
    let end: Value = serde_json::from_str(&sandbox.read("end.json")).unwrap();
    let [_, ducks @ ..] = &end["entities"].as_array().unwrap()[..] else { panic!("{end}") };
    assert_eq!(ducks.len(), 2);
    for duck in ducks {
        let components = &duck["components"];
        assert_eq!((&duck["parent"], &components["Sprite"]["texture"]), (&"pond".into(), &"duck.svg".into()));
        assert!(components["Collider2d"].is_object(), "{duck}");
        // Dropped on the origin, which is 3 m above the pond, and a second's swim from there.
        let [x, y] = [0, 1].map(|axis| components["Transform"]["position"][axis].as_f64().unwrap());
        assert!((x - 1.0).abs() < 0.1 && (y - 3.0).abs() < 0.1, "{duck}");
    }
}

#[test]
fn what_is_pasted_from_another_editor_outlives_a_kill() {
    let [pond, marsh] =
        [r#"{ "id": "duck", "components": { "Quacker": { "volume": 11 } } }"#, ""].map(|entities| {
            let sandbox = Sandbox::new();
            sandbox.write("wigeon.toml", "start_scene = \"main.scene.json\"\n");
            sandbox
                .write("assets/main.scene.json", format!(r#"{{ "format": 1, "entities": [{entities}] }}"#));
            sandbox
        });
    let first = Designer::open(&pond);
    first.click("duck");
    first.press("ctrl+c");

    let second = first.open_beside(&marsh);
    second.press("ctrl+v");
    second.find("volume: 11");
    drop(second);

    let third = first.open_beside(&marsh);
    third.click("Recover");
    third.find("Scene main (unsaved)");
    third.press("ctrl+s");
    third.expect_count("Scene main (unsaved)", 0);
    assert!(marsh.read("assets/main.scene.json").contains("\"volume\": 11"));
}

#[test]
fn a_renamed_asset_is_not_left_in_the_console_as_missing() {
    let sandbox = Sandbox::new();
    sandbox.write("wigeon.toml", "start_scene = \"main.scene.json\"\n");
    let duck = r#"{ "id": "duck", "components": { "Sprite": { "texture": "duck.svg" } } }"#;
    sandbox.write("assets/main.scene.json", format!(r#"{{ "format": 1, "entities": [{duck}] }}"#));
    sandbox.write("assets/duck.svg", SQUARE);
    let designer = Designer::open(&sandbox);
    designer.click("duck.svg");
    designer.press("F2");
    designer.find("OK");
    designer.xdotool(&["type", "goose"]);
    designer.press("Return");
    designer.find("goose.svg");
    designer.click("Console tab");
    designer.find("main.scene.json: mended");
    designer.wait_for("a console without errors", |labels| (!labels.contains("is missing")).then_some(()));
}
