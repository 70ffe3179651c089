//! glTF files that meshoptimizer has compressed.

use meshopt::EncodeExpMode;

use super::files::{TRIANGLE, data_uri};
use super::*;

/// A triangle with its positions, normals and indices each compressed in another way.
fn packed_triangle(extension: &str) -> String {
    let positions = meshopt::encode_filter_exp(&TRIANGLE, 16, EncodeExpMode::SharedVector);
    let normals = meshopt::encode_filter_oct::<i8>(&[[0.6, 0.0, 0.8, 0.0]; 3], 8);
    let runs = [
        (meshopt::encode_vertex_buffer(&positions), 12, r#""mode": "ATTRIBUTES", "filter": "EXPONENTIAL""#),
        (meshopt::encode_vertex_buffer(&normals), 4, r#""mode": "ATTRIBUTES", "filter": "OCTAHEDRAL""#),
        (meshopt::encode_index_buffer(&[0, 1, 2], 3), 2, r#""mode": "TRIANGLES""#),
    ];
    let mut bytes = Vec::new();
    let views = runs.map(|(run, stride, how)| {
        let (start, run) = (bytes.len(), run.unwrap());
        bytes.extend(&run);
        format!(
            r#"{{"buffer": 1, "byteLength": {}, "byteStride": {stride}, "extensions": {{"{extension}":
                {{"buffer": 0, "byteOffset": {start}, "byteLength": {}, "byteStride": {stride}, "count": 3, {how}}}}}}}"#,
            3 * stride,
            run.len()
        )
    });
    format!(
        r#"{{"asset": {{"version": "2.0"}}, "extensionsRequired": ["{extension}"],
        "buffers": [{{"uri": "{}", "byteLength": {}}},
                    {{"uri": "absent.bin", "byteLength": 56, "extensions": {{"{extension}": {{"fallback": true}}}}}}],
        "bufferViews": [{}],
        "accessors": [{{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3}},
                      {{"bufferView": 1, "componentType": 5120, "normalized": true, "type": "VEC3", "count": 3}},
                      {{"bufferView": 2, "componentType": 5123, "type": "SCALAR", "count": 3}}],
        "meshes": [{{"name": "Body", "primitives": [{{"attributes": {{"POSITION": 0, "NORMAL": 1}}, "indices": 2}}]}}],
        "nodes": [{{"mesh": 0}}]}}"#,
        data_uri(&bytes),
        bytes.len(),
        views.join(",")
    )
}

#[test]
fn compressed_views_are_unpacked_under_either_name_of_the_extension() {
    for extension in ["EXT_meshopt_compression", "KHR_meshopt_compression"] {
        let mesh = Imported::gltf(&packed_triangle(extension)).mesh();
        assert_spans(mesh.bounds(), [0.0; 3], [1.0, 1.0, 0.0]);
        assert_near(facings(&mesh)[0], Vec3::Z);
        assert!(mesh.vertices()[0].unpacked_normal().abs_diff_eq(Vec3::new(0.6, 0.0, 0.8), 0.02));
    }
}

#[test]
fn a_compressed_view_that_is_damaged_or_misdescribed_is_refused() {
    for (sound, broken, words) in [
        (r#""byteOffset": 0"#, r#""byteOffset": 1"#, "its compressed bytes are damaged"),
        (r#"12, "count": 3"#, r#"13, "count": 3"#, "cannot hold 3 items of 13 bytes"),
        (r#"2, "count": 3, "mode": "TRI"#, r#"2, "count": 4, "mode": "TRI"#, "cannot hold 4 items"),
        (r#"12, "count": 3"#, r#"12, "count": 4000000000"#, "numbers in its arrays"),
        ("OCTAHEDRAL", "QUATERNION", "does not suit items of 4 bytes"),
    ] {
        let text = packed_triangle("EXT_meshopt_compression").replace(sound, broken);
        assert_says(error_of(&[("a.gltf", text.as_bytes())], ""), &["a.gltf", "mesh `Body`", words]);
    }
}
