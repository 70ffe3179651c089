//! The Game panel: what the game's own cameras see.

use egui::{Color32, CursorGrab, Rect, Sense, Stroke, StrokeKind, Ui, ViewportCommand, vec2};
use lucide_icons::Icon;
use wigeon::net::NetStatus;
use wigeon::render::Canvas;

use super::commands::{OPTIONS, RUNNING};
use super::{Play, Player, current, player_name, run_frame, timeline, with_play};
use crate::monitor::on_pixels;
use crate::panels::{Home, Panel, PanelInfo};
use crate::viewport::{Stages, tag};
use crate::{Workspace, theme, widgets};

#[derive(Default)]
pub(crate) struct GamePanel {
    /// For the scene as it is while nothing plays.
    stages: Stages,
    drawn: Option<((u64, u64), [u32; 2])>,
    was_seen: bool,
    holds_pointer: bool,
}

impl Panel for GamePanel {
    fn info(&self) -> PanelInfo {
        PanelInfo { title: "Game", icon: Icon::Gamepad2, home: Home::Middle }
    }

    fn update(&mut self, workspace: &mut Workspace) {
        self.stages.tidy(workspace);
        let was_seen = std::mem::take(&mut self.was_seen);
        for Player { game, window, .. } in
            workspace.live_game::<Play>().into_iter().flat_map(|it| &mut it.players)
        {
            window.set_has_keys(game, window.has_keys && was_seen);
        }
        run_frame(workspace);

        let holds =
            current(workspace).is_some_and(|play| play.players.iter().any(|it| it.window.holds_pointer()));
        if std::mem::replace(&mut self.holds_pointer, holds) != holds {
            let grab = if holds { CursorGrab::Locked } else { CursorGrab::None };
            workspace.ctx.send_viewport_cmd(ViewportCommand::CursorGrab(grab));
        }
    }

    fn menu_bar(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let fill = if workspace.live.is_some() { theme::GOOD.gamma_multiply(0.28) } else { theme::RAISED };
        egui::Frame::NONE
            .fill(fill)
            .corner_radius(theme::RADIUS)
            .inner_margin(egui::Margin::symmetric(6, 0))
            .show(ui, |ui| {
                ui.spacing_mut().item_spacing.x = 6.0;
                RUNNING[..4].iter().for_each(|command| command.button(ui, workspace));
            });
    }

    fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        self.was_seen = true;
        widgets::tool_bar(ui, |ui| {
            OPTIONS.iter().for_each(|command| command.button(ui, workspace));
            ui.separator();
            match current(workspace).map(|play| play.inspected().game.net().status()) {
                None => _ = ui.weak("Press F5 to play this scene"),
                Some(NetStatus::Offline) => timeline::timeline(ui, workspace),
                Some(_) => {
                    _ = ui.weak("Click a picture to give it the keys. A networked game has no timeline.")
                }
            }
        });
        let room = ui.available_rect_before_wrap();
        if room.size().min_elem() < 8.0 {
            return;
        }
        ui.painter().rect_filled(room, 0.0, theme::WELL);
        let [width, height] = workspace.project.settings.window.size.map(|side| side.max(1) as f32);
        let aspect = (!workspace.play.fills_panel).then_some(width / height);
        match current(workspace).map(|play| play.players.len()) {
            None => self.show_scene(ui, tiles(room, 1, aspect)[0], workspace),
            Some(count) => (0..)
                .zip(tiles(room, count, aspect))
                .for_each(|(number, rect)| show_player(ui, rect, number, workspace)),
        }
        if self.holds_pointer {
            // The unseen pointer roams the whole window, where it must not press anything.
            let cover = egui::Area::new(egui::Id::unique("captured")).order(egui::Order::Foreground);
            cover
                .fixed_pos(egui::Pos2::ZERO)
                .show(ui.ctx(), |ui| ui.allocate_rect(ui.ctx().content_rect(), Sense::CLICK | Sense::DRAG));
            tag(ui.painter(), room.left_bottom() + vec2(14.0, -17.0), "Shift+Esc frees the mouse");
        }
    }
}

impl GamePanel {
    fn show_scene(&mut self, ui: &Ui, rect: Rect, workspace: &mut Workspace) {
        let Some(stage) = self.stages.current(workspace) else { return };
        let (rect, size) = on_pixels(rect, ui.pixels_per_point());
        if self.drawn.replace((stage.version, size)) != Some((stage.version, size)) {
            stage.draw(workspace, &Canvas::default(), size, true);
        }
        stage.monitor.paint(ui.painter(), rect);
    }
}

/// Shares `room` among `count` pictures, in as many columns as makes them largest.
fn tiles(room: Rect, count: usize, aspect: Option<f32>) -> Vec<Rect> {
    let gap = if count > 1 { 4.0 } else { 0.0 };
    let cell = |columns: usize| room.size() / vec2(columns as f32, count.div_ceil(columns) as f32);
    let fitted = |cell: egui::Vec2, aspect: f32| vec2(aspect, 1.0) * (cell.x / aspect).min(cell.y);
    let height = |columns: &usize| fitted(cell(*columns), aspect.unwrap_or(1.6)).y;
    let columns = (1..=count).max_by(|a, b| height(a).total_cmp(&height(b))).unwrap_or(1);
    let size = aspect.map_or(cell(columns), |aspect| fitted(cell(columns), aspect));
    let corner = room.center() - size * room.size() / cell(columns) / 2.0;
    let place = |number: usize| corner + size * vec2((number % columns) as f32, (number / columns) as f32);
    (0..count).map(|number| Rect::from_min_size(place(number), size).shrink(gap / 2.0)).collect()
}

fn show_player(ui: &mut Ui, rect: Rect, number: usize, workspace: &mut Workspace) {
    let (rect, size) = on_pixels(rect, ui.pixels_per_point());
    let Some((count, is_paused)) = current(workspace).map(|play| (play.players.len(), play.is_paused)) else {
        return;
    };
    let name = if count == 1 { "Game picture".into() } else { player_name(number) };
    let response = ui.interact(rect, ui.make_persistent_id(&name), Sense::click_and_drag());
    let response = widgets::named(response, &name);
    let times_gpu = workspace.play.profile.is_watched();

    let passes = with_play(workspace, |play| {
        let Player { game, monitor, window, drawn } = &mut play.players[number];
        window.hear(game, &response, size, !is_paused);
        if drawn.replace((play.revision, size)) == Some((play.revision, size)) {
            return Ok(None);
        }
        let seconds = if is_paused { 0.0 } else { ui.input(|input| input.stable_dt) };
        monitor.renderer.set_gpu_timing(times_gpu);
        monitor.draw(size, |renderer, target| game.draw(renderer, target, ui.pixels_per_point(), seconds))?;
        Ok((number == 0 && !is_paused).then(|| monitor.renderer.passes().cloned().collect()))
    });
    passes.flatten().into_iter().for_each(|passes| workspace.play.profile.add_passes(passes));

    let Some(play) = current(workspace) else { return };
    let (Player { monitor, window, .. }, painter) = (&play.players[number], ui.painter_at(rect));
    let net = play.players[number].game.net();
    monitor.paint(&painter, rect);
    let state = match &play.failure {
        Some(error) => format!("Stopped: {}", error.cause()),
        None if count > 1 && net.status() == NetStatus::Offline => net.reason().unwrap_or("Offline").into(),
        None if is_paused => "Paused".into(),
        None if net.status() == NetStatus::Joining => "Joining".into(),
        None if count == 1 && !window.has_keys => "Click to give the game the keys".into(),
        None => String::new(),
    };
    let words: Vec<_> =
        [if count > 1 { &name } else { "" }, &state].into_iter().filter(|it| !it.is_empty()).collect();
    if !words.is_empty() {
        tag(&painter, rect.left_top() + vec2(14.0, 17.0), &words.join("  ·  "));
    }
    let frame = if play.failure.is_some() {
        theme::ERROR
    } else if window.has_keys && count > 1 {
        theme::ACCENT
    } else {
        Color32::TRANSPARENT
    };
    painter.rect_stroke(rect, 0.0, Stroke::new(2.0, frame), StrokeKind::Inside);
    workspace.requests.keeps_keyboard |= window.has_keys;
}
