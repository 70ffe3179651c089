//! What is dropped into the hierarchy: entities, which move, and assets, which are placed or assigned.

use egui::{DragAndDrop, Rect, StrokeKind, Ui};
use wigeon::scene::{Edit, Entity};

use super::outline::Outline;
use super::{row, tree};
use crate::drag::{DraggedAssets, DraggedEntities};
use crate::{Workspace, theme};

/// A place in the tree.
#[derive(Clone, Copy)]
struct Spot {
    parent: Option<Entity>,
    before: Option<Entity>,
    /// The height of the gap between two rows. `None` is onto the parent's row.
    gap: Option<f32>,
}

/// How far to scroll in this frame, while something is held near the top or the bottom.
pub(super) fn scrolling(ui: &Ui, area: Rect) -> f32 {
    let is_held = DragAndDrop::has_any_payload(ui.ctx());
    let Some(pointer) = ui.ctx().pointer_latest_pos().filter(|&it| is_held && area.contains(it)) else {
        return 0.0;
    };
    let beyond =
        pointer.y - area.y_range().shrink((area.height() / 4.0).min(theme::ROW * 0.75)).clamp(pointer.y);
    if beyond != 0.0 {
        ui.ctx().request_repaint();
    }
    beyond * 40.0 * ui.input(|input| input.stable_dt.min(0.05))
}

pub(super) fn receive(
    ui: &Ui,
    area: Rect,
    rows: &[(Entity, Rect)],
    outline: &mut Outline,
    workspace: &mut Workspace,
) {
    let (entities, assets) =
        (DragAndDrop::payload::<DraggedEntities>(ui.ctx()), DragAndDrop::payload::<DraggedAssets>(ui.ctx()));
    let is_held_here =
        |_: &egui::Pos2| (entities.is_some() || assets.is_some()) && ui.rect_contains_pointer(area);
    let Some(pointer) = ui.ctx().pointer_latest_pos().filter(is_held_here) else { return };
    let (tree, under_pointer) =
        (tree(workspace), rows.iter().find(|(_, rect)| rect.y_range().contains(pointer.y)));
    let at_end = Spot {
        parent: None,
        before: None,
        gap: Some(rows.last().map_or(area.top() + 2.0, |it| it.1.bottom())),
    };
    let spot = under_pointer.map_or(at_end, |&(entity, rect)| {
        let first_child = tree.world.children(entity).next().filter(|_| outline.is_open(tree, entity));
        let (parent, share) = (tree.world.parent(entity), (pointer.y - rect.top()) / rect.height());
        match first_child {
            _ if assets.is_some() || (0.25..0.75).contains(&share) => {
                Spot { parent: Some(entity), before: None, gap: None }
            }
            _ if share < 0.5 => Spot { parent, before: Some(entity), gap: Some(rect.top()) },
            Some(_) => Spot { parent: Some(entity), before: first_child, gap: Some(rect.bottom()) },
            None => Spot { parent, before: tree.world.next_sibling(entity), gap: Some(rect.bottom()) },
        }
    });
    let ancestors =
        || spot.parent.into_iter().flat_map(|parent| [parent].into_iter().chain(tree.above(parent)));
    if entities.as_ref().is_some_and(|dragged| ancestors().any(|it| dragged.0.contains(&it))) {
        return ui.set_cursor_icon(egui::CursorIcon::NotAllowed);
    }

    let stroke = (1.5, theme::ACCENT);
    match spot.gap {
        Some(y) => {
            let start = row::indent(ui.max_rect(), ancestors().count()) + 16.0;
            ui.painter().hline(start..=ui.max_rect().right(), y, stroke);
            ui.painter().circle_filled(egui::pos2(start, y), 3.0, theme::ACCENT);
        }
        None => under_pointer
            .iter()
            .for_each(|it| _ = ui.painter().rect_stroke(it.1, theme::RADIUS, stroke, StrokeKind::Inside)),
    }
    if !ui.input(|input| input.pointer.primary_released()) {
        return;
    }
    DragAndDrop::clear_payload(ui.ctx());
    if let Some(dragged) = entities {
        spot.parent.into_iter().for_each(|parent| outline.set_open(tree, parent, true));
        move_to(spot, &dragged.0, workspace);
    } else if let Some(dragged) = assets {
        // A picture or a model that is dropped on an entity becomes its child, and replaces nothing.
        let stands_alone = |kind| matches!(kind, "scene" | "texture" | "model" | "tilemap" | "sprite_sheet");
        let mut placed = dragged.0.clone();
        placed.retain(|path| {
            workspace.project.index.kind_of(path).is_some_and(stands_alone)
                || !spot.parent.is_some_and(|entity| workspace.assign_asset(entity, path))
        });
        if !placed.is_empty() {
            workspace.place_assets(&placed, spot.parent, workspace.default_position(spot.parent));
        }
    }
}

fn move_to(spot: Spot, dragged: &[Entity], workspace: &mut Workspace) {
    let tree = tree(workspace);
    // An entity can only go in front of one that stays, and that the scene itself holds.
    let can_follow = |&it: &Entity| {
        !dragged.contains(&it)
            && tree.preview.is_none_or(|preview| preview.node(it).is_some_and(|it| it.placed_by.is_none()))
    };
    let before = std::iter::successors(spot.before, |&it| tree.world.next_sibling(it)).find(can_follow);
    let is_reordering = dragged.iter().all(|&it| tree.world.parent(it) == spot.parent);
    let [parent, before] = [spot.parent, before].map(|entity| workspace.id_of(entity?));
    let edit =
        |entity| Edit::Reparent { entity, parent: parent.clone(), before: before.clone(), keep_local: false };
    let dragged = workspace.in_tree_order(dragged.to_vec());
    if workspace.edit_each(if is_reordering { "Reorder" } else { "Reparent" }, &dragged, edit) {
        workspace.selection_mut().set(dragged);
    }
}
