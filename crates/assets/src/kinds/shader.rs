//! WGSL after preprocessing.
//!
//! Layout: the text, then a count of entry points, each a stage byte and a name.

use wigeon_core::Result;

use super::tag::{read_tag, write_tag};
use crate::layout::{Reader, Writer};
use crate::{Asset, AssetKind, Bytes, Cooked, LoadContext};

/// One WGSL module, with its defines applied and the game's includes in place.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Shader {
    /// Its text. A line such as `#include "engine/mesh.wgsl"` is carried out by the engine that draws with it.
    pub wgsl: String,
    /// Its entry points; the first of each stage is the one to use by default.
    pub entry_points: Vec<EntryPoint>,
}

/// A function at which a stage of a pipeline starts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EntryPoint {
    /// The stage it is written for.
    pub stage: ShaderStage,
    /// The function's name.
    pub name: String,
}

/// A programmable stage of a pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ShaderStage {
    /// `@vertex`
    Vertex,
    /// `@fragment`
    Fragment,
    /// `@compute`
    Compute,
}

impl ShaderStage {
    /// Every stage.
    pub const ALL: [Self; 3] = [Self::Vertex, Self::Fragment, Self::Compute];

    /// Its WGSL attribute, without the `@`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Vertex => "vertex",
            Self::Fragment => "fragment",
            Self::Compute => "compute",
        }
    }
}

impl Shader {
    /// WGSL that has not been through the cook: it is not checked, and lists no entry points.
    pub fn from_wgsl(wgsl: impl Into<String>) -> Self {
        Self { wgsl: wgsl.into(), entry_points: Vec::new() }
    }

    /// The name of the function to use for `stage`, if one is listed.
    #[doc(hidden)]
    pub fn entry_point(&self, stage: ShaderStage) -> Option<&str> {
        self.entry_points.iter().find(|entry| entry.stage == stage).map(|entry| entry.name.as_str())
    }

    /// The cooked form, which [`Asset::decode`] reads.
    pub fn encode(&self) -> Cooked {
        let mut writer = Writer::new();
        writer.str(&self.wgsl);
        writer.count(self.entry_points.len());
        for entry in &self.entry_points {
            write_tag(&mut writer, &ShaderStage::ALL, entry.stage);
            writer.str(&entry.name);
        }
        Cooked::new::<Self>(writer.finish())
    }
}

impl Asset for Shader {
    const KIND: AssetKind = AssetKind::new("shader");
    const VERSION: u32 = 1;

    fn decode(bytes: Bytes, _: &mut LoadContext) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        let mut shader = Self::from_wgsl(reader.str()?);
        for _ in 0..reader.count(size_of::<u8>() + size_of::<u32>())? {
            let stage = read_tag(&mut reader, &ShaderStage::ALL)?;
            shader.entry_points.push(EntryPoint { stage, name: reader.str()?.to_owned() });
        }
        reader.finish()?;
        Ok(shader)
    }
}
