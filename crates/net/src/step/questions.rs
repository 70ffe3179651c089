//! What a game asks of the network, and about it.

use wigeon_assets::Assets;
use wigeon_core::input::Input;
use wigeon_core::{Entity, Error, Reflect, Result};
use wigeon_scene::World;

use super::{Names, Net, NetStatus, Wish};
use crate::transport::Access;
use crate::{NOBODY, Networked, PlayerId};

/// How to host a game.
#[derive(Clone, Debug, Default, Reflect)]
pub struct HostOptions {
    /// Where to listen. `0.0.0.0` lets other machines in. Default: this machine alone, or under Steam a lobby.
    pub address: String,
    /// What players must know, or have a token for. Default: none.
    pub password: String,
}

/// What to offer a server.
#[derive(Clone, Debug, Default, Reflect)]
pub struct JoinOptions {
    /// The server's password. Default: none.
    pub password: String,
    /// A join token, in place of the password. Default: none.
    pub token: String,
}

impl Net {
    /// Where this machine stands.
    pub fn status(&self) -> NetStatus {
        self.status
    }

    /// Whether this machine decides what happens. A game that is offline does.
    pub fn is_server(&self) -> bool {
        self.client.is_none()
    }

    /// The player at this machine. A dedicated server has none, nor has a client that is yet to be let in.
    pub fn player(&self) -> Option<PlayerId> {
        (self.me != NOBODY).then_some(self.me)
    }

    /// Everyone who plays, in order of joining.
    pub fn players(&self) -> &[PlayerId] {
        &self.roster
    }

    /// At the server, whether a player has the present scene in place.
    pub fn is_in_scene(&self, player: PlayerId) -> bool {
        player == self.me || self.players.iter().any(|it| it.id == player && it.level == self.level)
    }

    /// Whether the player at this machine owns the entity, or the networked one that it lies under.
    pub fn is_mine(&self, world: &World, entity: Entity) -> bool {
        self.player() == Some(Networked::owner_of(world, entity))
    }

    /// The input of whoever owns the entity, or the networked one that it lies under. It has the game's
    /// actions, `arrows` and the mouse's motion, and on other players' clients nothing is ever pressed.
    /// There is none for an entity without an owner, or offline.
    pub fn input_of(&self, world: &World, entity: Entity) -> Option<&Input> {
        let owner = (self.status != NetStatus::Offline).then(|| Networked::owner_of(world, entity));
        let owner = owner.filter(|&owner| owner != NOBODY)?;
        Some(self.players.iter().find(|player| player.id == owner).map_or(&self.idle, |player| &player.input))
    }

    /// The seconds that the server has run for. A client's is its best estimate for this moment.
    pub fn time(&self) -> f64 {
        self.clock * f64::from(self.step_seconds)
    }

    /// The seconds of a round trip between the server and a player. A client knows only its own.
    pub fn ping(&self, player: PlayerId) -> Option<f32> {
        let known = self.players.iter().find(|it| it.id == player)?;
        Some(self.client.as_ref().map_or(known.ping as f32, |client| client.ping) * self.step_seconds)
    }

    /// Where it listens, or the server that it joins. Empty when offline.
    pub fn address(&self) -> &str {
        &self.address
    }

    /// Why hosting or joining last ended or failed, unless that was in good order.
    pub fn reason(&self) -> Option<&str> {
        Some(&*self.reason).filter(|reason| !reason.is_empty())
    }

    /// Whether this step has been taken before, and is being taken again to correct a prediction.
    pub fn is_catching_up(&self) -> bool {
        self.passing.is_catching_up
    }

    /// Translates the entities in what is sent and received.
    #[doc(hidden)]
    pub fn names<'a>(&'a self, world: &'a World, assets: &'a Assets) -> Names<'a> {
        self.directory.names(world, assets)
    }

    pub(super) fn wish(&mut self, wish: Wish) {
        self.passing.wishes.extend((!self.passing.is_catching_up).then_some(wish));
    }

    /// Lets others join this game, from the next step on.
    ///
    /// # Errors
    /// If this machine has a server's scene.
    pub fn host(&mut self, HostOptions { address, password }: HostOptions) -> Result {
        if !self.is_server() {
            return Err(Error::new("a client cannot host").with_fix("leave, and change scene first"));
        }
        self.wish(Wish::Host(address, Access::new(Some(&password), None)));
        Ok(())
    }

    /// Joins a server, and goes to its scene.
    pub fn join(&mut self, address: &str, JoinOptions { password, token }: JoinOptions) {
        self.wish(Wish::Join(address.into(), Access::new(Some(&password), Some(&token))));
    }

    /// Stops hosting, or leaves the server.
    pub fn leave(&mut self) {
        self.wish(Wish::Leave);
    }

    /// Under Steam, lets the player invite friends.
    pub fn invite(&mut self) {
        self.wish(Wish::Invite);
    }

    /// At the server, drops a player and tells them why.
    pub fn kick(&mut self, player: PlayerId, reason: &str) {
        self.wish(Wish::Kick(player, if reason.is_empty() { "no reason was given" } else { reason }.into()));
    }

    /// Whether a player has been [kicked](Self::kick) in this step, and so is about to be dropped.
    #[doc(hidden)]
    pub fn is_kicked(&self, player: PlayerId) -> bool {
        self.passing.wishes.iter().any(|wish| matches!(wish, Wish::Kick(kicked, _) if *kicked == player))
    }

    /// At the server, sends a field that is marked `on_request`, such as `Map.tiles` or a script's `score`.
    pub fn push(&mut self, entity: Entity, field: &str) {
        self.passing.pushes.push((entity, field.into()));
        if self.status == NetStatus::Hosting {
            self.wish(Wish::Push(entity, field.into()));
        }
    }
}
