//! A small world in which one model, material or prefab poses for the game's renderer.

use wigeon::Result;
use wigeon::assets::{AssetPath, Assets, EventCursor, Handle};
use wigeon::math::{Aabb, Quat, Vec3};
use wigeon::model::Model;
use wigeon::scene::{Entity, Scene, Transform, World};
use wigeon_anim::{Animation, AnimationEvents, Animator};
use wigeon_core::Color;
use wigeon_render::{Camera, Canvas, Circle, Environment, Light, LightKind, Rectangle, Renderer, Sprite};

use crate::graphics::{Film, Graphics};
use crate::project::{AssetInfo, OpenProject};
use crate::theme;

/// A larger scene is a level, which would hold up a frame to load.
const LARGEST_SCENE_FILE: u64 = 256 << 10;
const FOV: f32 = 30.0;

pub(crate) struct Studio {
    world: World,
    renderer: Renderer,
    animation: Animation,
    assets: Assets,
    events: EventCursor,
    /// What is posing, with its fingerprint.
    shown: Option<(AssetPath, u64)>,
    /// Until it has loaded.
    prefab: Option<Handle<Scene>>,
    model: Entity,
    /// The camera and the lights.
    crew: Vec<Entity>,
    /// The turn and the pose of the last picture. `None` if anything else has changed since.
    shot_as: Option<(egui::Vec2, Option<(String, f32)>)>,
    is_stale: bool,
}

impl Studio {
    pub(crate) fn new(project: &OpenProject, graphics: &Graphics) -> Result<Self> {
        let (animation, events, model, crew) = Default::default();
        Ok(Self {
            world: World::with_registry(project.registry.clone()),
            renderer: graphics.renderer(&project.assets)?,
            assets: project.assets.clone(),
            animation,
            events,
            model,
            crew,
            shown: None,
            prefab: None,
            shot_as: None,
            is_stale: true,
        })
    }

    pub(crate) fn can_show(info: &AssetInfo) -> bool {
        matches!(info.kind, "model" | "material") || info.is_prefab()
    }

    pub(crate) fn clear(&mut self) {
        let scenes: Vec<_> = self.world.scenes().map(|(id, _)| id).collect();
        scenes.into_iter().for_each(|scene| _ = self.world.remove_scene(scene));
        self.world.roots().collect::<Vec<_>>().into_iter().for_each(|root| _ = self.world.despawn(root));
        (self.shown, self.prefab, self.shot_as) = (None, None, None);
    }

    /// Starts loading an asset, unless it is the one that is posing.
    pub(crate) fn show(&mut self, info: &AssetInfo) {
        let wanted = Some((info.path.clone(), if info.kind == "material" { 0 } else { info.fingerprint }));
        if self.shown == wanted {
            return;
        }
        self.clear();
        self.shown = wanted;
        let assets = &self.assets;
        match info.kind {
            "model" => self.model = self.world.spawn((Model::new(assets.request(&info.path)),)),
            "material" => {
                let ball = Model {
                    material: assets.request(&info.path),
                    ..Model::new(assets.request("engine/sphere"))
                };
                self.model = self.world.spawn((ball,));
            }
            _ if info.file.metadata().is_ok_and(|it| it.len() <= LARGEST_SCENE_FILE) => {
                self.prefab = Some(assets.request(info.part_of_kind("scene").unwrap_or(&info.path)));
            }
            _ => {}
        }
    }

    /// Aims the camera, and holds a clip at a time. Returns whether there is anything to see.
    pub(crate) fn arrange(&mut self, turn: egui::Vec2, pose: Option<(&str, f32)>) -> bool {
        if let Some(prefab) = self.prefab.take_if(|prefab| self.assets.get(prefab).is_some()) {
            // If it cannot be added, there is simply nothing to see.
            _ = self.world.add_scene(&self.assets, &prefab);
            self.shot_as = None;
        }
        let wanted = Some((turn, pose.map(|(clip, seconds)| (clip.to_owned(), seconds))));
        if self.assets.events(&mut self.events).count() == 0 && self.shot_as == wanted {
            return Camera::main(&self.world).is_some();
        }
        (self.shot_as, self.is_stale) = (wanted, true);
        if let Some((clip, time)) = pose {
            _ = self.world.insert(self.model, Animator { time, fade: 0.0, ..Animator::new(clip) });
            self.animation.step(&mut self.world, &self.assets, 0.0, &mut AnimationEvents::default());
        }
        self.animation.settle(&mut self.world, &self.assets);
        self.crew.drain(..).for_each(|member| _ = self.world.despawn(member));
        self.world.update_poses();
        if Camera::main(&self.world).is_none() {
            self.bounds().into_iter().for_each(|(bounds, is_solid)| self.hire_crew(bounds, is_solid, turn));
        }
        self.world.update_poses();
        Camera::main(&self.world).is_some()
    }

    /// Around all that is drawn, and whether any of it is a model.
    fn bounds(&self) -> Option<(Aabb, bool)> {
        let (world, flat) = (&self.world, |size: wigeon::math::Vec2| {
            Aabb::from_center_size(Vec3::ZERO, size.abs().extend(0.0))
        });
        let own = |entity| {
            let model = world
                .get::<Model>(entity)
                .and_then(|model| Some((self.assets.get(&model.source)?.bounds, true)));
            let sprite = world.get::<Sprite>(entity).map(|it| {
                Aabb::from_center_size(((0.5 - it.pivot) * it.size).extend(0.0), it.size.abs().extend(0.0))
            });
            let rectangle = world.get::<Rectangle>(entity).map(|it| flat(it.size));
            let circle =
                world.get::<Circle>(entity).map(|it| flat(wigeon::math::Vec2::splat(it.radius * 2.0)));
            let (bounds, is_solid) =
                model.or(sprite.or(rectangle).or(circle).map(|bounds| (bounds, false)))?;
            Some((bounds.transformed(&world.pose(entity)?), is_solid))
        };
        let all = world.depth_first().filter(|&it| world.is_active(it)).filter_map(own);
        all.reduce(|a, b| (a.0.union(b.0), a.1 || b.1))
            .filter(|(bounds, _)| bounds.size().max_element().is_normal())
    }

    fn hire_crew(&mut self, bounds: Aabb, is_solid: bool, turn: egui::Vec2) {
        let clear_color = Color::from_srgb8(theme::RAISED.to_array());
        if !is_solid {
            let camera =
                Camera { clear_color, ..Camera::orthographic(bounds.size().truncate().max_element() * 1.15) };
            return self.crew.push(self.world.spawn((Transform::at(bounds.center().with_z(0.0)), camera)));
        }
        let facing =
            Quat::from_rotation_y(0.6 - turn.x) * Quat::from_rotation_x((-0.35 - turn.y).clamp(-1.5, 1.5));
        // A ball needs less room than the corners of its box do.
        let is_ball = self.world.get::<Model>(self.model).is_some_and(|model| !model.material.is_empty());
        let radius = bounds.size().length() * if is_ball { 0.34 } else { 0.47 };
        let distance = radius / (FOV.to_radians() / 2.0).sin();
        let camera =
            Camera { clear_color, near: distance / 20.0, far: distance * 3.0, ..Camera::perspective(FOV) };
        let eye = Transform::at(bounds.center() + facing * Vec3::Z * distance).with_rotation(facing);
        let sun = Transform::IDENTITY
            .with_rotation(facing * Quat::from_rotation_y(-0.7) * Quat::from_rotation_x(-0.5));
        self.crew.extend([
            self.world.spawn((eye, camera)),
            self.world.spawn((sun, Light { shadows: false, ..Light::new(LightKind::Directional) })),
            self.world.spawn((Environment { show_sky: false, ..Environment::default() },)),
        ]);
    }

    /// Draws, if anything has changed or the film `is_new`.
    pub(crate) fn shoot(&mut self, film: &Film, is_new: bool) {
        if std::mem::take(&mut self.is_stale) || is_new {
            self.renderer.upload_all_next_frame();
            film.expose(|target| self.renderer.draw(&self.world, &Canvas::default(), 1.0, target));
        }
    }
}
