//! Physics in as many dimensions as this build has: both, 2D alone, or none.

#![cfg_attr(
    not(feature = "physics"),
    allow(unused, clippy::ptr_arg, reason = "with no space, the methods do nothing")
)]

use wigeon_assets::Assets;
use wigeon_assets::kinds::PhysicsSettings;
use wigeon_core::data::Value;
use wigeon_core::math::Vec3;
use wigeon_core::reflect::{Links, from_value, to_sparse_value};
use wigeon_core::{Color, Entity, Error, Result};
use wigeon_scene::World;
use wigeon_scene::api::{Events, Host};

use super::Laps;
use super::snapshot::{put_part, take_part};

pub(crate) struct Physics {
    #[cfg(feature = "physics")]
    pub(super) two: wigeon_physics::Physics2d,
    #[cfg(all(feature = "physics", feature = "3d"))]
    pub(super) three: wigeon_physics::Physics3d,
    /// Empty between frames.
    #[cfg(feature = "physics")]
    lines: Vec<wigeon_physics::DebugLine>,
}

/// Does the same to each space, whose index is 0 in 2D and 1 in 3D. They have the same methods, but no common trait.
macro_rules! each {
    (&mut $physics:ident, $($rest:tt)*) => { each!([mut] $physics, $($rest)*) };
    (&$physics:ident, $($rest:tt)*) => { each!([] $physics, $($rest)*) };
    ([$($borrow:tt)?] $physics:ident, |$space:ident $(, $index:ident)?| $body:expr) => {
        #[cfg(feature = "physics")]
        {
            let $space = &$($borrow)? $physics.two;
            $(let $index = 0;)?
            $body;
        }
        #[cfg(all(feature = "physics", feature = "3d"))]
        {
            let $space = &$($borrow)? $physics.three;
            $(let $index = 1;)?
            $body;
        }
    };
}

impl Physics {
    pub(super) fn new(assets: &Assets, settings: &PhysicsSettings) -> Self {
        let mut physics = Self {
            #[cfg(feature = "physics")]
            two: wigeon_physics::Physics2d::new(assets),
            #[cfg(all(feature = "physics", feature = "3d"))]
            three: wigeon_physics::Physics3d::new(assets),
            #[cfg(feature = "physics")]
            lines: Vec::new(),
        };
        physics.configure(settings);
        physics
    }

    pub(super) fn configure(&mut self, settings: &PhysicsSettings) {
        each!(&mut self, |space| space.configure(settings));
    }

    pub(super) fn step(&mut self, world: &mut World, events: &mut Events, seconds: f32, laps: &mut Laps) {
        each!(&mut self, |space, index| {
            space.step(world, events, seconds);
            laps.end(["physics 2D", "physics 3D"][index]);
        });
    }

    pub(super) fn catch_up(&mut self, world: &mut World, entities: &[Entity], seconds: f32) {
        each!(&mut self, |space| space.catch_up(world, entities, seconds));
    }

    pub(super) fn take_errors(&mut self) -> Vec<Error> {
        let mut errors = Vec::new();
        each!(&mut self, |space| errors.extend(space.take_errors()));
        errors
    }

    pub(super) fn lend_mut<'a>(&'a mut self, mut host: Host<'a>) -> Host<'a> {
        each!(&mut self, |space| host = host.lend_mut(space));
        host
    }

    pub(super) fn lend<'a>(&'a self, mut host: Host<'a>) -> Host<'a> {
        each!(&self, |space| host = host.lend(space));
        host
    }

    pub(crate) fn debug_lines(&mut self, world: &World, blend: f32, out: &mut Vec<(Vec3, Vec3, Color)>) {
        each!(&self, |space| {
            space.debug_lines(world, blend, &mut self.lines);
            out.extend(self.lines.drain(..).map(|line| (line.from, line.to, line.color)));
        });
    }

    pub(super) fn capture(&self, bytes: &mut Vec<u8>) {
        each!(&self, |space| put_part(bytes, |out| space.capture(out)));
    }

    pub(super) fn restore(&mut self, bytes: &mut &[u8]) -> Result {
        each!(&mut self, |space| space.restore(take_part(bytes)?)?);
        Ok(())
    }

    /// What a saved game keeps of 2D, and of 3D.
    pub(super) fn save(&self, links: &dyn Links) -> [Value; 2] {
        let mut saved = <[Value; 2]>::default();
        each!(&self, |space, index| saved[index] = to_sparse_value(&space.save(), links));
        saved
    }

    pub(super) fn load(&mut self, world: &mut World, saved: [&Value; 2], links: &dyn Links) {
        each!(&mut self, |space, index| space
            .load(world, from_value(saved[index], links).unwrap_or_default()));
    }
}
