//! Says to taffy how each widget is laid out, in pixels.

use std::ops::{Deref, DerefMut};

use taffy::prelude::{FromLength, FromPercent, TaffyAuto};
use taffy::style_helpers::{auto, evenly_sized_tracks, length, percent, zero};
use taffy::{AvailableSpace, Display, FlexDirection, FlexWrap, Overflow, Point, Position, Size, TaffyTree};
use wigeon_core::math::Vec2;

use super::structure::IN_STEP;
use super::{Id, Kind, Node, Tree};
use crate::lengths::Extent;
use crate::{AlignItems, Anchor, Edges, Justify, Length, UiStats};

/// The ems to which a row may squeeze a label.
const NARROWEST_LABEL: f32 = 4.0;

/// taffy's own tree.
pub(super) struct Flex(TaffyTree<Id>);

impl Default for Flex {
    fn default() -> Self {
        let mut tree = TaffyTree::new();
        // Rounding comes last, once anchors, offsets and scrolling are added.
        tree.disable_rounding();
        Self(tree)
    }
}

impl Deref for Flex {
    type Target = TaffyTree<Id>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Flex {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

fn sides<T: FromLength>(edges: Edges) -> taffy::Rect<T> {
    let [left, top, right, bottom] = edges.0.to_array().map(length);
    taffy::Rect { left, top, right, bottom }
}

fn size<T: FromLength + FromPercent + TaffyAuto>(lengths: [Length; 2], unit: f32) -> Size<T> {
    let [width, height] = lengths.map(|it| match it.0 {
        Extent::Auto => T::AUTO,
        Extent::Units(units) => length((units * unit).round()),
        Extent::Percent(share) => percent(share / 100.0),
    });
    Size { width, height }
}

impl Node {
    /// The part of its parent, or of the window, that it is held to.
    pub(super) fn anchor(&self) -> Option<Anchor> {
        let of_root = if self.is_menu() { Anchor::Fill } else { Anchor::TopLeft };
        self.layout.anchor.or(self.parent.is_none().then_some(of_root))
    }

    /// How it arranges its children.
    fn inner_style(&self, unit: f32) -> taffy::Style {
        let (layout, is_row) = (&self.layout, self.axis() == 0);
        let is_centred = self.is_menu() || self.kind == Kind::Button;
        let align = if is_centred || (is_row && layout.columns == 0) {
            AlignItems::Center
        } else {
            AlignItems::Stretch
        };
        let overflow =
            |scrolls: bool| if scrolls && self.is_list() { Overflow::Scroll } else { Overflow::Visible };
        taffy::Style {
            display: if layout.columns > 0 { Display::Grid } else { Display::Flex },
            grid_template_columns: if layout.columns > 0 {
                evenly_sized_tracks(layout.columns.min(256))
            } else {
                Vec::new()
            },
            flex_direction: if is_row { FlexDirection::Row } else { FlexDirection::Column },
            flex_wrap: if layout.wrap { FlexWrap::Wrap } else { FlexWrap::NoWrap },
            gap: length((layout.gap.unwrap_or(self.look().gap) * unit).round()),
            padding: sides(self.padding(unit)),
            align_items: match layout.align.unwrap_or(align) {
                AlignItems::Start => taffy::AlignItems::START,
                AlignItems::Center => taffy::AlignItems::CENTER,
                AlignItems::End => taffy::AlignItems::END,
                AlignItems::Stretch => taffy::AlignItems::STRETCH,
            },
            align_content: taffy::AlignContent::START,
            justify_content: match layout.justify.unwrap_or(if is_centred {
                Justify::Center
            } else {
                Justify::Start
            }) {
                Justify::Start => taffy::AlignContent::START,
                Justify::Center => taffy::AlignContent::SAFE_CENTER,
                Justify::End => taffy::AlignContent::SAFE_END,
                Justify::Spread => taffy::AlignContent::SPACE_BETWEEN,
            },
            overflow: Point { x: overflow(is_row), y: overflow(!is_row) },
            scrollbar_width: self.gutter(unit),
            ..taffy::Style::default()
        }
    }

    /// The room that its content needs, given the width that there is.
    pub(super) fn measure(&mut self, available: AvailableSpace, unit: f32, stats: &mut UiStats) -> Size<f32> {
        let em = self.em(unit);
        let size = match (&self.kind, available) {
            (Kind::Label, AvailableSpace::Definite(width)) if width < self.wanted.x => {
                Vec2::new(width.max(0.0), (self.caption.size_within(width / em, stats).y * em).ceil())
            }
            (Kind::Label, AvailableSpace::MinContent) => {
                self.wanted.min(Vec2::new(NARROWEST_LABEL * em, f32::MAX))
            }
            _ => self.wanted,
        };
        Size { width: size.x, height: size.y }
    }
}

impl Tree {
    fn flex_style(&self, node: &Node) -> taffy::Style {
        let (layout, unit, parent) = (&node.layout, self.unit, node.parent.map(|parent| &self[parent]));
        let mut style = taffy::Style {
            position: if node.anchor().is_some() { Position::Absolute } else { Position::Relative },
            inset: if node.anchor() == Some(Anchor::Fill) { zero() } else { auto() },
            size: size([layout.width, layout.height], unit),
            min_size: size([layout.min_width, layout.min_height], unit),
            max_size: size([layout.max_width, layout.max_height], unit),
            margin: sides(layout.margin.scaled(unit)),
            flex_grow: layout.grow,
            ..node.inner_style(unit)
        };
        let or = |given: Length, slot: &mut taffy::LengthPercentageAuto, default| {
            if given == Length::AUTO {
                *slot = default;
            }
        };
        // When the window is too small, it is a list that gives way.
        let gives_way = node.holds_list || node.is_list();
        if gives_way {
            or(layout.min_height, &mut style.min_size.height, zero());
            or(layout.min_width, &mut style.min_size.width, zero());
        }
        if let Kind::Image(image, natural) = &node.kind {
            let has_one_length = (layout.width == Length::AUTO) != (layout.height == Length::AUTO);
            style.aspect_ratio = Some(natural.x / natural.y)
                .filter(|ratio| has_one_length && ratio.is_normal() && !image.fills_its_box());
            style.align_self = style
                .aspect_ratio
                .filter(|_| parent.is_some_and(|it| it.layout.align.is_none()))
                .map(|_| taffy::AlignItems::CENTER);
        }
        let Some(parent) = parent else {
            let margin = layout.margin.scaled(unit);
            let room = self.screen - margin.before() - margin.after();
            or(layout.max_width, &mut style.max_size.width, length(room.x));
            or(layout.max_height, &mut style.max_size.height, length(room.y));
            return style;
        };

        let is_in_row = parent.axis() == 0;
        let is_sized = [layout.width, layout.height][parent.axis()] != Length::AUTO;
        style.flex_shrink = f32::from(!parent.is_list() && (gives_way || (is_in_row && !is_sized)));
        if is_in_row && layout.grow > 0.0 && !is_sized {
            style.flex_basis = zero();
        }
        if parent.is_menu() && !is_in_row && node.anchor().is_none() {
            or(layout.max_width, &mut style.max_size.width, percent(1.0));
            if layout.width == Length::AUTO && (node.kind.is_control() || node.holds_control) {
                or(
                    layout.min_width,
                    &mut style.min_size.width,
                    length((parent.look().control_width * unit).round()),
                );
            }
        }
        // A scrollbar stands in the parent's padding, so that the rows line up with what is above and below them.
        let (gutter, is_bare) =
            (node.gutter(unit), node.look().background.a == 0.0 && layout.margin == Edges::default());
        if node.is_list()
            && is_bare
            && node.axis() == 1
            && parent.kind == Kind::Panel
            && !is_in_row
            && parent.padding(unit).after().x >= gutter
        {
            style.margin.right = length(-gutter);
        }
        style
    }

    pub(super) fn restyle(&mut self, id: Id) {
        let Some(node) = self.get(id) else { return };
        let window = || taffy::Style {
            position: Position::Relative,
            size: Size { width: length(self.screen.x), height: length(self.screen.y) },
            ..taffy::Style::default()
        };
        let content = || taffy::Style {
            display: if node.wanted.x > 0.0 { Display::Flex } else { Display::None },
            flex_grow: f32::from(node.kind != Kind::Button || !node.values.is_empty()),
            ..taffy::Style::default()
        };
        let styles = [
            Some((node.flex, self.flex_style(node))),
            node.as_root.as_ref().map(|root| (root.frame, window())),
            node.content_flex.map(|flex| (flex, content())),
        ];
        let root = node.root;
        self.set_styles(styles.into_iter().flatten());
        root.into_iter().for_each(|root| self.unplaced.push(root));
    }

    /// The controls in a menu's own column that leave their width to it.
    fn menu_controls(&self, menu: Id) -> impl Iterator<Item = &Node> {
        let menu = &self[menu];
        let is_column = menu.is_menu() && menu.axis() == 1 && menu.layout.columns == 0;
        let children = if is_column { &menu.children[..] } else { &[] };
        children.iter().map(|&id| &self[id]).filter(|node| {
            let widths = [node.layout.width, node.layout.min_width, node.layout.max_width];
            node.kind.is_control() && node.anchor().is_none() && widths == [Length::AUTO; 3]
        })
    }

    /// Makes those as wide as the widest was laid out, which flexbox cannot say. Gives whether any grew.
    pub(super) fn widen_controls(&mut self, menu: Id) -> bool {
        let width = |node: &Node| self.flex.unrounded_layout(node.flex).size.width;
        let widest = self.menu_controls(menu).map(width).fold(0.0, f32::max);
        let widened = self.menu_controls(menu).filter(|node| width(node) < widest).map(|node| {
            let mut style = self.flex_style(node);
            style.min_size.width = length(widest);
            (node.flex, style)
        });
        self.set_styles(widened.collect::<Vec<_>>())
    }

    /// Undoes that, since the widest may have shrunk.
    pub(super) fn narrow_controls(&mut self, menu: Id) {
        let styles = self.menu_controls(menu).map(|node| (node.flex, self.flex_style(node)));
        self.set_styles(styles.collect::<Vec<_>>());
    }

    /// Gives whether any was different.
    fn set_styles(&mut self, styles: impl IntoIterator<Item = (taffy::NodeId, taffy::Style)>) -> bool {
        let mut has_changed = false;
        for (flex, style) in styles {
            if *self.flex.style(flex).expect(IN_STEP) != style {
                self.flex.set_style(flex, style).expect(IN_STEP);
                has_changed = true;
            }
        }
        has_changed
    }

    /// Says that a widget's content needs other room than before.
    pub(super) fn remeasure(&mut self, id: Id) {
        let content = self[id].content_flex.unwrap_or(self[id].flex);
        self.flex.mark_dirty(content).expect(IN_STEP);
        self.unstyled.push(id);
    }
}
