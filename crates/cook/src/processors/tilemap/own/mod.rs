//! The engine's own maps and tilesets: JSON, with a line of text for each row of cells.

mod file;
mod painting;
mod rows;
mod tileset;

use wigeon_core::data::{FieldPath, Map, Parsed, Step, Value, parse_json};
use wigeon_core::math::{IVec2, UVec2, Vec2};
use wigeon_core::reflect::{NoLinks, from_value};
use wigeon_core::{Color, Error, Errors, Reflect, Result};
use wigeon_tiles::limits::{MAX_TILESETS, REACH};
use wigeon_tiles::{Area, Layer, Layout, MapAsset, Properties};

pub use self::file::TileFile;
pub use self::painting::Stroke;
use self::rows::Reader;
use super::level::Level;
use crate::Context;

const FORMAT: u32 = 1;

/// A `.tilemap.json` file, with its keys in canonical order.
#[derive(Default, Reflect)]
struct MapText {
    format: u32,
    layout: Layout,
    #[reflect(range = 0..=REACH as u32)]
    size: Option<UVec2>,
    #[reflect(range = 0.001..=1e6)]
    pixels_per_metre: Option<f32>,
    background: Option<Color>,
    properties: Properties,
    /// Paths, or whole tilesets.
    tilesets: Vec<Value>,
    legend: Map,
    layers: Vec<LayerText>,
}

#[derive(Default, Reflect)]
struct LayerText {
    name: String,
    layer: Option<i16>,
    visible: Option<bool>,
    color: Option<Color>,
    offset: Vec2,
    parallax: Option<Vec2>,
    y_sort: bool,
    solid: Option<bool>,
    properties: Properties,
    /// The cell at which the first row starts.
    #[reflect(range = -REACH..=REACH)]
    origin: IVec2,
    /// A character for each cell.
    rows: Vec<String>,
    /// A word for each cell.
    cells: Vec<String>,
}

fn parse(bytes: &[u8]) -> Result<Parsed> {
    let parsed = parse_json(bytes)?;
    match parsed.value.get("format").and_then(Value::as_i64) {
        Some(found) if found != i64::from(FORMAT) => {
            let cause = format!("the file has format {found}, but this engine reads format {FORMAT}");
            Err(Error::new(cause).with_fix("update Wigeon"))
        }
        _ => Ok(parsed),
    }
}

/// Reads `value`, which stands at `path` in `parsed`.
fn read_part<T: Reflect + Default>(parsed: &Parsed, path: &FieldPath, value: &Value) -> Result<T, Errors> {
    from_value(value, &NoLinks)
        .map_err(|problems| problems.into_iter().map(|it| parsed.locate(path, it)).collect())
}

/// Reports all but the first of several errors on the side.
fn first_of(errors: Errors, context: &mut Context) -> Error {
    let mut errors = errors.into_iter();
    let first = errors.next().unwrap_or_else(|| Error::new("the file cannot be read"));
    errors.for_each(|error| context.error(error));
    first
}

fn place(key: &str, index: usize) -> FieldPath {
    [Step::from(key), index.into()].into_iter().collect()
}

pub(super) fn import(context: &mut Context) -> Result<Level> {
    let parsed = parse(context.source())?;
    let mut text: MapText = parsed.read().map_err(|errors| first_of(errors, context))?;
    if text.tilesets.len() > MAX_TILESETS {
        return Err(
            Error::new(format!("the map has more than {MAX_TILESETS} tilesets")).with_fix("merge some")
        );
    }
    let (mut tilesets, mut fault) = (Vec::new(), None);
    for (at, named) in text.tilesets.iter().enumerate() {
        match tileset::read(named, &parsed, &place("tilesets", at), context) {
            Ok(tileset) => tilesets.push(tileset),
            Err(error) => {
                fault = Some(error);
                break;
            }
        }
    }
    let given = |key| parsed.value.get("layout").is_some_and(|layout| layout.get(key).is_some());
    if let Some(first) = tilesets.first().filter(|_| !given("cell_size")) {
        text.layout.cell_size = first.tile_size;
    }
    if !given("hex_side") {
        text.layout.hex_side = text.layout.half_side();
    }

    let drawn = text.layers.iter().map(rows::area).fold(Area::default(), Area::union);
    let area = text.size.map_or(drawn, |size| Area::new(IVec2::ZERO, size.as_ivec2()));
    if Area::ALL.union(area) != Area::ALL {
        return Err(Area::out_of_reach());
    }
    let mut map = MapAsset {
        tilesets,
        background: text.background,
        properties: text.properties,
        ..MapAsset::new(text.layout, area)
    };
    map.pixels_per_metre = text.pixels_per_metre.unwrap_or(map.pixels_per_metre);
    let mut level = Level::new(context.path(), map);
    let reader =
        Reader::new(&parsed, &text.legend, fault.as_ref()).map_err(|errors| first_of(errors, context))?;
    for (at, layer) in text.layers.iter().enumerate() {
        let path = place("layers", at);
        add_layer(layer, &path, &reader, &mut level).map_err(|error| error.at(parsed.place(&path)))?;
    }
    fault.map_or(Ok(level), Err)
}

fn add_layer(text: &LayerText, path: &FieldPath, reader: &Reader, level: &mut Level) -> Result {
    if text.name.is_empty() || level.map.layers.iter().any(|layer| layer.name == text.name) {
        return Err(
            Error::new("this layer has no name of its own").with_fix("give it a `name` that no other has")
        );
    }
    if !text.rows.is_empty() && !text.cells.is_empty() {
        return Err(
            Error::new(format!("layer `{}` has both `rows` and `cells`", text.name)).with_fix("keep one")
        );
    }
    level.make_room(rows::area(text))?;
    let (tiles, objects) = reader.read(text, path, &level.map)?;
    let layer = Layer {
        name: text.name.clone(),
        offset: text.offset,
        color: text.color.unwrap_or(Color::WHITE),
        visible: text.visible.unwrap_or(true),
        parallax: text.parallax.unwrap_or(Vec2::ONE),
        y_sort: text.y_sort,
        solid: text.solid,
        properties: text.properties.clone(),
        tiles,
        ..Layer::default()
    };
    level.add_tiles(layer, text.layer)?;
    let holder = Layer { name: format!("{} objects", text.name), offset: text.offset, ..Layer::default() };
    if objects.is_empty() { Ok(()) } else { level.add_objects(holder, objects) }
}
