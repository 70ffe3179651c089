//! A client's side of the step: the server's level, its clock, and its entities.
//!
//! All that is not the player's own is played from one timeline, a little in the past. So a bullet
//! appears, flies, hits and is heard to in the order and at the pace that it did on the server.

use std::collections::BTreeSet;

use wigeon_core::{Entity, Reflect, Scratch};
use wigeon_scene::World;
use wigeon_scene::api::Time;

use super::replica::Replica;
use super::spawning::{Copies, despawn_alone, hide_placed, remove_unsanctioned};
use super::{Call, Directory, News, Passing, Report, Stage, Update, Wish};
use crate::wire::{Form, Frame, Notice, WireCall};
use crate::{NOBODY, NetSettings, Networked, PlayerId};

/// The steps of input that are kept for catching up: the longest round trip that prediction covers.
pub(super) const HISTORY: usize = 120;
/// A clock that is wrong by more seconds than this is set, and not eased.
const WORST_DRIFT: f64 = 0.5;
/// A reliable call waits this many seconds for its entity.
const PATIENCE: f32 = 30.0;
const MOST_CALLS: usize = 1 << 14;

#[derive(Default, Reflect)]
pub(super) struct Client {
    phase: Phase,
    /// The server's level, and its scene.
    level: u32,
    scene: String,
    survivors: Option<Vec<String>>,
    pub(super) forms: Vec<Form>,
    /// In order of id.
    pub(super) replicas: Vec<Replica>,
    copies: Copies,
    calls: Vec<HeldCall>,
    /// The server's tick in an update that would arrive just now, or 0 before the first.
    arriving: f64,
    /// How far behind that the timeline is, and the round trip, in steps.
    delay: f64,
    pub(super) ping: f32,
    /// The steps that have had input since the client was let in, and the latest that the server has taken.
    pub(super) step: u64,
    pub(super) confirmed: u64,
    /// The latest of those.
    pub(super) frames: Vec<Frame>,
}

#[derive(Clone, Copy, Default, PartialEq, Reflect)]
enum Phase {
    /// The scene is still the one that the game joined from.
    #[default]
    Outside,
    /// The scene has started since, and nothing of the server's has happened in it.
    Fresh,
    Playing,
    /// The server has moved on from it.
    Leaving,
}

#[derive(Default, Reflect)]
struct HeldCall {
    level: u32,
    waited: f32,
    call: WireCall,
}

impl Client {
    /// One that has yet to be let in. The scene may still be that of an `earlier` one.
    pub(super) fn after(earlier: Option<&Self>) -> Self {
        let phase = if earlier.is_some_and(Self::has_taken_over) { Phase::Leaving } else { Phase::Outside };
        Self { phase, ..Self::default() }
    }

    pub(super) fn has_taken_over(&self) -> bool {
        self.phase != Phase::Outside
    }

    pub(super) fn is_in_level(&self) -> bool {
        self.phase == Phase::Playing
    }

    pub(super) fn wanted_scene(&self) -> Option<&str> {
        (self.phase != Phase::Playing && !self.scene.is_empty()).then_some(&self.scene)
    }

    pub(super) fn server_tick(&self) -> f64 {
        self.arriving + f64::from(self.ping) / 2.0
    }

    pub(super) fn advance(&mut self, settings: &NetSettings, time: &Time) {
        self.arriving += if self.arriving > 0.0 { 1.0 } else { 0.0 };
        self.delay = (settings.interpolation / time.step).into();
    }

    pub(super) fn note(&mut self, notice: Notice) {
        match notice {
            Notice::Level { number, scene } => {
                (self.level, self.scene, self.survivors) = (number, scene, None);
                self.phase = if self.phase == Phase::Playing { Phase::Leaving } else { self.phase };
            }
            Notice::Survivors(ids) => self.survivors = Some(ids),
            Notice::Form(form) => self.forms.push(form),
            Notice::Welcome(_) | Notice::Players(_) | Notice::Ready(_) => {}
        }
    }

    pub(super) fn hold(&mut self, call: WireCall) {
        self.calls.extend((self.calls.len() < MOST_CALLS).then_some(HeldCall {
            level: self.level,
            waited: 0.0,
            call,
        }));
    }

    pub(super) fn note_input(&mut self, frame: Frame) {
        self.step += 1;
        self.frames.drain(..usize::from(self.frames.len() == HISTORY));
        self.frames.push(frame);
    }

    pub(super) fn receive(&mut self, update: &Update, me: PlayerId, time: &Time) {
        let (tick, input) = (update.tick as f64, update.input.min(self.step));
        if !update.is_late {
            self.set_clock(tick, time);
        }
        if !update.is_late && input > self.confirmed {
            let ping = (self.step - input).saturating_sub(update.waiting.into()) as f32;
            self.ping += (ping - self.ping) * if self.confirmed == 0 { 1.0 } else { 0.1 };
            self.confirmed = input;
        }
        let now = self.arriving - self.delay;
        for report in update.reports.iter() {
            let (Report::State { id, .. } | Report::Gone { id, .. }) = *report;
            let found = self.replicas.binary_search_by_key(&id, |replica| replica.head.id);
            match (report, found) {
                (&Report::Gone { is_destroyed, .. }, Ok(at)) => self.replicas[at].end_at(tick, is_destroyed),
                (Report::State { head, changes, .. }, _) => {
                    let head = head.clone().and_then(|head| Some((self.forms.get(head.form)?, head)));
                    let (Ok(at) | Err(at)) = found;
                    match (head, found) {
                        (None, Err(_)) => continue,
                        (None, Ok(_)) => {}
                        (Some((form, head)), Ok(_)) => self.replicas[at].renew(head, form),
                        (Some((form, head)), Err(_)) => {
                            self.replicas.insert(at, Replica::new(head, form, tick))
                        }
                    }
                    let replica = &mut self.replicas[at];
                    replica.receive(&self.forms[replica.head.form], changes, me, [now, tick], input, time);
                }
                (Report::Gone { .. }, Err(_)) => {}
            }
        }
    }

    /// Eases towards the updates, so that their jitter does not show as changes of pace.
    fn set_clock(&mut self, tick: f64, time: &Time) {
        let error = tick - self.arriving;
        let is_lost = self.arriving == 0.0 || error.abs() * f64::from(time.step) > WORST_DRIFT;
        self.arriving += if is_lost { error } else { (error * 0.05).clamp(-0.2, 0.2) };
    }

    pub(super) fn start_scene(&mut self, world: &mut World) {
        (self.phase, self.replicas, self.copies) = (Phase::Fresh, Vec::new(), Copies::default());
        hide_placed(world);
    }

    /// Plays the timeline up to this step, or to its end if no more will come.
    pub(super) fn play(
        &mut self,
        stage: &mut Stage,
        directory: &mut Directory,
        me: PlayerId,
        is_connected: bool,
        passing: &mut Passing,
    ) {
        let scene = stage.world.scenes().next().and_then(|(_, scene)| scene.path());
        let is_here = scene.map_or("", |path| path.as_str()) == self.scene;
        // A server that has no scene leaves the client in its own.
        if self.level > 0 && self.phase != Phase::Playing && self.scene.is_empty() {
            *directory = Directory::new(stage.world, true);
            self.start_scene(stage.world);
        }
        if self.level > 0 && self.phase == Phase::Fresh && (is_here || self.scene.is_empty()) {
            self.phase = Phase::Playing;
            passing.wishes.push(Wish::Ready(self.level));
        }
        if let Some(survivors) = self.survivors.take() {
            let survivors = BTreeSet::from_iter(survivors);
            let gone = directory
                .placed
                .iter()
                .filter(|&(id, &it)| stage.world.has::<Networked>(it) && !survivors.contains(id));
            let gone: Vec<Entity> = gone.map(|(_, &entity)| entity).collect();
            gone.into_iter().for_each(|entity| despawn_alone(stage.world, entity));
        }

        let now =
            if is_connected && self.phase == Phase::Playing { self.arriving - self.delay } else { f64::MAX };
        let mut has_births = false;
        for replica in self.replicas.iter_mut().filter(|replica| replica.is_due(now, me)) {
            has_births |=
                replica.take_shape(stage, directory, &self.forms, &mut self.copies, me, &mut passing.errors);
        }
        let has_moves = self.replicas.iter().any(|replica| replica.changes_standing(now));
        for replica in &mut self.replicas {
            let form = &self.forms[replica.head.form];
            replica.undo_meddling(stage, directory, form, me, &mut passing.news);
            replica.play(stage, directory, form, me, (now, has_births || has_moves), &mut passing.news);
        }
        self.make_calls(stage, directory, me, now, &mut passing.news);
    }

    fn make_calls(
        &mut self,
        stage: &Stage,
        directory: &Directory,
        me: PlayerId,
        now: f64,
        news: &mut Vec<News>,
    ) {
        let (is_playing, mut waiting) = (self.phase == Phase::Playing, Scratch::<Vec<_>>::default());
        self.calls.retain_mut(|HeldCall { level, waited, call }| {
            let is_last_chance = *level < self.level;
            let entity = directory.entity(stage.world, call.entity).filter(|_| is_playing != is_last_chance);
            let is_due = call.tick as f64 <= now
                || entity.is_some_and(|it| Networked::owner_of(stage.world, it) == me);
            if let Some(entity) = entity.filter(|_| is_due && !waiting.contains(&call.entity)) {
                news.extend(Call::new(entity, NOBODY, std::mem::take(call)).map(News::Call));
                return false;
            }
            waiting.extend(entity.map(|_| call.entity));
            *waited += if is_playing { stage.time.step } else { 0.0 };
            !is_last_chance && *waited < PATIENCE && (call.reliable || !is_due)
        });
    }

    pub(super) fn end_step(
        &mut self,
        stage: &mut Stage,
        directory: &mut Directory,
        me: PlayerId,
        is_connected: bool,
        passing: &mut Passing,
    ) {
        // Entities go only now, so that the last calls and changes have reached their scripts.
        let now = if is_connected { self.arriving - self.delay } else { f64::MAX };
        for replica in self.replicas.extract_if(.., |replica| replica.has_ended(now, me)) {
            replica.take_leave(stage.world, directory, &mut self.copies);
        }
        if self.has_taken_over() {
            remove_unsanctioned(stage.world, directory);
        }
        let controls = self.note_outcome(stage, directory, me, &mut passing.errors);
        passing.wishes.extend((self.step > 0).then_some(Wish::Controls(controls)));
        self.replicas.iter_mut().for_each(|replica| replica.correction.show(stage.world, replica.entity));
    }
}
