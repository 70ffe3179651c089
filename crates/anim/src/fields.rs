//! Plays tracks on the fields of components.

use std::sync::{Arc, OnceLock};

use wigeon_assets::Assets;
use wigeon_core::data::{FieldPath, Step};
use wigeon_core::math::{Quat, Vec3, Vec4, rotation_from_degrees};
use wigeon_core::reflect::{self, Links, NoLinks, Problem, TypeInfo, View, ViewMut};
use wigeon_core::{Color, Entity, Error, Reflect, Result};
use wigeon_model::{Curve, FieldTrack};
use wigeon_scene::{ComponentType, World};

use crate::Animator;
use crate::animator::Mix;
use crate::library::BoundClip;

/// What a track learns from the first field that it meets.
#[derive(Default)]
pub(crate) struct BoundField {
    place: OnceLock<Result<(ComponentType, FieldPath)>>,
    keys: OnceLock<Result<Keys>>,
}

enum Keys {
    /// Rotations are in degrees, so that a track can go round more than half a turn.
    Numbers(Vec<Vec4>),
    /// They step. The values are kept so that the assets they name stay loaded.
    Other { _held: Vec<Box<dyn Reflect>> },
}

/// One clip's part in the fields of one entity, for one step.
pub(crate) struct FieldWork {
    entity: Entity,
    clip: Arc<BoundClip>,
    time: f32,
    /// The time at the step before, if values that step were written for that.
    written: Option<f32>,
    weight: f32,
}

impl Animator {
    /// Lists its clips that have fields to write. One at rest leaves them to others, unless `always`.
    pub(crate) fn list_field_work(&self, entity: Entity, always: bool, work: &mut Vec<FieldWork>) {
        let plays = || {
            let layers = self.playback.0.layers.iter();
            layers.flat_map(|layer| layer.plays.iter().map(|play| (play, layer.strength())))
        };
        if plays().all(|(play, _)| play.clips.iter().all(|(_, clip)| clip.fields.is_empty())) {
            return;
        }
        let is_mixing = plays().any(|(play, _)| play.weight.is_changing() || play.position.is_changing());
        if !(always || is_mixing || plays().any(|(play, _)| play.clock.is_running())) {
            return;
        }
        let is_alone = plays().count() == 1;
        for (play, strength) in plays() {
            let Some(Mix { first, second }) = play.mix(1.0) else { continue };
            let (clock, weight) = (play.clock, play.weight.now * strength);
            let goes_on = is_alone && !(always || is_mixing || clock.has_just_begun) && second.is_none();
            let mut add = |clip: &Arc<BoundClip>, weight: f32| {
                let (time, written) =
                    (clock.phase * clip.seconds, goes_on.then_some(clock.before * clip.seconds));
                work.push(FieldWork { entity, clip: clip.clone(), time, written, weight });
            };
            // The second is laid over the first, which makes up for what that takes away.
            let over = second.map_or(0.0, |(_, share)| weight * share);
            add(first, if over < 1.0 { (weight - over) / (1.0 - over) } else { 0.0 });
            second.into_iter().for_each(|(second, _)| add(second, over));
        }
    }
}

impl FieldWork {
    pub(crate) fn run(&self, world: &mut World, assets: &Assets, faults: &mut Vec<(Entity, Error)>) {
        for (track, bound) in self.clip.clip.fields().iter().zip(&self.clip.fields) {
            if let Err(error) = self.write(world, assets, track, bound) {
                faults.push((self.entity, error.about(format_args!("clip `{}`", self.clip.name))));
            }
        }
    }

    fn write(&self, world: &mut World, assets: &Assets, track: &FieldTrack, bound: &BoundField) -> Result {
        let place = bound.place.get_or_init(|| world.registry().split_path(&track.field));
        let (component, within) = place.as_ref().map_err(Error::clone)?;
        let (entity, name) = (find_descendant(world, self.entity, &track.entity)?, component.name());
        let key_at = |time: f32| track.keys.partition_point(|key| key.time <= time).saturating_sub(1);
        let is_stepping = matches!(bound.keys.get(), Some(Ok(Keys::Other { .. })));
        if self.weight <= 0.0 || is_stepping && self.written.map(key_at) == Some(key_at(self.time)) {
            return Ok(());
        }

        let lacks =
            || Error::new(format_args!("there is no `{name}` to animate")).with_fix("add the component");
        let field =
            reflect::field_mut(component.get_mut(world, entity).ok_or_else(lacks)?.into_mut(), within)?;
        let keys = bound.keys.get_or_init(|| Ok(read_keys(track, field.info(), assets)?));
        match keys.as_ref().map_err(Error::clone)? {
            Keys::Numbers(keys) => lay(field, sample(track, keys, key_at(self.time), self.time), self.weight),
            Keys::Other { .. } if self.weight < 0.5 => Ok(()),
            Keys::Other { .. } => reflect::apply(field, &track.keys[key_at(self.time)].value, assets)
                .map_err(|mut problems| problems.remove(0).into()),
        }
    }
}

/// By a path of names, or else by one name at any depth.
fn find_descendant(world: &World, top: Entity, name: &str) -> Result<Entity> {
    if name.is_empty() {
        return Ok(top);
    }
    let under = || world.subtree(top).skip(1);
    let found = world.find_path(Some(top), name).or_else(|| under().find(|&it| world.name(it) == Some(name)));
    found.ok_or_else(|| Error::unknown("descendant", name, under().filter_map(|it| world.name(it))))
}

/// Checks that every key of `track` suits a field of type `info`. The problem's path starts at the track.
pub fn check_keys(track: &FieldTrack, info: &TypeInfo) -> Result<(), Problem> {
    read_keys(track, info, &NoLinks).map(drop)
}

fn read_keys(track: &FieldTrack, info: &TypeInfo, links: &dyn Links) -> Result<Keys, Problem> {
    let (mut held, mut numbers) = (Vec::new(), Vec::new());
    for (index, key) in track.keys.iter().enumerate() {
        let mut value = (info.default)();
        let outcome = reflect::apply(&mut *value, &key.value, links);
        outcome.map_err(|mut problems| {
            let within = FieldPath::from_iter([Step::from("keys"), index.into(), "value".into()]);
            Problem { path: within.join(&problems[0].path), ..problems.remove(0) }
        })?;
        numbers.push(match value.view() {
            View::Rotation(_) => reflect::from_value(&key.value, links).ok().map(|it: Vec3| it.extend(0.0)),
            other => numbers_of(other),
        });
        held.push(value);
    }
    Ok(numbers.into_iter().collect::<Option<_>>().map_or(Keys::Other { _held: held }, Keys::Numbers))
}

fn numbers_of(view: View) -> Option<Vec4> {
    Some(match view {
        View::F32(number) => Vec4::X * number,
        View::F64(number) => Vec4::X * number as f32,
        View::Int(number) => Vec4::X * number as f32,
        View::Vector(numbers) => {
            Vec4::from_array([0, 1, 2, 3].map(|at| numbers.get(at).copied().unwrap_or(0.0)))
        }
        View::Color(color) => color.to_array().into(),
        _ => return None,
    })
}

/// `at` is the last key that `time` has reached, or the first.
fn sample(track: &FieldTrack, values: &[Vec4], at: usize, time: f32) -> Vec4 {
    let (key, next) = (&track.keys[at], track.keys.get(at + 1));
    let Some(next) = next.filter(|_| time > key.time && track.curve != Curve::Step) else {
        return values[at];
    };
    let seconds = next.time - key.time;
    let t = key.ease.apply((time - key.time) / seconds);
    if track.curve == Curve::Linear {
        return values[at].lerp(values[at + 1], t);
    }
    // The harmonic mean of the slopes on both sides, and level at a peak or an end, cannot overshoot.
    let side = |from: usize| {
        let seconds = track.keys.get(from.checked_add(1)?)?.time - track.keys[from].time;
        (seconds > 0.0).then(|| (values[from + 1] - values[from]) / seconds)
    };
    let slope = |key: usize| match (side(key.wrapping_sub(1)), side(key)) {
        (Some(a), Some(b)) => Vec4::select((a * b).cmpgt(Vec4::ZERO), 2.0 * a * b / (a + b), Vec4::ZERO),
        _ => Vec4::ZERO,
    };
    let bend = (slope(at) * (1.0 - t) - slope(at + 1) * t) * (seconds * t * (1.0 - t));
    values[at].lerp(values[at + 1], t * t * (3.0 - 2.0 * t)) + bend
}

/// Moves a field `weight` of the way to `value`.
fn lay(field: &mut dyn Reflect, value: Vec4, weight: f32) -> Result {
    let now = numbers_of(field.view()).filter(|_| weight < 1.0);
    let mixed = now.map_or(value, |now| now.lerp(value, weight));
    match field.view_mut() {
        ViewMut::F32(number) => *number = mixed.x,
        ViewMut::F64(number) => *number = mixed.x.into(),
        ViewMut::Int(number) => number.set(mixed.x.round() as i128)?,
        ViewMut::Vector(numbers) => numbers.iter_mut().zip(mixed.to_array()).for_each(|(to, it)| *to = it),
        ViewMut::Color(color) => *color = Color::linear(mixed.x, mixed.y, mixed.z, mixed.w),
        ViewMut::Rotation(rotation) => {
            let goal = rotation_from_degrees(value.truncate());
            *rotation = if weight < 1.0 { Quat::lerp(*rotation, goal, weight) } else { goal };
        }
        _ => {}
    }
    Ok(())
}
