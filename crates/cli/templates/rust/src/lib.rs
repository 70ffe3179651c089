//! A duck that swims where the player steers.

use wigeon::prelude::*;

/// Swims by the axis `move`. Scenes, scripts and saved games all know it by this name.
#[derive(Clone, Default, Reflect)]
pub struct Swimmer {
    /// How fast it goes at most.
    #[reflect(unit = "m/s")]
    pub speed: f32,
    /// How fast it goes now.
    #[reflect(unit = "m/s")]
    pub velocity: Vec2,
}

/// Adds the game to an app.
pub fn register(app: &mut App) {
    app.world.register::<Swimmer>();
    app.on_step(swim);
}

fn swim(tick: &mut Tick) {
    let heading = tick.input.axis("move");
    for (mut transform, mut swimmer) in tick.world.query::<(&mut Transform, &mut Swimmer)>() {
        swimmer.velocity = swimmer.velocity.lerp(heading * swimmer.speed, 5.0 * tick.seconds);
        transform.position += swimmer.velocity.extend(0.0) * tick.seconds;
        if swimmer.velocity.length() > 0.1 {
            transform.rotation = Quat::from_rotation_z(swimmer.velocity.to_angle());
        }
    }
}
