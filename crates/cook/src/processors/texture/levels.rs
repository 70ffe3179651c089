//! Makes the bytes of every level that a plan calls for, keeping the source's own where it can.

use std::borrow::Cow;

use wigeon_assets::kinds::{ColorSpace, Texture, TextureAlpha, TextureDesc, TextureFormat};

use super::coverage::Coverage;
use super::encode::Encoder;
use super::plan::{Plan, level_of_size};
use super::resample::{Filter, Resampler, recode};
use super::settings::TextureSettings;
use super::texels::{Coding, Texels};

/// `plain` is `source`, decompressed.
pub(super) fn build(source: &Texture, plain: &Texture, plan: &Plan, settings: &TextureSettings) -> Vec<u8> {
    let (from, desc) = (source.desc(), &plan.desc);
    let own_level = |level: u32| {
        level_of_size(from, desc.stored_size).map(|top| top + level).filter(|&own| own < from.mip_count)
    };
    let texels = Texels::of(desc);
    let working = |level: u32| -> Vec<Cow<[u8]>> {
        plain.level(level).layers().map(|picture| in_working_depth(picture, from, plan)).collect()
    };
    let resampled = |pictures: &[Cow<[u8]>], from, to, filter| -> Vec<Cow<[u8]>> {
        let resampler = Resampler::new(from, to, filter, texels, desc.sampler);
        pictures.iter().map(|picture| resampler.resample(picture).into()).collect()
    };

    let cutoff = settings.alpha_cutoff.or((desc.format == TextureFormat::Bc1).then_some(0.5));
    let cutoff = cutoff.map(|cutoff| (cutoff * 255.0).ceil() as u8);
    let encoder = Encoder { desc, quality: settings.quality, cutoff };
    // Measured on the source, which resizing has not yet thinned.
    let coverage: Option<Vec<Coverage>> =
        cutoff.filter(|_| desc.alpha == TextureAlpha::Straight && !desc.format.is_hdr()).map(|cutoff| {
            working(0).iter().map(|picture| Coverage::measure(picture.as_chunks().0, cutoff)).collect()
        });

    let mut out = Vec::with_capacity(desc.total_bytes());
    let mut pictures = Vec::new();
    for level in 0..desc.mip_count {
        let size = desc.level_size(level);
        pictures = match own_level(level) {
            Some(own) => working(own),
            None if level == 0 => resampled(&working(0), from.stored_size, size, Filter::Sharp),
            None => resampled(&pictures, desc.level_size(level - 1), size, Filter::Area),
        };
        if let Some(own) = own_level(level).filter(|_| from.format == desc.format) {
            out.extend_from_slice(source.level(own).bytes);
            continue;
        }
        for (layer, picture) in pictures.iter().enumerate() {
            // The next level is made from the unscaled picture, so that errors do not add up.
            let mut picture = Cow::Borrowed(&picture[..]);
            if let Some(coverage) = coverage.as_ref().filter(|_| own_level(level).is_none()) {
                coverage[layer].restore(picture.to_mut().as_chunks_mut().0);
            }
            encoder.encode(picture, size, &mut out);
        }
    }
    out
}

/// A source picture in 8 bits or halves, whichever the planned format is made from.
fn in_working_depth<'a>(picture: &'a [u8], from: &TextureDesc, plan: &Plan) -> Cow<'a, [u8]> {
    let bytes_in = |space| if space == ColorSpace::Srgb { Coding::Srgb8 } else { Coding::Linear8 };
    match (from.format.is_hdr(), plan.desc.format.is_hdr()) {
        (true, false) => recode(picture, Coding::Half, bytes_in(plan.desc.color_space)).into(),
        (false, true) => recode(picture, bytes_in(plan.source_space), Coding::Half).into(),
        _ => picture.into(),
    }
}
