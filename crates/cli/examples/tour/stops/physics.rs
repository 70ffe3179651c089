//! Bodies, colliders, impulses and contacts. The same names end in `3d` for three dimensions.

use wigeon::physics::PhysicsEvent;
use wigeon::prelude::*;

pub(crate) fn register(app: &mut App) {
    app.on_start(start).on_step(toss).on_step(mark_hard_hits);
}

fn start(tick: &mut Tick) {
    tick.world.spawn((Camera { clear_color: Color::hex(0x24708a), ..Camera::orthographic(10.0) },));
    for (x, y, size) in
        [(0.0, -4.0, vec2(10.4, 0.4)), (-5.0, 0.0, vec2(0.4, 8.0)), (5.0, 0.0, vec2(0.4, 8.0))]
    {
        let look = Sprite::plain(size, Color::hex(0x6aae5a));
        tick.world.spawn((Transform::from_xyz(x, y, 0.0), look, Collider2d::new(Shape2d::Box { size })));
    }
    for _ in 0..30 {
        let radius = tick.rng.range(0.25..0.6);
        tick.world.spawn((
            Transform::from_xyz(tick.rng.range(-4.0..4.0), tick.rng.range(-3.0..4.0), 0.0),
            Circle { radius, ..Circle::default() },
            RigidBody2d::new(BodyKind::Dynamic),
            Collider2d { bounce: 0.5, ..Collider2d::new(Shape2d::Circle { radius }) },
        ));
    }
}

fn toss(tick: &mut Tick) -> wigeon::Result {
    if tick.input.pressed("jump") {
        let balls: Vec<_> = tick.world.read::<(Entity, &RigidBody2d)>().map(|(ball, _)| ball).collect();
        for ball in balls {
            tick.physics2d.apply_impulse(tick.world, ball, vec2(tick.rng.range(-2.0..2.0), 9.0), None)?;
        }
    }
    Ok(())
}

fn mark_hard_hits(tick: &mut Tick) {
    for event in tick.physics2d.events() {
        if let PhysicsEvent::ContactEnter(touch) = event
            && touch.speed > 6.0
            && let Some(mut circle) = tick.world.get_mut::<Circle>(touch.other)
        {
            circle.color = Color::hex(0xffb347);
        }
    }
}
