//! The tree of entities.

use wigeon_core::math::{Quat, Rng, Vec3};
use wigeon_scene::{Entity, Fit, Transform, World};

fn child_of(world: &mut World, parent: Entity, name: &str) -> Entity {
    let child = world.spawn(());
    world.set_name(child, name);
    world.set_parent_keeping_local(child, Some(parent).filter(|parent| !parent.is_none())).unwrap();
    child
}

#[test]
fn walks_agree_with_recursion_after_any_changes() {
    fn recurse(world: &World, entity: Entity) -> Vec<Entity> {
        [entity].into_iter().chain(world.children(entity).flat_map(|child| recurse(world, child))).collect()
    }
    let (mut world, mut rng) = (World::new(), Rng::new(2));
    for _ in 0..1500 {
        let all: Vec<_> = world.depth_first().collect();
        let [a, b] = [(); 2].map(|()| rng.pick(&all).copied().unwrap_or_default());
        match rng.below(12) {
            0 => _ = world.despawn(a),
            1..=4 => _ = world.spawn(()),
            5..=8 => _ = world.set_parent(a, Some(b)),
            9 => _ = world.set_parent(a, None),
            _ => _ = world.reorder(a, Some(b)),
        }
        let expected: Vec<_> = world.roots().flat_map(|root| recurse(&world, root)).collect();
        assert_eq!(expected.len(), world.len());
        assert!(world.depth_first().eq(expected.iter().copied()));
        assert!(world.depth_first().rev().eq(expected.iter().rev().copied()));
        if world.contains(b) {
            assert!(world.subtree(b).rev().eq(recurse(&world, b).into_iter().rev()));
        }
        let (mut walk, mut slice) = (world.depth_first(), expected.iter().copied());
        for _ in 0..=expected.len() {
            match rng.chance(0.5) {
                true => assert_eq!(walk.next(), slice.next()),
                false => assert_eq!(walk.next_back(), slice.next_back()),
            }
        }
    }
}

#[test]
fn cycles_are_refused() {
    let mut world = World::new();
    let top = child_of(&mut world, Entity::NONE, "Top");
    let middle = child_of(&mut world, top, "Middle");
    let leaf = child_of(&mut world, middle, "Leaf");
    assert!(
        world.set_parent(top, Some(leaf)).unwrap_err().to_string().contains("`Top` would become its own")
    );
    assert!(world.set_parent(leaf, Some(leaf)).is_err());
    assert!(world.depth_first().eq([top, middle, leaf]));
}

#[test]
fn entities_are_found_by_name_and_path() {
    let mut world = World::new();
    let duck = child_of(&mut world, Entity::NONE, "Duck");
    let [left, right] = ["Left", "Right"].map(|name| child_of(&mut world, duck, name));
    let [first, second] = [left, right].map(|wing| child_of(&mut world, wing, "Tip"));
    assert_eq!(world.find_path(None, "Duck/Right/Tip"), Some(second));
    assert_eq!(world.find_path(Some(first), "../../Right"), Some(right));
    assert_eq!(world.find_path(None, "Tip"), None);
    assert_eq!(world.find("Tip"), Some(first));
    world.despawn(left);
    assert_eq!(world.find("Tip"), Some(second));
    world.set_name(duck, "Tip");
    assert_eq!((world.find("Tip"), world.find("Duck")), (Some(duck), None));
}

#[test]
fn disabling_hides_a_subtree_and_keeps_each_switch() {
    let mut world = World::new();
    let top = world.spawn(());
    let [on, off] = ["On", "Off"].map(|name| child_of(&mut world, top, name));
    world.set_enabled(off, false);
    world.set_enabled(top, false);
    assert_eq!(world.read::<Entity>().count(), 0);
    assert_eq!(world.read::<Entity>().including_disabled().count(), 3);
    assert!(world.is_enabled(on) && !world.is_active(on));
    world.set_parent(on, None).unwrap();
    world.set_enabled(top, true);
    assert_eq!([top, on, off].map(|entity| world.is_active(entity)), [true, true, false]);
}

#[test]
fn reparenting_keeps_the_world_pose_even_through_mirrors() {
    let mut world = World::new();
    let turned = |x, angle, scale| {
        Transform::from_xyz(x, 1.0, 0.0).with_rotation(Quat::from_rotation_z(angle)).with_scale(scale)
    };
    let child = world.spawn((turned(5.0, 0.3, Vec3::new(1.0, -3.0, 1.0)),));
    world.update_poses();
    let before = world.pose(child).unwrap().to_mat4();
    for scale in [Vec3::splat(2.0), Vec3::new(-2.0, 2.0, 2.0)] {
        let parent = world.spawn((turned(-2.0, 1.0, scale),));
        assert_eq!(world.set_parent(child, Some(parent)).unwrap(), Fit::Exact);
        world.update_poses();
        assert!(world.pose(child).unwrap().to_mat4().abs_diff_eq(before, 1e-4));
    }
}

#[test]
fn reparenting_under_uneven_scale_keeps_the_position_and_says_so() {
    let mut world = World::new();
    let parent = world.spawn((Transform::IDENTITY.with_scale(Vec3::new(3.0, 1.0, 1.0)),));
    let child = world.spawn((Transform::from_xyz(6.0, 1.0, 0.0).with_rotation(Quat::from_rotation_z(0.7)),));
    assert_eq!(world.set_parent(child, Some(parent)).unwrap(), Fit::Sheared);
    world.update_poses();
    assert!(world.pose(child).unwrap().translation().abs_diff_eq(Vec3::new(6.0, 1.0, 0.0), 1e-5));
}

#[test]
fn a_zero_scale_damages_no_other_axis() {
    let mut world = World::new();
    let flat = Transform::from_xyz(1.0, 2.0, 3.0).with_scale(Vec3::new(2.0, 0.0, 4.0));
    let (parent, child) = (world.spawn((flat,)), world.spawn((flat,)));
    assert_eq!(world.set_parent(child, Some(parent)).unwrap(), Fit::Flattened);
    world.update_poses();
    let (position, _, scale) = world.pose(child).unwrap().to_parts();
    assert!(position.abs_diff_eq(flat.position, 1e-6) && scale.abs_diff_eq(flat.scale, 1e-6));
    let doubled = world.spawn((Transform::IDENTITY.with_scale(Vec3::splat(2.0)),));
    assert_eq!(world.set_parent(parent, Some(doubled)).unwrap(), Fit::Exact);
    assert_eq!(world.get::<Transform>(parent).unwrap().scale, Vec3::new(1.0, 0.0, 2.0));
}

#[test]
fn a_chain_100_000_deep_overflows_nothing() {
    let mut world = World::new();
    let top = world.spawn(());
    let leaf = (0..100_000).fold(top, |parent, _| {
        let child = world.spawn((Transform::from_xyz(1.0, 0.0, 0.0),));
        world.set_parent_keeping_local(child, Some(parent)).unwrap();
        child
    });
    world.update_poses();
    assert_eq!(world.pose(leaf).unwrap().translation().x, 100_000.0);
    assert_eq!(world.subtree(top).next_back(), Some(leaf));
    world.set_enabled(top, false);
    assert!(!world.is_active(leaf));
    assert!(world.despawn(top) && world.is_empty());
}
