use std::path::Path;

use wigeon_assets::{AssetId, AssetKind, AssetPath};
use wigeon_core::math::Rng;

use crate::support::{assert_says, path};

#[test]
fn every_spelling_of_a_path_reduces_to_one() {
    for spelling in ["art/duck.png", "./art//duck.png", "art\\duck.png", "x/../art/./duck.png"] {
        assert_eq!(path(spelling), "art/duck.png");
        assert_eq!(path(spelling).id(), path("art/duck.png").id());
    }
    assert_eq!(path("cafe\u{301}.png"), path("caf\u{e9}.png"));
    assert_ne!(path("Duck.png"), path("duck.png"));
    assert_eq!(path("models/fox.glb#Run").file_name(), "fox.glb#Run");
}

#[test]
fn an_id_never_changes() {
    assert_eq!(path("duck.png").id(), AssetId(xxhash_rust::xxh3::xxh3_64(b"duck.png")));
}

#[test]
fn a_path_that_leaves_the_assets_folder_is_refused() {
    let long = "a".repeat(AssetPath::MAX_LEN + 1);
    for (text, cause) in [
        ("", "names no file"),
        ("a/..", "names no file"),
        ("/home/me/duck.png", "is absolute"),
        ("C:\\art\\duck.png", "is absolute"),
        ("./C:duck.png", "is absolute"),
        ("\\\\server\\duck.png", "is absolute"),
        ("../duck.png", "leads out"),
        ("a/../../duck.png", "leads out"),
        ("du\0ck.png", "control character"),
        (&long, "longer than 1024"),
    ] {
        assert_says(AssetPath::new(text).unwrap_err(), &[cause]);
    }
}

#[test]
fn reducing_a_path_twice_changes_nothing() {
    let pieces = ["a", "B", ".", "..", "/", "/", "\\", "e", "\u{301}", "\u{212a}", ":", " ", "#"];
    let (mut rng, mut accepted) = (Rng::new(1), 0);
    for _ in 0..20_000 {
        let text: String = (0..rng.below(7)).map(|_| *rng.pick(&pieces).unwrap()).collect();
        if let Ok(once) = AssetPath::new(&text) {
            assert_eq!(AssetPath::new(once.as_str()).as_ref(), Ok(&once), "{text:?}");
            assert!(once.as_str().split('/').all(|name| !matches!(name, "" | "." | "..")));
            accepted += 1;
        }
    }
    assert!(accepted > 1000);
}

#[test]
fn absolute_and_relative_files_give_the_same_path() {
    let root = std::env::current_dir().unwrap().join("tests");
    for (root, file) in [
        (root.as_path(), root.join("assets/main.rs").as_path()),
        (&root, Path::new("tests/assets/main.rs")),
        (Path::new("tests"), &root.join("assets/main.rs")),
        (Path::new("./tests/"), Path::new("src/../tests/assets/main.rs")),
    ] {
        assert_eq!(AssetPath::from_file(root, file).unwrap(), "assets/main.rs");
    }
    assert_eq!(AssetPath::from_file(&root, Path::new("tests/not/yet.png")).unwrap(), "not/yet.png");
    assert_says(
        AssetPath::from_file(&root, &root.join("../src/lib.rs")).unwrap_err(),
        &["lib.rs", "not inside"],
    );
}

#[test]
fn a_sibling_is_found_from_the_files_folder() {
    assert_eq!(path("fx/water.wgsl").sibling("../lib/noise.wgsl").unwrap(), "lib/noise.wgsl");
    assert_eq!(path("water.wgsl").sibling("noise.wgsl").unwrap(), "noise.wgsl");
    assert!(path("fx/water.wgsl").sibling("../../noise.wgsl").is_err());
    assert!(path("fx/water.wgsl").sibling("/noise.wgsl").is_err());
}

#[test]
fn a_part_follows_the_last_hash_of_the_files_name() {
    assert_eq!(path("c#/take #2.glb#Run").split_part(), Some((path("c#/take #2.glb"), "Run")));
    assert_eq!(path("c#/fox.glb").split_part(), None);
    assert_eq!([path("fox.glb#Run").whole(), path("fox.glb").whole()], [path("fox.glb"), path("fox.glb")]);
}

#[test]
fn a_kind_is_its_name() {
    assert_eq!(AssetKind::new("dialogue_tree").to_string(), "dialogue_tree");
    for name in ["", "Texture", "two words", "a_name_of_twenty_five_len"] {
        assert_eq!(AssetKind::parse(name), None);
    }
}
