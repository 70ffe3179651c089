//! One machine's share of a cook.

use std::str::FromStr;

use wigeon_assets::AssetPath;
use wigeon_core::Error;

/// Part `I` of `N`, written `I/N` and counted from 1. An asset's path alone decides its shard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    pub(crate) fn holds(self, path: &AssetPath) -> bool {
        path.id().0 % self.count == self.index - 1
    }

    /// Whether this is the shard that reports what belongs to none.
    pub(crate) fn is_first(self) -> bool {
        self.index == 1
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let parse = || {
            let (index, count) = text.split_once('/')?;
            Some(Self { index: index.trim().parse().ok()?, count: count.trim().parse().ok()? })
        };
        parse().filter(|shard| (1..=shard.count).contains(&shard.index)).ok_or_else(|| {
            Error::new(format!("`{text}` is not a shard"))
                .with_fix("write I/N with I from 1 to N, such as 2/4")
        })
    }
}
