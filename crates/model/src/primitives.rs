//! The shapes that the engine brings with it.

use std::f32::consts::{FRAC_PI_2, TAU};

use wigeon_assets::{AssetPath, Handle, Memory};
use wigeon_core::Result;
use wigeon_core::math::{Vec2, Vec3, cos, sin, vec2, vec3};

use crate::{Mesh, MeshBuilder, ModelAsset};

/// The segments around a round shape. A quarter circle of its outline has a quarter as many.
const SEGMENTS: u32 = 32;

/// A shape that is centred on the origin and 1 m across. Scenes name it by its [path](Self::path).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    /// Each face shows the whole picture.
    Cube,
    /// Its picture is a map of longitude and latitude.
    Sphere,
    /// A square that faces up.
    Plane,
    /// Upright.
    Cylinder,
    /// Upright, and 2 m tall.
    Capsule,
    /// Point up.
    Cone,
    /// Point up, on a square.
    Pyramid,
    /// Eight faces, with a point on each axis.
    Diamond,
    /// Three bars, one along each axis.
    Cross,
}

impl Primitive {
    /// All nine.
    pub const ALL: [Self; 9] = {
        use Primitive::*;
        [Cube, Sphere, Plane, Cylinder, Capsule, Cone, Pyramid, Diamond, Cross]
    };

    /// Where its model is in the engine's pack. Its mesh is the part `mesh` of that.
    pub const fn path(self) -> &'static str {
        match self {
            Self::Cube => "engine/cube",
            Self::Sphere => "engine/sphere",
            Self::Plane => "engine/plane",
            Self::Cylinder => "engine/cylinder",
            Self::Capsule => "engine/capsule",
            Self::Cone => "engine/cone",
            Self::Pyramid => "engine/pyramid",
            Self::Diamond => "engine/diamond",
            Self::Cross => "engine/cross",
        }
    }

    /// Its triangles.
    pub fn mesh(self) -> Mesh {
        let mut shape = Shape::default();
        let (top, rim, low_rim) = (vec2(0.0, 0.5), vec2(0.5, 0.5), vec2(0.5, -0.5));
        match self {
            Self::Cube => FACES.into_iter().for_each(|(out, up)| shape.square(out * 0.5, out, up, 1.0)),
            Self::Sphere => shape.round(0.0),
            Self::Plane => shape.square(Vec3::ZERO, Vec3::Y, Vec3::NEG_Z, 1.0),
            Self::Cylinder => {
                shape.revolve(&[(rim, Vec2::X), (low_rim, Vec2::X)]);
                shape.disc(Vec3::Y);
                shape.disc(Vec3::NEG_Y);
            }
            Self::Capsule => shape.round(0.5),
            Self::Cone => {
                let out = vec2(2.0, 1.0).normalize();
                // One ring would shade in streaks, since each triangle has its own normal at the point.
                shape.revolve(&[0.0, 0.0625, 0.25, 0.5, 1.0].map(|down| (top.lerp(low_rim, down), out)));
                shape.disc(Vec3::NEG_Y);
            }
            Self::Pyramid => {
                for out in SIDES {
                    let (middle, right) = ((out - Vec3::Y) * 0.5, Vec3::Y.cross(out) * 0.5);
                    shape.triangle([middle - right, middle + right, Vec3::Y * 0.5]);
                }
                shape.square(Vec3::Y * -0.5, Vec3::NEG_Y, Vec3::Z, 1.0);
            }
            Self::Diamond => {
                for out in SIDES {
                    let (left, right) = (out * 0.5, Vec3::Y.cross(out) * 0.5);
                    shape.triangle([left, right, Vec3::Y * 0.5]);
                    shape.triangle([right, left, Vec3::Y * -0.5]);
                }
            }
            Self::Cross => {
                const WIDTH: f32 = 1.0 / 3.0;
                for (arm, _) in FACES {
                    for (out, up) in FACES.into_iter().filter(|&(out, _)| out != -arm) {
                        shape.square((arm + out * 0.5) * WIDTH, out, up, WIDTH);
                    }
                }
            }
        }
        shape.0.build().expect("a primitive is a sound mesh")
    }
}

/// Puts each primitive's model and mesh in the engine's pack.
pub fn add_primitives(pack: &Memory) -> Result {
    for primitive in Primitive::ALL {
        let (mesh, mesh_path) = (primitive.mesh(), AssetPath::new(&format!("{}#mesh", primitive.path()))?);
        let model = ModelAsset::from_mesh(Handle::detached(mesh_path.clone()), mesh.bounds());
        pack.insert(mesh_path, mesh.encode());
        pack.insert(AssetPath::new(primitive.path())?, model.encode());
    }
    Ok(())
}

const SIDES: [Vec3; 4] = [Vec3::Z, Vec3::X, Vec3::NEG_Z, Vec3::NEG_X];

/// The way that each face of a cube looks, and the way up of its picture.
const FACES: [(Vec3, Vec3); 6] = [
    (Vec3::Z, Vec3::Y),
    (Vec3::X, Vec3::Y),
    (Vec3::NEG_Z, Vec3::Y),
    (Vec3::NEG_X, Vec3::Y),
    (Vec3::Y, Vec3::NEG_Z),
    (Vec3::NEG_Y, Vec3::Z),
];

/// Two quarter circles that are each moved `offset` away from the middle: points and their normals.
fn rounded_outline(offset: f32) -> Vec<(Vec2, Vec2)> {
    const STEPS: u32 = SEGMENTS / 4;
    let upper = (0..=STEPS).map(|step| {
        let angle = step as f32 / STEPS as f32 * FRAC_PI_2;
        let out = if step == STEPS { Vec2::X } else { vec2(sin(angle), cos(angle)) };
        (out * 0.5 + Vec2::Y * offset, out)
    });
    let mirrored = |(point, out): (Vec2, Vec2)| (point * vec2(1.0, -1.0), out * vec2(1.0, -1.0));
    upper.clone().chain(upper.rev().skip(usize::from(offset == 0.0)).map(mirrored)).collect()
}

/// The direction of a segment's edge, from the back and anticlockwise as seen from above.
fn around(segment: u32) -> Vec3 {
    let angle = (segment % SEGMENTS) as f32 / SEGMENTS as f32 * TAU;
    vec3(-sin(angle), 0.0, -cos(angle))
}

/// The triangles between rings, each its first vertex and its radius, that are `step` segments wide.
fn bands(rings: &[(u32, f32)], step: u32) -> Vec<u32> {
    let mut indices = Vec::new();
    for &[(above, upper_radius), (below, lower_radius)] in rings.array_windows() {
        for [high, low] in
            (0..SEGMENTS).step_by(step as usize).map(|segment| [above + segment, below + segment])
        {
            // On the axis, a quad is a triangle.
            if upper_radius > 0.0 {
                indices.extend([high, low, high + step]);
            }
            if lower_radius > 0.0 {
                indices.extend([high + step, low, low + step]);
            }
        }
    }
    indices
}

#[derive(Default)]
struct Shape(MeshBuilder);

impl Shape {
    fn vertex(&mut self, position: Vec3, normal: Vec3, uv: Vec2) -> u32 {
        self.0.positions.push(position);
        self.0.normals.push(normal);
        self.0.uvs.push(uv);
        self.0.positions.len() as u32 - 1
    }

    /// A flat face with corners at `offsets` to the right and up, which are from -0.5 to 0.5.
    fn fan(&mut self, center: Vec3, out: Vec3, up: Vec3, size: f32, offsets: impl IntoIterator<Item = Vec2>) {
        let corner = |Vec2 { x, y }| {
            self.vertex(center + (up.cross(out) * x + up * y) * size, out, vec2(0.5 + x, 0.5 - y))
        };
        let corners: Vec<u32> = offsets.into_iter().map(corner).collect();
        self.0.indices.extend(corners[1..].array_windows().flat_map(|&[b, c]| [corners[0], b, c]));
    }

    fn square(&mut self, center: Vec3, out: Vec3, up: Vec3, size: f32) {
        self.fan(center, out, up, size, [vec2(-0.5, -0.5), vec2(0.5, -0.5), vec2(0.5, 0.5), vec2(-0.5, 0.5)]);
    }

    /// The top or the bottom of a cylinder.
    fn disc(&mut self, out: Vec3) {
        let rim = (0..SEGMENTS).map(around).map(|edge| vec2(edge.z, edge.x) * 0.5);
        self.fan(out * 0.5, out, Vec3::NEG_Z * out.y, 1.0, rim);
    }

    /// Its corners are the picture's bottom left, bottom right and top.
    fn triangle(&mut self, corners: [Vec3; 3]) {
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize();
        for (position, uv) in corners.into_iter().zip([Vec2::Y, Vec2::ONE, vec2(0.5, 0.0)]) {
            let index = self.vertex(position, normal, uv);
            self.0.indices.push(index);
        }
    }

    /// Turns points and their normals, listed from the top down, about the Y axis.
    fn revolve(&mut self, outline: &[(Vec2, Vec2)]) {
        let steps = || outline.array_windows().map(|[above, below]| above.0.distance(below.0));
        let (length, mut travelled) = (steps().sum::<f32>(), 0.0);
        let first = self.0.positions.len() as u32;
        for (&(point, normal), step) in outline.iter().zip([0.0].into_iter().chain(steps())) {
            travelled += step;
            for segment in 0..=SEGMENTS {
                let turned = |flat: Vec2| around(segment) * flat.x + Vec3::Y * flat.y;
                let uv = vec2(segment as f32 / SEGMENTS as f32, travelled / length);
                self.vertex(turned(point), turned(normal), uv);
            }
        }
        let rings: Vec<_> =
            (0..).zip(outline).map(|(ring, it)| (first + ring * (SEGMENTS + 1), it.0.x)).collect();
        self.0.indices.extend(bands(&rings, 1));
    }

    /// A sphere or a capsule, with levels of detail that use every second and every fourth of its lines.
    fn round(&mut self, offset: f32) {
        let outline = rounded_outline(offset);
        self.revolve(&outline);
        for step in [2, 4] {
            let from_pole = |ring: u32| ring.min(outline.len() as u32 - 1 - ring);
            let kept = (0..).zip(&outline).filter(|&(ring, _)| from_pole(ring).is_multiple_of(step));
            let rings: Vec<_> = kept.map(|(ring, it)| (ring * (SEGMENTS + 1), it.0.x)).collect();
            let sag = cos(step as f32 * TAU / (2 * SEGMENTS) as f32);
            self.0.lods.push((bands(&rings, step), 0.5 * (1.0 - sag * sag)));
        }
    }
}
