//! The Window menu, besides its list of panels.

use egui::Key;
use lucide_icons::Icon;

use super::{Command, Menu::Window, ctrl, ctrl_shift};
use crate::Workspace;
use crate::shell::Palette;

pub(crate) const PALETTE: &[Command] = &[Command::new(Window, "Command palette", Icon::Command, |it| {
    it.requests.palette = Some(Palette::Commands)
})
.keys(const { &[ctrl_shift(Key::P), ctrl(Key::K)] })];

pub(super) const LOOKS: &[Command] = &[
    Command::new(Window, "Larger interface", Icon::ZoomIn, |it| zoom(it, 0.1))
        .keys(const { &[ctrl(Key::Equals), ctrl(Key::Plus)] }),
    Command::new(Window, "Smaller interface", Icon::ZoomOut, |it| zoom(it, -0.1))
        .keys(const { &[ctrl(Key::Minus)] }),
    Command::new(Window, "Usual size of interface", Icon::Scaling, |it| it.ctx.set_zoom_factor(1.0))
        .keys(const { &[ctrl(Key::Num0)] }),
    Command::new(Window, "Reset layout", Icon::LayoutDashboard, |it| it.requests.reset_layout = true),
];

fn zoom(workspace: &mut Workspace, by: f32) {
    let tenths = ((workspace.ctx.zoom_factor() + by) * 10.0).round();
    workspace.ctx.set_zoom_factor((tenths / 10.0).clamp(0.5, 3.0));
}
