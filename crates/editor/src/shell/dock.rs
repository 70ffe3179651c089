//! Where the panels are, and remembering that.

use egui::text::{LayoutJob, TextFormat};
use egui::{Color32, CornerRadius, Margin, Stroke, Ui, WidgetText};
use egui_dock::{DockArea, DockState, Node, NodeIndex, Style, TabIndex, TabViewer, Tree};
use wigeon::data::Value;

use crate::panels::{Home, Panel, PanelInfo};
use crate::{Workspace, theme, widgets};

/// A layout that nests deeper than this was not made by dragging.
const DEEPEST: usize = 12;

pub(super) struct Dock {
    pub(super) panels: Vec<PanelInfo>,
    /// Its tabs are positions among the panels.
    state: DockState<usize>,
    /// Other than by the mouse.
    pub(super) has_changed: bool,
}

impl Dock {
    /// A remembered layout is used if it was made for these very panels.
    pub(super) fn new(panels: Vec<PanelInfo>, remembered: &Value) -> Self {
        let mut dock = Self { panels, state: DockState::new(Vec::new()), has_changed: false };
        let tree = remembered.get("tree").filter(|_| remembered.get("panels") == Some(&dock.titles()));
        if tree.and_then(|tree| dock.build(tree)).is_none() {
            dock.reset();
        }
        dock
    }

    fn titles(&self) -> Value {
        Value::list(self.panels.iter().map(|panel| panel.title))
    }

    pub(super) fn reset(&mut self) {
        let at = |home| {
            let titles = self.panels.iter().filter(|panel| panel.home == home).map(|panel| panel.title);
            Value::map([("tabs", Value::list(titles))])
        };
        let split = |way: &str, share: f64, parts: [Value; 2]| {
            Value::map([(way, Value::list(parts)), ("share", share.into())])
        };
        let above = split("beside", 0.23, [at(Home::Left), at(Home::Middle)]);
        let layout =
            split("beside", 0.765, [split("above", 0.68, [above, at(Home::Bottom)]), at(Home::Right)]);
        self.build(&layout);
        self.has_changed = true;
    }

    fn build(&mut self, layout: &Value) -> Option<()> {
        self.state = DockState::new(vec![0]);
        fill(self.state.main_surface_mut(), NodeIndex::root(), layout, &self.panels)?;
        let mut seen = Vec::new();
        self.state.retain_tabs(|&mut tab| {
            let is_wanted = tab < self.panels.len() && !seen.contains(&tab);
            seen.push(tab);
            is_wanted
        });
        (self.state.iter_all_tabs().count() > 0).then_some(())
    }

    pub(super) fn take_layout(&mut self) -> Value {
        self.has_changed = false;
        let tree = describe(self.state.main_surface(), NodeIndex::root(), &self.panels);
        Value::map([("panels", self.titles()), ("tree", tree)])
    }

    /// A closed panel opens beside one that has the same home.
    pub(super) fn show_panel(&mut self, title: &str) {
        let Some(tab) = self.panels.iter().position(|panel| panel.title == title) else { return };
        self.has_changed = true;
        if self.state.find_tab(&tab).is_none() {
            let neighbour =
                self.state.find_tab_from(|&other| self.panels[other].home == self.panels[tab].home);
            match neighbour.and_then(|path| self.state.leaf_mut(path.node_path()).ok()) {
                Some(leaf) => leaf.append_tab(tab),
                None => self.state.push_to_first_leaf(tab),
            }
        }
        _ = self.state.find_tab(&tab).map(|path| self.state.set_active_tab(path));
    }

    pub(super) fn ui(&mut self, ui: &mut Ui, panels: &mut [Box<dyn Panel>], workspace: &mut Workspace) {
        let mut viewer = Viewer { panels, workspace, closed: None };
        DockArea::new(&mut self.state)
            .style(style(ui))
            .show_close_buttons(false)
            .show_leaf_close_all_buttons(false)
            .show_leaf_collapse_buttons(false)
            .show_inside(ui, &mut viewer);
        if let Some(path) = viewer.closed.and_then(|tab| self.state.find_tab(&tab)) {
            self.state.remove_tab(path);
            self.has_changed = true;
        }
    }
}

fn fill(tree: &mut Tree<usize>, node: NodeIndex, layout: &Value, panels: &[PanelInfo]) -> Option<()> {
    if let Some(titles) = layout.get("tabs").and_then(Value::as_list) {
        let leaf = tree.leaf_mut(node).ok()?;
        let known =
            titles.iter().filter_map(|title| panels.iter().position(|it| Some(it.title) == title.as_str()));
        // A leaf cannot be empty while the tree is being built. One with no panel is removed afterwards.
        leaf.tabs = known.chain([usize::MAX]).collect();
        let active = layout.get("active").and_then(Value::as_i64).unwrap_or(0) as usize;
        leaf.active = TabIndex(active.min(leaf.tabs.len().saturating_sub(2)));
        return Some(());
    }
    let share = layout.get("share")?.as_f64().filter(|_| node.level() < DEEPEST)?.clamp(0.02, 0.98) as f32;
    let (nodes, parts) = match layout.get("beside") {
        Some(parts) => (tree.split_right(node, share, vec![0]), parts),
        None => (tree.split_below(node, share, vec![0]), layout.get("above")?),
    };
    let [first, second] = parts.as_list()? else { return None };
    fill(tree, nodes[0], first, panels).and_then(|()| fill(tree, nodes[1], second, panels))
}

fn describe(tree: &Tree<usize>, node: NodeIndex, panels: &[PanelInfo]) -> Value {
    let split = |way: &str, share: f32| {
        let parts = [node.left(), node.right()].map(|part| describe(tree, part, panels));
        Value::map([(way, Value::list(parts)), ("share", share.into())])
    };
    match tree.iter().nth(node.0) {
        Some(Node::Horizontal(it)) => split("beside", it.fraction),
        Some(Node::Vertical(it)) => split("above", it.fraction),
        Some(Node::Leaf(leaf)) => {
            let titles = Value::list(leaf.tabs.iter().map(|&tab| panels[tab].title));
            Value::map([("tabs", titles), ("active", leaf.active.0.into())])
        }
        _ => Value::Null,
    }
}

struct Viewer<'a> {
    panels: &'a mut [Box<dyn Panel>],
    workspace: &'a mut Workspace,
    closed: Option<usize>,
}

impl TabViewer for Viewer<'_> {
    type Tab = usize;

    fn id(&mut self, tab: &mut usize) -> egui::Id {
        egui::Id::unique(("panel", *tab))
    }

    fn title(&mut self, tab: &mut usize) -> WidgetText {
        let (info, mut job) = (self.panels[*tab].info(), LayoutJob::default());
        let format = |font_id| TextFormat {
            font_id,
            color: Color32::PLACEHOLDER,
            valign: egui::Align::Center,
            ..Default::default()
        };
        job.append(&char::from(info.icon).to_string(), 2.0, format(theme::icons(13.0)));
        job.append(info.title, 6.0, format(theme::BODY));
        job.into()
    }

    fn ui(&mut self, ui: &mut Ui, tab: &mut usize) {
        self.panels[*tab].ui(ui, self.workspace);
    }

    fn on_tab_button(&mut self, tab: &mut usize, response: &egui::Response) {
        // Its text begins with an icon, which a screen reader would spell out.
        response.clone().accessible_name(format!("{} tab", self.panels[*tab].info().title));
    }

    fn context_menu(&mut self, ui: &mut Ui, tab: &mut usize, _: egui_dock::NodePath) {
        if widgets::menu_item(ui, lucide_icons::Icon::X, "Close", "").clicked() {
            self.closed = Some(*tab);
        }
    }

    fn allowed_in_windows(&self, _: &mut usize) -> bool {
        false
    }

    fn scroll_bars(&self, _: &usize) -> [bool; 2] {
        [false; 2]
    }
}

fn style(ui: &Ui) -> Style {
    let mut style = Style::from_egui(ui.style());
    style.dock_area_padding = Some(Margin::symmetric(4, 0));
    style.main_surface_border_stroke = Stroke::NONE;
    (style.separator.width, style.separator.extra, style.separator.extra_interact_width) = (4.0, 90.0, 4.0);
    (style.separator.color_idle, style.separator.color_hovered) = (theme::WELL, theme::HOVERED);
    style.separator.color_dragged = theme::ACCENT;
    (style.tab_bar.bg_fill, style.tab_bar.hline_color, style.tab_bar.height) =
        (theme::WELL, theme::PANEL, 28.0);
    style.overlay.overlay_type = egui_dock::OverlayType::HighlightedAreas;
    (style.overlay.feel.center_drop_coverage, style.overlay.feel.window_drop_coverage) = (0.5, 0.0);
    style.overlay.selection_color = theme::ACCENT.gamma_multiply(0.3);
    let tab = &mut style.tab;
    (tab.tab_body.inner_margin, tab.tab_body.stroke, tab.tab_body.bg_fill) =
        (Margin::ZERO, Stroke::NONE, theme::PANEL);
    for (look, fill, text) in [
        (&mut tab.active, theme::PANEL, theme::TEXT),
        (&mut tab.focused, theme::PANEL, theme::TEXT),
        (&mut tab.active_with_kb_focus, theme::PANEL, Color32::WHITE),
        (&mut tab.focused_with_kb_focus, theme::PANEL, Color32::WHITE),
        (&mut tab.inactive, theme::WELL, theme::WEAK),
        (&mut tab.inactive_with_kb_focus, theme::WELL, Color32::WHITE),
        (&mut tab.hovered, theme::PANEL, Color32::WHITE),
    ] {
        (look.bg_fill, look.outline_color, look.text_color) = (fill, fill, text);
        look.corner_radius = CornerRadius { nw: 5, ne: 5, sw: 0, se: 0 };
    }
    style
}
