//! A window's swapchain, through resizing, minimising, sleep and lost displays.
//!
//! Changes are only noted when they are made, and applied before the next frame: dragging a window's
//! edge sends many sizes for each frame drawn.

use std::fmt::Debug;
use std::sync::Arc;

use raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use wgpu::CurrentSurfaceTexture as Acquired;
use wigeon_core::{Error, Result};

use crate::{Gpu, Offscreen, Target};

/// Anything with native window handles, such as an `Arc` of a platform's window.
pub trait Window: HasWindowHandle + HasDisplayHandle + Debug + Send + Sync + 'static {}

impl<T: HasWindowHandle + HasDisplayHandle + Debug + Send + Sync + 'static> Window for T {}

/// How a surface starts out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SurfaceDesc {
    /// The window's inside, in physical pixels. Either side may be zero. Default: 1280 by 720.
    pub size: [u32; 2],
    /// Whether presenting waits for the display. Default: on.
    pub vsync: bool,
}

impl Default for SurfaceDesc {
    fn default() -> Self {
        Self { size: [1280, 720], vsync: true }
    }
}

/// What a window shows. Made by [`Gpu::for_window`].
#[derive(Debug)]
pub struct Surface {
    chain: Chain,
    gpu: Gpu,
    window: Arc<dyn Window>,
    wanted: SurfaceDesc,
    /// What the chain was last set up for; `None` once the system has called that out of date.
    configured: Option<SurfaceDesc>,
    encodes_srgb: bool,
}

#[derive(Debug)]
enum Chain {
    Window(wgpu::Surface<'static>, wgpu::TextureFormat),
    /// The system took the surface away; a new one is made for the next frame.
    Lost(wgpu::TextureFormat),
    /// `null` cannot present, and draws to this instead.
    Null(Offscreen),
}

/// One picture for a window. Draw to its [`target`](Self::target), then [`present`](Self::present) it.
#[derive(Debug)]
pub struct Frame {
    view: wgpu::TextureView,
    format: wgpu::TextureFormat,
    texture: Option<wgpu::SurfaceTexture>,
    queue: wgpu::Queue,
}

impl Frame {
    /// What to hand the renderer.
    pub fn target(&self) -> Target<'_> {
        let texture = self.view.texture();
        Target { view: &self.view, format: self.format, size: [texture.width(), texture.height()] }
    }

    /// Shows the picture.
    pub fn present(self) {
        if let Some(texture) = self.texture {
            self.queue.present(texture);
        }
    }
}

impl Surface {
    pub(crate) fn new(
        gpu: Gpu,
        window: Arc<dyn Window>,
        raw: Option<wgpu::Surface<'static>>,
        wanted: SurfaceDesc,
    ) -> Result<Self> {
        let chain = match raw {
            Some(raw) => {
                let formats = raw.get_capabilities(&gpu.adapter).formats;
                let srgb = formats.iter().find(|format| format.is_srgb());
                let viewable = formats.iter().find(|format| format.add_srgb_suffix().is_srgb());
                let format = *srgb.or(viewable).ok_or_else(|| {
                    Error::new("the window has no sRGB pixel format")
                        .with_fix("set the display to 24-bit colour, or try another `--backend`")
                })?;
                Chain::Window(raw, format)
            }
            None => Chain::Null(Offscreen::new(&gpu, [1, 1])?),
        };
        Ok(Self { chain, gpu, window, wanted, configured: None, encodes_srgb: true })
    }

    /// The format of every frame's target.
    pub fn format(&self) -> wgpu::TextureFormat {
        match &self.chain {
            Chain::Window(_, format) | Chain::Lost(format) if !self.encodes_srgb => *format,
            Chain::Window(_, format) | Chain::Lost(format) => format.add_srgb_suffix(),
            Chain::Null(_) => Offscreen::FORMAT,
        }
    }

    /// Has frames store what is drawn as it is, where the window allows it: for a tool whose colours
    /// are sRGB already. It changes the [`format`](Self::format).
    pub fn stop_encoding_srgb(&mut self) {
        if let Chain::Window(raw, format) = &mut self.chain
            && raw.get_capabilities(&self.gpu.adapter).formats.contains(&format.remove_srgb_suffix())
        {
            (*format, self.encodes_srgb, self.configured) = (format.remove_srgb_suffix(), false, None);
        }
    }

    /// Notes the window's new size in physical pixels. Sides past the device's limit are clamped to it.
    pub fn resize(&mut self, size: [u32; 2]) {
        self.wanted.size = size;
    }

    /// The next picture to draw, or `None` when this frame should be skipped: the window has no area,
    /// is hidden, or the system is busy. An error means that nothing can be drawn any more.
    pub fn acquire(&mut self) -> Result<Option<Frame>> {
        self.gpu.check()?;
        if self.wanted.size.contains(&0) {
            return Ok(None);
        }
        // A chain that turns out to be stale gets one more try within this frame.
        for _ in 0..2 {
            self.configure()?;
            let texture = match &self.chain {
                Chain::Null(offscreen) => return Ok(Some(self.frame(offscreen.target().view.clone(), None))),
                Chain::Lost(_) => return Ok(None),
                Chain::Window(raw, format) => match raw.get_current_texture() {
                    Acquired::Success(texture) => texture,
                    Acquired::Suboptimal(texture) => {
                        self.configured = None;
                        texture
                    }
                    Acquired::Timeout | Acquired::Occluded => return Ok(None),
                    Acquired::Outdated | Acquired::Validation => {
                        self.configured = None;
                        continue;
                    }
                    Acquired::Lost => {
                        (self.chain, self.configured) = (Chain::Lost(*format), None);
                        continue;
                    }
                },
            };
            let desc = wgpu::TextureViewDescriptor { format: Some(self.format()), ..Default::default() };
            return Ok(Some(self.frame(texture.texture.create_view(&desc), Some(texture))));
        }
        Ok(None)
    }

    fn frame(&self, view: wgpu::TextureView, texture: Option<wgpu::SurfaceTexture>) -> Frame {
        Frame { view, format: self.format(), texture, queue: self.gpu.queue().clone() }
    }

    fn configure(&mut self) -> Result<()> {
        if self.configured == Some(self.wanted) {
            return Ok(());
        }
        if let Chain::Lost(format) = self.chain {
            let raw = self.gpu.instance.create_surface(Arc::clone(&self.window)).map_err(|error| {
                Error::new(format!("the window can no longer be drawn to: {error}")).with_fix("start again")
            })?;
            self.chain = Chain::Window(raw, format);
        }
        let limit = self.gpu.max_texture_size();
        let [width, height] = self.wanted.size.map(|side| side.min(limit));
        if let Chain::Window(raw, format) = &self.chain {
            use wgpu::PresentMode::{AutoNoVsync, AutoVsync};
            let config = wgpu::SurfaceConfiguration {
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
                format: *format,
                color_space: Default::default(),
                width,
                height,
                present_mode: if self.wanted.vsync { AutoVsync } else { AutoNoVsync },
                desired_maximum_frame_latency: 2,
                alpha_mode: wgpu::CompositeAlphaMode::Auto,
                view_formats: if *format == self.format() { Vec::new() } else { vec![self.format()] },
            };
            raw.configure(self.gpu.device(), &config);
        } else {
            self.chain = Chain::Null(Offscreen::new(&self.gpu, [width, height])?);
        }
        self.configured = Some(self.wanted);
        Ok(())
    }
}
