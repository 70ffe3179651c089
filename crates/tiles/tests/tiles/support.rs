//! Maps that are drawn as text, in a world.

use wigeon_assets::{Assets, Handle};
use wigeon_core::Entity;
use wigeon_core::math::{IVec2, Rng, UVec2, ivec2, vec2};
use wigeon_scene::{Mut, World};
use wigeon_tiles::{Area, Axis, Grid, Layout, LayoutKind, MapAsset, Tile, Tilemap, Tiles, Tileset};

pub(crate) const GROUND: &str = "Ground";

/// By id: floor, wall, a one-way ledge, a slope that rises to the right, mud, and road.
const LEGEND: &str = "_#-/~=";

pub(crate) fn tile(letter: char) -> Tile {
    LEGEND.find(letter).map_or(Tile::EMPTY, |id| Tile::new(0, id as u32))
}

fn tileset() -> Tileset {
    let mut tileset = Tileset::sheet(Handle::default(), UVec2::splat(8), UVec2::splat(16));
    tileset.name = "land".into();
    (tileset.info_mut(1).name, tileset.info_mut(1).solid) = ("wall".into(), true);
    tileset.info_mut(2).one_way = true;
    tileset.info_mut(3).shapes = vec![vec![vec2(0.0, 16.0), vec2(16.0, 0.0), vec2(16.0, 16.0)]];
    (tileset.info_mut(4).cost, tileset.info_mut(5).cost) = (Some(5.0), Some(0.5));
    tileset
}

pub(crate) fn map_of(layout: Layout, area: Area, tile: impl FnMut(IVec2) -> Tile) -> MapAsset {
    let mut map = MapAsset { tilesets: vec![tileset()], ..MapAsset::new(layout, area) };
    map.add_layer(GROUND).tiles = Grid::from_fn(area, tile);
    map
}

/// Square cells a metre wide. Spaces part the rows of `picture`.
pub(crate) fn drawn(picture: &str) -> MapAsset {
    let rows: Vec<_> = picture.split_whitespace().map(str::as_bytes).collect();
    let area = Area::new(IVec2::ZERO, ivec2(rows[0].len() as i32, rows.len() as i32));
    map_of(Layout::default(), area, |cell| tile(rows[cell.y as usize][cell.x as usize].into()))
}

/// Each cell holds one of `letters`, by chance.
pub(crate) fn scattered(layout: Layout, area: Area, letters: &str, rng: &mut Rng) -> MapAsset {
    map_of(layout, area, |_| tile(letters.as_bytes()[rng.below(letters.len())].into()))
}

pub(crate) fn cell_in(area: Area, rng: &mut Rng) -> IVec2 {
    area.min + area.size().map(|side| rng.below(side as usize) as i32)
}

/// Every kind, staggered in every way.
pub(crate) fn layouts() -> Vec<Layout> {
    let size = UVec2::new(32, 24);
    let mut all =
        [LayoutKind::Orthogonal, LayoutKind::Isometric].map(|kind| Layout::new(kind, size)).to_vec();
    for kind in [LayoutKind::Staggered, LayoutKind::Hexagonal] {
        for (stagger, stagger_even) in
            [Axis::Rows, Axis::Columns].into_iter().flat_map(|it| [(it, false), (it, true)])
        {
            let layout = Layout { stagger, stagger_even, ..Layout::new(kind, size) };
            all.push(Layout { hex_side: layout.half_side(), ..layout });
        }
    }
    all
}

pub(crate) struct Level {
    pub(crate) world: World,
    pub(crate) assets: Assets,
    pub(crate) entity: Entity,
}

impl Level {
    pub(crate) fn new(map: MapAsset) -> Self {
        let (mut world, assets) = (World::new(), Assets::default());
        wigeon_tiles::register(&mut world, &assets);
        let entity = world.spawn((Tilemap::new(assets.add(map)),));
        Self { world, assets, entity }
    }

    pub(crate) fn read(&self) -> Tiles<&Tilemap> {
        Tiles::of(&self.world, &self.assets, self.entity).unwrap()
    }

    pub(crate) fn edit(&mut self) -> Tiles<Mut<'_, Tilemap>> {
        Tiles::edit(&mut self.world, &self.assets, self.entity).unwrap()
    }

    pub(crate) fn tilemap(&self) -> &Tilemap {
        self.world.get(self.entity).unwrap()
    }

    pub(crate) fn get(&self, cell: IVec2) -> Tile {
        self.read().get(GROUND, cell).unwrap()
    }
}

#[track_caller]
pub(crate) fn assert_refused<T>(result: wigeon_core::Result<T>, parts: &[&str]) {
    let message = result.err().expect("it is refused").to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{parts:?} are not all in: {message}");
}
