//! Writes Aseprite files, chunk by chunk.

use std::io::Write;

use flate2::write::ZlibEncoder;

pub(crate) const RED: [u8; 4] = [255, 0, 0, 255];
pub(crate) const BLUE: [u8; 4] = [0, 0, 255, 255];
pub(crate) const CLEAR: [u8; 4] = [0; 4];
pub(crate) const SHOWN: u16 = 1;

pub(crate) fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

pub(crate) fn longs(longs: &[u32]) -> Vec<u8> {
    longs.iter().flat_map(|long| long.to_le_bytes()).collect()
}

pub(crate) fn text(text: &str) -> Vec<u8> {
    [words(&[text.len() as u16]), text.into()].concat()
}

pub(crate) fn packed(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Default::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// Chunks, frames and the file all begin with their size and a tag.
pub(crate) fn chunk(tag: u16, parts: &[Vec<u8>]) -> Vec<u8> {
    [longs(&[6 + parts.concat().len() as u32]), words(&[tag]), parts.concat()].concat()
}

/// Two pixels wide and high. Frame `n` lasts `n + 1` tenths of a second. Index 1 is transparent.
pub(crate) fn file(depth: u16, flags: u16, frames: &[&[Vec<u8>]]) -> Vec<u8> {
    let mut parts =
        vec![words(&[frames.len() as u16, 2, 2, depth, flags, 0, 100, 0, 0, 0, 0, 1]), vec![0; 98]];
    for (tenths, chunks) in (1..).zip(frames) {
        parts.push(chunk(0xf1fa, &[words(&[chunks.len() as u16, tenths * 100, 0, 0, 0]), chunks.concat()]));
    }
    chunk(0xa5e0, &parts)
}

pub(crate) fn layer(name: &str, [flags, kind, level]: [u16; 3], mode: u16, opacity: u32) -> Vec<u8> {
    chunk(0x2004, &[words(&[flags, kind, level, 0, 0, mode]), longs(&[opacity]), text(name), longs(&[0])])
}

pub(crate) fn plain_layer(name: &str) -> Vec<u8> {
    layer(name, [SHOWN, 0, 0], 0, 255)
}

pub(crate) fn cel(layer: u16, [x, y, z]: [i16; 3], kind: u16, content: &[Vec<u8>]) -> Vec<u8> {
    let head = [words(&[layer, x as u16, y as u16]), vec![255], words(&[kind, z as u16]), vec![0; 5]];
    chunk(0x2005, &[head.concat(), content.concat()])
}

/// One row of pixels.
pub(crate) fn row<const N: usize>(layer: u16, place: [i16; 3], pixels: &[[u8; N]]) -> Vec<u8> {
    cel(layer, place, 2, &[words(&[pixels.len() as u16, 1]), packed(pixels.as_flattened())])
}

pub(crate) fn tags(tags: &[(&str, u8, u16)]) -> Vec<u8> {
    let tag = |&(name, way, repeats)| {
        [words(&[0, 2]), vec![way], words(&[repeats]), vec![0; 10], text(name)].concat()
    };
    chunk(0x2018, &[words(&[tags.len() as u16, 0, 0, 0, 0]), tags.iter().flat_map(tag).collect()])
}

pub(crate) fn tiled(tile: u32) -> Vec<u8> {
    let tiles = packed([[CLEAR; 4], [RED, BLUE, CLEAR, CLEAR]].as_flattened().as_flattened());
    let head =
        [longs(&[0, 6, 2]), words(&[2, 2]), vec![0; 16], text(""), longs(&[tiles.len() as u32]), tiles];
    let masks = longs(&[0x1fff_ffff, 1 << 31, 1 << 30, 1 << 29]);
    let map = cel(0, [0; 3], 3, &[words(&[1, 1, 32]), masks, vec![0; 10], packed(&longs(&[tile]))]);
    file(32, 1, &[&[chunk(0x2023, &head), layer("map", [SHOWN, 2, 0], 0, 255), map]])
}

pub(crate) fn animated() -> Vec<u8> {
    let slice = chunk(0x2022, &[longs(&[1, 3, 0]), text("box"), longs(&[0, 1, 2, 10, 8, 2, 1, 5, 4, 3, 6])]);
    let tags = tags(&[("on", 0, 0), ("back", 1, 2), ("swing", 2, 0), ("swing back", 3, 3)]);
    let note = chunk(0x2020, &[longs(&[1]), text("quack")]);
    let first = [plain_layer("a"), tags, slice, row(0, [0; 3], &[RED])];
    file(32, 1, &[&first, &[row(0, [0; 3], &[BLUE]), note], &[cel(0, [0; 3], 1, &[words(&[0])])]])
}
