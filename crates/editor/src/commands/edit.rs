//! The Edit menu. Its commands work on an asset while one is being looked at, and else on entities.

use egui::{Event, Key, ViewportCommand};
use lucide_icons::Icon;
use wigeon_scene::{Edit, fresh_seed};

use super::{Command, Menu, ctrl, ctrl_shift, key};
use crate::Workspace;
use crate::console::Severity;

pub(super) const UNDOING: &[Command] = &[
    Command::new(Menu::Edit, "Undo", Icon::Undo2, |it| travel(it, -1))
        .keys(const { &[ctrl(Key::Z)] })
        .when(|it| can_travel(it, -1)),
    Command::new(Menu::Edit, "Redo", Icon::Redo2, |it| travel(it, 1))
        .keys(const { &[ctrl_shift(Key::Z), ctrl(Key::Y)] })
        .when(|it| can_travel(it, 1)),
];

pub(super) const CLIPBOARD: &[Command] = &[
    Command::new(Menu::Edit, "Cut", Icon::Scissors, cut)
        .keys(const { &[ctrl(Key::X)] })
        .when(has_own_entities),
    Command::new(Menu::Edit, "Copy", Icon::Copy, |it| _ = copy(it))
        .keys(const { &[ctrl(Key::C)] })
        .when(has_own_entities),
    Command::new(Menu::Edit, "Paste", Icon::ClipboardPaste, |it| {
        it.ctx.send_viewport_cmd(ViewportCommand::RequestPaste)
    })
    .keys(const { &[ctrl(Key::V)] })
    .when(|it| it.live.is_none()),
];

/// These work on assets too.
pub(crate) const FOR_ASSETS: &[Command] = &[
    Command::new(Menu::Edit, "Duplicate", Icon::CopyPlus, duplicate)
        .keys(const { &[ctrl(Key::D)] })
        .when(|it| it.asset.is_some() || has_own_entities(it)),
    Command::new(Menu::Edit, "Rename", Icon::Pencil, rename)
        .keys(const { &[key(Key::F2)] })
        .when(has_anything),
    Command::new(Menu::Edit, "Delete", Icon::Trash2, delete)
        .keys(const { &[key(Key::Delete), ctrl(Key::Backspace)] })
        .when(has_anything),
];

pub(super) const SELECTING: &[Command] = &[
    Command::new(Menu::Edit, "Select all", Icon::SquareDashedMousePointer, |it| {
        let all: Vec<_> = it.world().roots().filter(|&root| it.id_of(root).is_some()).collect();
        it.selection_mut().set(all);
    })
    .keys(const { &[ctrl(Key::A)] }),
    Command::new(Menu::Edit, "Select none", Icon::SquareDashed, |it| it.selection_mut().set([]))
        .keys(const { &[ctrl_shift(Key::A)] })
        .when(has_anything),
];

/// The window turns the clipboard's keys into these events.
pub(super) fn hear_clipboard(workspace: &mut Workspace) {
    let is_wanted = |event: &&Event| matches!(event, Event::Cut | Event::Copy | Event::Paste(_));
    let events: Vec<_> =
        workspace.ctx.input(|input| input.events.iter().filter(is_wanted).cloned().collect());
    for event in events {
        match event {
            Event::Cut => CLIPBOARD[0].invoke(workspace),
            Event::Copy => CLIPBOARD[1].invoke(workspace),
            Event::Paste(text) => paste(workspace, text),
            _ => {}
        }
    }
}

pub(super) fn has_own_entities(workspace: &Workspace) -> bool {
    workspace.live.is_none() && workspace.asset.is_none() && !workspace.selection().is_empty()
}

fn has_anything(workspace: &Workspace) -> bool {
    workspace.asset.is_some() || !workspace.selection().is_empty()
}

fn can_travel(workspace: &Workspace, direction: isize) -> bool {
    let history = &workspace.scene().history;
    let step = if direction < 0 { history.done().next() } else { history.undone().next() };
    workspace.live.is_none() && (step.is_some() || workspace.is_next_step_on_files(direction))
}

fn travel(workspace: &mut Workspace, direction: isize) {
    if !workspace.is_next_step_on_files(direction) {
        return workspace.travel(direction);
    }
    // What happens to files is easy to miss.
    let (verb, steps) =
        if direction < 0 { ("Undo", &workspace.files.done) } else { ("Redo", &workspace.files.undone) };
    steps
        .last()
        .inspect(|step| workspace.console.announce(Severity::Info, format_args!("{verb}: {}", step.label)));
    workspace.travel_files(direction);
}

fn selected_ids(workspace: &Workspace) -> Vec<String> {
    let tops = workspace.in_tree_order(workspace.selection().tops(workspace.world()));
    tops.into_iter().filter_map(|entity| workspace.id_of(entity)).collect()
}

fn copy(workspace: &mut Workspace) -> bool {
    let ids = selected_ids(workspace);
    let text = workspace.scenes.active().document().copy(&ids, &mut workspace.project.library);
    workspace.checked(text).map(|text| workspace.ctx.copy_text(text)).is_some()
}

fn cut(workspace: &mut Workspace) {
    if copy(workspace) {
        remove_entities(workspace, "Cut");
    }
}

/// Beside the selected entity, so that copying and pasting at once makes a sibling.
fn paste(workspace: &mut Workspace, text: String) {
    let parent = workspace.selection().primary().and_then(|entity| workspace.world().parent(entity));
    let parent = parent.and_then(|parent| workspace.id_of(parent));
    workspace.edit("Paste", Edit::Paste { text, parent, seed: fresh_seed() });
}

fn duplicate(workspace: &mut Workspace) {
    match workspace.asset.clone() {
        Some(path) => workspace.import("Duplicate file", &[workspace.project.file(&path)], path.folder()),
        None => {
            _ = workspace
                .edit("Duplicate", Edit::Duplicate { entities: selected_ids(workspace), seed: fresh_seed() })
        }
    }
}

fn rename(workspace: &mut Workspace) {
    match workspace.asset.clone() {
        Some(path) => workspace.rename_asset(&path),
        None => {
            workspace.requests.rename = true;
            workspace.requests.show_panel("Hierarchy");
        }
    }
}

fn delete(workspace: &mut Workspace) {
    match workspace.asset.is_some() {
        true => workspace.delete_assets(&workspace.chosen_assets()),
        false => remove_entities(workspace, "Delete"),
    }
}

fn remove_entities(workspace: &mut Workspace, label: &str) {
    let tops = workspace.selection().tops(workspace.world());
    workspace.edit_each(label, &tops, |entity| Edit::Delete { entity });
}
