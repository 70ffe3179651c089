//! Running ahead of the server with what the player owns, and going back when the server disagrees.
//!
//! Only the owned entities go back, and only their replicated fields. All else that they have is put
//! as it was once they have caught up, so a flipbook or a burst of particles does not start twice.

use wigeon_core::data::Value;
use wigeon_core::math::{Quat, Vec3, exp};
use wigeon_core::reflect::{read_state, write_state};
use wigeon_core::{Entity, Error, Reflect, Scratch};
use wigeon_scene::api::ScriptField;
use wigeon_scene::{ComponentType, Transform, World};

use super::client::{Client, HISTORY};
use super::replica::{Replica, Role};
use super::spawning::despawn_with_holder;
use super::{Directory, Net, NetStatus, Stage, change_of, is_reported};
use crate::fields::{Binding, Spot, field_mut, field_of};
use crate::limits::WRITES;
use crate::wire::{Cell, Controls, FieldForm, Form, Frame, Holder, Write, Writer};
use crate::{Control, Networked, PlayerId};

/// Numbers that differ by less than this count as predicted.
const TOLERANCE: f64 = 1e-4;
/// The seconds in which a correction shrinks to a third.
const EASING: f32 = 0.1;
/// How many steps of input each packet has.
const REDUNDANCY: usize = 8;

/// The fields that the client works out or writes, as one of its steps ended.
#[derive(Default, Reflect)]
pub(super) struct Moment {
    step: u64,
    cells: Scratch<Vec<Cell>>,
}

/// How far from its true place an entity is shown, so that it glides to where it was corrected to.
#[derive(Clone, Copy, Default, Reflect)]
pub(super) struct Correction {
    offset: Vec3,
    turn: Quat,
    /// From the end of one step to the start of the next.
    truth: Option<Transform>,
}

impl Correction {
    pub(super) fn show(&mut self, world: &mut World, entity: Entity) {
        let is_due = self.offset != Vec3::ZERO || self.turn != Quat::IDENTITY;
        if let Some(mut transform) = is_due.then(|| world.get_mut::<Transform>(entity)).flatten() {
            self.truth = Some(*transform);
            transform.position += self.offset;
            transform.rotation = (self.turn * transform.rotation).normalize();
        }
    }

    fn hide(&mut self, world: &mut World, entity: Entity) {
        self.truth.take().map(|truth| world.insert(entity, truth));
    }

    fn ease(&mut self, seconds: f32) {
        let kept = exp(-seconds / EASING);
        *self = match self.offset.length() + self.turn.xyz().length() < 1e-3 {
            true => Self::default(),
            false => {
                Self { offset: self.offset * kept, turn: Quat::IDENTITY.slerp(self.turn, kept), ..*self }
            }
        };
    }
}

/// Steps that are being taken again. See [`Net::roll_back`].
pub struct CatchUp {
    /// By their places among the replicas.
    replicas: Vec<(usize, Before)>,
    entities: Vec<Entity>,
    /// The step that was taken last, and whether that was in this catching up.
    step: u64,
    has_begun: bool,
    /// Whatever is younger than this was spawned in catching up, and so for the second time.
    youngest: Option<u64>,
}

impl CatchUp {
    /// Those that go through the steps.
    pub fn entities(&self) -> &[Entity] {
        &self.entities
    }
}

/// A predicted entity as it was before it went back.
struct Before {
    transform: Transform,
    /// By field: the values of those whose changes are reported.
    predicted: Vec<(usize, Value)>,
    /// All that is not predicted, under it too.
    components: Vec<(Entity, ComponentType, usize, Vec<u8>)>,
    scripts: Vec<(usize, String, Value)>,
}

impl Replica {
    /// Those with this role. They borrow only the form, so that they can be written to.
    fn fields<'f>(
        &self,
        form: &'f Form,
        role: Role,
        world: &World,
    ) -> impl Iterator<Item = (usize, Spot<'f>)> + use<'f> {
        let wanted = form.fields.iter().enumerate().filter(|(_, field)| Role::of(field, form, true) == role);
        let bound = wanted.filter_map(|(index, field)| Some((index, Binding::of(field, world.registry())?)));
        let (entity, bound) = (self.entity, bound.collect::<Scratch<Vec<_>>>());
        (0..bound.len()).map(move |at| {
            let (index, binding) = bound[at];
            (index, Spot { entity, form: &form.fields[index], binding })
        })
    }

    fn is_predicted(&self, forms: &[Form], me: PlayerId, world: &World) -> bool {
        self.head.owner == me && forms[self.head.form].control == Control::Predicted && self.is_own(world)
    }

    /// Whether it is there, and simulated here.
    fn is_own(&self, world: &World) -> bool {
        world.contains(self.entity) && !world.is_remote(self.entity)
    }

    fn was_right(&self, form: &Form) -> bool {
        let Some(moment) = self.past.iter().find(|moment| moment.step == self.confirmed) else {
            return false;
        };
        let mut fields = form.fields.iter().zip(&self.tracks).zip(moment.cells.iter());
        fields.all(|((field, track), own)| {
            Role::of(field, form, true) != Role::Predicted || agree(field, own, &track.latest)
        })
    }

    /// Keeps the fields that have this role as they are now, as the outcome of `step`.
    fn note(&mut self, stage: &mut Stage, directory: &Directory, form: &Form, role: Role, step: u64) {
        let at = self.past.partition_point(|moment| moment.step < step);
        if self.past.get(at).is_none_or(|moment| moment.step != step) {
            self.past.insert(at, Moment { step, cells: form.fields.iter().map(|_| Cell::Unknown).collect() });
        }
        for (index, spot) in self.fields(form, role, stage.world) {
            self.past[at].cells[index] =
                spot.read(&directory.names(stage.world, stage.assets), stage.scripts).unwrap_or_default();
        }
    }

    fn before(&self, stage: &mut Stage, form: &Form) -> Before {
        let predicted: Vec<_> = self.fields(form, Role::Predicted, stage.world).collect();
        let is_predicted = |is_holder: &dyn Fn(&FieldForm) -> bool, name: &str| {
            predicted.iter().any(|(_, spot)| spot.form.name == name && is_holder(spot.form))
        };
        let (world, mut components) = (&*stage.world, Vec::new());
        let is_part =
            |&part: &Entity| Networked::nearest(world, part).is_some_and(|(it, _)| it == self.entity);
        for part in world.subtree(self.entity).filter(is_part) {
            for (component, value) in
                world.registry().iter().filter_map(|it| Some((it, it.get(world, part)?)))
            {
                for (index, field) in component.info().fields().iter().enumerate() {
                    if part != self.entity || !is_predicted(&|it| it.is_of(component.name()), field.name) {
                        components.extend(
                            field_of(value, index).map(|field| (part, component, index, state_of(field))),
                        );
                    }
                }
            }
        }
        let mut scripts = stage.scripts.fields(self.entity);
        scripts.retain(|(script, name, _)| !is_predicted(&|it| it.holder == Holder::Script(*script), name));
        let transform = world.get(self.entity).copied().unwrap_or_default();
        let reported = predicted.iter().filter(|(_, spot)| is_reported(spot.form));
        Before {
            transform,
            predicted: reported.map(|&(index, spot)| (index, spot.value(stage))).collect(),
            components,
            scripts,
        }
    }
}

fn agree(field: &FieldForm, one: &Cell, other: &Cell) -> bool {
    let numbers = field.codec.unpack(one).zip(field.codec.unpack(other));
    one == other
        || numbers
            .is_some_and(|(one, other)| one.into_iter().zip(other).all(|(a, b)| (a - b).abs() <= TOLERANCE))
}

fn state_of(field: &dyn Reflect) -> Vec<u8> {
    let mut state = Vec::new();
    write_state(field, &mut state);
    state
}

impl Before {
    fn put_back(&self, stage: &mut Stage, entity: Entity) {
        for &(part, component, index, ref state) in &self.components {
            let now = component.get(stage.world, part).and_then(|value| field_of(value, index));
            if now.is_some_and(|now| state_of(now) != *state) {
                field_mut(stage.world, part, component, index)
                    .map(|it| read_state(it, &mut &state[..], Some(stage.assets)));
            }
        }
        for (script, name, value) in &self.scripts {
            let field = ScriptField { entity, script: *script, name };
            if stage.scripts.get(field).ok().as_ref() != Some(value) {
                stage.scripts.set(stage.world, field, value);
            }
        }
    }
}

impl Client {
    fn frame(&self, step: u64) -> Option<&Frame> {
        self.frames.iter().rev().nth(usize::try_from(self.step.checked_sub(step)?).ok()?)
    }

    /// Keeps what this step has come to, and gives the packet for the server.
    pub(super) fn note_outcome(
        &mut self,
        stage: &mut Stage,
        directory: &Directory,
        me: PlayerId,
        errors: &mut Vec<Error>,
    ) -> Controls {
        let (mut writes, mut size) = (Vec::new(), Scratch::<Writer>::default());
        for replica in self.replicas.iter_mut().filter(|it| it.head.owner == me && !it.entity.is_none()) {
            let form = &self.forms[replica.head.form];
            replica.past.retain(|moment| {
                moment.step >= replica.confirmed && moment.step + HISTORY as u64 > self.step
            });
            replica.note(stage, directory, form, Role::Predicted, self.step);
            replica.note(stage, directory, form, Role::Written, self.step);
            replica.correction.ease(stage.time.step);

            let written = replica.fields(form, Role::Written, stage.world);
            let Some(now) = replica.past.last() else { continue };
            for (index, spot) in written.filter(|(index, _)| now.cells[*index] != Cell::Unknown) {
                let track = &mut replica.tracks[index];
                let is_new = track.written != Cell::Unknown && track.written != now.cells[index];
                if is_new {
                    (track.written, track.written_at) = (now.cells[index].clone(), self.step);
                }
                if track.written_at > self.confirmed {
                    let write = Write {
                        step: track.written_at,
                        entity: replica.head.id,
                        field: spot.form.key(),
                        cell: track.written.clone(),
                    };
                    write.write(&mut size, self.step);
                    if size.byte_count() <= WRITES {
                        writes.push(write);
                    } else if is_new {
                        let cause = format!(
                            "`{}` cannot be sent: an owner can write {WRITES} bytes at a time",
                            spot.form.label()
                        );
                        errors.push(Error::new(cause).with_fix("use a remote call"));
                    }
                }
            }
        }
        let frames = self.frames[self.frames.len().saturating_sub(REDUNDANCY)..].iter().cloned().collect();
        Controls { step: self.step, ping: self.ping.round() as u32, frames, writes }
    }
}

impl Net {
    /// If the server's word on what this player owns is not what was predicted, puts those entities
    /// where the server had them. The caller must then take a step for them alone, with its effects muted,
    /// each time that [`catch_up`](Self::catch_up) says so.
    #[doc(hidden)]
    pub fn roll_back(&mut self, stage: &mut Stage) -> Option<CatchUp> {
        let (client, me) = (self.client.as_mut()?, self.me);
        client.replicas.iter_mut().for_each(|replica| replica.correction.hide(stage.world, replica.entity));
        let Client { replicas, forms, confirmed, .. } = &mut *client;
        let is_due = |it: &Replica| {
            it.confirmed == *confirmed && it.is_predicted(forms, me, stage.world) && !it.past.is_empty()
        };
        let due: Scratch<Vec<_>> = (0..replicas.len()).filter(|&at| is_due(&replicas[at])).collect();
        let is_wrong = |&&at: &&usize| {
            let replica = &mut replicas[at];
            !std::mem::replace(&mut replica.is_checked, true) && !replica.was_right(&forms[replica.head.form])
        };
        if due.iter().filter(is_wrong).count() == 0 || self.status != NetStatus::Joined {
            return None;
        }

        let mut go_back = |at: usize| {
            let replica = &mut replicas[at];
            let form = &forms[replica.head.form];
            let before = replica.before(stage, form);
            for (index, spot) in replica.fields(form, Role::Predicted, stage.world) {
                spot.write(stage, &self.directory, &replica.tracks[index].latest);
            }
            replica.note(stage, &self.directory, form, Role::Predicted, *confirmed);
            (at, before)
        };
        let befores = due.iter().map(|&at| go_back(at)).collect();
        let entities = due.iter().map(|&at| replicas[at].entity).collect();
        let step = client.confirmed.max(client.step - client.frames.len() as u64);
        let held = client.frame(step).cloned().unwrap_or_default();
        self.players.iter_mut().for_each(|player| player.play(held.clone()));
        self.passing.is_catching_up = true;
        let youngest = stage.world.depth_first().filter_map(|entity| stage.world.spawn_order(entity)).max();
        Some(CatchUp { replicas: befores, entities, step, has_begun: false, youngest })
    }

    /// Sets up the next step that is to be taken again. When none is left, it tidies up and returns false.
    #[doc(hidden)]
    pub fn catch_up(&mut self, stage: &mut Stage, catch_up: &mut CatchUp) -> bool {
        let Some(client) = &mut self.client else { return false };
        let next = client.frame(catch_up.step + 1).cloned();
        for &(at, _) in &catch_up.replicas {
            let replica = &mut client.replicas[at];
            let form = &client.forms[replica.head.form];
            if catch_up.has_begun {
                replica.note(stage, &self.directory, form, Role::Predicted, catch_up.step);
            }
            for (index, spot) in replica.fields(form, Role::Written, stage.world) {
                let moment = replica.past.iter().find(|moment| moment.step == catch_up.step + 1);
                moment.map(|moment| spot.write(stage, &self.directory, &moment.cells[index]));
            }
        }
        (catch_up.step, catch_up.has_begun) = (catch_up.step + 1, true);
        match next {
            Some(frame) => self.players.iter_mut().for_each(|player| player.play(frame.clone())),
            None => self.finish_catching_up(stage, catch_up),
        }
        self.passing.is_catching_up
    }

    fn finish_catching_up(&mut self, stage: &mut Stage, catch_up: &mut CatchUp) {
        self.passing.is_catching_up = false;
        let Some(client) = &mut self.client else { return };
        let world = &mut *stage.world;
        let repeats: Vec<_> =
            world.depth_first().filter(|&it| world.spawn_order(it) > catch_up.youngest).collect();
        repeats.into_iter().for_each(|entity| despawn_with_holder(world, entity));

        let mut jumpers = Vec::new();
        for (at, before) in catch_up.replicas.drain(..) {
            let Replica { entity, head, correction, .. } = &mut client.replicas[at];
            before.put_back(stage, *entity);
            for (index, old) in before.predicted {
                let spot = Spot::new(*entity, &client.forms[head.form].fields[index], stage.world);
                self.passing.news.extend(spot.and_then(|spot| change_of(spot, stage, old)));
            }
            let (Some(now), Some(networked)) =
                (stage.world.get::<Transform>(*entity), stage.world.get::<Networked>(*entity))
            else {
                continue;
            };
            correction.offset += before.transform.position - now.position;
            if before.transform.rotation != now.rotation {
                correction.turn =
                    (correction.turn * before.transform.rotation * now.rotation.inverse()).normalize();
            }
            if correction.offset.length() > networked.jump_distance {
                *correction = Correction::default();
                jumpers.push(*entity);
            }
        }
        // Drawing must go on from where each was shown, and not see the way back and forth as a jump.
        client.replicas.iter_mut().for_each(|replica| replica.correction.show(stage.world, replica.entity));
        stage.world.begin_step();
        client.replicas.iter_mut().for_each(|replica| replica.correction.hide(stage.world, replica.entity));
        jumpers.into_iter().for_each(|entity| stage.world.teleport(entity));
    }
}
