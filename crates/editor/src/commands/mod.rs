//! What menus, shortcuts and the command palette can do. Each is declared once, for all three.

mod edit;
mod entity;
mod file;
mod window;

use egui::{Key, KeyboardShortcut, Modifiers};
use lucide_icons::Icon;

pub(crate) use self::edit::FOR_ASSETS;
pub(crate) use self::entity::{APPLY_TO_PREFAB, OPEN_PREFAB, REVERT_TO_PREFAB, create_menu, entity_menu};
pub(crate) use self::file::MAKING;
pub(crate) use self::window::PALETTE;
use crate::viewport::controls;
use crate::{Workspace, play, tiles, widgets};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Menu {
    File,
    Edit,
    Entity,
    View,
    Play,
    Window,
}

#[derive(Clone, Copy)]
pub(crate) struct Command {
    pub(crate) menu: Menu,
    pub(crate) title: &'static str,
    pub(crate) icon: Icon,
    /// Menus show the first. None fires while text is being typed, bar function keys and saving.
    pub(crate) shortcuts: &'static [KeyboardShortcut],
    pub(crate) is_enabled: fn(&Workspace) -> bool,
    /// For a switch, or one of several choices.
    pub(crate) is_checked: Option<fn(&Workspace) -> bool>,
    pub(crate) run: fn(&mut Workspace),
}

/// Each group has a line above it in its menu. A new group gets a line here.
pub(crate) const GROUPS: &[&[Command]] = &[
    file::OPENING,
    file::MAKING,
    file::SAVING,
    file::LEAVING,
    edit::UNDOING,
    edit::CLIPBOARD,
    edit::FOR_ASSETS,
    edit::SELECTING,
    entity::ARRANGING,
    entity::PREFABS,
    controls::TOOLS,
    controls::MANNER,
    controls::LOOKING,
    controls::SHOWING,
    tiles::TOOLS,
    play::commands::RUNNING,
    play::commands::OPTIONS,
    window::PALETTE,
    window::LOOKS,
];

pub(crate) fn all() -> impl Iterator<Item = &'static Command> {
    GROUPS.iter().copied().flatten()
}

pub(crate) const fn key(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::NONE, key)
}

/// Command on a Mac.
pub(crate) const fn ctrl(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

pub(crate) const fn ctrl_shift(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), key)
}

impl Command {
    pub(crate) const fn new(menu: Menu, title: &'static str, icon: Icon, run: fn(&mut Workspace)) -> Self {
        Self { menu, title, icon, shortcuts: &[], is_enabled: |_| true, is_checked: None, run }
    }

    /// In a constant, write `.keys(const { &[ctrl(Key::S)] })`.
    pub(crate) const fn keys(self, shortcuts: &'static [KeyboardShortcut]) -> Self {
        Self { shortcuts, ..self }
    }

    pub(crate) const fn when(self, is_enabled: fn(&Workspace) -> bool) -> Self {
        Self { is_enabled, ..self }
    }

    pub(crate) const fn checked(self, is_checked: fn(&Workspace) -> bool) -> Self {
        Self { is_checked: Some(is_checked), ..self }
    }

    pub(crate) fn shortcut_text(&self, ctx: &egui::Context) -> String {
        self.shortcuts.first().map(|shortcut| ctx.format_shortcut(shortcut)).unwrap_or_default()
    }

    pub(crate) fn invoke(&self, workspace: &mut Workspace) {
        if (self.is_enabled)(workspace) {
            workspace.end_gesture();
            (self.run)(workspace);
            workspace.ctx.request_repaint();
        }
    }

    pub(crate) fn menu_item(&self, ui: &mut egui::Ui, workspace: &mut Workspace) {
        let is_on = self.is_checked.is_some_and(|is_checked| is_checked(workspace));
        let (icon, shortcut) = (if is_on { Icon::Check } else { self.icon }, self.shortcut_text(ui.ctx()));
        let item = |ui: &mut egui::Ui| widgets::menu_item(ui, icon, self.title, &shortcut);
        if ui.add_enabled((self.is_enabled)(workspace), item).clicked() {
            self.invoke(workspace);
        }
    }

    /// An icon for a tool bar, with the title and the shortcut in its tooltip.
    pub(crate) fn button(&self, ui: &mut egui::Ui, workspace: &mut Workspace) {
        let is_on = self.is_checked.is_some_and(|is_checked| is_checked(workspace));
        let shortcut = self.shortcut_text(ui.ctx());
        let button = |ui: &mut egui::Ui| widgets::tool(ui, self.icon, self.title, &shortcut, is_on);
        if ui.add_enabled((self.is_enabled)(workspace), button).clicked() {
            self.invoke(workspace);
        }
    }
}

/// Runs the commands whose keys were pressed. A right button that is held is flying a camera.
pub(crate) fn run_shortcuts(workspace: &mut Workspace) {
    let ctx = workspace.ctx.clone();
    workspace.requests.after_typing.take().inspect(|command| command.invoke(workspace));
    let is_busy = ctx.text_edit_focused()
        || ctx.input(|input| input.pointer.any_down())
        || ctx.any_popup_open()
        || workspace.requests.keeps_keyboard;
    let passes_typing = |shortcut: &KeyboardShortcut| {
        let name = shortcut.logical_key.name();
        name.len() > 1 && name.starts_with('F') && name != "F2"
            || shortcut.modifiers.command && matches!(shortcut.logical_key, Key::S | Key::P | Key::Q)
    };
    for command in all() {
        let mut heard = command.shortcuts.iter().filter(|it| !is_busy || passes_typing(it));
        // egui lets Ctrl+Z match Ctrl+Shift+Z too, so the modifiers are compared here.
        let is_pressed = |input: &mut egui::InputState, shortcut: &KeyboardShortcut| {
            let is_it = |event: &egui::Event| {
                matches!(event, egui::Event::Key { key, pressed: true, modifiers, .. }
                    if *key == shortcut.logical_key && modifiers.matches_exact(shortcut.modifiers))
            };
            let at = input.events.iter().position(is_it);
            at.map(|at| input.events.remove(at)).is_some()
        };
        if (command.is_enabled)(workspace) && heard.any(|it| ctx.input_mut(|input| is_pressed(input, it))) {
            if ctx.text_edit_focused() {
                ctx.memory_mut(|memory| memory.stop_text_input());
                workspace.requests.after_typing = Some(command);
                ctx.request_repaint();
            } else {
                command.invoke(workspace);
            }
        }
    }
    if !is_busy {
        edit::hear_clipboard(workspace);
    }
}
