//! Block compression, and what `auto` chooses.

use image::Rgb32FImage;
use wigeon_assets::kinds::TextureFormat;
use wigeon_cook::processors::texture::psnr;
use wigeon_core::math::UVec2;

use super::*;

const FORMATS: [&str; 6] = ["bc1", "bc3", "bc4", "bc5", "bc6h", "bc7"];

fn with_mips(compression: &str) -> String {
    format!(r#"{{"mipmaps": true, "compression": "{compression}"}}"#)
}

#[test]
fn every_format_stays_close_to_its_source() {
    let exact = texture_of(&photograph(64, 64), "{}");
    assert_eq!(psnr(&exact, &exact), f64::INFINITY);
    for format in FORMATS {
        let texture = texture_of(&photograph(64, 64), &with_mips(format));
        assert_eq!(texture.desc().format.name(), format);
        assert!((36.0..70.0).contains(&psnr(&texture, &exact)), "{format}: {}", psnr(&texture, &exact));
    }
}

#[test]
fn higher_quality_has_less_error() {
    let mut rng = Rng::new(1);
    let busy = painted(32, 32, |_, _| (rng.next_u32() | 0xff00_0000).to_le_bytes());
    let [fast, normal, best] = ["fast", "normal", "best"].map(|quality| {
        psnr(
            &texture_of(&busy, &format!(r#"{{"compression": "bc7", "quality": "{quality}"}}"#)),
            &texture_of(&busy, "{}"),
        )
    });
    assert!(fast < normal && normal < best, "{fast} {normal} {best}");
}

#[test]
fn any_size_is_stretched_to_whole_blocks_and_keeps_its_logical_size() {
    for (size, stored, levels) in [([1, 1], [4, 4], 3), ([250, 250], [252, 252], 8), ([745, 3], [748, 4], 10)]
    {
        let picture = photograph(size[0], size[1]);
        for format in FORMATS {
            let texture = texture_of(&picture, &with_mips(format)).for_gpu(true);
            assert_eq!((texture.size(), texture.stored_size()), (UVec2::from(size), UVec2::from(stored)));
            assert_eq!((texture.desc().format.name(), texture.desc().mip_count), (format, levels));
            assert!(psnr(&texture, &texture_of(&picture, "{}")) > 35.0, "{format} at {size:?}");
        }
    }
}

#[test]
fn auto_compresses_only_large_photographs() {
    let format = |picture: &RgbaImage, meta| texture_of(picture, meta).desc().format;
    let large = photograph(260, 260);
    assert_eq!(format(&large, "{}"), TextureFormat::Bc7);
    assert_eq!(format(&large, r#"{"normal_map": true}"#), TextureFormat::Bc5);
    assert_eq!(format(&large, r#"{"mag_filter": "nearest"}"#), TextureFormat::Rgba8);
    assert_eq!(format(&large, r#"{"compression": "none"}"#), TextureFormat::Rgba8);
    assert_eq!(format(&photograph(256, 256), "{}"), TextureFormat::Rgba8);

    let mut rng = Rng::new(2);
    let pixel_art = painted(512, 512, |_, _| [rng.below(8) as u8 * 30, rng.below(8) as u8 * 30, 90, 255]);
    assert_eq!(texture_of(&pixel_art, "{}").bytes()[..], pixel_art.as_raw()[..]);
}

#[test]
fn auto_gives_a_large_sky_bc6h_and_keeps_its_sun() {
    let sky = Rgb32FImage::from_fn(512, 256, |x, _| {
        if x < 8 { [900.0, 800.0, 700.0] } else { [0.2, 0.4, 0.9] }.into()
    });
    let file = saved(sky, ImageFormat::OpenExr);
    let texture: Texture = load("sky.exr", &file, "{}");
    assert_eq!(texture.desc().format, TextureFormat::Bc6h);
    assert!((floats(&texture, 0)[0] - 900.0).abs() < 10.0);
    assert_says(warnings_of("sky.exr", &file, r#"{"compression": "bc1"}"#), &["clips", "bc6h"]);
}

#[test]
fn bc1_keeps_cut_outs_and_warns_of_partial_alpha() {
    let holes = painted(8, 8, |x, y| [x as u8 * 8, 200, 40, if (x * y) % 3 == 0 { 0 } else { 255 }]);
    for (cooked, source) in texels(&texture_of(&holes, &with_mips("bc1")), 0).into_iter().zip(holes.pixels())
    {
        assert_eq!(cooked[3], source[3]);
        if source[3] != 0 {
            assert_near(cooked, source.0, 10);
        }
    }
    assert_eq!(warnings_of("a.png", &saved(holes, ImageFormat::Png), &with_mips("bc1")), "");
    let smoke = saved(painted(4, 4, |_, _| [90; 4]), ImageFormat::Png);
    assert_says(warnings_of("smoke.png", &smoke, &with_mips("bc1")), &["smoke.png", "partial alpha", "bc7"]);
    assert_says(warnings_of("smoke.png", &smoke, &with_mips("bc5")), &["drops"]);
}

/// Other architectures have other kernels, and their own cache keys.
#[cfg(target_arch = "x86_64")]
#[test]
fn cooked_blocks_are_the_same_on_every_cpu() {
    let mut hasher = blake3::Hasher::new();
    let mut picture = photograph(61, 45);
    for translucent in [false, true] {
        picture.pixels_mut().filter(|_| translucent).for_each(|pixel| pixel[3] = pixel[0]);
        FORMATS.iter().for_each(|format| _ = hasher.update(texture_of(&picture, &with_mips(format)).bytes()));
    }
    assert_eq!(
        &hasher.finalize().to_hex()[..16],
        "44f79b1c29887042",
        "if this is meant, raise the processor's version"
    );
}
