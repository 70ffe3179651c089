use wigeon_assets::Cooked;
use wigeon_core::math::{IVec2, Rng, Vec2, ivec2};
use wigeon_tiles::{Area, Frame, MapAsset, Solids, Stacked, Tilemap};

use crate::support::{assert_refused, drawn, layouts, scattered, tile};

fn map() -> MapAsset {
    let mut map = scattered(layouts()[7], Area::new(ivec2(-3, 0), ivec2(6, 2)), "._#-/", &mut Rng::new(8));
    map.layers[0].stacked.push(Stacked {
        cell: IVec2::ONE,
        tile: tile('~'),
        offset: Vec2::ONE,
        opacity: 0.5,
    });
    map.add_layer("Empty").properties.insert("music".into(), "calm".into());
    map
}

#[test]
fn a_cooked_map_loads_as_it_was() {
    assert_eq!(map().encode().decode::<MapAsset>(), Ok(map()));
}

#[test]
fn every_truncation_is_an_error_and_no_changed_byte_causes_a_panic() {
    let bytes = map().encode().bytes.to_vec();
    for length in 0..bytes.len() {
        assert!(Cooked::new::<MapAsset>(bytes[..length].to_vec()).decode::<MapAsset>().is_err(), "{length}");
    }
    let mut rng = Rng::new(9);
    for _ in 0..300 {
        let mut changed = bytes.clone();
        changed[rng.below(bytes.len())] ^= 1 << rng.below(8);
        if let Ok(map) = Cooked::new::<MapAsset>(changed).decode::<MapAsset>() {
            Solids::new(&map, &Tilemap::default()).trace(IVec2::ZERO);
        }
    }
}

#[test]
fn a_map_that_contradicts_itself_is_refused() {
    let checked = |change: fn(&mut MapAsset)| {
        let mut map = drawn("#");
        change(&mut map);
        map.check()
    };
    assert_refused(checked(|map| _ = map.add_layer("Ground")), &["two layers are called `Ground`"]);
    assert_refused(checked(|map| map.tilesets[0].tiles.reverse()), &["tileset `land`", "out of order"]);
    assert_refused(checked(|map| map.tilesets[0].info_mut(3).shapes[0].truncate(2)), &["tile 3", "no area"]);
    assert_refused(
        checked(|map| map.tilesets[0].info_mut(1).frames.push(Frame { tile: 99, seconds: 1.0 })),
        &["tile 1", "frames", "no tile 99"],
    );
}
