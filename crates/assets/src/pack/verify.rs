//! Checks every byte of a pack.

use wigeon_core::{Errors, Result};
use xxhash_rust::xxh3::xxh3_64;

use super::format::{Footer, Header};
use super::{Pack, PackEntry};
use crate::Bytes;

impl Pack {
    /// Checks the directory, the padding, and that every asset matches its checksum and decompresses.
    /// Gives one error for a damaged directory, or else one for each damaged asset.
    pub fn verify(&self) -> Result<(), Errors> {
        let entries = self.checked_list()?;
        let assets = entries.iter().filter(|entry| entry.is_asset());
        assets.filter_map(|entry| self.cooked(entry).err()).collect::<Errors>().or(())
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
            let end = next + entry.stored_size() as usize;
            next = end.next_multiple_of(Bytes::ALIGN);
            if self.bytes[end..next].iter().any(|&byte| byte != 0) {
                return Err(self.damaged(format_args!("the padding after `{}` is not zero", entry.path)));
            }
        }
        if next != data_end {
            return Err(self.damaged("its directory does not follow its last asset"));
        }
        Ok(entries)
    }
}
