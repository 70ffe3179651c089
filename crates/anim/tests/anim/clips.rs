//! Building, compressing and loading clips.

use wigeon_assets::Cooked;
use wigeon_core::math::{Quat, Rng, Vec3, rotation_from_degrees, sin, vec3};
use wigeon_model::{Clip, ClipBuilder, Keys};

use crate::support::{assert_at, assert_says, clip, glide};

fn position(clip: &Clip, time: f32) -> Vec3 {
    Vec3::from_slice(&clip.sample_track(0, time))
}

/// From the chord, since an arc cosine is too coarse for angles this small.
fn degrees_from(clip: &Clip, time: f32, wanted: Quat) -> f32 {
    let found = Quat::from_array(clip.sample_track(0, time)).normalize();
    (2.0 * (found - wanted).length().min((found + wanted).length())).to_degrees()
}

fn about_z(degrees: f32) -> Quat {
    Quat::from_rotation_z(degrees.to_radians())
}

#[test]
fn keys_of_opposite_sign_take_the_short_arc() {
    let clip = clip(|it| it.rotation("a", Keys::Linear(&[0.0, 1.0], &[about_z(10.0), -about_z(30.0)])));
    assert!(degrees_from(&clip, 0.5, about_z(20.0)) < 0.05);
}

#[test]
fn a_wide_turn_keeps_an_even_pace() {
    let clip = clip(|it| it.rotation("a", Keys::Linear(&[0.0, 1.0], &[about_z(0.0), about_z(170.0)])));
    (0..=100)
        .map(|at| at as f32 / 100.0)
        .for_each(|t| assert!(degrees_from(&clip, t, about_z(170.0 * t)) < 0.05));
}

#[test]
fn step_keys_hold_until_the_next_and_the_ends_hold_for_ever() {
    let clip = clip(|it| it.translation("a", Keys::Step(&[1.0, 2.0, 3.0], &[Vec3::X, Vec3::Y, Vec3::Z])));
    for (time, wanted) in [(0.0, Vec3::X), (1.99, Vec3::X), (2.0, Vec3::Y), (3.0, Vec3::Z), (9.0, Vec3::Z)] {
        assert_at(position(&clip, time), wanted.into());
    }
}

#[test]
fn two_keys_at_one_time_make_a_jump() {
    let values = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Y];
    let clip = clip(|it| it.translation("a", Keys::Linear(&[0.0, 1.0, 1.0, 2.0], &values)));
    assert_at(position(&clip, 0.9999), [1.0, 0.0, 0.0]);
    assert_at(position(&clip, 1.0), [0.0, 1.0, 0.0]);
}

#[test]
fn a_cubic_track_follows_its_slopes() {
    // x = t³ from 0 to 2.
    let values = [0.0, 0.0, 0.0, 12.0, 8.0, 0.0].map(|x| Vec3::X * x);
    let clip = clip(|it| it.translation("a", Keys::Cubic(&[0.0, 2.0], &values)));
    for t in (0..=200).map(|at| at as f32 / 100.0) {
        assert!((position(&clip, t).x - t * t * t).abs() <= 8.0 / 8192.0, "at {t}");
    }
}

#[test]
fn baked_tracks_shrink_and_stay_within_the_stated_error() {
    let mut rng = Rng::new(3);
    let times: Vec<f32> = (0..400).map(|at| at as f32 / 200.0).collect();
    for _ in 0..8 {
        let (pace, reach) = (vec3(rng.unit(), rng.unit(), rng.unit()) * 2.0, rng.range(0.01..50.0));
        let places: Vec<Vec3> = times.iter().map(|&t| (pace * t).map(sin) * reach).collect();
        let turns: Vec<Quat> =
            times.iter().map(|&t| rotation_from_degrees((pace * t).map(sin) * 90.0)).collect();
        let moving = clip(|it| it.translation("a", Keys::Linear(&times, &places)));
        let turning = clip(|it| it.rotation("a", Keys::Linear(&times, &turns)));
        assert!(moving.key_count() + turning.key_count() < times.len());
        for ((&time, &place), &turn) in times.iter().zip(&places).zip(&turns) {
            assert!(position(&moving, time).abs_diff_eq(place, (2.0 * reach / 8192.0).max(1e-4)));
            assert!(degrees_from(&turning, time, turn) < 0.05);
        }
    }
    let still = clip(|it| it.scale("a", Keys::Linear(&times, &[Vec3::ONE; 400])));
    assert_eq!((still.key_count(), still.seconds()), (1, times[399]));
}

#[test]
fn broken_keys_are_refused_with_their_bone() {
    let refusal = |keys| ClipBuilder::new().translation("Tail", keys).unwrap_err().to_string();
    assert_says(refusal(Keys::Linear(&[1.0, 0.0], &[Vec3::X; 2])), &["`Tail`", "not in order"]);
    assert_says(refusal(Keys::Linear(&[0.0], &[Vec3::NAN])), &["`Tail`", "not a finite number"]);
    assert_says(refusal(Keys::Cubic(&[0.0], &[Vec3::X])), &["1 values for 1 times"]);
}

#[test]
fn a_cooked_clip_loads_whole_and_never_cut_or_damaged_into_a_panic() {
    let clip = clip(|it| glide(it, "a", Vec3::X, 1.0).and(it.event(7.0, "late")));
    assert_eq!(clip.events()[0].time, 1.0);
    let bytes = clip.encode().bytes.to_vec();
    assert_eq!(Cooked::new::<Clip>(bytes.clone()).decode::<Clip>().unwrap(), clip);
    for at in 0..bytes.len() {
        assert!(Cooked::new::<Clip>(bytes[..at].to_vec()).decode::<Clip>().is_err());
        for byte in [0, 0x7f, 0xff] {
            let mut damaged = bytes.clone();
            damaged[at] = byte;
            if let Ok(clip) = Cooked::new::<Clip>(damaged).decode::<Clip>() {
                (0..clip.targets().len()).for_each(|track| _ = clip.sample_track(track, 0.5));
            }
        }
    }
}
