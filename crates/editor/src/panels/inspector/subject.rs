//! The selection as the inspector sees it: as data, worked out once for each change.

use wigeon::data::{Map, Value};
use wigeon::reflect::{self, Kind, Links, Problem, to_value};
use wigeon::scene::{Edit, Entity};

use crate::form::Change;
use crate::{Workspace, values};

/// Of a larger selection, only these many are compared to find the fields that differ.
const MOST_COMPARED: usize = 100;

pub(super) struct Subject {
    pub(super) primary: Entity,
    /// Every field of each component that all the selected entities have, as the primary one has them.
    pub(super) data: Value,
    pub(super) others: Vec<Value>,
    /// What this scene's file says of the primary one: its components, or the overrides for it.
    pub(super) written: Value,
    pub(super) is_override: bool,
    /// What in its data does not fit, by component.
    pub(super) problems: Vec<(String, Problem)>,
    /// How many of its components are left out, since not all the others have them.
    pub(super) unshared: usize,
    made_for: Option<[u64; 3]>,
}

struct Ids<'a>(&'a Workspace);

impl Links for Ids<'_> {
    fn entity(&self, id: &str) -> wigeon::Result<Entity> {
        Ok(self.0.entity(id).unwrap_or_default())
    }

    fn entity_id(&self, entity: Entity) -> Option<String> {
        self.0.id_of(entity)
    }
}

/// `None` while a game plays, since that may change anything in any frame.
fn stamp(workspace: &Workspace) -> Option<[u64; 3]> {
    let scene = workspace.scene();
    workspace.live.is_none().then(|| [scene.key, scene.preview.revision(), scene.selection.revision()])
}

impl Subject {
    pub(super) fn of(workspace: &Workspace) -> Option<Self> {
        let (selection, world) = (workspace.selection(), workspace.world());
        let primary = selection.primary().filter(|&it| world.contains(it))?;
        let mut data = data_of(workspace, primary, None);
        let others: Vec<_> = selection
            .iter()
            .rev()
            .skip(1)
            .take(MOST_COMPARED)
            .map(|it| data_of(workspace, it, None))
            .collect();
        let is_shared = |name: &str| match world.registry().get(name) {
            Some(kind) => selection.iter().all(|entity| kind.get(world, entity).is_some()),
            None => others.is_empty(),
        };
        let components = data.as_map_mut()?;
        let count = components.len();
        components.retain(|name, _| is_shared(name));
        let unshared = count - components.len();

        let entry = workspace.entry_of(primary);
        let holder = entry.as_ref().and_then(|it| {
            workspace.scene().document().holder_of(&it.id).filter(|holder| holder.id != it.id)
        });
        let written = match (&entry, holder) {
            (Some(entry), Some(holder)) => holder.overrides.get(&entry.id[holder.id.len() + 1..]).cloned(),
            (entry, _) => entry.as_ref().map(|entry| entry.components.clone().into()),
        };
        let problems = entry.iter().flat_map(|entry| &entry.components).flat_map(|(name, data)| {
            let kind = world.registry().get(name);
            let problems = kind
                .and_then(|kind| reflect::apply(&mut *(kind.info().default)(), data, &Ids(workspace)).err());
            problems
                .into_iter()
                .flatten()
                .map(move |problem| (kind.map_or("", |it| it.name()).to_owned(), problem))
        });
        Some(Self {
            primary,
            data,
            others,
            written: written.unwrap_or_default(),
            is_override: holder.is_some(),
            problems: problems.collect(),
            unshared,
            made_for: stamp(workspace),
        })
    }

    pub(super) fn is_current(&self, workspace: &Workspace) -> bool {
        self.made_for.is_some() && self.made_for == stamp(workspace)
    }
}

/// Makes a change in each selected entity.
pub(super) fn apply(change: &Change, workspace: &mut Workspace) {
    let (field, is_partial) = (change.path(), matches!(change, Change::SetAxis { .. }));
    let component = field
        .steps()
        .first()
        .and_then(|step| if let wigeon::data::Step::Key(name) = step { Some(&**name) } else { None });
    let edit = |entity| {
        let (id, field) = (workspace.id_of(entity)?, field.clone());
        Some(match change {
            Change::Reset(_) => Edit::ResetField { entity: id, field },
            _ => {
                let data = if is_partial { data_of(workspace, entity, component) } else { Value::Null };
                Edit::SetField { entity: id, field, value: change.value_for(&data)? }
            }
        })
    };
    let edits = workspace.selection().iter().filter_map(edit).collect();
    workspace.edit(&change.label(), Edit::Group(edits));
}

/// All of an entity's components, or `only` one. The transform comes first, and those that this build lacks last.
fn data_of(workspace: &Workspace, entity: Entity, only: Option<&str>) -> Value {
    let (world, entry) = (workspace.world(), workspace.entry_of(entity));
    let mut written = entry.map(|entry| entry.components).unwrap_or_default();
    let mut data = Map::default();
    for kind in world.registry().iter().filter(|kind| only.is_none_or(|only| only == kind.name())) {
        let Some(component) = kind.get(world, entity) else { continue };
        let mut value = to_value(component, &Ids(workspace));
        let mut names = [kind.name()].into_iter().chain(kind.info().former_names.iter().copied());
        match (names.find_map(|name| written.shift_remove(name)), kind.info().kind) {
            (Some(given), Kind::Several(_)) => value = given,
            (Some(given), _) => values::respell(&mut value, &given),
            (None, _) => {}
        }
        data.insert(kind.name().into(), value);
    }
    data.sort_by_cached_key(|name, _| (name != "Transform", name == "Script"));
    data.extend(written.into_iter().filter(|(name, _)| world.registry().get(name).is_none()));
    data.into()
}
