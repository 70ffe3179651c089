//! The widgets' part in a step and in a frame.

use std::cell::OnceCell;

use wigeon_core::input::{CursorMode, PlatformRequest};
use wigeon_core::math::Vec2;
use wigeon_render::{Renderer, View};
use wigeon_scene::World;

use super::Simulation;

impl Simulation {
    /// Widgets have the input first, so that the game sees only what they leave.
    pub(super) fn begin_ui(&mut self) {
        let Self { world, assets, state, ui, events, .. } = self;
        let size = state.input.window_size();
        let view = OnceCell::new();
        let to_screen =
            |world: &World, point| view.get_or_init(|| View::main(world, size)).as_ref()?.to_screen(point);
        ui.begin_step(world, assets, &state.locale, &mut state.input, state.time.step, to_screen);
        ui.events().iter().for_each(|event| event.send(world, events));
    }

    pub(super) fn end_ui(&mut self) {
        let Self { world, assets, state, ui, wishes, .. } = self;
        for request in &wishes.requests {
            if let PlatformRequest::Cursor(mode) = request {
                ui.set_pointer_captured(*mode == CursorMode::Captured);
            }
        }
        wishes.requests.extend(ui.end_step(world, assets, &state.locale, state.time.step));
    }

    /// Follows what has changed between steps. Before the first, the window has this `size` and `scale`.
    pub(crate) fn lay_out_ui(&mut self, size: Vec2, scale: f32) {
        self.ui.lay_out(&self.world, &self.assets, &self.state.locale, size, scale);
    }

    /// Hands the widgets and the language to a renderer, for its next frame.
    pub(crate) fn show_ui(&mut self, renderer: &mut Renderer) {
        self.ui.paint(&self.assets, &self.state.locale);
        renderer.show_ui(self.ui.drawings(), &self.state.locale);
    }
}
