//! From a widget's components to its node.

use std::borrow::Cow;
use std::sync::Arc;

use wigeon_core::Entity;
use wigeon_core::math::Vec2;
use wigeon_text::{Align, Words};

use super::{Id, Kind, Node, Piece, Sources, Tree, wait_for};
use crate::style::Skin;
use crate::{
    Button, Dropdown, Image, Label, Layout, Menu, Panel, Pin, ProgressBar, ScrollList, Slider, Style,
    TextField, Toggle,
};

/// What all widgets have in common.
#[derive(Default)]
struct Widget<'a> {
    kind: Kind,
    style: &'a str,
    is_disabled: bool,
    /// A text and a key.
    caption: (&'a str, &'a str),
}

/// A widget of this kind from a component with a caption.
macro_rules! captioned {
    ($component:ident, $kind:expr, $is_disabled:expr) => {
        Widget {
            kind: $kind,
            style: &$component.style,
            is_disabled: $is_disabled,
            caption: (&$component.text, &$component.key),
        }
    };
}

fn fraction(value: f32, min: f32, max: f32) -> f32 {
    if max > min && value > min { ((value - min) / (max - min)).min(1.0) } else { 0.0 }
}

impl Tree {
    fn widget<'a>(&self, entity: Entity, Sources { world, assets, .. }: Sources<'a>) -> Option<Widget<'a>> {
        let plain = |kind, style| Widget { kind, style, ..Widget::default() };
        Some(if !world.is_active(entity) {
            return None;
        } else if let Some(menu) = world.get::<Menu>(entity) {
            plain(Kind::Menu { modal: menu.modal }, &menu.style)
        } else if let Some(button) = world.get::<Button>(entity) {
            captioned!(button, Kind::Button, button.disabled)
        } else if let Some(toggle) = world.get::<Toggle>(entity) {
            captioned!(toggle, Kind::Toggle { on: toggle.value }, toggle.disabled)
        } else if let Some(slider) = world.get::<Slider>(entity) {
            captioned!(
                slider,
                Kind::Slider { fraction: fraction(slider.value, slider.min, slider.max) },
                slider.disabled
            )
        } else if let Some(field) = world.get::<TextField>(entity) {
            let shows_hint = field.value.is_empty() && self.preedit(entity).is_empty();
            captioned!(field, Kind::Field { shows_hint }, field.disabled)
        } else if let Some(list) = world.get::<Dropdown>(entity) {
            captioned!(list, Kind::Dropdown { chosen: list.value as usize }, list.disabled)
        } else if let Some(bar) = world.get::<ProgressBar>(entity) {
            captioned!(bar, Kind::Progress { fraction: fraction(bar.value, 0.0, bar.max) }, false)
        } else if let Some(label) = world.get::<Label>(entity) {
            captioned!(label, Kind::Label, false)
        } else if let Some(image) = world.get::<Image>(entity) {
            wait_for(&image.texture, assets);
            let whole = assets.get(&image.texture).map(|texture| texture.desc().size.as_vec2());
            let size = image.region.map(|region| region.size().abs()).or(whole).unwrap_or(Vec2::splat(32.0));
            plain(Kind::Image(image.clone(), size), "")
        } else if let Some(list) = world.get::<ScrollList>(entity) {
            plain(Kind::List { offset: list.offset }, &list.style)
        } else if let Some(panel) = world.get::<Panel>(entity) {
            plain(Kind::Panel, &panel.style)
        } else {
            return (world.has::<Layout>(entity) || world.has::<Pin>(entity)).then(Widget::default);
        })
    }

    fn preedit(&self, field: Entity) -> &str {
        if self.attention.focus == field { &self.attention.caret.preedit } else { "" }
    }

    /// Makes, updates or drops the node of `entity`, and queues no more work than its changes call for.
    pub(super) fn read(&mut self, entity: Entity, sources: Sources) {
        let Some(widget) = self.widget(entity, sources) else { return self.drop_node(entity) };
        self.stats.reads += 1;
        let shared = self.skin(widget.kind.name(), widget.style);
        let own = sources.world.get::<Style>(entity).map(|style| {
            let mut own = Skin::clone(&shared);
            own.take(style);
            own
        });
        let known = self.ids.get(&entity).copied();
        let id = known.unwrap_or_else(|| self.add_node(entity, shared.clone()));
        let (layout, pin) =
            (sources.world.get(entity).copied().unwrap_or_default(), sources.world.get(entity).copied());

        let Self { nodes, attention, unstyled, unplaced, .. } = self;
        let node = nodes[id.0].as_mut().expect("it was found or made just now");
        let is_other_kind = node.kind.name() != widget.kind.name();
        self.is_unlinked |= is_other_kind || node.pin.is_some() != Option::<Pin>::is_some(&pin);
        let is_reskinned = *node.skin != *own.as_ref().unwrap_or(&shared);
        let is_restyled = is_other_kind || (node.layout, node.pin) != (layout, pin) || is_reskinned;
        if is_restyled {
            node.children.iter().chain([&id]).for_each(|&id| unstyled.push(id));
        }
        let moves_things =
            matches!(widget.kind, Kind::List { .. } | Kind::Menu { .. }) && node.kind != widget.kind;
        if moves_things || node.is_disabled != widget.is_disabled {
            node.root.into_iter().for_each(|root| unplaced.push(root));
        }
        (node.kind, node.is_disabled, node.layout, node.pin) = (widget.kind, widget.is_disabled, layout, pin);
        match own {
            // In place, since a tween changes it in every step.
            Some(own) => *Arc::make_mut(&mut node.skin) = own,
            None => node.skin = shared,
        }

        let [hover, focus, press] =
            [attention.hover, attention.focus, attention.pressed].map(|it| it == entity);
        node.targets =
            [hover, focus, press, node.is_disabled, node.kind == Kind::Toggle { on: true }].map(f32::from);
        if known.is_none() {
            node.amounts = node.targets;
        } else if node.amounts != node.targets && !self.fading.contains(&id) {
            self.fading.push(id);
        }
        self.is_popup_unpainted |= focus;
        self.unpainted.push(id);
        self.read_texts(id, widget.caption, sources);
    }

    fn read_texts(&mut self, id: Id, (text, key): (&str, &str), Sources { world, assets, locale }: Sources) {
        let (entity, skin) = (self[id].entity, self[id].skin.clone());
        let values: Vec<(Cow<str>, &str)> = match self[id].kind {
            Kind::Button => world
                .get::<Button>(entity)
                .iter()
                .filter(|it| !it.detail.is_empty())
                .map(|it| (it.detail.as_str().into(), ""))
                .collect(),
            Kind::Slider { .. } => {
                world.get::<Slider>(entity).iter().map(|it| (it.readout_text().into(), "")).collect()
            }
            Kind::Field { shows_hint } => {
                world.get(entity).iter().map(|field| self.field_text(entity, field, shows_hint)).collect()
            }
            Kind::Dropdown { .. } => world.get(entity).into_iter().flat_map(options).collect(),
            _ => Vec::new(),
        };

        let Self { nodes, scratch, stats, theme, unit, .. } = self;
        let node = nodes[id.0].as_mut().expect("it is being read");
        let Node { kind, caption, values: pieces, .. } = node;
        let words = |text, key| Words { key, ..Words::plain(text, &skin.look.font) };
        let said = match world.get::<Label>(entity).filter(|_| *kind == Kind::Label) {
            Some(Label { values, markup, spans, .. }) => {
                Words { values, markup: *markup, spans, styles: &theme.tags, ..words(text, key) }
            }
            None => words(text, key),
        };
        let old_natural = caption.natural;
        let is_reworded = (kind.has_content() || !caption.is_empty())
            && caption.set(&said, skin.look.text_align, (assets, locale), scratch, stats);
        pieces.resize_with(values.len(), Piece::default);
        for (piece, (text, key)) in pieces.iter_mut().zip(&values) {
            piece.set(&words(text, key), Align::Start, (assets, locale), scratch, stats);
        }

        // A score whose digits are all as wide moves nothing. Words that may wrap can.
        let may_wrap_anew = is_reworded
            && node.kind == Kind::Label
            && (node.caption.natural != old_natural || node.wanted.x > node.content_width);
        let wanted = node.content_size(*unit);
        if std::mem::replace(&mut node.wanted, wanted) != wanted || may_wrap_anew {
            self.remeasure(id);
        }
    }

    fn field_text<'a>(
        &self,
        entity: Entity,
        field: &&'a TextField,
        shows_hint: bool,
    ) -> (Cow<'a, str>, &'a str) {
        let (before, after) = field.value.split_at(field.value.floor_char_boundary(self.attention.caret.at));
        match self.preedit(entity) {
            _ if shows_hint => (field.hint.as_str().into(), &field.hint_key),
            "" => (field.value.as_str().into(), ""),
            preedit => ([before, preedit, after].concat().into(), ""),
        }
    }
}

fn options(list: &Dropdown) -> impl Iterator<Item = (Cow<'_, str>, &str)> {
    list.options
        .iter()
        .map(|option| (option.as_str().into(), if list.options_are_keys { option.as_str() } else { "" }))
}
