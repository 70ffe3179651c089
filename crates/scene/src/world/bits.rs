//! A set of entity indices, one bit each.

/// How many entities share one word of a [`Bits`], and one summary stamp of a change log.
pub(super) const CHUNK: usize = 64;

#[derive(Clone, Default)]
pub(super) struct Bits {
    pub(super) words: Vec<u64>,
}

impl Bits {
    pub(super) fn grow(&mut self, slots: usize) {
        self.words.resize(slots.div_ceil(CHUNK), 0);
    }

    #[inline]
    pub(super) fn contains(&self, index: usize) -> bool {
        self.words.get(index / CHUNK).is_some_and(|word| word >> (index % CHUNK) & 1 != 0)
    }

    #[inline]
    pub(super) fn set(&mut self, index: usize, member: bool) {
        let (word, bit) = (&mut self.words[index / CHUNK], index % CHUNK);
        *word = *word & !(1 << bit) | u64::from(member) << bit;
    }

    pub(super) fn clear(&mut self) {
        self.words.fill(0);
    }
}

/// The indices that are set in word number `chunk`, lowest first.
#[inline]
pub(super) fn indices(chunk: usize, mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        (word != 0).then(|| {
            let bit = word.trailing_zeros() as usize;
            word &= word - 1;
            chunk * CHUNK + bit
        })
    })
}
