//! Makes a clip from keys as a modelling tool exports them.

use wigeon_core::math::{Quat, Vec3, Vec4};
use wigeon_core::{Error, Result};

use super::reduce::{Key, MOST_KEYS, Space, quantise};
use super::{Clip, ClipChannel, ClipEvent, Extras, FieldTrack, Track, are_in_order};

/// Keeps sums and ranges of keys finite.
const LARGEST_VALUE: f32 = 1e15;

/// The keys of one track: their times in seconds, and their values.
#[derive(Clone, Copy, Debug)]
pub enum Keys<'a, T> {
    /// Each value is held until the next.
    Step(&'a [f32], &'a [T]),
    /// Straight lines, or the shorter arc between two rotations.
    Linear(&'a [f32], &'a [T]),
    /// A Hermite spline, with three values for each time: the slope in, the value, the slope out.
    Cubic(&'a [f32], &'a [T]),
}

/// Checks and compresses tracks into a [`Clip`].
///
/// Each number of a track stays within 0.0001, or 1/8192 of the track's range if that is more. For a
/// rotation that comes to 0.05 degrees at most.
#[derive(Default)]
pub struct ClipBuilder {
    seconds: f32,
    targets: Vec<(String, ClipChannel)>,
    tracks: Vec<Track>,
    times: Vec<f32>,
    values: Vec<[u16; 4]>,
    extras: Extras,
}

impl ClipBuilder {
    /// A clip with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a track for a node's position in its parent.
    pub fn translation(&mut self, node: &str, keys: Keys<Vec3>) -> Result {
        self.track(node, ClipChannel::Translation, keys, |position| position.extend(0.0))
    }

    /// Adds a track for a node's rotation in its parent.
    pub fn rotation(&mut self, node: &str, keys: Keys<Quat>) -> Result {
        self.track(node, ClipChannel::Rotation, keys, Vec4::from)
    }

    /// Adds a track for a node's scale.
    pub fn scale(&mut self, node: &str, keys: Keys<Vec3>) -> Result {
        self.track(node, ClipChannel::Scale, keys, |scale| scale.extend(0.0))
    }

    /// Adds a track for the weight of one of a node's morph targets.
    pub fn weight(&mut self, node: &str, morph: &str, keys: Keys<f32>) -> Result {
        self.track(node, ClipChannel::Weight(morph.into()), keys, |weight| Vec4::new(weight, 0.0, 0.0, 0.0))
    }

    /// Adds a track for a field of a component.
    pub fn field(&mut self, track: FieldTrack) -> Result {
        track.check()?;
        self.lasting(track.keys.last().map_or(0.0, |key| key.time))?;
        self.extras.fields.push(track);
        Ok(())
    }

    /// Adds an event. One that lies past the clip's end happens at the end.
    pub fn event(&mut self, time: f32, name: &str) -> Result {
        check_time(time).map_err(|error| error.about(format_args!("event `{name}`")))?;
        self.extras.events.push(ClipEvent { time, name: name.into() });
        Ok(())
    }

    /// Makes the clip last at least this long. Otherwise it ends at its last key.
    pub fn lasting(&mut self, seconds: f32) -> Result {
        check_time(seconds)?;
        self.seconds = self.seconds.max(seconds);
        Ok(())
    }

    /// The finished clip.
    pub fn finish(self) -> Clip {
        let Self { seconds, targets, tracks, times, values, mut extras } = self;
        extras.events.sort_by(|a, b| a.time.total_cmp(&b.time));
        extras.events.iter_mut().for_each(|event| event.time = event.time.min(seconds));
        Clip { seconds, targets, tracks: tracks.into(), times: times.into(), values: values.into(), extras }
    }

    fn track<T: Copy>(
        &mut self,
        node: &str,
        channel: ClipChannel,
        keys: Keys<T>,
        widen: fn(T) -> Vec4,
    ) -> Result {
        let (Keys::Step(times, values) | Keys::Linear(times, values) | Keys::Cubic(times, values)) = keys;
        let values: Vec<Vec4> = values.iter().copied().map(widen).collect();
        let wide_keys = match keys {
            Keys::Step(..) => Keys::Step(times, &values),
            Keys::Linear(..) => Keys::Linear(times, &values),
            Keys::Cubic(..) => Keys::Cubic(times, &values),
        };
        let space = if channel == ClipChannel::Rotation { Space::Rotations } else { Space::Flat };
        let kept = compress(wide_keys, space).map_err(|error| {
            error.with_fix("export the animation again").about(format_args!("the track of `{node}`"))
        })?;
        let Some(&last_time) = times.last() else { return Ok(()) };

        self.seconds = self.seconds.max(last_time);
        self.targets.push((node.into(), channel));
        self.tracks.push(quantise(&kept, matches!(keys, Keys::Step(..)), &mut self.values));
        self.times.extend(kept.iter().map(|key| key.time));
        Ok(())
    }
}

fn compress(keys: Keys<Vec4>, space: Space) -> Result<Vec<Key>> {
    let (Keys::Step(times, values) | Keys::Linear(times, values) | Keys::Cubic(times, values)) = keys;
    let values_a_key = if matches!(keys, Keys::Cubic(..)) { 3 } else { 1 };
    if values.len() != times.len() * values_a_key {
        return Err(Error::new(format_args!("it has {} values for {} times", values.len(), times.len())));
    }
    if !are_in_order(times.iter().copied()) {
        return Err(Error::new("its keys are not in order of time"));
    }
    let is_number = |value: &Vec4| value.abs().cmplt(Vec4::splat(LARGEST_VALUE)).all();
    if !values.iter().all(is_number) || times.iter().any(|time| time.abs() > LARGEST_VALUE) {
        return Err(Error::new("a key is not a finite number"));
    }
    let lines = space.flatten(keys);
    if lines.len() > MOST_KEYS {
        return Err(Error::new(format_args!("it needs more than {MOST_KEYS} keys")));
    }
    Ok(space.reduce(&lines, matches!(keys, Keys::Step(..))))
}

fn check_time(seconds: f32) -> Result {
    if are_in_order([0.0, seconds]) {
        return Ok(());
    }
    Err(Error::new(format_args!("{seconds} is not a time in a clip")).with_fix("use 0 seconds or more"))
}
