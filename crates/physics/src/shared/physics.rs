//! The simulation as its owner sees it: settings, the step, and snapshots.

use wigeon_assets::Assets;
use wigeon_assets::kinds::PhysicsSettings;
use wigeon_core::{Entity, Error, Result, Scratch};
use wigeon_scene::World;
use wigeon_scene::api::Events;

use super::dimension::flatten;
use super::queries::check_vector;
use super::space::Space;
use super::step::{Advance, LONGEST_STEP};
use super::sync::Sync;
use super::watch::Watch;
use super::{Character, Queries, Vector};
use crate::events::{PhysicsEvent, settle};
use crate::faults::{Fault, Faults};
use crate::kinds::{Census, LARGEST};
use crate::overlay::DebugLine;

/// The physics of one world, in one dimension. It holds nothing until the world has a component of it.
#[derive(Default)]
pub struct Physics {
    pub(super) space: Option<Box<Space>>,
    pub(super) settings: PhysicsSettings,
    /// Without a store, a shape that names an asset is a fault.
    assets: Option<Assets>,
    pub(super) watch: Watch,
    pub(super) faults: Faults,
    overlay: bool,
}

impl Physics {
    /// Physics whose shapes may be made from `assets`.
    #[doc(hidden)]
    pub fn new(assets: &Assets) -> Self {
        Self { assets: Some(assets.clone()), ..Self::default() }
    }

    /// Takes the `[physics]` table, at the start or when it has been reloaded.
    #[doc(hidden)]
    pub fn configure(&mut self, settings: &PhysicsSettings) {
        if settings.overlay != self.settings.overlay {
            self.overlay = settings.overlay;
        }
        if settings.layers != self.settings.layers {
            self.watch = Watch::default();
        }
        self.settings.clone_from(settings);
    }

    /// Takes in what the game changed, moves everything on by `seconds`, writes the result to the
    /// world, and sends what happened to `events`. At 0 nothing moves, and more than 10 count as 10.
    #[doc(hidden)]
    pub fn step(&mut self, world: &mut World, events: &mut Events, seconds: f32) {
        // Shorter steps overflow the solver's reciprocals, and move nothing that can be seen.
        let passes = (1e-6..f32::INFINITY).contains(&seconds);
        self.sync(world, passes);
        let Some(space) = self.space.as_deref_mut() else { return };
        space.events.clear();
        if !passes {
            return;
        }
        space.tune(&self.settings);
        let Advance { mut moved, overflowed, overloads, mut heard } =
            space.advance(seconds.min(LONGEST_STEP));
        settle(&mut heard, &mut space.events);
        for entity in overflowed {
            let fault = Fault::new(
                &[named!("RigidBody"), "velocity"],
                "it overflowed",
                "use gentler forces and masses",
            );
            self.faults.report(world, entity, fault);
        }
        let characters = world.read::<Entity>().with::<Character>().collect();
        space.move_characters(characters, true, world, &mut self.faults, &mut moved);
        let settled = space.write_back(world, &moved);
        self.watch.skip_bodies(world);
        self.watch.read_poses(world, space, Some(&settled));
        space.break_joints(world, overloads);
        space.events.iter().for_each(|event| event.send(world, events));
    }

    /// Brings Rapier in line with the world, for a step or else for queries.
    pub(super) fn sync(&mut self, world: &mut World, for_step: bool) {
        if !self.watch.read_components(world) && self.space.is_none() {
            return;
        }
        let space = self.space.get_or_insert_default();
        self.watch.read_poses(world, space, None);
        let (settings, assets, faults) = (&self.settings, self.assets.as_ref(), &mut self.faults);
        assets.inspect(|assets| self.watch.read_assets(world, space, assets));
        self.watch.suspects.extend(space.reloaded_maps(world, assets));
        let mut sync = Sync {
            world,
            space,
            settings,
            assets,
            faults,
            moved: Scratch::default(),
            reshaped: Scratch::default(),
        };
        sync.run(&mut self.watch);
        if for_step {
            sync.update_joints(&mut self.watch);
        }
        // The step would find them by itself, but not in time for what looks ahead.
        let (moved, looks_ahead) = (sync.moved, !for_step || !space.continuous.is_empty());
        if looks_ahead {
            moved.iter().for_each(|&collider| space.publish(collider));
        }
        space.find_seams(moved);
    }

    /// What the last step has to tell: exits, then enters, each in the order of their entities, then
    /// broken joints.
    pub fn events(&self) -> &[PhysicsEvent] {
        self.space.as_ref().map_or(&[], |space| &space.events)
    }

    /// The faults found since the last call. Each field of each entity is reported once.
    #[doc(hidden)]
    pub fn take_errors(&mut self) -> Vec<Error> {
        self.faults.take()
    }

    /// Questions about the world as it is now, with everything that was spawned, moved or edited.
    /// This is part of the simulation: call it only in a step.
    pub fn query(&mut self, world: &mut World) -> Queries<'_> {
        self.sync(world, false);
        self.query_last_step()
    }

    /// Questions about the world as physics last saw it. This changes nothing, so it suits drawing.
    pub fn query_last_step(&self) -> Queries<'_> {
        Queries { space: self.space.as_deref(), settings: &self.settings, assets: self.assets.as_ref() }
    }

    /// In metres per second squared.
    pub fn gravity(&self) -> Vector {
        self.space.as_ref().and_then(|space| space.gravity).unwrap_or(flatten(self.settings.gravity))
    }

    /// Replaces the gravity of the settings from the next step on, and wakes every body.
    pub fn set_gravity(&mut self, gravity: Vector) -> Result {
        check_vector("gravity", gravity, LARGEST)?;
        self.space.get_or_insert_default().gravity = Some(gravity);
        Ok(())
    }

    /// How much the last step simulated.
    pub fn census(&self) -> Census {
        self.space.as_ref().map_or(Census::default(), |space| Census {
            bodies: space.rapier.bodies.len() - space.retired.len() - 1,
            awake: space.rapier.islands.active_bodies().count(),
            colliders: space.rapier.colliders.len(),
            joints: space.rapier.impulse_joints.len(),
        })
    }

    /// Whether [`debug_lines`](Self::debug_lines) gives any.
    pub fn overlay(&self) -> bool {
        self.overlay
    }

    /// Switches the overlay on or off. It is no part of the simulation.
    pub fn set_overlay(&mut self, shown: bool) {
        self.overlay = shown;
    }

    /// Adds the shapes, contacts and joints to `out`, if the overlay is on. `blend` is as for drawing.
    #[doc(hidden)]
    pub fn debug_lines(&self, world: &World, blend: f32, out: &mut Vec<DebugLine>) {
        if let Some(space) = self.space.as_ref().filter(|_| self.overlay) {
            space.draw(world, blend, out);
        }
    }

    /// Appends the exact state, which is nothing if physics has not been used.
    #[doc(hidden)]
    pub fn capture(&self, out: &mut Vec<u8>) {
        if let Some(space) = &self.space {
            space.write(out);
        }
    }

    /// Goes back to what [`capture`](Self::capture) appended. The world must go back to the same
    /// moment. With no bytes it starts afresh from the world's components.
    ///
    /// # Errors
    /// If the bytes are damaged. Nothing changes then.
    #[doc(hidden)]
    pub fn restore(&mut self, bytes: &[u8]) -> Result {
        self.start_from(if bytes.is_empty() { None } else { Some(Box::new(Space::read(bytes)?)) });
        Ok(())
    }

    pub(super) fn start_from(&mut self, space: Option<Box<Space>>) {
        (self.space, self.watch) = (space, Watch::default());
    }
}
