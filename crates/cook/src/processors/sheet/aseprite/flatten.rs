//! Lays the layers of a frame over one another.

use wigeon_core::math::{IVec2, UVec2};
use wigeon_core::{Error, Result};

use super::blend::lay;
use super::bytes::damaged;
use super::file::{Cel, Content, File, Frame, Layer, Picture};

/// Pixels laid, over all frames. Linked cels could otherwise make a small file take hours.
const MOST_WORK: u64 = 1 << 30;

pub(super) struct Flattener<'a> {
    file: &'a File,
    /// The layers that show, by the group that they are flattened in. The last list is the whole picture's.
    members: Vec<Vec<usize>>,
    work: u64,
}

impl<'a> Flattener<'a> {
    /// With no `only`, it shows what the file does. Otherwise just those layers and groups, hidden or not.
    pub(super) fn new(file: &'a File, only: &[String]) -> Result<Self> {
        let names = || file.layers.iter().map(|layer| layer.name.as_str());
        if let Some(unknown) = only.iter().find(|wanted| names().all(|name| name != *wanted)) {
            return Err(Error::unknown("layer", unknown, names()).about("layers"));
        }
        let (mut members, mut shown) = (vec![Vec::new(); file.layers.len() + 1], Vec::<bool>::new());
        for (index, layer) in file.layers.iter().enumerate() {
            let is_in_view = layer.is_visible && layer.parent.map_or(only.is_empty(), |parent| shown[parent]);
            shown.push(!layer.is_reference && (is_in_view || only.contains(&layer.name)));
            let group = layer.parent.filter(|&parent| file.composes_groups && shown[parent]);
            if shown[index] && (file.composes_groups || !layer.is_group) {
                members[group.unwrap_or(file.layers.len())].push(index);
            }
        }
        Ok(Self { file, members, work: 0 })
    }

    pub(super) fn flatten(&mut self, frame: &Frame) -> Result<Vec<[u8; 4]>> {
        self.flatten_group(frame, self.file.layers.len())
    }

    fn flatten_group(&mut self, frame: &Frame, group: usize) -> Result<Vec<[u8; 4]>> {
        let (file, mut members) = (self.file, self.members[group].clone());
        let area = file.size.element_product() as usize;
        self.spend(area + 16 * members.len())?;
        members.sort_by_key(|layer| {
            let z = frame.cels.get(layer).map_or(0, |cel| cel.z);
            (*layer as isize + isize::from(z), z)
        });
        let mut canvas = vec![[0; 4]; area];
        for index in members {
            let layer = &file.layers[index];
            if layer.is_group {
                let (pixels, opacity) = (self.flatten_group(frame, index)?, f32::from(layer.opacity) / 255.0);
                canvas.iter_mut().zip(pixels).for_each(|(under, over)| lay(under, over, layer.mode, opacity));
            } else if let Some(cel) = frame.cels.get(&index) {
                let drawn = self.draw(&mut canvas, frame, layer, cel);
                drawn.map_err(|error| error.about(format_args!("layer `{}`", layer.name)))?;
            }
        }
        Ok(canvas)
    }

    fn draw(&mut self, canvas: &mut [[u8; 4]], frame: &Frame, layer: &Layer, cel: &Cel) -> Result {
        let file = self.file;
        let tileset = layer.tileset.and_then(|id| file.tilesets.get(&id));
        let (size, picture) = match (&*cel.content, tileset) {
            (Content::Pixels(picture), _) => (picture.size, picture),
            (Content::Tiles { grid, .. }, Some(tiles)) => (grid.size * tiles.size, tiles),
            (Content::Tiles { .. }, None) => return Err(damaged("its tileset is missing")),
        };
        let corner = cel.position.max(IVec2::ZERO);
        let end = cel.position.saturating_add_unsigned(size).min(file.size.as_ivec2());
        self.spend((end - corner).max(IVec2::ZERO).element_product() as usize)?;

        let opacity = f32::from(cel.opacity) * f32::from(layer.opacity) / (255.0 * 255.0);
        for (x, y) in (corner.y..end.y).flat_map(|y| (corner.x..end.x).map(move |x| (x, y))) {
            let within = (IVec2::new(x, y) - cel.position).as_uvec2();
            let pixel = match &*cel.content {
                Content::Pixels(_) => picture.place_of(within),
                Content::Tiles { grid, masks } => tile_pixel(grid, *masks, picture, within),
            };
            let color = match picture.bytes.chunks_exact(file.pixel_bytes).nth(pixel) {
                Some(&[r, g, b, a]) => [r, g, b, a],
                Some(&[grey, alpha]) => [grey, grey, grey, alpha],
                Some(&[index]) if index != file.transparent_index || layer.is_background => {
                    frame.palette[usize::from(index)]
                }
                _ => continue,
            };
            lay(&mut canvas[y as usize * file.size.x as usize + x as usize], color, layer.mode, opacity);
        }
        Ok(())
    }

    fn spend(&mut self, pixels: usize) -> Result {
        self.work += pixels as u64;
        if self.work > MOST_WORK {
            let cause = format!("flattening it would lay more than {MOST_WORK} pixels");
            return Err(Error::new(cause).with_fix("merge some layers, or split the sprite"));
        }
        Ok(())
    }
}

impl Picture {
    fn place_of(&self, at: UVec2) -> usize {
        at.y as usize * self.size.x as usize + at.x as usize
    }
}

/// Which pixel of the tileset shows at a place in a tilemap cel. An empty tile may lead past its end.
fn tile_pixel(
    grid: &Picture,
    [number, flip_x, flip_y, diagonal]: [u32; 4],
    tiles: &Picture,
    at: UVec2,
) -> usize {
    let tile = u32::from_le_bytes(grid.bytes.as_chunks().0[grid.place_of(at / tiles.size)]);
    let (within, last) = (at % tiles.size, tiles.size - 1);
    let x = if tile & flip_x == 0 { within.x } else { last.x - within.x };
    let y = if tile & flip_y == 0 { within.y } else { last.y - within.y };
    let within = if tile & diagonal == 0 { UVec2::new(x, y) } else { UVec2::new(y, x).min(last) };
    ((tile & number) as usize)
        .saturating_mul(tiles.size.element_product() as usize)
        .saturating_add(tiles.place_of(within))
}
