//! The list of a map's layers.

use egui::{Align, Layout, Ui};
use lucide_icons::Icon;
use wigeon::Result;
use wigeon::assets::AssetPath;
use wigeon::data::Value;
use wigeon::tiles::Layer;
use wigeon_cook::processors::tilemap::TileFile;

use super::{Target, rewrite};
use crate::{Workspace, theme, widgets};

fn change(
    workspace: &mut Workspace,
    label: &str,
    path: &AssetPath,
    change: impl FnOnce(&mut TileFile) -> Result,
) {
    let outcome = rewrite(workspace, label, path, change);
    workspace.checked(outcome);
}

/// The frontmost is at the top.
pub(super) fn layers(ui: &mut Ui, target: &Target, workspace: &mut Workspace) {
    let (path, current) = (&target.path, target.layer(workspace).map(|layer| layer.name.clone()));
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.add_space(6.0);
        ui.weak("Layers");
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.add_enabled_ui(current.is_some(), |ui| {
                let name = current.as_deref().unwrap_or_default();
                if widgets::icon_button(ui, Icon::Trash, "Remove layer").clicked() {
                    change(workspace, "Remove layer", path, |file| file.remove_layer(name));
                }
                for (icon, title, places) in
                    [(Icon::ArrowDown, "Lower layer", -1), (Icon::ArrowUp, "Raise layer", 1)]
                {
                    if widgets::icon_button(ui, icon, title).clicked() {
                        change(workspace, title, path, |file| file.move_layer(name, places));
                    }
                }
            });
            if widgets::icon_button(ui, Icon::Plus, "Add layer").clicked() {
                let suggestion = format!("Layer {}", target.map.layers.len() + 1);
                ask_for_name(workspace, "Add layer", path, &suggestion, |file, name| file.add_layer(name));
            }
        });
    });
    egui::ScrollArea::vertical().id_salt("layers").auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing = egui::vec2(0.0, 1.0);
        for layer in target.map.layers.iter().rev() {
            let size = egui::vec2(ui.available_width(), theme::ROW);
            let is_current = current.as_ref() == Some(&layer.name);
            ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
                row(ui, layer, is_current, path, workspace)
            });
        }
    });
}

fn row(ui: &mut Ui, layer: &Layer, is_current: bool, path: &AssetPath, workspace: &mut Workspace) {
    let (name, is_solid) = (layer.name.clone(), layer.solid == Some(true));
    let (eye, verb) = if layer.visible { (Icon::Eye, "Hide") } else { (Icon::EyeOff, "Show") };
    if widgets::icon_button(ui, eye, &format!("{verb} {name}")).clicked() {
        let value = if layer.visible { false.into() } else { Value::Null };
        change(workspace, &format!("{verb} layer"), path, |file| file.set_layer_key(&name, "visible", value));
    }
    if widgets::tool(ui, Icon::BrickWall, &format!("Make all of {name} solid"), "", is_solid).clicked() {
        let value = if is_solid { Value::Null } else { true.into() };
        change(workspace, "Make layer solid", path, |file| file.set_layer_key(&name, "solid", value));
    }
    ui.add_space(3.0);
    let response = widgets::row(ui, Icon::Layers, &name, "", is_current);
    if response.clicked() {
        workspace.tiles.layer = name.clone();
    }
    if response.double_clicked() {
        let rename = move |file: &mut TileFile, new: &str| file.set_layer_key(&name, "name", new.into());
        ask_for_name(workspace, "Rename layer", path, &layer.name, rename);
    }
}

fn ask_for_name(
    workspace: &mut Workspace,
    title: &'static str,
    path: &AssetPath,
    suggestion: &str,
    change: impl Fn(&mut TileFile, &str) -> Result + 'static,
) {
    let path = path.clone();
    workspace.ask_name(title, suggestion, move |workspace, name| {
        rewrite(workspace, title, &path, |file| change(file, name.trim()))?;
        workspace.tiles.layer = name.trim().into();
        Ok(())
    });
}
