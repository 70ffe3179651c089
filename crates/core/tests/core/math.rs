use wigeon_core::Reflect;
use wigeon_core::math::*;
use wigeon_core::reflect::Variants;

fn random_vector(rng: &mut Rng, reach: f32) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| rng.range(-reach..reach)))
}

fn random_affine(rng: &mut Rng) -> Affine {
    let position = if rng.chance(0.7) { random_vector(rng, 10.0) } else { Vec3::ZERO };
    let rotation =
        if rng.chance(0.7) { rotation_from_degrees(random_vector(rng, 180.0)) } else { Quat::IDENTITY };
    let uneven = random_vector(rng, 1.0).map(|scale| scale + scale.signum());
    Affine::from_parts(
        position,
        rotation,
        *rng.pick(&[Vec3::ONE, Vec3::ONE, Vec3::splat(uneven.x), uneven]).unwrap(),
    )
}

#[test]
fn products_and_inverses_of_every_kind_agree_with_matrices() {
    let mut rng = Rng::new(1);
    let mut kinds = Vec::new();
    for _ in 0..2000 {
        let (a, b) = (random_affine(&mut rng), random_affine(&mut rng));
        let (product, matrix) = (a * b, a.to_mat4() * b.to_mat4());
        assert!(product.to_mat4().abs_diff_eq(matrix, 1e-4));
        assert!(product.inverse().unwrap().to_mat4().abs_diff_eq(matrix.inverse(), 1e-3), "{product:?}");
        if !product.has_shear() {
            let (position, rotation, scale) = product.to_parts();
            assert!(Affine::from_parts(position, rotation, scale).to_mat4().abs_diff_eq(matrix, 1e-3));
        }
        if !kinds.contains(&product.kind()) {
            kinds.push(product.kind());
        }
    }
    assert_eq!(kinds.len(), 6);
}

#[test]
fn a_product_has_the_narrowest_kind_that_covers_both() {
    let (moved, turned) =
        (Affine::from_translation(Vec3::X), Affine::from_rotation(Quat::from_rotation_z(1.0)));
    let doubled = Affine::from_parts(Vec3::ZERO, Quat::IDENTITY, Vec3::splat(2.0));
    let kinds =
        [moved * moved, turned * turned, moved * turned, turned * doubled].map(|product| product.kind());
    assert_eq!(
        kinds,
        [AffineKind::Translation, AffineKind::Rotation, AffineKind::Rigid, AffineKind::UniformScale]
    );
}

#[test]
fn a_flat_transform_has_no_inverse_but_a_tiny_one_has() {
    let turn = rotation_from_degrees(vec3(10.0, 20.0, 30.0));
    let scaled = |scale| Affine::from_rotation(turn) * Affine::from_parts(Vec3::ONE, turn, scale);
    for flat in [Vec3::ZERO, vec3(0.0, 2.0, 3.0), vec3(2.0, 0.0, 3.0), vec3(0.0, 0.0, 3.0)] {
        assert_eq!(scaled(flat).inverse(), None);
        assert_eq!((scaled(flat) * Affine::from_rotation(turn)).inverse(), None);
        let (position, rotation, scale) = scaled(flat).to_parts();
        assert!(
            Affine::from_parts(position, rotation, scale).to_mat4().abs_diff_eq(scaled(flat).to_mat4(), 1e-4)
        );
    }
    assert!(scaled(vec3(1e-4, 2e-4, 1e-4)).inverse().is_some());
}

#[test]
fn typed_angles_come_back_as_typed_and_any_rotation_comes_back_the_same() {
    let typed = [
        [0.0, 0.0, 45.0],
        [0.0, 180.0, 0.0],
        [120.0, 0.0, 0.0],
        [-90.0, 30.0, 0.0],
        [90.0, 0.0, 0.0],
        [-35.0, 12.5, 0.25],
    ];
    for degrees in typed.map(Vec3::from_array) {
        assert_eq!(rotation_to_degrees(rotation_from_degrees(degrees)), degrees);
    }
    let mut rng = Rng::new(2);
    for _ in 0..2000 {
        let rotation = rotation_from_degrees(random_vector(&mut rng, 360.0));
        let again = rotation_from_degrees(rotation_to_degrees(rotation));
        assert!(Mat3::from_quat(again).abs_diff_eq(Mat3::from_quat(rotation), 1e-5));
    }
    assert!((rotation_from_degrees(vec3(0.0, 0.0, 90.0)) * Vec3::X).abs_diff_eq(Vec3::Y, 1e-6));
}

#[test]
fn rays_hit_what_is_ahead_of_them() {
    let ray = Ray { origin: vec3(0.0, 0.0, 5.0), direction: Vec3::NEG_Z };
    let unit = Aabb::from_center_size(Vec3::ZERO, Vec3::ONE);
    assert_eq!([ray.hit_plane(Vec3::ZERO, Vec3::Z), ray.hit_plane(Vec3::X, Vec3::X)], [Some(5.0), None]);
    assert_eq!([ray.hit_sphere(Vec3::ZERO, 1.0), ray.hit_sphere(Vec3::X * 2.0, 1.0)], [Some(4.0), None]);
    assert_eq!([ray.hit_aabb(unit), Ray { direction: Vec3::Z, ..ray }.hit_aabb(unit)], [Some(4.5), None]);

    let scaled = |scale| Affine::from_parts(Vec3::ZERO, Quat::IDENTITY, scale);
    assert_eq!(ray.hit_placed_aabb(unit, &scaled(vec3(1.0, 1.0, 4.0))), Some(3.0));
    assert_eq!(ray.hit_placed_aabb(unit, &scaled(vec3(0.0, 1.0, 1.0))), None);
}

#[test]
fn a_frustum_keeps_what_the_camera_sees() {
    let projection = camera::rh::proj::directx::perspective(90_f32.to_radians(), 1.0, 0.1, 100.0);
    let frustum = Frustum::from_view_projection(&projection);
    assert!(frustum.contains(vec3(9.0, -9.0, -10.0)));
    assert!(
        [vec3(11.0, 0.0, -10.0), Vec3::Z, vec3(0.0, 0.0, -101.0)]
            .iter()
            .all(|&point| !frustum.contains(point))
    );

    let beside = Aabb::from_center_size(Vec3::ZERO, Vec3::ONE);
    let placed = |width| Affine::from_parts(vec3(13.0, 0.0, -10.0), Quat::IDENTITY, vec3(width, 1.0, 1.0));
    assert!(!frustum.intersects_aabb(beside.transformed(&placed(1.0))));
    assert!(frustum.intersects_aabb(beside.transformed(&placed(8.0))));
}

#[test]
fn every_ease_runs_from_zero_to_one_without_a_jump() {
    let mut ease = Ease::default();
    for variant in 0..Ease::type_info().variants().len() {
        ease.set_variant(variant);
        let samples: Vec<f32> = (0..=1000).map(|step| ease.apply(step as f32 / 1000.0)).collect();
        assert_eq!((samples[0], samples[1000]), (0.0, 1.0));
        assert!(samples.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.02), "{ease:?}");
    }
    assert_eq!([Ease::QuadIn.apply(0.5), Ease::QuadOut.apply(0.5)], [0.25, 0.75]);
}

#[test]
fn the_generator_gives_the_published_sequence_and_spreads_evenly() {
    let mut rng = Rng::new(0);
    assert_eq!([rng.next_u64(), rng.next_u64()], [0xe220_a839_7b1d_cdaf, 0x6e78_9e6a_a1b9_65f4]);
    let mut counts = [0; 10];
    (0..10_000).for_each(|_| counts[rng.below(10)] += 1);
    assert!(counts.iter().all(|count| (900..1100).contains(count)), "{counts:?}");
}
