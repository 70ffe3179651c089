//! The references in a scene file, and where each is written.

use wigeon_assets::AssetPath;
use wigeon_core::data::{FieldPath, Value};
use wigeon_core::reflect::{Reference, visit_references};
use wigeon_core::{Error, Errors, Result};

use crate::fault::{Faults, Severity, about_entity, in_entity};
use crate::prefab::info_of;
use crate::{Document, Registry};

/// A reference in a scene file.
pub(crate) struct Mention {
    pub(crate) kind: Reference,
    pub(crate) target: String,
    /// From the top of the file.
    pub(crate) path: FieldPath,
    node: usize,
    /// From the component's name.
    field: FieldPath,
}

impl Mention {
    pub(crate) fn blame(&self, document: &Document, error: Error) -> Error {
        about_entity(error.about(&self.field), &document.entry(self.node).id)
    }
}

/// The references in the components and overrides of a document that has just been read.
pub(crate) fn references(document: &Document, registry: &Registry) -> Vec<Mention> {
    let mut mentions = Vec::new();
    for node in document.tree.walk(None) {
        for (keys, value) in document.entry(node).data() {
            let name = keys[keys.len() - 1];
            visit_references(&mut Value::clone(value), info_of(registry, name), |kind, target, within| {
                let (path, field) =
                    (in_entity(node, &keys).join(within), FieldPath::from_iter([name]).join(within));
                mentions.push(Mention { kind, target: target.clone(), path, node, field });
            });
        }
    }
    mentions
}

/// Shows `judge` each asset that the components of the scene file `bytes` name, with the kind that
/// its field wants, if that says. Returns its complaints, each with entity, field and line.
///
/// This is for what only cooked assets can tell; [`Library::check`](crate::Library::check) finds the rest.
pub fn check_asset_references(
    name: &str,
    bytes: &[u8],
    registry: &Registry,
    mut judge: impl FnMut(&AssetPath, Option<&str>) -> Result<()>,
) -> Errors {
    let (document, mut faults) = (Document::read(name, bytes, &mut Faults::default()), Faults::default());
    for mention in references(&document, registry) {
        if let (Reference::Asset(kind), Ok(path)) = (mention.kind, AssetPath::new(&mention.target))
            && let Err(error) = judge(&path, kind)
        {
            faults.add(Severity::Broken, mention.path.clone(), mention.blame(&document, error));
        }
    }
    faults.locate(name, bytes).into_iter().map(|finding| finding.error).collect()
}

/// Shows `judge` the name and data of each component in the scene file `bytes`, and its entity's id
/// unless it is an override. Returns its complaints, which it makes by field, each with entity and line.
pub fn check_components(
    name: &str,
    bytes: &[u8],
    mut judge: impl FnMut(&str, &Value, Option<&str>) -> Vec<(FieldPath, Error)>,
) -> Errors {
    let (document, mut faults) = (Document::read(name, bytes, &mut Faults::default()), Faults::default());
    for node in document.tree.walk(None) {
        let entry = document.entry(node);
        for (keys, value) in entry.data() {
            let component = keys[keys.len() - 1];
            for (field, error) in
                judge(component, value, (keys[0] != "overrides").then_some(entry.id.as_str()))
            {
                let error = about_entity(error.about(component), &entry.id);
                faults.add(Severity::Broken, in_entity(node, &keys).join(&field), error);
            }
        }
    }
    faults.locate(name, bytes).into_iter().map(|finding| finding.error).collect()
}
