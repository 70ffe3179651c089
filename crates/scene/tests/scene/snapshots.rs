use wigeon_assets::Assets;
use wigeon_core::Reflect;
use wigeon_core::math::{Quat, Rng};
use wigeon_scene::{Change, Cursor, Entity, Transform, World};

#[derive(Clone, Debug, Default, PartialEq, Reflect)]
struct Score(u64);

#[derive(Clone, Default, Reflect)]
struct Rival {
    of: Entity,
}

fn new_world() -> World {
    let mut world = World::new();
    world.register::<Score>().register::<Rival>();
    world
}

/// Whatever it does depends on the order of queries and on which ids are given out.
fn churn(world: &mut World, rng: &mut Rng) {
    world.begin_step();
    for (entity, mut score) in world.query::<(Entity, &mut Score)>() {
        score.0 = score.0.wrapping_add(rng.next_u64() ^ entity.to_bits());
    }
    let all: Vec<_> =
        world.read::<(Entity, &Transform)>().including_disabled().map(|(entity, _)| entity).collect();
    let [one, other] = [(); 2].map(|()| rng.pick(&all).copied().unwrap_or_default());
    match rng.below(10) {
        0 | 1 => _ = world.spawn((Score(1), Transform::from_xyz(rng.unit(), 0.0, 0.0))),
        2 => _ = world.spawn((Transform::IDENTITY.with_rotation(Quat::from_rotation_z(rng.unit())),)),
        3 => _ = world.despawn(one),
        4 => _ = world.insert(one, Rival { of: other }),
        5 => _ = world.remove::<Score>(one),
        6 => _ = world.set_parent(one, Some(other)),
        7 => world.set_enabled(one, rng.chance(0.5)),
        8 => world.set_name(one, format!("n{}", rng.below(3))),
        _ => _ = world.insert(one, Score(2)),
    }
    world.update_poses();
}

fn capture(world: &World) -> Vec<u8> {
    let mut bytes = Vec::new();
    world.capture(&mut bytes).unwrap();
    bytes
}

#[test]
fn a_restored_world_goes_on_exactly_as_the_first_did() {
    let assets = Assets::default();
    for seed in 0..40 {
        let (mut first, mut rng) = (new_world(), Rng::new(seed));
        (0..seed * 5).for_each(|_| churn(&mut first, &mut rng));
        let mut second = new_world();
        (0..30).for_each(|_| churn(&mut second, &mut Rng::new(seed + 99)));
        second.restore(&mut &*capture(&first), &assets).unwrap();

        let mut second_rng = rng.clone();
        for _ in 0..100 {
            churn(&mut first, &mut rng);
            churn(&mut second, &mut second_rng);
        }
        assert_eq!(capture(&first), capture(&second), "seed {seed}");
        for entity in first.depth_first() {
            assert_eq!(first.pose(entity).unwrap().translation(), second.pose(entity).unwrap().translation());
        }
    }
}

#[test]
fn a_cursor_follows_a_restore() {
    let (mut world, mut cursor) = (new_world(), Cursor::<Score>::default());
    let old = world.spawn((Score(1),));
    let bytes = capture(&world);
    world.despawn(old);
    let new = world.spawn((Score(2),));
    cursor.read(&world, |_| {});

    world.restore(&mut &*bytes, &Assets::default()).unwrap();
    let mut changes = Vec::new();
    cursor.read(&world, |change| changes.push(change));
    assert_eq!(changes, [Change::Removed(new), Change::Added(old, &Score(1))]);
}

#[test]
fn a_component_that_would_be_lost_is_refused() {
    struct Secret;
    let mut world = new_world();
    let duck = world.spawn((Secret,));
    world.set_name(duck, "Duck");
    assert!(world.capture(&mut Vec::new()).unwrap_err().to_string().contains("`Duck`"));
}

#[test]
fn damaged_bytes_never_panic_and_a_refusal_changes_nothing() {
    let (assets, mut world, mut rng) = (Assets::default(), new_world(), Rng::new(5));
    (0..60).for_each(|_| churn(&mut world, &mut rng));
    let (good, hash) = (capture(&world), world.state_hash());
    for at in 0..good.len() {
        assert!(world.restore(&mut &good[..at], &assets).is_err());
        assert_eq!(world.state_hash(), hash);

        let (mut flipped, mut other) = (good.clone(), new_world());
        flipped[at] ^= 1 << rng.below(8);
        if other.restore(&mut &*flipped, &assets).is_ok() {
            (0..20).for_each(|_| churn(&mut other, &mut rng));
        }
    }
}
