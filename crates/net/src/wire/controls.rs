//! The packet that a client sends in every step: what it has received, and what its player does.

use wigeon_core::math::Vec2;
use wigeon_core::{Reflect, Scratch};

use super::form::{read_id, write_id};
use super::{Bytes, Cell, Codec, Malformed, NetId, Reader, Writer};

/// What a client has received.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Acks {
    pub(crate) level: u32,
    /// The newest update.
    pub(crate) sequence: u64,
    /// A bit for it and for each of those before it.
    pub(crate) earlier: u64,
    /// Counts of what has come reliably.
    pub(crate) forms: u64,
    pub(crate) large_records: u64,
}

/// A player's input for the latest few steps. Each goes several times, so that few are lost.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub(crate) struct Controls {
    /// The client's step of the last frame.
    pub(crate) step: u64,
    /// The round trip, in steps.
    pub(crate) ping: u32,
    pub(crate) frames: Scratch<Vec<Frame>>,
    /// All that the server has yet to confirm.
    pub(crate) writes: Vec<Write>,
}

/// One step's input.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub(crate) struct Frame {
    /// Those that are doing something.
    pub(crate) buttons: Scratch<Vec<Button>>,
    pub(crate) mouse_motion: Vec2,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub(crate) struct Button {
    /// One of the four arrows, or else four more than an action's place among the game's.
    pub(crate) number: u32,
    pub(crate) strength: u8,
    /// Whether it went down in this step, which its strength does not tell if it came up too.
    pub(crate) pressed: bool,
}

/// A value that an owner has given one of its fields.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub(crate) struct Write {
    pub(crate) step: u64,
    pub(crate) entity: NetId,
    pub(crate) field: u32,
    pub(crate) cell: Cell,
}

/// Carries any numbers as they are.
const ANY_NUMBERS: Codec = Codec::Numbers { count: 4, step: 0.0 };

impl Acks {
    pub(crate) fn write(&self, out: &mut Writer) {
        out.small(self.level);
        [self.sequence, !self.earlier, self.forms, self.large_records]
            .into_iter()
            .for_each(|it| out.number(it));
    }

    pub(crate) fn read(bits: &mut Reader) -> Result<Self, Malformed> {
        let (level, sequence, earlier) = (bits.small()?, bits.serial()?, !bits.number()?);
        Ok(Self { level, sequence, earlier, forms: bits.serial()?, large_records: bits.serial()? })
    }
}

impl Controls {
    pub(crate) const MOST_FRAMES: usize = 16;

    pub(crate) fn write(&self, out: &mut Writer) {
        out.number(self.step);
        out.small(self.ping);
        out.small(self.frames.len() as u32);
        let mut before = &Frame::default();
        for frame in self.frames.iter() {
            out.flag(frame != before);
            if frame != before {
                frame.write(out);
            }
            before = frame;
        }
        out.small(self.writes.len() as u32);
        self.writes.iter().for_each(|write| write.write(out, self.step));
    }

    pub(crate) fn read(bits: &mut Reader) -> Result<Self, Malformed> {
        let (step, ping) = (bits.serial()?, bits.small()?);
        let (mut frames, mut frame) = (Scratch::<Vec<_>>::default(), Frame::default());
        for _ in 0..bits.count(Self::MOST_FRAMES.min(step as usize))? {
            if bits.flag()? {
                frame = Frame::read(bits)?;
            }
            frames.push(frame.clone());
        }
        let writes = (0..bits.small()?).map(|_| Write::read(bits, step)).collect::<Result<_, _>>()?;
        Ok(Self { step, ping, frames, writes })
    }
}

impl Frame {
    pub(crate) const MOST_BUTTONS: usize = 32;

    fn write(&self, out: &mut Writer) {
        out.small(self.buttons.len() as u32);
        for button in self.buttons.iter() {
            out.small(button.number);
            out.bits(button.strength.into(), 8);
            out.flag(button.pressed);
        }
        out.flag(self.mouse_motion != Vec2::ZERO);
        if self.mouse_motion != Vec2::ZERO {
            self.mouse_motion.to_array().into_iter().for_each(|part| out.bits(part.to_bits().into(), 32));
        }
    }

    fn read(bits: &mut Reader) -> Result<Self, Malformed> {
        let buttons = (0..bits.count(Self::MOST_BUTTONS)?).map(|_| {
            Ok(Button { number: bits.small()?, strength: bits.bits(8)? as u8, pressed: bits.flag()? })
        });
        let mut frame = Self { buttons: buttons.collect::<Result<_, _>>()?, mouse_motion: Vec2::ZERO };
        if bits.flag()? {
            frame.mouse_motion =
                [bits.bits(32)?, bits.bits(32)?].map(|part| f32::from_bits(part as u32)).into();
        }
        // No mouse goes this far, and sums of what does stay finite.
        if frame.mouse_motion.length() <= 1e6 { Ok(frame) } else { Err(Malformed) }
    }
}

impl Write {
    pub(crate) fn write(&self, out: &mut Writer, step: u64) {
        out.number(step - self.step);
        write_id(out, self.entity);
        out.bits(self.field.into(), 32);
        let is_data = matches!(self.cell, Cell::Data(_));
        out.flag(is_data);
        (if is_data { Codec::Data } else { ANY_NUMBERS }).write_change(out, &Cell::Unknown, &self.cell);
    }

    fn read(bits: &mut Reader, step: u64) -> Result<Self, Malformed> {
        let step = step.checked_sub(bits.serial()?).ok_or(Malformed)?;
        let (entity, field) = (read_id(bits)?, bits.bits(32)? as u32);
        let codec = if bits.flag()? { Codec::Data } else { ANY_NUMBERS };
        let cell = codec.read_change(bits, &Cell::Unknown)?;
        match &cell {
            Cell::Data(bytes) => Bytes::value(bytes).map(drop).ok_or(Malformed)?,
            Cell::Numbers(_) => {}
            Cell::Unknown => return Err(Malformed),
        }
        Ok(Self { step, entity, field, cell })
    }
}
