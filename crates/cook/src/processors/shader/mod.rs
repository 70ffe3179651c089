//! Preprocesses and validates WGSL, with errors placed in the file that a person wrote.

mod defines;
mod interface;
mod mend;
mod preprocess;

use std::collections::BTreeMap;

use naga::valid::{Capabilities, ValidationError, ValidationFlags, Validator};
use wigeon_assets::kinds::{EntryPoint, Shader, ShaderStage};
use wigeon_assets::{AssetPath, Cooked};
use wigeon_core::data::Value;
use wigeon_core::{Error, Reflect, Result};
use wigeon_model::Material;

use self::defines::Defines;
pub(crate) use self::interface::{Interface, Shape};
use self::preprocess::{Preprocessed, preprocess};
use crate::{Context, Mending, Processor};

const MEND: &str = "mend the shader there";
/// The engine's files that a material's shader includes, and the function that each calls, with its signature.
const HOSTS: [(&str, &str, &str); 3] = [
    ("engine/mesh.wgsl", "surface", "(in: Fragment) -> Surface"),
    ("engine/screen.wgsl", "screen", "(in: Pixel) -> vec4f"),
    ("engine/sprite_material.wgsl", "sprite", "(in: SpritePixel) -> vec4f"),
];

/// What a `.meta` file may say about a shader.
#[derive(Clone, Debug, Default, Reflect)]
pub struct ShaderSettings {
    /// Names for `#if` and for replacing in the text, each a boolean, a number or text. They win
    /// over a `#define` of the same name.
    pub defines: BTreeMap<String, Value>,
    /// The `@vertex` function to use. Default: the first.
    pub vertex: Option<String>,
    /// The `@fragment` function to use. Default: the first.
    pub fragment: Option<String>,
    /// The `@compute` function to use. Default: the first.
    pub compute: Option<String>,
    /// The file is whole only once it is included, so it is checked as part of the shaders that
    /// include it and not alone. Default: false.
    pub include_only: bool,
}

/// Cooks WGSL files.
pub struct ShaderProcessor;

impl Processor for ShaderProcessor {
    type Settings = ShaderSettings;
    const NAME: &'static str = "shader";
    const VERSION: u32 = 3;

    fn endings(&self) -> &[&str] {
        &["wgsl"]
    }

    fn key(&self, _: &ShaderSettings) -> String {
        engine_files_key()
    }

    fn mend(&self, file: &Mending) -> Result<Option<Vec<u8>>> {
        mend::mend_includes(file)
    }

    fn cook(&self, settings: &ShaderSettings, context: &mut Context) -> Result<Cooked> {
        if settings.include_only {
            return Ok(Shader::default().encode());
        }
        // A long enough expression overflows naga's stack.
        context.isolate()?;
        let source = preprocess(context.path(), context.source(), Defines::new(&settings.defines)?, context)?;
        let module = compile(&source)?;
        let own = Interface::of(&module).ok().filter(|own| own.value_bytes > 0 || !own.textures.is_empty());
        if own.is_some() && !settings.defines.is_empty() && own != interface_at(context.path(), context).ok()
        {
            return Err(Error::new(
                "materials read this shader without its `defines`, and its values or textures differ then",
            )
            .with_fix("write `#define` in the file instead"));
        }
        Ok(Shader { entry_points: entry_points(&module, settings)?, wgsl: source.text }.encode())
    }
}

/// Changes with the files that shaders may include from the engine, which are not sources.
pub(crate) fn engine_files_key() -> String {
    let hash = |sum, (_, text): &(&str, &str)| xxhash_rust::xxh3::xxh3_64_with_seed(text.as_bytes(), sum);
    format!("engine files {:016x}", wigeon_shaders::FILES.iter().fold(0, hash))
}

/// What the shader at `path` asks of a material.
pub(crate) fn interface_at(path: &AssetPath, context: &mut Context) -> Result<Interface> {
    context.isolate()?;
    let path = context.resolve_include(path)?;
    let source = preprocess(&path, &context.read(&path)?, Defines::new(&BTreeMap::new())?, context)?;
    let module = compile(&source)?;
    check_groups(&module, &source)?;
    Interface::of(&module)
        .map_err(|(error, span)| source.locate(error, span.to_range().map_or(0, |range| range.start)))
}

/// The engine fills the other groups, and gives a material no way to add to them.
fn check_groups(module: &naga::Module, source: &Preprocessed) -> Result {
    if !HOSTS.iter().any(|host| source.includes(host.0)) {
        return Ok(());
    }
    for (handle, global) in module.global_variables.iter() {
        let group = global.binding.as_ref().map(|place| place.group);
        let Some(group) = group.filter(|&group| group != Material::GROUP) else { continue };
        let name = global.name.as_deref().unwrap_or_default();
        let error = Error::new(format!("`{name}` is in group {group}, which no material can fill"))
            .with_fix(format!("move it to group {}", Material::GROUP));
        let start = module.global_variables.get_span(handle).to_range().map_or(0, |range| range.start);
        let error = source.locate(error, start);
        if source.owns(start) && error.file().is_some_and(|file| !file.starts_with("engine/")) {
            return Err(error);
        }
    }
    Ok(())
}

fn compile(source: &Preprocessed) -> Result<naga::Module> {
    let text = wigeon_shaders::link(&source.text);
    let host = HOSTS.into_iter().find(|host| source.includes(host.0));
    let is_own = |span: &naga::Span| span.to_range().is_some_and(|range| source.owns(range.start));
    let locate = |error: Error, span: Option<naga::Span>| match (span.and_then(naga::Span::to_range), host) {
        (Some(range), Some((_, function, signature))) if !source.owns(range.start) => {
            blame_own_functions(error, source, (function, signature))
        }
        (Some(range), _) => source.locate(error, range.start),
        (None, _) => error,
    };
    let module = naga::front::wgsl::parse_str(&text).map_err(|error| {
        // Of a name that the engine has too, the game's is the one to change.
        let (span, label) = error.labels().min_by_key(|(span, _)| !is_own(span)).unzip();
        let details = label.into_iter().chain(error.notes());
        let mut parts = vec![error.message()];
        parts.extend(details.filter(|detail| !error.message().contains(detail)));
        let has_entry_point =
            ShaderStage::ALL.iter().any(|stage| text.contains(&format!("@{}", stage.name())));
        if let Some((host, function, signature)) = host
            && error.message().ends_with(&format!("`{function}`"))
        {
            return Error::new(format!("it includes `{host}`, which calls a function `{function}`"))
                .with_fix(format!("write `fn {function}{signature}`"))
                .in_file(source.path());
        }
        let fix = if label == Some("unknown identifier") && !has_entry_point {
            "define it, or set `include_only` if the files that include this one do"
        } else {
            MEND
        };
        locate(Error::new(parts.join(": ")).with_fix(fix), span)
    })?;

    // What the player's GPU can do is not known here; the renderer checks that when it loads.
    Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module).map_err(|error| {
        let causes =
            std::iter::successors(Some(error.as_inner() as &dyn std::error::Error), |error| error.source());
        let cause = causes.map(|cause| without_handles(&cause.to_string())).collect::<Vec<_>>().join(": ");
        // The spans go from the function inwards.
        let span = error.spans().last().map(|(span, _)| *span).or_else(|| match error.as_inner() {
            ValidationError::EntryPoint { name, .. } => declaration(&source.text, name),
            _ => None,
        });
        locate(Error::new(cause).with_fix(MEND), span)
    })?;
    Ok(module)
}

/// For an error in the engine's text, whose likeliest cause is a function of the game's that it calls.
fn blame_own_functions(error: Error, source: &Preprocessed, (function, signature): (&str, &str)) -> Error {
    let hook = declaration(&source.text, "vertex").filter(|_| function == "surface");
    let and_hook = if hook.is_some() { " and `fn vertex(in: Vertex) -> Vertex`" } else { "" };
    let error = error.with_fix(format!(
        "write `fn {function}{signature}`{and_hook}, and give nothing the name of a built-in function"
    ));
    let start = declaration(&source.text, function).filter(|_| hook.is_none()).and_then(|it| it.to_range());
    source.locate(error, start.map_or(usize::MAX, |range| range.start))
}

/// Where `function` is declared. naga keeps no span for an entry point.
fn declaration(text: &str, function: &str) -> Option<naga::Span> {
    let (start, _) = text.match_indices(function).find(|&(start, _)| {
        text[..start].trim_end().ends_with("fn")
            && text[start + function.len()..].trim_start().starts_with('(')
    })?;
    Some((start..start + function.len()).into())
}

/// Drops words such as `[3]` and `Some([0])`: indices into naga's tables, which tell a person nothing.
fn without_handles(message: &str) -> String {
    let is_handle = |word: &str| {
        let word = word.strip_prefix("Some(").and_then(|rest| rest.strip_suffix(')')).unwrap_or(word);
        word.strip_prefix('[')
            .and_then(|rest| rest.strip_suffix(']'))
            .is_some_and(|index| index.parse::<u32>().is_ok())
    };
    message.split(' ').filter(|word| !is_handle(word)).collect::<Vec<_>>().join(" ")
}

/// Every entry point, with the one that the settings choose first in its stage.
fn entry_points(module: &naga::Module, settings: &ShaderSettings) -> Result<Vec<EntryPoint>> {
    let mut all = Vec::new();
    for (stage, naga_stage, chosen) in [
        (ShaderStage::Vertex, naga::ShaderStage::Vertex, &settings.vertex),
        (ShaderStage::Fragment, naga::ShaderStage::Fragment, &settings.fragment),
        (ShaderStage::Compute, naga::ShaderStage::Compute, &settings.compute),
    ] {
        let of_stage = module.entry_points.iter().filter(|entry| entry.stage == naga_stage);
        let mut names: Vec<&str> = of_stage.map(|entry| entry.name.as_str()).collect();
        if let Some(chosen) = chosen {
            let Some(index) = names.iter().position(|name| name == chosen) else {
                return Err(Error::unknown(&format!("@{} entry point", stage.name()), chosen, names));
            };
            names[..=index].rotate_right(1);
        }
        all.extend(names.into_iter().map(|name| EntryPoint { stage, name: name.to_owned() }));
    }
    Ok(all)
}
