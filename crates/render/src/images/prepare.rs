//! The work that a texture needs before it can be sent: mip levels, bleeding, and decoding blocks.
//!
//! That takes many times as long as the sending, so for large textures a loading thread does it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use wigeon_assets::Assets;
use wigeon_assets::kinds::{Texture, TextureAlpha, TextureDesc, TextureFormat, TextureWrap};
use wigeon_core::math::UVec2;

use super::mips;

/// The longest side of a texture that shares a page.
const LARGEST_PAGED: u32 = 512;
/// A picture of up to this many bytes is prepared in mid-frame, so that it shows at once.
const SMALL_BYTES: usize = 256 << 10;
/// Preparing texels takes about this many times as long as sending them.
const COST: usize = 8;

pub(super) enum Prepared {
    /// The premultiplied texels of a cell of `size`.
    Paged { desc: TextureDesc, size: UVec2, texels: Vec<[u8; 4]> },
    /// One picture, with just the levels and the format that it will have on the GPU.
    Slotted(Texture),
}

pub(super) struct Preparation {
    source: Arc<Texture>,
    has_bc: bool,
    is_handed_over: AtomicBool,
    result: OnceLock<Prepared>,
}

impl Preparation {
    pub(super) fn new(source: Arc<Texture>, has_bc: bool) -> Arc<Self> {
        Arc::new(Self { source, has_bc, is_handed_over: false.into(), result: OnceLock::new() })
    }

    /// Gives it to a loading thread, unless it is quick. Dropping it cancels that.
    pub(super) fn start(self: &Arc<Self>, assets: &Assets) {
        if !self.is_ready() && !self.is_handed_over.swap(true, Relaxed) {
            let wanted = Arc::downgrade(self);
            assets.in_background(move || _ = wanted.upgrade().inspect(|it| _ = it.finish()));
        }
    }

    /// Whether [`finish`](Self::finish) would be quick.
    pub(super) fn is_ready(&self) -> bool {
        self.cost() <= SMALL_BYTES * COST
    }

    /// The work that is left, in bytes of the upload budget.
    pub(super) fn cost(&self) -> usize {
        let desc = self.source.desc();
        let is_untouched = match desc.format {
            format if format.is_compressed() => self.has_bc && desc.stored_size % 4 == UVec2::ZERO,
            TextureFormat::Rgba8 => desc.alpha != TextureAlpha::Straight && !can_be_paged(desc),
            _ => true,
        };
        let is_done = self.result.get().is_some() || is_untouched && *desc == mips::on_gpu(desc);
        if is_done { 0 } else { desc.stored_size.element_product() as usize * 4 * COST }
    }

    /// Does the work, or waits for the thread that is at it.
    pub(super) fn finish(&self) -> &Prepared {
        self.result.get_or_init(|| {
            if !can_be_paged(self.source.desc()) {
                return Prepared::Slotted(self.for_slot());
            }
            let (size, texels) = mips::stacked(&self.source);
            Prepared::Paged { desc: mips::on_gpu(self.source.desc()), size, texels }
        })
    }

    pub(super) fn for_slot(&self) -> Texture {
        mips::chained(&self.source).for_gpu(self.has_bc)
    }
}

fn can_be_paged(desc: &TextureDesc) -> bool {
    let clamps = [desc.sampler.wrap_u, desc.sampler.wrap_v] == [TextureWrap::Clamp; 2];
    mips::is_plain(desc) && clamps && desc.stored_size.max_element() <= LARGEST_PAGED
}
