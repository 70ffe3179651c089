//! Streams of bits, lowest first.

use wigeon_core::{Buffer, Scratch};

/// Bytes that no honest peer would send.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Malformed;

#[derive(Clone, Default)]
pub(crate) struct Writer {
    words: Vec<u64>,
    bits: usize,
}

impl Buffer for Writer {
    fn empty(&mut self) -> usize {
        self.bits = 0;
        self.words.empty()
    }
}

impl Writer {
    #[inline]
    pub(crate) fn bit_count(&self) -> usize {
        self.bits
    }

    pub(crate) fn byte_count(&self) -> usize {
        self.bits.div_ceil(8)
    }

    pub(crate) fn clear(&mut self) {
        self.empty();
    }

    /// `value` must fit in `count` bits, which are at most 64.
    #[inline]
    pub(crate) fn bits(&mut self, value: u64, count: u32) {
        let used = (self.bits % 64) as u32;
        match self.words.last_mut() {
            Some(last) if used > 0 => {
                *last |= value << used;
                if used + count > 64 {
                    self.words.push(value >> (64 - used));
                }
            }
            _ if count > 0 => self.words.push(value),
            _ => {}
        }
        self.bits += count as usize;
    }

    #[inline]
    pub(crate) fn flag(&mut self, flag: bool) {
        self.bits(flag.into(), 1);
    }

    /// A number that is usually tiny: 0 takes one bit, and each doubling two more (Exp-Golomb).
    #[inline]
    pub(crate) fn small(&mut self, number: u32) {
        let number = u64::from(number) + 1;
        let width = number.ilog2();
        self.bits(1 << width, width + 1);
        self.bits(number ^ 1 << width, width);
    }

    /// A number of any size: its width, and then its bits.
    pub(crate) fn number(&mut self, number: u64) {
        let width = (u64::BITS - number.leading_zeros()).max(1);
        self.bits((width - 1).into(), 6);
        self.bits(number, width);
    }

    pub(crate) fn bytes(&mut self, bytes: &[u8]) {
        self.small(bytes.len() as u32);
        let (words, rest) = bytes.as_chunks();
        words.iter().for_each(|&word| self.bits(u64::from_le_bytes(word), 64));
        rest.iter().for_each(|&byte| self.bits(byte.into(), 8));
    }

    #[inline]
    pub(crate) fn append(&mut self, other: &Self) {
        let mut left = other.bits;
        for &word in &other.words {
            self.bits(word, left.min(64) as u32);
            left = left.saturating_sub(64);
        }
    }

    pub(crate) fn to_bytes(&self) -> Scratch<Vec<u8>> {
        let mut bytes = Scratch::<Vec<u8>>::default();
        self.words.iter().for_each(|word| bytes.extend_from_slice(&word.to_le_bytes()));
        bytes.truncate(self.byte_count());
        bytes
    }
}

pub(crate) struct Reader<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    fn left(&self) -> usize {
        self.bytes.len() * 8 - self.position
    }

    pub(crate) fn bits(&mut self, count: u32) -> Result<u64, Malformed> {
        if count as usize > self.left() {
            return Err(Malformed);
        }
        let (rest, mut window) = (&self.bytes[self.position / 8..], [0; 16]);
        let taken = rest.len().min(9);
        window[..taken].copy_from_slice(&rest[..taken]);
        let value = u128::from_le_bytes(window) >> (self.position % 8) & ((1 << count) - 1);
        self.position += count as usize;
        Ok(value as u64)
    }

    pub(crate) fn flag(&mut self) -> Result<bool, Malformed> {
        self.bits(1).map(|bit| bit != 0)
    }

    pub(crate) fn small(&mut self) -> Result<u32, Malformed> {
        let mut width = 0;
        while !self.flag()? {
            width += 1;
            if width > u32::BITS {
                return Err(Malformed);
            }
        }
        ((1 << width | self.bits(width)?) - 1).try_into().map_err(|_| Malformed)
    }

    /// A [`small`](Self::small) number of things, which is at most `limit`.
    pub(crate) fn count(&mut self, limit: usize) -> Result<usize, Malformed> {
        Some(self.small()? as usize).filter(|&count| count <= limit).ok_or(Malformed)
    }

    pub(crate) fn number(&mut self) -> Result<u64, Malformed> {
        let width = self.bits(6)? as u32 + 1;
        self.bits(width)
    }

    /// A step or a packet by its number, which leaves room for arithmetic.
    pub(crate) fn serial(&mut self) -> Result<u64, Malformed> {
        Some(self.number()?).filter(|&number| number < 1 << 48).ok_or(Malformed)
    }

    pub(crate) fn bytes(&mut self) -> Result<Scratch<Vec<u8>>, Malformed> {
        (0..self.count(self.left() / 8)?).map(|_| self.bits(8).map(|byte| byte as u8)).collect()
    }

    pub(crate) fn text(&mut self) -> Result<String, Malformed> {
        str::from_utf8(&self.bytes()?).map(str::to_owned).map_err(|_| Malformed)
    }

    /// Refuses whole bytes that are left over.
    pub(crate) fn finish(self) -> Result<(), Malformed> {
        if self.left() < 8 { Ok(()) } else { Err(Malformed) }
    }
}
