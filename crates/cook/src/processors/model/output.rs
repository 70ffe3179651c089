//! Writes a model's meshes, clips and skeleton, and the assets that put them together.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use wigeon_assets::{AssetPath, Cooked, Handle};
use wigeon_core::math::{Aabb, Affine};
use wigeon_core::{Error, Result};
use wigeon_model::{
    Binding, Clip, ClipBuilder, Keys, Material, Mesh, ModelAsset, Morph, NO_PARENT, Node, Part, Skeleton,
};

use super::import::{self, Import, Instance, Interpolation, Track, Values};
use super::names::{SKELETON_PART, unique};
use super::{ModelSettings, Surface, broken, geometry, materials, too_large};
use crate::Context;

/// The most draws in a model. A mesh of many materials may be placed many times.
const MAX_PARTS: usize = 1_000_000;

/// Adds a part, and gives a handle that names it.
pub(super) fn add_part<T>(context: &mut Context, name: &str, cooked: Cooked) -> Result<Handle<T>> {
    context.add_part(name, cooked)?;
    Ok(Handle::detached(AssetPath::new(&format!("{}#{name}", context.path()))?))
}

/// Adds every part but the prefab, and returns the whole model.
pub(super) fn cook(import: &Import, settings: &ModelSettings, context: &mut Context) -> Result<Cooked> {
    let materials = materials::cook(import, settings, context)?;
    let pieces = Pieces { import, materials, meshes: cook_geometries(import, settings, context)? };

    for (at, mesh) in import.meshes.iter().enumerate() {
        context.add_part(&mesh.name, pieces.alone(at)?.encode())?;
    }
    let mut model = pieces.assemble(&import.nodes, &import.skins)?;
    for clip in &import.clips {
        let cooked =
            cook_clip(clip, import, settings).map_err(|it| it.about(format_args!("clip `{}`", clip.name)));
        model.clips.push((clip.name.clone(), add_part(context, &clip.name, cooked?.encode())?));
    }
    for name in settings.events.keys().filter(|name| model.clip(name).is_none()) {
        let clips = import.clips.iter().map(|clip| clip.name.as_str());
        context.warn(Error::unknown("clip", name, clips).about("events"));
    }
    if !import.skins.is_empty() || !import.clips.is_empty() {
        context.add_part(SKELETON_PART, model.skeleton.encode())?;
    } else if settings.meshes && pieces.meshes.iter().all(Option::is_none) {
        context.warn(Error::new("the model has no triangles").with_fix("check what was selected for export"));
    }
    Ok(model.encode())
}

/// The triangles of the whole model, which has no name here, and of each of its meshes.
pub(super) fn surfaces(
    import: &Import,
    settings: &ModelSettings,
    context: &mut Context,
) -> Result<Vec<(Option<String>, Surface)>> {
    let materials = vec![Handle::default(); import.materials.len()];
    let pieces = Pieces { import, materials, meshes: cook_geometries(import, settings, context)? };
    let meshes: HashMap<_, _> = pieces.meshes.iter().flatten().map(|(it, mesh)| (it.path(), mesh)).collect();
    let surface = |model: ModelAsset| {
        let (mut points, mut triangles) = Surface::default();
        for part in &model.parts {
            let (mesh, first) = (meshes[&part.mesh.path()], points.len() as u32);
            triangles.extend(mesh.triangles().map(|corners| corners.map(|corner| first + corner)));
            points.extend(model.rest_positions(part, mesh));
        }
        (points, triangles)
    };
    let mut surfaces = vec![(None, surface(pieces.assemble(&import.nodes, &import.skins)?))];
    for (at, mesh) in import.meshes.iter().enumerate() {
        surfaces.push((Some(mesh.name.clone()), surface(pieces.alone(at)?)));
    }
    Ok(surfaces)
}

type CookedMesh = Option<(Handle<Mesh>, Mesh)>;

/// Each geometry that is used and has an area. Meshes that are alike share the part of the first by name.
fn cook_geometries(
    import: &Import,
    settings: &ModelSettings,
    context: &mut Context,
) -> Result<Vec<CookedMesh>> {
    let mut by_name: Vec<_> = import.meshes.iter().collect();
    by_name.sort_by_key(|mesh| &mesh.name);
    let (mut seen, mut used, mut names) = (HashSet::default(), Vec::new(), Vec::new());
    for mesh in by_name {
        for surface in mesh.surfaces.iter().filter(|surface| seen.insert(surface.geometry)) {
            let material = surface.material.map(|material| import.materials[material].name.clone());
            used.push((surface.geometry, mesh));
            names.push((mesh.name.clone(), [material.unwrap_or_default()]));
        }
    }
    let cook = |&(geometry, _): &(usize, _)| geometry::cook(&import.geometries[geometry].arrays, settings);
    let results: Vec<Result<Option<Mesh>>> = used.par_iter().map(cook).collect();

    let mut cooked = vec![None; import.geometries.len()];
    for (((geometry, user), name), result) in used.into_iter().zip(unique(names, &[])).zip(results) {
        let about = |error: Error| error.about(format_args!("mesh `{}`", user.name));
        match result.map_err(|error| about(broken(error.cause())))? {
            Some(mesh) => {
                if !settings.flip_winding && !settings.flip_normals && geometry::is_lit_inside_out(&mesh) {
                    let fix = "set `smoothing_angle` to make new ones, or `flip_normals` or `flip_winding`";
                    context.warn(about(
                        Error::new("most of its normals point behind their faces").with_fix(fix),
                    ));
                }
                cooked[geometry] = Some((add_part(context, &format!("{name}.mesh"), mesh.encode())?, mesh));
            }
            None => {
                context.warn(about(Error::new("none of its triangles has an area").with_fix("remove it")))
            }
        }
    }
    Ok(cooked)
}

fn cook_clip(clip: &import::Clip, import: &Import, settings: &ModelSettings) -> Result<Clip> {
    fn keys<'a, T>(track: &'a Track, values: &'a [T]) -> Keys<'a, T> {
        match track.interpolation {
            Interpolation::Step => Keys::Step(&track.times, values),
            Interpolation::Linear => Keys::Linear(&track.times, values),
            Interpolation::Cubic => Keys::Cubic(&track.times, values),
        }
    }
    let mut builder = ClipBuilder::new();
    builder.lasting(clip.seconds)?;
    for track in &clip.tracks {
        let import::Node { name, instance, .. } = &import.nodes[track.node];
        match &track.values {
            Values::Positions(values) => builder.translation(name, keys(track, values)),
            Values::Rotations(values) => builder.rotation(name, keys(track, values)),
            Values::Scales(values) => builder.scale(name, keys(track, values)),
            Values::Weights { morph, weights } => {
                let mesh = instance.as_ref().expect("tracks of missing morph targets were removed").mesh;
                builder.weight(name, &import.meshes[mesh].morphs[*morph].0, keys(track, weights))
            }
        }?;
    }
    for event in settings.events.get(&clip.name).into_iter().flatten() {
        builder.event(event.time, &event.name)?;
    }
    Ok(builder.finish())
}

/// What models are made of, by their positions in the import.
struct Pieces<'a> {
    import: &'a Import,
    meshes: Vec<CookedMesh>,
    materials: Vec<Handle<Material>>,
}

impl Pieces<'_> {
    /// One of the file's meshes, as a model of its own.
    fn alone(&self, mesh: usize) -> Result<ModelAsset> {
        // The node's name tells which of the file's meshes this is.
        let meshes = &self.import.meshes;
        let name = meshes[meshes[mesh].variant_of.unwrap_or(mesh)].name.clone();
        let instance = Some(Instance { mesh, ..Instance::default() });
        self.assemble(&[import::Node { name, instance, ..Default::default() }], &[])
    }

    fn assemble(&self, nodes: &[import::Node], skins: &[import::Skin]) -> Result<ModelAsset> {
        let bind = |&(node, inverse_bind): &(usize, Affine)| Binding {
            node: node as u32,
            inverse_bind,
            bounds: None,
        };
        let (mut bindings, mut first_joints) = (Vec::new(), Vec::new());
        for skin in skins {
            first_joints.push(bindings.len());
            bindings.extend(skin.joints.iter().map(bind));
        }

        let (mut parts, mut morphs, mut measured) = (Vec::new(), Vec::new(), HashSet::default());
        let instances = nodes.iter().enumerate().filter_map(|(at, node)| Some((at, node.instance.as_ref()?)));
        for (node, instance) in instances {
            let (named, first_morph) = (&self.import.meshes[instance.mesh], morphs.len() as u32);
            morphs.extend(named.morphs.iter().enumerate().map(|(at, (name, usual))| Morph {
                name: name.clone(),
                node: node as u32,
                weight: *instance.weights.get(at).unwrap_or(usual),
            }));
            let mut own_binding = None;
            for surface in named.surfaces.iter().filter(|_| !instance.is_collider) {
                let Some((handle, mesh)) = &self.meshes[surface.geometry] else { continue };
                let skin = instance.skin.filter(|_| !mesh.influences().is_empty());
                let binding = skin.map(|skin| first_joints[skin]).unwrap_or_else(|| {
                    *own_binding.get_or_insert_with(|| {
                        bindings.push(bind(&(node, Affine::IDENTITY)));
                        bindings.len() - 1
                    })
                });
                if skin.is_none() {
                    grow(&mut bindings[binding], mesh.bounds());
                } else if measured.insert((binding, surface.geometry)) {
                    for (influence, bounds) in mesh.influences().iter().zip(mesh.vertex_bounds()) {
                        influence.iter().for_each(|(joint, _)| grow(&mut bindings[binding + joint], bounds));
                    }
                }
                let material = surface.material.map(|it| self.materials[it].clone()).unwrap_or_default();
                let (binding, skinned) = (binding as u32, skin.is_some());
                parts.push(Part { mesh: handle.clone(), material, binding, skinned, first_morph });
            }
            if parts.len().max(morphs.len()) > MAX_PARTS {
                return Err(too_large(MAX_PARTS, "draws or morph targets"));
            }
        }

        let node = |import::Node { name, parent, rest, .. }: &import::Node| Node {
            name: name.clone(),
            parent: parent.map_or(NO_PARENT, |parent| parent as u32),
            rest: *rest,
        };
        let skeleton = Skeleton::new(nodes.iter().map(node).collect(), bindings, morphs);
        Ok(ModelAsset::new(skeleton.map_err(|error| broken(error.cause()))?, parts))
    }
}

fn grow(binding: &mut Binding, more: Aabb) {
    binding.bounds = Some(binding.bounds.map_or(more, |bounds| bounds.union(more)));
}
