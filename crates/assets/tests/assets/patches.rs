use std::collections::BTreeMap;

use wigeon_assets::{Pack, Patch, Vfs};
use wigeon_core::math::Rng;

use crate::support::{assert_says, memory, pack, path, read};

pub(crate) fn patch(old: &Pack, new: &Pack) -> Pack {
    let bytes = Patch::between(old, new).unwrap().write(Vec::new(), "patch.pak".as_ref()).unwrap();
    Pack::from_bytes("patch.pak", bytes).unwrap()
}

#[test]
fn a_patch_adds_replaces_and_deletes_and_holds_nothing_else() {
    let old = pack("old.pak", &[("same", "1"), ("changed", "1"), ("gone", "1")]);
    let new = pack("new.pak", &[("same", "1"), ("changed", "2"), ("fresh", "2")]);
    let Patch { added, replaced, deleted, .. } = Patch::between(&old, &new).unwrap();
    assert_eq!([added, replaced, deleted], [["fresh"], ["changed"], ["gone"]]);
    assert!(patch(&new, &new).is_empty());
    let patch = patch(&old, &new);
    assert_eq!(patch.len(), 3);

    let vfs = Vfs::new();
    vfs.mount(old, Vfs::GAME);
    vfs.mount(patch, Vfs::GAME);
    assert_eq!(["same", "changed", "fresh"].map(|at| read(&vfs, at).unwrap()), ["1", "2", "2"]);
    assert_says(vfs.read(&path("gone")).unwrap_err(), &["gone", "patch.pak deletes it"]);
    assert_eq!(vfs.overrides().unwrap()[1].to_string(), "gone: patch.pak deletes it from old.pak");
}

#[test]
fn deleting_a_games_override_uncovers_the_engines_asset() {
    let old = pack("old.pak", &[("engine/font.ttf", "game")]);
    let vfs = Vfs::new();
    vfs.mount(memory("engine", &[("engine/font.ttf", "engine")]), Vfs::ENGINE);
    vfs.mount(patch(&old, &pack("new.pak", &[])), Vfs::MODS);
    vfs.mount(old, Vfs::GAME);
    assert_eq!(read(&vfs, "engine/font.ttf").unwrap(), "engine");
    assert_eq!(vfs.list().unwrap()[0].source.name(), "engine");
}

#[test]
fn a_base_and_its_chain_of_patches_equal_the_newest_pack() {
    let names: Vec<String> = (0..8).map(|number| format!("n{number}")).collect();
    let mut rng = Rng::new(6);
    for _ in 0..200 {
        let mut notes = BTreeMap::new();
        let mut next_version = || {
            for _ in 0..4 {
                let name = rng.pick(&names).unwrap().as_str();
                match rng.below(4) {
                    0 => notes.remove(name),
                    1 => notes.insert(name, format!("-> {}", rng.pick(&names).unwrap())),
                    _ => notes.insert(name, "text ".repeat(rng.below(30))),
                };
            }
            let notes: Vec<_> = notes.iter().map(|(at, text)| (*at, text.as_str())).collect();
            std::sync::Arc::new(pack("game.pak", &notes))
        };
        let (patched, mut old) = (Vfs::new(), next_version());
        patched.mount(old.clone(), Vfs::GAME);
        for _ in 0..4 {
            let (whole, new) = (Vfs::new(), next_version());
            whole.mount(new.clone(), Vfs::GAME);
            patched.mount(patch(&old, &new), Vfs::GAME);
            let listing = |vfs: &Vfs| -> Vec<_> {
                vfs.list().unwrap().into_iter().map(|found| (found.read().unwrap(), found.path)).collect()
            };
            assert_eq!(listing(&patched), listing(&whole));
            names.iter().for_each(|name| assert_eq!(read(&patched, name), read(&whole, name), "{name}"));
            old = new;
        }
    }
}
