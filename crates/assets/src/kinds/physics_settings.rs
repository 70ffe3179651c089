//! The `[physics]` table of `wigeon.toml`: gravity and the names of the layers.

use wigeon_core::data::FieldPath;
use wigeon_core::math::Vec3;
use wigeon_core::reflect::Problem;
use wigeon_core::{Error, Reflect, Result};

/// What all of a game's bodies have in common, in 2D and 3D.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub struct PhysicsSettings {
    /// 2D leaves out Z. Default: 0, -9.81, 0.
    #[reflect(range = -1e6..=1e6, unit = "m/s²")]
    pub gravity: Vec3,
    /// The layers that colliders can be on, besides `default`.
    pub layers: Vec<String>,
    /// The solver's passes in each step. More make stacks and chains stiffer. Default: 4.
    #[reflect(range = 1..=64)]
    pub substeps: u32,
    /// Whether shapes, contacts and joints are drawn over the game. Default: false.
    pub overlay: bool,
}

impl Default for PhysicsSettings {
    fn default() -> Self {
        Self { gravity: Vec3::new(0.0, -9.81, 0.0), layers: Vec::new(), substeps: 4, overlay: false }
    }
}

impl PhysicsSettings {
    /// The layer of a collider that names no other.
    pub const DEFAULT_LAYER: &str = "default";
    /// The most layers, `default` included.
    pub const MAX_LAYERS: usize = 32;

    /// Refuses too many layers, and one that is listed twice.
    #[doc(hidden)]
    pub fn check(&self) -> Result<(), Problem> {
        let problem =
            |error| Problem { path: FieldPath::new().child("layers"), error, is_unknown_field: false };
        if self.layer_names().count() > Self::MAX_LAYERS {
            let cause = format!("there are more than {} layers, `default` included", Self::MAX_LAYERS);
            return Err(problem(Error::new(cause).with_fix("use fewer")));
        }
        let is_repeat =
            |(index, name): &(usize, &str)| self.layer_names().take(*index).any(|other| other == *name);
        match self.layer_names().enumerate().find(is_repeat) {
            Some((_, name)) => {
                Err(problem(Error::new(format!("`{name}` is listed twice")).with_fix("remove one")))
            }
            None => Ok(()),
        }
    }

    /// A mask with the one bit of the layer `name`.
    #[doc(hidden)]
    pub fn layer_bit(&self, name: &str) -> Result<u32> {
        let index = self.layer_names().take(Self::MAX_LAYERS).position(|layer| layer == name);
        index.map(|index| 1 << index).ok_or_else(|| {
            let error = Error::unknown("layer", name, self.layer_names());
            let slip = error.fix().map(|fix| format!("{fix} ")).unwrap_or_default();
            error.with_fix(format!("{slip}(layers are listed under `[physics]` in wigeon.toml)"))
        })
    }

    fn layer_names(&self) -> impl Iterator<Item = &str> {
        let listed = self.layers.iter().map(String::as_str).filter(|&name| name != Self::DEFAULT_LAYER);
        std::iter::once(Self::DEFAULT_LAYER).chain(listed)
    }
}
