//! A third-person camera among walls, agents and characters.

use wigeon::anim::CameraFollow;
use wigeon::math::{Vec3, vec2, vec3};
use wigeon::scene::Transform;

use crate::support::{Game, Level, assert_near, block, floor, thing, wall};

/// A hero at the origin, whose camera wants to be 6 m behind its head.
fn third_person(others: &str, walls: &str) -> Game {
    let hero = thing("hero", Vec3::ZERO, r#""Collider3d": { "offset": [0, 1.5, 1] }"#);
    let rig = format!(
        r#""Camera": {{ "projection": "perspective" }}, "CameraFollow": {{ "target": "hero", "mode": "orbit",
            "offset": [0, 1.5, 6], "look_at": [0, 1.5, 0], "avoid_walls": {{ {walls} }} }}"#
    );
    let mut game = Level::new(&(floor() + &hero + &thing("camera", Vec3::ZERO, &rig) + others)).play();
    game.run(2);
    game
}

#[test]
fn the_camera_pulls_in_at_once_and_eases_out() {
    let mut game = third_person(&wall("wall", vec2(-3.5, 0.0), vec2(1.0, 4.0)), "");
    assert_near(game.position("camera"), vec3(0.0, 1.5, 6.0), 1e-3);
    game.edit::<CameraFollow>("camera").orbit(90.0, 0.0);
    game.run(1);
    assert_near(game.position("camera"), vec3(-2.7, 1.5, 0.0), 0.01);
    assert_near(game.0.world.fresh_pose(game.entity("camera")).transform_vector(Vec3::NEG_Z), Vec3::X, 1e-3);

    game.edit::<CameraFollow>("camera").orbit(-90.0, 0.0);
    game.run(24);
    assert_near(game.position("camera"), vec3(0.0, 1.5, 6.0 - 3.3 / std::f32::consts::E), 0.02);
}

#[test]
fn pitch_keeps_to_its_limits_and_the_camera_above_the_floor() {
    let mut game = third_person("", "");
    game.edit::<CameraFollow>("camera").orbit(0.0, 500.0);
    game.run(1);
    assert_near(game.position("camera"), vec3(0.0, 1.5 + 5.638, 2.052), 0.01);
    game.edit::<CameraFollow>("camera").orbit(0.0, -500.0);
    game.run(1);
    assert_near(game.position("camera"), vec3(0.0, 0.3, 2.078), 0.02);
}

#[test]
fn only_solid_scenery_on_its_layers_is_a_wall() {
    let at = vec3(0.0, 1.5, 3.0);
    let cases = [
        (r#""Collider3d": { "sensor": true }"#, "", 6.0),
        (r#""Collider3d": {}, "Character3d": {}"#, "", 6.0),
        (r#""Collider3d": {}, "RigidBody3d": {}"#, "", 6.0),
        (
            r#""Collider3d": {}, "RigidBody3d": { "kind": "animated" }, "NavAgent": { "moves": false }"#,
            "",
            6.0,
        ),
        (r#""Collider3d": { "layer": "grass" }"#, r#""layers": ["default"]"#, 6.0),
        (r#""Collider3d": {}, "RigidBody3d": { "kind": "animated" }"#, "", 2.2),
    ];
    for (components, walls, distance) in cases {
        let game = third_person(&thing("other", at, components), walls);
        assert!((game.position("camera").z - distance).abs() < 0.01, "{components}");
    }
}

#[test]
fn a_wall_that_the_target_leans_on_does_not_hold_the_camera() {
    let mut game = third_person(&wall("wall", vec2(0.0, -3.5), vec2(4.0, 1.0)), "");
    game.edit::<Transform>("hero").position.z = -2.9;
    game.run(120);
    assert_near(game.position("camera"), vec3(0.0, 1.5, 3.1), 0.01);
}

#[test]
fn a_camera_with_no_room_behind_rises_as_far_as_the_ceiling_lets_it() {
    let behind = wall("wall", vec2(0.0, 1.8), vec2(4.0, 1.0));
    assert_near(third_person(&behind, r#""rise_within": 3"#).position("camera"), vec3(0.0, 3.5, 1.0), 0.02);
    let roofed = behind + &block("roof", Vec3::Y * 3.3, vec3(8.0, 1.0, 8.0));
    assert_near(third_person(&roofed, r#""rise_within": 3"#).position("camera"), vec3(0.0, 2.5, 0.5), 0.02);
    assert_near(third_person("", r#""rise_within": 9"#).position("camera"), vec3(0.0, 1.5, 6.0), 1e-3);
}
