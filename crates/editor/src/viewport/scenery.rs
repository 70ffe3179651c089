//! Where entities are seen, and how large they are.

use lucide_icons::Icon;
use wigeon::assets::Assets;
use wigeon::audio::AudioSource;
use wigeon::math::{Aabb, Affine, Mat3, Rect, Vec2, Vec3, vec3};
use wigeon::model::Model;
use wigeon::particles::Particles;
use wigeon::physics::{Collider2d, Collider3d};
use wigeon::render::{
    Billboard, Camera, Circle, Light, Light2d, LightKind, Line, Parallax, Projection, Rectangle, Sprite, Text,
};
use wigeon::scene::{Component, Entity, World};
use wigeon::tiles::Tilemap;
use wigeon::tools::Still;

use super::{Sight, Tool};
use crate::Workspace;

/// A world as one frame of the viewport sees it.
pub(super) struct Scenery<'a> {
    pub(super) workspace: &'a Workspace,
    pub(super) world: &'a World,
    pub(super) assets: &'a Assets,
    pub(super) sight: Sight,
    still: &'a Still,
    /// From the widgets' units to the world, if they are shown.
    pub(super) ui_plane: Option<Affine>,
}

/// A box in an entity's own space.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub(super) bounds: Aabb,
    pub(super) pose: Affine,
    pub(super) layer: i16,
}

impl Extent {
    /// Corner `n` is at the far end of axis `a` if bit `a` of `n` is set.
    pub(super) fn corners(&self) -> [Vec3; 8] {
        let Aabb { min, max } = self.bounds;
        let corner = |n: usize| Vec3::select([n & 1 != 0, n & 2 != 0, n & 4 != 0].into(), max, min);
        std::array::from_fn(|n| self.pose.transform_point(corner(n)))
    }
}

fn flat(rect: Rect) -> Aabb {
    Aabb::new(rect.min.extend(0.0), rect.max.extend(0.0))
}

impl<'a> Scenery<'a> {
    pub(super) fn new(workspace: &'a Workspace, still: &'a Still, sight: Sight) -> Self {
        let (world, assets) = (workspace.world(), workspace.assets());
        let is_widget = |entity| still.widget_rect(entity).is_some();
        let is_wanted = sight.eye.is_flat || workspace.selection().primary().is_some_and(is_widget);
        let is_shown = is_wanted
            && workspace.view.shows.widgets
            && workspace.view.tool != Tool::Paint
            && workspace.live.is_none();
        let ui_plane = is_shown.then(|| ui_plane(world, &sight, still.screen()));
        Self { workspace, world, assets, sight, still, ui_plane }
    }

    /// The corners of the widgets' screen, in the world.
    pub(super) fn ui_screen(&self) -> Option<Extent> {
        Some(Extent {
            bounds: flat(Rect::new(Vec2::ZERO, self.still.screen())),
            pose: self.ui_plane?,
            layer: 0,
        })
    }

    /// Its pose, moved as parallax moves it.
    pub(super) fn pose(&self, entity: Entity) -> Affine {
        let mut upwards = std::iter::successors(Some(entity), |&it| self.world.parent(it));
        let factor = upwards.find_map(|it| self.world.get::<Parallax>(it)).map_or(Vec2::ONE, |it| it.factor);
        let shift = self.sight.position.truncate() * (1.0 - factor);
        Affine::from_translation(shift.extend(0.0)) * self.world.poses().current(entity)
    }

    pub(super) fn widget(&self, entity: Entity) -> Option<Extent> {
        Some(Extent { pose: self.ui_plane?, bounds: flat(self.still.widget_rect(entity)?), layer: i16::MAX })
    }

    /// The box around what it draws.
    pub(super) fn extent(&self, entity: Entity) -> Option<Extent> {
        if let Some(widget) = self.widget(entity) {
            return Some(widget);
        }
        let model = self
            .world
            .get::<Model>(entity)
            .and_then(|it| Some((self.assets.get(&it.source)?.bounds, it.layer)));
        let (bounds, layer) =
            model.or_else(|| self.picture(entity).map(|(rect, layer)| (flat(rect), layer)))?;
        let mut pose = self.pose(entity);
        if model.is_none() && self.world.has::<Billboard>(entity) {
            let (position, _, scale) = pose.to_parts();
            pose = Affine::from_parts(position, self.sight.eye.rotation(), scale);
        }
        Some(Extent { bounds, pose, layer })
    }

    fn picture(&self, entity: Entity) -> Option<(Rect, i16)> {
        let world = self.world;
        let centred = |size: Vec2| Rect::new(size / -2.0, size / 2.0);
        let pivoted = |size: Vec2, pivot: Vec2| Rect::new(-pivot * size, (1.0 - pivot) * size);
        let line =
            |it: &Line| Rect::new(it.from.min(it.to) - it.width / 2.0, it.from.max(it.to) + it.width / 2.0);
        let text = |it: &Text| pivoted(it.measure(self.assets, self.still.locale()), it.pivot);
        let tiles = |it: &Tilemap| {
            let map = self.assets.get(&it.source)?;
            Some((Rect::new(map.to_local(map.extent.min), map.to_local(map.extent.max)), it.layer))
        };
        // A clear sprite, such as a fade over the whole view, must not take the clicks on what shows through it.
        let sprite =
            |it: &Sprite| (pivoted(it.size, it.pivot), if it.color.a == 0.0 { i16::MIN } else { it.layer });
        let parts = [
            world.get::<Sprite>(entity).map(sprite),
            world.get::<Rectangle>(entity).map(|it| (centred(it.size), it.layer)),
            world.get::<Circle>(entity).map(|it| (centred(Vec2::splat(2.0 * it.radius)), it.layer)),
            world.get::<Line>(entity).map(|it| (line(it), it.layer)),
            world.get::<Text>(entity).map(|it| (text(it), it.layer)),
            world.get::<Tilemap>(entity).and_then(tiles),
        ];
        parts.into_iter().flatten().reduce(|a, b| (a.0.union(b.0), a.1.max(b.1)))
    }

    /// The box around its collider, for what draws nothing.
    pub(super) fn collider_extent(&self, entity: Entity) -> Option<Extent> {
        let mut points = Vec::new();
        self.world.get::<Collider2d>(entity).iter().for_each(|it| it.outline(|a, b| points.extend([a, b])));
        self.world.get::<Collider3d>(entity).iter().for_each(|it| it.outline(|a, b| points.extend([a, b])));
        Some(Extent { bounds: Aabb::around(points)?, pose: self.pose(entity), layer: i16::MIN })
    }

    /// A box in the world around some entities and all under them.
    pub(super) fn bounds(&self, tops: impl Iterator<Item = Entity>) -> Option<Aabb> {
        let around = |entity| {
            let extent = self.extent(entity).or_else(|| self.collider_extent(entity))?;
            Some(extent.bounds.transformed(&extent.pose))
        };
        let whole = |top| {
            let origin = self.pose(top).translation();
            self.world
                .subtree(top)
                .filter_map(around)
                .reduce(Aabb::union)
                .unwrap_or(Aabb::new(origin, origin))
        };
        tops.map(whole).reduce(Aabb::union)
    }

    /// Where an entity's icon is. A 2D camera's is on the corner of its frame, since the middle is where the game is.
    pub(super) fn marker(&self, entity: Entity) -> Option<egui::Pos2> {
        let camera = self.world.get::<Camera>(entity).filter(|it| it.projection == Projection::Orthographic);
        let corner = camera.map_or(Vec2::ZERO, |it| self.frame_shape(it) * Vec2::new(-0.5, 0.5) * it.height);
        self.sight.project(self.pose(entity).transform_point(corner.extend(0.0)))
    }

    /// The width and height of what a camera sees, for a height of one.
    pub(super) fn frame_shape(&self, camera: &Camera) -> Vec2 {
        let window = Vec2::from(self.workspace.project.settings.window.size.map(|side| side.max(1) as f32));
        let pixels = camera.viewport.size() * window;
        Vec2::new(camera.aspect.unwrap_or(pixels.x / pixels.y), 1.0)
    }

    /// The entities that are shown as an icon, having no looks of their own.
    pub(super) fn marked(&self) -> impl Iterator<Item = (Entity, Icon)> + use<'a> {
        fn each<T: Component>(world: &World, icon: fn(&T) -> Icon) -> impl Iterator<Item = (Entity, Icon)> {
            let all = world.read::<(Entity, &T)>().without::<Sprite>().without::<Model>();
            all.map(move |(entity, component)| (entity, icon(component)))
        }
        let light = |light: &Light| match light.kind {
            LightKind::Directional => Icon::Sun,
            LightKind::Point => Icon::Lightbulb,
            LightKind::Spot => Icon::Spotlight,
        };
        let is_shown = self.workspace.view.shows.icons && self.workspace.view.tool != Tool::Paint;
        each::<Camera>(self.world, |_| Icon::Video)
            .chain(each(self.world, light))
            .chain(each::<Light2d>(self.world, |_| Icon::Lightbulb))
            .chain(each::<Particles>(self.world, |_| Icon::Sparkles))
            .chain(each::<AudioSource>(self.world, |_| Icon::Volume2))
            .take_while(move |_| is_shown)
    }
}

/// In 2D, widgets lie in the camera's frame. In 3D they lie over the view.
fn ui_plane(world: &World, sight: &Sight, screen: Vec2) -> Affine {
    let (centre, height) = if sight.eye.is_flat {
        let main = Camera::main(world).and_then(|it| Some((*world.get::<Camera>(it)?, world.pose(it)?)));
        let (camera, pose) = main.unwrap_or_default();
        (pose.translation().with_z(0.0), camera.height * pose.linear().y_axis.length())
    } else {
        let fit = (sight.rect.aspect_ratio() * screen.y / screen.x).min(1.0);
        (sight.eye.focus, sight.eye.height * fit * 0.9)
    };
    let unit = height / screen.y;
    let axes = Mat3::from_cols(sight.right * unit, sight.up * -unit, sight.back);
    Affine::from_linear(axes, centre - axes * vec3(screen.x, screen.y, 0.0) / 2.0)
}
