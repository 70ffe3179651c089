//! Encoded data that is cheap to copy.

use std::ops::Deref;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use wigeon_core::data::Value;
use wigeon_core::reflect::{self, Custom, Links};
use wigeon_core::{Error, Result, impl_reflect};

use super::value;

/// As many as fit where a longer run has its pointer.
const SHORT: usize = 22;

/// Most fields are a number or a word, and those need no heap. Recordings have them in Base64.
#[derive(Clone, Debug)]
pub(crate) enum Bytes {
    Short { length: u8, bytes: [u8; SHORT] },
    Long(Arc<[u8]>),
}

impl Bytes {
    pub(crate) fn new(run: &[u8]) -> Self {
        let mut bytes = [0; SHORT];
        let Some(front) = bytes.get_mut(..run.len()) else { return Self::Long(run.into()) };
        front.copy_from_slice(run);
        Self::Short { length: run.len() as u8, bytes }
    }

    pub(crate) fn of(value: &Value) -> Result<Self> {
        value::encode(value).map(|bytes| Self::new(&bytes))
    }

    pub(crate) fn value(&self) -> Option<Value> {
        value::decode(self).ok()
    }
}

impl Default for Bytes {
    fn default() -> Self {
        Self::new(&[])
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Short { length, bytes } => &bytes[..usize::from(*length)],
            Self::Long(bytes) => bytes,
        }
    }
}

impl PartialEq for Bytes {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq::<[u8]>(&**self, &**other) || **self == **other
    }
}

impl_reflect!([] Bytes, "Bytes", reflect::Kind::Custom, Custom);

impl Custom for Bytes {
    fn to_value(&self, _: &dyn Links) -> Value {
        BASE64_STANDARD.encode(&**self).into()
    }

    fn apply(&mut self, value: &Value, _: &dyn Links) -> Result {
        let bytes = value.as_str().and_then(|text| BASE64_STANDARD.decode(text).ok());
        *self = Self::new(&bytes.ok_or_else(|| Error::new("expected Base64"))?);
        Ok(())
    }
}
