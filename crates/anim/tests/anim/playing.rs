//! Playing, fading, blending and layering.

use wigeon_anim::{Animator, BlendClip, PlayOptions, Poser};
use wigeon_core::math::{Rng, Vec3};

use crate::support::{Stage, assert_at, assert_says, clip, fading, glide};

#[test]
fn a_clip_is_posed_before_any_step_and_loops_by_default() {
    let mut stage = Stage::new();
    for name in ["Slide", "puppet.glb#Slide"] {
        let puppet = stage.puppet(Animator { time: 0.25, ..Animator::new(name) });
        assert_at(stage.bone(puppet, "Hand"), [0.25, 0.0, 0.0]);
        stage.steps(10, 0.1);
        assert_at(stage.bone(puppet, "Hand"), [0.25, 0.0, 0.0]);
        assert!((stage.animator(puppet).time - 0.25).abs() < 1e-4);
    }
    assert_eq!(stage.errors(), "");
}

#[test]
fn a_negative_speed_plays_from_the_end_and_a_single_pass_holds_its_last_pose() {
    let mut stage = Stage::new();
    let puppet = stage.puppet(Animator { speed: -2.0, looping: false, ..Animator::new("Slide") });
    stage.step(0.1);
    assert_at(stage.bone(puppet, "Hand"), [0.8, 0.0, 0.0]);
    stage.steps(9, 0.1);
    assert_at(stage.bone(puppet, "Hand"), [0.0; 3]);
    assert!(stage.animator(puppet).playing("").unwrap().finished);
}

#[test]
fn writing_the_time_jumps_and_writing_the_clip_fades() {
    let mut stage = Stage::new();
    let puppet = stage.puppet(Animator { speed: 0.0, fade: 0.4, ..Animator::new("Slide") });
    stage.animator(puppet).time = 0.8;
    stage.step(0.1);
    assert_at(stage.drawn_hand(puppet, 0.0), [0.8, 0.0, 0.0]);
    stage.animator(puppet).clip = "Up".into();
    stage.step(0.1);
    assert_at(stage.bone(puppet, "Hand"), [0.6, 0.25, 0.0]);
}

#[test]
fn drawing_is_smooth_between_steps_and_across_the_end_of_a_loop() {
    let mut stage = Stage::new();
    let puppet = stage.puppet(Animator { time: 0.8, ..Animator::new("Slide") });
    stage.step(0.4);
    for (blend, x) in [(0.0, 0.8), (0.25, 0.9), (0.75, 0.1), (1.0, 0.2)] {
        assert_at(stage.drawn_hand(puppet, blend), [x, 0.0, 0.0]);
    }
}

#[test]
fn fades_that_are_interrupted_at_random_never_pop() {
    let (mut stage, mut rng) = (Stage::new(), Rng::new(1));
    let puppet = stage.puppet(Animator::new("Up"));
    for _ in 0..300 {
        let before = stage.drawn_hand(puppet, 1.0);
        if rng.chance(0.1) {
            stage.animator(puppet).play(rng.pick(&["Up", "Back", ""]).unwrap(), &fading(0.5));
        }
        stage.step(0.02);
        assert_at(stage.drawn_hand(puppet, 0.0), before.into());
        assert!(stage.drawn_hand(puppet, 1.0).distance(before) < 0.12);
    }
}

#[test]
fn playing_the_same_clip_again_plays_on_unless_it_is_restarted() {
    let mut stage = Stage::new();
    let puppet = stage.puppet(Animator::new("Slide"));
    for _ in 0..5 {
        stage.animator(puppet).play("Slide", &fading(0.0));
        stage.step(0.1);
    }
    assert_at(stage.bone(puppet, "Hand"), [0.5, 0.0, 0.0]);
    stage.animator(puppet).play("Slide", &PlayOptions { restart: true, ..fading(0.0) });
    stage.step(0.1);
    assert_at(stage.bone(puppet, "Hand"), [0.1, 0.0, 0.0]);
}

#[test]
fn a_blend_keeps_clips_of_different_lengths_in_phase() {
    let mut stage = Stage::new();
    let puppet = stage.puppet(Animator::default());
    let clips = [("Climb", 4.0), ("Slide", 2.0)].map(|(clip, at)| BlendClip { clip: clip.into(), at });
    stage.animator(puppet).blend(&clips, 3.0, &fading(0.0));
    // Half way between one second and three.
    stage.step(1.0);
    assert_at(stage.bone(puppet, "Hand"), [0.25, 0.25, 0.0]);
    for (position, wanted) in [(9.0, [0.0, 0.5, 0.0]), (-9.0, [0.5, 0.0, 0.0])] {
        stage.animator(puppet).blend(&clips, position, &fading(0.0));
        stage.step(0.0);
        assert_at(stage.bone(puppet, "Hand"), wanted);
    }
}

#[test]
fn a_masked_layer_moves_only_its_bones_and_gives_them_back_when_it_ends() {
    let mut stage = Stage::new();
    let puppet = stage.puppet(Animator::new("Back"));
    let animator = stage.animator(puppet);
    animator.set_layer_mask("arms", &["Spine"]);
    animator.set_layer_weight("arms", 0.5);
    animator.play("Up", &PlayOptions { layer: "arms".into(), looping: false, ..fading(0.2) });
    stage.step(0.1);
    assert_at(stage.bone(puppet, "Hand"), [0.0, 0.25, 0.75]);
    stage.step(0.1);
    assert_at(stage.bone(puppet, "Hand"), [0.0, 0.5, 0.5]);
    assert_at(stage.bone(puppet, "Leg"), [0.0, 0.0, 1.0]);
    assert_eq!(stage.steps(15, 0.1), ["finished"]);
    assert_at(stage.bone(puppet, "Hand"), [0.0, 0.0, 1.0]);
    assert_eq!(stage.animator(puppet).playing("arms"), None);
}

#[test]
fn morph_weights_are_animated_and_otherwise_keep_the_files_own() {
    let mut stage = Stage::new();
    let puppets = ["Smile", "Up"].map(|clip| stage.puppet(Animator::new(clip)));
    stage.step(0.75);
    let weights = puppets.map(|it| Poser::default().pose(&stage.world, it, 1.0).unwrap().weights[0]);
    assert!((weights[0] - 0.75).abs() < 1e-3 && weights[1] == 0.25, "{weights:?}");
}

#[test]
fn a_clip_from_another_file_finds_its_bones_by_name() {
    let mut stage = Stage::new();
    stage.put("moves.fbx#Wave", clip(|it| glide(it, "rig2:Hand", Vec3::Z, 1.0)).encode());
    stage.put("fish.fbx#Swim", clip(|it| glide(it, "Fin", Vec3::Z, 1.0)).encode());
    let puppet = stage.puppet(Animator::new("moves.fbx#Wave"));
    stage.step(0.5);
    assert_at(stage.bone(puppet, "Hand"), [0.0, 0.0, 0.5]);
    assert_eq!(stage.errors(), "");
    stage.puppet(Animator::new("fish.fbx#Swim"));
    assert_says(stage.errors(), &["entity `puppet`", "puppet.glb", "fish.fbx#Swim", "`Fin`"]);
}

#[test]
fn a_misspelt_clip_is_told_of_once_for_a_whole_crowd() {
    let mut stage = Stage::new();
    let crowd = [(); 3].map(|()| stage.puppet(Animator::new("Slid")));
    stage.steps(3, 0.1);
    let errors = stage.errors();
    assert_says(&errors, &["entity `puppet`", "unknown clip `Slid`", "did you mean `Slide`"]);
    assert_eq!(errors.lines().count(), 1);
    assert_at(stage.bone(crowd[2], "Hand"), [0.0; 3]);
}

#[test]
fn a_clip_that_is_reloaded_or_appears_late_plays_on_from_where_it_was() {
    let mut stage = Stage::new();
    let puppets = ["Slide", "late.fbx#Wave"].map(|clip| stage.puppet(Animator::new(clip)));
    stage.step(0.5);
    for path in ["puppet.glb#Slide", "late.fbx#Wave"] {
        stage.put(path, clip(|it| glide(it, "Hand", Vec3::Z, 1.0)).encode());
    }
    stage.step(0.25);
    assert_at(stage.bone(puppets[0], "Hand"), [0.0, 0.0, 0.75]);
    assert!(stage.bone(puppets[1], "Hand").z > 0.2);
}

#[test]
fn a_restored_world_has_its_poses_at_once_and_goes_on_alike() {
    let mut stage = Stage::new();
    let puppet = stage.puppet(Animator::new("Slide"));
    stage.step(0.3);
    stage.animator(puppet).play("Climb", &fading(1.0));
    stage.step(0.3);
    let mut snapshot = Vec::new();
    stage.world.capture(&mut snapshot).unwrap();
    let then = stage.drawn_hand(puppet, 0.5);
    stage.steps(3, 0.1);
    let later = stage.drawn_hand(puppet, 0.5);

    stage.world.restore(&mut &snapshot[..], &stage.assets).unwrap();
    stage.animation.restored(&mut stage.world, &stage.assets);
    assert_eq!(stage.drawn_hand(puppet, 0.5), then);
    stage.steps(3, 0.1);
    assert_eq!(stage.drawn_hand(puppet, 0.5), later);
}
