//! Models as drawing wants them: their meshes in the pool, and all that a pose needs at hand.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use wide::f32x4;
use wigeon_assets::{AssetPath, Assets, Handle, Status};
use wigeon_core::Error;
use wigeon_core::math::{Aabb, Affine, Vec4};
use wigeon_model::{Model, ModelAsset, Part};

use super::pipelines::Deformation;
use super::pool::Pool;
use crate::reports::Reports;

/// The three rows of a matrix.
pub(super) type Rows = [Vec4; 3];

const PLACEHOLDER: &str = "engine/cube";

/// A part whose mesh is in the pool. Assets are named by handle index.
pub(super) struct RigPart {
    pub(super) mesh: u32,
    pub(super) material: u32,
    pub(super) deformation: Deformation,
    /// Its matrices in a palette, and its weights among a model's.
    pub(super) bindings: Range<usize>,
    pub(super) morphs: Range<usize>,
    /// Where its list of morph targets starts, in a model's part of the pose table.
    pub(super) morphs_at: usize,
    /// Around its mesh.
    pub(super) sphere: Vec4,
}

pub(super) struct Rig {
    pub(super) model: Arc<ModelAsset>,
    pub(super) parts: Vec<RigPart>,
    pub(super) is_placeholder: bool,
    pub(super) rest: Vec<Rows>,
    /// The middle and the half size of what each binding moves.
    boxes: Vec<Option<[[f32; 3]; 2]>>,
    /// How many texels of the pose table its joints take, and how many its whole pose.
    pub(super) joint_texels: usize,
    pub(super) pose_texels: usize,
}

impl Rig {
    fn new(
        model: Arc<ModelAsset>,
        is_placeholder: bool,
        mut part_of: impl FnMut(&Part) -> Option<RigPart>,
    ) -> Self {
        let mut parts: Vec<RigPart> = model.parts.iter().filter_map(&mut part_of).collect();
        let skins = parts.iter().filter(|part| part.deformation.is_skinned);
        let joint_texels = 3 * skins.map(|part| part.bindings.end).max().unwrap_or(0);
        let mut pose_texels = joint_texels;
        for part in parts.iter_mut().filter(|part| part.deformation.is_morphed) {
            part.morphs_at = pose_texels;
            pose_texels += part.morphs.len() + 1;
        }
        let halves = |bounds: Aabb| [bounds.center(), bounds.size() / 2.0].map(Into::into);
        let boxes = model.skeleton.bindings().iter().map(|binding| binding.bounds.map(halves)).collect();
        let rest = model.skeleton.rest_palette().iter().map(rows_of).collect();
        Self { model, parts, is_placeholder, rest, boxes, joint_texels, pose_texels }
    }

    /// Warns of the weights in `model` that shape nothing.
    pub(super) fn check_morphs(&self, model: &Model) {
        let known = || self.model.skeleton.morphs().iter().map(|morph| morph.name.as_str());
        for name in model.morphs.keys().filter(|&name| !self.is_placeholder && known().all(|it| it != name)) {
            let source = model.source.path().map_or("a model made in code", AssetPath::as_str);
            Error::unknown("morph target", name, known()).in_file(source).warn_once();
        }
    }

    /// A sphere around a skinned part, in model space.
    pub(super) fn posed_sphere(&self, part: &RigPart, palette: &[Rows]) -> Vec4 {
        let (mut low, mut high) = (f32x4::splat(f32::MAX), f32x4::splat(f32::MIN));
        for (&[x, y, z], moved) in
            palette[part.bindings.clone()].iter().zip(&self.boxes[part.bindings.clone()])
        {
            let Some([middle, half]) = moved else { continue };
            let [x, y, z, origin] = f32x4::transpose(bytemuck::cast([x, y, z, Vec4::ZERO]));
            let middle = x * middle[0] + y * middle[1] + (z * middle[2] + origin);
            let half = x.abs() * half[0] + y.abs() * half[1] + z.abs() * half[2];
            (low, high) = (low.fast_min(middle - half), high.fast_max(middle + half));
        }
        let [min, max] = [low, high].map(|corner| Vec4::from(corner.to_array()).truncate());
        if min.x <= max.x { sphere_around(Aabb { min, max }) } else { part.sphere }
    }
}

fn rows_of(matrix: &Affine) -> Rows {
    let matrix = matrix.to_mat4();
    [0, 1, 2].map(|row| matrix.row(row))
}

fn sphere_around(bounds: Aabb) -> Vec4 {
    bounds.center().extend(bounds.size().length() / 2.0)
}

#[derive(Default)]
pub(super) struct Rigs {
    /// By handle index.
    known: HashMap<u32, Arc<Rig>>,
    placeholder: Handle<ModelAsset>,
}

impl Rigs {
    /// Forgets the models that are among `changed` or have a mesh that is, and adds them to it. It is sorted.
    pub(super) fn forget(&mut self, changed: &mut Vec<u32>) {
        let is_changed = |index: u32| changed.binary_search(&index).is_ok();
        let is_stale = |index: &u32, rig: &mut Arc<Rig>| {
            is_changed(*index) || rig.model.parts.iter().any(|part| is_changed(part.mesh.index()))
        };
        let stale: Vec<u32> = self.known.extract_if(is_stale).map(|(index, _)| index).collect();
        changed.extend(stale);
        changed.sort_unstable();
    }

    /// `None` for an empty handle, and while the model is loading.
    pub(super) fn find(
        &mut self,
        source: &Handle<ModelAsset>,
        pool: &mut Pool,
        assets: &Assets,
        reports: &mut Reports,
    ) -> Option<Arc<Rig>> {
        if let Some(rig) = self.known.get(&source.index()) {
            return Some(rig.clone());
        }
        let is_missing = assets.status(source) == Status::Failed;
        if is_missing && self.placeholder.is_empty() {
            self.placeholder = assets.load(PLACEHOLDER).ok()?;
        }
        let model = assets.get(if is_missing { &self.placeholder } else { source })?;
        let rig = Arc::new(Rig::new(model.clone(), is_missing, |part| {
            let name = part.mesh.path().map_or("a mesh made in code", AssetPath::as_str);
            rig_part(&model, part, pool, assets).unwrap_or_else(|error| {
                reports.report(error.in_file(name));
                None
            })
        }));
        self.known.insert(source.index(), rig.clone());
        Some(rig)
    }
}

/// `None` if the mesh is not there, or has nothing to draw.
fn rig_part(
    model: &ModelAsset,
    part: &Part,
    pool: &mut Pool,
    assets: &Assets,
) -> Result<Option<RigPart>, Error> {
    let Some(mesh) = assets.get(&part.mesh).filter(|mesh| mesh.indices().count() > 0) else {
        return Ok(None);
    };
    let (first, first_morph) = (part.binding as usize, part.first_morph as usize);
    if first >= model.skeleton.bindings().len() {
        return Err(Error::new("its part of a model is bound to nothing").with_fix("give the part a binding"));
    }
    if pool.get(part.mesh.index()).is_none() {
        pool.add(part.mesh.index(), mesh.clone())?;
    }
    // A mesh whose joints or morph targets the model lacks is drawn in its rest shape.
    let fits = model.fits(part, &mesh);
    let (is_skinned, morphs) = (fits && part.skinned, if fits { mesh.morph_count() } else { 0 });
    Ok(Some(RigPart {
        mesh: part.mesh.index(),
        material: part.material.index(),
        deformation: Deformation {
            is_skinned,
            is_morphed: morphs > 0,
            has_second_uvs: !mesh.second_uvs().is_empty(),
        },
        bindings: first..first + if is_skinned { mesh.joint_count() } else { 1 },
        morphs: first_morph..first_morph + morphs,
        morphs_at: 0,
        sphere: sphere_around(mesh.bounds()),
    }))
}
