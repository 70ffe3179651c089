//! Paints a texture plain, as a nine-slice or in tiles, and gives quads their finish.
//!
//! Slices and tiles are quads of their own, so they need nothing of the shader and split no draw.

use wigeon_assets::Handle;
use wigeon_assets::kinds::Texture;
use wigeon_core::math::{Rect, Vec2, Vec4};
use wigeon_core::{Blend, Color, Error};

use crate::paint::Painter;
use crate::stream::Mixing;

const MOST_TILES: f32 = 65_536.0;

pub(crate) struct Picture<'a> {
    pub(crate) texture: &'a Handle<Texture>,
    /// With +Y up. Swapping the ends of a side flips the picture.
    pub(crate) bounds: Rect,
    pub(crate) color: Color,
    /// In pixels from the top left.
    pub(crate) region: Option<Rect>,
    /// The left, top, right and bottom pixels of the region, which are not stretched.
    pub(crate) border: Vec4,
    /// How large a pixel of the border, or of a tile, is drawn.
    pub(crate) pixel_size: f32,
    /// Whether what is inside the border repeats, from the top left.
    pub(crate) tiled: bool,
}

impl<'a> Picture<'a> {
    /// All of `texture`, stretched over `bounds`.
    pub(crate) fn new(texture: &'a Handle<Texture>, bounds: Rect) -> Self {
        Self {
            texture,
            bounds,
            color: Color::WHITE,
            region: None,
            border: Vec4::ZERO,
            pixel_size: 1.0,
            tiled: false,
        }
    }
}

/// How quads meet the picture behind them, and 2D light.
pub(crate) struct Finish<'a> {
    pub(crate) blend: Blend,
    pub(crate) unlit: bool,
    /// May be empty.
    pub(crate) normal_map: &'a Handle<Texture>,
}

impl Painter {
    pub(crate) fn picture(&mut self, picture: &Picture<'_>) {
        let &Picture { texture, bounds, color, region, border, pixel_size, tiled } = picture;
        let image = self.textures.find(texture, &self.assets);
        let Some(size) = image.size().filter(|_| tiled || border != Vec4::ZERO) else {
            return self.quads.extend(image.quad(bounds, color, region));
        };
        let region = region.map_or(Rect::new(Vec2::ZERO, size), |region| Rect::new(region.min, region.max));
        let room = bounds.size().abs() / pixel_size;
        let mut across = Side::new(region.min.x, region.max.x, [border.x, border.z], room.x);
        let mut down = Side::new(region.min.y, region.max.y, [border.y, border.w], room.y);
        // Borders that do not fit shrink together, so that corners keep their shape.
        let squeeze = across.squeeze().min(down.squeeze());
        let tiles = across.tiles(squeeze) * down.tiles(squeeze);
        if tiled && tiles > MOST_TILES {
            let name = texture.path().map_or("a texture made in code", |path| path.as_str());
            let error =
                Error::new(format!("a picture is repeated more than {MOST_TILES} times, so it is stretched"));
            self.reports
                .report(error.in_file(name).with_fix("lower `pixels_per_metre`, or split the sprite"));
        }
        for side in [&mut across, &mut down] {
            (side.scale, side.is_tiled) = (squeeze, tiled && tiles <= MOST_TILES);
        }
        // Exact at both ends, and the same for both neighbours of a cut.
        let at = |x: f32, y: f32| bounds.min * Vec2::new(1.0 - x, y) + bounds.max * Vec2::new(x, 1.0 - y);
        for ([top, bottom], rows) in down.pieces() {
            for ([left, right], columns) in across.pieces() {
                let part = Rect { min: Vec2::new(columns[0], rows[0]), max: Vec2::new(columns[1], rows[1]) };
                self.quads.extend(image.quad(
                    Rect { min: at(left, bottom), max: at(right, top) },
                    color,
                    Some(part),
                ));
            }
        }
    }

    /// Gives a finish to the quads from `first` on.
    pub(crate) fn finish(&mut self, first: usize, finish: &Finish<'_>) {
        let is_lit = !finish.unlit && finish.blend == Blend::Alpha;
        if is_lit && finish.normal_map.is_empty() {
            return;
        }
        let normal_map = self.textures.find_normal_map(finish.normal_map, &self.assets, &mut self.reports);
        for (quad, need) in &mut self.quads[first..] {
            match finish.blend {
                Blend::Alpha if finish.unlit => (*quad, *need) = (quad.unlit(), need.mixed()),
                Blend::Alpha if normal_map.is_some() => {
                    (*quad, *need) = (quad.with_relief(), need.mixed());
                    need.normal_map = normal_map;
                }
                Blend::Alpha => {}
                Blend::Add => *quad = quad.additive(),
                Blend::Multiply => need.mixing = Mixing::Multiply,
                Blend::Screen => need.mixing = Mixing::Screen,
            }
        }
    }
}

/// How a picture is cut along one axis. Lengths are in its pixels.
struct Side {
    /// The start of the region, the two cuts, and its end.
    cuts: [f32; 4],
    /// How long it is drawn.
    room: f32,
    /// Of the borders and tiles.
    scale: f32,
    is_tiled: bool,
}

impl Side {
    fn new(start: f32, end: f32, borders: [f32; 2], room: f32) -> Self {
        let [lead, trail] = borders.map(|border| border.max(0.0));
        let fit = ((end - start) / (lead + trail)).min(1.0);
        Self { cuts: [start, start + lead * fit, end - trail * fit, end], room, scale: 1.0, is_tiled: false }
    }

    fn borders(&self) -> [f32; 2] {
        [self.cuts[1] - self.cuts[0], self.cuts[3] - self.cuts[2]]
    }

    fn squeeze(&self) -> f32 {
        (self.room / self.borders().iter().sum::<f32>()).min(1.0)
    }

    /// How many tiles would fill the middle. A sliver, which rounding makes, is not worth one.
    fn tiles(&self, scale: f32) -> f32 {
        let (middle, tile) =
            (self.room / scale - self.borders().iter().sum::<f32>(), self.cuts[2] - self.cuts[1]);
        if tile > 0.0 { (middle / tile - 1e-3).ceil().max(1.0) } else { 1.0 }
    }

    /// Where each piece is drawn, from 0 to 1, and which pixels it shows.
    fn pieces(&self) -> impl Iterator<Item = ([f32; 2], [f32; 2])> {
        let ([start, from, to, end], share) = (self.cuts, self.scale / self.room);
        let [lead, trail] = self.borders().map(|border| border * share);
        let count = if self.is_tiled { self.tiles(self.scale) as u32 } else { 1 };
        let cut = move |index: u32| {
            if index == count { 1.0 - trail } else { lead + index as f32 * (to - from) * share }
        };
        let middle = (0..count).map(move |index| {
            let drawn = [cut(index), cut(index + 1)];
            let to = if self.is_tiled { to.min(from + (drawn[1] - drawn[0]) / share) } else { to };
            // Borders that meet leave no middle, so the pixels at the cut fill it.
            (drawn, if to > from { [from, to] } else { [from - 0.25, from + 0.25] })
        });
        let all =
            [([0.0, lead], [start, from])].into_iter().chain(middle).chain([([1.0 - trail, 1.0], [to, end])]);
        all.filter(|([from, to], _)| from < to)
    }
}
