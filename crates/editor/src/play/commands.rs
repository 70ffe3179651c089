//! The Play menu.

use egui::{Key, KeyboardShortcut, Modifiers};
use lucide_icons::Icon;

use wigeon::net::NetStatus;

use super::{Play, current, save_as_test, start, stop, with_play};
use crate::Workspace;
use crate::commands::{Command, Menu, key};

pub(crate) const RUNNING: &[Command] = &[
    Command::new(Menu::Play, "Play scene", Icon::Play, |it| play(it, true))
        .keys(const { &[key(Key::F5)] })
        .when(|it| current(it).is_none_or(|play| play.failure.is_none())),
    Command::new(Menu::Play, "Pause", Icon::Pause, toggle_pause)
        .keys(const { &[key(Key::F6)] })
        .when(can_go_on)
        .checked(|it| current(it).is_some_and(|play| play.is_paused)),
    Command::new(Menu::Play, "Step", Icon::StepForward, |it| _ = with_play(it, Play::step))
        .keys(const { &[key(Key::F7), key(Key::F10)] })
        .when(can_go_on),
    Command::new(Menu::Play, "Stop", Icon::Square, stop)
        .keys(const { &[key(Key::F8)] })
        .when(|it| it.live.is_some()),
    Command::new(Menu::Play, "Play from the start scene", Icon::CirclePlay, |it| play(it, false))
        .keys(const { &[KeyboardShortcut::new(Modifiers::SHIFT, Key::F5)] })
        .when(|it| it.live.is_none() && it.project.settings.start_scene.is_some()),
];

pub(crate) const OPTIONS: &[Command] = &[
    Command::new(Menu::Play, "Save run as test…", Icon::FlaskConical, ask_for_test).when(|it| {
        current(it).is_some_and(|play| play.inspected().game.net().status() == NetStatus::Offline)
    }),
    Command::new(Menu::Play, "Players and network", Icon::Users, |it| it.requests.show_panel("Network")),
    Command::new(Menu::Play, "Mute", Icon::VolumeX, |it| it.play.is_muted ^= true)
        .checked(|it| it.play.is_muted),
    Command::new(Menu::Play, "Fill the panel", Icon::Maximize, |it| it.play.fills_panel ^= true)
        .checked(|it| it.play.fills_panel),
];

fn can_go_on(workspace: &Workspace) -> bool {
    current(workspace).is_some_and(|play| play.failure.is_none())
}

/// Starts a run, or lets a paused one go on.
fn play(workspace: &mut Workspace, plays_scene: bool) {
    match workspace.live_game::<Play>() {
        Some(play) => resume(play),
        None => {
            let outcome = start(workspace, plays_scene);
            workspace.checked(outcome);
        }
    }
}

fn resume(play: &mut Play) {
    (play.is_paused, play.last_frame) = (false, None);
    play.players[0].window.wants_keys = true;
}

fn toggle_pause(workspace: &mut Workspace) {
    match workspace.live_game::<Play>() {
        Some(play) if play.is_paused => resume(play),
        play => play.into_iter().for_each(Play::pause),
    }
}

fn ask_for_test(workspace: &mut Workspace) {
    workspace.live_game().into_iter().for_each(Play::pause);
    let suggestion = format!("{}-run", workspace.scene().title());
    workspace.ask_name("Save run as test", &suggestion, save_as_test);
}
