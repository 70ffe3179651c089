//! Entities that ride on bones.

use std::sync::Arc;

use wigeon_assets::{Assets, Handle};
use wigeon_core::math::{Affine, Quat, Vec3};
use wigeon_core::{Entity, Reflect};
use wigeon_scene::{Transform, World};

use crate::Poser;
use crate::animator::{animator_of, model_of};
use crate::library::{Binder, Library, Rig};

/// Keeps the entity on a bone of its parent's `Model`, by writing its `Transform` at the end of each step.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub struct Attachment {
    /// Any node of the model.
    pub bone: String,
    /// From the bone, along its axes.
    #[reflect(unit = "m")]
    pub position: Vec3,
    /// Relative to the bone.
    pub rotation: Quat,
    /// Multiplies the bone's. Default: 1, 1, 1.
    pub scale: Vec3,
}

impl Default for Attachment {
    fn default() -> Self {
        Self::new("")
    }
}

impl Attachment {
    /// Right on a bone.
    pub fn new(bone: &str) -> Self {
        Self { bone: bone.into(), position: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }
}

#[derive(Default)]
pub(crate) struct Attacher {
    poser: Poser,
    /// Each parent and rider, in order.
    riders: Vec<(Entity, Entity)>,
    /// By a rider's index, the joint that its name led to last time.
    joints: Vec<usize>,
    /// Keeps the rigs of models without an animator in the library.
    rigs: Vec<Arc<Rig>>,
    moves: Vec<(Entity, Transform)>,
}

impl Attacher {
    /// Poses each carrier once, however many ride on it.
    pub(crate) fn run(&mut self, world: &mut World, assets: &Assets, library: &mut Library) {
        let riders = world.read::<Entity>().with::<Attachment>();
        self.riders.clear();
        self.riders.extend(riders.map(|rider| (world.parent(rider).unwrap_or(Entity::NONE), rider)));
        self.riders.sort_unstable();
        self.rigs.clear();
        for riders in self.riders.chunk_by(|a, b| a.0 == b.0) {
            let parent = riders[0].0;
            let mut binder = Binder { library, assets, entity: parent };
            let (carrier, model) = model_of(world, parent).unzip();
            let animator = carrier.and_then(|carrier| animator_of(world, carrier));
            let rig = animator.and_then(|animator| animator.playback.0.rig.clone());
            let rig =
                rig.unwrap_or_else(|| binder.rig(model.map_or(&Handle::default(), |it| &it.source), ""));
            let in_parent = carrier.filter(|&it| it != parent).and_then(|it| world.get::<Transform>(it));
            let in_parent = in_parent.map_or(Affine::IDENTITY, Transform::to_affine);
            let (names, joints) = (rig.skeleton().names(), self.poser.find_joints(&rig, animator, 1.0));
            for &(_, rider) in riders {
                let attachment = world.get::<Attachment>(rider).expect("it was found by this");
                self.joints.resize(self.joints.len().max(rider.index() as usize + 1), 0);
                let joint = &mut self.joints[rider.index() as usize];
                if names.get(*joint) != Some(&attachment.bone) {
                    binder.entity = rider;
                    let Some(found) = binder.bone(&rig, &attachment.bone) else { continue };
                    *joint = found;
                }
                let offset = Affine::from_parts(attachment.position, attachment.rotation, attachment.scale);
                let (position, rotation, scale) =
                    (in_parent * joints[*joint].to_affine() * offset).to_parts();
                self.moves.push((rider, Transform { position, rotation, scale }));
            }
            self.rigs.push(rig);
        }
        for (rider, place) in self.moves.drain(..) {
            if let Some(mut transform) = world.get_mut::<Transform>(rider).filter(|now| **now != place) {
                *transform = place;
            }
        }
    }
}
