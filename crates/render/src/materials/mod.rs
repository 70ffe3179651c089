//! Materials on the GPU: each one bind group, of one layout, whatever draws with it.
//!
//! They come and go with the asset store's. One is usable once all its textures have arrived, and after a
//! reload the old version stays until then.

mod shaders;

use std::sync::Arc;

use wigeon_assets::kinds::{Shader, Texture};
use wigeon_assets::{AnyHandle, Asset, AssetEvent, Assets, Change, Handle};
use wigeon_core::Result;
use wigeon_gpu::Gpu;
use wigeon_model::{BlendMode, Material, TextureSlot};

pub(crate) use self::shaders::{PipelineCache, ShaderId, Shaders};
use crate::images::Maps;
use crate::paint::Painter;
use crate::pipelines::{UNIFORM, bind, layout};
use crate::resources::{PICTURE, SAMPLER, buffer};

const BINDINGS: usize = 1 + 2 * Material::MAX_TEXTURES;

/// A material that can be drawn with.
pub(crate) struct GpuMaterial {
    pub(crate) shader: ShaderId,
    pub(crate) blend: BlendMode,
    pub(crate) two_sided: bool,
    /// A bit for each slot that holds a texture.
    pub(crate) filled_slots: u8,
    pub(crate) bind_group: wgpu::BindGroup,
}

struct Entry {
    source: Arc<Material>,
    is_missing: bool,
    ready: Option<GpuMaterial>,
}

pub(crate) struct Materials {
    gpu: Gpu,
    pub(crate) layout: wgpu::BindGroupLayout,
    pub(crate) shaders: Shaders,
    pub(crate) maps: Maps,
    /// By handle index. That of an empty handle has the default, and that of a detached one the placeholder.
    entries: Vec<Option<Entry>>,
    /// The entries that must be bound again.
    stale: Vec<u32>,
    /// Goes up whenever [`get`](Self::get) may answer otherwise than before.
    pub(crate) version: u64,
}

impl Materials {
    pub(crate) fn new(gpu: &Gpu, assets: &Assets) -> Result<Self> {
        assets.register::<Material>();
        let bindings: [_; BINDINGS] =
            std::array::from_fn(|at| if at == 0 { UNIFORM } else { [SAMPLER, PICTURE][at % 2] });
        let mut materials = Self {
            gpu: gpu.clone(),
            layout: layout(gpu, "material", &bindings),
            shaders: Shaders::new(gpu, assets),
            maps: Maps::new(gpu)?,
            entries: Vec::new(),
            stale: Vec::new(),
            version: 0,
        };
        materials.set(AnyHandle::EMPTY_INDEX, Some(Arc::default()));
        materials.set(AnyHandle::DETACHED_INDEX, None);
        Ok(materials)
    }

    /// The material with this handle index, unless it is still on its way.
    #[inline]
    pub(crate) fn get(&self, index: u32) -> Option<&GpuMaterial> {
        self.entries.get(index as usize)?.as_ref()?.ready.as_ref()
    }

    /// How many materials are waiting for their textures.
    pub(crate) fn waiting(&self) -> usize {
        self.stale.iter().filter(|&&index| index > AnyHandle::DETACHED_INDEX).count()
    }

    pub(crate) fn hear(&mut self, event: &AssetEvent, assets: &Assets) {
        if event.kind == Shader::KIND {
            self.shaders.hear(event);
        } else if event.kind == Texture::KIND {
            self.maps.hear(event);
            self.rebind_users_of(event.index);
        } else if event.kind == Material::KIND && event.change == Change::Unloaded {
            self.entries.get_mut(event.index as usize).and_then(Option::take);
            self.stale.retain(|&index| index != event.index);
            self.version += 1;
        } else if event.kind == Material::KIND {
            self.set(event.index, assets.get_at(event.index));
        }
    }

    /// Has `texture` show `view`, or with `None` its own picture again.
    pub(crate) fn show_target(&mut self, texture: &Handle<Texture>, view: Option<&wgpu::TextureView>) {
        self.maps.show_target(texture.index(), view);
        self.rebind_users_of(texture.index());
    }

    fn set(&mut self, index: u32, source: Option<Arc<Material>>) {
        self.entries.resize_with(self.entries.len().max(index as usize + 1), || None);
        let entry = &mut self.entries[index as usize];
        let ready = entry.take().and_then(|old| old.ready);
        *entry = Some(Entry { is_missing: source.is_none(), source: source.unwrap_or_default(), ready });
        self.stale.push(index);
    }

    fn rebind_users_of(&mut self, texture: u32) {
        let uses = |entry: &Entry| entry.source.textures.iter().any(|slot| slot.texture.index() == texture);
        let users = self.entries.iter().zip(0..).filter(|(entry, _)| entry.as_ref().is_some_and(uses));
        self.stale.extend(users.map(|(_, index)| index));
    }

    /// Starts a frame: binds what can be bound, within about `budget` bytes of textures.
    pub(crate) fn update(&mut self, budget: usize, painter: &mut Painter) {
        self.maps.begin_frame(budget);
        let mut stale = std::mem::take(&mut self.stale);
        stale.sort_unstable();
        stale.dedup();
        stale.retain(|&index| self.bind(index, painter).is_none());
        self.stale = stale;
    }

    fn bind(&mut self, index: u32, painter: &mut Painter) -> Option<()> {
        let entry = self.entries[index as usize].as_mut()?;
        let (source, empty) = (&entry.source, TextureSlot::default());
        let maps: [_; Material::MAX_TEXTURES] = std::array::from_fn(|slot| {
            self.maps.find(source.textures.get(slot).unwrap_or(&empty), source.blend, painter)
        });
        if maps.iter().any(|map| map.is_coming) {
            return None;
        }
        // Always the largest block, so that a material fits its shader even while only one of them has reloaded.
        let mut block = [0; Material::MAX_VALUE_BYTES];
        block.iter_mut().zip(&source.values).for_each(|(byte, value)| *byte = *value);
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let values = buffer(&self.gpu, "material", usage, block.len() as u64);
        self.gpu.queue().write_buffer(&values, 0, &block);

        let resources: [_; BINDINGS] = std::array::from_fn(|at| match at {
            0 => values.as_entire_binding(),
            _ if at % 2 == 1 => wgpu::BindingResource::TextureView(&maps[at / 2].view),
            _ => wgpu::BindingResource::Sampler(&maps[at / 2 - 1].sampler),
        });
        let shader = match source.shader.index() {
            _ if entry.is_missing => ShaderId::BROKEN,
            AnyHandle::EMPTY_INDEX => ShaderId::STANDARD,
            index => ShaderId::Asset(index),
        };
        entry.ready = Some(GpuMaterial {
            shader,
            blend: source.blend,
            two_sided: source.two_sided,
            filled_slots: maps.iter().rev().fold(0, |bits, map| bits << 1 | u8::from(map.is_filled)),
            bind_group: bind(&self.gpu, &self.layout, resources),
        });
        self.version += 1;
        Some(())
    }
}
