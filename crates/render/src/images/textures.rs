//! Which textures are on the GPU. They come and go with the asset store's, within a budget a frame.

use std::collections::VecDeque;
use std::sync::Arc;

use foldhash::HashSet;
use wigeon_assets::kinds::{Sampler, Texture, TextureDesc, TextureFilter, TextureWrap};
use wigeon_assets::{AssetEvent, AssetPath, Assets, Change, Handle, Status};
use wigeon_core::math::{Rect, Vec2};
use wigeon_core::{Color, Error, Result};
use wigeon_gpu::Gpu;

use super::pages::{Cell, Pages};
use super::prepare::{Preparation, Prepared};
use super::slot;
use crate::reports::Reports;
use crate::stream::{Need, Quad};

const MOST_PAGES: usize = 256;
/// How many waiting textures are prepared ahead. Each is then in memory twice.
const LOOK_AHEAD: usize = 8;

/// What any upload costs, in bytes of the budget, however small the texture.
const LEAST_COST: usize = 8 << 10;

enum Home {
    Page(Cell),
    Slot { index: u32, bind_group: wgpu::BindGroup, bytes: usize },
}

/// A texture on the GPU.
pub(crate) struct Resident {
    /// With the mip levels that it has there.
    desc: TextureDesc,
    home: Home,
}

impl Resident {
    /// A quad that shows `region`, unless that lies off the texture.
    pub(crate) fn quad(&self, bounds: Rect, color: Color, region: Option<Rect>) -> Option<(Quad, Need)> {
        let (whole, sampler) = (Rect { min: Vec2::ZERO, max: Vec2::ONE }, self.desc.sampler);
        let uv = region.map_or(whole, |region| {
            let clamps = [sampler.wrap_u, sampler.wrap_v].map(|wrap| wrap == TextureWrap::Clamp);
            let [a, b] = [region.min, region.max].map(|corner| corner / self.desc.size.as_vec2());
            let [a, b] = [a, b].map(|uv| Vec2::select(clamps.into(), uv.max(Vec2::ZERO).min(Vec2::ONE), uv));
            Rect::new(a, b)
        });
        (uv.size().min_element() > 0.0).then(|| match self.home {
            Home::Page(cell) => (Quad::paged(bounds, color, uv, &self.desc, cell), Need::PAGES),
            Home::Slot { index, .. } => (Quad::slotted(bounds, color, uv, &self.desc), Need::slot(index)),
        })
    }
}

/// What to draw for a handle.
pub(crate) enum Image<'a> {
    Ready(&'a Resident),
    /// Nothing yet: it is loading or waiting to be uploaded.
    Coming,
    /// The handle is empty, so here is white.
    Plain(&'a Resident),
    /// It is missing or broken, so here is the placeholder.
    Missing(&'a Resident),
}

#[derive(Default)]
struct Entry {
    /// After a reload, this stays until the new version has arrived whole.
    resident: Option<Resident>,
    waiting: Option<Arc<Preparation>>,
    path: Option<AssetPath>,
    /// Whether a sprite has asked for it.
    is_shown: bool,
    is_refused: bool,
}

pub(crate) struct Textures {
    gpu: Gpu,
    slot_layout: wgpu::BindGroupLayout,
    pages: Pages,
    white: Resident,
    placeholder: Resident,
    /// Fills the slot in draws that do not use it.
    empty_slot: wgpu::BindGroup,
    /// By handle index.
    entries: Vec<Entry>,
    /// The entries that are waiting, those that sprites show first. Some may be listed twice.
    queue: VecDeque<u32>,
    under_way: Option<(u32, slot::Upload)>,
    /// The shown entries that have changed in this frame.
    changed: HashSet<u32>,
    slot_bytes: usize,
}

impl Textures {
    pub(crate) fn new(gpu: &Gpu, slot_layout: &wgpu::BindGroupLayout) -> Result<Self> {
        let mut pages = Pages::new(gpu, "image pages", wgpu::TextureFormat::Rgba8UnormSrgb, MOST_PAGES);
        let white = Texture::from_rgba8(1, 1, vec![255; 4])?;
        let square = |index: usize| {
            if (index + index / 4).is_multiple_of(2) { [255, 0, 255, 255] } else { [32, 0, 32, 255] }
        };
        let checks = Texture::from_rgba8(4, 4, (0..16).flat_map(square).collect::<Vec<u8>>())?;
        let checks =
            checks.with_sampler(Sampler { mag_filter: TextureFilter::Nearest, ..Default::default() });
        let mut place = |texture: &Texture| {
            let resident = page(&mut pages, Preparation::new(Arc::new(texture.clone()), false).finish());
            resident.ok_or_else(|| Error::new("the GPU has no room for textures"))
        };
        Ok(Self {
            gpu: gpu.clone(),
            slot_layout: slot_layout.clone(),
            white: place(&white)?,
            placeholder: place(&checks)?,
            pages,
            empty_slot: slot::Upload::start(gpu, white)?.finish(gpu, slot_layout).0,
            entries: Vec::new(),
            queue: VecDeque::new(),
            under_way: None,
            changed: HashSet::default(),
            slot_bytes: 0,
        })
    }

    fn entry(&mut self, index: u32) -> &mut Entry {
        self.entries.resize_with(self.entries.len().max(index as usize + 1), Entry::default);
        &mut self.entries[index as usize]
    }

    pub(crate) fn find(&mut self, handle: &Handle<Texture>, assets: &Assets) -> Image<'_> {
        if handle.is_empty() {
            return Image::Plain(&self.white);
        }
        let entry = self.entry(handle.index());
        if !std::mem::replace(&mut entry.is_shown, true) && entry.waiting.is_some() {
            self.queue.push_front(handle.index());
        }
        let entry = &self.entries[handle.index() as usize];
        match &entry.resident {
            Some(resident) => Image::Ready(resident),
            None if entry.is_refused || assets.status(handle) == Status::Failed => {
                Image::Missing(&self.placeholder)
            }
            None => Image::Coming,
        }
    }

    pub(crate) fn hear(&mut self, event: &AssetEvent, assets: &Assets) {
        let index = event.index;
        self.under_way.take_if(|(uploading, _)| *uploading == index);
        let has_bc = self.gpu.has_block_compression();
        let entry = self.entry(index);
        if matches!(event.change, Change::Loaded | Change::Reloaded) {
            entry.waiting = assets.get_at(index).map(|texture| Preparation::new(texture, has_bc));
            entry.path.clone_from(&event.path);
            if entry.is_shown { self.queue.push_front(index) } else { self.queue.push_back(index) }
        } else {
            (entry.waiting, entry.is_refused) = (None, false);
            self.settle(index, None);
            self.entry(index).is_shown &= event.change == Change::Failed;
        }
    }

    /// Uploads waiting textures until about `budget` bytes are spent. Returns how many were.
    /// With the largest budget it also waits for those that are being prepared.
    pub(crate) fn upload(&mut self, budget: usize, assets: &Assets, reports: &mut Reports) -> usize {
        let mut spent = 0;
        while spent < budget.max(1) {
            if let Some((index, mut upload)) = self.under_way.take() {
                spent += upload.send_strip(&self.gpu, budget.saturating_sub(spent));
                if upload.is_done() {
                    let (bind_group, bytes) = upload.finish(&self.gpu, &self.slot_layout);
                    self.slot_bytes += bytes;
                    self.settle(
                        index,
                        Some(Resident { desc: upload.desc(), home: Home::Slot { index, bind_group, bytes } }),
                    );
                } else {
                    self.under_way = Some((index, upload));
                }
            } else if let Some((index, preparation)) = self.take_next(assets, budget == usize::MAX) {
                spent += self.begin(index, &preparation, reports).max(LEAST_COST);
            } else {
                break;
            }
        }
        self.pages.trim();
        spent
    }

    /// The first of the next few textures that is ready to send, or with `may_wait` simply the first.
    fn take_next(&mut self, assets: &Assets, may_wait: bool) -> Option<(u32, Arc<Preparation>)> {
        loop {
            let waiting = |&index: &u32| self.entries[index as usize].waiting.as_ref();
            let ahead = || self.queue.iter().take(LOOK_AHEAD).map(waiting);
            ahead().flatten().for_each(|preparation| preparation.start(assets));
            let next = ahead().position(|waiting| may_wait || waiting.is_none_or(|it| it.is_ready()))?;
            let index = self.queue.remove(next)?;
            if let Some(preparation) = self.entry(index).waiting.take() {
                return Some((index, preparation));
            }
        }
    }

    fn begin(&mut self, index: u32, preparation: &Preparation, reports: &mut Reports) -> usize {
        let (cost, prepared) = (preparation.cost(), preparation.finish());
        let texture = match (prepared, page(&mut self.pages, prepared)) {
            (Prepared::Paged { texels, .. }, Some(resident)) => {
                self.settle(index, Some(resident));
                return cost.max(size_of_val(&texels[..]));
            }
            (Prepared::Paged { .. }, None) => preparation.for_slot(),
            (Prepared::Slotted(texture), _) => texture.clone(),
        };
        match slot::Upload::start(&self.gpu, texture) {
            Ok(upload) => self.under_way = Some((index, upload)),
            Err(error) => {
                let entry = self.entry(index);
                entry.is_refused = true;
                reports.report(
                    error.in_file(entry.path.as_ref().map_or("a texture made in code", AssetPath::as_str)),
                );
                self.changed.insert(index);
            }
        }
        cost
    }

    /// Gives an entry its new version, or none, and frees the old one.
    fn settle(&mut self, index: u32, resident: Option<Resident>) {
        let entry = &mut self.entries[index as usize];
        match std::mem::replace(&mut entry.resident, resident).map(|old| old.home) {
            Some(Home::Page(cell)) => self.pages.remove(cell),
            Some(Home::Slot { bytes, .. }) => self.slot_bytes -= bytes,
            None => {}
        }
        if entry.is_shown {
            self.changed.insert(index);
        }
    }

    pub(crate) fn have_changed(&self) -> bool {
        !self.changed.is_empty()
    }

    pub(crate) fn has_changed(&self, handle: &Handle<Texture>) -> bool {
        self.have_changed() && self.changed.contains(&handle.index())
    }

    pub(crate) fn end_frame(&mut self) {
        self.changed.clear();
    }

    pub(crate) fn waiting(&self) -> usize {
        usize::from(self.under_way.is_some())
            + self.entries.iter().filter(|entry| entry.waiting.is_some()).count()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.pages.bytes() + self.slot_bytes
    }

    pub(crate) fn pages(&self) -> &wgpu::TextureView {
        self.pages.view()
    }

    /// What to bind for the texture with this handle index, or for none.
    pub(crate) fn slot(&self, index: Option<u32>) -> &wgpu::BindGroup {
        match index.and_then(|index| self.entries.get(index as usize)?.resident.as_ref()) {
            Some(Resident { home: Home::Slot { bind_group, .. }, .. }) => bind_group,
            _ => &self.empty_slot,
        }
    }
}

/// Puts a texture in a page, if it is of the kind that can share one and there is room.
fn page(pages: &mut Pages, prepared: &Prepared) -> Option<Resident> {
    let Prepared::Paged { desc, size, texels } = prepared else { return None };
    Some(Resident { desc: *desc, home: Home::Page(pages.add(*size, texels.as_flattened())?) })
}
