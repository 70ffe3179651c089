//! The Entity menu, and the entities that it can make.

use egui::{Key, KeyboardShortcut, Modifiers, Ui};
use lucide_icons::Icon;
use wigeon::data::parse_json;
use wigeon::scene::{Edit, Entity};

use super::edit::{CLIPBOARD, has_own_entities};
use super::{Command, Menu, ctrl, ctrl_shift, key};
use crate::{Workspace, icons, values, widgets};

pub(super) const ARRANGING: &[Command] = &[
    Command::new(Menu::Entity, "Create empty", Icon::CircleDashed, |it| create(it, "Entity", "{}", None))
        .keys(const { &[ctrl_shift(Key::N)] })
        .when(|it| it.live.is_none()),
    Command::new(Menu::Entity, "Group", Icon::Group, group)
        .keys(const { &[ctrl(Key::G)] })
        .when(has_own_entities),
    Command::new(Menu::Entity, "Hide or show", Icon::EyeOff, |it| mark(it, |node| &mut node.is_hidden))
        .keys(const { &[key(Key::H)] })
        .when(has_own_entities),
    Command::new(Menu::Entity, "Lock or unlock", Icon::Lock, |it| mark(it, |node| &mut node.is_locked))
        .keys(const { &[ctrl(Key::L)] })
        .when(has_own_entities),
    Command::new(Menu::Entity, "Show all", Icon::Eye, show_all)
        .keys(const { &[KeyboardShortcut::new(Modifiers::ALT, Key::H)] }),
];

pub(super) const PREFABS: &[Command] = &[
    Command::new(Menu::Entity, "Make prefab…", Icon::PackagePlus, Workspace::ask_to_make_prefab)
        .when(has_own_entities),
    OPEN_PREFAB,
    APPLY_TO_PREFAB,
    REVERT_TO_PREFAB,
    Command::new(Menu::Entity, "Unpack prefab", Icon::Ungroup, |it| {
        it.edit_each("Unpack prefab", &placements(it), |entity| Edit::Unpack { entity });
    })
    .when(|it| placement(it).is_some()),
];

pub(crate) const OPEN_PREFAB: Command = Command::new(Menu::Entity, "Open prefab", Icon::PackageOpen, |it| {
    placement(it).inspect(|(_, path)| it.open_asset(path));
})
.when(|it| placement(it).is_some());

pub(crate) const APPLY_TO_PREFAB: Command =
    Command::new(Menu::Entity, "Apply to prefab", Icon::ArrowUpToLine, |it| {
        let outcome = placement(it).map_or(Ok(()), |(placement, _)| it.apply_to_prefab(placement));
        it.checked(outcome);
    })
    .when(differs_from_prefab);

pub(crate) const REVERT_TO_PREFAB: Command =
    Command::new(Menu::Entity, "Revert to prefab", Icon::RotateCcw, |it| {
        let placed: Vec<_> =
            it.selection().iter().filter(|&entity| it.placement_of(entity).is_some()).collect();
        it.edit_each("Revert to prefab", &placed, |entity| Edit::Revert { entity });
    })
    .when(differs_from_prefab);

/// By menu: each entity's name and components.
const KINDS: &[(&str, &[(&str, &str)])] = &[
    (
        "2D",
        &[
            ("Sprite", "{ Sprite: {} }"),
            ("Text", "{ Text: { text: 'Text' } }"),
            ("Rectangle", "{ Rectangle: {} }"),
            ("Circle", "{ Circle: {} }"),
            ("Light 2D", "{ Light2d: {} }"),
            ("Body 2D", "{ Sprite: {}, RigidBody2d: {}, Collider2d: {} }"),
            ("Camera 2D", "{ Camera: {} }"),
        ],
    ),
    (
        "3D",
        &[
            ("Cube", "{ Model: { source: 'engine/cube' } }"),
            ("Sphere", "{ Model: { source: 'engine/sphere' } }"),
            ("Plane", "{ Model: { source: 'engine/plane' } }"),
            ("Cylinder", "{ Model: { source: 'engine/cylinder' } }"),
            ("Capsule", "{ Model: { source: 'engine/capsule' } }"),
            ("Body 3D", "{ Model: { source: 'engine/cube' }, RigidBody3d: {}, Collider3d: {} }"),
            ("Sun", "{ Light: { kind: 'directional' }, Transform: { rotation: [-50, -30, 0] } }"),
            ("Point light", "{ Light: { kind: 'point' } }"),
            ("Spot light", "{ Light: { kind: 'spot' }, Transform: { rotation: [-90, 0, 0] } }"),
            ("Environment", "{ Environment: {} }"),
            ("Camera 3D", "{ Camera: { projection: 'perspective' } }"),
        ],
    ),
    (
        "Interface",
        &[
            ("Menu", "{ Menu: {} }"),
            ("Panel", "{ Panel: {} }"),
            ("Label", "{ Label: { text: 'Label' } }"),
            ("Button", "{ Button: { text: 'Button' } }"),
            ("Toggle", "{ Toggle: {} }"),
            ("Slider", "{ Slider: {} }"),
            ("Image", "{ Image: {} }"),
        ],
    ),
    ("Effects", &[("Particles", "{ Particles: {} }"), ("Sound", "{ AudioSource: {} }")]),
];

/// The items that make an entity under `parent`.
pub(crate) fn create_menu(ui: &mut Ui, workspace: &mut Workspace, parent: Option<Entity>) {
    ui.add_enabled_ui(workspace.live.is_none(), |ui| {
        if widgets::menu_item(ui, Icon::CircleDashed, "Empty", "").clicked() {
            create(workspace, "Entity", "{}", parent);
        }
        for (&(title, kinds), icon) in
            KINDS.iter().zip([Icon::Image, Icon::Box, Icon::AppWindow, Icon::Sparkles])
        {
            widgets::submenu(ui, icon, title, |ui| {
                for (name, components) in kinds {
                    let (icon, _) = icons::of_component(components.trim_start_matches(['{', ' ']));
                    if widgets::menu_item(ui, icon, name, "").clicked() {
                        create(workspace, name, components, parent);
                    }
                }
            });
        }
    });
}

/// What a right click on the selection offers.
pub(crate) fn entity_menu(ui: &mut Ui, workspace: &mut Workspace) {
    let parent = workspace.selection().primary();
    widgets::submenu(ui, Icon::Plus, "Create child", |ui| create_menu(ui, workspace, parent));
    for commands in [CLIPBOARD, super::FOR_ASSETS, &ARRANGING[1..4], PREFABS] {
        ui.separator();
        for command in commands.iter().filter(|it| (it.is_enabled)(workspace)).collect::<Vec<_>>() {
            command.menu_item(ui, workspace);
        }
    }
}

fn create(workspace: &mut Workspace, name: &str, components: &str, parent: Option<Entity>) {
    let mut entry = workspace.new_entry(name, parent, workspace.default_position(parent));
    let components = parse_json(components.as_bytes()).expect("the table above is valid").value;
    for (component, data) in components.as_map().into_iter().flatten() {
        values::overlay(entry.components.entry(component.clone()).or_default(), data);
    }
    workspace.edit(&format!("Create {name}"), Edit::Create { entry, before: None });
}

fn group(workspace: &mut Workspace) {
    workspace.grouping("Group").map(|(edit, _)| workspace.edit("Group", edit));
}

fn mark(workspace: &mut Workspace, flag: fn(&mut crate::scene::Node) -> &mut bool) {
    let scene = workspace.scenes.active_mut();
    let mut wanted = None;
    for entity in scene.selection.iter().rev() {
        scene.preview.mark(entity, |node| *flag(node) = *wanted.get_or_insert(!*flag(node)));
    }
}

fn show_all(workspace: &mut Workspace) {
    let preview = &mut workspace.scenes.active_mut().preview;
    let hidden: Vec<_> = preview.nodes().filter(|node| node.is_hidden).map(|node| node.entity).collect();
    hidden.into_iter().for_each(|entity| preview.mark(entity, |node| node.is_hidden = false));
}

fn placement(workspace: &Workspace) -> Option<(Entity, wigeon::assets::AssetPath)> {
    workspace.placement_of(workspace.selection().primary().filter(|_| workspace.asset.is_none())?)
}

fn placements(workspace: &Workspace) -> Vec<Entity> {
    let all = workspace.selection().iter().filter_map(|entity| Some(workspace.placement_of(entity)?.0));
    all.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

fn differs_from_prefab(workspace: &Workspace) -> bool {
    let Some(id) = placement(workspace).and_then(|(entity, _)| workspace.id_of(entity)) else { return false };
    let document = workspace.scene().document();
    document.get(&id).is_some_and(|entry| !entry.overrides.is_empty())
        || document.children(Some(&id)).any(|child| child.parent.as_ref() != Some(&id))
}
