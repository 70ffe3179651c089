//! Changes a model's units and axes.
//!
//! Not one transform above the roots: then every node would keep the file's axes and a scale of
//! 0.01, and so would anything that a game hangs on one. Each node's own space is converted.

use std::iter::repeat;

use wigeon_core::math::{Affine, Mat3, Quat, Vec3};

use crate::processors::model::geometry;
use crate::processors::model::import::{FixtureKind, Import, Lens, Values};

/// From one space to another that has the same origin.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Basis {
    /// Each axis goes to an axis, so scales stay along them. It may mirror.
    pub(crate) axes: Mat3,
    pub(crate) scale: f32,
}

impl Basis {
    pub(crate) const FROM_Z_UP: Mat3 = Mat3::from_cols(Vec3::X, Vec3::NEG_Z, Vec3::Y);
    const SAME: Self = Self { axes: Mat3::IDENTITY, scale: 1.0 };

    fn point(self, point: Vec3) -> Vec3 {
        self.axes * point * self.scale
    }

    fn rotation(self, rotation: Quat) -> Quat {
        Quat::from_vec4((self.axes * rotation.xyz() * self.axes.determinant()).extend(rotation.w))
    }

    fn matrix(self, matrix: Affine) -> Affine {
        Affine::from_linear(
            self.axes * matrix.linear() * self.axes.transpose(),
            self.point(matrix.translation()),
        )
    }
}

/// How the poses in a node's parent change.
#[derive(Clone, Copy)]
struct Change {
    parent: Basis,
    own: Basis,
}

impl Change {
    fn rotation(self, rotation: Quat) -> Quat {
        Quat::from_mat3(&(self.parent.axes * self.own.axes.transpose())) * self.own.rotation(rotation)
    }

    fn scale(self, scale: Vec3) -> Vec3 {
        self.own.axes.abs() * scale * (self.parent.scale / self.own.scale)
    }
}

/// `model` converts the space that the roots lie in, and `nodes` the space of each node. Only
/// `model` changes how it looks. Both must mirror, or neither.
pub(crate) fn convert(import: &mut Import, model: Basis, nodes: Basis) {
    if model == Basis::SAME && nodes == Basis::SAME {
        return;
    }
    let matrix = Affine::from_linear(nodes.axes * nodes.scale, Vec3::ZERO);
    import.change_geometries(|arrays| geometry::transform(arrays, repeat(matrix)));
    for (_, inverse_bind) in import.skins.iter_mut().flat_map(|skin| &mut skin.joints) {
        *inverse_bind = nodes.matrix(*inverse_bind);
    }

    let change_in = |parent: Option<usize>| Change { parent: parent.map_or(model, |_| nodes), own: nodes };
    for node in &mut import.nodes {
        let change = change_in(node.parent);
        let (rotation, scale) = (change.rotation(node.rest.rotation), change.scale(node.rest.scale));
        node.rest.position = change.parent.point(node.rest.position);
        // What cancels out must do so exactly.
        node.rest.rotation =
            if rotation.xyz().length() < 1e-6 { Quat::IDENTITY } else { rotation.normalize() };
        node.rest.scale = if scale.abs_diff_eq(Vec3::ONE, 1e-6) { Vec3::ONE } else { scale };
        for fixture in &mut node.fixtures {
            (fixture.forward, fixture.up) = (nodes.axes * fixture.forward, nodes.axes * fixture.up);
            lengths(&mut fixture.kind).into_iter().flatten().for_each(|length| *length *= model.scale);
        }
    }
    for track in import.clips.iter_mut().flat_map(|clip| &mut clip.tracks) {
        // Each change is linear, so it suits the slopes of a spline too.
        let change = change_in(import.nodes[track.node].parent);
        match &mut track.values {
            Values::Positions(values) => values.iter_mut().for_each(|it| *it = change.parent.point(*it)),
            Values::Rotations(values) => values.iter_mut().for_each(|it| *it = change.rotation(*it)),
            Values::Scales(values) => values.iter_mut().for_each(|it| *it = change.scale(*it)),
            Values::Weights { .. } => {}
        }
    }
}

fn lengths(fixture: &mut FixtureKind) -> [Option<&mut f32>; 3] {
    match fixture {
        FixtureKind::Camera { lens: Lens::Orthographic { height }, near, far } => {
            [Some(near), far.as_mut(), Some(height)]
        }
        FixtureKind::Camera { near, far, .. } => [Some(near), far.as_mut(), None],
        FixtureKind::Light { range, .. } => [range.as_mut(), None, None],
    }
}
