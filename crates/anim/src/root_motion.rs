//! Takes a clip's travel over the ground out of the pose, and gives it to the entity.

use std::f32::consts::{PI, TAU};

use wide::f32x4;
use wigeon_core::Reflect;
use wigeon_core::math::{Affine, FloatExt, Quat, Vec3, atan2};
use wigeon_model::{Clip, Skeleton};

use crate::Animator;
use crate::animator::{Clock, Mix};
use crate::library::BoundClip;
use crate::pose::{JOINT_SLOTS, at_rest};

/// How much of the root bone's motion goes to the entity. Its rise and fall stay in the pose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum RootMotion {
    /// None.
    #[default]
    Off,
    /// Its travel along X and Z.
    Move,
    /// That, and its turn about Y.
    MoveAndTurn,
}

/// A move over the ground and then a turn, in a model's own space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stride {
    /// In metres.
    pub travel: Vec3,
    /// About Y, in radians.
    pub turn: f32,
}

impl Stride {
    fn then(self, next: Self) -> Self {
        Self {
            travel: self.travel + Quat::from_rotation_y(self.turn) * next.travel,
            turn: self.turn + next.turn,
        }
    }

    /// What leads from the end of this one to the end of `other`.
    fn to(self, other: Self) -> Self {
        let travel = Quat::from_rotation_y(-self.turn) * (other.travel - self.travel);
        Self { travel, turn: (other.turn - self.turn + PI).rem_euclid(TAU) - PI }
    }

    fn lerp(self, other: Self, share: f32) -> Self {
        Self { travel: self.travel.lerp(other.travel, share), turn: self.turn.lerp(other.turn, share) }
    }
}

/// The bone that carries a clip's travel. The bones above it are taken to be at rest.
pub(crate) struct Root {
    joint: usize,
    /// Its position's and its rotation's, where the clip has them.
    tracks: [Option<usize>; 2],
    /// What stands in for those.
    rest: [[f32; 4]; 2],
    parent: Affine,
    parent_inverse: Affine,
    parent_rotation: Quat,
    /// Where it is in the model when the clip starts.
    start: (Vec3, Quat),
}

impl Root {
    pub(crate) fn find(skeleton: &Skeleton, named: &str, clip: &Clip, slots: &[u32]) -> Option<Self> {
        let joint = if named.is_empty() { likely_root(skeleton, clip, slots) } else { skeleton.find(named) }?;
        let (parent, rest) = (at_rest(skeleton, skeleton.parents()[joint]), skeleton.rest()[joint]);
        let mut root = Self {
            joint,
            tracks: [0, 1]
                .map(|part| slots.iter().position(|&slot| slot as usize == JOINT_SLOTS * joint + part)),
            rest: [rest.position.extend(0.0).into(), rest.rotation.into()],
            parent,
            parent_inverse: parent.inverse()?,
            parent_rotation: parent.to_parts().1,
            start: Default::default(),
        };
        root.start = root.at(clip, 0.0);
        Some(root)
    }

    /// Puts the bone of a sampled pose back over where it started.
    pub(crate) fn pin(&self, slots: &mut [f32x4], mode: RootMotion) {
        let own = &mut slots[JOINT_SLOTS * self.joint..][..2];
        let (position, rotation) = self.in_model([own[0].to_array(), own[1].to_array()]);
        let pinned = self.parent_inverse.transform_point(self.start.0.with_y(position.y));
        let unturned = Quat::from_rotation_y(-self.turn(rotation, mode)) * rotation;
        own[0] = f32x4::from_array(pinned.extend(0.0).into());
        own[1] = f32x4::from_array((self.parent_rotation.conjugate() * unturned).into());
    }

    /// What carries the pinned pose to where the clip has it at `time`.
    fn stride_to(&self, clip: &Clip, time: f32, mode: RootMotion) -> Stride {
        let (position, rotation) = self.at(clip, time);
        let turn = self.turn(rotation, mode);
        Stride { travel: (position - Quat::from_rotation_y(turn) * self.start.0).with_y(0.0), turn }
    }

    fn at(&self, clip: &Clip, time: f32) -> (Vec3, Quat) {
        let part = |at: usize| self.tracks[at].map_or(self.rest[at], |track| clip.sample_track(track, time));
        self.in_model([part(0), part(1)])
    }

    fn in_model(&self, [position, rotation]: [[f32; 4]; 2]) -> (Vec3, Quat) {
        (
            self.parent.transform_point(Vec3::from_slice(&position)),
            self.parent_rotation * Quat::from_array(rotation),
        )
    }

    fn turn(&self, rotation: Quat, mode: RootMotion) -> f32 {
        let since_start = rotation * self.start.1.conjugate();
        if mode == RootMotion::MoveAndTurn { 2.0 * atan2(since_start.y, since_start.w) } else { 0.0 }
    }
}

/// The highest joint that carries half of the model and travels, or failing that, turns.
fn likely_root(skeleton: &Skeleton, clip: &Clip, slots: &[u32]) -> Option<usize> {
    let parents = skeleton.parents();
    let mut carried = vec![1; parents.len()];
    for (joint, &parent) in parents.iter().enumerate().rev() {
        let own = carried[joint];
        carried.get_mut(parent as usize).into_iter().for_each(|above| *above += own);
    }
    let moving = slots.iter().enumerate().filter(|&(track, _)| clip.moves(track));
    let parts = moving.map(|(_, &slot)| (slot as usize % JOINT_SLOTS, slot as usize / JOINT_SLOTS));
    let carries_half = |joint: usize| carried.get(joint).is_some_and(|carried| 2 * carried >= parents.len());
    parts.filter(|&(part, joint)| part < 2 && carries_half(joint)).min().map(|(_, joint)| joint)
}

impl BoundClip {
    fn stride(&self, clock: Clock, mode: RootMotion) -> Stride {
        let Some(root) = &self.root else { return Stride::default() };
        let to = |phase: f32| root.stride_to(&self.clip, phase * self.seconds, mode);
        clock.spans().fold(Stride::default(), |so_far, span| so_far.then(to(span.from).to(to(span.to))))
    }
}

impl Animator {
    /// How far the base layer's clips went in the latest step. `None` if `root_motion` is off.
    pub fn stride(&self) -> Option<Stride> {
        let base = self.playback.0.layers.first().filter(|_| self.root_motion != RootMotion::Off)?;
        let stride = base.plays.iter().fold(Stride::default(), |beneath, play| {
            let own = play.mix(1.0).map_or(Stride::default(), |Mix { first, second }| {
                let stride = |clip: &BoundClip| clip.stride(play.clock, self.root_motion);
                let first = stride(first);
                second.map_or(first, |(second, share)| first.lerp(stride(second), share))
            });
            beneath.lerp(own, play.weight.now)
        });
        let stride = Stride::default().lerp(stride, base.strength());
        Some(if stride.travel.is_finite() && stride.turn.is_finite() { stride } else { Stride::default() })
    }
}
