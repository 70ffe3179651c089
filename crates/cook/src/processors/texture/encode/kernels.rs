//! Calls Intel's SIMD block encoders, pinned to kernels that agree to the bit.
//!
//! `intel_tex_2`'s own functions take the widest kernel the CPU has. Those for AVX2 and AVX-512
//! fuse multiply-add and so round differently, which would make a pack depend on who cooked it.
//! The SSE2 and AVX kernels use only exactly rounded instructions, and every x86-64 CPU has one.

use intel_tex_2::bindings::kernel::{bc6h_enc_settings, bc7_enc_settings, rgba_surface};
use intel_tex_2::{bc6h, bc7};
use wigeon_assets::kinds::TextureFormat;
use wigeon_core::math::UVec2;

use crate::processors::texture::settings::Quality;

struct Kernels {
    bc1: unsafe extern "C" fn(*mut rgba_surface, *mut u8),
    bc3: unsafe extern "C" fn(*mut rgba_surface, *mut u8),
    bc4: unsafe extern "C" fn(*mut rgba_surface, *mut u8),
    bc5: unsafe extern "C" fn(*mut rgba_surface, *mut u8),
    bc6h: unsafe extern "C" fn(*mut rgba_surface, *mut u8, *mut bc6h_enc_settings),
    bc7: unsafe extern "C" fn(*mut rgba_surface, *mut u8, *mut bc7_enc_settings),
}

/// The kernels in `intel_tex_2`'s library whose symbols end in `$suffix`.
macro_rules! kernels {
    ($suffix:literal) => {{
        unsafe extern "C" {
            #[link_name = concat!("CompressBlocksBC1_ispc", $suffix)]
            fn bc1(source: *mut rgba_surface, blocks: *mut u8);
            #[link_name = concat!("CompressBlocksBC3_ispc", $suffix)]
            fn bc3(source: *mut rgba_surface, blocks: *mut u8);
            #[link_name = concat!("CompressBlocksBC4_ispc", $suffix)]
            fn bc4(source: *mut rgba_surface, blocks: *mut u8);
            #[link_name = concat!("CompressBlocksBC5_ispc", $suffix)]
            fn bc5(source: *mut rgba_surface, blocks: *mut u8);
            #[link_name = concat!("CompressBlocksBC6H_ispc", $suffix)]
            fn bc6h(source: *mut rgba_surface, blocks: *mut u8, settings: *mut bc6h_enc_settings);
            #[link_name = concat!("CompressBlocksBC7_ispc", $suffix)]
            fn bc7(source: *mut rgba_surface, blocks: *mut u8, settings: *mut bc7_enc_settings);
        }
        Kernels { bc1, bc3, bc4, bc5, bc6h, bc7 }
    }};
}

#[cfg(target_arch = "x86_64")]
fn for_this_cpu() -> Kernels {
    if is_x86_feature_detected!("avx") { kernels!("_avx") } else { kernels!("_sse2") }
}

/// The library has a single kernel for other architectures.
#[cfg(not(target_arch = "x86_64"))]
fn for_this_cpu() -> Kernels {
    kernels!("")
}

/// Fills `blocks` from `texels`, which hold just the channels that `format` is made from.
pub(super) fn compress(
    format: TextureFormat,
    texels: &[u8],
    size: UVec2,
    quality: Quality,
    opaque: bool,
    blocks: &mut [u8],
) {
    let texel_bytes = match format {
        TextureFormat::Bc4 => 1,
        TextureFormat::Bc5 => 2,
        TextureFormat::Bc6h => 8,
        _ => 4,
    };
    assert_eq!(size % 4, UVec2::ZERO);
    assert_eq!(texels.len(), size.element_product() as usize * texel_bytes);
    assert_eq!(blocks.len(), format.picture_bytes(size));

    let kernels = for_this_cpu();
    let row_bytes = size.x as usize * texel_bytes;
    // A band at a time, because the kernels compute offsets in 32 bits.
    let bands = blocks.chunks_exact_mut(format.picture_bytes(size.with_y(4)));
    for (texels, blocks) in texels.chunks_exact(4 * row_bytes).zip(bands) {
        let (width, stride) = (size.x as i32, row_bytes as i32);
        let surface = &mut rgba_surface { ptr: texels.as_ptr().cast_mut(), width, height: 4, stride };
        let blocks = blocks.as_mut_ptr();
        // SAFETY: the CPU has the kernels' instructions. Each reads the four rows of `surface`,
        // which it never writes, and writes one row of blocks; the asserts above give both lengths.
        unsafe {
            match format {
                TextureFormat::Bc1 => (kernels.bc1)(surface, blocks),
                TextureFormat::Bc3 => (kernels.bc3)(surface, blocks),
                TextureFormat::Bc4 => (kernels.bc4)(surface, blocks),
                TextureFormat::Bc5 => (kernels.bc5)(surface, blocks),
                TextureFormat::Bc6h => (kernels.bc6h)(surface, blocks, &mut bc6h_settings(quality)),
                TextureFormat::Bc7 => (kernels.bc7)(surface, blocks, &mut bc7_settings(quality, opaque)),
                TextureFormat::Rgba8 | TextureFormat::Rgba16Float | TextureFormat::Bc2 => {
                    unreachable!("no plan encodes to {format:?}")
                }
            }
        }
    }
}

fn bc6h_settings(quality: Quality) -> bc6h_enc_settings {
    let preset = match quality {
        Quality::Fast => bc6h::very_fast_settings(),
        Quality::Normal => bc6h::fast_settings(),
        Quality::Best => bc6h::slow_settings(),
    };
    bc6h_enc_settings {
        slow_mode: preset.slow_mode,
        fast_mode: preset.fast_mode,
        refineIterations_1p: preset.refine_iterations_1p as i32,
        refineIterations_2p: preset.refine_iterations_2p as i32,
        fastSkipTreshold: preset.fast_skip_threshold as i32,
    }
}

fn bc7_settings(quality: Quality, opaque: bool) -> bc7_enc_settings {
    let preset = match (quality, opaque) {
        (Quality::Fast, true) => bc7::opaque_ultra_fast_settings(),
        (Quality::Normal, true) => bc7::opaque_very_fast_settings(),
        (Quality::Best, true) => bc7::opaque_basic_settings(),
        (Quality::Fast, false) => bc7::alpha_ultra_fast_settings(),
        (Quality::Normal, false) => bc7::alpha_very_fast_settings(),
        (Quality::Best, false) => bc7::alpha_basic_settings(),
    };
    bc7_enc_settings {
        mode_selection: preset.mode_selection,
        refineIterations: preset.refine_iterations.map(|count| count as i32),
        skip_mode2: preset.skip_mode2,
        fastSkipTreshold_mode1: preset.fast_skip_threshold_mode1 as i32,
        fastSkipTreshold_mode3: preset.fast_skip_threshold_mode3 as i32,
        fastSkipTreshold_mode7: preset.fast_skip_threshold_mode7 as i32,
        mode45_channel0: preset.mode45_channel0 as i32,
        refineIterations_channel: preset.refine_iterations_channel as i32,
        channels: preset.channels,
    }
}
