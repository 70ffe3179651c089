//! Resizes pictures in linear light, a row at a time.
//!
//! Converting whole pictures to floats first would be simpler, but takes 16 bytes a texel and
//! spends longer on page faults than on filtering.

use std::ops::Range;

use wide::f32x4;
use wigeon_assets::kinds::{Sampler, TextureWrap};
use wigeon_core::math::UVec2;

use super::texels::{Coding, Texels};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Filter {
    /// The mean of the area that a texel covers: keeps brightness and never rings.
    Area,
    /// Lanczos with three lobes: stays sharp when the size changes by a few texels.
    Sharp,
}

/// Turns pictures of one size into pictures of another.
pub(super) struct Resampler {
    texels: Texels,
    source_width: usize,
    columns: Taps,
    rows: Taps,
}

impl Resampler {
    pub(super) fn new(from: UVec2, to: UVec2, filter: Filter, texels: Texels, sampler: Sampler) -> Self {
        // Beside a sun, a lobe below zero would dig a black ring.
        let filter = if texels.coding == Coding::Half { Filter::Area } else { filter };
        Self {
            texels,
            source_width: from.x as usize,
            columns: Taps::new(from.x, to.x, filter, sampler.wrap_u),
            rows: Taps::new(from.y, to.y, filter, sampler.wrap_v),
        }
    }

    pub(super) fn resample(&self, picture: &[u8]) -> Vec<u8> {
        let source_row = self.source_width * self.texels.bytes_each();
        let out_row = self.columns.spans.len() * self.texels.bytes_each();
        let mut out = vec![0; out_row * self.rows.spans.len()];
        let mut blended = vec![f32x4::ZERO; self.source_width];
        let mut resized = vec![f32x4::ZERO; self.columns.spans.len()];
        for (out, rows) in out.chunks_exact_mut(out_row).zip(self.rows.each()) {
            blended.fill(f32x4::ZERO);
            for &(y, weight) in rows {
                self.texels.accumulate(&picture[y * source_row..][..source_row], weight, &mut blended);
            }
            for (value, columns) in resized.iter_mut().zip(self.columns.each()) {
                *value = columns.iter().fold(f32x4::ZERO, |sum, &(x, weight)| sum + blended[x] * weight);
            }
            self.texels.store(&resized, out);
        }
        out
    }
}

/// Stores the same values in another coding.
pub(super) fn recode(picture: &[u8], from: Coding, to: Coding) -> Vec<u8> {
    const BATCH: usize = 1024;
    let (from, to) = (Texels::unweighted(from), Texels::unweighted(to));
    let mut out = vec![0; picture.len() / from.bytes_each() * to.bytes_each()];
    for (source, out) in
        picture.chunks(BATCH * from.bytes_each()).zip(out.chunks_mut(BATCH * to.bytes_each()))
    {
        let mut values = [f32x4::ZERO; BATCH];
        from.accumulate(source, 1.0, &mut values);
        to.store(&values, out);
    }
    out
}

/// For each texel along one axis of the result, the source texels it is made of and their weights.
struct Taps {
    spans: Vec<Range<usize>>,
    weights: Vec<(usize, f32)>,
}

impl Taps {
    fn new(from: u32, to: u32, filter: Filter, wrap: TextureWrap) -> Self {
        let (mut spans, mut weights) = (Vec::new(), Vec::<(usize, f32)>::new());
        let step = f64::from(from) / f64::from(to);
        for index in 0..to {
            let first = weights.len();
            let (start, end) = (f64::from(index) * step, f64::from(index + 1) * step);
            let sharp = filter == Filter::Sharp && from != to;
            let margin = if sharp { 3.0 * step.max(1.0) } else { 0.0 };
            for source in (start - margin).floor() as i64..(end + margin).ceil() as i64 {
                let left = source as f64;
                let weight = if sharp {
                    lanczos((left + 0.5 - start.midpoint(end)) / step.max(1.0))
                } else {
                    end.min(left + 1.0) - start.max(left)
                };
                let source = match wrap {
                    TextureWrap::Repeat => source.rem_euclid(from.into()),
                    TextureWrap::Clamp | TextureWrap::Mirror => source.clamp(0, i64::from(from) - 1),
                };
                if weight != 0.0 {
                    weights.push((source as usize, weight as f32));
                }
            }
            let total: f32 = weights[first..].iter().map(|tap| tap.1).sum();
            weights[first..].iter_mut().for_each(|tap| tap.1 /= total);
            spans.push(first..weights.len());
        }
        Self { spans, weights }
    }

    fn each(&self) -> impl Iterator<Item = &[(usize, f32)]> {
        self.spans.iter().map(|span| &self.weights[span.clone()])
    }
}

fn lanczos(distance: f64) -> f64 {
    let angle = std::f64::consts::PI * distance;
    match distance.abs() {
        ..1e-9 => 1.0,
        ..3.0 => 3.0 * libm::sin(angle) * libm::sin(angle / 3.0) / (angle * angle),
        _ => 0.0,
    }
}
