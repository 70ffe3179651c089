//! Playing sprite sheets.

use wigeon_anim::{Flipbook, SheetFrame, SheetSlice, SheetTag, SliceKey, SpriteSheet};
use wigeon_core::Entity;
use wigeon_core::math::{Rect, Vec2, Vec4, vec2};

use crate::support::{Stage, assert_says};

/// Four frames of 10 by 20 in a row. The second lasts 0.2 s and the others 0.1 s.
fn sheet() -> SpriteSheet {
    let frame = |at: u8| SheetFrame {
        region: Rect::new(vec2(f32::from(at) * 10.0, 0.0), vec2(f32::from(at + 1) * 10.0, 20.0)),
        seconds: if at == 1 { 0.2 } else { 0.1 },
        events: if at == 0 || at == 3 { vec![format!("frame {at}")] } else { Vec::new() },
    };
    let twice = SheetTag { name: "twice".into(), frames: vec![3, 2], length: Some(4), ..SheetTag::default() };
    let bounds = Rect::new(vec2(2.0, 4.0), vec2(6.0, 14.0));
    let key = SliceKey { frame: 0, bounds, pivot: Some(vec2(1.0, 10.0)), border: Some(Vec4::ONE) };
    let slices = vec![SheetSlice { name: "pivot".into(), keys: vec![key] }];
    SpriteSheet { frames: (0..4).map(frame).collect(), tags: vec![twice], slices, ..SpriteSheet::default() }
}

fn playing(tag: &str) -> (Stage, Entity) {
    let mut stage = Stage::new();
    stage.put("duck.aseprite#sheet", sheet().encode());
    let sheet = wigeon_anim::SheetHandle::request(&stage.assets, "duck.aseprite");
    let duck = stage.world.spawn((Flipbook::new(sheet, tag),));
    stage.settle();
    (stage, duck)
}

/// The frame that shows now, and after each of `count` tenths of a second in steps of a sixtieth.
fn trace(stage: &mut Stage, duck: Entity, count: usize) -> String {
    let frame = |tenth| {
        stage.steps(if tenth == 0 { 0 } else { 6 }, 1.0 / 60.0);
        (stage.world.get::<Flipbook>(duck).unwrap().shown().unwrap().region.min.x / 10.0).to_string()
    };
    (0..=count).map(frame).collect()
}

#[test]
fn with_no_tag_every_frame_shows_for_its_own_time_and_loops() {
    let (mut stage, duck) = playing("");
    assert_eq!(trace(&mut stage, duck, 11), "011230112301");
}

#[test]
fn a_tag_with_repeats_finishes_once_and_can_be_played_again() {
    let (mut stage, duck) = playing("twice");
    assert_eq!(stage.steps(60, 1.0 / 60.0), ["frame 3", "frame 3", "finished"]);
    stage.world.get_mut::<Flipbook>(duck).unwrap().play("twice");
    stage.settle();
    assert_eq!(trace(&mut stage, duck, 5), "323222");
}

#[test]
fn one_long_step_passes_the_events_of_every_frame_in_it() {
    let (mut stage, _) = playing("");
    assert_eq!(stage.step(1.05), ["frame 0", "frame 3", "frame 0", "frame 3", "frame 0"]);
    assert!(stage.step(1e30).len() < 5000);
}

#[test]
fn writing_the_frame_jumps_and_writing_the_tag_starts_it() {
    let (mut stage, duck) = playing("");
    stage.world.get_mut::<Flipbook>(duck).unwrap().frame = 2;
    assert_eq!(trace(&mut stage, duck, 1), "23");
    stage.world.get_mut::<Flipbook>(duck).unwrap().tag = "twice".into();
    stage.settle();
    assert_eq!(trace(&mut stage, duck, 1), "32");
    stage.world.get_mut::<Flipbook>(duck).unwrap().tag = "twise".into();
    stage.step(0.1);
    assert_says(stage.errors(), &["sheet `duck.aseprite`", "did you mean `twice`"]);
}

#[test]
fn a_slice_gives_the_pivot_of_a_whole_frame_or_is_shown_alone() {
    let (mut stage, duck) = playing("twice");
    let shown = |stage: &Stage| {
        let frame = stage.world.get::<Flipbook>(duck).unwrap().shown().unwrap();
        (frame.region.min, frame.pivot.unwrap(), frame.border)
    };
    assert!(shown(&stage).1.abs_diff_eq(Vec2::splat(0.3), 1e-6) && shown(&stage).2.is_none());
    stage.world.get_mut::<Flipbook>(duck).unwrap().slice = "pivot".into();
    stage.settle();
    assert_eq!(shown(&stage), (vec2(32.0, 4.0), vec2(0.25, 0.0), Some(Vec4::ONE)));
}

#[test]
fn a_cooked_sheet_that_is_cut_short_or_names_no_frame_is_refused() {
    let cooked = sheet().encode();
    assert_eq!(cooked.decode::<SpriteSheet>().unwrap(), sheet());
    for at in 0..cooked.bytes.len() {
        let cut = wigeon_assets::Cooked::new::<SpriteSheet>(cooked.bytes[..at].to_vec());
        assert!(cut.decode::<SpriteSheet>().is_err());
    }
    let fewer = SpriteSheet { frames: sheet().frames[..2].into(), ..sheet() };
    assert!(fewer.encode().decode::<SpriteSheet>().is_err());
}
