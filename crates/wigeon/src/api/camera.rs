//! Between the screen and the world.

use wigeon_core::math::{Vec2, Vec3};
use wigeon_core::{Entity, Reflect, Result};
use wigeon_render::{Camera, Canvas, View};
use wigeon_scene::Transform;
use wigeon_scene::api::{Api, Host};

use super::screen;
use crate::screen::Viewing;

/// A half line through all that is seen at one place on the screen.
#[derive(Default, Reflect)]
struct CameraRay {
    /// Where it starts.
    origin: Vec3,
    /// Where it heads.
    direction: Vec3,
}

/// The main camera's view, as this frame shows it when drawing, and the screen's scale.
fn view(host: &Host) -> Result<(Option<View>, f32)> {
    let (world, (size, scale)) = (host.world()?, screen(host)?);
    let view = match (host.find::<Canvas>(), host.find::<Viewing>()) {
        (Some(canvas), Some(viewing)) => View::drawn(world, canvas, viewing.blend, size),
        _ => View::main(world, size),
    };
    Ok((view, scale))
}

pub(super) fn register(api: &mut Api) {
    api.library("camera", "The camera that draws first.")
        .function("camera.main()", "Its entity, if the scene has a camera.", |host: &mut Host| {
            host.world().map(Camera::main)
        })
        .function(
            "camera.to_world(pixel)",
            "The point of the plane z = 0 that is seen at a place on the screen.",
            |host: &mut Host, pixel: Vec2| view(host).map(|(view, scale)| view?.to_world(pixel * scale)),
        )
        .function(
            "camera.to_screen(point)",
            "Where a point of the world is on the screen, unless it is behind the camera.",
            |host: &mut Host, point: Vec3| view(host).map(|(view, scale)| Some(view?.to_screen(point)? / scale)),
        )
        .function("camera.ray(pixel)", "The ray through a place on the screen.", |host: &mut Host, pixel: Vec2| {
            let ray = view(host).map(|(view, scale)| view.map(|view| view.ray(pixel * scale)))?;
            Ok(ray.map(|ray| CameraRay { origin: ray.origin, direction: ray.direction }))
        })
        .function(
            "camera.look(camera, pose)",
            "In `draw`: shows this frame from another `position` and `rotation` in the world. The game is not changed.",
            |host: &mut Host, camera: Entity, pose: Transform| {
                host.get_mut::<Canvas>().map(|canvas| canvas.set_camera_pose(camera, pose.to_affine()))
            },
        );
}
