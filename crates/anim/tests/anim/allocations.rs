//! What must not allocate.

use wigeon_anim::{Animator, Attachment, Poser, RootMotion, animated_models};

use crate::counting::allocations_in;
use crate::support::{Stage, fading};

#[test]
fn stepping_and_posing_a_crowd_allocates_nothing() {
    let (mut stage, mut poser) = (Stage::new(), Poser::default());
    stage.put_machine(
        r#"{ "parameters": { "speed": 0.5 }, "transitions": [{ "to": "Move", "when": "speed > 9" }], "states": {
            "Move": { "blend": "speed", "clips": [{ "clip": "Walk" }, { "clip": "Veer", "at": 1 }] } } }"#,
    );
    let machine = stage.assets.load("puppet.states.json").unwrap();
    let driven =
        stage.puppet(Animator { machine, root_motion: RootMotion::MoveAndTurn, ..Animator::default() });
    let changing = stage.puppet(Animator::new("Walk"));
    stage.animator(changing).play("Climb", &fading(100.0));
    let sword = stage.world.spawn((Attachment::new("Hand"),));
    stage.world.set_parent(sword, Some(driven)).unwrap();

    let mut frames = |count| {
        for _ in 0..count {
            stage.animator(driven).set("speed", 0.7_f32);
            stage.step(0.1);
            for (_, _, animator) in animated_models(&stage.world) {
                assert!(poser.pose_of(animator, 0.5).is_some());
                animator.stride();
            }
        }
    };
    frames(2);
    assert_eq!(allocations_in(|| frames(30)), 0);
}
