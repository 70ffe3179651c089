//! A 2D and 3D game engine for small teams.
//!
//! ```no_run
#![doc = include_str!("../examples/waddle.rs")]
//! ```
//!
//! Goals, in order:
//!
//! 1. Every run replays. Game logic runs in fixed steps, and all that reaches a step from outside
//!    comes through one door. Drawing interpolates, and cannot change the world.
//! 2. A game sees an [`App`], a [`Tick`] and a [`Draw`], never a window system or a graphics API.
//! 3. What ships holds no cook: this crate reads cooked data only.
//!
//! The Cargo features `3d`, `audio`, `net`, `physics` and `scripts` are those parts of the engine, and `tools` is what
//! the editor and play tests need besides all five. They are all on by default.
//!
//! What these pages show keeps working in later releases. The crates below this one, and hidden items, may change.

#![cfg_attr(
    not(feature = "tools"),
    allow(unused, unreachable_pub, reason = "some of the crate serves only its tools")
)]

#[cfg(feature = "scripts")]
mod api;
mod app;
mod clock;
#[cfg(feature = "net")]
mod connection;
mod content;
#[cfg(feature = "tools")]
mod embedded;
mod exports;
mod finished;
mod frame;
mod logging;
mod multiplayer;
mod optional;
mod options;
mod overlay;
mod player;
mod player_files;
mod replay;
mod screen;
mod session;
mod simulation;
mod stats_overlay;
mod systems;
#[cfg(feature = "tools")]
mod testing;
mod wishes;

pub use app::{App, AppDesc};
pub use exports::*;
pub use finished::{Finished, Stats};
pub use logging::init_logging;
pub use options::RunOptions;
pub use player::play;
pub use simulation::{Simulation, Snapshot, Storage, TickInput};
pub use systems::{Draw, Outcome, Tick};
pub use wigeon_core::{Buffer, Error, Errors, Place, Result, Scratch, math, reflect};
pub use wigeon_gpu::{Backend, Picture};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// What the editor and the `wigeon` program use. Any release may change it.
#[cfg(feature = "tools")]
#[doc(hidden)]
pub mod tools {
    pub use crate::embedded::{Embedded, Still};
    pub use crate::finished::save_png;
    pub use crate::logging::{capture_log, listen_to_log};
    pub use crate::options::parse_size;
    pub use crate::overlay::Notice;
    pub use crate::replay::is_recording;
    pub use crate::simulation::Lap;
    pub use crate::testing::{PlayTest, register_api as register_test_api};
}

/// What most games use.
pub mod prelude {
    pub use wigeon_anim::{Animator, Attachment, CameraFollow, CameraShake, Flipbook, PlayOptions};
    pub use wigeon_assets::kinds::Texture;
    pub use wigeon_assets::{Assets, Handle};
    pub use wigeon_audio::{AudioListener, AudioSource, Sound};
    pub use wigeon_core::input::{Input, Key, PlatformRequest};
    pub use wigeon_core::math::{Ease, Quat, Rect, Rng, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
    pub use wigeon_core::{Blend, Color, Entity, Reflect};
    pub use wigeon_model::{Material, MeshBuilder, Model, StandardMaterial};
    #[cfg(feature = "3d")]
    pub use wigeon_nav::{NavAgent, NavMesh, NavStatus};
    pub use wigeon_net::{CallRule, CallTarget, Control, Networked, PlayerId, RemoteCall};
    pub use wigeon_particles::{Particles, Trail};
    #[cfg(feature = "physics")]
    pub use wigeon_physics::{
        BodyKind, Character2d, Collider2d, Joint2d, JointKind, QueryFilter, RigidBody2d, Shape2d,
    };
    #[cfg(all(feature = "physics", feature = "3d"))]
    pub use wigeon_physics::{Character3d, Collider3d, Joint3d, RigidBody3d, Shape3d};
    pub use wigeon_render::{
        Align, Camera, Canvas, Circle, Environment, Light, LightKind, Line, PostProcess, Rectangle, Sprite,
        Text,
    };
    pub use wigeon_scene::{Scene, Transform, World};
    pub use wigeon_text::Font;
    pub use wigeon_tiles::{MapAsset, MapObject, Tile, Tilemap, Tiles};

    pub use crate::{App, AppDesc, Draw, Tick};
}
