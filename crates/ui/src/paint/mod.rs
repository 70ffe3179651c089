//! From widgets to plain shapes and texts, which a renderer keeps until they change.

mod brush;
mod popup;
mod widgets;

use std::sync::Arc;

use wigeon_assets::kinds::Texture;
use wigeon_assets::{Assets, Handle};
use wigeon_core::math::{Rect, Vec2};
use wigeon_core::{Color, Entity};
use wigeon_text::{Block, Locale};

use self::brush::Brush;
use crate::Edges;
use crate::tree::{Id, Kind, Tree, is_empty, overlap};

/// How long a caret is shown, and then hidden.
const BLINK_SECONDS: f32 = 0.55;

/// All that a [`Ui`](crate::Ui) shows.
#[derive(Debug, Default)]
pub struct Drawings {
    /// The size of the window that they were laid out for.
    pub screen: Vec2,
    /// Grows whenever any of them changes.
    pub revision: u64,
    /// In no order. Many are blank.
    pub slots: Vec<Drawing>,
}

/// Marks that share a clip, in pixels from the top left of the window.
#[derive(Clone, Debug, Default)]
pub struct Drawing {
    /// That of the [`Drawings`] when it last changed.
    pub revision: u64,
    /// Its group, and its place from back to front within that.
    pub order: (Tier, u64),
    /// If there is one, the marks and clip are measured from where this entity is seen.
    pub pin: Option<Entity>,
    /// Nothing outside it is drawn.
    pub clip: Option<Rect>,
    /// From back to front.
    pub marks: Vec<Mark>,
}

/// The groups of widgets, from back to front.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    /// Those that are held over the world.
    Pinned,
    /// Those outside any menu.
    #[default]
    Plain,
    /// Menus.
    Menu,
    /// An open list or keyboard.
    Popup,
}

/// One thing to draw.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Mark {
    /// A rounded box, or with a `stroke` above zero the frame just inside it.
    Box { rect: Rect, color: Color, radius: f32, stroke: f32 },
    /// A line with round ends.
    Line { from: Vec2, to: Vec2, width: f32, color: Color },
    /// A picture, of whose `border` each pixel is drawn `pixel_size` large.
    Picture {
        texture: Handle<Texture>,
        rect: Rect,
        region: Option<Rect>,
        border: Edges,
        pixel_size: f32,
        color: Color,
    },
    /// A text with its top left at `corner`. The alpha of `color` fades its outline and spans too.
    Text { block: Arc<Block>, corner: Vec2, em: f32, color: Color, outline: f32, outline_color: Color },
}

impl Drawings {
    pub(crate) fn emptied(&self) -> Self {
        Self { revision: self.revision + 1, ..Self::default() }
    }

    /// The two blank drawings of an owner, the second over the first. Number 0 is the popup.
    fn renew(&mut self, owner: usize, (tier, order): (Tier, u64), pin: Option<Entity>) -> &mut [Drawing] {
        self.slots.resize_with(self.slots.len().max(2 * owner + 2), Drawing::default);
        self.revision += 1;
        let pair = &mut self.slots[2 * owner..][..2];
        for (drawing, layer) in pair.iter_mut().zip(0..) {
            (drawing.revision, drawing.order, drawing.pin, drawing.clip) =
                (self.revision, (tier, 2 * order + layer), pin, None);
            drawing.marks.clear();
        }
        pair
    }

    fn erase(&mut self, owner: usize) {
        if self.slots.iter().skip(2 * owner).take(2).any(|drawing| !drawing.marks.is_empty()) {
            self.renew(owner, Default::default(), None);
        }
    }
}

impl Tree {
    /// Moves transitions and the caret's blink on. Both only show, so neither is in a snapshot.
    pub(crate) fn animate(&mut self, seconds: f32) {
        let most = seconds / self.theme.transition;
        let mut fading = std::mem::take(&mut self.fading);
        fading.retain(|&id| {
            self.unpainted.push(id);
            self.get(id).is_some() && {
                let node = &mut self[id];
                for (amount, target) in node.amounts.iter_mut().zip(node.targets) {
                    *amount = target.min(*amount + most).max(*amount - most);
                }
                node.amounts != node.targets
            }
        });
        self.fading = fading;

        if let Some(field) = self.id(self.attention.focus).filter(|&id| self[id].is_field()) {
            let was_shown = self.shows_caret();
            self.blink_seconds = (self.blink_seconds + seconds) % (2.0 * BLINK_SECONDS);
            if self.shows_caret() != was_shown {
                self.unpainted.push(field);
            }
        }
    }

    fn shows_caret(&self) -> bool {
        self.blink_seconds < BLINK_SECONDS
    }

    pub(crate) fn paint(&mut self, assets: &Assets, locale: &Locale) {
        while let Some(id) = self.unpainted.pop() {
            match self.get(id).and_then(|node| node.root) {
                Some(root) => self.paint_node(id, root),
                None => self.drawings.erase(id.0 + 1),
            }
        }
        if std::mem::take(&mut self.is_popup_unpainted) {
            match self.sheet(assets, locale) {
                Some(sheet) => self.paint_popup(&sheet, assets, locale),
                None => self.drawings.erase(0),
            }
        }
    }

    fn paint_node(&mut self, id: Id, root: Id) {
        let look = self[id].skin.blend(&self[id].amounts);
        let above = self[id].parent.map_or(1.0, |parent| self[parent].opacity);
        let opacity = above * look.opacity;
        // A child that was painted before its parent is painted again.
        if std::mem::replace(&mut self[id].opacity, opacity) != opacity {
            (0..self[id].children.len()).for_each(|index| self.unpainted.push(self[id].children[index]));
        }
        if opacity <= 0.0 || self[id].clip.is_some_and(|clip| is_empty(overlap(clip, self[id].rect))) {
            return self.drawings.erase(id.0 + 1);
        }
        self.stats.paints += 1;
        let (unit, mut stats) = (self.unit, self.stats);
        let node = &mut self[id];
        if node.kind == Kind::Label {
            node.caption.fit(node.content_width / node.em(unit), &mut stats);
        }
        self.stats = stats;

        let mut drawings = std::mem::take(&mut self.drawings);
        let (node, pin) = (&self[id], self[root].pin.map(|_| self[root].entity));
        if let [whole, inside] = drawings.renew(id.0 + 1, node.order, pin) {
            let brush = |marks| Brush { marks, look: &look, opacity, unit };
            brush(&mut whole.marks).widget(node);
            let caret =
                (self.attention.focus == node.entity).then(|| (&self.attention.caret, self.shows_caret()));
            let clip = brush(&mut inside.marks).inside_of_well(node, caret);
            (whole.clip, inside.clip) =
                (node.clip, clip.map(|clip| overlap(clip, node.clip.unwrap_or(clip))));
        }
        self.drawings = drawings;
    }
}
