//! What a loadable type is, and the tagged bytes it is made from.

use wigeon_core::{Error, Result};

use crate::{AssetKind, Bytes, LoadContext};

/// A type that [`Assets`](crate::Assets) can load. It is plain data and knows no GPU.
pub trait Asset: Send + Sync + Sized + 'static {
    /// The tag that its cooked bytes carry.
    const KIND: AssetKind;
    /// The version of its cooked layout. Bytes of any other version are refused before `decode`.
    const VERSION: u32;

    /// Makes the value from cooked bytes, on any thread. The bytes may come from a hostile mod, so
    /// check every size and index; the loader adds the asset's path to an error.
    fn decode(bytes: Bytes, context: &mut LoadContext) -> Result<Self>;
}

/// The result of a cook step: bytes, and what they are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cooked {
    /// The [`Asset::KIND`] of the type that reads the bytes.
    pub kind: AssetKind,
    /// The [`Asset::VERSION`] they were written for.
    pub version: u32,
    /// The cooked layout.
    pub bytes: Bytes,
}

impl Cooked {
    /// Tags `bytes` as the current layout of `T`.
    pub fn new<T: Asset>(bytes: impl Into<Bytes>) -> Self {
        Self { kind: T::KIND, version: T::VERSION, bytes: bytes.into() }
    }

    /// Decodes the bytes outside any store. Handles in the result know their paths and load nothing.
    pub fn decode<T: Asset>(&self) -> Result<T> {
        self.decode_in(&mut LoadContext::detached())
    }

    pub(crate) fn decode_in<T: Asset>(&self, context: &mut LoadContext) -> Result<T> {
        expect_kind(self.kind, T::KIND)?;
        if self.version != T::VERSION {
            let (kind, found, wanted) = (T::KIND, self.version, T::VERSION);
            let cause =
                format!("was cooked as {kind} version {found}, and this engine reads version {wanted}");
            return Err(Error::new(cause).with_fix("cook it again with this engine"));
        }
        T::decode(self.bytes.clone().aligned(), context)
    }
}

pub(crate) fn expect_kind(found: AssetKind, wanted: AssetKind) -> Result {
    if found == wanted {
        return Ok(());
    }
    Err(Error::new(format!("is a {found} asset, but was loaded as a {wanted} asset"))
        .with_fix(format!("name a {wanted} here")))
}
