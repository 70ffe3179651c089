//! Finds the colliders of a scene that will never move.

use foldhash::HashMap;
use wigeon_assets::AssetPath;
use wigeon_core::math::Affine;
use wigeon_core::reflect::{NoLinks, apply};
use wigeon_core::{Error, Reflect, Result};
use wigeon_nav::NavAgent;
use wigeon_physics::{BodyKind, Character3d, Collider3d, RigidBody3d, Shape3d};
use wigeon_scene::limits::MAX_ENTITIES;
use wigeon_scene::{Entry, Library, Registry, Transform};

use crate::Context;

/// A collider's shape, where it is in the world.
pub(super) struct Placed {
    pub(super) id: String,
    pub(super) shape: Shape3d,
    pub(super) pose: Affine,
}

/// What an entity hands down to those under it.
#[derive(Clone, Copy, Default)]
struct Inherited {
    pose: Affine,
    is_off: bool,
    moves: bool,
}

/// Those of `scene` and its prefabs that are solid, and on none of the `ignored` layers.
pub(super) fn fixed_in(scene: &AssetPath, ignored: &[String], context: &mut Context) -> Result<Vec<Placed>> {
    let mut registry = Registry::new();
    // Overrides are merged by type.
    registry.register::<Collider3d>();
    registry.register::<RigidBody3d>();
    let mut library = Library::new(&registry, context);
    let document = library.get(scene)?.clone();

    let (mut seen, mut colliders) = (HashMap::<String, Inherited>::default(), Vec::new());
    for own in document.entries() {
        let brought =
            if own.prefab.is_some() { document.expand(&own.id, &mut library) } else { Ok(Vec::new()) };
        for entry in std::iter::once(own).chain(&brought.map_err(|error| error.in_file(scene))?) {
            let state = parent_of(entry, &seen).with(entry);
            seen.insert(entry.id.clone(), state);
            // Physics leaves out a collider at a scale of zero.
            let counts = !state.is_off && !state.moves && state.pose.inverse().is_some();
            let collider = component::<Collider3d>(entry).filter(|_| counts);
            if let Some(collider) = collider.filter(|it| !it.sensor && !ignored.contains(&it.layer)) {
                let pose = state.pose * Affine::from_translation(collider.offset);
                colliders.push(Placed { id: entry.id.clone(), shape: collider.shape, pose });
            }
        }
        if seen.len() as u64 > MAX_ENTITIES {
            let cause = format!("with its prefabs expanded, `{scene}` has more than {MAX_ENTITIES} entities");
            return Err(Error::new(cause).with_fix("bake from a smaller scene"));
        }
    }
    Ok(colliders)
}

/// A child of an entity that a prefab has lost hangs from the placing entity.
fn parent_of(entry: &Entry, seen: &HashMap<String, Inherited>) -> Inherited {
    let mut ids = std::iter::successors(entry.parent.as_deref(), |id| Some(id.rsplit_once('/')?.0));
    ids.find_map(|id| seen.get(id).copied()).unwrap_or_default()
}

impl Inherited {
    fn with(self, entry: &Entry) -> Self {
        let walks = [Character3d::type_info(), NavAgent::type_info()];
        let body = component::<RigidBody3d>(entry);
        Self {
            pose: self.pose * component::<Transform>(entry).unwrap_or_default().to_affine(),
            is_off: self.is_off || !entry.enabled,
            moves: self.moves
                || body.is_some_and(|body| body.kind != BodyKind::Static)
                || walks.iter().any(|info| entry.components.contains_key(info.name)),
        }
    }
}

/// As much of a component as can be read. The scene's own step reports the rest.
fn component<T: Reflect + Default>(entry: &Entry) -> Option<T> {
    let data = entry.components.get(T::type_info().name)?;
    let mut component = T::default();
    _ = apply(&mut component, data, &NoLinks);
    Some(component)
}
