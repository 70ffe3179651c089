//! Events come once in each pass, however time is cut into steps.

use wigeon_anim::Animator;
use wigeon_core::math::Rng;

use crate::support::{Stage, clip};

fn told(animator: Animator, steps: usize, seconds: f32) -> Vec<String> {
    let mut stage = Stage::new();
    stage.puppet(animator);
    stage.steps(steps, seconds)
}

#[test]
fn events_on_the_first_and_last_instant_come_once_a_pass_at_any_rate() {
    let mut rng = Rng::new(5);
    for steps in [1, 2, 13, 26, 195].into_iter().chain((0..6).map(|_| 1 + rng.below(100))) {
        for (speed, pass) in [(1.0, ["first", "middle", "last"]), (-1.0, ["last", "middle", "first"])] {
            let found = told(Animator { speed, ..Animator::new("Slide") }, steps, 3.25 / steps as f32);
            assert_eq!(found, pass.repeat(4)[..10], "in {steps} steps");
        }
    }
}

#[test]
fn a_step_that_lands_on_the_end_does_not_begin_the_next_pass() {
    assert_eq!(told(Animator::new("Slide"), 4, 0.5), ["first", "middle", "last"].repeat(2));
}

#[test]
fn a_single_pass_finishes_once() {
    let once = Animator { looping: false, ..Animator::new("Slide") };
    assert_eq!(told(once.clone(), 20, 0.3), ["first", "middle", "last", "finished"]);
    assert_eq!(told(once, 2, 50.0), ["first", "middle", "last", "finished"]);
}

#[test]
fn a_pause_holds_events_back_and_a_jump_passes_none() {
    let mut stage = Stage::new();
    let puppet = stage.puppet(Animator::new("Slide"));
    assert!(stage.steps(3, 0.0).is_empty());
    assert_eq!(stage.step(0.1), ["first"]);
    stage.animator(puppet).time = 0.7;
    assert!(stage.step(0.1).is_empty());
}

#[test]
fn a_clip_with_no_length_and_a_wild_speed_both_end() {
    let mut stage = Stage::new();
    stage.put("pose.glb#Pose", clip(|it| it.event(0.0, "posed")).encode());
    stage.puppet(Animator::new("pose.glb#Pose"));
    assert_eq!(stage.steps(5, 0.1), ["posed"]);
    assert!((3..1000).contains(&told(Animator { speed: 1e30, ..Animator::new("Slide") }, 1, 0.1).len()));
}
