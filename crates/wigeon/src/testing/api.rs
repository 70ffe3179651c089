//! The library `test`.

use wigeon_assets::Handle;
use wigeon_core::data::Value;
use wigeon_core::input::{Input, InputEvent, Key};
use wigeon_core::math::{UVec2, Vec2};
use wigeon_core::reflect::{NoLinks, from_value};
use wigeon_core::{Error, Result};
use wigeon_scene::Scene;
use wigeon_scene::api::{Api, Host, Time};
use wigeon_ui::Ui;

use super::guests::{self, Party};
use super::pictures::Tolerance;
use super::widgets::Gesture;
use crate::api::{Control, change_scene, control};
use crate::wishes::Wishes;

/// What a test has asked for.
#[derive(Default)]
pub(super) struct Director {
    /// For the next step, and for the one after it.
    pub(super) events: Vec<InputEvent>,
    pub(super) releases: Vec<InputEvent>,
    /// What the test is suspended for.
    pub(super) order: Option<Order>,
    /// Whether the test has called anything of this library.
    pub(super) is_used: bool,
    pub(super) party: Party,
}

pub(super) enum Order {
    Restart,
    Step(u32),
    Join,
    Resize(UVec2),
    Use { widget: String, gesture: Gesture },
    Screenshot { name: String, tolerance: Tolerance },
}

pub(super) fn director<'a>(host: &'a mut Host) -> Result<&'a mut Director> {
    let director: &mut Director =
        host.get_mut().map_err(|_| Error::new("only a play test can use `test`"))?;
    director.is_used = true;
    Ok(director)
}

pub(super) fn order(host: &mut Host, order: Order) -> Result {
    director(host)?.order = Some(order);
    host.suspend = true;
    Ok(())
}

fn send(host: &mut Host, event: InputEvent) -> Result {
    director(host).map(|director| director.events.push(event))
}

fn event(host: &Host, name: &str, player: Option<u8>, strength: f32) -> Result<InputEvent> {
    Ok(match (control(host, name)?, player) {
        (Control::Action, _) => {
            InputEvent::Action { player: player.unwrap_or(0), name: name.into(), strength }
        }
        (Control::Key(key), Some(player @ 1..)) => InputEvent::PadButton { player, key, value: strength },
        (Control::Key(key), _) if strength > 0.0 => InputEvent::Down(key),
        (Control::Key(key), _) => InputEvent::Up(key),
    })
}

/// Adds the library `test`, whose functions work only in a play test.
pub fn register_api(api: &mut Api) {
    api.library(
        "test",
        "For the scripts in `tests/`. Input arrives in the next step. `name` is an action or a key.",
    );
    time(api);
    input(api);
    widgets(api);
    checks(api);
    guests::register(api);
}

fn time(api: &mut Api) {
    api.function(
        "test.load(scene)",
        "Changes to a scene, and takes its first step.",
        |host: &mut Host, scene: Handle<Scene>| {
            order(host, Order::Step(1))?;
            change_scene(host, scene, None, None)
        },
    )
    .function("test.step(count)", "Takes one step, or `count`.", |host: &mut Host, count: Option<u32>| {
        order(host, Order::Step(count.unwrap_or(1)))
    })
    .function(
        "test.wait(seconds)",
        "Takes the steps that fill this much real time.",
        |host: &mut Host, seconds: f32| {
            let steps = seconds / host.get::<Time>()?.step;
            order(host, Order::Step(steps.round() as u32))
        },
    )
    .function(
        "test.restart()",
        "Starts the game again, with the stored values, saved games and rebinds of this run, and takes its first step.",
        |host: &mut Host| order(host, Order::Restart),
    )
    .function("test.has_quit()", "Whether the game quit in the latest step.", |host: &mut Host| {
        host.get::<Wishes>().map(|wishes| wishes.quit)
    });
}

fn input(api: &mut Api) {
    api.function(
        "test.press(name, player)",
        "Holds it for one step.",
        |host: &mut Host, name: String, player: Option<u8>| {
            let (down, up) = (event(host, &name, player, 1.0)?, event(host, &name, player, 0.0)?);
            director(host)?.releases.push(up);
            send(host, down)
        },
    )
    .function(
        "test.hold(name, player)",
        "Holds it until it is released.",
        |host: &mut Host, name: String, player: Option<u8>| send(host, event(host, &name, player, 1.0)?),
    )
    .function(
        "test.release(name, player)",
        "Lets it go.",
        |host: &mut Host, name: String, player: Option<u8>| send(host, event(host, &name, player, 0.0)?),
    )
    .function(
        "test.steer(axis, direction, player)",
        "Points an axis, until it is steered to zero.",
        |host: &mut Host, axis: String, direction: Vec2, player: Option<u8>| {
            let actions = host.get::<Input>()?.bindings().axis(&axis)?;
            let strengths =
                [-direction.x, direction.x, -direction.y, direction.y].map(|it| it.clamp(0.0, 1.0));
            let player = player.unwrap_or(0);
            let events = actions.into_iter().zip(strengths).filter_map(|(action, strength)| {
                Some(InputEvent::Action { player, name: action?.name.clone(), strength })
            });
            let events: Vec<_> = events.collect();
            director(host).map(|director| director.events.extend(events))
        },
    )
    .function("test.point(pixel)", "Moves the pointer.", |host: &mut Host, pixel: Vec2| {
        send(host, InputEvent::Pointer(pixel))
    })
    .function(
        "test.move_mouse(motion)",
        "Moves the mouse, as for mouse-look.",
        |host: &mut Host, motion: Vec2| send(host, InputEvent::MouseMotion(motion)),
    )
    .function(
        "test.resize(width, height)",
        "Gives every player's window this size, from the next step.",
        resize,
    )
    .function("test.type(text)", "Types text.", |host: &mut Host, text: String| {
        send(host, InputEvent::Text(text))
    });
}

fn resize(host: &mut Host, width: u32, height: u32) -> Result {
    const MOST_PIXELS: u32 = 8192;
    if [width, height].iter().any(|side| !(1..=MOST_PIXELS).contains(side)) {
        return Err(Error::new(format_args!("a window cannot be {width}x{height}"))
            .with_fix(format_args!("keep each side from 1 to {MOST_PIXELS}")));
    }
    order(host, Order::Resize(UVec2::new(width, height)))
}

fn click(host: &mut Host, target: Value) -> Result {
    if let Value::Text(widget) = target {
        return order(host, Order::Use { widget, gesture: Gesture::Click });
    }
    let mut pixel = unmarked(target);
    if let Value::List(parts) = &mut pixel {
        parts.truncate(2);
    }
    let refusal = |_| Error::new("a click needs a widget's name, or a pixel as a vector");
    let pixel = from_value(&pixel, &NoLinks).map_err(refusal)?;
    director(host)?.releases.push(InputEvent::Up(Key::MouseLeft));
    send(host, InputEvent::Pointer(pixel))?;
    send(host, InputEvent::Down(Key::MouseLeft))
}

fn widgets(api: &mut Api) {
    api.function(
        "test.click(target)",
        "For a widget's name: scrolls to it, clicks it, and takes those steps. For a pixel: moves the pointer \
         there, and presses `mouse_left`.",
        click,
    )
    .function(
        "test.type_into(widget, text)",
        "Clicks a text field, selects all and types over it, and takes those steps.",
        |host: &mut Host, widget: String, text: String| order(host, Order::Use { widget, gesture: Gesture::Type(text) }),
    )
    .function(
        "test.choose(widget, option)",
        "Clicks a drop-down, then the option that shows this text, and takes those steps.",
        |host: &mut Host, widget: String, option: String| order(host, Order::Use { widget, gesture: Gesture::Choose(option) }),
    )
    .function(
        "test.read(widget)",
        "What it showed as the latest step ended: its words, its flag or its number.",
        |host: &mut Host, widget: String| {
            director(host)?;
            let (world, ui) = (host.world()?, host.get::<Ui>()?);
            ui.find(world, &widget).map(|widget| ui.read(world, widget))
        },
    );
}

fn checks(api: &mut Api) {
    api.function(
        "test.equal(actual, expected)",
        "Fails unless they are equal. Tables are compared by what they hold.",
        |host: &mut Host, actual: Option<Value>, expected: Option<Value>| {
            director(host)?;
            let (actual, expected) = (actual.unwrap_or_default(), expected.unwrap_or_default());
            if actual == expected { Ok(()) } else { Err(Error::new(format_args!("expected {}, but found {}", unmarked(expected), unmarked(actual)))) }
        },
    )
    .function(
        "test.near(actual, expected, within)",
        "Fails unless two numbers, or each part of two vectors, differ by at most `within`, or 0.001.",
        |host: &mut Host, actual: Value, expected: Value, within: Option<f64>| {
            director(host)?;
            let (actual, expected, within) = (unmarked(actual), unmarked(expected), within.unwrap_or(0.001));
            if is_near(&actual, &expected, within) { Ok(()) } else {
                Err(Error::new(format_args!("expected {expected} within {within}, but found {actual}")))
            }
        },
    )
    .function(
        "test.screenshot(name, tolerance)",
        "Fails unless the picture is like `tests/screenshots/<name>.png`. `wigeon test --update` makes that file.",
        |host: &mut Host, name: String, tolerance: Option<Tolerance>| {
            order(host, Order::Screenshot { name, tolerance: tolerance.unwrap_or_default() })
        },
    );
}

/// Without the marks that tell a script's types apart in data, such as `{"$vector": [1, 2, 0]}`.
fn unmarked(value: Value) -> Value {
    match value {
        Value::List(items) => Value::list(items.into_iter().map(unmarked)),
        Value::Map(entries) => match entries.first() {
            Some((mark, inner)) if entries.len() == 1 && mark.starts_with('$') => inner.clone(),
            _ => Value::map(entries.into_iter().map(|(key, value)| (key, unmarked(value)))),
        },
        other => other,
    }
}

fn is_near(one: &Value, other: &Value, within: f64) -> bool {
    match (one, other) {
        (Value::List(one), Value::List(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(one, other)| is_near(one, other, within))
        }
        _ => one.as_f64().zip(other.as_f64()).is_some_and(|(one, other)| (one - other).abs() <= within),
    }
}
