//! The packets in which a server sends state.
//!
//! Each is a [`Header`], a count, and records in order of slot. A slot is a small number that the
//! server lends to an entity. After a [`Record::Full`] come the entity's head and its fields, and
//! after a [`Record::Delta`] how its fields differ from those in an earlier packet.

use wigeon_core::Scratch;

use super::{Kind, Malformed, Reader, Writer};
use crate::limits::ENTITIES;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Header {
    /// Counts the server's changes of scene.
    pub(crate) level: u32,
    /// From 1. It is 0 for a record that is too large for a packet, and has gone reliably.
    pub(crate) sequence: u64,
    /// How many steps the server has taken. It does not wrap.
    pub(crate) tick: u64,
    /// The client's step whose input the server took last.
    pub(crate) input: u64,
    /// How many steps of its input are waiting after that one.
    pub(crate) waiting: u32,
}

impl Header {
    /// The most that it takes, with the count after it.
    pub(crate) const BYTES: usize = 40;

    pub(crate) fn packet(&self, count: u32, records: &Writer) -> Scratch<Vec<u8>> {
        let mut out = Kind::Update.writer();
        out.small(self.level);
        [self.sequence, self.tick, self.input].into_iter().for_each(|number| out.number(number));
        out.small(self.waiting);
        out.small(count);
        out.append(records);
        out.to_bytes()
    }

    /// Gives the count of records too.
    pub(crate) fn read(bits: &mut Reader) -> Result<(Self, usize), Malformed> {
        let level = bits.small()?;
        let (sequence, tick, input) = (bits.serial()?, bits.serial()?, bits.serial()?);
        Ok((Self { level, sequence, tick, input, waiting: bits.small()? }, bits.count(ENTITIES)?))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Record {
    /// Against the packet that was sent this many steps earlier.
    Delta(u64),
    Full,
    OutOfRange,
    Destroyed,
}

/// Writes or reads the starts of one packet's records. Most follow the one before and share its
/// baseline, and then take two bits.
#[derive(Default)]
pub(crate) struct RecordCoder {
    next_slot: u32,
    age: u64,
}

impl RecordCoder {
    /// The most that the start of a record takes.
    pub(crate) const BITS: usize = 96;

    #[inline]
    pub(crate) fn write(&mut self, out: &mut Writer, slot: u32, record: Record) {
        out.small(slot - std::mem::replace(&mut self.next_slot, slot + 1));
        match record {
            Record::Delta(age) if age == self.age => out.flag(true),
            Record::Delta(age) => {
                out.bits(0 << 1, 3);
                out.number(age);
                self.age = age;
            }
            Record::Full => out.bits(1 << 1, 3),
            Record::OutOfRange => out.bits(2 << 1, 3),
            Record::Destroyed => out.bits(3 << 1, 3),
        }
    }

    pub(crate) fn read(&mut self, bits: &mut Reader) -> Result<(usize, Record), Malformed> {
        let slot = self.next_slot as usize + bits.count(ENTITIES)?;
        self.next_slot = Some(slot as u32 + 1).filter(|_| slot < ENTITIES).ok_or(Malformed)?;
        if bits.flag()? {
            return Ok((slot, Record::Delta(self.age)));
        }
        let record = match bits.bits(2)? {
            0 => {
                self.age = bits.serial()?;
                Record::Delta(self.age)
            }
            1 => Record::Full,
            2 => Record::OutOfRange,
            _ => Record::Destroyed,
        };
        Ok((slot, record))
    }
}
