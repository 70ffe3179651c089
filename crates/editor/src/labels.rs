//! Tells a program that drives the editor with the real mouse and keys where things are.

use std::fmt::Write;
use std::path::PathBuf;

use egui::accesskit::TreeUpdate;

/// Names a file, in which the editor then keeps a line for each widget: its middle, in points, and its label.
const VARIABLE: &str = "WIGEON_EDITOR_LABELS";

pub(crate) struct Labels {
    file: PathBuf,
}

impl Labels {
    pub(crate) fn if_asked(ctx: &egui::Context) -> Option<Self> {
        let file = std::env::var_os(VARIABLE)?.into();
        ctx.enable_accesskit();
        Some(Self { file })
    }

    /// The first line is the frame's number.
    pub(crate) fn write(&self, frame: u64, tree: &TreeUpdate) -> wigeon::Result {
        let mut text = format!("{frame}\n");
        for (_, node) in &tree.nodes {
            if let Some((bounds, label)) = node.bounds().zip(node.label().or(node.value())) {
                let (x, y) = ((bounds.x0 + bounds.x1) / 2.0, (bounds.y0 + bounds.y1) / 2.0);
                _ = writeln!(text, "{x:.0} {y:.0} {}", label.lines().next().unwrap_or_default());
            }
        }
        wigeon_core::fs::write_atomic(&self.file, text)
    }
}
