//! What scenes, and the legends of maps, change in the prefabs that they place.

use wigeon_core::Reflect;
use wigeon_core::data::{FieldPath, Step, Value};
use wigeon_core::reflect::{Reference, visit_references};
use wigeon_scene::Registry;

/// The fields that a file gives to one component of one entity in a prefab.
#[derive(Clone, Debug)]
pub struct Override<'a> {
    /// Where `data` is in the file.
    pub at: FieldPath,
    /// Empty where a map's settings choose the prefab.
    pub prefab: &'a str,
    /// The entity's id within the prefab.
    pub target: &'a str,
    /// The component's name.
    pub component: &'a str,
    /// As it is written.
    pub data: &'a Value,
}

impl<'a> Override<'a> {
    /// Those of a scene's or a map's JSON.
    pub fn all_in(file: &'a Value) -> Vec<Self> {
        let entries = |value: Option<&'a Value>| value.and_then(Value::as_map).into_iter().flatten();
        let entities = file.get("entities").and_then(Value::as_list).unwrap_or_default().iter().enumerate();
        let entities = entities.map(|(index, entity)| ("entities", Step::from(index), entity));
        let legend = entries(file.get("legend")).map(|(key, it)| ("legend", Step::from(key.as_str()), it));

        let mut all = Vec::new();
        for (list, step, placement) in entities.chain(legend) {
            let prefab = placement.get("prefab").and_then(Value::as_str).unwrap_or_default();
            let within = FieldPath::from_iter([list]).child(step).child("overrides");
            for (target, changes) in entries(placement.get("overrides")) {
                let has_fields = |(_, data): &(_, &Value)| matches!(data, Value::Map(_) | Value::List(_));
                all.extend(entries(Some(changes)).filter(has_fields).map(|(component, data)| {
                    let at = within.child(target.as_str()).child(component.as_str());
                    Self { at, prefab, target, component, data }
                }));
            }
        }
        all
    }

    /// Each asset that it names: the place in the file, the path, and the kind that the field wants.
    pub fn assets(&self, registry: &Registry) -> Vec<(FieldPath, String, Option<&'static str>)> {
        let info = registry.get(self.component).map_or(Value::type_info(), |known| known.info());
        let mut assets = Vec::new();
        visit_references(&mut self.data.clone(), info, |reference, path, within| {
            if let Reference::Asset(kind) = reference {
                assets.push((self.at.join(within), path.clone(), kind));
            }
        });
        assets
    }
}
