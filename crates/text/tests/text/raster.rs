//! An exact non-zero-winding rasteriser that shares no code with the fields it judges.

use skrifa::instance::{LocationRef, Size};
use skrifa::outline::{DrawSettings, OutlinePen};
use skrifa::{FontRef, MetadataProvider};
use wigeon_core::math::Vec2;
use wigeon_text::{Layout, Picture};

const ROWS_PER_PIXEL: u32 = 16;

/// What [`Picture::draw`] should give, with the same arguments and extent as `like`.
pub(crate) fn exact(file: &[u8], layout: &Layout, size: f32, margin: f32, like: &Picture) -> Picture {
    let font = FontRef::new(file).unwrap();
    let scale = size / f32::from(font.metrics(Size::unscaled(), LocationRef::default()).units_per_em);
    let mut rows = vec![Vec::new(); (like.height * ROWS_PER_PIXEL) as usize];
    for glyph in layout.glyphs() {
        let origin = (Vec2::new(glyph.position.x, -glyph.position.y) + margin) * size;
        let mut pen = Crossings { rows: &mut rows, origin, scale, start: Vec2::ZERO, at: Vec2::ZERO };
        let settings = DrawSettings::unhinted(Size::unscaled(), LocationRef::default());
        font.outline_glyphs().get(glyph.id.0.into()).unwrap().draw(settings, &mut pen).unwrap();
    }
    let mut covered = vec![0.0; like.coverage.len()];
    for (row, crossings) in rows.iter_mut().enumerate() {
        let pixels = &mut covered[row / ROWS_PER_PIXEL as usize * like.width as usize..];
        crossings.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut winding = 0;
        for pair in crossings.windows(2) {
            let (left, right) = (pair[0].0, pair[1].0);
            winding += pair[0].1;
            if winding != 0 {
                for (x, pixel) in
                    pixels.iter_mut().enumerate().take(right.ceil() as usize).skip(left as usize)
                {
                    *pixel += (right.min(x as f32 + 1.0) - left.max(x as f32)) / ROWS_PER_PIXEL as f32;
                }
            }
        }
    }
    Picture { coverage: covered.iter().map(|part| (part * 255.0).round() as u8).collect(), ..*like }
}

/// A pen that notes where, and in which direction, the outline crosses each row.
struct Crossings<'a> {
    rows: &'a mut [Vec<(f32, i32)>],
    origin: Vec2,
    scale: f32,
    start: Vec2,
    at: Vec2,
}

impl Crossings<'_> {
    fn curve(&mut self, controls: &[Vec2]) {
        let controls = [&[self.at], controls].concat();
        for step in 1..=32 {
            let (mut points, t) = (controls.clone(), step as f32 / 32.0);
            while points.len() > 1 {
                points = points.windows(2).map(|pair| pair[0] * (1.0 - t) + pair[1] * t).collect();
            }
            self.line_to(points[0].x, points[0].y);
        }
    }
}

impl OutlinePen for Crossings<'_> {
    fn move_to(&mut self, x: f32, y: f32) {
        (self.start, self.at) = (Vec2::new(x, y), Vec2::new(x, y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let [from, to] = [self.at, Vec2::new(x, y)].map(|point| {
            let pixel = self.origin + Vec2::new(point.x, -point.y) * self.scale;
            Vec2::new(pixel.x, pixel.y * ROWS_PER_PIXEL as f32 - 0.5)
        });
        for row in from.y.min(to.y).ceil() as usize..from.y.max(to.y).ceil() as usize {
            let x = from.x + (row as f32 - from.y) / (to.y - from.y) * (to.x - from.x);
            self.rows[row].push((x, if to.y > from.y { 1 } else { -1 }));
        }
        self.at = Vec2::new(x, y);
    }

    fn quad_to(&mut self, bx: f32, by: f32, x: f32, y: f32) {
        self.curve(&[Vec2::new(bx, by), Vec2::new(x, y)]);
    }

    fn curve_to(&mut self, bx: f32, by: f32, cx: f32, cy: f32, x: f32, y: f32) {
        self.curve(&[Vec2::new(bx, by), Vec2::new(cx, cy), Vec2::new(x, y)]);
    }

    fn close(&mut self) {
        self.line_to(self.start.x, self.start.y);
    }
}
