//! Where each entity is in the world, at this step and at the one before.
//!
//! Most entities in a big scene are roots that are neither turned nor scaled. They have two
//! positions and no matrix. Nothing is copied when a step begins: the previous pose is saved by the
//! first move of the step, and is valid only while the entity's `moving` bit is set. One that keeps its
//! turn and scale as it moves writes only its position too.

use std::any::TypeId;

use wigeon_core::Entity;
use wigeon_core::math::{Affine, AffineKind, Mat3, Quat, Vec3};

use super::bits::{Bits, CHUNK, indices};
use super::changes::{Seen, Stamper};
use super::{World, to_hecs};
use crate::Transform;
use crate::tree::Tree;

#[derive(Clone, Copy, Default)]
struct Steps {
    previous: Vec3,
    current: Vec3,
}

#[derive(Clone, Copy, Default)]
struct Matrices {
    /// Valid while the entity is `turning`.
    previous: Mat3,
    /// Its translation may be out of date.
    current: Affine,
}

/// The bits of a rotation and a scale.
type TurnBits = ([u32; 4], [u32; 3]);

#[inline]
fn turn_bits(transform: &Transform) -> TurnBits {
    (bytemuck::cast::<Quat, _>(transform.rotation), bytemuck::cast(transform.scale))
}

/// The world poses of all entities, as of the last [`World::update_poses`].
///
/// These are for inner loops, and look at an entity's index alone: the entity must be alive.
#[derive(Default)]
pub struct Poses {
    positions: Vec<Steps>,
    /// These three are valid for entities that are `turned`, and no longer than the last of them needs.
    matrices: Vec<Matrices>,
    turn_versions: Vec<u32>,
    /// What the matrix was made from, unless the entity is `linked`.
    turn_sources: Vec<TurnBits>,
    turned: Bits,
    /// Moved during this step, and to be interpolated.
    moving: Bits,
    /// Moving, with a change of turn or scale.
    turning: Bits,
    /// Spawned or teleported during this step, and not to be interpolated.
    snapped: Bits,
    /// May have a parent or children.
    linked: Bits,
    /// Scratch: linked entities whose poses are out of date.
    stale: Bits,
    /// Scratch: entities known to have no stale ancestor.
    settled: Bits,
    seen: Seen,
    transforms: hecs::PreparedQuery<&'static Transform>,
}

impl Poses {
    /// The position at `blend`, from 0 (the step before) to 1 (this step).
    #[inline]
    pub fn position(&self, entity: Entity, blend: f32) -> Vec3 {
        let index = entity.index() as usize;
        let Steps { previous, current } = self.positions[index];
        if self.moving.contains(index) { current + (previous - current) * (1.0 - blend) } else { current }
    }

    /// Whether there may be more to the pose than its [`position`](Self::position).
    #[inline]
    pub fn is_turned(&self, entity: Entity) -> bool {
        self.turned.contains(entity.index() as usize)
    }

    /// The pose at this step.
    #[inline]
    pub fn current(&self, entity: Entity) -> Affine {
        self.at(entity.index() as usize)
    }

    /// A number that stays the same for as long as the entity's turn and scale do, so that what follows
    /// from them can be kept. It is `None` while they are being interpolated.
    #[inline]
    pub fn turn_version(&self, entity: Entity) -> Option<u32> {
        let index = entity.index() as usize;
        match self.turned.contains(index) {
            true => (!self.turning.contains(index)).then(|| self.turn_versions[index]),
            false => Some(0),
        }
    }

    /// The pose at `blend`, from 0 (the step before) to 1 (this step).
    #[inline]
    pub fn blended(&self, entity: Entity, blend: f32) -> Affine {
        let (index, position) = (entity.index() as usize, self.position(entity, blend));
        if !self.turning.contains(index) || blend >= 1.0 {
            return self.placed(index, position);
        }
        let Matrices { previous, current } = &self.matrices[index];
        let axis = |n| blend_axis(previous.col(n), current.linear().col(n), blend);
        Affine::from_linear(Mat3::from_cols(axis(0), axis(1), axis(2)), position)
    }

    #[inline]
    fn at(&self, index: usize) -> Affine {
        self.placed(index, self.positions[index].current)
    }

    /// This step's turn and scale, at `position`.
    #[inline]
    fn placed(&self, index: usize, position: Vec3) -> Affine {
        match self.turned.contains(index) {
            true => self.matrices[index].current.with_translation(position),
            false => Affine::from_translation(position),
        }
    }

    pub(super) fn grow(&mut self, slots: usize) {
        self.positions.resize(slots, Steps::default());
        let Self { turned, moving, turning, snapped, linked, stale, settled, .. } = self;
        [turned, moving, turning, snapped, linked, stale, settled]
            .into_iter()
            .for_each(|bits| bits.grow(slots));
    }

    /// Forgets a slot's last tenant.
    pub(super) fn reset(&mut self, index: usize) {
        self.positions[index] = Steps::default();
        self.turned.set(index, false);
        self.linked.set(index, false);
        self.snap(index);
    }

    /// Stops the entity being interpolated in this step. Its descendants follow at the next update.
    pub(super) fn snap(&mut self, index: usize) {
        self.snapped.set(index, true);
        self.moving.set(index, false);
        self.turning.set(index, false);
    }

    pub(super) fn link(&mut self, child: usize, parent: Option<usize>) {
        if let Some(parent) = parent {
            self.linked.set(child, true);
            self.linked.set(parent, true);
        }
    }

    // Inlined, since reading back a pose that was just written field by field stalls the processor.
    #[inline(always)]
    fn write(&mut self, index: usize, pose: Affine) {
        let (was_turned, is_snapped) = (self.turned.contains(index), self.snapped.contains(index));
        if !self.moving.contains(index) && !is_snapped {
            self.moving.set(index, true);
            self.positions[index].previous = self.positions[index].current;
        }
        self.positions[index].current = pose.translation();
        let is_plain = matches!(pose.kind(), AffineKind::Identity | AffineKind::Translation);
        if is_plain && !was_turned {
            return;
        }
        if self.matrices.len() <= index {
            self.matrices.resize(index + 1, Matrices::default());
            self.turn_versions.resize(index + 1, 0);
            self.turn_sources.resize(index + 1, TurnBits::default());
        }
        let matrices = &mut self.matrices[index];
        let before = if was_turned { matrices.current.linear() } else { Mat3::IDENTITY };
        if !was_turned || before != pose.linear() {
            self.turn_versions[index] = self.turn_versions[index].wrapping_add(1);
            if !is_snapped && !self.turning.contains(index) {
                self.turning.set(index, true);
                matrices.previous = before;
            }
        }
        matrices.current = pose;
        self.turned.set(index, !is_plain || self.turning.contains(index));
    }

    /// Updates the entities `changed` of one chunk, none of which has a parent or children.
    #[inline]
    fn update_loners<'t>(&mut self, chunk: usize, changed: u64, transform: impl Fn(usize) -> &'t Transform) {
        let starting = !(self.moving.words[chunk] | self.snapped.words[chunk]);
        let (turned, mut turning) = (self.turned.words[chunk], 0);
        let positions = &mut self.positions[chunk * CHUNK..][..CHUNK];
        for bit in indices(0, changed) {
            let (transform, steps) = (transform(chunk * CHUNK + bit), &mut positions[bit % CHUNK]);
            let only_moves = match turned >> bit & 1 {
                0 => transform.only_translates(),
                _ => {
                    self.turn_sources[chunk * CHUNK + bit] == turn_bits(transform)
                        && !transform.only_translates()
                }
            };
            if !only_moves {
                turning |= 1 << bit;
                continue;
            }
            if starting >> bit & 1 != 0 {
                steps.previous = steps.current;
            }
            steps.current = transform.position;
        }
        self.moving.words[chunk] |= changed & !turning & starting;
        for index in indices(chunk, turning) {
            let transform = transform(index);
            self.write(index, transform.to_affine());
            if let Some(source) = self.turn_sources.get_mut(index) {
                *source = turn_bits(transform);
            }
        }
    }

    /// The highest stale entity at or above `index`.
    fn highest_stale(&mut self, tree: &Tree, index: usize) -> usize {
        let (mut highest, mut at) = (index, index);
        while let Some(parent) = tree.parent(at).filter(|&parent| !self.settled.contains(parent)) {
            // Either it is clean, or it is about to be updated: nobody need climb past it again.
            self.settled.set(parent, true);
            if self.stale.contains(parent) {
                highest = parent;
            }
            at = parent;
        }
        highest
    }

    fn update_subtrees<'t>(
        &mut self,
        tree: &Tree,
        stamper: Stamper,
        transform: impl Fn(usize) -> &'t Transform,
    ) {
        for chunk in 0..self.stale.words.len() {
            while let Some(stale) = indices(chunk, self.stale.words[chunk]).next() {
                for index in tree.walk(Some(self.highest_stale(tree, stale))) {
                    let mut pose = transform(index).to_affine();
                    if let Some(parent) = tree.parent(index) {
                        pose = self.at(parent) * pose;
                        if self.snapped.contains(parent) {
                            self.snap(index);
                        }
                    }
                    self.write(index, pose);
                    self.stale.set(index, false);
                    stamper.stamp(index);
                }
            }
        }
        self.settled.clear();
    }
}

/// Turns one axis towards another without the shrinking of a straight blend. A flip is not blended.
fn blend_axis(from: Vec3, to: Vec3, blend: f32) -> Vec3 {
    if from.dot(to) < 0.0 {
        return to;
    }
    from.lerp(to, blend).normalize_or_zero() * (from.length() + (to.length() - from.length()) * blend)
}

impl World {
    /// Starts a fixed step: the present poses become the ones that drawing interpolates from.
    #[doc(hidden)]
    pub fn begin_step(&mut self) {
        self.update_poses();
        self.poses.moving.clear();
        self.poses.turning.clear();
        self.poses.snapped.clear();
        self.changes.rewind_if_late();
    }

    /// Recomputes the poses of the subtrees whose transforms changed. Calling it again is cheap.
    pub fn update_poses(&mut self) {
        let Self { components, entities, tree, poses, changes, .. } = self;
        let Some(log) = changes.log(TypeId::of::<Transform>()) else { return };
        let (stamps, since) = (log.follow(entities.len()), changes.catch_up(&mut poses.seen));
        let stamper = changes.pose_stamper();
        let mut prepared = std::mem::take(&mut poses.transforms);
        let transforms = prepared.view_mut(components);
        // A despawned entity's stamp remains. Giving its slot a pose is cheaper than avoiding that.
        let transform =
            |index: usize| transforms.get(to_hecs(entities[index])).unwrap_or(&Transform::IDENTITY);

        let mut any_stale = false;
        for chunk in 0..entities.len() / CHUNK {
            let changed = since.map_or(u64::MAX, |time| stamps.since(time, chunk));
            if changed != 0 {
                let linked = changed & poses.linked.words[chunk];
                poses.stale.words[chunk] = linked;
                any_stale |= linked != 0;
                poses.update_loners(chunk, changed & !linked, transform);
                stamper.stamp_chunk(chunk, changed & !linked);
            }
        }
        if any_stale {
            poses.update_subtrees(tree, stamper, transform);
        }
        poses.transforms = prepared;
    }

    /// The entity's pose in the world, as of the last [`update_poses`](Self::update_poses).
    pub fn pose(&self, entity: Entity) -> Option<Affine> {
        self.slot(entity).map(|index| self.poses.at(index))
    }

    /// The position in the entity's [`Transform`]. Mostly its pose has the same, and is quicker to find.
    #[inline]
    pub fn local_position(&self, entity: Entity) -> Option<Vec3> {
        let index = self.slot(entity)?;
        match !self.poses.linked.contains(index) && self.changes.is_unmoved_since(self.poses.seen, index) {
            true => Some(self.poses.positions[index].current),
            false => self.get::<Transform>(entity).map(|transform| transform.position),
        }
    }

    /// The entity's pose in the world as its own and its ancestors' transforms have it now, even if it
    /// has just been spawned or moved.
    pub fn fresh_pose(&self, entity: Entity) -> Affine {
        let ancestors = std::iter::successors(Some(entity), |&entity| self.parent(entity));
        let transforms = ancestors.filter_map(|entity| self.get::<Transform>(entity));
        transforms.fold(Affine::IDENTITY, |below, transform| transform.to_affine() * below)
    }

    /// The poses of all entities, with interpolation, for drawing.
    #[inline]
    pub fn poses(&self) -> &Poses {
        &self.poses
    }

    /// Marks this step's change to the entity's [`Transform`] as a jump: neither it nor anything
    /// under it is drawn between the old place and the new.
    pub fn teleport(&mut self, entity: Entity) {
        if let Some(index) = self.slot(entity) {
            self.poses.snap(index);
            self.changes.stamper(TypeId::of::<Transform>()).stamp(index);
        }
    }
}

/// One consumer's place in the changes to world poses. A new cursor reports every entity.
#[derive(Default)]
pub struct PoseCursor {
    seen: Seen,
    /// What was being interpolated at the last read.
    moving: Bits,
}

impl PoseCursor {
    /// Reports each entity whose pose was recomputed since the last read, in order of index. An
    /// entity moves when any of its ancestors does.
    pub fn read(&mut self, world: &World, report: impl FnMut(Entity)) {
        self.read_chunks(world, false, report);
    }

    /// Reports each entity that may be drawn elsewhere than at the last read: those that
    /// [`read`](Self::read) gives, those being interpolated, and those that just came to rest.
    #[inline]
    pub fn read_drawn(&mut self, world: &World, report: impl FnMut(Entity)) {
        self.read_chunks(world, true, report);
    }

    #[inline]
    fn read_chunks(&mut self, world: &World, interpolated_too: bool, mut report: impl FnMut(Entity)) {
        let stamps = world.changes.poses.follow(world.entities.len());
        let since = world.changes.catch_up(&mut self.seen);
        self.moving.grow(world.entities.len());
        for (chunk, entities) in world.entities.chunks_exact(CHUNK).enumerate() {
            let moving = if interpolated_too { world.poses.moving.words[chunk] } else { 0 };
            let mut wanted = moving | std::mem::replace(&mut self.moving.words[chunk], moving);
            if wanted != u64::MAX {
                wanted |= since.map_or(u64::MAX, |time| stamps.since(time, chunk));
            }
            for bit in indices(0, wanted) {
                if entities[bit % CHUNK] != Entity::NONE {
                    report(entities[bit % CHUNK]);
                }
            }
        }
    }
}
