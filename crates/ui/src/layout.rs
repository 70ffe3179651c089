//! The components that say where a widget goes.

use wigeon_core::Reflect;
use wigeon_core::math::Vec2;

use crate::{Edges, Length};

/// A widget's size and place, and how it arranges its children. By itself it is an unseen row or column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub struct Layout {
    /// Units, or a share of the parent's such as `"50%"`. Default: `"auto"`, to fit.
    pub width: Length,
    /// Default: to fit.
    pub height: Length,
    /// Default: the theme's.
    pub min_width: Length,
    /// Default: none.
    pub min_height: Length,
    /// Default: none.
    pub max_width: Length,
    /// Default: none.
    pub max_height: Length,
    /// Its share of the room that is left in its parent's row or column. Default: 0.
    #[reflect(range = 0.0..=1000.0)]
    pub grow: f32,
    /// Room around it: one number, `[across, down]` or `[left, top, right, bottom]`. Default: 0.
    pub margin: Edges,
    /// Takes it out of its parent's row or column, and holds it to that part of the parent or the window.
    pub anchor: Option<Anchor>,
    /// Moves it, +Y down, without moving its neighbours. Default: 0.
    #[reflect(range = -1e6..=1e6)]
    pub offset: Vec2,
    /// How its children follow each other. Default: a column.
    pub direction: Flow,
    /// Above 0, its children fill a grid of this many equal columns. Default: 0.
    #[reflect(range = 0..=256)]
    pub columns: u16,
    /// Whether children that do not fit go on in another row or column. Default: off.
    pub wrap: bool,
    /// Between its children. Default: the theme's.
    #[reflect(range = 0.0..=1e6)]
    pub gap: Option<f32>,
    /// Room inside it, written like `margin`. Default: the theme's.
    pub padding: Option<Edges>,
    /// Where its children lie across its direction. Default: stretched in a column, centred in a row or menu.
    pub align: Option<AlignItems>,
    /// Where they lie along it. Default: at the start, but centred in a menu.
    pub justify: Option<Justify>,
}

/// The way in which children follow each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum Flow {
    /// Downwards.
    #[default]
    Column,
    /// Rightwards.
    Row,
}

/// Where children lie across their row or column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum AlignItems {
    /// At the left or top.
    Start,
    /// In the middle.
    Center,
    /// At the right or bottom.
    End,
    /// From side to side.
    #[default]
    Stretch,
}

/// Where children lie along their row or column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum Justify {
    /// At the left or top.
    #[default]
    Start,
    /// In the middle.
    Center,
    /// At the right or bottom.
    End,
    /// From end to end, with equal gaps.
    Spread,
}

/// A part of a box.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Anchor {
    #[default]
    TopLeft,
    Top,
    TopRight,
    Left,
    Center,
    Right,
    BottomLeft,
    Bottom,
    BottomRight,
    /// All of it.
    Fill,
}

impl Anchor {
    /// From (0, 0) at the top left to (1, 1).
    pub fn share(self) -> Vec2 {
        let place = self as u8 % 9;
        Vec2::new(f32::from(place % 3), f32::from(place / 3)) / 2.0
    }
}

/// Holds a widget over its entity's place in the world, in 2D or 3D, at a size that does not change with distance.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub struct Pin {
    /// The part of the widget that lies on that place. Default: the middle of its bottom.
    pub anchor: Anchor,
}

impl Default for Pin {
    fn default() -> Self {
        Self { anchor: Anchor::Bottom }
    }
}
