//! Finds the files that a model names, where they are and not where they once were.

use wigeon_assets::AssetPath;
use wigeon_core::{Error, Result};

use crate::Context;
use crate::sidecar::{self, Sidecar};

/// Where pictures are kept, from the model's folder.
const FOLDERS: [&str; 5] = ["", "textures/", "Textures/", "../textures/", "../Textures/"];
/// What a picture that was painted in another format is usually shipped as.
const ENDINGS: [&str; 3] = ["png", "jpg", "tga"];
/// Formats that old files name and the cook does not read.
const UNREAD_ENDINGS: [&str; 4] = ["psd", "tif", "tiff", "gif"];

/// What follows the last slash of either kind.
fn file_name(written: &str) -> &str {
    written.rsplit(['/', '\\']).next().unwrap_or(written)
}

/// A file's name without its folder or ending.
pub(super) fn stem(written: &str) -> &str {
    let name = file_name(written);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// What to put before a path that is relative to `other`, to make it relative to `model`.
pub(super) fn route(model: &AssetPath, other: &AssetPath) -> String {
    match other.folder() {
        same if same == model.folder() => String::new(),
        folder => {
            let up = model.folder().split_terminator('/').map(|_| "..");
            up.chain(folder.split_terminator('/')).flat_map(|step| [step, "/"]).collect()
        }
    }
}

/// The present path of the file that a model calls `written`. It may be excluded from the game.
pub(super) fn find(written: &str, context: &Context) -> Result<AssetPath> {
    let (model, name) = (context.path(), file_name(written));
    let look = |from: &AssetPath, relative: &str| {
        let path = from.sibling(relative)?;
        context.resolve(&path).or_else(|_| context.resolve_include(&path))
    };
    let (stem, ending) = name.rsplit_once('.').unwrap_or((name, ""));
    let is_unread = UNREAD_ENDINGS.contains(&ending.to_ascii_lowercase().as_str());
    if let Some(found) = look(model, written).ok().filter(|_| !is_unread) {
        return Ok(found);
    }

    let last_folder = file_name(written[..written.len() - name.len()].trim_end_matches(['/', '\\']));
    let own_stem = self::stem(model.as_str());
    // The FBX SDK unpacks a model's pictures into a folder of its name.
    let folders = FOLDERS
        .map(String::from)
        .into_iter()
        .chain([format!("./{last_folder}/"), format!("{own_stem}.fbm/")]);
    let names = [name.into(), name.to_lowercase()].into_iter().filter(|_| !is_unread);
    let names = names.chain(ENDINGS.map(|ending| format!("{stem}.{ending}")));
    let guesses = names.flat_map(|name: String| folders.clone().map(move |folder| format!("{folder}{name}")));
    let guesses: Vec<String> = guesses.chain((!is_unread).then(|| written.into())).collect();

    let homes =
        std::iter::once(model.clone()).chain(std::iter::once_with(|| former_paths(context)).flatten());
    let mut found = homes.filter_map(|home| guesses.iter().find_map(|guess| look(&home, guess).ok()));
    found.next().ok_or_else(|| {
        let hint = look(model, name).err().and_then(|error| error.fix().map(String::from));
        Error::new(format!("`{written}` is missing"))
            .with_fix(hint.unwrap_or_else(|| "save it as a PNG".into()))
    })
}

/// Where the model was before it was moved. Its pictures may have stayed.
fn former_paths(context: &Context) -> Vec<AssetPath> {
    let bytes = AssetPath::new(&sidecar::name(context.path())).and_then(|path| context.read(&path));
    bytes.ok().and_then(|bytes| Sidecar::parse(&bytes).ok()).map_or(Vec::new(), |it| it.former_paths)
}
