//! The pipelines that meshes are drawn with. Each variant is a few overrides of one shader.

use wigeon_assets::AnyHandle;
use wigeon_gpu::Gpu;
use wigeon_model::{BlendMode, Vertex};

use crate::lighting::Features;
use crate::materials::{GpuMaterial, Materials, PipelineCache, ShaderId};
use crate::pipelines::layout;
use crate::reports::Reports;
use crate::resources::{COLOR_FORMAT, PipelineDesc, TABLE};

const VERTEX_BUFFERS: [Option<wgpu::VertexBufferLayout<'static>>; 2] = [
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Snorm16x2, 2 => Snorm8x4, 3 => Float32x2, 4 => Unorm8x4],
    }),
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<u32>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![5 => Uint32],
    }),
];

/// What the vertex shader must fetch besides a vertex.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Deformation {
    pub(super) is_skinned: bool,
    pub(super) is_morphed: bool,
    pub(super) has_second_uvs: bool,
}

/// What a draw asks of its pipeline.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    shader: ShaderId,
    pub(super) blend: BlendMode,
    pub(super) is_translucent: bool,
    two_sided: bool,
    filled_slots: u8,
    deformation: Deformation,
}

impl Variant {
    pub(super) fn new(material: &GpuMaterial, deformation: Deformation, is_faded: bool) -> Self {
        let GpuMaterial { shader, blend, two_sided, filled_slots, .. } = *material;
        Self {
            shader,
            blend,
            is_translucent: is_faded || blend.is_translucent(),
            two_sided,
            filled_slots,
            deformation,
        }
    }

    /// The variant and the material that cast its shadow, if it has one. Most share the default material's.
    pub(super) fn for_shadow(self, material: u32) -> Option<(Self, u32)> {
        if self.is_translucent {
            return None;
        }
        if self.shader != ShaderId::STANDARD || self.blend == BlendMode::Cutout {
            return Some((self, material));
        }
        let deformation = Deformation { has_second_uvs: false, ..self.deformation };
        Some((Self { deformation, ..Self::default() }, AnyHandle::EMPTY_INDEX))
    }
}

/// What a pass asks of its pipelines.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Purpose {
    Shadow,
    /// How far away what a camera sees is, and nothing else.
    Depth,
    Picture {
        samples: u32,
        features: Features,
    },
}

pub(super) struct Pipelines {
    view: wgpu::BindGroupLayout,
    pub(super) objects: wgpu::BindGroupLayout,
    lighting: wgpu::BindGroupLayout,
    cache: PipelineCache<(Variant, Purpose, bool)>,
}

impl Pipelines {
    pub(super) fn new(gpu: &Gpu, view: &wgpu::BindGroupLayout, lighting: &wgpu::BindGroupLayout) -> Self {
        Self {
            view: view.clone(),
            objects: layout(gpu, "objects", &[(wgpu::ShaderStages::VERTEX, TABLE.1); 5]),
            lighting: lighting.clone(),
            cache: PipelineCache::new(
                "a model's shader must include \"engine/mesh.wgsl\" and bind only group 3",
            ),
        }
    }

    /// If the variant's own shader has never built, this draws the placeholder.
    pub(super) fn get(
        &mut self,
        variant: Variant,
        purpose: Purpose,
        is_mirrored: bool,
        materials: &mut Materials,
        reports: &mut Reports,
    ) -> Option<wgpu::RenderPipeline> {
        let features = match purpose {
            Purpose::Picture { features, .. } => features,
            Purpose::Shadow | Purpose::Depth => Features::default(),
        };
        let [a, b, c, d] = features.constants();
        let constants = [
            ("IS_SKINNED", variant.deformation.is_skinned.into()),
            ("IS_MORPHED", variant.deformation.is_morphed.into()),
            ("HAS_SECOND_UVS", variant.deformation.has_second_uvs.into()),
            ("BLEND_MODE", (variant.blend as u8).into()),
            ("IS_TRANSLUCENT", variant.is_translucent.into()),
            ("FILLED_SLOTS", variant.filled_slots.into()),
            a,
            b,
            c,
            d,
        ];
        let lighting = matches!(purpose, Purpose::Picture { .. }).then_some(&self.lighting);
        let groups = [Some(&self.view), Some(&self.objects), lighting, Some(&materials.layout)];
        let mut desc = PipelineDesc {
            groups: &groups,
            vertex: "mesh_vertex",
            constants: &constants,
            buffers: &VERTEX_BUFFERS,
            writes_depth: Some(!variant.is_translucent),
            ..PipelineDesc::default()
        };
        match purpose {
            Purpose::Picture { samples, .. } => {
                let blend = variant.is_translucent.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
                desc.target = Some(wgpu::ColorTargetState { blend, ..COLOR_FORMAT.into() });
                (desc.fragment, desc.samples) = (Some("mesh_fragment"), samples);
            }
            _ if variant.blend == BlendMode::Cutout => desc.fragment = Some("shadow_fragment"),
            _ => desc.vertex = "shadow_vertex",
        }
        // Both sides cast shadows, so that a plane or an open mesh does too.
        if purpose != Purpose::Shadow {
            desc.primitive.cull_mode = (!variant.two_sided).then_some(wgpu::Face::Back);
            // Not by culling the other face, which would leave the shader thinking that fronts are backs.
            desc.primitive.front_face = if is_mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw };
        }
        [variant.shader, ShaderId::BROKEN].into_iter().find_map(|shader| {
            self.cache.get((shader, (variant, purpose, is_mirrored)), &desc, &mut materials.shaders, reports)
        })
    }
}
