//! The strip under the game, by which a run is wound back.

use egui::{Align2, Color32, Rect, Sense, Stroke, Ui, pos2, vec2};

use super::{current, with_play};
use crate::{Workspace, theme, widgets};

/// A new run has this many seconds of room, so that the strip does not start out full.
const LEAST_SECONDS: f32 = 10.0;
const CLOCK_WIDTH: f32 = 130.0;

pub(super) fn timeline(ui: &mut Ui, workspace: &mut Workspace) {
    let Some(game) = current(workspace).map(|play| &play.inspected().game) else { return };
    let (position, (first, last)) = (game.position(), game.span().into_inner());
    let rate = workspace.project.settings.tick_rate.max(1) as f32;
    let size = vec2((ui.available_width() - CLOCK_WIDTH).max(20.0), theme::ROW);
    let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
    let response = widgets::named(response, "Timeline").on_hover_text("Drag back, and play on from there");

    let (track, room) = (rect.shrink2(vec2(7.0, 8.0)), ((last - first) as f32).max(LEAST_SECONDS * rate));
    let x_of = |step: usize| track.left() + track.width() * step.saturating_sub(first) as f32 / room;
    let painter = ui.painter();
    painter.rect_filled(track, 3.0, theme::WELL);
    painter.rect_filled(track.with_max_x(x_of(last)), 3.0, theme::SELECTED);
    painter.rect_filled(track.with_max_x(x_of(position)), 3.0, theme::ACCENT);
    let apart = [1.0, 5.0, 10.0, 60.0, 600.0]
        .into_iter()
        .find(|it| it * rate / room * track.width() > 24.0)
        .unwrap_or(3600.0);
    let apart = (apart * rate) as usize;
    for step in (first.next_multiple_of(apart)..=first + room as usize).step_by(apart) {
        painter.vline(
            x_of(step),
            track.bottom() + 3.0..=track.bottom() + 7.0,
            Stroke::new(1.0, theme::FAINT),
        );
    }
    let thumb = Rect::from_center_size(pos2(x_of(position), track.center().y), vec2(8.0, 16.0));
    painter.rect_filled(thumb, 3.0, if response.hovered() { Color32::WHITE } else { theme::TEXT });
    let clock = format!("{:.1} s   step {position}", position as f32 / rate);
    painter.text(rect.right_center() + vec2(8.0, 0.0), Align2::LEFT_CENTER, clock, theme::SMALL, theme::WEAK);

    if let Some(at) =
        response.interact_pointer_pos().filter(|_| response.is_pointer_button_down_on() || response.clicked())
    {
        let wanted = (first + ((at.x - track.left()) / track.width() * room).round() as usize).min(last);
        with_play(
            workspace,
            |play| if wanted == position && play.is_paused { Ok(()) } else { play.seek(wanted) },
        );
        ui.ctx().request_repaint();
    }
}
