//! What the editor remembers of a user, whatever the project.

use std::path::Path;

use wigeon::reflect::Reflect;
use wigeon_core::data::{KeptFile, Value};

const FORMAT: u32 = 1;
const MOST_RECENT: usize = 12;

#[derive(Clone, PartialEq, Reflect)]
pub(crate) struct Kept {
    format: u32,
    /// Projects' folders, latest first.
    pub(crate) recent: Vec<String>,
    /// On top of the display's own scale.
    #[reflect(range = 0.5..=3.0)]
    pub(crate) zoom: f32,
    /// In points.
    #[reflect(range = 200..=16384)]
    pub(crate) window_size: [u32; 2],
    pub(crate) layout: Value,
}

impl Default for Kept {
    fn default() -> Self {
        Self { format: FORMAT, recent: Vec::new(), zoom: 1.0, window_size: [1440, 900], layout: Value::Null }
    }
}

pub(crate) struct Preferences {
    pub(crate) kept: Kept,
    saved: Kept,
    file: Option<KeptFile>,
}

impl Preferences {
    pub(crate) fn open(folder: Option<&Path>) -> Self {
        let (file, kept) = folder.map(|it| KeptFile::open(it.join("preferences.json"), FORMAT)).unzip();
        let kept: Kept =
            kept.and_then(|kept| kept.inspect_err(|it| log::warn!("{it}")).ok()).unwrap_or_default();
        Self { saved: kept.clone(), kept, file }
    }

    pub(crate) fn note_opened(&mut self, project: &Path) {
        let project = project.display().to_string();
        self.kept.recent.retain(|other| *other != project);
        self.kept.recent.insert(0, project);
        self.kept.recent.truncate(MOST_RECENT);
    }

    /// Saves what has changed, unless a drag is still changing it.
    pub(crate) fn keep(&mut self, ctx: &egui::Context, is_closing: bool) {
        self.kept.zoom = ctx.zoom_factor();
        if is_closing {
            let size = ctx.viewport_rect().size() * ctx.zoom_factor();
            self.kept.window_size = [size.x, size.y].map(|side| (side as u32).clamp(200, 16384));
        }
        if self.kept != self.saved && (is_closing || !ctx.input(|input| input.pointer.any_down())) {
            self.saved = self.kept.clone();
            if let Some(Err(error)) = self.file.as_mut().map(|file| file.save(&self.kept)) {
                error.warn_once();
            }
        }
    }
}
