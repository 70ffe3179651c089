//! What the cook does to triangles, whatever their format.

use std::fmt::Write;

use wigeon_core::math::{Rng, Vec3};
use wigeon_model::{Indices, Primitive};

use super::files::TRIANGLE;
use super::*;

fn obj_of(mesh: &Mesh) -> String {
    let mut text = String::new();
    for vertex in mesh.vertices() {
        let ([x, y, z], [nx, ny, nz]) = (vertex.position.to_array(), vertex.unpacked_normal().to_array());
        writeln!(text, "v {x} {y} {z}\nvn {nx} {ny} {nz}").unwrap();
    }
    let mut triangles: Vec<_> = mesh.triangles().map(|corners| corners.map(|at| at + 1)).collect();
    Rng::new(1).shuffle(&mut triangles);
    triangles.iter().for_each(|[a, b, c]| writeln!(text, "f {a}//{a} {b}//{b} {c}//{c}").unwrap());
    text
}

#[test]
fn equal_vertices_are_welded_and_flat_triangles_dropped_and_counted() {
    let [a, b, c] = TRIANGLE;
    let mut file = Gltf::default();
    let (far, minus_zero) = ([1.0, 1.0, 0.0], [-0.0, 1.0, 0.0]);
    file.floats(&[a, b, c, b, far, minus_zero, a, a, b, a, b, [2.0, 0.0, 0.0]]);
    let mesh = Imported::gltf(&file.primitive(r#""attributes": {"POSITION": 0}"#)).mesh();
    assert_eq!((mesh.vertices().len(), mesh.triangles().count(), mesh.degenerate_triangles()), (4, 2, 2));
    assert!(matches!(mesh.indices(), Indices::U16(_)));
}

#[test]
fn a_triangle_that_only_a_morph_target_opens_is_kept() {
    let mut file = Gltf::with_triangle();
    file.floats(&[[0.0; 3]; 3]);
    let mesh =
        Imported::gltf(&file.primitive(r#""attributes": {"POSITION": 1}, "targets": [{"POSITION": 0}]"#))
            .mesh();
    assert_eq!((mesh.triangles().count(), mesh.morph_count()), (1, 1));
}

#[test]
fn meshes_with_equal_triangles_share_one() {
    let mut file = Gltf::with_triangle();
    file.floats(&TRIANGLE);
    let twins = Imported::gltf(&file.text(
        r#""nodes": [{"mesh": 0}, {"mesh": 1}], "meshes": [{"name": "B", "primitives": [{"attributes": {"POSITION": 0}}]},
                                                          {"name": "A", "primitives": [{"attributes": {"POSITION": 1}}]}]"#,
    ));
    assert_eq!(twins.part_names(), ["A", "A.mesh", "B", "prefab"]);
    assert_eq!(twins.part::<ModelAsset>("B").parts[0].mesh.path().unwrap(), &"model.gltf#A.mesh");
}

#[test]
fn missing_normals_are_flat_unless_smoothed_and_broken_ones_are_replaced() {
    let mut file = Gltf::default();
    let roof = [[0.0, 1.0, 0.0], [0.0, 1.0, 1.0], [2.0, 0.0, 0.0], [-2.0, 0.0, 0.0]];
    file.floats(&roof);
    file.indices(&[0, 1, 2, 1, 0, 3]);
    file.floats(&[[0.0, 5.0, 0.0], [0.0, 5.0, 0.0], [f32::NAN; 3], [0.0; 3]]);
    let ridge_normals = |attributes: &str, meta: &str| {
        let text = file.primitive(&format!(r#""indices": 1, "attributes": {{"POSITION": 0{attributes}}}"#));
        let mesh = Imported::new("roof.gltf", &text, meta).mesh();
        let (ridge, eaves): (Vec<_>, Vec<_>) =
            mesh.vertices().iter().copied().partition(|it| it.position.y == 1.0);
        eaves
            .iter()
            .for_each(|it| assert_near(it.unpacked_normal(), Vec3::new(it.position.x, 4.0, 0.0).normalize()));
        ridge.iter().map(|it| it.unpacked_normal().abs_diff_eq(Vec3::Y, 1e-3)).collect::<Vec<_>>()
    };
    assert_eq!(ridge_normals("", ""), [false; 4]);
    assert_eq!(ridge_normals("", r#"{"smoothing_angle": 60}"#), [true; 2]);
    assert_eq!(ridge_normals(r#", "NORMAL": 2"#, ""), [true; 2]);
    assert_eq!(ridge_normals(r#", "NORMAL": 2"#, r#"{"smoothing_angle": 45}"#), [false; 4]);
}

#[test]
fn generated_tangents_of_a_half_mirrored_quad_equal_authored_ones() {
    let mut file = Gltf::default();
    let xy = [[-1.0, 0.0], [0.0, 0.0], [0.0, 1.0], [0.0, 0.0], [1.0, 0.0], [0.0, 1.0]];
    file.floats(&xy.map(|[x, y]: [f32; 2]| [x, y, 0.0]));
    file.floats(&[[0.0, 0.0, 1.0]; 6]);
    file.floats(&xy.map(|[x, y]| [x.abs(), 1.0 - y]));
    file.floats(&[[[-1.0, 0.0, 0.0, -1.0]; 3], [[1.0, 0.0, 0.0, 1.0]; 3]].concat());
    let cooked = |more: &str, meta: &str| {
        let text = file
            .primitive(&format!(r#""attributes": {{"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2{more}}}"#));
        Imported::new("quad.gltf", &text, meta).mesh()
    };
    for (meta, up_the_picture) in
        [("", Vec3::Y), (r#"{"flip_uv": true}"#, Vec3::NEG_Y), (r#"{"flip_normals": true}"#, Vec3::Y)]
    {
        let generated = cooked("", meta);
        assert_eq!(generated, cooked(r#", "TANGENT": 3"#, meta), "{meta}");
        for vertex in generated.vertices() {
            let tangent = vertex.unpacked_tangent();
            assert_near(vertex.unpacked_normal().cross(tangent.truncate()) * tangent.w, up_the_picture);
        }
    }
}

#[test]
fn authored_tangents_are_kept() {
    let mut file = Gltf::with_triangle();
    file.floats(&[[0.0, 0.0, 1.0]; 3]);
    file.floats(&TRIANGLE.map(|[x, y, _]| [x, y]));
    file.floats(&[[0.0, 1.0, 0.0, -1.0]; 3]);
    let text = file.primitive(r#""attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2, "TANGENT": 3}"#);
    assert_eq!(Imported::gltf(&text).mesh().vertices()[0].tangent, [0, 127, 0, -127]);
}

#[test]
fn triangles_are_ordered_for_the_cache_and_vertices_for_fetching() {
    let mesh = Imported::new("ball.obj", &obj_of(&Primitive::Sphere.mesh()), "").mesh();
    let indices: Vec<u32> = mesh.triangles().flatten().collect();
    let misses =
        (0..indices.len()).filter(|&at| !indices[at.saturating_sub(48)..at].contains(&indices[at])).count();
    assert!(misses < indices.len() / 3, "{misses} misses for {} triangles", indices.len() / 3);
    let highest_so_far =
        indices.iter().try_fold(0, |next, &index| (index <= next).then_some(next.max(index + 1)));
    assert_eq!(highest_so_far, Some(mesh.vertices().len() as u32));
}

#[test]
fn levels_of_detail_get_coarser_and_stay_within_their_errors() {
    let text = obj_of(&Primitive::Sphere.mesh());
    let mesh = Imported::new("ball.obj", &text, "").mesh();
    assert!(mesh.lods().len() >= 3, "{:?}", mesh.lods());
    let points: Vec<Vec3> = mesh.indices().iter().map(|at| mesh.vertices()[at as usize].position).collect();
    for [finer, coarser] in mesh.lods().array_windows() {
        assert!(coarser.index_count < finer.index_count && coarser.error > finer.error);
        let triangles =
            points[coarser.first_index as usize..][..coarser.index_count as usize].as_chunks::<3>().0;
        let sunk = triangles.iter().map(|corners| 0.5 - (corners.iter().sum::<Vec3>() / 3.0).length());
        let mean = sunk.sum::<f32>() / triangles.len() as f32;
        assert!(mean < coarser.error, "{mean} against {coarser:?}");
    }
    assert_eq!(Imported::new("ball.obj", &text, r#"{"lods": false}"#).mesh().lods().len(), 1);
}

#[test]
fn normals_that_point_behind_their_faces_are_a_warning_until_a_setting_mends_them() {
    let text = "o Sign\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvn 0 0 -1\nf 1//1 2//1 3//1\n";
    assert_says(Imported::new("a.obj", text, "").warnings(), &["mesh `Sign`", "`flip_normals`"]);
    for meta in [r#"{"flip_normals": true}"#, r#"{"flip_winding": true}"#, r#"{"smoothing_angle": 60}"#] {
        assert_eq!(Imported::new("a.obj", text, meta).warnings(), "");
    }
}
