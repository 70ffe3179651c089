//! The names that `wigeon` had in the first release. That this compiles is the test.

#![expect(unused_imports, reason = "the imports are the test")]

mod root {
    use wigeon::{
        App, AppDesc, Backend, Buffer, Draw, Error, Errors, Finished, Outcome, Picture, Place, Result,
        RunOptions, Scratch, Simulation, Snapshot, Stats, Storage, Tick, TickInput, init_logging, play,
    };
}

mod anim {
    use wigeon::anim::{
        AnimationEvent, AnimationEvents, AnimationFinished, Animator, Attachment, AvoidWalls, BlendClip,
        CameraFollow, CameraShake, ClipName, Flipbook, FollowMode, PlayOptions, Playing, Poser, RootMotion,
        SheetFrame, SheetHandle, SheetSlice, SheetTag, ShownFrame, SliceKey, SpriteSheet, StateMachine,
        Stride,
    };
}

mod assets {
    use wigeon::assets::{
        AnyHandle, Asset, AssetEvent, AssetId, AssetKind, AssetPath, Assets, AssetsDesc, Bytes, Change,
        Content, Cooked, Entry, EventCursor, Folder, Found, Group, Handle, LoadContext, Memory, MountId,
        Override, Pack, PackEntry, Priority, Progress, Source, Status, Vfs,
    };
}

mod assets_kinds {
    use wigeon::assets::kinds::{
        Blob, ColorSpace, Data, EntryPoint, GameSettings, Sampler, Shader, ShaderStage, TextSettings,
        Texture, TextureAlpha, TextureDesc, TextureFilter, TextureFormat, TextureLevel, TextureWrap,
        UiScaling, UiSettings, WindowSettings,
    };
}

mod assets_layout {
    use wigeon::assets::layout::{Array, Reader, Writer, damaged};
}

mod audio {
    use wigeon::audio::{
        Audio, AudioEffect, AudioListener, AudioSettings, AudioSource, AudioSpace, Bus, BusSettings,
        FinishedVoice, Sound, Voice, VoiceId,
    };
}

mod data {
    use wigeon::data::{
        FieldPath, Map, Parsed, Step, Value, decode_text, parse_json, parse_toml, to_json, to_json_line,
    };
}

mod input {
    use wigeon::input::{
        Action, Bindings, Button, ButtonState, CursorMode, Device, Input, InputEvent, InputSettings, Key,
        MAX_PLAYERS, PlatformRequest, PlayerInput, Stick,
    };
}

mod math {
    use wigeon::math::{
        Aabb, Affine, Affine3, Affine3A, AffineKind, Ease, EulerRot, FloatExt, Frustum, IVec2, IVec3, Mat2,
        Mat3, Mat4, Quat, Ray, Rect, Rng, UVec2, UVec3, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles, Vec4,
        Vec4Swizzles, acos, asin, atan2, camera, cos, exp, ivec2, ln, pow, rotation_from_degrees,
        rotation_to_degrees, sin, tan, uvec2, vec2, vec3, vec4,
    };
}

mod model {
    use wigeon::model::{
        BlendMode, Channel, Clip, Influence, Material, Mesh, MeshBuilder, Model, ModelAsset, MorphTarget,
        Part, Primitive, Skeleton, StandardMaterial, StandardTextures, StandardValues, TextureMap,
        TextureSlot,
    };
}

mod nav {
    use wigeon::nav::{NavAgent, NavArrival, NavHit, NavMesh, NavMeshAsset, NavPath, NavStatus};
}

mod net {
    use wigeon::net::{
        Arrival, Call, CallRule, CallTarget, Changed, Control, HOST, HostOptions, JoinOptions, NOBODY, Net,
        NetSettings, NetStatus, Networked, News, PlayerId, RemoteCall,
    };
}

mod net_transport {
    use wigeon::net::transport::{
        Access, Conditions, Event, MemoryNetwork, Network, PeerKey, Place, Transport, Udp, make_token,
    };
}

mod particles {
    use wigeon::particles::{Burst, Curve, EmitterShape, Gradient, ParticleSpace, Particles, Stop, Trail};
}

mod physics {
    use wigeon::physics::{
        BodyKind, Census, Character2d, Character3d, Collider2d, Collider3d, ContactEnter, ContactExit, Hit2d,
        Hit3d, Joint2d, Joint3d, JointBreak, JointKind, JointRest2d, JointRest3d, Motor, Physics2d,
        Physics3d, PhysicsEvent, PhysicsSettings, Queries2d, Queries3d, QueryFilter, RigidBody2d,
        RigidBody3d, SensorEnter, SensorExit, Shape2d, Shape3d, Touch,
    };
}

mod platform {
    use wigeon::platform::{
        Application, Display, Flow, Frame, Headless, Platform, Seats, Window, WindowDesc, raw_window_handle,
    };
}

mod prelude {
    use wigeon::prelude::{
        Align, Animator, App, AppDesc, Assets, Attachment, AudioListener, AudioSource, Blend, BodyKind,
        CallRule, CallTarget, Camera, CameraFollow, CameraShake, Canvas, Character2d, Character3d, Circle,
        Collider2d, Collider3d, Color, Control, Draw, Ease, Entity, Environment, Flipbook, Font, Handle,
        Input, Joint2d, Joint3d, JointKind, Key, Light, LightKind, Line, MapAsset, MapObject, Material,
        MeshBuilder, Model, NavAgent, NavMesh, NavStatus, Networked, Particles, PlatformRequest, PlayOptions,
        PlayerId, PostProcess, Quat, QueryFilter, Rect, Rectangle, Reflect, RemoteCall, RigidBody2d,
        RigidBody3d, Rng, Scene, Shape2d, Shape3d, Sound, Sprite, StandardMaterial, Text, Texture, Tick,
        Tile, Tilemap, Tiles, Trail, Transform, Vec2, Vec3, Vec3Swizzles, World, vec2, vec3,
    };
}

mod reflect {
    use wigeon::reflect::{
        ASSET_KEY, AssetField, Custom, ENTITY_KEY, Entries, ExactLinks, Field, Fields, InfoFn, Integer, Kind,
        Limits, Links, List, NoLinks, Optional, Problem, Reference, Reflect, Replicate, TypeInfo, Variant,
        Variants, View, ViewMut, apply, apply_to_field, field, field_mut, from_value, is_asset_path,
        json_schema, read_state, to_sparse_value, to_value, visit_references, write_state,
    };
}

mod render {
    use wigeon::render::{
        Align, AntiAliasing, Billboard, Camera, Canvas, Circle, Environment, Light, Light2d, Light2dKind,
        LightKind, Lighting2d, Line, Occluder2d, OccluderShape, Parallax, PassStats, Pen, PostProcess,
        Projection, Rectangle, RenderTarget, Sprite, Text, ToneMapping, View, YSort,
    };
}

mod scene {
    use wigeon::scene::{
        Applied, Bundle, Change, Component, ComponentType, Cursor, Document, Edit, Entity, Entry, EntryState,
        Files, Finding, Fit, History, Library, Matches, Merged, Mut, Poses, PrefabUpdate, Query, ReadOnly,
        Reflected, Registry, Scene, SceneId, Severity, Transform, World, merge,
    };
}

mod scene_api {
    use wigeon::scene::api::{Api, Body, Events, Host, Str, Time};
}

mod script {
    use wigeon::script::{Module, Script, Tags};
}

mod text {
    use wigeon::text::{
        Align, Font, GlyphId, Layout, LayoutOptions, Line, Locale, PlacedGlyph, Run, Span, SpanStyle,
        SpanStyles, Strings, Values, escape_markup,
    };
}

mod tiles {
    use wigeon::tiles::{
        AnimatedTile, Area, Axis, DrawOrder, Edits, Fit, Flips, Frame, Grid, Layer, LayerStyle, Layout,
        LayoutKind, MapAsset, MapObject, Marks, ObjectShape, PathOptions, Properties, Stacked, TerrainSet,
        TerrainTile, Tile, TileInfo, Tilemap, Tiles, Tileset,
    };
}

mod ui {
    use wigeon::ui::{
        AlignItems, Anchor, Button, Dropdown, Edges, Flow, Happening, Image, Justify, Label, Layout, Length,
        Menu, Palette, Panel, Pin, ProgressBar, ScrollList, Slider, StateStyle, Style, TextField, Theme,
        Toggle, Ui, UiEvent,
    };
}
