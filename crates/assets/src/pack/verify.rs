//! Checks every byte of a pack.

use wigeon_core::{Error, Errors, Result};
use xxhash_rust::xxh3::xxh3_64;

use super::format::{Footer, Header};
use super::{Pack, PackEntry};
use crate::Bytes;

/// What a mod may unpack to, however small it is.
const FREE_BYTES: u64 = 128 << 20;
/// And for each byte of its own. LZ4 alone would allow 255.
const MOST_GROWTH: u64 = 32;

impl Pack {
    /// Checks the directory, the padding, and that every asset matches its checksum and decompresses.
    /// Gives one error for a damaged directory, or else one for each damaged asset.
    pub fn verify(&self) -> Result<(), Errors> {
        let entries = self.checked_list()?;
        let assets = entries.iter().filter(|entry| entry.is_asset());
        let damage = |entry| self.check_padding(entry).and_then(|()| self.cooked(entry)).err();
        assets.filter_map(damage).collect::<Errors>().or(())
    }

    fn check_padding(&self, entry: &PackEntry) -> Result {
        let end = (entry.offset() + entry.stored_size()) as usize;
        if self.bytes[end..end.next_multiple_of(Bytes::ALIGN)].iter().any(|&byte| byte != 0) {
            return Err(self.damaged(format_args!("the padding after `{}` is not zero", entry.path)));
        }
        Ok(())
    }

    /// Refuses a pack that stands for far more data than it holds. It reads only the directory.
    pub(crate) fn check_proportion(&self) -> Result {
        let unpacked: u64 = self.checked_list()?.iter().map(PackEntry::size).sum();
        if unpacked <= FREE_BYTES + MOST_GROWTH * self.size() {
            return Ok(());
        }
        let cause = format!(
            "it unpacks to {} MiB, and a mod may unpack to {} MiB and {MOST_GROWTH} times its own size",
            unpacked >> 20,
            FREE_BYTES >> 20
        );
        Err(Error::new(cause).with_fix("make its blank pictures smaller, or take it out").in_file(&self.name))
    }

    /// The entries, if their assets lie end to end. Whatever goes on to read them all needs this:
    /// entries that shared their bytes could make a small pack stand for any amount of data.
    pub(super) fn checked_list(&self) -> Result<Vec<PackEntry>> {
        let data_end = self.footer.records_offset as usize;
        let directory = &self.bytes[data_end..self.bytes.len() - size_of::<Footer>()];
        if xxh3_64(directory) != self.footer.directory_checksum {
            return Err(self.damaged("its directory does not match its checksums"));
        }
        let entries = self.list()?;
        let mut assets: Vec<&PackEntry> = entries.iter().filter(|entry| entry.is_asset()).collect();
        assets.sort_unstable_by_key(|entry| (entry.offset(), entry.stored_size()));

        let mut next = size_of::<Header>();
        for entry in assets {
            if entry.offset() != next as u64 {
                return Err(
                    self.damaged(format_args!("`{}` does not follow the asset before it", entry.path))
                );
            }
            next = (next + entry.stored_size() as usize).next_multiple_of(Bytes::ALIGN);
        }
        if next != data_end {
            return Err(self.damaged("its directory does not follow its last asset"));
        }
        Ok(entries)
    }
}
