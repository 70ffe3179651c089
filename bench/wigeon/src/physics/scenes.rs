//! What is simulated. In 2D, everything lies at z = 0.

use wigeon_core::math::{Rng, Vec3, vec3};

/// A box, or a ball that is as wide.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub(super) center: Vec3,
    pub(super) size: Vec3,
    pub(super) is_round: bool,
    /// A body of 1 kg that never sleeps starts with this spin, in radians a second. A fixture has none.
    pub(super) spin: Option<f32>,
}

fn fixture(center: Vec3, size: Vec3) -> Piece {
    Piece { center, size, is_round: false, spin: None }
}

/// Places on a grid of 1 m that is `side` across, a layer at a time, upwards from the origin.
fn grid(count: u32, side: u32, dimensions: u32) -> impl Iterator<Item = Vec3> {
    let layer = side.pow(dimensions - 1);
    (0..count)
        .map(move |index| vec3((index % side) as f32, (index / layer) as f32, (index % layer / side) as f32))
}

fn bodies(places: impl Iterator<Item = Vec3>) -> impl Iterator<Item = Piece> {
    let mut rng = Rng::new(1);
    places.map(move |center| Piece {
        center: center + Vec3::X * rng.range(-0.1..0.1),
        size: Vec3::splat(rng.range(0.7..0.9)),
        is_round: rng.chance(0.5),
        spin: Some(rng.range(-1.0..1.0)),
    })
}

/// Boxes and balls that fall into a bin, ten deep.
pub(super) fn heap(count: u32, dimensions: u32) -> Vec<Piece> {
    let side = if dimensions == 2 { count / 10 } else { (count / 10).isqrt() };
    let (middle, span) = ((side as f32 - 1.0) / 2.0, side as f32 + 4.0);
    let mut pieces = vec![fixture(vec3(middle, -1.0, middle), vec3(span, 1.0, span))];
    for edge in [-1.2, side as f32 + 0.2] {
        pieces.push(fixture(vec3(edge, 10.0, middle), vec3(1.0, 22.0, span)));
        pieces.extend((dimensions == 3).then(|| fixture(vec3(middle, 10.0, edge), vec3(span, 22.0, 1.0))));
    }
    pieces.extend(bodies(grid(count, side, dimensions)));
    pieces
}

/// Boxes and balls that touch nothing but one floor.
pub(super) fn carpet(count: u32, dimensions: u32) -> Vec<Piece> {
    let side = if dimensions == 2 { count } else { count.isqrt() + 1 };
    let floor = fixture(Vec3::NEG_Y, vec3(4.0 * side as f32, 1.0, 4.0 * side as f32));
    let places = grid(count, side, dimensions).map(|place| (place - vec3(side as f32 / 2.0, 0.0, 0.0)) * 1.5);
    bodies(places).chain([floor]).collect()
}

/// Boxes and balls in free fall, well apart.
pub(super) fn swarm(count: u32, dimensions: u32) -> Vec<Piece> {
    bodies(grid(count, 20, dimensions).map(|place| place * 3.0)).collect()
}

/// Tiles that touch each other, under the floor of a heap.
pub(super) fn scenery(count: u32, dimensions: u32) -> Vec<Piece> {
    let side = if dimensions == 2 { 500 } else { 100 };
    grid(count, side, dimensions).map(|place| fixture(place.with_y(-3.0 - place.y), Vec3::ONE)).collect()
}
