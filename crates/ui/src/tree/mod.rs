//! The widgets that are enabled, with their looks, texts and places. All of it follows from the world,
//! the assets and the [`UiState`], so it is in no snapshot.

mod flex;
mod node;
mod parts;
mod piece;
mod place;
mod popup;
mod read;
mod structure;

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use foldhash::HashMap;
use wigeon_assets::kinds::{Texture, UiScaling};
use wigeon_assets::{AnyHandle, Asset, Assets, Change as AssetChange, EventCursor, Handle, Status};
use wigeon_core::Entity;
use wigeon_core::math::{UVec2, Vec2};
use wigeon_scene::{Change, Component, Cursor, World};
use wigeon_text::{Font, Locale, Strings};

use self::flex::Flex;
pub(crate) use self::node::{Kind, Node};
pub(crate) use self::parts::band;
pub(crate) use self::piece::Piece;
pub(crate) use self::place::{is_empty, overlap};
pub(crate) use self::popup::{Face, Sheet};
use crate::state::{Attention, Window};
use crate::style::Skin;
use crate::{
    Button, Drawings, Dropdown, Image, Label, Layout, Menu, Panel, Pin, ProgressBar, ScrollList, Slider,
    Style, TextField, Theme, Toggle, UiState, UiStats,
};

/// A node's place in its tree. Ids are used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Id(pub(crate) usize);

/// What widgets are made from.
#[derive(Clone, Copy)]
pub(crate) struct Sources<'a> {
    pub(crate) world: &'a World,
    pub(crate) assets: &'a Assets,
    pub(crate) locale: &'a Locale,
}

/// Lists the entities whose component of one type has come, changed or gone.
type Watcher = Box<dyn FnMut(&World, &mut Vec<Entity>)>;

struct Watchers([Watcher; 14]);

impl Default for Watchers {
    fn default() -> Self {
        fn watch<T: Component>() -> Watcher {
            let mut cursor = Cursor::<T>::default();
            Box::new(move |world, stale| {
                cursor.read(
                    world,
                    |(Change::Added(entity, _) | Change::Changed(entity, _) | Change::Removed(entity))| {
                        stale.push(entity)
                    },
                );
            })
        }
        Self([
            watch::<Layout>(),
            watch::<Style>(),
            watch::<Pin>(),
            watch::<Menu>(),
            watch::<Panel>(),
            watch::<ScrollList>(),
            watch::<Label>(),
            watch::<Image>(),
            watch::<ProgressBar>(),
            watch::<Button>(),
            watch::<Toggle>(),
            watch::<Slider>(),
            watch::<TextField>(),
            watch::<Dropdown>(),
        ])
    }
}

/// Ids that need some work, each listed once.
#[derive(Default)]
pub(crate) struct Queue {
    ids: Vec<Id>,
    is_listed: Vec<bool>,
}

impl Queue {
    pub(crate) fn push(&mut self, id: Id) {
        self.is_listed.resize(self.is_listed.len().max(id.0 + 1), false);
        if !std::mem::replace(&mut self.is_listed[id.0], true) {
            self.ids.push(id);
        }
    }

    pub(crate) fn pop(&mut self) -> Option<Id> {
        self.ids.pop().inspect(|id| self.is_listed[id.0] = false)
    }
}

#[derive(Default)]
pub(crate) struct Tree {
    nodes: Vec<Option<Node>>,
    free: Vec<Id>,
    ids: HashMap<Entity, Id>,
    flex: Flex,
    /// From back to front.
    pub(crate) roots: Vec<Id>,
    /// The roots that are menus, oldest first, and those that are pinned.
    pub(crate) menus: Vec<Id>,
    pins: Vec<Id>,

    // What it was last brought in line with.
    watchers: Watchers,
    asset_events: EventCursor,
    rearrangements: u64,
    locale: Locale,
    theme_handle: Option<Handle<Theme>>,
    pub(crate) theme: Theme,
    pub(crate) attention: Attention,
    pub(crate) screen: Vec2,
    /// Pixels to the unit.
    pub(crate) unit: f32,
    /// By kind of widget and name of style.
    skins: Vec<(&'static str, String, Arc<Skin>)>,

    // Work to do, in the order in which it is done.
    unread: Vec<Entity>,
    is_unlinked: bool,
    unstyled: Queue,
    /// Roots.
    unplaced: Queue,
    pub(crate) fading: Vec<Id>,
    pub(crate) unpainted: Queue,
    pub(crate) is_popup_unpainted: bool,

    /// The last question to [`hit`](Self::hit) and its answer, until something moves.
    last_hit: Option<(Vec2, Option<Id>)>,
    /// Since the caret last moved.
    pub(crate) blink_seconds: f32,
    scratch: wigeon_text::Styled,
    pub(crate) drawings: Drawings,
    pub(crate) stats: UiStats,
}

impl Index<Id> for Tree {
    type Output = Node;

    fn index(&self, id: Id) -> &Node {
        self.get(id).expect("an id is dropped with its node")
    }
}

impl IndexMut<Id> for Tree {
    fn index_mut(&mut self, id: Id) -> &mut Node {
        self.nodes[id.0].as_mut().expect("an id is dropped with its node")
    }
}

impl Tree {
    pub(crate) fn get(&self, id: Id) -> Option<&Node> {
        self.nodes.get(id.0)?.as_ref()
    }

    /// The node of a widget that is shown.
    pub(crate) fn id(&self, entity: Entity) -> Option<Id> {
        self.ids.get(&entity).copied().filter(|&id| self[id].root.is_some())
    }

    /// The node, its parent, and so on.
    pub(crate) fn ancestry(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(id), |&id| self[id].parent)
    }

    fn all(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter().flatten()
    }

    pub(crate) fn shows_image(&self, texture: u32) -> bool {
        self.all().any(|node| node.shows_image(texture))
    }

    /// Starts afresh, as it must for another world.
    pub(crate) fn forget(&mut self) {
        *self = Self { drawings: self.drawings.emptied(), stats: self.stats, ..Self::default() };
    }

    /// Follows every change since the last call, up to where each widget is. Painting comes later.
    pub(crate) fn sync(&mut self, sources: Sources, state: &UiState, window: Window) {
        let world = sources.world;
        self.watchers.0.iter_mut().for_each(|watch| watch(world, &mut self.unread));
        if self.ids.is_empty() && self.unread.is_empty() {
            return;
        }
        self.follow_window(state, window);
        self.follow_assets(sources, &state.theme);
        let has_reordered_menus = self.follow_attention(&state.attention);

        let mut unread = std::mem::take(&mut self.unread);
        unread.sort_unstable_by_key(|entity| entity.to_bits());
        unread.dedup();
        unread.drain(..).for_each(|entity| self.read(entity, sources));
        self.unread = unread;

        let is_rearranged =
            std::mem::replace(&mut self.rearrangements, world.rearrangements()) != world.rearrangements();
        if std::mem::take(&mut self.is_unlinked) || is_rearranged {
            self.link(world);
            self.stack_roots(world);
        } else if has_reordered_menus {
            self.stack_roots(world);
        }
        while let Some(id) = self.unstyled.pop() {
            self.restyle(id);
        }
        while let Some(root) = self.unplaced.pop() {
            self.place_root(root);
        }
    }

    fn read_all_again(&mut self) {
        self.unread.extend(self.nodes.iter().flatten().map(|node| node.entity));
        self.is_popup_unpainted = true;
    }

    fn follow_window(&mut self, state: &UiState, window: Window) {
        let fit = (window.size / UVec2::from(state.settings.reference_size).as_vec2()).min_element();
        let unit = match state.settings.scaling {
            UiScaling::Fit => fit,
            UiScaling::Whole if fit < 1.0 => fit,
            UiScaling::Whole => fit.floor(),
            UiScaling::Display => window.scale,
        };
        if (self.screen, self.unit) != (window.size, unit) {
            (self.screen, self.unit, self.drawings.screen) = (window.size, unit, window.size);
            self.read_all_again();
            (0..self.nodes.len()).map(Id).for_each(|id| self.unstyled.push(id));
        }
    }

    fn follow_assets(&mut self, Sources { assets, locale, .. }: Sources, theme: &Handle<Theme>) {
        let mut is_stale = self.locale != *locale || self.theme_handle.as_ref() != Some(theme);
        for event in assets.events(&mut self.asset_events) {
            if event.kind == Texture::KIND {
                let showing = self.nodes.iter().flatten().filter(|node| node.shows_image(event.index));
                self.unread.extend(showing.map(|node| node.entity));
            }
            let kinds = [Font::KIND, Strings::KIND, Theme::KIND];
            is_stale |= kinds.contains(&event.kind)
                && matches!(event.change, AssetChange::Loaded | AssetChange::Reloaded);
        }
        if is_stale {
            locale.wait(assets);
            wait_for(theme, assets);
            self.theme = assets.get(theme).map(Arc::unwrap_or_clone).unwrap_or_default().completed(locale);
            (self.locale, self.theme_handle) = (locale.clone(), Some(theme.clone()));
            self.skins.clear();
            self.read_all_again();
        }
    }

    /// Returns whether the menus have changed.
    fn follow_attention(&mut self, now: &Attention) -> bool {
        if self.attention == *now {
            return false;
        }
        let before = std::mem::replace(&mut self.attention, now.clone());
        for (old, new) in
            [(before.focus, now.focus), (before.hover, now.hover), (before.pressed, now.pressed)]
        {
            self.unread.extend([old, new].into_iter().filter(|_| old != new));
        }
        if (before.focus, &before.caret, before.popup) != (now.focus, &now.caret, now.popup) {
            self.unread.push(now.focus);
            (self.blink_seconds, self.is_popup_unpainted) = (0.0, true);
        }
        before.menus != now.menus
    }

    /// The look of a `kind` of widget that names the style `name`.
    pub(crate) fn skin(&mut self, kind: &'static str, name: &str) -> Arc<Skin> {
        const MOST_KEPT: usize = 256;
        if let Some((.., skin)) = self.skins.iter().find(|known| (known.0, known.1.as_str()) == (kind, name))
        {
            return skin.clone();
        }
        let skin = Arc::new(self.theme.skin(kind, name));
        self.skins.truncate(MOST_KEPT);
        self.skins.push((kind, name.into(), skin.clone()));
        skin
    }
}

/// A layout must not depend on the speed of the disk. The store reports a failure.
fn wait_for(handle: &AnyHandle, assets: &Assets) {
    if assets.status(handle) == Status::Loading {
        _ = assets.wait(handle);
    }
}
