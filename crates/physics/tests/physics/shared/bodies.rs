use super::*;

#[test]
fn a_world_without_physics_has_nothing_to_step_or_capture() {
    let mut stage = Stage::new();
    stage.world.spawn((Transform::IDENTITY,));
    stage.run(3);
    let mut bytes = Vec::new();
    stage.physics.capture(&mut bytes);
    assert_eq!((bytes.len(), stage.top_at(0.0)), (0, None));
}

#[test]
fn damping_and_gravity_scale_act_as_they_say() {
    let mut stage = Stage::new();
    let [slowed, rising] = [0.0, 5.0].map(|x| stage.body(x, 0.0, ball(0.5)));
    let spinning =
        RigidBody { angular_velocity: about_z(100.0), angular_damping: 2.0, ..RigidBody::default() };
    stage.add(slowed, RigidBody { velocity: v(-10.0, 0.0), damping: 1.0, gravity_scale: 0.0, ..spinning });
    stage.edit::<RigidBody>(rising).gravity_scale = -0.5;
    stage.run(60);
    assert_at(stage.velocity(slowed), v(-10.0 / 1f32.exp(), 0.0), 0.05);
    assert_near(z_of(stage.get::<RigidBody>(slowed).angular_velocity), 100.0 / 2f32.exp(), 0.5);
    assert_near(stage.velocity(rising).y, G / 2.0, 1e-3);
}

#[test]
fn locked_axes_hold_even_against_a_velocity() {
    let mut stage = Stage::new();
    let bead = stage.body(0.0, 0.0, block(1.0, 1.0));
    let body = stage.edit::<RigidBody>(bead);
    (body.velocity, body.angular_velocity) = (v(2.0, 3.0), about_z(90.0));
    stage.run(1);
    let (start, angle) = (stage.at(bead), stage.angle(bead));
    let body = stage.edit::<RigidBody>(bead);
    (body.lock_position[1], body.lock_rotation) = (true, NO_TURNING);
    stage.run(60);
    assert_at(stage.at(bead), start + v(2.0, 0.0), 1e-3);
    assert_near(stage.angle(bead), angle, 1e-3);
}

#[test]
fn an_impulse_acts_at_once_and_a_force_for_one_step() {
    let mut stage = Stage::weightless();
    let puck = stage.body(0.0, 0.0, block(1.0, 1.0));
    stage.edit::<RigidBody>(puck).mass = 6.0;
    stage.physics.apply_impulse(&mut stage.world, puck, v(6.0, 0.0), Some(v(0.0, -0.5))).unwrap();
    assert_at(stage.velocity(puck), v(1.0, 0.0), 1e-5);
    // Its inertia is m(w² + h²)/12, which is 1.
    assert_near(z_of(stage.get::<RigidBody>(puck).angular_velocity), 3f32.to_degrees(), 0.01);

    stage.physics.apply_angular_impulse(&mut stage.world, puck, about_z(-3.0)).unwrap();
    stage.physics.apply_force(&mut stage.world, puck, v(0.0, 360.0), None).unwrap();
    stage.physics.apply_torque(&mut stage.world, puck, about_z(60.0)).unwrap();
    stage.run(10);
    assert_at(stage.velocity(puck), v(1.0, 1.0), 1e-4);
    assert_near(z_of(stage.get::<RigidBody>(puck).angular_velocity), 1f32.to_degrees(), 0.01);
}

#[test]
fn a_body_at_rest_sleeps_unless_it_may_not_and_an_edit_wakes_it() {
    let mut stage = Stage::with_floor();
    let [sleeper, watcher] = [0.0, 5.0].map(|x| stage.body(x, 0.6, block(1.0, 1.0)));
    stage.edit::<RigidBody>(watcher).can_sleep = false;
    stage.run(90);
    assert_eq!([sleeper, watcher].map(|body| stage.ask().is_sleeping(body)), [true, false]);
    assert_eq!(stage.velocity(sleeper), Vector::ZERO);

    // Writing what is already there is no edit.
    stage.edit::<RigidBody>(sleeper).mass = 1.0;
    stage.edit::<Collider>(sleeper).friction = 0.5;
    stage.edit::<Transform>(sleeper);
    stage.run(1);
    assert!(stage.ask().is_sleeping(sleeper));
    stage.edit::<RigidBody>(sleeper).gravity_scale = -1.0;
    stage.run(1);
    assert!(stage.velocity(sleeper).y > 0.1);
}

#[test]
fn new_gravity_wakes_sleepers() {
    let mut stage = Stage::with_floor();
    let sleeper = stage.body(0.0, 0.5, block(1.0, 1.0));
    stage.run(90);
    stage.physics.configure(&PhysicsSettings { gravity: Vec3::Y * 6.0, ..Default::default() });
    stage.run(60);
    assert_near(stage.velocity(sleeper).y, 6.0, 0.2);
}

#[test]
fn kinematic_and_animated_bodies_carry_what_lies_on_them() {
    for kind in [BodyKind::Kinematic, BodyKind::Animated] {
        let mut stage = Stage::new();
        let (raft, cargo) = (stage.body(0.0, -0.5, block(10.0, 1.0)), stage.body(0.0, 0.5, block(1.0, 1.0)));
        stage.add(raft, RigidBody { velocity: v(1.0, 0.5), ..RigidBody::new(kind) });
        for _ in 0..120 {
            if kind == BodyKind::Animated {
                stage.edit::<Transform>(raft).position += vec3(1.0, 0.5, 0.0) * STEP;
            }
            stage.run(1);
        }
        assert_at(stage.at(raft), v(2.0, 0.5), 1e-3);
        assert_at(stage.at(cargo), v(1.95, 1.5), 0.06);
    }
}

#[test]
fn a_bodys_kind_can_change_in_play() {
    let mut stage = Stage::with_floor();
    let stone = stage.body(0.0, 5.0, ball(0.5));
    stage.run(10);
    stage.edit::<RigidBody>(stone).kind = BodyKind::Static;
    let frozen = stage.at(stone);
    stage.run(30);
    assert_eq!(stage.at(stone), frozen);
    stage.edit::<RigidBody>(stone).kind = BodyKind::Dynamic;
    stage.run(120);
    assert_near(stage.at(stone).y, 0.5, 0.01);
}

#[test]
fn nothing_moves_in_a_pause_and_slow_motion_goes_less_far() {
    let mut stage = Stage::weightless();
    let puck = stage.body(0.0, 0.0, ball(0.5));
    stage.edit::<RigidBody>(puck).velocity = v(6.0, 0.0);
    [STEP, 0.0, 0.0, STEP / 2.0, f32::NAN, -1.0].into_iter().for_each(|seconds| stage.step_by(seconds));
    assert_at(stage.at(puck), v(0.15, 0.0), 1e-5);
    assert_eq!(stage.velocity(puck), v(6.0, 0.0));
}

#[test]
fn a_body_falls_straight_and_turns_true_under_any_parent() {
    for scale in [vec3(1.0, 1.0, 1.0), vec3(2.0, 2.0, 2.0), vec3(-2.0, 2.0, 2.0), vec3(0.5, -0.5, 0.5)] {
        let mut stage = Stage::new();
        let parent =
            stage.world.spawn((Transform { position: vec3(3.0, 1.0, 0.0), rotation: degrees(30.0), scale },));
        let stone = stage.child(parent, 1.0, 1.0, ball(0.5));
        stage.add(stone, RigidBody { angular_velocity: about_z(45.0), ..RigidBody::default() });
        stage.world.update_poses();
        let (start, angle) = (stage.at(stone), stage.angle(stone));
        stage.run(60);
        assert_at(stage.at(stone), start - v(0.0, G / 2.0), 0.03);
        assert_near((stage.angle(stone) - angle).rem_euclid(360.0), 45.0, 0.1);
    }
}

#[test]
fn a_body_under_another_goes_its_own_way() {
    let mut stage = Stage::with_floor();
    let balloon = stage.body(0.0, 5.0, ball(0.5));
    stage.add(
        balloon,
        RigidBody { gravity_scale: -0.1, angular_velocity: about_z(40.0), ..RigidBody::default() },
    );
    let ballast = stage.child(balloon, 3.0, -4.0, block(1.0, 1.0));
    stage.add(ballast, RigidBody::default());
    stage.run(150);
    assert_at(stage.at(ballast), v(3.0, 0.5), 0.01);
    assert!(stage.ask().is_sleeping(ballast) && stage.at(balloon).y > 7.0);
}

#[test]
fn a_disabled_body_is_out_of_play_until_it_is_enabled() {
    let mut stage = Stage::weightless();
    let puck = stage.body(0.0, 0.0, ball(0.5));
    stage.edit::<RigidBody>(puck).velocity = v(0.0, 6.0);
    stage.run(10);
    stage.world.set_enabled(puck, false);
    stage.run(10);
    assert_eq!((stage.top_at(0.0), stage.physics.census().bodies), (None, 0));
    stage.world.set_enabled(puck, true);
    stage.run(10);
    assert_near(stage.at(puck).y, 2.0, 1e-4);
}
