//! The Scene panel: the world as the game's renderer draws it, and the tools that work on it.
//!
//! The picture and the overlay are kept, with a note of all that went into them. A frame in which
//! none of that has changed draws no scene, and looks at no entity.

pub(crate) mod controls;
mod eye;
mod gizmo;
mod grid;
mod knobs;
mod overlay;
mod picking;
mod pointing;
mod scenery;
mod sight;
mod sketch;
mod stage;
mod transforming;

use egui::{Align2, Painter, Pos2, Sense, Ui, vec2};
use foldhash::HashMap;
use lucide_icons::Icon;
use wigeon::data::FieldPath;
use wigeon::math::{Rect, Vec3};
use wigeon::particles::Particles;
use wigeon::prelude::Color;
use wigeon::reflect::{NoLinks, to_value};
use wigeon::render::{Camera, Canvas};
use wigeon::scene::Entity;

use self::eye::Eye;
use self::overlay::Overlay;
use self::pointing::{Frame, Pointing};
use self::scenery::Scenery;
pub(crate) use self::sight::Sight;
pub(crate) use self::sketch::Sketch;
use self::stage::Stage;
pub(crate) use self::stage::Stages;
use crate::monitor::on_pixels;
use crate::panels::{Home, Panel, PanelInfo};
use crate::{Workspace, commands, theme, tiles, widgets};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Tool {
    Select,
    #[default]
    Move,
    Rotate,
    Scale,
    /// One of the tile tools.
    Paint,
}

#[derive(Clone, Copy, PartialEq)]
struct Snapping {
    metres: f32,
    degrees: f32,
    scale: f32,
}

#[derive(Clone, Copy, PartialEq)]
struct Shows {
    grid: bool,
    icons: bool,
    colliders: bool,
    widgets: bool,
    lighting: bool,
}

/// What commands and other panels may know of the viewport.
pub(crate) struct ViewState {
    pub(crate) tool: Tool,
    is_local: bool,
    snaps: bool,
    steps: Snapping,
    shows: Shows,
    /// By the scene's key.
    eyes: HashMap<u64, Eye>,
    /// That of the last frame in which the panel was seen.
    sight: Option<Sight>,
    pictures: u64,
}

impl Default for ViewState {
    fn default() -> Self {
        Self {
            tool: Tool::default(),
            is_local: false,
            snaps: false,
            steps: Snapping { metres: 0.5, degrees: 15.0, scale: 0.25 },
            shows: Shows { grid: true, icons: true, colliders: false, widgets: true, lighting: true },
            eyes: HashMap::default(),
            sight: None,
            pictures: 0,
        }
    }
}

impl ViewState {
    /// The steps, if a drag snaps now. Ctrl does the opposite of the switch.
    fn snapping(&self, ctx: &egui::Context) -> Option<Snapping> {
        (self.snaps != ctx.input(|input| input.modifiers.command)).then_some(self.steps)
    }
}

impl Workspace {
    /// Where the Scene panel last showed a point of the world. `None` if it is behind the viewer.
    pub fn seen_at(&self, point: Vec3) -> Option<Pos2> {
        self.view.sight?.project(point)
    }

    /// How many pictures the Scene panel has had the renderer draw.
    pub fn pictures_drawn(&self) -> u64 {
        self.view.pictures
    }
}

fn eye_mut(workspace: &mut Workspace) -> &mut Eye {
    let scene = workspace.scenes.active();
    workspace.view.eyes.entry(scene.key).or_insert_with(|| Eye::for_world(&scene.preview.world))
}

fn can_move(workspace: &Workspace, entity: Entity) -> bool {
    workspace.world().contains(entity)
        && (workspace.live.is_some() || !workspace.scene().preview.is_locked(entity))
}

/// What a gizmo works on. A widget is placed by its layout instead.
fn movable(scenery: &Scenery) -> Vec<Entity> {
    let mut tops = scenery.workspace.selection().tops(scenery.world);
    tops.retain(|&entity| can_move(scenery.workspace, entity) && scenery.widget(entity).is_none());
    tops
}

/// Puts the selection where the view is from, which is how a camera or a light is aimed.
fn move_to_view(workspace: &mut Workspace) {
    let eye = *eye_mut(workspace);
    let (world, pose) = (workspace.world(), eye.camera().1);
    let place = |entity| {
        let parent = world.parent(entity).and_then(|it| world.pose(it)).unwrap_or_default();
        let (position, rotation, _) = (parent.inverse()? * pose).to_parts();
        let position = position.map(|part| sight::round_to(part, 1e-3));
        let values =
            [("position", to_value(&position, &NoLinks)), ("rotation", to_value(&rotation, &NoLinks))];
        Some(values.map(|(name, value)| (entity, FieldPath::from_iter(["Transform", name]), value)))
    };
    let fields: Vec<_> = workspace.selection().tops(world).into_iter().filter_map(place).flatten().collect();
    workspace.set_fields("Move to view", fields);
}

/// A few words on a dark plate, from its left edge.
pub(crate) fn tag(painter: &Painter, at: Pos2, text: &str) {
    let galley = painter.layout_no_wrap(text.into(), theme::SMALL, theme::TEXT);
    let rect = Align2::LEFT_CENTER.anchor_size(at, galley.size());
    painter.rect_filled(rect.expand2(vec2(6.0, 2.0)), theme::RADIUS, theme::WELL.gamma_multiply(0.78));
    painter.galley(rect.min, galley, theme::TEXT);
}

/// All that the picture depends on.
#[derive(Clone, Copy, PartialEq)]
struct Look {
    version: (u64, u64),
    sight: Sight,
    size: [u32; 2],
    shows: Shows,
    has_widgets: bool,
}

#[derive(Default)]
pub(crate) struct Viewport {
    stages: Stages,
    canvas: Canvas,
    drawn: Option<Look>,
    overlay: Overlay,
    /// What the overlay depends on: the picture, the selection's revision, the tool and its axes.
    overlaid: Option<(Look, u64, Tool, bool)>,
    pointing: Pointing,
    plays_effects: bool,
    /// Where the menu was opened.
    menu_point: Vec3,
}

impl Panel for Viewport {
    fn info(&self) -> PanelInfo {
        PanelInfo { title: "Scene", icon: Icon::Shapes, home: Home::Middle }
    }

    fn update(&mut self, workspace: &mut Workspace) {
        self.stages.tidy(workspace);
        let scenes = &workspace.scenes;
        workspace.view.eyes.retain(|&key, _| scenes.iter().any(|scene| scene.key == key));
    }

    fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        controls::tool_bar(ui, workspace);
        let (rect, size) = on_pixels(ui.available_rect_before_wrap(), ui.pixels_per_point());
        if rect.size().min_elem() < 1.0 {
            return;
        }
        let response = widgets::named(ui.allocate_rect(rect, Sense::CLICK | Sense::DRAG), "Viewport");
        let (painter, mut stages) = (ui.painter_at(rect), std::mem::take(&mut self.stages));
        // The picture comes first among the shapes, but must wait for this frame's edits.
        if let Some(stage) = stages.current(workspace) {
            let sight = self.take_input(&response, stage, workspace);
            if let Some(stage) = stages.current(workspace) {
                self.refresh(stage, workspace, sight, size);
                stage.monitor.paint(&painter, rect);
                let frame = Frame { response: &response, sight, still: &stage.still, overlay: &self.overlay };
                self.overlay.paint(&painter);
                match workspace.view.tool {
                    Tool::Paint => tiles::paint_over(&painter, &sight, workspace),
                    _ => self.pointing.paint(ui, &painter, frame),
                }
                if !sight.eye.is_flat {
                    controls::compass(ui, &painter, &sight, eye_mut(workspace));
                }
                footer(&painter, &sight, workspace, response.hovered());
                pointing::take_drop(frame, &painter, workspace);
            }
        }
        self.stages = stages;
    }
}

impl Viewport {
    fn take_input(
        &mut self,
        response: &egui::Response,
        stage: &mut Stage,
        workspace: &mut Workspace,
    ) -> Sight {
        let (mut eye, rect) = (*eye_mut(workspace), response.rect);
        let before = Sight::new(eye, rect);
        if std::mem::take(&mut workspace.requests.frame_selection) {
            let (scenery, tops) = (
                Scenery::new(workspace, &stage.still, before),
                workspace.selection().tops(workspace.world()),
            );
            let bounds = if tops.is_empty() {
                scenery.bounds(scenery.world.roots())
            } else {
                scenery.bounds(tops.into_iter())
            };
            bounds.into_iter().for_each(|bounds| eye.frame(bounds, rect.aspect_ratio()));
        }
        let steers = !self.pointing.is_dragging() && eye.steer(response, &Sight::new(eye, rect));
        let sight = Sight::new(eye, rect);
        (*eye_mut(workspace), workspace.view.sight) = (eye, Some(sight));
        workspace.spawn_point =
            eye.focus.map(|part| sight::round_to(part, sight.precision(eye.focus) * 10.0));

        let frame = Frame { response, sight, still: &stage.still, overlay: &self.overlay };
        match workspace.view.tool {
            Tool::Paint => tiles::take_input(response, &sight, steers, workspace),
            _ if steers => {}
            _ => self.pointing.take_input(frame, workspace),
        }
        if let Some(at) = response.interact_pointer_pos().filter(|_| response.secondary_clicked()) {
            self.menu_point = frame.landing(workspace, at);
        }
        if workspace.live.is_none() && workspace.view.tool != Tool::Paint {
            response.context_menu(|ui| {
                workspace.spawn_point = self.menu_point;
                commands::create_menu(ui, workspace, None);
            });
        }
        self.play_effects(stage, workspace);
        sight
    }

    /// Particles fly while an emitter is selected, and only then keep the editor drawing.
    fn play_effects(&mut self, stage: &mut Stage, workspace: &mut Workspace) {
        let (world, primary) = (workspace.world(), workspace.selection().primary());
        let plays = workspace.live.is_none()
            && primary.is_some_and(|it| world.subtree(it).take(16).any(|it| world.has::<Particles>(it)));
        if std::mem::replace(&mut self.plays_effects, plays) || plays {
            let seconds = plays.then(|| workspace.ctx.input(|input| input.stable_dt.min(0.1)));
            stage.still.play_effects(&mut workspace.scenes.active_mut().preview.world, seconds);
            stage.version.1 += 1;
            workspace.ctx.request_repaint();
        }
    }

    fn refresh(&mut self, stage: &mut Stage, workspace: &mut Workspace, sight: Sight, size: [u32; 2]) {
        let (view, scenery) = (&workspace.view, Scenery::new(workspace, &stage.still, sight));
        let look = Look {
            version: stage.version,
            sight,
            size,
            shows: view.shows,
            has_widgets: scenery.ui_plane.is_some(),
        };
        let overlaid = (look, workspace.selection().revision(), view.tool, view.is_local);
        if self.overlaid.replace(overlaid) != Some(overlaid) {
            self.overlay = Overlay::new(&scenery);
        }
        if self.drawn.replace(look) != Some(look) {
            self.compose(&scenery, size);
            stage.draw(workspace, &self.canvas, size, look.has_widgets);
            workspace.view.pictures += 1;
        }
    }

    fn compose(&mut self, scenery: &Scenery, size: [u32; 2]) {
        let (Scenery { world, sight, .. }, canvas) = (scenery, &mut self.canvas);
        let (camera, pose) = sight.eye.camera();
        let game_camera = Camera::main(world).and_then(|it| world.get::<Camera>(it));
        let clear_color = game_camera.map_or(Color::hex(0x2a2e36), |it| it.clear_color.with_alpha(1.0));
        canvas.clear();
        canvas.look_through(Camera { clear_color, ..camera }, pose);
        if let Some([Some(min), .., Some(max)]) =
            scenery.ui_screen().map(|it| it.corners().map(|it| sight.project(it)))
        {
            let pixel = |at: Pos2| {
                <[f32; 2]>::from((at - sight.rect.min) * size[1] as f32 / sight.rect.height()).into()
            };
            canvas.set_ui_area(Rect::new(pixel(min), pixel(max)));
        }
        if !scenery.workspace.view.shows.lighting {
            canvas.leave_out_2d_lights();
        }
        if scenery.workspace.view.shows.grid && !sight.eye.is_flat {
            grid::draw_solid(canvas, sight);
        }
    }
}

/// The grid's size, and while the pointer is here, how to get about.
fn footer(painter: &Painter, sight: &Sight, workspace: &Workspace, is_hovered: bool) {
    let mut words = Vec::new();
    if workspace.live.is_some() {
        words.push("Playing: changes are lost on Stop".into());
    }
    if workspace.view.shows.grid && workspace.view.tool != Tool::Paint {
        let (cell, strength) = grid::spacing(sight);
        words.push(format!(
            "Grid {} m",
            sight::round_to(if strength < 0.3 { cell * 10.0 } else { cell }, 1e-5)
        ));
    }
    if is_hovered && sight.rect.width() > 560.0 {
        words.push(match sight.eye.is_flat {
            true => "Right drag pans  ·  Wheel zooms  ·  F frames".into(),
            false => "Right drag and WASD fly  ·  Alt drag orbits  ·  Space drag pans".into(),
        });
    }
    if !words.is_empty() {
        tag(painter, sight.rect.left_bottom() + vec2(14.0, -17.0), &words.join("  ·  "));
    }
}
