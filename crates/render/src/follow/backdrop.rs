//! Sprites that repeat without end.
//!
//! Enough copies are painted to fill the widest view, and the shader slides them all by whole
//! copies to wherever each camera is.

use wigeon_core::math::{Affine, UVec2, Vec2};

use super::Parallax;
use crate::Sprite;
use crate::paint::{Paint, Painter};
use crate::shot::Shot;

/// On each side of the middle one.
const MOST_COPIES: f32 = 64.0;
const MOST_QUADS: usize = 1 << 16;

pub(super) struct Backdrop<'a> {
    pub(super) sprite: &'a Sprite,
    /// On each side of the middle one, across and up. Zero where it does not repeat.
    pub(super) copies: UVec2,
}

impl<'a> Backdrop<'a> {
    /// `None` if it does not repeat.
    pub(super) fn filling(
        shots: &[Shot],
        sprite: &'a Sprite,
        parallax: &Parallax,
        pose: Affine,
    ) -> Option<Self> {
        let reach = shots.iter().map(|shot| shot.reach_at(pose.translation().z)).fold(0.0, f32::max);
        let size =
            sprite.size.abs() * Vec2::new(pose.linear().x_axis.length(), pose.linear().y_axis.length());
        let copies =
            (reach / size + (sprite.pivot - 0.5).abs()).ceil().max(Vec2::ONE).min(Vec2::splat(MOST_COPIES));
        let copies = copies.as_uvec2() * UVec2::new(parallax.repeat_x.into(), parallax.repeat_y.into());
        (copies != UVec2::ZERO).then_some(Self { sprite, copies })
    }
}

impl Paint for Backdrop<'_> {
    fn layer(&self) -> i16 {
        self.sprite.layer
    }

    fn paint(&self, painter: &mut Painter) {
        self.sprite.paint(painter);
        let (count, copies, size) = (painter.quads.len(), self.copies.as_ivec2(), self.sprite.size.abs());
        let period = Vec2::select(self.copies.cmpgt(UVec2::ZERO), size, Vec2::ZERO);
        let places = (-copies.y..=copies.y)
            .flat_map(|y| (-copies.x..=copies.x).map(move |x| Vec2::new(x as f32, y as f32)));
        // Counted in whole sprites, so that neighbours reach their shared edge by the same sum.
        let corner =
            (-self.sprite.pivot * self.sprite.size).min((1.0 - self.sprite.pivot) * self.sprite.size);
        for place in places.take(MOST_QUADS / count.max(1)) {
            for index in 0..count {
                let (quad, need) = painter.quads[index];
                let shift = |point: Vec2| {
                    let share = (point - corner) / size;
                    let share = Vec2::select((share - 1.0).abs().cmplt(Vec2::splat(1e-5)), Vec2::ONE, share);
                    corner + (place + share) * size
                };
                painter.quads.push((quad.repeated(shift, period), need.following_camera()));
            }
        }
        painter.quads.drain(..count);
    }
}
