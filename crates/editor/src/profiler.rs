//! The Profiler panel: where the playing game's frames go, by system and by pass.

use std::collections::VecDeque;
use std::time::Duration;

use egui::{Align2, Color32, Rect, Sense, Stroke, Ui, UiBuilder, pos2};
use lucide_icons::Icon;
use wigeon::tools::Lap;
use wigeon_render::PassStats;

use crate::panels::{Home, Panel, PanelInfo};
use crate::widgets::table::{Line, table};
use crate::{Workspace, theme, widgets};

const MOST_FRAMES: usize = 240;
/// The tables average this many of the latest frames, or they could not be read.
const AVERAGED: usize = 60;
const DRAWING: Color32 = theme::FAINT;
const COLORS: [u32; 16] = [
    0xd9c7a8, 0xe58ad0, 0x5ca8ff, 0xf0bd5a, 0x7fcf8a, 0x4fc1b0, 0xb79cff, 0xf28f6b, 0xd7d56a, 0x7fd1db,
    0xf27777, 0xa3b8d8, 0x3f74c9, 0xa8743f, 0x8a5fc9, 0x4f9a55,
];

struct Frame {
    elapsed: Duration,
    steps: u32,
    /// Milliseconds, by the system's place among the names.
    systems: Vec<f64>,
    passes: Vec<PassStats>,
}

/// The latest frames of a run. They stay when it stops.
#[derive(Default)]
pub(crate) struct Profile {
    names: Vec<&'static str>,
    frames: VecDeque<Frame>,
    /// Counts down in each frame that the panel is not seen.
    watched: u8,
}

impl Profile {
    pub(crate) fn clear(&mut self) {
        *self = Self::default();
    }

    /// Timing the GPU is not free.
    pub(crate) fn is_watched(&self) -> bool {
        self.watched > 0
    }

    pub(crate) fn add_frame(&mut self, elapsed: Duration, steps: u32, laps: Vec<Lap>) {
        let new: Vec<_> = laps.iter().map(|lap| lap.name).filter(|name| !self.names.contains(name)).collect();
        self.names.extend(new);
        let time = |name: &&str| {
            laps.iter().find(|lap| lap.name == *name).map_or(0.0, |lap| lap.time.as_secs_f64() * 1e3)
        };
        self.frames.push_back(Frame {
            elapsed,
            steps,
            systems: self.names.iter().map(time).collect(),
            passes: Vec::new(),
        });
        self.frames.drain(..self.frames.len().saturating_sub(MOST_FRAMES));
    }

    pub(crate) fn add_passes(&mut self, passes: Vec<PassStats>) {
        if let Some(frame) = self.frames.back_mut() {
            frame.passes = passes;
        }
    }
}

impl Frame {
    fn drawing(&self) -> f64 {
        self.passes.iter().map(|pass| pass.cpu_ms).sum()
    }

    fn total(&self) -> f64 {
        self.systems.iter().sum::<f64>() + self.drawing()
    }
}

fn color(system: usize) -> Color32 {
    let [_, red, green, blue] = COLORS[system % COLORS.len()].to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

pub(crate) struct Profiler;

impl Panel for Profiler {
    fn info(&self) -> PanelInfo {
        PanelInfo { title: "Profiler", icon: Icon::Activity, home: Home::Bottom }
    }

    fn update(&mut self, workspace: &mut Workspace) {
        workspace.play.profile.watched = workspace.play.profile.watched.saturating_sub(1);
    }

    fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let profile = &mut workspace.play.profile;
        profile.watched = 2;
        if profile.frames.is_empty() {
            return widgets::placeholder(ui, Icon::Activity, "Play the game to see where its time goes");
        }
        let room = ui.available_rect_before_wrap().shrink(8.0);
        let width = (room.width() * 0.29).min(320.0);
        let (left, passes) = room.split_left_right_at_x(room.right() - width * 1.15);
        let (chart, systems) = left.split_left_right_at_x(left.right() - width);

        let pointed = graph(ui, chart.with_max_x(chart.right() - 14.0), profile);
        let latest = profile.frames.len().saturating_sub(AVERAGED)..profile.frames.len();
        let frames: Vec<_> = profile.frames.range(pointed.map_or(latest, |at| at..at + 1)).collect();
        summary(ui, chart, &frames);
        let mut within = |rect, name| ui.new_child(UiBuilder::new().max_rect(rect).id_salt(name));
        let titles = ["System", "Mean ms", "Most ms"];
        table(
            &mut within(systems.with_max_x(systems.right() - 14.0), "systems"),
            &titles,
            &system_lines(profile, &frames),
        );
        table(
            &mut within(passes, "passes"),
            &["Pass", "CPU ms", "GPU ms", "Draws", "Triangles"],
            &pass_lines(&frames),
        );
    }
}

fn mean(frames: &[&Frame], of: impl Fn(&Frame) -> f64) -> f64 {
    frames.iter().map(|frame| of(frame)).sum::<f64>() / frames.len() as f64
}

fn summary(ui: &Ui, rect: Rect, frames: &[&Frame]) {
    let (seconds, work) = (mean(frames, |it| it.elapsed.as_secs_f64()), mean(frames, Frame::total));
    let text = match frames {
        [frame] => format!(
            "This frame: {work:.2} ms, {}",
            crate::values::counted(frame.steps as usize, "step", "steps")
        ),
        _ => format!("{:.0} fps; the game takes {work:.2} ms a frame", 1.0 / seconds.max(1e-4)),
    };
    widgets::paint_text(ui, rect.with_max_y(rect.top() + theme::ROW), &text, theme::BODY, theme::TEXT);
}

/// A stack for each frame. Gives the one under the pointer.
fn graph(ui: &Ui, rect: Rect, profile: &Profile) -> Option<usize> {
    let rect = rect.with_min_y(rect.top() + theme::ROW + 2.0);
    let response =
        widgets::named(ui.interact(rect, ui.make_persistent_id("graph"), Sense::hover()), "Frame times");
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, theme::RADIUS, theme::WELL);
    // One slow frame, such as the first, must not flatten all the others.
    let mut totals: Vec<_> = profile.frames.iter().map(Frame::total).collect();
    totals.sort_by(f64::total_cmp);
    let top = (totals[totals.len() * 9 / 10] * 1.3).max(0.5).log2().ceil().exp2();
    let (width, scale) =
        (rect.width() / profile.frames.len().max(AVERAGED) as f32, rect.height() / top as f32);
    let start = rect.right() - width * profile.frames.len() as f32;

    let mut stacks = egui::Mesh::default();
    for (number, frame) in profile.frames.iter().enumerate() {
        let (left, mut bottom) = (start + width * number as f32, rect.bottom());
        let parts = frame.systems.iter().enumerate().map(|(system, &ms)| (ms, color(system)));
        for (ms, color) in parts.chain([(frame.drawing(), DRAWING)]) {
            let above = bottom - ms as f32 * scale;
            stacks.add_colored_rect(Rect::from_min_max(pos2(left, above), pos2(left + width, bottom)), color);
            bottom = above;
        }
    }
    painter.add(stacks);
    for share in [0.5, 1.0] {
        let y = rect.bottom() - rect.height() * share;
        painter.hline(rect.x_range(), y, Stroke::new(1.0, Color32::from_white_alpha(18)));
        painter.text(
            pos2(rect.left() + 5.0, y + 2.0),
            Align2::LEFT_TOP,
            format!("{} ms", top as f32 * share),
            theme::SMALL,
            theme::TEXT,
        );
    }
    let at = response.hover_pos().filter(|at| at.x >= start)?;
    painter.vline(at.x, rect.y_range(), Stroke::new(1.0, Color32::WHITE));
    Some((((at.x - start) / width) as usize).min(profile.frames.len() - 1))
}

/// The slowest first.
fn system_lines(profile: &Profile, frames: &[&Frame]) -> Vec<Line> {
    let line = |name: &str, color, of: &dyn Fn(&Frame) -> f64| {
        let (mean, most) = (mean(frames, of), frames.iter().map(|frame| of(frame)).fold(0.0, f64::max));
        (
            mean,
            Line {
                name: name.into(),
                color: Some(color),
                cells: vec![format!("{mean:.2}"), format!("{most:.2}")],
            },
        )
    };
    let own = |(system, name): (usize, &&str)| {
        line(name, color(system), &|it| it.systems.get(system).copied().unwrap_or(0.0))
    };
    let mut lines: Vec<_> = profile
        .names
        .iter()
        .enumerate()
        .map(own)
        .chain([line("drawing", DRAWING, &Frame::drawing)])
        .collect();
    // Rounded, or rows that take next to nothing would keep changing places.
    lines.sort_by_key(|(mean, _)| std::cmp::Reverse((mean * 50.0) as u64));
    lines.into_iter().map(|(_, line)| line).collect()
}

fn pass_lines(frames: &[&Frame]) -> Vec<Line> {
    let line = |pass: &PassStats| {
        let cpu = mean(frames, |frame| {
            frame.passes.iter().find(|it| it.name == pass.name).map_or(0.0, |it| it.cpu_ms)
        });
        let gpu = pass.gpu_ms.map_or("–".into(), |ms| format!("{ms:.2}"));
        let cells = vec![format!("{cpu:.2}"), gpu, pass.draw_calls.to_string(), pass.triangles.to_string()];
        Line { name: pass.name.clone(), color: None, cells }
    };
    frames
        .iter()
        .rfind(|frame| !frame.passes.is_empty())
        .into_iter()
        .flat_map(|it| &it.passes)
        .map(line)
        .collect()
}
