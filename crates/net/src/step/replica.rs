//! One of the server's entities on a client: each field's values, and when each is to be shown.

use wigeon_core::math::Vec3;
use wigeon_core::{Entity, Error, Reflect};
use wigeon_scene::api::Time;
use wigeon_scene::{ComponentType, World};

use super::prediction::{Correction, Moment};
use super::spawning::{Copies, despawn_alone};
use super::{Change, Directory, News, Stage, reporting};
use crate::fields::{Spot, Standing, template};
use crate::wire::{Cell, FieldForm, Form, Head, Origin};
use crate::{Control, Networked, PlayerId};

#[derive(Default, Reflect)]
pub(super) struct Replica {
    pub(super) head: Head,
    /// None until it is born, or if it could not be.
    pub(super) entity: Entity,
    /// That of its prefab, if any.
    holder: Entity,
    /// The form that the entity was last fitted to, if it has been born.
    shape: Option<usize>,
    is_in_shape: bool,
    /// The steps that it has been in shape for.
    age: u64,
    born_at: f64,
    heard_at: f64,
    ends_at: Option<f64>,
    is_destroyed: bool,
    pub(super) tracks: Vec<Track>,
    /// For one's own: the client's step that the latest values are the outcome of.
    pub(super) confirmed: u64,
    pub(super) is_checked: bool,
    /// What its own steps since then have come to.
    pub(super) past: Vec<Moment>,
    pub(super) correction: Correction,
}

#[derive(Clone, Default, Reflect)]
pub(super) struct Track {
    /// The server's newest value.
    pub(super) latest: Cell,
    /// The key that was played last.
    shown: Key,
    ahead: Vec<Key>,
    /// Whether the value names entities, which may come later than it does.
    is_linked: bool,
    /// For a field that the owner writes: its value here, and the step that gave it that.
    pub(super) written: Cell,
    pub(super) written_at: u64,
}

#[derive(Clone, Default, Reflect)]
struct Key {
    tick: f64,
    cell: Cell,
}

/// What a client does with a field.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Unseen,
    Shown,
    Predicted,
    Written,
}

impl Role {
    pub(super) fn of(field: &FieldForm, form: &Form, is_mine: bool) -> Self {
        match is_mine {
            _ if !field.sight.includes(is_mine) => Self::Unseen,
            true if field.mark.owner_writes => Self::Written,
            true if form.control == Control::Predicted && field.is_predictable() => Self::Predicted,
            _ => Self::Shown,
        }
    }
}

impl Replica {
    pub(super) fn new(head: Head, form: &Form, tick: f64) -> Self {
        Self { head, born_at: tick, tracks: vec![Track::default(); form.fields.len()], ..Self::default() }
    }

    /// It has another owner or other fields, or is back in range before it had gone.
    pub(super) fn renew(&mut self, head: Head, form: &Form) {
        let Self { entity, holder, shape, born_at, .. } = *self;
        *self = Self { entity, holder, shape, correction: self.correction, ..Self::new(head, form, born_at) };
    }

    pub(super) fn end_at(&mut self, tick: f64, is_destroyed: bool) {
        (self.ends_at, self.is_destroyed) = (Some(tick), is_destroyed);
    }

    /// `now` is the timeline's place, and `tick` that of the changes.
    pub(super) fn receive(
        &mut self,
        form: &Form,
        changes: &[Change],
        me: PlayerId,
        [now, tick]: [f64; 2],
        input: u64,
        time: &Time,
    ) {
        let (is_mine, heard_at) = (self.head.owner == me, std::mem::replace(&mut self.heard_at, tick));
        for Change { field, cell } in changes.iter().cloned() {
            let (Some(track), Some(field)) = (self.tracks.get_mut(field), form.fields.get(field)) else {
                continue;
            };
            let is_first = std::mem::replace(&mut track.latest, cell.clone()) == Cell::Unknown;
            let is_ahead = is_mine && !(form.control == Control::Server && field.mark.smooth);
            if is_first || (is_ahead && Role::of(field, form, is_mine) == Role::Shown) {
                track.ahead.push(Key { tick: 0.0, cell });
            } else if !is_ahead {
                // To glide between rare updates, it must be a whole one of them behind.
                let is_rare = field.mark.smooth && field.mark.rate > 0.0;
                let lag = if is_rare { 1.0 / (field.mark.rate * f64::from(time.step)) } else { 0.0 };
                // It stood still until the record before, and must not start before this moment.
                let start = now.max(heard_at);
                match track.ahead.last().cloned() {
                    Some(last) if last.tick < start && field.mark.smooth => {
                        track.ahead.push(Key { tick: start, ..last })
                    }
                    Some(_) => {}
                    None => track.shown.tick = track.shown.tick.max(start),
                }
                track.ahead.push(Key { tick: tick + lag, cell });
            }
        }
        (self.confirmed, self.is_checked) = (input, false);
        // Once the server has had all that the owner wrote, any other value is its answer.
        for (track, field) in self.tracks.iter_mut().zip(&form.fields).filter(|_| is_mine) {
            if field.mark.owner_writes && track.written_at <= input && track.written != track.latest {
                track.ahead = vec![Key { tick: 0.0, cell: track.latest.clone() }];
            }
        }
    }

    pub(super) fn is_due(&self, now: f64, me: PlayerId) -> bool {
        !self.is_in_shape && (self.born_at <= now || self.head.owner == me)
    }

    pub(super) fn has_ended(&self, now: f64, me: PlayerId) -> bool {
        self.ends_at.is_some_and(|tick| tick <= now || self.head.owner == me)
    }

    pub(super) fn changes_standing(&self, now: f64) -> bool {
        self.is_in_shape && self.tracks[0].ahead.first().is_some_and(|key| key.tick <= now)
    }

    /// Makes the entity if there is none yet, and gives it what its head says. Returns whether it is new.
    pub(super) fn take_shape(
        &mut self,
        stage: &mut Stage,
        directory: &mut Directory,
        forms: &[Form],
        copies: &mut Copies,
        me: PlayerId,
        errors: &mut Vec<Error>,
    ) -> bool {
        let (form, former) = (&forms[self.head.form], self.shape.replace(self.head.form));
        self.is_in_shape = true;
        if former.is_none() {
            (self.entity, self.holder) = match &self.head.origin {
                Origin::Placed(id) => (directory.placed.get(id).copied().unwrap_or_default(), Entity::NONE),
                Origin::Made(bytes) => {
                    (template::build(stage, directory, bytes).unwrap_or_default(), Entity::NONE)
                }
                Origin::Prefab { copy, id } => copies
                    .claim(stage, *copy, &form.prefab, id)
                    .map_err(|error| errors.push(error))
                    .unwrap_or_default(),
            };
            directory.set_twin(self.head.id, self.entity);
        }
        let (world, entity) = (&mut *stage.world, self.entity);
        let components = |form: &Form| {
            let is_named = |it: &ComponentType| {
                form.fields.iter().any(|field| field.is_of(it.name()) && !field.mark.for_prediction)
            };
            world.registry().iter().filter(is_named).collect()
        };
        let (had, has): (Vec<_>, Vec<_>) =
            (former.map(|it| components(&forms[it])).unwrap_or_default(), components(form));
        had.iter().filter(|it| !has.contains(it)).for_each(|component| _ = component.remove(world, entity));
        for component in has {
            if component.get(world, entity).is_none() {
                _ = component.insert(world, entity, &*(component.info().default)());
            }
        }
        let networked =
            Networked { owner: self.head.owner, ..world.get(entity).cloned().unwrap_or_default() };
        _ = world.insert(entity, networked);
        world.set_remote(entity, self.head.owner != me || form.control == Control::Server);
        stage.scripts.prepare(world, entity);
        former.is_none()
    }

    /// Puts back the server's values where the client's own code has set others, as a `start` or a timer
    /// that runs on every machine may. The server would not, since to it nothing has changed.
    pub(super) fn undo_meddling(
        &mut self,
        stage: &mut Stage,
        directory: &Directory,
        form: &Form,
        me: PlayerId,
        news: &mut Vec<News>,
    ) {
        /// Entities take turns, so that each step looks at a few.
        const STEPS_APART: u64 = 30;
        /// Larger values are looked at only once, after `start`.
        const MOST_BYTES: usize = 4096;
        self.age += u64::from(self.is_in_shape);
        let has_just_started = self.age == 2;
        let has_turn = self.age > 2 && (self.age + (self.head.id & 0xff)).is_multiple_of(STEPS_APART);
        if !has_just_started && !has_turn {
            return;
        }
        let is_gliding = |track: &Track, field: &FieldForm| field.mark.smooth && !track.ahead.is_empty();
        for (Track { shown, .. }, field) in
            self.tracks.iter().zip(&form.fields).filter(|&(it, field)| !is_gliding(it, field))
        {
            let is_worth_it =
                has_just_started || !matches!(&shown.cell, Cell::Data(bytes) if bytes.len() > MOST_BYTES);
            if Role::of(field, form, self.head.owner == me) == Role::Shown
                && is_worth_it
                && let Some(spot) = Spot::new(self.entity, field, stage.world)
                && spot.read(&directory.names(stage.world, stage.assets), stage.scripts).ok().as_ref()
                    != Some(&shown.cell)
            {
                reporting(spot, stage, news, |stage| spot.write(stage, directory, &shown.cell));
            }
        }
    }

    /// Shows each field as it is at `now`. With `relinks`, the entities that values name are looked for again.
    pub(super) fn play(
        &mut self,
        stage: &mut Stage,
        directory: &Directory,
        form: &Form,
        me: PlayerId,
        (now, relinks): (f64, bool),
        news: &mut Vec<News>,
    ) {
        let (entity, is_mine) = (self.entity, self.head.owner == me);
        let is_live = self.is_in_shape && stage.world.contains(entity);
        for (track, field) in self.tracks.iter_mut().zip(&form.fields).filter(|_| self.is_in_shape) {
            let role = Role::of(field, form, is_mine);
            let due = track.ahead.partition_point(|key| key.tick <= now);
            let is_relinked = relinks && track.is_linked && role == Role::Shown;
            if track.ahead.is_empty() && !is_relinked {
                continue;
            }
            let before =
                track.ahead.drain(..due).next_back().map(|key| std::mem::replace(&mut track.shown, key));
            if !is_live {
                continue;
            }
            let is_new =
                before.as_ref().is_some_and(|key| key.cell != track.shown.cell || role == Role::Written);
            let Some(spot) = Spot::new(entity, field, stage.world) else {
                if is_new || is_relinked {
                    track.is_linked =
                        Standing::write(stage, directory, entity, self.holder, &track.shown.cell);
                }
                continue;
            };
            if is_new || is_relinked {
                track.is_linked =
                    reporting(spot, stage, news, |stage| spot.write(stage, directory, &track.shown.cell));
                if role == Role::Written {
                    track.written = spot
                        .read(&directory.names(stage.world, stage.assets), stage.scripts)
                        .unwrap_or_default();
                }
            }
            if before.is_some_and(|before| is_jump(spot, stage.world, &before.cell, &track.shown.cell)) {
                stage.world.teleport(entity);
            }
            if let Some(next) =
                track.ahead.first().filter(|it| field.mark.smooth && it.cell != track.shown.cell)
                && let (Some(from), Some(to)) =
                    (field.codec.unpack(&track.shown.cell), field.codec.unpack(&next.cell))
                && now > track.shown.tick
                && !is_jump(spot, stage.world, &track.shown.cell, &next.cell)
            {
                let share = (now - track.shown.tick) / (next.tick - track.shown.tick);
                spot.write_numbers(stage, field.codec.blend(from, to, share));
            }
        }
    }

    /// What the level placed is only switched off while it is out of range, since it could not be made again.
    pub(super) fn take_leave(self, world: &mut World, directory: &mut Directory, copies: &mut Copies) {
        directory.set_twin(self.head.id, Entity::NONE);
        match self.head.origin {
            Origin::Placed(_) if !self.is_destroyed => world.set_enabled(self.entity, false),
            _ => despawn_alone(world, self.entity),
        }
        copies.release(world, self.holder);
    }
}

fn is_jump(spot: Spot, world: &World, from: &Cell, to: &Cell) -> bool {
    let place =
        |cell| spot.form.codec.unpack(cell).map(|[x, y, z, _]| Vec3::new(x as f32, y as f32, z as f32));
    let is_far = |most: f32| place(from).zip(place(to)).is_none_or(|(from, to)| from.distance(to) > most);
    spot.form.name == "position"
        && spot.form.is_of("Transform")
        && world.get::<Networked>(spot.entity).is_some_and(|it| is_far(it.jump_distance))
}
