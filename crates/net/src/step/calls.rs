//! Remote calls: where each goes, and who may make it.

use wigeon_assets::Assets;
use wigeon_core::data::Value;
use wigeon_core::reflect::to_sparse_value;
use wigeon_core::{Entity, Error, Reflect, Result};
use wigeon_scene::World;
use wigeon_scene::api::{CallRule, CallTarget};

use super::{Net, NetStatus, News, Wish};
use crate::fields::has_only;
use crate::wire::WireCall;
use crate::{NOBODY, Networked, PlayerId};

/// A remote call that is to run on this machine.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    /// What it was made on.
    pub entity: Entity,
    /// The player who made it, or [`NOBODY`] for the server.
    pub from: PlayerId,
    /// A method's name, or a Rust type's.
    pub name: String,
    /// Their entities have the [names](super::Names) of the wire.
    pub arguments: Value,
    is_local: bool,
}

/// A Rust type whose values are sent as remote calls. Its name is the call's.
pub trait RemoteCall: Reflect + Default {
    /// Where it runs, and who may make it.
    const RULE: CallRule;
}

impl Call {
    /// A player's infinities and NaNs, which would spread through the whole game, get no further.
    pub(super) fn new(entity: Entity, from: PlayerId, call: WireCall) -> Option<Self> {
        let arguments = call.arguments.value().filter(|it| from == NOBODY || has_only(it, &|_| true))?;
        Some(Self { entity, from, name: call.name, arguments, is_local: false })
    }

    /// Whether a player at another machine has made it, so that its arguments may be anything.
    pub fn is_from_client(&self) -> bool {
        !self.is_local && self.from != NOBODY
    }

    /// Whether a call that was declared with `rule` may be made by whoever made this one.
    pub fn is_allowed(&self, world: &World, rule: CallRule) -> bool {
        match rule.to {
            _ if self.is_local => true,
            _ if self.from == NOBODY => rule.to != CallTarget::Server,
            CallTarget::Server => rule.from_anyone || Networked::owner_of(world, self.entity) == self.from,
            CallTarget::Owner | CallTarget::All => false,
        }
    }
}

impl Net {
    /// Makes a call on a networked entity. If it is for this machine too, it is [news](Self::take_news) here.
    ///
    /// A client's call to the owner or to all goes nowhere: the server makes it when it runs the same code.
    ///
    /// # Errors
    /// If the entity is not networked, or the call is too large.
    pub fn call<C: RemoteCall>(
        &mut self,
        world: &World,
        assets: &Assets,
        entity: Entity,
        call: &C,
    ) -> Result {
        let (name, arguments) = (C::type_info().name, to_sparse_value(call, &self.names(world, assets)));
        if self.route(world, entity, name, C::RULE, &arguments)? {
            let call = Call { entity, from: self.me, name: name.into(), arguments, is_local: true };
            self.passing.news.push(News::Call(call));
        }
        Ok(())
    }

    /// Sends a call to the other machines that it is for, and says whether it is for this one too.
    pub(super) fn route(
        &mut self,
        world: &World,
        entity: Entity,
        name: &str,
        rule: CallRule,
        arguments: &Value,
    ) -> Result<bool> {
        let Some(&Networked { owner, .. }) = world.get(entity) else {
            return Err(Error::new(format_args!("`{name}` is called on an entity that is not networked"))
                .with_fix("give it a `Networked` component"));
        };
        let call = WireCall::new(self.directory.id(entity).unwrap_or(0), name, arguments, rule.reliable)?;
        let is_local_owner = owner == NOBODY || owner == self.me;
        let (only, is_sent, runs_here) = match rule.to {
            _ if !self.is_server() => (None, rule.to == CallTarget::Server, false),
            CallTarget::Server => (None, false, true),
            CallTarget::Owner => (Some(owner), !is_local_owner, is_local_owner),
            CallTarget::All => (None, true, true),
        };
        if is_sent && matches!(self.status, NetStatus::Hosting | NetStatus::Joined) {
            self.wish(Wish::Call(only, call));
        }
        Ok(runs_here)
    }

    /// The player whose call is running. Outside one, that is the player at this machine.
    pub fn caller(&self) -> Option<PlayerId> {
        Some(self.passing.caller).filter(|&caller| caller != NOBODY).or(self.player())
    }

    /// Says whose call is about to run, or with [`NOBODY`] that it has ended.
    #[doc(hidden)]
    pub fn set_caller(&mut self, caller: PlayerId) {
        self.passing.caller = caller;
    }
}
