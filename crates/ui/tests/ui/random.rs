//! A tree that has followed many changes must be the one that a snapshot would rebuild.

use wigeon_core::input::{InputEvent, Key};
use wigeon_core::math::{Rng, Vec2};
use wigeon_ui::Ui;

use crate::support::Game;

const WIDGETS: [&str; 13] = [
    "Menu: {}",
    "Menu: { modal: false }",
    "Panel: {}",
    "ScrollList: {}, Layout: { max_height: 150 }",
    "Layout: { direction: 'row' }",
    "Layout: { width: 180 }",
    "Label: { text: 'Some words that may have to wrap' }",
    "Label: { text: 'A' }, Layout: { grow: 1 }",
    "Button: { text: 'Go' }",
    "Slider: { text: 'Level' }",
    "TextField: {}",
    "Dropdown: { options: ['a', 'b'] }",
    "Toggle: {}, Layout: { anchor: 'right' }",
];
const KEYS: [Key; 9] = [
    Key::Down,
    Key::Up,
    Key::Left,
    Key::Tab,
    Key::Enter,
    Key::Escape,
    Key::PadSouth,
    Key::Backspace,
    Key::PadWest,
];

fn meddle(game: &mut Game, rng: &mut Rng, count: &mut usize) {
    let mut below = |limit: usize| rng.next_u32() as usize % limit;
    let [one, other] = [0; 2].map(|_| format!("n{}", below(*count)));
    let (entity, target, widget) = (game.entity(&one), game.entity(&other), WIDGETS[below(WIDGETS.len())]);
    let place = game.ui.rect(entity).map_or(Vec2::ZERO, |rect| rect.center());
    match below(12) {
        0..=2 => {
            game.add(&format!("n{count}<{one} {widget}"));
            *count += 1;
        }
        3 => game.set(&one, widget),
        4 => game.world.set_enabled(entity, below(3) > 0),
        // It is refused if it would make a ring.
        5 => _ = game.world.set_parent(entity, Some(target).filter(|_| below(4) > 0)),
        6 => game.drag(place, place + Vec2::Y * below(3) as f32 * 10.0),
        7 => game.step([InputEvent::Pointer(place), InputEvent::Wheel(Vec2::NEG_Y)]),
        8 => game.step([
            InputEvent::Text("é ".into()),
            InputEvent::Compose { text: "ab".repeat(below(2)), caret: 9 },
        ]),
        9 => game.resize(400.0 + below(900) as f32, 720.0, 1.0),
        _ => game.press(&[KEYS[below(KEYS.len())]]),
    }
    game.wait(1);
}

#[test]
fn after_any_changes_and_input_a_fresh_layout_is_the_same() {
    for seed in 0..12 {
        let (mut game, mut rng, mut count) = (Game::new("n0 Menu: {}"), Rng::new(seed), 1);
        for round in 0..80 {
            meddle(&mut game, &mut rng, &mut count);
            let mut fresh = Ui::default();
            fresh.restore(game.ui.state().clone(), &game.world, &game.assets, &game.locale);
            for entity in game.world.depth_first() {
                assert_eq!(
                    game.ui.rect(entity),
                    fresh.rect(entity),
                    "{:?}, seed {seed}, round {round}",
                    game.world.name(entity)
                );
            }
        }
    }
}
