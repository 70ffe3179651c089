//! Components that change where, and in what order, an entity's looks are drawn.

use wigeon_core::Entity;
use wigeon_core::math::Vec2;
use wigeon_core::reflect::Reflect;
use wigeon_scene::{Change, Component, Cursor, World};

use crate::stream::{Facing, ItemId, Rank, Stage, ordered};

/// Within a layer, draws the entity in front of those that stand higher up. Its descendants stay with it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub struct YSort {
    /// How far above the entity it stands; for a centred sprite, minus half its height. Default: 0.
    #[reflect(unit = "m")]
    pub origin: f32,
}

/// Makes the entity and its descendants scroll slower or faster than the world, for each camera.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub struct Parallax {
    /// How fast it scrolls: 0 stays with the camera, and 1 with the world. Default: 0.5 both ways.
    pub factor: Vec2,
    /// Repeats this entity's sprite to the left and right without end.
    pub repeat_x: bool,
    /// Repeats this entity's sprite upwards and downwards without end.
    pub repeat_y: bool,
}

impl Default for Parallax {
    fn default() -> Self {
        Self { factor: Vec2::splat(0.5), repeat_x: false, repeat_y: false }
    }
}

/// Turns the entity's sprite, text and shapes to face each camera. They keep their scale.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub struct Billboard {
    /// Turns only about the world's Y, as a tree or a character should.
    pub upright: bool,
}

const Y_SORT: u8 = 1;
const PARALLAX: u8 = 2;
const BILLBOARD: u8 = 4;
/// Its items may differ from those of a plain entity.
const ARRANGED: u8 = 8;

/// How one entity's items are arranged.
pub(crate) struct Arrangement {
    age: u64,
    /// Where its group stands, and its tie without the part.
    by_y: Option<(f32, u64)>,
    pub(crate) parallax: Vec2,
    facing: Facing,
}

impl Arrangement {
    pub(crate) fn rank(&self, layer: i16, part: u64) -> Rank {
        match self.by_y {
            Some((y, tie)) => Rank::by_y(layer, y, Rank::entity_tie(tie, part)),
            None => Rank::of_entity(layer, self.age, part),
        }
    }

    pub(super) fn apply(&self, stage: &mut Stage, item: ItemId, part: u64) {
        stage.set_rank(item, self.rank(stage.rank(item).layer(), part));
        stage.set_parallax(item, self.parallax);
        stage.set_facing(item, self.facing);
    }
}

/// Knows who has the three components without asking the world, so that other entities pay little.
#[derive(Default)]
pub(super) struct Arranger {
    /// By entity index. Empty until one of the components is seen.
    marks: Vec<u8>,
    y_sorts: Cursor<YSort>,
    parallaxes: Cursor<Parallax>,
    billboards: Cursor<Billboard>,
}

impl Arranger {
    pub(super) fn is_idle(&self) -> bool {
        self.marks.is_empty()
    }

    /// Adds to `changed` the entities that gained, lost or changed one of the components.
    pub(super) fn follow(&mut self, world: &World, changed: &mut Vec<Entity>) {
        note(&mut self.y_sorts, Y_SORT, world, &mut self.marks, changed);
        note(&mut self.parallaxes, PARALLAX, world, &mut self.marks, changed);
        note(&mut self.billboards, BILLBOARD, world, &mut self.marks, changed);
    }

    #[inline]
    fn has(&self, entity: Entity, mark: u8) -> bool {
        self.marks.get(entity.index() as usize).is_some_and(|marks| marks & mark != 0)
    }

    /// Whether a move of the entity, or to another parent, can change its arrangement.
    #[inline]
    pub(super) fn concerns(&self, world: &World, entity: Entity) -> bool {
        self.has(entity, !0) || self.nearest(world, entity, Y_SORT | PARALLAX).is_some()
    }

    #[inline]
    fn nearest(&self, world: &World, entity: Entity, mark: u8) -> Option<Entity> {
        std::iter::successors(Some(entity), |&entity| world.parent(entity))
            .find(|&above| self.has(above, mark))
    }

    pub(super) fn arrange(&mut self, world: &World, entity: Entity, blend: f32) -> Arrangement {
        let age = world.spawn_order(entity).unwrap_or(0);
        if self.is_idle() {
            return Arrangement { age, by_y: None, parallax: Vec2::ONE, facing: Facing::AsPosed };
        }
        let by_y = self.nearest(world, entity, Y_SORT).and_then(|head| {
            let (pose, origin) = (world.poses().blended(head, blend), world.get::<YSort>(head)?.origin);
            let ahead = world.poses().position(entity, blend).z - pose.translation().z;
            let y = pose.translation().y + origin * pose.linear().y_axis.length();
            Some((y, tie_in_group(world.spawn_order(head)?, ahead, age)))
        });
        let parallax = self.nearest(world, entity, PARALLAX).and_then(|head| world.get::<Parallax>(head));
        let billboard = self.has(entity, BILLBOARD).then(|| world.get::<Billboard>(entity)).flatten();
        mark(&mut self.marks, entity, ARRANGED, by_y.is_some() || parallax.is_some());
        Arrangement {
            age,
            by_y,
            parallax: parallax.map_or(Vec2::ONE, |parallax| parallax.factor),
            facing: match billboard {
                Some(Billboard { upright: true }) => Facing::Upright,
                Some(Billboard { upright: false }) => Facing::Camera,
                None => Facing::AsPosed,
            },
        }
    }
}

/// Keeps a group together among those that stand level with it, and orders its members by z and then by
/// age. The three share 43 bits, so each is cut short.
fn tie_in_group(head_age: u64, ahead: f32, age: u64) -> u64 {
    const AGE_BITS: u32 = 12;
    const DEPTH_BITS: u32 = 14;
    // Members may be older than their head.
    let age = (age + (1 << (AGE_BITS - 2))).saturating_sub(head_age).min((1 << AGE_BITS) - 1);
    // Rounded, since a difference of world positions is not exact.
    let depth = u64::from(ordered((ahead * 4096.0).round()) >> (32 - DEPTH_BITS));
    (head_age << DEPTH_BITS | depth) << AGE_BITS | age
}

fn note<T: Component>(
    cursor: &mut Cursor<T>,
    bit: u8,
    world: &World,
    marks: &mut Vec<u8>,
    changed: &mut Vec<Entity>,
) {
    cursor.read(world, |change| {
        let (entity, is_there) = match change {
            Change::Added(entity, _) | Change::Changed(entity, _) => (entity, true),
            Change::Removed(entity) => (entity, false),
        };
        mark(marks, entity, bit, is_there);
        changed.push(entity);
    });
}

fn mark(marks: &mut Vec<u8>, entity: Entity, bit: u8, is_set: bool) {
    let index = entity.index() as usize;
    marks.resize(marks.len().max(index + 1), 0);
    marks[index] = marks[index] & !bit | if is_set { bit } else { 0 };
}
