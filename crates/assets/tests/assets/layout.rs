use wigeon_assets::layout::{Reader, Writer};
use wigeon_assets::{Bytes, Stored};
use wigeon_core::Result;

use crate::support::{assert_says, note};

fn sample() -> Bytes {
    let mut writer = Writer::new();
    writer.bool(true);
    writer.str("grüß");
    writer.array(&[1.5f32, -2.0]);
    writer.i32(-7);
    writer.bytes(b"tail");
    writer.finish()
}

type Sample = (bool, String, Vec<f32>, i32, Vec<u8>);

fn read_sample(bytes: Bytes) -> Result<Sample> {
    let mut reader = Reader::new(bytes);
    let all = (
        reader.bool()?,
        reader.str()?.into(),
        reader.array()?.to_vec(),
        reader.i32()?,
        reader.bytes()?.to_vec(),
    );
    reader.finish().map(|()| all)
}

#[test]
fn what_is_written_reads_back_even_from_an_odd_address() {
    let expected = (true, "grüß".to_string(), vec![1.5, -2.0], -7, b"tail".to_vec());
    assert_eq!(read_sample(sample()).unwrap(), expected);
    let shifted = Bytes::from([&[0], &*sample()].concat());
    assert_eq!(read_sample(shifted.slice(1..shifted.len()).unwrap()).unwrap(), expected);
}

#[test]
fn an_array_is_used_where_it_lies() {
    let mut writer = Writer::new();
    writer.u8(1);
    writer.array(&[7u64; 4]);
    let bytes = writer.finish();
    let mut reader = Reader::new(bytes.clone());
    reader.u8().unwrap();
    assert_eq!(reader.array::<u64>().unwrap().as_ptr().cast(), bytes[Bytes::ALIGN..].as_ptr());
}

#[test]
fn short_and_long_data_are_errors() {
    for len in 0..sample().len() {
        assert_says(read_sample(sample().slice(0..len).unwrap()).unwrap_err(), &["ends early"]);
    }
    assert_says(read_sample([&*sample(), &[0]].concat().into()).unwrap_err(), &["follow its end"]);
}

#[test]
fn a_count_larger_than_the_data_is_refused() {
    let reader = || Reader::new(vec![0xff; 64].into());
    assert!(reader().count(1).is_err());
    assert!(reader().count(0).is_err());
    assert!(reader().array::<u32>().is_err());
}

#[test]
fn a_stored_file_notices_every_change() {
    let stored = Stored::new(&note(&"quack ".repeat(100)));
    let file = stored.to_vec();
    assert_eq!(Stored::parse(file.clone().into()).unwrap(), stored);
    for at in 0..file.len() {
        let mut changed = file.clone();
        changed[at] ^= 1;
        assert!(Stored::parse(changed.into()).is_err());
        assert!(Stored::parse(file[..at].into()).is_err());
    }
}
