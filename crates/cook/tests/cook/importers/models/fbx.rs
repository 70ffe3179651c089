//! FBX files: their units, axes, pivots, skins and curves.

use wigeon_core::math::Vec3;
use wigeon_model::{Clip, ClipChannel, LocalPose, Material};

use super::files::{Axes, TRIANGLE, Y_UP, Z_UP, fbx, fbx_array, fbx_curve, fbx_node, fbx_triangle};
use super::materials::png;
use super::*;

const MAYA: &str = "FBX SDK/FBX Plugins version 2020.3";
const BLENDER: &str = "Blender version 4.2";

/// A sail 1 m wide and 2 m high that faces the front, with a marker 3 m up and 4 m to the front, and
/// another marker 1 m above that. `point` puts the engine's coordinates in the nodes' own terms.
fn ship(
    creator: &str,
    axes: Axes,
    centimetres: f32,
    root: &[(&str, [f32; 3])],
    point: impl Fn(Vec3) -> Vec3,
    mirrored: bool,
) -> Imported {
    let point = |x, y, z| point(Vec3::new(x, y, z)).to_array();
    let [a, b, c] = [point(0.0, 0.0, 0.0), point(1.0, 0.0, 0.0), point(0.0, 2.0, 0.0)];
    let objects = [
        fbx_node(1, "Sail", root),
        fbx_triangle(2, if mirrored { [a, c, b] } else { [a, b, c] }),
        fbx_node(3, "Marker", &[("Lcl Translation", point(0.0, 3.0, 4.0))]),
        fbx_node(4, "Above", &[("Lcl Translation", point(0.0, 1.0, 0.0))]),
    ];
    let links = [(1, 0, ""), (2, 1, ""), (3, 1, ""), (4, 3, "")];
    Imported::new("ship.fbx", &fbx(creator, axes, centimetres, &objects.concat(), &links), "")
}

#[test]
fn every_node_ends_up_in_metres_and_upright_whatever_the_file_uses() {
    let z_up = |Vec3 { x, y, z }| Vec3::new(x, -z, y);
    let from_blender = [("Lcl Rotation", [-90.0, 0.0, 0.0]), ("Lcl Scaling", [100.0; 3])];
    let left_handed = [(0, 1), (1, 1), (2, -1)];
    for (what, ship) in [
        ("centimetres", ship(MAYA, Y_UP, 1.0, &[], |point| point * 100.0, false)),
        ("inches, Z up", ship(MAYA, Z_UP, 2.54, &[], |point| z_up(point) / 0.0254, false)),
        ("left-handed", ship(MAYA, left_handed, 100.0, &[], |point| point * Vec3::new(1.0, 1.0, -1.0), true)),
        ("Blender", ship(BLENDER, Y_UP, 1.0, &from_blender, z_up, false)),
        ("Blender, applied", ship(BLENDER, Y_UP, 1.0, &[], |point| point * 100.0, false)),
    ] {
        let skeleton = ship.model().skeleton;
        for (name, position) in [("Sail", [0.0; 3]), ("Marker", [0.0, 3.0, 4.0]), ("Above", [0.0, 1.0, 0.0])]
        {
            let rest = skeleton.rest()[skeleton.find(name).unwrap()];
            assert_eq!(LocalPose { position: Vec3::ZERO, ..rest }, LocalPose::IDENTITY, "{what}: {name}");
            assert_near(rest.position, position);
        }
        assert_spans(ship.mesh().bounds(), [0.0; 3], [1.0, 2.0, 0.0]);
        assert_eq!(facings(&ship.mesh()), [Vec3::Z], "{what}");
        assert_near(ship.mesh().vertices()[0].unpacked_normal(), Vec3::Z);
    }
}

#[test]
fn a_node_lies_at_its_pivot_and_its_children_ignore_its_geometry_transform() {
    let hinge = [1.0, 0.0, 0.0];
    let door = [
        ("RotationPivot", hinge),
        ("ScalingPivot", hinge),
        ("Lcl Rotation", [0.0, 0.0, 180.0]),
        ("GeometricTranslation", [0.0, 0.0, 5.0]),
    ];
    let objects = [fbx_node(1, "Door", &door), fbx_triangle(2, TRIANGLE), fbx_node(3, "Knob", &[])].concat();
    let door = Imported::new(
        "door.fbx",
        &fbx(MAYA, Y_UP, 100.0, &objects, &[(1, 0, ""), (2, 1, ""), (3, 1, "")]),
        "",
    );
    assert_spans(door.bounds(), [1.0, -1.0, 5.0], [2.0, 0.0, 5.0]);
    let (skeleton, mut placed) = (door.model().skeleton, Vec::new());
    skeleton.to_model_space(skeleton.rest(), &mut placed);
    assert_near(placed[skeleton.find("Door").unwrap()].translation(), hinge);
    assert_near(placed[skeleton.find("Knob").unwrap()].translation(), [2.0, 0.0, 0.0]);
}

/// In centimetres with Z up: a triangle whose top follows a bone that rises 1 m, and that can bulge.
pub(super) fn rigged() -> String {
    let raised = |z: f32| [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, z, 1.0];
    let cluster = [
        fbx_array("Indexes", &[2]),
        fbx_array("Weights", &[0.5]),
        fbx_array("Transform", &raised(-100.0)),
        fbx_array("TransformLink", &raised(100.0)),
    ];
    let shape = fbx_array("Indexes", &[1]) + &fbx_array("Vertices", &[0, -50, 0]);
    let objects = [
        fbx_node(1, "Body", &[]),
        fbx_triangle(2, [[0.0; 3], [100.0, 0.0, 0.0], [0.0, 0.0, 100.0]]),
        fbx_node(3, "Bone", &[("Lcl Translation", [0.0, 0.0, 100.0])]),
        format!("Deformer: 4, \"Deformer::\", \"Skin\" {{\n}}\nDeformer: 5, \"SubDeformer::\", \"Cluster\" {{\n{}}}\n", cluster.concat()),
        "Deformer: 6, \"Deformer::\", \"BlendShape\" {\n}\nDeformer: 7, \"SubDeformer::blendShape1.Bulge\", \"BlendShapeChannel\" {\n}\n".into(),
        format!("Geometry: 8, \"Geometry::Bulge\", \"Shape\" {{\n{shape}}}\n"),
        "AnimationStack: 9, \"AnimStack::Rise\", \"\" {\n}\nAnimationLayer: 10, \"AnimLayer::\", \"\" {\n}\n".into(),
        fbx_curve(11, [100.0, 200.0]),
        fbx_curve(13, [0.0, 100.0]),
        "AnimationStack: 15, \"AnimStack::Take 001\", \"\" {\n}\n".into(),
    ];
    let tree =
        [(1, 0), (2, 1), (3, 0), (4, 2), (5, 4), (3, 5), (6, 2), (7, 6), (8, 7), (10, 9), (11, 10), (13, 10)];
    let curves =
        [(11, 3, "Lcl Translation"), (12, 11, "d|Z"), (13, 7, "DeformPercent"), (14, 13, "d|DeformPercent")];
    fbx(
        MAYA,
        Z_UP,
        1.0,
        &objects.concat(),
        &[&tree.map(|(child, parent)| (child, parent, ""))[..], &curves].concat(),
    )
}

#[test]
fn skins_blend_shapes_and_curves_are_converted_with_the_mesh() {
    let rigged = Imported::new("rigged.fbx", &rigged(), "");
    assert_spans(rigged.bounds(), [0.0; 3], [1.0, 1.0, 0.0]);
    let (model, mesh) = (rigged.model(), rigged.mesh());
    let joint_of = |vertex: usize| {
        let binding = model.skeleton.bindings()[usize::from(mesh.influences()[vertex].joints[0])];
        model.skeleton.names()[binding.node as usize].as_str()
    };
    assert_eq!([0, 1, 2].map(joint_of), ["Body", "Body", "Bone"]);
    assert_near(mesh.morph_deltas()[1].position, [0.0, 0.0, 0.5]);
    assert!(mesh.morph_deltas()[1].normal[0] < -20, "the normals turn with the shape");

    assert_eq!(model.clips.len(), 1, "an empty take is no clip");
    let clip: Clip = rigged.part("Rise");
    let [x, y, z, _] = sample(&clip, "Bone", ClipChannel::Translation, 0.5);
    assert_near([x, y, z], [0.0, 1.5, 0.0]);
    assert!((sample(&clip, "Body", ClipChannel::Weight("Bulge".into()), 0.25)[0] - 0.25).abs() < 1e-3);
}

/// Two nodes with one mesh. The second has a material of its own, which shows `texture`.
pub(super) fn painted(texture: &str) -> String {
    let material = |id: u32, name: &str| {
        format!("Material: {id}, \"Material::{name}\", \"\" {{\nShadingModel: \"lambert\"\n}}\n")
    };
    let objects = [
        fbx_node(1, "Plain", &[]),
        fbx_node(2, "Fancy", &[]),
        fbx_triangle(3, TRIANGLE),
        material(4, "Grey"),
        material(5, "Wood"),
        "Texture: 6, \"Texture::\", \"\" {\nRelativeFilename: \"D:/art/wood.png\"\n}\n".into(),
        format!("Video: 7, \"Video::\", \"Clip\" {{\nRelativeFilename: \"D:/art/wood.png\"\n{texture}}}\n"),
    ];
    let links = [
        (1, 0, ""),
        (2, 0, ""),
        (3, 1, ""),
        (3, 2, ""),
        (4, 1, ""),
        (5, 2, ""),
        (6, 5, "DiffuseColor"),
        (7, 6, ""),
    ];
    fbx(MAYA, Y_UP, 100.0, &objects.concat(), &links)
}

#[test]
fn each_instance_has_its_own_materials_with_embedded_or_misplaced_pictures() {
    let picture = png(|_| [200; 4]);
    let content = super::files::data_uri(&picture);
    let embedded = Imported::new(
        "a.fbx",
        &painted(&format!("Content: , \"{}\"\n", content.split_once(',').unwrap().1)),
        "",
    );
    let beside = Imported::from_files(&[("a.fbx", painted("").as_bytes()), ("a.fbm/wood.png", &picture)], "");
    for (imported, shown) in [(embedded, "a.fbx#wood.texture"), (beside, "a.fbm/wood.png")] {
        let [plain, fancy] = ["Plain", "Fancy"].map(|name| imported.part::<ModelAsset>(name).parts.remove(0));
        assert_eq!(plain.mesh, fancy.mesh);
        assert_eq!(plain.material.path().unwrap(), &"a.fbx#Grey.material");
        assert_eq!(imported.behind::<Material>(&fancy.material).textures[0].texture.path().unwrap(), &shown);
    }
}

#[test]
fn a_corner_may_lack_its_uv_but_not_name_one_that_is_not_there() {
    let file = |geometry: String| {
        fbx(MAYA, Y_UP, 100.0, &(fbx_node(1, "Sail", &[]) + &geometry), &[(1, 0, ""), (2, 1, "")])
    };
    let layer = format!(
        "LayerElementUV: 0 {{\nMappingInformationType: \"ByPolygonVertex\"\n\
         ReferenceInformationType: \"IndexToDirect\"\n{}{}}}\nVertices",
        fbx_array("UV", &[0.5, 0.5]),
        fbx_array("UVIndex", &[0, -1, -1]),
    );
    let mesh =
        Imported::new("a.fbx", &file(fbx_triangle(2, TRIANGLE).replace("Vertices", &layer)), "").mesh();
    assert_eq!(mesh.vertices().iter().map(|vertex| vertex.uv.x).sum::<f32>(), 0.5);

    let torn = file(fbx_triangle(2, TRIANGLE).replace("Vertices", &layer.replace("0,-1,-1", "0,7,0")));
    let told = cook_files(&[("a.fbx", torn.as_bytes())], "").err().unwrap().to_string();
    assert_says(&told, &["a UV that is not there"]);
}
