//! glTF 2.0 and GLB. They are in metres with +Y up, as the engine is.

mod accessor;
mod animation;
mod compression;
mod container;
mod json;
mod material;
mod mesh;
mod nodes;

use wigeon_core::{Error, Result};

use self::accessor::Buffers;
pub(super) use self::container::mend;
use self::container::{Container, old_version};
use self::json::Json;
use super::ModelSettings;
use super::import::Import;
use crate::Context;

/// Those that a file may require.
const EXTENSIONS: [&str; 14] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_transform",
    "MSFT_texture_dds",
];

struct Reader<'a> {
    root: Json<'a>,
    buffers: Buffers<'a>,
    import: Import,
    /// Where each of the file's nodes is in the import, if it is in the scene.
    positions: Vec<Option<usize>>,
    warnings: Vec<Error>,
}

pub(super) fn read(settings: &ModelSettings, context: &mut Context) -> Result<Import> {
    let container = Container::open(context.source())?;
    let root = container.root();
    let version = root.get("asset").get("version").required(Json::text)?;
    if version.split('.').next() != Some("2") {
        return Err(old_version(version));
    }
    for required in root.get("extensionsRequired").items()? {
        let name = required.required(Json::text)?;
        if !EXTENSIONS.contains(&name) {
            let error = Error::new(format!("the file requires `{name}`, which is not supported"));
            return Err(required.blame(error.with_fix("export it again without that extension")));
        }
    }

    let buffers = Buffers::load(&container, context)?;
    let mut reader =
        Reader { root, buffers, import: Import::default(), positions: Vec::new(), warnings: Vec::new() };
    if settings.materials {
        reader.read_pictures()?;
        reader.read_materials()?;
    }
    reader.read_meshes()?;
    reader.read_nodes(settings.scene)?;
    if settings.animations {
        reader.read_clips()?;
    }
    reader.warnings.into_iter().for_each(|warning| context.warn(warning));
    Ok(reader.import)
}

/// Puts the name of a mesh, a material or a clip in front of an error about it.
fn about(what: &str, part: &Json, error: Error) -> Error {
    let name = part.name();
    if name.is_empty() { error } else { error.about(format_args!("{what} `{name}`")) }
}
