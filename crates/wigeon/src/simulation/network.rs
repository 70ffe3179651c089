//! Networking's part in a step.

use wigeon_anim::Animator;
use wigeon_core::data::Value;
use wigeon_core::{Entity, Result, Scratch};
use wigeon_net::{Call, Control, NOBODY, Net, NetStatus, Networked, News, Stage};
use wigeon_scene::api::Audience;

use super::Simulation;
use crate::Tick;

#[derive(Clone, Copy, PartialEq)]
enum Cueing {
    Gives,
    Follows,
}

impl Simulation {
    /// Who plays, and where this machine stands.
    pub fn net(&self) -> &Net {
        &self.state.net
    }

    fn staging(&mut self) -> (&mut Net, Stage<'_>) {
        let Self { world, assets, scripts, settings, state, .. } = self;
        (&mut state.net, Stage { world, assets, scripts, settings: &settings.net, time: &state.time })
    }

    /// Whether this machine may go to the scene at `path`. A client goes only where its server is.
    pub(super) fn may_enter(&self, path: Option<&str>) -> bool {
        self.net().status() != NetStatus::Joined
            && self.net().wanted_scene().is_none_or(|it| Some(it) == path)
    }

    /// Comes first in a step, once any new scene is in place.
    pub(super) fn begin_network(&mut self, scene_starts: bool) -> Result {
        let (net, mut stage) = self.staging();
        if let Some(mut catch_up) = net.roll_back(&mut stage) {
            // What it plays, shakes and asks for, it did the first time.
            let heard = (self.state.audio.clone(), self.state.rng.clone());
            let asked = (std::mem::take(&mut self.wishes), std::mem::take(&mut self.events));
            while let (net, mut stage) = self.staging()
                && net.catch_up(&mut stage, &mut catch_up)
            {
                self.step_again(catch_up.entities())?;
            }
            ((self.state.audio, self.state.rng), (self.wishes, self.events)) = (heard, asked);
        }
        let (net, mut stage) = self.staging();
        net.begin_step(&mut stage, scene_starts);
        for &entity in self.shared_animators(Cueing::Follows).iter() {
            self.world.get_mut::<Animator>(entity).into_iter().for_each(|mut it| it.follow_cues());
        }
        if let Some(scene) =
            self.state.net.wanted_scene().filter(|&it| self.state.scenes.next_path() != Some(it))
        {
            self.state.scenes.change(&self.assets, scene, None);
        }
        Ok(())
    }

    fn step_again(&mut self, entities: &[Entity]) -> Result {
        self.control(entities)?;
        let (scripts, mut host) = self.stepping();
        scripts.update_again(&mut host, entities);
        self.animate_again(entities);
        self.physics.catch_up(&mut self.world, entities, self.state.time.delta);
        let (scripts, mut host) = self.stepping();
        scripts.deliver_again(&mut host, entities);
        self.animation.give_cues(entities, &mut self.world, &self.assets);
        Ok(())
    }

    /// The networked entities whose animators do this on this machine.
    fn shared_animators(&self, wanted: Cueing) -> Scratch<Vec<Entity>> {
        if self.net().status() == NetStatus::Offline {
            return Scratch::default();
        }
        let cueing = |entity, networked: &Networked| match self.net().is_server() {
            true => Some(Cueing::Gives),
            false if self.world.is_remote(entity) => Some(Cueing::Follows),
            // Its cues must come out as the server's do, or it would be corrected.
            false => (networked.control == Control::Predicted).then_some(Cueing::Gives),
        };
        let animators = self.world.read::<(Entity, &Networked)>().with::<Animator>();
        animators.filter(|&(entity, it)| cueing(entity, it) == Some(wanted)).map(|it| it.0).collect()
    }

    /// Comes after the game's other systems.
    pub(super) fn run_network_systems(&mut self) -> Result {
        /// Calls that are made by calls, and so on beyond this, are dropped.
        const MOST_ROUNDS: usize = 16;
        if !self.systems.control.is_empty() {
            let owned = self.world.read::<(Entity, &Networked)>().filter(|(_, it)| it.owner != NOBODY);
            let simulated = owned.map(|(entity, _)| entity).filter(|&entity| !self.world.is_remote(entity));
            self.control(&simulated.collect::<Scratch<Vec<_>>>())?;
        }
        for _ in 0..MOST_ROUNDS {
            self.state.net.take_news().iter().try_for_each(|news| self.react(news))?;
        }
        self.state.net.take_news();
        Ok(())
    }

    fn control(&mut self, entities: &[Entity]) -> Result {
        for &entity in if self.systems.control.is_empty() { &[] } else { entities } {
            let owners = self.state.net.input_of(&self.world, entity).cloned();
            let (systems, _, tick) = self.ticking();
            let mut tick = Tick { input: owners.as_ref().unwrap_or(tick.input), ..tick };
            for system in &mut systems.control {
                if tick.world.is_active(entity) {
                    system(&mut tick, entity)?;
                }
            }
        }
        Ok(())
    }

    fn react(&mut self, news: &News) -> Result {
        let (audience, method, arguments) = match news {
            // Each of them could take a script's whole budget.
            News::Call(call) if call.is_from_client() && self.net().is_kicked(call.from) => return Ok(()),
            News::Call(call) => return self.answer(news, call),
            News::Joined(player) => (Audience::Everyone, "on_player_joined", vec![(*player).into()]),
            News::Left(player) => (Audience::Everyone, "on_player_left", vec![(*player).into()]),
            News::Disconnected(reason) => {
                let reason = if reason.is_empty() { Value::Null } else { reason.as_str().into() };
                (Audience::Everyone, "on_disconnected", vec![reason])
            }
            News::Changed(changed) => {
                let entity = changed.entity;
                let audience =
                    changed.script.map_or(Audience::Entity(entity), |it| Audience::Script(entity, it));
                (audience, "on_replicated", vec![changed.field.as_str().into(), changed.old.clone()])
            }
        };
        self.tell_systems(news)?;
        let (scripts, mut host) = self.stepping();
        scripts.tell(&mut host, audience, method, &arguments);
        if let News::Left(player) = *news {
            self.state.net.clear_up_after(player, &mut self.world);
        }
        Ok(())
    }

    fn tell_systems(&mut self, news: &News) -> Result {
        let (systems, _, mut tick) = self.ticking();
        systems.news.iter_mut().try_for_each(|system| system(&mut tick, news))
    }

    fn answer(&mut self, news: &News, call: &Call) -> Result {
        self.state.net.set_caller(call.from);
        let outcome = self.tell_systems(news).and_then(|()| self.call_script(call));
        self.state.net.set_caller(NOBODY);
        match outcome {
            Err(error) if call.is_from_client() => {
                log::warn!("player {}'s call of `{}` has failed: {error}", call.from, call.name);
                self.state.net.kick(call.from, &format!("its call of `{}` failed", call.name));
                Ok(())
            }
            outcome => outcome,
        }
    }

    fn call_script(&mut self, call: &Call) -> Result {
        let rule = self.scripts.call_rule(call.entity, &call.name);
        if !rule.is_some_and(|rule| call.is_allowed(&self.world, rule)) {
            return Ok(());
        }
        let arguments = self.state.net.names(&self.world, &self.assets).for_here(call.arguments.clone());
        let (arguments, (scripts, mut host)) = (arguments.as_list().unwrap_or_default(), self.stepping());
        if call.is_from_client() {
            return scripts.answer(&mut host, call.entity, &call.name, arguments);
        }
        scripts.tell(&mut host, Audience::Entity(call.entity), &call.name, arguments);
        Ok(())
    }

    /// Comes after the game's own code, and before cameras follow.
    pub(super) fn end_network(&mut self) {
        let leaders = self.shared_animators(Cueing::Gives);
        self.animation.give_cues(&leaders, &mut self.world, &self.assets);
        let (net, mut stage) = self.staging();
        net.end_step(&mut stage).iter().for_each(|error| self.report(error));
    }
}
