//! Keeps the screen's stage in step with what a [`Ui`](wigeon_ui::Ui) has painted.

use wigeon_core::math::{Affine, Mat3, Rect, Vec2, Vec3};
use wigeon_scene::World;
use wigeon_ui::{Drawing, Drawings, Mark, Tier};

use crate::paint::{Paint, Painter};
use crate::picture::Picture;
use crate::stream::{Clip, ItemId, Rank, Stage};
use crate::text::Lettering;
use crate::{Canvas, Line, View};

/// Items have +Y up, and the screen has it down.
const FLIP: Vec2 = Vec2::new(1.0, -1.0);

#[derive(Default)]
struct Slot {
    drawing: Drawing,
    item: Option<ItemId>,
    /// What its quads were painted with.
    clip: Option<Clip>,
    is_stale: bool,
}

#[derive(Default)]
pub(crate) struct UiFollower {
    slots: Vec<Slot>,
    /// Those of the drawings that were last shown.
    revision: u64,
    screen: Vec2,
    /// What the widgets were fitted into in the last frame.
    area: Option<Rect>,
    is_stale: bool,
    /// The slots that follow an entity.
    pinned: Vec<usize>,
}

impl UiFollower {
    /// Copies what has changed. It becomes quads later in the frame, once textures have been uploaded.
    pub(crate) fn show(&mut self, drawings: &Drawings) {
        if std::mem::replace(&mut self.revision, drawings.revision) == drawings.revision {
            return;
        }
        (self.screen, self.is_stale) = (drawings.screen, true);
        self.slots.resize_with(self.slots.len().max(drawings.slots.len()), Slot::default);
        let blank = Drawing::default();
        for (slot, drawing) in
            self.slots.iter_mut().zip(drawings.slots.iter().chain(std::iter::repeat(&blank)))
        {
            if slot.drawing.revision != drawing.revision {
                let mut marks = std::mem::take(&mut slot.drawing.marks);
                marks.clone_from(&drawing.marks);
                (slot.drawing, slot.is_stale) = (Drawing { marks, ..*drawing }, true);
            }
        }
    }

    pub(crate) fn follow(
        &mut self,
        world: &World,
        canvas: &Canvas,
        blend: f32,
        target: Vec2,
        stage: &mut Stage,
        painter: &mut Painter,
    ) {
        // A replay in another window shows what was recorded, as large as fits.
        let area = canvas.ui_area.unwrap_or(Rect { min: Vec2::ZERO, max: target });
        let scale = (area.size() / self.screen).min_element();
        let is_resized = self.area.replace(area) != Some(area);
        let has_new_assets = painter.glyphs.have_changed() || painter.textures.have_changed();
        if std::mem::take(&mut self.is_stale) || is_resized || has_new_assets {
            let corner = (area.min + (area.size() - self.screen * scale) / 2.0).round();
            self.pinned.clear();
            for (index, slot) in self.slots.iter_mut().enumerate() {
                slot.is_stale |= has_new_assets && slot.drawing.is_stale(painter);
                match slot.drawing.pin {
                    Some(_) => self.pinned.push(index),
                    None => slot.place(stage, painter, corner.extend(0.0), scale),
                }
            }
        }
        if self.pinned.is_empty() {
            return;
        }
        let view = View::drawn(world, canvas, blend, target);
        for &index in &self.pinned {
            let slot = &mut self.slots[index];
            let point = slot
                .drawing
                .pin
                .filter(|&entity| world.contains(entity))
                .map(|entity| world.poses().position(entity, blend));
            // The nearer lies on top. One that is behind the camera has no size.
            match view.zip(point).and_then(|(view, point)| {
                Some(view.to_screen(point)?.round().extend(point.dot(view.depth_axis())))
            }) {
                Some(origin) => slot.place(stage, painter, origin, scale),
                None => slot.place(stage, painter, Vec3::NEG_ONE, 0.0),
            }
        }
    }
}

impl Slot {
    fn repaint(&mut self, stage: &mut Stage, painter: &mut Painter) {
        if self.drawing.marks.is_empty() {
            return self.item.take().into_iter().for_each(|item| stage.remove(item));
        }
        let item = *self.item.get_or_insert_with(|| stage.add());
        painter.paint(&self.drawing);
        if let Some(clip) = self.clip {
            painter
                .quads
                .iter_mut()
                .for_each(|(quad, need)| (*quad, *need) = (quad.clipped(clip), need.mixed()));
        }
        stage.set_quads(item, Rank::new(self.drawing.layer(), self.drawing.order.1), &painter.quads);
    }

    fn place(&mut self, stage: &mut Stage, painter: &mut Painter, origin: Vec3, scale: f32) {
        let on_screen = |point: Vec2| origin.truncate() + point * scale;
        let clip =
            self.drawing.clip.map(|it| Clip::of(Rect { min: on_screen(it.min), max: on_screen(it.max) }));
        if std::mem::take(&mut self.is_stale) | (std::mem::replace(&mut self.clip, clip) != clip) {
            self.repaint(stage, painter);
        }
        if let Some(item) = self.item {
            stage.set_pose(
                item,
                &Affine::from_linear(Mat3::from_diagonal((FLIP * scale).extend(1.0)), origin),
            );
        }
    }
}

impl Paint for Drawing {
    /// Immediate calls on the screen's layer 0 lie over plain widgets, and under menus.
    fn layer(&self) -> i16 {
        match self.order.0 {
            Tier::Pinned => -1,
            Tier::Plain => 0,
            Tier::Menu => 1000,
            Tier::Popup => 1001,
        }
    }

    fn paint(&self, painter: &mut Painter) {
        let upright = |rect: Rect| Rect::new(rect.min * FLIP, rect.max * FLIP);
        for mark in &self.marks {
            match *mark {
                Mark::Box { rect, color, radius, stroke } => {
                    painter.shape(upright(rect), color, Vec2::X, radius, stroke)
                }
                Mark::Line { from, to, width, color } => {
                    Line { from: from * FLIP, to: to * FLIP, width, color, ..Line::default() }.paint(painter)
                }
                Mark::Picture { ref texture, rect, region, border, pixel_size, color } => {
                    painter.picture(&Picture {
                        color,
                        region,
                        border: border.0,
                        pixel_size,
                        ..Picture::new(texture, upright(rect))
                    });
                }
                Mark::Text { ref block, corner, em, color, outline, outline_color } => {
                    let lettering = Lettering {
                        corner: corner * FLIP,
                        em,
                        color,
                        outline: (outline, outline_color),
                        shadow: None,
                        snaps: true,
                    };
                    painter.letters(block, &lettering);
                }
            }
        }
    }

    fn is_stale(&self, painter: &Painter) -> bool {
        self.marks.iter().any(|mark| match mark {
            Mark::Text { .. } => painter.glyphs.have_changed(),
            Mark::Picture { texture, .. } => painter.textures.has_changed(texture),
            Mark::Box { .. } | Mark::Line { .. } => false,
        })
    }
}
