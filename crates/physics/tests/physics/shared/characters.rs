use wigeon_physics::JointKind;

use super::*;

/// Holds a direction as a game would, and returns on how many of the steps it stood on something.
fn walk(stage: &mut Stage, walker: Entity, speed: f32, steps: usize) -> usize {
    let mut step = || {
        stage.edit::<Character>(walker).velocity.x = speed;
        stage.run(1);
        stage.get::<Character>(walker).on_ground
    };
    (0..steps).filter(|_| step()).count()
}

/// A slope that starts 1 m to one `side`, and goes on as a ledge 2 m high.
fn hill(stage: &mut Stage, angle: f32, side: f32) {
    let top = 1.0 + 2.0 / angle.to_radians().tan();
    stage.fixed(
        0.0,
        0.0,
        prism(&[[1.0, 0.0], [top, 2.0], [30.0, 2.0], [30.0, 0.0]].map(|[x, y]| [x * side, y])),
    );
}

#[test]
fn a_character_lands_stands_still_and_walks_at_its_pace() {
    let mut stage = Stage::with_floor();
    let walker = stage.character(0.0, 3.0);
    stage.run(60);
    let (landed, state) = (stage.at(walker), stage.get::<Character>(walker).clone());
    assert_at(landed, v(0.0, 1.01), 0.005);
    assert_eq!((state.on_ground, state.ground, state.velocity), (true, stage.floor(), Vector::ZERO));
    assert_at(state.ground_normal, v(0.0, 1.0), 0.01);
    stage.run(60);
    assert_eq!(stage.at(walker), landed);
    assert_eq!(walk(&mut stage, walker, 4.0, 300), 300);
    assert_at(stage.at(walker), landed + v(20.0, 0.0), 0.01);
}

#[test]
fn a_jump_is_v_squared_over_two_g_high_unless_a_ceiling_ends_it() {
    for (ceiling, height) in [(9.0, 25.0 / (2.0 * G)), (2.5, 0.48)] {
        let mut stage = Stage::with_floor();
        stage.fixed(0.0, ceiling + 0.5, block(4.0, 1.0));
        let jumper = stage.character(0.0, 1.01);
        stage.run(2);
        stage.edit::<Character>(jumper).velocity.y = 5.0;
        let (mut highest, mut bumped) = (0f32, false);
        for _ in 0..70 {
            stage.run(1);
            highest = highest.max(stage.at(jumper).y - 1.01);
            bumped |= stage.get::<Character>(jumper).on_ceiling;
        }
        assert_near(highest, height, 0.01);
        assert_eq!((bumped, stage.get::<Character>(jumper).on_ground), (ceiling < 3.0, true));
    }
}

#[test]
fn it_climbs_gentle_slopes_and_not_steep_ones_either_way() {
    for (angle, side) in [(40.0, 1.0), (40.0, -1.0), (60.0, 1.0), (60.0, -1.0)] {
        let mut stage = Stage::with_floor();
        hill(&mut stage, angle, side);
        let walker = stage.character(0.0, 1.01);
        stage.run(2);
        assert_eq!(walk(&mut stage, walker, 3.0 * side, 120), 120, "{angle} {side}");
        match angle < 50.0 {
            true => assert_at(stage.at(walker), v(6.0 * side, 3.01), 0.05),
            false => assert!(
                stage.at(walker).y < 1.05 && stage.get::<Character>(walker).on_wall,
                "{}",
                stage.at(walker)
            ),
        }
    }
}

#[test]
fn it_stands_on_a_gentle_slope_and_slides_off_a_steep_one() {
    for angle in [30.0, 60.0] {
        let mut stage = Stage::with_floor();
        hill(&mut stage, angle, 1.0);
        let walker = stage.character(1.6, 3.0);
        stage.run(120);
        match angle < 50.0 {
            true => assert_near(stage.at(walker).x, 1.6, 1e-3),
            false => assert_near(stage.at(walker).y, 1.01, 0.01),
        }
    }
}

#[test]
fn it_keeps_to_the_ground_downhill_only_with_snapping() {
    for (snap_distance, stays_down) in [(0.3, true), (0.0, false)] {
        let mut stage = Stage::with_floor();
        hill(&mut stage, 35.0, 1.0);
        let walker = stage.character(6.0, 3.01);
        stage.edit::<Character>(walker).snap_distance = snap_distance;
        stage.run(2);
        assert_eq!(walk(&mut stage, walker, -6.0, 80) == 80, stays_down);
    }
}

#[test]
fn it_takes_steps_up_to_its_step_height_at_any_pace_and_in_any_shape() {
    for shape in [Shape::Capsule { radius: 0.5, height: 2.0 }, block(1.0, 2.0)] {
        for (rise, speed) in [(0.25, 4.0), (0.25, 0.6), (0.4, 4.0)] {
            let mut stage = Stage::with_floor();
            for stair in [0.0, 1.0, 2.0] {
                stage.fixed(6.0 + stair * 0.4, rise * (stair + 0.5), block(10.0, rise));
            }
            let walker = stage.character(0.0, 1.01);
            stage.edit::<Collider>(walker).shape = shape.clone();
            stage.run(2);
            walk(&mut stage, walker, speed, (4.0 / speed / STEP) as usize);
            let wanted = if rise < 0.3 { v(4.0, 1.76) } else { v(0.5, 1.01) };
            assert!(
                stage.at(walker).abs_diff_eq(wanted, 0.15),
                "{shape:?} {rise} {speed}: {}",
                stage.at(walker)
            );
        }
    }
}

#[test]
fn a_moving_platform_carries_it_every_way() {
    for velocity in [v(2.0, 0.0), v(0.0, 3.0), v(-1.0, -4.0)] {
        let mut stage = Stage::new();
        let (lift, rider) = (stage.body(0.0, -0.5, block(4.0, 1.0)), stage.character(1.0, 1.01));
        stage.add(lift, RigidBody::new(BodyKind::Kinematic));
        stage.run(2);
        stage.edit::<RigidBody>(lift).velocity = velocity;
        assert_eq!(walk(&mut stage, rider, 0.0, 60), 60);
        assert_at(stage.at(rider), v(1.0, 1.01) + velocity, 0.01);
    }
}

#[test]
fn a_moving_wall_shoves_it() {
    let mut stage = Stage::with_floor();
    let (wall, walker) = (stage.body(-2.0, 2.0, block(1.0, 3.0)), stage.character(0.0, 1.01));
    stage.add(wall, RigidBody { velocity: v(2.0, 0.0), ..RigidBody::new(BodyKind::Kinematic) });
    stage.run(120);
    assert_at(stage.at(walker), v(3.01, 1.01), 0.02);
}

#[test]
fn it_pushes_a_light_crate_and_not_a_heavy_one() {
    for (mass, moves) in [(10.0, true), (500.0, false)] {
        let mut stage = Stage::with_floor();
        let (walker, crate_) = (stage.character(0.0, 1.01), stage.body(2.0, 0.5, block(1.0, 1.0)));
        stage.edit::<RigidBody>(crate_).mass = mass;
        stage.run(60);
        walk(&mut stage, walker, 2.0, 120);
        assert_near(stage.at(crate_).x, if moves { 4.9 } else { 2.0 }, 0.2);
        assert_near(stage.at(crate_).x - stage.at(walker).x, 1.0, 0.06);
    }
}

#[test]
fn it_jumps_up_through_a_one_way_platform_and_drops_back_when_asked() {
    let mut stage = Stage::with_floor();
    let (platform, jumper) = (stage.fixed(0.0, 2.4, block(4.0, 0.2)), stage.character(0.0, 1.01));
    stage.edit::<Collider>(platform).one_way = true;
    stage.edit::<Character>(jumper).velocity.y = 8.0;
    stage.run(120);
    assert_near(stage.at(jumper).y, 3.51, 0.01);
    stage.edit::<Character>(jumper).drop_through = true;
    stage.run(10);
    stage.edit::<Character>(jumper).drop_through = false;
    stage.run(60);
    assert_near(stage.at(jumper).y, 1.01, 0.01);
}

#[test]
fn it_sets_off_sensors_and_is_stopped_by_other_characters() {
    let mut stage = Stage::with_floor();
    let (walker, coin) = (stage.character(0.0, 1.01), stage.fixed(2.0, 1.0, ball(0.2)));
    stage.edit::<Collider>(coin).sensor = true;
    stage.character(6.0, 1.01);
    stage.run(60);
    stage.log.clear();
    walk(&mut stage, walker, 4.0, 120);
    assert_at(stage.at(walker), v(4.99, 1.01), 0.02);
    let sensed = stage.log.iter().filter_map(|event| match event {
        PhysicsEvent::SensorEnter(touch) => Some((true, touch.collider, touch.other)),
        PhysicsEvent::SensorExit(touch) => Some((false, touch.collider, touch.other)),
        _ => None,
    });
    assert_eq!(sensed.collect::<Vec<_>>(), [(true, coin, walker), (false, coin, walker)]);
}

#[test]
fn without_gravity_it_slides_along_walls_in_any_direction() {
    let mut stage = Stage::with_floor();
    let walker = stage.character(0.0, 2.0);
    stage.add(walker, Character { velocity: v(3.0, -3.0), gravity_scale: 0.0, ..Character::default() });
    stage.run(60);
    assert_at(stage.at(walker), v(3.0, 1.01), 0.02);
    assert!(!stage.get::<Character>(walker).on_ground);
}

#[test]
fn its_weight_stretches_the_spring_of_the_raft_that_it_stands_on() {
    let mut stage = Stage::new();
    let (hook, raft) = (stage.world.spawn((Transform::IDENTITY,)), stage.body(0.0, -3.0, block(4.0, 1.0)));
    stage.add(
        raft,
        RigidBody { mass: 20.0, gravity_scale: 0.0, lock_rotation: NO_TURNING, ..RigidBody::default() },
    );
    stage.add(raft, Joint::new(JointKind::Spring { length: 3.0, stiffness: 400.0, damping: 200.0 }, hook));
    let rider = stage.character(0.0, -1.49);
    stage.edit::<Character>(rider).weight = 200.0;
    stage.run(2);
    assert_eq!(walk(&mut stage, rider, 0.0, 240), 240);
    assert_near(stage.at(raft).y, -3.5, 0.01);
    assert_near(stage.at(rider).y, -1.99, 0.02);
}

#[test]
fn it_crosses_tiles_and_pieced_ground_at_its_pace_in_any_shape() {
    let grounds: [fn(&mut Stage); 3] = [
        |stage| (0..30).for_each(|x| _ = stage.fixed(x as f32 + 0.5, -0.5, block(1.0, 1.0))),
        |stage| _ = stage.fixed(0.0, 0.0, pieced_ground(30)),
        |stage| _ = stage.fixed(15.0, 0.0, height_field(&[0.0; 31], 30.0)),
    ];
    for (index, lay_ground) in grounds.into_iter().enumerate() {
        for shape in [Shape::Capsule { radius: 0.5, height: 2.0 }, block(0.8, 2.0)] {
            let mut stage = Stage::new();
            lay_ground(&mut stage);
            let walker = stage.character(1.0, 1.01);
            stage.edit::<Collider>(walker).shape = shape.clone();
            stage.run(2);
            assert_eq!(walk(&mut stage, walker, 5.0, 300), 300, "{index} {shape:?}");
            assert_at(stage.at(walker), v(26.0, 1.01), 0.03);
        }
    }
}

#[test]
fn a_turning_platform_swings_it_and_an_animated_one_carries_it() {
    let mut stage = Stage::new();
    let (plank, rider) = (stage.body(0.0, -0.5, block(10.0, 1.0)), stage.character(4.0, 1.01));
    stage.add(plank, RigidBody::new(BodyKind::Animated));
    stage.run(2);
    for step in 1..=60 {
        let share = step as f32 / 60.0;
        *stage.edit(plank) = Transform::from_xyz(3.0 * share, -0.5, 0.0).with_rotation(degrees(10.0 * share));
        assert_eq!(walk(&mut stage, rider, 0.0, 1), 1);
    }
    let foot = flat(degrees(10.0) * vec3(4.0, 0.5, 0.0)) + v(3.0, -0.5);
    assert_at(stage.at(rider), foot + v(0.0, 1.01), 0.1);
}

#[test]
fn it_is_put_outside_a_wall_that_it_starts_in_and_cannot_outrun_a_thin_one() {
    let mut stage = Stage::with_floor();
    stage.fixed(-1.0, 2.0, block(2.0, 4.0));
    stage.fixed(30.0, 2.0, Shape::Box { size: flat(vec3(0.02, 4.0, 4.0)) });
    let walker = stage.character(0.2, 0.9);
    stage.run(5);
    assert_at(stage.at(walker), v(0.51, 1.01), 0.02);
    walk(&mut stage, walker, 200.0, 30);
    assert_at(stage.at(walker), v(29.48, 1.01), 0.02);
}
