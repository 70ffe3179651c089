use wigeon_physics::JointKind;

use super::*;

/// Spoils a body called `duck` that lies on a ball, before the first step and then in play.
#[track_caller]
fn assert_fault(field: &str, spoil: impl Fn(&mut Stage, Entity)) {
    for steps_before in [0, 20] {
        let mut stage = Stage::with_floor();
        let (bystander, duck) =
            (stage.body(0.0, 0.5, block(1.0, 1.0)), stage.body(0.0, 1.5, block(1.0, 1.0)));
        stage.world.set_name(duck, "duck");
        stage.run(steps_before);
        spoil(&mut stage, duck);
        let mut errors = stage.errors_after(5);
        stage.edit::<Collider>(duck).friction = 0.7;
        stage.edit::<RigidBody>(duck).damping = 0.1;
        errors.extend(stage.errors_after(30));
        let wanted = format!("entity `duck`: {}", field.replace('#', SUFFIX));
        assert!(errors.len() == 1 && errors[0].starts_with(&wanted), "{wanted}: {errors:?}");
        assert_at(stage.at(bystander), v(0.0, 0.5), 0.01);
    }
}

#[test]
fn a_bad_size_is_reported_once_and_harms_nothing_else() {
    for bad in [0.0, -1.0, f32::NAN, f32::INFINITY, 1e30] {
        assert_fault("Collider#.shape.box.size", |stage, duck| {
            stage.edit::<Collider>(duck).shape = block(1.0, bad)
        });
        let capsule = Shape::Capsule { radius: bad, height: 1.0 };
        assert_fault("Collider#.shape.capsule.radius", |stage, duck| {
            stage.edit::<Collider>(duck).shape = capsule.clone()
        });
    }
}

#[test]
fn so_is_a_bad_mass_velocity_or_transform() {
    for bad in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert_fault("RigidBody#.mass", |stage, duck| stage.edit::<RigidBody>(duck).mass = bad);
    }
    for bad in [f32::NAN, f32::NEG_INFINITY, 1e30] {
        assert_fault("RigidBody#.velocity", |stage, duck| stage.edit::<RigidBody>(duck).velocity.x = bad);
        assert_fault("RigidBody#.angular_velocity", |stage, duck| {
            stage.edit::<RigidBody>(duck).angular_velocity = about_z(bad)
        });
        assert_fault("Transform.position", |stage, duck| stage.edit::<Transform>(duck).position.x = bad);
        assert_fault("Transform.scale", |stage, duck| stage.edit::<Transform>(duck).scale.y = bad);
        assert_fault("Character#.velocity", |stage, duck| {
            stage.add(duck, Character { velocity: v(bad, 0.0), ..Character::default() })
        });
    }
    assert_fault("Transform.rotation", |stage, duck| stage.edit::<Transform>(duck).rotation = Quat::NAN);
}

#[test]
fn so_is_a_degenerate_shape() {
    let hull = |points: &[Vector]| Shape::ConvexHull { points: points.into() };
    let shapes = [
        ("convex_hull.points", hull(&[])),
        ("convex_hull.points", hull(&[v(1.0, 1.0); 5])),
        ("convex_hull.points", hull(&[v(0.0, 0.0), v(0.1, 0.3), v(0.2, 0.6), v(0.7, 2.1)])),
        ("convex_hull.points[1]", hull(&[v(0.0, 0.0), v(f32::NAN, 0.0)])),
        ("polyline.points", polyline(vec![v(1.0, 1.0); 2])),
        ("mesh.triangles", Shape::Mesh { points: vec![v(0.0, 0.0)], triangles: vec![[0, 1, 2]] }),
        ("mesh.triangles", Shape::Mesh { points: vec![v(0.0, 0.0)], triangles: vec![[0, 0, 0]] }),
        ("height_field.heights", height_field(&[1.0], 1.0)),
    ];
    for (field, shape) in shapes {
        assert_fault(&format!("Collider#.shape.{field}"), |stage, duck| {
            stage.edit::<Collider>(duck).shape = shape.clone()
        });
    }
}

#[test]
fn so_is_an_unknown_layer_or_a_character_without_a_shape() {
    assert_fault("Collider#.layer: unknown layer `green`", |stage, duck| {
        stage.edit::<Collider>(duck).layer = "green".into()
    });
    assert_fault("Character#: it has no shape", |stage, duck| {
        stage.edit::<Collider>(duck).sensor = true;
        stage.add(duck, Character::default());
    });
}

#[test]
fn so_is_a_joint_that_cannot_be_made() {
    let hinge = Joint::new(JointKind::Hinge, None);
    assert_fault("Joint#.to: that entity does not exist", |stage, duck| {
        let gone = stage.body(9.0, 9.0, ball(1.0));
        stage.add(duck, Joint::new(JointKind::Hinge, gone));
        stage.run(1);
        stage.world.despawn(gone);
    });
    assert_fault("Joint#.to: both ends", |stage, duck| stage.add(duck, Joint::new(JointKind::Hinge, duck)));
    assert_fault("Joint#.limits", |stage, duck| {
        stage.add(duck, Joint { limits: Some([1.0, -1.0]), ..hinge.clone() })
    });
    assert_fault("Joint#.axis", |stage, duck| {
        stage.add(duck, Joint { axis: Some(Vector::ZERO), ..hinge.clone() })
    });
    assert_fault("Joint#.kind.rope.length", |stage, duck| {
        stage.add(duck, Joint::new(JointKind::Rope { length: -1.0 }, None));
    });
}

#[test]
fn the_error_gives_numbers_as_they_were_written() {
    let wanted = "RigidBody#.mass: -0.1 is out of range; use a number from 0.0001 to 1000000000";
    assert_fault(wanted, |stage, duck| stage.edit::<RigidBody>(duck).mass = -0.1);
}

#[test]
fn a_faulty_body_stands_still_and_goes_on_once_mended() {
    let mut stage = Stage::new();
    let duck = stage.body(0.0, 0.0, ball(0.5));
    stage.edit::<RigidBody>(duck).mass = 0.0;
    assert_eq!((stage.errors_after(30).len(), stage.at(duck)), (1, Vector::ZERO));
    stage.edit::<RigidBody>(duck).mass = 1.0;
    stage.run(60);
    assert_near(stage.velocity(duck).y, -G, 1e-3);
}

#[test]
fn extreme_but_lawful_numbers_leave_every_body_finite() {
    let mut stage = Stage::with_floor();
    let mut bodies = Vec::new();
    for (index, size) in [1e-4, 1.0, 1e6].into_iter().enumerate() {
        for (mass, speed) in [(1e-4, 1e9), (1e9, -1e9), (1e9, 0.0)] {
            let body =
                stage.body(index as f32, 1.0, if speed > 0.0 { ball(size) } else { block(size, size) });
            stage.add(
                body,
                RigidBody {
                    mass,
                    velocity: v(speed, speed),
                    angular_velocity: about_z(speed),
                    ..RigidBody::default()
                },
            );
            bodies.push(body);
        }
    }
    stage.errors_after(30);
    assert!(bodies.iter().all(|&body| stage.at(body).is_finite() && stage.velocity(body).is_finite()));
}
