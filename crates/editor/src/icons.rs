//! Icons for components and for kinds of asset. What is not listed gets a plain one.

use egui::Color32;
use lucide_icons::Icon;
use wigeon::scene::{Entity, World};

use crate::theme;

const FLAT: Color32 = Color32::from_rgb(0x8f, 0xb4, 0xf5);
const SOLID: Color32 = Color32::from_rgb(0xf0, 0x93, 0x8c);
const INTERFACE: Color32 = Color32::from_rgb(0x8f, 0xdb, 0xa0);
const LIGHT: Color32 = Color32::from_rgb(0xf0, 0xcf, 0x7a);
const MOTION: Color32 = Color32::from_rgb(0xc4, 0xa0, 0xf0);
const PHYSICS: Color32 = Color32::from_rgb(0x74, 0xd0, 0xc0);

pub(crate) type Look = (Icon, Color32);

/// By how a component's name starts. An entity has the icon of its first component in this order.
const COMPONENTS: &[(&str, Look)] = &[
    ("Camera", (Icon::Video, MOTION)),
    ("Light", (Icon::Lightbulb, LIGHT)),
    ("Environment", (Icon::CloudSun, LIGHT)),
    ("Model", (Icon::Box, SOLID)),
    ("Tilemap", (Icon::Grid3x3, FLAT)),
    ("Sprite", (Icon::Image, FLAT)),
    ("Particles", (Icon::Sparkles, MOTION)),
    ("Trail", (Icon::Spline, MOTION)),
    ("Menu", (Icon::AppWindow, INTERFACE)),
    ("Panel", (Icon::PanelTop, INTERFACE)),
    ("ScrollList", (Icon::List, INTERFACE)),
    ("Button", (Icon::MousePointerClick, INTERFACE)),
    ("Toggle", (Icon::ToggleRight, INTERFACE)),
    ("Slider", (Icon::SlidersHorizontal, INTERFACE)),
    ("ProgressBar", (Icon::Gauge, INTERFACE)),
    ("Dropdown", (Icon::ListChevronsUpDown, INTERFACE)),
    ("TextField", (Icon::TextCursorInput, INTERFACE)),
    ("Label", (Icon::Type, INTERFACE)),
    ("Image", (Icon::Image, INTERFACE)),
    ("Text", (Icon::Type, FLAT)),
    ("Rectangle", (Icon::Square, FLAT)),
    ("Circle", (Icon::Circle, FLAT)),
    ("Line", (Icon::Slash, FLAT)),
    ("Audio", (Icon::Volume2, LIGHT)),
    ("Character", (Icon::PersonStanding, PHYSICS)),
    ("NavAgent", (Icon::Footprints, PHYSICS)),
    ("NavMesh", (Icon::Route, PHYSICS)),
    ("RigidBody", (Icon::Weight, PHYSICS)),
    ("Collider", (Icon::Scan, PHYSICS)),
    ("Joint", (Icon::Link, PHYSICS)),
    ("Animat", (Icon::Clapperboard, MOTION)),
    ("Flipbook", (Icon::Film, MOTION)),
    ("PostProcess", (Icon::Aperture, MOTION)),
    ("Layout", (Icon::LayoutDashboard, INTERFACE)),
    ("Pin", (Icon::Pin, INTERFACE)),
    ("Style", (Icon::Palette, INTERFACE)),
    ("Script", (Icon::ScrollText, theme::WEAK)),
    ("Tags", (Icon::Tags, theme::WEAK)),
];

fn rank(component: &str) -> Option<usize> {
    COMPONENTS.iter().position(|(start, _)| component.starts_with(start))
}

pub(crate) fn of_component(name: &str) -> Look {
    let plain = if name == "Transform" { Icon::Move3d } else { Icon::Puzzle };
    rank(name).map_or((plain, theme::WEAK), |rank| COMPONENTS[rank].1)
}

pub(crate) fn of_entity(world: &World, entity: Entity) -> Look {
    let present = world.registry().iter().filter(|kind| kind.get(world, entity).is_some());
    let plain = if world.children(entity).next().is_some() { Icon::Group } else { Icon::CircleDashed };
    present.filter_map(|kind| rank(kind.name())).min().map_or((plain, theme::WEAK), |rank| COMPONENTS[rank].1)
}

pub(crate) fn of_asset(kind: &str) -> Look {
    match kind {
        "scene" => (Icon::Package, theme::PREFAB),
        "texture" => (Icon::Image, FLAT),
        "sprite_sheet" => (Icon::Film, MOTION),
        "model" | "mesh" => (Icon::Box, SOLID),
        "material" => (Icon::Blend, SOLID),
        "shader" => (Icon::FileCode, SOLID),
        "clip" | "state_machine" => (Icon::Clapperboard, MOTION),
        "audio" => (Icon::AudioLines, LIGHT),
        "script" => (Icon::ScrollText, PHYSICS),
        "font" => (Icon::Type, INTERFACE),
        "theme" => (Icon::Palette, INTERFACE),
        "strings" => (Icon::Languages, INTERFACE),
        "tilemap" => (Icon::Grid3x3, FLAT),
        "navmesh" => (Icon::Route, PHYSICS),
        "data" => (Icon::Table, theme::WEAK),
        _ => (Icon::File, theme::WEAK),
    }
}
