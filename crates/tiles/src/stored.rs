//! A map's cooked layout: its reflected fields as one line of JSON, then each layer's chunks.
//!
//! The cells are nearly all of the bytes. The rest goes through reflection, which checks its ranges
//! and loads its textures with no code of its own.

use wigeon_assets::layout::{Reader, Writer, damaged, read_json};
use wigeon_assets::{Asset, AssetKind, Bytes, Cooked, LoadContext};
use wigeon_core::data::to_json_line;
use wigeon_core::math::IVec2;
use wigeon_core::reflect::{NoLinks, from_value, to_sparse_value};
use wigeon_core::{Error, Result};

use crate::grid::{Chunk, SIDE};
use crate::{Area, Layer, MapAsset, Stacked};

impl MapAsset {
    /// The cooked layout. Its textures must have paths.
    pub fn encode(&self) -> Cooked {
        let mut out = Writer::new();
        out.str(&to_json_line(&to_sparse_value(self, &NoLinks)));
        for layer in &self.layers {
            let (keys, chunks): (Vec<IVec2>, Vec<Chunk>) =
                layer.tiles.chunks().into_iter().map(|(key, chunk)| (key, *chunk)).unzip();
            out.array(&keys);
            out.array(&chunks);
            out.array(&layer.stacked);
        }
        Cooked::new::<Self>(out.finish())
    }
}

impl Asset for MapAsset {
    const KIND: AssetKind = AssetKind::new("tilemap");
    const VERSION: u32 = 1;

    fn decode(bytes: Bytes, context: &mut LoadContext) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        let fields = read_json(reader.str()?.as_bytes()).map_err(|error| damaged(error.cause()))?.value;
        let mut map: Self = from_value(&fields, &*context)
            .map_err(|mut problems| damaged(Error::from(problems.swap_remove(0)).cause()))?;
        map.layers.iter_mut().try_for_each(|layer| read_cells(&mut reader, layer))?;
        reader.finish()?;
        map.check().map(|()| map)
    }
}

fn read_cells(reader: &mut Reader, layer: &mut Layer) -> Result {
    let (keys, chunks) = (reader.array::<IVec2>()?, reader.array::<Chunk>()?);
    layer.stacked = reader.array::<Stacked>()?.to_vec();
    let reach = Area::ALL.in_blocks(IVec2::splat(SIDE));
    let is_sound = |it: &Stacked| Area::ALL.contains(it.cell) && it.offset.is_finite();
    if keys.len() != chunks.len()
        || !keys.iter().all(|&key| reach.contains(key))
        || !layer.stacked.iter().all(is_sound)
    {
        return Err(damaged("a layer's cells are out of place"));
    }
    keys.iter().zip(&*chunks).for_each(|(&key, &chunk)| layer.tiles.insert_chunk(key, chunk));
    Ok(())
}
