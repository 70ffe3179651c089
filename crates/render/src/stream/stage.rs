//! The items of one space, world or screen, with their poses and quads.

use std::ops::Range;

use wigeon_core::math::{Affine, Vec3, Vec4};
use wigeon_gpu::Gpu;

use super::{Mirror, Need, Quad, Uploader};

/// One component or immediate call on a [`Stage`]. Ids are dense, and used again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct ItemId(pub(crate) u32);

impl ItemId {
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// An item's place in the drawing order, apart from its depth.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Rank(u64);

impl Rank {
    pub(crate) const TIE_BITS: u32 = 48;

    /// `tie` decides between items of one layer and depth.
    pub(crate) fn new(layer: i16, tie: u64) -> Self {
        Self(u64::from(layer.abs_diff(i16::MIN)) << Self::TIE_BITS | tie & ((1 << Self::TIE_BITS) - 1))
    }

    /// Layer, depth, tie and quad, from the highest bits down, so that keys sort as numbers.
    #[inline]
    pub(super) fn key(self, depth: f32, quad: u32) -> u128 {
        // Adding zero makes -0 into +0.
        let bits = (depth + 0.0).to_bits();
        let depth = if bits >> 31 == 0 { bits | 1 << 31 } else { !bits };
        let (layer, tie) = (self.0 >> Self::TIE_BITS, self.0 & ((1 << Self::TIE_BITS) - 1));
        u128::from(layer) << 112 | u128::from(depth) << 80 | u128::from(tie) << 32 | u128::from(quad)
    }

    pub(super) fn layer_of(key: u128) -> i16 {
        i16::MIN.wrapping_add_unsigned((key >> 112) as u16)
    }
}

#[derive(Clone, Copy, Default)]
struct Item {
    rank: Rank,
    /// Its quads lie side by side, in a span whose length is `count` rounded up to a power of two.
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
    /// Padded to a texel, as the axes are.
    origins: Mirror<Vec4>,
    axes: Mirror<[Vec4; 2]>,
    /// By item, whether its axes may be other than X and Y.
    turned: Vec<bool>,
    quads: Mirror<Quad>,
    pub(super) needs: Vec<Need>,
    /// The starts of unused spans, by the logarithm of their length.
    free_spans: [Vec<u32>; 32],
    quad_limit: usize,
    has_overflowed: bool,
    pub(super) upheaval: Upheaval,
}

impl Stage {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let words = wgpu::TextureFormat::Rgba32Uint;
        Self {
            items: Vec::new(),
            free_items: Vec::new(),
            origins: Mirror::new(gpu, "item origins", words),
            axes: Mirror::new(gpu, "item axes", words),
            turned: Vec::new(),
            quads: Mirror::new(gpu, "quads", words),
            needs: Vec::new(),
            free_spans: Default::default(),
            quad_limit: Mirror::<Quad>::limit(gpu),
            has_overflowed: false,
            upheaval: Upheaval::default(),
        }
    }

    /// An item with no quads yet. Give it a pose.
    pub(crate) fn add(&mut self) -> ItemId {
        self.free_items.pop().unwrap_or_else(|| {
            self.items.push(Item::default());
            self.turned.push(true);
            self.origins.resize(self.items.len());
            self.axes.resize(self.items.len());
            ItemId(self.items.len() as u32 - 1)
        })
    }

    pub(crate) fn remove(&mut self, item: ItemId) {
        self.set_quads(item, Rank::default(), &[]);
        self.free_items.push(item);
    }

    /// Poses an item that is neither turned nor scaled.
    #[inline]
    pub(crate) fn set_position(&mut self, item: ItemId, position: Vec3) {
        if self.turned[item.index()] {
            self.set_axes(item, [Vec3::X, Vec3::Y]);
        }
        self.set_origin(item, position);
    }

    pub(crate) fn set_pose(&mut self, item: ItemId, pose: &Affine) {
        let matrix = pose.linear();
        self.set_axes(item, [matrix.x_axis, matrix.y_axis]);
        if self.origins[item.index()].truncate() != pose.translation() {
            self.set_origin(item, pose.translation());
        }
    }

    #[inline]
    fn set_origin(&mut self, item: ItemId, origin: Vec3) {
        let before = std::mem::replace(self.origins.write(item.index()), origin.extend(0.0));
        self.upheaval.any_motion = true;
        if before.z.to_bits() != origin.z.to_bits() {
            self.upheaval.mark(self.items[item.index()].quads());
        }
    }

    fn set_axes(&mut self, item: ItemId, axes: [Vec3; 2]) {
        self.turned[item.index()] = axes != [Vec3::X, Vec3::Y];
        let axes = axes.map(|axis| axis.extend(0.0));
        if self.axes[item.index()] != axes {
            *self.axes.write(item.index()) = axes;
        }
    }

    /// Replaces what the item draws. Its quads are drawn in the order given.
    pub(crate) fn set_quads(&mut self, id: ItemId, rank: Rank, quads: &[(Quad, Need)]) {
        let old = self.items[id.index()];
        let mut item = Item { rank, ..old };
        if quads.len() != old.count as usize {
            self.free(old);
            (item.first, item.count) = self.allocate(id, quads.len()).unwrap_or_default();
        }
        for (index, &(quad, need)) in item.quads().zip(quads) {
            *self.quads.write(index) = quad.of_item(id);
            if std::mem::replace(&mut self.needs[index], need) != need || rank != old.rank {
                self.upheaval.mark(index..index + 1);
            }
        }
        self.items[id.index()] = item;
    }

    fn free(&mut self, item: Item) {
        if item.count > 0 {
            self.needs[item.quads()].fill(Need::NOTHING);
            self.upheaval.mark(item.quads());
            self.free_spans[item.count.next_power_of_two().ilog2() as usize].push(item.first);
        }
    }

    fn allocate(&mut self, item: ItemId, count: usize) -> Option<(u32, u32)> {
        if count == 0 {
            return None;
        }
        let (span, end) = (count.next_power_of_two(), self.quads.len());
        if item.index() < self.quad_limit && span <= self.quad_limit {
            if let Some(first) = self.free_spans[span.ilog2() as usize].pop() {
                return Some((first, count as u32));
            }
            if end + span <= self.quad_limit {
                self.quads.resize(end + span);
                self.needs.resize(end + span, Need::NOTHING);
                self.upheaval.quads.resize((end + span).div_ceil(64), 0);
                return Some((end as u32, count as u32));
            }
        }
        if !std::mem::replace(&mut self.has_overflowed, true) {
            let limit = self.quad_limit;
            log::error!(
                "this GPU holds at most {limit} sprites, shapes and glyphs, so some are not drawn; use fewer"
            );
        }
        None
    }

    /// The sort key of a quad, for a camera that looks against `axis`.
    #[inline]
    pub(super) fn key(&self, quad: usize, axis: Vec3) -> u128 {
        let item = self.quads[quad].item as usize;
        self.items[item].rank.key(self.origins[item].truncate().dot(axis), quad as u32)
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
