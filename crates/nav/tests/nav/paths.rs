//! Queries of baked meshes.

use wigeon::math::{Rect, Rng, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use wigeon::nav::NavMeshAsset;

use crate::support::{Level, assert_near, block, floor, maze, wall};

/// A floor, a deck 3 m above its -X half, and a ramp that leads up to that.
pub(crate) fn two_floors() -> String {
    let ramp = r#"{ "id": "ramp", "components": {
        "Transform": { "position": [3, 1.4, 7], "rotation": [0, 0, -26.565] },
        "Collider3d": { "shape": { "box": { "size": [6.8, 0.2, 3] } } } } },"#;
    floor() + &block("deck", vec3(-5.0, 2.9, 0.0), vec3(10.0, 0.2, 20.0)) + ramp
}

pub(crate) fn distance_to(walls: &[Rect], point: Vec2) -> f32 {
    walls.iter().map(|wall| point.distance(point.clamp(wall.min, wall.max))).fold(f32::MAX, f32::min)
}

/// The true distance between any two of `points`, by way of those that are in sight of each other.
fn shortest_ways(mesh: &NavMeshAsset, points: &[Vec3]) -> Vec<Vec<f32>> {
    let direct = |a: Vec3, b: Vec3| if mesh.raycast(a, b).is_none() { a.distance(b) } else { f32::INFINITY };
    let mut ways: Vec<Vec<f32>> =
        points.iter().map(|&a| points.iter().map(|&b| direct(a, b)).collect()).collect();
    for via in 0..points.len() {
        let onward = ways[via].clone();
        for row in &mut ways {
            let to_via = row[via];
            row.iter_mut().zip(&onward).for_each(|(way, rest)| *way = way.min(to_via + rest));
        }
    }
    ways
}

#[test]
fn paths_stay_on_the_mesh_keep_clear_of_walls_and_are_near_the_shortest() {
    const ENDS: usize = 12;
    let mut ratios = Vec::new();
    for seed in 0..6 {
        let mut rng = Rng::new(seed);
        let (entities, walls) = maze(&mut rng);
        let mesh = Level::new(&entities).mesh();
        let mut points: Vec<_> = (0..ENDS).map(|_| mesh.random_point(&mut rng, None, 0.0)).collect();
        for &corner in mesh.polygons().iter().flat_map(|polygon| polygon.corners()) {
            if corner.y < 1.0 && !points.contains(&corner) {
                points.push(corner);
            }
        }
        // Corners are the hardest places to start from.
        let ends = || (0..ENDS).chain((ENDS..points.len()).step_by(9));
        let shortest = shortest_ways(&mesh, &points);
        for (from, to) in ends().flat_map(|from| ends().map(move |to| (from, to))).filter(|(a, b)| a != b) {
            let (path, about) = (mesh.path(points[from], points[to]), format!("seed {seed}, {from} to {to}"));
            assert_eq!(path.complete, shortest[from][to].is_finite(), "{about}");
            for [a, b] in path.points.array_windows() {
                for point in (0..=12).map(|step| a.lerp(*b, step as f32 / 12.0)) {
                    assert!(mesh.nearest(point).distance(point) < 0.01, "{about}: {point} in {path:?}");
                    assert!(distance_to(&walls, point.xz()) > 0.2, "{about}: {point}");
                }
            }
            if path.complete {
                assert_near(*path.points.last().unwrap(), points[to], 1e-3);
                ratios.push(path.length / shortest[from][to]);
            }
        }
    }
    let (mean, worst) =
        (ratios.iter().sum::<f32>() / ratios.len() as f32, ratios.iter().copied().fold(0.0, f32::max));
    println!("{} paths are {mean} times the shortest, and at worst {worst}", ratios.len());
    assert!(ratios.iter().all(|&ratio| ratio > 0.999) && mean < 1.005 && worst < 1.15, "{mean}, {worst}");
}

#[test]
fn a_ray_stops_where_the_mesh_ends_and_nowhere_else() {
    let mut rng = Rng::new(7);
    let mesh = Level::new(&maze(&mut rng).0).mesh();
    for _ in 0..300 {
        let [from, to] = [(); 2].map(|()| mesh.random_point(&mut rng, None, 0.0));
        let hit = mesh.raycast(from, to);
        let end = hit.map_or(to, |hit| hit.point);
        for point in (0..=30).map(|step| from.lerp(end, step as f32 / 30.0)) {
            assert_near(mesh.nearest(point), point, 0.01);
        }
        if let Some(beyond) = hit.map(|hit| hit.point - hit.normal * 0.002) {
            assert!(mesh.nearest(beyond).distance(beyond) > 1e-4, "{from} to {to}");
        }
    }
}

#[test]
fn a_path_to_what_cannot_be_reached_ends_as_near_as_it_can() {
    let mesh = Level::new(&(floor() + &wall("dam", vec2(0.0, 0.0), vec2(0.5, 20.0)))).mesh();
    let path = mesh.path(vec3(-8.0, 0.0, -5.0), vec3(6.0, 0.0, 4.0));
    assert!(!path.complete);
    assert_near(*path.points.last().unwrap(), vec3(-0.7, 0.0, 4.0), 0.15);
}

#[test]
fn the_way_to_the_floor_above_is_by_the_ramp() {
    let mesh = Level::new(&two_floors()).mesh();
    let (below, above) = (vec3(-5.0, 0.0, -5.0), vec3(-5.0, 3.0, -5.0));
    assert_near(mesh.nearest(below + Vec3::Y * 1.7), below, 1e-3);
    assert_near(mesh.nearest(vec3(3.0, 2.0, 7.0)), vec3(3.0, 1.51, 7.0), 0.1);
    let path = mesh.path(below, above);
    assert!(path.complete && (28.0..38.0).contains(&path.length), "{path:?}");
    assert_near(*path.points.last().unwrap(), above, 0.01);
}

#[test]
fn random_points_follow_the_seed_and_can_be_walked_to() {
    let mesh = Level::new(&(floor() + &wall("dam", vec2(0.0, 0.0), vec2(0.5, 20.0)))).mesh();
    let center = vec3(-2.0, 0.0, 0.0);
    let points = |seed| {
        let mut rng = Rng::new(seed);
        (0..200).map(|_| mesh.random_point(&mut rng, Some(center), 5.0)).collect::<Vec<_>>()
    };
    assert!(points(1) == points(1) && points(1) != points(2));
    assert!(points(1).iter().all(|point| point.x < 0.0 && point.distance(center) <= 5.0));
    assert!(points(1).iter().filter(|point| point.distance(center) > 4.0).count() > 40);
}
