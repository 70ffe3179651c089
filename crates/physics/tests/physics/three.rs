use wigeon_core::math::{Vec2, Vec3, vec3};
use wigeon_physics::{
    Character3d as Character, Collider3d as Collider, Joint3d as Joint, JointKind, Physics3d as Physics,
    Queries3d as Queries, QueryFilter, RigidBody3d as RigidBody, Shape3d as Shape,
};
use wigeon_scene::Transform;

#[path = "shared/mod.rs"]
mod shared;

type Vector = Vec3;
const SUFFIX: &str = "3d";
const NO_TURNING: [bool; 3] = [true; 3];

fn flat(vector: Vec3) -> Vector {
    vector
}

fn about_z(amount: f32) -> Vec3 {
    Vec3::Z * amount
}

fn z_of(turn: Vec3) -> f32 {
    turn.z
}

fn ball(radius: f32) -> Shape {
    Shape::Sphere { radius }
}

/// The convex shape with these corners in the plane.
fn prism(corners: &[[f32; 2]]) -> Shape {
    Shape::ConvexHull {
        points: corners.iter().flat_map(|&[x, y]| [vec3(x, y, -0.5), vec3(x, y, 0.5)]).collect(),
    }
}

fn polyline(points: Vec<Vector>) -> Shape {
    Shape::Polyline { points, closed: false }
}

fn height_field(heights: &[f32], width: f32) -> Shape {
    Shape::HeightField { heights: vec![heights.into(); 2], size: Vec2::new(width, 10.0) }
}

/// Level ground from x = 0 to `length`, made of a piece for each metre.
fn pieced_ground(length: u32) -> Shape {
    let points = (0..=length).flat_map(|x| [vec3(x as f32, 0.0, -2.0), vec3(x as f32, 0.0, 2.0)]).collect();
    let triangles =
        (0..length).map(|x| 2 * x).flat_map(|at| [[at, at + 1, at + 2], [at + 2, at + 1, at + 3]]);
    Shape::Mesh { points, triangles: triangles.collect() }
}

/// Two triangles whose top is level at y = 0, from x = -5 to 5.
fn mesh_ground() -> Shape {
    let points =
        [[-5.0, 0.0, -5.0], [-5.0, 0.0, 5.0], [5.0, 0.0, 5.0], [5.0, 0.0, -5.0]].map(Vec3::from).into();
    Shape::Mesh { points, triangles: vec![[0, 1, 2], [0, 2, 3]] }
}

#[test]
fn a_height_fields_rows_run_along_z_even_when_mirrored() {
    for side in [1.0, -1.0] {
        let mut stage = shared::Stage::new();
        let field =
            Shape::HeightField { heights: vec![vec![0.0, 0.0], vec![4.0, 4.0]], size: Vec2::splat(4.0) };
        stage.world.spawn((Transform::IDENTITY.with_scale(vec3(1.0, 1.0, side)), Collider::new(field)));
        let hit = stage.ask().cast_ray(vec3(0.3, 10.0, side), Vec3::NEG_Y, 20.0, &QueryFilter::default());
        shared::assert_near(hit.unwrap().unwrap().point.y, 3.0, 1e-4);
    }
}

#[test]
fn a_cylinder_stands_on_its_end() {
    let mut stage = shared::Stage::with_floor();
    let drum = stage.body(0.0, 2.0, Shape::Cylinder { radius: 0.5, height: 1.5 });
    stage.run(90);
    shared::assert_near(stage.at(drum).y, 0.75, 0.01);
}

#[test]
fn a_ball_joint_turns_every_way_and_a_hinge_one() {
    for (kind, swings_in_depth) in [(JointKind::Ball, true), (JointKind::Hinge, false)] {
        let mut stage = shared::Stage::new();
        let bob = stage.body(0.0, -1.0, ball(0.1));
        stage.add(bob, Joint { anchor: Vec3::Y, ..Joint::new(kind, None) });
        stage.edit::<RigidBody>(bob).velocity = vec3(1.0, 0.0, 1.0);
        stage.run(20);
        assert_eq!(stage.at(bob).z > 0.2, swings_in_depth, "{}", stage.at(bob));
        shared::assert_near(stage.at(bob).length(), 1.0, 0.01);
    }
}

#[test]
fn a_character_slides_along_a_wall_that_it_walks_into() {
    let mut stage = shared::Stage::with_floor();
    stage.world.spawn((
        Transform::from_xyz(2.0, 1.0, 0.0),
        Collider::new(Shape::Box { size: vec3(1.0, 4.0, 20.0) }),
    ));
    let walker = stage.character(0.0, 1.0);
    for _ in 0..60 {
        stage.edit::<Character>(walker).velocity = vec3(3.0, 0.0, 3.0);
        stage.run(1);
    }
    assert!(stage.at(walker).abs_diff_eq(vec3(1.0, 1.0, 3.0), 0.03), "{}", stage.at(walker));
}

#[test]
fn a_flat_hull_is_refused() {
    let mut stage = shared::Stage::new();
    let square = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::X + Vec3::Y].into();
    stage.fixed(0.0, 0.0, Shape::ConvexHull { points: square });
    assert!(stage.errors_after(1)[0].contains("the hull has no volume"));
}
