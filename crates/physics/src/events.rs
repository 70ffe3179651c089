//! What a step has to tell, in the same words for 2D and 3D.

use serde::{Deserialize, Serialize};
use wigeon_core::math::Vec3;
use wigeon_core::{Entity, Reflect};
use wigeon_scene::World;
use wigeon_scene::api::{Api, Events};

use crate::table::bits;

/// Two colliders that met or parted, as one of them sees it. Either may have been despawned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
pub struct Touch {
    /// The entity with the collider on this side.
    #[serde(with = "bits")]
    pub collider: Entity,
    /// The body that `collider` is a part of, or else `collider` again.
    #[serde(with = "bits")]
    pub body: Entity,
    /// The entity with the other collider.
    #[serde(with = "bits")]
    pub other: Entity,
    /// The body that `other` is a part of, or else `other` again.
    #[serde(with = "bits")]
    pub other_body: Entity,
    /// Where a contact began, in the world. Zero for the other events.
    #[reflect(unit = "m")]
    pub point: Vec3,
    /// The direction in which a contact that began pushes this side.
    pub normal: Vec3,
    /// How fast the two were closing when a contact began.
    #[reflect(unit = "m/s")]
    pub speed: f32,
}

impl Touch {
    /// The same touch, as the other side sees it.
    pub(crate) fn reversed(self) -> Self {
        let Self { collider, body, other, other_body, normal, .. } = self;
        Self { collider: other, body: other_body, other: collider, other_body: body, normal: -normal, ..self }
    }

    /// The touch as `entity` sees it, if that is one of its colliders or bodies.
    pub fn seen_by(self, entity: Entity) -> Option<Self> {
        [self, self.reversed()].into_iter().find(|side| side.collider == entity || side.body == entity)
    }

    /// Tells both colliders, and the bodies that they are parts of.
    fn send<E: Reflect>(self, world: &World, events: &mut Events, event: fn(Self) -> E) {
        for side in [self, self.reversed()].into_iter().filter(|side| !world.is_remote(side.body)) {
            events.send(side.collider, event(side));
            if side.body != side.collider {
                events.send(side.body, event(side));
            }
        }
    }
}

/// A collider of this entity, or of its body, began to touch another.
#[derive(Clone, Copy, Debug, Default, Reflect)]
pub struct ContactEnter(pub Touch);

/// A collider of this entity, or of its body, stopped touching another.
#[derive(Clone, Copy, Debug, Default, Reflect)]
pub struct ContactExit(pub Touch);

/// A sensor and another collider began to overlap. Both are told.
#[derive(Clone, Copy, Debug, Default, Reflect)]
pub struct SensorEnter(pub Touch);

/// A sensor and another collider stopped overlapping. Both are told.
#[derive(Clone, Copy, Debug, Default, Reflect)]
pub struct SensorExit(pub Touch);

/// A joint broke, and its component has been removed. Both ends are told.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
pub struct JointBreak {
    /// The entity that had the joint.
    #[serde(with = "bits")]
    pub joint: Entity,
    /// The entity at its other end, if any.
    #[serde(with = "bits")]
    pub to: Entity,
    /// The force on it as it broke.
    #[reflect(unit = "N")]
    pub force: f32,
}

/// Something that happened in a step. For a sensor's events, `collider` is the sensor.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum PhysicsEvent {
    /// Two solid colliders began to touch.
    ContactEnter(Touch),
    /// They stopped, or one of them is gone.
    ContactExit(Touch),
    /// A sensor and another collider began to overlap.
    SensorEnter(Touch),
    /// They stopped, or one of them is gone.
    SensorExit(Touch),
    /// A joint broke.
    JointBreak(JointBreak),
}

impl PhysicsEvent {
    /// The scripts of a remote body hear of it on the machine that simulates it.
    pub(crate) fn send(self, world: &World, events: &mut Events) {
        match self {
            Self::ContactEnter(touch) => touch.send(world, events, ContactEnter),
            Self::ContactExit(touch) => touch.send(world, events, ContactExit),
            Self::SensorEnter(touch) => touch.send(world, events, SensorEnter),
            Self::SensorExit(touch) => touch.send(world, events, SensorExit),
            Self::JointBreak(broken) => {
                let ends = [broken.joint, broken.to].into_iter().filter(|end| !end.is_none());
                ends.for_each(|end| events.send(end, broken));
            }
        }
    }
}

/// One start or end of a touch, as Rapier reports it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Transition {
    pub(crate) touch: Touch,
    pub(crate) is_sensor: bool,
    pub(crate) started: bool,
}

impl Transition {
    /// The same for all that are about one touch.
    pub(crate) fn pair(&self) -> (Entity, Entity, bool) {
        let Touch { collider, other, .. } = self.touch;
        (collider.min(other), collider.max(other), self.is_sensor)
    }
}

/// Turns a step's transitions into events: exits, then enters, each in the order of their entities.
///
/// An edited collider is replaced, which ends its touches and starts them again. So does loading
/// a saved game. That is no news.
pub(crate) fn settle(transitions: &mut [Transition], events: &mut Vec<PhysicsEvent>) {
    transitions.sort_by_key(Transition::pair);
    let pairs =
        || transitions.chunk_by(|a, b| a.pair() == b.pair()).map(|all| (&all[0], &all[all.len() - 1]));
    let event = |transition: &Transition| match (transition.is_sensor, transition.started) {
        (false, true) => PhysicsEvent::ContactEnter(transition.touch),
        (false, false) => PhysicsEvent::ContactExit(transition.touch),
        (true, true) => PhysicsEvent::SensorEnter(transition.touch),
        (true, false) => PhysicsEvent::SensorExit(transition.touch),
    };
    events.extend(
        pairs().filter(|(first, last)| !first.started && !last.started).map(|(first, _)| event(first)),
    );
    for (first, last) in pairs().filter(|(first, _)| first.started) {
        events.push(event(first));
        if !last.started {
            // It went right through in one step.
            events.push(event(last));
        }
    }
}

pub(crate) fn register_api(api: &mut Api) {
    api.event::<ContactEnter>("on_contact_enter")
        .event::<ContactExit>("on_contact_exit")
        .event::<SensorEnter>("on_sensor_enter")
        .event::<SensorExit>("on_sensor_exit")
        .event::<JointBreak>("on_joint_break");
}
