//! What must not allocate.

use std::collections::VecDeque;

use wigeon_scene::{Cursor, PoseCursor, Transform, World};

use crate::counting::allocations_in;
use crate::support::{Project, Surface, new_world};

#[test]
fn steady_churn_allocates_nothing() {
    let (mut world, mut alive) = (World::new(), VecDeque::with_capacity(1000));
    let (mut surfaces, mut poses, mut reported) = (Cursor::<Surface>::default(), PoseCursor::default(), 0);
    let mut frames = |count| {
        for _ in 0..count {
            world.begin_step();
            for _ in 0..10 {
                let (bullet, trail) = (world.spawn((Surface::default(),)), world.spawn(()));
                world.set_parent(trail, Some(bullet)).unwrap();
                world.set_enabled(trail, false);
                alive.push_back(bullet);
            }
            while alive.len() > 200 {
                world.despawn(alive.pop_front().unwrap());
            }
            world.query::<&mut Transform>().for_each(|mut transform| transform.position.x += 1.0);
            world.update_poses();
            surfaces.read(&world, |_| reported += 1);
            poses.read_drawn(&world, |_| reported += 1);
            assert_eq!(world.depth_first().count(), world.depth_first().rev().count());
        }
    };
    assert!(allocations_in(|| frames(50)) > 0);
    assert_eq!(allocations_in(|| frames(200)), 0);
    assert!(reported > 50_000);
}

#[test]
fn reserved_room_is_filled_and_emptied_without_allocating() {
    let mut world = World::new();
    let mut entities = Vec::with_capacity(5000);
    world.reserve::<(Surface,)>(5000);
    let count = allocations_in(|| {
        entities.extend((0..5000).map(|_| world.spawn((Surface::default(),))));
        entities.iter().for_each(|&entity| assert!(world.despawn(entity)));
    });
    assert_eq!(count, 0);
}

#[test]
fn churning_prefabs_allocates_nothing() {
    let mut project = Project::new();
    let parts = r#"{ "id": "body", "name": "Bullet", "components": { "Sprite": { "texture": "duck.png" } } },
        { "id": "trail", "parent": "body", "components": { "Collider": { "shape": { "circle": { "radius": 1 } } } } }"#;
    let bullet = project.scene("bullet.scene.json", parts).load("bullet.scene.json");
    let mut world = new_world();
    let mut fire = |count| {
        for _ in 0..count {
            let fired = world.spawn_prefab(&project.assets, &bullet, Transform::IDENTITY).unwrap();
            assert!(!world.reload_scenes(&project.assets) && world.find("Bullet").is_some());
            world.despawn(fired);
        }
    };
    fire(3);
    assert_eq!(allocations_in(|| fire(100)), 0);
}
