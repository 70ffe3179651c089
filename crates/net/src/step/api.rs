//! The library `net`, and the methods that networking gives entities.

use wigeon_core::{Entity, Result, Scratch};
use wigeon_scene::api::{Api, Host, RemoteCall};

use super::{HostOptions, JoinOptions, Net};
use crate::{NOBODY, Networked, PlayerId};

/// Adds networking's functions for scripts, and carries their remote calls. Steps must lend a [`Net`].
pub fn register_api(api: &mut Api) {
    api.call_router = Some(route);
    api.library(
        "net",
        "Multiplayer. Players count from 1. A game that is offline is its own server, with player 1.",
    );
    questions(api);
    sessions(api);
    entities(api);
}

fn route(host: &mut Host, RemoteCall { entity, name, rule, arguments }: RemoteCall) -> Result<bool> {
    let assets = host.assets;
    let (world, net) = host.world_and_mut::<Net>()?;
    let arguments = net.names(world, assets).for_others(arguments);
    net.route(world, entity, name, rule, &arguments)
}

fn asking<T: 'static>(question: fn(&Net) -> T) -> impl Fn(&mut Host) -> Result<T> {
    move |host| host.get().map(question)
}

fn questions(api: &mut Api) {
    api.function("net.is_server()", "Whether this machine decides what happens.", asking(Net::is_server))
        .function("net.status()", "Where this machine stands.", asking(Net::status))
        .function("net.player()", "The player at this machine. A dedicated server has none.", asking(Net::player))
        .function("net.players()", "Everyone who plays, in order of joining.", asking(|net| net.players().iter().copied().collect::<Scratch<Vec<_>>>()))
        .function("net.caller()", "In a remote call at the server, the player who made it.", asking(Net::caller))
        .function("net.time()", "The seconds that the server has run for, as nearly as a client can tell.", asking(Net::time))
        .function("net.address()", "Where this machine listens, or the server that it joins.", asking(|net| net.address().to_owned()))
        .function(
            "net.reason()",
            "Why hosting or joining last ended or failed, unless that was in good order.",
            asking(|net| net.reason().map(str::to_owned)),
        )
        .function(
            "net.is_catching_up()",
            "Whether this `update` has run before, and runs again to correct a prediction.",
            asking(Net::is_catching_up),
        )
        .function(
            "net.ping(player)",
            "The seconds of a round trip for a player, or else for this machine's. A client knows only its own.",
            |host: &mut Host, player: Option<PlayerId>| {
                host.get::<Net>().map(|net| player.or(net.player()).and_then(|player| net.ping(player)))
            },
        );
}

fn sessions(api: &mut Api) {
    api.function(
        "net.host(options)",
        "Lets others join this game.",
        |host: &mut Host, options: HostOptions| host.get_mut::<Net>()?.host(options),
    )
    .function(
        "net.join(address, options)",
        "Joins a server, and goes to its scene. If that fails, scripts get `on_disconnected`.",
        |host: &mut Host, address: String, options: JoinOptions| {
            host.get_mut::<Net>().map(|net| net.join(&address, options))
        },
    )
    .function("net.leave()", "Stops hosting, or leaves the server.", |host: &mut Host| {
        host.get_mut().map(Net::leave)
    })
    .function("net.invite()", "Under Steam, lets the player invite friends.", |host: &mut Host| {
        host.get_mut().map(Net::invite)
    })
    .function(
        "net.kick(player, reason)",
        "At the server, drops a player and tells them why.",
        |host: &mut Host, player: PlayerId, reason: Option<String>| {
            host.get_mut::<Net>().map(|net| net.kick(player, &reason.unwrap_or_default()))
        },
    );
}

fn entities(api: &mut Api) {
    api.function(
        "entity.is_mine(self)",
        "Whether the player at this machine owns it, or the networked entity that it lies under.",
        |host: &mut Host, entity: Entity| Ok(host.get::<Net>()?.is_mine(host.world()?, entity)),
    )
    .function(
        "entity.owner(self)",
        "The player who owns it, or the networked entity that it lies under.",
        |host: &mut Host, entity: Entity| Ok(Some(Networked::owner_of(host.world()?, entity)).filter(|&it| it != NOBODY)),
    )
    .function(
        "entity.push(self, field)",
        "At the server, sends a field that is marked `on_request`: a script's, or one such as `Sprite.color`.",
        |host: &mut Host, entity: Entity, field: String| host.get_mut::<Net>().map(|net| net.push(entity, &field)),
    );
}
