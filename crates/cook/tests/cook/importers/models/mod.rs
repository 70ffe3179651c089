//! The model processor, on files that are written here.

mod broken;
mod compressed;
mod fbx;
mod files;
mod geometry;
mod gltf;
mod materials;
mod names;
mod obj;
mod prefabs;
mod settings;

use wigeon_assets::{AnyHandle, Asset};
use wigeon_cook::CookedFile;
use wigeon_core::Errors;
use wigeon_core::math::{Aabb, Vec3};
use wigeon_model::{Clip, ClipChannel, Mesh, ModelAsset};

use self::files::Gltf;
use super::{assert_says, cook_files, error_of};

/// A cooked model with its parts.
struct Imported(CookedFile);

impl Imported {
    #[track_caller]
    fn from_files(files: &[(&str, &[u8])], meta: &str) -> Self {
        Self(cook_files(files, meta).unwrap())
    }

    #[track_caller]
    fn new(name: &str, text: &str, meta: &str) -> Self {
        Self::from_files(&[(name, text.as_bytes())], meta)
    }

    #[track_caller]
    fn gltf(text: &str) -> Self {
        Self::new("model.gltf", text, "")
    }

    fn model(&self) -> ModelAsset {
        self.0.cooked.decode().unwrap()
    }

    fn part_names(&self) -> Vec<&str> {
        self.0.parts.iter().map(|(path, _)| path.part().unwrap()).collect()
    }

    #[track_caller]
    fn part<T: Asset>(&self, name: &str) -> T {
        let names = self.part_names();
        let at = names.iter().position(|other| *other == name);
        self.0.parts[at.unwrap_or_else(|| panic!("{name} is not among {names:?}"))].1.decode().unwrap()
    }

    #[track_caller]
    fn behind<T: Asset>(&self, handle: &AnyHandle) -> T {
        self.part(handle.path().unwrap().part().unwrap())
    }

    /// That of the first thing that is drawn.
    fn mesh(&self) -> Mesh {
        self.behind(&self.model().parts[0].mesh)
    }

    /// Around all that is drawn, at rest.
    fn bounds(&self) -> Aabb {
        let model = self.model();
        let points = model
            .parts
            .iter()
            .flat_map(|part| model.rest_positions(part, &self.behind(&part.mesh)).collect::<Vec<_>>());
        Aabb::around(points).unwrap()
    }

    fn warnings(&self) -> String {
        Errors(self.0.warnings.clone()).to_string()
    }
}

/// The way that each triangle faces, by its winding.
fn facings(mesh: &Mesh) -> Vec<Vec3> {
    let corners = mesh.triangles().map(|corners| corners.map(|at| mesh.vertices()[at as usize].position));
    corners.map(|[a, b, c]| (b - a).cross(c - a).normalize()).collect()
}

#[track_caller]
fn sample(clip: &Clip, node: &str, channel: ClipChannel, time: f32) -> [f32; 4] {
    let target = (node.to_owned(), channel);
    clip.sample_track(clip.targets().iter().position(|other| *other == target).unwrap(), time)
}

#[track_caller]
fn assert_near(found: impl Into<Vec3>, wanted: impl Into<Vec3>) {
    let (found, wanted) = (found.into(), wanted.into());
    assert!(found.abs_diff_eq(wanted, 2e-3), "{found} is not {wanted}");
}

#[track_caller]
fn assert_spans(bounds: Aabb, min: [f32; 3], max: [f32; 3]) {
    assert_near(bounds.min, min);
    assert_near(bounds.max, max);
}
