//! Cursors over the changes to a component.

use std::collections::BTreeMap;

use wigeon_core::math::Rng;
use wigeon_scene::{Change, Cursor, Entity, World};

use crate::world::Health;

fn read(cursor: &mut Cursor<Health>, world: &World) -> Vec<(&'static str, Entity)> {
    let mut seen = Vec::new();
    cursor.read(world, |change| {
        seen.push(match change {
            Change::Added(entity, _) => ("added", entity),
            Change::Changed(entity, _) => ("changed", entity),
            Change::Removed(entity) => ("removed", entity),
        });
    });
    seen
}

#[test]
fn writing_is_a_change_and_reading_is_not() {
    let (mut world, mut cursor) = (World::new(), Cursor::default());
    assert_eq!(read(&mut cursor, &world), []);
    let [a, b] = [1, 2].map(|points| world.spawn((Health { points },)));
    assert_eq!(read(&mut cursor, &world), [("added", a), ("added", b)]);
    for mut health in world.query::<&mut Health>().filter(|health| health.points == 2) {
        health.points = 3;
    }
    assert_eq!(read(&mut cursor, &world), [("changed", b)]);
    assert_eq!(read(&mut cursor, &world), []);
}

#[test]
fn a_reused_slot_reports_the_old_tenant_leaving_first() {
    let (mut world, mut cursor) = (World::new(), Cursor::default());
    let old = world.spawn((Health::default(),));
    read(&mut cursor, &world);
    world.despawn(old);
    let new = world.spawn((Health::default(),));
    assert_eq!(read(&mut cursor, &world), [("removed", old), ("added", new)]);
    assert_eq!(read(&mut cursor, &World::new()), [("removed", new)]);
}

#[test]
fn cursors_read_at_any_rate_mirror_the_world() {
    let (mut world, mut rng) = (World::new(), Rng::new(1));
    let mut mirrors = [1, 7, 300].map(|period| (period, Cursor::<Health>::default(), BTreeMap::new()));
    let mut entities = vec![Entity::NONE];
    for step in 0..3000 {
        let (entity, other) = (*rng.pick(&entities).unwrap(), *rng.pick(&entities).unwrap());
        match rng.below(8) {
            0 | 1 => entities.push(world.spawn((Health { points: step },))),
            2 => _ = world.despawn(entity),
            3 => _ = world.insert(entity, Health { points: step }),
            4 => _ = world.remove::<Health>(entity),
            5 => world.set_enabled(entity, rng.chance(0.6)),
            6 => _ = world.set_parent(entity, Some(other)),
            _ => world.get_mut::<Health>(entity).into_iter().for_each(|mut health| health.points = step),
        }
        for (_, cursor, mirror) in mirrors.iter_mut().filter(|(period, ..)| step % period == 0) {
            cursor.read(&world, |change| match change {
                Change::Added(entity, health) => assert!(mirror.insert(entity, health.points).is_none()),
                Change::Changed(entity, health) => assert!(mirror.insert(entity, health.points).is_some()),
                Change::Removed(entity) => assert!(mirror.remove(&entity).is_some()),
            });
            let truth = world.read::<(Entity, &Health)>().map(|(entity, health)| (entity, health.points));
            assert_eq!(*mirror, truth.collect());
        }
    }
}
