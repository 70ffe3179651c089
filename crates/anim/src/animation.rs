//! The step of everything that animates.

use std::collections::HashSet;

use wigeon_assets::Assets;
use wigeon_core::{Entity, Error};
use wigeon_model::Model;
use wigeon_scene::World;

use crate::animator::{Advance, ChildModels};
use crate::attachment::Attacher;
use crate::fields::FieldWork;
use crate::library::{Binder, Library};
use crate::{AnimationEvents, Animator, Flipbook, model_of};

/// No more than this many mistakes are remembered, and so reported.
const MOST_FAULTS: usize = 1024;

/// Runs animators, attachments and flipbooks. It holds caches only, so no snapshot needs it.
///
/// In a step, [`step`](Self::step) comes before physics and [`settle`](Self::settle) at the end.
#[derive(Default)]
pub struct Animation {
    library: Library,
    child_models: ChildModels,
    advance: Advance,
    attacher: Attacher,
    field_work: Vec<FieldWork>,
    reported: HashSet<Error>,
    errors: Vec<Error>,
}

impl Animation {
    /// Moves every animation on by `seconds`, writes the fields that clips animate, and replaces
    /// `events` with what happened.
    pub fn step(&mut self, world: &mut World, assets: &Assets, seconds: f32, events: &mut AnimationEvents) {
        events.passed.clear();
        events.finished.clear();
        let library = &mut self.library;
        library.hear_of_reloads(assets);
        self.child_models.gather(world);
        for (entity, animator, model) in world.query::<(Entity, &mut Animator, Option<&Model>)>() {
            let model = self.child_models.source(entity, model);
            let (animator, binder) = (animator.into_mut(), &mut Binder { library, assets, entity });
            let began =
                !animator.is_prepared(model, binder.library.edition) && animator.prepare(model, binder);
            self.advance.run((entity, animator), seconds, binder, events);
            animator.list_field_work(entity, began, &mut self.field_work);
        }
        self.write_fields(world, assets);
        for (entity, flipbook) in world.query::<(Entity, &mut Flipbook)>() {
            let flipbook = flipbook.into_mut();
            flipbook.prepare(&mut Binder { library: &mut self.library, assets, entity });
            flipbook.advance(entity, seconds, events);
        }
        self.name_faults(world);
    }

    /// Starts what has been spawned or asked for since the step, with no time passing, and puts
    /// attachments on their bones. After it, every entity can be drawn.
    pub fn settle(&mut self, world: &mut World, assets: &Assets) {
        let library = &mut self.library;
        library.hear_of_reloads(assets);
        self.child_models.gather(world);
        let animators = world.query::<(Entity, &mut Animator, Option<&Model>)>().including_disabled();
        for (entity, mut animator, model) in animators {
            let model = self.child_models.source(entity, model);
            if !animator.is_prepared(model, library.edition)
                && animator.prepare(model, &mut Binder { library, assets, entity })
            {
                animator.list_field_work(entity, true, &mut self.field_work);
            }
        }
        self.write_fields(world, assets);
        let library = &mut self.library;
        for (entity, mut flipbook) in world.query::<(Entity, &mut Flipbook)>() {
            if !flipbook.is_prepared(library.edition) {
                flipbook.prepare(&mut Binder { library, assets, entity });
            }
        }
        self.attacher.run(world, assets, library);
        library.sweep();
        self.name_faults(world);
    }

    /// Like [`step`](Self::step), for the animators of these entities alone, as when a prediction is corrected.
    pub fn step_only(
        &mut self,
        entities: &[Entity],
        (world, assets): (&mut World, &Assets),
        seconds: f32,
        events: &mut AnimationEvents,
    ) {
        self.with_prepared(entities, world, assets, |advance, animator, binder| {
            advance.run((binder.entity, animator), seconds, binder, events);
        });
    }

    /// Starts what these entities' animators have been asked for, and writes their `cues`.
    pub fn give_cues(&mut self, entities: &[Entity], world: &mut World, assets: &Assets) {
        self.with_prepared(entities, world, assets, |_, animator, _| animator.give_cues());
    }

    fn with_prepared(
        &mut self,
        entities: &[Entity],
        world: &mut World,
        assets: &Assets,
        mut act: impl FnMut(&mut Advance, &mut Animator, &mut Binder),
    ) {
        for &entity in entities {
            let model = model_of(world, entity).map(|(_, model)| model.source.clone()).unwrap_or_default();
            let Some(animator) = world.get_mut::<Animator>(entity) else { continue };
            let animator = animator.into_mut();
            let binder = &mut Binder { library: &mut self.library, assets, entity };
            let began =
                !animator.is_prepared(&model, binder.library.edition) && animator.prepare(&model, binder);
            act(&mut self.advance, animator, binder);
            animator.list_field_work(entity, began, &mut self.field_work);
        }
        self.write_fields(world, assets);
    }

    /// Makes a world that has just been restored ready to pose, and changes none of its state.
    pub fn restored(&mut self, world: &mut World, assets: &Assets) {
        let library = &mut self.library;
        library.hear_of_reloads(assets);
        self.child_models.gather(world);
        let animators = world.query::<(Entity, &mut Animator, Option<&Model>)>().including_disabled();
        for (entity, mut animator, model) in animators {
            let model = self.child_models.source(entity, model);
            animator.bind(model, &mut Binder { library, assets, entity });
        }
    }

    /// The mistakes in content that have been met since the last call. Each is given once.
    pub fn take_errors(&mut self) -> Vec<Error> {
        std::mem::take(&mut self.errors)
    }

    fn write_fields(&mut self, world: &mut World, assets: &Assets) {
        self.field_work.drain(..).for_each(|work| work.run(world, assets, &mut self.library.faults));
    }

    /// A mistake that a whole crowd shares is told of its first member only.
    fn name_faults(&mut self, world: &World) {
        for (entity, error) in self.library.faults.drain(..) {
            if self.reported.len() < MOST_FAULTS && self.reported.insert(error.clone()) {
                let name = world.name(entity).map_or_else(|| format!("{entity:?}"), str::to_owned);
                self.errors.push(error.about(format_args!("entity `{name}`")));
            }
        }
    }
}
