//! Keeps the cache within its size limit.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io;

use foldhash::HashSet;
use wigeon_core::Result;

use super::{Cache, unwritable};
use crate::record::Record;

fn size(record: &Record) -> u64 {
    record.outputs.iter().map(|output| output.len).sum()
}

impl Cache {
    /// Past `limit` bytes, drops the results that have been out of use longest, down to three
    /// quarters of it. Results in use always stay.
    pub(crate) fn prune(&mut self, limit: u64) -> Result<()> {
        self.flush()?;
        let total = self.size();
        if total <= limit || !self.is_writable() {
            return Ok(());
        }
        let mut by_retirement = BTreeMap::<u64, u64>::new();
        for record in self.index.entries.values().flat_map(|entry| &entry.records) {
            *by_retirement.entry(record.retired).or_default() += size(record);
        }
        let in_use = by_retirement.remove(&0).unwrap_or(0);
        // A project that outgrows its limit must not be copied about at every edit.
        if total <= in_use + in_use / 8 {
            return Ok(());
        }

        let goal = in_use.max(limit - limit / 4);
        let mut kept = in_use;
        let fits = by_retirement.iter().rev().take_while(|(_, size)| {
            kept += **size;
            kept <= goal
        });
        let oldest_kept = fits.last().map_or(u64::MAX, |(retired, _)| *retired);
        for entry in self.index.entries.values_mut() {
            entry.records.retain(|record| record.retired == 0 || record.retired >= oldest_kept);
        }
        self.is_dirty = true;
        self.compact(total.saturating_sub(goal)).map_err(|error| unwritable(&self.lock.folder, &error))
    }

    /// Frees `wanted` bytes by moving the results out of the segments with the most waste.
    fn compact(&mut self, wanted: u64) -> io::Result<()> {
        let mut waste: BTreeMap<u64, u64> =
            self.index.segments.iter().map(|(id, (_, stamp))| (*id, stamp.size)).collect();
        for output in
            self.index.entries.values().flat_map(|entry| &entry.records).flat_map(|record| &record.outputs)
        {
            waste.entry(output.segment.id).and_modify(|waste| *waste = waste.saturating_sub(output.len));
        }
        let mut waste: Vec<(u64, u64)> = waste.into_iter().filter(|(_, waste)| *waste > 0).collect();
        waste.sort_by_key(|(_, waste)| Reverse(*waste));
        let (mut leaving, mut freed) = (HashSet::default(), 0);
        for (id, waste) in waste {
            if freed < wanted {
                leaving.insert(id);
                freed += waste;
            }
        }

        self.appender = Some(self.start_segment()?);
        let (mut entries, mut damaged) = (std::mem::take(&mut self.index.entries), HashSet::default());
        let outputs =
            entries.values_mut().flat_map(|entry| &mut entry.records).flat_map(|record| &mut record.outputs);
        let moved = outputs.filter(|output| leaving.contains(&output.segment.id)).try_for_each(|output| {
            match output.read() {
                Some(stored) => *output = self.append(&output.path, &stored)?,
                // Its segment stays, for the next cook to check.
                None => {
                    output.distrust();
                    damaged.insert(output.segment.id);
                }
            }
            io::Result::Ok(())
        });
        self.index.entries = entries;
        moved?;
        self.index.segments.retain(|id, _| !leaving.contains(id) || damaged.contains(id));
        self.finish_appending()
    }
}
