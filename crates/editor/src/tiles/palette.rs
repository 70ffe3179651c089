//! A tileset laid out to choose from. The game's renderer draws it, so it shows any texture that a game can.

use std::sync::Arc;

use egui::{Color32, Pos2, Rect, Sense, Stroke, StrokeKind, Ui, vec2};
use wigeon::assets::EventCursor;
use wigeon::math::{Affine, IVec2, Vec2, ivec2};
use wigeon::prelude::Color;
use wigeon::render::{Camera, Canvas, Sprite};
use wigeon::scene::World;
use wigeon::tiles::{Area, Flips, MapAsset, Tile, Tileset};

use super::brush::{Ink, Stamp};
use super::choose_ink;
use crate::monitor::{Monitor, on_pixels};
use crate::{Workspace, theme, widgets};

/// A tile's place with the gap around it, in points: as large as lets the whole sheet be seen, within these.
const CELL: [f32; 2] = [32.0, 56.0];
/// For a tileset that is no sheet.
const COLUMNS: u32 = 16;

#[derive(Default)]
pub(super) struct Palette {
    monitor: Option<Monitor>,
    nothing: World,
    events: EventCursor,
    drawn: Option<(Arc<MapAsset>, Framing)>,
}

/// The tileset, where its sheet was, and the pixels that it was drawn on.
type Framing = (usize, Rect, [u32; 2]);

/// Which tile is where: the sheet as it is, and the tiles with pictures of their own below.
struct Sheet<'a> {
    tileset: &'a Tileset,
    columns: u32,
    ids_below: Vec<u32>,
}

impl<'a> Sheet<'a> {
    fn new(tileset: &'a Tileset) -> Self {
        let ids_below = tileset.tiles.iter().map(|info| info.id).filter(|&id| id >= tileset.count).collect();
        Self { tileset, columns: if tileset.count > 0 { tileset.columns.max(1) } else { COLUMNS }, ids_below }
    }

    fn area(&self) -> Area {
        let rows =
            self.tileset.count.div_ceil(self.columns) + (self.ids_below.len() as u32).div_ceil(self.columns);
        Area::new(IVec2::ZERO, ivec2(self.columns as i32, rows as i32))
    }

    fn id_at(&self, place: IVec2) -> Option<u32> {
        let index = self.area().contains(place).then(|| place.y as u32 * self.columns + place.x as u32)?;
        match index.checked_sub(self.tileset.count.next_multiple_of(self.columns)) {
            Some(below) => self.ids_below.get(below as usize).copied(),
            None => (index < self.tileset.count).then_some(index),
        }
    }
}

impl Palette {
    pub(super) fn ui(&mut self, ui: &mut Ui, map: &Arc<MapAsset>, at: usize, workspace: &mut Workspace) {
        let (sheet, room) = (Sheet::new(&map.tilesets[at]), ui.available_rect_before_wrap());
        let fit = (Vec2::new(room.width(), room.height()) - 8.0) / sheet.area().size().as_vec2();
        let cell = fit.min_element().floor().clamp(CELL[0], CELL[1]);
        egui::ScrollArea::both().id_salt(("palette", at)).auto_shrink(false).show(ui, |ui| {
            let size = sheet.area().size().as_vec2() * cell;
            let (rect, response) = ui.allocate_exact_size(vec2(size.x, size.y), Sense::CLICK | Sense::DRAG);
            let place =
                |point: Pos2| Vec2::from(<[f32; 2]>::from((point - rect.min) / cell)).floor().as_ivec2();
            let bounds = |place: IVec2| {
                Rect::from_min_size(rect.min + vec2(place.x as f32, place.y as f32) * cell, vec2(cell, cell))
            };
            let (seen, pixels) = on_pixels(rect.intersect(room), ui.pixels_per_point());
            let places = Area::between(place(seen.min), place(seen.max));
            let tiles: Vec<_> =
                places.cells().filter_map(|place| Some((sheet.id_at(place)?, bounds(place)))).collect();

            let look = (at, rect.translate(-seen.min.to_vec2()), pixels);
            let is_drawn =
                self.drawn.as_ref().is_some_and(|(old, before)| Arc::ptr_eq(old, map) && *before == look);
            if workspace.project.assets.events(&mut self.events).count() > 0 || !is_drawn {
                self.drawn = Some((map.clone(), look));
                self.draw(&canvas(sheet.tileset, &tiles, seen.min, ui.pixels_per_point()), pixels, workspace);
            }
            self.monitor.iter().for_each(|monitor| monitor.paint(ui.painter(), seen));

            let chosen = if let Ink::Stamp(stamp) = &workspace.tiles.ink { &stamp.tiles[..] } else { &[] };
            for &(id, rect) in &tiles {
                let name = sheet.tileset.info(id).map(|it| it.name.as_str()).filter(|name| !name.is_empty());
                let name = name.map_or_else(|| format!("Tile {id}"), |name| format!("Tile {id}: {name}"));
                let tile = widgets::named(ui.interact(rect, response.id.with(id), Sense::hover()), &name)
                    .on_hover_text(name);
                let is_chosen = chosen.iter().any(|it| it.flipped(Flips::NONE) == Tile::new(at, id));
                let color = if is_chosen {
                    theme::ACCENT
                } else if tile.contains_pointer() {
                    Color32::WHITE
                } else {
                    continue;
                };
                ui.painter().rect_stroke(rect, 2.0, Stroke::new(2.0, color), StrokeKind::Inside);
            }
            let from = ui
                .input(|input| input.pointer.press_origin())
                .or(response.interact_pointer_pos().filter(|_| response.clicked()));
            if let Some((from, to)) = from.zip(response.interact_pointer_pos()) {
                let area = Area::between(place(from), place(to)).intersection(sheet.area());
                if !area.is_empty() {
                    let stamp = Stamp::of(area, |place| {
                        sheet.id_at(place).map_or(Tile::EMPTY, |id| Tile::new(at, id))
                    });
                    choose_ink(workspace, Ink::Stamp(stamp));
                }
            }
        });
    }

    fn draw(&mut self, canvas: &Canvas, pixels: [u32; 2], workspace: &Workspace) {
        self.monitor = self.monitor.take().or_else(|| Monitor::new(workspace, &workspace.project.assets));
        let Some(monitor) = &mut self.monitor else { return };
        monitor.draw(pixels, |renderer, target| {
            renderer.upload_all_next_frame();
            renderer.draw(&self.nothing, canvas, 1.0, target)
        });
    }
}

fn canvas(tileset: &Tileset, tiles: &[(u32, Rect)], corner: Pos2, scale: f32) -> Canvas {
    let mut canvas = Canvas::default();
    let [behind, well] = [theme::PANEL, theme::WELL].map(|color| Color::from_srgb8(color.to_array()));
    canvas.look_through(Camera { clear_color: behind, ..Camera::default() }, Affine::IDENTITY);
    let mut pen = canvas.screen().scaled(scale);
    for &(id, rect) in tiles {
        let (centre, side) = (Vec2::from(<[f32; 2]>::from(rect.center() - corner)), rect.width() - 4.0);
        pen.sprite(centre, &Sprite::plain(Vec2::splat(side), well));
        if let Some(picture) = tileset.picture(id) {
            let size = picture.region.size() * side / picture.region.size().max_element();
            let region = Some(picture.region).filter(|_| !picture.texture.is_empty());
            pen.sprite(
                centre,
                &Sprite { size, region, color: picture.color, ..Sprite::new(picture.texture.clone()) },
            );
        }
    }
    canvas
}
