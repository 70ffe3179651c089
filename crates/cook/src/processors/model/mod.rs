//! 3D models of every format to a [`ModelAsset`](wigeon_model::ModelAsset) and its parts.
//!
//! `gltf`, `fbx` and `obj` read a file into one form, an `Import`. `arrange` applies the settings to
//! that, `geometry` makes each mesh fit for a GPU, and `materials`, `output` and `prefab` write the assets.

mod arrange;
mod fbx;
mod geometry;
mod gltf;
mod import;
mod materials;
mod names;
mod obj;
mod output;
mod prefab;
mod search;
mod settings;

use wigeon_assets::{AssetPath, Cooked};
use wigeon_core::math::Vec3;
use wigeon_core::{Error, Result};
use wigeon_scene::Scene;

use self::import::Import;
pub use self::obj::MtlProcessor;
pub use self::settings::{Colliders, ModelSettings, UpAxis};
use crate::{Context, Mending, Processor};

/// Cooks glTF, GLB, FBX and OBJ files.
pub struct ModelProcessor;

#[derive(Clone, Copy)]
enum Format {
    Gltf,
    Fbx,
    Obj,
}

impl Format {
    fn of(path: &AssetPath) -> Option<Self> {
        match path.as_str().rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "gltf" | "glb" => Some(Self::Gltf),
            "fbx" => Some(Self::Fbx),
            "obj" => Some(Self::Obj),
            _ => None,
        }
    }
}

impl Processor for ModelProcessor {
    type Settings = ModelSettings;
    const NAME: &'static str = "model";
    const VERSION: u32 = 4;

    fn endings(&self) -> &[&str] {
        &["gltf", "glb", "fbx", "obj"]
    }

    fn key(&self, _: &ModelSettings) -> String {
        importer_key()
    }

    fn cook(&self, settings: &ModelSettings, context: &mut Context) -> Result<Cooked> {
        // ufbx, meshoptimizer and the block encoders are foreign code.
        context.isolate()?;
        let import = read(settings, context)?;
        let cooked = prefab::cook(&import, settings, context)?;
        context.add_part(Scene::PREFAB_PART, cooked)?;
        output::cook(&import, settings, context)
    }

    fn mend(&self, file: &Mending) -> Result<Option<Vec<u8>>> {
        match Format::of(file.path()) {
            Some(Format::Gltf) => gltf::mend(file),
            Some(Format::Obj) => obj::mend(file),
            // An FBX is left as it is, and looks for its pictures beside its former paths too.
            Some(Format::Fbx) | None => Ok(None),
        }
    }
}

/// ufbx calls the system's maths library, and the block encoders differ between architectures.
pub(super) fn importer_key() -> String {
    format!("{} {}", std::env::consts::ARCH, std::env::consts::OS)
}

/// Points, and triangles of them.
pub(super) type Surface = (Vec<Vec3>, Vec<[u32; 3]>);

/// The model `file` and each of its meshes, at rest and by path. Its pictures are not cooked.
pub(super) fn surfaces(file: &AssetPath, context: &mut Context) -> Result<Vec<(AssetPath, Surface)>> {
    let named = context.consult(file, |settings: &ModelSettings, context: &mut Context| {
        output::surfaces(&read(settings, context)?, settings, context)
    })?;
    let path =
        |mesh: Option<String>| mesh.map_or(Ok(file.clone()), |it| AssetPath::new(&format!("{file}#{it}")));
    named.into_iter().map(|(mesh, surface)| Ok((path(mesh)?, surface))).collect()
}

/// The scene file that placing `path` amounts to, if that names a model.
pub(super) fn prefab(path: &AssetPath, context: &mut Context) -> Option<Result<Vec<u8>>> {
    let whole = path.split_part().filter(|&(_, part)| part == Scene::PREFAB_PART);
    let file = whole.map_or_else(|| path.clone(), |(file, _)| file);
    Format::of(&file)?;
    Some(context.consult(&file, |settings: &ModelSettings, context: &mut Context| {
        Ok(prefab::text(&read(settings, context)?, settings, context.path()))
    }))
}

fn read(settings: &ModelSettings, context: &mut Context) -> Result<Import> {
    let mut import = match Format::of(context.path()) {
        _ if context.source().is_empty() => Err(broken("the file is empty")),
        Some(Format::Gltf) => gltf::read(settings, context),
        Some(Format::Fbx) => context.isolate().and_then(|()| fbx::read(context)),
        Some(Format::Obj) => context.isolate().and_then(|()| obj::read(context)),
        None => {
            Err(Error::new("this is not named as a model").with_fix("end it in .gltf, .glb, .fbx or .obj"))
        }
    }?;
    names::name_nodes(&mut import);
    import.check_skins()?;
    arrange::apply(&mut import, settings, context)?;
    names::name_parts(&mut import);
    Ok(import)
}

/// The error for a file that no tool should have written.
fn broken(cause: impl std::fmt::Display) -> Error {
    Error::new(cause).with_fix("export the model again, or restore it from version control")
}

/// The error for a file that is past one of the limits.
fn too_large(limit: usize, what: &str) -> Error {
    Error::new(format!("the model has more than {limit} {what}")).with_fix("split it into several files")
}
