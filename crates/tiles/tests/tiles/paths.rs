use std::collections::BTreeMap;

use wigeon_core::math::{IVec2, Rng, ivec2};
use wigeon_tiles::{Area, Layout, PathOptions, Tile};

use crate::support::{GROUND, Level, cell_in, drawn, layouts, scattered, tile};

fn options(change: impl FnOnce(&mut PathOptions)) -> PathOptions {
    let mut options = PathOptions::default();
    change(&mut options);
    options
}

/// What one step costs, in 140ths of a plain one, if it may be taken.
fn toll(level: &Level, layout: &Layout, from: IVec2, step: IVec2, diagonals: bool) -> Option<u32> {
    let enter = |step| {
        let found = level.get(layout.step(from, step));
        [('=', 1), ('_', 2), ('~', 10)]
            .into_iter()
            .find(|&(letter, _)| tile(letter) == found)
            .map(|(_, toll)| toll)
    };
    match layout.shares_side(step) {
        true => Some(70 * enter(step)?),
        false if diagonals && !layout.is_hexagonal() => {
            enter(step * IVec2::X).and(enter(step * IVec2::Y)).and(enter(step)).map(|toll| 99 * toll)
        }
        false => None,
    }
}

/// The cheapest way to every cell, found by trying all steps until none helps.
fn cheapest(level: &Level, layout: &Layout, from: IVec2, diagonals: bool) -> BTreeMap<[i32; 2], u32> {
    let (mut costs, mut open) =
        (BTreeMap::from([(from.to_array(), 0)]), std::collections::VecDeque::from([from]));
    while let Some(cell) = open.pop_front() {
        for step in Area::between(IVec2::NEG_ONE, IVec2::ONE).cells() {
            let Some(toll) = toll(level, layout, cell, step, diagonals) else { continue };
            let (next, cost) = (layout.step(cell, step), costs[&cell.to_array()] + toll);
            if costs.get(&next.to_array()).is_none_or(|&known| cost < known) {
                costs.insert(next.to_array(), cost);
                open.push_back(next);
            }
        }
    }
    costs
}

#[test]
fn on_any_layout_a_path_is_allowed_and_as_cheap_as_the_cheapest() {
    let (mut rng, area) = (Rng::new(5), Area::new(IVec2::splat(-4), IVec2::splat(9)));
    let (mut found, mut barred) = (0, 0);
    for (layout, diagonals) in layouts().into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let level = Level::new(scattered(layout, area, "____##~=", &mut rng));
        let from = cell_in(area, &mut rng);
        let costs = cheapest(&level, &layout, from, diagonals);
        for to in area.cells() {
            let cost =
                level.read().find_path(from, to, &options(|it| it.diagonals = diagonals)).map(|path| {
                    assert_eq!(path.last().unwrap_or(&from), &to);
                    let steps = [from].into_iter().chain(path.clone()).zip(path);
                    let tolls =
                        steps.map(|(a, b)| toll(&level, &layout, a, layout.step_between(a, b), diagonals));
                    tolls.sum::<Option<u32>>().expect("each step is allowed")
                });
            assert_eq!(cost, costs.get(&to.to_array()).copied(), "{from} to {to} in {layout:?}");
            *(if cost.is_some() { &mut found } else { &mut barred }) += 1;
        }
    }
    assert!(found > 400 && barred > 400, "{found} and {barred}");
}

#[test]
fn a_path_follows_edits_and_can_end_as_near_as_it_gets() {
    let (mut level, goal) = (Level::new(drawn("__#_ __#_")), ivec2(3, 0));
    assert_eq!(level.read().find_path(IVec2::ZERO, goal, &PathOptions::default()), None);
    assert_eq!(
        level.read().find_path(IVec2::ZERO, goal, &options(|it| it.nearest = true)),
        Some(vec![IVec2::X])
    );
    level.edit().set(GROUND, ivec2(2, 0), Tile::EMPTY).unwrap();
    let through = vec![ivec2(1, 0), ivec2(2, 0), goal];
    assert_eq!(level.read().find_path(IVec2::ZERO, goal, &PathOptions::default()), Some(through));
    assert_eq!(level.read().find_path(IVec2::ZERO, goal, &options(|it| it.needs_tile = true)), None);
}

#[test]
fn a_ledge_bars_no_path_and_a_slope_does() {
    let level = Level::new(drawn("_-/#"));
    assert_eq!([0, 1, 2, 3].map(|x| level.read().is_solid(ivec2(x, 0))), [false, false, true, true]);
}

#[test]
fn a_search_gives_up_at_its_limit_and_at_absurd_cells() {
    let level = Level::new(drawn(&"_".repeat(100)));
    let find = |to, limit| level.read().find_path(IVec2::ZERO, to, &options(|it| it.limit = limit));
    assert_eq!(find(ivec2(99, 0), 99).map(|path| path.len()), Some(99));
    assert_eq!(find(ivec2(99, 0), 98), None);
    assert_eq!(find(IVec2::MAX, 1000), None);
}
