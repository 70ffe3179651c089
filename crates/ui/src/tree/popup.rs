//! The two things that pop up, a drop-down's list and the keyboard for gamepads. Both are a sheet of cells.

use wigeon_assets::Assets;
use wigeon_core::math::{Rect, Vec2};
use wigeon_text::Locale;

use super::{Id, Tree};
use crate::Edges;
use crate::state::Popup;

/// A string table may give each language its own keyboard under this key: rows, with spaces between them.
const KEYS_KEY: &str = "ui.keyboard";
const KEYS: &str = "1234567890 qwertyuiop asdfghjkl' zxcvbnm,.-";
const MOST_ROWS: usize = 8;
const MOST_KEYS_IN_A_ROW: usize = 16;
/// A list shows half of one more, which says that it scrolls.
const MOST_OPTIONS_SHOWN: f32 = 7.5;
/// The side of a cell, in ems.
const CELL: f32 = 2.0;

/// What a cell is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Face {
    Option(usize),
    Letter(char),
    Shift,
    Space,
    Erase,
    Done,
}

/// In pixels of the window.
pub(crate) struct Sheet {
    pub(crate) owner: Id,
    pub(crate) frame: Rect,
    /// The part in which cells show.
    pub(crate) view: Rect,
    pub(crate) cells: Vec<(Rect, Face)>,
    /// The height of a row, and how many rows it can scroll.
    pub(crate) row: f32,
    pub(crate) reach: f32,
}

impl Sheet {
    pub(crate) fn cell_at(&self, point: Vec2) -> Option<usize> {
        self.cells.iter().position(|(rect, _)| rect.contains(point) && self.view.contains(point))
    }
}

impl Tree {
    pub(crate) fn sheet(&mut self, assets: &Assets, locale: &Locale) -> Option<Sheet> {
        let (popup, owner) = (self.attention.popup?, self.id(self.attention.focus)?);
        let padding = self.skin("popup", "").look.padding.scaled(self.unit);
        let (node, around) = (&self[owner], padding.before() + padding.after());
        let whole = self.on_screen(owner, node.rect)?;
        let (well, row) =
            (self.on_screen(owner, node.well(self.unit))?, (CELL * node.em(self.unit)).round().max(1.0));
        let well = Rect { min: well.min.with_y(whole.min.y), max: well.max.with_y(whole.max.y) };
        let gap = (4.0 * self.unit).round();
        let (room_below, room_above) = (self.screen.y - well.max.y - 2.0 * gap, well.min.y - 2.0 * gap);

        let (mut cells, whole) = match node.is_field() {
            true => keyboard(locale.find(KEYS_KEY, assets).as_deref().unwrap_or(KEYS), popup, row),
            false => list(node.values.len(), Vec2::new(well.size().x - around.x, row)),
        };
        let most = if node.is_field() {
            whole.y
        } else {
            (room_below.max(room_above) - around.y).min(MOST_OPTIONS_SHOWN * row)
        };
        let size = Vec2::new(whole.x, whole.y.min(most.max(row)).round()) + around;
        let is_below = size.y <= room_below || room_below >= room_above;
        let corner = Vec2::new(
            well.max.x - size.x,
            if is_below { well.max.y + gap } else { well.min.y - gap - size.y },
        );
        let corner = corner.min(self.screen - size).max(Vec2::ZERO);

        let frame = Rect { min: corner, max: corner + size };
        let view = Edges::inside(padding, frame);
        let reach = ((whole.y - view.size().y) / row).max(0.0);
        let shift = view.min - Vec2::new(0.0, (popup.scroll.min(reach) * row).round());
        cells.iter_mut().for_each(|(rect, _)| {
            *rect = Rect { min: (rect.min + shift).round(), max: (rect.max + shift).round() }
        });
        Some(Sheet { owner, frame, view, cells, row, reach })
    }
}

/// The cells, and the size of them all.
fn list(count: usize, cell: Vec2) -> (Vec<(Rect, Face)>, Vec2) {
    let corner = |index: usize| Vec2::new(0.0, index as f32 * cell.y);
    let cells =
        (0..count).map(|index| (Rect { min: corner(index), max: corner(index) + cell }, Face::Option(index)));
    (cells.collect(), cell * Vec2::new(1.0, count as f32))
}

fn keyboard(keys: &str, popup: Popup, side: f32) -> (Vec<(Rect, Face)>, Vec2) {
    let (mut cells, mut size) = (Vec::new(), Vec2::new(8.0 * side, 0.0));
    for row in keys.split_whitespace().take(MOST_ROWS) {
        for (column, letter) in row.chars().take(MOST_KEYS_IN_A_ROW).enumerate() {
            let capital = Some(letter.to_uppercase())
                .filter(|all| popup.capitals && all.len() == 1)
                .and_then(|mut all| all.next());
            let min = Vec2::new(column as f32 * side, size.y);
            cells.push((Rect { min, max: min + side }, Face::Letter(capital.unwrap_or(letter))));
            size.x = size.x.max(min.x + side);
        }
        size.y += side;
    }
    let ends = [0.0, 2.0 * side, size.x - 4.0 * side, size.x - 2.0 * side, size.x];
    for (face, ends) in [Face::Shift, Face::Space, Face::Erase, Face::Done].into_iter().zip(ends.windows(2)) {
        cells.push((Rect { min: Vec2::new(ends[0], size.y), max: Vec2::new(ends[1], size.y + side) }, face));
    }
    (cells, size + Vec2::new(0.0, side))
}
