use wigeon_physics::{JointKind, Motor};

use super::*;

/// A bar 2 m long from the origin along X, joined to the world at the origin.
fn bar(stage: &mut Stage, kind: JointKind) -> Entity {
    let bar = stage.body(1.0, 0.0, block(2.0, 0.2));
    stage.add(bar, Joint { anchor: v(-1.0, 0.0), ..Joint::new(kind, None) });
    bar
}

#[test]
fn a_fixed_joint_holds_two_bodies_as_they_were_placed() {
    let mut stage = Stage::weightless();
    let (hub, arm) = (stage.body(0.0, 0.0, ball(0.5)), stage.body(2.0, 0.0, block(1.0, 1.0)));
    stage.edit::<Transform>(arm).rotation = degrees(30.0);
    stage.add(hub, RigidBody { angular_velocity: about_z(90.0), ..RigidBody::new(BodyKind::Kinematic) });
    stage.add(arm, Joint::new(JointKind::Fixed, hub));
    stage.run(60);
    assert_at(stage.at(arm), v(0.0, 2.0), 0.02);
    assert_near(stage.angle(arm), 120.0, 0.5);
}

#[test]
fn a_hinge_stops_at_its_limit_and_an_edit_moves_the_limit() {
    let mut stage = Stage::new();
    let bar = bar(&mut stage, JointKind::Hinge);
    for least in [-30.0, -60.0] {
        stage.edit::<Joint>(bar).limits = Some([least, 10.0]);
        stage.run(120);
        assert_near(stage.angle(bar), least, 0.5);
    }
}

#[test]
fn a_motor_keeps_a_speed_or_holds_a_target_within_its_strength() {
    let mut stage = Stage::new();
    let bar = bar(&mut stage, JointKind::Hinge);
    stage.edit::<Joint>(bar).motor = Some(Motor { speed: 45.0, ..Motor::default() });
    stage.edit::<RigidBody>(bar).gravity_scale = 0.0;
    stage.run(60);
    assert_near(stage.angle(bar), 45.0, 1.0);
    stage.edit::<RigidBody>(bar).gravity_scale = 1.0;
    stage.run(30);
    assert_near(stage.angle(bar), 67.5, 3.0);
    stage.edit::<Joint>(bar).motor = Some(Motor { target: Some(20.0), ..Motor::default() });
    stage.run(60);
    assert_near(stage.angle(bar), 20.0, 1.5);
    // Its weight turns it with nearly 10 N·m.
    stage.edit::<Joint>(bar).motor = Some(Motor { speed: 45.0, target: None, max_force: 5.0 });
    stage.run(40);
    assert!(stage.angle(bar) < 0.0);
}

#[test]
fn a_slider_runs_along_its_axis_to_its_limit_and_its_motor_brings_it_back() {
    let mut stage = Stage::new();
    let bead = stage.body(0.0, 0.0, block(1.0, 1.0));
    let slider = Joint::new(JointKind::Slider, None);
    stage.add(bead, Joint { axis: Some(v(3.0, 4.0)), limits: Some([-5.0, 0.0]), ..slider });
    stage.run(120);
    assert_at(stage.at(bead), v(-3.0, -4.0), 0.01);
    stage.edit::<Joint>(bead).motor = Some(Motor { speed: 2.5, ..Motor::default() });
    stage.run(60);
    assert_at(stage.at(bead), v(-1.5, -2.0), 0.02);
}

#[test]
fn a_rope_is_slack_until_it_is_taut_and_follows_the_entity_that_it_hangs_from() {
    let mut stage = Stage::new();
    let (hook, load) = (stage.world.spawn((Transform::IDENTITY,)), stage.body(0.0, -1.0, ball(0.2)));
    stage.add(load, Joint::new(JointKind::Rope { length: 3.0 }, hook));
    stage.run(30);
    assert_near(stage.velocity(load).y, -G / 2.0, 0.01);
    stage.run(120);
    assert_at(stage.at(load), v(0.0, -3.0), 0.01);
    stage.edit::<Transform>(hook).position.y = 0.1;
    stage.run(120);
    assert_at(stage.at(load), v(0.0, -2.9), 0.01);
}

#[test]
fn a_joint_breaks_only_past_its_force_and_says_so_once() {
    let rope = JointKind::Rope { length: 0.001 };
    for kind in [JointKind::Fixed, JointKind::Hinge, rope] {
        let mut stage = Stage::new();
        let load = stage.body(0.0, 0.0, ball(0.5));
        stage.edit::<RigidBody>(load).mass = 10.0;
        stage.add(load, Joint::new(kind, None));
        stage.run(10);
        stage.edit::<Joint>(load).break_force = Some(103.0);
        stage.run(60);
        assert_eq!(stage.log, [], "{kind:?}");
        stage.edit::<Joint>(load).break_force = Some(93.0);
        stage.run(60);
        let [PhysicsEvent::JointBreak(broken)] = stage.log[..] else { panic!("{:?}", stage.log) };
        assert_near(broken.force, 10.0 * G, 5.0);
        assert!(broken.joint == load && !stage.world.has::<Joint>(load) && stage.at(load).y < -3.0);
    }
}

#[test]
fn a_level_bar_loads_its_joint_with_its_weight_and_that_times_its_arm() {
    let at_limit = Joint { limits: Some([0.0, 10.0]), ..Joint::new(JointKind::Hinge, None) };
    let braked = Joint { motor: Some(Motor::default()), ..Joint::new(JointKind::Hinge, None) };
    for joint in [Joint::default(), Joint::new(JointKind::Slider, None), at_limit, braked] {
        for (force, torque) in [(1.05, 1.05), (0.95, 1.05), (1.05, 0.95)] {
            // Enough of them for Rapier to solve them in batches.
            let mut stage = Stage::new();
            let bars: [_; 80] = std::array::from_fn(|y| stage.body(2.0, y as f32, block(2.0, 0.2)));
            for bar in bars {
                stage.edit::<RigidBody>(bar).can_sleep = false;
                stage.add(bar, Joint { anchor: v(-2.0, 0.0), break_force: Some(1e6), ..joint.clone() });
                // With a second joint, only the solver's own impulses can tell the load.
                let eye = stage
                    .world
                    .spawn((Transform::IDENTITY, Joint::new(JointKind::Rope { length: 9.0 }, None)));
                stage.world.set_parent_keeping_local(eye, Some(bar)).unwrap();
            }
            stage.run(30);
            for bar in bars {
                let joint = stage.edit::<Joint>(bar);
                (joint.break_force, joint.break_torque) = (Some(force * G), Some(torque * 2.0 * G));
            }
            stage.run(1);
            assert_eq!(stage.log.len(), if force == torque { 0 } else { 80 }, "{joint:?} {force} {torque}");
        }
    }
}

#[test]
fn a_blow_or_a_jerk_breaks_a_joint_whenever_in_the_step_it_comes() {
    for delay in [0.0, 0.025, 0.05, 0.075] {
        // Stopping 1 kg at 6 m/s takes 360 N in one step, or half of that in each of two.
        for (strength, breaks) in [(150.0, true), (2000.0, false)] {
            let mut stage = Stage::weightless();
            let (post, stone) = (stage.body(2.0 + delay, 0.0, ball(0.5)), stage.body(0.0, 0.0, ball(0.5)));
            let dog = stage.body(0.0, 9.0, ball(0.5));
            for (held, kind) in [(post, JointKind::Fixed), (dog, JointKind::Rope { length: 1.0 + delay })] {
                stage.add(held, Joint { break_force: Some(strength), ..Joint::new(kind, None) });
            }
            [stone, dog]
                .into_iter()
                .for_each(|runner| stage.edit::<RigidBody>(runner).velocity = v(6.0, 0.0));
            stage.run(30);
            assert_eq!([post, dog].map(|held| !stage.world.has::<Joint>(held)), [breaks; 2], "{delay}");
        }
    }
}

#[test]
fn nothing_that_happens_to_a_body_breaks_its_slack_rope() {
    let mut stage = Stage::with_floor();
    let (toy, other) = (stage.body(0.0, 3.0, block(1.0, 1.0)), stage.body(3.0, 0.5, block(1.0, 1.0)));
    stage.add(toy, RigidBody { velocity: v(3.0, 0.0), damping: 0.3, ..RigidBody::default() });
    stage.add(toy, Joint { break_force: Some(2.0), ..Joint::new(JointKind::Rope { length: 50.0 }, None) });
    stage.edit::<Collider>(toy).bounce = 0.6;
    stage.run(300);
    stage.edit::<RigidBody>(other).velocity = (stage.at(toy) - stage.at(other)) * 5.0;
    stage.run(60);
    stage.physics.apply_force(&mut stage.world, toy, v(100.0, 300.0), None).unwrap();
    stage.run(60);
    assert!(stage.world.has::<Joint>(toy), "{:?}", stage.log);
}

#[test]
fn a_chain_bears_a_heavy_load_without_stretching() {
    let mut stage = Stage::new();
    let mut last = None;
    for index in 0..10 {
        let link = stage.body(0.0, -0.5 - index as f32, block(0.2, 0.9));
        stage.add(link, Joint { anchor: v(0.0, 0.5), ..Joint::new(JointKind::Hinge, last) });
        last = Some(link);
    }
    let load = last.unwrap();
    stage.add(load, RigidBody { mass: 20.0, velocity: v(3.0, 0.0), ..RigidBody::default() });
    for _ in 0..20 {
        stage.run(30);
        assert_near(stage.at(load).length(), 9.5, 0.1);
    }
}

#[test]
fn joined_things_collide_only_if_the_joint_says_so() {
    for has_body in [false, true] {
        let mut stage = Stage::with_floor();
        let (floor, load) = (stage.floor(), stage.body(0.0, 0.5, ball(0.5)));
        if has_body {
            stage.add(floor, RigidBody::new(BodyKind::Static));
        }
        stage.add(load, Joint { collide: true, ..Joint::new(JointKind::Rope { length: 3.0 }, floor) });
        stage.run(60);
        assert_near(stage.at(load).y, 0.5, 0.01);
        stage.edit::<Joint>(load).collide = false;
        stage.run(120);
        assert_near(stage.at(load).y, -3.5, 0.01);
    }
}

#[test]
fn joints_on_children_all_hold_the_body_and_scale_with_it() {
    let mut stage = Stage::new();
    let plank = stage.body(0.0, 0.0, block(2.0, 0.1));
    stage.edit::<Transform>(plank).scale = Vec3::splat(2.0);
    for x in [-1.0, 1.0] {
        let (hook, eye) = (
            stage.world.spawn((Transform::from_xyz(2.0 * x, 0.5, 0.0),)),
            stage.world.spawn((Transform::from_xyz(x, 0.0, 0.0),)),
        );
        stage.world.set_parent_keeping_local(eye, Some(plank)).unwrap();
        stage.add(eye, Joint::new(JointKind::Rope { length: 1.5 }, hook));
    }
    stage.run(120);
    assert_at(stage.at(plank), v(0.0, -1.0), 0.01);
    assert_eq!(stage.physics.census().joints, 2);
}

#[test]
fn a_joint_made_afresh_in_mid_swing_keeps_its_rest() {
    let mut stage = Stage::new();
    let bar = bar(&mut stage, JointKind::Hinge);
    stage.edit::<Joint>(bar).limits = Some([-45.0, 0.0]);
    stage.run(20);
    stage.physics.restore(&[]).unwrap();
    stage.run(120);
    assert_near(stage.angle(bar), -45.0, 0.5);
}
