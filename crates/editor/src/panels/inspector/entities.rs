//! The inspector for entities: their name, their prefab and their components.

use egui::{DragAndDrop, PopupCloseBehavior, Rect, Sense, Ui, vec2};
use lucide_icons::Icon;
use wigeon::data::{FieldPath, Value};
use wigeon::reflect::Kind;
use wigeon::scene::{Edit, Entity};

use super::subject::{self, Subject};
use super::{note, scripts, section};
use crate::console::Severity;
use crate::drag::DraggedAssets;
use crate::form::{Change, Form, Slot, check_box, prose};
use crate::theme::{self, ROW};
use crate::values::{counted, in_words};
use crate::widgets::{self, Choice, TextField, chooser, matches, paint_icon, paint_text};
use crate::{Workspace, commands, icons};

pub(super) fn show(ui: &mut Ui, subject: &Subject, workspace: &mut Workspace) {
    heading(ui, subject.primary, workspace);
    prefab(ui, subject, workspace);

    let mut form = Form::new(workspace, &subject.written);
    (form.others, form.is_override) = (&subject.others, subject.is_override);
    let mut removed = None;
    for (name, data) in subject.data.as_map().into_iter().flatten() {
        removed = component(ui, &mut form, subject, name, data).then_some(name).or(removed);
    }
    for (name, _) in subject.written.as_map().into_iter().flatten().filter(|(_, data)| data.is_null()) {
        let (bar, _) = section(ui, (Icon::Ban, theme::PREFAB), &format!("{} (removed)", in_words(name)));
        if corner_button(ui, bar.rect, Icon::RotateCcw, &format!("Bring back {}", in_words(name))).clicked() {
            form.changes.push(Change::Reset(FieldPath::from_iter([name.as_str()])));
        }
    }
    let Form { changes, asset_to_show, .. } = form;
    changes.iter().for_each(|change| subject::apply(change, workspace));
    asset_to_show.inspect(|path| workspace.show_asset(path, None));
    if let Some(name) = removed {
        let remove = |entity| Edit::RemoveComponent { entity, component: name.clone() };
        workspace.edit_each(&format!("Remove {}", in_words(name)), &selected(workspace), remove);
    }

    ui.add_space(8.0);
    if subject.unshared > 0 {
        let count = counted(subject.unshared, "component", "components");
        note(ui, Severity::Info.look(), format!("Not shown: {count} that only some of these have"));
    }
    ui.vertical_centered(|ui| add_component(ui, workspace));
    ui.add_space(24.0);
}

fn selected(workspace: &Workspace) -> Vec<Entity> {
    workspace.selection().iter().collect()
}

fn heading(ui: &mut Ui, entity: Entity, workspace: &mut Workspace) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW + 4.0));
    let (world, count) = (workspace.world(), workspace.selection().iter().len());
    let is_on = |entity| match workspace.live {
        Some(_) => world.is_enabled(entity),
        None => workspace.scene().preview.node(entity).is_some_and(|node| node.is_enabled),
    };
    let state = Some(is_on(entity))
        .filter(|&state| workspace.selection().iter().take(1000).all(|it| is_on(it) == state));
    let is_switched =
        check_box(ui, ui.make_persistent_id("enabled"), rect.with_min_x(rect.left() + 4.0), "Enabled", state);
    let (icon, color) = if count > 1 { (Icon::Layers, theme::WEAK) } else { icons::of_entity(world, entity) };
    paint_icon(ui, rect.left_center() + vec2(36.0, 0.0), icon, 16.0, color);

    let (name, hint) =
        (world.name(entity).filter(|_| count == 1).unwrap_or_default(), counted(count, "entity", "entities"));
    let field =
        TextField { hint: &hint, ..TextField::new(ui.make_persistent_id("name"), "Entity's name", name) };
    if let Some(name) =
        field.show(ui, rect.with_min_x(rect.left() + 52.0)).filter(|name| !name.trim().is_empty())
    {
        workspace.edit_each("Rename", &selected(workspace), |entity| Edit::Rename {
            entity,
            name: name.trim().into(),
        });
    }
    if is_switched {
        let enabled = state != Some(true);
        let label = if enabled { "Enable" } else { "Disable" };
        workspace.edit_each(label, &selected(workspace), |entity| Edit::SetEnabled { entity, enabled });
    }
    if workspace.live.is_some() {
        note(ui, (Icon::Play, theme::WARNING), "Changes last until the game stops");
    }
}

fn prefab(ui: &mut Ui, subject: &Subject, workspace: &mut Workspace) {
    let Some((placement, path)) = workspace.placement_of(subject.primary) else { return };
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW + 6.0));
    ui.painter().rect_filled(rect, theme::RADIUS, theme::PREFAB.gamma_multiply(0.1));
    paint_icon(ui, rect.left_center() + vec2(14.0, 0.0), Icon::Package, 14.0, theme::PREFAB);
    let buttons = egui::UiBuilder::new()
        .max_rect(rect.shrink(3.0))
        .layout(egui::Layout::right_to_left(egui::Align::Center));
    let mut buttons = ui.new_child(buttons);
    buttons.spacing_mut().item_spacing.x = 0.0;
    let text = if subject.is_override { format!("In {}", path.file_name()) } else { path.file_name().into() };
    paint_text(
        ui,
        rect.with_min_x(rect.left() + 28.0).with_max_x(rect.right() - 78.0),
        &text,
        theme::BODY,
        theme::PREFAB,
    );
    let error = workspace.scene().preview.placement(placement).and_then(|it| it.error.clone());
    for command in [commands::REVERT_TO_PREFAB, commands::APPLY_TO_PREFAB, commands::OPEN_PREFAB] {
        command.button(&mut buttons, workspace);
    }
    if let Some(error) = error {
        return note(ui, Severity::Error.look(), error);
    }
    let Some(entry) = workspace.entry_of(placement) else { return };
    for target in entry
        .overrides
        .keys()
        .filter(|it| workspace.entity(&format!("{}/{it}", entry.id)).is_none())
        .collect::<Vec<_>>()
    {
        note(
            ui,
            Severity::Warning.look(),
            format!("The prefab no longer has `{target}`, so its overrides do nothing"),
        );
        if widgets::quiet_button(ui, Icon::Trash2, &format!("Drop the overrides of {target}")).clicked() {
            workspace.edit("Drop overrides", Edit::Revert { entity: format!("{}/{target}", entry.id) });
        }
    }
}

/// Returns whether it is to be removed.
fn component(ui: &mut Ui, form: &mut Form, subject: &Subject, name: &str, data: &Value) -> bool {
    let (title, path) = (in_words(name), FieldPath::from_iter([name]));
    let info = form.workspace.project.registry.get(name).map(|kind| kind.info());
    let (bar, is_open) = section(ui, icons::of_component(name), &title);
    if subject.is_override && subject.written.get(name).is_some() {
        ui.painter().rect_filled(
            bar.rect.with_max_x(bar.rect.left() + 2.0).shrink2(vec2(0.0, 3.0)),
            1,
            theme::PREFAB,
        );
    }
    let (more, mut is_removed) =
        (corner_button(ui, bar.rect, Icon::Ellipsis, &format!("More for {title}")), false);
    let mut menu = |ui: &mut Ui| {
        if widgets::menu_item(
            ui,
            Icon::RotateCcw,
            if subject.is_override { "Revert all fields" } else { "Reset all fields" },
            "",
        )
        .clicked()
        {
            form.changes.push(Change::Reset(path.clone()));
        }
        is_removed |=
            name != "Transform" && widgets::menu_item(ui, Icon::Trash2, "Remove component", "").clicked();
    };
    egui::Popup::menu(&more).show(&mut menu);
    bar.context_menu(menu);
    if let Some(info) = info.filter(|info| !info.docs.is_empty()) {
        bar.on_hover_text(prose(info.docs));
    }
    if !is_open {
        return is_removed;
    }

    match info {
        Some(info) if name == "Script" && matches!(info.kind, Kind::Several(_)) => {
            scripts::show(ui, form, data)
        }
        Some(info) => form.fields(ui, &Slot::new(&title, path, data, info)),
        None => {
            note(
                ui,
                Severity::Warning.look(),
                "This build does not know this component. It is kept as it is.",
            );
            data.as_map()
                .into_iter()
                .flatten()
                .for_each(|(key, value)| Form::fact(ui, key, &value.to_string()));
        }
    }
    for (_, problem) in subject.problems.iter().filter(|(of, _)| of == name) {
        let severity = if problem.is_unknown_field { Severity::Warning } else { Severity::Error };
        note(ui, severity.look(), wigeon::Error::from(problem.clone()));
    }
    is_removed
}

fn corner_button(ui: &Ui, bar: Rect, icon: Icon, name: &str) -> egui::Response {
    let rect = bar.with_min_x(bar.right() - 26.0);
    let response = widgets::named(ui.interact(rect, ui.make_persistent_id(name), Sense::CLICK), name);
    paint_icon(
        ui,
        rect.center(),
        icon,
        14.0,
        if response.hovered() { egui::Color32::WHITE } else { theme::WEAK },
    );
    response
}

fn add_component(ui: &mut Ui, workspace: &mut Workspace) {
    let (button, world) = (widgets::button(ui, Icon::Plus, "Add component"), workspace.world());
    let lacking = |kind: wigeon::scene::ComponentType| {
        workspace.selection().iter().filter(move |&it| kind.get(world, it).is_none())
    };
    let find = |query: &str| {
        let offered = world.registry().iter().filter(|&kind| lacking(kind).next().is_some());
        let choice = |kind: wigeon::scene::ComponentType| {
            let mut choice =
                Choice::new(icons::of_component(kind.name()).0, in_words(kind.name()), "", kind.name());
            choice.tooltip = kind.info().docs;
            (matches(&choice.name, query) || matches(kind.name(), query)).then_some(choice)
        };
        offered.filter_map(choice).collect()
    };
    let popup = egui::Popup::from_toggle_button_response(&button)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let chosen = popup.show(|ui| chooser(ui, "Search components", 240.0, find).inspect(|_| ui.close()));
    let Some(kind) = chosen.and_then(|it| world.registry().get(it.inner?)) else { return };
    let entities: Vec<_> = lacking(kind).collect();
    let add = |entity| Edit::AddComponent { entity, component: kind.name().into(), value: Value::Null };
    workspace.edit_each(&format!("Add {}", in_words(kind.name())), &entities, add);
}

/// An asset that no field has taken goes to whichever component has a use for it.
pub(super) fn receive_assets(ui: &Ui, workspace: &mut Workspace) {
    if ui.rect_contains_pointer(ui.max_rect())
        && ui.input(|input| input.pointer.primary_released())
        && let Some(dragged) = DragAndDrop::take_payload::<DraggedAssets>(ui.ctx())
    {
        for (entity, path) in
            selected(workspace).into_iter().flat_map(|it| dragged.0.iter().map(move |path| (it, path)))
        {
            if !workspace.assign_asset(entity, path) {
                workspace
                    .console
                    .announce(Severity::Info, format_args!("{path}: no component here takes it"));
            }
        }
    }
}
