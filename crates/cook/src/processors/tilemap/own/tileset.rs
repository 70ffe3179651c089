//! A tileset that is written in a map, or in a file of its own.

use wigeon_assets::kinds::Texture;
use wigeon_assets::{AssetPath, Handle};
use wigeon_core::data::{FieldPath, Parsed, Value};
use wigeon_core::math::{Rect, UVec2, Vec2};
use wigeon_core::{Error, Result};
use wigeon_tiles::Tileset;

use super::super::level::stem;
use super::super::node::{Source, because};
use super::super::{images, tiled};
use super::{TileFile, parse, read_part};
use crate::Context;

/// `named` stands at `path` in the map `parsed`.
pub(super) fn read(
    named: &Value,
    parsed: &Parsed,
    path: &FieldPath,
    context: &mut Context,
) -> Result<Tileset> {
    let read = match named.as_str() {
        Some(file) => read_file(file, context).map_err(|error| because(&error, context.path())),
        None => written(named, parsed, path, context),
    };
    read.map_err(|error| error.about("tileset").at(parsed.place(path)))
}

fn read_file(name: &str, context: &mut Context) -> Result<Tileset> {
    let file = context.resolve_include(&AssetPath::new(name)?)?;
    let bytes = context.read(&file)?;
    if !TileFile::is_one(file.as_str()) {
        return tiled::read_tileset(Source::parse(&file, &bytes)?.root(), context);
    }
    let tileset =
        parse(&bytes).and_then(|parsed| written(&parsed.value, &parsed, &FieldPath::new(), context));
    let mut tileset = tileset.map_err(|error| error.in_file(&file))?;
    if tileset.name.is_empty() {
        tileset.name = stem(&file).into();
    }
    Ok(tileset)
}

fn written(value: &Value, parsed: &Parsed, path: &FieldPath, context: &Context) -> Result<Tileset> {
    let mut fields = value.clone();
    fields.as_map_mut().map(|fields| fields.shift_remove("format"));
    let mut tileset: Tileset =
        read_part(parsed, path, &fields).map_err(|mut errors| errors.swap_remove(0))?;
    resolve(&mut tileset.normal_map, context)?;
    if let Some(image) =
        resolve(&mut tileset.image, context)?.filter(|_| tileset.columns == 0 || tileset.count == 0)
    {
        tileset.measure(size(&image, "`columns` and `count`", context)?);
    }
    for info in &mut tileset.tiles {
        if let Some(image) = resolve(&mut info.image, context)?.filter(|_| info.region.is_none()) {
            info.region =
                Some(Rect::new(Vec2::ZERO, size(&image, "the tile's `region`", context)?.as_vec2()));
        }
    }
    tileset.tiles.sort_by_key(|info| info.id);
    tileset.check().map(|()| tileset)
}

/// Makes a reference follow its file, and gives that.
fn resolve(texture: &mut Handle<Texture>, context: &Context) -> Result<Option<AssetPath>> {
    if let Some(path) = texture.path() {
        *texture = images::texture(path, context)?;
    }
    Ok(texture.path().cloned())
}

fn size(image: &AssetPath, instead: &str, context: &Context) -> Result<UVec2> {
    let unknown = || {
        Error::new(format!("the size of `{image}` cannot be told here")).with_fix(format!("give {instead}"))
    };
    images::size(image, context)?.ok_or_else(unknown)
}
