//! One field's value as it is sent, and its difference from an earlier one.

use wigeon_core::Reflect;
use wigeon_core::math::{Quat, Vec3, atan2};

use super::{Bytes, Malformed, Reader, Writer};

/// A field's value, in the form that its [`Codec`] gives.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub(crate) enum Cell {
    /// The machine has not been told.
    #[default]
    Unknown,
    Numbers([i32; 4]),
    Data(Bytes),
}

/// How a field becomes a [`Cell`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub(crate) enum Codec {
    /// As plain data, which is sent whole.
    #[default]
    Data,
    /// As `count` multiples of `step`, or with a step of 0 as the bits of so many `f32`s.
    Numbers { count: u8, step: f64 },
    /// As its axis times its angle, in multiples of `step` degrees. Unlike the three smallest parts of
    /// a quaternion, that changes little when the rotation does. With a step of 0, as a quaternion's bits.
    Rotation { step: f64 },
}

/// The widths that take three bits to name. Others take five more.
const USUAL_WIDTHS: std::ops::RangeInclusive<u32> = 3..=9;

impl Codec {
    pub(crate) fn step(self) -> f64 {
        match self {
            Self::Data => 0.0,
            Self::Numbers { step, .. } | Self::Rotation { step } => step,
        }
    }

    fn lanes(self) -> usize {
        match self {
            Self::Data => 0,
            Self::Numbers { count, .. } => usize::from(count).min(4),
            Self::Rotation { step } => 3 + usize::from(step == 0.0),
        }
    }

    /// A rotation is given as a quaternion.
    pub(crate) fn pack(self, mut numbers: [f64; 4]) -> Cell {
        let step = self.step();
        if step == 0.0 {
            return Cell::Numbers(numbers.map(|number| (number as f32).to_bits() as i32));
        }
        if let Self::Rotation { .. } = self {
            let turn = Quat::from_array(numbers.map(|number| number as f32));
            let (axis, sine) = (if turn.w < 0.0 { -turn } else { turn }).xyz().normalize_and_length();
            numbers =
                (axis * 2.0 * atan2(sine, turn.w.abs()).to_degrees()).extend(0.0).to_array().map(f64::from);
        }
        Cell::Numbers(numbers.map(|number| (number / step).round() as i32))
    }

    pub(crate) fn unpack(self, cell: &Cell) -> Option<[f64; 4]> {
        let (Cell::Numbers(lanes), false) = (cell, self == Self::Data) else { return None };
        let step = self.step();
        if step == 0.0 {
            return Some(lanes.map(|lane| f32::from_bits(lane as u32).into()));
        }
        // 3 / 10 is the nearest number to 0.3, and 3 * 0.1 is not.
        let scale =
            |lane: i32| if step < 1.0 { f64::from(lane) / step.recip() } else { f64::from(lane) * step };
        let numbers @ [x, y, z, _] = lanes.map(scale);
        Some(match self {
            Self::Rotation { .. } => {
                let turn = Vec3::from([x, y, z].map(|degrees| degrees.to_radians() as f32));
                Quat::from_scaled_axis(turn).to_array().map(f64::from)
            }
            _ => numbers,
        })
    }

    /// The value that lies `share` of the way `from` one `to` another.
    pub(crate) fn blend(self, from: [f64; 4], to: [f64; 4], share: f64) -> [f64; 4] {
        if let Self::Rotation { .. } = self {
            let [from, to] = [from, to].map(|turn| Quat::from_array(turn.map(|number| number as f32)));
            return from.slerp(to, share as f32).to_array().map(f64::from);
        }
        std::array::from_fn(|lane| from[lane] + (to[lane] - from[lane]) * share)
    }

    /// Writes one bit if nothing has changed. Else come the lanes that have, the width of the largest
    /// difference, and each difference in that width.
    pub(crate) fn write_change(self, out: &mut Writer, before: &Cell, now: &Cell) {
        out.flag(before != now);
        match now {
            _ if before == now => {}
            Cell::Unknown => unreachable!("a field that has been sampled stays so"),
            Cell::Data(bytes) => out.bytes(bytes),
            Cell::Numbers(now) => {
                let before = if let Cell::Numbers(before) = before { *before } else { [0; 4] };
                let changes: [u32; 4] = std::array::from_fn(|lane| {
                    let change = now[lane].wrapping_sub(before[lane]);
                    (change << 1 ^ change >> 31) as u32
                });
                let changes = &changes[..self.lanes()];
                let widest = u32::BITS - changes.iter().fold(0, |all, change| all | change).leading_zeros();
                let width = widest.max(*USUAL_WIDTHS.start());
                match USUAL_WIDTHS.contains(&width) {
                    true => out.bits((width - USUAL_WIDTHS.start()).into(), 3),
                    false => out.bits(((width - 1) << 3 | 7).into(), 8),
                }
                let has_all = !changes.contains(&0);
                out.flag(has_all);
                for &change in changes {
                    if !has_all {
                        out.flag(change != 0);
                    }
                    out.bits(change.into(), if change == 0 { 0 } else { width });
                }
            }
        }
    }

    pub(crate) fn read_change(self, bits: &mut Reader, before: &Cell) -> Result<Cell, Malformed> {
        if !bits.flag()? {
            return Ok(before.clone());
        } else if self == Self::Data {
            return Ok(Cell::Data(Bytes::new(&bits.bytes()?)));
        }
        let width = match bits.bits(3)? as u32 {
            7 => bits.bits(5)? as u32 + 1,
            usual => usual + USUAL_WIDTHS.start(),
        };
        let (has_all, mut lanes) =
            (bits.flag()?, if let Cell::Numbers(before) = before { *before } else { [0; 4] });
        for lane in &mut lanes[..self.lanes()] {
            if has_all || bits.flag()? {
                let change = bits.bits(width)? as u32;
                *lane = lane.wrapping_add((change >> 1) as i32 ^ -((change & 1) as i32));
            }
        }
        Ok(Cell::Numbers(lanes))
    }
}
