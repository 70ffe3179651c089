//! Clips on the fields of components.

use wigeon_anim::Animator;
use wigeon_core::data::parse_json;
use wigeon_core::math::Vec3;
use wigeon_core::{Color, Entity, Reflect};
use wigeon_model::FieldTrack;
use wigeon_scene::Transform;

use crate::support::{Stage, assert_at, assert_says, clip, fading};

#[derive(Clone, Debug, Default, Reflect)]
struct Lamp {
    color: Color,
    power: f32,
    bulbs: u32,
    label: String,
}

/// Each track is its own JSON without the braces, and its keys, a second apart.
fn put_clip(stage: &Stage, path: &str, tracks: &[(&str, &[&str])]) {
    let track = |&(head, values): &(&str, &[&str])| -> FieldTrack {
        let keys = values
            .iter()
            .enumerate()
            .map(|(time, value)| format!(r#"{{ "time": {time}, "value": {value} }}"#));
        let json = format!(r#"{{ {head}, "keys": [{}] }}"#, keys.collect::<Vec<_>>().join(","));
        parse_json(json.as_bytes()).unwrap().read().unwrap()
    };
    stage.put(path, clip(|it| tracks.iter().try_for_each(|each| it.field(track(each)))).encode());
}

fn lamp(tracks: &[(&str, &[&str])]) -> (Stage, Entity) {
    let mut stage = Stage::new();
    stage.world.register::<Lamp>();
    put_clip(&stage, "lamp.anim.json", tracks);
    let animator = Animator { looping: false, ..Animator::new("lamp.anim.json") };
    let lamp = stage.world.spawn((Lamp::default(), animator));
    (stage, lamp)
}

#[test]
fn numbers_colours_and_rotations_glide_and_other_values_step() {
    let (mut stage, lamp) = lamp(&[
        (r#""field": "Lamp.color""#, &[r##""#000000""##, "[1, 1, 1, 0]"]),
        (r#""field": "Lamp.bulbs""#, &["0", "8"]),
        (r#""field": "Lamp.label""#, &[r#""off""#, r#""on""#]),
        (r#""field": "Lamp.power", "curve": "step""#, &["3", "9"]),
        (r#""field": "Transform.position.y""#, &["2", "6"]),
        (r#""field": "Transform.rotation""#, &["[0, 0, 0]", "[0, 0, 360]"]),
    ]);
    stage.settle();
    assert_at(stage.world.pose(lamp).unwrap().translation(), [0.0, 2.0, 0.0]);
    stage.steps(2, 0.125);
    let found = stage.world.get::<Lamp>(lamp).unwrap();
    assert_eq!((found.color, found.bulbs, found.power), (Color::linear(0.25, 0.25, 0.25, 0.75), 2, 3.0));
    assert_eq!(found.label, "off");
    assert_at(stage.world.pose(lamp).unwrap().transform_point(Vec3::X), [0.0, 4.0, 0.0]);
    stage.steps(6, 0.125);
    assert_eq!(stage.world.get::<Lamp>(lamp).unwrap().label, "on");
}

#[test]
fn a_cubic_track_is_smooth_through_its_keys_and_never_overshoots() {
    let (mut stage, lamp) =
        lamp(&[(r#""field": "Lamp.power", "curve": "cubic""#, &["0", "1", "2", "2", "0"])]);
    let power = |_| {
        stage.step(0.0625);
        stage.world.get::<Lamp>(lamp).unwrap().power
    };
    let powers: Vec<f32> = (0..64).map(power).collect();
    assert!(powers.iter().all(|power| (0.0..=2.0).contains(power)));
    assert_eq!((powers[15], powers[39]), (1.0, 2.0));
    assert!(powers.array_windows().all(|[a, b, c]| (a - 2.0 * b + c).abs() < 0.05));
}

#[test]
fn a_track_finds_a_descendant_and_a_finished_clip_lets_go() {
    let (mut stage, lamp) = lamp(&[(r#""entity": "shade", "field": "Transform.position.x""#, &["0", "1"])]);
    let [arm, shade] = [(); 2].map(|()| stage.world.spawn(()));
    stage.world.set_name(shade, "shade");
    stage.world.set_parent(arm, Some(lamp)).and(stage.world.set_parent(shade, Some(arm))).unwrap();
    stage.steps(3, 0.5);
    stage.world.get_mut::<Transform>(shade).unwrap().position.x += 5.0;
    stage.step(0.5);
    assert_at(stage.world.pose(shade).unwrap().translation(), [6.0, 0.0, 0.0]);
}

#[test]
fn clips_on_fields_fade_into_one_another() {
    let (mut stage, lamp) = lamp(&[(r#""field": "Lamp.power""#, &["4"])]);
    put_clip(&stage, "bright.anim.json", &[(r#""field": "Lamp.power""#, &["8"])]);
    stage.step(0.25);
    stage.animator(lamp).play("bright.anim.json", &fading(1.0));
    for wanted in [5.0, 6.0, 7.0, 8.0, 8.0] {
        stage.step(0.25);
        assert_eq!(stage.world.get::<Lamp>(lamp).unwrap().power, wanted);
    }
}

#[test]
fn a_track_that_leads_nowhere_is_reported_once() {
    let (mut stage, _) = lamp(&[
        (r#""entity": "shade", "field": "Lamp.power""#, &["0", "1"]),
        (r#""field": "CameraShake.amount""#, &["0", "1"]),
        (r#""field": "Lamp.power""#, &[r#""much""#]),
    ]);
    stage.steps(3, 0.1);
    let errors = stage.errors();
    assert_says(
        &errors,
        &["clip `lamp.anim.json`", "descendant `shade`", "no `CameraShake`", "keys[0].value"],
    );
    assert_eq!(errors.lines().count(), 3);
}
