//! Following and shaking, for the main camera or another.

use wigeon_anim::{CameraFollow, CameraShake};
use wigeon_core::math::{Vec2, Vec3};
use wigeon_core::{Entity, Error, Result};
use wigeon_render::Camera;
use wigeon_scene::api::{Api, Host};
use wigeon_scene::{Component, World};

fn or_main(world: &World, camera: Option<Entity>) -> Result<Entity> {
    let no_camera = || Error::new("the scene has no camera").with_fix("add an entity with a `Camera`");
    camera.or_else(|| Camera::main(world)).ok_or_else(no_camera)
}

/// A camera's rig, which it is given if it has none.
fn rig<'h, T: Component + Default>(host: &'h mut Host, camera: Option<Entity>) -> Result<&'h mut T> {
    let world = host.world_mut()?;
    let camera = or_main(world, camera)?;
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
        "camera.orbit(yaw, pitch, camera)",
        "Turns a camera that follows in `orbit` mode, by degrees: to the right, and to look further down.",
        |host: &mut Host, yaw: f32, pitch: f32, camera: Option<Entity>| {
            rig::<CameraFollow>(host, camera).map(|follow| follow.orbit(yaw, pitch))
        },
    )
    .function(
        "camera.heading(stick, camera)",
        "The level direction in the world that a stick means, with up as away from the camera. It is as long as `stick`.",
        |host: &mut Host, stick: Vec2, camera: Option<Entity>| {
            let world = host.world()?;
            let right = world.fresh_pose(or_main(world, camera)?).transform_vector(Vec3::X);
            let right = right.with_y(0.0).normalize_or(Vec3::X);
            Ok(right * stick.x + Vec3::Y.cross(right) * stick.y)
        },
    )
    .function(
        "camera.shake(amount, camera)",
        "Adds to a camera's shake: about 0.3 for a bump, and 1 for a blast.",
        |host: &mut Host, amount: f32, camera: Option<Entity>| {
            rig::<CameraShake>(host, camera).map(|shake| shake.add(amount))
        },
    );
}
