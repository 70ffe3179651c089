//! The `[input]` table of `wigeon.toml`, in the forms that are quick to type.

use indexmap::IndexMap;

use super::bindings::DIRECTIONS;
use super::key::plain;
use super::{Bindings, Key, Stick};
use crate::data::Value;
use crate::reflect::{Custom, Kind, Links, Reflect};
use crate::{Error, Result, impl_reflect};

type Table<T> = IndexMap<String, T, foldhash::fast::RandomState>;

/// A game's actions and axes, as its project file gives them.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub struct InputSettings {
    /// How far a stick must move from its centre to count. Default: 0.15.
    #[reflect(range = 0.0..=0.9)]
    dead_zone: f32,
    /// A key or a list of keys for each action: `jump = ["space", "pad_south"]`.
    actions: Table<Keys>,
    /// For each axis, any of "wasd", "arrows", "dpad", "left_stick", "right_stick", "wheel" and
    /// `{ left = "q", right = "e" }`, which may have `down` and `up` too.
    axes: Table<AxisKeys>,
}

impl Default for InputSettings {
    fn default() -> Self {
        Self { dead_zone: Bindings::default().dead_zone, actions: Table::default(), axes: Table::default() }
    }
}

impl InputSettings {
    /// The bindings that these settings spell: the axes' actions, then the others.
    pub fn bindings(&self) -> Bindings {
        let mut bindings = Bindings { dead_zone: self.dead_zone, actions: Vec::new() };
        for (name, axis) in &self.axes {
            for (direction, keys) in axis.directions() {
                bindings.bind(&format!("{name}.{direction}"), keys.0.iter().copied());
            }
        }
        for (name, keys) in &self.actions {
            bindings.bind(name, keys.0.iter().copied());
        }
        bindings
    }
}

/// One key or a list of them.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Keys(pub(super) Vec<Key>);

impl_reflect!([] Keys, "Keys", Kind::Custom, Custom);

/// Names for a key that the keyboard has on both sides.
const PAIRS: [(&str, [Key; 2]); 5] = [
    ("shift", [Key::LeftShift, Key::RightShift]),
    ("ctrl", [Key::LeftCtrl, Key::RightCtrl]),
    ("control", [Key::LeftCtrl, Key::RightCtrl]),
    ("alt", [Key::LeftAlt, Key::RightAlt]),
    ("super", [Key::LeftSuper, Key::RightSuper]),
];

impl Keys {
    fn add(&mut self, value: &Value) -> Result {
        for item in one_or_many(value) {
            let name = match item {
                Value::Text(name) => name.clone(),
                Value::Int(digit @ 0..=9) => digit.to_string(),
                _ => {
                    return Err(expected("a key", item).with_fix("write its name in quotes, as in \"space\""));
                }
            };
            match PAIRS.iter().find(|(pair, _)| plain(pair).eq(plain(&name))) {
                Some((_, keys)) => self.0.extend(keys),
                None => self.0.push(name.parse().map_err(|error| explain(error, &name))?),
            }
        }
        Ok(())
    }
}

/// Gives a better fix for the two mistakes that are not slips of the finger.
fn explain(error: Error, name: &str) -> Error {
    if preset(name).is_ok() {
        error.with_fix("it is four keys, so put it under [input.axes]")
    } else if name.len() > 1 && name.contains('+') {
        error.with_fix("bind each key to an action of its own, and test for both")
    } else {
        error
    }
}

impl Custom for Keys {
    fn to_value(&self, _: &dyn Links) -> Value {
        Value::list(self.0.iter().map(|key| key.name()))
    }

    fn apply(&mut self, value: &Value, _: &dyn Links) -> Result {
        self.0.clear();
        self.add(value)
    }
}

/// Keys for left, right, down and up. `None` is a direction that the axis does not have.
#[derive(Clone, Debug, Default, PartialEq)]
struct AxisKeys([Option<Keys>; 4]);

impl_reflect!([] AxisKeys, "AxisKeys", Kind::Custom, Custom);

impl AxisKeys {
    fn directions(&self) -> impl Iterator<Item = (&'static str, &Keys)> {
        DIRECTIONS.into_iter().zip(&self.0).filter_map(|(direction, keys)| Some((direction, keys.as_ref()?)))
    }
}

impl Custom for AxisKeys {
    fn to_value(&self, links: &dyn Links) -> Value {
        Value::map(self.directions().map(|(direction, keys)| (direction, keys.to_value(links))))
    }

    fn apply(&mut self, value: &Value, _: &dyn Links) -> Result {
        const FIX: &str = "write \"wasd\", \"left_stick\" or { left = \"a\", right = \"d\" }";
        *self = Self::default();
        for item in one_or_many(value) {
            match item {
                Value::Text(name) => {
                    let is_key = name.parse::<Key>().is_ok();
                    let keys =
                        preset(name).map_err(|error| if is_key { error.with_fix(FIX) } else { error })?;
                    self.0
                        .iter_mut()
                        .zip(keys)
                        .for_each(|(side, key)| side.get_or_insert_default().0.push(key));
                }
                Value::Map(sides) => {
                    for (direction, keys) in sides {
                        let side = DIRECTIONS.iter().position(|known| known == direction);
                        let side = side.ok_or_else(|| Error::unknown("direction", direction, DIRECTIONS))?;
                        self.0[side].get_or_insert_default().add(keys)?;
                    }
                }
                _ => return Err(expected("an axis", item).with_fix(FIX)),
            }
        }
        if self.directions().next().is_none() {
            return Err(Error::new("this axis has no directions").with_fix(FIX));
        }
        Ok(())
    }
}

fn preset(name: &str) -> Result<[Key; 4]> {
    let presets = [
        ("wasd", [Key::A, Key::D, Key::S, Key::W]),
        ("arrows", [Key::Left, Key::Right, Key::Down, Key::Up]),
        ("dpad", [Key::PadLeft, Key::PadRight, Key::PadDown, Key::PadUp]),
        ("left_stick", Stick::Left.keys()),
        ("right_stick", Stick::Right.keys()),
        ("wheel", [Key::WheelLeft, Key::WheelRight, Key::WheelDown, Key::WheelUp]),
    ];
    let found = presets.into_iter().find(|(known, _)| plain(known).eq(plain(name)));
    found
        .map(|(_, keys)| keys)
        .ok_or_else(|| Error::unknown("set of keys", name, presets.map(|(name, _)| name)))
}

fn one_or_many(value: &Value) -> &[Value] {
    value.as_list().unwrap_or(std::slice::from_ref(value))
}

fn expected(wanted: &str, found: &Value) -> Error {
    Error::new(format_args!("expected {wanted}, but found {}", found.describe()))
}
