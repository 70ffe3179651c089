use std::fs;

use wigeon_core::Errors;
use wigeon_core::data::parse_toml;
use wigeon_core::input::{Bindings, Input, InputEvent, InputSettings, Key, Rebinds};
use wigeon_core::reflect::{NoLinks, from_value, to_value};

const SETTINGS: &str = r#"
dead_zone = 0.3

[actions]
jump = ["Space", "pad_a"]
run = "shift"
slot = [1, "2", "-", "Page Up"]
cheat = []

[axes]
move = ["WASD", "left_stick", { up = "space" }]
lean = { left = "q", right = ["e", "right_bumper"] }
"#;

fn settings(text: &str) -> Result<InputSettings, Errors> {
    parse_toml(text.as_bytes())?.read()
}

fn defaults() -> Bindings {
    settings(SETTINGS).unwrap().bindings()
}

fn rebind(action: &str, keys: &[Key]) -> InputEvent {
    InputEvent::Rebind { action: action.into(), keys: keys.into() }
}

#[test]
fn every_key_is_read_back_from_its_name() {
    for &key in Key::ALL {
        assert_eq!(key.to_string().parse(), Ok(key));
        assert_eq!(format!("{key:?}").parse(), Ok(key));
    }
}

#[test]
fn the_table_is_read_as_people_type_it_and_survives_being_written() {
    let bindings = defaults();
    let keys = |name| bindings.action(name).unwrap().keys.clone();
    assert_eq!(bindings.dead_zone, 0.3);
    assert_eq!(keys("jump"), [Key::Space, Key::PadSouth]);
    assert_eq!(keys("run"), [Key::LeftShift, Key::RightShift]);
    assert_eq!(keys("slot"), [Key::Digit1, Key::Digit2, Key::Minus, Key::PageUp]);
    assert_eq!(keys("cheat"), []);
    assert_eq!(keys("move.up"), [Key::W, Key::LeftStickUp, Key::Space]);
    assert_eq!(bindings.axis("lean").unwrap().map(|side| side.is_some()), [true, true, false, false]);

    let written = to_value(&settings(SETTINGS).unwrap(), &NoLinks);
    assert_eq!(from_value::<InputSettings>(&written, &NoLinks).unwrap().bindings(), bindings);
}

#[test]
fn a_mistake_in_the_table_gets_its_line_and_a_fix() {
    for (text, fix) in [
        ("[actions]\njump = 'spcae'", "did you mean `space`?"),
        ("[actions]\njump = true", "in quotes"),
        ("[actions]\nmove = 'wasd'", "[input.axes]"),
        ("[actions]\nsave = 'ctrl+s'", "test for both"),
        ("[axes]\nmove = 'left_stik'", "did you mean `left_stick`?"),
        ("[axes]\nmove = ['a', 'd']", "{ left = "),
        ("[axes]\nmove = []", "{ left = "),
        ("[axes]\nmove = { rihgt = 'd' }", "did you mean `right`?"),
        ("\ndead_zone = 15", "from 0 to 0.9"),
    ] {
        let message = settings(text).unwrap_err().to_string();
        assert!(message.contains("line 2") && message.contains(fix), "{message}");
    }
}

#[test]
fn rebinds_are_remembered_until_they_match_the_defaults_again() {
    let home = tempfile::tempdir().unwrap();
    let folder = home.path().join("pond");
    let (mut rebinds, outcome) = Rebinds::open(&folder);
    outcome.unwrap();
    rebinds.remember(&[InputEvent::Down(Key::A)], &defaults()).unwrap();
    assert!(!folder.exists());
    rebinds.remember(&[rebind("jump", &[Key::J]), rebind("from_a_mod", &[Key::M])], &defaults()).unwrap();

    let (mut rebinds, _) = Rebinds::open(&folder);
    let mut input = Input::new(defaults());
    input.advance(rebinds.events().chain([InputEvent::Down(Key::J)]));
    assert!(input.pressed("jump"));

    rebinds.remember(&[rebind("jump", &[Key::Space, Key::PadSouth])], &defaults()).unwrap();
    assert_eq!(Rebinds::open(&folder).0.events().collect::<Vec<_>>(), [rebind("from_a_mod", &[Key::M])]);
}

#[test]
fn an_unreadable_rebinds_file_is_reported_and_kept_aside() {
    let huge = " ".repeat(2 << 20);
    for (text, cause) in
        [(r#"{ "actions": { "ju"#, "input.json:1:"), (r#"{ "format": 2 }"#, "format 2"), (&huge, "1 MiB")]
    {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("input.json"), text).unwrap();
        let (mut rebinds, outcome) = Rebinds::open(folder.path());
        let message = outcome.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");

        rebinds.remember(&[rebind("jump", &[Key::J])], &defaults()).unwrap();
        assert_eq!(fs::read_to_string(folder.path().join("input.json.damaged")).unwrap(), text);
        assert_eq!(Rebinds::open(folder.path()).0.events().count(), 1);
    }
}
