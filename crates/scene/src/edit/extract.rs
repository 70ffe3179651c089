//! Making a prefab out of part of a scene.

use wigeon_assets::AssetPath;
use wigeon_core::Result;
use wigeon_core::data::{Map, Value};
use wigeon_core::reflect::{Reference, visit_references};

use super::{Edit, Transaction};
use crate::document::sets_fields;
use crate::prefab::info_of;
use crate::{Document, Entry, Library, Registry};

impl Document {
    /// A prefab of all that is under the entity `group`, and the edit that makes `group` place it
    /// instead, once it is saved at `path`. The scene will expand to what it does now.
    ///
    /// References into the prefab follow. Those that lead out of it are empty there, and are kept
    /// as overrides.
    pub fn extract_prefab(
        &self,
        group: &str,
        path: &AssetPath,
        library: &mut Library,
    ) -> Result<(Self, Edit)> {
        let top = self.node(group).ok_or_else(|| self.unknown_entity(group))?;
        let is_inside =
            |id: &str| self.holder(id).is_some_and(|node| node != top && self.tree.is_within(node, top));
        let (mut prefab, mut overrides) = (Self::new(path.as_str()), Map::default());
        for node in self.tree.walk(Some(top)).skip(1) {
            let mut entry = self.entry(node).clone();
            entry.parent.take_if(|parent| parent == group);
            let inner = entry
                .overrides
                .iter_mut()
                .filter_map(|(target, layer)| Some((format!("{}/{target}", entry.id), layer.as_map_mut()?)));
            for (target, layer) in inner.chain([(entry.id.clone(), &mut entry.components)]) {
                let kept = cut_loose(layer, library.registry, is_inside);
                overrides.extend((!kept.is_empty()).then(|| (target, kept.into())));
            }
            prefab.push(entry);
        }

        let mut scene = self.clone();
        let mut change = Transaction::new(&mut scene, library);
        self.children(Some(group)).try_for_each(|child| change.delete(&child.id))?;
        change.replace(Entry { prefab: Some(path.to_string()), overrides, ..self.entry(top).clone() })?;
        change.redirect(|id| is_inside(id).then(|| format!("{group}/{id}")))?;
        Ok((prefab, change.into_edit()))
    }
}

/// Empties the references in `layer` that lead outside, and returns those components as they were.
fn cut_loose(layer: &mut Map, registry: &Registry, is_inside: impl Fn(&str) -> bool) -> Map {
    let mut kept = Map::default();
    for (component, data) in layer.iter_mut().filter(|(key, data)| sets_fields(key, data)) {
        let mut outward = Vec::new();
        visit_references(data, info_of(registry, component), |kind, id, at| {
            outward.extend((kind == Reference::Entity && !is_inside(id)).then(|| at.clone()));
        });
        kept.extend((!outward.is_empty()).then(|| (component.clone(), data.clone())));
        outward.iter().for_each(|at| data.at_mut(at).into_iter().for_each(|it| *it = Value::Null));
    }
    kept
}
