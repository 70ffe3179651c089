//! Playing as a host with clients on a simulated network, and the panel that shows what goes over it.

use egui::{Ui, UiBuilder, vec2};
use lucide_icons::Icon;
use wigeon::net::transport::Conditions;
use wigeon_net::{FieldTraffic, Traffic};

use super::current;
use crate::panels::{Home, Panel, PanelInfo};
use crate::widgets::table::{Line, table};
use crate::{Workspace, theme, widgets};

const MOST_CLIENTS: u32 = 7;
/// Rates are taken over this many seconds of play.
const WINDOW: f64 = 1.0;

/// Who plays the next run, and over what network.
#[derive(Clone, Copy)]
pub(super) struct Party {
    /// With none, the game is offline.
    pub(super) clients: u32,
    round_trip_ms: u32,
    jitter_ms: u32,
    loss_percent: u32,
}

impl Default for Party {
    fn default() -> Self {
        Self { clients: 0, round_trip_ms: 100, jitter_ms: 10, loss_percent: 0 }
    }
}

impl Party {
    pub(super) fn conditions(&self) -> Conditions {
        Conditions {
            delay: self.round_trip_ms as f32 / 2000.0,
            jitter: self.jitter_ms as f32 / 1000.0,
            loss: self.loss_percent as f32 / 100.0,
            ..Conditions::default()
        }
    }
}

/// The host's totals at the two ends of the last whole window.
#[derive(Default)]
pub(super) struct Meter {
    before: Traffic,
    after: Traffic,
}

impl Meter {
    pub(super) fn read(&mut self, now: &Traffic) {
        if now.seconds >= self.after.seconds + WINDOW {
            self.before = std::mem::replace(&mut self.after, now.clone());
        }
    }

    fn rate(&self, of: impl Fn(&Traffic) -> u64) -> f64 {
        of(&self.after).saturating_sub(of(&self.before)) as f64
            / (self.after.seconds - self.before.seconds).max(WINDOW)
    }

    /// The dearest first.
    fn lines(&self) -> Vec<Line> {
        let line = |(name, total): (&String, &FieldTraffic)| {
            let bytes = self.rate(|it| it.fields.get(name).map_or(0, |field| field.bits)) / 8.0;
            let changes = self.rate(|it| it.fields.get(name).map_or(0, |field| field.changes));
            let each = total.bits as f64 / 8.0 / total.changes.max(1) as f64;
            let cells = vec![
                format!("{bytes:.0}"),
                format!("{changes:.0}"),
                format!("{each:.1}"),
                (total.bits / 8).to_string(),
            ];
            (bytes, Line { name: name.clone(), color: None, cells })
        };
        let mut lines: Vec<_> = self.after.fields.iter().map(line).collect();
        lines.sort_by(|a, b| b.0.total_cmp(&a.0));
        lines.into_iter().map(|(_, line)| line).collect()
    }
}

pub(crate) struct NetworkPanel;

impl Panel for NetworkPanel {
    fn info(&self) -> PanelInfo {
        PanelInfo { title: "Network", icon: Icon::Network, home: Home::Bottom }
    }

    fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let room = ui.available_rect_before_wrap().shrink(8.0);
        let (left, right) = room.split_left_right_at_x(room.left() + 250.0);
        ui.painter().vline(left.right() - 12.0, room.y_range(), (1.0, theme::LINE));
        party(&mut ui.new_child(UiBuilder::new().max_rect(left.with_max_x(left.right() - 24.0))), workspace);

        let (ui, meter) =
            (&mut ui.new_child(UiBuilder::new().max_rect(right).id_salt("traffic")), &workspace.play.meter);
        if meter.after.seconds == 0.0 {
            return widgets::placeholder(
                ui,
                Icon::Network,
                "Add a client and play, to see the bytes of each field",
            );
        }
        let [sent, received] =
            [meter.rate(|it| it.sent), meter.rate(|it| it.received)].map(|bytes| bytes / 1000.0);
        ui.label(format!("The host sends {sent:.1} kB a second, and receives {received:.1} kB"));
        table(ui, &["Field or call", "Bytes/s", "Sends/s", "Bytes each", "In all"], &meter.lines());
    }
}

fn party(ui: &mut Ui, workspace: &mut Workspace) {
    let is_playing = current(workspace).is_some();
    let Party { clients, round_trip_ms, jitter_ms, loss_percent } = &mut workspace.play.party;
    egui::Grid::new("party").spacing(vec2(14.0, 4.0)).min_col_width(100.0).show(ui, |ui| {
        for (name, value, suffix, most) in [
            ("Clients", clients, "", MOST_CLIENTS),
            ("Round trip", round_trip_ms, " ms", 2000),
            ("Jitter", jitter_ms, " ms", 500),
            ("Loss", loss_percent, " %", 90),
        ] {
            let label = ui.label(name);
            let field =
                egui::DragValue::new(value).suffix(suffix).range(0..=most).speed(f64::from(most) / 300.0);
            ui.add_enabled_ui(!is_playing || name != "Clients", |ui| {
                ui.add_sized([100.0, theme::ROW], field).labelled_by(label.id)
            });
            ui.end_row();
        }
    });
    ui.add_space(4.0);
    ui.weak("With clients, Play starts a host that they join over a simulated network.");
}
