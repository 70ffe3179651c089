//! The viewport's commands, its tool bar and its compass.

use egui::{
    Align, Align2, Color32, Key, Layout, Painter, Popup, PopupCloseBehavior, Rect, Sense, Stroke, Ui, vec2,
};
use lucide_icons::Icon;
use wigeon::math::Vec3;

use super::{Eye, Sight, Tool};
use crate::commands::{Command, Menu, ctrl, key};
use crate::{Workspace, theme, widgets};

macro_rules! tool {
    ($title:literal, $icon:ident, $key:ident, $tool:ident) => {
        Command::new(Menu::View, $title, Icon::$icon, |it| it.view.tool = Tool::$tool)
            .keys(const { &[key(Key::$key)] })
            .checked(|it| it.view.tool == Tool::$tool)
    };
}

macro_rules! switch {
    ($title:literal, $icon:ident, $($field:ident).+) => {
        Command::new(Menu::View, $title, Icon::$icon, |it| it.view.$($field).+ ^= true)
            .checked(|it| it.view.$($field).+)
    };
}

pub(crate) const TOOLS: &[Command] = &[
    tool!("Select tool", MousePointer2, Q, Select),
    tool!("Move tool", Move, W, Move),
    tool!("Rotate tool", RotateCcw, E, Rotate),
    tool!("Scale tool", Scaling, R, Scale),
];

pub(crate) const MANNER: &[Command] = &[
    switch!("Local axes", Axis3d, is_local).keys(const { &[key(Key::L)] }),
    switch!("Snap", Magnet, snaps).keys(const { &[key(Key::Y)] }),
];

pub(crate) const LOOKING: &[Command] = &[
    Command::new(Menu::View, "Frame selection", Icon::Focus, |it| it.requests.frame_selection = true)
        .keys(const { &[key(Key::F)] }),
    Command::new(Menu::View, "2D view", Icon::Square, |it| flatten(it, true))
        .keys(const { &[key(Key::Num2)] })
        .checked(|it| eye(it).is_some_and(|eye| eye.is_flat)),
    Command::new(Menu::View, "3D view", Icon::Box, |it| flatten(it, false))
        .keys(const { &[key(Key::Num3)] })
        .checked(|it| eye(it).is_some_and(|eye| !eye.is_flat)),
    Command::new(Menu::View, "Perspective", Icon::Cuboid, |it| super::eye_mut(it).is_parallel ^= true)
        .keys(const { &[key(Key::Num5)] })
        .when(|it| eye(it).is_some_and(|eye| !eye.is_flat))
        .checked(|it| eye(it).is_some_and(Eye::has_perspective)),
    Command::new(Menu::View, "Move selection to view", Icon::Video, super::move_to_view)
        .keys(const { &[ctrl(Key::M)] })
        .when(|it| !it.selection().is_empty()),
];

pub(crate) const SHOWING: &[Command] = &[
    switch!("Show grid", Grid3x3, shows.grid),
    switch!("Show icons", Video, shows.icons),
    switch!("Show 2D lighting", Lightbulb, shows.lighting),
    switch!("Show all colliders", SquareDashed, shows.colliders),
    switch!("Show widgets", PanelsTopLeft, shows.widgets),
];

fn eye(workspace: &Workspace) -> Option<&Eye> {
    workspace.view.eyes.get(&workspace.scene().key)
}

fn flatten(workspace: &mut Workspace, is_flat: bool) {
    let eye = super::eye_mut(workspace);
    eye.is_flat = is_flat;
    eye.focus.z *= f32::from(!is_flat);
}

pub(super) fn tool_bar(ui: &mut Ui, workspace: &mut Workspace) {
    widgets::tool_bar(ui, |ui| {
        TOOLS.iter().for_each(|command| command.button(ui, workspace));
        ui.separator();
        MANNER.iter().for_each(|command| command.button(ui, workspace));
        let steps = widgets::icon_button(ui, Icon::ChevronDown, "Snapping steps");
        let popup = Popup::menu(&steps).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        popup.show(|ui| snapping_steps(ui, workspace));
        ui.separator();
        for command in &LOOKING[1..3] {
            let (rect, response) = ui.allocate_exact_size(vec2(28.0, theme::ROW), Sense::click());
            let is_on = command.is_checked.is_some_and(|is_checked| is_checked(workspace));
            widgets::paint_state(ui, &response, is_on);
            let color = if is_on { Color32::WHITE } else { theme::WEAK };
            ui.painter().text(
                rect.center(),
                Align2::CENTER_CENTER,
                &command.title[..2],
                theme::bold(12.0),
                color,
            );
            if widgets::named(response, command.title).clicked() {
                command.invoke(workspace);
            }
        }
        LOOKING[0].button(ui, workspace);
        if ui.available_width() > 150.0 {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                SHOWING.iter().rev().for_each(|command| command.button(ui, workspace));
            });
        }
    });
}

fn snapping_steps(ui: &mut Ui, workspace: &mut Workspace) {
    let steps = &mut workspace.view.steps;
    egui::Grid::new("steps").spacing(vec2(14.0, 4.0)).show(ui, |ui| {
        for (name, value, suffix, speed, most) in [
            ("Move by", &mut steps.metres, " m", 0.01, 1000.0),
            ("Rotate by", &mut steps.degrees, "°", 0.25, 180.0),
            ("Scale by", &mut steps.scale, "", 0.005, 10.0),
        ] {
            let label = ui.label(name);
            let field = egui::DragValue::new(value).suffix(suffix).speed(speed).range(0.001..=most);
            ui.add_sized([72.0, theme::ROW], field).labelled_by(label.id);
            ui.end_row();
        }
    });
    ui.weak("Hold Ctrl to do the opposite.");
}

/// The world's axes in a corner of a 3D view. A click on one looks along it.
pub(super) fn compass(ui: &Ui, painter: &Painter, sight: &Sight, eye: &mut Eye) {
    const RADIUS: f32 = 28.0;
    let centre = sight.rect.right_top() + vec2(-RADIUS - 20.0, RADIUS + 20.0);
    painter.circle_filled(centre, RADIUS + 11.0, theme::WELL.gamma_multiply(0.45));
    let mut ends: Vec<_> =
        (0..3).flat_map(|axis| [(axis, Vec3::AXES[axis]), (axis, -Vec3::AXES[axis])]).collect();
    ends.sort_by(|a, b| a.1.dot(sight.back).total_cmp(&b.1.dot(sight.back)));
    for (axis, direction) in ends {
        let at = centre + vec2(direction.dot(sight.right), -direction.dot(sight.up)) * RADIUS;
        let (letter, color, is_positive) = (["X", "Y", "Z"][axis], theme::AXES[axis], direction[axis] > 0.0);
        let name = format!("Look from {}{letter}", if is_positive { '+' } else { '-' });
        let rect = Rect::from_center_size(at, egui::Vec2::splat(16.0));
        let response = widgets::named(ui.interact(rect, ui.make_persistent_id(&name), Sense::CLICK), &name);
        let ring = if response.hovered() { Color32::WHITE } else { color };
        if is_positive {
            painter.line_segment([centre, at], Stroke::new(2.0, color));
            painter.circle(at, 7.5, color, Stroke::new(1.0, ring));
            painter.text(at, Align2::CENTER_CENTER, letter, theme::bold(10.0), theme::WELL);
        } else {
            painter.circle(at, 5.5, color.gamma_multiply(0.3), Stroke::new(1.0, ring));
        }
        if response.on_hover_text(name).clicked() {
            eye.look_from(direction);
        }
    }
}
