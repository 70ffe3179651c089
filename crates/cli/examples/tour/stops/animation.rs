//! Fading between a model's clips, with a camera that follows it.

use wigeon::anim::FollowMode;
use wigeon::math::atan2;
use wigeon::prelude::*;

pub(crate) fn register(app: &mut App) {
    app.options.scene = Some("yard.scene.json".into());
    app.on_start(start).on_step(walk);
}

fn start(tick: &mut Tick) -> wigeon::Result {
    let model = Model::new(tick.assets.load("duck.glb")?);
    let duck = tick.world.spawn((Transform::from_xyz(-2.0, 0.0, 1.0), model, Animator::new("Idle")));
    if let Some(camera) = Camera::main(tick.world) {
        let follow =
            CameraFollow { mode: FollowMode::Fixed, offset: vec3(0.0, 3.5, 4.0), ..CameraFollow::new(duck) };
        tick.world.insert(camera, follow)?;
    }
    Ok(())
}

fn walk(tick: &mut Tick) {
    let stick = tick.input.axis("move");
    let heading = vec3(stick.x, 0.0, -stick.y);
    for (mut transform, mut animator) in tick.world.query::<(&mut Transform, &mut Animator)>() {
        let mut clip = "Idle";
        if heading != Vec3::ZERO {
            transform.position += heading * 2.0 * tick.seconds;
            let facing = Quat::from_rotation_y(atan2(heading.x, heading.z));
            transform.rotation = transform.rotation.slerp(facing, 12.0 * tick.seconds);
            clip = "Walk";
        }
        if tick.input.held("jump") {
            clip = "Flap";
        }
        // Asking for the clip that plays already changes nothing.
        animator.play(clip, &PlayOptions { fade: Some(0.2), ..PlayOptions::default() });
    }
}
