//! What changes cost, counted and not timed.

use wigeon_core::input::InputEvent::{Pointer, Wheel};
use wigeon_core::input::Key;
use wigeon_core::math::Vec2;

use crate::support::*;

/// The reads, shapings, layouts and paints that `act` takes.
fn cost(game: &mut Game, act: impl FnOnce(&mut Game)) -> [u64; 4] {
    let before = game.ui.stats();
    act(game);
    game.wait(1);
    let after = game.ui.stats();
    [
        after.reads - before.reads,
        after.shapings - before.shapings,
        after.layouts - before.layouts,
        after.paints - before.paints,
    ]
}

#[test]
fn two_thousand_widgets_cost_only_what_changes() {
    let list = rows("list", 2000, "Button: { text: 'Row #' }");
    let mut game = Game::new(&format!(
        "menu Menu: {{}}\n score<menu Label: {{ text: '100' }}\n bar<menu ProgressBar: {{}}\n list<menu ScrollList: {{}}\n{list}"
    ));
    game.step([Pointer(game.rect("row3").center())]);
    game.wait(10);
    assert_eq!(game.ui.stats().shapings, 2001);

    let revision = game.ui.drawings().revision;
    assert_eq!(cost(&mut game, |game| game.wait(30)), [0; 4]);
    assert_eq!(cost(&mut game, |game| game.add("bullet")), [0; 4]);
    assert_eq!(game.ui.drawings().revision, revision);

    assert_eq!(cost(&mut game, |game| game.set("score", "Label: { text: '250' }")), [1, 1, 0, 1]);
    assert_eq!(cost(&mut game, |game| game.set("bar", "ProgressBar: { value: 0.5 }")), [1, 0, 0, 1]);
    assert_eq!(cost(&mut game, |game| game.set("score", "Label: { text: '1250' }")), [1, 1, 1, 1]);
    assert_eq!(cost(&mut game, |game| game.add("toast Label: { text: '+1' }")), [1, 1, 1, 1]);
    let [_, shapings, layouts, paints] = cost(&mut game, |game| {
        game.press(&[Key::Down]);
        game.step([Wheel(Vec2::NEG_Y)]);
    });
    assert!((shapings, layouts) == (0, 0) && paints < 40, "{shapings} {layouts} {paints}");
    assert_eq!(cost(&mut game, |game| game.resize(1920.0, 1080.0, 1.0))[1], 0);
}
