//! A file that is packed as it is.

use wigeon_core::Result;

use crate::{Asset, AssetKind, Bytes, LoadContext};

/// A file that no processor claims. Its cooked layout is the file's own bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Blob {
    /// The file's content.
    pub bytes: Bytes,
}

impl Asset for Blob {
    const KIND: AssetKind = AssetKind::new("blob");
    const VERSION: u32 = 1;

    fn decode(bytes: Bytes, _: &mut LoadContext) -> Result<Self> {
        Ok(Self { bytes })
    }
}
