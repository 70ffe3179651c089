//! Shared caches in a folder, and shards.

use std::fs;
use std::path::Path;

use tempfile::TempDir;
use wigeon_cook::{CookDesc, Shard};

use crate::support::{TestProject, assert_mentions, files_in, warnings};

fn through(cache: &Path) -> CookDesc {
    CookDesc { shared_cache: Some(cache.display().to_string()), ..CookDesc::default() }
}

fn project() -> TestProject {
    TestProject::new(&[("a.note", "!include b.txt\n!part p\n!warn careful"), ("b.txt", "b"), ("c.txt", "c")])
}

#[test]
fn a_colleague_fetches_everything_and_gets_the_same_pack() {
    let (cache, mine) = (TempDir::new().unwrap(), project());
    mine.cook_with(through(cache.path()));
    let theirs = mine.checkout();
    let report = theirs.cook_with(through(cache.path()));
    assert_eq!(report.to_string(), "3 assets: 0 cooked, 3 cached (3 from the shared cache), 0 failed");
    assert_eq!(warnings(&report), ["a.note: careful"]);
    assert_eq!(theirs.pack_bytes(), mine.pack_bytes());
}

#[test]
fn a_shared_result_is_used_only_where_all_that_it_read_is_the_same() {
    let (cache, mine) = (TempDir::new().unwrap(), project());
    mine.cook_with(through(cache.path()));
    let theirs = mine.checkout();
    theirs.write("b.txt", "theirs");
    assert_eq!(theirs.cook_with(through(cache.path())).cooked.len(), 2);
    assert_eq!(theirs.packed("a.note").unwrap(), "theirs");
    assert_eq!(mine.checkout().cook_with(through(cache.path())).fetched.len(), 3, "both versions are kept");
}

#[test]
fn results_from_before_a_cache_was_named_are_shared_too() {
    let (cache, mine) = (TempDir::new().unwrap(), project());
    mine.cook();
    mine.configure(&format!("[cook]\nshared_cache = '{}'", cache.path().display()));
    assert_eq!(mine.cook().cooked.len(), 0);
    assert_eq!(mine.checkout().cook().fetched.len(), 3);
}

#[test]
fn corrupt_or_misplaced_objects_are_refused_and_replaced() {
    let (cache, mine) = (TempDir::new().unwrap(), project());
    mine.cook_with(through(cache.path()));
    let files = files_in(cache.path());
    let good: Vec<Vec<u8>> = files.iter().map(|file| fs::read(file).unwrap()).collect();
    let damages: [&dyn Fn(usize) -> Vec<u8>; 3] = [
        &|at| good[at][..good[at].len() / 2].to_vec(),
        &|at| [&[!good[at][0]], &good[at][1..]].concat(),
        &|at| good[(at + 1) % good.len()].clone(),
    ];
    for damage in damages {
        files.iter().enumerate().for_each(|(at, file)| fs::write(file, damage(at)).unwrap());
        let theirs = mine.checkout();
        let report = theirs.cook_with(through(cache.path()));
        assert_eq!((report.cooked.len(), theirs.pack_bytes()), (3, mine.pack_bytes()));
        assert_mentions(warnings(&report), &["3 of the shared cache's objects failed their hash"]);
        assert_eq!(mine.checkout().cook_with(through(cache.path())).fetched.len(), 3);
    }
}

#[test]
fn a_cache_that_cannot_be_used_gives_one_warning() {
    let project = TestProject::new(&[("a.txt", "a"), ("b.txt", "b")]);
    let report = project.cook_with(through(&project.file("a.txt")));
    assert_eq!((report.cooked.len(), report.warnings.len()), (2, 1));
    for address in ["ftp://host/folder", "s3://"] {
        assert_mentions(
            project.cook_for(through(Path::new(address))).run(),
            &[address, "s3://bucket/prefix"],
        );
    }
}

#[test]
fn a_password_in_the_address_is_refused_and_not_repeated() {
    let refusal = project().cook_for(through(Path::new("http://me:hunter2@127.0.0.1/b"))).run().unwrap_err();
    assert_mentions(&refusal, &["AWS_SECRET_ACCESS_KEY"]);
    assert!(!refusal.to_string().contains("hunter2"));
}

#[test]
fn shards_cook_each_asset_once_and_a_last_cook_only_fetches() {
    let (cache, project) = (TempDir::new().unwrap(), project());
    (0..30).for_each(|index| project.write(&format!("{index}.note"), "!include b.txt"));
    let cooked = ["1/3", "2/3", "3/3"].map(|shard| {
        let desc = CookDesc { shard: Some(shard.parse().unwrap()), ..through(cache.path()) };
        project.checkout().cook_for(desc).run().unwrap().cooked.len()
    });
    assert!(cooked.iter().all(|count| *count > 0) && cooked.iter().sum::<usize>() == 33, "{cooked:?}");
    assert_eq!(project.cook_with(through(cache.path())).fetched.len(), 33);
    project.assert_equals_clean_cook();
    for wrong in ["0/3", "4/3", "1/0", "3", "a/b"] {
        assert_mentions(wrong.parse::<Shard>(), &["from 1 to N"]);
    }
}
