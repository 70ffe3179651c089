use std::sync::Arc;

use wigeon_assets::kinds::Blob;
use wigeon_assets::{Assets, Cooked, Handle, Priority, Progress, Status};
use wigeon_core::math::Rng;

use crate::support::{Gate, Note, assert_says, memory, note, path, store, text};

/// A store whose one thread is stuck reading `slow`.
fn held_up(notes: &[(&str, &str)]) -> (Arc<Gate>, Assets, Handle<Note>) {
    let gate = Gate::new(notes);
    gate.files.insert(path("slow"), note(""));
    gate.files.insert(path("last"), note(""));
    let assets = store(gate.clone(), 1);
    let slow = assets.request("slow");
    gate.wait_for_read_of("slow");
    (gate, assets, slow)
}

/// Lets the thread go, and returns once it has ended every other job.
fn run_dry(gate: &Gate, assets: &Assets) {
    let _last = assets.request_with::<Note>("last", Priority::Low);
    gate.open();
    gate.wait_for_read_of("last");
}

#[test]
fn a_finished_load_shows_only_after_update() {
    let (gate, assets, slow) = held_up(&[]);
    assets.update();
    run_dry(&gate, &assets);
    assert_eq!((assets.status(&slow), text(&assets, &slow)), (Status::Loading, None));
    assets.update();
    assert_eq!(assets.status(&slow), Status::Ready);
}

#[test]
fn loads_go_by_priority_which_dependencies_inherit() {
    let (gate, assets, _slow) =
        held_up(&[("low", ""), ("raised", ""), ("normal", ""), ("high", "+dep"), ("dep", "")]);
    let (low, normal, high) = (Priority::Low, Priority::Normal, Priority::High);
    let asked = [("low", low), ("raised", low), ("normal", normal), ("high", high), ("raised", normal)];
    let _handles = asked.map(|(at, priority)| assets.request_with::<Note>(at, priority));
    run_dry(&gate, &assets);
    assert_eq!(gate.reads(), ["slow", "high", "dep", "normal", "raised", "low", "last"]);
}

#[test]
fn dropping_the_handle_or_group_cancels_a_load() {
    let (gate, assets, slow) = held_up(&[("a", "one"), ("b", "")]);
    drop(assets.request::<Note>("a"));
    assets.group(Priority::High).request::<Note>("b");
    drop(slow);
    run_dry(&gate, &assets);
    assert_eq!(gate.reads(), ["slow", "last"]);

    let wanted_after_all = assets.load::<Note>("a").unwrap();
    assets.update();
    assert_eq!((text(&assets, &wanted_after_all).unwrap().as_str(), assets.loaded_count()), ("one", 1));
}

#[test]
fn a_load_unloaded_midway_does_not_land_in_its_successors_slot() {
    let (gate, assets, slow) = held_up(&[("a", "one")]);
    let index = slow.index();
    drop(slow);
    assets.update();
    let successor = assets.load::<Note>("a").unwrap();
    run_dry(&gate, &assets);
    assets.update();
    assert_eq!((successor.index(), text(&assets, &successor).unwrap().as_str()), (index, "one"));
}

#[test]
fn an_asset_is_ready_only_with_its_dependencies() {
    let gate =
        Gate::new(&[("level", "+a +prefab"), ("a", ""), ("prefab", "+slow +gone"), ("slow", ""), ("x", "")]);
    let assets = store(gate.clone(), 1);
    let mut group = assets.group(Priority::Normal);
    let level = group.request::<Note>("level");
    gate.wait_for_read_of("slow");
    assets.update();
    assert_eq!(assets.status(&level), Status::Loading);
    assert_eq!(group.progress(), Progress { done: 1, failed: 0, total: 5 });
    assert_eq!(group.progress().fraction(), 0.2);
    assert!(assets.load::<Note>("x").is_ok(), "a blocking load does not queue behind the thread");

    gate.open();
    assert_says(group.wait().unwrap_err(), &["gone", "missing"]);
    assert_eq!(group.progress(), Progress { done: 5, failed: 1, total: 5 });
    assert_eq!(assets.status(&assets.get(&level).unwrap().needs[1]), Status::Ready);
    assert_eq!(assets.error_count(), 1);
}

#[test]
fn waiting_for_a_group_shows_nothing_else() {
    let (gate, assets, slow) = held_up(&[("a", "")]);
    let mut group = assets.group(Priority::Normal);
    let member = group.request::<Note>("a");
    run_dry(&gate, &assets);
    group.wait().unwrap();
    assert_eq!([assets.status(&member), assets.status(&slow)], [Status::Ready, Status::Loading]);
}

#[test]
fn a_preload_takes_the_registered_type_of_its_kind() {
    let files = memory("game", &[("level", "?data ?gone")]);
    files.insert(path("data"), Cooked::new::<Blob>(vec![1]));
    let assets = store(files, 1);
    assets.register::<Blob>();
    let _level = assets.load::<Note>("level").unwrap();
    assets.update();
    assert_eq!(assets.status(&assets.request::<Blob>("data")), Status::Ready);
    assert_eq!(assets.error_count(), 0);
}

#[test]
fn assets_that_need_each_other_load() {
    let assets = store(memory("game", &[("a", "+b +a"), ("b", "+a")]), 0);
    let a = assets.request::<Note>("a");
    assets.update();
    assert_eq!((assets.status(&a), assets.loaded_count()), (Status::Ready, 2));
    assets.unload(&a);
    assets.update();
    assert_eq!(assets.loaded_count(), 0);
}

#[test]
fn with_no_threads_each_update_loads_a_bounded_amount() {
    let files = memory("game", &[]);
    let assets = store(files.clone(), 0);
    let mut group = assets.group(Priority::Normal);
    for number in 0..6 {
        files.insert(path(&format!("n{number}")), Cooked::new::<Blob>(vec![0; 2 << 20]));
        group.request::<Blob>(format!("n{number}"));
    }
    for done in [2, 4, 6] {
        assets.update();
        assert_eq!(group.progress().done, done);
    }
}

#[test]
fn a_large_asset_is_freed_on_the_loading_thread() {
    let (gate, assets, _slow) = held_up(&[("large", &"x".repeat(1 << 20))]);
    let value = Arc::downgrade(&assets.get(&assets.load::<Note>("large").unwrap()).unwrap());
    assets.update();
    assert_eq!((assets.loaded_count(), value.strong_count()), (0, 1));
    run_dry(&gate, &assets);
    assert_eq!(value.strong_count(), 0);
}

#[test]
fn other_work_runs_on_a_loading_thread_if_there_is_one_and_may_panic_there() {
    let runs_here = |assets: Assets| {
        let (sender, thread) = std::sync::mpsc::channel();
        assets.in_background(move || sender.send(std::thread::current().id()).unwrap());
        thread.recv().unwrap() == std::thread::current().id()
    };
    let threaded = store(memory("game", &[]), 1);
    threaded.in_background(|| panic!("in a chore"));
    assert_eq!([threaded, store(memory("game", &[]), 0)].map(runs_here), [false, true]);
}

#[test]
fn a_panicking_decoder_costs_only_its_asset() {
    let assets = store(memory("game", &[("bad", "panic"), ("good", "+bad")]), 1);
    assert!(assets.load::<Note>("good").is_ok());
    assert_says(&assets.errors()[0], &["bad", "panicked"]);
}

#[test]
fn random_use_on_any_number_of_threads_ends_in_the_right_state() {
    const COUNT: usize = 24;
    for (seed, threads) in (0..30).zip([0, 1, 3].into_iter().cycle()) {
        let mut rng = Rng::new(seed);
        let files = memory("game", &[]);
        let mut texts = vec![String::new(); COUNT];
        let mut rewrite = |rng: &mut Rng, number: usize| {
            let needs: String =
                (0..rng.below(3).min(number)).map(|_| format!(" +n{}", rng.below(number))).collect();
            texts[number] = format!("{}{needs}", rng.next_u32());
            files.insert(path(&format!("n{number}")), note(&texts[number]));
        };
        (0..COUNT).for_each(|number| rewrite(&mut rng, number));
        let assets = store(files.clone(), threads);
        let mut held: Vec<(usize, Handle<Note>)> = Vec::new();
        for _ in 0..300 {
            let number = rng.below(COUNT);
            match rng.below(7) {
                0 => held.push((number, assets.load(format!("n{number}")).unwrap())),
                1 => held.push((number, assets.request(format!("n{number}")))),
                2 | 3 if !held.is_empty() => _ = held.swap_remove(rng.below(held.len())),
                4 => rewrite(&mut rng, number),
                _ => assets.update(),
            }
            for ready in held.iter().filter_map(|(_, handle)| assets.get(handle)) {
                assert!(ready.needs.iter().all(|needed| assets.status(needed) == Status::Ready));
            }
        }
        assets.wait_for_all();
        held.iter()
            .for_each(|(number, handle)| assert_eq!(text(&assets, handle).as_ref(), Some(&texts[*number])));
        held.clear();
        // A cancelled load keeps its dependencies until its thread has finished with it.
        let counts = |_| {
            std::thread::sleep(std::time::Duration::from_millis(1));
            assets.update();
            (assets.loaded_count(), assets.pending_count(), assets.error_count())
        };
        assert!((0..30_000).map(counts).any(|counts| counts == (0, 0, 0)), "{:?}", counts(0));
    }
}
