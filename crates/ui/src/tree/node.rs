//! One widget, as the tree knows it.

use std::sync::Arc;

use taffy::NodeId;
use wigeon_core::Entity;
use wigeon_core::math::{Rect, Vec2};

use super::{Id, Piece};
use crate::style::{Look, Skin};
use crate::{Edges, Flow, Image, Layout, Pin, Tier};

/// What a widget is, with those of its values that show.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Kind {
    /// Only a layout.
    #[default]
    Group,
    Menu {
        modal: bool,
    },
    Panel,
    List {
        offset: f32,
    },
    Label,
    /// With its size in pixels of the texture.
    Image(Image, Vec2),
    Progress {
        fraction: f32,
    },
    Button,
    Toggle {
        on: bool,
    },
    Slider {
        fraction: f32,
    },
    Field {
        shows_hint: bool,
    },
    Dropdown {
        chosen: usize,
    },
}

impl Kind {
    /// What themes call it.
    pub(crate) fn name(&self) -> &'static str {
        match self {
            Self::Group => "layout",
            Self::Menu { .. } => "menu",
            Self::Panel => "panel",
            Self::List { .. } => "scroll_list",
            Self::Label => "label",
            Self::Image(..) => "image",
            Self::Progress { .. } => "progress_bar",
            Self::Button => "button",
            Self::Toggle { .. } => "toggle",
            Self::Slider { .. } => "slider",
            Self::Field { .. } => "text_field",
            Self::Dropdown { .. } => "dropdown",
        }
    }

    /// Whether the player can do something to it.
    pub(crate) fn is_control(&self) -> bool {
        matches!(
            self,
            Self::Button
                | Self::Toggle { .. }
                | Self::Slider { .. }
                | Self::Field { .. }
                | Self::Dropdown { .. }
        )
    }

    /// Whether it has words or parts of its own, which its children must leave room for.
    pub(crate) fn has_content(&self) -> bool {
        self.is_control() || matches!(self, Self::Label | Self::Progress { .. })
    }
}

/// How far a widget is into each state, from 0 to 1: hover, focus, press, disabled, and a toggle's on.
pub(crate) type Amounts = [f32; 5];

pub(crate) struct Node {
    pub(crate) entity: Entity,

    // From its components.
    pub(crate) kind: Kind,
    pub(crate) is_disabled: bool,
    pub(crate) layout: Layout,
    pub(crate) pin: Option<Pin>,
    pub(crate) skin: Arc<Skin>,
    pub(crate) caption: Piece,
    /// A button's detail, a slider's readout, a field's text, or a drop-down's options.
    pub(crate) values: Vec<Piece>,
    /// The pixels that its content takes, unless it wraps.
    pub(crate) wanted: Vec2,

    // From the hierarchy.
    pub(crate) parent: Option<Id>,
    pub(crate) children: Vec<Id>,
    /// None if it lies too deep to be shown.
    pub(crate) root: Option<Id>,
    pub(crate) holds_list: bool,
    pub(crate) holds_control: bool,
    pub(crate) order: (Tier, u64),
    pub(super) flex: NodeId,
    /// Stands for its content among its children, if it has both.
    pub(super) content_flex: Option<NodeId>,
    pub(crate) as_root: Option<Box<Root>>,

    // From the layout, in whole pixels from the origin of its root.
    pub(crate) rect: Rect,
    pub(crate) content: Rect,
    /// What the lists above it let through.
    pub(crate) clip: Option<Rect>,
    /// The width that the layout gave its content, before rounding.
    pub(crate) content_width: f32,
    /// The pixels that a list can scroll.
    pub(crate) reach: f32,

    pub(crate) amounts: Amounts,
    pub(crate) targets: Amounts,
    /// Its own, as its children were last painted with it.
    pub(crate) opacity: f32,
}

/// What only the top of a tree of widgets has.
pub(crate) struct Root {
    /// Stands for the window.
    pub(super) frame: NodeId,
    /// It and all below it, from back to front.
    pub(crate) members: Vec<Id>,
    /// Zero, unless it is pinned. None if it is behind the camera.
    pub(crate) origin: Option<Vec2>,
    pub(crate) has_focusable: bool,
}

impl Node {
    pub(super) fn new(entity: Entity, flex: NodeId, skin: Arc<Skin>) -> Self {
        Self {
            entity,
            kind: Kind::Group,
            is_disabled: false,
            layout: Layout::default(),
            pin: None,
            skin,
            caption: Piece::default(),
            values: Vec::new(),
            wanted: Vec2::ZERO,
            parent: None,
            children: Vec::new(),
            root: None,
            holds_list: false,
            holds_control: false,
            order: (Tier::Plain, 0),
            flex,
            content_flex: None,
            as_root: None,
            rect: Rect::default(),
            content: Rect::default(),
            clip: None,
            content_width: 0.0,
            reach: 0.0,
            amounts: Amounts::default(),
            targets: Amounts::default(),
            opacity: 1.0,
        }
    }

    pub(crate) fn look(&self) -> &Look {
        &self.skin.look
    }

    /// In pixels.
    pub(crate) fn em(&self, unit: f32) -> f32 {
        self.look().font_size * unit
    }

    pub(crate) fn padding(&self, unit: f32) -> Edges {
        self.layout.padding.unwrap_or(self.look().padding).scaled(unit)
    }

    pub(crate) fn is_list(&self) -> bool {
        matches!(self.kind, Kind::List { .. })
    }

    pub(crate) fn is_menu(&self) -> bool {
        matches!(self.kind, Kind::Menu { .. })
    }

    pub(crate) fn is_field(&self) -> bool {
        matches!(self.kind, Kind::Field { .. })
    }

    /// The axis that its children follow: 0 for X, 1 for Y.
    pub(crate) fn axis(&self) -> usize {
        usize::from(self.layout.direction == Flow::Column && !self.kind.has_content())
    }

    /// The pixels that a list has scrolled.
    pub(crate) fn scrolled(&self, unit: f32) -> f32 {
        if let Kind::List { offset } = self.kind {
            (offset * unit).round().min(self.reach).max(0.0)
        } else {
            0.0
        }
    }

    pub(crate) fn is_usable(&self) -> bool {
        self.kind.is_control() && !self.is_disabled
    }

    /// A list with nothing to focus in it takes the focus itself, or no key could scroll it.
    pub(crate) fn is_focusable(&self) -> bool {
        self.is_usable() || (self.reach > 0.0 && !self.holds_control)
    }

    /// Whether the pointer stops at it.
    pub(crate) fn is_solid(&self) -> bool {
        match self.kind {
            Kind::Menu { modal } => modal,
            Kind::Panel => self.order.0 != Tier::Pinned && self.look().background.a > 0.0,
            _ => self.is_list() || self.kind.is_control(),
        }
    }

    pub(super) fn shows_image(&self, texture: u32) -> bool {
        matches!(&self.kind, Kind::Image(image, _) if image.texture.index() == texture)
    }
}
