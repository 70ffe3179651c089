//! Seeded PNG files that compress about as well as real ones.

use std::path::Path;

use png::ColorType;
use wigeon_core::math::{Rng, Vec2, Vec3};
use wigeon_core::{Error, Result};

const FILES_IN_A_FOLDER: usize = 100;
pub(super) const SPRITE_SIDE: usize = 32;

pub(super) struct Pictures(Vec<Vec<u8>>);

impl Pictures {
    /// Detail at every scale, and a sensor's grain.
    pub(super) fn photographs(count: u64, side: usize) -> Result<Self> {
        let photograph = |seed| {
            let mut rng = Rng::new(seed);
            let (mut texels, mut size) = (vec![Vec3::splat(128.0)], 1);
            while size < side {
                let (strength, at) =
                    (4.0 + 120.0 / size as f32, |x: usize, y: usize| texels[y % size * size + x % size]);
                let finer = (0..4 * size * size).map(|index| {
                    let (x, y) = (index % (2 * size), index / (2 * size));
                    let [xs, ys] = [x, y].map(|along| [along / 2, along.div_ceil(2)]);
                    let blend: Vec3 = xs.into_iter().flat_map(|x| ys.map(|y| at(x, y))).sum();
                    let tint = Vec3::from_array([(); 3].map(|()| rng.range(-0.4..0.4)));
                    blend / 4.0 + (tint + rng.range(-1.0..1.0)) * strength
                });
                (texels, size) = (finer.collect(), 2 * size);
            }
            let bytes: Vec<u8> =
                texels.iter().flat_map(|texel| texel.to_array().map(|value| value as u8)).collect();
            encode(side, ColorType::Rgb, &bytes)
        };
        (0..count).map(photograph).collect::<Result<_>>().map(Self)
    }

    /// Blobs in a few colours on a clear ground.
    pub(super) fn sprites(count: u64) -> Result<Self> {
        let sprite = |seed| {
            let mut rng = Rng::new(seed);
            let blobs = [(); 6].map(|()| {
                let center = Vec2::from_array([(); 2].map(|()| rng.range(8.0..24.0)));
                (center, rng.range(3.0..9.0), (rng.next_u32() | 0xff00_0000).to_le_bytes())
            });
            let texel = |index: usize| {
                let at = Vec2::new((index % SPRITE_SIDE) as f32, (index / SPRITE_SIDE) as f32);
                let blob =
                    blobs.iter().find(|(center, radius, _)| center.distance_squared(at) < radius * radius);
                blob.map_or([0; 4], |(.., color)| *color)
            };
            encode(
                SPRITE_SIDE,
                ColorType::Rgba,
                &(0..SPRITE_SIDE * SPRITE_SIDE).flat_map(texel).collect::<Vec<_>>(),
            )
        };
        (0..count).map(sprite).collect::<Result<_>>().map(Self)
    }

    pub(super) fn count(&self) -> usize {
        self.0.len()
    }

    pub(super) fn write_to(&self, folder: &Path) -> Result {
        self.0.iter().enumerate().try_for_each(|(index, file)| super::write(&folder.join(path(index)), file))
    }
}

pub(super) fn path(index: usize) -> String {
    format!("set{:03}/picture{index:05}.png", index / FILES_IN_A_FOLDER)
}

pub(super) fn encode(side: usize, color: ColorType, texels: &[u8]) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, side as u32, side as u32);
    encoder.set_color(color);
    encoder.write_header().and_then(|mut writer| writer.write_image_data(texels)).map_err(Error::new)?;
    Ok(file)
}
