//! New entities, and what an asset becomes when it is dropped into a scene or onto an entity.

use wigeon::Error;
use wigeon::assets::AssetPath;
use wigeon::assets::kinds::Texture;
use wigeon::data::{FieldPath, Map, Value};
use wigeon::math::{Vec2, Vec3};
use wigeon::reflect::{ExactLinks, Kind, NoLinks, to_value};
use wigeon::render::{Camera, Sprite};
use wigeon::script::Script;
use wigeon_scene::{ComponentType, Edit, Entity, Entry, fresh_seed};

use super::Workspace;
use crate::project::stem;
use crate::values::in_words;

/// For each kind of asset, the component that shows or plays it.
const USERS: &[(&str, &str)] = &[
    ("texture", "Sprite"),
    ("sprite_sheet", "Flipbook"),
    ("model", "Model"),
    ("audio", "AudioSource"),
    ("font", "Text"),
    ("tilemap", "Tilemap"),
    ("navmesh", "NavMesh"),
    ("state_machine", "Animator"),
    ("clip", "Animator"),
];

impl Workspace {
    /// An entry with an id of its own, at a position in the world.
    pub(crate) fn new_entry(&self, name: &str, parent: Option<Entity>, position: Vec3) -> Entry {
        let like = name.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "_");
        let id = self.scene().document().fresh_id(&like, fresh_seed());
        let mut entry =
            Entry { name: Some(name.into()), parent: parent.and_then(|it| self.id_of(it)), ..Entry::new(id) };
        let inverse = parent.and_then(|parent| self.world().pose(parent)?.inverse());
        let local =
            (inverse.map_or(position, |it| it.transform_point(position)) * 1000.0).round() / 1000.0 + 0.0;
        if local != Vec3::ZERO {
            entry
                .components
                .insert("Transform".into(), Value::map([("position", to_value(&local, &NoLinks))]));
        }
        entry
    }

    /// Where a new entity goes when nobody points at a place.
    pub(crate) fn default_position(&self, parent: Option<Entity>) -> Vec3 {
        parent
            .and_then(|parent| self.world().pose(parent))
            .map_or(self.spawn_point, |pose| pose.translation())
    }

    /// Makes an entity of each asset, at a position in the world, in one step.
    pub(crate) fn place_assets(&mut self, paths: &[AssetPath], parent: Option<Entity>, position: Vec3) {
        let mut edits = Vec::new();
        for path in paths {
            let mut entry = self.new_entry(&in_words(stem(path.file_name())), parent, position);
            let (info, kind) =
                (self.project.index.get(path), self.project.index.kind_of(path).unwrap_or_default());
            if kind == "scene" || info.is_some_and(|info| info.path == *path && info.is_prefab()) {
                entry.prefab = Some(path.to_string());
            } else if let Some(components) = self.components_for(path, kind) {
                entry.components.extend(components);
            } else {
                self.report(
                    &Error::new("this cannot stand in a scene by itself")
                        .with_fix("drop it on a field or an entity")
                        .in_file(path),
                );
                continue;
            }
            edits.push(Edit::Create { entry, before: None });
        }
        let label =
            if let [only] = paths { format!("Place {}", only.file_name()) } else { "Place assets".into() };
        self.edit(&label, Edit::Group(edits));
    }

    fn components_for(&self, path: &AssetPath, kind: &str) -> Option<Map> {
        let naming = |field: &str| Value::map([(field, path.as_str().into())]);
        let mut components = Map::default();
        let has_frames =
            self.project.index.get(path).is_some_and(|it| it.part_of_kind("sprite_sheet").is_some());
        if kind == "script" {
            components.insert("Script".into(), naming("source"));
        } else if kind == "sprite_sheet" || has_frames {
            components
                .extend([("Sprite".into(), Map::default().into()), ("Flipbook".into(), naming("sheet"))]);
        } else {
            let component = self.project.registry.get(USERS.iter().find(|user| user.0 == kind)?.1)?;
            let mut data = naming(field_for(component, kind)?);
            if let (Some(size), Some(fields)) =
                (self.natural_size(path).filter(|_| kind == "texture"), data.as_map_mut())
            {
                fields.insert("size".into(), to_value(&size, &NoLinks));
            }
            components.insert(component.name().into(), data);
        }
        Some(components)
    }

    /// By the camera's pixels to the metre if it has such a scale. Otherwise nothing comes out tiny.
    fn natural_size(&self, path: &AssetPath) -> Option<Vec2> {
        self.project.index.kind_of(path).filter(|&kind| kind == "texture")?;
        let (assets, world) = (&self.project.assets, self.world());
        let pixels = assets.get(&assets.load::<Texture>(path).ok()?)?.size().as_vec2();
        let scale = Camera::main(world).and_then(|camera| world.get::<Camera>(camera)?.pixels_per_metre);
        Some(pixels / scale.unwrap_or(Sprite::default().pixels_per_metre.min(pixels.max_element())))
    }

    /// Gives an asset to the first field of the entity that takes its kind. A script or a sound brings
    /// its component along. Returns whether the entity had a use for it.
    pub(crate) fn assign_asset(&mut self, entity: Entity, path: &AssetPath) -> bool {
        let (Some(id), Some(kind)) = (self.id_of(entity), self.project.index.kind_of(path)) else {
            return false;
        };
        let (world, value) = (self.world(), Value::from(path.as_str()));
        let field = (world.registry().iter().filter(|component| component.get(world, entity).is_some()))
            .find_map(|component| Some([component.name(), field_for(component, kind)?]));
        let edit = match (field, kind) {
            (_, "scene") => return false,
            (Some(field), _) => Edit::SetField { entity: id, field: FieldPath::from_iter(field), value },
            (None, "script") if world.has::<Script>(entity) => {
                let written =
                    self.entry_of(entity).and_then(|mut entry| entry.components.swap_remove("Script"));
                let live = || Some(to_value(world.get::<Script>(entity)?, &ExactLinks(None)));
                let mut scripts = match written.or_else(live).unwrap_or_default() {
                    Value::List(scripts) => scripts,
                    only => vec![only],
                };
                scripts.retain(|script| script.get("source").is_some_and(|source| !source.is_null()));
                scripts.push(Value::map([("source", value)]));
                let value = if scripts.len() == 1 { scripts.remove(0) } else { scripts.into() };
                Edit::SetField { entity: id, field: FieldPath::from_iter(["Script"]), value }
            }
            (None, "script" | "audio" | "state_machine" | "clip") => {
                let components = self.components_for(path, kind).into_iter().flatten();
                let add = |(component, value)| Edit::AddComponent { entity: id.clone(), component, value };
                Edit::Group(components.map(add).collect())
            }
            _ => return false,
        };
        self.edit(&format!("Assign {}", path.file_name()), edit);
        true
    }

    /// What the scene says of an entity, with any prefab merged. `None` while a game plays.
    pub(crate) fn entry_of(&self, entity: Entity) -> Option<Entry> {
        let scene = self.scenes.active();
        let id = scene.preview.id(entity).filter(|_| self.live.is_none())?;
        scene.document().get(id).or_else(|| scene.preview.placed_entry(entity)).cloned()
    }
}

fn field_for(component: ComponentType, kind: &str) -> Option<&'static str> {
    let takes = |it: Kind| matches!(it, Kind::Asset(wanted) | Kind::AssetOrName(wanted) if wanted == kind);
    component.info().fields().iter().find(|field| takes((field.info)().kind)).map(|field| field.name)
}
