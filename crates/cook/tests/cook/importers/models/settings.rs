//! The settings that reshape a model.

use wigeon_core::math::{Vec3, vec2};
use wigeon_model::{Clip, ClipChannel, LocalPose, NO_PARENT};

use super::files::{TRIANGLE, puppet};
use super::*;

/// Three triangles of two materials under a moved node. One is mirrored, and one has UVs.
pub(super) fn yard() -> String {
    let mut file = Gltf::with_triangle();
    file.floats(&TRIANGLE.map(|[x, y, _]| [x, y]));
    file.text(
        r#""materials": [{"name": "Wood"}, {"name": "Iron"}],
        "meshes": [{"name": "Plank", "primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]},
                   {"name": "Gate", "primitives": [{"attributes": {"POSITION": 0}, "material": 1}, {"attributes": {"POSITION": 0}, "material": 0}]}],
        "nodes": [{"name": "Yard", "translation": [0, 2, 0], "children": [1, 2, 3]},
                  {"name": "Fence", "mesh": 0, "scale": [-3, 1, 1]},
                  {"name": "Gate", "mesh": 1, "translation": [0, 0, 1]},
                  {"name": "Start", "translation": [5, 0, 0]}]"#,
    )
}

fn yard_with(meta: &str) -> Imported {
    Imported::new("yard.gltf", &yard(), meta)
}

fn puppet_with(meta: &str) -> Imported {
    let (file, rest) = puppet();
    Imported::new("puppet.gltf", &file.text(rest), meta)
}

#[test]
fn scale_unit_size_and_the_up_axis_change_lengths_but_leave_nodes_unscaled() {
    assert_spans(yard_with("").bounds(), [-3.0, 2.0, 0.0], [1.0, 3.0, 1.0]);
    assert_spans(yard_with(r#"{"scale": 2}"#).bounds(), [-6.0, 4.0, 0.0], [2.0, 6.0, 2.0]);
    assert_spans(yard_with(r#"{"unit_size": true}"#).bounds(), [-0.75, 0.5, 0.0], [0.25, 0.75, 0.25]);
    assert_spans(yard_with(r#"{"up_axis": "z"}"#).bounds(), [-3.0, 0.0, -3.0], [1.0, 1.0, -2.0]);

    let giant = puppet_with(r#"{"scale": 10, "up_axis": "z"}"#);
    assert_spans(giant.bounds(), [0.0, 0.0, -10.0], [10.0, 0.0, 0.0]);
    assert!(giant.model().skeleton.rest().iter().all(|rest| rest.scale == Vec3::ONE));
    let [x, y, z, _] = sample(&giant.part::<Clip>("Wave"), "Tip", ClipChannel::Translation, 2.0);
    assert_near([x, y, z], [40.0, 0.0, -10.0]);
}

#[test]
fn each_flip_changes_only_its_own_thing() {
    let mut file = Gltf::with_triangle();
    file.floats(&[[0.0, 0.0, 1.0]; 3]);
    file.floats(&[[0.5, 0.25]; 3]);
    let text = file.primitive(r#""attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}"#);
    let facts = |setting: &str| {
        let mesh = Imported::new("a.gltf", &text, &format!(r#"{{"{setting}": true}}"#)).mesh();
        (facings(&mesh)[0].z, mesh.vertices()[0].unpacked_normal().z, mesh.vertices()[0].uv)
    };
    assert_eq!(facts("flip_winding"), (-1.0, 1.0, vec2(0.5, 0.25)));
    assert_eq!(facts("flip_normals"), (1.0, -1.0, vec2(0.5, 0.25)));
    assert_eq!(facts("flip_uv"), (1.0, 1.0, vec2(0.5, 0.75)));
}

#[test]
fn flattening_bakes_poses_and_keeps_markers_and_the_fronts_of_mirrored_meshes() {
    let flat = yard_with(r#"{"flatten": true}"#);
    assert_eq!(flat.bounds(), yard_with("").bounds());
    let skeleton = flat.model().skeleton;
    assert_eq!(
        (skeleton.names(), skeleton.parents()),
        (&["Fence", "Gate", "Start"].map(String::from)[..], &[NO_PARENT; 3][..])
    );
    assert_eq!(skeleton.rest()[..2], [LocalPose::IDENTITY; 2]);
    assert_near(skeleton.rest()[2].position, [5.0, 2.0, 0.0]);
    assert_eq!(facings(&flat.mesh()), [Vec3::Z]);
}

#[test]
fn merging_leaves_one_draw_for_each_material() {
    let merged = yard_with(r#"{"merge": true}"#);
    assert_eq!(merged.bounds(), yard_with("").bounds());
    assert_eq!(merged.model().parts.len(), 2);
    assert_eq!(facings(&merged.part("Wood.mesh")), [Vec3::Z; 2]);
    assert_eq!(
        yard_with(r#"{"merge": true, "flatten": true}"#).model().skeleton.names(),
        ["Start", "Wood", "Iron"]
    );
}

#[test]
fn flattening_and_merging_leave_what_moves_as_it_is() {
    let (flat, usual) = (puppet_with(r#"{"merge": true, "flatten": true}"#), puppet_with(""));
    assert_eq!((flat.model(), flat.0.parts), (usual.model(), usual.0.parts));
}

#[test]
fn nodes_are_chosen_by_name() {
    assert_eq!(yard_with(r#"{"only_nodes": ["Fe*"]}"#).model().skeleton.names(), ["Yard", "Fence"]);
    let skipped = yard_with(r#"{"skip_nodes": ["Gate", "Strat"]}"#);
    assert_eq!(skipped.model().skeleton.names(), ["Yard", "Fence", "Start"]);
    assert!(!skipped.part_names().contains(&"Gate"));
    assert_says(skipped.warnings(), &["skip_nodes", "did you mean `Start`?"]);
}

#[test]
fn each_kind_of_part_can_be_left_out() {
    let without = |kind: &str| puppet_with(&format!(r#"{{"{kind}": false}}"#));
    assert_eq!(without("meshes").part_names(), ["Felt.material", "Wave", "prefab", "skeleton"]);
    assert_eq!(without("materials").part_names(), ["Body", "Body.mesh", "Wave", "prefab", "skeleton"]);
    assert!(without("animations").model().clips.is_empty());
    assert_eq!(
        (without("morphs").mesh().morph_count(), without("morphs").part::<Clip>("Wave").targets().len()),
        (0, 1)
    );
    let frozen = without("skins");
    assert!(frozen.mesh().influences().is_empty());
    assert_spans(frozen.bounds(), [0.0; 3], [1.0, 1.0, 0.0]);
}
