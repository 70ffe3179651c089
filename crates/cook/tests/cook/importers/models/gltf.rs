//! The ways that a glTF file can hold its data.

use wigeon_core::math::{Vec3, vec2};
use wigeon_model::{Clip, ClipChannel, Skeleton};

use super::files::{FLOAT, SHORT, TRIANGLE, UNSIGNED_BYTE, UNSIGNED_SHORT, puppet};
use super::*;

const ONE_MESH: &str = r#""meshes": [{"name": "Body", "primitives": [{"attributes": {"POSITION": 0}}]}], "nodes": [{"mesh": 0}]"#;

#[test]
fn a_buffer_reads_alike_from_a_data_uri_a_file_and_a_glb() {
    let file = Gltf::with_triangle();
    let embedded = Imported::gltf(&file.text(ONE_MESH)).mesh();
    assert_spans(embedded.bounds(), [0.0; 3], [1.0, 1.0, 0.0]);
    let text = file.json(r#""uri": "../data/caf%C3%A9%20100%25.bin", "#, ONE_MESH);
    let beside = [("models/a.gltf", text.as_bytes()), ("data/café 100%.bin", &file.buffer)];
    assert_eq!(Imported::from_files(&beside, "").mesh(), embedded);
    for name in ["a.glb", "misnamed.gltf"] {
        assert_eq!(Imported::from_files(&[(name, &file.glb(ONE_MESH))], "").mesh(), embedded);
    }
}

#[test]
fn a_file_that_was_edited_by_hand_reads_like_a_clean_one() {
    let clean = Gltf::with_triangle().text(ONE_MESH);
    let edited = format!("\u{feff}// Mended.\n{clean}")
        .replace('\n', "\r\n")
        .replace(r#"{"mesh": 0}"#, r#"{"mesh": 0,},"#);
    let wide: Vec<u8> = edited.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [edited.as_bytes(), &wide] {
        assert_eq!(
            Imported::from_files(&[("model.gltf", bytes)], "").0.parts,
            Imported::gltf(&clean).0.parts
        );
    }
}

#[test]
fn interleaved_and_quantised_accessors_are_unpacked() {
    let mut file = Gltf::default();
    let rows: [[i16; 6]; 3] = [[0, 0, 0, 0, 0, 0], [300, 0, 0, 0, i16::MAX, 0], [0, 200, 0, 0, 0, i16::MIN]];
    file.view(&rows, r#", "byteStride": 12"#);
    file.accessor(SHORT, 3, 3, r#", "bufferView": 0"#);
    file.accessor(SHORT, 2, 3, r#", "bufferView": 0, "byteOffset": 8, "normalized": true"#);
    file.array(UNSIGNED_BYTE, &[[255_u8, 0, 55]; 3], r#", "normalized": true"#);
    let mesh =
        Imported::gltf(&file.primitive(r#""attributes": {"POSITION": 0, "TEXCOORD_0": 1, "COLOR_0": 2}"#))
            .mesh();
    assert_spans(mesh.bounds(), [0.0; 3], [300.0, 200.0, 0.0]);
    let uvs: Vec<_> = mesh.vertices().iter().map(|vertex| vertex.uv).collect();
    assert_eq!(uvs, [vec2(0.0, 0.0), vec2(1.0, 0.0), vec2(0.0, -1.0)]);
    assert_eq!(mesh.vertices()[0].color, [255, 0, 128, 255]);
}

#[test]
fn a_sparse_accessor_changes_its_base_or_zeros() {
    for (base, far_corner) in [(r#", "bufferView": 0"#, [1.0, 5.0, 0.0]), ("", [3.0, 5.0, 0.0])] {
        let mut file = Gltf::with_triangle();
        let changes = if base.is_empty() { 2 } else { 1 };
        let (indices, values) =
            (file.view(&[2_u16, 1], ""), file.view(&[[0.0_f32, 5.0, 0.0], [3.0, 0.0, 0.0]], ""));
        let sparse = format!(
            r#"{base}, "sparse": {{"count": {changes}, "values": {{"bufferView": {values}}},
               "indices": {{"bufferView": {indices}, "componentType": {UNSIGNED_SHORT}}}}}"#
        );
        file.accessor(FLOAT, 3, 3, &sparse);
        assert_spans(
            Imported::gltf(&file.primitive(r#""attributes": {"POSITION": 1}"#)).bounds(),
            [0.0; 3],
            far_corner,
        );
    }
}

#[test]
fn strips_and_fans_face_one_way_and_lines_are_left_out() {
    let mut file = Gltf::default();
    file.floats(&[TRIANGLE[0], TRIANGLE[1], TRIANGLE[2], [1.0, 1.0, 0.0]]);
    file.indices(&[0, 1, 3, 2]);
    for way in [r#""mode": 5"#, r#""mode": 6, "indices": 1"#] {
        let mesh =
            Imported::gltf(&file.primitive(&format!(r#""attributes": {{"POSITION": 0}}, {way}"#))).mesh();
        assert_eq!(facings(&mesh), [Vec3::Z; 2], "{way}");
    }
    let lines = Imported::gltf(&file.primitive(r#""attributes": {"POSITION": 0}, "mode": 1"#));
    assert!(lines.model().parts.is_empty());
    assert_says(lines.warnings(), &["mesh `Body`", "no triangles"]);
}

#[test]
fn only_the_chosen_scene_is_placed_but_every_mesh_is_a_part() {
    let text = Gltf::with_triangle().text(
        r#""scene": 1, "scenes": [{"nodes": [0]}, {"nodes": [1]}],
        "nodes": [{"mesh": 0}, {"mesh": 1, "matrix": [2,0,0,0, 0,2,0,0, 0,0,2,0, 5,0,0,1]}],
        "meshes": [{"name": "A", "primitives": [{"attributes": {"POSITION": 0}}]},
                   {"name": "B", "primitives": [{"attributes": {"POSITION": 0}}]}]"#,
    );
    let usual = Imported::gltf(&text);
    assert_spans(usual.bounds(), [5.0, 0.0, 0.0], [7.0, 2.0, 0.0]);
    assert_eq!(usual.part_names(), ["A", "A.mesh", "B", "prefab"]);
    assert_eq!(Imported::new("a.gltf", &text, r#"{"scene": 0}"#).model().skeleton.names(), ["A"]);
    assert_says(error_of(&[("a.gltf", text.as_bytes())], r#"{"scene": 2}"#), &["a.gltf", "the file has 2"]);
}

#[test]
fn a_skin_follows_its_joints_and_not_its_node() {
    let (file, rest) = puppet();
    let puppet = Imported::gltf(&file.text(rest));
    assert_spans(puppet.bounds(), [0.0; 3], [1.0, 1.0, 0.0]);
    let model = puppet.model();
    assert_eq!(puppet.part::<Skeleton>("skeleton"), model.skeleton);
    assert!(model.fits(&model.parts[0], &puppet.mesh()) && model.parts[0].skinned);

    // Only the top has moved, and the bounds follow it, with room for its morph target.
    let (mut locals, mut placed, mut palette) = (model.skeleton.rest().to_vec(), Vec::new(), Vec::new());
    locals[model.skeleton.find("Tip").unwrap()].position.y = 30.0;
    model.skeleton.to_model_space(&locals, &mut placed);
    model.skeleton.fill_palette(&placed, &mut palette);
    assert_spans(model.skeleton.posed_bounds(&palette), [0.0; 3], [1.0, 30.0, 2.0]);
}

#[test]
fn a_skinned_mesh_placed_alone_is_rigid_in_its_rest_shape() {
    let (file, rest) = puppet();
    let puppet = Imported::gltf(&file.text(rest));
    let alone: ModelAsset = puppet.part("Body");
    assert!(!alone.parts[0].skinned && alone.fits(&alone.parts[0], &puppet.mesh()));
    assert_eq!(
        alone.rest_positions(&alone.parts[0], &puppet.mesh()).collect::<Vec<_>>(),
        TRIANGLE.map(Vec3::from)
    );
}

#[test]
fn clips_move_nodes_and_named_morph_targets_and_take_events() {
    let (file, rest) = puppet();
    let puppet = Imported::new(
        "a.gltf",
        &file.text(rest),
        r#"{"events": {"Wave": [{"time": 1, "name": "hi"}], "Wav": []}}"#,
    );
    let clip: Clip = puppet.behind(puppet.model().clip("Wave").unwrap());
    let [x, y, z, _] = sample(&clip, "Tip", ClipChannel::Translation, 0.5);
    assert_near([x, y, z], [1.0, 1.0, 0.0]);
    assert_eq!(
        [1.9, 2.0].map(|time| sample(&clip, "Skin", ClipChannel::Weight("Lean".into()), time)[0].round()),
        [0.0, 1.0]
    );
    assert_eq!((clip.seconds(), clip.events()[0].name.as_str()), (2.0, "hi"));
    assert_says(puppet.warnings(), &["events", "`Wav`", "did you mean `Wave`?"]);
}

#[test]
fn bad_skin_weights_keep_the_largest_and_hold_their_shape_far_from_the_origin() {
    let mut file = Gltf::with_triangle();
    file.array(UNSIGNED_BYTE, &[[3_u8, 1, 2, 0]; 3], "");
    file.floats(&[[0.0; 4], [0.3, 0.3, 0.1, 0.0], [0.1, 0.2, 0.3, 0.4]]);
    file.array(UNSIGNED_BYTE, &[[4_u8, 5, 0, 0]; 3], "");
    file.floats(&[[0.0; 4], [0.0; 4], [0.5, 0.6, 0.0, 0.0]]);
    let joints = [r#"{"translation": [1000, 0, 0]}"#; 6].join(",");
    let far = Imported::gltf(&file.text(&format!(
        r#""nodes": [{joints}, {{"mesh": 0, "skin": 0}}], "skins": [{{"joints": [0, 1, 2, 3, 4, 5]}}],
        "meshes": [{{"primitives": [{{"attributes":
          {{"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2, "JOINTS_1": 3, "WEIGHTS_1": 4}}}}]}}]"#
    )));
    let influences: Vec<_> = far.mesh().influences().iter().map(|it| (it.joints, it.weights)).collect();
    let expected =
        [([3, 0, 0, 0], [255, 0, 0, 0]), ([3, 1, 2, 0], [110, 109, 36, 0]), ([5, 4, 0, 2], [84, 71, 57, 43])];
    assert_eq!(influences, expected);
    assert_spans(far.bounds(), [1000.0, 0.0, 0.0], [1001.0, 1.0, 0.0]);
}

#[test]
fn each_listed_copy_of_a_mesh_is_placed_under_its_node() {
    let mut file = Gltf::with_triangle();
    file.floats(&[[0.0; 3], [5.0, 0.0, 0.0]]);
    file.floats(&[[1.0; 3], [2.0; 3]]);
    let node = r#"{"mesh": 0, "translation": [0, 0, 3],
        "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1, "SCALE": 2}}}}"#;
    let imported = Imported::gltf(&file.text(&ONE_MESH.replace(r#"{"mesh": 0}"#, node)));
    assert_eq!(imported.model().parts.len(), 2);
    assert_spans(imported.bounds(), [0.0, 0.0, 3.0], [7.0, 2.0, 3.0]);
}

#[test]
fn a_matrix_that_shears_is_a_warning() {
    let warnings = |lean: u8| {
        let node =
            format!(r#""name": "Mast", "matrix": [2,0,0,0, {lean},1,0,0, 0,0,1,0, 0,0,0,1], "mesh": 0"#);
        Imported::gltf(&Gltf::with_triangle().text(&ONE_MESH.replace(r#""mesh": 0"#, &node))).warnings()
    };
    assert_eq!(warnings(0), "");
    assert_says(warnings(1), &["node `Mast`", "shears"]);
}
