//! World poses and their interpolation.

use std::collections::BTreeMap;

use wigeon_core::math::{Affine, Quat, Rng, Vec3};
use wigeon_scene::{Entity, PoseCursor, Transform, World};

fn step(world: &mut World, systems: impl FnOnce(&mut World)) {
    world.begin_step();
    systems(world);
    world.update_poses();
}

fn move_to(world: &mut World, entity: Entity, x: f32) {
    world.get_mut::<Transform>(entity).unwrap().position.x = x;
}

fn family(world: &mut World) -> [Entity; 2] {
    let (parent, child) = (world.spawn(()), world.spawn((Transform::from_xyz(1.0, 0.0, 0.0),)));
    world.set_parent(child, Some(parent)).unwrap();
    [parent, child]
}

#[test]
fn drawing_blends_between_the_last_two_steps() {
    let mut world = World::new();
    let duck = world.spawn(());
    step(&mut world, |world| {
        move_to(world, duck, 100.0);
        world.update_poses();
        move_to(world, duck, 4.0);
    });
    assert_eq!([0.0, 0.25, 1.0].map(|blend| world.poses().position(duck, blend).x), [0.0, 1.0, 4.0]);
    step(&mut world, |_| {});
    assert_eq!(world.poses().position(duck, 0.25).x, 4.0);
}

#[test]
fn a_turn_is_blended_without_shrinking() {
    let mut world = World::new();
    let duck = world.spawn(());
    step(&mut world, |world| world.get_mut::<Transform>(duck).unwrap().rotation = Quat::from_rotation_z(1.0));
    let halfway = world.poses().blended(duck, 0.5).transform_vector(Vec3::X);
    assert!(halfway.abs_diff_eq(Quat::from_rotation_z(0.5) * Vec3::X, 1e-5));
}

#[test]
fn what_moves_and_keeps_its_turn_keeps_its_turn_version() {
    let (mut world, turn) = (World::new(), Quat::from_rotation_y(1.0));
    let duck = world.spawn((Transform::default().with_rotation(turn),));
    world.update_poses();
    let version = world.poses().turn_version(duck);
    step(&mut world, |world| move_to(world, duck, 4.0));
    assert!(version.is_some() && world.poses().turn_version(duck) == version);
    assert_eq!(world.poses().blended(duck, 0.5), Affine::from_parts(Vec3::X * 2.0, turn, Vec3::ONE));

    step(&mut world, |world| world.get_mut::<Transform>(duck).unwrap().scale.y = 2.0);
    assert_eq!(world.poses().turn_version(duck), None);
    step(&mut world, |_| {});
    assert!(![None, version].contains(&world.poses().turn_version(duck)));
}

#[test]
fn spawns_and_teleports_are_not_smeared() {
    let mut world = World::new();
    let [parent, child] = family(&mut world);
    let mut spawned = Entity::NONE;
    step(&mut world, |world| {
        spawned = world.spawn((Transform::from_xyz(7.0, 0.0, 0.0),));
        move_to(world, parent, 50.0);
        world.teleport(parent);
    });
    let drawn = [spawned, parent, child].map(|entity| world.poses().position(entity, 0.0).x);
    assert_eq!(drawn, [7.0, 50.0, 51.0]);
    step(&mut world, |world| move_to(world, parent, 52.0));
    assert_eq!(world.poses().position(child, 0.5).x, 52.0);
}

#[test]
fn only_changed_subtrees_are_recomputed() {
    let (mut world, mut cursor) = (World::new(), PoseCursor::default());
    let ([parent, child], [_, cousin]) = (family(&mut world), family(&mut world));
    let mut after = |systems: &dyn Fn(&mut World)| {
        step(&mut world, systems);
        let mut moved = Vec::new();
        cursor.read(&world, |entity| moved.push(entity));
        moved
    };
    assert_eq!(after(&|_| {}).len(), 4);
    assert_eq!(after(&|world| move_to(world, parent, 1.0)), [parent, child]);
    assert_eq!(after(&|world| move_to(world, cousin, 1.0)), [cousin]);
    assert_eq!(after(&|_| {}), []);
}

#[test]
fn poses_and_a_drawing_cursor_stay_true_under_any_changes() {
    fn from_scratch(world: &World, entity: Entity) -> Affine {
        let local = world.get::<Transform>(entity).unwrap().to_affine();
        world.parent(entity).map_or(local, |parent| from_scratch(world, parent) * local)
    }
    let (mut world, mut rng, mut cursor) = (World::new(), Rng::new(3), PoseCursor::default());
    let (mut drawn, mut turns) = (BTreeMap::new(), BTreeMap::new());
    for _ in 0..600 {
        world.begin_step();
        for _ in 0..rng.below(6) {
            let all: Vec<_> = world.depth_first().collect();
            let [a, b] = [(); 2].map(|()| rng.pick(&all).copied().unwrap_or_default());
            let turn = Quat::from_rotation_z(*rng.pick(&[0.0, 0.0, 0.5]).unwrap());
            let transform = Transform::from_xyz(rng.range(-5.0..5.0), 0.0, 0.0).with_rotation(turn);
            match rng.below(12) {
                0 => _ = world.despawn(a),
                1..=3 => _ = world.spawn((transform,)),
                4 | 5 => _ = world.set_parent(a, Some(b).filter(|_| rng.chance(0.8))),
                6 => world.teleport(a),
                _ => _ = world.insert(a, transform),
            }
        }
        world.update_poses();
        for _ in 0..rng.below(3) {
            let blend = rng.unit();
            cursor
                .read_drawn(&world, |entity| _ = drawn.insert(entity, world.poses().blended(entity, blend)));
            for entity in world.depth_first() {
                assert_eq!(drawn[&entity].to_mat4(), world.poses().blended(entity, blend).to_mat4());
                assert_eq!(world.pose(entity).unwrap().to_mat4(), from_scratch(&world, entity).to_mat4());
                if let Some(version) = world.poses().turn_version(entity) {
                    let turn = drawn[&entity].linear();
                    assert_eq!(*turns.entry((entity, version)).or_insert(turn), turn);
                }
            }
        }
    }
}

#[test]
fn the_quick_local_position_is_always_the_transforms() {
    let (mut world, mut rng) = (World::new(), Rng::new(3));
    let mut entities: Vec<_> = (0..8).map(|_| world.spawn(())).collect();
    for turn in 0..2000 {
        let [at, other] = [(); 2].map(|()| rng.below(8));
        let (entity, x) = (entities[at], turn as f32);
        match rng.below(6) {
            0 => world.begin_step(),
            1 => _ = world.set_parent_keeping_local(entity, Some(entities[other])),
            2 => {
                world.despawn(entity);
                entities[at] = world.spawn((Transform::from_xyz(x, 1.0, 0.0),));
            }
            3 => world.get_mut::<Transform>(entity).into_iter().for_each(|mut it| it.scale.x = x),
            _ => world.get_mut::<Transform>(entity).into_iter().for_each(|mut it| it.position.x = x),
        }
        for &entity in &entities {
            assert_eq!(world.local_position(entity), world.get::<Transform>(entity).map(|it| it.position));
        }
    }
}
