//! FBX, through ufbx, whose scenes OBJ files become too.

mod animation;
mod material;
mod mesh;
mod space;

use std::f32::consts::PI;

use ufbx::{ErrorType, IndexErrorHandling, LightType, LoadOpts, ProjectionMode, Scene, SceneRoot};
use wigeon_core::math::{Affine, Mat3, Quat, Vec3};
use wigeon_core::{Color, Error, Result};
use wigeon_model::LocalPose;

pub(super) use self::material::after_options;
use super::import::{Beam, Fixture, FixtureKind, Import, Lens, MAX_NODES, Node};
use super::{broken, too_large};
use crate::Context;

/// What ufbx may allocate for any file, and how many times the file's size beyond that.
const LEAST_MEMORY: usize = 256 << 20;
const MEMORY_PER_BYTE: usize = 200;

pub(super) fn read(context: &mut Context) -> Result<Import> {
    let options = || LoadOpts {
        file_format: ufbx::FileFormat::Fbx,
        // The engine's nodes have a position, a rotation and a scale. These three make all else into those.
        geometry_transform_handling: ufbx::GeometryTransformHandling::ModifyGeometry,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        pivot_handling: ufbx::PivotHandling::AdjustToPivot,
        geometry_transform_helper_name: "geometry".into(),
        scale_helper_name: "scale".into(),
        use_blender_pbr_material: true,
        clean_skin_weights: true,
        ..LoadOpts::default()
    };
    let scene = load(context.source(), options)?;
    let mut import = convert(&scene, context)?;
    space::convert(&scene, &mut import)?;
    Ok(import)
}

/// Adds the options that every format needs. ufbx opens no files.
pub(super) fn load<'a>(bytes: &[u8], options: impl Fn() -> LoadOpts<'a>) -> Result<SceneRoot> {
    let attempt = |index_error_handling| {
        let options = LoadOpts {
            temp_allocator: allocator(bytes.len()),
            result_allocator: allocator(bytes.len()),
            generate_missing_normals: true,
            index_error_handling,
            node_depth_limit: 1024,
            ..options()
        };
        ufbx::load_memory(bytes, options).map_err(Box::new)
    };
    // Some faces of a sound mesh may have no UVs or normals. ufbx takes that for a bad index of -1.
    let is_left_out = |error: &ufbx::Error| {
        error.type_ == ErrorType::BadIndex && error.info().starts_with(&u32::MAX.to_string())
    };
    match attempt(IndexErrorHandling::AbortLoading) {
        Err(error) if is_left_out(&error) => attempt(IndexErrorHandling::NoIndex),
        outcome => outcome,
    }
    .map_err(|error| explain(&error))
}

fn allocator(file_size: usize) -> ufbx::AllocatorOpts {
    let memory_limit = file_size.saturating_mul(MEMORY_PER_BYTE).saturating_add(LEAST_MEMORY);
    ufbx::AllocatorOpts { memory_limit, ..Default::default() }
}

fn explain(error: &ufbx::Error) -> Error {
    match error.type_ {
        ErrorType::UnsupportedVersion => {
            Error::new("this version of FBX is not known").with_fix("export it as FBX 2020")
        }
        ErrorType::TruncatedFile => broken("the file ends early"),
        ErrorType::BadIndex => broken("a face names a vertex, a normal or a UV that is not there"),
        ErrorType::MemoryLimit | ErrorType::OutOfMemory => {
            broken("it asks for far more memory than its size explains")
        }
        ErrorType::Unknown => broken("the file is damaged, or is not what its name says"),
        _ => broken(format_args!("the file cannot be read ({})", error.description.to_lowercase())),
    }
}

/// The scene, still in its own units and axes.
pub(super) fn convert(scene: &Scene, context: &mut Context) -> Result<Import> {
    if scene.nodes.len() > MAX_NODES {
        return Err(too_large(MAX_NODES, "nodes"));
    }
    let mut reader = Reader { scene, import: Import::default(), positions: vec![None; scene.nodes.len()] };
    reader.read_nodes();
    material::read(scene, &mut reader.import);
    reader.read_meshes()?;
    reader.read_clips(context.source().len())?;
    if !scene.nurbs_surfaces.is_empty() {
        context.warn(Error::new("its NURBS surfaces are left out").with_fix("convert them to polygons"));
    }
    Ok(reader.import)
}

struct Reader<'a> {
    scene: &'a Scene,
    import: Import,
    /// Where each of the scene's nodes is in the import. Its root is nowhere.
    positions: Vec<Option<usize>>,
}

impl Reader<'_> {
    fn position(&self, node: &ufbx::Node) -> Option<usize> {
        self.positions[node.element.typed_id as usize]
    }

    fn read_nodes(&mut self) {
        let mut pending: Vec<&ufbx::Node> =
            self.scene.root_node.children.iter().rev().map(|it| &**it).collect();
        while let Some(node) = pending.pop() {
            let ufbx::Transform { translation, rotation, scale } = node.local_transform;
            let rest =
                LocalPose { position: vec3(translation), rotation: quat(rotation), scale: vec3(scale) };
            let parent = node.parent.as_ref().and_then(|parent| self.position(parent));
            let lamp = node.light.as_deref().filter(|it| it.cast_light).map(|it| light(it, self.scene));
            let fixtures = node.camera.as_deref().map(camera).into_iter().chain(lamp).collect();
            self.positions[node.element.typed_id as usize] = Some(self.import.nodes.len());
            self.import.nodes.push(Node {
                name: node.element.name.to_string(),
                parent,
                rest,
                instance: None,
                fixtures,
            });
            pending.extend(node.children.iter().rev().map(|it| &**it));
        }
    }
}

fn camera(camera: &ufbx::Camera) -> Fixture {
    let lens = match camera.projection_mode {
        ProjectionMode::Perspective => Lens::Perspective { fov_degrees: camera.field_of_view_deg.y as f32 },
        ProjectionMode::Orthographic => Lens::Orthographic { height: camera.orthographic_size.y as f32 },
    };
    let kind =
        FixtureKind::Camera { lens, near: camera.near_plane as f32, far: Some(camera.far_plane as f32) };
    Fixture { kind, forward: Vec3::X, up: Vec3::Y }
}

fn light(light: &ufbx::Light, scene: &Scene) -> Fixture {
    let beam = match light.type_ {
        LightType::Directional => Beam::Directional,
        LightType::Spot => {
            Beam::Spot { inner: light.inner_angle as f32 / 2.0, outer: light.outer_angle as f32 / 2.0 }
        }
        LightType::Point | LightType::Area | LightType::Volume => Beam::Point,
    };
    // Blender writes watts. Elsewhere, 1 lights a surface to its own colour.
    let unit = match beam {
        Beam::Directional if is_from_blender(scene) => 1.0,
        _ if is_from_blender(scene) => 1.0 / (4.0 * PI),
        _ => beam.unit(),
    };
    let (Vec3 { x, y, z }, intensity) = (vec3(light.color), light.intensity as f32 * unit);
    let kind = FixtureKind::Light { beam, color: Color::linear(x, y, z, 1.0), intensity, range: None };
    Fixture { kind, forward: Vec3::NEG_Y, up: Vec3::NEG_Z }
}

fn is_from_blender(scene: &Scene) -> bool {
    matches!(scene.metadata.exporter, ufbx::Exporter::BlenderBinary | ufbx::Exporter::BlenderAscii)
}

fn vec3(ufbx::Vec3 { x, y, z }: ufbx::Vec3) -> Vec3 {
    Vec3::new(x as f32, y as f32, z as f32)
}

fn quat(ufbx::Quat { x, y, z, w }: ufbx::Quat) -> Quat {
    Quat::from_xyzw(x as f32, y as f32, z as f32, w as f32)
}

fn affine(m: &ufbx::Matrix) -> Affine {
    let linear = [m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22].map(|it| it as f32);
    Affine::from_linear(Mat3::from_cols_array(&linear), vec3(ufbx::Vec3 { x: m.m03, y: m.m13, z: m.m23 }))
}
