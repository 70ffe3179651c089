//! Choosing a widget for a type, and the types that have parts.

use egui::{Rect, Ui, pos2};
use lucide_icons::Icon;
use wigeon::data::{Map, Value};
use wigeon::reflect::{
    ASSET_KEY, ENTITY_KEY, Kind, Limits, NoLinks, Reflect, TypeInfo, Variant, ViewMut, to_value,
};

use super::controls::{check_box, drop_down, small_button};
use super::{Form, Row, Slot, default_of};
use crate::theme::{self, ROW};
use crate::values::{counted, in_words};
use crate::widgets::{self, TextField, paint_icon, paint_text};

/// Of a longer list, the rest is left to a text editor.
const MOST_ITEMS: usize = 200;

impl Form<'_> {
    /// Puts a slot's widget into its row, and its parts into rows below.
    pub(super) fn fill(&mut self, ui: &mut Ui, slot: &Slot, row: &Row) {
        match (slot.info.kind, slot.info.name) {
            (_, "Curve") if slot.value.as_list().is_some() => self.curve(ui, slot, row),
            (_, "Gradient") if slot.value.as_list().is_some() => self.gradient(ui, slot, row),
            (Kind::Bool, _) => self.flag(ui, slot, row.widget),
            (Kind::Int { .. } | Kind::Float, _) => self.number(ui, slot, row.widget),
            (Kind::Vector(_) | Kind::Rotation, _) => self.vector(ui, slot, row.widget),
            (Kind::Text, _) => self.text(ui, slot, row.widget),
            (Kind::Color, _) => self.color(ui, slot, row.widget),
            (Kind::Entity, _) => self.entity(ui, slot, row.widget, false),
            (Kind::Asset(kind), _) => self.asset(ui, slot, row.widget, kind, false),
            (Kind::AssetOrName(kind), _) => self.asset_or_name(ui, slot, row.widget, kind),
            (Kind::Struct(fields), _) => self.structure(ui, slot, row, fields),
            (Kind::Enum(variants), _) => self.choice(ui, slot, row.widget, variants),
            (Kind::Option(inner), _) => match inner().kind {
                Kind::Bool => self.optional_flag(ui, slot, row.widget),
                Kind::Entity => self.entity(ui, slot, row.widget, false),
                _ => self.option(ui, slot, row, inner()),
            },
            (Kind::Array(item, 2..=4), _) if matches!(item().kind, Kind::Int { .. } | Kind::Float) => {
                self.vector(ui, &Slot { info: item(), ..slot.clone() }, row.widget);
            }
            (Kind::Array(item, _), _) => self.list(ui, slot, row, item(), false),
            (Kind::List(item), _) => self.list(ui, slot, row, item(), true),
            (Kind::Map(item), _) => self.map(ui, slot, row, item()),
            (Kind::Custom, "Value") => self.by_content(ui, slot, row),
            (Kind::Custom | Kind::Several(_), _) => self.notation(ui, slot, row.widget),
        }
    }

    fn by_content(&mut self, ui: &mut Ui, slot: &Slot, row: &Row) {
        let is_number = |item: &Value| item.as_f64().is_some();
        match slot.value {
            Value::Bool(_) => self.flag(ui, slot, row.widget),
            Value::Int(_) | Value::Float(_) => self.number(ui, slot, row.widget),
            Value::Text(text) if text.starts_with('#') && wigeon_core::Color::parse(text).is_ok() => {
                self.color(ui, slot, row.widget);
            }
            Value::Text(_) => self.text(ui, slot, row.widget),
            Value::List(items) if (2..=4).contains(&items.len()) && items.iter().all(is_number) => {
                self.vector(ui, slot, row.widget);
            }
            Value::List(_) => self.list(ui, slot, row, Value::type_info(), true),
            Value::Map(map) if map.contains_key(ENTITY_KEY) => self.entity(ui, slot, row.widget, true),
            Value::Map(map) if map.contains_key(ASSET_KEY) => self.asset(ui, slot, row.widget, "", true),
            Value::Map(_) => self.map(ui, slot, row, Value::type_info()),
            Value::Null => self.notation(ui, slot, row.widget),
        }
    }

    /// Makes a row's label open and close its parts. Returns whether they are shown.
    pub(super) fn fold(&self, ui: &Ui, row: &Row, starts_open: bool) -> bool {
        let id = row.label.id.with("open");
        let is_open = ui.data(|data| data.get_temp(id)).unwrap_or(starts_open) != row.label.clicked();
        ui.data_mut(|data| data.insert_temp(id, is_open));
        let x = row.label.rect.left() + 6.0 + super::INDENT * self.depth.min(4) as f32;
        let icon = if is_open { Icon::ChevronDown } else { Icon::ChevronRight };
        paint_icon(ui, pos2(x, row.widget.center().y), icon, 12.0, theme::WEAK);
        is_open
    }

    /// One that starts with an asset, as a material's map does, shows that in its own row.
    fn structure(&mut self, ui: &mut Ui, slot: &Slot, row: &Row, fields: &'static [wigeon::reflect::Field]) {
        let leader = fields.first().filter(|first| matches!((first.info)().kind, Kind::Asset(_)));
        if let Some((field, value)) = leader.and_then(|field| Some((field, slot.value.get(field.name)?))) {
            self.fill(ui, &slot.field(field, value, true), row);
        }
        if self.fold(ui, row, leader.is_none() && fields.len() <= 4) {
            self.nested(|form| form.named_fields(ui, slot, &fields[usize::from(leader.is_some())..], true));
        }
    }

    fn choice(&mut self, ui: &mut Ui, slot: &Slot, rect: Rect, variants: &'static [Variant]) {
        let name_in =
            |value: &'_ Value| value.as_str().or_else(|| Some(value.as_map()?.first()?.0)).map(str::to_owned);
        let name = name_in(slot.value).unwrap_or_default();
        let is_mixed =
            self.others.iter().any(|other| other.at(&slot.path).and_then(name_in).as_ref() != Some(&name));
        let shown = if is_mixed { "—".into() } else { in_words(&name) };
        let choices = variants.iter().map(|variant| (in_words(variant.name), variant.docs));
        if let Some(at) = drop_down(ui, self.id(ui, slot), rect, &slot.name, &shown, choices) {
            self.set(slot, variant_default(slot.info, at));
        }

        let present = variants.iter().find(|variant| variant.name == name).zip(slot.value.get(&name));
        let Some((variant, data)) = present.filter(|_| !is_mixed) else { return };
        let inner =
            Slot { path: slot.path.child(variant.name), value: data, can_be_reset: false, ..slot.clone() };
        self.nested(|form| match variant.unnamed_field() {
            Some(field) => form
                .show(ui, &Slot { path: inner.path.clone(), label: shown, ..inner.field(field, data, true) }),
            None => form.named_fields(ui, &inner, variant.fields, true),
        });
    }

    /// Two boxes to tick would be a riddle.
    fn optional_flag(&mut self, ui: &mut Ui, slot: &Slot, rect: Rect) {
        let states = [("Default", Value::Null), ("On", true.into()), ("Off", false.into())];
        let present = states.iter().find(|it| it.1 == *slot.value && !self.is_mixed(&slot.path, slot.value));
        let choices = states.iter().map(|it| (it.0.to_owned(), ""));
        if let Some(at) =
            drop_down(ui, self.id(ui, slot), rect, &slot.name, present.map_or("—", |it| it.0), choices)
        {
            self.set(slot, states[at].1.clone());
        }
    }

    fn option(&mut self, ui: &mut Ui, slot: &Slot, row: &Row, inner: &'static TypeInfo) {
        let (switch, rest) = row.widget.split_left_right_at_x(row.widget.left() + 22.0);
        let (id, is_there) = (self.id(ui, slot).with("is there"), !slot.value.is_null());
        let is_mixed = self.others.iter().any(|it| it.at(&slot.path).is_none_or(Value::is_null) == is_there);
        if check_box(
            ui,
            id,
            switch,
            &format!("Has {}", slot.name.to_lowercase()),
            (!is_mixed).then_some(is_there),
        ) {
            self.set(slot, if is_there { Value::Null } else { within(default_of(inner), &slot.limits) });
        }
        match is_there && !is_mixed {
            true => self.fill(
                ui,
                &Slot { info: inner, ..slot.clone() },
                &Row { label: row.label.clone(), widget: rest },
            ),
            false => {
                _ = paint_text(ui, rest, if is_mixed { "—" } else { "Not set" }, theme::BODY, theme::FAINT)
            }
        }
    }

    fn list(&mut self, ui: &mut Ui, slot: &Slot, row: &Row, item: &'static TypeInfo, can_grow: bool) {
        let items = slot.value.as_list().unwrap_or_default();
        if self.summary(ui, slot, row, items.len(), can_grow) {
            let new = items.last().cloned().unwrap_or_else(|| within(default_of(item), &slot.limits));
            self.set(slot, [items, &[new]].concat());
        }
        if !items.is_empty() && self.fold(ui, row, items.len() <= 8) {
            self.nested(|form| form.items(ui, slot, item, can_grow));
        }
    }

    pub(super) fn items(&mut self, ui: &mut Ui, slot: &Slot, info: &'static TypeInfo, can_grow: bool) {
        let items = slot.value.as_list().unwrap_or_default();
        for (at, value) in items.iter().enumerate().take(MOST_ITEMS) {
            let item = slot.item(at, (at + 1).to_string(), value, info);
            let (mut row, mut new) = (self.row(ui, &item), None);
            if can_grow && self.remove_button(ui, &item, &mut row) {
                new.insert(items.to_vec()).remove(at);
            }
            row.label.context_menu(|ui| {
                for (icon, name, other) in
                    [(Icon::ArrowUp, "Move up", at.wrapping_sub(1)), (Icon::ArrowDown, "Move down", at + 1)]
                {
                    if ui
                        .add_enabled(other < items.len(), |ui: &mut Ui| {
                            widgets::menu_item(ui, icon, name, "")
                        })
                        .clicked()
                    {
                        new.insert(items.to_vec()).swap(at, other);
                    }
                }
            });
            new.into_iter().for_each(|new| self.set(slot, new));
            self.fill(ui, &item, &row);
        }
        if items.len() > MOST_ITEMS {
            Self::fact(ui, "", &format!("and {} more", items.len() - MOST_ITEMS));
        }
    }

    fn map(&mut self, ui: &mut Ui, slot: &Slot, row: &Row, info: &'static TypeInfo) {
        let empty = Map::default();
        let entries = slot.value.as_map().unwrap_or(&empty);
        if self.summary(ui, slot, row, entries.len(), true) {
            let key = (1..).map(|number| format!("key{number}")).find(|key| !entries.contains_key(key));
            self.set(
                slot,
                Value::map(entries.clone().into_iter().chain(key.map(|key| (key, default_of(info))))),
            );
        }
        if entries.is_empty() || !self.fold(ui, row, entries.len() <= 8) {
            return;
        }
        self.depth += 1;
        for (key, value) in entries.iter().take(MOST_ITEMS) {
            let entry = slot.item(key.as_str(), key.clone(), value, info);
            let mut row = self.row(ui, &Slot { label: String::new(), ..entry.clone() });
            let place = row
                .label
                .rect
                .with_min_x(row.label.rect.left() + 12.0 + super::INDENT * self.depth.min(4) as f32);
            let name = format!("Name of {}", entry.name);
            let renamed = TextField::new(row.label.id.with("key"), &name, key)
                .show(ui, place.with_max_x(place.right() - 4.0));
            let renamed = renamed.filter(|new| !new.is_empty() && !entries.contains_key(new));
            if self.remove_button(ui, &entry, &mut row) || renamed.is_some() {
                let others = entries.clone().into_iter().filter(|(other, _)| other != key);
                self.set(slot, Value::map(others.chain(renamed.map(|new| (new, value.clone())))));
            }
            self.fill(ui, &entry, &row);
        }
        self.depth -= 1;
    }

    /// Says how many items there are. Returns whether one is to be added.
    fn summary(&self, ui: &mut Ui, slot: &Slot, row: &Row, count: usize, can_grow: bool) -> bool {
        let text = if count == 0 { "Empty".into() } else { counted(count, "item", "items") };
        let text =
            if self.is_mixed(&slot.path, slot.value) { format!("{text}; others differ") } else { text };
        paint_text(ui, row.widget.with_min_x(row.widget.left() + 7.0), &text, theme::BODY, theme::FAINT);
        let place = row.widget.with_min_x(row.widget.right() - ROW);
        can_grow
            && small_button(
                ui,
                self.id(ui, slot).with("add"),
                place,
                Icon::Plus,
                &format!("Add to {}", slot.name),
            )
    }

    fn remove_button(&self, ui: &Ui, item: &Slot, row: &mut Row) -> bool {
        let place;
        (row.widget, place) = row.widget.split_left_right_at_x(row.widget.right() - ROW);
        small_button(ui, self.id(ui, item).with("remove"), place, Icon::X, &format!("Remove {}", item.name))
    }
}

fn variant_default(info: &TypeInfo, variant: usize) -> Value {
    let mut value = (info.default)();
    if let ViewMut::Enum(choice) = value.view_mut() {
        choice.set_variant(variant);
    }
    to_value(&*value, &NoLinks)
}

/// A type's default may be outside the limits of the field that is about to hold it.
fn within(value: Value, limits: &Limits) -> Value {
    match value {
        Value::List(items) => Value::list(items.into_iter().map(|item| within(item, limits))),
        _ if value.as_f64().is_some_and(|number| limits.check(number).is_err()) => {
            (if limits.above_min { limits.min + 1.0 } else { limits.min }).min(limits.max).into()
        }
        _ => value,
    }
}
