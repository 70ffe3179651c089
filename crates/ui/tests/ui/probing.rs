//! Finding widgets by name, as play tests do.

use wigeon_core::input::InputEvent::{Pointer, Wheel};
use wigeon_ui::{Aim, Happening};

use crate::support::*;

fn aim(game: &Game, name: &str) -> Result<Aim, String> {
    game.ui
        .find(&game.world, name)
        .and_then(|widget| game.ui.aim(&game.world, widget))
        .map_err(|error| error.to_string())
}

#[test]
fn each_reason_that_a_widget_cannot_be_clicked_is_given() {
    let mut game = Game::new(
        "pause Button: {}\n closed Menu: {}\n quit<closed Button: {}\n menu Menu: {}\n resume<menu Button: { disabled: true }
         left<menu Layout: {}\n buy<left Button: {}\n right<menu Layout: {}\n buy<right Button: {}
         far<menu Button: {}, Layout: { offset: [5000, 0] }\n duck",
    );
    game.show("closed", false);
    for (name, reason) in [
        ("resme", "did you mean `resume`"),
        ("quit", "hidden, since `closed` is not enabled"),
        ("resume", "`resume` is disabled"),
        ("pause", "covered by `menu`"),
        ("buy", "2 widgets are called"),
        ("far", "outside the window"),
        ("duck", "not a widget"),
    ] {
        assert!(aim(&game, name).unwrap_err().contains(reason), "{:?}", aim(&game, name));
    }
    assert_eq!(aim(&game, "menu/right/buy"), Ok(Aim::At(game.rect("right").center())));
}

#[test]
fn a_row_in_a_list_in_a_list_is_reached_by_the_wheel() {
    let mut game = Game::new(&format!(
        "outer ScrollList: {{}}, Layout: {{ height: 300, width: 300 }}\n gap<outer Layout: {{ height: 900 }}
         inner<outer ScrollList: {{}}, Layout: {{ height: 200 }}\n{}",
        rows("inner", 30, "Button: {}")
    ));
    for _ in 0..3 {
        match aim(&game, "row25").unwrap() {
            Aim::Scroll { at, notches } => game.step([Pointer(at), Wheel(notches)]),
            Aim::At(at) => game.click_at(at),
        }
    }
    assert_eq!(game.heard(), [event("row25", Happening::Click)]);
}
