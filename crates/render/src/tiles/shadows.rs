//! The outlines of solid tiles near the cameras, for 2D lights to cast shadows from.

use foldhash::HashMap;
use wigeon_core::math::{Affine, IVec2, Vec2};
use wigeon_tiles::{Area, Solids};

use super::Source;
use super::window::Sight;
use crate::stream::{ItemId, Stage};

/// How far outside a view tiles still cast shadows into it, in cells.
const MARGIN: i32 = 32;
/// A camera that sees more blocks than this is too far away for their shadows to show.
const MOST_BLOCKS: u64 = 1024;

#[derive(Default)]
pub(super) struct Shadows {
    /// Each block's item, and whether its outlines are to be traced.
    blocks: HashMap<IVec2, (ItemId, bool)>,
    windows: Vec<Area>,
    solidity: Vec<Option<bool>>,
    pose: Affine,
}

impl Shadows {
    pub(super) fn clear(&mut self, stage: &mut Stage) {
        self.blocks.drain().for_each(|(_, (item, _))| stage.remove(item));
    }

    pub(super) fn spoil(&mut self, cells: Area) {
        for block in Solids::blocks_around(cells).cells() {
            self.blocks.entry(block).and_modify(|(_, is_stale)| *is_stale = true);
        }
    }

    pub(super) fn follow(&mut self, source: &Source, stage: &mut Stage) {
        let Source { map, tilemap, pose, .. } = *source;
        let solidity = || map.layers.iter().map(|layer| tilemap.solidity(layer));
        if !stage.wants_outlines || !tilemap.cast_shadows {
            return self.clear(stage);
        }
        if !solidity().eq(self.solidity.iter().copied()) {
            self.clear(stage);
            self.solidity = solidity().collect();
        }
        let reach = map
            .layers
            .iter()
            .map(|layer| tilemap.edits.over(layer).reach())
            .fold(Area::default(), Area::union);
        let seen = source.cameras().filter_map(|shot| Sight::of(shot, map, &pose, Vec2::ONE)).map(
            |Sight { bounds, .. }| {
                let corners = [
                    bounds.min,
                    bounds.min.with_x(bounds.max.x),
                    bounds.max.with_x(bounds.min.x),
                    bounds.max,
                ];
                let cells =
                    corners.map(|corner| map.layout.cell_at(corner)).map(|cell| Area::between(cell, cell));
                cells
                    .into_iter()
                    .fold(Area::default(), Area::union)
                    .grown(MARGIN)
                    .intersection(reach)
                    .in_blocks(Solids::BLOCK)
            },
        );
        self.windows.clear();
        self.windows.extend(seen.filter(|blocks| blocks.count() <= MOST_BLOCKS));

        let unseen =
            self.blocks.extract_if(|block, _| !self.windows.iter().any(|window| window.contains(*block)));
        unseen.for_each(|(_, (item, _))| stage.remove(item));
        let has_moved = std::mem::replace(&mut self.pose, pose) != pose;
        for block in self.windows.iter().flat_map(|window| window.cells()) {
            let (item, is_stale) = self.blocks.entry(block).or_insert_with(|| (stage.add(), true));
            if has_moved || *is_stale {
                stage.set_pose(*item, &pose);
            }
            if std::mem::take(is_stale) {
                let outlines = Solids::new(map, tilemap).trace(block);
                let edges: Vec<_> =
                    outlines.iter().filter(|it| !it.one_way).flat_map(|it| it.edges()).collect();
                stage.set_outline(*item, &edges);
            }
        }
    }
}
