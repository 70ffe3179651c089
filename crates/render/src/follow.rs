//! Keeps a stage in step with a world's components and with a canvas's calls.

use wigeon_core::Entity;
use wigeon_scene::{Change, Component, Cursor, PoseCursor, Poses, World};

use crate::canvas::{Call, Figure};
use crate::paint::{Paint, Painter};
use crate::stream::{ItemId, Rank, Stage};
use crate::{Circle, Line, Rectangle, Sprite, Text};

/// The components of one entity, in the order in which they are drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Rectangle,
    Circle,
    Sprite,
    Line,
    Text,
}

const PART_BITS: u32 = 3;
/// Calls win ties against every entity.
const FIRST_CALL_TIE: u64 = 1 << (Rank::TIE_BITS - 1);
const NO_ITEM: ItemId = ItemId(u32::MAX);

/// Each entity's items, as a linked list. Nearly every list has one member.
#[derive(Default)]
struct Links {
    /// By entity index.
    first: Vec<ItemId>,
    /// By item.
    next: Vec<(ItemId, Part)>,
}

impl Links {
    #[inline]
    fn items(&self, entity: Entity) -> impl Iterator<Item = ItemId> {
        let real = |item: ItemId| (item != NO_ITEM).then_some(item);
        let first = self.first.get(entity.index() as usize).copied().and_then(real);
        std::iter::successors(first, move |item| real(self.next[item.index()].0))
    }

    fn find(&self, entity: Entity, part: Part) -> Option<ItemId> {
        self.items(entity).find(|item| self.next[item.index()].1 == part)
    }

    fn link(&mut self, entity: Entity, part: Part, item: ItemId) {
        let index = entity.index() as usize;
        self.first.resize(self.first.len().max(index + 1), NO_ITEM);
        self.next.resize(self.next.len().max(item.index() + 1), (NO_ITEM, part));
        self.next[item.index()] = (std::mem::replace(&mut self.first[index], item), part);
    }

    fn unlink(&mut self, entity: Entity, part: Part) -> Option<ItemId> {
        let item = self.find(entity, part)?;
        let before = self.items(entity).take_while(|&other| other != item).last();
        let after = self.next[item.index()].0;
        match before {
            Some(before) => self.next[before.index()].0 = after,
            None => self.first[entity.index() as usize] = after,
        }
        Some(item)
    }
}

#[derive(Default)]
pub(crate) struct WorldFollower {
    links: Links,
    rectangles: Cursor<Rectangle>,
    circles: Cursor<Circle>,
    sprites: Cursor<Sprite>,
    lines: Cursor<Line>,
    texts: Cursor<Text>,
    poses: PoseCursor,
}

impl WorldFollower {
    pub(crate) fn follow(&mut self, world: &World, blend: f32, stage: &mut Stage, painter: &mut Painter) {
        let (textures_changed, fonts_changed) =
            (painter.textures.have_changed(), painter.glyphs.have_changed());
        let mut visit = Visit { world, blend, links: &mut self.links, stage, painter };
        if textures_changed {
            visit.repaint_stale::<Sprite>(Part::Sprite);
        }
        if fonts_changed {
            visit.repaint_stale::<Text>(Part::Text);
        }
        self.rectangles.read(world, |change| visit.apply(Part::Rectangle, change));
        self.circles.read(world, |change| visit.apply(Part::Circle, change));
        self.sprites.read(world, |change| visit.apply(Part::Sprite, change));
        self.lines.read(world, |change| visit.apply(Part::Line, change));
        self.texts.read(world, |change| visit.apply(Part::Text, change));
        self.follow_poses(world, blend, stage);
    }

    /// The renderer's inner loop.
    fn follow_poses(&mut self, world: &World, blend: f32, stage: &mut Stage) {
        let (links, poses) = (&self.links, world.poses());
        self.poses.read_drawn(world, |entity| {
            links.items(entity).for_each(|item| pose(stage, item, poses, entity, blend));
        });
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
    links: &'a mut Links,
    stage: &'a mut Stage,
    painter: &'a mut Painter,
}

impl Visit<'_> {
    fn apply(&mut self, part: Part, change: Change<'_, impl Paint>) {
        match change {
            Change::Added(entity, component) => {
                let item = self.stage.add();
                self.links.link(entity, part, item);
                pose(self.stage, item, self.world.poses(), entity, self.blend);
                self.repaint(entity, part, component);
            }
            Change::Changed(entity, component) => self.repaint(entity, part, component),
            Change::Removed(entity) => {
                if let Some(item) = self.links.unlink(entity, part) {
                    self.stage.remove(item);
                }
            }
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
        let Some((item, age)) = self.links.find(entity, part).zip(self.world.spawn_order(entity)) else {
            return;
        };
        let rank = Rank::new(component.layer(), (age << PART_BITS | part as u64) % FIRST_CALL_TIE);
        self.stage.set_quads(item, rank, self.painter.paint(component));
    }
}

/// Treats the nth call of each frame as one lasting item, so that a call which is the same as in
/// the last frame is not laid out, sorted or sent again.
#[derive(Default)]
pub(crate) struct CallFollower {
    last: Vec<(ItemId, i16, Figure)>,
}

impl CallFollower {
    pub(crate) fn follow(&mut self, calls: &[Call], stage: &mut Stage, painter: &mut Painter) {
        let kept = calls.len().min(self.last.len());
        self.last.drain(kept..).for_each(|(item, ..)| stage.remove(item));
        for (index, call) in calls.iter().enumerate() {
            if index >= kept {
                self.last.push((stage.add(), call.layer, call.figure.clone()));
            }
            let ((item, layer, figure), what) = (&mut self.last[index], call.figure.as_paint());
            stage.set_pose(*item, &call.pose);
            if index < kept && (*layer, &*figure) == (call.layer, &call.figure) && !what.is_stale(painter) {
                continue;
            }
            *layer = call.layer;
            *figure = match (&mut *figure, &call.figure) {
                (Figure::Text(old), Figure::Text(new)) => {
                    Figure::Text(new.saying(&new.text, std::mem::take(&mut old.text)))
                }
                (_, new) => new.clone(),
            };
            let rank = Rank::new(layer.saturating_add(what.layer()), FIRST_CALL_TIE + index as u64);
            stage.set_quads(*item, rank, painter.paint(what));
        }
    }
}
