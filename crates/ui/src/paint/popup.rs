//! What an open list and the keyboard look like.

use wigeon_assets::Assets;
use wigeon_core::math::{Rect, Vec2};
use wigeon_text::{Align, Locale, Styled, Words};

use super::Tier;
use super::brush::{Brush, shrunk};
use crate::Edges;
use crate::tree::{Face, Kind, Piece, Sheet, Tree, is_empty, overlap};

impl Tree {
    pub(super) fn paint_popup(&mut self, sheet: &Sheet, assets: &Assets, locale: &Locale) {
        let (skin, mut stats, popup) =
            (self.skin("popup", ""), self.stats, self.attention.popup.unwrap_or_default());
        let mut drawings = std::mem::take(&mut self.drawings);
        let (owner, unit, colors) = (&self[sheet.owner], self.unit, self.theme.colors);
        let [behind, cells] = drawings.renew(0, (Tier::Popup, 0), None) else {
            unreachable!("an owner has two drawings")
        };
        let mut brush = Brush { marks: &mut behind.marks, look: &skin.look, opacity: 1.0, unit };
        brush.background(sheet.frame);
        brush.border(sheet.frame);

        cells.clip = Some(sheet.view);
        let (look, mut scratch) = (owner.look(), Styled::default());
        let mut brush = Brush { marks: &mut cells.marks, look, opacity: 1.0, unit };
        let (em, radius) = (brush.em(), brush.radius() * 0.6);
        for (index, &(cell, face)) in
            sheet.cells.iter().enumerate().filter(|(_, (cell, _))| !is_empty(overlap(*cell, sheet.view)))
        {
            let is_lit = index == popup.cursor;
            let (center, ink) = (cell.center(), if is_lit { colors.on_accent } else { look.color });
            match face {
                Face::Option(_) if is_lit => brush.fill(cell, radius, look.accent),
                Face::Option(_) => {}
                _ => brush.fill(
                    shrunk(cell, brush.thin(2.0)),
                    radius,
                    if is_lit { look.accent } else { colors.control },
                ),
            }
            let accent = if is_lit { ink } else { look.accent };
            match face {
                Face::Option(option) => {
                    let indent = owner.well_inside(unit).min.x - owner.well(unit).min.x;
                    let area = Edges([indent, 0.0, 1.5 * em, 0.0].into())
                        .inside(Rect { min: cell.min.with_x(sheet.frame.min.x), ..cell });
                    brush.text(&owner.values[option], area, Align::Left, ink);
                    if owner.kind == (Kind::Dropdown { chosen: option }) {
                        brush.tick(center.with_x(cell.max.x - 0.9 * em), accent);
                    }
                }
                Face::Letter(letter) => {
                    let mut piece = Piece::default();
                    piece.set(
                        &Words::plain(letter.encode_utf8(&mut [0; 4]), &look.font),
                        Align::Left,
                        (assets, locale),
                        &mut scratch,
                        &mut stats,
                    );
                    brush.text(&piece, cell, Align::Center, ink);
                }
                Face::Shift => {
                    let arrow = [
                        [0.0, -0.42],
                        [0.42, 0.04],
                        [0.19, 0.04],
                        [0.19, 0.38],
                        [-0.19, 0.38],
                        [-0.19, 0.04],
                        [-0.42, 0.04],
                        [0.0, -0.42],
                    ];
                    brush.sign(center, &arrow, if popup.capitals { accent } else { ink });
                }
                Face::Space => brush.sign(center, &[[-0.7, 0.0], [-0.7, 0.25], [0.7, 0.25], [0.7, 0.0]], ink),
                Face::Erase => {
                    brush.sign(
                        center,
                        &[
                            [-0.6, 0.0],
                            [-0.26, -0.36],
                            [0.55, -0.36],
                            [0.55, 0.36],
                            [-0.26, 0.36],
                            [-0.6, 0.0],
                        ],
                        ink,
                    );
                    brush.sign(center, &[[-0.03, -0.13], [0.23, 0.13]], ink);
                    brush.sign(center, &[[-0.03, 0.13], [0.23, -0.13]], ink);
                }
                Face::Done => brush.tick(center, accent),
            }
        }
        if sheet.reach > 0.0 {
            let (room, rows) = (sheet.view.size().y, sheet.view.size().y / sheet.row + sheet.reach);
            let min = Vec2::new(
                sheet.view.max.x + brush.thin(1.0),
                sheet.view.min.y + room * popup.scroll.min(sheet.reach) / rows,
            );
            let thumb =
                Rect { min, max: min + Vec2::new(brush.thin(3.0), room * (1.0 - sheet.reach / rows)) };
            Brush { marks: &mut behind.marks, look, opacity: 1.0, unit }.pill(thumb, look.muted_color);
        }
        (self.drawings, self.stats) = (drawings, stats);
    }
}
