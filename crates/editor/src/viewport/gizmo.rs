//! The arrows, rings and blocks by which the selection is moved, turned and scaled.

use std::f32::consts::TAU;

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, vec2};
use wigeon::math::{Quat, Vec3};

use super::scenery::Scenery;
use super::{Sight, Tool};
use crate::theme;

/// The length of an arm, in points.
pub(super) const ARM: f32 = 88.0;
/// The radius of a ring, in arms.
pub(super) const RING: f32 = 0.85;
/// How near the pointer must be to a grip, in points.
const SLACK: f32 = 7.0;
const HOT: Color32 = Color32::from_rgb(0xff, 0xe9, 0x8a);

/// A part of a gizmo to take hold of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Grip {
    MoveAlong(usize),
    /// In the plane that is square to this axis.
    MoveAcross(usize),
    /// In the plane of the screen.
    MoveFreely,
    Turn(usize),
    Stretch(usize),
    Grow,
}

struct Part {
    grip: Grip,
    /// Its lines. For a grip with an area, these are its sides.
    lines: Vec<[Pos2; 2]>,
}

pub(super) struct Gizmo {
    pub(super) pivot: Vec3,
    pub(super) axes: [Vec3; 3],
    pub(super) centre: Pos2,
    /// Of those that are equally near, the first is gripped.
    parts: Vec<Part>,
}

impl Grip {
    pub(super) fn name(self) -> String {
        const AXES: [&str; 3] = ["X", "Y", "Z"];
        match self {
            Self::MoveAlong(axis) => format!("Move along {}", AXES[axis]),
            Self::MoveAcross(axis) => format!("Move in {}", ["YZ", "XZ", "XY"][axis]),
            Self::MoveFreely => "Move freely".into(),
            Self::Turn(axis) => format!("Rotate about {}", AXES[axis]),
            Self::Stretch(axis) => format!("Scale along {}", AXES[axis]),
            Self::Grow => "Scale evenly".into(),
        }
    }

    fn color(self) -> Color32 {
        match self {
            Self::MoveAlong(axis) | Self::MoveAcross(axis) | Self::Turn(axis) | Self::Stretch(axis) => {
                theme::AXES[axis]
            }
            Self::MoveFreely | Self::Grow => Color32::WHITE,
        }
    }

    fn has_area(self) -> bool {
        matches!(self, Self::MoveAcross(_) | Self::MoveFreely | Self::Grow)
    }
}

fn sides(corners: &[Pos2]) -> Vec<[Pos2; 2]> {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| [from, to]).collect()
}

impl Gizmo {
    /// At the middle of the selected entities that can be moved. With no tool, it has no parts.
    pub(super) fn new(scenery: &Scenery) -> Option<Self> {
        let (view, sight, tops) = (&scenery.workspace.view, &scenery.sight, super::movable(scenery));
        let places = tops.iter().map(|&entity| scenery.pose(entity).translation());
        let pivot = wigeon::math::Aabb::around(places)?.center();
        // Scaling along any axes but an entity's own would need shear.
        let is_local = view.is_local || view.tool == Tool::Scale;
        let rotation = if is_local { scenery.pose(*tops.last()?).to_parts().1 } else { Quat::IDENTITY };
        let axes = Vec3::AXES.map(|axis| rotation * axis);
        let mut gizmo = Self { pivot, axes, centre: sight.project(pivot)?, parts: Vec::new() };

        let all = [0, 1, 2];
        let grips: Vec<_> = match view.tool {
            Tool::Select | Tool::Paint => Vec::new(),
            Tool::Move if sight.eye.is_flat => {
                [Grip::MoveFreely].into_iter().chain(all.map(Grip::MoveAlong)).collect()
            }
            Tool::Move => {
                [&[Grip::MoveFreely][..], &all.map(Grip::MoveAcross), &all.map(Grip::MoveAlong)].concat()
            }
            Tool::Rotate => all.map(Grip::Turn).into(),
            Tool::Scale => [Grip::Grow].into_iter().chain(all.map(Grip::Stretch)).collect(),
        };
        let parts =
            grips.into_iter().filter_map(|grip| Some(Part { grip, lines: gizmo.lines(grip, sight)? }));
        gizmo.parts = parts.collect();
        Some(gizmo)
    }

    /// `None` if it is seen so nearly edge on that a drag would leap.
    fn lines(&self, grip: Grip, sight: &Sight) -> Option<Vec<[Pos2; 2]>> {
        let (arm, facing) = (ARM * sight.metres_per_point(self.pivot), sight.towards_viewer(self.pivot));
        let at = |offset: Vec3| sight.project(self.pivot + offset * arm);
        let others = |axis: usize| [1, 2].map(|next| self.axes[(axis + next) % 3]);
        let faces = |axis: usize| self.axes[axis].dot(facing).abs();
        match grip {
            Grip::MoveFreely | Grip::Grow => {
                let square = Rect::from_center_size(self.centre, egui::Vec2::splat(13.0));
                Some(sides(&[
                    square.left_top(),
                    square.right_top(),
                    square.right_bottom(),
                    square.left_bottom(),
                ]))
            }
            Grip::MoveAlong(axis) | Grip::Stretch(axis) => {
                (faces(axis) < 0.97).then_some(vec![[at(self.axes[axis] * 0.16)?, at(self.axes[axis])?]])
            }
            Grip::MoveAcross(axis) => {
                let [x, y] = others(axis);
                let corners =
                    [(0.25, 0.25), (0.45, 0.25), (0.45, 0.45), (0.25, 0.45)].map(|(a, b)| at(x * a + y * b));
                (faces(axis) > 0.2).then_some(sides(&corners.into_iter().collect::<Option<Vec<_>>>()?))
            }
            Grip::Turn(axis) if sight.eye.is_flat && faces(axis) < 0.5 => None,
            Grip::Turn(axis) => {
                let [x, y] = others(axis);
                let spoke = |side: u8| {
                    let (sin, cos) = (f32::from(side) * TAU / 64.0).sin_cos();
                    (x * cos + y * sin) * RING
                };
                let in_front = (0..64).filter(|&side| spoke(side).dot(facing) > -0.2);
                in_front.map(|side| Some([at(spoke(side))?, at(spoke(side + 1))?])).collect()
            }
        }
    }

    pub(super) fn grip_at(&self, at: Pos2) -> Option<Grip> {
        let distance = |part: &Part| {
            let turns = part.lines.iter().map(|&[from, to]| (to - from).rot90().dot(at - from) > 0.0);
            let turns: Vec<_> = turns.collect();
            let is_inside = part.grip.has_area() && turns.iter().all(|&turn| turn == turns[0]);
            if is_inside {
                0.0
            } else {
                part.lines.iter().map(|&line| distance(at, line)).fold(f32::MAX, f32::min)
            }
        };
        let near = self
            .parts
            .iter()
            .map(|part| (distance(part), part.grip))
            .filter(|(distance, _)| *distance < SLACK);
        near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, grip)| grip)
    }

    /// Each grip, and a point on it.
    pub(super) fn grips(&self) -> impl Iterator<Item = (Grip, Pos2)> {
        self.parts.iter().filter_map(|Part { grip, lines }| match grip.has_area() {
            true => Some((*grip, lines.first()?[0].lerp(lines.get(2)?[0], 0.5))),
            false => Some((*grip, lines.get(lines.len() / 3)?[1])),
        })
    }

    /// While one grip is held, only that is drawn.
    pub(super) fn paint(&self, painter: &Painter, hot: Option<Grip>, is_held: bool) {
        let shadow = Color32::from_black_alpha(120);
        if self.parts.iter().filter(|part| matches!(part.grip, Grip::Turn(_))).count() > 1 {
            painter.circle(
                self.centre,
                ARM * RING,
                Color32::from_black_alpha(24),
                (1.0, Color32::from_white_alpha(70)),
            );
        }
        for Part { grip, lines } in self.parts.iter().rev().filter(|part| !is_held || Some(part.grip) == hot)
        {
            let color = if Some(*grip) == hot { HOT } else { grip.color() };
            if grip.has_area() {
                let corners: Vec<_> = lines.iter().map(|line| line[0]).collect();
                painter.add(Shape::closed_line(corners.clone(), Stroke::new(3.0, shadow)));
                painter.add(Shape::convex_polygon(
                    corners,
                    color.gamma_multiply(0.35),
                    Stroke::new(1.5, color),
                ));
                continue;
            }
            for stroke in [Stroke::new(4.6, shadow), Stroke::new(3.0, color)] {
                for run in lines.chunk_by(|a, b| a[1] == b[0]) {
                    painter.line(
                        [run[0][0]].into_iter().chain(run.iter().map(|line| line[1])).collect(),
                        stroke,
                    );
                }
            }
            let Some(&[from, tip]) = lines.first() else { continue };
            let (ahead, outline) = ((tip - from).normalized(), Stroke::new(1.0, shadow));
            let corners = match grip {
                Grip::MoveAlong(_) => &[vec2(7.0, 0.0), vec2(-9.0, 6.0), vec2(-9.0, -6.0)][..],
                Grip::Stretch(_) => &[vec2(5.0, 5.0), vec2(-5.0, 5.0), vec2(-5.0, -5.0), vec2(5.0, -5.0)],
                _ => continue,
            };
            let corners = corners.iter().map(|it| tip + ahead * it.x - ahead.rot90() * it.y).collect();
            painter.add(Shape::convex_polygon(corners, color, outline));
        }
        painter.circle(self.centre, 2.5, Color32::WHITE, Stroke::new(1.0, shadow));
    }
}

fn distance(point: Pos2, [from, to]: [Pos2; 2]) -> f32 {
    let share = (point - from).dot(to - from) / (to - from).length_sq().max(1e-6);
    point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
}
