//! The facts of a map, and its picture as its editor would export it.

use resvg::tiny_skia::{Pixmap, PixmapRef};
use wigeon::math::{IVec2, Rect, UVec2, Vec2, uvec2};
use wigeon::{App, AppDesc, Picture};
use wigeon_assets::{Asset, AssetPath, Assets, Memory, Source, Vfs};
use wigeon_cook::CookedFile;
use wigeon_core::data::Value;
use wigeon_core::reflect::{NoLinks, to_value};
use wigeon_core::{Color, Entity, Error, Result};
use wigeon_gpu::{Gpu, GpuDesc, Offscreen};
use wigeon_render::{Camera, Canvas, Parallax, Renderer, Sprite};
use wigeon_scene::{Scene, Transform, World};
use wigeon_tiles::{Area, MapAsset, Tilemap};

use super::map_objects::outlines;
use crate::Tools;

const MOST_PIXELS: u64 = 1 << 28;
/// The picture is drawn in pieces that any GPU can hold, and in which no tile is left out.
const PIECE_PIXELS: u32 = 2048;
const PIECE_CELLS: f32 = 256.0;

pub(super) fn facts(map: &MapAsset) -> Vec<(&'static str, Value)> {
    let tiles: usize = map.layers.iter().map(|layer| layer.tiles.tiles().count() + layer.stacked.len()).sum();
    vec![
        ("width", map.area.size().x.into()),
        ("height", map.area.size().y.into()),
        ("layers", (map.layers.len() + map.other_layers.len()).into()),
        ("layout", to_value(&map.layout.kind, &NoLinks)),
        ("cell_size", Value::list(map.layout.cell_size.to_array())),
        ("tiles", tiles.into()),
        ("tile_layers", Value::list(map.layers.iter().map(|layer| layer.name.as_str()))),
        ("tilesets", Value::list(map.tilesets.iter().map(|tileset| tileset.name.as_str()))),
    ]
}

/// The other files' assets that a file's maps and their prefabs name; none if it is no map.
pub(super) fn assets_named(file: &CookedFile) -> Result<Vec<AssetPath>> {
    if file.cooked.kind != MapAsset::KIND {
        return Ok(Vec::new());
    }
    // All levels of a file have the same tilesets.
    let map: MapAsset = file.cooked.decode()?;
    let mut named: Vec<_> =
        map.tilesets.iter().flat_map(|it| it.textures()).filter_map(|it| it.path().cloned()).collect();
    for (_, prefab) in file.parts.iter().filter(|(_, part)| part.kind == Scene::KIND) {
        named.extend_from_slice(prefab.decode::<Scene>()?.assets());
    }
    let own = format!("{}#", file.path);
    named.retain(|path| *path != file.path && !path.as_str().starts_with(&own));
    Ok(named)
}

/// One pixel for each of the map's, without parallax. `own` holds the map, and `surroundings` what it names.
pub(super) fn draw(
    file: &CookedFile,
    own: Memory,
    surroundings: Box<dyn Source>,
    tools: &Tools,
) -> Result<Picture> {
    let mut app = App::new(AppDesc { content: Some(surroundings), ..AppDesc::default() })?;
    app.assets.vfs().mount(own, Vfs::GAME);
    (tools.register)(&mut app);
    let (App { mut world, assets, .. }, map) = (app, file.cooked.decode()?);
    let extent = stage(file, &map, &mut world, &assets)?;
    let size = extent.size().floor().as_uvec2().max(UVec2::ONE);
    if size.as_u64vec2().element_product() > MOST_PIXELS {
        let cause =
            format!("its picture would be {} x {}, which is over {MOST_PIXELS} pixels", size.x, size.y);
        return Err(Error::new(cause).with_fix("leave out `--png`"));
    }
    let outlines = outlines(&world, &map, extent.min);
    let mut easel = Easel::new(world, &assets, &map, extent.min, size)?;
    let mut lowest = i16::MIN;
    for group in outlines.chunk_by(|a, b| a.layer == b.layer) {
        easel.draw_layers(lowest, group[0].layer)?;
        group.iter().for_each(|outline| outline.draw(&mut easel.pixels));
        lowest = group[0].layer.saturating_add(1);
    }
    easel.draw_layers(lowest, i16::MAX)?;
    let mut rgba = easel.pixels.take();
    each_translucent(&mut rgba, |byte, alpha| byte / alpha);
    let error = assets.errors().into_iter().chain(easel.renderer.errors().iter().cloned()).next();
    error.map_or(Ok(Picture { width: size.x, height: size.y, rgba }), Err)
}

/// Puts the file's levels in `world`, and gives the pixels that they cover.
fn stage(file: &CookedFile, map: &MapAsset, world: &mut World, assets: &Assets) -> Result<Rect> {
    world.add_scene(assets, &assets.load(format!("{}#{}", file.path, Scene::PREFAB_PART))?)?;
    world.update_poses();
    // The prefabs of objects may bring cameras of their own.
    let cameras: Vec<_> = world.read::<(Entity, &Camera)>().map(|(entity, _)| entity).collect();
    cameras.into_iter().for_each(|camera| _ = world.remove::<Camera>(camera));
    // Tiled exports no background, and the other editors do.
    let is_tiled = [".tmx", ".tmj"].iter().any(|ending| file.path.as_str().to_lowercase().ends_with(ending));
    let levels = world
        .roots()
        .filter_map(|root| Some((root, world.get::<Tilemap>(root)?.map(assets)?, world.pose(root)?)));
    let mut extents = Vec::new();
    for (entity, level, pose) in levels.collect::<Vec<_>>() {
        flatten(world, entity, &level);
        let extent = moved(level.extent, map.to_pixel(pose.translation().truncate()).round());
        if let Some(color) = level.background.filter(|_| !is_tiled) {
            let back =
                Sprite { layer: i16::MIN, ..Sprite::plain(extent.size() / map.pixels_per_metre, color) };
            world.spawn((at(map.to_local(extent.center())), back));
        }
        extents.push(extent);
    }
    world.update_poses();
    Ok(extents.into_iter().reduce(Rect::union).unwrap_or_default())
}

fn at(position: Vec2) -> Transform {
    Transform::from_xyz(position.x, position.y, 0.0)
}

fn moved(rect: Rect, by: Vec2) -> Rect {
    Rect { min: rect.min + by, max: rect.max + by }
}

/// Puts the layers that have parallax in their places for good.
fn flatten(world: &mut World, level: Entity, map: &MapAsset) {
    if let Some(mut tilemap) = world.get_mut::<Tilemap>(level) {
        map.layers
            .iter()
            .for_each(|it| tilemap.layers.entry(it.name.clone()).or_default().parallax = Some(Vec2::ONE));
    }
    for entity in world.subtree(level).collect::<Vec<_>>() {
        let factor =
            world.get_mut::<Parallax>(entity).map(|mut it| std::mem::replace(&mut it.factor, Vec2::ONE));
        let factor = factor.filter(|_| world.parent(entity) == Some(level));
        if let Some((factor, mut transform)) = factor.zip(world.get_mut::<Transform>(entity)) {
            transform.position += map.to_local(map.parallax_origin * (1.0 - factor)).extend(0.0);
        }
    }
}

/// The renderer, and the picture that it adds to.
struct Easel<'a> {
    world: World,
    map: &'a MapAsset,
    /// The map's pixel at the top left.
    corner: Vec2,
    pixels: Pixmap,
    renderer: Renderer,
    target: Offscreen,
    camera: Entity,
}

impl<'a> Easel<'a> {
    fn new(mut world: World, assets: &Assets, map: &'a MapAsset, corner: Vec2, size: UVec2) -> Result<Self> {
        let gpu = Gpu::headless(GpuDesc::default())?;
        assets.wait_for_all();
        let mut renderer = Renderer::new(&gpu, assets, Offscreen::FORMAT)?;
        renderer.set_backdrop(Color::TRANSPARENT);
        let piece = (map.layout.pitch() * PIECE_CELLS).as_uvec2().min(UVec2::splat(PIECE_PIXELS)).min(size);
        let pixels = Pixmap::new(size.x, size.y).ok_or_else(|| Error::new("its picture is too wide"))?;
        let (target, camera) = (Offscreen::new(&gpu, piece.into())?, world.spawn(()));
        Ok(Self { world, map, corner, pixels, renderer, target, camera })
    }

    fn draw_layers(&mut self, min_layer: i16, max_layer: i16) -> Result {
        let piece = UVec2::from(self.target.target().size).as_ivec2();
        let lens = Camera::orthographic(piece.y as f32 / self.map.pixels_per_metre);
        self.world.insert(
            self.camera,
            Camera { clear_color: Color::TRANSPARENT, pixel_snap: true, min_layer, max_layer, ..lens },
        )?;
        let whole = Area::new(IVec2::ZERO, uvec2(self.pixels.width(), self.pixels.height()).as_ivec2());
        for IVec2 { x, y } in whole.in_blocks(piece).cells().map(|place| place * piece) {
            let middle = self.corner + IVec2::new(x, y).as_vec2() + piece.as_vec2() / 2.0;
            self.world.insert(self.camera, at(self.map.to_local(middle)))?;
            self.world.update_poses();
            self.renderer.upload_all_next_frame();
            if self.renderer.draw(&self.world, &Canvas::default(), 1.0, self.target.target()).quads == 0 {
                continue;
            }
            let Picture { width, height, mut rgba } = self.target.read()?;
            // The renderer multiplies by alpha in linear light, and the rasteriser in sRGB.
            each_translucent(&mut rgba, |byte, alpha| {
                Color::linear_to_srgb((Color::srgb_to_linear(byte) / alpha).min(1.0)) * alpha
            });
            if let Some(drawn) = PixmapRef::from_bytes(&rgba, width, height) {
                self.pixels.draw_pixmap(x, y, drawn, &Default::default(), Default::default(), None);
            }
        }
        Ok(())
    }
}

fn each_translucent(rgba: &mut [u8], change: impl Fn(f32, f32) -> f32) {
    for [color @ .., alpha] in rgba.as_chunks_mut::<4>().0 {
        if let 1..=254 = *alpha {
            *color = color.map(|byte| {
                (change(f32::from(byte) / 255.0, f32::from(*alpha) / 255.0) * 255.0).round() as u8
            });
        }
    }
}
