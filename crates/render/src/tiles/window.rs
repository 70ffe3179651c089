//! Which part of a layer the cameras see.

use wigeon_core::math::{Affine, IVec2, Mat3, Rect, Vec2, Vec3, Vec4Swizzles};
use wigeon_tiles::{Area, MapAsset};

use crate::shot::Shot;

/// The most slots of one layer that one camera is shown. Past it, tiles are left out and the rest
/// drawn larger: on a screen of 1920 x 1080 they are under three pixels wide by then.
const MOST_SLOTS: u64 = 1 << 18;

/// A rectangle of patches. In it, one tile stands for `stride` by `stride`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Window {
    pub(super) stride: i32,
    pub(super) patches: Area,
}

/// What a camera sees of a layer's plane, in its map's pixels.
pub(super) struct Sight {
    pub(super) bounds: Rect,
    /// With perspective, a point near the camera.
    pub(super) nearest: Option<Vec2>,
}

impl Sight {
    /// `None` if the plane is flat, edge on or behind the camera.
    pub(super) fn of(shot: &Shot, map: &MapAsset, pose: &Affine, parallax: Vec2) -> Option<Self> {
        let origin = pose.translation() + (shot.eye.truncate() * (1.0 - parallax)).extend(0.0);
        let plane = [pose.linear().x_axis.extend(0.0), pose.linear().y_axis.extend(0.0), origin.extend(1.0)];
        let [x, y, origin] = plane.map(|column| (shot.clip_from_world * column).xyw());
        let to_screen = Some(Mat3::from_cols(x, y, origin)).filter(|it| it.determinant().is_normal())?;
        let [left, top, width, height] = shot.scissor.map(|pixels| pixels as f32);
        // A pixel more, for snapping. The third number of each is 1 over its distance.
        let hits = [[-1.0, -1.0], [width + 1.0, -1.0], [-1.0, height + 1.0], [width + 1.0, height + 1.0]]
            .map(|corner| {
                let clip = (Vec2::new(left, top) + Vec2::from(corner)) / shot.target * 2.0 - 1.0;
                to_screen.inverse() * Vec3::new(clip.x, -clip.y, 1.0)
            });
        let pixel = |hit: Vec3| map.to_pixel(hit.truncate() / hit.z);
        let nearest = hits.into_iter().filter(|hit| hit.z > 0.0).max_by(|a, b| a.z.total_cmp(&b.z))?;
        let sees_horizon = hits.iter().any(|hit| hit.z <= 0.0);
        let bounds = if sees_horizon {
            Rect { min: Vec2::MIN, max: Vec2::MAX }
        } else {
            Rect::around(hits.map(pixel))?
        };
        Some(Self { bounds, nearest: shot.has_perspective.then(|| pixel(nearest)) })
    }
}

/// The slots of `pitch` pixels whose pictures reach into `seen`, if each covers `cover` from its own corner.
pub(super) fn slots_in(seen: Rect, cover: Rect, pitch: Vec2) -> Area {
    let slot = |pixel: Vec2| (pixel / pitch).floor().max(Vec2::splat(-1e6)).min(Vec2::splat(1e6)).as_ivec2();
    Area { min: slot(seen.min - cover.max) + 1, end: slot(seen.max - cover.min) + 1 }
}

impl Window {
    /// The finest that shows `slots` within the limit, in patches of `patch` slots.
    pub(super) fn over(slots: Area, patch: IVec2) -> Self {
        let coarse = |stride: i32| slots.in_blocks(IVec2::splat(stride));
        let stride =
            (0..16).map(|level| 1 << level).find(|&it| coarse(it).count() <= MOST_SLOTS).unwrap_or(1 << 16);
        // An enlarged tile reaches further than one that is not.
        Self { stride, patches: coarse(stride).grown(i32::from(stride > 1)).in_blocks(patch) }
    }

    /// The largest square of slots around one that is never coarse.
    pub(super) fn close_by(slot: IVec2) -> Area {
        Area::between(slot, slot).grown(MOST_SLOTS.isqrt() as i32 / 2 - 1)
    }

    pub(super) fn slots(&self, patch: IVec2) -> Area {
        self.patches.scaled(patch * self.stride)
    }
}

/// Widens finer windows to whole tiles of the coarsest, which then leaves out what they show.
pub(super) fn align(windows: &mut [Window], patch: IVec2) {
    let coarsest = IVec2::splat(windows.iter().map(|window| window.stride).max().unwrap_or(1));
    for window in windows {
        let whole_tiles = (coarsest / window.stride / patch).max(IVec2::ONE);
        window.patches = window.patches.in_blocks(whole_tiles).scaled(whole_tiles);
    }
}
