//! Dots to drag, which resize a picture, a collider, a light, a camera or a widget.

use std::rc::Rc;

use egui::{Color32, Pos2};
use wigeon::data::{FieldPath, Value};
use wigeon::math::{Affine, Vec2, Vec3, vec2, vec3};
use wigeon::physics::{Collider2d, Collider3d, Shape2d, Shape3d};
use wigeon::reflect::{NoLinks, Reflect, to_value};
use wigeon::render::{Camera, Light, Light2d, Light2dKind, LightKind, Projection, Sprite};
use wigeon::scene::{Edit, Entity, Transform};
use wigeon::ui::Layout;

use super::Sight;
use super::overlay::{CAMERA, COLLIDER, FRUSTUM, LIGHT, SELECTION, rigid};
use super::scenery::Scenery;
use super::sight::round_to;
use crate::Workspace;

/// No drag makes anything smaller than this, in its own units.
const LEAST: f32 = 0.01;
/// An outline with more corners than this is edited in the inspector.
const MOST_CORNERS: usize = 128;

/// Each with a path such as `Light.range`.
type Fields = Vec<(&'static str, Value)>;

#[derive(Clone)]
pub(super) struct Knob {
    pub(super) name: String,
    pub(super) color: Color32,
    /// In the window.
    pub(super) seen: Pos2,
    /// The whole of a widget, which has no dot.
    pub(super) body: Option<egui::Rect>,
    entity: Entity,
    /// What the rest is given in.
    pose: Affine,
    at: Vec3,
    /// `None` moves in the XY plane.
    along: Option<Vec3>,
    /// Given how far it has moved.
    change: Rc<dyn Fn(Vec3) -> Fields>,
    /// Pixels of the interface are not rounded as metres are.
    step: Option<f32>,
}

impl Knob {
    /// Follows the pointer, and says what has come of it.
    pub(super) fn follow(
        &self,
        workspace: &mut Workspace,
        sight: &Sight,
        from: Pos2,
        to: Pos2,
        snap: Option<f32>,
    ) -> Option<String> {
        let at = self.pose.transform_point(self.at);
        let step =
            self.step.map_or(snap.unwrap_or(sight.precision(at)), |unit| snap.map_or(unit, |_| 8.0 * unit));
        let moved = match self.along {
            Some(along) => {
                let reach = |pointer| sight.on_line(at, self.pose.transform_vector(along), pointer);
                along * round_to(reach(to)? - reach(from)?, step)
            }
            None => {
                let [x, y] = [Vec3::X, Vec3::Y].map(|axis| self.pose.transform_vector(axis));
                let normal = x.cross(y).try_normalize()?;
                let shift = sight.on_plane(at, normal, to)? - sight.on_plane(at, normal, from)?;
                let moved =
                    vec3(shift.cross(y).dot(normal), x.cross(shift).dot(normal), 0.0) / x.cross(y).length();
                moved.map(|part| round_to(part, step))
            }
        };
        let (fields, entity) = ((self.change)(moved), workspace.id_of(self.entity)?);
        let said = wigeon::data::to_json_line(innermost(&fields.first()?.1));
        let lacks_layout = self.step.is_some() && !workspace.world().has::<Layout>(self.entity);
        let add =
            Edit::AddComponent { entity: entity.clone(), component: "Layout".into(), value: Value::Null };
        let set = |(path, value): (&str, Value)| Edit::SetField {
            entity: entity.clone(),
            field: path.split('.').collect::<FieldPath>(),
            value,
        };
        let edits = lacks_layout.then_some(add).into_iter().chain(fields.into_iter().map(set));
        workspace.edit(&self.name, Edit::Group(edits.collect()));
        Some(said.replace(['[', ']', '{', '}', '"'], "").trim().chars().take(40).collect())
    }
}

/// The numbers in a value such as `{"circle": {"radius": 2}}`.
fn innermost(value: &Value) -> &Value {
    value.as_map().filter(|map| map.len() == 1).map_or(value, |map| innermost(&map[0]))
}

fn data(value: impl Reflect) -> Value {
    to_value(&value, &NoLinks)
}

fn tidy(vector: Vec3) -> Vec3 {
    vector.map(|part| round_to(part, 1e-4))
}

fn grown(length: f32, by: f32) -> f32 {
    round_to(length + by, 1e-4).max(LEAST)
}

/// The knobs of one entity.
pub(super) fn of(scenery: &Scenery, entity: Entity) -> Vec<Knob> {
    let mut knobs = Knobs { scenery, entity, pose: scenery.pose(entity), color: COLLIDER, all: Vec::new() };
    let world = scenery.world;
    world.get(entity).into_iter().for_each(|it| knobs.collider2d(it));
    world.get(entity).into_iter().for_each(|it| knobs.collider3d(it));
    world.get(entity).into_iter().for_each(|it| knobs.sprite(it));
    world.get(entity).into_iter().for_each(|it| knobs.camera(it));
    world.get(entity).into_iter().for_each(|it| knobs.light(it));
    world.get(entity).into_iter().for_each(|it| knobs.light2d(it));
    knobs.widget();
    knobs.all
}

struct Knobs<'a> {
    scenery: &'a Scenery<'a>,
    entity: Entity,
    /// Those of the knobs that are added next.
    pose: Affine,
    color: Color32,
    all: Vec<Knob>,
}

const SIDES: [(&str, Vec3); 6] = [
    ("right", Vec3::X),
    ("left", Vec3::NEG_X),
    ("top", Vec3::Y),
    ("bottom", Vec3::NEG_Y),
    ("front", Vec3::Z),
    ("back", Vec3::NEG_Z),
];

impl Knobs<'_> {
    fn add(
        &mut self,
        name: String,
        at: Vec3,
        along: Option<Vec3>,
        change: impl Fn(Vec3) -> Fields + 'static,
    ) {
        let Self { scenery: Scenery { sight, .. }, entity, pose, color, .. } = *self;
        let place = pose.transform_point(at);
        let faces = |along| {
            pose.transform_vector(along)
                .try_normalize()
                .map_or(1.0, |it: Vec3| it.dot(sight.towards_viewer(place)))
        };
        if let Some(seen) =
            sight.project(place).filter(|_| along.is_none_or(|along| faces(along).abs() < 0.98))
        {
            self.all.push(Knob {
                name,
                color,
                seen,
                body: None,
                entity,
                pose,
                at,
                along,
                change: Rc::new(change),
                step: None,
            });
        }
    }

    /// Knobs at `length` from `centre`, towards each of some sides, that all change that length.
    fn reach(
        &mut self,
        name: &str,
        centre: Vec3,
        length: f32,
        sides: &[usize],
        set: impl Fn(f32) -> Fields + Clone + 'static,
    ) {
        for (side, direction) in sides.iter().map(|&side| SIDES[side]) {
            let set = set.clone();
            let change = move |moved: Vec3| set(grown(length, moved.dot(direction)));
            self.add(format!("{name}, {side}"), centre + direction * length, Some(direction), change);
        }
    }

    /// A knob on each face of a box. The face opposite stays where it is.
    fn faces(
        &mut self,
        centre: Vec3,
        size: Vec3,
        count: usize,
        set: impl Fn(Vec3, Vec3) -> Fields + Clone + 'static,
    ) {
        for (side, direction) in SIDES.into_iter().take(count) {
            let (set, length) = (set.clone(), size.dot(direction.abs()));
            self.add(
                format!("Collider size, {side}"),
                centre + direction * length / 2.0,
                Some(direction),
                move |moved| {
                    let growth = grown(length, moved.dot(direction)) - length;
                    set(tidy(centre + direction * growth / 2.0), tidy(size + direction.abs() * growth))
                },
            );
        }
    }

    fn collider2d(&mut self, collider: &Collider2d) {
        let (centre, shaped) =
            (collider.offset.extend(0.0), |shape: Shape2d| vec![("Collider2d.shape", data(shape))]);
        match collider.shape.clone() {
            Shape2d::Box { size } => self.faces(centre, size.extend(0.0), 4, move |centre, size| {
                let offset = ("Collider2d.offset", data(centre.truncate()));
                [shaped(Shape2d::Box { size: size.truncate() }), vec![offset]].concat()
            }),
            Shape2d::Circle { radius } => {
                self.reach("Collider radius", centre, radius, &[0, 1, 2, 3], move |radius| {
                    shaped(Shape2d::Circle { radius })
                });
            }
            Shape2d::Capsule { radius, height } => {
                let capsule = move |radius, height| shaped(Shape2d::Capsule { radius, height });
                self.reach("Collider radius", centre, radius, &[0, 1], move |radius| capsule(radius, height));
                self.reach("Collider height", centre, height / 2.0, &[2, 3], move |half| {
                    capsule(radius, half * 2.0)
                });
            }
            mut shape => {
                let corners = corners_of(&mut shape).to_vec();
                for (index, corner) in
                    corners.iter().copied().enumerate().filter(|_| corners.len() <= MOST_CORNERS)
                {
                    let shape = shape.clone();
                    self.add(
                        format!("Collider corner {}", index + 1),
                        centre + corner.extend(0.0),
                        None,
                        move |moved| {
                            let mut shape = shape.clone();
                            corners_of(&mut shape)[index] = tidy(corner.extend(0.0) + moved).truncate();
                            shaped(shape)
                        },
                    );
                }
            }
        }
    }

    fn collider3d(&mut self, collider: &Collider3d) {
        let (centre, shaped) = (collider.offset, |shape: Shape3d| vec![("Collider3d.shape", data(shape))]);
        let (radius, height, upright): (_, _, fn(f32, f32) -> Shape3d) = match collider.shape {
            Shape3d::Box { size } => {
                return self.faces(centre, size, 6, move |centre, size| {
                    [shaped(Shape3d::Box { size }), vec![("Collider3d.offset", data(centre))]].concat()
                });
            }
            Shape3d::Sphere { radius } => {
                let set = move |radius| shaped(Shape3d::Sphere { radius });
                return self.reach("Collider radius", centre, radius, &[0, 1, 2, 3, 4, 5], set);
            }
            Shape3d::Capsule { radius, height } => {
                (radius, height, |radius, height| Shape3d::Capsule { radius, height })
            }
            Shape3d::Cylinder { radius, height } => {
                (radius, height, |radius, height| Shape3d::Cylinder { radius, height })
            }
            _ => return,
        };
        self.reach("Collider radius", centre, radius, &[0, 1, 4, 5], move |radius| {
            shaped(upright(radius, height))
        });
        self.reach("Collider height", centre, height / 2.0, &[2, 3], move |half| {
            shaped(upright(radius, half * 2.0))
        });
    }

    /// At its corners, since a collider's are on its sides. The corner opposite stays where it is.
    fn sprite(&mut self, &Sprite { size, pivot, .. }: &Sprite) {
        let transform = self.scenery.world.get::<Transform>(self.entity).copied().unwrap_or_default();
        self.color = SELECTION;
        for (name, x, y) in [
            ("bottom left", 0.0, 0.0),
            ("bottom right", 1.0, 0.0),
            ("top left", 0.0, 1.0),
            ("top right", 1.0, 1.0),
        ] {
            let (corner, outwards) = (vec2(x, y), vec2(x, y) * 2.0 - 1.0);
            self.add(
                format!("Sprite size, {name}"),
                ((corner - pivot) * size).extend(0.0),
                None,
                move |moved| {
                    let new = vec2(grown(size.x, moved.x * outwards.x), grown(size.y, moved.y * outwards.y));
                    let shift = ((new - size) * (pivot - 1.0 + corner)).extend(0.0);
                    let position = tidy(transform.to_affine().transform_point(shift));
                    vec![("Sprite.size", data(new)), ("Transform.position", data(position))]
                },
            );
        }
    }

    fn camera(&mut self, camera: &Camera) {
        self.color = CAMERA;
        if camera.projection == Projection::Orthographic {
            let set = |half: f32| vec![("Camera.height", data(half * 2.0))];
            return self.reach("Camera height", Vec3::ZERO, camera.height / 2.0, &[2, 3], set);
        }
        self.pose = rigid(self.pose);
        let set = |half: f32| {
            vec![("Camera.fov", data((2.0 * half.atan2(FRUSTUM)).to_degrees().round().clamp(1.0, 179.0)))]
        };
        let half = FRUSTUM * (camera.fov.to_radians() / 2.0).tan();
        self.reach("Field of view", Vec3::NEG_Z * FRUSTUM, half, &[2, 3], set);
    }

    fn light(&mut self, &Light { kind, range, angle, .. }: &Light) {
        (self.color, self.pose) = (LIGHT, rigid(self.pose));
        let set_range = |range: f32| vec![("Light.range", data(range))];
        match kind {
            LightKind::Directional => {}
            LightKind::Point => self.reach("Light range", Vec3::ZERO, range, &[0, 1, 2, 3, 4, 5], set_range),
            LightKind::Spot => {
                let rim = Vec2::from_angle(angle.to_radians() / 2.0) * range;
                let degrees =
                    move |radius: f32| (2.0 * radius.atan2(rim.x)).to_degrees().round().clamp(1.0, 160.0);
                self.reach("Light range", Vec3::ZERO, range, &[5], set_range);
                let set_angle = move |radius| vec![("Light.angle", data(degrees(radius)))];
                self.reach("Light angle", Vec3::NEG_Z * rim.x, rim.y, &[0, 1, 2, 3], set_angle);
            }
        }
    }

    fn light2d(&mut self, &Light2d { kind, range, angle, .. }: &Light2d) {
        (self.color, self.pose) = (LIGHT, rigid(self.pose));
        let set_range = |range: f32| vec![("Light2d.range", data(range))];
        match kind {
            Light2dKind::Directional | Light2dKind::Ambient => {}
            Light2dKind::Point => self.reach("Light range", Vec3::ZERO, range, &[0, 1, 2, 3], set_range),
            Light2dKind::Spot => {
                let rim = Vec2::from_angle(angle.to_radians() / 2.0) * range;
                self.reach("Light range", Vec3::ZERO, range, &[0], set_range);
                self.add("Light angle".into(), rim.extend(0.0), None, move |moved| {
                    let half = (rim + moved.truncate()).to_angle().abs();
                    vec![("Light2d.angle", data((2.0 * half).to_degrees().round()))]
                });
            }
        }
    }

    /// A widget has a place in its layout and not in the world, so it is moved by its offset.
    fn widget(&mut self) {
        let Some(extent) = self.scenery.widget(self.entity) else { return };
        let layout = self.scenery.world.get::<Layout>(self.entity).copied().unwrap_or_default();
        let (centre, size) = (extent.bounds.center(), extent.bounds.size());
        let (offset, held) =
            (layout.offset.extend(0.0), layout.anchor.map_or(Vec2::ZERO, |it| it.share()).extend(0.0));
        (self.color, self.pose, self.all) = (SELECTION, extent.pose, Vec::new());
        // Its Y runs down.
        for (side, direction) in
            [("right", Vec3::X), ("left", Vec3::NEG_X), ("bottom", Vec3::Y), ("top", Vec3::NEG_Y)]
        {
            let (axis, path) =
                (direction.abs(), if direction.x == 0.0 { "Layout.height" } else { "Layout.width" });
            let length = size.dot(axis);
            self.add(
                format!("Widget size, {side}"),
                centre + direction * length / 2.0,
                Some(direction),
                move |moved| {
                    let growth = moved.dot(direction).max(1.0 - length);
                    let offset = offset + (axis * held + direction.min(Vec3::ZERO)) * growth;
                    vec![(path, data(length + growth)), ("Layout.offset", data(offset.truncate()))]
                },
            );
        }
        let sides: Vec<_> = self.all.iter().map(|knob| knob.seen).collect();
        self.add("Move widget".into(), centre, None, move |moved| {
            vec![("Layout.offset", data((offset + moved).truncate()))]
        });
        self.all.iter_mut().for_each(|knob| knob.step = Some(1.0));
        self.all
            .iter_mut()
            .skip(sides.len())
            .for_each(|knob| knob.body = Some(egui::Rect::from_points(&sides)));
    }
}

fn corners_of(shape: &mut Shape2d) -> &mut [Vec2] {
    match shape {
        Shape2d::ConvexHull { points } | Shape2d::Polyline { points, .. } | Shape2d::Mesh { points, .. } => {
            points
        }
        _ => &mut [],
    }
}
