//! DDS and KTX2 files, which bring their own formats, levels and layers.

use std::io::Write;

use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use wigeon_assets::kinds::{ColorSpace, TextureFormat};
use wigeon_core::math::UVec2;

use super::*;

const DXGI_RGBA8: u32 = 28;
const DXGI_BC1: u32 = 71;
const VK_RGB8_SRGB: u32 = 29;
const VK_RGBA8: u32 = 37;
const VK_BC7_SRGB: u32 = 146;

fn noise(length: usize) -> Vec<u8> {
    let mut rng = Rng::new(9);
    (0..length).map(|_| rng.next_u32() as u8).collect()
}

/// `format` is the pixel format's flags, code, bit count and four masks.
fn old_dds([width, height]: [u32; 2], levels: u32, format: [u32; 7], data: &[u8]) -> Vec<u8> {
    let header =
        [&[124, 0x2_1007, height, width, 0, 0, levels][..], &[0; 11], &[32], &format, &[0x1000, 0, 0, 0, 0]];
    [b"DDS ", bytemuck::cast_slice(&header.concat()), data].concat()
}

fn dds(size: [u32; 2], levels: u32, format: u32, cube: bool, data: &[u8]) -> Vec<u8> {
    let dx10 = [format, 3, if cube { 4 } else { 0 }, 1, 0];
    old_dds(
        size,
        levels,
        [4, u32::from_le_bytes(*b"DX10"), 0, 0, 0, 0, 0],
        &[bytemuck::cast_slice(&dx10), data].concat(),
    )
}

#[derive(Default)]
struct Ktx2<'a> {
    format: u32,
    size: [u32; 2],
    layers: u32,
    scheme: u32,
    color_model: u32,
    linear: bool,
    /// One key, a zero byte and its value.
    note: &'a [u8],
}

impl Ktx2<'_> {
    fn with_level(&self, data: &[u8]) -> Vec<u8> {
        let descriptor =
            [28, 0, 24 << 16 | 2, self.color_model | (2 - u32::from(self.linear)) << 16, 0, 0, 0];
        let mut notes = [&(self.note.len() as u32).to_le_bytes(), self.note].concat();
        notes.resize(notes.len().next_multiple_of(4), 0);
        let (notes_length, data_length) = (notes.len() as u32, data.len() as u32);
        let header = [self.format, 1, self.size[0], self.size[1], 0, self.layers, 1, 1, self.scheme];
        let index = [104, 28, 132, notes_length, 0, 0, 0, 0, 132 + notes_length, 0, data_length, 0, 0, 0];
        [&ktx2::MAGIC, bytemuck::cast_slice(&[&header[..], &index, &descriptor].concat()), &notes, data]
            .concat()
    }
}

#[test]
fn compressed_files_pass_through_byte_for_byte() {
    let blocks = noise(32 + 8 + 8 + 8);
    let texture: Texture = load("a.dds", &dds([8, 8], 4, DXGI_BC1, false, &blocks), "{}");
    assert_eq!((texture.desc().format, &texture.bytes()[..]), (TextureFormat::Bc1, &blocks[..]));

    let blocks = noise(3 * 16);
    let file = Ktx2 { format: VK_BC7_SRGB, size: [4, 4], layers: 3, ..Ktx2::default() }.with_level(&blocks);
    let texture: Texture = load("a.ktx2", &file, "{}");
    assert_eq!(
        (texture.desc().format, texture.desc().layers, &texture.bytes()[..]),
        (TextureFormat::Bc7, 3, &blocks[..])
    );
}

#[test]
fn settings_keep_as_many_of_a_files_own_blocks_as_they_can() {
    let blocks = noise(32 + 8 + 8 + 8);
    let cooked =
        |levels, meta| load::<Texture>("a.dds", &dds([8, 8], levels, DXGI_BC1, false, &blocks), meta);
    assert_eq!(cooked(4, r#"{"max_size": 5}"#).bytes()[..], blocks[32..]);
    assert_eq!(cooked(4, r#"{"mipmaps": false}"#).bytes()[..], blocks[..32]);
    let completed = cooked(1, r#"{"mipmaps": true}"#);
    assert_eq!((completed.desc().mip_count, completed.level(0).bytes), (4, &blocks[..32]));
    assert_eq!(cooked(4, r#"{"compression": "none"}"#), cooked(4, "{}").decompressed());
}

#[test]
fn blocks_of_an_odd_size_pass_through_with_a_warning() {
    let file = dds([5, 3], 1, DXGI_BC1, false, &noise(16));
    assert_eq!(load::<Texture>("a.dds", &file, "{}").bytes()[..], noise(16));
    assert_says(warnings_of("a.dds", &file, "{}"), &["5 x 3", "decoded on loading"]);
}

#[test]
fn a_cube_keeps_each_face_with_its_own_mips() {
    let faces: Vec<u8> = (0..6).flat_map(|face| [vec![face; 16], vec![face + 10; 4]].concat()).collect();
    let texture: Texture = load("sky.dds", &dds([2, 2], 2, DXGI_RGBA8, true, &faces), "{}");
    let firsts = |level| texture.level(level).layers().map(|face| face[0]).collect::<Vec<_>>();
    assert!(texture.desc().cube);
    assert_eq!((firsts(0), firsts(1)), (vec![0, 1, 2, 3, 4, 5], vec![10, 11, 12, 13, 14, 15]));
}

#[test]
fn packed_texels_are_widened() {
    let first = |file: Vec<u8>| texels(&load("a.dds", &file, "{}"), 0)[0];
    assert_eq!(
        first(old_dds([1, 1], 1, [0x40, 0, 16, 0xf800, 0x7e0, 0x1f, 0], &[0x1f, 0x80])),
        [132, 0, 255, 255]
    );
    assert_eq!(first(old_dds([1, 1], 1, [0x2_0001, 0, 16, 0xff, 0, 0, 0xff00], &[70, 9])), [70, 70, 70, 9]);
    assert_eq!(first(dds([1, 1], 1, 56, false, &[0xff, 0x7f])), [127, 127, 127, 255], "R16");
    assert_eq!(
        first(dds([1, 1], 1, 84, false, &[[127, 0, 0, 0, 0, 0, 0, 0], [0; 8]].concat())),
        [255, 128, 0, 255],
        "signed BC5"
    );

    let values = |format, data: u32| {
        floats(&load("a.dds", &dds([1, 1], 1, format, false, &data.to_le_bytes()), "{}"), 0)
    };
    assert_eq!(values(41, 2.5_f32.to_bits()), [2.5, 2.5, 2.5, 1.0], "R32F");
    assert_eq!(values(26, 15 << 6 | 16 << 17 | 14 << 27), [1.0, 2.0, 0.5, 1.0], "RG11B10");
    assert_eq!(values(67, 256 | 128 << 9 | 17 << 27), [2.0, 1.0, 0.0, 1.0], "RGB9E5");
}

#[test]
fn supercompressed_ktx2_reads_like_plain() {
    let data = noise(4 * 4 * 3);
    let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
    zlib.write_all(&data).unwrap();
    let stored = [
        (0, data.clone()),
        (2, compress_to_vec(&data[..], CompressionLevel::Fastest)),
        (3, zlib.finish().unwrap()),
    ];
    for (scheme, stored) in stored {
        let file = Ktx2 { format: VK_RGB8_SRGB, size: [4, 4], scheme, ..Ktx2::default() }.with_level(&stored);
        let colours: Vec<u8> =
            texels(&load("a.ktx2", &file, "{}"), 0).iter().flat_map(|texel| texel[..3].to_vec()).collect();
        assert_eq!(colours, data);
    }
}

#[test]
fn ktx2_notes_on_colour_orientation_and_swizzle_are_obeyed() {
    let cooked = |note| {
        let file = Ktx2 { format: VK_RGBA8, size: [1, 2], linear: true, note, ..Ktx2::default() };
        load::<Texture>("a.ktx2", &file.with_level(&[1, 2, 3, 4, 5, 6, 7, 8]), "{}")
    };
    assert_eq!(cooked(b"").desc().color_space, ColorSpace::Linear);
    assert_eq!(texels(&cooked(b"KTXorientation\0ru\0"), 0), [[5, 6, 7, 8], [1, 2, 3, 4]]);
    assert_eq!(texels(&cooked(b"KTXswizzle\0bgr1\0"), 0), [[3, 2, 1, 255], [7, 6, 5, 255]]);
}

#[test]
fn formats_that_are_not_supported_are_refused_by_name() {
    for (format, color_model, name) in
        [(0, 163, "Basis Universal (ETC1S"), (0, 166, "UASTC"), (157, 0, "ASTC_4x4")]
    {
        let file = Ktx2 { format, color_model, size: [4, 4], ..Ktx2::default() }.with_level(&[0; 16]);
        assert_says(error_of(&[("a.ktx2", &file)], "{}"), &["a.ktx2", name]);
    }
    assert_says(error_of(&[("a.dds", &dds([2, 2], 1, 103, false, &[0; 16]))], "{}"), &["NV12"]);
}

#[test]
fn no_truncation_or_wrong_header_word_panics() {
    let ktx2 = Ktx2 { format: VK_BC7_SRGB, size: [4, 4], ..Ktx2::default() }.with_level(&noise(16));
    for (name, file) in [("a.dds", dds([4, 4], 3, DXGI_BC1, false, &noise(24))), ("a.ktx2", ktx2)] {
        for length in 0..file.len() {
            assert_says(error_of(&[(name, &file[..length])], "{}"), &[name, "; "]);
        }
        for (at, word) in
            (0..file.len()).step_by(4).flat_map(|at| [0, 3, 16_384, u32::MAX].map(|word| (at, word)))
        {
            let mut changed = file.clone();
            changed[at..at + 4].copy_from_slice(&word.to_le_bytes());
            match cook_files(&[(name, &changed)], "{}") {
                Ok(file) => {
                    assert!(file.cooked.decode::<Texture>().unwrap().size().cmple(UVec2::splat(4)).all())
                }
                Err(errors) => assert!(!errors.to_string().contains("panic"), "{word} at {at}: {errors}"),
            }
        }
    }
}
