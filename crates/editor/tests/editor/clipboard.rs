use egui::{Event, Key, Modifiers, OutputCommand};

use crate::support::Rig;

const FAMILY: &str = r#"
    { "id": "pond" },
    { "id": "duck", "components": { "Quacker": { "volume": 11 }, "Script": { "fields": { "young": { "$entity": "chick" }, "home": { "$entity": "pond" } } } } },
    { "id": "chick", "parent": "duck" }"#;

fn take(rig: &mut Rig, event: Event) -> String {
    rig.ui.event(event);
    rig.ui.step();
    let copied = rig.ui.output().platform_output.commands.iter().find_map(|command| match command {
        OutputCommand::CopyText(text) => Some(text.clone()),
        _ => None,
    });
    copied.expect("something is copied")
}

fn paste(rig: &mut Rig, text: &str) {
    rig.ui.event(Event::Paste(text.into()));
    rig.settle();
}

fn selected_id(rig: &Rig) -> String {
    rig.workspace().id_of(rig.workspace().selection().primary().unwrap()).unwrap()
}

#[test]
fn a_copy_pastes_in_another_editor_with_new_ids_and_unknown_components() {
    let (mut from, mut to) = (Rig::with_scene(FAMILY), Rig::with_scene(FAMILY));
    from.click("duck");
    paste(&mut to, &take(&mut from, Event::Copy));
    let copy = selected_id(&to);
    let chick = &to.workspace().scene().document().children(Some(&copy)).next().unwrap().id;
    assert!(copy != "duck" && chick != "chick");
    assert_eq!(to.field(&copy, "Quacker.volume"), "11");
    assert_eq!(
        to.field(&copy, "Script.fields"),
        format!(r#"{{"home": {{"$entity": "pond"}}, "young": {{"$entity": "{chick}"}}}}"#)
    );
}

#[test]
fn cut_paste_and_duplicate_are_one_step_each() {
    let mut rig = Rig::with_scene(FAMILY);
    let before = rig.text();
    rig.select(&["duck", "chick"]);
    let cut = take(&mut rig, Event::Cut);
    assert_eq!(rig.workspace().world().len(), 1);
    paste(&mut rig, &cut);
    rig.press(Modifiers::COMMAND, Key::D);
    assert_eq!(rig.workspace().world().len(), 5);
    (0..3).for_each(|_| rig.undo());
    assert_eq!(rig.text(), before);
}

#[test]
fn foreign_text_changes_nothing() {
    let mut rig = Rig::with_scene(FAMILY);
    for text in [
        "",
        "quack",
        "{}",
        "[1, 2]",
        r#"{"entities": 3}"#,
        r#"{ "format": 99, "entities": [{ "id": "a" }] }"#,
    ] {
        paste(&mut rig, text);
        assert!(!rig.workspace().scene().is_unsaved(), "{text}");
    }
    assert!(rig.says("the clipboard holds no entities"));
}
