//! The Tiles panel: tools, layers, terrains and the palette.

use egui::{Align, Layout, Popup, PopupCloseBehavior, Ui, UiBuilder, vec2};
use lucide_icons::Icon;
use wigeon::assets::AssetPath;
use wigeon::data::Value;
use wigeon::math::Vec3;
use wigeon::{Error, Result};

use super::brush::Ink;
use super::palette::Palette;
use super::{TOOLS, TURNS, Target, choose_ink, layers, painting, rewrite};
use crate::drag::DraggedAssets;
use crate::panels::{Home, Panel, PanelInfo};
use crate::project::{AssetInfo, stem};
use crate::widgets::{Choice, chooser, matches};
use crate::{Workspace, theme, widgets};

const LAYERS_WIDTH: f32 = 210.0;
const TERRAINS_WIDTH: f32 = 150.0;
/// A new map's, in cells. Tiles may be painted outside it too.
const NEW_SIZE: [u32; 2] = [32, 18];

#[derive(Default)]
pub(crate) struct TilesPanel {
    palette: Palette,
    tileset: usize,
}

impl Panel for TilesPanel {
    fn info(&self) -> PanelInfo {
        PanelInfo { title: "Tiles", icon: Icon::Grid2x2, home: Home::Bottom }
    }

    fn update(&mut self, workspace: &mut Workspace) {
        painting::dry(workspace);
        let is_cooked =
            |path: &mut AssetPath| workspace.project.index.get(path).is_some_and(AssetInfo::is_prefab);
        if let Some(path) = workspace.tiles.awaited.take_if(is_cooked) {
            let [width, height] = NEW_SIZE.map(|side| side as f32);
            let corner = (workspace.spawn_point + Vec3::new(-width, height, 0.0) / 2.0).round();
            workspace.place_assets(&[path], None, corner);
        }
    }

    fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let target = Target::find(workspace);
        widgets::tool_bar(ui, |ui| self.tools(ui, target.as_ref().filter(|it| it.is_own()), workspace));
        let target = match target {
            Some(target) if target.is_own() => target,
            Some(target) => {
                let text =
                    format!("{} is painted in Tiled or LDtk. Saving it there reloads it here.", target.path);
                return widgets::placeholder(ui, Icon::Map, &text);
            }
            None if workspace.live.is_some() => {
                return widgets::placeholder(ui, Icon::Map, "Stop the game to paint");
            }
            None => {
                return widgets::placeholder(
                    ui,
                    Icon::Map,
                    "This scene has no tile map. Drag one in, or make a new one.",
                );
            }
        };

        let room = ui.available_rect_before_wrap().shrink2(vec2(6.0, 0.0));
        let terrains: Vec<_> =
            target.map.tilesets.iter().flat_map(|it| &it.terrains).flat_map(|it| &it.names).collect();
        let (left, rest) = room.split_left_right_at_x(room.left() + LAYERS_WIDTH);
        let (middle, right) =
            rest.split_left_right_at_x(rest.left() + if terrains.is_empty() { 0.0 } else { TERRAINS_WIDTH });
        let mut column = |rect: egui::Rect, name: &str| {
            ui.painter().vline(
                rect.right() - 0.5,
                rect.y_range(),
                (f32::from(name != "palette"), theme::LINE),
            );
            let inside = rect
                .with_max_x(rect.right() - 6.0)
                .with_min_x(rect.left() + 6.0 * f32::from(name != "layers"));
            ui.new_child(UiBuilder::new().max_rect(inside).id_salt(name))
        };
        layers::layers(&mut column(left, "layers"), &target, workspace);
        if !terrains.is_empty() {
            terrain_list(&mut column(middle, "terrains"), &terrains, workspace);
        }
        let mut palette = column(right, "palette");
        self.tileset = self.tileset.min(target.map.tilesets.len().saturating_sub(1));
        match target.map.tilesets.is_empty() {
            true => widgets::placeholder(
                &mut palette,
                Icon::ImagePlus,
                "Add a tileset: a picture of tiles side by side",
            ),
            false => self.palette.ui(&mut palette, &target.map, self.tileset, workspace),
        }
        let zone = ui.interact(right, ui.make_persistent_id("drop"), egui::Sense::hover());
        zone.dnd_release_payload::<DraggedAssets>()
            .iter()
            .for_each(|it| add_tileset(workspace, &target, &it.0[0]));
    }
}

impl TilesPanel {
    fn tools(&mut self, ui: &mut Ui, target: Option<&Target>, workspace: &mut Workspace) {
        TOOLS.iter().for_each(|command| command.button(ui, workspace));
        ui.separator();
        for (name, icon, flips) in TURNS {
            let is_enabled = target.is_some() && matches!(workspace.tiles.ink, Ink::Stamp(_));
            if ui.add_enabled(is_enabled, |ui: &mut Ui| widgets::icon_button(ui, icon, name)).clicked()
                && let Ink::Stamp(stamp) = &mut workspace.tiles.ink
            {
                flips.iter().for_each(|&flip| *stamp = stamp.flipped(flip));
            }
        }
        if let Some(target) = target {
            ui.separator();
            self.tilesets(ui, target, workspace);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui
                .add_enabled(workspace.live.is_none(), |ui: &mut Ui| {
                    widgets::button(ui, Icon::Plus, "New map")
                })
                .clicked()
            {
                workspace.ask_name("New tile map", "level.tilemap.json", new_map);
            }
            ui.add_space(4.0);
            target.iter().for_each(|it| {
                _ = ui.add(egui::Label::new(egui::RichText::new(it.path.as_str()).weak()).truncate())
            });
        });
    }

    fn tilesets(&mut self, ui: &mut Ui, target: &Target, workspace: &mut Workspace) {
        let name = |at: usize| match target.map.tilesets.get(at).map(|it| it.name.as_str()) {
            Some("") => format!("Tileset {}", at + 1),
            name => name.unwrap_or("No tileset").into(),
        };
        Popup::menu(&widgets::button(ui, Icon::ChevronDown, &name(self.tileset))).show(|ui| {
            for at in 0..target.map.tilesets.len() {
                if widgets::menu_item(ui, Icon::Image, &name(at), "").clicked() {
                    self.tileset = at;
                }
            }
        });
        let button = widgets::icon_button(ui, Icon::ImagePlus, "Add tileset");
        Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
            let index = workspace.project.index.clone();
            let find = |query: &str| {
                let files = index.files.iter().filter(|it| it.kind == "texture" || is_tileset(&it.path));
                let found =
                    files.filter(|it| matches(it.path.as_str(), query)).take(Choice::<AssetPath>::MOST);
                found
                    .map(|it| {
                        Choice::new(Icon::Image, it.path.file_name(), it.path.folder(), it.path.clone())
                    })
                    .collect()
            };
            if let Some(path) = chooser(ui, "Find a picture or a tileset", 280.0, find) {
                self.tileset = target.map.tilesets.len();
                add_tileset(workspace, target, &path);
                ui.close();
            }
        });
    }
}

fn terrain_list(ui: &mut Ui, names: &[&String], workspace: &mut Workspace) {
    ui.horizontal(|ui| (ui.add_space(6.0), ui.weak("Terrains")));
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        for &name in names {
            let ink = Ink::Terrain(name.clone());
            if widgets::row(ui, Icon::Mountain, name, "", workspace.tiles.ink == ink).clicked() {
                choose_ink(workspace, ink);
            }
        }
    });
}

fn is_tileset(path: &AssetPath) -> bool {
    [".tileset.json", ".tsx", ".tsj"]
        .iter()
        .any(|ending| path.as_str().to_ascii_lowercase().ends_with(ending))
}

fn add_tileset(workspace: &mut Workspace, target: &Target, source: &AssetPath) {
    let (map, source) = (target.path.clone(), source.clone());
    let add = move |workspace: &mut Workspace, tileset| {
        rewrite(workspace, "Add tileset", &map, |file| file.add_tileset(tileset))
    };
    if is_tileset(&source) {
        let outcome = add(workspace, source.as_str().into());
        workspace.checked(outcome);
    } else if workspace.project.index.kind_of(&source) == Some("texture") {
        let cell = target.map.layout.cell_size;
        workspace.ask_name(
            "Size of one tile, in pixels",
            &format!("{}x{}", cell.x, cell.y),
            move |workspace, size| {
                let name = stem(source.file_name()).replace(|it: char| !it.is_alphanumeric(), "_");
                let fields = [
                    ("name", name.into()),
                    ("image", source.as_str().into()),
                    ("tile_size", Value::list(parse_size(size)?)),
                ];
                add(workspace, Value::map(fields))
            },
        );
    }
}

/// `16`, or `16x32`.
fn parse_size(text: &str) -> Result<[u32; 2]> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let side = |digits: &str| {
        digits.trim().parse().ok().filter(|side| (1..=wigeon_tiles::limits::MAX_SIDE).contains(side))
    };
    side(width)
        .zip(side(height))
        .map(Into::into)
        .ok_or_else(|| Error::new("this is not a size").with_fix("write it like 16 or 16x32"))
}

fn new_map(workspace: &mut Workspace, name: &str) -> Result {
    let path = AssetPath::new(&format!(
        "{}.tilemap.json",
        name.trim().trim_end_matches(".json").trim_end_matches(".tilemap")
    ))?;
    if workspace.project.file(&path).exists() {
        return Err(Error::new("this file is already there").with_fix("choose another name").in_file(&path));
    }
    let layers = Value::list([Value::map([("name", "Ground".into())])]);
    let map = Value::map([("format", 1.into()), ("size", Value::list(NEW_SIZE)), ("layers", layers)]);
    workspace.write_file("New tile map", &path, wigeon::data::to_json(&map).into_bytes());
    workspace.tiles.awaited = Some(path);
    Ok(())
}
