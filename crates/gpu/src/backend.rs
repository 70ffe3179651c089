//! The graphics APIs, and the order in which they are tried.

use std::fmt;
use std::str::FromStr;

use wigeon_core::Error;

/// A graphics API.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    /// Vulkan, on Linux and Windows.
    Vulkan,
    /// OpenGL 4.3 or OpenGL ES 3.1.
    Gl,
    /// DirectX 12, on Windows.
    Dx12,
    /// Metal, on macOS.
    Metal,
    /// Does all of a frame's CPU work, validation and buffer copies included, and draws nothing.
    Null,
}

impl Backend {
    /// Every back end, in the order of preference.
    pub const ALL: [Self; 5] = [Self::Metal, Self::Dx12, Self::Vulkan, Self::Gl, Self::Null];

    /// The name that `--backend` takes.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Vulkan => "vulkan",
            Self::Gl => "gl",
            Self::Dx12 => "dx12",
            Self::Metal => "metal",
            Self::Null => "null",
        }
    }

    /// `wanted`, then the others that this build has. `null` is never a fallback, since a game that
    /// runs and shows nothing is harder to diagnose than one that says why it cannot start.
    pub(crate) fn candidates(wanted: Option<Self>) -> impl Iterator<Item = Self> {
        let is_fallback =
            move |backend: &Self| *backend != Self::Null && Some(*backend) != wanted && backend.is_built_in();
        wanted.into_iter().chain(Self::ALL.into_iter().filter(is_fallback))
    }

    pub(crate) fn is_built_in(self) -> bool {
        wgpu::Instance::enabled_backend_features().contains(self.flag())
    }

    pub(crate) const fn flag(self) -> wgpu::Backends {
        match self {
            Self::Vulkan => wgpu::Backends::VULKAN,
            Self::Gl => wgpu::Backends::GL,
            Self::Dx12 => wgpu::Backends::DX12,
            Self::Metal => wgpu::Backends::METAL,
            Self::Null => wgpu::Backends::NOOP,
        }
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for Backend {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::ALL.into_iter().find(|backend| backend.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            Error::new(format!("there is no back end named `{name}`"))
                .with_fix("use vulkan, gl, dx12, metal or null")
        })
    }
}
