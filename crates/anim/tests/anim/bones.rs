//! Matrices, attachments and root motion.

use wigeon_anim::{Animator, Attachment, Poser, RootMotion, animated_models};
use wigeon_core::math::{Affine, Quat, Rng, Vec3, rotation_from_degrees, vec3};
use wigeon_model::{Binding, LocalPose, Model, ModelAsset, NO_PARENT, Node, Skeleton};
use wigeon_scene::Transform;

use crate::support::{Stage, assert_at, assert_says};

#[test]
fn the_palette_of_any_skeleton_agrees_with_plain_maths() {
    let (mut stage, mut rng, mut poser) = (Stage::new(), Rng::new(9), Poser::default());
    for count in [9, 1, 4, 23] {
        let mut vector = || vec3(rng.unit(), rng.unit(), rng.unit()) * 2.0 - 1.0;
        let mut place = || LocalPose {
            position: vector(),
            rotation: rotation_from_degrees(vector() * 180.0),
            scale: vector() * 0.3 + 1.0,
        };
        let parent = |at: u32| if at.is_multiple_of(7) { NO_PARENT } else { at / 2 };
        let nodes =
            (0..count).map(|at| Node { name: at.to_string(), parent: parent(at), rest: place() }).collect();
        let bindings =
            (0..count).rev().map(|node| Binding { node, inverse_bind: place().to_affine(), bounds: None });
        let skeleton = Skeleton::new(nodes, bindings.collect(), Vec::new()).unwrap();
        let model = Model::new(stage.assets.add(ModelAsset::new(skeleton.clone(), Vec::new())));
        let entity = stage.world.spawn((model, Animator::default()));
        stage.settle();
        let palette = poser.pose(&stage.world, entity, 1.0).unwrap().palette;
        assert_eq!(palette.len(), count as usize);
        for (found, wanted) in palette.iter().zip(skeleton.rest_palette()) {
            assert!(found.to_affine().to_mat4().abs_diff_eq(wanted.to_mat4(), 1e-4));
        }
    }
}

#[test]
fn an_attachment_is_drawn_on_its_bone_without_lag() {
    let mut stage = Stage::new();
    let puppet = stage.puppet(Animator::new("Slide"));
    let sword = stage.world.spawn((Attachment { position: Vec3::Y, ..Attachment::new("Hand") },));
    stage.world.set_parent_keeping_local(sword, Some(puppet)).unwrap();
    stage.settle();
    assert_at(stage.world.pose(sword).unwrap().translation(), [0.0, 1.0, 0.0]);
    stage.steps(3, 0.1);
    for blend in [0.0, 0.5, 1.0] {
        assert_at(
            stage.world.poses().position(sword, blend),
            (stage.drawn_hand(puppet, blend) + Vec3::Y).into(),
        );
    }
    stage.world.get_mut::<Attachment>(sword).unwrap().bone = "Hnad".into();
    stage.step(0.1);
    assert_says(stage.errors(), &["unknown bone `Hnad`", "did you mean `Hand`"]);
}

#[test]
fn an_animator_on_the_entity_that_places_a_prefab_poses_the_model_under_it() {
    let mut stage = Stage::new();
    let holder = stage.world.spawn((Animator::new("Slide"), Transform::from_xyz(0.0, 0.0, 5.0)));
    let model = stage.world.spawn((stage.model(), Transform::from_xyz(0.0, 1.0, 0.0)));
    let riders = [holder, model].map(|parent| (stage.world.spawn((Attachment::new("Hand"),)), parent));
    for (child, parent) in [(model, holder), riders[0], riders[1]] {
        stage.world.set_parent_keeping_local(child, Some(parent)).unwrap();
    }
    stage.step(0.5);
    assert_eq!(animated_models(&stage.world).map(|(entity, ..)| entity).collect::<Vec<_>>(), [model]);
    for (rider, parent) in riders {
        assert_at(stage.bone(parent, "Hand"), [0.5, 1.0, 5.0]);
        assert_at(stage.world.pose(rider).unwrap().translation(), [0.5, 1.0, 5.0]);
    }
}

/// Where the strides of `count` steps lead.
fn walk(stage: &mut Stage, animator: Animator, count: usize, seconds: f32) -> (Affine, Vec3) {
    let (puppet, mut place) = (stage.puppet(animator), Affine::IDENTITY);
    for _ in 0..count {
        stage.step(seconds);
        let stride = stage.animator(puppet).stride().unwrap();
        place = place * Affine::from_parts(stride.travel, Quat::from_rotation_y(stride.turn), Vec3::ONE);
    }
    (place, stage.bone(puppet, "Hips"))
}

#[test]
fn root_motion_adds_up_over_loops_and_leaves_only_height_in_the_pose() {
    let mut stage = Stage::new();
    for (count, speed) in [(1, 1.0), (7, 1.0), (100, 1.0), (7, -1.0)] {
        let animator = Animator { root_motion: RootMotion::Move, speed, ..Animator::new("Walk") };
        let (place, hips) = walk(&mut stage, animator, count, 2.5 / count as f32);
        assert_at(place.translation(), [0.0, 0.0, 5.0 * speed]);
        assert_at(hips, [0.0, 0.25, 0.0]);
    }
}

#[test]
fn root_motion_that_turns_goes_round_a_square() {
    let mut stage = Stage::new();
    for count in [1, 33] {
        let animator = Animator { root_motion: RootMotion::MoveAndTurn, ..Animator::new("Veer") };
        let (place, _) = walk(&mut stage, animator, count, 3.0 / count as f32);
        assert_at(place.translation(), [1.0, 0.0, 0.0]);
        assert_at(place.transform_vector(Vec3::Z), [-1.0, 0.0, 0.0]);
    }
}
