//! Change tracking: a write leaves a stamp, and each consumer compares stamps with its own cursor.
//!
//! There is no event queue. A queue must know its readers, and grows when one falls behind.
//! Here a cursor remembers who had the component when it last looked, so it can tell additions
//! from changes and removals however long it slept, and the world need not know that it exists.

use std::any::TypeId;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use wigeon_core::{Entity, Reflect};

use super::bits::{CHUNK, indices};
use super::{Component, World};
use crate::{ComponentType, Transform};

/// When each entity, and each chunk of entities, was last written.
#[derive(Default)]
pub(super) struct Stamps {
    entities: Vec<AtomicU32>,
    chunks: Vec<AtomicU32>,
}

impl Stamps {
    fn all_at(time: u32, slots: usize) -> Self {
        let stamps = |count| (0..count).map(|_| AtomicU32::new(time)).collect();
        Self { entities: stamps(slots), chunks: stamps(slots / CHUNK) }
    }

    fn grow(&mut self, slots: usize) {
        self.entities.resize_with(slots, AtomicU32::default);
        self.chunks.resize_with(slots / CHUNK, AtomicU32::default);
    }

    /// The entities of a chunk that were written after `time`, one bit each.
    #[inline]
    pub(super) fn since(&self, time: u32, chunk: usize) -> u64 {
        if self.chunks[chunk].load(Relaxed) <= time {
            return 0;
        }
        let stamps = self.entities[chunk * CHUNK..][..CHUNK].iter().enumerate();
        stamps.fold(0, |word, (bit, stamp)| word | u64::from(stamp.load(Relaxed) > time) << bit)
    }
}

/// The stamps of one kind of data. They take no memory until somebody reads them.
#[derive(Default)]
pub(super) struct Log(OnceLock<Stamps>);

impl Log {
    pub(super) fn follow(&self, slots: usize) -> &Stamps {
        self.0.get_or_init(|| Stamps::all_at(0, slots))
    }

    #[inline]
    fn stamper(&self, now: u32) -> Stamper<'_> {
        match self.0.get() {
            Some(stamps) => Stamper { entities: &stamps.entities, chunks: &stamps.chunks, now },
            None => Stamper::default(),
        }
    }
}

/// Writes the present time into one log.
#[derive(Clone, Copy, Default)]
pub struct Stamper<'w> {
    entities: &'w [AtomicU32],
    chunks: &'w [AtomicU32],
    now: u32,
}

impl Stamper<'_> {
    #[inline]
    pub(super) fn stamp(&self, index: usize) {
        if let Some(stamp) = self.entities.get(index) {
            stamp.store(self.now, Relaxed);
            self.chunks[index / CHUNK].store(self.now, Relaxed);
        }
    }

    /// Stamps the entities of one chunk whose bits are set in `word`.
    pub(super) fn stamp_chunk(&self, chunk: usize, word: u64) {
        if let Some(stamps) = self.entities.get(chunk * CHUNK..(chunk + 1) * CHUNK) {
            match word {
                u64::MAX => stamps.iter().for_each(|stamp| stamp.store(self.now, Relaxed)),
                _ => indices(0, word).for_each(|bit| stamps[bit].store(self.now, Relaxed)),
            }
            self.chunks[chunk].store(self.now, Relaxed);
        }
    }
}

/// The moment at which a consumer last read a log.
#[derive(Clone, Copy, Default)]
pub(super) struct Seen {
    epoch: u64,
    time: u32,
}

/// All the logs of a world, and the clock that stamps them.
pub(super) struct Changes {
    /// Unique in the process. Times can be compared only within one epoch.
    epoch: u64,
    clock: AtomicU32,
    /// All but that of transforms, which is wanted too often to be looked up.
    components: hecs::TypeIdMap<Log>,
    transforms: Log,
    pub(super) poses: Log,
}

impl Default for Changes {
    fn default() -> Self {
        static EPOCHS: AtomicU64 = AtomicU64::new(1);
        let epoch = EPOCHS.fetch_add(1, Relaxed);
        let (components, transforms, poses) = Default::default();
        Self { epoch, clock: AtomicU32::new(1), components, transforms, poses }
    }
}

impl Changes {
    pub(super) fn grow(&mut self, slots: usize) {
        let logs = self.components.values_mut().chain([&mut self.transforms, &mut self.poses]);
        logs.filter_map(|log| log.0.get_mut()).for_each(|stamps| stamps.grow(slots));
    }

    #[inline]
    pub(super) fn log(&self, component: TypeId) -> Option<&Log> {
        if component == TypeId::of::<Transform>() {
            Some(&self.transforms)
        } else {
            self.components.get(&component)
        }
    }

    /// Whether an entity's transform is certainly as it was at `seen`.
    #[inline]
    pub(super) fn is_unmoved_since(&self, seen: Seen, index: usize) -> bool {
        let stamp = self.transforms.0.get().and_then(|stamps| stamps.entities.get(index));
        seen.epoch == self.epoch && stamp.is_some_and(|stamp| stamp.load(Relaxed) <= seen.time)
    }

    #[inline]
    pub(super) fn stamper(&self, component: TypeId) -> Stamper<'_> {
        self.log(component).map(|log| log.stamper(self.clock.load(Relaxed))).unwrap_or_default()
    }

    pub(super) fn pose_stamper(&self) -> Stamper<'_> {
        self.poses.stamper(self.clock.load(Relaxed))
    }

    /// Makes ahead of time the room that [`record`](Self::record) needs.
    pub(super) fn reserve(&mut self, component: TypeId) {
        self.components.entry(component).or_default();
    }

    /// Records that an entity gained or lost a component.
    #[inline]
    pub(super) fn record(&mut self, component: TypeId, index: usize) {
        let log = match component == TypeId::of::<Transform>() {
            true => &self.transforms,
            false => self.components.entry(component).or_default(),
        };
        log.stamper(*self.clock.get_mut()).stamp(index);
    }

    /// Moves `seen` to the present and returns where it was, or `None` if it must read everything.
    pub(super) fn catch_up(&self, seen: &mut Seen) -> Option<u32> {
        let before =
            std::mem::replace(seen, Seen { epoch: self.epoch, time: self.clock.fetch_add(1, Relaxed) });
        (before.epoch == self.epoch).then_some(before.time)
    }

    /// Starts a new epoch well before the clock wraps, which takes weeks of play.
    pub(super) fn rewind_if_late(&mut self) {
        if *self.clock.get_mut() > u32::MAX / 2 {
            let components = self.components.keys().map(|&component| (component, Log::default())).collect();
            *self = Self { components, ..Self::default() };
        }
    }
}

/// Mutable access to a component. Writing through it records a change; reading does not.
pub struct Mut<'w, T: ?Sized> {
    value: &'w mut T,
    stamper: Stamper<'w>,
    index: u32,
}

impl<'w, T: ?Sized> Mut<'w, T> {
    #[inline]
    pub(super) fn new(value: &'w mut T, stamper: Stamper<'w>, index: u32) -> Self {
        Self { value, stamper, index }
    }

    /// Records a change and gives the plain reference.
    #[inline]
    pub fn into_mut(self) -> &'w mut T {
        self.stamper.stamp(self.index as usize);
        self.value
    }
}

impl<'w, T: Reflect> Mut<'w, T> {
    pub(crate) fn erase(self) -> Mut<'w, dyn Reflect> {
        Mut { value: self.value, stamper: self.stamper, index: self.index }
    }
}

impl<T: ?Sized> Deref for Mut<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.value
    }
}

impl<T: ?Sized> DerefMut for Mut<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        self.stamper.stamp(self.index as usize);
        self.value
    }
}

/// What happened to one entity's component since a [`Cursor`] last looked.
#[derive(Debug, PartialEq)]
pub enum Change<'w, T> {
    /// The entity was spawned or enabled, or was given the component.
    Added(Entity, &'w T),
    /// The component was written to or replaced.
    Changed(Entity, &'w T),
    /// The entity was despawned or disabled, or lost the component.
    Removed(Entity),
}

/// One consumer's place in the changes to components of type `T`.
///
/// A new cursor reports everything as added. It may be read at any rate, and keeps working when
/// it is shown another world.
pub struct Cursor<T> {
    seen: Seen,
    /// By index, the generation of the entity that had a `T` at the last read, or 0.
    holders: Vec<u32>,
    component: PhantomData<fn() -> T>,
}

impl<T> Default for Cursor<T> {
    fn default() -> Self {
        Self { seen: Seen::default(), holders: Vec::new(), component: PhantomData }
    }
}

impl<T: Component> Cursor<T> {
    /// Reports the net change since the last read, in order of entity index. Where an index has
    /// been reused, the old entity's removal comes before the new one's addition.
    pub fn read<'w>(&mut self, world: &'w World, mut report: impl FnMut(Change<'w, T>)) {
        let slots = world.entities.len();
        // Until the first `T` is added there is no log, and so no stamp to have seen.
        let Some(log) = world.changes.log(TypeId::of::<T>()) else {
            self.seen = Seen::default();
            let holders = self.holders.drain(..).enumerate().filter_map(|(index, it)| holder(index, it));
            return holders.map(Change::Removed).for_each(report);
        };
        let stamps = log.follow(slots);
        let Some(time) = world.changes.catch_up(&mut self.seen) else {
            return (0..slots.max(self.holders.len()))
                .for_each(|index| self.compare(world, index, &mut report));
        };
        for chunk in 0..slots / CHUNK {
            for index in indices(chunk, stamps.since(time, chunk)) {
                self.compare(world, index, &mut report);
            }
        }
    }

    /// Passes over what was written since the last read, for a consumer that wrote it itself. No
    /// `T` may have been added or removed meanwhile.
    pub fn skip(&mut self, world: &World) {
        if self.seen.epoch == world.changes.epoch {
            world.changes.catch_up(&mut self.seen);
        }
    }

    #[inline]
    fn compare<'w>(&mut self, world: &'w World, index: usize, report: &mut impl FnMut(Change<'w, T>)) {
        let before = self.holders.get(index).and_then(|&generation| holder(index, generation));
        let entity = world.entities.get(index).copied().unwrap_or(Entity::NONE);
        let component = world.get::<T>(entity).filter(|_| !world.inactive.contains(index));
        if let Some(component) = component.filter(|_| Some(entity) == before) {
            return report(Change::Changed(entity, component));
        }
        if let Some(before) = before {
            self.holders[index] = 0;
            report(Change::Removed(before));
        }
        if let Some(component) = component {
            if self.holders.len() <= index {
                self.holders.reserve(world.entities.len() - self.holders.len());
                self.holders.resize(index + 1, 0);
            }
            self.holders[index] = entity.generation();
            report(Change::Added(entity, component));
        }
    }
}

#[inline]
fn holder(index: usize, generation: u32) -> Option<Entity> {
    (generation != 0).then(|| Entity::from_bits(u64::from(generation) << 32 | index as u64))
}

/// One consumer's place in the writes to components whose types it learns at run time.
#[derive(Default)]
pub struct WriteCursor(Seen);

impl WriteCursor {
    /// What has been written since the last read.
    pub fn read<'w>(&mut self, world: &'w World) -> Writes<'w> {
        let since = world.changes.catch_up(&mut self.0);
        Writes { world, since, now: self.0.time }
    }
}

/// What a [`WriteCursor`] has yet to hear of.
#[derive(Clone, Copy)]
pub struct Writes<'w> {
    world: &'w World,
    since: Option<u32>,
    now: u32,
}

impl Writes<'_> {
    /// Whether a living entity's component was written, added or removed.
    #[inline]
    pub fn contains(&self, component: ComponentType, entity: Entity) -> bool {
        self.world.changes.log(component.type_id()).is_some_and(|log| {
            // What was written before anybody asked left no stamp, so all of it counts as written now.
            let stamps = log.0.get_or_init(|| Stamps::all_at(self.now, self.world.entities.len()));
            self.since.is_none_or(|time| stamps.entities[entity.index() as usize].load(Relaxed) > time)
        })
    }
}
