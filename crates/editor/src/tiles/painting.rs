//! The tile tools in the viewport.

use std::sync::Arc;

use egui::{Color32, Key, Painter, Response, Stroke as Pen};
use indexmap::IndexSet;
use wigeon::Result;
use wigeon::math::{Affine, IVec2, Vec2, Vec3};
use wigeon::scene::Entity;
use wigeon_cook::processors::tilemap::Stroke;
use wigeon_platform::FileStamp;
use wigeon_tiles::{Area, Edits, Layer, MapAsset, Tile, Tilemap, Tiles};

use super::brush::{self, Ink, Stamp};
use super::{Target, TileTool, choose_ink, rewrite};
use crate::viewport::{Sight, Sketch, Tool, tag};
use crate::{Workspace, theme};

/// What the pointer is doing: hovering over `last`, or dragging there from `anchor`.
#[derive(Clone, PartialEq)]
pub(super) struct Gesture {
    tool: TileTool,
    ink: Ink,
    layer: String,
    anchor: IVec2,
    last: IVec2,
    /// Those that a brush or an eraser has been over.
    cells: IndexSet<IVec2>,
    is_pressed: bool,
}

/// Paint that the preview shows and the cooked map does not have yet.
pub(super) struct Wet {
    scene: u64,
    entity: Entity,
    /// The preview's, when this was last shown. Following the document takes it away.
    revision: u64,
    /// The scene's own edits.
    dry: Edits,
    /// With the strokes that are on their way through the cook.
    written: Edits,
    /// The map, and its file, as they were after the last of those.
    awaits: Option<(Arc<MapAsset>, Option<FileStamp>)>,
}

fn stamp_of(workspace: &Workspace, target: &Target) -> Option<FileStamp> {
    workspace.project.file(&target.path).metadata().ok().as_ref().map(FileStamp::of)
}

impl Wet {
    fn show(&self, workspace: &mut Workspace, edits: &Edits) {
        let world = workspace.scenes.get_mut(self.scene).map(|scene| &mut scene.preview.world);
        if let Some(mut tilemap) = world.and_then(|world| world.get_mut::<Tilemap>(self.entity)) {
            tilemap.edits = edits.clone();
            workspace.tiles.revision += 1;
        }
    }
}

/// Takes away what is no longer hovered, and what has come back from the cook or been undone.
pub(super) fn dry(workspace: &mut Workspace) {
    if workspace.view.tool != Tool::Paint {
        workspace.tiles.gesture = None;
    }
    let Some(mut wet) = workspace.tiles.wet.take() else { return };
    let target =
        Target::find(workspace).filter(|it| (workspace.scene().key, it.entity) == (wet.scene, wet.entity));
    let is_over = |(map, stamp): &mut (Arc<MapAsset>, _)| {
        target.as_ref().is_none_or(|it| !Arc::ptr_eq(map, &it.map) || stamp_of(workspace, it) != *stamp)
    };
    let has_dried = wet.awaits.take_if(is_over).is_some();
    if has_dried {
        wet.written = wet.dry.clone();
    }
    let (revision, gesture) = (workspace.scene().preview.revision(), workspace.tiles.gesture.clone());
    let is_stale = std::mem::replace(&mut wet.revision, revision) != revision || has_dried;
    match target.filter(|_| gesture.is_some() || wet.awaits.is_some()) {
        Some(target) => {
            workspace.tiles.wet = Some(wet);
            _ = is_stale.then(|| preview(workspace, &target, gesture.as_ref()));
        }
        None => wet.show(workspace, &wet.dry),
    }
}

impl Gesture {
    /// The cells that it is on now.
    fn area(&self) -> Area {
        match self.tool {
            TileTool::Rectangle | TileTool::Pick => Area::between(self.anchor, self.last),
            TileTool::Brush | TileTool::Erase => self.ink.dab(self.anchor, self.last),
            TileTool::Fill => Area::between(self.last, self.last),
        }
    }

    fn move_to(&mut self, cell: IVec2) {
        if matches!(self.tool, TileTool::Brush | TileTool::Erase) {
            self.cells.extend(
                brush::line(self.last, cell).flat_map(|cell| self.ink.dab(self.anchor, cell).cells()),
            );
        }
        self.last = cell;
    }

    fn stroke(&self, map: &MapAsset, layer: &Layer, edits: &Edits) -> Result<Stroke> {
        let (tiles, on) = (edits.over(layer), (map, &map.layout_of(layer)));
        let cells = match self.tool {
            TileTool::Brush | TileTool::Erase => self.cells.iter().copied().collect(),
            TileTool::Fill if self.is_pressed => {
                brush::flood(on, self.last, map.area, |cell| tiles.get(cell))?
            }
            TileTool::Fill | TileTool::Rectangle => brush::rectangle(self.area())?,
            TileTool::Pick => Vec::new(),
        };
        self.ink.stroke(on, cells, self.anchor, |cell| tiles.get(cell))
    }
}

/// Shows what a gesture would do, and gives that.
fn preview(workspace: &mut Workspace, target: &Target, gesture: Option<&Gesture>) -> Result<Stroke> {
    let (scene, revision, entity) =
        (workspace.scene().key, workspace.scene().preview.revision(), target.entity);
    let wet = workspace.tiles.wet.take().unwrap_or_else(|| {
        let dry = workspace.world().get::<Tilemap>(entity).map(|it| it.edits.clone()).unwrap_or_default();
        Wet { scene, entity, revision, written: dry.clone(), dry, awaits: None }
    });
    wet.show(workspace, &wet.written);
    let written = workspace.tiles.wet.insert(wet).written.clone();
    let Some(gesture) = gesture else { return Ok(Stroke::default()) };
    let layer = &target.map.layers[target.map.find_layer(&gesture.layer)?];
    let stroke = gesture.stroke(&target.map, layer, &written)?;
    let mut tiles =
        Tiles::edit(&mut workspace.scenes.active_mut().preview.world, &workspace.project.assets, entity)?;
    stroke.changes.iter().try_for_each(|&(cell, tile)| tiles.set(&layer.name, cell, tile))?;
    Ok(stroke)
}

fn finish(workspace: &mut Workspace, target: &Target, gesture: &Gesture) -> Result {
    let stroke = preview(workspace, target, Some(gesture))?;
    if gesture.tool == TileTool::Pick {
        let tiles = Tiles::of(workspace.world(), workspace.assets(), target.entity)?;
        brush::rectangle(gesture.area())?;
        let stamp = Stamp::of(gesture.area(), |cell| tiles.get(&gesture.layer, cell).unwrap_or(Tile::EMPTY));
        if stamp.tiles.iter().any(|tile| !tile.is_empty()) {
            choose_ink(workspace, Ink::Stamp(stamp));
        }
        return Ok(());
    }
    let (label, before) = (
        if gesture.ink == Ink::Nothing { "Erase tiles" } else { "Paint tiles" },
        stamp_of(workspace, target),
    );
    rewrite(workspace, label, &target.path, |file| file.stroke(&target.map, &gesture.layer, &stroke))?;
    let (stamp, edits) = (
        stamp_of(workspace, target),
        workspace.world().get::<Tilemap>(target.entity).map(|it| it.edits.clone()),
    );
    if let Some((wet, edits)) = workspace.tiles.wet.as_mut().zip(edits).filter(|_| stamp != before) {
        (wet.written, wet.awaits) = (edits, Some((target.map.clone(), stamp)));
    }
    Ok(())
}

/// The map's pose, moved as parallax moves this layer.
fn seen_pose(workspace: &Workspace, target: &Target, layer: &Layer, sight: &Sight) -> Option<Affine> {
    let (world, map) = (workspace.world(), &target.map);
    let (pose, style) = (world.pose(target.entity)?, world.get::<Tilemap>(target.entity)?.style(layer));
    let at_rest = pose.transform_point(map.to_local(map.parallax_origin).extend(0.0));
    let shift = (sight.position - at_rest).truncate() * (1.0 - style.parallax.unwrap_or(layer.parallax));
    Some(Affine::from_translation(shift.extend(0.0)) * pose)
}

/// `is_steering` if the left button is taken for moving the view.
pub(crate) fn take_input(response: &Response, sight: &Sight, is_steering: bool, workspace: &mut Workspace) {
    let Some(target) = Target::find(workspace).filter(Target::is_own) else {
        return workspace.tiles.gesture = None;
    };
    let Some(layer) = target.layer(workspace) else { return };
    let (pointer, picks, escapes) =
        response.ctx.input(|it| (it.pointer.clone(), it.modifiers.alt, it.key_pressed(Key::Escape)));
    let cell = |at| {
        let (pose, map) = (seen_pose(workspace, &target, layer, sight)?, &target.map);
        let point = sight.on_plane(
            pose.translation(),
            pose.linear().x_axis.cross(pose.linear().y_axis).try_normalize()?,
            at,
        )?;
        let [x, y] = [pose.linear().x_axis, pose.linear().y_axis];
        let (away, normal) = (point - pose.translation(), x.cross(y) / x.cross(y).length_squared());
        let local = Vec2::new(away.cross(y).dot(normal), x.cross(away).dot(normal));
        Some(map.layout_of(layer).cell_at(map.to_pixel(local) - layer.offset))
            .filter(|&it| Area::ALL.contains(it))
    };
    let [pressed_on, cell] = [pointer.press_origin(), pointer.interact_pos()].map(|at| at.and_then(cell));
    let (before, first) =
        (workspace.tiles.gesture.clone(), pressed_on.filter(|_| pointer.primary_pressed()).or(cell));
    let held = before.clone().filter(|it| it.is_pressed && !escapes);
    let hovering = || {
        let (cell, tool) = (
            first.filter(|_| response.hovered() && !is_steering)?,
            if picks { TileTool::Pick } else { workspace.tiles.tool },
        );
        let ink = if tool == TileTool::Erase { Ink::Nothing } else { workspace.tiles.ink.clone() };
        let (layer, is_pressed) = (layer.name.clone(), pointer.primary_pressed());
        Some(Gesture { tool, ink, layer, anchor: cell, last: cell, cells: IndexSet::new(), is_pressed })
    };
    let mut gesture = held.or_else(hovering);
    gesture.iter_mut().zip(cell).for_each(|(gesture, cell)| gesture.move_to(cell));

    if let Some(ended) = gesture.take_if(|it| it.is_pressed && !pointer.primary_down()) {
        let outcome = finish(workspace, &target, &ended);
        workspace.checked(outcome);
        workspace.ctx.request_repaint();
    }
    if gesture != before {
        // What cannot be painted is told of when the button is let go.
        _ = preview(workspace, &target, gesture.as_ref());
    }
    workspace.tiles.gesture = gesture;
}

/// The map's edge, its cells, and the ones that the tool is on.
pub(crate) fn paint_over(painter: &Painter, sight: &Sight, workspace: &Workspace) {
    let Some(target) = Target::find(workspace).filter(Target::is_own) else {
        return tag(
            painter,
            sight.rect.left_top() + egui::vec2(14.0, 17.0),
            "There is no map to paint on. Press W to leave.",
        );
    };
    let Some(layer) = target.layer(workspace) else { return };
    let (map, layout, mut sketch) = (&target.map, target.map.layout_of(layer), Sketch::new(*sight));
    sketch.pose = seen_pose(workspace, &target, layer, sight).unwrap_or_default();
    let local = |pixel: Vec2| map.to_local(pixel + layer.offset).extend(0.0);
    let corners = |cell| {
        layout
            .corners()
            .into_iter()
            .map(move |corner| local(layout.bounds(cell).min + corner))
            .collect::<Vec<_>>()
    };
    let around = |area: Area| -> Vec<Vec3> {
        let wigeon::math::Rect { min, max } = layout.extent(area);
        [min, min.with_x(max.x), max, max.with_x(min.x)].map(local).into()
    };
    let gesture = workspace.tiles.gesture.as_ref();

    // Only the cells near the pointer, which shows the layout and leaves the picture clear.
    for cell in gesture.iter().flat_map(|it| Area::between(it.last, it.last).grown(5).cells()) {
        let distance = gesture.map_or(0.0, |it| (cell - it.last).as_vec2().length());
        sketch.stroke = Pen::new(1.0, Color32::WHITE.gamma_multiply((0.16 - distance * 0.03).max(0.0)));
        sketch.polygon(&corners(cell));
    }
    sketch.stroke = Pen::new(1.0, theme::ACCENT.gamma_multiply(0.7));
    sketch.polygon(&around(map.area));
    let mut words =
        format!("Painting on {}{}", layer.name, if layer.visible { "" } else { ", which is hidden" });
    if let Some(gesture) = gesture {
        let area = gesture.area();
        sketch.stroke =
            Pen::new(2.0, if gesture.ink == Ink::Nothing { theme::ERROR } else { Color32::WHITE });
        match layout.is_orthogonal() {
            true => sketch.polygon(&around(area)),
            false => area.corners().into_iter().for_each(|cell| sketch.polygon(&corners(cell))),
        }
        words += &format!("  ·  cell {}, {}", gesture.last.x, gesture.last.y);
        words.extend((area.count() > 1).then(|| format!("  ·  {} × {}", area.size().x, area.size().y)));
    }
    painter.extend(sketch.shapes);
    tag(painter, sight.rect.left_top() + egui::vec2(14.0, 17.0), &words);
}
