//! The 64-bit key by which draws are sorted. The order of its fields is data.

/// One field of a draw's key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyField {
    /// Opaque before cut-out, whose holes slow the depth test.
    Phase,
    /// The model's layer.
    Layer,
    /// The pipeline.
    Shader,
    /// The material's bind group.
    Material,
    /// The mesh and its level of detail.
    Mesh,
    /// Roughly, near before far.
    Depth,
}

impl KeyField {
    const fn bits(self) -> u32 {
        match self {
            Self::Phase => 2,
            Self::Layer => 16,
            Self::Shader => 10,
            Self::Material => 14,
            Self::Mesh => 14 + LOD_BITS,
            Self::Depth => 5,
        }
    }
}

pub(super) const LOD_BITS: u32 = 3;

/// How meshes that do not blend are sorted. Any order gives the same picture, at a different cost.
/// Those that blend always go back to front.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DrawOrder {
    /// By field, what a value of 1 adds to the key. Zero for a field that is left out.
    units: [u64; 6],
}

impl DrawOrder {
    /// As they come. Only neighbours that happen to match are merged.
    pub const UNSORTED: Self = Self::new(&[]);
    /// Changes mesh as seldom as can be.
    pub const MESH_FIRST: Self = {
        use KeyField::*;
        Self::new(&[Phase, Layer, Shader, Mesh, Material, Depth])
    };
    /// Changes material as seldom as can be. Meshes share their buffers, so this binds least. The default.
    pub const MATERIAL_FIRST: Self = {
        use KeyField::*;
        Self::new(&[Phase, Layer, Shader, Material, Mesh, Depth])
    };

    /// By these fields, the first counting most. A field's second mention is ignored.
    pub const fn new(mut fields: &[KeyField]) -> Self {
        let (mut units, mut shift) = ([0; 6], u64::BITS);
        while let [field, rest @ ..] = fields {
            if units[*field as usize] == 0 {
                shift -= field.bits();
                units[*field as usize] = 1 << shift;
            }
            fields = rest;
        }
        Self { units }
    }

    /// The part of a key that says `field` has `value`. A value that is too large wraps round, which
    /// can cost draw calls but never changes what is drawn.
    #[inline]
    pub(super) fn part(&self, field: KeyField, value: u32) -> u64 {
        u64::from(value & ((1 << field.bits()) - 1)) * self.units[field as usize]
    }
}

impl Default for DrawOrder {
    fn default() -> Self {
        Self::MATERIAL_FIRST
    }
}

/// 0 to 31: two steps for each doubling of the distance, from a quarter of a metre on.
#[inline]
pub(super) fn coarse_depth(metres: f32) -> u32 {
    const NEAREST: i32 = 0.25_f32.to_bits() as i32 >> 22;
    ((metres.to_bits() as i32 >> 22) - NEAREST).clamp(0, 31) as u32
}

/// Lower layers first, and in each the farthest first.
pub(super) fn back_to_front(layer: i16, metres: f32) -> u64 {
    let bits = (0.0 - metres).to_bits();
    u64::from(layer.abs_diff(i16::MIN)) << 32
        | u64::from(if bits >> 31 == 0 { bits | 1 << 31 } else { !bits })
}
