//! Hands out runs of a long array, and takes them back.

use std::collections::BTreeMap;
use std::ops::Range;

#[derive(Default)]
pub(super) struct Ranges {
    /// The length of each gap, by its start. No two touch, and none touches the end.
    gaps: BTreeMap<u32, u32>,
    end: u32,
}

impl Ranges {
    /// How long the array must be.
    pub(super) fn end(&self) -> u32 {
        self.end
    }

    /// The first run of `length` that ends by `limit`.
    pub(super) fn take(&mut self, length: usize, limit: usize) -> Option<Range<u32>> {
        let length = u32::try_from(length).ok()?;
        if length == 0 {
            return Some(0..0);
        }
        if let Some((&start, &gap)) = self.gaps.iter().find(|&(_, &gap)| gap >= length) {
            self.gaps.remove(&start);
            self.gaps.extend((gap > length).then_some((start + length, gap - length)));
            return Some(start..start + length);
        }
        let end = self.end.checked_add(length).filter(|&end| end as usize <= limit)?;
        Some(std::mem::replace(&mut self.end, end)..end)
    }

    pub(super) fn give_back(&mut self, mut run: Range<u32>) {
        if run.is_empty() {
            return;
        }
        run.end += self.gaps.remove(&run.end).unwrap_or(0);
        if let Some((&start, &gap)) = self.gaps.range(..run.start).next_back()
            && start + gap == run.start
        {
            self.gaps.remove(&start);
            run.start = start;
        }
        if run.end == self.end {
            self.end = run.start;
        } else {
            self.gaps.insert(run.start, run.end - run.start);
        }
    }
}
