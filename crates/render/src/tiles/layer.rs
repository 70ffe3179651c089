//! The patches of one layer, which come and go with the cameras.

use foldhash::HashMap;
use wigeon_core::math::{Affine, IVec2, Rect, Vec2, ivec2};
use wigeon_tiles::{Area, Flips, Layer, Layout, MapAsset, Placement};

use super::Source;
use super::patch::{Brush, Look, Patch};
use super::window::{self, Sight, Window};
use crate::paint::Painter;
use crate::stream::Stage;

/// The patch of tiles that keep to their cells, and so can be drawn in any order.
const BLOCK: IVec2 = ivec2(8, 8);
/// The patch of those that overlap, and so must be drawn row by row.
pub(super) const STRIP: IVec2 = ivec2(32, 1);

pub(super) struct ShownLayer {
    layout: Layout,
    /// What any of its pictures may cover, from the corner of its slot.
    cover: Rect,
    /// The cells that have stacked pictures.
    stacked: Area,
    look: Look,
    /// Every patch has this one, so that neighbours compute the very same edges.
    pose: Affine,
    windows: Vec<Window>,
    wanted: Vec<Window>,
    /// By stride and place.
    patches: HashMap<(i32, IVec2), Patch>,
    has_stale: bool,
}

fn cover(map: &MapAsset, layer: &Layer, layout: &Layout) -> Rect {
    let cell = layout.slot_bounds(IVec2::ZERO);
    let pictures = map.tilesets.iter().flat_map(|tileset| {
        let own = tileset.tiles.iter().filter_map(|info| info.region.map(Rect::size));
        own.chain([tileset.tile_size.as_vec2()]).flat_map(move |size| {
            let (foot, size) = tileset.stand(size, cell);
            let [plain, swapped] =
                [Flips::NONE, Flips::DIAGONAL].map(|flips| Placement::new(foot, size, flips, false).bounds);
            [
                plain,
                if layout.is_hexagonal() {
                    Rect::from_center_size(plain.center(), Vec2::splat(size.length()))
                } else {
                    swapped
                },
            ]
        })
    });
    let cover = pictures.fold(cell, Rect::union);
    let moved =
        layer.stacked.iter().map(|it| Rect { min: cover.min + it.offset, max: cover.max + it.offset });
    moved.fold(cover, Rect::union)
}

impl ShownLayer {
    pub(super) fn new(map: &MapAsset, layer: &Layer) -> Self {
        let layout = map.layout_of(layer);
        Self {
            layout,
            cover: cover(map, layer, &layout),
            stacked: layer
                .stacked
                .iter()
                .map(|it| Area::between(it.cell, it.cell))
                .fold(Area::default(), Area::union),
            look: Look::default(),
            pose: Affine::IDENTITY,
            windows: Vec::new(),
            wanted: Vec::new(),
            patches: HashMap::default(),
            has_stale: false,
        }
    }

    fn patch_size(&self) -> IVec2 {
        let is_tidy = self.layout.is_orthogonal() && self.cover == self.layout.slot_bounds(IVec2::ZERO);
        if is_tidy && self.look.sorted_at.is_none() { BLOCK } else { STRIP }
    }

    pub(super) fn clear(&mut self, stage: &mut Stage) {
        self.patches.drain().for_each(|(_, patch)| patch.remove(stage));
        self.windows.clear();
    }

    /// Has the patches that pass `test` painted again.
    pub(super) fn spoil(&mut self, test: impl Fn(&Patch) -> bool) {
        for patch in self.patches.values_mut().filter(|patch| test(patch)) {
            (patch.is_stale, self.has_stale) = (true, true);
        }
    }

    pub(super) fn spoil_cells(&mut self, cells: Area) {
        let (slots, size) = (self.layout.slots_of(cells), self.patch_size());
        for &Window { stride, patches } in &self.windows {
            for place in slots.in_blocks(size * stride).intersection(patches).cells() {
                self.patches
                    .entry((stride, place))
                    .and_modify(|patch| (patch.is_stale, self.has_stale) = (true, true));
            }
        }
    }

    /// `order` is its place among the layers of all maps.
    pub(super) fn follow(
        &mut self,
        source: &Source,
        layer: &Layer,
        order: usize,
        stage: &mut Stage,
        painter: &mut Painter,
    ) {
        let Source { map, tilemap, .. } = *source;
        let style = tilemap.style(layer);
        let parallax = style.parallax.unwrap_or(layer.parallax);
        let at_rest = source.pose.transform_point(map.to_local(map.parallax_origin).extend(0.0)).truncate();
        let pose = Affine::from_translation((at_rest * (parallax - 1.0)).extend(0.0))
            * source.pose
            * Affine::from_translation(map.to_local(layer.offset).extend(0.0));
        let look = Look {
            color: tilemap.color * style.color.unwrap_or(layer.color),
            layer: tilemap.layer.saturating_add(style.layer.unwrap_or(layer.layer)),
            order,
            parallax,
            sorted_at: style.y_sort.unwrap_or(layer.y_sort).then_some(pose),
        };
        self.change_look(look, stage);
        if std::mem::replace(&mut self.pose, pose) != pose {
            self.patches.values().for_each(|patch| patch.pose(&pose, stage));
        }

        let cells = tilemap.edits.over(layer);
        self.wanted.clear();
        if style.visible.unwrap_or(layer.visible) && look.color.a > 0.0 {
            self.find_windows(source, self.layout.slots_of(cells.reach().union(self.stacked)));
        }
        if self.wanted != self.windows {
            self.move_windows(stage);
        }
        if std::mem::take(&mut self.has_stale) {
            let (layout, size, windows) = (self.layout, self.patch_size(), &self.windows[..]);
            let brush = Brush { map, cells, layout, look, pose, size, windows, time: tilemap.time };
            for (&(stride, place), patch) in self.patches.iter_mut().filter(|(_, patch)| patch.is_stale) {
                brush.paint(patch, stride, place, stage, painter);
            }
        }
    }

    fn change_look(&mut self, look: Look, stage: &mut Stage) {
        let size = self.patch_size();
        if std::mem::replace(&mut self.look, look) != look {
            if size == self.patch_size() { self.spoil(|_| true) } else { self.clear(stage) }
        }
    }

    fn find_windows(&mut self, source: &Source, reach: Area) {
        let (size, pitch) = (self.patch_size(), self.layout.pitch());
        for shot in source.cameras().filter(|shot| shot.layers.contains(&self.look.layer)) {
            let Some(sight) = Sight::of(shot, source.map, &self.pose, self.look.parallax) else { continue };
            let slots = window::slots_in(sight.bounds, self.cover, pitch).intersection(reach);
            let close = sight.nearest.map(|point| {
                Window::close_by(window::slots_in(Rect::new(point, point), self.cover, pitch).min)
                    .intersection(slots)
            });
            self.wanted.extend(
                [slots].into_iter().chain(close).filter(|it| !it.is_empty()).map(|it| Window::over(it, size)),
            );
        }
        window::align(&mut self.wanted, size);
    }

    fn move_windows(&mut self, stage: &mut Stage) {
        std::mem::swap(&mut self.windows, &mut self.wanted);
        let (size, windows, before) = (self.patch_size(), &self.windows, &self.wanted);
        let is_shown =
            |stride, place| windows.iter().any(|it| it.stride == stride && it.patches.contains(place));
        self.patches
            .extract_if(|&(stride, place), _| !is_shown(stride, place))
            .for_each(|(_, patch)| patch.remove(stage));
        for &Window { stride, patches } in windows {
            for place in patches.cells() {
                // A coarse patch has a hole wherever a finer one is.
                let slots = Area::between(place, place).scaled(size * stride);
                let mut finer = windows.iter().chain(before).filter(|other| other.stride < stride);
                let patch = self.patches.entry((stride, place)).or_insert_with(Patch::new);
                patch.is_stale |= finer.any(|other| !other.slots(size).intersection(slots).is_empty());
            }
        }
        self.has_stale = true;
    }
}
