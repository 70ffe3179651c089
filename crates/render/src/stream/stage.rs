//! The items of one space, world or screen, with their poses and quads.

use std::collections::BTreeMap;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use wigeon_core::math::{Affine, Mat3, Vec2, Vec3, Vec4};
use wigeon_gpu::Gpu;

use super::need::{NeedId, Needs};
use super::{Mirror, Need, Outline, Quad, Rank, Scatter, Spans, Uploader, rank};

/// One component or immediate call on a [`Stage`]. Ids are dense, and used again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct ItemId(pub(crate) u32);

impl ItemId {
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// Which way an item's plane is turned. The shader has the same numbers.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Facing {
    #[default]
    AsPosed = 0,
    Camera = 1,
    /// Towards the camera, but only about the world's Y.
    Upright = 2,
}

impl Facing {
    /// What a quad that has `need` needs when it faces this way.
    #[inline]
    fn raise(self, need: Need) -> Need {
        if self == Self::AsPosed { need } else { need.following_camera() }
    }
}

/// Where an item is, as the shader reads it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Origin {
    position: Vec3,
    facing: u16,
    /// Zero if its axes are [`PLAIN`], and so are not stored.
    has_axes: u16,
}

/// An item's X and Y. The two `w` are the shares of a camera's x and y by which the item is shifted.
type Axes = [Vec4; 2];

const PLAIN: Axes = [Vec4::X, Vec4::Y];

#[derive(Clone, Copy, Default)]
struct Item {
    rank: Rank,
    /// Its quads lie side by side.
    first: u32,
    count: u32,
}

impl Item {
    fn quads(&self) -> Range<usize> {
        self.first as usize..(self.first + self.count) as usize
    }
}

/// What has happened in this frame that an [`Order`](super::Order) must follow.
#[derive(Default)]
pub(super) struct Upheaval {
    /// A bit for each quad that came, went, or changed its rank, z or need.
    pub(super) quads: Vec<u64>,
    pub(super) any_quads: bool,
    /// Whether anything moved in any direction.
    pub(super) any_motion: bool,
}

impl Upheaval {
    fn mark(&mut self, quads: Range<usize>) {
        for quad in quads {
            self.quads[quad / 64] |= 1 << (quad % 64);
            self.any_quads = true;
        }
    }
}

pub(crate) struct Stage {
    items: Vec<Item>,
    free_items: Vec<ItemId>,
    origins: Mirror<Origin>,
    /// No longer than the last item that has any needs.
    axes: Mirror<Axes>,
    quads: Scatter,
    /// The item of each quad.
    owners: Vec<ItemId>,
    pub(super) needs: Needs,
    spans: Spans,
    has_overflowed: bool,
    pub(super) upheaval: Upheaval,
    /// By item.
    outlines: BTreeMap<u32, Outline>,
    /// Whether any light casts shadows in this frame.
    pub(crate) wants_outlines: bool,
}

impl Stage {
    /// `scatter` is a [`Scatter::pipeline`].
    pub(crate) fn new(gpu: &Gpu, scatter: &wgpu::RenderPipeline) -> Self {
        let words = wgpu::TextureFormat::Rgba32Uint;
        Self {
            items: Vec::new(),
            free_items: Vec::new(),
            origins: Mirror::new(gpu, "item origins", words),
            axes: Mirror::new(gpu, "item axes", words),
            quads: Scatter::new(gpu, scatter),
            owners: Vec::new(),
            needs: Needs::default(),
            spans: Spans::new(Mirror::<Quad>::limit(gpu).min(rank::MOST_QUADS)),
            has_overflowed: false,
            upheaval: Upheaval::default(),
            outlines: BTreeMap::new(),
            wants_outlines: false,
        }
    }

    /// Makes room for `count` items of one quad in all. Arrays that double side by side leave holes in the heap.
    pub(crate) fn reserve(&mut self, count: usize) {
        self.items.reserve(count.saturating_sub(self.items.len()));
        self.origins.reserve(count);
        self.owners.reserve(count.saturating_sub(self.owners.len()));
        self.needs.of_quads.reserve(count.saturating_sub(self.needs.of_quads.len()));
    }

    /// An item with no quads yet. Give it a pose.
    pub(crate) fn add(&mut self) -> ItemId {
        self.free_items.pop().unwrap_or_else(|| {
            self.items.push(Item::default());
            self.origins.resize(self.items.len());
            ItemId(self.items.len() as u32 - 1)
        })
    }

    pub(crate) fn remove(&mut self, item: ItemId) {
        self.set_quads(item, Rank::default(), &[]);
        self.set_parallax(item, Vec2::ONE);
        self.set_facing(item, Facing::AsPosed);
        self.set_outline(item, &[]);
        self.free_items.push(item);
    }

    /// Poses an item that is neither turned nor scaled.
    #[inline]
    pub(crate) fn set_position(&mut self, item: ItemId, position: Vec3) {
        if self.origins[item.index()].has_axes != 0 {
            self.turn(item, [Vec3::X, Vec3::Y]);
        }
        self.set_origin(item, position);
    }

    pub(crate) fn set_pose(&mut self, item: ItemId, pose: &Affine) {
        let matrix = pose.linear();
        self.turn(item, [matrix.x_axis, matrix.y_axis]);
        if self.origins[item.index()].position != pose.translation() {
            self.set_origin(item, pose.translation());
        }
    }

    #[inline]
    fn set_origin(&mut self, item: ItemId, origin: Vec3) {
        let before = std::mem::replace(&mut self.origins.write(item.index()).position, origin);
        self.upheaval.any_motion = true;
        if before.z.to_bits() != origin.z.to_bits() {
            self.upheaval.mark(self.items[item.index()].quads());
        }
    }

    fn axes(&self, item: ItemId) -> Axes {
        if self.origins[item.index()].has_axes == 0 { PLAIN } else { self.axes[item.index()] }
    }

    fn set_axes(&mut self, item: ItemId, axes: Axes) {
        let (index, has_axes) = (item.index(), axes != PLAIN);
        if self.origins[index].has_axes != u16::from(has_axes) {
            self.origins.write(index).has_axes = has_axes.into();
        }
        if has_axes {
            self.axes.resize(self.axes.len().max(index + 1));
            self.axes.set(index, axes);
        }
    }

    fn turn(&mut self, item: ItemId, [x, y]: [Vec3; 2]) {
        let [old_x, old_y] = self.axes(item);
        self.set_axes(item, [x.extend(old_x.w), y.extend(old_y.w)]);
    }

    /// Has each camera draw the item shifted by `1 - factor` of the camera's own x and y.
    pub(crate) fn set_parallax(&mut self, item: ItemId, factor: Vec2) {
        let [x, y] = self.axes(item);
        self.set_axes(item, [x.with_w(1.0 - factor.x), y.with_w(1.0 - factor.y)]);
    }

    fn facing(&self, item: ItemId) -> Facing {
        [Facing::AsPosed, Facing::Camera, Facing::Upright][usize::from(self.origins[item.index()].facing)]
    }

    pub(crate) fn set_facing(&mut self, item: ItemId, facing: Facing) {
        if self.facing(item) == facing {
            return;
        }
        self.origins.write(item.index()).facing = facing as u16;
        for index in self.items[item.index()].quads() {
            if self.needs.set(index, facing.raise(self.needs.get(self.needs.of_quads[index]))) {
                self.upheaval.mark(index..index + 1);
            }
        }
    }

    /// Makes the item cast 2D shadows. Edges are in its own space, with what is solid on their left.
    pub(crate) fn set_outline(&mut self, item: ItemId, edges: &[[Vec2; 2]]) {
        match edges {
            [] => self.outlines.remove(&item.0),
            _ => self.outlines.insert(item.0, Outline::new(edges)),
        };
    }

    /// Brings the outlines to where their items are.
    pub(crate) fn place_outlines(&mut self) {
        let mut outlines = std::mem::take(&mut self.outlines);
        for (&item, outline) in &mut outlines {
            let [x, y] = self.axes(ItemId(item)).map(Vec4::truncate);
            let origin = self.origins[item as usize].position;
            outline.place(Affine::from_linear(Mat3::from_cols(x, y, Vec3::Z), origin));
        }
        self.outlines = outlines;
    }

    pub(crate) fn outlines(&self) -> impl Iterator<Item = &Outline> {
        self.outlines.values()
    }

    pub(crate) fn rank(&self, item: ItemId) -> Rank {
        self.items[item.index()].rank
    }

    pub(crate) fn set_rank(&mut self, item: ItemId, rank: Rank) {
        let item = &mut self.items[item.index()];
        if std::mem::replace(&mut item.rank, rank) != rank {
            self.upheaval.mark(item.quads());
        }
    }

    /// Replaces what the item draws. Its quads are drawn in the order given.
    pub(crate) fn set_quads(&mut self, id: ItemId, rank: Rank, quads: &[(Quad, Need)]) {
        let (old, facing) = (self.items[id.index()], self.facing(id));
        let mut item = Item { rank, ..old };
        if quads.len() != old.count as usize {
            self.free(old);
            (item.first, item.count) = self.allocate(id, quads.len()).unwrap_or_default();
        }
        for (index, &(quad, need)) in item.quads().zip(quads) {
            self.quads.write(index, quad.of_item(id));
            if self.needs.set(index, facing.raise(need)) || rank != old.rank {
                self.upheaval.mark(index..index + 1);
            }
        }
        self.items[id.index()] = item;
    }

    fn free(&mut self, item: Item) {
        if item.count > 0 {
            self.needs.of_quads[item.quads()].fill(NeedId::NOTHING);
            self.upheaval.mark(item.quads());
            self.spans.give_back(item.first, item.count as usize);
        }
    }

    fn allocate(&mut self, item: ItemId, count: usize) -> Option<(u32, u32)> {
        if count == 0 {
            return None;
        }
        let limit = self.spans.limit();
        if item.index() < limit
            && let Some(first) = self.spans.take(count)
        {
            let end = self.spans.end();
            self.owners.resize(end, item);
            self.owners[first as usize..][..count].fill(item);
            self.needs.of_quads.resize(end, NeedId::NOTHING);
            self.upheaval.quads.resize(end.div_ceil(64), 0);
            return Some((first, count as u32));
        }
        if !std::mem::replace(&mut self.has_overflowed, true) {
            log::error!(
                "this GPU holds at most {limit} sprites, shapes and glyphs, so some are not drawn; use fewer"
            );
        }
        None
    }

    /// The sort key of a quad, for a camera that looks against `axis`.
    #[inline]
    pub(super) fn key(&self, quad: usize, axis: Vec3) -> u128 {
        let item = self.owners[quad].index();
        self.items[item].rank.key(self.origins[item].position.dot(axis), quad as u32)
    }

    /// Ends the frame: sends what changed, and forgets that it did.
    pub(crate) fn flush(&mut self, uploader: &mut Uploader, encoder: &mut wgpu::CommandEncoder) {
        self.quads.flush(uploader, encoder);
        self.origins.flush(uploader, encoder);
        self.axes.flush(uploader, encoder);
        if std::mem::take(&mut self.upheaval.any_quads) {
            self.upheaval.quads.fill(0);
        }
        self.upheaval.any_motion = false;
    }

    /// In the shader's order.
    pub(super) fn views(&self) -> [&wgpu::TextureView; 3] {
        [self.quads.view(), self.origins.view(), self.axes.view()]
    }
}
