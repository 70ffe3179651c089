//! Ordinary picture files, whole and broken.

use image::codecs::jpeg::JpegEncoder;
use image::{ImageBuffer, ImageEncoder, Luma, Rgb32FImage, Rgba32FImage};
use wigeon_assets::kinds::{ColorSpace, Sampler, TextureFilter, TextureFormat, TextureWrap};
use wigeon_core::math::UVec2;

use super::*;

const LOSSLESS: [ImageFormat; 4] = [ImageFormat::Png, ImageFormat::Tga, ImageFormat::Bmp, ImageFormat::WebP];

fn name_for(format: ImageFormat) -> String {
    format!("picture.{}", format.extensions_str()[0])
}

fn jpeg(picture: RgbaImage) -> Vec<u8> {
    saved(DynamicImage::from(picture).into_rgb8(), ImageFormat::Jpeg)
}

#[test]
fn a_sprite_keeps_every_texel_in_each_lossless_format() {
    let mut rng = Rng::new(3);
    let sprite = painted(13, 7, |_, _| rng.next_u32().to_le_bytes());
    for format in LOSSLESS {
        let texture: Texture = load(&name_for(format), &saved(sprite.clone(), format), "{}");
        assert_eq!(
            (texture.size(), &texture.bytes()[..]),
            (UVec2::new(13, 7), &sprite.as_raw()[..]),
            "{format:?}"
        );
    }
}

#[test]
fn a_misnamed_picture_is_read_by_its_content() {
    let texture: Texture = load("PHOTO.JPG", &saved(photograph(3, 2), ImageFormat::Png), "{}");
    assert_eq!(texture.bytes()[..], photograph(3, 2).as_raw()[..]);
}

#[test]
fn sixteen_bit_grey_is_rounded_and_copied_to_each_colour() {
    let picture = ImageBuffer::from_pixel(1, 1, Luma([100 * 257 + 200_u16]));
    assert_eq!(texels(&load("grey.png", &saved(picture, ImageFormat::Png), "{}"), 0), [[101, 101, 101, 255]]);
}

#[test]
fn a_jpeg_is_turned_as_its_camera_says() {
    let picture =
        DynamicImage::from(painted(32, 16, |x, _| if x < 16 { [255, 0, 0, 255] } else { [0, 0, 255, 255] }));
    let turn_clockwise = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0";
    let mut file = Vec::new();
    let mut encoder = JpegEncoder::new(&mut file);
    encoder.set_exif_metadata(turn_clockwise.to_vec()).unwrap();
    encoder.encode_image(&picture.into_rgb8()).unwrap();

    let texture: Texture = load("photo.jpg", &file, "{}");
    assert_eq!(texture.size(), UVec2::new(16, 32));
    assert_near(texels(&texture, 0)[15], [255, 0, 0, 255], 4);
}

#[test]
fn bytes_after_the_end_of_a_jpeg_are_ignored() {
    let file = jpeg(photograph(16, 16));
    assert_eq!(
        load::<Texture>("a.jpg", &[&file[..], b"a phone's notes"].concat(), "{}"),
        load("a.jpg", &file, "{}")
    );
}

#[test]
fn high_range_pictures_keep_values_above_one() {
    let picture = Rgb32FImage::from_pixel(2, 1, [8.0, 0.5, 1.0].into());
    for format in [ImageFormat::Hdr, ImageFormat::OpenExr] {
        let texture: Texture = load(&name_for(format), &saved(picture.clone(), format), "{}");
        assert_eq!(
            (texture.desc().format, texture.desc().color_space),
            (TextureFormat::Rgba16Float, ColorSpace::Linear)
        );
        assert_eq!(floats(&texture, 0)[..4], [8.0, 0.5, 1.0, 1.0]);
    }
}

#[test]
fn exr_values_become_finite_and_straight() {
    let picture = Rgba32FImage::from_pixel(1, 1, [f32::INFINITY, f32::NAN, 0.25, 0.5].into());
    let texture = load("sun.exr", &saved(picture, ImageFormat::OpenExr), "{}");
    assert_eq!(floats(&texture, 0), [65504.0, 0.0, 0.5, 0.5]);
}

#[test]
fn sampler_settings_reach_the_texture() {
    let texture =
        texture_of(&photograph(2, 2), r#"{"mag_filter": "nearest", "wrap_u": "repeat", "wrap_v": "mirror"}"#);
    let (wrap_u, wrap_v) = (TextureWrap::Repeat, TextureWrap::Mirror);
    let wanted =
        Sampler { min_filter: TextureFilter::Linear, mag_filter: TextureFilter::Nearest, wrap_u, wrap_v };
    assert_eq!(texture.desc().sampler, wanted);
}

#[test]
fn a_data_map_is_linear_and_a_conflicting_setting_warns() {
    let grey = painted(4, 4, |_, _| [128, 128, 128, 255]);
    let (albedo, roughness) = (texture_of(&grey, "{}"), texture_of(&grey, r#"{"color_space": "linear"}"#));
    assert_eq!(
        (albedo.desc().color_space, roughness.desc().color_space),
        (ColorSpace::Srgb, ColorSpace::Linear)
    );
    assert_eq!(albedo.bytes(), roughness.bytes());

    // BC6H holds the values that a shader samples.
    for (space, sampled) in [("srgb", 0.216), ("linear", 0.502)] {
        let texture = texture_of(&grey, &format!(r#"{{"color_space": "{space}", "compression": "bc6h"}}"#));
        assert!((floats(&texture, 0)[0] - sampled).abs() < 0.003);
    }
    let conflict = r#"{"color_space": "srgb", "normal_map": true}"#;
    assert_says(
        warnings_of("a.png", &saved(grey, ImageFormat::Png), conflict),
        &["normal map is always linear"],
    );
}

#[test]
fn a_maximum_size_shrinks_the_texels_but_not_the_sprite() {
    let texture = texture_of(&photograph(100, 40), r#"{"max_size": 50}"#);
    assert_eq!((texture.size(), texture.stored_size()), (UVec2::new(100, 40), UVec2::new(50, 20)));
    let blocks = texture_of(&photograph(100, 40), r#"{"max_size": 50, "compression": "bc1"}"#);
    assert_eq!(blocks.stored_size(), UVec2::new(48, 20));
    assert_eq!(texture_of(&photograph(10, 4), r#"{"max_size": 50}"#).stored_size(), UVec2::new(10, 4));
}

#[test]
fn strips_and_crosses_are_cut_into_arrays_and_cubes() {
    let cells = |columns: u32, rows: u32| {
        painted(columns * 2, rows * 2, |x, y| [(x / 2 + y / 2 * columns) as u8, 0, 0, 255])
    };
    let firsts = |texture: Texture| texture.level(0).layers().map(|layer| layer[0]).collect::<Vec<_>>();
    assert_eq!(firsts(texture_of(&cells(1, 3), r#"{"layers": 3}"#)), [0, 1, 2]);
    assert_eq!(firsts(texture_of(&cells(6, 1), r#"{"cube": true}"#)), [0, 1, 2, 3, 4, 5]);
    assert_eq!(firsts(texture_of(&cells(4, 3), r#"{"cube": true, "mipmaps": true}"#)), [6, 4, 1, 9, 5, 7]);

    let file = saved(cells(2, 2), ImageFormat::Png);
    assert_says(error_of(&[("a.png", &file)], r#"{"cube": true}"#), &["a.png", "4 x 4", "cube map"]);
    assert_says(error_of(&[("a.png", &file)], r#"{"layers": 3}"#), &["a.png", "3 equal layers"]);
}

#[test]
fn a_picture_that_is_cut_short_is_an_error_naming_the_file() {
    let floats = DynamicImage::from(photograph(32, 32)).into_rgb32f();
    let lossless = LOSSLESS.map(|format| (format, saved(photograph(32, 32), format)));
    let high_range =
        [ImageFormat::Hdr, ImageFormat::OpenExr].map(|format| (format, saved(floats.clone(), format)));
    for (format, file) in
        lossless.into_iter().chain(high_range).chain([(ImageFormat::Jpeg, jpeg(photograph(32, 32)))])
    {
        let name = name_for(format);
        for tenths in 0..10 {
            assert_says(error_of(&[(&name, &file[..file.len() * tenths / 10])], "{}"), &[&name, "; "]);
        }
    }
}

#[test]
fn a_picture_past_the_limits_is_refused_from_its_header() {
    let mut tga = saved(photograph(1, 1), ImageFormat::Tga);
    tga[12..16].fill(0xff);
    assert_says(error_of(&[("huge.tga", &tga)], "{}"), &["huge.tga", "65535 x 65535", "16384"]);
    let hdr = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 20000 +X 1\n";
    assert_says(error_of(&[("tall.hdr", hdr)], "{}"), &["1 x 20000", "16384"]);
}

#[test]
fn files_that_are_no_pictures_say_what_they_are() {
    assert_says(error_of(&[("a.png", b"<html>Not found</html>")], "{}"), &["a.png", "not a PNG"]);
    for name in ["a.png", "a.svg", "a.ogg", "a.ttf"] {
        let pointer = b"version https://git-lfs.github.com/spec/v1\n";
        assert_says(error_of(&[(name, pointer)], "{}"), &[name, "git lfs pull"]);
    }
}

#[test]
fn a_damaged_picture_is_described_in_plain_text() {
    let mut png = saved(photograph(4, 4), ImageFormat::Png);
    png[30] ^= 1;
    assert_says(error_of(&[("a.png", &png)], "{}"), &["CRC error", "decoding IHDR chunk"]);
    let hdr = b"#?RADIANCE\nFORMAT=\x1b[2J\n\n-Y 1 +X 1\n";
    assert_says(error_of(&[("a.hdr", hdr)], "{}"), &["`\u{fffd}[2J`"]);
}

#[test]
fn settings_that_make_no_sense_are_errors() {
    let file = saved(photograph(4, 4), ImageFormat::Png);
    for (meta, said) in [
        (r#"{"mipmap": true}"#, "`mipmaps`"),
        (r#"{"compression": "bc9"}"#, "bc9"),
        (r#"{"max_size": 0}"#, "max_size"),
        (r#"{"layers": 0}"#, "layers"),
        (r#"{"alpha_cutoff": 0}"#, "alpha_cutoff"),
        (r#"{"normal_map": true, "compression": "bc4"}"#, "bc5"),
    ] {
        assert_says(error_of(&[("a.png", &file)], meta), &["a.png", said]);
    }
}
