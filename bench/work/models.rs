//! Many moving meshes, and a herd of running foxes, under one light that casts no shadow.
//!
//! The camera is at the origin, looks along -Z, and clears to pure magenta.

use std::f32::consts::{PI, TAU};

use super::centred_numbers;

pub(crate) const MESHES: usize = 20;
pub(crate) const MATERIALS: usize = 50;
/// Degrees from the bottom of the picture to the top.
pub(crate) const FIELD_OF_VIEW: f32 = 60.0;
/// The corpus fox is about 150 of its units long.
pub(crate) const FOX_SCALE: f32 = 0.01;

/// The box that the meshes drift in. The camera sees about nine tenths of it.
const CLOUD_CENTRE: [f32; 3] = [0.0, 0.0, -110.0];
const CLOUD_SIZE: [f32; 3] = [200.0, 112.0, 80.0];
const RADIUS: f32 = 0.3;

/// A coarse ball.
pub(crate) struct Shape {
    pub(crate) positions: Vec<[f32; 3]>,
    pub(crate) normals: Vec<[f32; 3]>,
    pub(crate) indices: Vec<u32>,
}

/// One of the [`MESHES`] shapes, which have from 6 to 56 triangles.
pub(crate) fn shape(mesh: usize) -> Shape {
    let (sides, rings) = (3 + mesh as u32 % 5, 1 + mesh as u32 / 5);
    let on_ring = |index: u32| {
        let (around, down) = (
            TAU * (index % sides) as f32 / sides as f32,
            PI * (index / sides + 1) as f32 / (rings + 1) as f32,
        );
        [down.sin() * around.sin(), down.cos(), down.sin() * around.cos()]
    };
    let normals: Vec<_> =
        (0..sides * rings).map(on_ring).chain([[0.0, 1.0, 0.0], [0.0, -1.0, 0.0]]).collect();
    let (top, bottom, last_ring) = (sides * rings, sides * rings + 1, sides * (rings - 1));
    let mut indices = Vec::new();
    for (left, right) in (0..sides).map(|side| (side, (side + 1) % sides)) {
        indices.extend([top, left, right, last_ring + left, bottom, last_ring + right]);
        for above in (0..last_ring).step_by(sides as usize) {
            let below = above + sides;
            indices.extend([
                above + left,
                below + left,
                below + right,
                above + left,
                below + right,
                above + right,
            ]);
        }
    }
    Shape {
        positions: normals.iter().map(|normal| normal.map(|axis| axis * RADIUS)).collect(),
        normals,
        indices,
    }
}

/// The sRGB colour and the roughness of one of the [`MATERIALS`].
pub(crate) fn material(material: usize) -> ([u8; 3], f32) {
    let shade = material as u8 * 5;
    ([shade, 200, 255 - shade], 0.3 + material as f32 * 0.01)
}

/// Where a mesh starts, how it moves, and what it looks like.
pub(crate) struct Start {
    pub(crate) position: [f32; 3],
    /// Radians about +Y.
    pub(crate) heading: f32,
    /// Metres a frame.
    pub(crate) velocity: [f32; 3],
    pub(crate) mesh: usize,
    pub(crate) material: usize,
}

/// Meshes and materials are dealt at random, so that every pair of them occurs.
pub(crate) fn starts(count: usize) -> impl Iterator<Item = Start> {
    let mut centred = centred_numbers();
    (0..count).map(move |_| Start {
        position: [0, 1, 2].map(|axis| CLOUD_CENTRE[axis] + centred() * CLOUD_SIZE[axis]),
        heading: centred() * TAU,
        velocity: [(); 3].map(|()| centred() * 0.2),
        mesh: ((centred() + 0.5) * MESHES as f32) as usize,
        material: ((centred() + 0.5) * MATERIALS as f32) as usize,
    })
}

/// Moves a mesh by one frame, wrapping at the walls of the box.
#[inline]
pub(crate) fn advance(position: [f32; 3], velocity: [f32; 3]) -> [f32; 3] {
    std::array::from_fn(|axis| {
        let (moved, side) = (position[axis] + velocity[axis], CLOUD_SIZE[axis]);
        let from_centre = moved - CLOUD_CENTRE[axis];
        if from_centre.abs() > side / 2.0 { moved - side.copysign(from_centre) } else { moved }
    })
}

/// Where each fox stands, on a wall of 40 columns that is all in view, and how many seconds into
/// its run it is. Each is turned a quarter about +Y, to show its side.
pub(crate) fn foxes(count: usize) -> impl Iterator<Item = ([f32; 3], f32)> {
    let mut centred = centred_numbers();
    (0..count).map(move |index| {
        let (column, row) = ((index % 40) as f32, (index / 40) as f32);
        ([(column - 19.5) * 1.8, row * 1.4 - 17.5, -40.0], centred() + 0.5)
    })
}

/// Whether something was drawn on this pixel.
pub(crate) fn covers(pixel: &[u8]) -> bool {
    pixel[0] < 200 || pixel[1] > 40 || pixel[2] < 200
}
