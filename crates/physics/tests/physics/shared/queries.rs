use super::*;

/// A red box at x = 3, a blue ball at 6 and a sensor at 9, each 1 m across.
fn row() -> (Stage, [Entity; 3]) {
    let mut stage = Stage::weightless();
    let things = [
        stage.fixed(3.0, 0.0, block(1.0, 1.0)),
        stage.body(6.0, 0.0, ball(0.5)),
        stage.fixed(9.0, 0.0, ball(0.5)),
    ];
    stage.edit::<Collider>(things[0]).layer = "red".into();
    stage.edit::<Collider>(things[1]).layer = "blue".into();
    stage.edit::<Collider>(things[2]).sensor = true;
    (stage, things)
}

#[test]
fn a_ray_finds_the_nearest_that_its_filter_lets_it() {
    let (mut stage, [red, blue, sensor]) = row();
    let (all, queries) = (QueryFilter::default(), stage.ask());
    let cast = |distance, filter: &QueryFilter| {
        queries.cast_ray(Vector::ZERO, v(7.0, 0.0), distance, filter).unwrap()
    };
    let hit = cast(f32::INFINITY, &all).unwrap();
    assert_eq!((hit.entity, hit.point, hit.normal, hit.distance), (red, v(2.5, 0.0), v(-1.0, 0.0), 2.5));
    assert_eq!(cast(2.4, &all), None);
    assert_eq!(cast(20.0, &QueryFilter::on(&["blue"])).unwrap().entity, blue);
    assert_eq!(cast(20.0, &QueryFilter::ignoring(red)).unwrap().entity, blue);
    assert_eq!(cast(20.0, &QueryFilter::on(&["default"])), None);

    let hits = queries
        .cast_ray_all(v(12.0, 0.0), v(-1.0, 0.0), 20.0, &QueryFilter { sensors: true, ..all })
        .unwrap();
    assert_eq!(hits.iter().map(|hit| hit.entity).collect::<Vec<_>>(), [sensor, blue, red]);
}

#[test]
fn a_shape_cast_stops_where_the_shapes_touch() {
    let (mut stage, [red, ..]) = row();
    let all = QueryFilter::default();
    let hit = stage
        .ask()
        .cast_shape(&block(1.0, 1.0), Vector::ZERO, about_z(45.0), v(1.0, 0.0), 9.0, &all)
        .unwrap()
        .unwrap();
    assert_eq!(hit.entity, red);
    assert_near(hit.distance, 2.5 - 0.5f32.sqrt(), 1e-3);
    assert_near(hit.point.x, 2.5, 1e-3);
    assert_at(hit.normal, v(-1.0, 0.0), 1e-2);
}

#[test]
fn points_and_overlaps_find_what_is_there() {
    let (mut stage, [red, blue, _]) = row();
    let (all, queries) = (QueryFilter::default(), stage.ask());
    assert_eq!(queries.at_point(v(3.45, 0.45), &all).unwrap(), [red]);
    assert_eq!(queries.at_point(v(6.45, 0.45), &all).unwrap(), []);
    assert_eq!(queries.overlap(&ball(4.0), v(6.0, 0.0), about_z(0.0), &all).unwrap(), [red, blue]);
    assert_eq!(
        queries.overlap(&ball(4.0), v(6.0, 0.0), about_z(0.0), &QueryFilter::on(&["red"])).unwrap(),
        [red]
    );
    let near = queries.nearest(v(6.0, 2.0), 5.0, &all).unwrap().unwrap();
    assert_eq!((near.entity, near.point, near.distance), (blue, v(6.0, 0.5), 1.5));
}

#[test]
fn ignoring_a_body_ignores_all_its_parts() {
    let (mut stage, [_, blue, _]) = row();
    let part = stage.child(blue, 0.0, 2.0, ball(0.5));
    let mut cast = |filter| stage.ask().cast_ray(v(6.0, 9.0), v(0.0, -1.0), 20.0, &filter).unwrap();
    assert_eq!(cast(QueryFilter::default()).map(|hit| (hit.entity, hit.body)), Some((part, blue)));
    assert_eq!(cast(QueryFilter::ignoring(blue)), None);
}

#[test]
fn a_bad_query_is_an_error_that_names_the_argument() {
    let (mut stage, [red, blue, _]) = row();
    let (all, x, queries) = (QueryFilter::default(), v(1.0, 0.0), stage.ask());
    let errors = [
        (queries.cast_ray(Vector::NAN, x, 1.0, &all).err(), "origin"),
        (queries.cast_ray(x, Vector::ZERO, 1.0, &all).err(), "direction"),
        (queries.cast_ray(x, x, f32::NAN, &all).err(), "distance"),
        (queries.cast_ray(x, x, 1.0, &QueryFilter::on(&["rad"])).err(), "did you mean `red`?"),
        (queries.overlap(&ball(-1.0), x, about_z(0.0), &all).err(), "radius"),
        (stage.physics.apply_impulse(&mut stage.world, blue, Vector::INFINITY, None).err(), "impulse"),
        (stage.physics.apply_force(&mut stage.world, red, x, None).err(), "has no RigidBody"),
        (stage.physics.set_gravity(Vector::NAN).err(), "gravity"),
    ];
    for (error, words) in errors {
        assert!(error.as_ref().is_some_and(|error| error.to_string().contains(words)), "{words}: {error:?}");
    }
}
