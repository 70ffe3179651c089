//! From a camera's own picture to its target: bloom, anti-aliasing, a game's passes, and dithering.

use wgpu::BindingResource::{Sampler, TextureView};
use wgpu::LoadOp;
use wigeon_assets::Handle;
use wigeon_gpu::Gpu;
use wigeon_model::Material;

use crate::lens::{ViewId, Views};
use crate::materials::{PipelineCache, ShaderId};
use crate::pipelines::{bind, layout};
use crate::resources::{self, COLOR_FORMAT, DEPTH_FORMAT, DRAWN_AND_SAMPLED, PICTURE, PipelineDesc, SAMPLER};
use crate::spatial::Frame;
use crate::timing::Phase;
use crate::{AntiAliasing, PostProcess};

/// Bloom halves the picture until it is about this many pixels high, so its reach is the same at any size.
const SMALLEST_BLOOM: u32 = 12;
const CLEAR: LoadOp<wgpu::Color> = LoadOp::Clear(wgpu::Color::TRANSPARENT);

/// A picture that can be drawn to and then sampled.
struct Sheet {
    view: wgpu::TextureView,
    group: wgpu::BindGroup,
}

/// A camera's own pictures.
pub(crate) struct Sheets {
    pub(crate) size: [u32; 2],
    pub(crate) samples: u32,
    pub(crate) depth: wgpu::TextureView,
    multisampled: Option<wgpu::TextureView>,
    /// Stands in for a multisampled `depth`, which OpenGL cannot read.
    plain_depth: Option<wgpu::TextureView>,
    depth_group: wgpu::BindGroup,
    /// The scene, and a second picture for a game's passes to go back and forth with.
    pictures: Vec<Sheet>,
    bloom: Vec<Sheet>,
    /// Which picture is to be shown, and what remains to be done to it.
    result: (usize, Finish),
}

impl Sheets {
    pub(crate) fn attachment(&self, clear: wgpu::Color) -> wgpu::RenderPassColorAttachment<'_> {
        let (scene, load) = (&self.pictures[0].view, LoadOp::Clear(clear));
        let Some(view) = &self.multisampled else { return resources::attachment(scene, load) };
        let ops = wgpu::Operations { load, store: wgpu::StoreOp::Discard };
        wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: Some(scene), ops }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Finish {
    with_fxaa: bool,
    with_bloom: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Step {
    GatherGlow,
    Shrink,
    Grow,
    /// Onto a target of this format, or else to another picture.
    Finish(Finish, Option<wgpu::TextureFormat>),
    Own,
}

pub(crate) struct Post {
    gpu: Gpu,
    picture_layout: wgpu::BindGroupLayout,
    depth_layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    pipelines: PipelineCache<Step>,
}

impl Post {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let depths = resources::texture_binding(wgpu::TextureSampleType::Float { filterable: false });
        Self {
            gpu: gpu.clone(),
            picture_layout: layout(gpu, "picture", &[PICTURE, SAMPLER]),
            depth_layout: layout(gpu, "depth", &[depths]),
            sampler: gpu.device().create_sampler(&resources::bilinear()),
            pipelines: PipelineCache::new(
                "a pass's shader must include \"engine/screen.wgsl\" and bind only group 3",
            ),
        }
    }

    pub(crate) fn sheets(&self, size: [u32; 2], samples: u32) -> Sheets {
        let texture = |format, size, samples| {
            let usage = if samples > 1 { wgpu::TextureUsages::RENDER_ATTACHMENT } else { DRAWN_AND_SAMPLED };
            resources::texture(&self.gpu, "camera", format, size, samples, usage)
        };
        let depth = texture(DEPTH_FORMAT, size, samples);
        let readable = if samples > 1 { texture(COLOR_FORMAT, [1, 1], 1) } else { depth.clone() };
        Sheets {
            size,
            samples,
            depth,
            multisampled: (samples > 1).then(|| texture(COLOR_FORMAT, size, samples)),
            plain_depth: None,
            depth_group: bind(&self.gpu, &self.depth_layout, [TextureView(&readable)]),
            pictures: vec![self.sheet(size)],
            bloom: Vec::new(),
            result: Default::default(),
        }
    }

    /// Where depth must be drawn again for the camera's passes to read it, if anywhere.
    pub(crate) fn plain_depth<'a>(
        &self,
        sheets: &'a mut Sheets,
        effects: &PostProcess,
        frame: &mut Frame<'_>,
    ) -> Option<&'a wgpu::TextureView> {
        let reads_depth = |pass: &Handle<Material>| {
            let shader = frame.materials.get(pass.index()).map(|material| material.shader);
            shader.is_some_and(|it| frame.materials.shaders.reads_depth(it, &mut frame.quads.painter.reports))
        };
        (sheets.samples > 1 && effects.passes.iter().any(reads_depth)).then(|| {
            &*sheets.plain_depth.get_or_insert_with(|| {
                let depth =
                    resources::texture(&self.gpu, "depth", DEPTH_FORMAT, sheets.size, 1, DRAWN_AND_SAMPLED);
                sheets.depth_group = bind(&self.gpu, &self.depth_layout, [TextureView(&depth)]);
                depth
            })
        })
    }

    fn sheet(&self, size: [u32; 2]) -> Sheet {
        let view = resources::texture(&self.gpu, "picture", COLOR_FORMAT, size, 1, DRAWN_AND_SAMPLED);
        Sheet {
            group: bind(&self.gpu, &self.picture_layout, [TextureView(&view), Sampler(&self.sampler)]),
            view,
        }
    }

    /// Does all to the scene in `sheets` that comes before it is [shown](Self::show).
    pub(crate) fn run(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        sheets: &mut Sheets,
        effects: &PostProcess,
        view: (&Views, ViewId),
        frame: &mut Frame<'_>,
    ) {
        let finish = Finish {
            with_fxaa: effects.anti_aliasing == AntiAliasing::Fxaa,
            with_bloom: effects.bloom > 0.0,
        };
        sheets.result = (0, finish);
        if finish.with_bloom {
            frame.timer.turn_to(Phase::Bloom, frame.stats);
            self.bloom(encoder, sheets, view, frame);
        }
        if effects.passes.is_empty() {
            return;
        }
        frame.timer.turn_to(Phase::Passes, frame.stats);
        sheets.pictures.resize_with(2, || self.sheet(sheets.size));
        for material in [None].into_iter().chain(effects.passes.iter().map(Some)) {
            let (shader, step, group) =
                match material.map(|it| frame.materials.get(it.index()).filter(|_| !it.is_empty())) {
                    None => (ShaderId::FINISH, Step::Finish(finish, None), sheets.bloom_group().clone()),
                    Some(Some(it)) if it.shader != ShaderId::BROKEN => {
                        (it.shader, Step::Own, it.bind_group.clone())
                    }
                    Some(_) => continue,
                };
            let Some(pipeline) = self.pipeline(shader, step, view.0, frame) else { continue };
            let (from, to) = (sheets.result.0, 1 - sheets.result.0);
            let mut pass = frame.timer.pass(
                encoder,
                Some(resources::attachment(&sheets.pictures[to].view, CLEAR)),
                None,
            );
            cover(
                &mut pass,
                &pipeline,
                view,
                [&sheets.pictures[from].group, &sheets.depth_group, &group],
                frame,
            );
            sheets.result = (to, Finish::default());
        }
    }

    fn bloom(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        sheets: &mut Sheets,
        view: (&Views, ViewId),
        frame: &mut Frame<'_>,
    ) {
        if sheets.bloom.is_empty() {
            let levels = (sheets.size[1] / SMALLEST_BLOOM).max(2).ilog2();
            sheets
                .bloom
                .extend((1..=levels).map(|level| self.sheet(sheets.size.map(|side| (side >> level).max(1)))));
        }
        let down = sheets.bloom.windows(2).map(|pair| (Step::Shrink, &pair[0], &pair[1]));
        let up = sheets.bloom.windows(2).rev().map(|pair| (Step::Grow, &pair[1], &pair[0]));
        for (step, from, to) in
            [(Step::GatherGlow, &sheets.pictures[0], &sheets.bloom[0])].into_iter().chain(down).chain(up)
        {
            let Some(pipeline) = self.pipeline(ShaderId::BLOOM, step, view.0, frame) else { return };
            let load = if step == Step::Grow { LoadOp::Load } else { CLEAR };
            let mut pass = frame.timer.pass(encoder, Some(resources::attachment(&to.view, load)), None);
            cover(&mut pass, &pipeline, view, [&from.group], frame);
        }
    }

    /// Lays the result over the viewport of `pass`, whose target has `format`.
    pub(crate) fn show(
        &mut self,
        pass: &mut wgpu::RenderPass<'_>,
        format: wgpu::TextureFormat,
        sheets: &Sheets,
        view: (&Views, ViewId),
        frame: &mut Frame<'_>,
    ) {
        let (picture, finish) = sheets.result;
        if let Some(pipeline) =
            self.pipeline(ShaderId::FINISH, Step::Finish(finish, Some(format)), view.0, frame)
        {
            cover(
                pass,
                &pipeline,
                view,
                [&sheets.pictures[picture].group, &sheets.depth_group, sheets.bloom_group()],
                frame,
            );
        }
    }

    fn pipeline(
        &mut self,
        shader: ShaderId,
        step: Step,
        views: &Views,
        frame: &mut Frame<'_>,
    ) -> Option<wgpu::RenderPipeline> {
        let (picture, depth) = (&self.picture_layout, &self.depth_layout);
        let (mut format, mut blends, mut group_count, mut last_group) =
            (COLOR_FORMAT, step == Step::Grow, 2, picture);
        let constants: &[(&str, f64)] = match step {
            Step::GatherGlow => &[("STEP", 0.0)],
            Step::Shrink => &[("STEP", 1.0)],
            Step::Grow => &[("STEP", 2.0)],
            Step::Finish(Finish { with_fxaa, with_bloom }, target) => {
                (format, blends, group_count) = (target.unwrap_or(format), target.is_some(), 4);
                &[
                    ("WITH_FXAA", with_fxaa.into()),
                    ("WITH_BLOOM", with_bloom.into()),
                    ("WITH_DITHER", blends.into()),
                ]
            }
            Step::Own => {
                (group_count, last_group) = (4, &frame.materials.layout);
                &[]
            }
        };
        let blend = blends.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let desc = PipelineDesc {
            groups: &[&views.layout, picture, depth, last_group].map(Some)[..group_count],
            vertex: "screen_vertex",
            fragment: Some("screen_fragment"),
            constants,
            target: Some(wgpu::ColorTargetState { blend, ..format.into() }),
            ..PipelineDesc::default()
        };
        self.pipelines.get(
            (shader, step),
            &desc,
            &mut frame.materials.shaders,
            &mut frame.quads.painter.reports,
        )
    }
}

impl Sheets {
    /// With no bloom, something that the shader then ignores.
    fn bloom_group(&self) -> &wgpu::BindGroup {
        &self.bloom.first().unwrap_or(&self.pictures[self.result.0]).group
    }
}

/// Draws one triangle over the viewport. `groups` are bound from 1 on.
fn cover<const N: usize>(
    pass: &mut wgpu::RenderPass<'_>,
    pipeline: &wgpu::RenderPipeline,
    (views, view): (&Views, ViewId),
    groups: [&wgpu::BindGroup; N],
    frame: &mut Frame<'_>,
) {
    pass.set_pipeline(pipeline);
    views.bind(pass, view, frame.stats);
    (1..).zip(groups).for_each(|(index, group)| pass.set_bind_group(index, group, &[]));
    pass.draw(0..3, 0..1);
    frame.stats.state_changes += 1 + N as u32;
    frame.stats.draw_calls += 1;
    frame.stats.triangles += 1;
}
