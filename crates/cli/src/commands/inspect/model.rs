//! A cooked model with its parts: its facts, and a scene that shows it.

use std::collections::{BTreeMap, BTreeSet};

use wigeon_assets::kinds::Texture;
use wigeon_assets::{Asset, AssetKind, AssetPath};
use wigeon_cook::CookedFile;
use wigeon_core::data::Value;
use wigeon_core::math::{Aabb, Mat3, Quat, Vec3, rotation_from_degrees, tan, vec3};
use wigeon_core::reflect::{NoLinks, to_value};
use wigeon_core::{Error, Result};
use wigeon_model::{Material, Mesh, ModelAsset, Part};
use wigeon_scene::Transform;

use super::facts::{Facts, rounded};

pub(super) struct Inspected<'a> {
    file: &'a CookedFile,
    model: ModelAsset,
    meshes: BTreeMap<&'a AssetPath, Mesh>,
}

fn parts_of<T: Asset>(file: &CookedFile) -> impl Iterator<Item = Result<(&AssetPath, T)>> {
    let parts = file.parts.iter().filter(|(_, cooked)| cooked.kind == T::KIND);
    parts.map(|(path, cooked)| Ok((path, cooked.decode()?)))
}

/// The files that a source's materials show.
pub(super) fn pictures_beside(file: &CookedFile) -> Result<BTreeSet<AssetPath>> {
    let mut paths = BTreeSet::new();
    for material in parts_of::<Material>(file) {
        paths.extend(material?.1.textures.iter().filter_map(|slot| slot.texture.path().cloned()));
    }
    paths.retain(|path| file.parts.iter().all(|(part, _)| part != path));
    Ok(paths)
}

impl<'a> Inspected<'a> {
    pub(super) fn new(file: &'a CookedFile) -> Result<Self> {
        Ok(Self { file, model: file.cooked.decode()?, meshes: parts_of(file).collect::<Result<_>>()? })
    }

    fn drawn<'b>(&'b self, model: &'b ModelAsset) -> impl Iterator<Item = (&'b Part, &'b Mesh)> {
        model.parts.iter().filter_map(|part| Some((part, self.meshes.get(part.mesh.path()?)?)))
    }

    /// Tight, at rest.
    fn bounds(&self) -> Option<Aabb> {
        Aabb::around(self.drawn(&self.model).flat_map(|(part, mesh)| self.model.rest_positions(part, mesh)))
    }

    pub(super) fn facts(&self) -> Result<Facts> {
        // Each of the file's meshes is a model of one node. Those that differ only in materials share its name.
        let mut by_name = BTreeMap::new();
        for alone in parts_of::<ModelAsset>(self.file) {
            let (_, alone) = alone?;
            by_name.insert(alone.skeleton.names().to_vec(), alone);
        }
        let sum = |of: fn(&Mesh) -> usize| -> usize {
            by_name.values().flat_map(|alone| self.drawn(alone)).map(|(_, mesh)| of(mesh)).sum()
        };
        let degenerate = sum(|mesh| mesh.degenerate_triangles() as usize);

        let ModelAsset { skeleton, parts, clips, .. } = &self.model;
        let rigid: BTreeSet<u32> =
            parts.iter().filter(|part| !part.skinned).map(|part| part.binding).collect();
        let joints = (0..).zip(skeleton.bindings()).filter(|(at, _)| !rigid.contains(at));
        let joints: BTreeSet<u32> = joints.map(|(_, binding)| binding.node).collect();
        let morphs: BTreeSet<&str> = skeleton.morphs().iter().map(|morph| morph.name.as_str()).collect();

        let count = |kind: AssetKind| self.file.parts.iter().filter(|(_, part)| part.kind == kind).count();
        let (least, most) = self.bounds().map(|bounds| (bounds.min, bounds.max)).unzip();
        let point = |point: Vec3| Value::list(point.to_array().map(|part| rounded(part.into(), 6)));
        Ok(vec![
            ("triangles", (sum(|mesh| mesh.lods()[0].index_count as usize / 3) + degenerate).into()),
            ("degenerate_triangles", degenerate.into()),
            ("vertices", sum(|mesh| mesh.vertices().len()).into()),
            ("meshes", by_name.len().into()),
            ("lods", self.meshes.values().map(|mesh| mesh.lods().len()).max().unwrap_or(0).into()),
            ("draws", parts.len().into()),
            ("materials", count(Material::KIND).into()),
            ("textures", (count(Texture::KIND) + pictures_beside(self.file)?.len()).into()),
            ("nodes", skeleton.names().len().into()),
            ("joints", joints.len().into()),
            ("morphs", Value::list(morphs)),
            ("animations", clips.len().into()),
            ("clips", Value::list(clips.iter().map(|(name, _)| name.as_str()))),
            ("bounds_min", least.map_or(Value::Null, point)),
            ("bounds_max", most.map_or(Value::Null, point)),
        ])
    }

    /// A scene in which the model, made 2 m large, fills a square picture from three quarters.
    pub(super) fn portrait(&self) -> Result<Value> {
        const FOV: f32 = 30.0;
        const MARGIN: f32 = 1.06;
        let bounds = self.bounds().filter(|bounds| bounds.size().max_element().is_normal());
        let bounds = bounds
            .ok_or_else(|| Error::new("the model has nothing to draw").with_fix("leave out `--png`"))?;
        let scale = 2.0 / bounds.size().max_element();

        let back = (vec3(0.55, 0.42, 1.0) * self.best_sides()).normalize();
        let right = Vec3::Y.cross(back).normalize();
        let facing = Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back));
        let points = self.drawn(&self.model).flat_map(|(part, mesh)| self.model.rest_positions(part, mesh));
        let seen: Vec<Vec3> =
            points.map(|point| facing.inverse() * ((point - bounds.center()) * scale)).collect();
        let middle = Aabb::around(seen.iter().copied()).unwrap_or_default().center().with_z(0.0);
        let needs = |&point: &Vec3| {
            point.z + (point - middle).truncate().abs().max_element() * MARGIN / tan(FOV.to_radians() / 2.0)
        };
        let eye = facing * middle.with_z(seen.iter().map(needs).fold(2.0, f32::max));

        let entity = |id: &str, transform: Transform, component: &str, fields: Vec<(&str, Value)>| {
            let components = [("Transform", to_value(&transform, &NoLinks)), (component, Value::map(fields))];
            Value::map([("id", id.into()), ("components", Value::map(components))])
        };
        let placed = Transform::at(-bounds.center() * scale).with_scale(Vec3::splat(scale));
        let sun = Transform::IDENTITY.with_rotation(facing * rotation_from_degrees(vec3(-30.0, -40.0, 0.0)));
        // No shadows, since a room would be dark under its own roof.
        let light = vec![("intensity", 0.75.into()), ("shadows", false.into())];
        let lens = vec![
            ("projection", "perspective".into()),
            ("fov", FOV.into()),
            ("far", 30.into()),
            ("clear_color", "#30343c".into()),
        ];
        let entities = [
            entity("model", placed, "Model", vec![("source", self.file.path.as_str().into())]),
            entity("camera", Transform::at(eye).with_rotation(facing), "Camera", lens),
            entity("sun", sun, "Light", light),
            entity("sky", Transform::IDENTITY, "Environment", vec![("show_sky", false.into())]),
        ];
        Ok(Value::map([("format", wigeon_scene::FORMAT.into()), ("entities", Value::list(entities))]))
    }

    /// 1 or -1 for each axis. A wall or a room is not there when it is seen from behind.
    fn best_sides(&self) -> Vec3 {
        let (mut facing, mut area) = (Vec3::ZERO, 0.0);
        for (part, mesh) in self.drawn(&self.model) {
            let points: Vec<Vec3> = self.model.rest_positions(part, mesh).collect();
            let side =
                self.model.skeleton.rest_palette()[part.binding as usize].linear().determinant().signum();
            for [a, b, c] in mesh.triangles().map(|corners| corners.map(|corner| points[corner as usize])) {
                let normal = (b - a).cross(c - a) * side;
                (facing, area) = (facing + normal, area + normal.length());
            }
        }
        // What has no underside is still best seen from above.
        Vec3::select(facing.cmplt(vec3(-0.1, -0.6, -0.1) * area), Vec3::NEG_ONE, Vec3::ONE)
    }
}
