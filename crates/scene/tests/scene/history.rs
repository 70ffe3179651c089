//! Undo, redo and the unsaved mark.

use wigeon_scene::{Edit, History};

use crate::support::{COIN, Project, document, set};

#[test]
fn a_gesture_is_one_step() {
    let (mut history, mut library) = (History::new(document(COIN)), Project::new().library());
    let start = history.document().to_bytes();
    history.begin_gesture("Drag");
    for x in 1..50 {
        history.apply("Move", set("coin", "Transform.position.x", &x.to_string()), &mut library).unwrap();
    }
    history.apply("Delete", Edit::Delete { entity: "glow".into() }, &mut library).unwrap();
    history.end_gesture();
    let dragged = history.document().to_bytes();
    assert!(history.done().eq(["Drag"]));

    assert!(history.undo() && !history.undo() && history.undone().eq(["Drag"]));
    assert_eq!(history.document().to_bytes(), start);
    assert!(history.redo() && !history.redo());
    assert_eq!(history.document().to_bytes(), dragged);

    history.begin_gesture("Slip");
    history.apply("Delete", Edit::Delete { entity: "coin".into() }, &mut library).unwrap();
    history.cancel_gesture();
    assert_eq!((history.document().to_bytes(), history.done().count()), (dragged, 1));
}

#[test]
fn setting_a_value_to_itself_is_no_step_and_leaves_the_scene_saved() {
    let mut history = History::new(document(COIN));
    history.apply("Set", set("coin", "Sprite.layer", "2.0"), &mut Project::new().library()).unwrap();
    assert!(history.done().count() == 0 && !history.has_unsaved_changes());
}

#[test]
fn the_unsaved_mark_follows_saves_undo_and_failures() {
    let (mut history, mut library) = (History::new(document(COIN)), Project::new().library());
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("coin.scene.json");
    history.apply("Set", set("coin", "Sprite.layer", "3"), &mut library).unwrap();
    history.save(&file).unwrap();
    assert!(!history.has_unsaved_changes());
    assert!(history.undo() && history.has_unsaved_changes());
    assert!(history.redo() && !history.has_unsaved_changes());

    history.undo();
    history.apply("Set", set("coin", "Sprite.layer", "4"), &mut library).unwrap();
    assert!(history.save(file.join("not a folder")).is_err() && history.has_unsaved_changes());
    assert!(std::fs::read_to_string(&file).unwrap().contains("\"layer\": 3"));
}
