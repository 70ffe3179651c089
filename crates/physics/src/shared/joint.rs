//! What a scene says about a joint, and what that means to Rapier.

use wigeon_core::math::Quat;
use wigeon_core::{Entity, Reflect};

use super::Vector;
use super::rapier::{DIM, GenericJoint, JointAxesMask, JointAxis, RopeJoint, SPATIAL_DIM, SpringJoint};
use crate::faults::{Fault, check};
use crate::kinds::{JointKind, LARGEST, MOST, Motor};

/// Ties the nearest body at or above this entity to another entity, or to the world. For several
/// joints on one body, put them on its children.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(rename = named!("Joint"))]
pub struct Joint {
    /// Default: `fixed`.
    pub kind: JointKind,
    /// The other end: a body, a part of one, or any entity to hang from. Default: none, the world.
    pub to: Option<Entity>,
    /// Where it holds this entity, in the entity's own space. Default: 0.
    #[reflect(range = -LARGEST..=LARGEST, unit = "m")]
    pub anchor: Vector,
    /// Where it holds the other end, in that one's space. Default: where `anchor` is when the joint
    /// is made, but for a rope or spring to an entity, that entity's origin.
    #[reflect(range = -LARGEST..=LARGEST, unit = "m")]
    pub to_anchor: Option<Vector>,
    /// What a slider moves along, or a 3D joint turns about, in this entity's own space.
    /// Default: X for a slider, otherwise Z.
    #[reflect(range = -LARGEST..=LARGEST)]
    pub axis: Option<Vector>,
    /// The least and most that it turns, in degrees, or slides, in metres, from how it was made.
    /// Default: none.
    #[reflect(range = -LARGEST..=LARGEST)]
    pub limits: Option<[f32; 2]>,
    /// Default: none.
    pub motor: Option<Motor>,
    /// A greater force breaks it. Default: none.
    #[reflect(positive, range = ..=MOST, unit = "N")]
    pub break_force: Option<f32>,
    /// A greater torque breaks it. Default: none.
    #[reflect(positive, range = ..=MOST, unit = "N·m")]
    pub break_torque: Option<f32>,
    /// Whether its two ends still collide. Default: false.
    pub collide: bool,
    /// How the two ends stood when the joint was made. The first step writes it, so that a saved game
    /// keeps it. Clear it to make the joint anew.
    pub rest: Option<JointRest>,
}

/// A joint's entity as its other end saw it. It holds while the joint's `to` and `anchor` are these.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(rename = named!("JointRest"))]
pub struct JointRest {
    /// The joint's `to`.
    pub to: Entity,
    /// The joint's `anchor`.
    pub anchor: Vector,
    /// Where that anchor was.
    #[reflect(range = -MOST..=MOST, unit = "m")]
    pub position: Vector,
    /// How the entity was turned.
    pub rotation: Quat,
}

impl Joint {
    /// A joint of this kind, to an entity, or with `None` to the world.
    pub fn new(kind: JointKind, to: impl Into<Option<Entity>>) -> Self {
        Self { kind, to: to.into(), ..Self::default() }
    }

    pub(super) fn check(&self) -> Result<(), Fault> {
        check(self)?;
        let has_axis = matches!(self.kind, JointKind::Hinge | JointKind::Slider | JointKind::Ball);
        let axisless = |field| Fault::new(&[field], "only a hinge, slider or ball has this", "remove it");
        match self.limits {
            Some(_) if !has_axis => Err(axisless("limits")),
            _ if !has_axis && self.motor.is_some() => Err(axisless("motor")),
            Some([least, most]) if least > most => {
                Err(Fault::new(&["limits"], format!("{least} is more than {most}"), "put the least first"))
            }
            Some([least, most]) if self.kind != JointKind::Slider && (least < -180.0 || most > 180.0) => {
                Err(Fault::new(&["limits"], "they go past half a turn", "use angles from -180 to 180"))
            }
            _ if self.axis.is_some_and(|axis| axis.try_normalize().is_none()) => {
                Err(Fault::new(&["axis"], "it has no direction", "give it a length"))
            }
            _ => Ok(()),
        }
    }

    /// Everything but the two frames.
    pub(super) fn constraint(&self) -> GenericJoint {
        let mut data = match self.kind {
            JointKind::Fixed => GenericJoint::new(JointAxesMask::LOCKED_FIXED_AXES),
            JointKind::Hinge => GenericJoint::new(JointAxesMask::LOCKED_REVOLUTE_AXES),
            JointKind::Slider => GenericJoint::new(JointAxesMask::LOCKED_PRISMATIC_AXES),
            JointKind::Ball => GenericJoint::new(JointAxesMask::LIN_AXES),
            JointKind::Rope { length } => RopeJoint::new(length).into(),
            JointKind::Spring { length, stiffness, damping } => {
                SpringJoint::new(length, stiffness, damping).into()
            }
        };
        data.contacts_enabled = self.collide;
        let (axis, unit) = match self.kind {
            JointKind::Slider => (JointAxis::LinX, 1.0),
            _ => (JointAxis::AngX, 1f32.to_radians()),
        };
        if let Some(limits) = self.limits {
            data.set_limits(axis, limits.map(|limit| limit * unit));
            if self.kind == JointKind::Ball {
                let limit = data.limits[axis as usize];
                data.limits[DIM..SPATIAL_DIM].fill(limit);
                data.limit_axes = JointAxesMask::ANG_AXES;
            }
        }
        if let Some(motor) = self.motor {
            // Both are per unit of mass. The servo is critically damped, and settles in a quarter of a second.
            const GRIP: f32 = 1e5;
            const SERVO_RATE: f32 = 40.0;
            match motor.target {
                Some(target) => {
                    data.set_motor_position(axis, target * unit, SERVO_RATE * SERVO_RATE, 2.0 * SERVO_RATE)
                }
                None => data.set_motor_velocity(axis, motor.speed * unit, GRIP),
            };
            data.set_motor_max_force(axis, motor.max_force);
        }
        if self.break_force.or(self.break_torque).is_some() && !data.locked_axes.is_empty() {
            // A coupled limit on a locked axis does nothing but keep the joint from Rapier's batched
            // solver, whose rows are in another order than `breaking` reads them in.
            data.limit_axes |= JointAxesMask::LIN_Y;
            data.coupled_axes |= JointAxesMask::LIN_Y;
        }
        data
    }
}
