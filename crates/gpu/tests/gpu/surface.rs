//! The rules of sizing, on `null`. Real windows are tested through whole games.

use raw_window_handle::{DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle};
use wigeon_gpu::{Backend, Gpu, GpuDesc, Surface, SurfaceDesc};

use crate::clear;

#[derive(Debug)]
struct ClosedWindow;

impl HasWindowHandle for ClosedWindow {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        Err(HandleError::Unavailable)
    }
}

impl HasDisplayHandle for ClosedWindow {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        Err(HandleError::Unavailable)
    }
}

fn null_surface(size: [u32; 2]) -> (Gpu, Surface) {
    let desc = GpuDesc { backend: Some(Backend::Null), ..Default::default() };
    Gpu::for_window(desc, ClosedWindow, SurfaceDesc { size, ..Default::default() }).unwrap()
}

fn draw(gpu: &Gpu, surface: &mut Surface) -> Option<[u32; 2]> {
    let frame = surface.acquire().unwrap()?;
    let size = frame.target().size;
    clear(gpu, frame.target(), wgpu::Color::BLACK);
    frame.present();
    Some(size)
}

#[test]
fn a_window_with_no_area_skips_frames_and_then_resumes() {
    let (gpu, mut surface) = null_surface([0, 0]);
    assert_eq!(draw(&gpu, &mut surface), None);
    for (size, drawn) in [([800, 600], true), ([800, 0], false), ([0, 0], false), ([640, 480], true)] {
        surface.resize(size);
        assert_eq!(draw(&gpu, &mut surface), drawn.then_some(size));
    }
    assert_eq!(gpu.errors(), [""; 0]);
}

#[test]
fn a_window_past_the_texture_limit_is_clamped_to_it() {
    let (gpu, mut surface) = null_surface([100_000, 600]);
    assert_eq!(draw(&gpu, &mut surface), Some([gpu.max_texture_size(), 600]));
}

#[test]
fn a_window_that_no_back_end_can_draw_to_is_an_error_that_names_each() {
    let error = Gpu::for_window(GpuDesc::default(), ClosedWindow, SurfaceDesc::default()).unwrap_err();
    let message = error.to_string();
    assert!(message.contains("vulkan: ") && message.contains("gl: "), "{message}");
}
