use wigeon_physics::{ContactEnter, Touch};

use super::*;

pub(super) fn summary(log: &[PhysicsEvent]) -> Vec<(&'static str, Entity, Entity)> {
    let line = |name, touch: &Touch| (name, touch.collider, touch.other);
    let lines = log.iter().map(|event| match event {
        PhysicsEvent::ContactEnter(touch) => line("contact enter", touch),
        PhysicsEvent::ContactExit(touch) => line("contact exit", touch),
        PhysicsEvent::SensorEnter(touch) => line("sensor enter", touch),
        PhysicsEvent::SensorExit(touch) => line("sensor exit", touch),
        PhysicsEvent::JointBreak(broken) => ("joint break", broken.joint, broken.to),
    });
    lines.collect()
}

#[test]
fn a_landing_says_where_which_way_and_how_hard() {
    let mut stage = Stage::with_floor();
    let stone = stage.body(3.0, 2.5, ball(0.5));
    stage.run(120);
    let [PhysicsEvent::ContactEnter(touch)] = stage.log[..] else { panic!("{:?}", stage.log) };
    let touch = touch.seen_by(stone).unwrap();
    assert_eq!(touch.other, stage.floor());
    assert_at(flat(touch.point), v(3.0, 0.0), 0.01);
    assert_at(flat(touch.normal), v(0.0, 1.0), 1e-4);
    assert_near(touch.speed, (2.0 * G * 2.0).sqrt(), 0.2);
}

#[test]
fn a_sensor_tells_of_what_falls_through_it_however_fast() {
    for speed in [0.0, 150.0] {
        let mut stage = Stage::new();
        let (stone, gate) = (stage.body(0.0, 1.2, ball(0.1)), stage.fixed(0.0, 0.0, block(2.0, 0.2)));
        stage.edit::<Collider>(gate).sensor = true;
        stage.edit::<RigidBody>(stone).velocity.y = -speed;
        stage.run(60);
        assert_eq!(summary(&stage.log), [("sensor enter", gate, stone), ("sensor exit", gate, stone)]);
        assert_near(stage.velocity(stone).y, -speed - G, 0.01);
    }
}

#[test]
fn a_sensor_and_an_overlap_find_every_kind_of_ground() {
    for shape in [height_field(&[0.0; 3], 10.0), mesh_ground(), pieced_ground(5), block(10.0, 0.1)] {
        let mut stage = Stage::weightless();
        let (ground, feeler) = (stage.fixed(0.0, 0.0, shape), stage.body(2.0, 0.3, ball(0.5)));
        stage.edit::<Collider>(feeler).sensor = true;
        stage.run(1);
        assert_eq!(summary(&stage.log), [("sensor enter", feeler, ground)]);
        let found = stage.ask().overlap(&block(1.0, 1.0), v(2.0, 0.3), about_z(0.0), &QueryFilter::default());
        assert_eq!(found.unwrap(), [ground]);
    }
}

#[test]
fn events_come_exits_first_and_then_by_entity_wherever_things_are() {
    let mut stage = Stage::with_floor();
    let floor = stage.floor();
    let old = stage.body(-20.0, 0.5, ball(0.5));
    stage.run(5);
    let stones = [9.0, -3.0, 6.0, 0.0, -9.0].map(|x| stage.body(x, 0.5, ball(0.5)));
    stage.world.despawn(old);
    stage.run(1);
    let mut wanted = vec![("contact exit", floor, old)];
    wanted.extend(stones.map(|stone| ("contact enter", floor, stone)));
    assert_eq!(summary(stage.physics.events()), wanted);
    stage.step_by(0.0);
    assert_eq!(stage.physics.events(), []);
}

#[test]
fn edits_and_sleep_do_not_end_a_touch() {
    let mut stage = Stage::with_floor();
    let (floor, stone, zone) =
        (stage.floor(), stage.body(0.0, 0.5, ball(0.5)), stage.fixed(0.0, 1.0, ball(2.0)));
    stage.edit::<Collider>(zone).sensor = true;
    stage.run(90);
    stage.edit::<Collider>(floor).friction = 0.9;
    stage.edit::<Collider>(zone).shape = ball(3.0);
    stage.run(90);
    stage.edit::<Collider>(stone).bounce = 0.1;
    stage.run(5);
    let told =
        [("contact enter", floor, stone), ("sensor enter", zone, floor), ("sensor enter", zone, stone)];
    assert_eq!(summary(&stage.log), told);
    assert_eq!(stage.ask().touching(stone), [floor, zone]);
}

#[test]
fn scripts_of_both_colliders_and_of_their_bodies_are_told_from_their_own_side() {
    let mut stage = Stage::with_floor();
    let (floor, cart) = (stage.floor(), stage.world.spawn((Transform::IDENTITY, RigidBody::default())));
    let wheel = stage.child(cart, 0.0, 0.5, ball(0.5));
    stage.run(2);
    let told: Vec<_> = std::iter::from_fn(|| stage.sent.take())
        .map(|(entity, event)| {
            let ContactEnter(touch) = *event.downcast_ref().unwrap();
            (entity, touch.other, touch.other_body, touch.normal.y.round())
        })
        .collect();
    assert_eq!(told, [(floor, wheel, cart, -1.0), (wheel, floor, floor, 1.0), (cart, floor, floor, 1.0)]);
}

#[test]
fn a_sensor_with_no_body_tells_of_the_static_things_that_it_is_moved_through() {
    let mut stage = Stage::new();
    let [feeler, coin, wall] = [-3.0, 0.0, 3.0].map(|x| stage.fixed(x, 0.0, ball(0.5)));
    stage.fixed(3.0, 0.9, ball(0.45));
    for sensor in [feeler, coin] {
        stage.edit::<Collider>(sensor).sensor = true;
    }
    stage.edit::<Transform>(feeler).position.y = -0.5;
    for _ in 0..90 {
        stage.edit::<Transform>(feeler).position.x += 0.1;
        stage.run(1);
    }
    let passing = |other| [("sensor enter", feeler, other), ("sensor exit", feeler, other)];
    assert_eq!(summary(&stage.log), [passing(coin), passing(wall)].concat());
}
