//! Finds in a scene file the faults that would otherwise show only in play.

use wigeon_assets::kinds::PhysicsSettings;
use wigeon_core::data::{FieldPath, Value};
use wigeon_core::reflect::{Links, View, from_value};
use wigeon_core::{Entity, Error, Reflect, Result};

use super::shapes::{self, Stretch};
use super::{Collider, Joint, Shape};
use crate::faults::Fault;

/// Entities are for the scene's own check to find.
struct AnyEntity;

impl Links for AnyEntity {
    fn entity(&self, _: &str) -> Result<Entity> {
        Ok(Entity::NONE)
    }
}

impl Collider {
    /// The faults in a collider's `data` from a scene, by field. Data that cannot be read has none:
    /// the reader tells of that.
    #[doc(hidden)]
    pub fn faults_in(data: &Value, is_override: bool, settings: &PhysicsSettings) -> Vec<(FieldPath, Error)> {
        let Ok(collider) = from_value::<Self>(data, &AnyEntity) else { return Vec::new() };
        let layers =
            collider.ignore.iter().map(|layer| ("ignore", layer)).chain([("layer", &collider.layer)]);
        let unknown =
            layers.filter_map(|(field, layer)| Some(Fault::of(&[field], settings.layer_bit(layer).err()?)));
        let comes_from_elsewhere = collider.shape.needs_assets() || collider.shape.is_tiles();
        let is_whole = !(comes_from_elsewhere || is_override && lacks_a_list(&collider.shape));
        let misshapen = is_whole.then(|| shapes::build(&collider.shape, Stretch::NONE, None).err()).flatten();
        unknown.chain(misshapen).map(Fault::placed).collect()
    }
}

/// An override that gives no points, triangles or heights leaves them to its prefab.
fn lacks_a_list(shape: &Shape) -> bool {
    let View::Enum(choice) = shape.view() else { return false };
    let mut fields = (0..).map_while(|index| choice.field(index));
    fields.any(|field| matches!(field.view(), View::List(list) if list.count() == 0))
}

impl Joint {
    /// The faults in a joint's `data` from a scene, as for a collider. What a joint may have depends
    /// on its kind, so an override that gives none is passed over.
    #[doc(hidden)]
    pub fn faults_in(data: &Value, is_override: bool) -> Vec<(FieldPath, Error)> {
        let joint = from_value::<Self>(data, &AnyEntity).ok();
        let judged = joint.filter(|_| !is_override || data.get("kind").is_some());
        judged.and_then(|joint| joint.check().err()).map(Fault::placed).into_iter().collect()
    }
}
