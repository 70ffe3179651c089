//! The local cache: damage, sharing between cooks, and its size limit.

use std::fs;
use std::path::Path;

use wigeon_assets::Vfs;
use wigeon_cook::CookDesc;

use crate::support::{TestProject, assert_mentions, explained, files_in, noise, text_in};

fn cooked_project() -> TestProject {
    let project = TestProject::new(&[("a.txt", "the first text"), ("b.txt", "the second text")]);
    project.cook();
    project
}

fn overwrite(file: &Path, old: &str, new: &str) {
    let mut bytes = fs::read(file).unwrap();
    let at = bytes.windows(old.len()).position(|window| window == old.as_bytes()).unwrap();
    bytes[at..at + new.len()].copy_from_slice(new.as_bytes());
    fs::write(file, bytes).unwrap();
}

#[test]
fn an_altered_result_is_cooked_again_and_its_neighbours_are_not() {
    let project = cooked_project();
    overwrite(&project.segments()[0], "second", "SECOND");
    assert_eq!(explained(&project.cook()), ["b.txt: its cached result was damaged"]);
    assert_eq!(project.cook().cooked.len(), 0);
    project.assert_equals_clean_cook();
}

#[test]
fn deleted_results_are_cooked_again() {
    let project = cooked_project();
    fs::remove_file(&project.segments()[0]).unwrap();
    assert_eq!(
        explained(&project.cook()),
        ["a.txt", "b.txt"].map(|path| format!("{path}: its cached result was damaged"))
    );
}

#[test]
fn every_file_of_the_cache_may_be_cut_short_anywhere() {
    let project = cooked_project();
    let good = project.pack_bytes();
    for name in ["index", "00000001.cooked"] {
        let file = project.root().join(".wigeon/cache").join(name);
        for len in (0..file.metadata().unwrap().len()).step_by(23) {
            fs::File::options().write(true).open(&file).unwrap().set_len(len).unwrap();
            fs::remove_file(project.pack_path()).unwrap();
            assert!(project.cook().failed.is_empty());
            assert!(project.pack_bytes() == good, "{name} cut to {len}");
        }
    }
}

#[test]
fn a_cache_full_of_noise_and_folders_heals() {
    let project = cooked_project();
    let files = files_in(&project.root().join(".wigeon"));
    files.iter().for_each(|file| fs::write(file, noise(1, 500)).unwrap());
    assert_eq!(project.cook().cooked.len(), 2);
    for file in files_in(&project.root().join(".wigeon/cache")) {
        fs::remove_file(&file).unwrap();
        fs::create_dir(&file).unwrap();
    }
    assert_eq!(project.cook().cooked.len(), 2);
    project.assert_equals_clean_cook();
}

#[test]
fn damage_after_the_cache_was_checked_is_mended_before_the_pack_is_written() {
    let project = cooked_project();
    project.write("c.txt", "new");
    let mut cook = project.cook_for(CookDesc { pack: Some(project.pack_path()), ..CookDesc::default() });
    let mut damage = Some(|| overwrite(&project.segments()[0], "first", "FIRST"));
    let report = cook.run_with(|_| damage.take().into_iter().for_each(|damage| damage())).unwrap();
    assert_eq!(explained(&report), ["a.txt: its cached result was damaged", "c.txt: it is new to the cache"]);
    assert_eq!(report.assets(), 3);
    project.assert_equals_clean_cook();
}

#[test]
fn damage_that_pruning_meets_is_mended() {
    let project = cooked_project();
    project.configure("[cook]\ncache_limit_mib = 1");
    project.write("big.bin", noise(0, 900_000));
    project.cook();
    project.write("big.bin", noise(1, 900_000));
    let mut cook = project.cook_for(CookDesc { pack: Some(project.pack_path()), ..CookDesc::default() });
    let mut damage = Some(|| overwrite(&project.segments()[0], "first", "FIRST"));
    let report = cook.run_with(|_| damage.take().into_iter().for_each(|damage| damage())).unwrap();
    assert_eq!(explained(&report)[0], "a.txt: its cached result was damaged");
    project.assert_equals_clean_cook();
}

#[test]
fn an_index_with_huge_numbers_and_the_right_checksum_heals() {
    let project = cooked_project();
    let index = project.segments()[0].with_file_name("index");
    let mut body = fs::read(&index).unwrap();
    body.truncate(body.len() - 8);
    let (serial, last_length) = (16, body.len() - 8);
    body[serial..][..8].fill(0xff);
    body[last_length..].copy_from_slice(&(1_u64 << 36).to_le_bytes());
    fs::write(index, [&body[..], &xxhash_rust::xxh3::xxh3_64(&body).to_le_bytes()].concat()).unwrap();
    fs::remove_file(project.pack_path()).unwrap();
    assert_eq!(explained(&project.cook()), ["b.txt: its cached result was damaged"]);
}

#[test]
fn a_game_is_never_given_damaged_bytes() {
    let project = cooked_project();
    let (mut cook, vfs) = (project.cook_for(CookDesc::default()), Vfs::new());
    vfs.mount(cook.assets(), Vfs::GAME);
    cook.run().unwrap();
    overwrite(&project.segments()[0], "first", "FIRST");
    assert_mentions(vfs.read(&"a.txt".parse().unwrap()), &["a.txt", "damaged", "cook again"]);
    cook.run().unwrap();
    assert_eq!(text_in(&vfs, "a.txt").unwrap(), "the first text");
}

#[test]
fn cooks_at_the_same_time_share_the_work() {
    let project = TestProject::new(&[]);
    (0..60).for_each(|index| project.write(&format!("{index}.bin"), noise(index, 2000)));
    let cooked: usize = std::thread::scope(|scope| {
        let cooks = [(); 4].map(|()| scope.spawn(|| project.cook().cooked.len()));
        cooks.into_iter().map(|cook| cook.join().unwrap()).sum()
    });
    assert_eq!(cooked, 60);
    project.assert_equals_clean_cook();
}

fn cache_size(project: &TestProject) -> u64 {
    project.segments().iter().map(|file| file.metadata().unwrap().len()).sum()
}

#[test]
fn the_cache_stays_within_its_limit_and_keeps_the_latest_results() {
    let project = TestProject::new(&[("kept.txt", "kept")]);
    project.configure("[cook]\ncache_limit_mib = 1");
    let (mut game, vfs) = (project.cook_for(CookDesc::default()), Vfs::new());
    vfs.mount(game.assets(), Vfs::GAME);
    game.run().unwrap();

    for version in 0..12 {
        project.write("big.bin", noise(version, 200_000));
        assert_eq!(project.cook().cooked.len(), 1);
        assert!(cache_size(&project) <= 1 << 20);
    }
    project.write("big.bin", noise(10, 200_000));
    assert_eq!(project.cook().cooked.len(), 0);
    project.write("big.bin", noise(0, 200_000));
    assert_eq!(project.cook().cooked.len(), 1);
    project.assert_equals_clean_cook();
    assert_eq!(text_in(&vfs, "kept.txt").unwrap(), "kept", "a running game outlives the pruning");
}

#[test]
fn results_in_use_are_kept_whatever_the_limit() {
    let project = TestProject::new(&[]);
    project.configure("[cook]\ncache_limit_mib = 0");
    for version in 0..3 {
        project.write("big.bin", noise(version, 100_000));
        project.cook();
    }
    assert!(cache_size(&project) < 101_000);
    assert_eq!(project.cook().cooked.len(), 0);
}

#[test]
fn the_half_written_pack_of_a_killed_cook_is_cleared_away() {
    let project = cooked_project();
    project.write("../build/.game.pak.12345-0.tmp", "half");
    project.write("../build/.game.pak.mine.tmp", "not the cook's");
    project.write("a.txt", "edited");
    project.cook();
    let names: Vec<_> = files_in(&project.root().join("build"))
        .iter()
        .map(|file| file.file_name().unwrap().to_owned())
        .collect();
    assert_eq!(names, [".game.pak.mine.tmp", "game.pak"]);
}

/// Permissions do not bind an administrator, but a folder in the lock's place does.
fn make_read_only(project: &TestProject) {
    let lock = project.root().join(".wigeon/lock");
    fs::remove_file(&lock).unwrap();
    fs::create_dir(&lock).unwrap();
}

#[test]
fn a_cache_that_cannot_be_written_is_still_read_and_is_left_as_it_is() {
    let project = cooked_project();
    make_read_only(&project);
    let contents = || {
        files_in(&project.root().join(".wigeon"))
            .iter()
            .map(|file| fs::read(file).unwrap())
            .collect::<Vec<_>>()
    };
    let before = contents();
    let (mut cook, vfs) = (project.cook_for(CookDesc::default()), Vfs::new());
    vfs.mount(cook.assets(), Vfs::GAME);
    let report = cook.run().unwrap();
    assert_eq!((report.cached, report.warnings.len()), (2, 0));

    for path in ["a.txt", "c.txt"] {
        project.write(path, "edited");
        let report = cook.run().unwrap();
        assert_eq!((report.cooked.len(), text_in(&vfs, path).unwrap().as_str()), (1, "edited"));
        assert_mentions(report.warnings, &["the cache cannot be written"]);
    }
    assert_eq!(text_in(&vfs, "b.txt").unwrap(), "the second text");
    assert_eq!(project.cook().cooked.len(), 2);
    project.assert_equals_clean_cook();
    assert!(contents() == before);
}

#[test]
fn damage_in_a_cache_that_cannot_be_written_is_passed_by() {
    let project = cooked_project();
    make_read_only(&project);
    overwrite(&project.segments()[0], "second", "SECOND");
    assert_eq!(explained(&project.cook()), ["b.txt: its cached result was damaged"]);
    project.assert_equals_clean_cook();
}

#[test]
fn a_project_cooks_where_no_cache_can_be_made() {
    let project = TestProject::new(&[("a.txt", "text"), ("../.wigeon", "in the way")]);
    assert_mentions(project.cook().warnings, &["the cache cannot be written"]);
    assert_eq!(project.packed("a.txt").unwrap(), "text");
}
