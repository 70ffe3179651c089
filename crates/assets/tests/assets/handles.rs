use std::sync::Arc;

use wigeon_assets::kinds::Blob;
use wigeon_assets::{AnyHandle, Assets, Change, Cooked, EventCursor, Handle, Status};
use wigeon_core::Reflect;
use wigeon_core::data::Value;
use wigeon_core::reflect::{Kind, NoLinks, from_value, to_value};

use crate::support::{Note, assert_says, memory, note, path, store, text};

pub(crate) fn changes(assets: &Assets, cursor: &mut EventCursor) -> Vec<(String, Change)> {
    let name = |path: Option<_>| path.as_ref().map_or(String::new(), ToString::to_string);
    assets.events(cursor).map(|event| (name(event.path), event.change)).collect()
}

#[test]
fn loading_twice_gives_the_same_asset() {
    let assets = store(memory("game", &[("a", "one")]), 1);
    let (first, second) = (assets.load::<Note>("a").unwrap(), assets.load::<Note>("./a").unwrap());
    assert_eq!(first, second);
    assert!(Arc::ptr_eq(&assets.get(&first).unwrap(), &assets.get_at(second.index()).unwrap()));
}

#[test]
fn the_wrong_type_or_version_is_an_error_that_names_both() {
    let files = memory("game", &[("a", "one")]);
    files.insert(path("old"), Cooked { version: 2, ..note("one") });
    let assets = store(files, 0);
    let right = assets.load::<Note>("a").unwrap();
    assert_says(assets.load::<Blob>("a").unwrap_err(), &["a: ", "note", "blob"]);
    assert_says(
        assets.load::<Note>("old").unwrap_err(),
        &["old: ", "version 2", "version 3", "cook it again"],
    );
    assert_eq!(assets.status(&right), Status::Ready);
    assert_eq!(assets.error_count(), 0, "errors that were returned are not also reported");
}

#[test]
fn unloading_makes_old_handles_find_nothing() {
    let assets = store(memory("game", &[("a", "one")]), 0);
    let old = assets.load::<Note>("a").unwrap();
    assets.unload(&old);
    let new = assets.load::<Note>("a").unwrap();
    assert_eq!((text(&assets, &old), assets.status(&old)), (None, Status::Failed));
    assert_ne!(old.index(), new.index());
    drop(old);
    assets.update();
    assert_eq!(assets.load::<Note>("a").unwrap(), new);
}

#[test]
fn unused_assets_leave_memory_with_their_dependencies() {
    let assets = store(memory("game", &[("level", "+a +b"), ("a", "+c"), ("b", ""), ("c", "")]), 1);
    let level = assets.load::<Note>("level").unwrap();
    let value = Arc::downgrade(&assets.get(&level).unwrap());
    let _kept = assets.load::<Note>("b").unwrap();
    let mut cursor = EventCursor::default();
    assert_eq!(changes(&assets, &mut cursor).len(), 4);

    drop(level);
    assets.update();
    assert_eq!((assets.loaded_count(), value.strong_count()), (1, 0));
    assert_eq!(changes(&assets, &mut cursor), ["level", "a", "c"].map(|at| (at.into(), Change::Unloaded)));
    assert!(assets.load::<Note>("c").unwrap().index() < 6, "indices are used again");
}

#[test]
fn an_asset_dropped_and_wanted_again_within_a_frame_stays() {
    let assets = store(memory("game", &[("a", "one")]), 0);
    let value = assets.get(&assets.load::<Note>("a").unwrap()).unwrap();
    let again = assets.request::<Note>("a");
    assets.update();
    assert!(Arc::ptr_eq(&value, &assets.get(&again).unwrap()));
}

#[test]
fn assets_made_in_code_have_handles_and_events_too() {
    let (assets, mut cursor) = (store(memory("game", &[]), 0), EventCursor::default());
    assert_eq!(changes(&assets, &mut cursor), []);
    let handle = assets.add(Note::default());
    assets.replace(&handle, Note { text: "new".into(), ..Default::default() });
    assert_eq!((text(&assets, &handle).unwrap().as_str(), handle.path()), ("new", None));
    drop(handle);
    assets.update();
    let expected = [Change::Loaded, Change::Reloaded, Change::Unloaded].map(|change| (String::new(), change));
    assert_eq!(changes(&assets, &mut cursor), expected);
}

#[test]
fn a_handle_or_cursor_from_another_store_is_not_mistaken() {
    let [ours, theirs] = ["ours", "theirs"].map(|text| store(memory("game", &[("a", text)]), 0));
    let (_own, foreign) = (ours.load::<Note>("a").unwrap(), theirs.load::<Note>("a").unwrap());
    assert_eq!(text(&ours, &foreign), None);
    let mut cursor = EventCursor::default();
    assert_eq!(changes(&theirs, &mut cursor), changes(&ours, &mut cursor));
}

#[test]
fn a_missing_asset_is_reported_once_and_keeps_its_path() {
    let assets = store(memory("game", &[]), 1);
    for _ in 0..3 {
        let handles = [assets.request::<Note>("gone.png"), assets.request("/abs/gone.png")];
        assets.wait_for_all();
        assert_eq!(handles.each_ref().map(|handle| assets.status(handle)), [Status::Failed; 2]);
        assert_eq!(handles[0].path().unwrap(), &"gone.png");
        drop(handles);
        assets.update();
    }
    assert_eq!(assets.error_count(), 2);
    assert_says(&assets.errors()[1], &["gone.png", "missing"]);
}

#[derive(Reflect, Default)]
struct Sign {
    front: Handle<Note>,
    back: Handle<Note>,
}

#[test]
fn a_handle_field_is_a_path_in_files_with_or_without_a_store() {
    let assets = store(memory("game", &[("a", "one")]), 0);
    let data = Value::map([("front", "a".into()), ("back", Value::Null)]);
    let live: Sign = from_value(&data, &assets).unwrap();
    assets.update();
    assert_eq!(text(&assets, &live.front).unwrap(), "one");
    assert_eq!((assets.status(&live.back), live.back.index()), (Status::Empty, AnyHandle::EMPTY_INDEX));

    let detached: Sign = from_value(&data, &NoLinks).unwrap();
    assert_eq!(detached.front.index(), AnyHandle::DETACHED_INDEX);
    assert_eq!([to_value(&live, &NoLinks), to_value(&detached, &NoLinks)], [data.clone(), data]);
    assert!(from_value::<Sign>(&Value::map([("front", "../a".into())]), &assets).is_err());
    assert!(matches!(Handle::<Note>::type_info().kind, Kind::Asset("note")));
}
