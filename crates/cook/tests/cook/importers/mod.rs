//! The texture, shader and audio processors, each given real files on disk.

mod animation;
mod aseprite;
mod compression;
mod containers;
mod made_aseprite;
mod maps;
mod materials;
mod mips;
mod models;
mod pictures;
mod shader;
mod skies;
mod sound;
mod strings;
mod svg;
mod theme;

use std::io::Cursor;

use image::{DynamicImage, ImageFormat, RgbaImage};
use wigeon_assets::Asset;
use wigeon_assets::kinds::Texture;
use wigeon_cook::{CookedFile, DEFAULT_TARGET, Processors, cook_file};
use wigeon_core::Errors;
use wigeon_core::math::Rng;
use wigeon_testing::assert_says;

/// Cooks the first of `files`, which lie in a project's `assets` folder, with `meta` beside it.
fn cook_files(files: &[(&str, &[u8])], meta: &str) -> Result<CookedFile, Errors> {
    let project = tempfile::tempdir().unwrap();
    let assets = project.path().join("assets");
    std::fs::write(project.path().join("wigeon.toml"), "").unwrap();
    let meta_name = format!("{}.meta", files[0].0);
    for (name, bytes) in files.iter().chain([&(meta_name.as_str(), meta.as_bytes())]) {
        std::fs::create_dir_all(assets.join(name).parent().unwrap()).unwrap();
        std::fs::write(assets.join(name), bytes).unwrap();
    }
    cook_file(assets.join(files[0].0), &Processors::standard(), DEFAULT_TARGET)
}

fn load<T: Asset>(name: &str, bytes: &[u8], meta: &str) -> T {
    cook_files(&[(name, bytes)], meta).unwrap().cooked.decode().unwrap()
}

fn error_of(files: &[(&str, &[u8])], meta: &str) -> String {
    cook_files(files, meta).expect_err("the file is refused").to_string()
}

fn warnings_of(name: &str, bytes: &[u8], meta: &str) -> String {
    Errors(cook_files(&[(name, bytes)], meta).unwrap().warnings).to_string()
}

fn saved(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    picture.into().write_to(&mut file, format).unwrap();
    file.into_inner()
}

fn painted(width: u32, height: u32, mut paint: impl FnMut(u32, u32) -> [u8; 4]) -> RgbaImage {
    RgbaImage::from_fn(width, height, |x, y| paint(x, y).into())
}

/// Gradients with grain, and so with a photograph's many colours.
fn photograph(width: u32, height: u32) -> RgbaImage {
    let mut rng = Rng::new(7);
    painted(width, height, |x, y| {
        let wave = |step: u32| ((step % 480).abs_diff(240) + rng.below(6) as u32) as u8;
        let [r, g, b] = [x + y / 2, y + 100, x / 3 + 200].map(wave);
        [r, g, b, 255]
    })
}

fn texture_of(picture: &RgbaImage, meta: &str) -> Texture {
    load("picture.png", &saved(picture.clone(), ImageFormat::Png), meta)
}

/// What a GPU without block compression is given for one level.
fn texels(texture: &Texture, level: u32) -> Vec<[u8; 4]> {
    texture.for_gpu(false).level(level).bytes.as_chunks().0.to_vec()
}

fn floats(texture: &Texture, level: u32) -> Vec<f32> {
    let plain = texture.decompressed();
    plain
        .level(level)
        .bytes
        .as_chunks()
        .0
        .iter()
        .map(|&bits| half::f16::from_le_bytes(bits).to_f32())
        .collect()
}

#[track_caller]
fn assert_near(found: [u8; 4], wanted: [u8; 4], tolerance: u8) {
    assert!(
        found.iter().zip(wanted).all(|(found, wanted)| found.abs_diff(wanted) <= tolerance),
        "{found:?} is not near {wanted:?}"
    );
}
