use std::collections::BTreeSet;

use wigeon_core::math::Rng;
use wigeon_physics::{Census, JointKind};

use super::events::summary;
use super::*;

#[test]
fn a_collider_is_static_until_it_has_a_body_and_after_it_has_lost_it() {
    let mut stage = Stage::new();
    let counts = |stage: &Stage| (stage.physics.census().bodies, stage.physics.census().colliders);
    let stone = stage.fixed(0.0, 0.0, ball(0.5));
    stage.run(10);
    assert_eq!((stage.at(stone), counts(&stage)), (Vector::ZERO, (0, 1)));

    for _ in 0..2 {
        stage.add(stone, RigidBody::default());
        stage.run(10);
    }
    let fallen = stage.at(stone);
    assert_eq!((fallen.y < -0.2, counts(&stage)), (true, (1, 1)));

    stage.world.remove::<RigidBody>(stone);
    stage.run(10);
    assert_eq!((stage.at(stone), counts(&stage)), (fallen, (0, 1)));
    assert_near(stage.top_at(0.0).unwrap().1, fallen.y + 0.5, 1e-3);

    stage.world.remove::<Collider>(stone);
    stage.run(1);
    assert_eq!((stage.top_at(0.0), stage.physics.census()), (None, Census::default()));
}

/// Does one of the things that a game can do to a world, in a space small enough for much to touch.
pub(super) fn meddle(stage: &mut Stage, rng: &mut Rng) {
    let entities: Vec<_> = stage.world.depth_first().filter(|&entity| entity != stage.floor()).collect();
    let [entity, other] = [(); 2].map(|()| rng.pick(&entities).copied().unwrap_or_default());
    let (x, y, size) = (rng.range(-2.0..2.0), rng.range(0.0..3.0), rng.range(0.3..1.5));
    let wedge = prism(&[[0.0, 0.0], [size, 0.0], [0.0, 1.0]]);
    let shapes = [ball(size / 2.0), block(size, 0.5), Shape::Capsule { radius: 0.3, height: size }, wedge];
    let hollow = [pieced_ground(2), height_field(&[0.0, size, 0.5], 2.0), mesh_ground()];
    let shapes = if rng.chance(0.1) { &hollow[..] } else { &shapes };
    let shape = rng.pick(shapes).unwrap().clone();
    let kinds =
        [BodyKind::Dynamic, BodyKind::Dynamic, BodyKind::Kinematic, BodyKind::Animated, BodyKind::Static];
    let joints = [JointKind::Fixed, JointKind::Hinge, JointKind::Slider, JointKind::Rope { length: 2.0 }];
    let world = &mut stage.world;
    match if entities.len() < 3 { rng.below(2) } else { rng.below(21) } {
        0 => _ = stage.fixed(x, y, shape),
        1 | 2 => _ = stage.body(x, y, shape),
        3 => _ = stage.child(entity, x / 2.0, y / 2.0, shape),
        4 | 5 => {
            let body = RigidBody {
                mass: size,
                continuous: rng.chance(0.2),
                ..RigidBody::new(*rng.pick(&kinds).unwrap())
            };
            stage.add(entity, RigidBody { velocity: v(x, y), ..body });
        }
        6 => stage.add(
            entity,
            Collider { sensor: rng.chance(0.3), one_way: rng.chance(0.2), ..Collider::new(shape) },
        ),
        7 => {
            let joint = Joint::new(*rng.pick(&joints).unwrap(), rng.chance(0.7).then_some(other));
            stage.add(entity, Joint { break_force: rng.chance(0.3).then_some(20.0), ..joint });
        }
        8 => stage.add(entity, Character { velocity: v(x, 0.0), ..Character::default() }),
        9 => _ = world.remove::<RigidBody>(entity),
        10 => _ = world.remove::<Collider>(entity),
        11 => _ = (world.remove::<Joint>(entity), world.remove::<Character>(other)),
        12 => _ = world.set_parent(entity, Some(other)),
        13 => _ = world.set_parent_keeping_local(entity, Some(other)),
        14 => _ = world.set_parent(entity, None),
        15 => _ = world.despawn(entity),
        16 => world.set_enabled(entity, rng.chance(0.6)),
        17 => *stage.edit(entity) = Transform::from_xyz(x, y, 0.0).with_rotation(degrees(x * 90.0)),
        18 => {
            stage.edit::<Transform>(entity).scale =
                *rng.pick(&[Vec3::splat(size), vec3(-1.0, 1.0, 1.0), vec3(size, 1.0, 1.0)]).unwrap()
        }
        19 => _ = stage.physics.apply_force(world, entity, v(x, y) * 50.0, Some(v(y, x))),
        _ => _ = stage.top_at(x),
    }
}

/// Everything that physics says about each entity.
fn describe(physics: &mut Physics, world: &mut World) -> Vec<(Entity, Option<Entity>, Vec<Vector>)> {
    let entities: Vec<_> = world.depth_first().collect();
    let queries = physics.query(world);
    let line = |entity| {
        let places = queries.bounds(entity).into_iter().flatten().chain(queries.center_of_mass(entity));
        // Found by way of the broad phase, which must be up to date too.
        let found = queries.bounds(entity).map(|[least, most]| {
            let everything = QueryFilter { sensors: true, ..QueryFilter::default() };
            queries
                .overlap(
                    &Shape::Box { size: most - least + 0.01 },
                    least.midpoint(most),
                    about_z(0.0),
                    &everything,
                )
                .unwrap()
        });
        assert!(found.is_none_or(|found| found.contains(&entity)));
        (entity, queries.body_of(entity), places.collect())
    };
    entities.into_iter().map(line).collect()
}

/// Whether it is part of an animated body under another body, which is a step behind that one.
fn trails(world: &World, entity: Entity) -> bool {
    let line = std::iter::successors(Some(entity), |&entity| world.parent(entity));
    let mut bodies = line.filter(|&entity| world.has::<RigidBody>(entity) || world.has::<Character>(entity));
    let own = bodies.next().and_then(|body| world.get::<RigidBody>(body));
    own.is_some_and(|body| body.kind == BodyKind::Animated) && bodies.next().is_some()
}

#[test]
fn after_any_edits_physics_holds_what_a_fresh_load_would() {
    for seed in 0..200 {
        let (mut stage, mut rng) = (Stage::with_floor(), Rng::new(seed));
        for _ in 0..rng.below(80) {
            meddle(&mut stage, &mut rng);
            if rng.chance(0.3) {
                stage.step_by(if rng.chance(0.2) { 0.0 } else { STEP });
            }
        }
        // Animated bodies arrive, and joints are made, only in a step. This one is too short to matter.
        stage.world.query::<&mut Joint>().including_disabled().for_each(|mut joint| joint.break_force = None);
        (0..4).for_each(|_| stage.step_by(1e-5));
        let (held, counts) = (describe(&mut stage.physics, &mut stage.world), stage.physics.census());

        let mut fresh = Physics::default();
        for (held, loaded) in held.iter().zip(describe(&mut fresh, &mut stage.world)) {
            let alike = trails(&stage.world, held.0)
                || held.2.iter().zip(&loaded.2).all(|(a, b)| a.abs_diff_eq(*b, 0.01));
            assert!(
                alike && (held.1, held.2.len()) == (loaded.1, loaded.2.len()),
                "seed {seed}: {held:?} {loaded:?}"
            );
        }
        fresh.step(&mut stage.world, &mut Events::default(), 1e-5);
        assert_eq!(Census { awake: 0, ..counts }, Census { awake: 0, ..fresh.census() }, "seed {seed}");
    }
}

#[test]
fn after_any_edits_every_enter_has_had_exactly_one_exit_once_all_is_gone() {
    for seed in 0..60 {
        let (mut stage, mut rng) = (Stage::with_floor(), Rng::new(seed));
        for _ in 0..100 {
            meddle(&mut stage, &mut rng);
            (0..rng.below(3)).for_each(|_| stage.step_by(STEP));
        }
        stage.world.roots().collect::<Vec<_>>().into_iter().for_each(|root| _ = stage.world.despawn(root));
        stage.step_by(STEP);
        assert_eq!(stage.physics.census(), Census::default());

        let mut open = BTreeSet::new();
        for (name, a, b) in summary(&stage.log) {
            let (kind, change) = name.split_once(' ').unwrap();
            let pair = (kind, a.min(b), a.max(b));
            let is_news =
                change == "break" || if change == "enter" { open.insert(pair) } else { open.remove(&pair) };
            assert!(is_news, "seed {seed}: {name} of {a:?} and {b:?} came twice");
        }
        assert!(open.is_empty(), "seed {seed}: {open:?}");
    }
}
