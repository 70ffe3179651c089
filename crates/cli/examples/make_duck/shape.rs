//! The duck's bones, and its body of overlapping blobs.

use std::f32::consts::{PI, TAU};

use wigeon_core::Color;
use wigeon_core::math::{Quat, Vec3, vec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Bone {
    Body,
    Head,
    Tail,
    LeftWing,
    RightWing,
    LeftLeg,
    RightLeg,
}

impl Bone {
    pub(crate) const ALL: [Self; 7] =
        [Self::Body, Self::Head, Self::Tail, Self::LeftWing, Self::RightWing, Self::LeftLeg, Self::RightLeg];

    /// Where it hinges, in the model's space. Every other bone is a child of the body.
    pub(crate) fn pivot(self) -> Vec3 {
        match self {
            Self::Body => vec3(0.0, 0.4, 0.0),
            Self::Head => vec3(0.0, 0.62, 0.22),
            Self::Tail => vec3(0.0, 0.55, -0.3),
            Self::LeftWing => vec3(0.24, 0.62, 0.14),
            Self::RightWing => vec3(-0.24, 0.62, 0.14),
            Self::LeftLeg => vec3(0.13, 0.32, 0.0),
            Self::RightLeg => vec3(-0.13, 0.32, 0.0),
        }
    }
}

#[derive(Default)]
pub(crate) struct Skin {
    pub(crate) positions: Vec<[f32; 3]>,
    pub(crate) normals: Vec<[f32; 3]>,
    pub(crate) colors: Vec<[f32; 3]>,
    pub(crate) bones: Vec<[u8; 4]>,
    pub(crate) indices: Vec<u16>,
}

impl Skin {
    /// Adds an ellipsoid whose front is tipped down by `pitch` degrees.
    fn blob(&mut self, bone: Bone, [red, green, blue]: [u8; 3], centre: Vec3, radii: Vec3, pitch: f32) {
        let sides = (8.0 + radii.max_element() * 40.0) as u16;
        let (rings, first) = (sides * 2 / 3, self.positions.len() as u16);
        let (tilt, color) =
            (Quat::from_rotation_x(pitch.to_radians()), Color::from_srgb8([red, green, blue, 255]));
        for (ring, side) in (0..=rings).flat_map(|ring| (0..sides).map(move |side| (ring, side))) {
            let (down, around) =
                (PI * f32::from(ring) / f32::from(rings), TAU * f32::from(side) / f32::from(sides));
            let outward = Quat::from_rotation_y(around) * Quat::from_rotation_x(down) * Vec3::Y;
            self.positions.push((centre + tilt * (outward * radii)).into());
            self.normals.push((tilt * (outward / radii).normalize()).into());
            self.colors.push([color.r, color.g, color.b]);
            self.bones.push([bone as u8, 0, 0, 0]);
            let [left, right] = [side, (side + 1) % sides].map(|side| first + ring * sides + side);
            if ring + 1 < rings {
                self.indices.extend([left, left + sides, right + sides]);
            }
            if ring > 0 && ring < rings {
                self.indices.extend([left, right + sides, right]);
            }
        }
    }
}

pub(crate) fn duck() -> Skin {
    const GREY: [u8; 3] = [0xcf, 0xd3, 0xda];
    const ROSE: [u8; 3] = [0xe2, 0xa9, 0x92];
    const CHESTNUT: [u8; 3] = [0xb0, 0x50, 0x2a];
    const CREAM: [u8; 3] = [0xf7, 0xe0, 0xa4];
    const SLATE: [u8; 3] = [0x8c, 0xa3, 0xb8];
    const INK: [u8; 3] = [0x24, 0x26, 0x2e];
    const WHITE: [u8; 3] = [0xf5, 0xf3, 0xee];
    const TEAL: [u8; 3] = [0x1f, 0x8f, 0x78];
    const ORANGE: [u8; 3] = [0xf0, 0x9a, 0x35];

    let mut skin = Skin::default();
    skin.blob(Bone::Body, GREY, vec3(0.0, 0.49, -0.04), vec3(0.28, 0.25, 0.38), 0.0);
    skin.blob(Bone::Body, ROSE, vec3(0.0, 0.52, 0.16), vec3(0.24, 0.23, 0.23), 0.0);
    skin.blob(Bone::Tail, INK, vec3(0.0, 0.6, -0.4), vec3(0.12, 0.07, 0.2), 30.0);
    skin.blob(Bone::Head, CHESTNUT, vec3(0.0, 0.75, 0.23), vec3(0.115, 0.17, 0.115), 10.0);
    skin.blob(Bone::Head, CHESTNUT, vec3(0.0, 0.94, 0.27), vec3(0.18, 0.18, 0.19), 0.0);
    skin.blob(Bone::Head, CREAM, vec3(0.0, 1.025, 0.33), vec3(0.075, 0.085, 0.14), 35.0);
    skin.blob(Bone::Head, SLATE, vec3(0.0, 0.89, 0.48), vec3(0.085, 0.038, 0.13), 10.0);
    for (side, wing, leg) in [(1.0, Bone::LeftWing, Bone::LeftLeg), (-1.0, Bone::RightWing, Bone::RightLeg)] {
        let at = |x: f32, y, z| vec3(x * side, y, z);
        skin.blob(Bone::Head, INK, at(0.125, 0.98, 0.375), Vec3::splat(0.032), 0.0);
        skin.blob(wing, WHITE, at(0.255, 0.54, -0.06), vec3(0.06, 0.14, 0.27), 10.0);
        skin.blob(wing, TEAL, at(0.275, 0.54, -0.2), vec3(0.04, 0.07, 0.14), 20.0);
        skin.blob(leg, ORANGE, at(0.13, 0.18, 0.0), vec3(0.03, 0.18, 0.03), 0.0);
        skin.blob(leg, ORANGE, at(0.13, 0.025, 0.06), vec3(0.08, 0.025, 0.12), 0.0);
    }
    skin
}
