//! Meshes that are made in code, the primitives, and their cooked forms.

use wigeon_assets::{Asset, Assets, Cooked, Handle, Memory, Vfs};
use wigeon_core::Color;
use wigeon_core::math::{Affine, Rng, Vec2, Vec3, Vec4};
use wigeon_model::{
    Indices, Influence, Mesh, MeshBuilder, ModelAsset, MorphTarget, Primitive, Skeleton, Vertex,
    add_primitives,
};

fn triangle() -> MeshBuilder {
    MeshBuilder {
        positions: vec![Vec3::ZERO, Vec3::X, Vec3::Y],
        indices: vec![0, 1, 2],
        ..Default::default()
    }
}

#[test]
fn each_primitive_loads_by_its_path_and_has_its_size_and_volume() {
    let (assets, pack) = (Assets::default(), Memory::new("the engine's pack"));
    add_primitives(&pack).unwrap();
    assets.vfs().mount(pack, Vfs::ENGINE);
    let quarter_pi = std::f32::consts::FRAC_PI_4;
    let volumes = [
        1.0,
        quarter_pi / 1.5,
        0.0,
        quarter_pi,
        quarter_pi / 0.6,
        quarter_pi / 3.0,
        1.0 / 3.0,
        1.0 / 6.0,
        7.0 / 27.0,
    ];
    for (primitive, volume) in Primitive::ALL.into_iter().zip(volumes) {
        let model = assets.get(&assets.load::<ModelAsset>(primitive.path()).unwrap()).unwrap();
        let mesh = assets.get(&model.parts[0].mesh).unwrap();
        let height = match primitive {
            Primitive::Plane => 0.0,
            Primitive::Capsule => 2.0,
            _ => 1.0,
        };
        assert!(model.bounds.max.abs_diff_eq(Vec3::new(1.0, height, 1.0) / 2.0, 1e-6), "{primitive:?}");
        assert!(model.bounds.center().abs_diff_eq(Vec3::ZERO, 1e-6), "{primitive:?}");

        let mut enclosed = 0.0;
        for [a, b, c] in mesh.triangles().map(|corners| corners.map(|at| mesh.vertices()[at as usize])) {
            let facing = (b.position - a.position).cross(c.position - a.position);
            enclosed += a.position.dot(facing) / 6.0;
            assert!(
                [a, b, c].iter().all(|it| it.unpacked_normal().dot(facing.normalize()) > 0.9),
                "{primitive:?}"
            );
            assert!((b.uv - a.uv).perp_dot(c.uv - a.uv) < 0.0, "{primitive:?} mirrors its picture");
        }
        assert!((enclosed - volume).abs() <= volume * 0.02, "{primitive:?}: {enclosed}");
    }
}

#[test]
fn missing_normals_and_tangents_follow_the_winding_and_the_picture() {
    for (uvs, tangent) in [
        ([Vec2::Y, Vec2::ONE, Vec2::ZERO], [127, 0, 0, 127]),
        ([Vec2::ONE, Vec2::Y, Vec2::X], [-127, 0, 0, -127]),
    ] {
        let vertex = MeshBuilder { uvs: uvs.into(), ..triangle() }.build().unwrap().vertices()[0];
        assert_eq!((vertex.unpacked_normal(), vertex.tangent, vertex.color), (Vec3::Z, tangent, [255; 4]));
    }
}

#[test]
fn any_normal_survives_packing() {
    let mut rng = Rng::new(3);
    let random = (0..1000).map(|_| Vec3::from([(); 3].map(|()| rng.range(-1.0..1.0))).normalize());
    for normal in random.chain(Vec3::AXES).chain(Vec3::AXES.map(|axis| -axis)) {
        let unpacked = Vertex::new(Vec3::ZERO, normal, Vec4::X, Vec2::ZERO, Color::WHITE).unpacked_normal();
        assert!(unpacked.abs_diff_eq(normal, 1e-4), "{normal} became {unpacked}");
    }
}

#[test]
fn any_weights_add_up_exactly() {
    let mut rng = Rng::new(4);
    for _ in 0..1000 {
        let weights: Vec<_> = (0..=rng.below(8) as u16).map(|joint| (joint, rng.range(0.001..3.0))).collect();
        let influence = Influence::new(weights).unwrap();
        assert_eq!(influence.weights.map(u32::from).iter().sum::<u32>(), 255);
        let far = influence.blend(&[Affine::from_translation(Vec3::X * 1000.0); 8]).translation();
        assert!(far.abs_diff_eq(Vec3::X * 1000.0, 1e-3), "{far}");
    }
    assert_eq!(Influence::new([(1, 0.0), (2, -1.0), (3, f32::NAN)]), None);
}

#[test]
fn unsound_arrays_are_refused_and_large_meshes_get_wide_indices() {
    for (builder, words) in [
        (MeshBuilder { indices: vec![0, 1, 3], ..triangle() }, "the index 3"),
        (MeshBuilder { normals: vec![Vec3::Y], ..triangle() }, "1 normals for 3 positions"),
        (MeshBuilder { positions: vec![Vec3::NAN; 3], ..triangle() }, "not a number"),
        (MeshBuilder { lods: vec![(vec![0, 1, 9], 0.1)], ..triangle() }, "names no vertex"),
        (MeshBuilder::default(), "no triangles"),
    ] {
        let error = builder.build().unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    let large =
        MeshBuilder { positions: vec![Vec3::X; 1 << 16], indices: vec![0, 1, u16::MAX.into()], ..triangle() };
    assert!(matches!(large.build().unwrap().indices(), Indices::U32(_)));
}

/// Every truncation is refused, and whatever decodes with one byte changed is given to `use_it`.
fn damage<T: Asset>(cooked: &Cooked, use_it: impl Fn(T)) {
    let decode = |bytes: &[u8]| Cooked { bytes: bytes.into(), ..cooked.clone() }.decode::<T>();
    for at in 0..cooked.bytes.len() {
        assert!(decode(&cooked.bytes[..at]).is_err(), "{} cut to {at}", T::KIND);
        for byte in [0, 1, 0x7f, 0xff] {
            let mut bytes = cooked.bytes.to_vec();
            bytes[at] = byte;
            decode(&bytes).into_iter().for_each(&use_it);
        }
    }
}

#[test]
fn damaged_bytes_are_refused_or_are_safe_to_use() {
    let morphs = vec![MorphTarget { positions: vec![Vec3::Z; 3], normals: Vec::new() }];
    let (influences, lods) = (vec![Influence::rigid(0); 3], vec![(vec![2, 1, 0], 0.5)]);
    let mesh = MeshBuilder { morphs, influences, lods, second_uvs: vec![Vec2::ONE; 3], ..triangle() }
        .build()
        .unwrap();
    let mut model = ModelAsset::from_mesh(Handle::detached("a#mesh".parse().unwrap()), mesh.bounds());
    model.parts[0].skinned = true;
    assert_eq!((mesh.encode().decode(), model.encode().decode()), (Ok(mesh.clone()), Ok(model.clone())));

    let draw = |model: &ModelAsset, mesh: &Mesh| {
        for part in &model.parts {
            let points = model.rest_positions(part, mesh).count();
            assert!(mesh.triangles().flatten().all(|corner| (corner as usize) < points));
        }
    };
    damage(&mesh.encode(), |mesh| draw(&model, &mesh));
    damage(&model.encode(), |model| draw(&model, &mesh));
    damage(&model.skeleton.encode(), |it: Skeleton| {
        assert!(it.posed_bounds(it.rest_palette()).size().is_finite())
    });
}

#[test]
fn a_spheres_coarser_levels_face_out_and_stay_within_their_errors() {
    let mesh = Primitive::Sphere.mesh();
    let points: Vec<Vec3> = mesh.indices().iter().map(|at| mesh.vertices()[at as usize].position).collect();
    assert_eq!(mesh.lods().iter().map(|lod| lod.index_count / 3).collect::<Vec<_>>(), [960, 224, 48]);
    for lod in &mesh.lods()[1..] {
        for &[a, b, c] in points[lod.first_index as usize..][..lod.index_count as usize].as_chunks().0 {
            let height = (b - a).cross(c - a).normalize().dot(a);
            assert!((0.5 - lod.error..0.5).contains(&height), "{height} with an error of {}", lod.error);
        }
    }
}
