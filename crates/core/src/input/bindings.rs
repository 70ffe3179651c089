//! Which keys stand for which named actions.
//!
//! An axis is not a thing of its own: `move` is the four actions `move.left`, `move.right`,
//! `move.down` and `move.up`. So whatever rebinds or presses an action does so for axes too.

use super::Key;
use crate::reflect::Reflect;
use crate::{Error, Result, suggest};

/// The endings of an axis's four actions.
pub(super) const DIRECTIONS: [&str; 4] = ["left", "right", "down", "up"];

/// A name for what a player wants, and the keys that ask for it.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Action {
    /// What the game calls it.
    pub name: String,
    /// Any one of these holds it.
    pub keys: Vec<Key>,
}

/// A game's actions and axes.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub struct Bindings {
    /// How far a stick must move from its centre to count, from 0 to 0.9. Default: 0.15.
    pub dead_zone: f32,
    /// In the order they were declared.
    pub actions: Vec<Action>,
}

impl Default for Bindings {
    fn default() -> Self {
        Self { dead_zone: 0.15, actions: Vec::new() }
    }
}

impl Bindings {
    /// Adds `keys` to the action `name`, declaring it if need be.
    pub fn bind(&mut self, name: &str, keys: impl IntoIterator<Item = Key>) {
        let index = self.position(name).unwrap_or_else(|| {
            self.actions.push(Action { name: name.into(), keys: Vec::new() });
            self.actions.len() - 1
        });
        let bound = &mut self.actions[index].keys;
        for key in keys {
            if !bound.contains(&key) {
                bound.push(key);
            }
        }
    }

    /// Adds keys for left, right, down and up to the axis `name`, declaring it if need be.
    pub fn bind_axis(&mut self, name: &str, keys: [Key; 4]) {
        for (direction, key) in DIRECTIONS.iter().zip(keys) {
            self.bind(&format!("{name}.{direction}"), [key]);
        }
    }

    /// The action called `name`, or an error that suggests the nearest name.
    pub fn action(&self, name: &str) -> Result<&Action> {
        self.position(name).map(|index| &self.actions[index]).ok_or_else(|| {
            let names = self.actions.iter().map(|action| action.name.as_str());
            unknown("action", name, names, "input.actions")
        })
    }

    /// The actions of the axis `name`: left, right, down, up. An axis need not have all four.
    pub fn axis(&self, name: &str) -> Result<[Option<&Action>; 4]> {
        let mut found = [None; 4];
        for action in &self.actions {
            let ending = action.name.strip_prefix(name).and_then(|rest| rest.strip_prefix('.'));
            if let Some(slot) = DIRECTIONS.iter().position(|direction| ending == Some(direction)) {
                found[slot] = Some(action);
            }
        }
        if found.iter().all(Option::is_none) {
            let names = self.actions.iter().filter_map(|action| Some(action.name.rsplit_once('.')?.0));
            return Err(unknown("axis", name, names, "input.axes"));
        }
        Ok(found)
    }

    /// The actions that `key` is bound to, for a settings page to warn of a clash.
    pub fn actions_using(&self, key: Key) -> impl Iterator<Item = &Action> {
        self.actions.iter().filter(move |action| action.keys.contains(&key))
    }

    /// Replaces an action's keys. An action that the game no longer has is passed over.
    pub(super) fn rebind(&mut self, name: &str, keys: &[Key]) {
        if let Some(index) = self.position(name) {
            self.actions[index].keys.clear();
            self.bind(name, keys.iter().copied());
        }
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.actions.iter().position(|action| action.name == name)
    }
}

fn unknown<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>, table: &str) -> Error {
    Error::new(format!("unknown {what} `{name}`")).with_fix(match suggest(name, known) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => format!("declare it under [{table}] in wigeon.toml"),
    })
}
