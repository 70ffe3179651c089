//! Tracks on the fields of components.

use wigeon_core::data::{FieldPath, Value};
use wigeon_core::math::Ease;
use wigeon_core::{Error, Reflect, Result};

use super::are_in_order;

/// How a track gets from one key to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum Curve {
    /// Holds each key until the next.
    Step,
    /// Goes straight.
    #[default]
    Linear,
    /// Curves smoothly through the keys, and never overshoots them.
    Cubic,
}

/// The values of one field over time.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct FieldTrack {
    /// The name of a descendant, or several with `/` between. Default: the animated entity itself.
    pub entity: String,
    /// Such as `Sprite.color` or `Transform.position.y`.
    pub field: FieldPath,
    /// For numbers, vectors, rotations and colours. Anything else always steps.
    pub curve: Curve,
    /// At least one, in order of time.
    pub keys: Vec<FieldKey>,
}

/// A field's value at one moment.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct FieldKey {
    /// From the start of the clip.
    #[reflect(range = 0.0.., unit = "s")]
    pub time: f32,
    /// As a scene would write it.
    pub value: Value,
    /// Shapes the way from this key to the next.
    pub ease: Ease,
}

impl FieldTrack {
    pub(super) fn check(&self) -> Result {
        if self.field.steps().len() < 2 {
            return Err(Error::new("the track names no field").with_fix("write `field` like `Sprite.color`"));
        }
        if self.keys.is_empty() {
            return Err(Error::new("the track has no keys").with_fix("add one, or remove the track"));
        }
        if !are_in_order(self.keys.iter().map(|key| key.time)) {
            return Err(Error::new("the keys are not in order of time").with_fix("sort them"));
        }
        Ok(())
    }
}
