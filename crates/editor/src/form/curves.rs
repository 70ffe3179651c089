//! Curves and gradients. Drag a point to move it, double-click to add one, right-click to remove one.

use egui::emath::RectTransform;
use egui::{Id, Pos2, Rect, Response, Sense, Shape, Ui, pos2, vec2};
use wigeon::math::Vec2;
use wigeon::particles::{Curve, Gradient, Stop};
use wigeon::reflect::{NoLinks, Reflect, from_value, to_value};
use wigeon_core::Color;

use super::colors::shown;
use super::{Form, Row, Slot};
use crate::theme::{self, ROW};
use crate::widgets::{named, paint_text};

const CURVE_HEIGHT: f32 = 64.0;

fn rounded(number: f32) -> f32 {
    (number * 100.0).round() / 100.0 + 0.0
}

fn handle(ui: &Ui, id: Id, centre: Pos2, name: &str, fill: egui::Color32) -> Response {
    let response = named(
        ui.interact(Rect::from_center_size(centre, vec2(14.0, 14.0)), id, Sense::CLICK | Sense::DRAG),
        name,
    );
    let radius = if response.hovered() || response.dragged() { 5.5 } else { 4.0 };
    ui.painter().circle(centre, radius, fill, (1.5, theme::TEXT));
    response
}

impl Form<'_> {
    pub(super) fn curve(&mut self, ui: &mut Ui, slot: &Slot, row: &Row) {
        let (id, curve) = (self.id(ui, slot), from_value::<Curve>(slot.value, &NoLinks).unwrap_or_default());
        let rect = row.widget.with_max_y(row.widget.top() + CURVE_HEIGHT);
        ui.add_space(CURVE_HEIGHT - ROW);
        ui.painter().rect_filled(rect, theme::RADIUS, theme::WELL);

        // The scale holds still through a drag, or the point would run from the pointer.
        let fitting = curve.0.iter().fold([0.0_f32, 1.0], |[low, high], it| [low.min(it.y), high.max(it.y)]);
        let [low, high] =
            ui.data(|data| data.get_temp(id)).filter(|_| ui.ctx().dragged_id().is_some()).unwrap_or(fitting);
        ui.data_mut(|data| data.insert_temp(id, [low, high]));
        let to_screen =
            RectTransform::from_to(Rect::from_min_max(pos2(0.0, high), pos2(1.0, low)), rect.shrink(8.0));
        let from_screen = |at: Pos2| {
            let at = to_screen.inverse() * at;
            Vec2::new(rounded(at.x.clamp(0.0, 1.0)), rounded(at.y))
        };
        let scale = format!("{low} to {high}");
        let scale_width = crate::widgets::text_width(ui, &scale, theme::SMALL);
        for level in [0.0, 1.0] {
            ui.painter().hline(
                rect.x_range().shrink(8.0),
                (to_screen * pos2(0.0, level)).y,
                (1.0, theme::RAISED),
            );
        }
        paint_text(
            ui,
            Rect::from_min_size(
                rect.right_top() + vec2(-8.0 - scale_width, 9.0),
                vec2(scale_width + 2.0, 14.0),
            ),
            &scale,
            theme::SMALL,
            theme::FAINT,
        );
        let line = (0..=64).map(|step| step as f32 / 64.0).map(|at| to_screen * pos2(at, curve.sample(at)));
        ui.painter().add(Shape::line(line.collect(), (1.5, theme::ACCENT)));

        let (mut new, area) = (curve.clone(), named(ui.interact(rect, id, Sense::CLICK), &slot.name));
        new.0.extend(area.interact_pointer_pos().filter(|_| area.double_clicked()).map(from_screen));
        area.on_hover_text("Double-click to add a point. Right-click one to remove it.");
        for (at, point) in curve.0.iter().enumerate().rev() {
            let name = format!("{} point {}", slot.name, at + 1);
            let response = handle(ui, id.with(at), to_screen * pos2(point.x, point.y), &name, theme::ACCENT);
            if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
                new.0[at] = from_screen(pointer);
            } else if response.secondary_clicked() {
                new.0.remove(at);
            }
        }
        if new != curve {
            self.set(slot, to_value(&new, &NoLinks));
        }
        if !curve.0.is_empty() && self.fold(ui, row, false) {
            self.nested(|form| form.items(ui, slot, Vec2::type_info(), true));
        }
    }

    pub(super) fn gradient(&mut self, ui: &mut Ui, slot: &Slot, row: &Row) {
        const STEPS: usize = 48;
        let (id, gradient) =
            (self.id(ui, slot), from_value::<Gradient>(slot.value, &NoLinks).unwrap_or_default());
        let bar = row.widget.shrink2(vec2(6.0, 3.0));
        ui.painter().rect_filled(row.widget, theme::RADIUS, theme::WELL);
        let mut mesh = egui::Mesh::default();
        for step in 0..=STEPS as u32 {
            let share = step as f32 / STEPS as f32;
            let (x, color) = (egui::lerp(bar.x_range(), share), shown(gradient.sample(share)));
            [bar.top(), bar.bottom()].into_iter().for_each(|y| mesh.colored_vertex(pos2(x, y), color));
            mesh.indices.extend(
                [0, 1, 2, 1, 2, 3]
                    .map(|corner| 2 * step + corner)
                    .into_iter()
                    .filter(|_| step < STEPS as u32),
            );
        }
        ui.painter().add(mesh);

        let share_at = |pointer: Pos2| rounded(((pointer.x - bar.left()) / bar.width()).clamp(0.0, 1.0));
        let (mut new, area) =
            (gradient.clone(), named(ui.interact(row.widget, id, Sense::CLICK), &slot.name));
        let added = area.interact_pointer_pos().filter(|_| area.double_clicked()).map(share_at);
        new.0.extend(added.map(|at| Stop { at, color: Color::from_srgb8(gradient.sample(at).to_srgb8()) }));
        area.on_hover_text(
            "Double-click to add a colour. Click one to change it, or right-click to remove it.",
        );
        let mut chosen = ui.data(|data| data.get_temp::<Option<usize>>(id)).flatten();
        for (at, stop) in gradient.0.iter().enumerate().rev() {
            let (centre, name) = (
                pos2(egui::lerp(bar.x_range(), stop.at), bar.bottom()),
                format!("{} stop {}", slot.name, at + 1),
            );
            let response = handle(ui, id.with(at), centre, &name, shown(stop.color.with_alpha(1.0)));
            if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
                new.0[at].at = share_at(pointer);
            } else if response.secondary_clicked() {
                new.0.remove(at);
            } else if response.clicked() {
                chosen = Some(at).filter(|_| chosen != Some(at));
            }
        }
        chosen = added.map(|_| gradient.0.len()).or(chosen);
        ui.data_mut(|data| data.insert_temp(id, chosen));
        if new != gradient {
            self.set(slot, to_value(&new, &NoLinks));
        }
        if let Some((at, stop)) = chosen.and_then(|at| Some((at, slot.value.as_list()?.get(at)?))) {
            let stop = slot.item(at, (at + 1).to_string(), stop, Stop::type_info());
            self.nested(|form| form.named_fields(ui, &stop, Stop::type_info().fields(), true));
        }
    }
}
