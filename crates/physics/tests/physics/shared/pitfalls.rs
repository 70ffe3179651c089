use super::events::summary;
use super::*;

#[test]
fn scaling_a_body_scales_the_offsets_of_its_children() {
    let mut stage = Stage::weightless();
    let body = stage.world.spawn((Transform::IDENTITY, RigidBody::default()));
    let child = stage.child(body, 1.0, 0.0, ball(0.25));
    stage.run(1);
    stage.edit::<Transform>(body).scale = Vec3::splat(2.0);
    stage.run(1);
    assert_eq!((stage.top_at(1.0), stage.top_at(2.0)), (None, Some((child, 0.5))));
}

#[test]
fn a_collider_follows_an_ancestor_that_moves_or_turns() {
    for kind in [None, Some(BodyKind::Static), Some(BodyKind::Animated), Some(BodyKind::Dynamic)] {
        let mut stage = Stage::weightless();
        let [top, middle] = [(); 2].map(|()| stage.world.spawn((Transform::IDENTITY,)));
        stage.world.set_parent(middle, Some(top)).unwrap();
        let leaf = stage.child(middle, 0.0, 2.0, ball(0.5));
        kind.inspect(|&kind| stage.add(middle, RigidBody::new(kind)));
        stage.run(60);
        *stage.edit(top) = Transform::from_xyz(5.0, 0.0, 0.0).with_rotation(degrees(-90.0));
        stage.run(1);
        assert_eq!([0.0, 7.0].map(|x| stage.top_at(x).map(|hit| hit.0)), [None, Some(leaf)], "{kind:?}");
    }
}

#[test]
fn a_moving_body_is_drawn_between_steps_but_a_spawn_or_teleport_is_not() {
    let mut stage = Stage::weightless();
    let drawn = |stage: &Stage, entity| flat(stage.world.poses().position(entity, 0.5));
    let step_after = |stage: &mut Stage, act: &mut dyn FnMut(&mut Stage)| {
        stage.world.begin_step();
        act(stage);
        stage.physics.step(&mut stage.world, &mut stage.sent, STEP);
        stage.world.update_poses();
    };
    let (mut puck, mut rider) = (Entity::NONE, Entity::NONE);
    step_after(&mut stage, &mut |stage| {
        puck = stage.body(50.0, 0.0, ball(0.5));
        rider = stage.child(puck, 0.0, 1.0, ball(0.1));
        stage.edit::<RigidBody>(puck).velocity = v(6.0, 0.0);
    });
    assert_at(drawn(&stage, puck), v(50.1, 0.0), 1e-3);
    step_after(&mut stage, &mut |_| {});
    assert_at(drawn(&stage, puck), v(50.15, 0.0), 1e-3);
    step_after(&mut stage, &mut |stage| stage.edit::<Transform>(puck).position.x = -50.0);
    assert_at(drawn(&stage, puck), v(-49.9, 0.0), 1e-3);
    assert_at(drawn(&stage, rider), v(-49.9, 1.0), 1e-3);
    assert_eq!(stage.velocity(puck), v(6.0, 0.0));
}

#[test]
fn a_body_at_200_metres_a_second_stops_at_a_thin_wall() {
    for continuous in [false, true] {
        let mut stage = Stage::weightless();
        stage.fixed(10.0, 0.0, Shape::Box { size: flat(vec3(0.02, 5.0, 5.0)) });
        let bullet = stage.body(0.0, 0.0, ball(0.05));
        stage.add(bullet, RigidBody { velocity: v(200.0, 0.0), continuous, ..RigidBody::default() });
        stage.run(30);
        assert_near(stage.at(bullet).x, 9.9, 0.1);
    }
}

#[test]
fn a_continuous_body_at_200_metres_a_second_hits_an_oncoming_one_but_not_a_near_miss() {
    for (speed, continuous) in [(0.0, false), (0.0, true), (200.0, false), (200.0, true)] {
        for (distance, beside) in [(5.0, 0.0), (21.0, 0.0), (23.5, 0.0), (21.0, 0.25)] {
            let mut stage = Stage::weightless();
            let (bullet, target) = (stage.body(0.0, 0.0, ball(0.1)), stage.body(distance, beside, ball(0.1)));
            stage
                .add(bullet, RigidBody { velocity: v(200.0, 0.0), continuous: true, ..RigidBody::default() });
            stage.add(target, RigidBody { velocity: v(-speed, 0.0), continuous, ..RigidBody::default() });
            stage.run(15);
            let wanted = if beside == 0.0 { (200.0 - speed) / 2.0 } else { 200.0 };
            let found = stage.velocity(bullet);
            assert!(
                found.abs_diff_eq(v(wanted, 0.0), 2.0),
                "{speed} {continuous} {distance} {beside}: {found}"
            );
        }
    }
}

fn assert_crosses_smoothly(lay_ground: impl Fn(&mut Stage)) {
    for (shape, speed) in [
        (block(0.9, 0.9), 10.0),
        (block(0.9, 0.9), 2.9),
        (block(0.9, 0.9), 35.0),
        (ball(0.45), 10.0),
        (ball(0.45), 35.0),
    ] {
        let mut stage = Stage::new();
        lay_ground(&mut stage);
        let slider = stage.body(0.5, 0.45, shape.clone());
        stage.edit::<Collider>(slider).friction = 0.0;
        stage.edit::<RigidBody>(slider).velocity = v(speed, 0.0);
        while stage.world.pose(slider).unwrap().translation().x < 99.0 {
            stage.run(1);
            let (at, velocity) = (stage.at(slider), stage.velocity(slider));
            assert!(
                velocity.abs_diff_eq(v(speed, 0.0), 0.05) && (at.y - 0.45).abs() < 0.005,
                "{shape:?} {speed}: {velocity} at {at}"
            );
        }
        assert_near(
            stage.at(slider).x,
            0.5 + speed * STEP * ((98.5 / speed / STEP).ceil()),
            speed * STEP * 1.1,
        );
    }
}

#[test]
fn a_frictionless_body_crosses_100_pieces_of_one_collider_without_slowing_or_hopping() {
    assert_crosses_smoothly(|stage| _ = stage.fixed(0.0, 0.0, pieced_ground(101)));
    assert_crosses_smoothly(|stage| _ = stage.fixed(50.0, 0.0, height_field(&[0.0; 103], 102.0)));
}

#[test]
fn a_frictionless_body_crosses_100_separate_tiles_without_slowing_or_hopping() {
    assert_crosses_smoothly(|stage| {
        (0..101).for_each(|x| _ = stage.fixed(x as f32 + 0.5, -0.5, block(1.0, 1.0)))
    });
}

#[test]
fn nor_does_it_on_tiles_that_were_laid_one_by_one_or_moved_into_line() {
    assert_crosses_smoothly(|stage| {
        for x in 0..21 {
            let tile = stage.fixed(x as f32 * 5.0 + 2.5, -0.5 - (x % 2) as f32 * 9.0, block(5.0, 1.0));
            stage.run(1);
            stage.edit::<Transform>(tile).position.y = -0.5;
        }
    });
}

#[test]
fn a_tile_that_stands_proud_is_still_a_wall() {
    for speed in [2.0, 30.0] {
        let mut stage = Stage::with_floor();
        stage.fixed(3.0, -0.47, block(1.0, 1.0));
        stage.fixed(4.0, -0.47, block(1.0, 1.0));
        let slider = stage.body(0.0, 0.5, block(1.0, 1.0));
        stage.edit::<Collider>(slider).friction = 0.0;
        stage.add(
            slider,
            RigidBody { velocity: v(speed, 0.0), lock_rotation: NO_TURNING, ..RigidBody::default() },
        );
        stage.run(90);
        assert!(stage.at(slider).x < 2.01, "{speed}: {}", stage.at(slider));
    }
}

#[test]
fn a_despawn_gives_the_survivor_one_exit_that_names_it_even_if_its_slot_is_reused() {
    for (sensor, kind) in [(false, "contact"), (true, "sensor")] {
        let mut stage = Stage::with_floor();
        let (floor, old) = (stage.floor(), stage.body(0.0, 0.4, ball(0.5)));
        stage.edit::<Collider>(floor).sensor = sensor;
        stage.run(3);
        stage.log.clear();
        stage.world.despawn(old);
        let new = stage.body(0.0, 0.4, ball(0.5));
        assert_eq!(new.index(), old.index());
        stage.top_at(0.0);
        stage.run(3);
        assert_eq!(
            summary(&stage.log),
            [(&*format!("{kind} exit"), floor, old), (&*format!("{kind} enter"), floor, new)]
        );
    }
}

#[test]
fn a_ray_finds_what_was_just_spawned_moved_or_despawned() {
    let mut stage = Stage::new();
    let (wall, stone) = (stage.fixed(0.0, 0.0, block(1.0, 2.0)), stage.body(5.0, 0.0, ball(0.5)));
    assert_eq!([0.0, 5.0].map(|x| stage.top_at(x)), [Some((wall, 1.0)), Some((stone, 0.5))]);
    stage.run(3);
    stage.world.despawn(wall);
    stage.edit::<Transform>(stone).position = vec3(9.0, 1.0, 0.0);
    assert_eq!([0.0, 5.0, 9.0].map(|x| stage.top_at(x)), [None, None, Some((stone, 1.5))]);
}

#[test]
fn a_sleeper_falls_when_its_ground_is_resized_moved_or_erased() {
    let changes: [fn(&mut Stage, Entity); 5] = [
        |stage, floor| stage.edit::<Collider>(floor).shape = block(1.0, 1.0),
        |stage, floor| stage.edit::<Transform>(floor).scale.x = 0.01,
        |stage, floor| stage.edit::<Transform>(floor).position.x = 500.0,
        |stage, floor| stage.world.set_enabled(floor, false),
        |stage, floor| _ = stage.world.despawn(floor),
    ];
    for change in changes {
        let mut stage = Stage::with_floor();
        let (floor, stack) = (stage.floor(), [0.5, 1.5].map(|y| stage.body(5.0, y, block(1.0, 1.0))));
        stage.run(90);
        assert!(stage.ask().is_sleeping(stack[1]));
        change(&mut stage, floor);
        stage.run(60);
        assert!(stack.iter().all(|&body| stage.at(body).y < -3.0));
    }
}
