//! Keys, actions, axes, the mouse and gamepads.

use wigeon_core::input::{ButtonState, Input, Key, MAX_PLAYERS, PlatformRequest, PlayerInput};
use wigeon_core::math::Vec2;
use wigeon_core::{Error, Reflect, Result};
use wigeon_net::Net;
use wigeon_scene::api::{Api, Host, Str};

use crate::screen::Viewing;
use crate::wishes::Wishes;

/// A gamepad that is plugged in.
#[derive(Default, Reflect)]
struct Gamepad {
    /// Who holds it, counted from 0.
    player: u8,
    /// What it calls itself.
    name: String,
}

type Player = Option<u8>;

/// In a networked game, the steps of an owned entity's scripts read its owner's input.
fn owners<'a>(host: &'a Host) -> Option<&'a Input> {
    host.find::<Net>().filter(|_| host.is_stepping())?.input_of(host.world().ok()?, host.caller)
}

fn of<'a>(host: &'a Host, player: Player) -> Result<PlayerInput<'a>> {
    owners(host).map_or_else(|| local(host, player), |input| Ok(input.anyone()))
}

fn local<'a>(host: &'a Host, player: Player) -> Result<PlayerInput<'a>> {
    let input = host.get::<Input>()?;
    match player {
        None => Ok(input.anyone()),
        Some(player @ 0..MAX_PLAYERS) => Ok(input.player(player)),
        Some(player) => Err(Error::new(format_args!("there is no player {player}"))
            .with_fix(format_args!("count from 0 to {}", MAX_PLAYERS - 1))),
    }
}

/// What a script means by a name.
pub(crate) enum Control {
    Action,
    Key(Key),
}

/// An action wins over a key of the same name.
pub(crate) fn control(host: &Host, name: &str) -> Result<Control> {
    let actions = host.get::<Input>()?.bindings().actions.iter().map(|action| action.name.as_str());
    if actions.clone().any(|action| action == name) {
        return Ok(Control::Action);
    }
    let unknown =
        |_| Error::unknown("action or key", name, actions.chain(Key::ALL.iter().map(|key| key.name())));
    name.parse().map(Control::Key).map_err(unknown)
}

fn button(host: &Host, name: &str, player: Player) -> Result<ButtonState> {
    match control(host, name)? {
        Control::Action => of(host, player)?.button(name),
        Control::Key(key) => keys(host, player)?.map_or(Ok(ButtonState::default()), |keys| keys.button(key)),
    }
}

/// This machine's keys, unless the script is another player's.
fn keys<'a>(host: &'a Host, player: Player) -> Result<Option<PlayerInput<'a>>> {
    let Some(net) = owners(host).and(host.find::<Net>()) else { return local(host, player).map(Some) };
    if net.is_mine(host.world()?, host.caller) {
        local(host, player).map(Some)
    } else if net.is_server() {
        Err(Error::new("another player's keys do not cross the network")
            .with_fix("use an action of `wigeon.toml`"))
    } else {
        Ok(None)
    }
}

pub(super) fn register(api: &mut Api) {
    api.library(
        "input",
        "What the players are doing in this step. `name` is an action of `wigeon.toml` or a key, such as \
         `space`. `player` counts from 0; without it, anyone counts.",
    );
    buttons(api);
    pointer_and_text(api);
    bindings(api);
}

fn buttons(api: &mut Api) {
    api.function(
        "input.pressed(name, player)",
        "Whether it went down in this step. Each press is seen by exactly one step.",
        |host: &mut Host, name: Str, player: Player| Ok(button(host, &name, player)?.presses > 0),
    )
    .function(
        "input.held(name, player)",
        "Whether it is down.",
        |host: &mut Host, name: Str, player: Player| Ok(button(host, &name, player)?.held),
    )
    .function(
        "input.released(name, player)",
        "Whether it came up in this step.",
        |host: &mut Host, name: Str, player: Player| Ok(button(host, &name, player)?.released),
    )
    .function(
        "input.strength(name, player)",
        "How far it is pressed, from 0 to 1.",
        |host: &mut Host, name: Str, player: Player| Ok(button(host, &name, player)?.strength),
    )
    .function(
        "input.axis(name, player)",
        "Where an axis of `wigeon.toml` points: +X right, +Y up, no longer than 1.",
        |host: &mut Host, name: Str, player: Player| of(host, player)?.try_axis(&name),
    )
    .function(
        "input.arrows(player)",
        "Where the arrow keys, WASD, the direction pad and the left stick point. It needs no bindings.",
        |host: &mut Host, player: Player| Ok(of(host, player)?.arrows()),
    )
    .function(
        "input.any_pressed(player)",
        "A key that went down in this step.",
        |host: &mut Host, player: Player| Ok(keys(host, player)?.and_then(PlayerInput::any_pressed)),
    )
    .function("input.gamepads()", "The gamepads that are plugged in.", |host: &mut Host| {
        let pads = host.get::<Input>()?.gamepads();
        Ok(pads.map(|(player, name)| Gamepad { player, name: name.into() }).collect::<Vec<_>>())
    })
    .function(
        "input.rumble(player, strong, weak, seconds)",
        "Shakes a gamepad's heavy and light motors, each from 0 to 1.",
        |host: &mut Host, player: u8, strong: f32, weak: f32, seconds: f32| {
            super::window::request(host, PlatformRequest::Rumble { player, strong, weak, seconds })
        },
    );
}

fn pointer_and_text(api: &mut Api) {
    api.function("input.pointer()", "Where the pointer is on the screen.", |host: &mut Host| {
        host.get::<Input>().map(|input| input.pointer() / input.scale())
    })
    .function("input.mouse_motion()", "How far the mouse moved in this step, +Y down.", |host: &mut Host| {
        owners(host).map_or_else(|| host.get(), Ok).map(Input::mouse_motion)
    })
    .function(
        "input.pending_motion()",
        "In `draw`: mouse motion that no step has seen yet, for a mouse-look without lag. Zero in a step.",
        |host: &mut Host| Ok(host.find::<Viewing>().map_or(Vec2::ZERO, |viewing| viewing.pending_motion)),
    )
    .function(
        "input.wheel()",
        "The notches that the wheel turned in this step, +Y away.",
        |host: &mut Host| host.get::<Input>().map(Input::wheel),
    )
    .function("input.text()", "What was typed in this step.", |host: &mut Host| {
        Ok(host.get::<Input>()?.text().to_owned())
    })
    .function(
        "input.composing()",
        "Text that an input method is still putting together.",
        |host: &mut Host| Ok(host.get::<Input>()?.composing().map(|(text, _)| text.to_owned())),
    );
}

fn bindings(api: &mut Api) {
    api.function("input.keys(action)", "The keys of an action.", |host: &mut Host, action: String| {
        Ok(host.get::<Input>()?.bindings().action(&action)?.keys.clone())
    })
    .function(
        "input.rebind(action, keys)",
        "Gives an action other keys, from the next step on and in later runs.",
        |host: &mut Host, action: String, keys: Vec<Key>| {
            let bindings = host.get::<Input>()?.bindings().clone();
            host.get_mut::<Wishes>()?.rebind(&bindings, &action, keys)
        },
    )
    .function("input.reset_bindings()", "Goes back to the keys of `wigeon.toml`.", |host: &mut Host| {
        host.get_mut::<Wishes>().map(Wishes::reset_bindings)
    });
}
