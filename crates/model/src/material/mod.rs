//! Materials: a shader, the bytes of its uniform block, and textures at fixed bindings.
//!
//! Names are gone by the time a game sees one: the cook has turned them into offsets and slots.
//!
//! Layout: the shader's path, a byte each of blend mode and sidedness, the block, then a count of slots,
//! each a path and four bytes of colour space and sampler.

mod standard;

use bytemuck::Pod;
use wigeon_assets::kinds::{ColorSpace, Shader, Texture, TextureFilter, TextureWrap};
use wigeon_assets::layout::{Reader, Writer, damaged};
use wigeon_assets::{AnyHandle, Asset, AssetKind, AssetPath, Bytes, Cooked, Handle, LoadContext};
use wigeon_core::{Reflect, Result};

pub use self::standard::{Channel, StandardMaterial, StandardTextures, StandardValues, TextureMap};

/// How a surface meets what lies behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect)]
pub enum BlendMode {
    /// Hides it. Alpha is ignored.
    #[default]
    Opaque,
    /// Hides it, but has holes where alpha is low.
    Cutout,
    /// Covers it by its alpha. Drawn back to front, and casts no shadow.
    Blend,
    /// Adds its light, scaled by its alpha. Casts no shadow.
    Add,
}

impl BlendMode {
    /// Whether what lies behind shows through, and so must be drawn first.
    pub fn is_translucent(self) -> bool {
        matches!(self, Self::Blend | Self::Add)
    }
}

/// One texture of a [`Material`], and how it is sampled.
#[derive(Clone, Debug, PartialEq)]
pub struct TextureSlot {
    /// With none, the slot samples as white.
    pub texture: Handle<Texture>,
    /// What the shader takes the texels for. Default: whatever the texture says.
    pub color_space: Option<ColorSpace>,
    /// Default: the texture's own.
    pub filter: Option<TextureFilter>,
    /// Beyond the sides, and beyond the top and bottom. Default: repeat.
    pub wrap: [TextureWrap; 2],
}

impl Default for TextureSlot {
    fn default() -> Self {
        Handle::default().into()
    }
}

impl From<Handle<Texture>> for TextureSlot {
    fn from(texture: Handle<Texture>) -> Self {
        Self { texture, color_space: None, filter: None, wrap: [TextureWrap::Repeat; 2] }
    }
}

/// What a mesh, a sprite or a full-screen pass is drawn with. The default is a matte white
/// [`StandardMaterial`].
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// With none, the standard shader.
    pub shader: Handle<Shader>,
    /// How it meets what lies behind it.
    pub blend: BlendMode,
    /// Whether the backs of triangles are drawn too.
    pub two_sided: bool,
    /// The uniform at binding 0: at most [`MAX_VALUE_BYTES`](Self::MAX_VALUE_BYTES). What it leaves out is zero.
    pub values: Vec<u8>,
    /// Slot `n` is the texture at binding `2n + 1` and the sampler at `2n + 2`. At most
    /// [`MAX_TEXTURES`](Self::MAX_TEXTURES).
    pub textures: Vec<TextureSlot>,
}

impl Default for Material {
    fn default() -> Self {
        StandardMaterial::default().into()
    }
}

impl Material {
    /// The bind group in which every shader finds its material.
    pub const GROUP: u32 = 3;
    /// The size of the largest uniform block.
    pub const MAX_VALUE_BYTES: usize = 1024;
    /// The most texture slots. OpenGL promises 16 textures, and the engine needs the rest.
    pub const MAX_TEXTURES: usize = 7;

    /// An opaque material of a game's own shader. `values` must be laid out as the shader's uniform is.
    pub fn new(shader: Handle<Shader>, values: &impl Pod) -> Self {
        let values = bytemuck::bytes_of(values).to_vec();
        Self { shader, blend: BlendMode::Opaque, two_sided: false, values, textures: Vec::new() }
    }

    /// Fills the next slot.
    #[must_use]
    pub fn with_texture(mut self, texture: impl Into<TextureSlot>) -> Self {
        self.textures.push(texture.into());
        self
    }

    /// The cooked form, which [`Asset::decode`] reads. It names its shader and textures by path.
    pub fn encode(&self) -> Cooked {
        let mut writer = Writer::new();
        write_path(&mut writer, &self.shader);
        write_choice(&mut writer, &BLEND_MODES, self.blend);
        writer.bool(self.two_sided);
        writer.bytes(&self.values);
        writer.count(self.textures.len());
        for slot in &self.textures {
            write_path(&mut writer, &slot.texture);
            write_choice(&mut writer, &COLOR_SPACES, slot.color_space);
            write_choice(&mut writer, &FILTERS, slot.filter);
            slot.wrap.into_iter().for_each(|wrap| write_choice(&mut writer, &WRAPS, wrap));
        }
        Cooked::new::<Self>(writer.finish())
    }
}

impl Asset for Material {
    const KIND: AssetKind = AssetKind::new("material");
    const VERSION: u32 = 1;

    fn decode(bytes: Bytes, context: &mut LoadContext) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        let shader = read_path(&mut reader, context)?;
        let (blend, two_sided) = (read_choice(&mut reader, &BLEND_MODES)?, reader.bool()?);
        let (values, slots) = (reader.bytes()?, reader.count(size_of::<u32>())?);
        if values.len() > Self::MAX_VALUE_BYTES || slots > Self::MAX_TEXTURES {
            return Err(damaged("it has more values or textures than a material may"));
        }
        let read_slot = |_| {
            Ok(TextureSlot {
                texture: read_path(&mut reader, context)?,
                color_space: read_choice(&mut reader, &COLOR_SPACES)?,
                filter: read_choice(&mut reader, &FILTERS)?,
                wrap: [read_choice(&mut reader, &WRAPS)?, read_choice(&mut reader, &WRAPS)?],
            })
        };
        let textures = (0..slots).map(read_slot).collect::<Result<_>>()?;
        reader.finish()?;
        Ok(Self { shader, blend, two_sided, values: values.to_vec(), textures })
    }
}

const BLEND_MODES: [BlendMode; 4] = [BlendMode::Opaque, BlendMode::Cutout, BlendMode::Blend, BlendMode::Add];
const COLOR_SPACES: [Option<ColorSpace>; 3] = [None, Some(ColorSpace::Srgb), Some(ColorSpace::Linear)];
const FILTERS: [Option<TextureFilter>; 3] = [None, Some(TextureFilter::Linear), Some(TextureFilter::Nearest)];
const WRAPS: [TextureWrap; 3] = [TextureWrap::Clamp, TextureWrap::Repeat, TextureWrap::Mirror];

fn write_choice<T: PartialEq>(writer: &mut Writer, choices: &[T], chosen: T) {
    writer.u8(choices.iter().position(|choice| *choice == chosen).expect("every choice is listed") as u8);
}

fn read_choice<T: Copy>(reader: &mut Reader, choices: &[T]) -> Result<T> {
    choices.get(usize::from(reader.u8()?)).copied().ok_or_else(|| damaged("a setting is out of range"))
}

pub(crate) fn write_path(writer: &mut Writer, handle: &AnyHandle) {
    writer.str(handle.path().map_or("", AssetPath::as_str));
}

pub(crate) fn read_path<T: Asset>(reader: &mut Reader, context: &LoadContext) -> Result<Handle<T>> {
    match reader.str()? {
        "" => Ok(Handle::default()),
        path => Ok(context.request(&AssetPath::new(path)?)),
    }
}
