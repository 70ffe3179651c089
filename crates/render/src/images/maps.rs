//! The textures of materials and skies. Each is on the GPU once for each way it is read, since OpenGL
//! cannot view one texture both as colour and as numbers.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use wigeon_assets::kinds::{ColorSpace, Texture, TextureFilter, TextureWrap};
use wigeon_assets::{AssetEvent, AssetPath, Change, Status};
use wigeon_core::{Error, Result};
use wigeon_gpu::Gpu;
use wigeon_model::{BlendMode, TextureSlot};

use super::map_levels::Reading;
use super::slot::{Upload, address_mode, filter};
use crate::paint::Painter;

const ANISOTROPY: u16 = 8;

/// What to bind for a slot.
pub(crate) struct Map {
    pub(crate) view: wgpu::TextureView,
    pub(crate) sampler: wgpu::Sampler,
    /// Whether it is anything but plain white.
    pub(crate) is_filled: bool,
    /// Whether asking again in a later frame will give something better.
    pub(crate) is_coming: bool,
}

#[derive(Default)]
enum Progress {
    #[default]
    Unread,
    Preparing(Arc<Texture>, Arc<OnceLock<Texture>>),
    Sending(Upload),
    Done,
}

#[derive(Default)]
struct Entry {
    progress: Progress,
    /// With its size in bytes. After a reload, this stays until the new version has arrived whole.
    resident: Option<(wgpu::TextureView, usize)>,
    filter: TextureFilter,
}

pub(crate) struct Maps {
    gpu: Gpu,
    /// By handle index.
    entries: HashMap<u32, HashMap<Reading, Entry>>,
    targets: HashMap<u32, wgpu::TextureView>,
    samplers: HashMap<(TextureFilter, [TextureWrap; 2]), wgpu::Sampler>,
    white: wgpu::TextureView,
    magenta: wgpu::TextureView,
    budget: usize,
    /// How much of this frame's budget is gone.
    pub(crate) spent: usize,
}

impl Maps {
    pub(crate) fn new(gpu: &Gpu) -> Result<Self> {
        let plain = |texel: [u8; 4]| {
            let mut upload = Upload::start(gpu, Texture::from_rgba8(1, 1, texel.to_vec())?)?;
            upload.send_strip(gpu, texel.len());
            Ok::<_, Error>(upload.finish(gpu).0.view)
        };
        let (white, magenta) = (plain([255; 4])?, plain([255, 0, 255, 255])?);
        let (entries, targets, samplers) = Default::default();
        Ok(Self { gpu: gpu.clone(), entries, targets, samplers, white, magenta, budget: 0, spent: 0 })
    }

    /// With the largest budget, [`find`](Self::find) waits for whatever it is asked for.
    pub(crate) fn begin_frame(&mut self, budget: usize) {
        (self.budget, self.spent) = (budget.max(1), 0);
    }

    pub(crate) fn bytes(&self) -> usize {
        self.entries.values().flat_map(HashMap::values).flat_map(|entry| &entry.resident).map(|it| it.1).sum()
    }

    pub(crate) fn hear(&mut self, event: &AssetEvent) {
        if event.change == Change::Unloaded {
            self.entries.remove(&event.index);
        }
        let entries = self.entries.get_mut(&event.index).into_iter().flat_map(HashMap::values_mut);
        for entry in entries.filter(|entry| event.change == Change::Reloaded || entry.resident.is_none()) {
            entry.progress = Progress::Unread;
        }
    }

    pub(crate) fn show_target(&mut self, index: u32, view: Option<&wgpu::TextureView>) {
        match view {
            Some(view) => self.targets.insert(index, view.clone()),
            None => self.targets.remove(&index),
        };
    }

    /// The slot's texture as far as it has come, after bringing it as much further as the budget allows.
    pub(crate) fn find(&mut self, slot: &TextureSlot, blend: BlendMode, painter: &mut Painter) -> Map {
        let (index, mut own_filter, mut is_coming) = (slot.texture.index(), TextureFilter::Linear, false);
        let mut view = self.targets.get(&index).cloned();
        if view.is_none() && !slot.texture.is_empty() {
            painter.textures.leave_out(index);
            let is_data = slot.color_space == Some(ColorSpace::Linear);
            let reading = Reading {
                color_space: slot.color_space,
                blend: if is_data { BlendMode::Opaque } else { blend },
            };
            let mut entry = self.entries.entry(index).or_default().remove(&reading).unwrap_or_default();
            if let Err(error) = self.advance(&mut entry, slot, reading, painter) {
                painter.reports.report(error.in_file(name(slot)));
            }
            (own_filter, is_coming) = (entry.filter, !matches!(entry.progress, Progress::Done));
            let placeholder = (!is_coming && !is_data).then_some(&self.magenta);
            view = entry.resident.as_ref().map(|resident| &resident.0).or(placeholder).cloned();
            self.entries.entry(index).or_default().insert(reading, entry);
        }
        let sampler = self.sampler(slot.filter.unwrap_or(own_filter), slot.wrap);
        Map {
            is_filled: view.is_some(),
            view: view.unwrap_or_else(|| self.white.clone()),
            sampler,
            is_coming,
        }
    }

    fn advance(
        &mut self,
        entry: &mut Entry,
        slot: &TextureSlot,
        reading: Reading,
        painter: &Painter,
    ) -> Result {
        let (has_bc, is_hurried) = (self.gpu.has_block_compression(), self.budget == usize::MAX);
        loop {
            match std::mem::replace(&mut entry.progress, Progress::Done) {
                Progress::Unread => {
                    let Some(source) = painter.assets.get(&slot.texture) else {
                        if painter.assets.status(&slot.texture) == Status::Loading {
                            entry.progress = Progress::Unread;
                        }
                        return Ok(());
                    };
                    warn_of_conflict(slot, &source);
                    entry.filter = source.desc().sampler.mag_filter;
                    let result = Arc::new(OnceLock::new());
                    if !Reading::is_quick(source.desc()) {
                        let (source, wanted) = (source.clone(), Arc::downgrade(&result));
                        painter.assets.in_background(move || {
                            wanted
                                .upgrade()
                                .inspect(|it| _ = it.get_or_init(|| reading.prepare(&source, has_bc)));
                        });
                    }
                    entry.progress = Progress::Preparing(source, result);
                }
                Progress::Preparing(source, result)
                    if self.spent < self.budget
                        && (is_hurried || result.get().is_some() || Reading::is_quick(source.desc())) =>
                {
                    let prepared = result.get_or_init(|| reading.prepare(&source, has_bc));
                    entry.progress = Progress::Sending(Upload::start(&self.gpu, prepared.clone())?);
                }
                Progress::Sending(upload) if upload.is_done() => {
                    let (slot, bytes) = upload.finish(&self.gpu);
                    entry.resident = Some((slot.view, bytes));
                }
                Progress::Sending(mut upload) if self.spent < self.budget => {
                    self.spent += upload.send_strip(&self.gpu, self.budget - self.spent);
                    entry.progress = Progress::Sending(upload);
                }
                stalled => {
                    entry.progress = stalled;
                    return Ok(());
                }
            }
        }
    }

    fn sampler(&mut self, chosen: TextureFilter, wrap: [TextureWrap; 2]) -> wgpu::Sampler {
        // A software driver's anisotropic filter is both slow and blurry.
        let is_anisotropic = chosen == TextureFilter::Linear && !self.gpu.is_software();
        let sampler = self.samplers.entry((chosen, wrap)).or_insert_with(|| {
            self.gpu.device().create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: address_mode(wrap[0]),
                address_mode_v: address_mode(wrap[1]),
                mag_filter: filter(chosen),
                min_filter: filter(chosen),
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                anisotropy_clamp: if is_anisotropic { ANISOTROPY } else { 1 },
                ..Default::default()
            })
        });
        sampler.clone()
    }
}

fn name(slot: &TextureSlot) -> &str {
    slot.texture.path().map_or("a texture made in code", AssetPath::as_str)
}

/// sRGB is what a picture is unless it is told otherwise, so only the other way round is a conflict.
fn warn_of_conflict(slot: &TextureSlot, texture: &Texture) {
    let desc = texture.desc();
    if slot.color_space == Some(ColorSpace::Srgb)
        && desc.color_space == ColorSpace::Linear
        && desc.format.has_srgb()
    {
        Error::new("it is set to hold numbers, but a material reads it as sRGB colour")
            .with_fix("remove `color_space` or `normal_map` from its settings, or use it in another slot")
            .in_file(name(slot))
            .warn_once();
    }
}
