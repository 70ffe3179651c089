//! The table of what a frame took, drawn over the game.

use std::fmt::{Display, Write};

use wigeon_core::Color;
use wigeon_core::input::{InputEvent, Key};
use wigeon_core::math::{Vec2, vec2};
use wigeon_render::{Align, Canvas, FrameStats, PassStats, Rectangle, Renderer, Text};

use crate::screen::Viewing;

const KEY: Key = Key::F3;
/// Figures that changed in every frame could not be read.
const REFRESH_SECONDS: f32 = 0.25;
const CORNER: Vec2 = vec2(16.0, 14.0);
/// Where each column but the first ends.
const COLUMN_ENDS: [f32; 5] = [120.0, 172.0, 258.0, 322.0, 386.0];

#[derive(Default)]
pub(crate) struct StatsOverlay {
    pub(crate) is_shown: bool,
    /// A line for each row.
    columns: [String; 6],
    footer: String,
    seconds: f32,
    frames: u32,
}

impl StatsOverlay {
    pub(crate) fn hear(&mut self, events: &[InputEvent]) {
        for event in events {
            self.is_shown ^= matches!(event, InputEvent::Down(KEY));
        }
    }

    /// Takes in the frame that `renderer` has just drawn.
    pub(crate) fn update(&mut self, renderer: &Renderer, stats: &FrameStats, seconds: f32) {
        if !self.is_shown {
            return;
        }
        (self.seconds, self.frames) = (self.seconds + seconds, self.frames + 1);
        if self.seconds < REFRESH_SECONDS && !self.footer.is_empty() {
            return;
        }
        self.columns.iter_mut().for_each(String::clear);
        self.add_row([&"pass", &"draws", &"binds", &"triangles", &"CPU ms", &"GPU ms"]);
        let (mut cpu, mut gpu) = (0.0, None);
        for PassStats { name, draw_calls, state_changes, triangles, cpu_ms, gpu_ms, .. } in renderer.passes()
        {
            self.add_row([name, draw_calls, state_changes, triangles, &Time(Some(*cpu_ms)), &Time(*gpu_ms)]);
            (cpu, gpu) = (cpu + cpu_ms, gpu_ms.map(|ms| ms + gpu.unwrap_or(0.0)).or(gpu));
        }
        self.add_row([
            &"all",
            &stats.draw_calls,
            &stats.state_changes,
            &stats.triangles,
            &Time(Some(cpu)),
            &Time(gpu),
        ]);
        let (rate, megabytes) = (self.frames as f32 / self.seconds.max(1e-6), stats.texture_bytes >> 20);
        self.footer.clear();
        _ = write!(
            self.footer,
            "{rate:.0} fps, {} meshes, {} quads, {megabytes} MiB of textures",
            stats.meshes, stats.quads
        );
        (self.seconds, self.frames) = (0.0, 0);
    }

    fn add_row(&mut self, cells: [&dyn Display; 6]) {
        self.columns.iter_mut().zip(cells).for_each(|(column, cell)| _ = writeln!(column, "{cell}"));
    }

    pub(crate) fn draw(&self, canvas: &mut Canvas, viewing: Viewing) {
        const SIZE: f32 = 13.0;
        const LINE: f32 = SIZE * 1.362;
        if !self.is_shown || self.footer.is_empty() {
            return;
        }
        let table = vec2(COLUMN_ENDS[4], LINE * self.columns[0].lines().count() as f32 + 4.0);
        let (size, mut pen) =
            (table + Vec2::Y * LINE, canvas.screen().layer(i16::MAX - 1).scaled(viewing.scale));
        let color = Color::BLACK.with_alpha(0.9);
        pen.rectangle(
            CORNER + size / 2.0,
            Rectangle { size: size + 16.0, corner_radius: 4.0, color, ..Default::default() },
        );
        let left = Text { size: SIZE, align: Align::Left, pivot: Vec2::Y, ..Text::default() };
        let right = Text { align: Align::Right, pivot: Vec2::ONE, ..left.clone() };
        pen.styled_text(CORNER, self.columns[0].trim_end(), &left);
        for (column, end) in self.columns[1..].iter().zip(COLUMN_ENDS) {
            pen.styled_text(CORNER + Vec2::X * end, column.trim_end(), &right);
        }
        pen.styled_text(CORNER + Vec2::Y * table.y, &self.footer, &left);
    }
}

/// Milliseconds, if they were measured.
struct Time(Option<f64>);

impl Display for Time {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.0 {
            Some(ms) => write!(f, "{ms:.2}"),
            None => f.write_str("-"),
        }
    }
}
