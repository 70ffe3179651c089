use wigeon_core::math::{Vec2, Vec3};
use wigeon_physics::{
    Character2d as Character, Collider2d as Collider, Joint2d as Joint, Physics2d as Physics,
    Queries2d as Queries, RigidBody2d as RigidBody, Shape2d as Shape,
};

#[path = "shared/mod.rs"]
mod shared;

type Vector = Vec2;
const SUFFIX: &str = "2d";
const NO_TURNING: bool = true;

fn flat(vector: Vec3) -> Vector {
    vector.truncate()
}

fn about_z(amount: f32) -> f32 {
    amount
}

fn z_of(turn: f32) -> f32 {
    turn
}

fn ball(radius: f32) -> Shape {
    Shape::Circle { radius }
}

/// The convex shape with these corners in the plane.
fn prism(corners: &[[f32; 2]]) -> Shape {
    Shape::ConvexHull { points: corners.iter().copied().map(Vec2::from).collect() }
}

fn polyline(points: Vec<Vector>) -> Shape {
    Shape::Polyline { points, closed: false, one_sided: false }
}

fn height_field(heights: &[f32], width: f32) -> Shape {
    Shape::HeightField { heights: heights.into(), width }
}

/// Level ground from x = 0 to `length`, made of a piece for each metre.
fn pieced_ground(length: u32) -> Shape {
    polyline((0..=length).map(|x| Vec2::new(x as f32, 0.0)).collect())
}

/// Two triangles whose top is level at y = 0, from x = -5 to 5.
fn mesh_ground() -> Shape {
    let points = [[-5.0, 0.0], [-5.0, -1.0], [5.0, -1.0], [5.0, 0.0]].map(Vec2::from).into();
    Shape::Mesh { points, triangles: vec![[0, 1, 2], [0, 2, 3]] }
}

#[test]
fn a_body_flipped_about_y_keeps_its_flip_as_it_turns() {
    use wigeon_core::math::{Quat, vec3};
    let mut stage = shared::Stage::weightless();
    let flipped = wigeon_scene::Transform::IDENTITY.with_rotation(Quat::from_rotation_y(180f32.to_radians()));
    let spinning = RigidBody { angular_velocity: 90.0, ..RigidBody::default() };
    let body = stage.world.spawn((flipped, spinning, Collider::default()));
    stage.run(60);
    let x_axis = stage.world.pose(body).unwrap().linear().x_axis;
    assert!(x_axis.abs_diff_eq(vec3(0.0, -1.0, 0.0), 1e-3), "{x_axis}");
}

#[test]
fn depth_is_left_alone() {
    let mut stage = shared::Stage::new();
    let place = wigeon_scene::Transform::from_xyz(0.0, 0.0, 7.5);
    let body = stage.world.spawn((place, RigidBody::default()));
    stage.run(10);
    assert_eq!(stage.world.pose(body).unwrap().translation().z, 7.5);
}
