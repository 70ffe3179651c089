//! Keeps a stage in step with a world's components.

mod arrange;
mod backdrop;
mod calls;
mod links;

use foldhash::HashMap;
use wigeon_core::Entity;
use wigeon_core::math::UVec2;
use wigeon_scene::{Change, Component, Cursor, PoseCursor, Poses, World};

use self::arrange::{Arrangement, Arranger};
pub use self::arrange::{Billboard, Parallax, YSort};
use self::backdrop::Backdrop;
pub(crate) use self::calls::CallFollower;
use self::links::Links;
pub(crate) use self::links::Part;
use crate::paint::{Paint, Painter};
use crate::shot::Shot;
use crate::stream::{ItemId, Stage};
use crate::{Circle, Line, Occluder2d, Rectangle, Sprite, Text};

#[derive(Default)]
pub(crate) struct WorldFollower {
    cast: Cast,
    occluders: Cursor<Occluder2d>,
    rectangles: Cursor<Rectangle>,
    circles: Cursor<Circle>,
    sprites: Cursor<Sprite>,
    lines: Cursor<Line>,
    texts: Cursor<Text>,
    poses: PoseCursor,
    rearranged: Vec<Entity>,
}

/// What is known of the entities on the stage.
#[derive(Default)]
struct Cast {
    links: Links,
    arranger: Arranger,
    /// The sprites that are painted as backdrops, and their copies.
    backdrops: HashMap<Entity, UVec2>,
}

impl WorldFollower {
    pub(crate) fn follow(&mut self, world: &World, blend: f32, stage: &mut Stage, painter: &mut Painter) {
        let (textures_changed, fonts_changed) =
            (painter.textures.have_changed(), painter.glyphs.have_changed());
        stage.reserve(world.len());
        self.cast.arranger.follow(world, &mut self.rearranged);
        let mut visit = Visit { world, blend, cast: &mut self.cast, stage, painter };
        self.occluders.read(world, |change| {
            if let Some((entity, occluder)) = visit.admit(Part::Occluder, change)
                && let Some(item) = visit.cast.links.find(entity, Part::Occluder)
            {
                visit.stage.set_outline(item, &occluder.edges());
            }
        });
        self.rectangles.read(world, |change| visit.apply(Part::Rectangle, change));
        self.circles.read(world, |change| visit.apply(Part::Circle, change));
        self.sprites.read(world, |change| visit.apply(Part::Sprite, change));
        self.lines.read(world, |change| visit.apply(Part::Line, change));
        self.texts.read(world, |change| visit.apply(Part::Text, change));
        if textures_changed {
            visit.repaint_stale::<Sprite>(Part::Sprite);
        }
        if fonts_changed {
            visit.repaint_stale::<Text>(Part::Text);
        }
        for head in self.rearranged.drain(..).filter(|&head| world.contains(head)) {
            world.subtree(head).for_each(|entity| visit.rearrange(entity));
            if visit.cast.backdrops.contains_key(&head)
                && let Some(sprite) = world.get::<Sprite>(head)
            {
                visit.repaint(head, Part::Sprite, sprite);
            }
        }
        visit.follow_poses(&mut self.poses);
    }

    /// For another follower's item that belongs to `entity`.
    pub(crate) fn arrange(&mut self, world: &World, entity: Entity, blend: f32) -> Arrangement {
        self.cast.arranger.arrange(world, entity, blend)
    }

    /// Gives each sprite that repeats enough copies for all of `shots`.
    pub(crate) fn fill_views(
        &mut self,
        world: &World,
        blend: f32,
        shots: &[Shot],
        stage: &mut Stage,
        painter: &mut Painter,
    ) {
        let mut visit = Visit { world, blend, cast: &mut self.cast, stage, painter };
        for (entity, sprite, parallax) in world.read::<(Entity, &Sprite, &Parallax)>() {
            if let Some(backdrop) =
                Backdrop::filling(shots, sprite, parallax, world.poses().blended(entity, blend))
                && visit.cast.backdrops.get(&entity) != Some(&backdrop.copies)
            {
                visit.repaint(entity, Part::Sprite, &backdrop);
                visit.cast.backdrops.insert(entity, backdrop.copies);
            }
        }
    }
}

#[inline]
fn pose(stage: &mut Stage, item: ItemId, poses: &Poses, entity: Entity, blend: f32) {
    if poses.is_turned(entity) {
        stage.set_pose(item, &poses.blended(entity, blend));
    } else {
        stage.set_position(item, poses.position(entity, blend));
    }
}

struct Visit<'a> {
    world: &'a World,
    blend: f32,
    cast: &'a mut Cast,
    stage: &'a mut Stage,
    painter: &'a mut Painter,
}

impl Visit<'_> {
    /// The renderer's inner loop.
    fn follow_poses(&mut self, cursor: &mut PoseCursor) {
        let (world, poses, blend) = (self.world, self.world.poses(), self.blend);
        if self.cast.arranger.is_idle() {
            let (links, stage) = (&self.cast.links, &mut *self.stage);
            return cursor.read_drawn(world, |entity| {
                links.items(entity).for_each(|item| pose(stage, item, poses, entity, blend));
            });
        }
        cursor.read_drawn(world, |entity| {
            self.cast.links.items(entity).for_each(|item| pose(self.stage, item, poses, entity, blend));
            if self.cast.arranger.concerns(world, entity) {
                self.rearrange(entity);
            }
        });
    }

    fn rearrange(&mut self, entity: Entity) {
        let Cast { links, arranger, .. } = &mut *self.cast;
        let arrangement = arranger.arrange(self.world, entity, self.blend);
        links.items(entity).for_each(|item| arrangement.apply(self.stage, item, links.part(item) as u64));
    }

    /// Makes or removes the component's item, and returns the component if it must be painted.
    fn admit<'w, T>(&mut self, part: Part, change: Change<'w, T>) -> Option<(Entity, &'w T)> {
        match change {
            Change::Added(entity, component) => {
                let item = self.stage.add();
                self.cast.links.link(entity, part, item);
                pose(self.stage, item, self.world.poses(), entity, self.blend);
                if !self.cast.arranger.is_idle() {
                    self.rearrange(entity);
                }
                Some((entity, component))
            }
            Change::Changed(entity, component) => Some((entity, component)),
            Change::Removed(entity) => {
                self.stage.remove(self.cast.links.unlink(entity, part)?);
                self.forget_copies(entity, part);
                None
            }
        }
    }

    fn apply(&mut self, part: Part, change: Change<'_, impl Paint>) {
        if let Some((entity, component)) = self.admit(part, change) {
            self.repaint(entity, part, component);
        }
    }

    fn repaint_stale<T: Component + Paint>(&mut self, part: Part) {
        for (entity, component) in self.world.read::<(Entity, &T)>() {
            if component.is_stale(self.painter) {
                self.repaint(entity, part, component);
            }
        }
    }

    fn repaint(&mut self, entity: Entity, part: Part, component: &impl Paint) {
        let Some(item) = self.cast.links.find(entity, part) else { return };
        let rank =
            self.cast.arranger.arrange(self.world, entity, self.blend).rank(component.layer(), part as u64);
        self.stage.set_quads(item, rank, self.painter.paint(component));
        self.forget_copies(entity, part);
    }

    fn forget_copies(&mut self, entity: Entity, part: Part) {
        if part == Part::Sprite && !self.cast.backdrops.is_empty() {
            self.cast.backdrops.remove(&entity);
        }
    }
}
