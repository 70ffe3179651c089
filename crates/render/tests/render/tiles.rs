use wigeon_assets::kinds::Texture;
use wigeon_assets::{AssetPath, Handle};
use wigeon_core::Entity;
use wigeon_core::math::{IVec2, Quat, UVec2, Vec2, Vec3, ivec2, uvec2};
use wigeon_model::{Model, Primitive};
use wigeon_render::{Camera, Light2d, Lighting2d, PostProcess, Sprite, ToneMapping, YSort};
use wigeon_scene::Transform;
use wigeon_tiles::{Area, Flips, Frame, Grid, Layout, LayoutKind, MapAsset, Tile, Tilemap, Tiles, Tileset};

use crate::studio::*;

const GROUND: &str = "Ground";
/// By id, in [`colors`].
const COLORS: [Rgba; 4] = [RED, GREEN, BLUE, YELLOW];

/// A sheet of four plain tiles of 8 pixels.
fn colors(studio: &Studio) -> Tileset {
    Tileset::sheet(studio.assets.add(quarters(16, 16)), UVec2::splat(2), UVec2::splat(8))
}

/// Its pixels are metres, and its cells reach `reach` from the origin each way.
fn map(tileset: Tileset, reach: i32, tile: impl FnMut(IVec2) -> Tile) -> MapAsset {
    let area = Area::default().grown(reach);
    let layout = Layout::new(LayoutKind::Orthogonal, UVec2::splat(8));
    let mut map = MapAsset { tilesets: vec![tileset], pixels_per_metre: 1.0, ..MapAsset::new(layout, area) };
    map.add_layer(GROUND).tiles = Grid::from_fn(area, tile);
    map
}

fn show(studio: &mut Studio, map: MapAsset) -> Entity {
    studio.spawn(0.0, 0.0, Tilemap::new(studio.assets.add(map)))
}

fn set(studio: &mut Studio, level: Entity, cell: IVec2, tile: Tile) {
    Tiles::edit(&mut studio.world, &studio.assets, level).unwrap().set(GROUND, cell, tile).unwrap();
}

/// Pans, zooms and turns over green tiles, whose sheet is red all around them.
fn assert_seamless(studio: &mut Studio, sheet_width: u32, steps: u32) {
    let in_tile = |texel| (17..34).contains(&texel);
    let sheet = studio.add(sheet_width, 51, |x, y| if in_tile(x) && in_tile(y) { GREEN } else { RED });
    let tileset = Tileset::sheet(sheet, uvec2(3, 3), UVec2::splat(17));
    let flips = ["", "h", "v", "d", "hvd"].map(|letters| Flips::parse(letters).unwrap());
    let mut map =
        map(tileset, 20, |cell| Tile::new(0, 4).flipped(flips[(cell.x + 2 * cell.y).rem_euclid(5) as usize]));
    (map.layout.cell_size, map.pixels_per_metre) = (UVec2::splat(17), 1.3);
    let level = show(studio, map);
    for step in 0..steps {
        let turn = Quat::from_rotation_z(if step % 4 == 3 { step as f32 } else { 0.0 });
        studio.edit(level, |transform: &mut Transform| transform.rotation = turn);
        studio.place(studio.camera, [step as f32 * 0.37, step as f32 * 0.125, 0.0]);
        studio.edit(studio.camera, |camera: &mut Camera| {
            (camera.height, camera.pixel_snap) = (5.0 + step as f32 * 310.7 / steps as f32, step % 4 == 1);
        });
        assert_eq!(count(&studio.shoot(), GREEN), 48 * 48, "step {step} of a sheet {sheet_width} wide");
    }
    studio.world.despawn(level);
}

#[test]
fn no_pan_zoom_or_turn_shows_a_seam_or_a_neighbour_in_the_sheet() {
    // A small sheet shares a page, and a wide one has a texture to itself.
    on_both([48, 48], |studio| [51, 600].into_iter().for_each(|width| assert_seamless(studio, width, 24)));
}

#[test]
fn nor_does_one_with_msaa() {
    on_both([48, 48], |studio| {
        let plain = PostProcess { tone_mapping: ToneMapping::None, bloom: 0.0, ..PostProcess::default() };
        studio.world.insert(studio.camera, plain).unwrap();
        // Only a camera that sees a mesh takes several samples.
        let behind = Transform { scale: Vec3::splat(30.0), ..Transform::from_xyz(0.0, 0.0, -50.0) };
        studio.world.spawn((behind, Model::new(studio.assets.load(Primitive::Cube.path()).unwrap())));
        assert_eq!(studio.draw().meshes, 1);
        assert_seamless(studio, 51, 16);
    });
}

#[test]
fn cells_run_right_and_down_and_each_flip_is_drawn_as_tiled_means_it() {
    on_both([32, 32], |studio| {
        let tileset = Tileset::sheet(studio.assets.add(quarters(8, 8)), UVec2::ONE, UVec2::splat(8));
        let level = show(studio, map(tileset, 0, |_| Tile::EMPTY));
        let tops = [
            ("", [RED, GREEN]),
            ("h", [GREEN, RED]),
            ("v", [BLUE, YELLOW]),
            ("d", [RED, BLUE]),
            ("hd", [BLUE, RED]),
            ("vd", [GREEN, YELLOW]),
        ];
        for (letters, top) in tops {
            set(studio, level, ivec2(1, 0), Tile::new(0, 0).flipped(Flips::parse(letters).unwrap()));
            let picture = studio.shoot();
            assert_eq!(extent(&picture, |pixel| pixel != BLACK), [24, 16, 32, 24]);
            assert_eq!([picture.pixel(25, 17), picture.pixel(30, 17)], top, "{letters}");
        }
    });
}

#[test]
fn after_any_panning_and_editing_each_pixel_shows_its_own_cell() {
    on_both([64, 64], |studio| {
        let mut rng = wigeon_core::math::Rng::new(1);
        let map = map(colors(studio), 24, |cell| Tile::new(0, (cell.x + 3 * cell.y).rem_euclid(4) as u32));
        let (level, mut eye) = (show(studio, map), IVec2::ZERO);
        for _ in 0..25 {
            let mut nudge = |most: usize| IVec2::ZERO.map(|_| rng.below(2 * most) as i32 - most as i32);
            eye += nudge(50);
            let edits = [nudge(4), nudge(4), nudge(20)].map(|cell| cell + eye / 8);
            for (cell, tile) in edits.into_iter().zip([Tile::EMPTY, Tile::new(0, 2), Tile::new(0, 1)]) {
                set(studio, level, cell, tile);
            }
            studio.place(studio.camera, [eye.x as f32, -eye.y as f32, 0.0]);
            let (picture, tiles) = (studio.shoot(), Tiles::of(&studio.world, &studio.assets, level).unwrap());
            for pixel in Area::new(IVec2::ZERO, IVec2::splat(64)).cells() {
                let tile = tiles.get(GROUND, (eye + pixel - 32).div_euclid(IVec2::splat(8))).unwrap();
                let expected = tile.number().map_or(BLACK, |id| COLORS[id as usize]);
                assert_eq!(
                    picture.pixel(pixel.x as u32, pixel.y as u32),
                    expected,
                    "{pixel} seen from {eye}"
                );
            }
        }
    });
}

#[test]
fn a_frame_costs_what_is_seen_and_what_changed_however_large_the_map() {
    let frames = |reach| {
        let mut studio = Studio::null();
        let map = map(colors(&studio), reach, |_| Tile::new(0, 1));
        let level = show(&mut studio, map);
        let (first, still) = (studio.draw(), studio.draw());
        set(&mut studio, level, ivec2(30, 30), Tile::EMPTY);
        let unseen_edit = studio.draw();
        set(&mut studio, level, IVec2::ZERO, Tile::new(0, 2));
        [first, still, unseen_edit, studio.draw()].map(|it| (it.draw_calls, it.quads, it.buffer_upload_bytes))
    };
    let [first, still, unseen_edit, edit] = frames(32);
    assert_eq!(frames(400), [first, still, unseen_edit, edit]);
    assert!(
        first.0 == 1 && first.1 <= 256 && unseen_edit == still && edit.2 > still.2,
        "{first:?} {still:?} {edit:?}"
    );
}

#[test]
fn a_view_of_a_million_cells_is_drawn_coarser_and_still_has_no_holes() {
    let mut studio = Studio::new(&open(wigeon_gpu::Backend::Vulkan, true), [32, 32]);
    let map = map(colors(&studio), 520, |_| Tile::new(0, 1));
    show(&mut studio, map);
    studio.edit(studio.camera, |camera: &mut Camera| camera.height = 8.0 * 1030.0);
    assert_eq!(count(&studio.shoot(), GREEN), 32 * 32);
    assert!(studio.draw().quads < 300_000);
}

#[test]
fn a_sprite_lies_between_two_layers_and_among_rows_that_are_sorted_by_y() {
    on_both([32, 32], |studio| {
        let mut map = map(colors(studio), 2, |_| Tile::new(0, 0));
        map.layers[0].layer = -1;
        let trees = map.add_layer("Trees");
        trees.tiles = Grid::from_fn(Area::new(IVec2::ZERO, ivec2(1, 2)), |_| Tile::new(0, 1));
        (trees.layer, trees.y_sort) = (0, true);
        show(studio, map);
        // It stands between the feet of the two trees.
        let duck = studio.spawn(0.0, -12.0, Sprite::plain(Vec2::splat(64.0), color(WHITE)));
        studio.world.insert(duck, YSort::default()).unwrap();
        let picture = studio.shoot();
        assert_eq!([[4, 4], [20, 20], [20, 28]].map(|[x, y]| picture.pixel(x, y)), [WHITE, WHITE, GREEN]);
        assert_eq!(studio.draw().draw_calls, 1);
    });
}

#[test]
fn tall_tiles_overlap_the_rows_behind_them_and_are_drawn_when_only_their_tops_are_seen() {
    on_both([32, 32], |studio| {
        let sheet = studio.add(16, 80, |x, _| if x < 8 { RED } else { GREEN });
        let mut map = map(Tileset::sheet(sheet, uvec2(2, 1), uvec2(8, 80)), 0, |_| Tile::EMPTY);
        map.layers[0].tiles.set(ivec2(0, 1), Tile::new(0, 0));
        map.layers[0].tiles.set(ivec2(0, 9), Tile::new(0, 1));
        show(studio, map);
        let picture = studio.shoot();
        assert_eq!(extent(&picture, |pixel| pixel == RED), [16, 0, 24, 16]);
        assert_eq!(extent(&picture, |pixel| pixel == GREEN), [16, 16, 24, 32]);
    });
}

#[test]
fn a_layer_with_parallax_scrolls_slower_and_one_that_is_hidden_is_not_drawn() {
    on_both([32, 32], |studio| {
        let mut map =
            map(colors(studio), 1, |cell| if cell == IVec2::ZERO { Tile::new(0, 1) } else { Tile::EMPTY });
        map.layers[0].parallax = Vec2::splat(0.01);
        let level = show(studio, map);
        studio.place(studio.camera, [1000.0, 0.0, 0.0]);
        assert_eq!(extent(&studio.shoot(), |pixel| pixel == GREEN), [6, 16, 14, 24]);
        studio.edit(level, |it: &mut Tilemap| {
            it.layers.entry(GROUND.into()).or_default().visible = Some(false)
        });
        assert_eq!(count(&studio.shoot(), BLACK), 32 * 32);
    });
}

#[test]
fn tiles_follow_their_maps_clock_and_a_saved_sheet_or_map() {
    on_both([16, 16], |studio| {
        let sheet: Handle<Texture> = Handle::detached(AssetPath::new("sheet.png").unwrap());
        let mut tileset = Tileset::sheet(sheet, UVec2::splat(2), UVec2::splat(8));
        tileset.info_mut(0).frames = [2, 3].map(|tile| Frame { tile, seconds: 1.0 }).into();
        studio.save("sheet.png", quarters(16, 16).encode());
        studio.save("level.tmx", map(tileset.clone(), 1, |_| Tile::new(0, 0)).encode());
        let level = studio.spawn(0.0, 0.0, Tilemap::new(studio.assets.load("level.tmx").unwrap()));
        studio.assets.wait_for_all();
        assert_eq!(count(&studio.shoot(), BLUE), 256);
        studio.edit(level, |tilemap: &mut Tilemap| tilemap.time = 1.5);
        assert_eq!(count(&studio.shoot(), YELLOW), 256);

        set(studio, level, IVec2::ZERO, Tile::EMPTY);
        studio.save("level.tmx", map(tileset, 1, |_| Tile::new(0, 1)).encode());
        assert_eq!(count(&studio.shoot(), GREEN), 192);
        studio.save("sheet.png", texture(32, 32, |_, _| WHITE).encode());
        assert_eq!(count(&studio.shoot(), WHITE), 192);
    });
}

#[test]
fn solid_tiles_cast_shadows_until_they_are_dug_out() {
    on_both([64, 64], |studio| {
        let mut tileset = colors(studio);
        tileset.info_mut(2).solid = true;
        let level = show(studio, map(tileset, 4, |cell| Tile::new(0, if cell.x == 0 { 2 } else { 0 })));
        studio.world.insert(studio.camera, Lighting2d { resolution: 1.0, ..Lighting2d::default() }).unwrap();
        studio.spawn(-20.0, -4.0, Light2d { range: 5000.0, shadows: true, ..Light2d::default() });
        let behind = |studio: &mut Studio| {
            let picture = studio.shoot();
            [36, 10].map(|y| picture.pixel(56, y)[0] > 128)
        };
        assert_eq!(behind(studio), [false, false]);
        set(studio, level, IVec2::ZERO, Tile::new(0, 0));
        assert_eq!(behind(studio), [true, false]);
        studio.edit(level, |tilemap: &mut Tilemap| tilemap.cast_shadows = false);
        assert_eq!(behind(studio), [true, true]);
    });
}
