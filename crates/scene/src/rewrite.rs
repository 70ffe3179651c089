//! Mends the references to a moved asset, and touches nothing else.

use wigeon_assets::AssetPath;
use wigeon_core::data::{FieldPath, Value, edit_text, parse_json};
use wigeon_core::reflect::{Reference, visit_references};
use wigeon_core::{Error, Result};

use crate::fault::in_entity;
use crate::prefab::info_of;
use crate::references::references;
use crate::{Document, Entry, Registry};

/// The scene file `bytes`, with each asset path for which `new_path` gives another replaced.
/// Comments, layout, line ends and encoding stay as they are. `None` if no path changes.
///
/// In a component that `registry` lacks, only paths marked `{ "$asset": … }` are found.
pub fn rewrite_asset_references(
    bytes: &[u8],
    registry: &Registry,
    mut new_path: impl FnMut(&AssetPath) -> Option<AssetPath>,
) -> Result<Option<Vec<u8>>> {
    let parsed = parse_json(bytes)?;
    let document = Document::parse("", bytes).map_err(without_file)?;
    let prefab = |node| Some((in_entity(node, &["prefab"]), document.entry(node).prefab.clone()?));
    let in_components =
        references(&document, registry).into_iter().filter(|found| found.kind != Reference::Entity);
    let mentions = in_components
        .map(|found| (found.path, found.target))
        .chain(document.tree.walk(None).filter_map(prefab));

    let replacement = |(at, target): (FieldPath, String)| {
        let new = new_path(&AssetPath::new(&target).ok()?)?;
        Some((parsed.span(&at)?, Value::from(new.as_str()).to_string()))
    };
    let replacements: Vec<_> = mentions.filter_map(replacement).collect();
    (!replacements.is_empty()).then(|| edit_text(bytes, replacements)).transpose()
}

impl Entry {
    /// Replaces each asset path for which `new_path` gives another. Returns whether there was one.
    pub(crate) fn rewrite_asset_references(
        &mut self,
        registry: &Registry,
        new_path: &impl Fn(&AssetPath) -> Option<AssetPath>,
    ) -> bool {
        let mut has_changed = false;
        let mut rewrite = |target: &mut String| {
            if let Some(new) = AssetPath::new(target).ok().as_ref().and_then(new_path) {
                (*target, has_changed) = (new.to_string(), true);
            }
        };
        self.prefab.iter_mut().for_each(&mut rewrite);
        for (component, data) in self.data_mut() {
            visit_references(data, info_of(registry, component), |kind, target, _| {
                if kind != Reference::Entity {
                    rewrite(target);
                }
            });
        }
        has_changed
    }
}

/// The first error, for the caller to name the file in.
fn without_file(errors: wigeon_core::Errors) -> Error {
    let mut error = Error::new(errors[0].cause()).with_fix(errors[0].fix().unwrap_or("mend the scene first"));
    if let Some(place) = errors[0].place() {
        error = error.at(place);
    }
    error
}
