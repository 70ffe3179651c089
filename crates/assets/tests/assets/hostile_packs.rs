//! Damaged packs, and packs forged with correct checksums by following `docs/packs.md`.

use wigeon_assets::{Asset, AssetKind, Bytes, LoadContext, Pack, Patch, Source};
use wigeon_core::math::Rng;
use xxhash_rust::xxh3::xxh3_64;

use crate::support::{Note, assert_says, note, pack, pack_bytes, path, store};

const RECORD: usize = 96;
const FOOTER: usize = 40;
// Places within a record.
const OFFSET: usize = 8;
const SIZE: usize = 48;
const STORED_SIZE: usize = 56;
const NAME_OFFSET: usize = 72;

fn long() -> String {
    "quack ".repeat(40)
}

fn good() -> Vec<u8> {
    pack_bytes(&[("a", "one"), ("dir/b", &long()), ("empty", ""), ("old", "-> a")])
}

fn get(bytes: &[u8], at: usize) -> usize {
    u64::from_le_bytes(bytes[at..at + 8].try_into().unwrap()) as usize
}

fn set(bytes: &mut [u8], at: usize, value: u64) {
    bytes[at..at + 8].copy_from_slice(&value.to_le_bytes());
}

fn seal(bytes: &mut [u8]) {
    let last = bytes.len() - 8;
    set(bytes, last, xxh3_64(&bytes[..last]));
}

/// Lets `edit` change the records, names and footer, then makes every checksum over them right.
fn forge(mut bytes: Vec<u8>, edit: impl FnOnce(&mut [u8], &mut [u8], &mut [u8])) -> Vec<u8> {
    let end = bytes.len() - FOOTER;
    let (body, footer) = bytes.split_at_mut(end);
    let directory = &mut body[get(footer, 0)..];
    let (records, names) = directory.split_at_mut(get(footer, 8) * RECORD);
    edit(records, names, footer);
    records.chunks_mut(RECORD).for_each(seal);
    set(footer, 24, xxh3_64(directory));
    seal(footer);
    bytes
}

#[test]
fn every_truncation_is_an_error() {
    let good = good();
    for len in 0..good.len() {
        assert_says(Pack::from_bytes("game.pak", &good[..len]).unwrap_err(), &["game.pak", "cut short"]);
    }
}

#[test]
fn every_changed_byte_is_noticed_and_never_gives_wrong_data() {
    let good = good();
    for at in 0..good.len() {
        let mut bytes = good.clone();
        bytes[at] ^= 0x10;
        let Ok(pack) = Pack::from_bytes("game.pak", bytes) else { continue };
        assert_says(pack.verify().unwrap_err(), &["game.pak", "damaged", "again"]);
        for (name, text) in [("a", "one"), ("dir/b", &long())] {
            assert_ne!(pack.find(path(name).id()), Ok(None), "damage at {at} passed for a missing asset");
            assert!(pack.read(&path(name)).ok().is_none_or(|cooked| cooked == note(text)));
        }
    }
}

#[test]
fn a_damaged_asset_is_named_and_the_others_still_read() {
    let mut bytes = good();
    bytes[16] ^= 1;
    let pack = Pack::from_bytes("game.pak", bytes).unwrap();
    assert_says(pack.read(&path("a")).unwrap_err(), &["game.pak", "`a`", "checksum"]);
    assert_eq!(pack.read(&path("dir/b")).unwrap(), note(&long()));
    assert_eq!(pack.verify().unwrap_err().len(), 1);
}

#[test]
fn a_damaged_directory_is_one_error_however_many_assets_it_costs() {
    let mut bytes = pack_bytes(&[("a", "")]);
    bytes[16] ^= 1;
    let assets = store(Pack::from_bytes("game.pak", bytes).unwrap(), 0);
    let _handles = ["a", "b", "c"].map(|at| assets.request::<Note>(at));
    assets.update();
    assert_eq!(assets.error_count(), 1);
}

#[test]
fn a_forged_size_is_refused() {
    for size in [u64::MAX, 1 << 40, 1 << 29, 241, 239] {
        let bytes = forge(pack_bytes(&[("b", &long())]), |records, _, _| set(records, SIZE, size));
        assert_says(
            Pack::from_bytes("mod.pak", bytes).unwrap().read(&path("b")).unwrap_err(),
            &["mod.pak", "damaged"],
        );
    }
}

#[test]
fn assets_that_share_bytes_are_neither_extracted_nor_mounted_as_a_mod() {
    let bytes = forge(pack_bytes(&[("a", "same"), ("b", "same")]), |records, _, _| {
        records.chunks_mut(RECORD).for_each(|record| set(record, OFFSET, 16));
    });
    let folder = tempfile::tempdir().unwrap();
    let errors = Pack::from_bytes("mod.pak", &bytes[..]).unwrap().extract(folder.path()).unwrap_err();
    assert_says(errors, &["does not follow"]);
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);

    let file = folder.path().join("mod.pak");
    std::fs::write(&file, bytes).unwrap();
    assert_says(wigeon_assets::open_source(&file).err().unwrap(), &["does not follow"]);
}

#[test]
fn devices_drives_and_hidden_names_are_not_extracted_on_any_system() {
    let extract =
        |name: &str| pack("mod.pak", &[(name, "text")]).extract(tempfile::tempdir().unwrap().path());
    for name in ["NUL", "a/con.txt", "Com1 .png", "lpt²", "aux/b", "a/C:b", "a/.. /b", "a./b", ".git/config"]
    {
        assert_says(extract(name).unwrap_err(), &[name, "cannot be the name of an extracted file"]);
    }
    for name in ["console.png", "common/com10.txt", "fox.glb#rig:Run"] {
        extract(name).unwrap();
    }
}

#[test]
fn a_forged_path_cannot_leave_the_folder() {
    let folder = tempfile::tempdir().unwrap();
    let absolute = folder.path().join("escaped").display().to_string();
    for name in ["../escaped", "a/../../escaped", "..\\escaped", "C:escaped", "a\0b", "a//b", &absolute] {
        let bytes = forge(pack_bytes(&[(&"x".repeat(name.len()), "gotcha")]), |records, names, _| {
            names.copy_from_slice(name.as_bytes());
            set(records, 0, xxh3_64(names));
        });
        let errors =
            Pack::from_bytes("mod.pak", bytes).unwrap().extract(&folder.path().join("out")).unwrap_err();
        assert_says(errors, &["mod.pak", "not a plain relative path"]);
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}

#[test]
fn forged_directories_are_refused_or_read_safely() {
    let (mut rng, mut refused) = (Rng::new(5), 0);
    let honest = pack("game.pak", &[("a", "two")]);
    for _ in 0..20_000 {
        let bytes = forge(good(), |records, _, footer| {
            for _ in 0..=rng.below(2) {
                let values =
                    [0, 1, 16, rng.below(700) as u64, 1 << 32, u64::MAX - 15, u64::MAX, rng.next_u64()];
                let value = *rng.pick(&values).unwrap();
                let field = *rng.pick(&[0, OFFSET, 16, 40, SIZE, STORED_SIZE, NAME_OFFSET, 80]).unwrap();
                match rng.below(5) {
                    4 => set(footer, rng.below(3) * 8, value),
                    record => set(records, record * RECORD + field, value),
                }
            }
        });
        let len = bytes.len();
        let Ok(pack) = Pack::from_bytes("mod.pak", bytes) else { continue };
        for cooked in ["a", "dir/b", "empty", "old"].iter().filter_map(|name| pack.read(&path(name)).ok()) {
            assert!(cooked.bytes.len() <= len);
        }
        let patched =
            Patch::between(&honest, &pack).and_then(|patch| patch.write(Vec::new(), "patch.pak".as_ref()));
        match pack.verify() {
            Ok(()) => assert!(patched.is_ok()),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 5000);
}

#[test]
fn assets_that_are_built_on_another_share_one_copy_of_it() {
    struct View(Bytes);
    impl Asset for View {
        const KIND: AssetKind = Note::KIND;
        const VERSION: u32 = Note::VERSION;

        fn decode(_: Bytes, context: &mut LoadContext) -> wigeon_core::Result<Self> {
            Ok(Self(context.read(&path("large"))?.bytes))
        }
    }
    let assets = store(pack("mod.pak", &[("a", ""), ("b", ""), ("large", &long())]), 0);
    let [a, b] = ["a", "b"].map(|name| assets.get(&assets.load::<View>(name).unwrap()).unwrap());
    assert_eq!(a.0.as_ptr(), b.0.as_ptr());
}
