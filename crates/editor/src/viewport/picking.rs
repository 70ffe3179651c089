//! What lies under the pointer, or inside a box.
//!
//! Each search looks at every entity. That is a few milliseconds for a hundred thousand, once a click,
//! and an index would have to be kept up on every edit.

use egui::{Pos2, Rect};
use wigeon::math::{Affine, Mat3, Ray, Vec3};
use wigeon::model::{Model, ModelAsset};
use wigeon::scene::Entity;
use wigeon::tiles::{Tilemap, Tiles};
use wigeon::ui::{Layout, Menu, Style};

use super::scenery::{Extent, Scenery};

/// The radius of an entity's icon, in points.
pub(super) const MARKER: f32 = 12.0;

impl Scenery<'_> {
    fn can_pick(&self, entity: Entity) -> bool {
        let workspace = self.workspace;
        self.world.is_active(entity)
            && (workspace.live.is_some() || !workspace.scene().preview.is_locked(entity))
    }

    /// The entity that places the prefab that this one is in, or else itself.
    fn holder(&self, entity: Entity) -> Entity {
        let node = self.workspace.scene().preview.node(entity).filter(|_| self.workspace.live.is_none());
        node.and_then(|node| node.placed_by).unwrap_or(entity)
    }

    /// What a click may mean, the likeliest first. A prefab comes before its parts.
    pub(super) fn under(&self, at: Pos2) -> Vec<Entity> {
        let is_near = |entity| self.marker(entity).is_some_and(|it| it.distance(at) < MARKER);
        let markers = self.marked().map(|(entity, _)| entity).filter(|&it| is_near(it) && self.can_pick(it));
        let hits = markers.chain(self.hits(at).into_iter().map(|(entity, _)| entity));
        let unique: indexmap::IndexSet<_> = hits.flat_map(|entity| [self.holder(entity), entity]).collect();
        unique.into_iter().collect()
    }

    /// The entities that are drawn at a point of the window, from the front, and where each is met.
    pub(super) fn hits(&self, at: Pos2) -> Vec<(Entity, Vec3)> {
        let (ray, mut hits) = (self.sight.ray(at), Vec::new());
        let shows_colliders = self.workspace.view.shows.colliders;
        for (age, entity) in self.world.depth_first().enumerate() {
            let extent =
                self.extent(entity).or_else(|| shows_colliders.then(|| self.collider_extent(entity))?);
            let Some((extent, distance)) = extent.and_then(|it| Some((it, self.hit(entity, &it, ray)?)))
            else {
                continue;
            };
            if self.can_pick(entity) {
                let is_layered = self.sight.eye.is_flat || extent.layer == i16::MAX;
                hits.push((if is_layered { extent.layer } else { 0 }, distance, age, entity));
            }
        }
        hits.sort_by(|a, b| b.0.cmp(&a.0).then(a.1.total_cmp(&b.1)).then(b.2.cmp(&a.2)));
        hits.into_iter().map(|(_, distance, _, entity)| (entity, ray.at(distance))).collect()
    }

    fn hit(&self, entity: Entity, extent: &Extent, ray: Ray) -> Option<f32> {
        let local = ray.transformed(&with_depth(extent.pose).inverse()?);
        let distance = local.hit_aabb(extent.bounds)?;
        if self.widget(entity).is_some() {
            return self.has_looks(entity).then_some(0.0);
        }
        if let Some(model) = self.world.get::<Model>(entity).and_then(|it| self.assets.get(&it.source)) {
            return self.hit_model(&model, local);
        }
        let has_tile = || {
            let tiles = Tiles::of(self.world, self.assets, entity).ok()?;
            let is_filled = |layer: &str| {
                let cell = tiles.cell_at(ray.at(distance).truncate(), Some(layer));
                cell.and_then(|cell| tiles.get(layer, cell)).is_ok_and(|tile| !tile.is_empty())
            };
            Some(tiles.map().layers.iter().any(|layer| is_filled(&layer.name)))
        };
        (!self.world.has::<Tilemap>(entity) || has_tile()?).then_some(distance)
    }

    /// A widget that only arranges others often fills the screen, and would take every click.
    fn has_looks(&self, widget: Entity) -> bool {
        let present = self.world.registry().iter().filter(|kind| kind.get(self.world, widget).is_some());
        let arranges =
            present.filter(|it| !it.is::<wigeon::scene::Transform>() && !it.is::<wigeon::script::Script>());
        !arranges.into_iter().all(|it| it.is::<Layout>() || it.is::<Menu>() || it.is::<Style>())
    }

    fn hit_model(&self, model: &ModelAsset, ray: Ray) -> Option<f32> {
        let hit_part = |part: &wigeon::model::Part| {
            let mesh = self.assets.get(&part.mesh)?;
            let points: Vec<_> = model.rest_positions(part, &mesh).collect();
            let hits =
                mesh.triangles().filter_map(|it| hit_triangle(ray, it.map(|corner| points[corner as usize])));
            hits.min_by(f32::total_cmp)
        };
        model.parts.iter().filter_map(hit_part).min_by(f32::total_cmp)
    }

    /// The entities that lie wholly inside a box, or the prefabs that they are in.
    pub(super) fn within(&self, rect: Rect) -> Vec<Entity> {
        let is_inside = |point| self.sight.project(point).is_some_and(|it| rect.contains(it));
        let is_enclosed =
            |&entity: &Entity| self.extent(entity).is_some_and(|it| it.corners().into_iter().all(is_inside));
        let markers = self
            .marked()
            .map(|(entity, _)| entity)
            .filter(|&it| self.marker(it).is_some_and(|at| rect.contains(at)));
        let found = self.world.depth_first().filter(is_enclosed).chain(markers);
        found.filter(|&entity| self.can_pick(entity)).map(|entity| self.holder(entity)).collect()
    }
}

/// The same pose with a Z axis, if it had none. A picture whose depth is scaled to nothing is still seen.
fn with_depth(pose: Affine) -> Affine {
    let Mat3 { x_axis, y_axis, z_axis } = pose.linear();
    match z_axis == Vec3::ZERO {
        true => Affine::from_linear(
            Mat3::from_cols(x_axis, y_axis, x_axis.cross(y_axis) * 1e-3),
            pose.translation(),
        ),
        false => pose,
    }
}

fn hit_triangle(ray: Ray, [a, b, c]: [Vec3; 3]) -> Option<f32> {
    let normal = (b - a).cross(c - a);
    let distance = ray.hit_plane(a, normal)?;
    let (point, slack) = (ray.at(distance), -1e-4 * normal.length_squared());
    let is_inside = [(a, b), (b, c), (c, a)]
        .iter()
        .all(|&(from, to)| (to - from).cross(point - from).dot(normal) >= slack);
    is_inside.then_some(distance)
}
