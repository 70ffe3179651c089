use wigeon::prelude::*;

const CORNER: Vec3 = vec3(7.5, 3.0, 0.0);

/// Swims where the player steers.
#[derive(Clone, Default, Reflect)]
pub struct Swimmer {
    /// How fast it goes at most.
    #[reflect(unit = "m/s")]
    pub speed: f32,
    pub velocity: Vec2,
}

pub fn swim(tick: &mut Tick) {
    let heading = tick.input.axis("move");
    for (mut transform, mut swimmer) in tick.world.query::<(&mut Transform, &mut Swimmer)>() {
        swimmer.velocity = swimmer.velocity.lerp(heading * swimmer.speed, 8.0 * tick.seconds);
        let position = transform.position + swimmer.velocity.extend(0.0) * tick.seconds;
        transform.position = position.clamp(-CORNER, CORNER);
        transform.rotation = Quat::from_rotation_z(swimmer.velocity.y * 0.09);
    }
}
