//! Animation state machines.

use wigeon_anim::MachineFile;
use wigeon_assets::Cooked;
use wigeon_core::Result;
use wigeon_core::data::FieldPath;

use super::{check_mentions, mend, mentions_in, read, refuse};
use crate::{Context, Mending, NoSettings, Processor};

/// Cooks `.states.json` files.
pub struct MachineProcessor;

impl Processor for MachineProcessor {
    type Settings = NoSettings;
    const NAME: &'static str = "state_machine";
    const VERSION: u32 = 1;

    fn endings(&self) -> &[&str] {
        &["states.json"]
    }

    fn cook(&self, _: &NoSettings, context: &mut Context) -> Result<Cooked> {
        let (parsed, file) = read::<MachineFile>(context, MachineFile::FORMAT)?;
        check_mentions(&parsed, mentions_in::<MachineFile>(&parsed.value), context);
        let located = |problem| parsed.locate(&FieldPath::new(), problem);
        file.compile().map_err(|problems| refuse(context, problems.into_iter().map(located)))?;
        Ok(file.encode())
    }

    fn mend(&self, file: &Mending) -> Result<Option<Vec<u8>>> {
        mend(file, mentions_in::<MachineFile>)
    }
}
