//! Turns a server's world into states.
//!
//! All of this is done once, however many clients there are. States are shared and then never change, so
//! a client's baseline is a pointer, and stays good for as long as the entity stands still.

use std::collections::BTreeSet;
use std::rc::Rc;

use foldhash::HashMap;
use wigeon_core::math::Vec3;
use wigeon_core::{Entity, Error, Scratch};
use wigeon_scene::api::ScriptState;
use wigeon_scene::{ComponentType, World, WriteCursor, Writes};

use super::deltas::{Delta, Deltas, FormerStates, State};
use super::{FieldTraffic, Traffic};
use crate::component::ancestry;
use crate::fields::{Binding, Spot, Standing, describe, named_field, template};
use crate::limits::{ENTITIES, ENTITY, FORMS};
use crate::step::Names;
use crate::wire::{Cell, Form, Head, NetId, Origin};
use crate::{Control, Networked, PlayerId};

/// What each client's pass over all the entities reads, kept close together.
#[derive(Clone, Copy, Default)]
pub(super) struct Glance {
    /// 0 for a slot that is free.
    pub(super) id: NetId,
    /// When a field last changed that the others see, and one that the owner does.
    pub(super) changed: [u64; 2],
    /// Those of the topmost networked entity at or above it, so that a family comes and goes together.
    pub(super) position: Vec3,
    pub(super) range: f32,
    pub(super) priority: f32,
    pub(super) owner: PlayerId,
    pub(super) form: u32,
    /// Whether its owner works ahead of the server, and so needs word of it in every update.
    pub(super) is_confirmed: bool,
}

struct Source {
    entity: Entity,
    /// That of its prefab, if any.
    holder: Entity,
    state: Rc<State>,
    former: FormerStates,
    /// Which of the watched components it had when its form was worked out.
    components: Vec<bool>,
    standing: u64,
    timings: Vec<Timing>,
    sampled_at: u64,
    deltas: Deltas,
}

#[derive(Clone, Copy, Default)]
struct Timing {
    /// Whether it has been read since it was last written.
    is_read: bool,
    is_pushed: bool,
    due: u64,
}

struct Layout {
    form: Form,
    bindings: Vec<Option<Binding>>,
    costs: Vec<FieldTraffic>,
}

#[derive(Default)]
pub(super) struct Sampler {
    /// By slot.
    pub(super) glances: Vec<Glance>,
    sources: Vec<Option<Source>>,
    free_slots: BTreeSet<usize>,
    slots: HashMap<Entity, usize>,
    layouts: Vec<Layout>,
    /// The components whose coming or going may change a form.
    watched: Vec<ComponentType>,
    writes: WriteCursor,
    errors: Errors,
}

#[derive(Default)]
struct Errors {
    new: Vec<Error>,
    causes: BTreeSet<String>,
}

impl Errors {
    fn report(&mut self, world: &World, entity: Entity, error: Error) {
        const MOST: usize = 100;
        if self.causes.len() < MOST && self.causes.insert(error.to_string()) {
            self.new.push(
                error.about(format_args!("entity `{}`", world.name(entity).unwrap_or("without a name"))),
            );
        }
    }
}

impl Sampler {
    pub(super) fn forms(&self) -> impl ExactSizeIterator<Item = &Form> {
        self.layouts.iter().map(|layout| &layout.form)
    }

    pub(super) fn slot(&self, id: NetId) -> Option<usize> {
        self.slots.get(&Entity::from_bits(id)).copied()
    }

    pub(super) fn take_errors(&mut self) -> Vec<Error> {
        std::mem::take(&mut self.errors.new)
    }

    /// Has every form worked out again.
    pub(super) fn forget_marks(&mut self) {
        self.sources.iter_mut().flatten().for_each(|source| source.components.clear());
        self.errors.causes.clear();
    }

    /// An entity that has outlived its level cannot be found by its id in the next.
    pub(super) fn change_level(&mut self) {
        self.free_unless(|source| !matches!(source.state.head.origin, Origin::Placed(_)));
    }

    /// Lets a field that waits for a request go in the next update.
    pub(super) fn push(&mut self, entity: Entity, label: &str) {
        if let Some(source) = self.slots.get(&entity).and_then(|&slot| self.sources[slot].as_mut()) {
            let fields = self.layouts[source.state.head.form].form.fields.iter().zip(&mut source.timings);
            fields
                .filter(|(field, _)| *field.label() == label)
                .for_each(|(_, timing)| timing.is_pushed = true);
        }
    }

    pub(super) fn sample(&mut self, names: &Names, scripts: &mut dyn ScriptState, tick: u64, tick_rate: f64) {
        let world = names.world;
        if self.watched.is_empty() {
            let is_marked =
                |it: &ComponentType| it.info().fields().iter().any(|field| field.replicate.is_some());
            self.watched.extend(world.registry().iter().filter(is_marked));
        }
        let writes = self.writes.read(world);
        let declarers = ["Networked", "Script"].map(|name| world.registry().get(name));
        for (entity, networked) in world.read::<(Entity, &Networked)>().including_disabled() {
            let is_redeclared =
                declarers.iter().flatten().filter(|&&it| writes.contains(it, entity)).count() > 0;
            let present = self.watched.iter().map(|component| component.get(world, entity).is_some());
            let known = self.slots.get(&entity).copied().filter(|&slot| {
                !is_redeclared
                    && self.sources[slot].as_ref().is_some_and(|it| present.eq(it.components.iter().copied()))
            });
            let slot = known.map_or_else(|| self.admit(names, scripts, entity, networked), Ok);
            match slot {
                Ok(slot) => self.read(slot, networked, names, scripts, writes, (tick, tick_rate)),
                Err(error) => self.errors.report(world, entity, error),
            }
        }
        self.free_unless(|source| source.sampled_at == tick);
    }

    fn free_unless(&mut self, stays: impl Fn(&Source) -> bool) {
        for (slot, source) in self.sources.iter_mut().enumerate() {
            if let Some(gone) = source.take_if(|source| !stays(source)) {
                self.slots.remove(&gone.entity);
                self.free_slots.insert(slot);
                self.glances[slot] = Glance::default();
            }
        }
    }

    /// Works out the head of an entity that is new, or whose marks or owner may have changed.
    fn admit(
        &mut self,
        names: &Names,
        scripts: &mut dyn ScriptState,
        entity: Entity,
        networked: &Networked,
    ) -> Result<usize, Error> {
        let (world, slot) = (names.world, self.slots.get(&entity).copied());
        let mut form =
            describe(world, scripts, entity, networked, &mut |it| self.errors.report(world, entity, it));
        for (component, _) in networked.fields.keys().filter_map(|path| named_field(world, path).ok()) {
            self.watched.extend((!self.watched.contains(&component)).then_some(component));
        }
        let components =
            self.watched.iter().map(|component| component.get(world, entity).is_some()).collect();

        let before = slot.and_then(|slot| self.sources[slot].as_ref());
        let prefab = world.prefab_of(entity).and_then(|(holder, prefab)| Some((holder, prefab.path()?)));
        let (holder, origin) = match (before, prefab, names.placed_id(entity)) {
            (Some(Source { holder, state, .. }), ..) => {
                form.prefab.clone_from(&self.layouts[state.head.form].form.prefab);
                (*holder, state.head.origin.clone())
            }
            (None, Some((holder, path)), _) => {
                form.prefab = path.to_string();
                let id = world.id(entity).filter(|_| entity != holder).unwrap_or_default().into();
                (holder, Origin::Prefab { copy: holder.to_bits(), id })
            }
            (None, None, Some(id)) => (Entity::NONE, Origin::Placed(id.into())),
            (None, None, None) => (Entity::NONE, Origin::Made(template::capture(names, entity, &form)?)),
        };
        let fields = form.fields.len();
        let head =
            Head { id: entity.to_bits(), form: self.number(form, world)?, owner: networked.owner, origin };

        let slot = slot.map_or_else(|| self.lend_slot(entity), Ok)?;
        match &mut self.sources[slot] {
            Some(source) if *source.state.head == head => source.components = components,
            source => {
                let state = Rc::new(State {
                    tick: 0,
                    head: Rc::new(head),
                    cells: vec![Cell::Unknown; fields].into(),
                });
                let (timings, (former, standing, sampled_at, deltas)) =
                    (vec![Timing::default(); fields], Default::default());
                *source = Some(Source {
                    entity,
                    holder,
                    state,
                    former,
                    components,
                    standing,
                    timings,
                    sampled_at,
                    deltas,
                });
            }
        }
        Ok(slot)
    }

    fn number(&mut self, form: Form, world: &World) -> Result<usize, Error> {
        if let Some(number) = self.layouts.iter().position(|layout| layout.form == form) {
            return Ok(number);
        } else if self.layouts.len() == FORMS {
            let cause = format!("a session can have {FORMS} different sets of replicated fields");
            return Err(Error::new(cause).with_fix("let entities share their options"));
        }
        let bindings = form.fields.iter().map(|field| Binding::of(field, world.registry())).collect();
        self.layouts.push(Layout { costs: vec![FieldTraffic::default(); form.fields.len()], form, bindings });
        Ok(self.layouts.len() - 1)
    }

    fn lend_slot(&mut self, entity: Entity) -> Result<usize, Error> {
        let slot = self.free_slots.pop_first().unwrap_or(self.sources.len());
        if slot == ENTITIES {
            return Err(Error::new(format_args!("a server can have {ENTITIES} networked entities"))
                .with_fix("use fewer"));
        } else if slot == self.sources.len() {
            self.sources.push(None);
            self.glances.push(Glance::default());
        }
        self.slots.insert(entity, slot);
        Ok(slot)
    }

    fn read(
        &mut self,
        slot: usize,
        networked: &Networked,
        names: &Names,
        scripts: &mut dyn ScriptState,
        writes: Writes,
        (tick, tick_rate): (u64, f64),
    ) {
        let (Some(source), glance, world) = (&mut self.sources[slot], &mut self.glances[slot], names.world)
        else {
            return;
        };
        let (entity, holder, before) = (source.entity, source.holder, &*source.state);
        let (Layout { form, bindings, .. }, is_new) = (&self.layouts[before.head.form], before.tick == 0);
        let copy = || before.cells.iter().cloned().collect::<Scratch<Vec<_>>>();
        let mut cells = is_new.then(copy);
        for (index, ((field, binding), timing)) in
            form.fields.iter().zip(bindings).zip(&mut source.timings).enumerate()
        {
            timing.is_read &= match *binding {
                Some(Binding::Component(component, _)) => !writes.contains(component, entity),
                Some(Binding::Script(_)) => false,
                None => {
                    std::mem::replace(&mut source.standing, Standing::glimpse(world, entity, holder))
                        == source.standing
                }
            };
            let is_due = if field.mark.on_request { is_new } else { timing.due <= tick };
            if !(std::mem::take(&mut timing.is_pushed) || is_due)
                || std::mem::replace(&mut timing.is_read, true)
            {
                continue;
            }
            let cell = match *binding {
                Some(binding) => Spot { entity, form: field, binding }.read(names, scripts),
                None => Standing::read(names, entity, holder),
            };
            match cell.and_then(|cell| fitting(cell, index, cells.as_deref().map_or(&before.cells, |it| it)))
            {
                Ok(cell) if cell == before.cells[index] => {}
                Ok(cell) => {
                    cells.get_or_insert_with(copy)[index] = cell;
                    timing.due = tick
                        + if field.mark.rate > 0.0 {
                            (tick_rate / field.mark.rate).round().min(1e9) as u64
                        } else {
                            0
                        };
                    [false, true]
                        .into_iter()
                        .filter(|&it| field.sight.includes(it))
                        .for_each(|it| glance.changed[usize::from(it)] = tick);
                }
                Err(error) => self.errors.report(
                    world,
                    entity,
                    error.about(format_args!("`{}` cannot be sent", field.label())),
                ),
            }
        }
        if let Some(cells) = cells {
            source.former.advance(&mut source.state, tick, &cells);
        }
        source.sampled_at = tick;

        let family =
            ancestry(world, entity).skip(1).filter_map(|above| Some((above, world.get::<Networked>(above)?)));
        let (top, &Networked { range, .. }) = family.last().unwrap_or((entity, networked));
        *glance = Glance {
            id: entity.to_bits(),
            changed: if is_new { [tick; 2] } else { glance.changed },
            position: world.poses().position(top, 1.0),
            range,
            priority: networked.priority,
            owner: networked.owner,
            form: source.state.head.form as u32,
            is_confirmed: form.control != Control::Server
                || form.fields.iter().any(|field| field.mark.owner_writes),
        };
    }

    /// The latest state in a slot that is in use, and how it differs from `baseline`.
    #[inline]
    pub(super) fn delta(
        &mut self,
        slot: usize,
        baseline: Option<&State>,
        is_owner: bool,
    ) -> (&Rc<State>, &mut Delta) {
        let Source { state, deltas, .. } = self.sources[slot].as_mut().expect("the slot is in use");
        (state, deltas.between(baseline, state, &self.layouts[state.head.form].form, is_owner))
    }

    /// Ends an update once every client has had it, and counts what each field took of it.
    pub(super) fn tally(&mut self, traffic: &mut Traffic) {
        for source in self.sources.iter_mut().flatten() {
            traffic.records += source.deltas.tally(&mut self.layouts[source.state.head.form].costs);
        }
        for Layout { form, costs, .. } in &mut self.layouts {
            let used = form.fields.iter().zip(costs).filter(|(_, cost)| cost.changes > 0);
            used.for_each(|(field, cost)| traffic.count(&field.label(), std::mem::take(cost)));
        }
    }
}

/// Refuses a cell that would make its entity too large to send.
fn fitting(cell: Cell, index: usize, cells: &[Cell]) -> Result<Cell, Error> {
    let size = |cell: &Cell| if let Cell::Data(bytes) = cell { bytes.len() } else { 0 };
    if size(&cell) > 0 && cells.iter().map(size).sum::<usize>() - size(&cells[index]) + size(&cell) > ENTITY {
        let cause = format!("an entity's replicated fields can take {} MiB", ENTITY >> 20);
        return Err(Error::new(cause).with_fix("spread the data over several entities"));
    }
    Ok(cell)
}
