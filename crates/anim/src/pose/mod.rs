//! From what an animator is playing to matrices.
//!
//! Until it becomes matrices, a pose is one flat list of four-lane slots: a position, a rotation and a
//! scale for each joint, padded to whole fours of joints, then one slot for each morph weight.

mod matrix;

use wide::f32x4;
use wigeon_assets::Assets;
use wigeon_core::math::{Affine, Vec4};
use wigeon_core::{Entity, Error, Result};
use wigeon_model::{LocalPose, Skeleton};
use wigeon_scene::World;

pub use self::matrix::JointMatrix;
use crate::animator::{Mix, Play, animator_of, model_of};
use crate::library::{BoundClip, Rig, find_bone};
use crate::{Animator, RootMotion};

pub(crate) const JOINT_SLOTS: usize = 3;

/// A model at one moment, in its own space.
#[derive(Clone, Copy, Debug)]
pub struct Pose<'a> {
    /// Where each node of the skeleton is.
    pub joints: &'a [JointMatrix],
    /// The matrix of each of the skeleton's bindings, which moves a mesh's vertices.
    pub palette: &'a [JointMatrix],
    /// The weight of each of the skeleton's morph targets.
    pub weights: &'a [f32],
}

/// Works poses out. It holds only room to work in, so keep one and use it for every entity.
#[derive(Default)]
pub struct Poser {
    /// All layers so far, one layer's plays so far, one play, and the second clip of a blend.
    slots: [Vec<f32x4>; 4],
    joints: Vec<JointMatrix>,
    palette: Vec<JointMatrix>,
    weights: Vec<f32>,
}

impl Poser {
    /// An entity's pose at `blend`, from 0 (the step before) to 1 (the latest). `None` unless it has a
    /// `Model` and an [`Animator`] that a step or [`settle`](crate::Animation::settle) has seen.
    #[doc(hidden)]
    pub fn pose(&mut self, world: &World, entity: Entity, blend: f32) -> Option<Pose<'_>> {
        self.pose_of(animator_of(world, model_of(world, entity)?.0)?, blend)
    }

    /// Like [`pose`](Self::pose), for a loop that has the component at hand.
    #[doc(hidden)]
    pub fn pose_of(&mut self, animator: &Animator, blend: f32) -> Option<Pose<'_>> {
        let rig = animator.playback.0.rig.as_deref().filter(|rig| !rig.rest.is_empty())?;
        self.find_joints(rig, Some(animator), blend);
        let Self { slots: [slots, ..], joints, palette, weights } = self;
        palette.clear();
        palette
            .extend(rig.bindings.iter().map(|&(joint, inverse_bind)| joints[joint as usize] * inverse_bind));
        weights.clear();
        weights
            .extend(slots[slots.len() - rig.skeleton().morphs().len()..].iter().map(|it| it.as_array()[0]));
        Some(Pose { joints, palette, weights })
    }

    /// Where a bone of an entity's `Model` is in the world at the latest step, animated or not.
    ///
    /// # Errors
    /// If the entity has no model that loads, or that has no such bone.
    pub fn bone(&mut self, world: &World, assets: &Assets, entity: Entity, name: &str) -> Result<Affine> {
        let no_model = || Error::new("the entity has no `Model`").with_fix("name the entity that has one");
        let (entity, model) = model_of(world, entity).ok_or_else(no_model)?;
        let (place, animator) = (world.poses().current(entity), animator_of(world, entity));
        if let Some(rig) =
            animator.and_then(|it| it.playback.0.rig.as_deref()).filter(|rig| !rig.rest.is_empty())
        {
            let joint = find_bone(rig.skeleton(), name)?;
            return Ok(place * self.find_joints(rig, animator, 1.0)[joint].to_affine());
        }
        assets.wait(&model.source)?;
        let skeleton = &assets.get(&model.source).ok_or_else(no_model)?.skeleton;
        Ok(place * at_rest(skeleton, find_bone(skeleton, name)? as u32))
    }

    pub(crate) fn find_joints(
        &mut self,
        rig: &Rig,
        animator: Option<&Animator>,
        blend: f32,
    ) -> &[JointMatrix] {
        self.slots[0].clone_from(&rig.rest);
        animator.into_iter().for_each(|animator| self.lay_layers(rig.skeleton(), animator, blend));

        let parents = rig.skeleton().parents();
        self.joints.resize(parents.len().next_multiple_of(4), JointMatrix::IDENTITY);
        let fours = self.slots[0].as_chunks().0.as_chunks().0;
        for (matrices, four) in self.joints.as_chunks_mut().0.iter_mut().zip(fours) {
            *matrices = JointMatrix::of_four(four);
        }
        self.joints.truncate(parents.len());
        for (joint, &parent) in parents.iter().enumerate() {
            if let Some(&parent) = self.joints.get(parent as usize) {
                self.joints[joint] = parent * self.joints[joint];
            }
        }
        &self.joints
    }

    fn lay_layers(&mut self, skeleton: &Skeleton, animator: &Animator, blend: f32) {
        let [pose, stack, single, second] = &mut self.slots;
        let mut lay = |play: &Play, over: &mut Vec<f32x4>| {
            let (Some(clips), phase) = (play.mix(blend), play.clock.phase_at(blend)) else { return };
            let Mix { first, second: other } = clips;
            if let Some((other, share)) = other {
                second.clone_from(over);
                other.sample(phase, animator.root_motion, second);
                first.sample(phase, animator.root_motion, over);
                mix(skeleton, over, second, share, &[]);
            } else {
                first.sample(phase, animator.root_motion, over);
            }
        };
        for layer in &animator.playback.0.layers {
            match (&layer.plays[..], layer.strength()) {
                ([], _) | (_, 0.0) => {}
                ([only], 1.0) if layer.joints.is_empty() && only.weight.at(blend) >= 1.0 => lay(only, pose),
                (plays, strength) => {
                    stack.clone_from(pose);
                    for play in plays {
                        single.clone_from(pose);
                        lay(play, single);
                        mix(skeleton, stack, single, play.weight.at(blend), &[]);
                    }
                    mix(skeleton, pose, stack, strength, &layer.joints);
                }
            }
        }
    }
}

impl BoundClip {
    #[inline]
    fn sample(&self, phase: f32, root_motion: RootMotion, slots: &mut [f32x4]) {
        self.clip.sample(phase * self.seconds, &self.slots, slots);
        if let Some(root) = self.root.as_ref().filter(|_| root_motion != RootMotion::Off) {
            root.pin(slots, root_motion);
        }
    }
}

/// Moves `pose` by `share` of the way to `other`, at the joints of `mask` or, if it is empty, at all.
fn mix(skeleton: &Skeleton, pose: &mut [f32x4], other: &[f32x4], share: f32, mask: &[bool]) {
    let (joints, first_morph) = (skeleton.parents().len(), pose.len() - skeleton.morphs().len());
    let is_held = |joint: usize| mask.get(joint) != Some(&false);
    let lerp = |from: f32x4, to: f32x4| from + (to - from) * f32x4::splat(share);
    let dot = |a: f32x4, b: f32x4| Vec4::from_array((a * b).to_array()).element_sum();

    let pairs = pose.as_chunks_mut::<JOINT_SLOTS>().0.iter_mut().zip(other.as_chunks::<JOINT_SLOTS>().0);
    for (_, (own, &[position, rotation, scale])) in pairs.take(joints).enumerate().filter(|it| is_held(it.0))
    {
        // Of the two quaternions for a rotation, the nearer gives the shorter arc.
        let rotation = lerp(own[1], rotation * f32x4::splat(1_f32.copysign(dot(own[1], rotation))));
        let rotation = rotation / f32x4::splat(dot(rotation, rotation).sqrt());
        *own = [lerp(own[0], position), rotation, lerp(own[2], scale)];
    }
    for (slot, _) in (first_morph..).zip(skeleton.morphs()).filter(|(_, morph)| is_held(morph.node as usize))
    {
        pose[slot] = lerp(pose[slot], other[slot]);
    }
}

pub(crate) fn rest_slots(skeleton: &Skeleton) -> Vec<f32x4> {
    let mut joints = skeleton.rest().to_vec();
    joints.resize(joints.len().next_multiple_of(4), LocalPose::IDENTITY);
    let slots =
        joints.iter().flat_map(|it| [it.position.extend(0.0), it.rotation.into(), it.scale.extend(0.0)]);
    let weights = skeleton.morphs().iter().map(|morph| Vec4::X * morph.weight);
    slots.chain(weights).map(|slot| f32x4::from_array(slot.into())).collect()
}

/// Where a joint is in the model when nothing animates it. The parent of a root is at the origin.
pub(crate) fn at_rest(skeleton: &Skeleton, mut joint: u32) -> Affine {
    let mut place = Affine::IDENTITY;
    while let Some(rest) = skeleton.rest().get(joint as usize) {
        (place, joint) = (rest.to_affine() * place, skeleton.parents()[joint as usize]);
    }
    place
}
