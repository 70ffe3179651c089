//! Drawing the interface, and showing in it what the game's renderer has drawn.

use std::cell::RefCell;
use std::rc::Rc;

use egui::epaint::ClippedShape;
use egui::{TextureId, TexturesDelta};
use wigeon::assets::Assets;
use wigeon::{Picture, Result};
use wigeon_gpu::{Gpu, Offscreen, Target};
use wigeon_render::Renderer;

/// egui blends and samples in sRGB, as a designer's tools do, so it wants no conversions.
const PLAIN: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// The graphics device, and egui's textures on it. Clones share them.
#[derive(Clone)]
pub struct Graphics {
    pub(crate) gpu: Gpu,
    painter: Rc<RefCell<Painter>>,
}

struct Painter {
    renderer: egui_wgpu::Renderer,
    /// The frame under way may still show these.
    unwanted: Vec<TextureId>,
}

impl Graphics {
    /// For an editor with no window, which can take [pictures](Self::picture) of itself.
    pub fn headless(gpu: Gpu) -> Self {
        Self::new(gpu, PLAIN)
    }

    pub(crate) fn new(gpu: Gpu, format: wgpu::TextureFormat) -> Self {
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let renderer = egui_wgpu::Renderer::new(gpu.device(), format, options);
        Self { gpu, painter: Rc::new(RefCell::new(Painter { renderer, unwanted: Vec::new() })) }
    }

    /// Takes the changes that a frame made to egui's textures.
    pub fn update_textures(&self, changes: &mut TexturesDelta) {
        let Painter { renderer, unwanted } = &mut *self.painter.borrow_mut();
        for (id, patches) in changes.set.drain() {
            patches
                .iter()
                .for_each(|it| renderer.update_texture(self.gpu.device(), self.gpu.queue(), id, it));
        }
        unwanted.extend(changes.free.drain());
    }

    /// Draws a frame's shapes, and reads them back.
    pub fn picture(&self, ctx: &egui::Context, shapes: Vec<ClippedShape>) -> Result<Picture> {
        let size = ctx.viewport_rect().size() * ctx.pixels_per_point();
        let picture = Offscreen::with_format(&self.gpu, [size.x as u32, size.y as u32], PLAIN)?;
        self.paint(ctx, shapes, picture.target());
        picture.read()
    }

    pub(crate) fn paint(&self, ctx: &egui::Context, shapes: Vec<ClippedShape>, target: Target<'_>) {
        let (device, queue, pixels_per_point) = (self.gpu.device(), self.gpu.queue(), ctx.pixels_per_point());
        let (jobs, renderer) =
            (ctx.tessellate(shapes, pixels_per_point), &mut self.painter.borrow_mut().renderer);
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels: target.size, pixels_per_point };
        let mut encoder = device.create_command_encoder(&Default::default());
        let before = renderer.update_buffers(device, queue, &mut encoder, &jobs, &screen);
        let attachment = wgpu::RenderPassColorAttachment {
            view: target.view,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations {
                load: wgpu::LoadOp::Clear(wgpu::Color::BLACK),
                store: wgpu::StoreOp::Store,
            },
        };
        let desc =
            wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
        renderer.render(&mut encoder.begin_render_pass(&desc).forget_lifetime(), &jobs, &screen);
        queue.submit(before.into_iter().chain([encoder.finish()]));
    }

    /// Call it before each frame.
    pub(crate) fn free_textures(&self) {
        let Painter { renderer, unwanted } = &mut *self.painter.borrow_mut();
        unwanted.drain(..).for_each(|id| renderer.free_texture(&id));
    }

    /// A renderer that draws to a [`Film`]. Give each world its own.
    pub(crate) fn renderer(&self, assets: &Assets) -> Result<Renderer> {
        Renderer::new(&self.gpu, assets, Offscreen::FORMAT)
    }

    /// Sides are brought within what the device can do.
    pub(crate) fn film(&self, size: [u32; 2]) -> Result<Film> {
        let size = size.map(|side| side.clamp(1, self.gpu.max_texture_size()));
        let drawn = Offscreen::new(&self.gpu, size)?;
        let shown = self.gpu.device().create_texture(&wgpu::TextureDescriptor {
            label: Some("film"),
            size: drawn.target().view.texture().size(),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: PLAIN,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        });
        let (view, renderer) =
            (shown.create_view(&Default::default()), &mut self.painter.borrow_mut().renderer);
        let id = renderer.register_native_texture(self.gpu.device(), &view, wgpu::FilterMode::Linear);
        Ok(Film { graphics: self.clone(), drawn, shown, id })
    }
}

/// A picture that the game's renderer draws and a panel shows. It keeps what was drawn last.
pub(crate) struct Film {
    graphics: Graphics,
    drawn: Offscreen,
    /// A copy, since OpenGL cannot view one texture in two formats.
    shown: wgpu::Texture,
    id: TextureId,
}

impl Film {
    pub(crate) fn size(&self) -> [u32; 2] {
        self.drawn.target().size
    }

    /// Draws a new picture: `film.expose(|target| renderer.draw(world, canvas, 1.0, target))`.
    pub(crate) fn expose<T>(&self, draw: impl FnOnce(Target<'_>) -> T) -> T {
        let (outcome, gpu) = (draw(self.drawn.target()), &self.graphics.gpu);
        let mut encoder = gpu.device().create_command_encoder(&Default::default());
        let from = self.drawn.target().view.texture().as_image_copy();
        encoder.copy_texture_to_texture(from, self.shown.as_image_copy(), self.shown.size());
        gpu.queue().submit([encoder.finish()]);
        outcome
    }

    pub(crate) fn paint(&self, painter: &egui::Painter, rect: egui::Rect) {
        let whole = egui::Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));
        painter.image(self.id, rect, whole, egui::Color32::WHITE);
    }
}

impl Drop for Film {
    fn drop(&mut self) {
        self.graphics.painter.borrow_mut().unwanted.push(self.id);
    }
}
