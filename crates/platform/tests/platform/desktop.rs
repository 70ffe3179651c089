use wigeon_core::input::{CursorMode, InputEvent, Key, PlatformRequest};
use wigeon_core::math::{UVec2, Vec2};
use wigeon_platform::{Desktop, has_display};

use crate::x11::{Game, Seen, in_child, on_screen};

fn typed(seen: &Seen) -> String {
    seen.events.iter().map(|event| if let InputEvent::Text(text) = event { text } else { "" }).collect()
}

fn count(seen: &Seen, event: &InputEvent) -> usize {
    seen.events.iter().filter(|other| *other == event).count()
}

#[test]
fn no_display_is_an_error_that_names_the_way_out() {
    in_child(&[], || {
        assert!(!has_display());
        let message = Desktop::new().unwrap_err().to_string();
        assert!(message.contains("no display") && message.contains("--headless"), "{message}");
    });
}

#[test]
fn keys_are_physical_and_text_is_what_was_typed() {
    on_screen(|| {
        assert!(has_display());
        let game = Game::open(1.0);
        game.xdotool("key shift+a ctrl+v 1 BackSpace Left");
        game.wait("the last key", |seen| count(seen, &InputEvent::Up(Key::Left)) == 1);
        assert_eq!(typed(&game.seen()), "A1");
        for key in [Key::LeftShift, Key::A, Key::LeftCtrl, Key::V, Key::Digit1, Key::Backspace, Key::Left] {
            assert_eq!(count(&game.seen(), &InputEvent::Down(key)), 1, "{key:?}");
        }

        game.xdotool("keydown d");
        game.wait("a repeat", |seen| count(seen, &InputEvent::Repeat(Key::D)) > 0);
        assert_eq!(count(&game.seen(), &InputEvent::Down(Key::D)), 1);
        assert_eq!(game.seen().input.arrows(), Vec2::X);
    });
}

#[test]
fn an_input_method_composes_accents_once() {
    on_screen(|| {
        let game = Game::open(1.0);
        game.request(PlatformRequest::StartTextInput { position: Vec2::ZERO, size: Vec2::new(100.0, 20.0) });
        game.xdotool("key --delay 200 dead_acute e x");
        game.wait("the last key", |seen| typed(seen).ends_with('x'));
        assert_eq!(typed(&game.seen()), "éx");
    });
}

#[test]
fn the_mouse_points_clicks_and_scrolls() {
    on_screen(|| {
        let game = Game::open(1.0);
        game.xdotool("mousemove --window WINDOW 120 80 click 4 click 7 mousedown 3");
        game.wait("the button", |seen| seen.input.held(Key::MouseRight));
        assert_eq!(game.seen().input.pointer(), Vec2::new(120.0, 80.0));
        let wheel = |event: &InputEvent| if let InputEvent::Wheel(turn) = *event { turn } else { Vec2::ZERO };
        // winit counts both the press and the release of a simulated wheel, so only the way is checked.
        assert!(game.seen().events.iter().map(wheel).sum::<Vec2>().cmpge(Vec2::ONE).all());

        game.xdotool("mouseup 3 mousemove 5 5");
        game.wait("the pointer leave", |seen| {
            !seen.input.pointer_inside() && !seen.input.held(Key::MouseRight)
        });
    });
}

#[test]
fn a_captured_cursor_stays_in_the_window_and_still_reports_motion() {
    on_screen(|| {
        let game = Game::open(1.0);
        game.xdotool("mousemove --window WINDOW 200 150");
        game.request(PlatformRequest::Cursor(CursorMode::Captured));
        game.seen().events.clear();
        game.xdotool("mousemove_relative 500 0");
        let motion = |event: &InputEvent| if let InputEvent::MouseMotion(by) = *event { by.x } else { 0.0 };
        game.wait("motion past the edge", |seen| seen.events.iter().map(motion).sum::<f32>() >= 500.0);
        game.wait("the pointer at the edge", |seen| seen.input.pointer().x == 399.0);

        game.request(PlatformRequest::Cursor(CursorMode::Visible));
        game.xdotool("mousemove_relative 100 0");
        game.wait("the pointer leave", |seen| !seen.input.pointer_inside());
    });
}

#[test]
fn minimising_releases_keys_and_frames_go_on_with_nothing_to_draw() {
    on_screen(|| {
        let game = Game::open(1.0);
        game.xdotool("keydown space");
        game.wait("the key", |seen| seen.input.held(Key::Space));
        game.xdotool("windowminimize WINDOW");
        game.wait("no size", |seen| seen.frame.size == UVec2::ZERO && !seen.input.focused());
        game.wait_frames(5);
        assert!(!game.seen().input.held(Key::Space));
        assert_eq!(game.seen().input.window_size(), Vec2::new(400.0, 300.0));

        game.xdotool("keyup space windowactivate WINDOW");
        game.wait("its size", |seen| seen.frame.size == UVec2::new(400, 300) && seen.input.focused());
        assert!(!game.seen().input.held(Key::Space));
    });
}

#[test]
fn the_window_is_resized_filled_retitled_and_closed() {
    on_screen(|| {
        let game = Game::open(1.0);
        game.xdotool("windowsize WINDOW 640 200");
        game.wait("the player's size", |seen| seen.frame.size == UVec2::new(640, 200));
        assert_eq!(game.seen().input.window_size(), Vec2::new(640.0, 200.0));
        game.request(PlatformRequest::Resize { width: 500, height: 400 });
        game.wait("the game's size", |seen| seen.frame.size == UVec2::new(500, 400));

        game.request(PlatformRequest::Fullscreen(true));
        game.wait("the screen's size", |seen| {
            seen.frame.fullscreen && seen.frame.size == UVec2::new(1600, 1200)
        });
        game.request(PlatformRequest::Fullscreen(false));
        game.wait("the old size", |seen| !seen.frame.fullscreen && seen.frame.size == UVec2::new(500, 400));

        game.request(PlatformRequest::Rumble { player: 7, strong: 1.0, weak: f32::NAN, seconds: -1.0 });
        game.request(PlatformRequest::Title("Étang\0池".into()));
        assert_eq!(game.xdotool("getwindowname WINDOW"), "Étang 池");

        game.xdotool("key alt+F4");
        game.wait("the end", |seen| seen.stopped);
        game.thread.join().unwrap().unwrap();
    });
}

#[test]
fn size_and_pointer_follow_the_scale_together() {
    on_screen(|| {
        let game = Game::open(2.0);
        for scale in [2.0, 1.0, 1.5] {
            game.change_scale(scale);
            let size = Vec2::new(400.0, 300.0) * scale;
            game.wait("the scaled size", |seen| {
                seen.frame.scale == scale && seen.frame.size == size.as_uvec2()
            });
            game.xdotool(&format!("mousemove --window WINDOW {} {}", 100.0 * scale, 150.0 * scale));
            game.wait("the same spot", |seen| {
                seen.input.pointer() / seen.input.window_size() == Vec2::new(0.25, 0.5)
            });
            assert_eq!(game.seen().input.scale(), scale);
        }
    });
}
