//! What the left button does in the viewport: selects, drags a gizmo or a knob, or drops assets.

use egui::{
    Color32, CursorIcon, Key, Painter, PointerButton, Pos2, Rect, Response, Sense, Stroke, StrokeKind, Ui,
    vec2,
};
use wigeon::math::Vec3;
use wigeon::scene::Entity;
use wigeon::tools::Still;

use super::gizmo::Grip;
use super::knobs::Knob;
use super::overlay::Overlay;
use super::scenery::Scenery;
use super::sight::round_to;
use super::transforming::Transforming;
use super::{Sight, Tool, tag};
use crate::drag::DraggedAssets;
use crate::{Workspace, theme, widgets};

const KNOB: f32 = 4.0;

enum Drag {
    Selecting,
    Transforming(Transforming),
    Knob(Knob),
}

/// What it works on in one frame.
#[derive(Clone, Copy)]
pub(super) struct Frame<'a> {
    pub(super) response: &'a Response,
    pub(super) sight: Sight,
    pub(super) still: &'a Still,
    pub(super) overlay: &'a Overlay,
}

#[derive(Default)]
pub(super) struct Pointing {
    /// With where it began.
    drag: Option<(Drag, Pos2)>,
    /// Where the drag was last followed to, whether it snapped, and what it said.
    followed: Option<(Pos2, bool, Option<String>)>,
    last_click: Option<Pos2>,
}

impl Frame<'_> {
    fn knob_at(&self, at: Pos2) -> Option<&Knob> {
        let is_at =
            |knob: &&Knob| knob.body.map_or(knob.seen.distance(at) < 2.0 * KNOB, |body| body.contains(at));
        self.overlay.knobs.iter().find(is_at)
    }

    fn scenery<'a>(&'a self, workspace: &'a Workspace) -> Scenery<'a> {
        Scenery::new(workspace, self.still, self.sight)
    }

    /// Where something that is put down at a point of the window goes: on what is there, or else on the grid.
    pub(super) fn landing(&self, workspace: &Workspace, at: Pos2) -> Vec3 {
        let (sight, scenery) = (&self.sight, self.scenery(workspace));
        let step =
            |point| workspace.view.snapping(&workspace.ctx).map_or(sight.precision(point), |it| it.metres);
        if sight.eye.is_flat {
            let point = sight.beside(Vec3::ZERO, at);
            return point.map(|part| round_to(part, step(point)));
        }
        let surface = scenery.hits(at).into_iter().find(|&(entity, _)| scenery.widget(entity).is_none());
        let ground = || {
            sight
                .on_plane(Vec3::ZERO, Vec3::Y, at)
                .filter(|it| it.distance(sight.eye.focus) < 5.0 * sight.eye.height)
        };
        let point = surface
            .map(|(_, point)| point)
            .or_else(ground)
            .unwrap_or_else(|| sight.beside(sight.eye.focus, at));
        Vec3::new(round_to(point.x, step(point)), round_to(point.y, 1e-3), round_to(point.z, step(point)))
    }
}

impl Pointing {
    pub(super) fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub(super) fn take_input(&mut self, frame: Frame, workspace: &mut Workspace) {
        let response = frame.response;
        let (origin, pointer, modifiers) = response
            .ctx
            .input(|input| (input.pointer.press_origin(), input.pointer.interact_pos(), input.modifiers));
        if let Some(from) = origin.filter(|_| response.drag_started_by(PointerButton::Primary)) {
            (self.drag, self.followed) = (Some((begin(frame, workspace, from), from)), None);
        }
        pointer.into_iter().for_each(|to| self.follow(frame, workspace, to));
        if let Some((Drag::Selecting, from)) =
            self.drag.take_if(|_| !response.dragged_by(PointerButton::Primary))
            && let Some(to) = pointer.filter(|_| !response.ctx.input(|input| input.key_pressed(Key::Escape)))
        {
            let found = frame.scenery(workspace).within(Rect::from_two_pos(from, to));
            let selection = workspace.selection_mut();
            if modifiers.shift || modifiers.command { selection.add(found) } else { selection.set(found) }
        }
        if let Some(at) = pointer.filter(|_| response.clicked()) {
            self.click(frame, workspace, at, modifiers.shift || modifiers.command);
        }
        if response.hovered()
            && self.drag.is_none()
            && response.ctx.memory(|memory| memory.focused().is_none_or(|id| id == response.id))
        {
            nudge(frame, workspace);
        }
    }

    fn follow(&mut self, frame: Frame, workspace: &mut Workspace, to: Pos2) {
        let snap = workspace.view.snapping(&frame.response.ctx);
        let Some((drag, from)) = self.drag.as_mut().filter(|_| !workspace.is_gesture_cancelled()) else {
            return;
        };
        if self.followed.as_ref().is_some_and(|(at, snapped, _)| (*at, *snapped) == (to, snap.is_some())) {
            return;
        }
        let said = match drag {
            Drag::Selecting => None,
            Drag::Transforming(it) => it.follow(workspace, &frame.sight, to, snap),
            Drag::Knob(knob) => knob.follow(workspace, &frame.sight, *from, to, snap.map(|it| it.metres)),
        };
        self.followed = Some((to, snap.is_some(), said));
    }

    /// Clicking one place again goes on to what lies behind, or inside a prefab.
    fn click(&mut self, frame: Frame, workspace: &mut Workspace, at: Pos2, toggles: bool) {
        let found = frame.scenery(workspace).under(at);
        let is_again = self.last_click.replace(at).is_some_and(|last| last.distance(at) < 4.0) && !toggles;
        let present = found.iter().position(|&it| is_again && Some(it) == workspace.selection().primary());
        let picked = found.get(present.map_or(0, |index| (index + 1) % found.len())).copied();
        match (toggles, picked) {
            (true, Some(entity)) => workspace.selection_mut().toggle(entity),
            (true, None) => {}
            (false, picked) => workspace.selection_mut().set(picked),
        }
    }

    pub(super) fn paint(&self, ui: &Ui, painter: &Painter, frame: Frame) {
        let pointer = frame.response.hover_pos().filter(|_| self.drag.is_none());
        let (knob, grip) = match &self.drag {
            Some((Drag::Knob(knob), _)) => (Some(knob), None),
            Some((Drag::Transforming(it), _)) => (None, Some(it.grip)),
            _ => {
                let knob = pointer.and_then(|at| frame.knob_at(at));
                (
                    knob,
                    pointer
                        .filter(|_| knob.is_none())
                        .and_then(|at| frame.overlay.gizmo.as_ref()?.grip_at(at)),
                )
            }
        };
        let name = |name: &str, at: Pos2| {
            let rect = Rect::from_center_size(at, egui::Vec2::splat(2.0 * KNOB));
            if frame.sight.rect.contains(at) {
                widgets::named(ui.interact(rect, frame.response.id.with(name), Sense::hover()), name);
            }
        };
        if let Some((Drag::Transforming(it), _)) = &self.drag {
            it.paint(painter, &frame.sight);
        }
        if let Some(gizmo) = &frame.overlay.gizmo {
            gizmo.paint(painter, grip, self.drag.is_some());
            gizmo.grips().for_each(|(grip, at)| name(&grip.name(), at));
        }
        for it in &frame.overlay.knobs {
            let is_hot = knob.is_some_and(|knob| knob.name == it.name);
            if it.body.is_none() {
                let (radius, fill) = if is_hot { (KNOB + 1.5, Color32::WHITE) } else { (KNOB, it.color) };
                painter.circle(it.seen, radius, fill, Stroke::new(1.0, theme::WELL));
            }
            name(&it.name, it.seen);
        }
        if knob.is_some() || grip.is_some() {
            ui.ctx().set_cursor_icon(if self.drag.is_some() {
                CursorIcon::Grabbing
            } else {
                CursorIcon::Grab
            });
        }
        match (&self.drag, &self.followed, pointer.zip(knob.filter(|it| it.body.is_none()))) {
            (Some((Drag::Selecting, from)), Some((to, ..)), _) => {
                let (fill, stroke) = (theme::ACCENT.gamma_multiply(0.15), Stroke::new(1.0, theme::ACCENT));
                painter.rect(Rect::from_two_pos(*from, *to), 0.0, fill, stroke, StrokeKind::Inside);
            }
            (Some(_), Some((at, _, Some(said))), _) => tag(painter, *at + vec2(18.0, 24.0), said),
            (.., Some((at, knob))) => {
                tag(painter, at + vec2(18.0, 24.0), knob.name.split(',').next().unwrap_or_default())
            }
            _ => {}
        }
    }
}

fn begin(frame: Frame, workspace: &Workspace, from: Pos2) -> Drag {
    if let Some(knob) = frame.knob_at(from) {
        return Drag::Knob(knob.clone());
    }
    let (scenery, selection) = (frame.scenery(workspace), workspace.selection());
    // In 3D a floor is under every point, so a drag there would never draw a box.
    let is_on_selection = || {
        let is_selected = |it: Entity| selection.contains(it);
        let moves = frame.sight.eye.is_flat && workspace.view.tool != Tool::Paint;
        let upwards = |entity| std::iter::successors(Some(entity), |&it| scenery.world.parent(it));
        moves && scenery.under(from).into_iter().flat_map(upwards).any(is_selected)
    };
    let Some(gizmo) = &frame.overlay.gizmo else { return Drag::Selecting };
    match gizmo.grip_at(from).or_else(|| is_on_selection().then_some(Grip::MoveFreely)) {
        Some(grip) => Drag::Transforming(Transforming::begin(&scenery, gizmo, grip, from)),
        None => Drag::Selecting,
    }
}

/// The arrow keys move the selection by a step, along the axes that lie nearest to the screen's.
fn nudge(frame: Frame, workspace: &mut Workspace) {
    let Frame { sight, response, .. } = frame;
    let Some(gizmo) = &frame.overlay.gizmo else { return };
    let (right, up, is_far) = response.ctx.input(|input| {
        let axis = |less, more| input.num_presses(more) as f32 - input.num_presses(less) as f32;
        (axis(Key::ArrowLeft, Key::ArrowRight), axis(Key::ArrowDown, Key::ArrowUp), input.modifiers.shift)
    });
    if (right, up) != (0.0, 0.0) {
        let nearest = |to: Vec3| Vec3::AXES[to.abs().max_position()] * to.signum();
        let ahead =
            if sight.eye.has_perspective() { Vec3::Y.cross(nearest(sight.right)) } else { nearest(sight.up) };
        let step =
            workspace.view.snapping(&response.ctx).map_or(sight.precision(gizmo.pivot), |it| it.metres);
        let shift = (nearest(sight.right) * right + ahead * up) * step * if is_far { 10.0 } else { 1.0 };
        Transforming::begin(&frame.scenery(workspace), gizmo, Grip::MoveFreely, Pos2::ZERO)
            .move_by(workspace, shift);
    }
}

/// A script or a material goes onto what is under the pointer, and with Alt so does a picture. The rest is placed.
pub(super) fn take_drop(frame: Frame, painter: &Painter, workspace: &mut Workspace) {
    let Frame { response, sight, .. } = frame;
    let (pointer, holds_alt) =
        response.ctx.input(|input| (input.pointer.interact_pos(), input.modifiers.alt));
    let Some((at, dragged)) = pointer.zip(response.dnd_hover_payload::<DraggedAssets>()) else { return };
    painter.rect_stroke(sight.rect, 0.0, Stroke::new(2.0, theme::ACCENT), StrokeKind::Inside);
    if response.dnd_release_payload::<DraggedAssets>().is_none() {
        return;
    }
    let is_part =
        |path| workspace.project.index.get(path).is_some_and(|it| matches!(it.kind, "script" | "material"));
    let (assigned, mut placed): (Vec<_>, Vec<_>) =
        dragged.0.iter().partition(|&path| holds_alt || is_part(path));
    let target = frame.scenery(workspace).hits(at).first().map(|&(entity, _)| entity);
    let landing = frame.landing(workspace, at);
    placed.extend(
        assigned.into_iter().filter(|path| !target.is_some_and(|it| workspace.assign_asset(it, path))),
    );
    if !placed.is_empty() {
        workspace.place_assets(&placed.into_iter().cloned().collect::<Vec<_>>(), None, landing);
    }
}
