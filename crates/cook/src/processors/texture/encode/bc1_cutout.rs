//! BC1's three-colour mode, whose fourth index is transparent. The SIMD kernel never uses it.

use wigeon_core::math::IVec3;

const TRANSPARENT: u32 = 3;

/// Encodes again each of `blocks` that has a texel with alpha below `cutoff`.
pub(super) fn cut_out(texels: &[[u8; 4]], width: usize, cutoff: u8, blocks: &mut [[u8; 8]]) {
    for (band, blocks) in texels.chunks_exact(4 * width).zip(blocks.chunks_exact_mut(width / 4)) {
        for (column, block) in blocks.iter_mut().enumerate() {
            let colours = std::array::from_fn(|index| {
                let [r, g, b, a] = band[index / 4 * width + column * 4 + index % 4];
                (a >= cutoff).then(|| IVec3::new(r.into(), g.into(), b.into()))
            });
            if colours.contains(&None) {
                *block = encode(colours);
            }
        }
    }
}

fn encode(colours: [Option<IVec3>; 16]) -> [u8; 8] {
    let visible = || colours.iter().flatten().copied();
    let farthest = |from: IVec3| visible().max_by_key(|colour| colour.distance_squared(from)).unwrap_or(from);
    let one_end = farthest(visible().next().unwrap_or(IVec3::ZERO));
    let mut ends = [pack(one_end), pack(farthest(one_end))];
    // The lesser end coming first is what selects this mode.
    ends.sort_unstable();

    let [first, second] = ends.map(unpack);
    let palette = [first, second, (first + second) / 2];
    let nearest =
        |colour: IVec3| (0..3).min_by_key(|&index| palette[index as usize].distance_squared(colour));
    let indices =
        colours.iter().rfold(0, |bits, colour| bits << 2 | colour.and_then(nearest).unwrap_or(TRANSPARENT));
    (u64::from(ends[0]) | u64::from(ends[1]) << 16 | u64::from(indices) << 32).to_le_bytes()
}

const STEPS_565: IVec3 = IVec3::new(31, 63, 31);

fn pack(colour: IVec3) -> u16 {
    let IVec3 { x: red, y: green, z: blue } = (colour * STEPS_565 + 127) / 255;
    (red << 11 | green << 5 | blue) as u16
}

fn unpack(packed: u16) -> IVec3 {
    let packed = i32::from(packed);
    ((IVec3::new(packed >> 11, packed >> 5, packed) & STEPS_565) * 255 + STEPS_565 / 2) / STEPS_565
}
