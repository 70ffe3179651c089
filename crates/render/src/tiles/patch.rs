//! A few rows and columns of a layer, as quads.

use wigeon_core::math::{Affine, IVec2, Quat, Rect, Vec2, Vec3, ivec2};
use wigeon_core::{Blend, Color};
use wigeon_tiles::{Area, Cells, DrawOrder, Layout, MapAsset, Placement, Tile, TilePicture, Tileset};

use super::layer::STRIP;
use super::window::Window;
use crate::paint::Painter;
use crate::picture::Finish;
use crate::stream::{ItemId, Rank, Stage};

/// A tie is a layer's order, then a row, then a column of strips.
const ROW_BITS: u32 = 17;
const COLUMN_BITS: u32 = 12;
const ORDER_BITS: u32 = 17;

/// What all patches of a layer have in common.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Look {
    pub(super) color: Color,
    pub(super) layer: i16,
    pub(super) order: usize,
    pub(super) parallax: Vec2,
    /// The layer's pose, if it is sorted by Y, since its ranks then follow from that.
    pub(super) sorted_at: Option<Affine>,
}

pub(super) struct Patch {
    /// None while it has no tiles.
    item: Option<ItemId>,
    /// A quad cannot be turned, so each hexagon that is has an item and a pose within the layer.
    turned: Vec<(ItemId, Affine)>,
    pub(super) is_animated: bool,
    pub(super) is_stale: bool,
}

impl Patch {
    pub(super) fn new() -> Self {
        Self { item: None, turned: Vec::new(), is_animated: false, is_stale: true }
    }

    pub(super) fn remove(self, stage: &mut Stage) {
        self.item
            .into_iter()
            .chain(self.turned.into_iter().map(|(item, _)| item))
            .for_each(|item| stage.remove(item));
    }

    pub(super) fn pose(&self, pose: &Affine, stage: &mut Stage) {
        self.item.into_iter().for_each(|item| stage.set_pose(item, pose));
        self.turned.iter().for_each(|(item, within)| stage.set_pose(*item, &(*pose * *within)));
    }
}

/// One picture to draw.
struct Dab<'a> {
    tileset: &'a Tileset,
    picture: TilePicture<'a>,
    placement: Placement,
}

/// Paints the patches of one layer.
pub(super) struct Brush<'a> {
    pub(super) map: &'a MapAsset,
    pub(super) cells: Cells<'a>,
    pub(super) layout: Layout,
    pub(super) look: Look,
    pub(super) pose: Affine,
    /// Of a patch, in slots.
    pub(super) size: IVec2,
    pub(super) windows: &'a [Window],
    pub(super) time: f64,
}

impl<'a> Brush<'a> {
    pub(super) fn paint(
        &self,
        patch: &mut Patch,
        stride: i32,
        place: IVec2,
        stage: &mut Stage,
        painter: &mut Painter,
    ) {
        (patch.is_stale, patch.is_animated) = (false, false);
        patch.turned.drain(..).for_each(|(item, _)| stage.remove(item));
        let (rank, scale, mut turned) = (self.rank(stride, place), stride as f32, Vec::new());
        let quads = painter.paint_with(|painter| {
            self.each_dab(stride, place, &mut patch.is_animated, |dab| match dab.placement.sixths {
                0 => self.push(&dab, Vec2::ZERO, scale, painter),
                _ => turned.push(dab),
            });
        });
        if patch.item.is_some() || !quads.is_empty() {
            let item = *patch.item.get_or_insert_with(|| stage.add());
            stage.set_quads(item, rank, quads);
        }
        for dab in turned {
            let (item, middle) = (stage.add(), dab.placement.bounds.center());
            let turn = Quat::from_rotation_z(-f32::from(dab.placement.sixths) * std::f32::consts::FRAC_PI_3);
            patch.turned.push((
                item,
                Affine::from_parts(self.map.to_local(middle * scale).extend(0.0), turn, Vec3::ONE),
            ));
            stage.set_quads(
                item,
                rank,
                painter.paint_with(|painter| self.push(&dab, middle, scale, painter)),
            );
        }
        patch.pose(&self.pose, stage);
        let items = patch.item.into_iter().chain(patch.turned.iter().map(|(item, _)| *item));
        items.for_each(|item| stage.set_parallax(item, self.look.parallax));
    }

    /// The ways in which columns and rows follow each other.
    fn heading(&self) -> IVec2 {
        match self.layout.order {
            _ if !self.layout.is_orthogonal() => IVec2::ONE,
            DrawOrder::RightDown => ivec2(1, 1),
            DrawOrder::RightUp => ivec2(1, -1),
            DrawOrder::LeftDown => ivec2(-1, 1),
            DrawOrder::LeftUp => ivec2(-1, -1),
        }
    }

    fn rank(&self, stride: i32, place: IVec2) -> Rank {
        let field = |number: i32, bits: u32| (number + (1 << (bits - 1))).clamp(0, (1 << bits) - 1) as u64;
        let (order, turn) = (self.look.order.min((1 << ORDER_BITS) - 1) as u64, place * self.heading());
        let tie = (order << ROW_BITS | field(turn.y, ROW_BITS)) << COLUMN_BITS | field(turn.x, COLUMN_BITS);
        let Some(pose) = self.look.sorted_at else { return Rank::new(self.look.layer, tie) };
        // A square's things stand on its lower edge, and a diamond's or a hexagon's in its middle.
        let cell = self.layout.slot_bounds(place * STRIP);
        let foot = if self.layout.is_orthogonal() { cell.max } else { cell.center() };
        Rank::by_y(
            self.look.layer,
            pose.transform_point(self.map.to_local(foot * stride as f32).extend(0.0)).y,
            tie,
        )
    }

    /// From back to front. Pixels are those of a map that is `stride` times smaller.
    fn each_dab(&self, stride: i32, place: IVec2, is_animated: &mut bool, mut visit: impl FnMut(Dab<'a>)) {
        let (area, leftwards) = (Area::new(place * self.size, self.size), self.heading().x < 0);
        let is_shown_finer =
            |slot| self.windows.iter().any(|it| it.stride < stride && it.slots(self.size).contains(slot));
        for slot in area.cells() {
            let slot = if leftwards { slot.with_x(area.min.x + area.end.x - 1 - slot.x) } else { slot };
            if !self.layout.is_cell(slot) || (stride > 1 && is_shown_finer(slot * stride)) {
                continue;
            }
            let (cell, bounds) = (self.layout.cell_in(slot * stride), self.layout.slot_bounds(slot));
            let stacked = self.cells.stacked_on(cell).iter().map(|it| (it.tile, it.offset, it.opacity));
            for (tile, offset, opacity) in
                [(self.cells.get(cell), Vec2::ZERO, 1.0)].into_iter().chain(stacked)
            {
                if let Some(mut dab) = self.dab(tile, bounds, offset, is_animated) {
                    dab.picture.color.a *= opacity;
                    visit(dab);
                }
            }
        }
    }

    fn dab(&self, tile: Tile, cell: Rect, offset: Vec2, is_animated: &mut bool) -> Option<Dab<'a>> {
        let (tileset, id) = self.map.tileset_of(tile)?;
        let animation = tileset.info(id).filter(|info| !info.frames.is_empty());
        *is_animated |= animation.is_some();
        let picture = tileset.picture(animation.map_or(id, |info| info.frame_at(self.time)))?;
        let (foot, size) = tileset.stand(picture.region.size(), cell);
        Some(Dab {
            tileset,
            picture,
            placement: Placement::new(foot + offset, size, tile.flips(), self.layout.is_hexagonal()),
        })
    }

    fn push(&self, dab: &Dab, origin: Vec2, scale: f32, painter: &mut Painter) {
        let Dab { tileset, picture, placement } = dab;
        let [top_left, bottom_right] =
            [placement.bounds.min, placement.bounds.max].map(|it| self.map.to_local((it - origin) * scale));
        let (low, high) = (top_left.with_y(bottom_right.y), bottom_right.with_y(top_left.y));
        let mirrored = placement.mirrored.into();
        let bounds = Rect { min: Vec2::select(mirrored, high, low), max: Vec2::select(mirrored, low, high) };
        let image = painter.textures.find(picture.texture, &painter.assets);
        let Some((quad, need)) = image.quad(bounds, self.look.color * picture.color, Some(picture.region))
        else {
            return;
        };
        painter.quads.push((if placement.transposed { quad.transposed() } else { quad }, need));
        if *picture.texture == tileset.image {
            let finish = Finish { blend: Blend::Alpha, unlit: false, normal_map: &tileset.normal_map };
            painter.finish(painter.quads.len() - 1, &finish);
        }
    }
}
