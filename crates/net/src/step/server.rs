//! A server's side of the step: what it takes from its clients, and what it does not.

use wigeon_core::{Entity, Error, Scratch};
use wigeon_scene::World;

use super::spawning::despawn_with_holder;
use super::{Call, Net, News, Stage, reporting};
use crate::fields::{Spot, describe};
use crate::wire::Write;
use crate::{Control, NOBODY, Networked, PlayerId};

impl Net {
    pub(super) fn serve(&mut self, stage: &mut Stage) {
        let is_remote =
            |it: &Networked| it.control == Control::Owner && it.owner != NOBODY && it.owner != self.me;
        let all = stage.world.read::<(Entity, &Networked)>();
        let wrong = all.filter(|&(entity, networked)| stage.world.is_remote(entity) != is_remote(networked));
        for entity in wrong.map(|(entity, _)| entity).collect::<Vec<_>>() {
            stage.world.set_remote(entity, !stage.world.is_remote(entity));
        }

        let guests = self.players.iter_mut().filter(|player| player.id != self.me);
        let mut written: Scratch<Vec<_>> = guests.map(|player| (player.id, player.play_next())).collect();
        for (player, mut writes) in written.drain(..) {
            writes.sort_by_key(|write| write.entity);
            writes
                .chunk_by(|a, b| a.entity == b.entity)
                .for_each(|writes| self.accept(stage, player, writes));
        }
        for (player, call) in self.passing.calls.drain(..) {
            let call =
                self.directory.entity(stage.world, call.entity).and_then(|it| Call::new(it, player, call));
            self.passing.news.extend(call.map(News::Call));
        }
        // A player's last calls come before their leaving.
        self.passing.news.sort_by_key(|news| matches!(news, News::Left(_)));
    }

    /// Sets those fields of one entity that are the player's to set. The rest may be an honest mistake:
    /// the entity can have changed hands while the packet was on its way.
    fn accept(&mut self, stage: &mut Stage, player: PlayerId, writes: &[Write]) {
        let Some(entity) = self.directory.entity(stage.world, writes[0].entity) else { return };
        let Some(networked) = stage.world.get::<Networked>(entity).filter(|it| it.owner == player) else {
            return;
        };
        let form = describe(stage.world, stage.scripts, entity, networked, &mut drop);
        for field in form.fields.iter().filter(|field| field.mark.owner_writes) {
            let key = field.key();
            if let Some(Write { cell, .. }) = writes.iter().rfind(|write| write.field == key)
                && let Some(spot) = Spot::new(entity, field, stage.world)
                && spot.accepts(&self.directory.names(stage.world, stage.assets), stage.scripts, cell)
            {
                reporting(spot, stage, &mut self.passing.news, |stage| {
                    spot.write(stage, &self.directory, cell)
                });
            }
        }
    }

    /// Reports the pushes that named no replicated field. It does so offline too, where most testing is done.
    pub(super) fn check_pushes(&mut self, stage: &mut Stage) {
        for (entity, label) in self.passing.pushes.drain(..).filter(|_| self.client.is_none()) {
            let Some(networked) = stage.world.get::<Networked>(entity) else { continue };
            let form = describe(stage.world, stage.scripts, entity, networked, &mut drop);
            let labels: Vec<_> = form.fields.iter().map(|field| field.label().to_string()).collect();
            if !labels.contains(&label) && self.misspelt.insert(label.clone()) {
                let error = Error::unknown("replicated field", &label, labels.iter().map(String::as_str));
                let name = stage.world.name(entity).unwrap_or("without a name");
                self.passing.errors.push(error.about("push").about(format_args!("entity `{name}`")));
            }
        }
    }

    /// Once the game has heard that a player has left: despawns what they still own, except that what
    /// the level placed goes to nobody.
    #[doc(hidden)]
    pub fn clear_up_after(&self, player: PlayerId, world: &mut World) {
        let all = world.read::<(Entity, &Networked)>().including_disabled();
        for entity in all.filter(|(_, it)| it.owner == player).map(|(entity, _)| entity).collect::<Vec<_>>() {
            world.set_remote(entity, false);
            match world.scene_of(entity).is_some_and(|scene| world.scenes().any(|(added, _)| added == scene))
            {
                true => world.get_mut::<Networked>(entity).into_iter().for_each(|mut it| it.owner = NOBODY),
                false => despawn_with_holder(world, entity),
            }
        }
    }
}
