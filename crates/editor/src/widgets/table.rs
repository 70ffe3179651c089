//! Named rows of figures.

use egui::{Align2, Color32, Rect, Sense, Ui, vec2};

use crate::theme;

const HEIGHT: f32 = 19.0;
/// Past this, the figures would be too far from their names.
const WIDEST: f32 = 560.0;

pub(crate) struct Line {
    pub(crate) name: String,
    /// That of its part in a graph.
    pub(crate) color: Option<Color32>,
    pub(crate) cells: Vec<String>,
}

/// The first of the `titles` is that of the names.
pub(crate) fn table(ui: &mut Ui, titles: &[&str], lines: &[Line]) {
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.set_max_width(ui.available_width().min(WIDEST));
    let column =
        titles[1..].iter().map(|it| super::text_width(ui, it, theme::SMALL)).fold(0.0, f32::max) + 12.0;
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW), Sense::hover());
    paint(ui, rect, column, titles.iter().copied(), theme::WEAK);
    ui.painter().hline(rect.x_range(), rect.bottom() - 1.0, (1.0, theme::LINE));
    egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, HEIGHT, lines.len(), |ui, shown| {
        for Line { name, color, cells } in &lines[shown] {
            let (_, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
            let mut line = response.rect.with_max_x(rect.right());
            if let Some(color) = *color {
                ui.painter().rect_filled(
                    Rect::from_center_size(line.left_center() + vec2(5.0, 0.0), vec2(8.0, 8.0)),
                    2.0,
                    color,
                );
                line.min.x += 15.0;
            }
            paint(ui, line, column, [name].into_iter().chain(cells).map(String::as_str), theme::TEXT);
            response.widget_info(|| {
                egui::WidgetInfo::labeled(egui::Role::Label, true, format!("{name}: {}", cells.join(", ")))
            });
        }
    });
}

fn paint<'a>(
    ui: &Ui,
    rect: Rect,
    column: f32,
    mut texts: impl DoubleEndedIterator<Item = &'a str>,
    color: Color32,
) {
    let (name, mut right) = (texts.next().unwrap_or_default(), rect.right() - 6.0);
    for text in texts.rev() {
        ui.painter().text(
            egui::pos2(right, rect.center().y),
            Align2::RIGHT_CENTER,
            text,
            theme::SMALL,
            color,
        );
        right -= column;
    }
    super::paint_text(ui, rect.with_max_x(right), name, theme::SMALL, color);
}
