//! Colours: sRGB in files, linear inside.

use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};

use crate::{Error, Result};

/// Linear light with straight alpha. The default is white, which tints nothing.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Color {
    /// Red, from 0; 1 is the brightest that a plain screen shows.
    pub r: f32,
    /// Green.
    pub g: f32,
    /// Blue.
    pub b: f32,
    /// Opacity, from 0 to 1.
    pub a: f32,
}

static LINEAR_OF_BYTE: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|byte| Color::srgb_to_linear(byte as f32 / 255.0)));

impl Color {
    /// `#ffffff`
    pub const WHITE: Self = Self::linear(1.0, 1.0, 1.0, 1.0);
    /// `#000000`
    pub const BLACK: Self = Self::linear(0.0, 0.0, 0.0, 1.0);
    /// `#00000000`
    pub const TRANSPARENT: Self = Self::linear(0.0, 0.0, 0.0, 0.0);

    /// From linear channels.
    pub const fn linear(r: f32, g: f32, b: f32, a: f32) -> Self {
        Self { r, g, b, a }
    }

    /// An opaque colour from sRGB written as `0xrrggbb`.
    pub fn hex(rgb: u32) -> Self {
        Self::from_srgb8((rgb << 8 | 0xff).to_be_bytes())
    }

    /// From sRGB text: `#rgb`, `#rgba`, `#rrggbb` or `#rrggbbaa`. The `#` is optional.
    pub fn parse(text: &str) -> Result<Self> {
        let digits = text.trim().trim_start_matches('#');
        let number = u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'));
        let doubled = |rgba: u32| [12, 8, 4, 0].map(|shift| (rgba >> shift & 0xf) as u8 * 0x11);
        match (number, digits.len()) {
            (Some(rgb), 3) => Ok(Self::from_srgb8(doubled(rgb << 4 | 0xf))),
            (Some(rgba), 4) => Ok(Self::from_srgb8(doubled(rgba))),
            (Some(rgb), 6) => Ok(Self::hex(rgb)),
            (Some(rgba), 8) => Ok(Self::from_srgb8(rgba.to_be_bytes())),
            _ => Err(Error::new(format_args!("`{text}` is not a colour"))
                .with_fix("write it as \"#rrggbb\" or \"#rrggbbaa\"")),
        }
    }

    /// From sRGB bytes and alpha.
    #[inline]
    pub fn from_srgb8([r, g, b, a]: [u8; 4]) -> Self {
        let [r, g, b] = [r, g, b].map(|byte| LINEAR_OF_BYTE[usize::from(byte)]);
        Self { r, g, b, a: f32::from(a) / 255.0 }
    }

    /// From sRGB channels and alpha, each from 0 to 1.
    pub fn from_srgb([r, g, b, a]: [f32; 4]) -> Self {
        let [r, g, b] = [r, g, b].map(Self::srgb_to_linear);
        Self { r, g, b, a }
    }

    /// sRGB channels and alpha.
    pub fn to_srgb(self) -> [f32; 4] {
        let [r, g, b] = [self.r, self.g, self.b].map(Self::linear_to_srgb);
        [r, g, b, self.a]
    }

    /// The nearest sRGB bytes and alpha.
    pub fn to_srgb8(self) -> [u8; 4] {
        self.to_srgb().map(|channel| (channel * 255.0 + 0.5) as u8)
    }

    /// The linear channels.
    #[inline]
    pub const fn to_array(self) -> [f32; 4] {
        [self.r, self.g, self.b, self.a]
    }

    /// The same colour with another opacity.
    #[must_use]
    pub const fn with_alpha(self, a: f32) -> Self {
        Self { a, ..self }
    }

    /// Mixes in linear light: `self` at 0, `other` at 1.
    #[must_use]
    pub fn lerp(self, other: Self, t: f32) -> Self {
        let mix = |from: f32, to: f32| from * (1.0 - t) + to * t;
        Self::linear(mix(self.r, other.r), mix(self.g, other.g), mix(self.b, other.b), mix(self.a, other.a))
    }

    /// Decodes one sRGB channel.
    pub fn srgb_to_linear(srgb: f32) -> f32 {
        if srgb <= 0.04045 { srgb / 12.92 } else { libm::pow((f64::from(srgb) + 0.055) / 1.055, 2.4) as f32 }
    }

    /// Encodes one linear channel.
    pub fn linear_to_srgb(linear: f32) -> f32 {
        if linear <= 0.003_130_8 {
            linear * 12.92
        } else {
            (1.055 * libm::pow(f64::from(linear), 1.0 / 2.4) - 0.055) as f32
        }
    }
}

/// Channel by channel, as a tint.
impl std::ops::Mul for Color {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::linear(self.r * other.r, self.g * other.g, self.b * other.b, self.a * other.a)
    }
}

impl Default for Color {
    fn default() -> Self {
        Self::WHITE
    }
}
