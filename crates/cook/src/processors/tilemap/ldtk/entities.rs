//! LDtk's entities, and the fields that they and levels have.

use wigeon_core::data::Value;
use wigeon_core::math::{Rect, Vec2};
use wigeon_core::{Error, Result};
use wigeon_tiles::{ObjectShape, Properties};

use super::super::level::{Look, Object};
use super::super::node::Node;
use super::Project;

impl Project<'_> {
    pub(super) fn entity(&self, node: Node, layer: &str) -> Result<Object> {
        let (size, class) = (node.vector(["width", "height"], 0.0)?, node.text("__identifier"));
        let (place, pivot) = (Vec2::from(node.numbers("px")?), Vec2::from(node.numbers("__pivot")?));
        let mut properties: Properties = node
            .list("__tags")
            .filter_map(|tag| Some((tag.value.as_str()?.to_lowercase(), true.into())))
            .collect();
        properties.extend(self.fields(node)?);
        let links = node.list("fieldInstances").filter_map(|field| {
            Some((
                field.text("__identifier").into(),
                field.get("__value")?.get("entityIid")?.value.as_str()?.into(),
            ))
        });
        let blame = |error: Error| node.blame(error.about(format_args!("layer `{layer}`, entity `{class}`")));
        let look = node.get("__tile").map(|tile| self.look(tile)).transpose().map_err(blame)?.flatten();
        Ok(Object {
            id: Some(node.text("iid"))
                .filter(|id| !id.is_empty())
                .ok_or_else(|| node.damaged("`iid` is missing"))?
                .into(),
            class: class.into(),
            shape: if look.is_some() { ObjectShape::Picture } else { ObjectShape::Rectangle },
            position: place + (0.5 - pivot) * size,
            size,
            look,
            properties,
            links: links.collect(),
            ..Object::default()
        })
    }

    fn look(&self, tile: Node) -> Result<Option<Look>> {
        let texture = self.tilesets.all[self.tilesets.position(tile.whole("tilesetUid")?)?].image.clone();
        let min = tile.vector(["x", "y"], 0.0)?;
        let region = Some(Rect::new(min, min + tile.vector(["w", "h"], 0.0)?));
        Ok((!texture.is_empty()).then_some(Look::Picture { texture, region, repeats: [false; 2] }))
    }

    pub(super) fn fields(&self, owner: Node) -> Result<Properties> {
        let fields = owner.list("fieldInstances").filter_map(|field| Some((field, field.get("__value")?)));
        fields
            .map(|(field, value)| {
                Ok((field.text("__identifier").into(), self.plain(field.text("__type"), value)?))
            })
            .collect()
    }

    fn plain(&self, kind: &str, node: Node) -> Result<Value> {
        let of_items = kind.strip_prefix("Array<").and_then(|kind| kind.strip_suffix('>'));
        Ok(match (of_items, kind, node.value) {
            (_, _, Value::Null) => Value::Null,
            (Some(kind), ..) => {
                Value::List(node.items().map(|item| self.plain(kind, item)).collect::<Result<_>>()?)
            }
            (_, "Point", _) => Value::list(node.cell(["cx", "cy"])?.to_array()),
            (_, "EntityRef", _) => node.text("entityIid").into(),
            (_, "FilePath", Value::Text(name)) => self
                .root
                .file()
                .sibling(name)
                .map_or_else(|_| name.as_str().into(), |path| path.as_str().into()),
            (.., other) => other.clone(),
        })
    }
}
