//! Works out a file's units and axes.

use ufbx::{CoordinateAxis, Scene};
use wigeon_core::Result;
use wigeon_core::math::{Mat3, Vec3};

use super::is_from_blender;
use crate::processors::model::arrange::{self, Basis};
use crate::processors::model::broken;
use crate::processors::model::import::Import;

/// Brings the import to metres, right-handed with +Y up.
pub(super) fn convert(scene: &Scene, import: &mut Import) -> Result {
    let (axes, scale) = (scene.settings.axes, scene.settings.unit_meters as f32);
    if !(1e-9..=1e9).contains(&scale) {
        return Err(broken(format_args!("its unit is {scale} m")));
    }
    let axes = Mat3::from_cols(direction(axes.right), direction(axes.up), direction(axes.front)).transpose();
    let model = Basis { axes: if axes.determinant() == 0.0 { Mat3::IDENTITY } else { axes }, scale };
    let is_blender = is_from_blender(scene) && model.axes.determinant() > 0.0;
    let nodes = if is_blender { blender_nodes(import, model) } else { model };
    arrange::convert(import, model, nodes);
    Ok(())
}

fn direction(axis: CoordinateAxis) -> Vec3 {
    match axis {
        CoordinateAxis::PositiveX => Vec3::X,
        CoordinateAxis::NegativeX => Vec3::NEG_X,
        CoordinateAxis::PositiveY => Vec3::Y,
        CoordinateAxis::NegativeY => Vec3::NEG_Y,
        CoordinateAxis::PositiveZ => Vec3::Z,
        CoordinateAxis::NegativeZ => Vec3::NEG_Z,
        CoordinateAxis::Unknown => Vec3::ZERO,
    }
}

/// Blender turns and scales only the roots into the space that the file states, and inside them all
/// is still in metres with +Z up. Its option "Apply Transform" converts the nodes too, and leaves no
/// trace but roots that are upright and unscaled as they stand.
fn blender_nodes(import: &Import, model: Basis) -> Basis {
    let roots = || import.nodes.iter().filter(|node| node.parent.is_none() && node.fixtures.is_empty());
    let upright_with = |axes: Mat3| {
        let up = axes.transpose() * Vec3::Y;
        roots().filter(|root| (model.axes * (root.rest.rotation * up)).abs_diff_eq(Vec3::Y, 1e-3)).count()
    };
    // Nearer to the one than to the other, as ratios go.
    let is_unscaled = |scale: Vec3| {
        let size = scale.abs().max_element();
        libm::logf(size).abs() < libm::logf(size * model.scale).abs()
    };
    let is_turned = upright_with(Basis::FROM_Z_UP) >= upright_with(model.axes);
    let is_scaled = roots().filter(|root| is_unscaled(root.rest.scale)).count() * 2 <= roots().count();
    Basis {
        axes: if is_turned { Basis::FROM_Z_UP } else { model.axes },
        scale: if is_scaled { 1.0 } else { model.scale },
    }
}
