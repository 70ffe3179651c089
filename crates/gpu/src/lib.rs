//! The rendering hardware interface: a device, a window's surface, and targets to draw to.
//!
//! Goals, in order:
//!
//! 1. A game starts on whatever graphics API the machine has, and a driver's complaint is a message,
//!    never a panic.
//! 2. The renderer cannot tell a window from an offscreen picture, or a real device from `null`.
//! 3. Add only what an engine needs. Buffers, textures and pipelines are wgpu's own.

mod backend;
mod device;
mod faults;
mod offscreen;
mod surface;

pub use backend::Backend;
pub use device::{Gpu, GpuDesc};
pub use offscreen::{Offscreen, Picture};
pub use surface::{Frame, Surface, SurfaceDesc, Window};

/// Something to draw to for one frame: a window's [`Frame`] or an [`Offscreen`] picture.
#[derive(Clone, Copy, Debug)]
pub struct Target<'a> {
    /// The colour attachment.
    pub view: &'a wgpu::TextureView,
    /// The format of `view`. It encodes sRGB, so shaders write and blend linear colours.
    pub format: wgpu::TextureFormat,
    /// Width and height in pixels, both above zero.
    pub size: [u32; 2],
}
