//! Painting tiles in the engine's own maps.
//!
//! A stroke is written to the map's file, and comes back through the cook like any other change. Until
//! it has, and while it is only hovered or dragged, it is shown as the `edits` of the preview's `Tilemap`.

mod brush;
mod layers;
mod painting;
mod palette;
mod panel;

use std::sync::Arc;

use egui::Key;
use lucide_icons::Icon;
use wigeon::assets::AssetPath;
use wigeon::scene::Entity;
use wigeon::tiles::{Flips, Layer, MapAsset, Tilemap};
use wigeon::{Error, Result};
use wigeon_cook::processors::tilemap::TileFile;

use self::brush::Ink;
use self::painting::{Gesture, Wet};
pub(crate) use self::painting::{paint_over, take_input};
pub(crate) use self::panel::TilesPanel;
use crate::Workspace;
use crate::commands::{Command, Menu, key};
use crate::viewport::Tool;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum TileTool {
    #[default]
    Brush,
    Rectangle,
    Fill,
    Erase,
    Pick,
}

#[derive(Default)]
pub(crate) struct TileState {
    tool: TileTool,
    ink: Ink,
    /// The name of the one that is painted on.
    layer: String,
    gesture: Option<Gesture>,
    wet: Option<Wet>,
    /// A new map, which is placed once it has been cooked.
    awaited: Option<AssetPath>,
    /// Rises whenever the preview's tiles are changed.
    pub(crate) revision: u64,
}

macro_rules! tool {
    ($title:literal, $icon:ident, $key:ident, $tool:ident) => {
        Command::new(Menu::View, $title, Icon::$icon, |it| {
            take_up(it, TileTool::$tool);
            it.requests.show_panel("Tiles");
        })
        .keys(const { &[key(Key::$key)] })
        .when(|it| Target::find(it).is_some_and(|target| target.is_own()))
        .checked(|it| (it.view.tool, it.tiles.tool) == (Tool::Paint, TileTool::$tool))
    };
}

pub(crate) const TOOLS: &[Command] = &[
    tool!("Tile brush", Paintbrush, B, Brush),
    tool!("Tile rectangle", RectangleHorizontal, U, Rectangle),
    tool!("Tile fill", PaintBucket, G, Fill),
    tool!("Tile eraser", Eraser, X, Erase),
    tool!("Tile picker", Pipette, I, Pick),
];

/// Each with the flips that it is made of.
const TURNS: [(&str, Icon, &[Flips]); 3] = [
    ("Mirror left to right", Icon::FlipVertical2, &[Flips::HORIZONTAL]),
    ("Mirror top to bottom", Icon::FlipHorizontal2, &[Flips::VERTICAL]),
    ("Turn clockwise", Icon::RotateCw, &[Flips::DIAGONAL, Flips::HORIZONTAL]),
];

fn take_up(workspace: &mut Workspace, tool: TileTool) {
    (workspace.view.tool, workspace.tiles.tool) = (Tool::Paint, tool);
}

/// Takes up the brush too, unless a tool that paints is in hand.
fn choose_ink(workspace: &mut Workspace, ink: Ink) {
    let tool = workspace.tiles.tool;
    take_up(workspace, if matches!(tool, TileTool::Erase | TileTool::Pick) { TileTool::Brush } else { tool });
    workspace.tiles.ink = ink;
}

/// The map that the tools work on.
struct Target {
    entity: Entity,
    path: AssetPath,
    map: Arc<MapAsset>,
}

impl Target {
    /// The selected map, or the one that the selection places, or else the scene's first.
    fn find(workspace: &Workspace) -> Option<Self> {
        let world = Some(workspace.world()).filter(|_| workspace.live.is_none())?;
        let mut selected =
            workspace.selection().primary().into_iter().flat_map(|it| world.subtree(it).take(2));
        let first = || world.read::<Entity>().with::<Tilemap>().min_by_key(|&it| world.spawn_order(it));
        let entity = selected.find(|&it| world.has::<Tilemap>(it)).or_else(first)?;
        let source = &world.get::<Tilemap>(entity)?.source;
        Some(Self { entity, path: source.path()?.clone(), map: workspace.assets().get(source)? })
    }

    /// Maps from Tiled and LDtk are painted there.
    fn is_own(&self) -> bool {
        TileFile::is_one(self.path.as_str())
    }

    /// The one that is painted on.
    fn layer(&self, workspace: &Workspace) -> Option<&Layer> {
        self.map.layers.iter().find(|layer| layer.name == workspace.tiles.layer).or(self.map.layers.last())
    }
}

/// Changes a map's file, as one step to undo.
fn rewrite(
    workspace: &mut Workspace,
    label: &str,
    path: &AssetPath,
    change: impl FnOnce(&mut TileFile) -> Result,
) -> Result {
    let file = workspace.project.file(path);
    let before = std::fs::read(&file).map_err(|error| Error::io(&file, &error))?;
    let changed = TileFile::parse(&before).and_then(|mut text| change(&mut text).map(|()| text.to_bytes()));
    let after = changed.map_err(|error| error.in_file(path))?;
    if after != before {
        workspace.write_file(label, path, after);
    }
    Ok(())
}
