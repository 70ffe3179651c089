//! The very slow, the very fast, and long steps.

use wigeon_physics::{JointKind, Motor};

use super::events::summary;
use super::*;

#[test]
fn a_slow_body_that_nothing_holds_goes_on() {
    let mut stage = Stage::with_floor();
    let [mote, top, damped, wheel] = [0.0, 5.0, 10.0, 15.0].map(|x| stage.body(x, 5.0, ball(0.5)));
    let floating = RigidBody { gravity_scale: 0.0, ..RigidBody::default() };
    stage.add(mote, RigidBody { velocity: v(0.02, 0.0), ..floating });
    stage.add(top, RigidBody { angular_velocity: about_z(2.0), ..floating });
    stage.add(damped, RigidBody { velocity: v(0.05, 0.0), damping: 2.0, ..floating });
    let motor = Some(Motor { speed: 3.0, ..Motor::default() });
    stage.add(wheel, Joint { motor, ..Joint::new(JointKind::Hinge, None) });
    let skate = stage.body(-10.0, 0.5, block(1.0, 1.0));
    stage.edit::<Collider>(skate).friction = 0.0;
    stage.edit::<RigidBody>(skate).velocity = v(0.05, 0.0);
    stage.run(300);
    assert_near(stage.at(mote).x, 0.1, 1e-3);
    assert_near(stage.angle(top), 10.0, 0.1);
    assert_near(stage.angle(wheel), 15.0, 0.5);
    assert_near(stage.at(skate).x, -9.75, 0.01);
    assert!(stage.ask().is_sleeping(damped));
}

#[test]
fn a_fast_body_keeps_its_speed_and_spin_until_a_wall_stops_it() {
    let mut stage = Stage::weightless();
    let (shell, _) = (stage.body(0.0, 0.0, ball(0.1)), stage.fixed(500.0, 0.0, block(0.5, 20.0)));
    let body = stage.edit::<RigidBody>(shell);
    (body.velocity, body.angular_velocity) = (v(3000.0, 0.0), about_z(7200.0));
    stage.run(2);
    assert_at(stage.at(shell), v(100.0, 0.0), 0.01);
    assert_near(z_of(stage.get::<RigidBody>(shell).angular_velocity), 7200.0, 1.0);
    stage.run(20);
    assert!(stage.at(shell).x < 500.0);
}

#[test]
fn a_long_step_moves_pushes_carries_and_breaks_as_short_ones_do() {
    let mut stage = Stage::with_floor();
    let (floor, stone) = (stage.floor(), stage.body(-20.0, 3.0, ball(0.5)));
    let [puck, rocket, load] = [0.0, 20.0, 30.0].map(|x| stage.body(x, 50.0, ball(0.5)));
    stage.add(puck, RigidBody { velocity: v(1.0, 0.0), gravity_scale: 0.0, ..RigidBody::default() });
    stage.edit::<RigidBody>(rocket).gravity_scale = 0.0;
    stage.add(load, Joint { break_force: Some(5.0), ..Joint::default() });
    let (lift, cargo) = (stage.body(10.0, 9.5, block(4.0, 1.0)), stage.body(10.0, 10.5, block(1.0, 1.0)));
    stage.edit::<RigidBody>(lift).kind = BodyKind::Animated;
    stage.physics.apply_force(&mut stage.world, rocket, v(2.0, 0.0), None).unwrap();
    for _ in 0..4 {
        stage.edit::<Transform>(lift).position.y += 0.25;
        stage.step_by(0.5);
    }
    assert_at(stage.at(puck), v(2.0, 50.0), 1e-3);
    assert_at(stage.velocity(rocket), v(1.0, 0.0), 1e-3);
    assert_at(stage.at(stone), v(-20.0, 0.5), 0.02);
    assert_at(stage.at(cargo), v(10.0, 11.5), 0.02);
    let told = [
        ("contact enter", lift, cargo),
        ("joint break", load, Entity::NONE),
        ("contact enter", floor, stone),
    ];
    assert_eq!(summary(&stage.log), told);

    stage.step_by(f32::MAX);
    assert_near(stage.at(puck).x, 12.0, 0.01);
}
