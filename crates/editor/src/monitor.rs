//! A renderer, and the picture that it draws for a panel.

use egui::{Painter, Rect, emath::GuiRounding};
use wigeon::assets::Assets;
use wigeon_gpu::Target;
use wigeon_render::Renderer;

use crate::Workspace;
use crate::graphics::{Film, Graphics};

pub(crate) struct Monitor {
    pub(crate) renderer: Renderer,
    graphics: Graphics,
    film: Film,
}

impl Monitor {
    /// A failure is shown.
    pub(crate) fn new(workspace: &Workspace, assets: &Assets) -> Option<Self> {
        let graphics = workspace.graphics.clone();
        let (renderer, film) = (graphics.renderer(assets), graphics.film([1, 1]));
        Some(Self { renderer: workspace.checked(renderer)?, film: workspace.checked(film)?, graphics })
    }

    /// Draws a new picture of this many pixels. If there is no room for one, it keeps its size.
    pub(crate) fn draw<T>(&mut self, size: [u32; 2], draw: impl FnOnce(&mut Renderer, Target<'_>) -> T) -> T {
        if self.film.size() != size
            && let Ok(film) = self.graphics.film(size)
        {
            self.film = film;
        }
        self.film.expose(|target| draw(&mut self.renderer, target))
    }

    pub(crate) fn paint(&self, painter: &Painter, rect: Rect) {
        self.film.paint(painter, rect);
    }
}

/// The same rectangle on whole pixels, where a picture stays sharp, and how many it covers.
pub(crate) fn on_pixels(rect: Rect, pixels_per_point: f32) -> (Rect, [u32; 2]) {
    let rect = rect.round_to_pixels(pixels_per_point);
    (rect, [rect.width(), rect.height()].map(|side| (side * pixels_per_point).round().max(1.0) as u32))
}
