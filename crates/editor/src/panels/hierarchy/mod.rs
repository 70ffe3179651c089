//! The tree of entities: choosing, finding, naming and rearranging them.

mod dropping;
mod outline;
mod row;

use egui::{Key, Modifiers, Rect, Sense, Ui, vec2};
use foldhash::HashMap;
use lucide_icons::Icon;
use wigeon::scene::Entity;

use self::outline::{Outline, Tree};
use super::{Home, Panel, PanelInfo};
use crate::theme::{self, ROW};
use crate::{Workspace, commands, widgets};

/// How long a large tree is left alone before its rows are counted or searched again, in seconds.
const SETTLING: f64 = 0.5;
const BAR_WIDTH: f32 = 10.0;

/// A scene's key, and whether it is being played.
type Subject = (u64, bool);

#[derive(Default)]
pub(super) struct Hierarchy {
    outlines: HashMap<Subject, Outline>,
    query: String,
    found: Vec<Entity>,
    found_for: Option<(Subject, String, (usize, u64), u64)>,
    /// The selection that has been scrolled to.
    revealed: Option<(Subject, u64)>,
    /// Where a click with Shift selects from.
    anchor: Entity,
    renaming: Option<Entity>,
    /// Whether the last click was here, so that the arrow keys are meant for it.
    has_keys: bool,
    uncounted_since: Option<f64>,
}

fn tree(workspace: &Workspace) -> Tree<'_> {
    Tree { world: workspace.world(), preview: workspace.live.is_none().then(|| &workspace.scene().preview) }
}

fn subject(workspace: &Workspace) -> Subject {
    (workspace.scene().key, workspace.live.is_some())
}

impl Panel for Hierarchy {
    fn info(&self) -> PanelInfo {
        PanelInfo { title: "Hierarchy", icon: Icon::ListTree, home: Home::Left }
    }

    fn update(&mut self, workspace: &mut Workspace) {
        let is_playing = workspace.live.is_some();
        self.outlines.retain(|&(key, is_live), _| {
            (is_playing || !is_live) && workspace.scenes.iter().any(|it| it.key == key)
        });
    }

    fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let subject = subject(workspace);
        let mut outline = self.outlines.remove(&subject).unwrap_or_else(|| Outline::new(tree(workspace)));
        widgets::tool_bar(ui, |ui| {
            let create = widgets::icon_button(ui, Icon::Plus, "Create an entity");
            egui::Popup::menu(&create).show(|ui| commands::create_menu(ui, workspace, None));
            widgets::search(ui, &mut self.query, "Search entities", ui.available_width() - ROW - 6.0);
            if widgets::icon_button(ui, Icon::ChevronsDownUp, "Collapse all").clicked() {
                outline.close_all(tree(workspace));
            }
        });
        let area = ui.available_rect_before_wrap();
        if ui.input(|input| input.pointer.any_pressed()) {
            self.has_keys = ui.rect_contains_pointer(area);
        }
        if std::mem::take(&mut workspace.requests.rename) {
            self.start_renaming(ui, workspace);
        }
        match self.query.trim().is_empty() {
            true => self.show_tree(ui, area, &mut outline, workspace),
            false => self.show_found(ui, workspace),
        }
        self.outlines.insert(subject, outline);
    }
}

impl Hierarchy {
    fn show_tree(&mut self, ui: &mut Ui, area: Rect, outline: &mut Outline, workspace: &mut Workspace) {
        let background = ui.interact(area, ui.make_persistent_id("background"), Sense::CLICK);
        let background = widgets::named(background, "The scene's root");
        self.hear_keys(ui, outline, workspace);
        let selection = Some((subject(workspace), workspace.selection().revision()));
        if std::mem::replace(&mut self.revealed, selection) != selection
            && let Some(entity) = workspace.selection().primary()
        {
            outline.reveal(tree(workspace), entity, area.height());
        }
        let wheel =
            if ui.rect_contains_pointer(area) { -ui.input(|input| input.smooth_scroll_delta.y) } else { 0.0 };
        outline.scroll(tree(workspace), wheel + dropping::scrolling(ui, area), area.height());
        let has_bar = self.scroll_bar(ui, area, outline, tree(workspace));
        if outline.rows.is_empty() {
            widgets::placeholder(
                ui,
                Icon::ListTree,
                "The scene is empty. Add an entity with +, or drag an asset here.",
            );
        }

        let rows =
            area.shrink2(vec2(4.0, 0.0)).with_max_x(area.right() - if has_bar { BAR_WIDTH } else { 4.0 });
        let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(rows));
        ui.shrink_clip_rect(area);
        let mut placed = Vec::new();
        for (at, entity) in outline.rows.clone().into_iter().enumerate() {
            let top = rows.top() + at as f32 * ROW - outline.offset.round();
            let rect = Rect::from_x_y_ranges(rows.x_range(), top..=top + ROW);
            self.row(&mut ui, rect, entity, Some(outline), workspace);
            placed.push((entity, rect));
        }
        dropping::receive(&ui, area, &placed, outline, workspace);
        if background.clicked() {
            workspace.selection_mut().set([]);
        }
        background.context_menu(|ui| commands::create_menu(ui, workspace, None));
    }

    /// Returns whether it is needed.
    fn scroll_bar(&mut self, ui: &Ui, area: Rect, outline: &mut Outline, tree: Tree) -> bool {
        let now = ui.input(|input| input.time);
        let is_due = self.uncounted_since.is_some_and(|since| now - since >= SETTLING);
        self.uncounted_since = (!outline.recount(tree, is_due)).then(|| self.uncounted_since.unwrap_or(now));
        self.uncounted_since
            .inspect(|since| ui.ctx().request_repaint_after_secs((since + SETTLING - now) as f32));

        let hidden = (outline.count + 1) as f32 * ROW - area.height();
        if hidden <= 0.0 {
            return false;
        }
        let track = area.with_min_x(area.right() - BAR_WIDTH);
        let length = (area.height() * area.height() / (hidden + area.height())).max(24.0);
        let (travel, scrolled) =
            ((area.height() - length).max(1.0), outline.above as f32 * ROW + outline.offset);
        let thumb_at = |scrolled: f32| track.top() + travel * (scrolled / hidden).clamp(0.0, 1.0);
        let response = ui.interact(track, ui.make_persistent_id("bar"), Sense::DRAG);
        if let Some(pointer) = response.interact_pointer_pos() {
            let is_on_thumb = (thumb_at(scrolled)..thumb_at(scrolled) + length).contains(&pointer.y);
            let moved = match response.drag_started() && !is_on_thumb {
                true => pointer.y - length / 2.0 - thumb_at(scrolled),
                false => response.drag_delta().y,
            };
            outline.scroll(tree, moved * hidden / travel, area.height());
        }
        let top = thumb_at(outline.above as f32 * ROW + outline.offset);
        let thumb = Rect::from_x_y_ranges(track.x_range(), top..=top + length).shrink2(vec2(3.0, 2.0));
        ui.painter().rect_filled(
            thumb,
            2,
            if response.hovered() || response.dragged() {
                theme::WEAK
            } else {
                theme::FAINT.gamma_multiply(0.7)
            },
        );
        true
    }

    /// By name, or by the whole name of a component.
    fn show_found(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let tree = tree(workspace);
        let revision = tree.preview.map_or(0, |preview| preview.revision());
        let wanted = Some((subject(workspace), self.query.clone(), tree.stamp(), revision));
        if wanted != self.found_for && !ui.input(|input| input.pointer.any_down()) {
            let component =
                tree.world.registry().iter().find(|it| it.name().eq_ignore_ascii_case(self.query.trim()));
            let is_found = |&entity: &Entity| {
                widgets::matches(tree.world.name(entity).unwrap_or_default(), &self.query)
                    || component.is_some_and(|component| component.get(tree.world, entity).is_some())
            };
            self.found = tree.world.depth_first().filter(|&it| tree.lists(it)).filter(is_found).collect();
            self.found_for = wanted;
        }
        self.revealed = None;
        if self.found.is_empty() {
            return widgets::placeholder(ui, Icon::SearchX, "No entity has that name or component");
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let area =
            egui::ScrollArea::vertical().auto_shrink(false).content_margin(egui::Margin::symmetric(4, 0));
        area.show_rows(ui, ROW, self.found.len(), |ui, rows| {
            for at in rows {
                let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW));
                self.row(ui, rect, self.found[at], None, workspace);
            }
        });
    }

    fn hear_keys(&mut self, ui: &Ui, outline: &mut Outline, workspace: &mut Workspace) {
        let is_busy = ui.memory(|memory| memory.focused().is_some()) || workspace.requests.is_asking();
        let Some(entity) = workspace.selection().primary().filter(|_| self.has_keys && !is_busy) else {
            return;
        };
        let (tree, is_extending) = (tree(workspace), ui.input(|input| input.modifiers.shift));
        let is_pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let child = tree.world.children(entity).next();
        let is_open = child.is_some() && outline.is_open(tree, entity);
        let keys = [Key::ArrowUp, Key::ArrowDown, Key::ArrowLeft, Key::ArrowRight];
        let Some(key) = keys.into_iter().find(|&key| is_pressed(key)) else { return };
        let next = match key {
            Key::ArrowUp => outline.before(tree, entity),
            Key::ArrowDown => outline.after(tree, entity),
            Key::ArrowLeft if !is_open => tree.world.parent(entity),
            Key::ArrowRight if is_open => child,
            _ => return outline.set_open(tree, entity, !is_open),
        };
        if let Some(next) = next {
            self.select(next, Modifiers { shift: is_extending, ..Modifiers::NONE }, Some(outline), workspace);
        }
    }

    fn select(
        &mut self,
        entity: Entity,
        modifiers: Modifiers,
        outline: Option<&Outline>,
        workspace: &mut Workspace,
    ) {
        if modifiers.shift && workspace.selection().contains(self.anchor) {
            let is_end = |it: &Entity| [self.anchor, entity].contains(it);
            let tree = tree(workspace);
            let all: Vec<_> =
                outline.map_or(self.found.clone(), |it| it.from(tree, Outline::first(tree)).collect());
            let (first, last) =
                (all.iter().position(is_end).unwrap_or(0), all.iter().rposition(is_end).unwrap_or(0));
            let between = all.into_iter().take(last + 1).skip(first).filter(|&it| it != entity);
            return workspace.selection_mut().set(between.chain([entity]));
        }
        self.anchor = entity;
        match modifiers.command {
            true => workspace.selection_mut().toggle(entity),
            false => workspace.selection_mut().set([entity]),
        }
    }
}
