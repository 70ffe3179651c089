use wigeon_core::input::{InputEvent, MAX_PLAYERS};
use wigeon_platform::Seats;

#[test]
fn a_replugged_gamepad_gets_its_player_back_and_nobody_moves_up() {
    let mut seats = Seats::default();
    for pad in ['a', 'b', 'c'] {
        seats.connect(pad, "pad");
    }
    assert_eq!(seats.connect('b', "pad"), None);
    assert_eq!(seats.disconnect(&'a'), Some(InputEvent::PadDisconnected { player: 0 }));
    seats.disconnect(&'b');
    assert_eq!((seats.player(&'c'), seats.gamepad(0)), (Some(2), None));

    assert_eq!(seats.connect('b', "back"), Some(InputEvent::PadConnected { player: 1, name: "back".into() }));
    seats.connect('d', "spare");
    seats.connect('a', "charged");
    assert_eq!((seats.player(&'d'), seats.player(&'a')), (Some(0), Some(3)));
}

#[test]
fn a_gamepad_too_many_is_left_out() {
    let mut seats = Seats::default();
    assert_eq!((0..20).filter_map(|pad| seats.connect(pad, "pad")).count(), usize::from(MAX_PLAYERS));
    assert_eq!(seats.disconnect(&19), None);
}
