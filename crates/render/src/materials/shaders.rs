//! Shader modules, and the pipelines made from them on demand. A shader that stops building keeps the
//! pipelines it had.

use std::hash::Hash;

use foldhash::HashMap;
use wigeon_assets::kinds::Shader;
use wigeon_assets::{AssetEvent, AssetPath, Assets, Change, Handle};
use wigeon_core::Error;
use wigeon_gpu::Gpu;

use crate::pipelines::compile;
use crate::reports::Reports;
use crate::resources::PipelineDesc;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum ShaderId {
    /// One of the engine's, by path. A game may have replaced it.
    Engine(&'static str),
    /// By handle index.
    Asset(u32),
}

impl ShaderId {
    pub(crate) const ENGINE: [&str; 6] = [
        "engine/standard.wgsl",
        "engine/broken.wgsl",
        "engine/sky.wgsl",
        "engine/bloom.wgsl",
        "engine/finish.wgsl",
        "engine/broken_sprite.wgsl",
    ];
    pub(crate) const STANDARD: Self = Self::Engine(Self::ENGINE[0]);
    pub(crate) const BROKEN: Self = Self::Engine(Self::ENGINE[1]);
    pub(crate) const SKY: Self = Self::Engine(Self::ENGINE[2]);
    pub(crate) const BLOOM: Self = Self::Engine(Self::ENGINE[3]);
    pub(crate) const FINISH: Self = Self::Engine(Self::ENGINE[4]);
    pub(crate) const BROKEN_SPRITE: Self = Self::Engine(Self::ENGINE[5]);
}

impl Default for ShaderId {
    fn default() -> Self {
        Self::STANDARD
    }
}

#[derive(Default)]
struct Entry {
    path: Option<AssetPath>,
    /// The last that compiled.
    module: Option<wgpu::ShaderModule>,
    is_compiled: bool,
    reads_depth: bool,
    /// The clock when this shader came, and when its module did.
    born: u64,
    version: u64,
}

pub(crate) struct Shaders {
    gpu: Gpu,
    assets: Assets,
    engine: Vec<(&'static str, Handle<Shader>)>,
    /// By handle index.
    entries: HashMap<u32, Entry>,
    clock: u64,
}

impl Shaders {
    pub(super) fn new(gpu: &Gpu, assets: &Assets) -> Self {
        Self {
            gpu: gpu.clone(),
            assets: assets.clone(),
            engine: Vec::new(),
            entries: HashMap::default(),
            clock: 0,
        }
    }

    pub(super) fn hear(&mut self, event: &AssetEvent) {
        if event.change == Change::Unloaded {
            self.entries.remove(&event.index);
            return;
        }
        let entry = self.entry(event.index);
        // One of the engine's is compiled as it loads, before the news of that.
        entry.is_compiled &= event.change == Change::Loaded && entry.version > entry.born;
        entry.path.clone_from(&event.path);
    }

    /// Whether a full-screen pass asks how far away things are.
    pub(crate) fn reads_depth(&mut self, id: ShaderId, reports: &mut Reports) -> bool {
        self.compiled(id, reports).reads_depth
    }

    fn entry(&mut self, index: u32) -> &mut Entry {
        self.clock += 1;
        self.entries.entry(index).or_insert(Entry {
            born: self.clock,
            version: self.clock,
            ..Entry::default()
        })
    }

    fn engine_handle(&mut self, path: &'static str) -> &Handle<Shader> {
        let known = self.engine.iter().position(|known| known.0 == path).unwrap_or_else(|| {
            let handle = self.assets.request(path);
            // The store reports a failure, and loads it again when it is mended.
            _ = self.assets.wait(&handle);
            self.entry(handle.index()).path = handle.path().cloned();
            self.engine.push((path, handle));
            self.engine.len() - 1
        });
        &self.engine[known].1
    }

    fn compiled(&mut self, id: ShaderId, reports: &mut Reports) -> &Entry {
        let index = match id {
            ShaderId::Engine(path) => self.engine_handle(path).index(),
            ShaderId::Asset(index) => index,
        };
        if !std::mem::replace(&mut self.entry(index).is_compiled, true) {
            let (gpu, shader, version) =
                (self.gpu.clone(), self.assets.get_at::<Shader>(index), self.clock + 1);
            let entry = self.entry(index);
            match shader.map(|shader| compile(&gpu, &shader.wgsl).map(|module| (module, shader))) {
                Some(Ok((module, shader))) => {
                    (entry.module, entry.version) = (Some(module), version);
                    // Once is where `engine/screen.wgsl` defines it.
                    entry.reads_depth = wigeon_shaders::link(&shader.wgsl).matches("distance_at").count() > 1;
                }
                Some(Err(error)) => reports.report(error.in_file(entry.name())),
                None => {}
            }
            if let (None, ShaderId::Engine(path)) = (&entry.module, id) {
                entry.module = wigeon_shaders::source(path).and_then(|wgsl| compile(&gpu, wgsl).ok());
            }
        }
        &self.entries[&index]
    }
}

impl Entry {
    fn name(&self) -> &str {
        self.path.as_ref().map_or("a shader made in code", AssetPath::as_str)
    }
}

/// The pipelines of one use, such as meshes, by shader and by whatever else tells them apart.
pub(crate) struct PipelineCache<Variant> {
    /// What to tell the author of a shader that does not suit this use.
    fix: &'static str,
    /// With the version of the module that was last tried.
    made: HashMap<(ShaderId, Variant), (u64, Option<wgpu::RenderPipeline>)>,
}

impl<Variant: Eq + Hash> PipelineCache<Variant> {
    pub(crate) fn new(fix: &'static str) -> Self {
        Self { fix, made: HashMap::default() }
    }

    /// `None` if the shader has never built as this variant. `desc` must follow from `key` alone.
    pub(crate) fn get(
        &mut self,
        key: (ShaderId, Variant),
        desc: &PipelineDesc<'_>,
        shaders: &mut Shaders,
        reports: &mut Reports,
    ) -> Option<wgpu::RenderPipeline> {
        let gpu = shaders.gpu.clone();
        let entry = shaders.compiled(key.0, reports);
        let (tried, pipeline) = self.made.entry(key).or_default();
        if *tried != entry.version {
            // What another shader with the same handle index left.
            pipeline.take_if(|_| *tried < entry.born);
            *tried = entry.version;
            match gpu.catch(|device| entry.module.as_ref().map(|module| desc.build(device, module))) {
                Ok(built) => *pipeline = built,
                Err(error) => reports.report(plainly(error).in_file(entry.name()).with_fix(self.fix)),
            }
        }
        pipeline.clone()
    }
}

/// A shader for meshes on a sprite, or the like, lacks entry points that its author has never heard of.
fn plainly(error: Error) -> Error {
    match error.cause().contains("Unable to find entry point") {
        true => Error::new("this shader was written for another use"),
        false => error,
    }
}
