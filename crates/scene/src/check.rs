//! Finds everything that is wrong with a scene file, in one go.

use std::collections::BTreeSet;

use wigeon_assets::{AssetPath, Cooked};
use wigeon_core::data::FieldPath;
use wigeon_core::reflect::{self, Links, Reference};
use wigeon_core::{Entity, Error, Result};

use crate::fault::Severity::{Advice, Broken, Fatal};
use crate::fault::{Faults, Finding, about_entity, in_entity};
use crate::prefab::{Expansion, Size, same_component};
use crate::references::{Mention, references};
use crate::{Document, Entry, Library, Registry, cooked, merge};

impl Library<'_> {
    /// Everything that is wrong with the scene file `bytes`, in file order. `name` is its asset path.
    pub fn check(&mut self, name: &str, bytes: &[u8]) -> Vec<Finding> {
        self.examine(name, bytes, |_, _| Ok(())).1
    }

    /// Checks a scene file and, unless a finding is fatal, cooks it to a [`Scene`](crate::Scene).
    pub fn cook(&mut self, name: &str, bytes: &[u8]) -> (Option<Cooked>, Vec<Finding>) {
        let registry = self.registry;
        self.examine(name, bytes, |document, expansion| cooked::encode(document, expansion, registry))
    }

    fn examine<T>(
        &mut self,
        name: &str,
        bytes: &[u8],
        finish: impl FnOnce(&Document, &Expansion) -> Result<T>,
    ) -> (Option<T>, Vec<Finding>) {
        let mut faults = Faults::default();
        let document = Document::read(name, bytes, &mut faults);
        check_top(&document, &mut faults);
        check_values(&document, self.registry, &mut faults);
        let references = references(&document, self.registry);
        self.check_assets(&document, &references, &mut faults);

        let mut finished = None;
        if self.check_prefabs(&document, &mut faults) {
            let expansion = Expansion::of_scene(&document, self, &mut faults);
            self.check_entities(&document, &expansion, &references, &mut faults);
            if !faults.is_fatal() {
                finished = finish(&document, &expansion)
                    .map_err(|error| faults.add(Fatal, FieldPath::new(), error))
                    .ok();
            }
        }
        (finished, faults.locate(name, bytes))
    }

    /// Reads the scene's prefabs, and returns whether it is small enough to expand.
    fn check_prefabs(&mut self, document: &Document, faults: &mut Faults) -> bool {
        let (mut size, mut seen) = (Size::default(), BTreeSet::new());
        let mut expandable = true;
        for node in document.tree.walk(None) {
            let entry = document.entry(node);
            let mut refuse =
                |error| faults.add(Fatal, in_entity(node, &["prefab"]), about_entity(error, &entry.id));
            match self.measure(document.name(), entry) {
                Ok(more) => {
                    if let Err(error) = size.add(more) {
                        refuse(error);
                        return false;
                    }
                    self.unsound_prefab(entry, &mut seen).into_iter().for_each(refuse);
                }
                Err(error) => {
                    // A prefab that is sound, and fails only as placed here, must not be expanded.
                    expandable &= entry.prefab.as_ref().is_none_or(|path| self.measured(path).is_none());
                    refuse(error);
                }
            }
        }
        expandable
    }

    /// The first prefab at or under `entry`, of those not yet `seen`, that would not cook.
    fn unsound_prefab(&self, entry: &Entry, seen: &mut BTreeSet<String>) -> Option<Error> {
        let prefab = self.measured(entry.prefab.as_ref().filter(|&path| seen.insert(path.clone()))?)?;
        let mut faults = Faults::default();
        check_top(prefab, &mut faults);
        check_values(prefab, self.registry, &mut faults);
        let first = faults.into_errors().into_iter().next().map(|error| {
            Error::new(format!("prefab `{}` has an error ({})", prefab.name(), error.cause()))
                .with_fix("mend that first")
        });
        first.or_else(|| prefab.entries().find_map(|inner| self.unsound_prefab(inner, seen)))
    }

    fn check_assets(&mut self, document: &Document, references: &[Mention], faults: &mut Faults) {
        let mut resolved = foldhash::HashMap::default();
        for mention in references.iter().filter(|mention| mention.kind != Reference::Entity) {
            // A path that makes no sense is a bad value, and has been reported as one.
            let Ok(path) = AssetPath::new(&mention.target) else { continue };
            let (severity, error) =
                match resolved.entry(path.clone()).or_insert_with(|| self.files.resolve(&path)) {
                    Ok(present) if *present == path => continue,
                    Ok(present) => (Advice, moved(&path, present)),
                    Err(error) => (Broken, missing(&path, error)),
                };
            faults.add(severity, mention.path.clone(), mention.blame(document, error));
        }
        for node in document.tree.walk(None) {
            let entry = document.entry(node);
            let Some(Ok(path)) = entry.prefab.as_deref().map(AssetPath::new) else { continue };
            // One that is missing is reported when it is read.
            if let Ok(present) = resolved.entry(path.clone()).or_insert_with(|| self.files.resolve(&path))
                && *present != path
            {
                faults.add(
                    Advice,
                    in_entity(node, &["prefab"]),
                    about_entity(moved(&path, present), &entry.id),
                );
            }
        }
    }

    fn check_entities(
        &self,
        document: &Document,
        expansion: &Expansion,
        references: &[Mention],
        faults: &mut Faults,
    ) {
        let leads_into_unread_prefab = |id| {
            let holder = document.holder(id).map(|node| document.entry(node));
            holder.and_then(|entry| entry.prefab.as_ref()).is_some_and(|path| self.measured(path).is_none())
        };
        for mention in references.iter().filter(|mention| mention.kind == Reference::Entity) {
            if !expansion.rows.contains_key(&mention.target) && !leads_into_unread_prefab(&mention.target) {
                let ids = expansion.rows.keys().take(faults.most_suggested()).map(String::as_str);
                let error = Error::unknown("entity", &mention.target, ids);
                faults.add(Broken, mention.path.clone(), mention.blame(document, error));
            }
        }
    }
}

fn moved(former: &AssetPath, present: &AssetPath) -> Error {
    Error::new(format!("`{former}` has moved")).with_fix(format!("write `{present}`"))
}

/// An error about an asset, as one that can be placed in the scene that names it.
fn missing(path: &AssetPath, error: &Error) -> Error {
    let named =
        Error::new(error.cause()).with_fix(error.fix().unwrap_or("add the file, or correct the path"));
    if error.cause().contains(path.as_str()) { named } else { named.about(format!("`{path}`")) }
}

fn check_top(document: &Document, faults: &mut Faults) {
    for (key, value) in &document.other {
        let path = FieldPath::from_iter([key.as_str()]);
        match key.as_str() {
            "$schema" => {}
            merge::CONFLICTS => {
                for (index, conflict) in value.as_list().unwrap_or_default().iter().enumerate() {
                    faults.add(Fatal, path.child(index), merge::describe(conflict));
                }
            }
            _ => faults.add(Broken, path, Error::unknown("key", key, ["format", "entities"])),
        }
    }
}

/// Takes any id for an entity, since references are checked apart.
pub(crate) struct AnyEntity;

impl Links for AnyEntity {
    fn entity(&self, _: &str) -> Result<Entity> {
        Ok(Entity::NONE)
    }
}

fn check_values(document: &Document, registry: &Registry, faults: &mut Faults) {
    for node in document.tree.walk(None) {
        let entry = document.entry(node);
        let mut report = |severity, keys: &[&str], within: &FieldPath, error| {
            faults.add(severity, in_entity(node, keys).join(within), about_entity(error, &entry.id));
        };
        let whole = &FieldPath::new();
        for key in entry.other.keys() {
            let error = Error::unknown("key", key, Entry::KEYS);
            let is_component = registry.get(key).is_some();
            report(
                Broken,
                &[key],
                whole,
                if is_component { error.with_fix("move it into `components`") } else { error },
            );
        }
        for (keys, value) in entry.data() {
            let name = keys[keys.len() - 1];
            let component = match registry.find(name) {
                Ok(component) => component,
                Err(error) => {
                    report(Broken, &keys, whole, error);
                    continue;
                }
            };
            if name != component.name()
                && keys[0] == "components"
                && entry.components.contains_key(component.name())
            {
                let error = Error::new(format!(
                    "`{name}` is a former name of `{}`, which is given too",
                    component.name()
                ));
                report(Fatal, &keys, whole, error.with_fix("keep one of the two"));
            }
            let problems = reflect::apply(&mut *(component.info().default)(), value, &AnyEntity).err();
            for mut problem in problems.into_iter().flatten() {
                let (severity, within) =
                    (if problem.is_unknown_field { Broken } else { Fatal }, problem.path.clone());
                problem.path.prepend(name);
                report(severity, &keys, &within, problem.into());
            }
        }
        for (target, changes) in &entry.overrides {
            let removed = changes.as_map().into_iter().flatten().filter(|(_, value)| value.is_null());
            for (name, _) in removed {
                if same_component(registry, name, "Transform") {
                    let error =
                        Error::new("every entity has a `Transform`").with_fix("set its fields instead");
                    report(Fatal, &["overrides", target, name], whole, error);
                } else if let Err(error) = registry.find(name) {
                    report(Broken, &["overrides", target, name], whole, error);
                }
            }
        }
    }
}
