//! The File menu.

use std::rc::Rc;

use egui::Key;
use lucide_icons::Icon;

use super::{Command, Menu::File, ctrl, ctrl_shift};
use crate::Workspace;
use crate::shell::{Leaving, Palette};
use crate::values::in_words;

pub(super) const OPENING: &[Command] = &[
    Command::new(File, "New scene", Icon::FilePlus, Workspace::new_scene).keys(const { &[ctrl(Key::N)] }),
    Command::new(File, "Open scene or asset…", Icon::FolderOpen, |it| {
        it.requests.palette = Some(Palette::Files)
    })
    .keys(const { &[ctrl(Key::O), ctrl(Key::P)] }),
];

pub(crate) const MAKING: &[Command] = &[
    Command::new(File, "New script…", Icon::ScrollText, |it| it.new_file("script", ".luau", script)),
    Command::new(File, "New material…", Icon::Blend, |it| {
        it.new_file("material", ".material.json", |_| "{\n  \"format\": 1\n}\n".into());
    }),
    Command::new(File, "New folder…", Icon::FolderPlus, Workspace::new_folder),
];

pub(super) const SAVING: &[Command] = &[
    Command::new(File, "Save scene", Icon::Save, |it| it.save(it.scene().key, Rc::new(|_| {})))
        .keys(const { &[ctrl(Key::S)] }),
    Command::new(File, "Save scene as…", Icon::SavePen, |it| it.save_as(it.scene().key, Rc::new(|_| {}))),
    Command::new(File, "Save all scenes", Icon::SaveAll, |it| it.save_all(Rc::new(|_| {})))
        .keys(const { &[ctrl_shift(Key::S)] }),
];

pub(super) const LEAVING: &[Command] = &[
    Command::new(File, "Project settings", Icon::Settings, |it| {
        it.open_outside(&it.project.source.root().join(wigeon_cook::PROJECT_FILE), Some(1));
    }),
    Command::new(File, "Close scene", Icon::X, |it| it.close_scene(it.scene().key))
        .keys(const { &[ctrl(Key::W)] }),
    Command::new(File, "Close project", Icon::FolderX, |it| it.leave(Leaving::Project)),
    Command::new(File, "Quit", Icon::LogOut, |it| it.leave(Leaving::Quit)).keys(const { &[ctrl(Key::Q)] }),
];

fn script(file_stem: &str) -> String {
    let capitalised = |word: &str| in_words(word).replace(' ', "");
    let name: String = file_stem.split(|it: char| !it.is_ascii_alphanumeric()).map(capitalised).collect();
    let name = if name.starts_with(char::is_alphabetic) { &name } else { "Script" };
    format!(
        "--!strict\n\n-- The plain values here are fields, which the inspector shows.\n\
         local {name} = {{ speed = 1 }}\n\n\
         function {name}:start() end\n\nfunction {name}:update(dt: number) end\n\nreturn {name}\n"
    )
}
