//! What games may use of the engine's crates. A name in this file is a promise to keep it.

/// Animators, flipbooks and camera rigs.
pub mod anim {
    pub use wigeon_anim::{
        AnimationEvent, AnimationEvents, AnimationFinished, Animator, Attachment, AvoidWalls, BlendClip,
        CameraFollow, CameraShake, ClipName, Flipbook, FollowMode, PlayOptions, Playing, Poser, RootMotion,
        SheetFrame, SheetHandle, SheetSlice, SheetTag, ShownFrame, SliceKey, SpriteSheet, StateMachine,
        Stride,
    };
}

/// Handles, loading, packs and the virtual file system.
pub mod assets {
    pub use wigeon_assets::{
        AnyHandle, Asset, AssetEvent, AssetId, AssetKind, AssetPath, Assets, AssetsDesc, Bytes, Change,
        Content, Cooked, Entry, EventCursor, Folder, Found, Group, Handle, LoadContext, Memory, MountId,
        Override, Pack, PackEntry, Priority, Progress, Source, Status, Vfs,
    };

    /// The kinds of asset that no one subject owns, and the project's settings.
    pub mod kinds {
        pub use wigeon_assets::kinds::{
            Blob, ColorSpace, Data, EntryPoint, GameSettings, Sampler, Shader, ShaderStage, TextSettings,
            Texture, TextureAlpha, TextureDesc, TextureFilter, TextureFormat, TextureLevel, TextureWrap,
            UiScaling, UiSettings, WindowSettings,
        };
    }

    /// Writes and reads the cooked bytes of a game's own kind of asset.
    pub mod layout {
        pub use wigeon_assets::layout::{Array, Reader, Writer, damaged};
    }
}

/// Sounds, voices and buses.
pub mod audio {
    pub use wigeon_audio::{
        Audio, AudioEffect, AudioListener, AudioSettings, AudioSource, AudioSpace, Bus, BusSettings,
        FinishedVoice, Sound, Voice, VoiceId,
    };
}

/// JSON and TOML as one tree of values.
pub mod data {
    pub use wigeon_core::data::{
        FieldPath, Map, Parsed, Step, Value, decode_text, parse_json, parse_toml, to_json, to_json_line,
    };
}

/// Keys, pads, actions, and what a game asks of its window.
pub mod input {
    pub use wigeon_core::input::{
        Action, Bindings, Button, ButtonState, CursorMode, Device, Input, InputEvent, InputSettings, Key,
        MAX_PLAYERS, PlatformRequest, PlayerInput, Stick,
    };
}

/// Meshes, materials and models.
pub mod model {
    pub use wigeon_model::{
        BlendMode, Channel, Clip, Influence, Material, Mesh, MeshBuilder, Model, ModelAsset, MorphTarget,
        Part, Primitive, Skeleton, StandardMaterial, StandardTextures, StandardValues, TextureMap,
        TextureSlot,
    };
}

/// Navigation meshes and their agents.
#[cfg(feature = "3d")]
pub mod nav {
    pub use wigeon_nav::{NavAgent, NavArrival, NavHit, NavMesh, NavMeshAsset, NavPath, NavStatus};
}

/// Replication, prediction and remote calls.
pub mod net {
    pub use wigeon_net::{
        Arrival, Call, CallRule, CallTarget, Changed, Control, HOST, HostOptions, JoinOptions, NOBODY, Net,
        NetSettings, NetStatus, Networked, News, PlayerId, RemoteCall,
    };

    /// What carries the datagrams.
    pub mod transport {
        pub use wigeon_net::transport::{Access, Event, Network, PeerKey, Place, Transport};
        #[cfg(feature = "net")]
        pub use wigeon_net::transport::{Conditions, MemoryNetwork, Udp, make_token};
    }
}

/// Emitters and trails.
pub mod particles {
    pub use wigeon_particles::{Burst, Curve, EmitterShape, Gradient, ParticleSpace, Particles, Stop, Trail};
}

/// Bodies, colliders, joints, characters and queries.
#[cfg(feature = "physics")]
pub mod physics {
    pub use wigeon_physics::{
        BodyKind, Census, Character2d, Collider2d, ContactEnter, ContactExit, Hit2d, Joint2d, JointBreak,
        JointKind, JointRest2d, Motor, Physics2d, PhysicsEvent, PhysicsSettings, Queries2d, QueryFilter,
        RigidBody2d, SensorEnter, SensorExit, Shape2d, Touch,
    };
    #[cfg(feature = "3d")]
    pub use wigeon_physics::{
        Character3d, Collider3d, Hit3d, Joint3d, JointRest3d, Physics3d, Queries3d, RigidBody3d, Shape3d,
    };
}

/// What a port implements, and the platform of tests.
pub mod platform {
    pub use wigeon_platform::{
        Application, Display, Flow, Frame, Headless, Platform, Seats, Window, WindowDesc, raw_window_handle,
    };
}

/// Cameras, and all that they see.
pub mod render {
    pub use wigeon_render::{
        Align, AntiAliasing, Billboard, Camera, Canvas, Circle, Environment, Light, Light2d, Light2dKind,
        LightKind, Lighting2d, Line, Occluder2d, OccluderShape, Parallax, PassStats, Pen, PostProcess,
        Projection, Rectangle, RenderTarget, Sprite, Text, ToneMapping, View, YSort,
    };
}

/// The world, and the documents that it is built from.
pub mod scene {
    pub use wigeon_scene::{
        Applied, Bundle, Change, Component, ComponentType, Cursor, Document, Edit, Entity, Entry, EntryState,
        Files, Finding, Fit, History, Library, Matches, Merged, Mut, Poses, PrefabUpdate, Query, ReadOnly,
        Reflected, Registry, Scene, SceneId, Severity, Transform, World, merge,
    };

    /// Functions and events for scripts.
    pub mod api {
        pub use wigeon_scene::api::{Api, Body, Events, Host, Str, Time};
    }
}

/// The components of scripts.
#[cfg(feature = "scripts")]
pub mod script {
    pub use wigeon_script::{Module, Script, Tags};
}

/// Fonts and translation.
pub mod text {
    pub use wigeon_text::{
        Align, Font, GlyphId, Layout, LayoutOptions, Line, Locale, PlacedGlyph, Run, Span, SpanStyle,
        SpanStyles, Strings, Values, escape_markup,
    };
}

/// Tile maps.
pub mod tiles {
    pub use wigeon_tiles::{
        AnimatedTile, Area, Axis, DrawOrder, Edits, Fit, Flips, Frame, Grid, Layer, LayerStyle, Layout,
        LayoutKind, MapAsset, MapObject, Marks, ObjectShape, PathOptions, Properties, Stacked, TerrainSet,
        TerrainTile, Tile, TileInfo, Tilemap, Tiles, Tileset,
    };
}

/// Menus and widgets.
pub mod ui {
    pub use wigeon_ui::{
        AlignItems, Anchor, Button, Dropdown, Edges, Flow, Happening, Image, Justify, Label, Layout, Length,
        Menu, Palette, Panel, Pin, ProgressBar, ScrollList, Slider, StateStyle, Style, TextField, Theme,
        Toggle, Ui, UiEvent,
    };
}
