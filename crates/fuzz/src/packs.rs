//! Packs, patches, and the index of an extracted pack.

use std::fs;

use wigeon::Result;
use wigeon_assets::{AssetPath, Folder, Pack, PackWriter, Patch, Source, Stored, Vfs};
use xxhash_rust::xxh3::xxh3_64;

use crate::Seed;
use crate::game::{Game, SAMPLE};

const RECORD: usize = 96;
const FOOTER: usize = 40;

/// These assets in a folder, and a former path of the first.
fn pack_of(game: &Game, paths: &[&str]) -> Vec<u8> {
    let mut writer = PackWriter::new(Vec::new()).unwrap();
    let inside = |path: &str| AssetPath::new(&format!("dir/{path}")).unwrap();
    for path in paths {
        let cooked = game.assets.vfs().read(&path.parse().unwrap()).unwrap();
        writer.add(&inside(path), &Stored::new(&cooked)).unwrap();
    }
    writer.add_moved(&"old".parse().unwrap(), &inside(paths[0]));
    writer.finish().unwrap()
}

pub(crate) fn seeds(game: &mut Game) -> Vec<Seed> {
    if game.name != SAMPLE {
        return Vec::new();
    }
    let packs = [["loot.csv", "land.svg"], ["flag.material.json", "loot.csv"]].map(|it| pack_of(game, &it));
    let [old, new] = packs.clone().map(|bytes| Pack::from_bytes("game.pak", bytes).unwrap());
    let patch = Patch::between(&old, &new).unwrap().write(Vec::new(), "patch.pak".as_ref()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    Pack::from_bytes("patch.pak", patch.clone()).unwrap().extract(folder.path()).unwrap();
    let index = (Folder::INDEX.into(), fs::read(folder.path().join(Folder::INDEX)).unwrap());
    packs.into_iter().chain([patch]).map(|bytes| ("mod.pak".into(), bytes)).chain([index]).collect()
}

pub(crate) fn run(game: &mut Game, name: &str, bytes: &[u8]) -> Result {
    if game.name != SAMPLE {
        return Err(crate::unknown());
    }
    let base = Pack::from_bytes("game.pak", pack_of(game, &["loot.csv"]))?;
    let scratch = || tempfile::tempdir_in(&game.folder).unwrap();
    if name == Folder::INDEX {
        let folder = scratch();
        fs::write(folder.path().join(name), bytes).unwrap();
        return browse(base, Folder::open(&folder)?);
    }
    let mut bytes = bytes.to_vec();
    repair(&mut bytes);
    let pack = Pack::from_bytes(name, bytes)?;
    let patch = Patch::between(&base, &pack).and_then(|patch| patch.write(Vec::new(), name.as_ref()));
    let verdict = pack.verify();
    if verdict.is_ok() {
        Pack::from_bytes(name, patch.unwrap()).unwrap().verify().unwrap();
        let around = scratch();
        _ = pack.extract(&around.path().join("out"));
        assert_eq!(around.path().read_dir().unwrap().count(), 1, "a file was extracted beside the folder");
    }
    browse(base, pack).and(verdict.map_err(Into::into))
}

fn browse(base: Pack, modded: impl Source) -> Result {
    let vfs = Vfs::new();
    vfs.mount(base, Vfs::GAME);
    vfs.mount(modded, Vfs::MODS);
    ["old", "dir/loot.csv", "dir/land.svg", "DIR/none"]
        .iter()
        .for_each(|path| _ = vfs.read(&path.parse().unwrap()));
    vfs.overrides()?;
    vfs.left_behind()?;
    vfs.list()?.iter().try_for_each(|found| found.read().map(drop))
}

/// Makes the ids and checksums right, by `docs/packs.md`, as far as they can be found.
fn repair(bytes: &mut [u8]) -> Option<()> {
    let get = |bytes: &[u8], at| u64::from_le_bytes(bytes[at..at + 8].try_into().unwrap()) as usize;
    let set = |bytes: &mut [u8], at: usize, sum: u64| bytes[at..at + 8].copy_from_slice(&sum.to_le_bytes());
    let seal = |bytes: &mut [u8], at: usize| set(bytes, at, xxh3_64(&bytes[..at]));
    let sum = |bytes: &[u8], start: usize, length: usize| Some(xxh3_64(bytes.get(start..)?.get(..length)?));

    let (body, footer) = bytes.split_last_chunk_mut::<FOOTER>()?;
    seal(footer, 32);
    let (data, directory) = body.split_at_mut_checked(get(footer, 0))?;
    let (records, names) = directory.split_at_mut_checked(get(footer, 8).checked_mul(RECORD)?)?;
    for record in records.chunks_mut(RECORD) {
        let (name, rest) = (get(record, 72), get(record, 80));
        let (path_length, target_length, role) = (rest & 0xffff, rest >> 16 & 0xffff, rest >> 32);
        let checksum = match role {
            0 => sum(data, get(record, 8), get(record, 56)),
            _ => sum(names, name.saturating_add(path_length), target_length),
        };
        set(record, 0, sum(names, name, path_length).unwrap_or(0));
        set(record, 64, checksum.unwrap_or(0));
        seal(record, 88);
    }
    set(footer, 24, xxh3_64(directory));
    seal(footer, 32);
    Some(())
}
