//! What is drawn over the scene: outlines, icons, and the shapes of colliders, lights and cameras.

use egui::{Color32, Painter, Pos2, Shape, Stroke};
use lucide_icons::Icon;
use wigeon::math::{Aabb, Affine, Vec2, Vec3, vec3};
use wigeon::nav::NavMesh;
use wigeon::physics::{Collider2d, Collider3d};
use wigeon::render::{Camera, Light, Light2d, Light2dKind, LightKind, Projection};
use wigeon::scene::Entity;

use super::gizmo::Gizmo;
use super::knobs::{self, Knob};
use super::picking::MARKER;
use super::scenery::{Extent, Scenery};
use super::{Sketch, Tool, grid};
use crate::theme;

pub(super) const SELECTION: Color32 = Color32::from_rgb(0xff, 0xa6, 0x3d);
pub(super) const COLLIDER: Color32 = Color32::from_rgb(0x6f, 0xe8, 0x9c);
pub(super) const LIGHT: Color32 = Color32::from_rgb(0xff, 0xe0, 0x7a);
pub(super) const CAMERA: Color32 = Color32::from_rgb(0xc9, 0xb2, 0xff);
/// How far from a perspective camera the frame that stands for its view is drawn, in metres.
pub(super) const FRUSTUM: f32 = 1.5;
/// Of a larger selection, only this many entities are outlined.
const MOST_OUTLINED: usize = 2000;
const MOST_MARKERS: usize = 300;

/// It is worked out only when the world, the selection or the view has changed.
#[derive(Default)]
pub(super) struct Overlay {
    shapes: Vec<Shape>,
    markers: Vec<(Pos2, Icon, Color32)>,
    pub(super) gizmo: Option<Gizmo>,
    pub(super) knobs: Vec<Knob>,
}

impl Overlay {
    pub(super) fn new(scenery: &Scenery) -> Self {
        let Scenery { workspace, world, sight, .. } = *scenery;
        let (view, selection, mut sketch) = (&workspace.view, workspace.selection(), Sketch::new(sight));
        if view.shows.grid && sight.eye.is_flat && view.tool != Tool::Paint {
            grid::sketch_flat(&mut sketch, &sight);
        }
        if let Some(camera) = Camera::main(world).filter(|&it| view.shows.icons && !selection.contains(it)) {
            sketch_camera(&mut sketch, scenery, camera, 0.7);
        }
        let selected = selection.iter().rev().flat_map(|top| world.subtree(top)).take(MOST_OUTLINED);
        let selected: Vec<_> = selected.filter(|&entity| world.is_active(entity)).collect();
        outline(&mut sketch, scenery, &selected);
        for &entity in selected.iter().filter(|_| view.tool != Tool::Paint) {
            sketch_collider(&mut sketch, scenery, entity, 1.0);
            if selection.contains(entity) {
                sketch_camera(&mut sketch, scenery, entity, 1.0);
                sketch_light(&mut sketch, scenery, entity);
            }
        }
        if view.shows.colliders {
            let flat = world.read::<Entity>().with::<Collider2d>();
            for entity in flat.chain(world.read::<Entity>().with::<Collider3d>()) {
                if !sketch.is_full() {
                    sketch_collider(&mut sketch, scenery, entity, 0.55);
                }
            }
        }
        for (entity, mesh) in world.read::<(Entity, &NavMesh)>() {
            if mesh.overlay || selection.contains(entity) {
                sketch_navmesh(&mut sketch, scenery, entity);
            }
        }

        let marker = |(entity, icon)| {
            let at = scenery.marker(entity).filter(|&at| sight.rect.contains(at))?;
            Some((at, icon, if selection.contains(entity) { SELECTION } else { theme::TEXT }))
        };
        let markers = scenery.marked().filter_map(marker).take(MOST_MARKERS).collect();
        let only = selection.primary().filter(|_| selection.iter().len() == 1 && view.tool != Tool::Paint);
        let knobs = only.filter(|&it| super::can_move(workspace, it)).map(|it| knobs::of(scenery, it));
        let (gizmo, mut knobs) = (Gizmo::new(scenery), knobs.unwrap_or_default());
        if let Some(gizmo) = gizmo.as_ref().filter(|_| view.tool != Tool::Select) {
            make_room(&mut knobs, gizmo);
        }
        Self { shapes: sketch.shapes, markers, gizmo, knobs }
    }

    pub(super) fn paint(&self, painter: &Painter) {
        painter.extend(self.shapes.iter().cloned());
        for &(at, icon, color) in &self.markers {
            painter.circle_filled(at, MARKER, theme::WELL.gamma_multiply(0.7));
            painter.text(at, egui::Align2::CENTER_CENTER, char::from(icon), theme::icons(14.0), color);
        }
    }
}

/// Takes away the knobs that would crowd the gizmo: those on its middle, and all of a shape that looks small.
fn make_room(knobs: &mut Vec<Knob>, gizmo: &Gizmo) {
    let reach = |color| {
        let fellows = knobs.iter().filter(|knob| knob.color == color);
        fellows.map(|knob| knob.seen.distance(gizmo.centre)).fold(0.0, f32::max)
    };
    let large: Vec<_> =
        [SELECTION, COLLIDER, LIGHT, CAMERA].into_iter().filter(|&it| reach(it) > 36.0).collect();
    knobs.retain(|knob| large.contains(&knob.color) && knob.seen.distance(gizmo.centre) > 16.0);
}

/// What lies under a selected entity is outlined faintly.
fn outline(sketch: &mut Sketch, scenery: &Scenery, entities: &[Entity]) {
    let selection = scenery.workspace.selection();
    for (entity, extent) in entities.iter().filter_map(|&it| Some((it, scenery.extent(it)?))) {
        let is_whole = || scenery.world.parent(entity).is_some_and(|it| scenery.extent(it).is_none());
        let strength = if selection.contains(entity) || is_whole() { 1.0 } else { 0.45 };
        sketch.stroke = Stroke::new(1.5, SELECTION.gamma_multiply(strength));
        sketch.outline(&extent);
    }
}

fn sketch_collider(sketch: &mut Sketch, scenery: &Scenery, entity: Entity, strength: f32) {
    (sketch.pose, sketch.stroke) =
        (scenery.pose(entity), Stroke::new(1.2, COLLIDER.gamma_multiply(strength)));
    scenery.world.get::<Collider2d>(entity).iter().for_each(|it| it.outline(|a, b| sketch.line(a, b)));
    scenery.world.get::<Collider3d>(entity).iter().for_each(|it| it.outline(|a, b| sketch.line(a, b)));
}

fn sketch_navmesh(sketch: &mut Sketch, scenery: &Scenery, entity: Entity) {
    sketch.pose = Affine::IDENTITY;
    NavMesh::outline(scenery.world, scenery.assets, entity, |(from, to, color)| {
        let [red, green, blue, alpha] = color.to_srgb8();
        sketch.stroke = Stroke::new(1.2, Color32::from_rgba_unmultiplied(red, green, blue, alpha));
        sketch.line(from, to);
    });
}

/// A pose without its scale, which a light's reach does not follow.
pub(super) fn rigid(pose: Affine) -> Affine {
    let (position, rotation, _) = pose.to_parts();
    Affine::from_parts(position, rotation, Vec3::ONE)
}

fn sketch_light(sketch: &mut Sketch, scenery: &Scenery, entity: Entity) {
    const X: Vec3 = Vec3::X;
    const Y: Vec3 = Vec3::Y;
    const Z: Vec3 = Vec3::Z;
    (sketch.pose, sketch.stroke) = (rigid(scenery.pose(entity)), Stroke::new(1.2, LIGHT));
    // A sun is everywhere, so its rays have the same size at any zoom.
    let size = 20.0 * scenery.sight.metres_per_point(sketch.pose.translation());
    match scenery.world.get::<Light>(entity).copied() {
        None => {}
        Some(Light { kind: LightKind::Directional, .. }) => {
            sketch.circle(Vec3::ZERO, X * size, Y * size);
            [X, Y, -X, -Y].into_iter().for_each(|side| sketch.line(side * size, (side - Z * 6.0) * size));
        }
        Some(Light { kind: LightKind::Point, range, .. }) => {
            [(X, Y), (Y, Z), (Z, X)]
                .into_iter()
                .for_each(|(x, y)| sketch.circle(Vec3::ZERO, x * range, y * range));
        }
        Some(Light { kind: LightKind::Spot, range, angle, .. }) => {
            let rim = Vec2::from_angle(angle.to_radians() / 2.0) * range;
            sketch.circle(-Z * rim.x, X * rim.y, Y * rim.y);
            [X, Y, -X, -Y].into_iter().for_each(|side| sketch.line(Vec3::ZERO, side * rim.y - Z * rim.x));
            [X, Y]
                .into_iter()
                .for_each(|side| sketch.arc(Vec3::ZERO, -Z * range, side * range, angle.to_radians()));
        }
    }
    match scenery.world.get::<Light2d>(entity).copied() {
        None | Some(Light2d { kind: Light2dKind::Ambient, .. }) => {}
        Some(Light2d { kind: Light2dKind::Directional, .. }) => {
            [Y, -Y].into_iter().for_each(|side| sketch.line(side * size, (side + X * 6.0) * size));
        }
        Some(Light2d { kind: Light2dKind::Point, range, .. }) => {
            sketch.circle(Vec3::ZERO, X * range, Y * range)
        }
        Some(Light2d { kind: Light2dKind::Spot, range, angle, .. }) => {
            let rim = Vec2::from_angle(angle.to_radians() / 2.0) * range;
            sketch.arc(Vec3::ZERO, X * range, Y * range, angle.to_radians());
            [rim.y, -rim.y].into_iter().for_each(|y| sketch.line(Vec3::ZERO, vec3(rim.x, y, 0.0)));
        }
    }
}

fn sketch_camera(sketch: &mut Sketch, scenery: &Scenery, entity: Entity, strength: f32) {
    let Some(camera) = scenery.world.get::<Camera>(entity) else { return };
    let (half, pose) = (scenery.frame_shape(camera), scenery.pose(entity));
    sketch.stroke = Stroke::new(1.2, CAMERA.gamma_multiply(strength));
    if camera.projection == Projection::Orthographic {
        let size = (half * camera.height).extend(0.0);
        return sketch.outline(&Extent { bounds: Aabb::from_center_size(Vec3::ZERO, size), pose, layer: 0 });
    }
    let Vec2 { x, y } = half * (camera.fov.to_radians() / 2.0).tan();
    let corners = [(x, y), (-x, y), (-x, -y), (x, -y)].map(|(x, y)| vec3(x, y, -1.0) * FRUSTUM);
    sketch.pose = rigid(pose);
    sketch.polygon(&corners);
    corners.into_iter().for_each(|corner| sketch.line(Vec3::ZERO, corner));
}
