use wigeon_assets::{Change, EventCursor, Status, Vfs};

use crate::handles::changes;
use crate::support::{Gate, Note, assert_says, memory, note, pack, path, store, text};

#[test]
fn a_change_is_swapped_in_under_existing_handles() {
    let gate = Gate::new(&[("a", "one"), ("b", "same")]);
    let assets = store(gate.clone(), 0);
    let [a, _b] = ["a", "b"].map(|at| assets.load::<Note>(at).unwrap());
    let mut cursor = EventCursor::default();
    changes(&assets, &mut cursor);

    gate.files.insert(path("a"), note("two"));
    gate.files.insert(path("b"), note("same"));
    assert_eq!(text(&assets, &a).unwrap(), "one");
    assets.update();
    assert_eq!(text(&assets, &a).unwrap(), "two");
    assert_eq!(changes(&assets, &mut cursor), [("a".into(), Change::Reloaded)]);
    assert_eq!(gate.reads(), ["a", "b", "a"]);
}

#[test]
fn a_broken_or_deleted_file_keeps_the_last_good_version_and_is_reported_once() {
    let files = memory("game", &[("a", "good")]);
    let assets = store(files.clone(), 0);
    let a = assets.load::<Note>("a").unwrap();
    let after = |change: &dyn Fn()| {
        change();
        for frame in 0..3 {
            files.insert(path("other"), note(&frame.to_string()));
            assets.update();
        }
        (text(&assets, &a).unwrap(), assets.error_count())
    };
    assert_eq!(after(&|| files.insert(path("a"), note("broken"))), ("good".into(), 1));
    assert_eq!(after(&|| files.insert(path("a"), note("broken still"))), ("good".into(), 1));
    assert_eq!(after(&|| files.insert(path("a"), note("mended"))), ("mended".into(), 1));
    assert_eq!(after(&|| files.insert(path("a"), note("broken"))), ("mended".into(), 2));
    assert_eq!(after(&|| files.remove(&path("a"))), ("mended".into(), 3));
    assert_says(&assets.errors()[0], &["a: the note is broken; mend it"]);
}

#[test]
fn a_missing_asset_appears_when_its_file_does() {
    let files = memory("game", &[]);
    let (assets, mut cursor) = (store(files.clone(), 0), EventCursor::default());
    let a = assets.request::<Note>("a");
    assets.update();
    assert_eq!(changes(&assets, &mut cursor), [("a".into(), Change::Failed)]);
    files.insert(path("a"), note("here"));
    assets.update();
    assert_eq!((assets.status(&a), assets.error(&a)), (Status::Ready, None));
    assert_eq!(changes(&assets, &mut cursor), [("a".into(), Change::Loaded)]);
}

#[test]
fn a_change_during_a_load_is_not_lost() {
    let gate = Gate::new(&[("slow", "stale")]);
    let assets = store(gate.clone(), 1);
    let slow = assets.request::<Note>("slow");
    gate.wait_for_read_of("slow");
    gate.files.insert(path("slow"), note("fresh"));
    assets.update();
    gate.open();
    assets.wait(&slow).unwrap();
    assert_eq!(text(&assets, &slow).unwrap(), "fresh");
}

#[test]
fn a_reload_waits_for_its_new_dependencies_and_lets_the_old_ones_go() {
    let gate = Gate::new(&[("level", "+old"), ("old", ""), ("slow", "")]);
    let assets = store(gate.clone(), 1);
    let level = assets.load::<Note>("level").unwrap();
    gate.files.insert(path("level"), note("+slow"));
    assets.update();
    gate.wait_for_read_of("slow");
    assets.update();
    assert_eq!(text(&assets, &level).unwrap(), "+old");
    gate.open();
    assets.wait_for_all();
    assets.update();
    assert_eq!((text(&assets, &level).unwrap().as_str(), assets.loaded_count()), ("+slow", 2));
}

#[test]
fn an_asset_moved_while_in_use_goes_on_reloading() {
    let files = memory("game", &[("old", "one")]);
    let assets = store(files.clone(), 0);
    let handle = assets.load::<Note>("old").unwrap();
    files.insert(path("new"), note("two"));
    files.insert_moved(path("old"), path("new"));
    assets.update();
    assert_eq!((text(&assets, &handle).unwrap().as_str(), assets.error_count()), ("two", 0));
}

#[test]
fn mounting_while_running_reloads_what_it_overrides_and_unmounting_restores_it() {
    let assets = store(pack("game.pak", &[("a", "game"), ("b", "game")]), 2);
    let handles = ["a", "b"].map(|at| assets.load::<Note>(at).unwrap());
    let mut cursor = EventCursor::default();
    changes(&assets, &mut cursor);
    let settled = || {
        assets.wait_for_all();
        handles.each_ref().map(|handle| text(&assets, handle).unwrap())
    };
    let mounted = assets.vfs().mount(memory("mod", &[("a", "mod")]), Vfs::MODS);
    assert_eq!(settled(), ["mod", "game"]);
    assert_eq!(changes(&assets, &mut cursor), [("a".into(), Change::Reloaded)]);
    assets.vfs().unmount(mounted);
    assert_eq!(settled(), ["game", "game"]);
}
