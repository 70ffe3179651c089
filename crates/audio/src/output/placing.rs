//! How loud a voice is in each ear.
//!
//! Not kira's spatial tracks: those cost a track per voice, know no 2D, and cannot say how loud a
//! voice would be before it is mixed, which is what the voice limit needs.

use wigeon_core::math::{Quat, Vec2};

use crate::components::within;
use crate::{Audio, AudioSpace, Voice};

/// The gains, left and right, before fades and buses.
pub(super) fn gains(voice: &Voice, audio: &Audio) -> Vec2 {
    let (reach, side) = reach_and_side(voice, audio);
    let pan = within(voice.source.pan + side, -1.0, 1.0);
    // The far ear loses power and the near one gains none, so panning never clips.
    let ears = Vec2::new((1.0 - pan).min(1.0).sqrt(), (1.0 + pan).min(1.0).sqrt());
    ears * within(voice.source.volume, 0.0, 4.0) * reach
}

/// What distance leaves of a voice, from 0 to 1, and how far to the right it is, from -1 to 1.
pub(super) fn reach_and_side(voice: &Voice, audio: &Audio) -> (f32, f32) {
    let source = &voice.source;
    let seen =
        || Quat::from_vec4(audio.listener_rotation).conjugate() * (voice.position - audio.listener_position);
    let offset = match source.space {
        AudioSpace::Everywhere => return (1.0, 0.0),
        AudioSpace::Flat => seen().with_z(0.0),
        AudioSpace::Solid => seen(),
    };
    let (distance, near) = (offset.length(), source.near.max(1e-3).min(source.far));
    // Halves with each doubling of distance, less a little, so as to reach nothing at `far`.
    let floor = near / source.far;
    let reach = if distance <= near { 1.0 } else { (near / distance - floor) / (1.0 - floor) };
    // A sound that passes through the listener sweeps across, rather than jumping from ear to ear.
    let side = offset.x / (distance * distance + near * near * 0.25).sqrt();
    (within(reach, 0.0, 1.0), within(side, -1.0, 1.0))
}
