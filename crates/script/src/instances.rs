//! The scripts that are running, kept in step with the world's `Script` components.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use foldhash::HashMap;
use smallvec::SmallVec;
use wigeon_core::{Entity, Scratch};
use wigeon_scene::{Change, Cursor, World};

use crate::Script;
use crate::component::GivenFields;
use crate::luau::{Item, Ref, Stack};
use crate::runtime::Runtime;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    /// It waits for `start`.
    New,
    Running,
    /// It has lost its place, and waits for `destroy`.
    Leaving,
    /// It waits to be dropped from the list.
    Gone,
}

/// One script of one entity.
pub(crate) struct Instance {
    pub(crate) entity: Entity,
    /// The entity's spawn order.
    pub(crate) order: u64,
    /// The entity's component as it was last seen, and this script's place in it.
    pub(crate) script: Script,
    pub(crate) slot: usize,
    pub(crate) class: usize,
    pub(crate) stage: Stage,
    /// By an error.
    pub(crate) is_stopped: bool,
    /// An error in `draw` stops only that, or the simulation would depend on what was drawn.
    pub(crate) is_drawing_stopped: bool,
    pub(crate) this: Ref,
    /// A list of its timers, tweens and sequences, or nil.
    pub(crate) tasks: Ref,
    /// What its `draw` keeps, or nil.
    pub(crate) view: Ref,
}

impl Instance {
    pub(crate) fn new(world: &World, entity: Entity, slot: usize, class: usize, this: Ref) -> Self {
        Self {
            entity,
            order: world.spawn_order(entity).unwrap_or_default(),
            script: world.get::<Script>(entity).cloned().unwrap_or_default(),
            slot,
            class,
            stage: Stage::New,
            is_stopped: false,
            is_drawing_stopped: false,
            this,
            tasks: Ref::default(),
            view: Ref::default(),
        }
    }

    #[inline]
    pub(crate) fn is_attached(&self) -> bool {
        matches!(self.stage, Stage::New | Stage::Running)
    }

    /// Whether it is due its callbacks.
    #[inline]
    pub(crate) fn runs(&self, world: &World) -> bool {
        self.stage == Stage::Running && !self.is_stopped && world.is_active(self.entity)
    }

    /// Whether it ignores pauses and the time scale.
    pub(crate) fn is_real_time(&self, stack: &mut Stack) -> bool {
        let this = stack.open(self.this);
        let is_real_time = stack.push_field(this, "real_time") == Item::Bool(true);
        stack.pop(2);
        is_real_time
    }

    pub(crate) fn given(&self) -> GivenFields {
        self.script.0.get(self.slot).map(|attached| attached.fields.get()).unwrap_or_default()
    }

    pub(crate) fn release(&mut self, stack: &mut Stack) {
        [&mut self.this, &mut self.tasks, &mut self.view].into_iter().for_each(|kept| stack.release(kept));
    }
}

pub(crate) type Ids = SmallVec<[usize; 8]>;

/// An instance's id is its place here. That holds until the next [`Runtime::tidy`].
#[derive(Default)]
pub(crate) struct Instances {
    list: Vec<Instance>,
    by_entity: HashMap<Entity, SmallVec<[usize; 2]>>,
    cursor: Cursor<Script>,
    /// Whether the list may be out of order, or have instances that are gone.
    is_untidy: bool,
    /// Whether any may be waiting for `start`.
    pub(crate) has_new: bool,
}

impl Deref for Instances {
    type Target = [Instance];

    #[inline]
    fn deref(&self) -> &[Instance] {
        &self.list
    }
}

impl DerefMut for Instances {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Instance] {
        &mut self.list
    }
}

impl Instances {
    /// The scripts that an entity has now, in the order of its component.
    pub(crate) fn of(&self, entity: Entity) -> Ids {
        let ids = self.by_entity.get(&entity).into_iter().flatten().copied();
        let mut ids: Ids = ids.filter(|&id| self.list[id].is_attached()).collect();
        ids.sort_unstable_by_key(|&id| self.list[id].slot);
        ids
    }

    pub(crate) fn reserve(&mut self, more: usize) {
        self.list.reserve(more);
        self.by_entity.reserve(more);
    }

    pub(crate) fn push(&mut self, instance: Instance) -> usize {
        self.by_entity.entry(instance.entity).or_default().push(self.list.len());
        self.list.push(instance);
        (self.is_untidy, self.has_new) = (true, true);
        self.list.len() - 1
    }

    pub(crate) fn set_stage(&mut self, id: usize, stage: Stage) {
        self.list[id].stage = stage;
        self.is_untidy |= stage == Stage::Gone;
        self.has_new |= stage == Stage::New;
    }

    /// Drops them all, without `destroy`.
    pub(crate) fn release(mut self, stack: &mut Stack) {
        self.list.iter_mut().for_each(|instance| instance.release(stack));
    }
}

impl Runtime {
    /// Follows every change to the `Script` components of enabled entities.
    pub(crate) fn admit(&mut self, stack: &mut Stack, world: &World) {
        let mut changed = Scratch::<Vec<_>>::default();
        self.instances.cursor.read(world, |change| {
            let (Change::Added(entity, _) | Change::Changed(entity, _) | Change::Removed(entity)) = change;
            changed.push(entity);
        });
        changed.iter().for_each(|&entity| self.reconcile(stack, world, entity));
    }

    /// Follows the changes to entities that have instances, and takes in no others. So a step
    /// goes the same way whether or not this was called before it.
    pub(crate) fn refresh(&mut self, stack: &mut Stack, world: &World) {
        for id in 0..self.instances.len() {
            let instance = &self.instances[id];
            let is_same = |script: &Script| Arc::ptr_eq(&script.0, &instance.script.0);
            if instance.is_attached() && !world.get(instance.entity).is_some_and(is_same) {
                self.reconcile(stack, world, instance.entity);
            }
        }
    }

    /// Makes the instances of one entity match its component.
    pub(crate) fn reconcile(&mut self, stack: &mut Stack, world: &World, entity: Entity) {
        let (script, mut unmatched) = (world.get::<Script>(entity), self.instances.of(entity));
        if script
            .zip(unmatched.first())
            .is_some_and(|(now, &id)| Arc::ptr_eq(&now.0, &self.instances[id].script.0))
        {
            return;
        }
        for (slot, attached) in script.iter().flat_map(|script| script.0.iter()).enumerate() {
            let Some(path) = attached.source.path() else { continue };
            let class = self.class(stack, path);
            let Some(at) = unmatched.iter().position(|&id| self.instances[id].class == class) else {
                self.push_self(stack, class);
                let id = self.instances.push(Instance::new(world, entity, slot, class, stack.keep()));
                self.reset(stack, id);
                continue;
            };
            let id = unmatched.remove(at);
            let instance = &mut self.instances[id];
            let (before, now) = (instance.given(), attached.fields.get());
            (instance.script, instance.slot) = (script.cloned().unwrap_or_default(), slot);
            self.instances.is_untidy = true;
            self.set_fields(stack, id, |name| before.get(name) != now.get(name));
        }
        for id in unmatched {
            let has_started = self.instances[id].stage == Stage::Running;
            self.instances.set_stage(id, if has_started { Stage::Leaving } else { Stage::Gone });
        }
    }

    /// Pushes an empty `self`.
    pub(crate) fn push_self(&self, stack: &mut Stack, class: usize) {
        let class = &self.classes[class];
        let this = stack.push_table(0, class.field_names().len() + 1);
        stack.push_kept(class.metatable);
        stack.set_metatable(this);
    }

    /// Leaves a script with nothing but its entity and the first values of its fields.
    pub(crate) fn reset(&mut self, stack: &mut Stack, id: usize) {
        let instance = &mut self.instances[id];
        stack.release(&mut instance.tasks);
        let this = stack.open(instance.this);
        stack.set_frozen(this, false);
        stack.clear(this);
        stack.put(this, "entity", instance.entity);
        stack.pop(1);
        self.set_fields(stack, id, |_| true);
    }

    /// Drops the instances that are gone, and puts the rest in the order in which they run: by
    /// their entities' age, then as the component lists them.
    pub(crate) fn tidy(&mut self, stack: &mut Stack) {
        let Instances { list, by_entity, is_untidy, .. } = &mut self.instances;
        let place = |instance: &Instance| (instance.order, instance.slot);
        // New entities come last, so spawning alone leaves nothing to do.
        let is_tidy = || list.is_sorted_by_key(place) && list.iter().all(|it| it.stage != Stage::Gone);
        if !std::mem::take(is_untidy) || is_tidy() {
            return;
        }
        list.extract_if(.., |instance| instance.stage == Stage::Gone)
            .for_each(|mut gone| gone.release(stack));
        list.sort_by_key(place);
        by_entity.clear();
        list.iter()
            .zip(0..)
            .for_each(|(instance, id)| by_entity.entry(instance.entity).or_default().push(id));
    }
}
