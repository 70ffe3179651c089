//! Animation clips: tracks on a model's joints and morph weights or on components' fields, and events.
//!
//! Every joint track is stored one way, as steps or straight lines between 16-bit keys. Splines and
//! wide turns are cut into such lines when cooking, so playing has one short path and no trigonometry.
//!
//! Layout: `f32` seconds; a node's and a morph's name for each track; arrays of [`Track`], of key
//! times and of key values; then the events and field tracks as JSON.

mod builder;
mod fields;
mod reduce;

use bytemuck::{Pod, Zeroable};
use wide::{f32x4, i32x4};
use wigeon_assets::layout::{Array, Reader, Writer, damaged, read_json};
use wigeon_assets::{Asset, AssetKind, Bytes, Cooked, LoadContext};
use wigeon_core::data::to_json_line;
use wigeon_core::reflect::{NoLinks, to_sparse_value};
use wigeon_core::{Reflect, Result};

pub use self::builder::{ClipBuilder, Keys};
pub use self::fields::{Curve, FieldKey, FieldTrack};

/// Something that happens at one moment of a clip, such as a footstep.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct ClipEvent {
    /// From the start of the clip.
    #[reflect(range = 0.0.., unit = "s")]
    pub time: f32,
    /// What scripts are told.
    pub name: String,
}

/// What a track moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ClipChannel {
    /// The node's position in its parent.
    Translation,
    /// Its rotation, as a quaternion that is a little short of length 1 between keys.
    Rotation,
    /// Its scale.
    Scale,
    /// The weight of its morph target of this name.
    Weight(String),
}

/// How to read one track's keys, which follow those of the track before.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct Track {
    /// A key stands for `least + key * unit`.
    least: [f32; 4],
    unit: [f32; 4],
    /// At least 1.
    keys: u32,
    /// 1 if each key is held until the next.
    stepped: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Reflect)]
struct Extras {
    /// In order of time.
    events: Vec<ClipEvent>,
    fields: Vec<FieldTrack>,
}

/// One animation, such as a run. It names what it moves, so it plays on any model with those names.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clip {
    seconds: f32,
    targets: Vec<(String, ClipChannel)>,
    tracks: Array<Track>,
    times: Array<f32>,
    values: Array<[u16; 4]>,
    extras: Extras,
}

impl Clip {
    /// How long it lasts. A single pose lasts 0.
    pub fn seconds(&self) -> f32 {
        self.seconds
    }

    /// The node and channel of each track.
    #[doc(hidden)]
    pub fn targets(&self) -> &[(String, ClipChannel)] {
        &self.targets
    }

    /// Whether the track at this place in [`targets`](Self::targets) ever changes.
    #[doc(hidden)]
    pub fn moves(&self, track: usize) -> bool {
        self.tracks.get(track).is_some_and(|track| track.keys > 1)
    }

    /// How many keys the tracks have in all.
    #[doc(hidden)]
    pub fn key_count(&self) -> usize {
        self.times.len()
    }

    /// Its events, in order of time.
    #[doc(hidden)]
    pub fn events(&self) -> &[ClipEvent] {
        &self.extras.events
    }

    /// Its tracks on the fields of components.
    #[doc(hidden)]
    pub fn fields(&self) -> &[FieldTrack] {
        &self.extras.fields
    }

    /// Writes each track's value at `time` to its slot of `out`. A slot outside `out` is passed over.
    #[doc(hidden)]
    pub fn sample(&self, time: f32, slots: &[u32], out: &mut [f32x4]) {
        let (times, values, mut first) = (&*self.times, &*self.values, 0);
        for (track, &slot) in self.tracks.iter().zip(slots) {
            let keys = first..first + track.keys as usize;
            first = keys.end;
            if let Some(out) = out.get_mut(slot as usize) {
                *out = track.sample(&times[keys.clone()], &values[keys], time);
            }
        }
    }

    /// The value at `time` of the track at this place in [`targets`](Self::targets).
    ///
    /// # Panics
    /// If there is no such track.
    #[doc(hidden)]
    pub fn sample_track(&self, track: usize, time: f32) -> [f32; 4] {
        let first: usize = self.tracks[..track].iter().map(|track| track.keys as usize).sum();
        let keys = first..first + self.tracks[track].keys as usize;
        self.tracks[track].sample(&self.times[keys.clone()], &self.values[keys], time).to_array()
    }

    /// The cooked form, which [`Asset::decode`] reads.
    pub fn encode(&self) -> Cooked {
        let mut writer = Writer::new();
        writer.f32(self.seconds);
        writer.count(self.targets.len());
        for (node, channel) in &self.targets {
            writer.str(node);
            match channel {
                ClipChannel::Translation => writer.u8(0),
                ClipChannel::Rotation => writer.u8(1),
                ClipChannel::Scale => writer.u8(2),
                ClipChannel::Weight(morph) => {
                    writer.u8(3);
                    writer.str(morph);
                }
            }
        }
        writer.array(&self.tracks);
        writer.array(&self.times);
        writer.array(&self.values);
        writer.str(&to_json_line(&to_sparse_value(&self.extras, &NoLinks)));
        Cooked::new::<Self>(writer.finish())
    }

    fn is_sound(&self) -> bool {
        let mut times = &*self.times;
        let tracks_fit = self.tracks.iter().all(|track| {
            let is_finite = track.least.iter().chain(&track.unit).all(|number| number.is_finite());
            let own = times.split_off(..track.keys as usize);
            is_finite && own.is_some_and(|own| !own.is_empty() && are_in_order(own.iter().copied()))
        });
        tracks_fit
            && times.is_empty()
            && (self.tracks.len(), self.times.len()) == (self.targets.len(), self.values.len())
            && are_in_order([0.0, self.seconds])
            && are_in_order(self.events().iter().map(|event| event.time).chain([self.seconds]))
            && self.fields().iter().all(|track| track.check().is_ok())
    }
}

impl Track {
    #[inline(always)]
    fn sample(&self, times: &[f32], values: &[[u16; 4]], time: f32) -> f32x4 {
        let key = |at: usize| {
            let [x, y, z, w] = values[at];
            f32x4::from_i32x4(i32x4::from_array([x.into(), y.into(), z.into(), w.into()]))
        };
        let next = times.partition_point(|&key| key <= time);
        let key = if next == 0 || next == times.len() || self.stepped != 0 {
            key(next.saturating_sub(1))
        } else {
            let (from, share) = (key(next - 1), (time - times[next - 1]) / (times[next] - times[next - 1]));
            from + (key(next) - from) * f32x4::splat(share)
        };
        f32x4::from_array(self.least) + key * f32x4::from_array(self.unit)
    }
}

/// Whether the times are finite and never go back.
fn are_in_order(times: impl IntoIterator<Item = f32>) -> bool {
    let step = |before: f32, time: f32| (time.is_finite() && time >= before).then_some(time);
    times.into_iter().try_fold(f32::MIN, step).is_some()
}

fn read_target(reader: &mut Reader) -> Result<(String, ClipChannel)> {
    let node = reader.str()?.to_owned();
    let channel = match reader.u8()? {
        0 => ClipChannel::Translation,
        1 => ClipChannel::Rotation,
        2 => ClipChannel::Scale,
        3 => ClipChannel::Weight(reader.str()?.to_owned()),
        other => return Err(damaged(format_args!("a track has the unknown channel {other}"))),
    };
    Ok((node, channel))
}

impl Asset for Clip {
    const KIND: AssetKind = AssetKind::new("clip");
    const VERSION: u32 = 1;

    fn decode(bytes: Bytes, _: &mut LoadContext) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        let seconds = reader.f32()?;
        let targets = (0..reader.count(5)?).map(|_| read_target(&mut reader)).collect::<Result<_>>()?;
        let (tracks, times, values) = (reader.array()?, reader.array()?, reader.array()?);
        let extras = read_json(reader.str()?.as_bytes()).ok().and_then(|parsed| parsed.read().ok());
        reader.finish()?;
        let clip = extras.map(|extras| Self { seconds, targets, tracks, times, values, extras });
        clip.filter(Self::is_sound).ok_or_else(|| damaged("its tracks, keys and events do not agree"))
    }
}
