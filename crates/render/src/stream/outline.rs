//! The edges with which an item blocks 2D light.

use wigeon_core::math::{Affine, Rect, Vec2, Vec3Swizzles};

/// Edges have what is solid on their left.
pub(crate) struct Outline {
    local: Vec<[Vec2; 2]>,
    /// The pose for which `edges` and `bounds` were made.
    pose: Option<Affine>,
    /// In the world.
    pub(crate) edges: Vec<[Vec2; 2]>,
    pub(crate) bounds: Rect,
}

impl Outline {
    pub(super) fn new(edges: &[[Vec2; 2]]) -> Self {
        Self {
            local: edges.to_vec(),
            pose: None,
            edges: Vec::new(),
            bounds: Rect::new(Vec2::ZERO, Vec2::ZERO),
        }
    }

    pub(super) fn place(&mut self, pose: Affine) {
        if self.pose.replace(pose) == Some(pose) {
            return;
        }
        let is_mirrored = pose.linear().x_axis.xy().perp_dot(pose.linear().y_axis.xy()) < 0.0;
        let placed = self.local.iter().map(|edge| edge.map(|end| pose.transform_point(end.extend(0.0)).xy()));
        let real = placed.filter(|&[from, to]| (to - from).length_squared().is_normal());
        self.edges.clear();
        self.edges.extend(real.map(|[from, to]| if is_mirrored { [to, from] } else { [from, to] }));
        self.bounds = Rect::around(self.edges.as_flattened().iter().copied()).unwrap_or(self.bounds);
    }
}
