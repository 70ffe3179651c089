//! Materials: named values and textures, checked against their shader and laid out for it.

use naga::ScalarKind;
use wigeon_assets::kinds::{ColorSpace, Shader, Texture, TextureFilter, TextureWrap};
use wigeon_assets::{Asset, AssetPath, Cooked, Handle};
use wigeon_core::data::{FieldPath, Parsed, Step, Value, edit_text, parse_json};
use wigeon_core::reflect::{self, NoLinks};
use wigeon_core::{Color, Error, Errors, Reflect, Result};
use wigeon_model::{BlendMode, Material, StandardMaterial, TextureSlot};

use super::shader::{Interface, Shape, engine_files_key, interface_at};
use super::texture::SourceColorSpace;
use crate::{Context, Mending, NoSettings, Processor};

const FORMAT: i64 = 1;

#[derive(Default, Reflect)]
struct MaterialFile {
    #[reflect(range = 1..)]
    format: u32,
    shader: Handle<Shader>,
    blend: BlendMode,
    two_sided: bool,
    values: Value,
    textures: Value,
}

/// A texture of a game's own shader.
#[derive(Reflect)]
struct OwnTexture {
    source: Handle<Texture>,
    color_space: SourceColorSpace,
    filter: Option<TextureFilter>,
    wrap_u: TextureWrap,
    wrap_v: TextureWrap,
}

impl Default for OwnTexture {
    fn default() -> Self {
        let TextureSlot { texture: source, filter, wrap: [wrap_u, wrap_v], .. } = TextureSlot::default();
        Self { source, color_space: SourceColorSpace::Auto, filter, wrap_u, wrap_v }
    }
}

impl From<OwnTexture> for TextureSlot {
    fn from(OwnTexture { source, color_space, filter, wrap_u, wrap_v }: OwnTexture) -> Self {
        let color_space = match color_space {
            SourceColorSpace::Auto => None,
            SourceColorSpace::Srgb => Some(ColorSpace::Srgb),
            SourceColorSpace::Linear => Some(ColorSpace::Linear),
        };
        Self { texture: source, color_space, filter, wrap: [wrap_u, wrap_v] }
    }
}

/// The `values` and `textures` that a material with this shader may set, as zeros and nulls.
pub fn blank_material(shader: &Shader) -> Result<Value> {
    fn blank(shape: &Shape) -> Value {
        match shape {
            Shape::Number(_) => 0.into(),
            Shape::List { item, count, .. } => Value::List(vec![blank(item); *count]),
            Shape::Struct(fields) => Value::map(fields.iter().map(|(name, _, shape)| (name, blank(shape)))),
        }
    }
    let module = naga::front::wgsl::parse_str(&wigeon_shaders::link(&shader.wgsl))
        .map_err(|error| Error::new(error.message()))?;
    let interface = Interface::of(&module).map_err(|(error, _)| error)?;
    let textures = Value::map(interface.textures.iter().map(|(name, _)| (name, Value::Null)));
    Ok(Value::map([("values", blank(&interface.values)), ("textures", textures)]))
}

/// Asks `judge` about each texture that the material in `bytes` names, with the kind of asset that it
/// must be. A cook step cannot know that kind, or a file's parts. A file that does not parse names none.
pub fn check_material_textures(
    file: &str,
    bytes: &[u8],
    judge: impl Fn(&AssetPath, Option<&str>) -> Result,
) -> Vec<Error> {
    let Ok(parsed) = parse_json(bytes) else { return Vec::new() };
    let fault = |(at, path): (FieldPath, AssetPath)| {
        Some(judge(&path, Some(Texture::KIND.name())).err()?.about(&at).in_file(file).at(parsed.place(&at)))
    };
    references(&parsed.value).filter(|(at, _)| *at != path_of(["shader"])).filter_map(fault).collect()
}

/// Cooks `.material.json` files.
pub struct MaterialProcessor;

impl Processor for MaterialProcessor {
    type Settings = NoSettings;
    const NAME: &'static str = "material";
    const VERSION: u32 = 2;

    fn endings(&self) -> &[&str] {
        &["material.json"]
    }

    fn key(&self, _: &NoSettings) -> String {
        engine_files_key()
    }

    fn cook(&self, _: &NoSettings, context: &mut Context) -> Result<Cooked> {
        let parsed = parse_json(context.source())?;
        let mut reading = Reading { parsed: &parsed, errors: Errors::default() };
        let material = reading.material(context)?;
        let Some(last) = reading.errors.pop() else { return Ok(material.encode()) };
        reading.errors.into_iter().for_each(|error| context.error(error));
        Err(last)
    }

    fn mend(&self, file: &Mending) -> Result<Option<Vec<u8>>> {
        let bytes = file.source()?;
        let parsed = parse_json(&bytes)?;
        let edit = |(at, path): (FieldPath, AssetPath)| {
            Some((parsed.span(&at)?, Value::from(file.new_path(&path)?.as_str()).to_string()))
        };
        let edits: Vec<_> = references(&parsed.value).filter_map(edit).collect();
        (!edits.is_empty()).then(|| edit_text(&bytes, edits)).transpose()
    }
}

fn path_of<const N: usize>(keys: [&str; N]) -> FieldPath {
    keys.into_iter().collect()
}

/// The assets that a file names, and where.
fn references(file: &Value) -> impl Iterator<Item = (FieldPath, AssetPath)> {
    let names = file.get("textures").and_then(Value::as_map).into_iter().flat_map(|textures| textures.keys());
    let places = names.flat_map(|name| [path_of(["textures", name]), path_of(["textures", name, "source"])]);
    places.chain([path_of(["shader"])]).filter_map(move |at| {
        let path = AssetPath::new(file.at(&at)?.as_str()?).ok()?;
        Some((at, path))
    })
}

/// `textures`, with each bare path made an object.
fn spelled_out(textures: &Value) -> Value {
    let mut textures = textures.clone();
    for texture in textures.as_map_mut().into_iter().flat_map(|textures| textures.values_mut()) {
        if matches!(texture, Value::Text(_) | Value::Null) {
            *texture = Value::map([("source", std::mem::take(texture))]);
        }
    }
    textures
}

/// Goes on past mistakes, so that all of them can be mended in one go.
struct Reading<'a> {
    parsed: &'a Parsed,
    errors: Errors,
}

impl Reading<'_> {
    fn material(&mut self, context: &mut Context) -> Result<Material> {
        let whole = &self.parsed.value;
        if let Some(format) = whole.get("format").and_then(Value::as_i64).filter(|&format| format > FORMAT) {
            return Err(Error::new(format!(
                "this material is in format {format}, and this engine reads {FORMAT}"
            ))
            .with_fix("use a newer Wigeon")
            .at(self.parsed.place(&path_of(["format"]))));
        }
        let mut file = MaterialFile::default();
        self.apply(&mut file, whole, &FieldPath::new());
        for (at, path) in references(whole) {
            if let Err(error) = context.resolve(&path) {
                let fix = error.fix().unwrap_or("check the path");
                self.refuse(&at, Error::new(error.cause()).with_fix(fix));
            }
        }
        let MaterialFile { shader, blend, two_sided, values, textures, .. } = file;
        let or_empty = |value: Value| if value.is_null() { Value::Map(Default::default()) } else { value };
        let (values, textures) = (or_empty(values), or_empty(spelled_out(&textures)));

        let Some(path) = shader.path() else {
            let mut standard = StandardMaterial { blend, two_sided, ..StandardMaterial::default() };
            self.apply(&mut standard.values, &values, &path_of(["values"]));
            self.apply(&mut standard.textures, &textures, &path_of(["textures"]));
            return Ok(standard.into());
        };
        if context.resolve(path).is_err() {
            return Ok(Material::default());
        }
        if !path.as_str().to_ascii_lowercase().ends_with(".wgsl") {
            let error = Error::new(format!("`{path}` is not a shader")).with_fix("name a `.wgsl` file here");
            self.refuse(&path_of(["shader"]), error);
            return Ok(Material::default());
        }
        let interface = interface_at(path, context)?;
        let mut block = vec![0; interface.value_bytes];
        self.pack(&interface.values, &values, &path_of(["values"]), &mut block);
        Ok(Material { shader, blend, two_sided, values: block, textures: self.slots(&interface, &textures) })
    }

    fn apply(&mut self, target: &mut dyn Reflect, value: &Value, at: &FieldPath) {
        let problems = reflect::apply(target, value, &NoLinks).err().into_iter().flatten();
        self.errors.extend(problems.map(|mut problem| {
            problem.path = at.join(&problem.path);
            self.parsed.locate(&FieldPath::new(), problem)
        }));
    }

    fn refuse(&mut self, at: &FieldPath, error: Error) {
        self.errors.push(error.about(at).at(self.parsed.place(at)));
    }

    fn expected(&mut self, at: &FieldPath, what: &str, found: &Value) {
        let error = Error::new(format!("the shader takes {what} here, but found {}", found.describe()));
        self.refuse(at, error.with_fix("change one to suit the other"));
    }

    fn unknown<'a>(
        &mut self,
        at: &FieldPath,
        what: &str,
        name: &str,
        known: impl Iterator<Item = &'a String>,
    ) {
        let error = Error::unknown(what, name, known.map(String::as_str));
        self.errors.push(error.at(self.parsed.place(&at.child(name))));
    }

    fn slots(&mut self, interface: &Interface, textures: &Value) -> Vec<TextureSlot> {
        let (at, known) = (path_of(["textures"]), &interface.textures);
        let mut slots = vec![TextureSlot::default(); known.iter().map(|it| it.1 + 1).max().unwrap_or(0)];
        if textures.as_map().is_none() {
            self.expected(&at, "an object", textures);
        }
        for (name, value) in textures.as_map().into_iter().flatten() {
            let Some(&(_, slot)) = known.iter().find(|it| it.0 == *name) else {
                self.unknown(&at, "texture", name, known.iter().map(|it| &it.0));
                continue;
            };
            let mut texture = OwnTexture::default();
            self.apply(&mut texture, value, &at.child(name.as_str()));
            slots[slot] = texture.into();
        }
        slots
    }

    /// Writes `value` at the start of `bytes`, as the GPU reads a `shape`.
    fn pack(&mut self, shape: &Shape, value: &Value, at: &FieldPath, bytes: &mut [u8]) {
        const FLOAT: Shape = Shape::Number(ScalarKind::Float);
        match (shape, value) {
            (Shape::Number(kind), _) => {
                let value = &value.as_bool().map_or_else(|| value.clone(), |flag| i32::from(flag).into());
                let (mut float, mut signed, mut unsigned) = (0.0_f32, 0_i32, 0_u32);
                match kind {
                    ScalarKind::Float => self.apply(&mut float, value, at),
                    ScalarKind::Sint => self.apply(&mut signed, value, at),
                    _ => self.apply(&mut unsigned, value, at),
                }
                bytes[..4].copy_from_slice(&(float.to_bits() | signed as u32 | unsigned).to_le_bytes());
            }
            (Shape::List { item, count: count @ 3..=4, stride: 4 }, Value::Text(_)) if **item == FLOAT => {
                let mut color = Color::default();
                self.apply(&mut color, value, at);
                bytes[..4 * count].copy_from_slice(&bytemuck::bytes_of(&color)[..4 * count]);
            }
            (Shape::List { item, count, stride }, Value::List(items)) if items.len() == *count => {
                for (index, value) in items.iter().enumerate() {
                    self.pack(item, value, &at.child(Step::Index(index)), &mut bytes[index * stride..]);
                }
            }
            (Shape::List { count, .. }, _) => self.expected(at, &format!("a list of {count}"), value),
            (Shape::Struct(fields), Value::Map(entries)) => {
                for (name, value) in entries {
                    match fields.iter().find(|field| field.0 == *name) {
                        Some((_, offset, shape)) => {
                            self.pack(shape, value, &at.child(name.as_str()), &mut bytes[*offset..]);
                        }
                        None => self.unknown(at, "value", name, fields.iter().map(|field| &field.0)),
                    }
                }
            }
            (Shape::Struct(_), _) => self.expected(at, "an object", value),
        }
    }
}
