//! Packs a file as it is.

use wigeon_assets::Cooked;
use wigeon_assets::kinds::Blob;
use wigeon_core::Result;

use crate::{Context, NoSettings, Processor};

/// Takes every file that no other processor claims, and gives a [`Blob`] of its bytes.
pub struct CopyProcessor;

impl Processor for CopyProcessor {
    type Settings = NoSettings;
    const NAME: &'static str = "copy";
    const VERSION: u32 = 1;

    fn endings(&self) -> &[&str] {
        &[]
    }

    fn cook(&self, _: &NoSettings, context: &mut Context) -> Result<Cooked> {
        Ok(Cooked::new::<Blob>(context.source()))
    }
}
