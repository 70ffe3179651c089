//! Lays points on the ground that they were baked from, so that feet neither float nor sink.

use wigeon_core::math::{Aabb, IVec2, Vec2, Vec3, Vec3Swizzles};

/// The side of the squares that points are sorted into, in cells.
const TILE: f32 = 16.0;

/// Gives each point the height of the highest of `floors` that is within `reach` above or below it.
pub(super) fn settle(
    points: &mut [Vec3],
    floors: impl Iterator<Item = [Vec3; 3]>,
    cell_size: f32,
    reach: f32,
) {
    let Some(bounds) = Aabb::around(points.iter().copied()) else { return };
    let tile_of = |point: Vec3| -> IVec2 {
        ((point.clamp(bounds.min, bounds.max) - bounds.min).xz() / (cell_size * TILE)).as_ivec2()
    };
    let size = tile_of(bounds.max) + 1;
    let mut tiles = vec![Vec::new(); size.element_product() as usize];
    for (number, &point) in points.iter().enumerate() {
        tiles[tile_of(point).dot(IVec2::new(1, size.x)) as usize].push(number);
    }

    let mut heights = vec![f32::NEG_INFINITY; points.len()];
    for [a, b, c] in floors {
        let (first, last) = (tile_of(a.min(b).min(c)), tile_of(a.max(b).max(c)));
        let covered = (first.y..=last.y).flat_map(|row| (first.x..=last.x).map(move |x| row * size.x + x));
        for &number in covered.flat_map(|tile| &tiles[tile as usize]) {
            let height = height_at(points[number].xz(), [a, b, c]);
            if let Some(height) = height.filter(|height| (height - points[number].y).abs() <= reach) {
                heights[number] = heights[number].max(height);
            }
        }
    }
    for (point, height) in points.iter_mut().zip(heights).filter(|(_, height)| height.is_finite()) {
        point.y = height;
    }
}

fn height_at(point: Vec2, [a, b, c]: [Vec3; 3]) -> Option<f32> {
    let (to_b, to_c, to_point) = ((b - a).xz(), (c - a).xz(), point - a.xz());
    let area = to_b.perp_dot(to_c);
    let (of_b, of_c) = (to_point.perp_dot(to_c) / area, to_b.perp_dot(to_point) / area);
    (of_b.min(of_c).min(1.0 - of_b - of_c) >= -1e-5).then_some(a.y + (b.y - a.y) * of_b + (c.y - a.y) * of_c)
}
