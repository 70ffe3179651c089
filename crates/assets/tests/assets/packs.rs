use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};

use wigeon_assets::kinds::Blob;
use wigeon_assets::{Bytes, Content, Cooked, Pack, PackWriter, Source, Stored};
use wigeon_core::math::Rng;

use crate::support::{assert_says, noise, note, pack, pack_bytes, path};

#[test]
fn random_assets_read_back_from_a_file_aligned() {
    let mut rng = Rng::new(2);
    let assets: Vec<_> = (0..300)
        .map(|number| {
            let len = if number % 100 == 0 { 300_000 } else { rng.below(400) };
            let bytes = if number % 3 == 1 { vec![number as u8; len] } else { noise(&mut rng, len) };
            (path(&format!("dir{}/é{number}.bin", number % 7)), Cooked::new::<Blob>(bytes))
        })
        .collect();
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("game.pak");
    let mut writer = PackWriter::new(File::create(&file).unwrap()).unwrap();
    assets.iter().for_each(|(at, cooked)| writer.add(at, &Stored::new(cooked)).unwrap());
    writer.finish().unwrap();

    let pack = Pack::open(&file).unwrap();
    pack.verify().unwrap();
    assert_eq!(pack.len(), assets.len());
    assert!(pack.list().unwrap().is_sorted_by_key(|entry| entry.path.clone()));
    for (at, cooked) in &assets {
        let read = pack.read(at).unwrap();
        assert_eq!(&read, cooked);
        assert!(read.bytes.is_empty() || read.bytes.as_ptr().addr().is_multiple_of(Bytes::ALIGN));
    }
    assert_eq!(pack.find(path("absent").id()).unwrap(), None);
}

#[test]
fn only_what_shrinks_is_compressed() {
    let repeats = Stored::new(&note(&"quack ".repeat(1000)));
    assert!(repeats.stored_size() < repeats.size() / 10);
    let random = Stored::new(&Cooked::new::<Blob>(noise(&mut Rng::new(3), 6000)));
    assert_eq!(random.stored_size(), 6000);
    let zeros = Cooked::new::<Blob>(vec![0; 32 << 20]);
    let best_case = Stored::parse(Stored::new(&zeros).to_vec().into()).unwrap();
    assert!(best_case.unpack().unwrap() == zeros);
}

#[test]
fn a_plain_asset_is_used_where_it_lies() {
    let bytes = Bytes::from(pack_bytes(&[("a", "short")]));
    let read = Pack::from_bytes("game.pak", bytes.clone()).unwrap().read(&path("a")).unwrap();
    assert!(bytes.as_ptr_range().contains(&read.bytes.as_ptr()));
}

#[test]
fn a_cached_stored_form_packs_to_the_same_bytes() {
    let long = "quack ".repeat(50);
    let cached = Stored::parse(Stored::new(&note(&long)).to_vec().into()).unwrap();
    let mut writer = PackWriter::new(Vec::new()).unwrap();
    writer.add_moved(&path("y"), &path("a"));
    writer.add(&path("a"), &cached).unwrap();
    writer.add_moved(&path("x"), &path("a"));
    assert_eq!(writer.finish().unwrap(), pack_bytes(&[("a", &long), ("x", "-> a"), ("y", "-> a")]));
}

#[test]
fn the_content_hash_follows_the_assets() {
    let hash = |text| pack("game.pak", &[("a", text)]).content_hash();
    assert_eq!(hash("one"), hash("one"));
    assert_ne!(hash("one"), hash("two"));
}

#[test]
fn an_empty_pack_is_a_pack() {
    let pack = pack("game.pak", &[]);
    pack.verify().unwrap();
    assert!(pack.is_empty() && pack.find(path("a").id()).unwrap().is_none());
}

#[test]
fn a_live_asset_wins_over_a_former_path() {
    let pack = pack("game.pak", &[("a", "-> b"), ("a", "live"), ("b", "other")]);
    assert!(matches!(pack.find(path("a").id()).unwrap().unwrap().content, Content::Asset { .. }));
}

#[test]
fn a_path_cannot_be_added_twice() {
    let mut writer = PackWriter::new(Vec::new()).unwrap();
    writer.add(&path("café"), &Stored::new(&note("one"))).unwrap();
    writer.add(&path("cafe\u{301}"), &Stored::new(&note("two"))).unwrap();
    assert_says(writer.finish().unwrap_err(), &["café", "twice"]);
}

#[test]
fn what_is_not_a_pack_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let open = |bytes: &[u8]| {
        std::fs::write(folder.path().join("x.pak"), bytes).unwrap();
        Pack::open(folder.path().join("x.pak")).unwrap_err()
    };
    assert_says(open(b"PK\x03\x04 and more than a header"), &["x.pak", "not a Wigeon pack", "wigeon cook"]);
    assert_says(open(b""), &["x.pak", "cut short"]);
    let mut later = pack_bytes(&[]);
    later[12] = 2;
    assert_says(open(&later), &["x.pak", "format 2", "reads 1"]);
    assert_says(Pack::open(folder.path().join("none.pak")).unwrap_err(), &["none.pak", "no such file"]);
    assert_says(Pack::open(folder.path()).unwrap_err(), &["not a plain file"]);
}

#[test]
fn an_open_pack_outlives_its_replacement() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("game.pak");
    std::fs::write(&file, pack_bytes(&[("a", "old")])).unwrap();
    let pack = Pack::open(&file).unwrap();
    wigeon_core::fs::write_atomic(&file, pack_bytes(&[])).unwrap();
    assert_eq!(pack.read(&path("a")).unwrap(), note("old"));
}

/// Leaves a hole for each write of the filler, which is all zeros.
struct Sparse(File);

const FILLER: usize = 16 << 20;

impl Write for Sparse {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.len() != FILLER {
            return self.0.write(bytes);
        }
        self.0.seek(SeekFrom::Current(FILLER as i64)).map(|_| FILLER)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

#[test]
fn an_asset_beyond_4_gib_reads_back() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("huge.pak");
    let mut writer = PackWriter::new(Sparse(File::create(&file).unwrap())).unwrap();
    let filler = Stored::uncompressed(&Cooked::new::<Blob>(vec![0; FILLER]));
    (0..257).for_each(|number| writer.add(&path(&format!("filler{number}")), &filler).unwrap());
    let far = [("small", note("far away")), ("large", Cooked::new::<Blob>(noise(&mut Rng::new(4), 400_000)))];
    far.iter().for_each(|(at, cooked)| writer.add(&path(at), &Stored::new(cooked)).unwrap());
    writer.finish().unwrap();

    let pack = Pack::open(&file).unwrap();
    for (at, cooked) in &far {
        assert!(pack.entry(path(at).id()).unwrap().unwrap().offset() > 1 << 32);
        assert_eq!(&pack.read(&path(at)).unwrap(), cooked);
    }
    assert_eq!(pack.read(&path("filler256")).unwrap().bytes.len(), FILLER);
}
