//! Writes a Luau value into a typed one. A table need give only the fields that it changes.

use std::fmt::Write;

use foldhash::HashMap;
use wigeon_assets::Assets;
use wigeon_core::data::Value;
use wigeon_core::math::{Vec3, rotation_from_degrees};
use wigeon_core::reflect::{
    Entries, ExactLinks, Field, Fields, Kind, Limits, TypeInfo, Variant, Variants, ViewMut,
};
use wigeon_core::{Color, Entity, Error, Reflect, Result, Scratch};

use super::{CHANNELS, Exporter, Plain, Size, expected};
use crate::luau::{Item, Position, Slot, Stack};
use crate::room::{TRIFLE, no_room};

pub(crate) const BYTES_PER_OPERATION: usize = 16;

/// Handles to the assets that scripts have named. Without them, a sound that is played by its path
/// would be loaded again each time.
#[derive(Default)]
pub(crate) struct Pins(HashMap<String, Box<dyn Reflect>>);

impl Pins {
    fn add(&mut self, path: &str, info: &TypeInfo, assets: &Assets) -> Result {
        const MOST: usize = 4096;
        if self.0.len() < MOST && !path.is_empty() && !self.0.contains_key(path) {
            let mut handle = (info.default)();
            if let ViewMut::Asset(asset) = handle.view_mut() {
                asset.set_path(path, Some(assets))?;
            }
            self.0.insert(path.into(), handle);
        }
        Ok(())
    }
}

pub(crate) struct Reader<'a> {
    pub(crate) stack: &'a mut Stack,
    assets: &'a Assets,
    pins: &'a mut Pins,
    /// Whether numbers are made to fit, as a tween's are, and not refused.
    fits: bool,
    size: Size,
    depth: usize,
}

impl<'a> Reader<'a> {
    #[inline]
    pub(crate) fn new(stack: &'a mut Stack, assets: &'a Assets, pins: &'a mut Pins) -> Self {
        Self { stack, assets, pins, fits: false, size: Size::default(), depth: 0 }
    }

    pub(crate) fn fitting(self) -> Self {
        Self { fits: true, ..self }
    }

    /// `slot` counts from the bottom. After an error, the stack may be higher than it was.
    #[inline(always)]
    pub(crate) fn read(&mut self, slot: Slot, target: &mut dyn Reflect, limits: &Limits) -> Result {
        match self.read_plain(self.stack.get(slot), target, limits)? {
            true => Ok(()),
            false => self.read_and_charge(slot, target, limits),
        }
    }

    /// Takes the commonest kinds of value, and says whether this was one.
    #[inline(always)]
    pub(crate) fn read_plain(&self, item: Item, target: &mut dyn Reflect, limits: &Limits) -> Result<bool> {
        let axis = |axis: f32| self.single(axis.into(), limits);
        match (target.view_mut(), item) {
            (ViewMut::F32(slot), Item::Number(number)) => *slot = self.single(number, limits)?,
            (ViewMut::Vector([x, y]), Item::Vector(vector)) => (*x, *y) = (axis(vector.x)?, axis(vector.y)?),
            (ViewMut::Vector([x, y, z]), Item::Vector(vector)) => {
                (*x, *y, *z) = (axis(vector.x)?, axis(vector.y)?, axis(vector.z)?);
            }
            (ViewMut::Bool(slot), Item::Bool(flag)) => *slot = flag,
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Copying comes out of the budget, or one loop could fill all memory with components.
    #[inline(never)]
    fn read_and_charge(&mut self, slot: Slot, target: &mut dyn Reflect, limits: &Limits) -> Result {
        let (before, is_outermost) = (self.size.0, self.depth == 0);
        let read = self.read_other(slot, target, limits);
        if is_outermost {
            let copied = self.size.0 - before;
            self.stack.spend(copied / BYTES_PER_OPERATION);
            self.stack.take_room(if copied > TRIFLE { copied as i64 } else { 0 });
        }
        read
    }

    fn check_room(&self) -> Result {
        let is_full = self.size.0 > TRIFLE && self.size.0 as i64 > self.stack.room().get().left;
        if is_full { Err(no_room()) } else { Ok(()) }
    }

    fn read_other(&mut self, slot: Slot, target: &mut dyn Reflect, limits: &Limits) -> Result {
        let (info, is_value) = (target.info(), target.downcast_ref::<Value>().is_some());
        let item = self.stack.get(slot);
        self.size.add(item, self.depth)?;
        self.check_room()?;
        if let (Some(Value::Text(old)), Some(new)) = (target.downcast_mut(), item.as_str()) {
            new.clone_into(old);
            return Ok(());
        }
        let text = || item.as_str().ok_or_else(|| Error::new("the string is not UTF-8"));
        match (target.view_mut(), item) {
            (ViewMut::F64(slot), Item::Number(number)) => *slot = self.number(number, limits)?,
            (ViewMut::Int(integer), Item::Number(number)) => {
                integer.set(self.whole(number, info, limits)?)?
            }
            (ViewMut::Text(slot), Item::Text(_)) => text()?.clone_into(slot),
            (ViewMut::Text(slot), Item::Number(number)) => {
                slot.clear();
                _ = write!(slot, "{number}");
            }
            (ViewMut::Vector(slots), Item::Table) => self.numbers(slot, slots, limits)?,
            (ViewMut::Rotation(rotation), _) => *rotation = rotation_from_degrees(self.degrees(slot)?),
            (ViewMut::Color(color), Item::Text(_)) => *color = Color::parse(text()?)?,
            (ViewMut::Color(color), Item::Table) => *color = self.color(slot, *color)?,
            (ViewMut::Entity(slot), Item::Entity(entity)) => *slot = entity,
            (ViewMut::Entity(slot), Item::Nil) => *slot = Entity::NONE,
            (ViewMut::Asset(asset), Item::Nil) => asset.set_path("", None)?,
            (ViewMut::Asset(asset), Item::Text(_)) => {
                asset.set_path(text()?, Some(self.assets))?;
                self.pins.add(asset.path(), info, self.assets)?;
            }
            (ViewMut::Struct(fields), Item::Table) => self.fields(slot, fields, info.fields())?,
            (ViewMut::Enum(choice), Item::Text(_)) => _ = choose(choice, info, text()?)?,
            (ViewMut::Enum(choice), Item::Table) => self.variant(slot, choice, info)?,
            (ViewMut::Option(option), Item::Nil) => option.clear(),
            (ViewMut::Option(option), _) => {
                let was_empty = option.get_mut().is_none();
                self.read(slot, option.fill(), limits).inspect_err(|_| {
                    if was_empty {
                        option.clear();
                    }
                })?;
            }
            (ViewMut::List(_), Item::Vector(vector)) if matches!(info.kind, Kind::Array(_, 2)) => {
                super::push(self.stack, &[vector.x, vector.y], false);
                self.part(target, limits)?;
            }
            (ViewMut::List(list), Item::Table) => {
                list.reset(self.list_length(slot)?)?;
                for index in 0..list.count() {
                    self.stack.push_item(slot, index);
                    let Some(item) = list.item_mut(index) else { break };
                    self.part(item, limits)
                        .map_err(|error| error.about(format_args!("item {}", index + 1)))?;
                }
            }
            (ViewMut::Map(map), Item::Table) => {
                if !self.overwrites(slot, map) {
                    map.clear();
                }
                self.entries(slot, |this, key| this.part(map.fill(key), limits).map_err(|it| it.about(key)))?;
            }
            (ViewMut::Custom(custom), _) => {
                let links = ExactLinks(Some(self.assets));
                let mut exporter = Exporter::new(&links, Plain);
                (exporter.marks_vectors, exporter.size.0) = (is_value, self.size.0);
                let value = exporter.value(self.stack, slot, self.depth)?;
                self.size.0 = exporter.size.0;
                self.check_room()?;
                custom.apply(&value, &links)?;
            }
            _ => return Err(expected(wanted(info), item)),
        }
        Ok(())
    }

    /// Pops a value into `target`.
    fn part(&mut self, target: &mut dyn Reflect, limits: &Limits) -> Result {
        self.depth += 1;
        self.size.add(Item::Nil, self.depth)?;
        self.read(self.stack.top(), target, limits)?;
        self.depth -= 1;
        self.stack.pop(1);
        Ok(())
    }

    /// Calls `each` with each key of `table`, and its value on top to pop.
    fn entries(&mut self, table: Slot, mut each: impl FnMut(&mut Self, &str) -> Result) -> Result {
        let (ordered, mut name) = (self.stack.ordered(table, 0), Scratch::<String>::default());
        for &position in ordered.unordered.iter().chain(&ordered.positions) {
            self.stack.push_entry(table, position);
            let key = self.stack.get(-2);
            self.size.add(key, self.depth)?;
            name.clear();
            name.push_str(key.as_str().ok_or_else(|| expected("names as keys", key))?);
            each(self, &name)?;
            self.stack.pop(1);
        }
        Ok(())
    }

    /// Whether `table` has a plain value for each key of `map`, and no others, so that its entries can stay.
    fn overwrites(&mut self, table: Slot, map: &dyn Entries) -> bool {
        let (mut position, mut count, mut is_same) = (Position::default(), 0, true);
        while is_same && self.stack.push_next(table, &mut position) {
            is_same = !self.stack.is_table(-1)
                && self.stack.get(-2).as_str().is_some_and(|key| map.entry(key).is_some());
            count += 1;
            self.stack.pop(2);
        }
        is_same && count == map.count()
    }

    fn fields(&mut self, table: Slot, target: &mut dyn Fields, fields: &[Field]) -> Result {
        self.entries(table, |this, name| {
            let index = Field::find(fields, name)?;
            let field = target.field_mut(index).expect("a type has the fields that it describes");
            this.part(field, &fields[index].limits).map_err(|error| error.about(name))
        })
    }

    fn variant(&mut self, table: Slot, choice: &mut dyn Variants, info: &TypeInfo) -> Result {
        if self.stack.ordered(table, 0).positions.len() != 1 {
            let name = info.variants().first().map_or("", |variant| variant.name);
            return Err(
                Error::new("expected one choice").with_fix(format_args!("write it like `{{ {name} = … }}`"))
            );
        }
        self.entries(table, |this, name| {
            let (variant, data) = (choose(choice, info, name)?, this.stack.top());
            let read = match (variant.unnamed_field().zip(choice.field_mut(0)), this.stack.get(data)) {
                (Some((field, target)), _) => this.part(target, &field.limits),
                (None, Item::Table) => this.fields(data, choice, variant.fields).map(|()| this.stack.pop(1)),
                (None, other) => Err(expected("a table", other)),
            };
            read.map_err(|error| error.about(name))
        })
    }

    fn list_length(&mut self, table: Slot) -> Result<usize> {
        let length = self.stack.run_length(table);
        let rest = self.stack.ordered(table, length);
        let is_list = rest.positions.is_empty() && rest.unordered.is_empty();
        is_list
            .then_some(length)
            .ok_or_else(|| Error::new("expected a list, but found a table with other keys"))
    }

    fn numbers(&mut self, list: Slot, slots: &mut [f32], limits: &Limits) -> Result {
        if self.list_length(list).ok() != Some(slots.len()) {
            return Err(Error::new(format_args!("expected a vector, or a list of {} numbers", slots.len())));
        }
        slots.iter_mut().enumerate().try_for_each(|(index, slot)| {
            self.stack.push_item(list, index);
            self.part(slot, limits)
        })
    }

    /// A number alone is a turn about Z, as 2D has it.
    pub(crate) fn degrees(&mut self, slot: Slot) -> Result<Vec3> {
        let mut degrees = Vec3::ZERO;
        match self.stack.get(slot) {
            Item::Number(_) => self.read(slot, &mut degrees.z, &Limits::NONE)?,
            _ => self.read(slot, &mut degrees, &Limits::NONE)?,
        }
        Ok(degrees)
    }

    fn color(&mut self, table: Slot, before: Color) -> Result<Color> {
        const LIMITS: [f64; 4] = [8.0, 8.0, 8.0, 1.0];
        let limits = LIMITS.map(|max| Limits { min: 0.0, above_min: false, max });
        let mut channels = before.to_srgb();
        let read = match self.stack.run_length(table) {
            count @ (3 | 4) => {
                channels[3] = 1.0;
                (0..count).try_for_each(|index| {
                    self.stack.push_item(table, index);
                    self.part(&mut channels[index], &limits[index])
                })
            }
            _ => self.entries(table, |this, name| {
                let index = CHANNELS.iter().position(|&channel| channel == name);
                let index = index.ok_or_else(|| Error::unknown("channel", name, CHANNELS))?;
                this.part(&mut channels[index], &limits[index])
            }),
        };
        read.map_err(|error| error.with_fix("write it as \"#rrggbb\", or { r = 1, g = 0.5, b = 0, a = 1 }"))?;
        // Through sRGB and back, the channels that were left alone would drift.
        let (old, [r, g, b, a]) = (before.to_srgb(), channels);
        Ok(if [r, g, b] == old[..3] { before.with_alpha(a) } else { Color::from_srgb(channels) })
    }

    #[inline]
    fn number(&self, number: f64, limits: &Limits) -> Result<f64> {
        if number > limits.min && number < limits.max {
            return Ok(number);
        }
        self.number_at_limit(number, limits)
    }

    #[cold]
    fn number_at_limit(&self, number: f64, limits: &Limits) -> Result<f64> {
        let least = if limits.above_min { f64::from((limits.min as f32).next_up()) } else { limits.min };
        let number = if self.fits { number.clamp(least, limits.max) } else { number };
        limits.check(number).map(|()| number)
    }

    /// Rounded first, since rounding can give an infinity, or a zero that the limits refuse.
    #[inline]
    fn single(&self, number: f64, limits: &Limits) -> Result<f32> {
        self.number(f64::from(number as f32), limits).map(|number| number as f32)
    }

    fn whole(&self, number: f64, info: &TypeInfo, limits: &Limits) -> Result<i128> {
        match (self.number(number, limits)?, info.kind) {
            (number, Kind::Int { min, max }) if self.fits => Ok((number.round() as i128).clamp(min, max)),
            (number, _) if number.fract() == 0.0 => Ok(number as i128),
            _ => Err(Error::new(format_args!("{number} is not a whole number")).with_fix("use `math.round`")),
        }
    }
}

fn choose(choice: &mut dyn Variants, info: &TypeInfo, name: &str) -> Result<&'static Variant> {
    let index = Variant::find(info.variants(), name)?;
    if choice.variant() != index {
        choice.set_variant(index);
    }
    Ok(&info.variants()[index])
}

fn wanted(info: &TypeInfo) -> &'static str {
    match info.kind {
        Kind::Bool => "true or false",
        Kind::Int { .. } | Kind::Float => "a number",
        Kind::Text | Kind::AssetOrName(_) => "a string",
        Kind::Vector(4) => "a list of 4 numbers",
        Kind::Vector(_) | Kind::Rotation => "a vector",
        Kind::Color => "a colour",
        Kind::Entity => "an entity",
        Kind::Asset(_) => "an asset's path",
        Kind::Enum(_) => "the name of a choice",
        Kind::List(_) | Kind::Array(..) => "a list",
        _ => "a table",
    }
}
