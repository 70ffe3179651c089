use wigeon_core::input::InputEvent::{self, Down, FocusLost, Up};
use wigeon_core::input::{Bindings, Input, Key, Stick};
use wigeon_core::math::{Rng, Vec2};
use wigeon_core::reflect::{NoLinks, from_value, read_state, to_value, write_state};

fn input() -> Input {
    let mut bindings = Bindings { dead_zone: 0.2, ..Default::default() };
    bindings.bind("jump", [Key::Space, Key::PadSouth]);
    bindings.bind("fire", [Key::RightTrigger, Key::WheelUp]);
    bindings.bind_axis("move", [Key::A, Key::D, Key::S, Key::W]);
    bindings.bind_axis("move", Stick::Left.keys());
    Input::new(bindings)
}

fn stick(player: u8, x: f32, y: f32) -> InputEvent {
    InputEvent::PadStick { player, stick: Stick::Left, position: Vec2::new(x, y) }
}

fn pad(player: u8, key: Key, value: f32) -> InputEvent {
    InputEvent::PadButton { player, key, value }
}

fn edges(input: &Input, action: &str) -> [bool; 3] {
    [input.pressed(action), input.held(action), input.released(action)]
}

#[test]
fn a_press_is_seen_by_one_step_and_held_until_released() {
    let mut input = input();
    input.advance([Down(Key::Space)]);
    assert_eq!(edges(&input, "jump"), [true, true, false]);
    assert_eq!(input.any_pressed(), Some(Key::Space));
    input.advance([InputEvent::Repeat(Key::Space), Down(Key::Space)]);
    assert_eq!(edges(&input, "jump"), [false, true, false]);
    input.advance([Up(Key::Space)]);
    assert_eq!(edges(&input, "jump"), [false, false, true]);
    input.advance([Up(Key::Space)]);
    assert_eq!(edges(&input, "jump"), [false, false, false]);
    input.advance([Down(Key::Space), Up(Key::Space)]);
    assert_eq!(edges(&input, "jump"), [true, false, true]);
}

#[test]
fn no_press_is_lost_or_doubled_however_events_fall_into_steps() {
    for seed in 0..50 {
        let (mut rng, mut input) = (Rng::new(seed), input());
        let mut events = [Down(Key::Space), Up(Key::Space)].into_iter().cycle().take(200).peekable();
        let mut presses = 0;
        while events.peek().is_some() {
            input.advance(events.by_ref().take(rng.below(6)));
            presses += input.anyone().button("jump").unwrap().presses;
        }
        assert_eq!(presses, 100, "seed {seed}");
    }
}

#[test]
fn an_action_is_released_with_the_last_of_its_keys() {
    let mut input = input();
    input.advance([Down(Key::Space), Down(Key::PadSouth)]);
    input.advance([Up(Key::Space)]);
    assert_eq!(edges(&input, "jump"), [false, true, false]);
    input.advance([Up(Key::PadSouth)]);
    assert_eq!(edges(&input, "jump"), [false, false, true]);
}

#[test]
fn losing_focus_releases_everything() {
    let mut input = input();
    let composing = InputEvent::Compose { text: "にほ".into(), caret: 4 };
    input.advance([Down(Key::Space), Down(Key::MouseLeft), stick(1, 1.0, 0.0), composing]);
    assert_eq!(input.composing(), Some(("にほ", 3)));
    input.advance([FocusLost]);
    assert!(input.released("jump") && input.released(Key::MouseLeft) && !input.focused());
    assert!(Key::ALL.iter().all(|&key| !input.held(key)));
    assert_eq!((input.axis("move"), input.composing()), (Vec2::ZERO, None));
}

#[test]
fn diagonals_are_no_faster_and_opposites_cancel() {
    let mut input = input();
    input.advance([Down(Key::Up), Down(Key::W), Down(Key::D)]);
    assert!(input.arrows().abs_diff_eq(Vec2::ONE.normalize(), 1e-6));
    assert_eq!(input.axis("move"), input.arrows());
    input.advance([Down(Key::A)]);
    assert_eq!(input.axis("move"), Vec2::Y);
}

#[test]
fn the_dead_zone_is_round_and_the_stick_starts_from_zero_at_its_edge() {
    let mut input = input();
    for (tilt, expected) in
        [([0.1, -0.15], [0.0, 0.0]), ([0.0, -0.6], [0.0, -0.5]), ([0.36, 0.48], [0.3, 0.4])]
    {
        input.advance([stick(0, tilt[0], tilt[1])]);
        assert!(input.axis("move").abs_diff_eq(expected.into(), 1e-6), "{}", input.axis("move"));
    }
    input.advance([stick(0, 1.0, 1.0)]);
    assert!((input.axis("move").length() - 1.0).abs() < 1e-6);
}

#[test]
fn a_trigger_that_trembles_at_the_threshold_presses_once() {
    let mut input = input();
    input.advance([0.3, 0.51, 0.48, 0.52, 0.45].map(|value| pad(0, Key::RightTrigger, value)));
    let fire = input.anyone().button("fire").unwrap();
    assert_eq!((fire.presses, fire.held, fire.strength), (1, true, 0.45));
}

#[test]
fn players_are_apart_and_unplugging_releases_only_that_gamepad() {
    let mut input = input();
    let plug = |player| InputEvent::PadConnected { player, name: format!("pad {player}") };
    input.advance([plug(1), plug(0), Down(Key::A), pad(0, Key::PadSouth, 1.0), stick(1, 1.0, 0.0)]);
    assert_eq!(input.gamepads().collect::<Vec<_>>(), [(0, "pad 0"), (1, "pad 1")]);
    assert!(input.player(0).pressed("jump") && !input.player(1).pressed("jump"));

    input.advance([InputEvent::PadDisconnected { player: 0 }]);
    assert!(input.released("jump"));
    assert_eq!([0, 1, 2].map(|player| input.player(player).axis("move").x), [-1.0, 1.0, 0.0]);
    assert_eq!(input.gamepads().count(), 1);
}

#[test]
fn text_and_motion_last_one_step_and_a_touchpad_adds_up_to_notches() {
    let mut input = input();
    let (text, scroll) = (|text: &str| InputEvent::Text(text.into()), InputEvent::Wheel(Vec2::Y * 0.75));
    input.advance([
        text("é"),
        text("池"),
        InputEvent::MouseMotion(Vec2::X),
        InputEvent::Pointer(Vec2::ONE),
        scroll.clone(),
    ]);
    assert_eq!((input.text(), input.mouse_motion(), input.pressed("fire")), ("é池", Vec2::X, false));
    input.advance([scroll]);
    assert_eq!((input.text(), input.mouse_motion(), input.pointer()), ("", Vec2::ZERO, Vec2::ONE));
    assert_eq!((input.wheel().y, edges(&input, "fire")), (0.75, [true, false, true]));
}

#[test]
fn a_test_can_press_an_action_or_a_direction_by_name() {
    let mut input = input();
    let act = |name: &str, strength| InputEvent::Action { player: 0, name: name.into(), strength };
    input.advance([act("jump", 1.0), act("move.left", 0.25)]);
    assert!(input.pressed("jump") && !input.pressed(Key::Space));
    assert_eq!(input.axis("move"), Vec2::new(-0.25, 0.0));
    input.advance([act("jump", 0.0)]);
    assert_eq!(edges(&input, "jump"), [false, false, true]);
}

#[test]
fn a_rebind_takes_effect_in_its_step_and_leaves_nothing_stuck() {
    let mut input = input();
    input.advance([Down(Key::Space)]);
    input.advance([InputEvent::Rebind { action: "jump".into(), keys: vec![Key::W] }]);
    assert!(!input.held("jump"));
    input.advance([Down(Key::W)]);
    assert!(input.pressed("jump"));
    let clash: Vec<_> = input.bindings().actions_using(Key::W).map(|action| &action.name).collect();
    assert_eq!(clash, ["jump", "move.up"]);
}

#[test]
fn a_misspelt_name_reads_as_untouched_and_its_error_suggests_the_right_one() {
    let input = input();
    assert!(!input.pressed("jmup") && input.axis("mvoe") == Vec2::ZERO);
    assert_eq!(input.anyone().button("jmup").unwrap_err().fix(), Some("did you mean `jump`?"));
    assert_eq!(input.anyone().try_axis("mvoe").unwrap_err().fix(), Some("did you mean `move`?"));
    assert!(input.anyone().try_axis("steer").unwrap_err().to_string().contains("[input.axes]"));
}

fn random_event(rng: &mut Rng, numbers: &[f32]) -> InputEvent {
    let key = *rng.pick(&[Key::Space, Key::A, Key::PadSouth, Key::RightTrigger]).unwrap();
    let (x, y, player) = (*rng.pick(numbers).unwrap(), *rng.pick(numbers).unwrap(), rng.below(10) as u8);
    let vector = Vec2::new(x, y);
    let events = [
        Down(key),
        Up(key),
        FocusLost,
        stick(player, x, y),
        pad(player, key, x),
        InputEvent::Wheel(vector),
        InputEvent::Pointer(vector),
        InputEvent::Resized { size: vector, scale: x },
        InputEvent::Text("a\"é".into()),
        InputEvent::PadDisconnected { player },
        InputEvent::Action { player, name: "move.up".into(), strength: x },
        InputEvent::Rebind { action: "jump".into(), keys: vec![key] },
    ];
    rng.pick(&events).unwrap().clone()
}

#[test]
fn written_events_replay_from_a_written_snapshot_to_the_same_state() {
    let (mut rng, mut live) = (Rng::new(5), input());
    for _ in 0..500 {
        let (mut snapshot, mut restored) = (Vec::new(), Input::default());
        write_state(&live, &mut snapshot);
        read_state(&mut restored, &mut &snapshot[..], None).unwrap();

        let batch: Vec<_> =
            (0..rng.below(5)).map(|_| random_event(&mut rng, &[0.0, 0.1, -0.7, 0.45, 1.0])).collect();
        restored.advance(from_value::<Vec<InputEvent>>(&to_value(&batch, &NoLinks), &NoLinks).unwrap());
        live.advance(batch);
        assert_eq!(restored, live);
    }
}

#[test]
fn wild_numbers_never_reach_the_game() {
    let (mut rng, mut input) = (Rng::new(6), input());
    for _ in 0..2000 {
        input.advance([random_event(&mut rng, &[f32::NAN, f32::INFINITY, -f32::MAX, 1e30, 0.0, 0.5])]);
        assert!(input.axis("move").length() <= 1.0001 && (0.0..=1.0).contains(&input.strength("fire")));
        assert!(
            input.pointer().is_finite() && input.window_size().min_element() >= 1.0 && input.scale() > 0.0
        );
    }
}

#[test]
fn a_consumed_press_is_never_seen_but_the_next_one_is() {
    let mut input = input();
    input.advance([Down(Key::Space)]);
    input.consume(Key::Space);
    assert_eq!((edges(&input, "jump"), input.is_down(Key::Space)), ([false; 3], true));
    input.advance([]);
    assert_eq!(edges(&input, "jump"), [false; 3]);
    input.advance([Up(Key::Space)]);
    assert_eq!(edges(&input, "jump"), [false; 3]);

    input.advance([Down(Key::Space)]);
    assert_eq!(edges(&input, "jump"), [true, true, false]);
    input.advance([Up(Key::Space)]);
    input.consume(Key::Space);
    assert_eq!(edges(&input, "jump"), [false, false, true], "whoever saw the press sees the release");
}
