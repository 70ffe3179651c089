//! A scene with its prefabs written out.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use wigeon_core::data::Value;
use wigeon_core::{Error, Result};

use super::{Library, overlay_component, remap_entities, same_component};
use crate::document::{MOST_SUGGESTED, within};
use crate::fault::{Faults, Severity, about_entity, in_entity};
use crate::{Document, Entry};

/// What one file says about a component. Layers stay apart until a type is known to merge them by.
#[derive(Clone, Copy)]
pub(crate) struct Layer<'a> {
    pub(crate) component: &'a str,
    pub(crate) value: &'a Value,
    /// How many bytes of the entity's id go in front of the ids that `value` refers to.
    pub(crate) scope: usize,
}

/// One entity of an expanded scene.
pub(crate) struct Row<'a> {
    pub(crate) name: Option<&'a str>,
    /// An earlier row.
    pub(crate) parent: Option<usize>,
    pub(crate) enabled: bool,
    /// The innermost prefab's first.
    pub(crate) layers: Vec<Layer<'a>>,
    entry: &'a Entry,
}

/// Entities by their full ids, parents first and siblings in order.
pub(crate) struct Expansion<'a> {
    pub(crate) rows: IndexMap<String, Row<'a>, foldhash::fast::RandomState>,
    library: &'a Library<'a>,
}

/// Told which keys of an entry are at fault.
type Report<'r> = dyn FnMut(Severity, &[&str], Error) + 'r;

/// Told the entry's node too.
type ReportNode<'r> = dyn FnMut(usize, Severity, &[&str], Error) + 'r;

impl<'a> Expansion<'a> {
    /// Expands a whole scene. Prefabs that the library has not measured are left out.
    pub(crate) fn of_scene(document: &'a Document, library: &'a Library<'a>, faults: &mut Faults) -> Self {
        let mut expansion = Self { rows: IndexMap::default(), library };
        expansion.rows.reserve(document.len());
        expansion.add_scene(document, "", None, &mut |node, severity, keys, error| {
            faults.add(severity, in_entity(node, keys), about_entity(error, &document.entry(node).id));
        });
        expansion
    }

    /// Expands one entry of `document`, which becomes row 0.
    pub(crate) fn of_entry(
        document: &Document,
        entry: &'a Entry,
        library: &'a mut Library<'_>,
    ) -> Result<Self> {
        library.measure(document.name(), entry).map_err(|error| about_entity(error, &entry.id))?;
        let mut expansion = Self { rows: IndexMap::default(), library };
        expansion.add_entry(entry, "", None, &mut |_, _, _| {});
        Ok(expansion)
    }

    fn add_scene(
        &mut self,
        document: &'a Document,
        prefix: &str,
        top: Option<usize>,
        report: &mut ReportNode,
    ) {
        for node in document.tree.walk(None) {
            let (entry, mut parent) = (document.entry(node), top);
            if let (Some(id), Some(holder)) = (&entry.parent, document.tree.parent(node)) {
                let holder = document.entry(holder);
                parent = self.rows.get_index_of(&format!("{prefix}{id}"));
                if parent.is_none() {
                    parent = self.rows.get_index_of(&format!("{prefix}{}", holder.id));
                    if let Some(error) = self.lost(holder, prefix, within(id, &holder.id).unwrap_or(id)) {
                        report(node, Severity::Broken, &["parent"], error.about("parent"));
                    }
                }
            }
            self.add_entry(entry, prefix, parent, &mut |severity, keys, error| {
                report(node, severity, keys, error)
            });
        }
    }

    fn add_entry(&mut self, entry: &'a Entry, prefix: &str, parent: Option<usize>, report: &mut Report) {
        let (id, scope) = (format!("{prefix}{}", entry.id), prefix.len());
        if self.rows.contains_key(&id) {
            let error = Error::new(format!("two entities get the id `{id}` when prefabs are expanded"));
            return report(Severity::Fatal, &["id"], error.with_fix("give one of them another"));
        }
        let layers =
            entry.components.iter().map(|(component, value)| Layer { component, value, scope }).collect();
        let row = Row { name: entry.name.as_deref(), parent, enabled: entry.enabled, layers, entry };
        let (placement, _) = self.rows.insert_full(id, row);

        let Some(prefab) = entry.prefab.as_ref().and_then(|path| self.library.measured(path)) else { return };
        let inner = format!("{prefix}{}/", entry.id);
        // What is only broken inside the prefab is reported with that file.
        self.add_scene(prefab, &inner, Some(placement), &mut |_, severity, _, error| {
            if severity == Severity::Fatal {
                report(severity, &["prefab"], error);
            }
        });
        for (target, changes) in &entry.overrides {
            match self.rows.get_index_of(&format!("{inner}{target}")).filter(|&row| row > placement) {
                Some(row) => self.add_override(row, changes, scope),
                None => {
                    let lost = self.lost(entry, prefix, target).into_iter();
                    lost.for_each(|error| {
                        report(Severity::Broken, &["overrides", target], error.about("overrides"))
                    });
                }
            }
        }
    }

    fn add_override(&mut self, row: usize, changes: &'a Value, scope: usize) {
        let (row, registry) = (&mut self.rows[row], self.library.registry);
        for (key, value) in changes.as_map().into_iter().flatten() {
            match (key.as_str(), value) {
                ("name", _) => row.name = value.as_str(),
                ("enabled", _) => row.enabled = value.as_bool().unwrap_or(true),
                (component, Value::Null) => {
                    row.layers.retain(|layer| !same_component(registry, layer.component, component));
                }
                (component, _) => row.layers.push(Layer { component, value, scope }),
            }
        }
    }

    /// The error for an id that a placed prefab lacks, unless the prefab itself is the trouble.
    fn lost(&self, placement: &Entry, prefix: &str, id: &str) -> Option<Error> {
        // Each of many placements may have lost the same entity.
        const MOST_COMPARED: usize = 500;
        let prefab = self.library.measured(placement.prefab.as_ref()?).filter(|_| prefix.is_empty())?;
        let first = self.rows.get_index_of(&placement.id)? + 1;
        let ids = self.rows[first..].keys().take(MOST_COMPARED).filter_map(|id| within(id, &placement.id));
        let fix = match wigeon_core::suggest(id, ids) {
            Some(near) => format!("did you mean `{near}`?"),
            None => "bring that entity back, or remove this".to_owned(),
        };
        Some(Error::new(format!("`{}` has no entity `{id}`", prefab.name())).with_fix(fix))
    }

    /// The prefabs that were expanded, at any depth, by the paths that place them.
    pub(crate) fn prefabs(&self) -> BTreeMap<&'a str, &'a Document> {
        let paths: BTreeSet<&str> =
            self.rows.values().filter_map(|row| row.entry.prefab.as_deref()).collect();
        paths.into_iter().filter_map(|path| Some((path, self.library.measured(path)?))).collect()
    }

    /// A row as an entry that needs no prefab: its layers merged, its references by full id.
    pub(crate) fn entry(&self, row: usize) -> Entry {
        let (id, row) = self.rows.get_index(row).expect("rows are asked for by their own numbers");
        let registry = self.library.registry;
        let mut entry = Entry {
            name: row.name.map(str::to_owned),
            parent: row.parent.and_then(|parent| self.rows.get_index(parent)).map(|(id, _)| id.clone()),
            enabled: row.enabled,
            other: row.entry.other.clone(),
            ..Entry::new(id)
        };
        for &Layer { component, value, scope } in &row.layers {
            let mut value = value.clone();
            remap_entities(registry, component, &mut value, |target| {
                Some(format!("{}{target}", &id[..scope]))
            });
            overlay_component(registry, &mut entry.components, component, value);
        }
        entry.sort();
        entry
    }
}

impl Document {
    /// Any entity of the scene as it will be in a world, such as `coin1/coin` with its prefab's
    /// components and every override merged. One of the file's own is returned as it is.
    pub fn resolve(&self, id: &str, library: &mut Library) -> Result<Entry> {
        let holder = self.entry(self.holder(id).ok_or_else(|| self.unknown_entity(id))?);
        if holder.id == id {
            return Ok(holder.clone());
        }
        let expansion = Expansion::of_entry(self, holder, library)?;
        let unknown =
            || Error::unknown("entity", id, expansion.rows.keys().take(MOST_SUGGESTED).map(String::as_str));
        Ok(expansion.entry(expansion.rows.get_index_of(id).ok_or_else(unknown)?))
    }

    /// The entities that the prefab placed by `placement` brings, each as [`resolve`](Self::resolve)
    /// gives it, parents first.
    pub fn expand(&self, placement: &str, library: &mut Library) -> Result<Vec<Entry>> {
        let entry = self.get(placement).ok_or_else(|| self.unknown_entity(placement))?;
        let expansion = Expansion::of_entry(self, entry, library)?;
        Ok((1..expansion.rows.len()).map(|row| expansion.entry(row)).collect())
    }
}
