use wigeon_core::math::{IVec2, Quat, Rng, Vec2, Vec3, ivec2, vec2, vec3};
use wigeon_scene::Transform;
use wigeon_tiles::{Area, Flips, Layout, Placement};

use crate::support::{GROUND, Level, assert_refused, drawn, layouts};

const AROUND_ZERO: Area = Area { min: IVec2::splat(-5), end: IVec2::splat(5) };

fn outline(layout: &Layout, cell: IVec2) -> Vec<Vec2> {
    layout.corners().into_iter().map(|corner| layout.bounds(cell).min + corner).collect()
}

#[test]
fn every_point_lies_within_the_outline_of_the_cell_that_is_found_for_it() {
    let mut rng = Rng::new(1);
    for layout in layouts() {
        for _ in 0..500 {
            let point = (vec2(rng.unit(), rng.unit()) - 0.5) * 400.0;
            let corners = outline(&layout, layout.cell_at(point));
            let mut sides = corners.iter().zip(corners.iter().cycle().skip(1));
            assert!(
                sides.all(|(&from, &to)| (to - from).perp_dot(point - from) >= -1e-2),
                "{point} in {layout:?}"
            );
        }
    }
}

#[test]
fn neighbours_share_a_side_exactly_when_they_share_two_corners() {
    for layout in layouts() {
        for (cell, step) in AROUND_ZERO.cells().flat_map(|cell| {
            let steps = Area::between(IVec2::NEG_ONE, IVec2::ONE).cells();
            steps.filter(|&step| step != IVec2::ZERO).map(move |step| (cell, step))
        }) {
            let other = layout.step(cell, step);
            let theirs = outline(&layout, other);
            let shared = outline(&layout, cell).iter().filter(|corner| theirs.contains(corner)).count();
            assert_eq!(shared == 2, layout.shares_side(step), "{cell} by {step} in {layout:?}");
            assert_eq!(layout.step_between(cell, other), step);
        }
    }
}

#[test]
fn an_areas_extent_is_the_box_around_all_its_cells() {
    for layout in layouts() {
        for area in [AROUND_ZERO, Area::new(ivec2(1, 2), ivec2(1, 3)), Area::new(ivec2(2, 1), ivec2(3, 1))] {
            let around = area.cells().map(|cell| layout.bounds(cell)).reduce(|all, one| all.union(one));
            assert_eq!(Some(layout.extent(area)), around, "{area:?} in {layout:?}");
        }
    }
}

#[test]
fn the_diagonal_flip_comes_first_and_turns_a_hexagon_instead() {
    let top_right = |letters, is_hexagonal| {
        Placement::new(vec2(0.0, 10.0), Vec2::splat(10.0), Flips::parse(letters).unwrap(), is_hexagonal)
            .point(Vec2::X)
    };
    // `hd` is a quarter turn clockwise, and `vd` one the other way.
    let corners =
        [("", [10.0, 0.0]), ("h", [0.0, 0.0]), ("d", [0.0, 10.0]), ("hd", [10.0, 10.0]), ("vd", [0.0, 0.0])];
    for (letters, corner) in corners {
        assert_eq!(top_right(letters, false), Vec2::from(corner), "{letters}");
    }
    assert!(top_right("dr", true).abs_diff_eq(vec2(0.0, 10.0), 1e-4));
}

#[test]
fn cells_and_world_points_agree_on_a_map_that_is_moved_turned_and_scaled() {
    let mut map = drawn("__ __");
    map.layers[0].offset = vec2(16.0, 0.0);
    let mut level = Level::new(map);
    assert_eq!(level.read().center_of(ivec2(1, 2), None), Ok(vec3(1.5, -2.5, 0.0)));
    assert_eq!(level.read().center_of(ivec2(1, 2), Some(GROUND)), Ok(vec3(2.5, -2.5, 0.0)));

    let place = |level: &mut Level, scale| {
        let transform =
            Transform { position: vec3(7.0, -3.0, 1.0), rotation: Quat::from_rotation_z(1.0), scale };
        level.world.insert(level.entity, transform).unwrap();
    };
    place(&mut level, vec3(-2.0, 0.5, 1.0));
    for (cell, layer) in AROUND_ZERO.cells().zip([None, Some(GROUND)].into_iter().cycle()) {
        let center = level.read().center_of(cell, layer).unwrap();
        assert_eq!(level.read().cell_at(center.truncate(), layer), Ok(cell));
    }
    place(&mut level, Vec3::ZERO);
    assert_refused(level.read().cell_at(Vec2::ONE, None), &["nowhere on the map"]);
}
