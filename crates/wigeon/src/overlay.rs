//! What is drawn over a game for its makers: the overlays of physics and navigation, and errors.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use wigeon_assets::Assets;
use wigeon_core::math::Vec3;
use wigeon_core::{Color, Entity};
use wigeon_render::{Canvas, View};
use wigeon_scene::World;

use crate::screen::Viewing;
use crate::simulation::Physics;

#[derive(Default)]
pub(crate) struct Overlay {
    lines: Vec<(Vec3, Vec3, Color)>,
}

impl Overlay {
    /// On the screen rather than in the world, so that the lines are thin at any zoom.
    pub(crate) fn draw(
        &mut self,
        canvas: &mut Canvas,
        world: &World,
        assets: &Assets,
        physics: &mut Physics,
        viewing: Viewing,
    ) {
        physics.debug_lines(world, viewing.blend, &mut self.lines);
        #[cfg(feature = "3d")]
        for (entity, _) in world.read::<(Entity, &wigeon_nav::NavMesh)>().filter(|(_, mesh)| mesh.overlay) {
            wigeon_nav::NavMesh::outline(world, assets, entity, |line| self.lines.push(line));
        }
        if self.lines.is_empty() {
            return;
        }
        let view = View::drawn(world, canvas, viewing.blend, viewing.size.as_vec2());
        let mut pen = canvas.screen().layer(i16::MIN);
        for (from, to, color) in self.lines.drain(..) {
            if let Some([from, to]) = view.as_ref().and_then(|view| view.line_to_screen(from, to)) {
                pen.line(from, to, 1.5 * viewing.scale, color);
            }
        }
    }
}

/// Text to show over the game while something is wrong, such as a file that cannot be cooked. Clones
/// share it, and any thread may set it.
#[derive(Clone, Default)]
pub struct Notice(Arc<Mutex<BTreeMap<String, String>>>);

impl Notice {
    /// Replaces what is said on one `topic`. An empty text takes it away.
    pub fn set(&self, topic: &str, text: String) {
        let mut texts = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if text.is_empty() {
            texts.remove(topic)
        } else {
            texts.insert(topic.into(), text)
        };
    }

    pub(crate) fn draw(&self, canvas: &mut Canvas, script_errors: &str, viewing: Viewing) {
        let texts = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if !texts.is_empty() || !script_errors.is_empty() {
            let lines: Vec<_> = texts.values().map(String::as_str).chain([script_errors]).collect();
            canvas.error_panel(lines.join("\n").trim(), viewing.size.as_vec2(), viewing.scale);
        }
    }
}
