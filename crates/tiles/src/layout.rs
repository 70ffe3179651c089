//! Where cells lie, and which are neighbours.
//!
//! Every layout is worked in *slots*: a cell's column and row as the screen has them. Diamonds and
//! hexagons interlock, so their slots count in halves and only every second one, as on a chessboard,
//! is a cell. In slots all layouts are plain rectangles, with one rule for position and order.

use wigeon_core::Reflect;
use wigeon_core::math::{IVec2, Rect, UVec2, Vec2, ivec2, vec2};

use crate::Area;
use crate::limits::MAX_SIDE;

/// The shape of cells, and how they are counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum LayoutKind {
    /// Rectangles.
    #[default]
    Orthogonal,
    /// Diamonds. X runs down to the right and y down to the left, from the top corner of cell (0, 0).
    Isometric,
    /// Diamonds in rows or columns that zigzag.
    Staggered,
    /// Hexagons in rows or columns that zigzag.
    Hexagonal,
}

/// Which lines of a staggered or hexagonal layout are shifted by half a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum Axis {
    /// Rows, to the right. Hexagons have a point on top.
    #[default]
    Rows,
    /// Columns, downwards. Hexagons have a flat top.
    Columns,
}

/// The order in which an orthogonal layer's tiles are drawn, which shows where they overlap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum DrawOrder {
    /// Each row from the left, and the top row first.
    #[default]
    RightDown,
    /// Each row from the left, and the bottom row first.
    RightUp,
    /// Each row from the right, and the top row first.
    LeftDown,
    /// Each row from the right, and the bottom row first.
    LeftUp,
}

/// How cells cover the plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(rename = "MapLayout")]
pub struct Layout {
    /// Default: orthogonal.
    pub kind: LayoutKind,
    /// The box around one cell. Default: 16 by 16.
    #[reflect(unit = "px", range = 1..=MAX_SIDE)]
    pub cell_size: UVec2,
    /// Default: rows.
    pub stagger: Axis,
    /// Whether the even rows or columns are the shifted ones. Default: the odd ones.
    pub stagger_even: bool,
    /// The length of a hexagon's upright or level sides.
    #[reflect(unit = "px", range = 0..=MAX_SIDE)]
    pub hex_side: u32,
    /// Default: right and down.
    pub order: DrawOrder,
}

impl Default for Layout {
    fn default() -> Self {
        Self::new(LayoutKind::Orthogonal, UVec2::splat(16))
    }
}

impl Layout {
    /// Cells of this kind and size in pixels. Hexagons get sides of half their height.
    pub fn new(kind: LayoutKind, cell_size: UVec2) -> Self {
        let plain = Self {
            kind,
            cell_size,
            stagger: Axis::Rows,
            stagger_even: false,
            hex_side: 0,
            order: DrawOrder::RightDown,
        };
        Self { hex_side: plain.half_side(), ..plain }
    }

    /// The usual `hex_side`: half of a cell from point to point, or 0 if cells are no hexagons.
    #[doc(hidden)]
    pub fn half_side(&self) -> u32 {
        let across = if self.stagger == Axis::Rows { self.cell_size.y } else { self.cell_size.x };
        if self.is_hexagonal() { across / 2 } else { 0 }
    }

    /// Whether cells are rectangles, and so every slot is a cell.
    #[inline]
    pub fn is_orthogonal(&self) -> bool {
        self.kind == LayoutKind::Orthogonal
    }

    /// Whether cells are hexagons.
    #[inline]
    pub fn is_hexagonal(&self) -> bool {
        self.kind == LayoutKind::Hexagonal
    }

    fn shift(&self, line: i32) -> i32 {
        (line & 1) ^ i32::from(self.stagger_even)
    }

    /// The straight sides of a hexagon, along x and along y.
    fn sides(&self) -> UVec2 {
        let along = if self.stagger == Axis::Rows { UVec2::Y } else { UVec2::X };
        (along * self.hex_side * u32::from(self.is_hexagonal())).min(self.cell_size)
    }

    /// The slot of a cell.
    #[inline]
    #[doc(hidden)]
    pub fn slot(&self, cell: IVec2) -> IVec2 {
        match (self.kind, self.stagger) {
            (LayoutKind::Orthogonal, _) => cell,
            (LayoutKind::Isometric, _) => ivec2(cell.x - cell.y, cell.x + cell.y),
            (_, Axis::Rows) => ivec2(2 * cell.x + self.shift(cell.y), cell.y),
            (_, Axis::Columns) => ivec2(cell.x, 2 * cell.y + self.shift(cell.x)),
        }
    }

    /// The cell in a slot, or one beside it if the slot is no cell.
    #[inline]
    #[doc(hidden)]
    pub fn cell_in(&self, slot: IVec2) -> IVec2 {
        match (self.kind, self.stagger) {
            (LayoutKind::Orthogonal, _) => slot,
            (LayoutKind::Isometric, _) => ivec2((slot.x + slot.y) >> 1, (slot.y - slot.x) >> 1),
            (_, Axis::Rows) => ivec2(slot.x >> 1, slot.y),
            (_, Axis::Columns) => ivec2(slot.x, slot.y >> 1),
        }
    }

    /// Whether a slot is a cell.
    #[inline]
    #[doc(hidden)]
    pub fn is_cell(&self, slot: IVec2) -> bool {
        self.slot(self.cell_in(slot)) == slot
    }

    /// The slots that hold an area of cells.
    #[doc(hidden)]
    pub fn slots_of(&self, cells: Area) -> Area {
        if cells.is_empty() || self.is_orthogonal() {
            return cells;
        }
        let corners = cells.corners().map(|cell| Area::between(self.slot(cell), self.slot(cell)));
        corners.into_iter().fold(Area::default(), Area::union).grown(1)
    }

    /// From one slot to the next, in pixels.
    #[inline]
    #[doc(hidden)]
    pub fn pitch(&self) -> Vec2 {
        match self.kind {
            LayoutKind::Orthogonal => self.cell_size.as_vec2(),
            LayoutKind::Isometric => self.cell_size.as_vec2() / 2.0,
            _ => ((self.cell_size - self.sides()) / 2 + self.sides()).max(UVec2::ONE).as_vec2(),
        }
    }

    /// The box around the cell in a slot, in pixels.
    #[inline]
    #[doc(hidden)]
    pub fn slot_bounds(&self, slot: IVec2) -> Rect {
        let slot = if self.kind == LayoutKind::Isometric { slot - IVec2::X } else { slot };
        let min = slot.as_vec2() * self.pitch();
        Rect { min, max: min + self.cell_size.as_vec2() }
    }

    /// The box around a cell, in pixels.
    #[inline]
    pub fn bounds(&self, cell: IVec2) -> Rect {
        self.slot_bounds(self.slot(cell))
    }

    /// The box around an area of cells, in pixels.
    pub fn extent(&self, cells: Area) -> Rect {
        // A zigzag reaches furthest in the line next to a corner, if not in the corner itself.
        let near = |corner| Area::between(corner, corner).grown(1).intersection(cells).cells();
        let boxes = cells.corners().into_iter().flat_map(near).map(|cell| self.bounds(cell));
        boxes.reduce(Rect::union).unwrap_or_default()
    }

    /// The corners of a cell, clockwise, in pixels from the top left of its box.
    pub fn corners(&self) -> Vec<Vec2> {
        let size = self.cell_size.as_vec2();
        let cut = if self.is_orthogonal() { Vec2::ZERO } else { size - self.pitch() };
        let far = size - cut;
        let xs = [cut.x, far.x, size.x, size.x, far.x, cut.x, 0.0, 0.0];
        let ys = [0.0, 0.0, cut.y, far.y, size.y, size.y, far.y, cut.y];
        let mut corners: Vec<_> = xs.into_iter().zip(ys).map(|(x, y)| vec2(x, y)).collect();
        corners.dedup();
        if corners.first() == corners.last() {
            corners.pop();
        }
        corners
    }

    /// The cell that a pixel lies in.
    pub fn cell_at(&self, pixel: Vec2) -> IVec2 {
        const FARTHEST: Vec2 = Vec2::splat((1 << 24) as f32);
        let slot = (pixel / self.pitch()).floor().max(-FARTHEST).min(FARTHEST).as_ivec2();
        if self.is_orthogonal() {
            return slot;
        }
        let (half, slant) =
            (self.cell_size.as_vec2() / 2.0, 1.0 - self.sides().as_vec2() / self.cell_size.as_vec2());
        // 1 on the cell's own outline, and less inside it.
        let remoteness = |slot: &IVec2| {
            let away = (pixel - self.slot_bounds(*slot).center()).abs() / half;
            (away.x * slant.y + away.y * slant.x).max(away.max_element())
        };
        let candidates = Area::between(slot, slot).grown(1).cells().filter(|&slot| self.is_cell(slot));
        self.cell_in(candidates.min_by(|a, b| remoteness(a).total_cmp(&remoteness(b))).unwrap_or(slot))
    }

    /// The cell that is `by` away. Staggered cells and hexagons step as isometric ones do.
    #[inline]
    pub fn step(&self, cell: IVec2, by: IVec2) -> IVec2 {
        match self.kind {
            LayoutKind::Orthogonal | LayoutKind::Isometric => cell + by,
            _ => self.cell_in(self.slot(cell) + ivec2(by.x - by.y, by.x + by.y)),
        }
    }

    /// The [step](Self::step) that leads from one cell to another.
    pub fn step_between(&self, from: IVec2, to: IVec2) -> IVec2 {
        let slots = self.slot(to) - self.slot(from);
        if self.is_orthogonal() { slots } else { ivec2(slots.x + slots.y, slots.y - slots.x) / 2 }
    }

    /// Whether the cell a [step](Self::step) of one or of one by one away shares a side with the first.
    pub fn shares_side(&self, step: IVec2) -> bool {
        let slant = step.x * step.y;
        slant == 0 || (self.is_hexagonal() && (slant < 0) == (self.stagger == Axis::Rows))
    }
}
