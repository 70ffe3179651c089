//! Aseprite files. One gives its first frame as a texture, so that a sprite can simply show it, and
//! two parts: all frames in one texture, and the sheet that tells them apart.

mod blend;
mod bytes;
mod file;
mod flatten;

use wigeon_anim::{SheetFrame, SpriteSheet};
use wigeon_assets::kinds::{Sampler, Texture, TextureDesc, TextureFilter};
use wigeon_assets::{AssetPath, Cooked, Handle};
use wigeon_core::math::{Rect, UVec2};
use wigeon_core::{Error, Reflect, Result};

use self::file::File;
use self::flatten::Flattener;
use crate::{Context, Processor};

const FRAMES_PART: &str = "frames";
/// Of all frames together.
const MOST_PIXELS: u64 = 1 << 26;

/// Cooks `.aseprite` and `.ase` files.
pub struct AsepriteProcessor;

/// The settings of an Aseprite file.
#[derive(Clone, Debug, Reflect)]
pub struct AsepriteSettings {
    /// The layers and groups to show, hidden or not. Default: those that are visible.
    pub layers: Vec<String>,
    /// Used when the sprite is drawn smaller than it is. Default: `linear`.
    pub min_filter: TextureFilter,
    /// Used when it is drawn larger. Default: `nearest`, which keeps pixels square.
    pub mag_filter: TextureFilter,
}

impl Default for AsepriteSettings {
    fn default() -> Self {
        Self { layers: Vec::new(), min_filter: TextureFilter::Linear, mag_filter: TextureFilter::Nearest }
    }
}

impl AsepriteSettings {
    fn texture(&self, size: UVec2, pixels: Vec<[u8; 4]>) -> Result<Cooked> {
        let sampler =
            Sampler { min_filter: self.min_filter, mag_filter: self.mag_filter, ..Sampler::default() };
        Ok(Texture::from_rgba8(size.x, size.y, pixels.into_flattened())?.with_sampler(sampler).encode())
    }
}

impl Processor for AsepriteProcessor {
    type Settings = AsepriteSettings;
    const NAME: &'static str = "aseprite";
    const VERSION: u32 = 1;

    fn endings(&self) -> &[&str] {
        &["aseprite", "ase"]
    }

    fn cook(&self, settings: &AsepriteSettings, context: &mut Context) -> Result<Cooked> {
        let file = File::read(context.source())?;
        let (cell, grid) = (file.size, arrange(file.size, file.frames.len() as u32)?);
        let (mut flattener, size) = (Flattener::new(&file, &settings.layers)?, grid * cell);
        let (mut atlas, mut frames) = (vec![[0; 4]; size.element_product() as usize], Vec::new());
        for (number, frame) in (0..).zip(&file.frames) {
            let pixels = flattener
                .flatten(frame)
                .map_err(|error| error.about(format_args!("frame {}", number + 1)))?;
            let corner = UVec2::new(number % grid.x, number / grid.x) * cell;
            for (y, row) in (corner.y..).zip(pixels.chunks_exact(cell.x as usize)) {
                atlas[(y * size.x + corner.x) as usize..][..row.len()].copy_from_slice(row);
            }
            let events = frame.notes.iter().map(|note| note.trim()).filter(|note| !note.is_empty());
            frames.push(SheetFrame {
                region: Rect::new(corner.as_vec2(), (corner + cell).as_vec2()),
                seconds: f32::from(frame.milliseconds) / 1000.0,
                events: events.map(str::to_owned).collect(),
            });
        }
        let rows = atlas.chunks_exact(size.x as usize).take(cell.y as usize);
        let first = rows.flat_map(|row| &row[..cell.x as usize]).copied().collect();

        context.add_part(FRAMES_PART, settings.texture(size, atlas)?)?;
        let texture = Handle::detached(AssetPath::new(&format!("{}#{FRAMES_PART}", context.path()))?);
        let sheet = SpriteSheet { texture, frames, tags: file.tags, slices: file.slices };
        context.add_part(SpriteSheet::PART, sheet.encode())?;
        settings.texture(cell, first)
    }
}

/// The columns and rows that put `count` frames most nearly in a square.
fn arrange(cell: UVec2, count: u32) -> Result<UVec2> {
    let size = |grid: UVec2| grid.as_u64vec2() * cell.as_u64vec2();
    let grids = (1..=count).map(|columns| UVec2::new(columns, count.div_ceil(columns)));
    let best = grids.min_by_key(|&grid| (size(grid).max_element(), size(grid).y));
    let fits = |&grid: &UVec2| {
        size(grid).max_element() <= TextureDesc::MAX_SIDE.into()
            && size(grid).element_product() <= MOST_PIXELS
    };
    best.filter(fits).ok_or_else(|| {
        let cause = format!(
            "{count} frames of {} x {} are more than one texture of {} megapixels",
            cell.x,
            cell.y,
            MOST_PIXELS >> 20
        );
        Error::new(cause).with_fix("split the sprite, or make its canvas smaller")
    })
}
