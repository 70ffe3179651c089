//! Compression: curves are cut into lines, lines that add nothing are merged, and keys get 16 bits.
//!
//! The three may use a quarter, a half and an eighth of the error that is allowed.

use wigeon_core::math::{Quat, Vec4};

use super::{Keys, Track};

/// In one track.
pub(super) const MOST_KEYS: usize = 1 << 20;
const MOST_HALVINGS: u32 = 10;
/// How many keys one line may replace. It keeps the search linear in the length of the track.
const LONGEST_RUN: usize = 128;

#[derive(Clone, Copy)]
pub(super) struct Key {
    pub(super) time: f32,
    value: Vec4,
}

/// What the four numbers of a key mean.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Space {
    Flat,
    Rotations,
}

impl Space {
    /// Keys between which straight lines follow the track. It gives up soon after [`MOST_KEYS`].
    pub(super) fn flatten(self, keys: Keys<Vec4>) -> Vec<Key> {
        let (Keys::Step(times, values) | Keys::Linear(times, values) | Keys::Cubic(times, values)) = keys;
        let value_at = |at: usize| values[if matches!(keys, Keys::Cubic(..)) { 3 * at + 1 } else { at }];
        let allowed = allowed_error((0..times.len()).map(|at| self.settle(value_at(at)))) / 4.0;
        let mut lines = Lines { space: self, allowed, keys: Vec::new() };
        for (at, &time) in times.iter().enumerate() {
            let before = at.saturating_sub(1);
            let (from, to, seconds) = (value_at(before), value_at(at), time - times[before]);
            let key = |share: f32, value| Key { time: (times[before] + seconds * share).min(time), value };
            match keys {
                _ if lines.keys.len() > MOST_KEYS => break,
                Keys::Cubic(..) if seconds > 0.0 => {
                    let (leaving, arriving) = (values[3 * at - 1] * seconds, values[3 * at] * seconds);
                    lines.cut(
                        &|share| key(share, hermite([from, leaving, arriving, to], share)),
                        0.0,
                        1.0,
                        0,
                    );
                }
                Keys::Linear(..) if seconds > 0.0 && self == Self::Rotations => {
                    let [from, to] = [from, to].map(|value| Quat::from_vec4(self.settle(value)));
                    lines.cut(&|share| key(share, from.slerp(to, share).into()), 0.0, 1.0, 0);
                }
                _ => {}
            }
            lines.push(Key { time, value: to });
        }
        lines.keys
    }

    /// The keys that cannot be done without.
    pub(super) fn reduce(self, keys: &[Key], stepped: bool) -> Vec<Key> {
        let allowed = allowed_error(keys.iter().map(|key| key.value)) / 2.0;
        let is_near = |a: &Key, b: &Key| a.value.abs_diff_eq(b.value, allowed);
        if stepped || keys.iter().all(|key| is_near(key, &keys[0])) {
            let mut kept = keys.to_vec();
            kept.dedup_by(|next, held| is_near(next, held));
            return kept;
        }
        let (mut kept, mut from) = (vec![keys[0]], 0);
        while from + 1 < keys.len() {
            let spans = |&to: &usize| {
                keys[from + 1..to].iter().all(|&key| self.is_on_line(key, keys[from], keys[to], allowed))
            };
            let ends = from + 2..keys.len().min(from + LONGEST_RUN);
            from = ends.take_while(spans).last().unwrap_or(from + 1);
            kept.push(keys[from]);
        }
        kept
    }

    fn is_on_line(self, key: Key, from: Key, to: Key, allowed: f32) -> bool {
        let share = if to.time > from.time { (key.time - from.time) / (to.time - from.time) } else { 0.0 };
        self.settle(from.value.lerp(to.value, share)).abs_diff_eq(key.value, allowed)
    }

    fn settle(self, value: Vec4) -> Vec4 {
        if self == Self::Rotations { value.normalize_or(Vec4::W) } else { value }
    }
}

struct Lines {
    space: Space,
    allowed: f32,
    keys: Vec<Key>,
}

impl Lines {
    /// A rotation has two quaternions. The one nearer to `other` is reached by the shorter arc.
    fn beside(&self, key: Key, other: Option<&Key>) -> Key {
        let value = self.space.settle(key.value);
        let flips = self.space == Space::Rotations && other.is_some_and(|other| other.value.dot(value) < 0.0);
        Key { value: if flips { -value } else { value }, ..key }
    }

    fn push(&mut self, key: Key) {
        self.keys.push(self.beside(key, self.keys.last()));
    }

    /// Adds the keys that `curve` needs between two shares of its way, without those at the ends.
    fn cut(&mut self, curve: &dyn Fn(f32) -> Key, start: f32, end: f32, halvings: u32) {
        let from = self.beside(curve(start), None);
        let at = |share: f32| self.beside(curve(start + (end - start) * share), Some(&from));
        let (to, probes) = (at(1.0), [0.25, 0.5, 0.75]);
        let is_straight =
            probes.iter().all(|&share| self.space.is_on_line(at(share), from, to, self.allowed));
        if !is_straight && halvings < MOST_HALVINGS {
            let middle = start.midpoint(end);
            self.cut(curve, start, middle, halvings + 1);
            self.push(curve(middle));
            self.cut(curve, middle, end, halvings + 1);
        }
    }
}

fn hermite([from, leaving, arriving, to]: [Vec4; 4], t: f32) -> Vec4 {
    let rest = 1.0 - t;
    from.lerp(to, t * t * (3.0 - 2.0 * t)) + (leaving * rest - arriving * t) * (t * rest)
}

fn bounds(values: impl Iterator<Item = Vec4>) -> (Vec4, Vec4) {
    values.fold((Vec4::MAX, Vec4::MIN), |(least, most), value| (least.min(value), most.max(value)))
}

fn allowed_error(values: impl Iterator<Item = Vec4>) -> f32 {
    let (least, most) = bounds(values);
    ((most - least).max_element() / 8192.0).max(1e-4)
}

/// Appends the keys' values in 16 bits each, and returns how to read them.
pub(super) fn quantise(keys: &[Key], stepped: bool, out: &mut Vec<[u16; 4]>) -> Track {
    let (least, most) = bounds(keys.iter().map(|key| key.value));
    let unit = (most - least) / f32::from(u16::MAX);
    // A number that never changes gives 0 / 0, which the cast makes 0.
    out.extend(keys.iter().map(|key| ((key.value - least) / unit).round().to_array().map(|it| it as u16)));
    Track { least: least.into(), unit: unit.into(), keys: keys.len() as u32, stepped: stepped.into() }
}
