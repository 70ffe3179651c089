//! From scenes to meshes.

use wigeon::assets::Cooked;
use wigeon::math::{Rng, Vec3, vec2, vec3};
use wigeon::nav::NavMeshAsset;
use wigeon_cook::{Processors, Project, move_asset};

use crate::support::{Level, MESH, SCENE, assert_near, block, floor, maze, thing, wall};

const PYRAMID: &str =
    "o Spike\nv -1 0 -1\nv 1 0 -1\nv 1 0 1\nv -1 0 1\nv 0 4 0\nf 1 5 2\nf 2 5 3\nf 3 5 4\nf 4 5 1\n";

/// Whether something stands in the way of a walk through `point` along X.
fn is_obstructed(mesh: &NavMeshAsset, point: Vec3) -> bool {
    mesh.raycast(point - Vec3::X * 2.0, point + Vec3::X * 2.0).is_some()
}

#[test]
fn every_shape_is_an_obstacle() {
    let points = "[[-1, 0, -1], [1, 0, -1], [0, 0, 1], [0, 4, 0]]";
    let shapes = [
        r#""box": { "size": [1, 3, 1] }"#.into(),
        r#""sphere": { "radius": 1 }"#.into(),
        r#""capsule": {}"#.into(),
        r#""cylinder": { "height": 2 }"#.into(),
        format!(r#""convex_hull": {{ "points": {points} }}"#),
        format!(r#""mesh": {{ "points": {points}, "triangles": [[0, 2, 3]] }}"#),
        r#""polyline": { "points": [[0, 1, -1], [0, 1, 1]] }"#.into(),
        r#""height_field": { "heights": [[0, 2], [0, 2]] }"#.into(),
        r#""model": { "source": "engine/capsule" }"#.into(),
        r#""model": { "source": "spike.obj", "convex": true }"#.into(),
        r#""model": { "source": "spike.obj#Spike" }"#.into(),
    ];
    let spot = |number: usize| vec3((number % 3) as f32 * 6.0 - 6.0, 0.0, (number / 3) as f32 * 4.0 - 6.0);
    let placed = shapes.iter().enumerate().map(|(number, shape): (_, &String)| {
        thing(&number.to_string(), spot(number), &format!(r#""Collider3d": {{ "shape": {{ {shape} }} }}"#))
    });
    let mut level = Level::new(&(floor() + &placed.collect::<String>()));
    level.write("spike.obj", PYRAMID);
    let mesh = level.mesh();
    for (number, shape) in shapes.iter().enumerate() {
        assert!(is_obstructed(&mesh, spot(number)), "{shape}");
    }
    assert!(!is_obstructed(&mesh, spot(shapes.len())));
}

#[test]
fn what_moves_or_stops_nothing_is_left_out() {
    let post = r#""shape": { "box": { "size": [1, 4, 1] } }"#;
    let entities = [
        floor(),
        thing("sensor", vec3(0.0, 0.0, -8.0), &format!(r#""Collider3d": {{ {post}, "sensor": true }}"#)),
        thing("grass", vec3(0.0, 0.0, -6.0), &format!(r#""Collider3d": {{ {post}, "layer": "grass" }}"#)),
        thing("hero", vec3(0.0, 0.0, -4.0), &format!(r#""Collider3d": {{ {post} }}, "Character3d": {{}}"#)),
        thing("foe", vec3(0.0, 0.0, -2.0), &format!(r#""Collider3d": {{ {post} }}, "NavAgent": {{}}"#)),
        thing("cart", Vec3::ZERO, r#""RigidBody3d": {}"#),
        format!(r#"{{ "id": "load", "parent": "cart", "components": {{ "Collider3d": {{ {post} }} }} }},"#),
        r#"{ "id": "off", "enabled": false },"#.into(),
        format!(r#"{{ "id": "under", "parent": "off", "components": {{ "Collider3d": {{ {post} }} }} }},"#),
        thing(
            "rock",
            Vec3::Z * 4.0,
            &format!(r#""Collider3d": {{ {post} }}, "RigidBody3d": {{ "kind": "static" }}"#),
        ),
    ];
    let mut level = Level::new(&entities.concat());
    level.set_bake(r#""ignore": ["grass"]"#);
    let hit = level.mesh().raycast(Vec3::Z * -9.0, Vec3::Z * 9.0).unwrap();
    assert_near(hit.point, Vec3::Z * 3.1, 0.15);
    assert_near(hit.normal, Vec3::NEG_Z, 0.1);
}

#[test]
fn nested_prefabs_are_baked_with_their_overrides_and_scale() {
    let placement = r#"{ "id": "hut", "prefab": "hut.scene.json",
        "components": { "Transform": { "position": [5, 0, 0], "rotation": [0, 90, 0], "scale": [-2, 1, 1] } },
        "overrides": { "part/post": { "Collider3d": { "offset": [2, 0, 0] } } } }"#;
    let mut level = Level::new(&(floor() + placement));
    level.write_scene("hut.scene.json", r#"{ "id": "part", "prefab": "post.scene.json" }"#);
    level.write_scene("post.scene.json", &block("post", Vec3::Y, vec3(1.0, 2.0, 1.0)));
    let hit = level.mesh().raycast(vec3(5.0, 0.0, -5.0), vec3(5.0, 0.0, 9.0)).unwrap();
    assert_near(hit.point, vec3(5.0, 0.0, 2.6), 0.15);
}

#[test]
fn the_mesh_lies_on_the_ground_and_not_inside_solids() {
    let ground = block("floor", vec3(0.0, -0.377, 0.0), vec3(20.0, 1.0, 20.0));
    let mesh = Level::new(&(ground + &wall("keep", vec2(0.0, 0.0), vec2(6.0, 6.0)))).mesh();
    assert_near(mesh.nearest(vec3(7.0, 1.0, 7.0)), vec3(7.0, 0.123, 7.0), 1e-4);
    assert_eq!(mesh.island_areas().len(), 2, "the floor and the roof");
}

#[test]
fn pillars_on_a_small_floor_are_holes_that_can_be_walked_round() {
    let (mut rng, mut level) = (Rng::new(3), Level::new(""));
    for case in 0..150 {
        let (side, cell) = if case == 0 { (7.0, 0.3) } else { (rng.range(7.0..12.0), rng.range(0.12..0.4)) };
        let mut entities = block("floor", Vec3::Y * -0.5, vec3(side, 1.0, side));
        let mut pillars = Vec::new();
        for number in 0..=case % 6 {
            // A way stays open along the floor's edge.
            let reach = if case == 0 { 1e-3 } else { side / 2.0 - 3.0 };
            let center = vec2(rng.range(-reach..reach), rng.range(-reach..reach));
            let size =
                if case == 0 { vec2(1.0, 1.0) } else { vec2(rng.range(0.3..1.2), rng.range(0.3..1.2)) };
            entities += &wall(&number.to_string(), center, size);
            pillars.push(vec3(center.x, 0.0, center.y));
        }
        level.set_scene(&entities);
        level.set_bake(&format!(r#""cell_size": {cell}, "slope": 20"#));
        let (mesh, case) = (level.mesh(), format!("case {case}, cells of {cell}: {entities}"));
        for pillar in pillars {
            assert!(mesh.nearest(pillar).distance(pillar) > 0.1, "{case}");
        }
        let corner = |x: f32, z: f32| vec3(x, 0.0, z) * (side / 2.0 - 1.0);
        for to in [corner(1.0, 1.0), corner(1.0, -1.0), corner(-1.0, 1.0)] {
            let path = mesh.path(mesh.nearest(corner(-1.0, -1.0)), mesh.nearest(to));
            assert!(
                path.complete && path.length < side * 2.0 && mesh.nearest(to).distance(to) < 1.0,
                "{case}"
            );
        }
    }
}

#[test]
fn large_cells_keep_a_small_platform() {
    let mut level = Level::new(&block("raft", Vec3::ZERO, vec3(3.6, 1.0, 3.6)));
    level.set_bake(r#""cell_size": 0.4, "slope": 20"#);
    assert_eq!(level.mesh().island_areas().len(), 1);
}

#[test]
fn steps_and_slopes_are_walked_up_to_their_limits() {
    let stairs = |rise: f32| -> String {
        let step = |n: f32| {
            block(&n.to_string(), vec3(n * 0.2, rise * n / 2.0, 0.0), vec3(6.0 - n * 0.4, rise * n, 4.0))
        };
        [1.0, 2.0, 3.0, 4.0].map(step).concat()
    };
    let slope = |degrees: f32| {
        let run = 2.0 / degrees.to_radians().tan();
        let points =
            [-2.0, 2.0].map(|z| format!("[{}, 0, {z}], [0, 2, {z}], [3, 2, {z}], [3, 0, {z}]", -run));
        let shape = format!(r#"{{ "convex_hull": {{ "points": [{}] }} }}"#, points.join(", "));
        thing("slope", Vec3::ZERO, &format!(r#""Collider3d": {{ "shape": {shape} }}"#))
    };
    let cases = [
        (stairs(0.25), true),
        (stairs(0.28), true),
        (stairs(0.4), false),
        (slope(48.0), true),
        (slope(55.0), false),
    ];
    for (entities, is_walked) in cases {
        let path = Level::new(&(floor() + &entities)).mesh().path(Vec3::X * -8.0, vec3(1.5, 2.0, 0.0));
        assert!(path.complete == is_walked && (path.length < 10.0 || !is_walked), "{entities} {path:?}");
    }
}

#[test]
fn it_is_baked_again_only_when_its_scene_a_prefab_or_a_model_changes() {
    let mut level = Level::new(&(floor() + r#"{ "id": "prop", "prefab": "prop.scene.json" }"#));
    let prop =
        |x| thing("it", Vec3::X * x, r#""Collider3d": { "shape": { "model": { "source": "spike.obj" } } }"#);
    level.write_scene("prop.scene.json", &prop(0.0));
    level.write("spike.obj", PYRAMID);
    let mut seen = vec![level.cooked()];
    let mut expect_new = |level: &mut Level| {
        let cooked = level.cooked();
        assert!(!seen.contains(&cooked));
        seen.push(cooked);
    };
    level.write("spike.obj", &PYRAMID.replace("v 1 0 1", "v 2.5 0 2"));
    expect_new(&mut level);
    level.write_scene("prop.scene.json", &prop(3.5));
    expect_new(&mut level);
    level.set_scene(&floor());
    expect_new(&mut level);
    level.write_scene("prop.scene.json", &prop(1.25));
    assert!(level.cook().cooked.iter().all(|it| it.path != MESH));
}

#[test]
fn the_same_scene_gives_the_same_bytes() {
    let (entities, _) = maze(&mut Rng::new(1));
    assert_eq!(Level::new(&entities).cooked(), Level::new(&entities).cooked());
}

#[test]
fn moving_the_scene_mends_the_file_that_names_it() {
    let level = Level::new(&floor());
    let project = Project::open(level.folder.path()).unwrap();
    move_asset(
        &project,
        &Processors::standard(),
        &SCENE.parse().unwrap(),
        &"yard.scene.json".parse().unwrap(),
    )
    .unwrap();
    let text = std::fs::read_to_string(level.folder.path().join("assets").join(MESH)).unwrap();
    assert!(text.contains("yard.scene.json"), "{text}");
}

#[test]
fn what_cannot_be_baked_is_refused_with_the_cause() {
    let vast = block("floor", Vec3::ZERO, vec3(5000.0, 1.0, 5000.0));
    let cases = [
        (String::new(), "", "no static colliders"),
        (vast.clone(), "", "8192 a side"),
        (block("far", Vec3::X * 2e4, Vec3::ONE), "", "from the origin"),
        (floor() + &block("high", Vec3::Y * 9000.0, Vec3::ONE), "", "cells high"),
        (block("stool", Vec3::ZERO, Vec3::splat(0.5)), "", "nowhere to stand"),
        (floor(), r#""radius": -1"#, "radius"),
        (floor(), r#""raduis": 1"#, "did you mean `radius`"),
        (floor(), r#""climb": 2"#, "not less than `height`"),
        (floor(), r#""cell_height": 0.001"#, "`height` is 1800 cells"),
        (floor(), r#""bounds": { "min": [50, 0, 50], "max": [60, 1, 60] }"#, "within `bounds`"),
        (thing("it", Vec3::ZERO, r#""Collider3d": { "shape": { "convex_hull": {} } }"#), "", "entity `it`"),
    ];
    let mut level = Level::new("");
    for (entities, fields, cause) in cases {
        level.set_scene(&entities);
        level.set_bake(fields);
        let failed = level.cook.run().unwrap().failed;
        let error = failed.iter().find(|it| it.path == MESH).expect(cause).errors[0].to_string();
        assert!(error.contains(cause), "{error}");
    }
    level.set_scene(&vast);
    level.set_bake(r#""bounds": { "min": [0, -5, 0], "max": [10, 5, 10] }"#);
    assert!((80.0..100.0).contains(&level.mesh().island_areas()[0]));
}

#[test]
fn damaged_bytes_are_refused_or_harmless() {
    let mut rng = Rng::new(2);
    let good = Level::new(&maze(&mut rng).0).cooked();
    let decode = |bytes: &[u8]| Cooked::new::<NavMeshAsset>(bytes).decode::<NavMeshAsset>();
    assert!((0..good.bytes.len()).all(|length| decode(&good.bytes[..length]).is_err()));

    let mut survivors = 0;
    for _ in 0..1500 {
        let mut bytes = good.bytes.to_vec();
        for _ in 0..=rng.below(6) {
            let word = [rng.next_u32(), rng.below(40) as u32, rng.range(-9.0..9.0).to_bits()][rng.below(3)];
            let at = rng.below(bytes.len() / 4) * 4;
            bytes[at..at + 4].copy_from_slice(&word.to_le_bytes());
        }
        let Ok(mesh) = decode(&bytes) else { continue };
        survivors += 1;
        let [from, to] = [(); 2].map(|()| mesh.random_point(&mut rng, None, 0.0));
        assert!(mesh.path(from, to).length.is_finite());
        assert!(mesh.raycast(from, to).is_none_or(|hit| hit.point.is_finite()));
    }
    assert!(survivors > 100, "{survivors}");
}
