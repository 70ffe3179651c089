//! The cooked layouts of textures, shaders and sounds.

use std::fmt::Debug;

use wigeon_assets::kinds::{
    ColorSpace, EntryPoint, Sampler, Shader, ShaderStage, Sound, Texture, TextureAlpha, TextureDesc,
    TextureFilter, TextureFormat, TextureWrap,
};
use wigeon_assets::{Asset, Cooked};
use wigeon_core::math::{Rng, UVec2};

fn noise_texture(desc: TextureDesc, rng: &mut Rng) -> Texture {
    Texture::new(desc, (0..desc.total_bytes()).map(|_| rng.next_u32() as u8).collect::<Vec<_>>()).unwrap()
}

fn cube() -> Texture {
    let sampler =
        Sampler { mag_filter: TextureFilter::Nearest, wrap_v: TextureWrap::Mirror, ..Sampler::default() };
    let desc = TextureDesc {
        format: TextureFormat::Bc1,
        mip_count: 4,
        layers: 6,
        cube: true,
        sampler,
        ..TextureDesc::new(UVec2::splat(8))
    };
    noise_texture(TextureDesc { size: UVec2::splat(7), ..desc }, &mut Rng::new(1))
}

/// `cooked` reads back as `value`, no shorter or longer run of bytes reads at all, and whatever
/// reads after a byte is changed can be given to `exercise`.
fn check_layout<T: Asset + PartialEq + Debug>(value: &T, cooked: &Cooked, exercise: impl Fn(T)) {
    assert_eq!(&cooked.decode::<T>().unwrap(), value);
    let decode = |bytes: &[u8]| Cooked::new::<T>(bytes).decode::<T>();
    for length in 0..cooked.bytes.len() {
        let error = decode(&cooked.bytes[..length]).unwrap_err();
        assert!(error.to_string().contains("damaged"), "{error}");
    }
    assert!(decode(&[&cooked.bytes[..], &[0]].concat()).is_err());
    assert!(Cooked { version: T::VERSION + 1, ..cooked.clone() }.decode::<T>().is_err());
    for at in 0..cooked.bytes.len().min(64) {
        for byte in [0, 1, 2, 7, 0x80, 0xff] {
            let mut bytes = cooked.bytes.to_vec();
            bytes[at] = byte;
            decode(&bytes).into_iter().for_each(&exercise);
        }
    }
}

#[test]
fn a_texture_reads_back_and_survives_every_truncation() {
    check_layout(&cube(), &cube().encode(), |texture| {
        assert_eq!(texture.for_gpu(false).levels().len(), texture.levels().len());
    });
}

#[test]
fn a_shader_reads_back_and_survives_every_truncation() {
    let entry_points = vec![EntryPoint { stage: ShaderStage::Fragment, name: "paint".into() }];
    let shader = Shader { entry_points, ..Shader::from_wgsl("// caf\u{e9}") };
    check_layout(&shader, &shader.encode(), drop);
    assert_eq!(shader.entry_point(ShaderStage::Fragment), Some("paint"));
    assert_eq!(shader.entry_point(ShaderStage::Vertex), None);
}

#[test]
fn a_sound_reads_back_and_survives_every_truncation() {
    let sound = Sound { sample_rate: 128, channels: 2, frames: 64, file: vec![1, 2, 3].into() };
    check_layout(&sound, &sound.encode(), |sound| assert!(sound.seconds().is_finite()));
    assert_eq!(sound.seconds(), 0.5);
}

#[test]
fn blocks_are_loaded_and_uploaded_where_they_lie() {
    let cooked = cube().encode();
    let uploaded = cooked.decode::<Texture>().unwrap().for_gpu(true);
    assert!(cooked.bytes.as_ptr_range().contains(&uploaded.level(0).bytes.as_ptr()));
}

#[test]
fn texels_of_the_wrong_length_are_refused() {
    let error = Texture::from_rgba8(2, 2, vec![0; 15]).unwrap_err();
    assert!(error.to_string().contains("16 bytes, not 15"), "{error}");
    assert!(Texture::from_rgba8(0, 2, Vec::new()).is_err());
}

#[test]
fn a_gpu_without_bc_gets_decoded_texels() {
    // Red and blue ends; the first row takes the second end.
    let block = vec![0x00, 0xf8, 0x1f, 0x00, 0x55, 0, 0, 0];
    let texture =
        Texture::new(TextureDesc { format: TextureFormat::Bc1, ..TextureDesc::new(UVec2::splat(4)) }, block);
    let plain = texture.unwrap().for_gpu(false);
    assert_eq!(plain.desc().format, TextureFormat::Rgba8);
    assert_eq!(
        plain.level(0).bytes,
        [[[0, 0, 255, 255]].repeat(4), [[255, 0, 0, 255]].repeat(12)].concat().as_flattened()
    );
}

#[test]
fn any_blocks_of_any_size_become_something_a_gpu_takes() {
    use TextureFormat::*;
    let mut rng = Rng::new(2);
    for format in [Bc1, Bc2, Bc3, Bc4, Bc5, Bc6h, Bc7].repeat(20) {
        let desc = TextureDesc::new(UVec2::new(1 + rng.below(20) as u32, 1 + rng.below(20) as u32));
        let desc = TextureDesc {
            format,
            color_space: ColorSpace::Linear,
            mip_count: desc.full_mip_count(),
            layers: 2,
            ..desc
        };
        let uploaded = noise_texture(desc, &mut rng).for_gpu(true);
        assert_eq!(uploaded.desc().format.is_compressed(), desc.stored_size % 4 == UVec2::ZERO);
        assert_eq!(uploaded.bytes().len(), uploaded.desc().total_bytes());
    }
}

#[test]
fn colour_is_bled_under_transparent_neighbours_but_not_under_data() {
    let (red, hidden, bled) = ([255, 0, 0, 255], [9, 9, 9, 0], [255, 0, 0, 0]);
    let uploaded = |alpha, wrap_u| {
        let desc = TextureDesc {
            alpha,
            sampler: Sampler { wrap_u, ..Sampler::default() },
            ..TextureDesc::new(UVec2::new(4, 1))
        };
        Texture::new(desc, [red, hidden, hidden, hidden].concat()).unwrap().for_gpu(true).bytes().to_vec()
    };
    assert_eq!(uploaded(TextureAlpha::Straight, TextureWrap::Clamp), [red, bled, hidden, hidden].concat());
    assert_eq!(uploaded(TextureAlpha::Straight, TextureWrap::Repeat), [red, bled, hidden, bled].concat());
    assert_eq!(uploaded(TextureAlpha::Data, TextureWrap::Clamp), [red, hidden, hidden, hidden].concat());
}
