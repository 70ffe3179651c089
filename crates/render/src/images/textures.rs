//! Which textures are on the GPU. They come and go with the asset store's, within a budget a frame.

use std::collections::VecDeque;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use wigeon_assets::kinds::{ColorSpace, Sampler, Texture, TextureAlpha, TextureDesc, TextureFilter};
use wigeon_assets::{AssetEvent, AssetPath, Assets, Change, Handle, Status};
use wigeon_core::math::UVec2;
use wigeon_core::{Error, Result};
use wigeon_gpu::Gpu;

use super::pages::Pages;
use super::prepare::{Preparation, Prepared};
use super::resident::{Home, Image, Resident};
use super::slot::{self, Slot};
use crate::pipelines::bind;
use crate::reports::Reports;

const MOST_PAGES: usize = 256;
/// How many waiting textures are prepared ahead. Each is then in memory twice.
const LOOK_AHEAD: usize = 8;

/// What any upload costs, in bytes of the budget, however small the texture.
const LEAST_COST: usize = 8 << 10;

#[derive(Default)]
struct Entry {
    /// After a reload, this stays until the new version has arrived whole.
    resident: Option<Resident>,
    /// What a camera draws, which is shown instead.
    target: Option<Resident>,
    waiting: Option<Arc<Preparation>>,
    path: Option<AssetPath>,
    sampler: Sampler,
    /// Whether a sprite has asked for it.
    is_shown: bool,
    /// Whether it is a material's or a sky's, and so is uploaded only if a sprite asks for it too.
    is_left_out: bool,
    is_refused: bool,
}

impl Entry {
    fn shown(&self) -> Option<&Resident> {
        self.target.as_ref().or(self.resident.as_ref())
    }

    fn name(&self) -> &str {
        self.path.as_ref().map_or("a texture made in code", AssetPath::as_str)
    }
}

pub(crate) struct Textures {
    gpu: Gpu,
    slot_layout: wgpu::BindGroupLayout,
    pages: Pages,
    white: Resident,
    placeholder: Resident,
    /// Fills the slot in draws that do not use it.
    empty_slot: Slot,
    /// By the handle indices of a texture and a normal map.
    slot_groups: HashMap<[Option<u32>; 2], wgpu::BindGroup>,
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
            empty_slot: slot::Upload::start(gpu, white)?.finish(gpu).0,
            slot_groups: HashMap::default(),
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
        match entry.shown() {
            Some(resident) => Image::Ready(resident),
            None if entry.is_refused || assets.status(handle) == Status::Failed => {
                Image::Missing(&self.placeholder)
            }
            None => Image::Coming,
        }
    }

    /// The handle index by which a draw binds a normal map, once it can.
    pub(crate) fn find_normal_map(
        &mut self,
        handle: &Handle<Texture>,
        assets: &Assets,
        reports: &mut Reports,
    ) -> Option<u32> {
        let Image::Ready(resident) = self.find(handle, assets) else { return None };
        if resident.desc.color_space == ColorSpace::Srgb {
            let error = Error::new("this normal map was cooked as colour, so it is not used");
            let fix = "set `normal_map` to true in its .meta file";
            reports.report(error.in_file(self.entry(handle.index()).name()).with_fix(fix));
            return None;
        }
        Some(handle.index())
    }

    /// Has the texture with this handle index show `view`, whose colours are premultiplied, or with
    /// `None` its own picture again.
    pub(crate) fn show_target(&mut self, index: u32, view: Option<&wgpu::TextureView>) {
        if self.entry(index).target.as_ref().and_then(Resident::slot).map(|slot| &slot.view) == view {
            return;
        }
        let sampler = self.entry(index).sampler;
        self.entries[index as usize].target = view.map(|view| {
            let size = UVec2::new(view.texture().width(), view.texture().height());
            let slot = Slot { view: view.clone(), sampler: slot::sampler(&self.gpu, sampler) };
            let desc = TextureDesc {
                size,
                stored_size: size,
                sampler,
                alpha: TextureAlpha::Straight,
                ..self.white.desc
            };
            Resident { desc, home: Home::Target { index, slot } }
        });
        self.unbind(index);
        self.changed.insert(index);
    }

    /// Keeps the texture with this handle index off the GPU, unless a sprite shows it.
    pub(crate) fn leave_out(&mut self, index: u32) {
        let entry = self.entry(index);
        if !std::mem::replace(&mut entry.is_left_out, true) && !entry.is_shown && entry.waiting.is_some() {
            self.queue.retain(|&waiting| waiting != index);
        }
    }

    fn unbind(&mut self, index: u32) {
        self.slot_groups.retain(|slots, _| !slots.contains(&Some(index)));
    }

    pub(crate) fn hear(&mut self, event: &AssetEvent, assets: &Assets) {
        let index = event.index;
        self.under_way.take_if(|(uploading, _)| *uploading == index);
        let has_bc = self.gpu.has_block_compression();
        let entry = self.entry(index);
        if matches!(event.change, Change::Loaded | Change::Reloaded) {
            let texture = assets.get_at::<Texture>(index);
            entry.sampler = texture.as_ref().map(|texture| texture.desc().sampler).unwrap_or_default();
            entry.waiting = texture.map(|texture| Preparation::new(texture, has_bc));
            entry.path.clone_from(&event.path);
            if entry.is_shown {
                self.queue.push_front(index);
            } else if !entry.is_left_out {
                self.queue.push_back(index);
            }
        } else {
            (entry.waiting, entry.is_refused) = (None, false);
            self.settle(index, None);
            self.entry(index).is_shown &= event.change == Change::Failed;
            self.entry(index).is_left_out = false;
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
                    let (slot, bytes) = upload.finish(&self.gpu);
                    self.slot_bytes += bytes;
                    self.settle(
                        index,
                        Some(Resident { desc: upload.desc(), home: Home::Slot { index, slot, bytes } }),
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
                reports.report(error.in_file(entry.name()));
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
            Some(Home::Target { .. }) | None => {}
        }
        if entry.is_shown {
            self.unbind(index);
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
            + self
                .entries
                .iter()
                .filter(|it| it.waiting.is_some() && (it.is_shown || !it.is_left_out))
                .count()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.pages.bytes() + self.slot_bytes
    }

    pub(crate) fn pages(&self) -> &wgpu::TextureView {
        self.pages.view()
    }

    /// What to bind for a texture and a normal map, given by handle index.
    pub(crate) fn slots(&mut self, indices: [Option<u32>; 2]) -> &wgpu::BindGroup {
        use wgpu::BindingResource::{Sampler, TextureView};
        self.slot_groups.entry(indices).or_insert_with(|| {
            let find = |index: Option<u32>| self.entries.get(index? as usize)?.shown()?.slot();
            let [image, normals] = indices.map(|index| find(index).unwrap_or(&self.empty_slot));
            let resources = [
                TextureView(&image.view),
                Sampler(&image.sampler),
                TextureView(&normals.view),
                Sampler(&normals.sampler),
            ];
            bind(&self.gpu, &self.slot_layout, resources)
        })
    }
}

/// Puts a texture in a page, if it is of the kind that can share one and there is room.
fn page(pages: &mut Pages, prepared: &Prepared) -> Option<Resident> {
    let Prepared::Paged { desc, size, texels } = prepared else { return None };
    Some(Resident { desc: *desc, home: Home::Page(pages.add(*size, texels.as_flattened())?) })
}
