//! What a Rust game adds to an [`App`] to be played over a network.

use wigeon_core::reflect::{ExactLinks, from_value};
use wigeon_core::{Entity, Error, Reflect, Result};
use wigeon_net::{News, PlayerId, RemoteCall};

use crate::{App, Outcome, Tick};

impl App {
    /// Calls `system` in every step for each networked entity that has an owner and is simulated on this
    /// machine. `tick.input` is that owner's. On a client, it is called again for steps that were
    /// predicted wrongly, so it should change nothing but its entity.
    pub fn on_control<O: Outcome>(
        &mut self,
        mut system: impl FnMut(&mut Tick, Entity) -> O + 'static,
    ) -> &mut Self {
        self.systems.control.push(Box::new(move |tick, entity| system(tick, entity).into_result()));
        self
    }

    /// Calls `handler` with the old value when another machine has changed `field`, such as `Health.points`.
    pub fn on_replicated<T: Reflect + Default, O: Outcome>(
        &mut self,
        field: &'static str,
        mut handler: impl FnMut(&mut Tick, Entity, T) -> O + 'static,
    ) -> &mut Self {
        self.on_news(move |tick, news| match news {
            News::Changed(changed) if changed.field == field => {
                let old = from_value(&changed.old, &ExactLinks(Some(tick.assets)));
                let unfit = |_| Error::new(format_args!("`{field}` is not a `{}`", T::type_info().name));
                handler(tick, changed.entity, old.map_err(unfit)?).into_result()
            }
            _ => Ok(()),
        })
    }

    /// Calls `handler` for each [call](Tick::call) of this type that is for this machine. If a client made
    /// it, an error drops that client, and the game plays on.
    pub fn on_call<C: RemoteCall, O: Outcome>(
        &mut self,
        mut handler: impl FnMut(&mut Tick, Entity, C) -> O + 'static,
    ) -> &mut Self {
        self.on_news(move |tick, news| match news {
            News::Call(call) if call.name == C::type_info().name && call.is_allowed(tick.world, C::RULE) => {
                let read = from_value(&call.arguments, &tick.net.names(tick.world, tick.assets));
                handler(tick, call.entity, read.map_err(|mut problems| problems.remove(0))?).into_result()
            }
            _ => Ok(()),
        })
    }

    /// Calls `handler` at the server when a player is in the scene: on joining, and in each new scene.
    /// A game that is offline has player 1.
    pub fn on_player_joined<O: Outcome>(
        &mut self,
        mut handler: impl FnMut(&mut Tick, PlayerId) -> O + 'static,
    ) -> &mut Self {
        self.on_news(move |tick, news| match *news {
            News::Joined(player) => handler(tick, player).into_result(),
            _ => Ok(()),
        })
    }

    /// Calls `handler` for all that networking has to tell, such as that a player has left.
    pub fn on_news<O: Outcome>(
        &mut self,
        mut handler: impl FnMut(&mut Tick, &News) -> O + 'static,
    ) -> &mut Self {
        self.systems.news.push(Box::new(move |tick, news| handler(tick, news).into_result()));
        self
    }
}

impl Tick<'_> {
    /// Makes a remote call on a networked entity. Where it is for this machine, it runs once the systems have.
    ///
    /// # Errors
    /// If the entity is not networked, or the call is too large.
    pub fn call<C: RemoteCall>(&mut self, entity: Entity, call: &C) -> Result {
        self.net.call(self.world, self.assets, entity, call)
    }
}
