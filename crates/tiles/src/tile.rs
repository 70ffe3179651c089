//! What one cell holds, and where that puts a picture.

use std::fmt::{self, Write};
use std::ops::BitOr;

use bytemuck::{Pod, Zeroable};
use wigeon_core::math::{Rect, Vec2};
use wigeon_core::{Error, Result};

use crate::limits::{MAX_TILES, MAX_TILESETS};

const NUMBER_BITS: u32 = 28;

/// How a tile is mirrored or turned. The diagonal flip comes first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flips(u8);

impl Flips {
    /// As it is in its tileset.
    pub const NONE: Self = Self(0);
    /// Swaps left and right. Written `h`.
    pub const HORIZONTAL: Self = Self(8);
    /// Swaps top and bottom. Written `v`.
    pub const VERTICAL: Self = Self(4);
    /// Swaps x and y; on a hexagonal map, turns 60° clockwise instead. Written `d`.
    pub const DIAGONAL: Self = Self(2);
    /// On a hexagonal map, turns 120° clockwise. Written `r`.
    pub const THIRD_TURN: Self = Self(1);

    const LETTERS: [(char, Self); 4] =
        [('h', Self::HORIZONTAL), ('v', Self::VERTICAL), ('d', Self::DIAGONAL), ('r', Self::THIRD_TURN)];

    /// From letters such as `hv`.
    pub fn parse(letters: &str) -> Result<Self> {
        letters.chars().try_fold(Self::NONE, |flips, letter| {
            let known = Self::LETTERS.iter().find(|(known, _)| *known == letter);
            known.map(|&(_, flip)| flips | flip).ok_or_else(|| {
                Error::new(format!("`{letter}` is no flip")).with_fix("use the letters `h`, `v`, `d` and `r`")
            })
        })
    }

    /// Whether `flip` is among these.
    #[inline]
    pub fn has(self, flip: Self) -> bool {
        self.0 & flip.0 != 0
    }

    /// These if `wanted`, and otherwise none.
    #[must_use]
    pub fn when(self, wanted: bool) -> Self {
        if wanted { self } else { Self::NONE }
    }
}

impl BitOr for Flips {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl fmt::Display for Flips {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        Self::LETTERS
            .iter()
            .filter(|(_, flip)| self.has(*flip))
            .try_for_each(|(letter, _)| f.write_char(*letter))
    }
}

/// A tile of one of a map's tilesets, with its flips; or nothing.
///
/// It names its tileset instead of counting through all of them, so that a saved game's edits still
/// mean the same after a tileset has grown.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Tile(u32);

impl Tile {
    /// No tile.
    pub const EMPTY: Self = Self(0);
    /// Among edits, where `EMPTY` means that a cell is as the map has it.
    pub(crate) const ERASED: Self = Self(1 << NUMBER_BITS);

    /// The tile `id` of the map's tileset at position `tileset`. Empty if either is past the limits.
    pub fn new(tileset: usize, id: u32) -> Self {
        if tileset < MAX_TILESETS && id < MAX_TILES {
            Self(tileset as u32 * MAX_TILES + id + 1)
        } else {
            Self::EMPTY
        }
    }

    /// The inverse of [`number`](Self::number).
    pub fn from_number(number: u32) -> Self {
        Self::new((number / MAX_TILES) as usize, number % MAX_TILES)
    }

    /// What scripts call it, whatever its flips. In the first tileset, this is its id.
    #[inline]
    pub fn number(self) -> Option<u32> {
        (self.0 & ((1 << NUMBER_BITS) - 1)).checked_sub(1)
    }

    /// The position of its tileset in the map, and its id there.
    #[inline]
    #[doc(hidden)]
    pub fn address(self) -> Option<(usize, u32)> {
        self.number().map(|number| ((number / MAX_TILES) as usize, number % MAX_TILES))
    }

    /// Whether there is no tile.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.number().is_none()
    }

    /// How it is mirrored or turned.
    #[inline]
    pub fn flips(self) -> Flips {
        Flips((self.0 >> NUMBER_BITS) as u8)
    }

    /// The same tile with these flips.
    #[must_use]
    pub fn flipped(self, flips: Flips) -> Self {
        self.number().map_or(Self::EMPTY, |number| Self((number + 1) | u32::from(flips.0) << NUMBER_BITS))
    }
}

/// `.` for none, or its number and any flips, as in `12/hv`.
impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.number(), self.flips()) {
            (None, _) => f.write_char('.'),
            (Some(number), Flips::NONE) => write!(f, "{number}"),
            (Some(number), flips) => write!(f, "{number}/{flips}"),
        }
    }
}

impl fmt::Debug for Tile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Where a tile's picture lies in a map, in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// What it covers, before any turn.
    pub bounds: Rect,
    /// Whether its x and y are swapped. That comes before the mirrors.
    pub transposed: bool,
    /// Whether left and right are swapped, and whether top and bottom are.
    pub mirrored: [bool; 2],
    /// Sixths of a turn, clockwise about its middle.
    pub sixths: u8,
}

impl Placement {
    /// A picture of `size` that stands on the bottom left corner `foot`.
    #[inline]
    pub fn new(foot: Vec2, size: Vec2, flips: Flips, is_hexagonal: bool) -> Self {
        let transposed = flips.has(Flips::DIAGONAL) && !is_hexagonal;
        let size = if transposed { Vec2::new(size.y, size.x) } else { size };
        let sixths = u8::from(flips.has(Flips::DIAGONAL)) + 2 * u8::from(flips.has(Flips::THIRD_TURN));
        Self {
            bounds: Rect { min: Vec2::new(foot.x, foot.y - size.y), max: Vec2::new(foot.x + size.x, foot.y) },
            transposed,
            mirrored: [flips.has(Flips::HORIZONTAL), flips.has(Flips::VERTICAL)],
            sixths: if is_hexagonal { sixths } else { 0 },
        }
    }

    /// Its turn, as the direction in which its x axis ends up.
    pub fn turn(&self) -> Vec2 {
        const SINE: f32 = 0.866_025_4;
        [Vec2::X, Vec2::new(0.5, SINE), Vec2::new(-0.5, SINE), Vec2::NEG_X][usize::from(self.sixths) % 4]
    }

    /// Where a point of the picture ends up, given in shares of its size from its top left corner.
    pub fn point(&self, share: Vec2) -> Vec2 {
        let share = if self.transposed { Vec2::new(share.y, share.x) } else { share };
        let share = Vec2::select(self.mirrored.into(), 1.0 - share, share);
        self.bounds.center() + self.turn().rotate((share - 0.5) * self.bounds.size())
    }
}
