//! The names of parts, and the references that a model's files hold.

use wigeon_cook::{Processors, Project, move_asset};

use super::files::TRIANGLE;
use super::materials::{png, with_material};
use super::*;
use crate::support::{TestProject, errors, warnings};

/// For each `(mesh, node, clip, size)`, a triangle of that size and a clip that moves it as far.
fn exported(things: &[(&str, &str, &str, f32)]) -> Imported {
    let (mut file, mut lists) = (Gltf::default(), [const { Vec::new() }; 3]);
    for (at, &(mesh, node, clip, size)) in things.iter().enumerate() {
        let corners = file.floats(&TRIANGLE.map(|corner| corner.map(|part| part * size)));
        let (times, values) = (file.floats(&[[size]]), file.floats(&[[size; 3]]));
        lists[0].push(format!(
            r#"{{"name": "{mesh}", "primitives": [{{"attributes": {{"POSITION": {corners}}}}}]}}"#
        ));
        lists[1].push(format!(r#"{{"name": "{node}", "mesh": {at}}}"#));
        lists[2].push(format!(
            r#"{{"name": "{clip}", "samplers": [{{"input": {times}, "output": {values}}}],
                "channels": [{{"sampler": 0, "target": {{"node": {at}, "path": "translation"}}}}]}}"#
        ));
    }
    let [meshes, nodes, clips] = lists.map(|list| list.join(","));
    Imported::gltf(
        &file.text(&format!(r#""meshes": [{meshes}], "nodes": [{nodes}], "animations": [{clips}]"#)),
    )
}

#[test]
fn old_references_reach_the_same_parts_after_others_are_inserted_ahead() {
    let old = [
        ("Body", "", "Run", 1.0),
        ("", "Hat", "", 2.0),
        ("", "", "", 3.0),
        ("Wheel", "Left", "Spin", 4.0),
        ("Wheel", "Right", "Spin", 5.0),
    ];
    let new = [("Tail", "", "Wag", 6.0), ("", "", "", 7.0), ("Wheel", "Spare", "Spin", 8.0)];
    let (before, after) = (exported(&old), exported(&[&new[..], &old].concat()));
    let whole = |path: &str| path.ends_with("#prefab") || path.ends_with("#skeleton");
    for part in before.0.parts.iter().filter(|(path, _)| !whole(path.as_str())) {
        assert!(after.0.parts.contains(part), "{} is another part now", part.0);
    }
    assert_eq!(
        ["Body", "Hat", "Wheel.Left"].map(|name| after.part::<ModelAsset>(name).bounds.max.x),
        [1.0, 2.0, 4.0]
    );
}

#[test]
fn awkward_names_become_distinct_parts() {
    let long = "é".repeat(400);
    let names = [
        "a/b#c",
        "a\\\\b\\tc",
        "prefab",
        "Run",
        "caf\u{e9}",
        "cafe\u{301}",
        "Run.model",
        "Run.mesh",
        "..",
        " ",
        &long,
    ];
    let things: Vec<_> = names
        .iter()
        .zip(1..)
        .map(|(&name, size)| (name, name, if size == 1 { "Run" } else { "skeleton" }, size as f32))
        .collect();
    let imported = exported(&things);
    let model = imported.model();
    assert_eq!(model.parts.len(), names.len());
    assert_eq!(imported.part::<Clip>("Run").seconds(), 1.0);
    assert_eq!(imported.part::<ModelAsset>("prefab.model").bounds.max.x, 3.0);
    assert!(
        model.skeleton.names().iter().enumerate().all(|(at, name)| model.skeleton.find(name) == Some(at))
    );
}

#[test]
fn models_still_find_their_files_after_any_of_them_has_moved() {
    let fields = r#""pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}"#;
    let mut project = TestProject::new(&[
        ("a.gltf", &with_material(fields, "wood.png")),
        ("c.obj", "mtllib c.mtl # Kept.\r\nv 0 0 0\r\nv 1 0 0\r\nv 0 1 0\r\nusemtl Wood\r\nf 1 2 3\r\n"),
        ("c.mtl", "newmtl Wood\nmap_Kd -s 2 2 wood.png\n"),
        ("d.fbx", &super::fbx::painted("")),
    ]);
    let rest = format!(
        r#""materials": [{{{fields}}}], "textures": [{{"source": 0}}], "images": [{{"uri": "wood.png"}}],
        "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}, "material": 0}}]}}]"#
    );
    project.write("b.glb", Gltf::with_triangle().glb(&rest));
    project.write("wood.png", png(|_| [9; 4]));
    project.processors = Processors::standard();
    for (from, to) in [
        ("wood.png", "art/old oak.png"),
        ("c.obj", "x/y/c.obj"),
        ("d.fbx", "x/y/d.fbx"),
        ("b.glb", "x/b.glb"),
    ] {
        let (from, to) = (from.parse().unwrap(), to.parse().unwrap());
        move_asset(&Project::open(project.root()).unwrap(), &project.processors, &from, &to).unwrap();
    }
    let report = project.cook();
    assert_eq!([errors(&report), warnings(&report)].concat(), [""; 0]);
    assert!(project.read("a.gltf").contains(r#""uri": "art/old%20oak.png""#));
    assert!(
        String::from_utf8_lossy(&std::fs::read(project.file("x/b.glb")).unwrap())
            .contains("../art/old%20oak.png")
    );
    assert!(project.read("x/y/c.obj").starts_with("mtllib ../../c.mtl # Kept.\r\n"));
    assert_eq!(project.read("c.mtl"), "newmtl Wood\nmap_Kd -s 2 2 art/old oak.png\n");
}
