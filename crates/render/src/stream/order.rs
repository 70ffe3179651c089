//! A stage's quads from back to front, kept between frames.
//!
//! When keys change, only those are sorted, and then merged into the rest.

use std::ops::{Range, RangeInclusive};

use wigeon_core::math::Vec3;
use wigeon_gpu::Gpu;

use super::batch::{self, Batch};
use super::need::NeedId;
use super::rank::{QUAD_BYTES, TIE_AND_QUAD_BYTES, layer_of, quad_of};
use super::{Mirror, Need, Rank, Stage, Uploader};
use crate::pipelines::Bindings;

/// Below this many keys, a radix sort's counting costs more than it saves.
const RADIX_FROM: usize = 512;
/// So many new quads at once are a level arriving.
const LEVEL: usize = 1 << 14;

/// The order for all cameras that face one way. Where they stand makes no difference.
pub(crate) struct Order {
    /// Towards the viewer. `None` until the first update.
    axis: Option<Vec3>,
    keys: Vec<u128>,
    /// The quad of each key.
    quads: Mirror<u32>,
    batches: Vec<Batch>,
    bindings: Bindings<[wgpu::TextureView; 4]>,
    fresh: Vec<u128>,
    scratch: Vec<u128>,
}

impl Order {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self {
            axis: None,
            keys: Vec::new(),
            quads: Mirror::new(gpu, "quad order", wgpu::TextureFormat::R32Uint),
            batches: Vec::new(),
            bindings: Bindings::default(),
            fresh: Vec::new(),
            scratch: Vec::new(),
        }
    }

    /// Follows this frame's changes to `stage`, and returns how many quads had to be sorted.
    /// Call it in every frame, before the stage is flushed.
    pub(crate) fn update(&mut self, stage: &Stage, axis: Vec3) -> usize {
        let upheaval = &stage.upheaval;
        let is_drawn = |quad: &usize| stage.needs.of_quads[*quad] != NeedId::NOTHING;
        let only_z_counts = axis.x == 0.0 && axis.y == 0.0;
        let before = self.keys.len();
        self.fresh.clear();
        if self.axis.replace(axis) != Some(axis) || (upheaval.any_motion && !only_z_counts) {
            self.keys.clear();
            self.fresh.reserve(stage.needs.of_quads.len());
            self.fresh
                .extend((0..stage.needs.of_quads.len()).filter(is_drawn).map(|quad| stage.key(quad, axis)));
        } else if upheaval.any_quads {
            self.keys
                .retain(|&key| upheaval.quads[quad_of(key) as usize / 64] >> (quad_of(key) % 64) & 1 == 0);
            self.fresh.extend(set_bits(&upheaval.quads).filter(is_drawn).map(|quad| stage.key(quad, axis)));
        } else {
            return 0;
        }
        let sorted = self.fresh.len();
        sort(&mut self.fresh, &mut self.scratch);
        merge(&mut self.keys, &mut self.fresh);
        // The room that a whole new level needed is seldom needed again.
        if sorted > LEVEL && self.keys.len() > 2 * before {
            (self.fresh, self.scratch) = Default::default();
        }
        self.quads.assign(&self.keys, |&key| quad_of(key));
        batch::split(&self.quads, &stage.needs, &mut self.batches);
        sorted
    }

    /// Sends the order to the GPU. Call it after the stage is flushed.
    pub(crate) fn flush(
        &mut self,
        stage: &Stage,
        uploader: &mut Uploader,
        encoder: &mut wgpu::CommandEncoder,
        bind: impl FnOnce(&[wgpu::TextureView; 4]) -> wgpu::BindGroup,
    ) {
        self.quads.flush(uploader, encoder);
        let [quads, origins, axes] = stage.views();
        self.bindings.refresh([self.quads.view(), quads, origins, axes].map(Clone::clone), bind);
    }

    /// How many quads there are.
    pub(crate) fn len(&self) -> u32 {
        self.keys.len() as u32
    }

    pub(crate) fn bind_group(&self) -> Option<&wgpu::BindGroup> {
        self.bindings.get()
    }

    /// What each of its draws needs.
    pub(crate) fn needs(&self) -> impl Iterator<Item = Need> {
        self.batches.iter().map(|batch| batch.need)
    }

    /// Where the quads of `layers` are.
    pub(crate) fn places(&self, layers: &RangeInclusive<i16>) -> Range<u32> {
        let start = self.keys.partition_point(|&key| layer_of(key) < *layers.start()) as u32;
        start..start.max(self.keys.partition_point(|&key| layer_of(key) <= *layers.end()) as u32)
    }

    /// The first place that is not behind `position` on `layer`.
    pub(crate) fn place_before(&self, layer: i16, position: Vec3) -> u32 {
        let other = Rank::new(layer, 0).key(position.dot(self.axis.unwrap_or_default()), 0);
        self.keys.partition_point(|&key| key < other) as u32
    }

    /// The draws that cover `places`.
    pub(crate) fn batches(&self, Range { start, end }: Range<u32>) -> impl Iterator<Item = Batch> {
        let rest = &self.batches[self.batches.partition_point(|batch| batch.places.end <= start)..];
        rest.iter().map_while(move |batch| {
            let places = batch.places.start.max(start)..batch.places.end.min(end);
            (!places.is_empty()).then_some(Batch { places, need: batch.need })
        })
    }
}

fn set_bits(words: &[u64]) -> impl Iterator<Item = usize> {
    words.iter().enumerate().flat_map(|(index, &word)| {
        let nonzero = |rest: u64| (rest != 0).then_some(rest);
        std::iter::successors(nonzero(word), move |rest| nonzero(rest & (rest - 1)))
            .map(move |rest| index * 64 + rest.trailing_zeros() as usize)
    })
}

/// Sorts keys that come in the order of their quads.
fn sort(keys: &mut Vec<u128>, scratch: &mut Vec<u128>) {
    if keys.len() < RADIX_FROM {
        return keys.sort_unstable();
    }
    // Least significant byte first, skipping the low bytes that are in order already (the quad
    // always, and the tie mostly) and the bytes that all keys share.
    let is_sorted_below = |bytes: &usize| keys.is_sorted_by_key(|key| key << (128 - 8 * bytes));
    let first_byte = [16, TIE_AND_QUAD_BYTES].into_iter().find(is_sorted_below).unwrap_or(QUAD_BYTES);
    let differing = keys.iter().fold(0, |bits, key| bits | (key ^ keys[0])).to_le_bytes();
    for byte in (first_byte..16).filter(|&byte| differing[byte] != 0) {
        let digit = |key: &u128| usize::from(key.to_le_bytes()[byte]);
        let mut next = [0_u32; 256];
        keys.iter().for_each(|key| next[digit(key)] += 1);
        next.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        scratch.resize(keys.len(), 0);
        for key in keys.iter() {
            let place = &mut next[digit(key)];
            scratch[*place as usize] = *key;
            *place += 1;
        }
        std::mem::swap(keys, scratch);
    }
}

/// Merges sorted `fresh` into sorted `keys`, in place from the back.
fn merge(keys: &mut Vec<u128>, fresh: &mut Vec<u128>) {
    if keys.is_empty() {
        return std::mem::swap(keys, fresh);
    }
    let mut unmoved = keys.len();
    keys.resize(unmoved + fresh.len(), 0);
    for (earlier, &key) in fresh.iter().enumerate().rev() {
        while unmoved > 0 && keys[unmoved - 1] > key {
            keys[unmoved + earlier] = keys[unmoved - 1];
            unmoved -= 1;
        }
        keys[unmoved + earlier] = key;
    }
}
