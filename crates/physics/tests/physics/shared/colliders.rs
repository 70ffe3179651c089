use wigeon_physics::{DebugLine, JointKind};

use super::*;

#[test]
fn every_solid_shape_comes_to_rest_on_every_ground() {
    let square = prism(&[[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5], [0.0, 0.1]]);
    let solids = [block(1.0, 1.0), ball(0.5), Shape::Capsule { radius: 0.4, height: 1.0 }, square];
    for ground in [height_field(&[0.0; 11], 10.0), mesh_ground(), pieced_ground(5)] {
        for solid in &solids {
            let mut stage = Stage::new();
            stage.fixed(0.0, 0.0, ground.clone());
            let body = stage.body(2.3, 1.0, solid.clone());
            stage.edit::<RigidBody>(body).lock_rotation = NO_TURNING;
            stage.run(60);
            assert_at(stage.at(body), v(2.3, 0.5), 0.01);
        }
    }
}

#[test]
fn a_polyline_and_a_height_field_are_where_their_numbers_say() {
    let mut stage = Stage::new();
    stage.fixed(0.0, 1.0, height_field(&[0.0, 2.0, 1.0], 4.0));
    assert_near(stage.top_at(-1.0).unwrap().1, 2.0, 1e-4);
    assert_near(stage.top_at(1.0).unwrap().1, 2.5, 1e-4);

    let wire = stage.fixed(10.0, 0.0, polyline(vec![v(-1.0, 0.0), v(1.0, 0.0), v(1.0, 0.0), v(1.0, 3.0)]));
    let hit = stage.ask().nearest(v(12.0, 2.0), 5.0, &QueryFilter::default()).unwrap().unwrap();
    assert_eq!(hit.entity, wire);
    assert_at(hit.point, v(11.0, 2.0), 1e-4);
}

#[test]
fn shapes_follow_uneven_mirrored_and_sheared_scale() {
    let mut stage = Stage::new();
    let egg = stage.fixed(0.0, 0.0, ball(1.0));
    stage.edit::<Transform>(egg).scale = vec3(3.0, 1.0, 1.0);
    assert_near(stage.top_at(2.0).unwrap().1, (1.0 - 4.0 / 9f32).sqrt(), 0.03);

    let ramp = stage.fixed(10.0, 0.0, prism(&[[0.0, 0.0], [2.0, 0.0], [2.0, 2.0]]));
    stage.edit::<Transform>(ramp).scale.x = -1.0;
    assert_near(stage.top_at(8.5).unwrap().1, 1.5, 1e-3);
    assert_eq!(stage.top_at(11.0), None);

    // A square on its corner under a parent that is twice as wide is a rhombus.
    let wide = stage.world.spawn((Transform::from_xyz(20.0, 0.0, 0.0).with_scale(vec3(2.0, 1.0, 1.0)),));
    let diamond = stage.child(wide, 0.0, 0.0, block(2f32.sqrt(), 2f32.sqrt()));
    stage.edit::<Transform>(diamond).rotation = degrees(45.0);
    assert_near(stage.top_at(21.0).unwrap().1, 0.5, 1e-3);
}

#[test]
fn a_collider_scaled_to_nothing_is_left_out_until_it_grows() {
    let mut stage = Stage::new();
    let bubble = stage.fixed(0.0, 0.0, ball(1.0));
    stage.edit::<Transform>(bubble).scale = Vec3::ZERO;
    stage.run(1);
    assert_eq!(stage.top_at(0.0), None);
    stage.edit::<Transform>(bubble).scale = Vec3::splat(2.0);
    assert_eq!(stage.top_at(0.0), Some((bubble, 2.0)));
}

#[test]
fn colliders_on_children_make_one_body_and_sensors_weigh_nothing() {
    let mut stage = Stage::with_floor();
    let table = stage.world.spawn((Transform::from_xyz(0.0, 3.0, 0.0), RigidBody::default()));
    let legs = [-1.0, 3.0].map(|x| stage.child(table, x, -1.0, block(1.0, 1.0)));
    let aura = stage.child(table, 20.0, 0.0, ball(1.0));
    stage.edit::<Collider>(aura).sensor = true;
    stage.run(90);
    assert_at(stage.at(table), v(0.0, 1.5), 0.01);
    assert_at(stage.ask().center_of_mass(table).unwrap(), v(1.0, 0.5), 0.01);
    assert_eq!((stage.physics.census().bodies, stage.ask().body_of(legs[1])), (1, Some(table)));
}

#[test]
fn an_offset_moves_the_shape_and_scales_with_it() {
    let mut stage = Stage::new();
    let sign = stage.fixed(0.0, 0.0, block(1.0, 1.0));
    stage.edit::<Collider>(sign).offset = v(0.0, 2.0);
    stage.edit::<Transform>(sign).scale = Vec3::splat(2.0);
    assert_eq!(stage.top_at(0.0), Some((sign, 5.0)));
}

#[test]
fn a_layer_that_either_side_ignores_is_passed_through() {
    let mut stage = Stage::with_floor();
    let floor = stage.floor();
    let [plain, ghost, shunned] = [0.0, 3.0, 6.0].map(|x| stage.body(x, 0.5, ball(0.5)));
    stage.run(90);
    stage.add(
        floor,
        Collider { layer: "red".into(), ignore: vec!["blue".into()], ..stage.get::<Collider>(floor).clone() },
    );
    stage.edit::<Collider>(ghost).ignore = vec!["red".into()];
    stage.edit::<Collider>(shunned).layer = "blue".into();
    stage.run(60);
    assert_eq!([plain, ghost, shunned].map(|body| stage.at(body).y < -1.0), [false, true, true]);
}

#[test]
fn friction_edited_in_a_slide_counts_from_the_next_step() {
    let mut stage = Stage::with_floor();
    let sledge = stage.body(0.0, 0.25, block(1.0, 0.5));
    stage.edit::<RigidBody>(sledge).velocity = v(2.0, 0.0);
    stage.run(10);
    stage.edit::<Collider>(sledge).friction = 0.0;
    let speed = stage.velocity(sledge).x;
    stage.run(30);
    assert!(speed < 1.5);
    assert_near(stage.velocity(sledge).x, speed, 1e-3);
}

#[test]
fn a_one_way_platform_lets_bodies_up_at_full_speed_and_holds_them() {
    for (speed, size) in [(9.0, 1.0), (25.0, 0.2)] {
        let mut stage = Stage::new();
        let platform = stage.fixed(0.0, 2.0, block(6.0, 0.2));
        stage.edit::<Collider>(platform).one_way = true;
        let jumper = stage.body(0.0, 0.0, block(size, size));
        stage.edit::<RigidBody>(jumper).velocity = v(0.0, speed);
        stage.run(45);
        assert_near(stage.at(jumper).y, speed * 0.75 - G * 0.75 * 0.75 / 2.0, 0.03);
        assert_eq!(stage.log, []);
        stage.run(330);
        assert_near(stage.at(jumper).y, 2.1 + size / 2.0, 0.01);
    }
}

#[test]
fn a_body_that_gets_only_partly_through_a_one_way_platform_falls_back() {
    let mut stage = Stage::new();
    let platform = stage.fixed(0.0, 2.0, block(6.0, 0.2));
    stage.edit::<Collider>(platform).one_way = true;
    let jumper = stage.body(0.0, 0.0, block(1.0, 1.0));
    stage.edit::<RigidBody>(jumper).velocity = v(0.0, (2.0 * G * 2.35).sqrt());
    stage.run(100);
    assert!(stage.at(jumper).y < 0.0, "{}", stage.at(jumper));
}

#[test]
fn the_overlay_draws_shapes_contacts_and_joints_only_when_it_is_on() {
    let mut stage = Stage::with_floor();
    let (resting, hanging) = (stage.body(0.0, 0.5, block(1.0, 1.0)), stage.body(5.0, 5.0, ball(0.5)));
    stage.add(hanging, Joint { anchor: v(0.0, 2.0), ..Joint::new(JointKind::Hinge, None) });
    stage.run(5);
    let mut lines = Vec::new();
    stage.physics.debug_lines(&stage.world, 1.0, &mut lines);
    assert_eq!(lines, []);

    stage.physics.set_overlay(true);
    stage.physics.debug_lines(&stage.world, 1.0, &mut lines);
    let color_near = |x: f32, y: f32| {
        let is_near = |line: &&DebugLine| {
            [line.from, line.to].iter().any(|end| end.truncate().distance([x, y].into()) < 0.01)
        };
        lines.iter().find(is_near).unwrap_or_else(|| panic!("nothing is drawn at {x}, {y}")).color
    };
    let colors = [color_near(50.0, -1.0), color_near(0.5, 1.0), color_near(0.5, 0.1), color_near(5.0, 7.0)];
    assert!((0..4).all(|index| !colors[..index].contains(&colors[index])), "{colors:?}");
    assert_eq!(color_near(5.5, 5.0), colors[1]);
    assert_near(stage.at(resting).y, 0.5, 0.01);
}
