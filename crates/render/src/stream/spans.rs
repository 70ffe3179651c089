//! Shares out a growing array in spans whose lengths are powers of two.

pub(crate) struct Spans {
    /// The starts of unused spans, by the logarithm of their length.
    unused: [Vec<u32>; 32],
    end: usize,
    limit: usize,
}

impl Spans {
    pub(crate) fn new(limit: usize) -> Self {
        Self { unused: Default::default(), end: 0, limit }
    }

    pub(crate) fn limit(&self) -> usize {
        self.limit
    }

    /// How long the array must be.
    pub(crate) fn end(&self) -> usize {
        self.end
    }

    /// The start of room for `count` elements, or `None` past the limit.
    pub(crate) fn take(&mut self, count: usize) -> Option<u32> {
        let span = count.next_power_of_two();
        self.unused.get_mut(span.ilog2() as usize)?.pop().or_else(|| {
            (self.end + span <= self.limit).then(|| {
                self.end += span;
                (self.end - span) as u32
            })
        })
    }

    pub(crate) fn give_back(&mut self, start: u32, count: usize) {
        self.unused[count.next_power_of_two().ilog2() as usize].push(start);
    }
}
