//! Edits to a game that is being played. They leave no undo step, and are gone when it stops.

use std::any::Any;

use wigeon::assets::Assets;
use wigeon::data::{FieldPath, Step, Value};
use wigeon::reflect::{self, ExactLinks, to_value};
use wigeon::scene::{Edit, Entity, World};
use wigeon::{Error, Result};

use super::Workspace;
use crate::scene::Selection;

/// A game that panels can look into.
pub(crate) trait LiveGame: Any {
    fn world(&self) -> &World;
    fn assets(&self) -> &Assets;
    /// Lets `change` at the world, between two steps.
    fn tweak(&mut self, change: &mut dyn FnMut(&mut World));
}

pub(crate) struct Live {
    pub(crate) game: Box<dyn LiveGame>,
    pub(crate) selection: Selection,
}

impl Workspace {
    /// Points the panels at a game, until `live` is set to `None`. The selection carries over.
    pub(crate) fn go_live(&mut self, game: impl LiveGame) {
        self.end_gesture();
        let scene = self.scene();
        let ids: foldhash::HashSet<_> =
            scene.selection.iter().filter_map(|it| scene.preview.id(it)).collect();
        let (world, mut selection) = (game.world(), Selection::default());
        selection.set(world.depth_first().filter(|&it| world.id(it).is_some_and(|id| ids.contains(id))));
        self.live = Some(Live { game: Box::new(game), selection });
    }

    /// The game that was given to [`go_live`](Self::go_live).
    pub(crate) fn live_game<T: LiveGame>(&mut self) -> Option<&mut T> {
        (&mut *self.live.as_mut()?.game as &mut dyn Any).downcast_mut()
    }
}

impl Live {
    pub(super) fn apply(&mut self, edit: Edit) -> Result {
        let (assets, mut outcome) = (self.game.assets().clone(), Ok(()));
        self.game.tweak(&mut |world| {
            outcome = apply(world, &ExactLinks(Some(&assets)), &edit);
            world.update_poses();
        });
        outcome
    }
}

fn apply(world: &mut World, links: &ExactLinks, edit: &Edit) -> Result {
    let find = |id: &String| reflect::Links::entity(links, id);
    let find_any = |id: &Option<String>| id.as_ref().map(find).transpose();
    match edit {
        Edit::Group(edits) => edits.iter().try_for_each(|edit| apply(world, links, edit))?,
        Edit::SetField { entity, field, value } => set(world, links, find(entity)?, field, value.clone())?,
        Edit::ResetField { entity, field } => {
            let (component, within) = world.registry().split_path(field)?;
            let defaults = to_value(&*(component.info().default)(), links);
            set(world, links, find(entity)?, field, defaults.at(&within).cloned().unwrap_or_default())?;
        }
        Edit::AddComponent { entity, component, value } => {
            let (entity, kind) = (find(entity)?, world.registry().find(component)?);
            kind.insert(world, entity, &*(kind.info().default)())?;
            if !value.is_null() {
                set(world, links, entity, &FieldPath::from_iter([component.as_str()]), value.clone())?;
            }
        }
        Edit::RemoveComponent { entity, component } => {
            world.registry().find(component)?.remove(world, find(entity)?);
        }
        Edit::Rename { entity, name } => world.set_name(find(entity)?, name.as_str()),
        Edit::SetEnabled { entity, enabled } => world.set_enabled(find(entity)?, *enabled),
        Edit::Delete { entity } => _ = world.despawn(find(entity)?),
        Edit::Reparent { entity, parent, before, .. } => {
            world.set_parent(find(entity)?, find_any(parent)?)?;
            world.reorder(find(entity)?, find_any(before)?)?;
        }
        _ => return Err(Error::new("this cannot be done while the game plays").with_fix("stop it first")),
    }
    Ok(())
}

/// Writes the one top field that `field` lies in, so that the rest keep their exact bits.
fn set(world: &mut World, links: &ExactLinks, entity: Entity, field: &FieldPath, value: Value) -> Result {
    let (component, within) = world.registry().split_path(field)?;
    let gone = || Error::new("the game has removed this").about(field);
    let mut target = component.get_mut(world, entity).ok_or_else(gone)?;
    let mut data = to_value(&*target, links);
    *crate::values::slot(&mut data, within.steps()).ok_or_else(gone)? = value;
    if let (Some(Step::Key(top)), Value::Map(fields)) = (within.steps().first(), &mut data)
        && !component.info().fields().is_empty()
    {
        fields.retain(|name, _| name == top);
    }
    reflect::apply(&mut *target, &data, links).map_err(|mut problems| problems.remove(0).into())
}
