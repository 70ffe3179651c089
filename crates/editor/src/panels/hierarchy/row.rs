//! One entity in the hierarchy.

use egui::{Id, Rect, Response, Sense, Ui, pos2, vec2};
use lucide_icons::Icon;
use wigeon::scene::{Edit, Entity};

use super::outline::Outline;
use super::{Hierarchy, tree};
use crate::drag::DraggedEntities;
use crate::scene::Node;
use crate::widgets::{self, TextField, paint_icon, paint_text};
use crate::{Workspace, commands, icons, theme};

const INDENT: f32 = 14.0;

/// Where the arrow of an entity this deep starts. The deepest stop moving right, to stay readable.
pub(super) fn indent(row: Rect, depth: usize) -> f32 {
    row.left() + (depth as f32 * INDENT).min((row.width() - 130.0).max(0.0))
}

fn name_field() -> Id {
    Id::unique("entity's name in the hierarchy")
}

impl Hierarchy {
    pub(super) fn start_renaming(&mut self, ui: &Ui, workspace: &Workspace) {
        (self.renaming, self.revealed) = (workspace.selection().primary(), None);
        let name = self.renaming.and_then(|entity| workspace.world().name(entity)).unwrap_or_default();
        TextField::focus(ui.ctx(), name_field(), 0..name.chars().count());
    }

    /// With no `outline` it is one of a search's results.
    pub(super) fn row(
        &mut self,
        ui: &mut Ui,
        rect: Rect,
        entity: Entity,
        mut outline: Option<&mut Outline>,
        workspace: &mut Workspace,
    ) {
        let tree = tree(workspace);
        if !tree.lists(entity) {
            return;
        }
        let name = tree.world.name(entity).unwrap_or("Entity").to_owned();
        let response = ui.interact(rect, ui.make_persistent_id(entity), Sense::CLICK | Sense::DRAG);
        let (response, is_selected) =
            (widgets::named(response, &name), workspace.selection().contains(entity));
        let is_under_pointer = response.contains_pointer() && ui.ctx().dragged_id().is_none();
        if is_selected || is_under_pointer {
            let fill = if is_selected && workspace.asset.is_none() { theme::SELECTED } else { theme::RAISED };
            ui.painter().rect_filled(rect, theme::RADIUS, fill);
        }

        let mut x = rect.left() + 4.0;
        if let Some(outline) = &mut outline {
            let depth = tree.above(entity).take(64).count();
            for level in 0..depth {
                ui.painter().vline(indent(rect, level) + 9.0, rect.y_range(), (1.0, theme::LINE));
            }
            x = indent(rect, depth) + 18.0;
            if tree.world.children(entity).next().is_some() {
                let is_open = outline.is_open(tree, entity);
                let (icon, verb) =
                    if is_open { (Icon::ChevronDown, "Collapse") } else { (Icon::ChevronRight, "Expand") };
                if switch(ui, &response, x - 9.0, icon, &format!("{verb} {name}")) {
                    let with_all_below = ui.input(|input| input.modifiers.alt);
                    let changed =
                        tree.world.subtree(entity).take(if with_all_below { usize::MAX } else { 1 });
                    changed.for_each(|it| outline.set_open(tree, it, !is_open));
                    ui.ctx().request_repaint();
                }
            }
        }

        let node = tree.preview.and_then(|preview| preview.node(entity)).cloned();
        let is_broken = tree.preview.and_then(|it| it.placement(entity)).is_some_and(|it| it.error.is_some());
        let (icon, color, text) = match tree.holds_prefab(entity) {
            true if is_broken => (Icon::PackageX, theme::ERROR, theme::ERROR),
            true => (Icon::Package, theme::PREFAB, theme::PREFAB),
            false => {
                let (icon, color) = icons::of_entity(tree.world, entity);
                let is_placed = node.as_ref().is_some_and(|node| node.placed_by.is_some());
                (
                    icon,
                    color,
                    if is_placed { theme::PREFAB.lerp_to_gamma(theme::WEAK, 0.5) } else { theme::TEXT },
                )
            }
        };
        let fade = if tree.world.is_active(entity) { 1.0 } else { 0.45 };
        paint_icon(ui, pos2(x + 8.0, rect.center().y), icon, 14.0, color.gamma_multiply(fade));
        let has_script =
            tree.world.has::<wigeon::script::Script>(entity) && !matches!(icon, Icon::ScrollText);
        let mut end =
            node.map_or(rect.right(), |node| marks(ui, &response, &node, &name, is_under_pointer, workspace));
        if has_script {
            end -= 20.0;
            paint_icon(ui, pos2(end + 9.0, rect.center().y), Icon::ScrollText, 12.0, theme::FAINT);
        }

        let room = rect.with_min_x(x + 21.0).with_max_x(end);
        if self.renaming == Some(entity) {
            self.rename(ui, room.with_min_x(room.left() - 4.0), entity, &name, workspace);
        } else {
            paint_text(ui, room, &name, theme::BODY, text.gamma_multiply(fade));
        }
        self.answer(ui, &response, entity, outline.as_deref(), workspace);
    }

    fn rename(&mut self, ui: &mut Ui, rect: Rect, entity: Entity, name: &str, workspace: &mut Workspace) {
        if let Some(name) =
            TextField::new(name_field(), "New name", name).show(ui, rect).filter(|it| !it.trim().is_empty())
        {
            workspace
                .edit_each("Rename", &[entity], |entity| Edit::Rename { entity, name: name.trim().into() });
        }
        self.renaming.take_if(|_| !ui.memory(|memory| memory.has_focus(name_field())));
    }

    fn answer(
        &mut self,
        ui: &Ui,
        response: &Response,
        entity: Entity,
        outline: Option<&Outline>,
        workspace: &mut Workspace,
    ) {
        let is_selected = workspace.selection().contains(entity);
        if response.clicked() {
            self.select(entity, ui.input(|input| input.modifiers), outline, workspace);
            workspace.requests.frame_selection |= response.double_clicked();
        } else if response.secondary_clicked() && (!is_selected || workspace.asset.is_some()) {
            self.select(entity, egui::Modifiers::NONE, outline, workspace);
        }
        // A drag selects nothing, so that the inspector keeps the field that it is heading for.
        if response.drag_started_by(egui::PointerButton::Primary) {
            let dragged =
                if is_selected { workspace.selection().tops(workspace.world()) } else { vec![entity] };
            egui::DragAndDrop::set_payload(ui.ctx(), DraggedEntities(dragged));
        }
        response.context_menu(|ui| commands::entity_menu(ui, workspace));
    }
}

/// The eye and the lock. Returns where they start.
fn marks(
    ui: &Ui,
    row: &Response,
    node: &Node,
    name: &str,
    shows_both: bool,
    workspace: &mut Workspace,
) -> f32 {
    let (mut x, preview) = (row.rect.right() - 2.0, &mut workspace.scenes.active_mut().preview);
    if node.is_hidden || shows_both {
        x -= 20.0;
        let (icon, verb) = if node.is_hidden { (Icon::EyeOff, "Show") } else { (Icon::Eye, "Hide") };
        if switch(ui, row, x + 10.0, icon, &format!("{verb} {name}")) {
            preview.mark(node.entity, |node| node.is_hidden ^= true);
        }
    }
    if node.is_locked || shows_both {
        x -= 20.0;
        let (icon, verb) = if node.is_locked { (Icon::Lock, "Unlock") } else { (Icon::LockOpen, "Lock") };
        if switch(ui, row, x + 10.0, icon, &format!("{verb} {name}")) {
            preview.mark(node.entity, |node| node.is_locked ^= true);
        }
    }
    x
}

/// A small icon in a row. Returns whether it was clicked.
fn switch(ui: &Ui, row: &Response, x: f32, icon: Icon, name: &str) -> bool {
    let rect = Rect::from_center_size(pos2(x, row.rect.center().y), vec2(18.0, theme::ROW));
    let response = widgets::named(ui.interact(rect, row.id.with(name), Sense::CLICK), name);
    paint_icon(
        ui,
        rect.center(),
        icon,
        13.0,
        if response.hovered() { egui::Color32::WHITE } else { theme::WEAK },
    );
    response.clicked()
}
