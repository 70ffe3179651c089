//! The sky: its panorama, the light that the cook made of it, and drawing it behind everything.

use foldhash::HashMap;
use wigeon_assets::kinds::{Texture, TextureFilter, TextureWrap};
use wigeon_assets::{AssetEvent, Change, Handle};
use wigeon_core::Error;
use wigeon_model::{BlendMode, TextureSlot};

use super::Features;
use crate::images::Map;
use crate::materials::{Materials, PipelineCache, ShaderId};
use crate::paint::Painter;
use crate::reports::Reports;
use crate::resources::{COLOR_FORMAT, PipelineDesc};

pub(super) struct Skies {
    /// By the handle index of its panorama.
    lights: HashMap<u32, Handle<Texture>>,
    pipelines: PipelineCache<(u32, Features)>,
}

impl Skies {
    pub(super) fn new() -> Self {
        Self {
            lights: HashMap::default(),
            pipelines: PipelineCache::new("keep the entry points of the engine's own"),
        }
    }

    pub(super) fn hear(&mut self, event: &AssetEvent) {
        if event.change == Change::Unloaded {
            self.lights.remove(&event.index);
        }
    }

    /// The light of `panorama`, and the panorama itself if it `is_shown`. Neither is filled until it has arrived.
    pub(super) fn maps(
        &mut self,
        panorama: &Handle<Texture>,
        is_shown: bool,
        materials: &mut Materials,
        painter: &mut Painter,
    ) -> [Map; 2] {
        let assets = painter.assets.clone();
        let is_loaded = assets.get(panorama).is_some();
        let light = panorama.path().filter(|_| is_loaded).map(|path| {
            let light = self.lights.entry(panorama.index()).or_insert_with(|| {
                // It is small, and waiting spares the scene a frame in the wrong light.
                let light = assets.request(format!("{path}#light"));
                if assets.wait(&light).is_err() {
                    let error = Error::new("this sky was cooked without its light").in_file(path);
                    painter.reports.report(error.with_fix("set `sky` to true in its .meta file"));
                }
                light
            });
            light.clone()
        });
        painter.textures.leave_out(panorama.index());
        let light = light.filter(|light| assets.get(light).is_some());
        [light, (is_shown && is_loaded).then(|| panorama.clone())].map(|texture| {
            let (filter, wrap) = (Some(TextureFilter::Linear), [TextureWrap::Repeat, TextureWrap::Clamp]);
            let slot = TextureSlot { filter, wrap, ..texture.unwrap_or_default().into() };
            materials.maps.find(&slot, BlendMode::Opaque, painter)
        })
    }

    /// `groups` are the layouts of the view and of the lighting.
    pub(super) fn pipeline(
        &mut self,
        [view, lighting]: [&wgpu::BindGroupLayout; 2],
        samples: u32,
        features: Features,
        materials: &mut Materials,
        reports: &mut Reports,
    ) -> Option<wgpu::RenderPipeline> {
        let features = Features { sky_map: features.sky_map, ..Features::default() };
        let desc = PipelineDesc {
            groups: &[Some(view), None, Some(lighting)],
            vertex: "sky_vertex",
            fragment: Some("sky_fragment"),
            constants: &features.constants(),
            writes_depth: Some(false),
            samples,
            target: Some(COLOR_FORMAT.into()),
            ..PipelineDesc::default()
        };
        self.pipelines.get((ShaderId::SKY, (samples, features)), &desc, &mut materials.shaders, reports)
    }
}
