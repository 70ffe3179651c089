//! Buffer views that meshoptimizer has compressed, as gltfpack and glTF Transform write them.

use bytemuck::{cast_slice, cast_slice_mut};
use wigeon_core::{Error, Result};

use super::json::Json;

/// The extension under either of its names. It is absent if `holder` has neither.
pub(super) fn extension<'a>(holder: &Json<'a>) -> Json<'a> {
    let ratified = holder.extension("KHR_meshopt_compression");
    if ratified.exists() { ratified } else { holder.extension("EXT_meshopt_compression") }
}

/// How many items the view that `how` describes has, and the size of each.
pub(super) fn shape(how: &Json) -> Result<(usize, usize)> {
    Ok((how.get("count").required(Json::whole)?, how.get("byteStride").required(Json::whole)?))
}

pub(super) fn unpack(how: &Json, packed: &[u8]) -> Result<Vec<u8>> {
    let ((count, stride), mode) = (shape(how)?, how.get("mode"));
    let indices = match (mode.required(Json::text)?, stride) {
        ("ATTRIBUTES", 4..=256) if stride.is_multiple_of(4) => return attributes(how, packed),
        ("TRIANGLES", 2 | 4) if count.is_multiple_of(3) => meshopt::decode_index_buffer::<u32>(packed, count),
        ("INDICES", 2 | 4) => meshopt::decode_index_sequence::<u32>(packed, count),
        (name, _) => {
            return Err(mode.fault(format_args!("`{name}` cannot hold {count} items of {stride} bytes")));
        }
    };
    let indices = indices.map_err(|_| damaged(how))?;
    Ok(indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect())
}

/// The stride is a multiple of 4, up to 256.
fn attributes(how: &Json, packed: &[u8]) -> Result<Vec<u8>> {
    let (count, stride) = shape(how)?;
    let mut words = vec![0_u32; count * (stride / 4)];
    // SAFETY: `words` holds `count` items of `stride` bytes, and the decoder trusts nothing in `packed`.
    // The crate's own wrapper takes only a stride that is known when compiling.
    let outcome = unsafe {
        let to = words.as_mut_ptr().cast();
        meshopt::ffi::meshopt_decodeVertexBuffer(to, count, stride, packed.as_ptr(), packed.len())
    };
    if outcome != 0 {
        return Err(damaged(how));
    }
    let filter = how.get("filter");
    match (filter.text()?.unwrap_or("NONE"), stride) {
        ("NONE", _) => {}
        ("OCTAHEDRAL", 4) => meshopt::decode_filter_oct::<i8>(cast_slice_mut(&mut words)),
        ("OCTAHEDRAL", 8) => meshopt::decode_filter_oct::<i16>(cast_slice_mut(&mut words)),
        ("QUATERNION", 8) => meshopt::decode_filter_quat(cast_slice_mut(&mut words)),
        ("EXPONENTIAL", _) => meshopt::decode_filter_exp::<1>(cast_slice_mut(&mut words)),
        ("COLOR", 4) => meshopt::decode_filter_color::<i8>(cast_slice_mut(&mut words)),
        ("COLOR", 8) => meshopt::decode_filter_color::<i16>(cast_slice_mut(&mut words)),
        (name, _) => return Err(filter.fault(format_args!("`{name}` does not suit items of {stride} bytes"))),
    }
    Ok(cast_slice(&words).to_vec())
}

fn damaged(how: &Json) -> Error {
    how.fault("its compressed bytes are damaged")
}
