//! Entities, components, queries and the registry.

use wigeon_core::Reflect;
use wigeon_scene::{Entity, Transform, World};

#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(former = "Life")]
pub(crate) struct Health {
    pub(crate) points: i32,
}

struct Frozen;

#[test]
fn every_entity_has_a_transform_that_cannot_be_removed() {
    let mut world = World::new();
    let bare = world.spawn(());
    let placed = world.spawn((Frozen, Transform::from_xyz(1.0, 2.0, 3.0)));
    assert_eq!(world.get(bare), Some(&Transform::IDENTITY));
    assert_eq!(world.remove::<Transform>(placed), None);
    assert_eq!(world.get(placed), Some(&Transform::from_xyz(1.0, 2.0, 3.0)));
}

#[test]
fn a_despawned_entity_finds_nothing_when_its_slot_is_reused() {
    let mut world = World::new();
    let old = world.spawn((Health { points: 1 },));
    assert!(world.despawn(old));
    assert!(!world.contains(Entity::NONE));
    let new = world.spawn((Health { points: 2 },));
    assert_eq!(new.index(), old.index());
    assert!(!world.despawn(old) && world.get::<Health>(old).is_none());
    assert!(world.insert(old, Frozen).unwrap_err().to_string().contains("despawned"));
    assert_eq!(world.spawn_order(new), Some(1));
}

#[test]
fn queries_match_options_and_filters() {
    let mut world = World::new();
    let plain = world.spawn(());
    let hurt = world.spawn((Health { points: 3 },));
    let frozen = world.spawn((Health { points: 5 }, Frozen));
    for (mut transform, health) in world.query::<(&mut Transform, &Health)>().without::<Frozen>() {
        transform.position.x = health.points as f32;
    }
    let seen = world.read::<(Entity, &Transform, Option<&Health>)>();
    let seen: Vec<_> = seen.map(|(entity, at, health)| (entity, at.position.x, health.is_some())).collect();
    assert_eq!(seen, [(plain, 0.0, false), (hurt, 3.0, true), (frozen, 0.0, true)]);
    assert_eq!(world.read::<Entity>().with::<Frozen>().collect::<Vec<_>>(), [frozen]);
}

#[test]
#[should_panic(expected = "borrows a component twice")]
fn a_query_cannot_write_what_it_also_reads() {
    World::new().query::<(&mut Health, Option<&Health>)>();
}

#[test]
fn registered_components_are_reached_by_name_former_name_and_path() {
    let mut world = World::new();
    world.register::<Health>();
    let duck = world.spawn(());
    let health = world.registry().find("Life").unwrap();
    health.insert(&mut world, duck, &Health { points: 2 }).unwrap();
    *world.field_mut(duck, &"Health.points".parse().unwrap()).unwrap().downcast_mut::<i32>().unwrap() += 5;
    assert_eq!(world.get(duck), Some(&Health { points: 7 }));
    assert!(health.insert(&mut world, duck, &Transform::IDENTITY).is_err());
    assert!(health.remove(&mut world, duck) && health.get(&world, duck).is_none());
    assert!(world.registry().find("Helth").unwrap_err().to_string().contains("`Health`"));
}

#[test]
fn the_state_hash_follows_values_tree_names_and_switches() {
    let changes: [fn(&mut World, Entity, Entity); 6] = [
        |_, _, _| {},
        |world, a, _| world.get_mut::<Health>(a).unwrap().points += 1,
        |world, a, b| world.set_parent_keeping_local(b, Some(a)).unwrap(),
        |world, a, b| world.reorder(b, Some(a)).unwrap(),
        |world, a, _| world.set_name(a, "Duck"),
        |world, a, _| world.set_enabled(a, false),
    ];
    let hashes = || {
        changes.map(|change| {
            let mut world = World::new();
            world.register::<Health>();
            let (a, b) = (world.spawn((Health::default(),)), world.spawn(()));
            change(&mut world, a, b);
            world.state_hash()
        })
    };
    assert_eq!(hashes(), hashes());
    assert_eq!(std::collections::BTreeSet::from(hashes()).len(), changes.len());
}
