//! Making prefabs, and sending a placement's changes back to its prefab.

use wigeon::assets::AssetPath;
use wigeon::{Error, Result};
use wigeon_core::fs::write_atomic;
use wigeon_scene::{Edit, Entity, is_scene};

use super::Workspace;
use super::opening::scene_name;
use crate::console::Severity;
use crate::project::{inside, stem};
use crate::values::in_words;

impl Workspace {
    /// The entity that places the prefab that `entity` is or lies in, and that prefab.
    pub(crate) fn placement_of(&self, entity: Entity) -> Option<(Entity, AssetPath)> {
        let preview = Some(&self.scene().preview).filter(|_| self.live.is_none())?;
        let placement = preview.node(entity)?.placed_by.unwrap_or(entity);
        Some((placement, AssetPath::new(&preview.placement(placement)?.prefab).ok()?))
    }

    /// The edits that put the selection under a new entity, where it stands, and that entity's id.
    pub(crate) fn grouping(&self, name: &str) -> Option<(Edit, String)> {
        let (world, tops) = (self.world(), self.in_tree_order(self.selection().tops(self.world())));
        let first = *tops.first()?;
        let entry = self.new_entry(name, world.parent(first), world.pose(first)?.translation());
        let group = entry.id.clone();
        let adopt = |&top: &Entity| {
            Some(Edit::Reparent {
                entity: self.id_of(top)?,
                parent: Some(group.clone()),
                before: None,
                keep_local: false,
            })
        };
        let before = self.id_of(first).filter(|id| self.scene().document().get(id).is_some());
        let edits =
            [Edit::Create { entry, before }].into_iter().chain(tops.iter().filter_map(adopt)).collect();
        Some((Edit::Group(edits), group))
    }

    /// As the hierarchy lists them.
    pub(crate) fn in_tree_order(&self, entities: Vec<Entity>) -> Vec<Entity> {
        if entities.len() < 2 {
            return entities;
        }
        let wanted: foldhash::HashSet<_> = entities.into_iter().collect();
        self.world().depth_first().filter(|entity| wanted.contains(entity)).take(wanted.len()).collect()
    }

    pub(crate) fn ask_to_make_prefab(&mut self) {
        let name =
            self.selection().primary().and_then(|entity| self.world().name(entity)).unwrap_or("prefab");
        let file = scene_name(&name.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "_"));
        let suggestion = inside(&self.folder, &file).map(|path| path.to_string()).unwrap_or_default();
        self.ask_name("Make a prefab of the selection", &suggestion, |workspace, typed| {
            workspace.make_prefab(&workspace.vacant(&scene_name(typed))?)
        });
    }

    /// It is worked out on a copy, so that a failure to write the file leaves the scene alone.
    fn make_prefab(&mut self, path: &AssetPath) -> Result {
        let grouping = self.grouping(&in_words(stem(path.file_name())));
        let (grouping, group) = grouping.ok_or_else(|| Error::new("nothing is selected"))?;
        let (mut scene, library) = (self.scenes.active().document().clone(), &mut self.project.library);
        grouping.clone().apply(&mut scene, library)?;
        let (prefab, placing) = scene.extract_prefab(&group, path, library)?;
        write_atomic(self.project.file(path), prefab.to_bytes())?;
        self.project.library.forget(path);
        self.edit("Make prefab", Edit::Group(vec![grouping, placing]));
        Ok(())
    }

    /// Moves a placement's overrides into its prefab, and saves that. Each scene gets an undo step.
    pub(crate) fn apply_to_prefab(&mut self, entity: Entity) -> Result {
        let Some((id, path)) = self.placement_of(entity).and_then(|(it, path)| Some((self.id_of(it)?, path)))
        else {
            return Ok(());
        };
        if !is_scene(path.as_str()) {
            let error =
                Error::new("a model or a map cannot take overrides").with_fix("make a prefab that places it");
            return Err(error.in_file(path));
        }
        let key = self.load_scene(&path)?;
        let Some(prefab) = self.scenes.get_mut(key) else { return Ok(()) };
        let path = prefab.path.clone().unwrap_or(path);
        if prefab.is_unsaved()
            || !std::fs::read(self.project.file(&path)).is_ok_and(|it| *it == *prefab.filed)
        {
            return Err(Error::new("the prefab has unsaved edits of its own")
                .with_fix("save it first")
                .in_file(path));
        }
        self.project.library.forget(&path);
        let update = self.scenes.active().document().apply_to_prefab(&id, &mut self.project.library)?;
        let Some(prefab) = self.scenes.get_mut(key) else { return Ok(()) };
        prefab.apply("Apply overrides", update.for_prefab, &mut self.project)?;
        if let Err(error) = self.write_scene(key, &path) {
            self.scenes.get_mut(key).into_iter().for_each(|prefab| prefab.travel(-1, &mut self.project));
            return Err(error);
        }
        self.edit("Apply to prefab", update.for_scene);
        self.console.announce(Severity::Info, format_args!("{path}: saved with the overrides"));
        Ok(())
    }
}
