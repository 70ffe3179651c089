//! The panels that can be docked.

mod assets;
mod console;
mod hierarchy;
mod history;
mod inspector;

use lucide_icons::Icon;

use crate::{Workspace, play, profiler, tiles, viewport};

/// A new panel implements this, and gets a line in [`all`].
pub(crate) trait Panel {
    fn info(&self) -> PanelInfo;

    /// Fills the panel, which has no margin or scroll bars of its own. It is called only while the
    /// panel is seen. Whatever moves must ask for the next frame with `request_repaint`.
    fn ui(&mut self, ui: &mut egui::Ui, workspace: &mut Workspace);

    /// Called in every frame before any panel is shown, whether this one is open or not.
    fn update(&mut self, _workspace: &mut Workspace) {}

    /// Adds to the middle of the menu bar, whether this panel is open or not.
    fn menu_bar(&mut self, _ui: &mut egui::Ui, _workspace: &mut Workspace) {}
}

#[derive(Clone, Copy)]
pub(crate) struct PanelInfo {
    /// Also its name in the remembered layout, and for `Requests::show_panel`.
    pub(crate) title: &'static str,
    pub(crate) icon: Icon,
    pub(crate) home: Home,
}

/// Where a panel is until it is moved. Of those in one place, the first in [`all`] is in front.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Home {
    Left,
    Middle,
    Right,
    Bottom,
}

pub(crate) fn all() -> Vec<Box<dyn Panel>> {
    vec![
        Box::new(hierarchy::Hierarchy::default()),
        Box::new(viewport::Viewport::default()),
        Box::new(play::GamePanel::default()),
        Box::new(inspector::Inspector::default()),
        Box::new(history::HistoryPanel::default()),
        Box::new(assets::AssetsPanel::default()),
        Box::new(console::ConsolePanel::default()),
        Box::new(tiles::TilesPanel::default()),
        Box::new(profiler::Profiler),
        Box::new(play::NetworkPanel),
    ]
}
