use wigeon_audio::{AudioListener, AudioSource, AudioSpace};
use wigeon_core::math::{Quat, Vec2, Vec3};
use wigeon_scene::Transform;

use crate::stage::{RATE, Stage, assert_near, steepest, wav};

fn at(position: Vec3) -> Transform {
    Transform { position, ..Default::default() }
}

fn heard(space: AudioSpace, source: [f32; 3], listener: Transform) -> Vec2 {
    let mut stage = Stage::new("");
    stage.world.spawn((listener, AudioListener::default()));
    stage.world.spawn((at(source.into()), AudioSource { space, ..stage.drone(0.5) }));
    stage.settled()
}

#[test]
fn a_source_on_the_left_is_louder_on_the_left() {
    for space in [AudioSpace::Flat, AudioSpace::Solid] {
        let [left, right] = [-4.0, 4.0].map(|x| heard(space, [x, 0.0, 0.0], Transform::default()));
        assert!(left.x > 2.0 * left.y, "{left}");
        assert_eq!(right, Vec2::new(left.y, left.x));
    }
    assert_eq!(heard(AudioSpace::Everywhere, [-400.0, 0.0, 0.0], Transform::default()), Vec2::splat(0.5));
}

#[test]
fn sides_are_the_listeners_own() {
    let facing_left =
        Transform { rotation: Quat::from_rotation_y(90_f32.to_radians()), ..at(Vec3::X * 10.0) };
    let ears = heard(AudioSpace::Solid, [10.0, 0.0, -4.0], facing_left);
    assert!(ears.y > 2.0 * ears.x, "{ears}");
}

#[test]
fn distance_fades_a_source_to_nothing_and_2d_ignores_depth() {
    let levels = [0.0, 5.0, 10.0, 40.0, 50.0, 900.0]
        .map(|z| heard(AudioSpace::Solid, [0.0, 0.0, -z], Transform::default()).x);
    levels
        .into_iter()
        .zip([0.5, 0.5, 0.222, 0.014, 0.0, 0.0])
        .for_each(|(found, expected)| assert_near(found, expected));
    assert_near(heard(AudioSpace::Flat, [0.0; 3], at(Vec3::Z * 900.0)).x, 0.5);
}

#[test]
fn a_stereo_sound_with_a_place_loses_neither_channel() {
    let mut stage = Stage::new("");
    stage.audio.play_at(stage.assets.add(wav(RATE, 1.0, |_| [0.0, 0.5])), Vec3::NEG_X * 4.0);
    assert_near(stage.settled().x, 0.25);
}

#[test]
fn a_sound_follows_its_entity_smoothly_and_outlives_it_unless_it_loops() {
    let mut stage = Stage::new("");
    let duck = stage.world.spawn((at(Vec3::X * -3.0),));
    let quack = stage.audio.play_from(stage.flat(0.5, 2.0), duck);
    let hum = stage.audio.play_from(stage.drone(0.0), duck);
    let mut frames = Vec::new();
    for _ in 0..30 {
        frames.extend(stage.run(1));
        stage.world.get_mut::<Transform>(duck).unwrap().position.x += 0.2;
    }
    assert!(frames[0].x > frames[0].y && steepest(&frames) < 1e-3);
    stage.world.despawn(duck);
    let ears = stage.settled();
    assert!(ears.y > ears.x && stage.audio.voice(quack).is_some() && stage.audio.voice(hum).is_none());
}
