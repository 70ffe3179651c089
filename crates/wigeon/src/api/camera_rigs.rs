//! Following and shaking, for the main camera or another.

use wigeon_anim::{CameraFollow, CameraShake};
use wigeon_core::{Entity, Error, Result};
use wigeon_render::Camera;
use wigeon_scene::Component;
use wigeon_scene::api::{Api, Host};

/// A camera's rig, which it is given if it has none.
fn rig<'h, T: Component + Default>(host: &'h mut Host, camera: Option<Entity>) -> Result<&'h mut T> {
    let world = host.world_mut()?;
    let no_camera = || Error::new("the scene has no camera").with_fix("add an entity with a `Camera`");
    let camera = camera.or_else(|| Camera::main(world)).ok_or_else(no_camera)?;
    if !world.has::<T>(camera) {
        world.insert(camera, T::default())?;
    }
    Ok(world.get_mut::<T>(camera).expect("it has one by now").into_mut())
}

pub(super) fn register(api: &mut Api) {
    api.function(
        "camera.follow(target, camera)",
        "Makes the main camera, or another, follow an entity as its `CameraFollow` says. With `nil` it stops.",
        |host: &mut Host, target: Option<Entity>, camera: Option<Entity>| {
            rig::<CameraFollow>(host, camera).map(|follow| follow.target = target.unwrap_or(Entity::NONE))
        },
    )
    .function(
        "camera.snap(camera)",
        "Cuts a following camera straight to its target, as after a teleport.",
        |host: &mut Host, camera: Option<Entity>| rig::<CameraFollow>(host, camera).map(|it| it.snap = true),
    )
    .function(
        "camera.shake(amount, camera)",
        "Adds to a camera's shake: about 0.3 for a bump, and 1 for a blast.",
        |host: &mut Host, amount: f32, camera: Option<Entity>| {
            rig::<CameraShake>(host, camera).map(|shake| shake.add(amount))
        },
    );
}
