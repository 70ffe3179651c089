//! Going to another scene while the game plays on.

use std::cell::RefCell;
use std::rc::Rc;

use wigeon::assets::Memory;
use wigeon::assets::kinds::{TextureDesc, TextureFormat};
use wigeon::prelude::*;
use wigeon::{Backend, Stats};
use wigeon_render::Renderer;

use crate::support::{Dictated, app_with, cook_scenes, frame};

/// Each of the level's textures takes a whole frame's upload budget.
const TEXTURES: usize = 8;

fn game(start: &str) -> App {
    let content = Memory::new("the game");
    let desc = TextureDesc { format: TextureFormat::Bc7, ..TextureDesc::new([2048, 1024].into()) };
    let texture = Texture::new(desc, vec![0; Renderer::DEFAULT_UPLOAD_BUDGET]).unwrap().encode();
    let sprites = (0..TEXTURES).map(|number| {
        content.insert(format!("{number}.png").parse().unwrap(), texture.clone());
        format!(r#"{{ "id": "s{number}", "components": {{ "Sprite": {{ "texture": "{number}.png" }} }} }}"#)
    });
    let level = sprites.collect::<Vec<_>>().join(",");
    let mut app = app_with(&content, Backend::Null);
    let scenes =
        [("menu", r#"{ "id": "a" }"#), ("wait", r#"{ "id": "a" }, { "id": "b" }"#), ("level", &level)];
    cook_scenes(&app, &content, &scenes);
    app.options.scene = Some(start.into());
    app
}

/// The entities and the progress that each step saw until a few after the loading ended.
fn play(mut app: App, leave: fn(&mut Tick)) -> (Vec<(usize, Option<f32>)>, Stats) {
    let seen = Rc::new(RefCell::new(Vec::new()));
    let steps = seen.clone();
    app.on_step(move |tick| {
        let mut steps = steps.borrow_mut();
        if steps.is_empty() {
            leave(tick);
        }
        steps.push((tick.world.len(), tick.loading()));
        if steps.iter().rev().take_while(|(_, progress)| progress.is_none()).count() == 3 {
            tick.quit();
        }
    });
    // Enough for the loading thread to get its turn on any machine.
    let frames = Dictated(vec![frame(1000.0 / 60.0); 200_000]);
    let finished = app.play_on(Box::new(frames), false).unwrap();
    (seen.take(), finished.stats)
}

#[test]
fn a_scene_plays_on_until_the_next_one_is_on_the_gpu() {
    let (steps, stats) = play(game("menu"), |tick| tick.change_scene("level"));
    let (during, after) = steps.split_at(steps.len() - 3);
    assert!(during.len() >= TEXTURES && during.iter().all(|(entities, _)| *entities == 1), "{steps:?}");
    assert!(during.is_sorted() && during.last().unwrap().1 > Some(0.5), "{steps:?}");
    assert_eq!(after, [(TEXTURES, None); 3]);
    assert!(stats.texture_bytes >= TEXTURES * Renderer::DEFAULT_UPLOAD_BUDGET);
}

#[test]
fn a_loading_screen_stands_between_two_scenes() {
    let (mut steps, _) = play(game("menu"), |tick| tick.change_scene_behind("level", "wait", 0.0));
    steps.dedup_by_key(|(entities, _)| *entities);
    assert_eq!(steps.iter().map(|(entities, _)| *entities).collect::<Vec<_>>(), [1, 2, TEXTURES]);
}

#[test]
fn a_loading_screen_stays_for_the_time_that_is_asked_and_its_bar_fills_meanwhile() {
    let (steps, _) = play(game("menu"), |tick| tick.change_scene_behind("menu", "wait", 0.5));
    let shown: Vec<_> = steps.iter().filter(|(entities, _)| *entities == 2).collect();
    assert!((30..=31).contains(&shown.len()), "{steps:?}");
    assert!(shown[15].1.is_some_and(|progress| (progress - 0.5).abs() < 0.05), "{steps:?}");
}

#[test]
fn a_scene_that_was_left_takes_no_memory() {
    let (_, never_there) = play(game("menu"), |_| {});
    let (_, left) = play(game("level"), |tick| tick.change_scene("menu"));
    assert_eq!((left.assets, left.texture_bytes), (never_there.assets, never_there.texture_bytes));
}
