//! Tiled's objects, and the templates that they come from.

use std::rc::Rc;

use wigeon_core::math::{Vec2, vec2};
use wigeon_core::{Color, Result};
use wigeon_tiles::{Flips, LayoutKind, ObjectShape, Placement, Tile};

use super::super::collider::ellipse;
use super::super::level::{Look, Object};
use super::super::node::{Node, Source, because};
use super::{Importer, properties};

const SHAPES: [(&str, ObjectShape); 6] = [
    ("point", ObjectShape::Point),
    ("ellipse", ObjectShape::Ellipse),
    ("capsule", ObjectShape::Ellipse),
    ("polygon", ObjectShape::Polygon),
    ("polyline", ObjectShape::Line),
    ("text", ObjectShape::Picture),
];

/// Tiled 1.9 calls it `class`, and the others `type`.
pub(super) fn class(node: Node<'_>) -> &str {
    if node.get("class").is_some() { node.text("class") } else { node.text("type") }
}

/// An object's form, and the part of it that says more.
fn form(node: Node<'_>) -> Option<(ObjectShape, Node<'_>)> {
    SHAPES
        .iter()
        .filter(|(key, _)| node.flag(key) != Some(false))
        .find_map(|&(key, shape)| Some((shape, node.get(key)?)))
}

fn points(list: Node) -> Result<Vec<Vec2>> {
    list.items().map(|point| point.vector(["x", "y"], 0.0)).collect()
}

fn corners(size: Vec2) -> Vec<Vec2> {
    vec![Vec2::ZERO, vec2(size.x, 0.0), size, vec2(0.0, size.y)]
}

/// One of a tile's collision objects. A line becomes slivers a pixel thick, on its lower side.
pub(super) fn polygons(node: Node) -> Result<Vec<Vec<Vec2>>> {
    let (origin, size) = (node.vector(["x", "y"], 0.0)?, node.vector(["width", "height"], 0.0)?);
    let sliver = |&[from, to]: &[Vec2; 2]| {
        let under = if from.x == to.x { Vec2::X } else { Vec2::Y };
        vec![from, to, to + under, from + under]
    };
    let mut polygons = match form(node) {
        Some((ObjectShape::Polygon, list)) => vec![points(list)?],
        Some((ObjectShape::Line, list)) => points(list)?.array_windows().map(sliver).collect(),
        _ if size.min_element() <= 0.0 => Vec::new(),
        Some((ObjectShape::Ellipse, _)) => vec![ellipse(size / 2.0, size)],
        _ => vec![corners(size)],
    };
    let turn = Vec2::from_angle(node.number("rotation", 0.0)?.to_radians());
    polygons.iter_mut().flatten().for_each(|point| *point = origin + turn.rotate(*point));
    polygons.retain(|polygon| polygon.len() >= 3);
    Ok(polygons)
}

impl Importer<'_, '_> {
    /// In the order in which Tiled draws them.
    pub(super) fn objects(&mut self, layer: Node, name: &str) -> Result<Vec<Object>> {
        let mut objects = Vec::new();
        for node in layer.list("objects") {
            let id = self.fresh_id("object", node.whole("id")?);
            let about =
                |error| node.blame(because(&error, node.file()).about(format_args!("layer `{name}`, {id}")));
            let object = self.object(node).map_err(about)?;
            objects.push((node.number("y", 0.0)?, Object { id, ..object }));
        }
        if layer.text("draworder") != "index" {
            objects.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        }
        Ok(objects.into_iter().map(|(_, object)| object).collect())
    }

    fn template(&mut self, node: Node) -> Result<Option<Rc<Source>>> {
        let Some(path) = node.path("template")? else { return Ok(None) };
        if !self.templates.contains_key(&path) {
            self.templates.insert(path.clone(), Source::parse(&path, &self.context.read(&path)?)?.into());
        }
        Ok(self.templates.get(&path).cloned())
    }

    fn object(&mut self, own: Node) -> Result<Object> {
        let template = self.template(own)?;
        let template = template.as_deref().map(Source::root);
        let base = template
            .map(|root| root.get("object").ok_or_else(|| root.damaged("this template has no object")))
            .transpose()?;
        let giver = |key: &str| if own.get(key).is_some() { own } else { base.unwrap_or(own) };
        let number = |key, default| giver(key).number(key, default);
        let tile = self.tile_of(own, template)?;

        let info = self.level.map.info(tile);
        let classes = [Some(class(own)), base.map(class), info.map(|info| info.name.as_str())];
        let mut object = Object {
            name: giver("name").text("name").into(),
            class: classes.into_iter().flatten().find(|class| !class.is_empty()).unwrap_or_default().into(),
            position: self.project(own.vector(["x", "y"], 0.0)?),
            rotation: number("rotation", 0.0)?,
            size: vec2(number("width", 0.0)?, number("height", 0.0)?),
            is_hidden: giver("visible").flag("visible") == Some(false),
            fade: 1.0 - number("opacity", 1.0)?.clamp(0.0, 1.0),
            properties: info.map(|info| info.properties.clone()).unwrap_or_default(),
            ..Object::default()
        };
        for node in base.into_iter().chain([own]) {
            object.properties.extend(properties::read(node)?);
            object
                .links
                .extend(properties::links(node).map(|(name, id)| (name.into(), format!("object-{id}"))));
        }
        let turn = Vec2::from_angle(object.rotation.to_radians());
        let shift = match form(own).or(base.and_then(form)) {
            _ if !tile.is_empty() => self.show_tile(&mut object, tile),
            Some((ObjectShape::Picture, text)) => show_text(&mut object, text)?,
            form => self.outline(&mut object, form)?,
        };
        object.position += turn.rotate(shift);
        Ok(object)
    }

    fn tile_of(&mut self, own: Node, template: Option<Node>) -> Result<Tile> {
        let map = &mut self.level.map;
        if let Some(number) = own.whole("gid")? {
            return self.tilesets.tile(number, map, own.file());
        }
        let parts = template.and_then(|root| Some((root.get("tileset")?, root.get("object")?.get("gid")?)));
        let Some((tileset, number)) = parts else { return Ok(Tile::EMPTY) };
        let at = self.tilesets.borrow(tileset, map, self.context)?;
        self.tilesets.tile_of(at, tileset.required("firstgid")?, number.as_whole()?, map, own.file())
    }

    fn is_isometric(&self) -> bool {
        self.level.map.layout.kind == LayoutKind::Isometric
    }

    /// On an isometric map, objects are measured along the cells' own sides.
    fn project(&self, point: Vec2) -> Vec2 {
        let layout = &self.level.map.layout;
        let cells = point / layout.cell_size.y as f32;
        if self.is_isometric() { vec2(cells.x - cells.y, cells.x + cells.y) * layout.pitch() } else { point }
    }

    /// Like the two below, gives the way from Tiled's position for the object to its entity's.
    fn outline(&self, object: &mut Object, form: Option<(ObjectShape, Node)>) -> Result<Vec2> {
        let size = object.size;
        object.shape = form.map_or(ObjectShape::Rectangle, |(shape, _)| shape);
        let (outline, middle) = match (object.shape, form) {
            (ObjectShape::Polygon | ObjectShape::Line, Some((_, list))) => (points(list)?, Vec2::ZERO),
            (ObjectShape::Point, _) => return Ok(Vec2::ZERO),
            _ if !self.is_isometric() => return Ok(size / 2.0),
            (shape, _) => {
                object.shape = ObjectShape::Polygon;
                (
                    if shape == ObjectShape::Ellipse { ellipse(size / 2.0, size) } else { corners(size) },
                    size / 2.0,
                )
            }
        };
        object.points = outline.into_iter().map(|point| self.project(point - middle)).collect();
        Ok(self.project(middle))
    }

    fn show_tile(&self, object: &mut Object, tile: Tile) -> Vec2 {
        let map = &self.level.map;
        let Some((tileset, id)) = map.tileset_of(tile) else { return Vec2::ZERO };
        let own_size =
            tileset.picture(id).map_or(tileset.tile_size.as_vec2(), |picture| picture.region.size());
        object.size = Vec2::select(object.size.cmpeq(Vec2::ZERO), own_size, object.size);
        let alignment =
            self.tilesets.alignment(tile).unwrap_or(vec2(if self.is_isometric() { 0.5 } else { 0.0 }, 1.0));
        let foot = (Vec2::Y - alignment + tileset.offset / own_size) * object.size;
        let placement = Placement::new(foot, object.size, tile.flips(), map.layout.is_hexagonal());

        // A sprite has no diagonal flip, but that is a quarter turn and a mirror.
        let [x, y] = placement.mirrored;
        let (quarters, [x, y]) = if placement.transposed { (1.0, [y, !x]) } else { (0.0, [x, y]) };
        object.rotation += 90.0 * quarters + 60.0 * f32::from(placement.sixths);
        object.shape = ObjectShape::Picture;
        object.look = Some(Look::Tile(tile.flipped(Flips::HORIZONTAL.when(x) | Flips::VERTICAL.when(y))));
        placement.bounds.center()
    }
}

/// Its entity is at the point of its box that the text is aligned to.
fn show_text(object: &mut Object, node: Node) -> Result<Vec2> {
    let share = |key| match node.text(key) {
        "center" => 0.5,
        "right" | "bottom" => 1.0,
        _ => 0.0,
    };
    let anchor = vec2(share("halign"), share("valign"));
    object.shape = ObjectShape::Picture;
    object.look = Some(Look::Text {
        text: node.text("text").into(),
        size: node.number("pixelsize", 16.0)?.max(0.0),
        color: node.color("color")?.unwrap_or(Color::BLACK),
        wraps: node.flag("wrap") == Some(true),
        anchor,
    });
    Ok(anchor * object.size)
}
