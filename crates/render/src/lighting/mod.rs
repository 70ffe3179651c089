//! What lights a camera's view: the sun and its cascades, clustered lamps and their shadows, and the sky.

mod clusters;
mod lamps;
mod shadows;
mod sky;

use wigeon_assets::AssetEvent;
use wigeon_core::Color;
use wigeon_core::math::{UVec2, Vec3, Vec4};
use wigeon_gpu::Gpu;
use wigeon_scene::World;

use self::clusters::Clusters;
use self::lamps::Lamp;
pub(crate) use self::shadows::Tile;
use self::shadows::{MOST_LAMP_MAPS, ShadowMap, cascades};
use self::sky::Skies;
use crate::Environment;
use crate::images::Map;
use crate::lens::{Lens, LightUniform};
use crate::materials::Materials;
use crate::meshes::Planes;
use crate::paint::Painter;
use crate::pipelines::{Bindings, bind, layout};
use crate::reports::Reports;
use crate::resources::{self, DEPTH_FORMAT, DEPTH_TEST, DRAWN_AND_SAMPLED, PICTURE, SAMPLER, TABLE};
use crate::stream::{Mirror, Uploader};

/// The most lamps that one camera sees. The nearest are kept.
const MOST_LAMPS: usize = 1024;

/// The parts of the lighting that a pipeline is built with.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Features {
    sun_shadows: bool,
    lamps: bool,
    lamp_shadows: bool,
    sky_map: bool,
}

impl Features {
    pub(crate) fn constants(self) -> [(&'static str, f64); 4] {
        [
            ("WITH_SUN_SHADOWS", self.sun_shadows.into()),
            ("WITH_LAMPS", self.lamps.into()),
            ("WITH_LAMP_SHADOWS", self.lamp_shadows.into()),
            ("WITH_SKY_MAP", self.sky_map.into()),
        ]
    }
}

/// What one camera's lighting keeps from frame to frame.
#[derive(Default)]
pub(crate) struct CameraLight {
    pub(crate) atlas: Option<wgpu::TextureView>,
    /// The sky's light and its panorama, and the bind group of each.
    skies: Option<[Map; 2]>,
    bindings: [Bindings<[wgpu::TextureView; 4]>; 2],
}

impl CameraLight {
    pub(crate) fn for_meshes(&self) -> Option<&wgpu::BindGroup> {
        self.bindings[0].get()
    }

    pub(crate) fn for_sky(&self) -> Option<&wgpu::BindGroup> {
        self.bindings[1].get()
    }
}

pub(crate) struct Lighting {
    gpu: Gpu,
    pub(crate) layout: wgpu::BindGroupLayout,
    /// All that has been needed so far, so that a flickering lamp builds no pipeline twice.
    pub(crate) features: Features,
    /// Those of the camera that was planned last.
    pub(crate) shadow_maps: Vec<ShadowMap>,
    has_lights: bool,
    sun: Option<Lamp>,
    lamps: Vec<Lamp>,
    seen_lamps: Vec<Lamp>,
    table: Vec<Vec4>,
    clusters: Clusters,
    sent_table: Mirror<Vec4>,
    sent_clusters: Mirror<u32>,
    skies: Skies,
    no_atlas: wgpu::TextureView,
    comparison: wgpu::Sampler,
}

impl Lighting {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let depths = resources::texture_binding(wgpu::TextureSampleType::Depth);
        let comparison = (depths.0, wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison));
        let bindings = [TABLE, TABLE, depths, comparison, PICTURE, SAMPLER];
        // Hardware skips a branch that no pixel takes, and so is better off never building a pipeline in mid-game.
        let all = !gpu.is_software();
        Self {
            gpu: gpu.clone(),
            layout: layout(gpu, "lighting", &bindings.map(|(_, ty)| (wgpu::ShaderStages::FRAGMENT, ty))),
            features: Features { sun_shadows: all, lamps: all, lamp_shadows: all, sky_map: all },
            shadow_maps: Vec::new(),
            has_lights: false,
            sun: None,
            lamps: Vec::new(),
            seen_lamps: Vec::new(),
            table: Vec::new(),
            clusters: Clusters::default(),
            sent_table: Mirror::new(gpu, "lights", wgpu::TextureFormat::Rgba32Uint),
            sent_clusters: Mirror::new(gpu, "clusters", wgpu::TextureFormat::R32Uint),
            skies: Skies::new(),
            no_atlas: resources::texture(gpu, "no shadows", DEPTH_FORMAT, [1, 1], 1, DRAWN_AND_SAMPLED),
            comparison: gpu.device().create_sampler(&wgpu::SamplerDescriptor {
                compare: Some(DEPTH_TEST),
                ..resources::bilinear()
            }),
        }
    }

    pub(crate) fn hear(&mut self, event: &AssetEvent) {
        self.skies.hear(event);
    }

    /// Starts a frame.
    pub(crate) fn follow(&mut self, world: &World, blend: f32) {
        self.table.clear();
        self.clusters.table.clear();
        self.has_lights = Lamp::gather(world, blend, &mut self.lamps);
        self.sun = Lamp::take_sun(&mut self.lamps);
    }

    /// Finds the sky's maps for a camera, and gives the part of its uniform that needs no lights.
    pub(crate) fn plan_sky(
        &mut self,
        camera: &mut CameraLight,
        environment: &Environment,
        materials: &mut Materials,
        painter: &mut Painter,
    ) -> LightUniform {
        let maps =
            camera.skies.insert(self.skies.maps(&environment.sky, environment.show_sky, materials, painter));
        self.features.sky_map |= !environment.sky.is_empty();
        LightUniform {
            zenith: rgb(environment.sky_color),
            horizon: rgb(environment.horizon_color),
            ground: rgb(environment.ground_color),
            ambient: environment.ambient,
            sky_intensity: environment.sky_intensity,
            sky_maps: u32::from(maps[0].is_filled) | u32::from(maps[1].is_filled) << 1,
            sky_turn: (environment.sky_rotation / 360.0).fract(),
            fog_color: rgb(environment.fog_color),
            fog_density: environment.fog_density.max(0.0),
            fog_start: environment.fog_start,
            to_sun: self.sun.map_or(Vec3::Y, |sun| -sun.direction),
            sun_color: self.sun.map_or(Vec3::ZERO, |sun| sun.color()),
            ..LightUniform::default()
        }
    }

    /// Gives a world that has no lights one over the camera's left shoulder.
    pub(crate) fn lend_light(&self, lens: &Lens, uniform: &mut LightUniform) {
        if !self.has_lights {
            uniform.to_sun = -(lens.right * 0.4 + lens.down * 0.65 + lens.eye.forward * 0.65).normalize();
            uniform.sun_color = Vec3::splat(0.8);
        }
    }

    /// Plans a camera's lamps and [`shadow_maps`](Self::shadow_maps). `focus` is the depth of what it sees.
    pub(crate) fn plan_lights(
        &mut self,
        camera: &mut CameraLight,
        lens: &Lens,
        focus: f32,
        environment: &Environment,
        uniform: &mut LightUniform,
    ) {
        let (planes, eye) = (Planes::of(&lens.clip_from_world), lens.eye.position);
        self.seen_lamps.clear();
        self.seen_lamps
            .extend(self.lamps.iter().filter(|lamp| lamp.bounds().is_none_or(|sphere| planes.touch(sphere))));
        self.seen_lamps.sort_unstable_by_key(|lamp| (lamp.remoteness(eye).to_bits(), lamp.age));
        self.seen_lamps.truncate(MOST_LAMPS);
        let fitting =
            |sum: usize, lamp: &Lamp| Some(sum + lamp.shadow_map_count()).filter(|&it| it <= MOST_LAMP_MAPS);
        let lamp_maps = self.seen_lamps.iter().fold(0, |sum, lamp| fitting(sum, lamp).unwrap_or(sum));
        let sun = self.sun.filter(|sun| sun.casts_shadows() && environment.shadow_distance > 0.0);
        self.features.sun_shadows |= sun.is_some();
        self.features.lamps |= !self.lamps.is_empty();
        self.features.lamp_shadows |= self.lamps.iter().any(|lamp| lamp.shadow_map_count() > 0);

        let side = 2 * environment.shadow_size.clamp(128, 4096).min(self.gpu.max_texture_size() / 4);
        let atlas =
            self.fit_atlas(camera, side, u32::from(sun.is_some()) + u32::from(lamp_maps > 0)).as_vec2();
        uniform.shadow_texel = atlas.recip();
        self.shadow_maps.clear();
        if sun.is_some() {
            (uniform.cascades, uniform.first_cascade) =
                (cascades(lens, environment.shadow_distance, focus), self.table.len() as u32);
            for (index, &sphere) in uniform.cascades.iter().enumerate().filter(|(_, sphere)| sphere.w > 0.0) {
                let map = ShadowMap::of_sun(
                    sphere,
                    uniform.to_sun,
                    Tile { corner: UVec2::ZERO, side }.part(index, 4),
                );
                self.table.extend(map.texels(atlas));
                self.shadow_maps.push(map);
            }
            uniform.cascade_count = self.shadow_maps.len() as u32;
        }

        let (square, first_lamp) =
            (Tile { corner: UVec2::X * side * u32::from(sun.is_some()), side }, self.table.len());
        self.table.resize(first_lamp + 3 * self.seen_lamps.len(), Vec4::ZERO);
        let mut used = 0;
        for (lamp, at) in self.seen_lamps.iter().zip((first_lamp..).step_by(3)) {
            let (end, first_map) = (fitting(used, lamp).unwrap_or(used), self.table.len());
            self.table[at..at + 3].copy_from_slice(&lamp.texels((end > used).then_some(first_map)));
            for (face, index) in (std::mem::replace(&mut used, end)..end).enumerate() {
                let map = lamp.shadow_map(face, square.part(index, lamp_maps));
                self.table.extend(map.texels(atlas));
                self.shadow_maps.push(map);
            }
        }
        if !self.seen_lamps.is_empty() {
            (uniform.light_count, uniform.first_cluster) =
                (self.seen_lamps.len() as u32, self.clusters.table.len() as u32);
            let places = (first_lamp as u32..).step_by(3);
            uniform.slicing = self.clusters.add(lens, places.zip(self.seen_lamps.iter().map(Lamp::bounds)));
        }
    }

    /// Gives the camera an atlas of at least `squares` squares, and returns its size.
    fn fit_atlas(&self, camera: &mut CameraLight, side: u32, squares: u32) -> UVec2 {
        let size = |atlas: &Option<_>| {
            atlas.as_ref().map_or(UVec2::ONE, |atlas| resources::size_of_view(atlas).into())
        };
        if squares > 0 && (size(&camera.atlas).y != side || size(&camera.atlas).x < squares * side) {
            camera.atlas = Some(resources::texture(
                &self.gpu,
                "shadows",
                DEPTH_FORMAT,
                [squares * side, side],
                1,
                DRAWN_AND_SAMPLED,
            ));
        }
        size(&camera.atlas)
    }

    /// Sends the tables of all cameras, and binds them for each.
    pub(crate) fn flush<'a>(
        &mut self,
        cameras: impl Iterator<Item = &'a mut CameraLight>,
        uploader: &mut Uploader,
        encoder: &mut wgpu::CommandEncoder,
    ) {
        use wgpu::BindingResource::{Sampler, TextureView};
        self.sent_table.assign(&self.table, |&texel| texel);
        self.sent_clusters.assign(&self.clusters.table, |&entry| entry);
        self.sent_table.flush(uploader, encoder);
        self.sent_clusters.flush(uploader, encoder);
        for CameraLight { atlas, skies, bindings } in cameras {
            for (sky, bindings) in skies.iter().flatten().zip(bindings) {
                let views = [
                    self.sent_table.view(),
                    self.sent_clusters.view(),
                    atlas.as_ref().unwrap_or(&self.no_atlas),
                    &sky.view,
                ];
                bindings.refresh(views.map(Clone::clone), |views| {
                    let [table, clusters, atlas, map] = views.each_ref().map(TextureView);
                    bind(
                        &self.gpu,
                        &self.layout,
                        [table, clusters, atlas, Sampler(&self.comparison), map, Sampler(&sky.sampler)],
                    )
                });
            }
        }
    }

    pub(crate) fn sky_pipeline(
        &mut self,
        view: &wgpu::BindGroupLayout,
        samples: u32,
        materials: &mut Materials,
        reports: &mut Reports,
    ) -> Option<wgpu::RenderPipeline> {
        self.skies.pipeline([view, &self.layout], samples, self.features, materials, reports)
    }
}

fn rgb(color: Color) -> Vec3 {
    Vec3::new(color.r, color.g, color.b)
}
