//! Models as the commands see them.

use serde_json::{Value, json};

use crate::run::{play, screenshot};
use crate::sandbox::Sandbox;

/// A floor of two triangles and a flat one, a wall that faces away from +Z, and a collider that is not drawn.
const ROOM: &str = "mtllib room.mtl\nusemtl Paint\nvt 0.5 0.5\n\
    o Floor\nv -4 0 4\nv 4 0 4\nv 4 0 -4\nv -4 0 -4\nf 1/1 2/1 3/1 4/1\nf 1/1 1/1 2/1\n\
    o Wall\nv -4 6 4\nf 2/1 1/1 5/1\n\
    o UCX_Step\nv 2 1 0\nv 3 1 0\nv 3 1 -1\nv 3 0 -1\nf 6 7 8\nf 7 8 9\n";

fn room(folder: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write(&format!("{folder}room.obj"), ROOM)
        .write(&format!("{folder}room.mtl"), "newmtl Paint\nmap_Kd red.png");
    let red = image::RgbImage::from_pixel(4, 4, [220, 20, 20].into());
    red.save(sandbox.path(&format!("{folder}red.png"))).unwrap();
    sandbox
}

fn project(entities: Value) -> Sandbox {
    let sandbox = room("assets/");
    sandbox.write("wigeon.toml", "start_scene = \"main.scene.json\"");
    sandbox.write("assets/main.scene.json", json!({ "format": 1, "entities": entities }).to_string());
    sandbox
}

/// The components of each entity, by its id, after `frames` steps.
fn played(sandbox: &Sandbox, frames: &str) -> Value {
    sandbox.expect(
        0,
        &["run", "--headless", "--backend", "null", "--frames", frames, "--save-scene", "out.json"],
    );
    let saved: Value = serde_json::from_str(&sandbox.read("out.json")).unwrap();
    saved["entities"].as_array().unwrap().iter().map(|it| (it["id"].as_str().unwrap(), it.clone())).collect()
}

#[test]
fn inspect_measures_a_model_and_draws_it_whole_with_the_picture_beside_it() {
    let sandbox = room("");
    let ran = sandbox.expect(0, &["inspect", "room.obj", "--json", "--png", "out.png"]);
    let facts: Value = serde_json::from_str(&ran.stdout).unwrap();
    let found =
        ["kind", "triangles", "degenerate_triangles", "animations", "joints", "textures", "bounds_max"];
    assert_eq!(json!(found.map(|fact| &facts[fact])), json!(["model", 6, 1, 0, 0, 1, [4, 6, 4]]));

    let picture = image::open(sandbox.path("out.png")).unwrap().into_rgb8();
    let red: Vec<_> =
        picture.enumerate_pixels().filter(|(.., it)| it[0] > it[2].saturating_add(40)).collect();
    assert!(red.len() > picture.pixels().len() / 5, "{} red pixels", red.len());
    let edges = [0, picture.width() - 1];
    assert!(red.iter().all(|(x, y, _)| !edges.contains(x) && !edges.contains(y)));
}

#[test]
fn things_land_on_the_colliders_of_a_placed_model() {
    let ball = |id: &str, x: f32| {
        let collider = json!({ "shape": { "model": { "source": "engine/cube", "convex": true } } });
        let transform = json!({ "position": [x, 1.5, -0.3], "scale": [0.2, 0.2, 0.2] });
        json!({ "id": id, "components": { "Transform": transform, "RigidBody3d": {}, "Collider3d": collider } })
    };
    let sandbox =
        project(json!([{ "id": "room", "prefab": "room.obj" }, ball("low", 0.0), ball("high", 2.7)]));
    sandbox.write("assets/room.obj.meta", r#"{ "colliders": "mesh" }"#);
    sandbox.expect(0, &["check", "--strict"]);
    let world = played(&sandbox, "90");
    let height =
        |id: &str| (world[id]["components"]["Transform"]["position"][1].as_f64().unwrap() * 10.0).round();
    assert_eq!([height("low"), height("high")], [1.0, 11.0]);
    assert_eq!(world["room/UCX_Step"]["components"]["Model"], Value::Null);
}

#[test]
fn a_placed_model_brings_its_lights_and_its_cameras_switched_off() {
    let sandbox = project(json!([{ "id": "set", "prefab": "set.gltf" }]));
    let lamp = json!({ "type": "spot", "color": [1, 0, 0], "intensity": 113.1, "spot": { "outerConeAngle": 30_f64.to_radians() } });
    let set = json!({
        "asset": { "version": "2.0" },
        "extensions": { "KHR_lights_punctual": { "lights": [lamp] } },
        "cameras": [{ "type": "orthographic", "orthographic": { "ymag": 3, "znear": 0, "zfar": 50 } }],
        "nodes": [{ "name": "Lamp", "extensions": { "KHR_lights_punctual": { "light": 0 } } }, { "name": "View", "camera": 0 }],
    });
    sandbox.write("assets/set.gltf", set.to_string());
    let world = played(&sandbox, "1");
    let (light, view) = (&world["set/Lamp"]["components"]["Light"], &world["set/View"]);
    assert_eq!([&light["kind"], &light["color"]], ["spot", "#ff0000"]);
    assert_eq!(["intensity", "angle"].map(|field| light[field].as_f64().unwrap().round()), [4.0, 60.0]);
    assert_eq!([&view["enabled"], &view["components"]["Camera"]["height"]], [&json!(false), &json!(6)]);
}

#[test]
fn check_knows_the_primitives_and_the_parts_of_a_model() {
    let shown = |source: &str| json!({ "id": source.replace('/', "-"), "components": { "Model": { "source": source } } });
    project(json!([shown("engine/cube"), shown("room.obj#Wall")])).expect(0, &["check", "--strict"]);
    let stderr = project(json!([shown("engine/cub"), shown("room.obj#Wal")])).expect(1, &["check"]).stderr;
    assert!(
        stderr.contains("did you mean `engine/cube`?") && stderr.contains("did you mean `room.obj#Wall`?"),
        "{stderr}"
    );
}

#[test]
fn the_stats_file_counts_each_pass_and_the_overlay_shows_only_when_asked_for() {
    let camera = json!({ "Camera": { "projection": "perspective", "clear_color": "#ffffff" }, "PostProcess": { "bloom": 0 } });
    let cube = json!({ "Transform": { "position": [0, -2, -6] }, "Model": { "source": "engine/cube" } });
    let sandbox =
        project(json!([{ "id": "camera", "components": camera }, { "id": "cube", "components": cube }]));
    play(&sandbox, 0, &["--stats", "stats.json"]);
    let stats: Value = serde_json::from_str(&sandbox.read("stats.json")).unwrap();
    let scene = stats["passes"].as_array().unwrap().iter().find(|pass| pass["name"] == "scene").unwrap();
    assert_eq!([&stats["meshes"], &scene["draw_calls"], &scene["triangles"]], [1, 1, 12]);
    assert_eq!(screenshot(&sandbox).pixel(12, 12), [255; 4]);

    play(&sandbox, 0, &["--overlay"]);
    assert!(screenshot(&sandbox).pixel(12, 12)[0] < 128);
}

#[test]
fn a_script_is_told_how_to_spawn_a_model_and_of_a_morph_target_that_is_not_there() {
    let components = json!({ "Script": { "source": "builder.luau" } });
    let sandbox = project(json!([{ "id": "builder", "components": components }]));
    let run = |status, body: &str| {
        sandbox.write("assets/builder.luau", format!("return {{ start = function() {body} end }}"));
        sandbox.expect(status, &["run", "--headless", "--backend", "null", "--frames", "2"]).stderr
    };
    let told = run(1, "world.spawn('room.obj')");
    assert!(told.contains("spawn `room.obj#prefab`"), "{told}");
    let told = run(0, "world.spawn('room.obj#prefab'):find('Wall').Model.morphs = { Smile = 1 }");
    assert!(told.contains("room.obj#Wall: unknown morph target `Smile`"), "{told}");
}
