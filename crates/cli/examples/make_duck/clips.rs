//! The duck's movements, each a loop.

use wigeon_core::math::{Vec3, vec3};

use crate::shape::Bone;

pub(crate) struct Clip {
    pub(crate) name: &'static str,
    pub(crate) seconds: f32,
    /// A bone's turn in degrees about each axis, at a phase in radians.
    pub(crate) turn: fn(Bone, f32) -> Vec3,
    /// Metres by which the body is raised.
    pub(crate) lift: fn(f32) -> f32,
}

pub(crate) const CLIPS: [Clip; 3] = [
    Clip { name: "Idle", seconds: 3.0, turn: idle, lift: |phase| 0.006 * (2.0 * phase).sin() },
    Clip { name: "Walk", seconds: 0.45, turn: walk, lift: |phase| 0.02 + 0.02 * (2.0 * phase).cos() },
    Clip { name: "Flap", seconds: 0.25, turn: flap, lift: |phase| -0.015 * phase.sin() },
];

fn idle(bone: Bone, phase: f32) -> Vec3 {
    match bone {
        Bone::Head => vec3(3.0 * (2.0 * phase).sin(), 25.0 * phase.sin(), 0.0),
        Bone::Tail => Vec3::Y * 12.0 * (3.0 * phase).sin(),
        _ => Vec3::ZERO,
    }
}

fn walk(bone: Bone, phase: f32) -> Vec3 {
    let (stride, sway) = phase.sin_cos();
    match bone {
        Bone::Body => vec3(6.0, 6.0 * stride, 7.0 * sway),
        Bone::Head => vec3(6.0 * (2.0 * phase).sin(), -6.0 * stride, -7.0 * sway),
        Bone::Tail => Vec3::Y * -22.0 * stride,
        Bone::LeftWing => Vec3::Y * -10.0,
        Bone::RightWing => Vec3::Y * 10.0,
        Bone::LeftLeg => Vec3::X * 42.0 * stride,
        Bone::RightLeg => Vec3::X * -42.0 * stride,
    }
}

fn flap(bone: Bone, phase: f32) -> Vec3 {
    let beat = 15.0 + 40.0 * phase.sin();
    match bone {
        Bone::Body => Vec3::X * -14.0,
        Bone::Head => Vec3::X * 16.0,
        Bone::Tail => Vec3::X * -15.0,
        Bone::LeftWing => vec3(beat, -80.0, -70.0),
        Bone::RightWing => vec3(beat, 80.0, 70.0),
        Bone::LeftLeg | Bone::RightLeg => Vec3::X * 45.0,
    }
}
