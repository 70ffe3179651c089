//! A tile layer's data, in each of Tiled's encodings.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use wigeon_core::math::{IVec2, ivec2};
use wigeon_core::{Error, Result};
use wigeon_tiles::{Area, Grid, Tile};

use super::super::node::{Node, in_cell};
use super::Importer;

impl Importer<'_, '_> {
    pub(super) fn cells(&mut self, layer: Node, name: &str) -> Result<Grid> {
        if layer.get("chunks").is_none() {
            let (area, tiles) = self.block(layer, layer, IVec2::ZERO, name)?;
            let tile = |cell: IVec2| tiles[(cell.y * area.end.x + cell.x) as usize];
            return Ok(if tiles.is_empty() { Grid::default() } else { Grid::from_fn(area, tile) });
        }
        let mut grid = Grid::default();
        for chunk in layer.list("chunks") {
            let (area, tiles) = self.block(chunk, layer, chunk.cell(["x", "y"])?, name)?;
            area.cells().zip(tiles).for_each(|(cell, tile)| grid.set(cell, tile));
        }
        Ok(grid)
    }

    /// The tiles of a whole layer or of one chunk, row by row; or none if it has no data.
    fn block(&mut self, node: Node, layer: Node, first: IVec2, name: &str) -> Result<(Area, Vec<Tile>)> {
        let area = Area::new(first, node.size(["width", "height"])?);
        let is_blank = |data: &Node| data.value.as_str().is_some_and(|text| text.trim().is_empty());
        let Some(data) = node.get("data").filter(|data| !is_blank(data)) else {
            return Ok((area, Vec::new()));
        };
        let numbers = self.level.make_room(area).and_then(|()| decode(data, layer, area.count() as usize));
        let numbers = numbers.map_err(|error| data.blame(error.about(format_args!("layer `{name}`"))))?;

        let (width, mut last) = (area.size().x, (0, Tile::EMPTY));
        let tiles = numbers.into_iter().zip(0..).map(|(number, at): (u32, i32)| {
            if number != last.0 {
                let blame = |error| data.blame(in_cell(error, name, first + ivec2(at % width, at / width)));
                last = (number, self.tilesets.tile(number, &self.level.map, node.file()).map_err(blame)?);
            }
            Ok(last.1)
        });
        Ok((area, tiles.collect::<Result<_>>()?))
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(cause).with_fix("save the map again from Tiled")
}

/// Exactly `count` of Tiled's numbers for tiles.
fn decode(data: Node, layer: Node, count: usize) -> Result<Vec<u32>> {
    let numbers: Vec<u32> = match (data.value.as_str(), layer.text("encoding")) {
        (None, _) => data.items().map(Node::as_whole).collect::<Result<_>>()?,
        (Some(text), "base64") => {
            let bytes = unpack(text, layer.text("compression"), 4 * count)?;
            bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
        }
        (Some(text), "csv") => {
            let words =
                text.split(|it: char| it == ',' || it.is_whitespace()).filter(|word| !word.is_empty());
            let number = |word: &str| {
                word.parse().map_err(|_| damaged(format_args!("`{word:.20}` is no tile number")))
            };
            words.map(number).collect::<Result<_>>()?
        }
        (Some(_), other) => return Err(Error::unknown("encoding", other, ["csv", "base64"])),
    };
    match numbers.len() {
        found if found < count => {
            Err(damaged(format_args!("its data has {found} cells, and its size needs {count}")))
        }
        found if found > count => {
            Err(damaged(format_args!("its data has more than the {count} cells of its size")))
        }
        _ => Ok(numbers),
    }
}

/// Stops a word past `length` bytes, however much the data would unpack to.
fn unpack(text: &str, compression: &str, length: usize) -> Result<Vec<u8>> {
    let letters: Vec<u8> = text.bytes().filter(|letter| !letter.is_ascii_whitespace()).collect();
    let packed = STANDARD.decode(letters).map_err(|_| damaged("its data is not Base64"))?;
    let broken = || damaged(format_args!("its {compression} data is damaged"));
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(&packed[..]),
        "gzip" => Box::new(flate2::read::GzDecoder::new(&packed[..])),
        "zlib" => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
        "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(&packed[..]).map_err(|_| broken())?),
        other => return Err(Error::unknown("compression", other, ["gzip", "zlib", "zstd"])),
    };
    let mut bytes = Vec::new();
    reader.take(length as u64 + 4).read_to_end(&mut bytes).map_err(|_| broken())?;
    Ok(bytes)
}
