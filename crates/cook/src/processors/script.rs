//! Luau files: checked here, packed as source, and compiled again as they load.

use wigeon_assets::{AssetPath, Cooked};
use wigeon_core::data::{decode_text, edit_text, place_of};
use wigeon_core::{Error, Result};
use wigeon_script::{Mention, Module};

use crate::{Context, Mending, NoSettings, Processor};

/// Cooks `.luau` files. It reports syntax errors, state that is kept where no snapshot would find
/// it, and names of files that are not there.
pub struct ScriptProcessor;

impl Processor for ScriptProcessor {
    type Settings = NoSettings;
    const NAME: &'static str = "script";
    const VERSION: u32 = 2;

    fn endings(&self) -> &[&str] {
        &["luau"]
    }

    fn cook(&self, _: &NoSettings, context: &mut Context) -> Result<Cooked> {
        let source = decode_text(context.source())?;
        let module = Module::compile(context.path(), &source).map_err(|mut errors| {
            let last = errors.pop().expect("a failure has an error");
            errors.into_iter().for_each(|error| context.error(error));
            last
        })?;
        // Only a warning, since a mod may use what the game has.
        for Mention { path, span } in
            Module::mentions(context.path(), &source).into_iter().chain(Module::loads(&source))
        {
            if let Err(error) = path.and_then(|path| context.resolve(&path)) {
                let named = Error::new(error.cause()).about(format_args!("`{}`", &source[span.clone()]));
                let fix = error.fix().unwrap_or("add the file, or correct the path");
                context.warn(named.with_fix(fix).at(place_of(&source, span.start)));
            }
        }
        Ok(module.encode())
    }

    fn mend(&self, file: &Mending) -> Result<Option<Vec<u8>>> {
        let bytes = file.source()?;
        let source = decode_text(&bytes)?;
        let edit = |Mention { path, span }| Some((span.clone(), respell(file, &source[span], &path.ok()?)?));
        let edits: Vec<_> = Module::mentions(file.path(), &source).into_iter().filter_map(edit).collect();
        (!edits.is_empty()).then(|| edit_text(&bytes, edits)).transpose()
    }
}

/// What to write in place of `name`, which leads to `path`, if it must change. It keeps its style.
fn respell(file: &Mending, name: &str, path: &AssetPath) -> Option<String> {
    let implied = if name.ends_with(path.file_name()) { "" } else { ".luau" };
    let new = if name.starts_with("./") || name.starts_with("../") {
        let relative = file.new_relative_path(&format!("{name}{implied}"))?;
        let has_dots = relative.starts_with("./") || relative.starts_with("../");
        if has_dots { relative } else { format!("./{relative}") }
    } else {
        file.new_path(path)?.to_string()
    };
    let escaped = new.strip_suffix(implied).unwrap_or(&new).replace('\'', "\\'");
    (escaped != name).then_some(escaped)
}
