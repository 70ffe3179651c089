//! Finding widgets by name, and where to click them: for tests that play as a person would.

use wigeon_assets::Assets;
use wigeon_core::data::Value;
use wigeon_core::math::{Rect, Vec2};
use wigeon_core::reflect::{NoLinks, to_value};
use wigeon_core::{Entity, Error, Result};
use wigeon_scene::World;
use wigeon_text::Locale;

use crate::control::NOTCH;
use crate::tree::{Id, Kind, is_empty, overlap};
use crate::{ProgressBar, Slider, TextField, Ui};

/// What the mouse must do next to reach something.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aim {
    /// It can be clicked at this pixel.
    At(Vec2),
    /// It is scrolled out of sight.
    Scroll {
        /// Where to put the pointer.
        at: Vec2,
        /// How far to turn the wheel there.
        notches: Vec2,
    },
}

fn called(world: &World, entity: Entity) -> String {
    world.name(entity).map_or_else(|| "a widget with no name".into(), |name| format!("`{name}`"))
}

/// Whether the last of `path`'s names is the entity's, and the others are those of some above it, in order.
fn is_named(world: &World, entity: Entity, path: &str) -> bool {
    let mut names = path.rsplit('/');
    let mut above = std::iter::successors(world.parent(entity), |&entity| world.parent(entity));
    world.name(entity) == names.next()
        && names.all(|name| above.any(|entity| world.name(entity) == Some(name)))
}

impl Ui {
    /// The widget that is shown with this name, or with names such as `settings/back`. Of several, that in the top menu.
    ///
    /// # Errors
    /// If there is none, or it is hidden, or the name could mean more than one.
    pub fn find(&self, world: &World, path: &str) -> Result<Entity> {
        let named: Vec<Entity> =
            world.depth_first().filter(|&entity| is_named(world, entity, path)).collect();
        // A prefab's placing entity stands for the first widget in it.
        let first_widget = |&entity: &Entity| world.subtree(entity).find_map(|entity| self.tree.id(entity));
        let mut shown: Vec<Id> = named.iter().filter_map(first_widget).collect();
        shown.dedup();
        let is_on_top = |id: &Id| self.tree[*id].root.map(|root| self.tree[root].entity) == self.top_menu();
        if shown.iter().any(is_on_top) {
            shown.retain(is_on_top);
        }
        let switched_off = |&entity: &Entity| {
            std::iter::successors(Some(entity), |&it| world.parent(it)).find(|&it| !world.is_enabled(it))
        };
        match (&shown[..], named.iter().find_map(switched_off)) {
            ([only], _) => Ok(self.tree[*only].entity),
            ([], Some(off)) => Err(Error::new(format_args!(
                "`{path}` is hidden, since {} is not enabled",
                called(world, off)
            ))
            .with_fix("open it first, as a player would")),
            ([], None) if named.is_empty() => {
                let widgets = self.tree.roots.iter().flat_map(|&root| self.tree.members(root));
                let names = widgets.filter_map(|&id| world.name(self.tree[id].entity));
                Err(Error::unknown("widget", path.rsplit('/').next().unwrap_or(path), names))
            }
            ([], None) => Err(Error::new(format_args!("`{path}` is not a widget"))
                .with_fix("name an entity with a `Button` or the like")),
            _ => Err(Error::new(format_args!("{} widgets are called `{path}`", shown.len()))
                .with_fix(format_args!("name something above it too, as in `panel/{path}`"))),
        }
    }

    /// What a widget shows: a label's or button's words, a field's text, a drop-down's choice, a toggle's
    /// flag, or the number of a slider or bar.
    #[doc(hidden)]
    pub fn read(&self, world: &World, widget: Entity) -> Value {
        let Some(node) = self.tree.id(widget).map(|id| &self.tree[id]) else { return Value::Null };
        let number = |value: Option<f32>| to_value(&value, &NoLinks);
        match node.kind {
            Kind::Toggle { on } => on.into(),
            Kind::Slider { .. } => number(world.get::<Slider>(widget).map(|slider| slider.value)),
            Kind::Progress { .. } => number(world.get::<ProgressBar>(widget).map(|bar| bar.value)),
            Kind::Field { .. } => {
                world.get::<TextField>(widget).map(|field| field.value.as_str().into()).unwrap_or_default()
            }
            Kind::Dropdown { chosen } => {
                node.values.get(chosen).map(|option| option.block.text().into()).unwrap_or_default()
            }
            Kind::Label | Kind::Button => node.caption.block.text().into(),
            _ => Value::Null,
        }
    }

    /// How to get the pointer onto a widget.
    ///
    /// # Errors
    /// If no player could click it now.
    #[doc(hidden)]
    pub fn aim(&self, world: &World, widget: Entity) -> Result<Aim> {
        let (tree, name) = (&self.tree, called(world, widget));
        let refusal = |cause: &str, fix: &str| Error::new(format_args!("{name} {cause}")).with_fix(fix);
        let hidden = || refusal("is hidden", "show it first, as a player would");
        let id = tree.id(widget).ok_or_else(hidden)?;
        let (node, unit, origin) = (&tree[id], tree.unit, tree.origin(id).ok_or_else(hidden)?);
        let target = tree.ancestry(id).find(|&id| tree[id].is_solid());
        if target.is_some_and(|id| tree[id].is_disabled) {
            return Err(refusal("is disabled", "do first what enables it"));
        }
        if self.state.attention.popup.is_some() {
            let cause =
                format!("is covered by what {} has opened", called(world, self.state.attention.focus));
            return Err(refusal(&cause, "close that first"));
        }

        let scrolling = tree.ancestry(id).skip(1).find_map(|list| {
            let (gutter, _) = tree[list].scrollbar(unit)?;
            let (pixels, scrolled) = (tree.scroll_to_show(list, id, 0.0), tree[list].scrolled(unit));
            let pixels = pixels.min(tree[list].reach - scrolled).max(-scrolled);
            let gutter = overlap(gutter, tree.visible(list));
            (pixels != 0.0 && !is_empty(gutter)).then_some((
                list,
                gutter,
                Vec2::new(0.0, -pixels / (NOTCH * unit)),
            ))
        });
        let part = match node.kind {
            _ if let Some((_, gutter, _)) = scrolling => gutter,
            Kind::Slider { .. } => overlap(node.groove(unit), tree.visible(id)),
            Kind::Field { .. } => overlap(node.well(unit), tree.visible(id)),
            _ => tree.visible(id),
        };
        let part = overlap(
            Rect { min: part.min + origin, max: part.max + origin },
            Rect { min: Vec2::ZERO, max: tree.screen },
        );
        if is_empty(part) {
            return Err(refusal("lies outside the window, or has no size", "see that its menu fits"));
        }
        let (at, target) = (part.center(), scrolling.map(|(list, ..)| list).or(target));
        match (tree.find_hit(at), scrolling) {
            (Some(hit), _) if Some(hit) != target => Err(refusal(
                &format!("is covered by {}", called(world, tree[hit].entity)),
                "close that first",
            )),
            (_, Some((.., notches))) => Ok(Aim::Scroll { at, notches }),
            _ => Ok(Aim::At(at)),
        }
    }

    /// How to get the pointer onto the option of the open drop-down that shows this text.
    ///
    /// # Errors
    /// If none is open, or it has no such option.
    #[doc(hidden)]
    pub fn aim_at_option(&mut self, text: &str, assets: &Assets, locale: &Locale) -> Result<Aim> {
        let sheet = self.tree.sheet(assets, locale).filter(|sheet| !self.tree[sheet.owner].is_field());
        let sheet = sheet.ok_or_else(|| {
            Error::new("no list has dropped down").with_fix("name a `Dropdown` that has options")
        })?;
        let options = || self.tree[sheet.owner].values.iter().map(|option| option.block.text());
        let index = options()
            .position(|option| option == text)
            .ok_or_else(|| Error::unknown("option", text, options()))?;
        let (at, middle) = (sheet.cells[index].0.center(), sheet.view.center());
        Ok(if sheet.view.contains(at) {
            Aim::At(at)
        } else {
            Aim::Scroll { at: middle, notches: Vec2::Y * (middle.y - at.y) / sheet.row }
        })
    }
}
