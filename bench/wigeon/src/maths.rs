//! Inverting a rigid transform: by its kind, and by glam's general routes.

use std::hint::black_box;

use wigeon_core::Result;
use wigeon_core::math::{Affine, Affine3A, Rng, Vec3, rotation_from_degrees};

use crate::table::{Figure, Table, Target};
use crate::timing::{median, seconds};

pub(crate) fn measure(table: &mut Table) -> Result {
    let mut rng = Rng::new(1);
    let mut vector = || Vec3::from_array([(); 3].map(|()| rng.range(-180.0..180.0)));
    // Few enough to stay in the first-level cache, so that this measures the arithmetic.
    let poses: Vec<Affine> =
        (0..128).map(|_| Affine::from_parts(vector(), rotation_from_degrees(vector()), Vec3::ONE)).collect();
    let matrices: Vec<_> = poses.iter().map(Affine::to_mat4).collect();
    let affines: Vec<_> = matrices.iter().map(|&matrix| Affine3A::from_mat4(matrix)).collect();

    let ours = time_of_one(&poses, Affine::inverse);
    let general = time_of_one(&matrices, |matrix| matrix.inverse());
    let affine = time_of_one(&affines, |affine| affine.inverse());
    table.add("Rigid inverse", ours, "glam `Mat4::inverse`", general, Target::TimesBetter(4.0));
    table.add("Rigid inverse", ours, "glam `Affine3A::inverse`", affine, Target::None);
    Ok(())
}

fn time_of_one<T, Inverse>(inputs: &[T], invert: impl Fn(&T) -> Inverse) -> Figure {
    const PASSES: usize = 1000;
    let pass = || black_box(inputs).iter().for_each(|input| _ = black_box(&invert(input)));
    let runs = (0..51).map(|_| seconds(|| (0..PASSES).for_each(|_| pass())));
    Figure::Seconds(median(runs) / (PASSES * inputs.len()) as f64)
}
