//! The libraries `world` and `time`, and the methods of entities that need nothing of any language.

use wigeon_assets::Handle;
use wigeon_core::math::{Affine, Quat, Vec3, atan2};
use wigeon_core::{Entity, Error, Result, Scratch};
use wigeon_scene::api::{Api, Host, Str, Time};
use wigeon_scene::{ComponentType, Scene, Transform, World};

use crate::Tags;
use crate::limits::ENTITIES;
use crate::room::{TRIFLE, no_room};

type Entities = Scratch<Vec<Entity>>;

pub(crate) fn register(api: &mut Api) {
    register_world(api.library("world", "Finds and makes entities."));
    register_entity(api);
    register_time(
        api.library("time", "The game's own clock. What is changed here counts from the next step."),
    );
}

fn register_world(api: &mut Api) {
    api.function("world.find(name)", "The oldest entity with this name.", |host: &mut Host, name: Str| {
        let found = host.world()?.find(&name);
        host.work += if found.is_none() { host.world()?.len() / 16 } else { 0 };
        Ok(found)
    })
    .function("world.tagged(tag)", "The enabled entities with this tag, oldest first.", tagged)
    .function("world.with(component)", "The enabled entities with this component, oldest first.", with)
    .function("world.roots()", "The entities that have no parent, in order.", |host: &mut Host| {
        let roots = host.world()?.roots().collect();
        Ok(charged(host, roots))
    })
    .function(
        "world.spawn(prefab, position, rotation)",
        "Spawns a copy of a scene file. Gives its root, or if it has several, the entity that holds them.",
        spawn,
    )
    .function(
        "world.create(name)",
        "Makes an empty entity.",
        |host: &mut Host, name: Option<String>| {
            let world = with_room(host, 1)?;
            let entity = world.spawn(());
            name.into_iter().for_each(|name| world.set_name(entity, name));
            Ok(entity)
        },
    );
}

fn register_entity(api: &mut Api) {
    api.function("entity.children(self)", "Its children, in order.", |host: &mut Host, entity: Entity| {
        let children = host.world()?.children(entity).collect();
        Ok(charged(host, children))
    })
    .function(
        "entity.find(self, path)",
        "Follows names from its children, as in `Arm/Hand`. `..` is the parent.",
        |host: &mut Host, entity: Entity, path: Str| Ok(host.world()?.find_path(Some(entity), &path)),
    )
    .function("entity.child(self, path)", "Like `find`, for what must be there: if it is not, that is an error.", child)
    .function(
        "entity.attach(self, parent)",
        "Gives it a parent and keeps its `Transform`, so it jumps. Setting `parent` leaves it where it is.",
        |host: &mut Host, entity: Entity, parent: Entity| {
            set_parent(host.world_mut()?, entity, Some(parent), false)
        },
    )
    .function(
        "entity.has(self, component)",
        "Whether it has this component.",
        |host: &mut Host, entity: Entity, name: Str| {
            let world = host.world()?;
            Ok(world.registry().find(&name)?.get(world, entity).is_some())
        },
    )
    .function(
        "entity.remove(self, component)",
        "Takes a component from it.",
        |host: &mut Host, entity: Entity, name: Str| {
            let world = host.world_mut()?;
            remove(world, entity, world.registry().find(&name)?)
        },
    )
    .function(
        "entity.has_tag(self, tag)",
        "Whether it has this tag.",
        |host: &mut Host, entity: Entity, tag: Str| {
            Ok(host.world()?.get::<Tags>(entity).is_some_and(|tags| tags.0.contains(&*tag)))
        },
    )
    .function("entity.set_tag(self, tag, on)", "Gives it a tag, or with `false` takes that away.", set_tag)
    .function(
        "entity.keep(self, keep)",
        "Lets it, with all under it, outlive a change of scene. `false` ends that.",
        |host: &mut Host, entity: Entity, keep: Option<bool>| {
            host.world_mut().map(|world| world.keep_across_scenes(entity, keep.unwrap_or(true)))
        },
    )
    .function(
        "entity.teleport(self, position)",
        "Sets `Transform.position`, and does not draw it between the old place and the new.",
        |host: &mut Host, entity: Entity, position: Vec3| {
            let world = host.world_mut()?;
            world.get_mut::<Transform>(entity).into_iter().for_each(|mut it| it.position = position);
            world.teleport(entity);
            Ok(())
        },
    )
    .function(
        "entity.world_position(self)",
        "Where it is in the world.",
        |host: &mut Host, entity: Entity| pose(host, entity).map(|pose| pose.translation()),
    )
    .function(
        "entity.to_world(self, point)",
        "Where a point on its own axes is in the world.",
        |host: &mut Host, entity: Entity, point: Vec3| pose(host, entity).map(|it| it.transform_point(point)),
    )
    .function(
        "entity.to_local(self, point)",
        "Where a point of the world is on its own axes. Nil if its scale is zero.",
        |host: &mut Host, entity: Entity, point: Vec3| {
            Ok(pose(host, entity)?.inverse().map(|inverse| inverse.transform_point(point)))
        },
    )
    .function(
        "entity.direction(self, axis)",
        "Which way one of its own axes points in the world. Its length is 1.",
        |host: &mut Host, entity: Entity, axis: Vec3| {
            Ok(pose(host, entity)?.transform_vector(axis).normalize_or_zero())
        },
    )
    .function(
        "entity.turn_towards(self, direction, degrees)",
        "Turns it about the world's Y, by at most `degrees`, so that its +Z, a model's front, points that way.",
        turn_towards,
    );
}

fn child(host: &mut Host, entity: Entity, path: Str) -> Result<Entity> {
    let world = host.world()?;
    path.split('/').try_fold(entity, |parent, name| {
        world.find_path(Some(parent), name).ok_or_else(|| {
            let error = Error::unknown("child", name, world.children(parent).filter_map(|it| world.name(it)));
            error.about(format_args!("entity `{}`", world.name(parent).unwrap_or_default()))
        })
    })
}

fn turn_towards(host: &mut Host, entity: Entity, direction: Vec3, degrees: Option<f32>) -> Result {
    let front = pose(host, entity)?.transform_vector(Vec3::Z);
    let (sine, cosine) = (front.cross(direction).y, front.x * direction.x + front.z * direction.z);
    if (sine, cosine) == (0.0, 0.0) {
        return Ok(());
    }
    let most = degrees.unwrap_or(180.0).max(0.0).to_radians();
    let angle = atan2(sine, cosine).clamp(-most, most);
    let parent = host.world()?.parent(entity);
    let parent = parent.map(|parent| pose(host, parent)).transpose()?.unwrap_or_default();
    let up = parent.inverse().and_then(|inverse| inverse.transform_vector(Vec3::Y).try_normalize());
    // Less is rounding, and writing it would count as a change in every step.
    if let Some(up) = up.filter(|_| angle.abs() > 1e-6)
        && let Some(mut transform) = host.world_mut()?.get_mut::<Transform>(entity)
    {
        transform.rotation = (Quat::from_axis_angle(up, angle) * transform.rotation).normalize();
    }
    Ok(())
}

fn register_time(api: &mut Api) {
    api.function("time.now()", "Seconds of game time before this step.", |host: &mut Host| {
        Ok(host.get::<Time>()?.elapsed)
    })
    .function("time.steps()", "How many steps came before this one.", |host: &mut Host| {
        Ok(host.get::<Time>()?.count)
    })
    .function("time.scale()", "How fast the game runs.", |host: &mut Host| Ok(host.get::<Time>()?.scale))
    .function("time.set_scale(scale)", "From 0 to 100. 0.5 is slow motion.", |host: &mut Host, scale: f32| {
        if !(0.0..=100.0).contains(&scale) {
            return Err(
                Error::new(format_args!("{scale} is out of range")).with_fix("use a number from 0 to 100")
            );
        }
        host.get_mut::<Time>().map(|time| time.scale = scale)
    })
    .function("time.paused()", "Whether the game is paused.", |host: &mut Host| {
        Ok(host.get::<Time>()?.paused)
    })
    .function(
        "time.set_paused(paused)",
        "In a pause, only scripts with `real_time = true` get `update`, `late_update` and their timers.",
        |host: &mut Host, paused: bool| host.get_mut::<Time>().map(|time| time.paused = paused),
    );
}

fn tagged(host: &mut Host, tag: Str) -> Result<Entities> {
    let all = host.world()?.read::<(Entity, &Tags)>();
    let found = all.filter(|(_, tags)| tags.0.contains(&*tag)).map(|(entity, _)| entity).collect();
    oldest_first(host, found)
}

fn with(host: &mut Host, component: Str) -> Result<Entities> {
    let (world, mut found) = (host.world()?, Entities::default());
    let component = world.registry().find(&component)?;
    component.for_each(world, |entity, _| found.extend(world.is_active(entity).then_some(entity)));
    oldest_first(host, found)
}

fn oldest_first(host: &mut Host, mut entities: Entities) -> Result<Entities> {
    let world = host.world()?;
    entities.sort_unstable_by_key(|&entity| world.spawn_order(entity));
    Ok(charged(host, entities))
}

fn charged(host: &mut Host, entities: Entities) -> Entities {
    host.work += entities.len();
    entities
}

fn set_tag(host: &mut Host, entity: Entity, tag: String, on: Option<bool>) -> Result {
    let world = host.world_mut()?;
    let mut tags = world.get::<Tags>(entity).cloned().unwrap_or_default();
    tags.0.retain(|old| *old != tag);
    tags.0.extend(on.unwrap_or(true).then_some(tag));
    world.insert(entity, tags)
}

/// From the transforms as they are now, since the world's poses are those of its last update.
fn pose(host: &mut Host, entity: Entity) -> Result<Affine> {
    Ok(host.world()?.fresh_pose(entity))
}

fn with_room<'a>(host: &'a mut Host, entities: usize) -> Result<&'a mut World> {
    let world = host.world_mut()?;
    if world.len() + entities > ENTITIES {
        let cause = format!("scripts can bring the world to at most {ENTITIES} entities");
        return Err(Error::new(cause).with_fix("despawn those that are no longer needed"));
    }
    Ok(world)
}

/// A prefab's copy lies under an entity that holds it. Scripts want the bullet and not its holder,
/// so for a prefab with one root, the holder stays at the origin and goes when the root does.
fn spawn(
    host: &mut Host,
    prefab: Handle<Scene>,
    position: Option<Vec3>,
    rotation: Option<Quat>,
) -> Result<Entity> {
    let scene =
        host.assets.get(&prefab).or_else(|| host.assets.wait(&prefab).ok().and(host.assets.get(&prefab)));
    let (entities, bytes) = scene.map_or((0, 0), |it| (it.len(), it.data_bytes()));
    if bytes > TRIFLE {
        host.room -= bytes as i64;
        (host.room >= 0).then_some(()).ok_or_else(no_room)?;
    }
    let (assets, world) = (host.assets, with_room(host, 1 + entities)?);
    let holder = world.spawn_prefab(assets, &prefab, Transform::IDENTITY).map_err(|error| {
        let part = prefab.path().and_then(|path| format!("{path}#{}", Scene::PREFAB_PART).parse().ok());
        match part.filter(|part| assets.vfs().locate(part).is_ok()) {
            Some(part) => error.with_fix(format_args!("spawn `{part}`")),
            None => error,
        }
    })?;
    let only_root = world.children(holder).next().filter(|_| world.children(holder).nth(1).is_none());
    let entity = only_root.unwrap_or(holder);
    if let Some(mut transform) = world.get_mut::<Transform>(entity) {
        transform.position = position.unwrap_or(transform.position);
        transform.rotation = rotation.unwrap_or(transform.rotation);
    }
    Ok(entity)
}

pub(super) fn remove(world: &mut World, entity: Entity, component: ComponentType) -> Result {
    component.remove(world, entity);
    component.get(world, entity).map_or(Ok(()), |_| Err(Error::new("every entity keeps its `Transform`")))
}

pub(super) fn despawn(world: &mut World, entity: Entity) {
    let parent = world.parent(entity);
    world.despawn(entity);
    drop_if_empty(world, parent);
}

pub(super) fn set_parent(world: &mut World, entity: Entity, parent: Option<Entity>, stays: bool) -> Result {
    let before = world.parent(entity);
    match stays {
        true => _ = world.set_parent(entity, parent)?,
        false => world.set_parent_keeping_local(entity, parent)?,
    }
    drop_if_empty(world, before);
    Ok(())
}

fn drop_if_empty(world: &mut World, holder: Option<Entity>) {
    if let Some(holder) = holder.filter(|&it| world.holds_prefab(it) && world.children(it).next().is_none()) {
        world.despawn(holder);
    }
}
