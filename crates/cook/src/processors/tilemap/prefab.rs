//! A map as a scene: an entity with the `Tilemap`, under it one for each layer of objects, and under
//! those the objects.

use std::collections::BTreeSet;

use wigeon_assets::Handle;
use wigeon_assets::kinds::Texture;
use wigeon_core::data::{Map, Value};
use wigeon_core::math::{Rect, Vec2};
use wigeon_core::reflect::{NoLinks, to_sparse_value, to_value};
use wigeon_core::{Color, Reflect, Result};
use wigeon_scene::{Entry, FORMAT};
use wigeon_tiles::{Flips, Layer, MapObject, Solids, Tilemap};

use super::level::{Level, Look, Object, ObjectLayer, map_part, stem};
use super::{MapSettings, collider};

pub(super) fn value(value: impl Reflect) -> Value {
    to_value(&value, &NoLinks)
}

pub(super) fn scene(levels: &[Level], settings: &MapSettings) -> Result<Value> {
    let objects = levels.iter().flat_map(|level| &level.object_layers).flat_map(|layer| &layer.objects);
    let ids: BTreeSet<&str> = objects.map(|object| object.id.as_str()).collect();
    let mut entries = Vec::new();
    for level in levels {
        let is_alone = levels.len() == 1;
        let root = level.part.clone().filter(|_| !is_alone).unwrap_or("map".into());
        let builder = Builder { level, settings, root, ids: &ids };
        entries.push(builder.map(if is_alone { Vec2::ZERO } else { level.position }));
        for ObjectLayer { layer, objects } in &level.object_layers {
            let holder = builder.layer(layer);
            let parent = holder.id.clone();
            entries.push(holder);
            for object in objects {
                let about = || format!("layer `{}`, {}", layer.name, object.id);
                entries.push(builder.object(object, layer, &parent).map_err(|error| error.about(about()))?);
            }
        }
    }
    Ok(Value::map([
        ("format", FORMAT.into()),
        ("entities", Value::list(entries.iter().map(Entry::to_value))),
    ]))
}

struct Builder<'a> {
    level: &'a Level,
    settings: &'a MapSettings,
    /// The id of the entity with the `Tilemap`.
    root: String,
    /// Those of all objects in the scene.
    ids: &'a BTreeSet<&'a str>,
}

impl Builder<'_> {
    fn entry(&self, id: &str, name: &str, position: Vec2, clockwise: f32) -> Entry {
        let mut entry = Entry { name: (!name.is_empty()).then(|| name.into()), ..Entry::new(id) };
        let position = ("position", value(self.level.map.to_local(position).extend(0.0)));
        let rotation = (clockwise != 0.0).then(|| ("rotation", Value::list([0.0, 0.0, -clockwise])));
        entry.components.insert("Transform".into(), Value::map([position].into_iter().chain(rotation)));
        entry
    }

    fn map(&self, position: Vec2) -> Entry {
        let Level { file, part, map, .. } = self.level;
        let mut entry = self.entry(&self.root, part.as_deref().unwrap_or(stem(file)), position, 0.0);
        let source = part.as_ref().map_or(file.to_string(), |part| format!("{file}#{}", map_part(part)));
        entry.components.insert("Tilemap".into(), Value::map([("source", source.into())]));
        if !Solids::new(map, &Tilemap::default()).is_empty() {
            entry.components.insert("Collider2d".into(), Value::map([("shape", "tiles".into())]));
        }
        entry
    }

    fn layer(&self, layer: &Layer) -> Entry {
        let position = layer.offset - self.level.map.parallax_origin * (1.0 - layer.parallax);
        let id = format!("{}-{}", self.root, layer.name.replace('/', "\u{2215}"));
        let mut entry =
            Entry { parent: Some(self.root.clone()), ..self.entry(&id, &layer.name, position, 0.0) };
        let known = MapObject {
            layer: layer.layer,
            hidden: !layer.visible,
            properties: layer.properties.clone(),
            ..MapObject::default()
        };
        entry.components.insert("MapObject".into(), to_sparse_value(&known, &NoLinks));
        if layer.parallax != Vec2::ONE {
            entry.components.insert("Parallax".into(), Value::map([("factor", value(layer.parallax))]));
        }
        entry
    }

    fn object(&self, object: &Object, layer: &Layer, parent: &str) -> Result<Entry> {
        let map = &self.level.map;
        let hidden = object.is_hidden || !layer.visible;
        let name = if object.name.is_empty() { &object.class } else { &object.name };
        let mut entry = self.entry(&object.id, name, object.position, object.rotation);
        entry.parent = Some(parent.into());
        entry.components.insert("MapObject".into(), self.known(object, layer.layer, hidden));

        let own_prefab =
            object.properties.get("prefab").and_then(Value::as_str).filter(|path| !path.is_empty());
        entry.prefab = own_prefab.map(str::to_owned).or(self.settings.prefabs.get(&object.class).cloned());
        entry.overrides.clone_from(&object.overrides);
        let collider = collider::of(object, layer, map, self.settings)?;
        entry.components.extend(collider.map(|collider| ("Collider2d".into(), collider)));
        // Hiding is about looks: hidden layers are where collision shapes and spawn points are kept.
        if let Some(look) = object.look.as_ref().filter(|_| entry.prefab.is_none() && !hidden) {
            self.add_look(look, object, layer, &mut entry.components);
            if layer.y_sort {
                let origin = -object.size.y / 2.0 / map.pixels_per_metre;
                entry.components.insert("YSort".into(), Value::map([("origin", origin.into())]));
            }
        }
        Ok(entry)
    }

    fn known(&self, object: &Object, layer: i16, hidden: bool) -> Value {
        let map = &self.level.map;
        let known = MapObject {
            class: object.class.clone(),
            shape: object.shape,
            hidden,
            layer,
            size: object.size / map.pixels_per_metre,
            points: object.points.iter().map(|&point| map.to_local(point)).collect(),
            properties: object.properties.clone(),
            ..MapObject::default()
        };
        let links = object.links.iter().filter(|(_, id)| self.ids.contains(id.as_str()));
        let links: Map = links.map(|(name, id)| (name.clone(), id.as_str().into())).collect();
        let mut known = to_sparse_value(&known, &NoLinks);
        if let Some(fields) = known.as_map_mut().filter(|_| !links.is_empty()) {
            fields.insert("links".into(), links.into());
        }
        known
    }

    fn add_look(&self, look: &Look, object: &Object, layer: &Layer, components: &mut Map) {
        let map = &self.level.map;
        let size = object.size / map.pixels_per_metre;
        let tinted = |color: Color| value(color * layer.color * Color::WHITE.with_alpha(1.0 - object.fade));
        let mut add =
            |name: &str, fields: Vec<(&str, Value)>| _ = components.insert(name.into(), Value::map(fields));
        let sprite = |texture: &Handle<Texture>, region: Option<Rect>, color| {
            let (texture, region) = (value(texture.clone()), value(region));
            vec![
                ("texture", texture),
                ("region", region),
                ("size", value(size)),
                ("color", tinted(color)),
                ("layer", value(layer.layer)),
            ]
        };
        match look {
            &Look::Tile(tile) => {
                let Some((tileset, id)) = map.tileset_of(tile) else { return };
                let info = tileset.info(id);
                let Some(picture) = tileset.picture(info.map_or(id, |info| info.frame_at(0.0))) else {
                    return;
                };
                let flips = [("flip_x", Flips::HORIZONTAL), ("flip_y", Flips::VERTICAL)];
                let mut fields = sprite(picture.texture, Some(picture.region), picture.color);
                fields.extend(flips.map(|(field, flip)| (field, tile.flips().has(flip).into())));
                add("Sprite", fields);
                if info.is_some_and(|info| !info.frames.is_empty()) {
                    add(
                        "AnimatedTile",
                        vec![("map", self.root.as_str().into()), ("tile", value(tile.number()))],
                    );
                }
            }
            Look::Picture { texture, region, repeats: [x, y] } => {
                add("Sprite", sprite(texture, *region, Color::WHITE));
                if *x || *y {
                    add(
                        "Parallax",
                        vec![
                            ("factor", value(layer.parallax)),
                            ("repeat_x", (*x).into()),
                            ("repeat_y", (*y).into()),
                        ],
                    );
                }
            }
            Look::Text { text, size: em, color, wraps, anchor } => {
                let align = ["left", "center", "right"][(anchor.x * 2.0) as usize];
                let fields = vec![
                    ("text", text.as_str().into()),
                    ("size", (em / map.pixels_per_metre).into()),
                    ("color", tinted(*color)),
                    ("layer", value(layer.layer)),
                    ("align", align.into()),
                    ("pivot", value(Vec2::new(anchor.x, 1.0 - anchor.y))),
                    ("wrap_width", value((*wraps && size.x > 0.0).then_some(size.x))),
                ];
                add("Text", fields);
            }
        }
    }
}
