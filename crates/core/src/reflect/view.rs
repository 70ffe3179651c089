//! The few shapes that every reflected value comes down to.

use super::{Links, Reflect};
use crate::data::Value;
use crate::math::Quat;
use crate::{Color, Entity, Result};

/// A value to read. Each variant answers to the [`Kind`](super::Kind) of the same name.
#[derive(Clone, Copy)]
#[expect(missing_docs, reason = "documented on `Kind`")]
pub enum View<'a> {
    Bool(bool),
    Int(i128),
    F32(f32),
    F64(f64),
    Text(&'a str),
    Vector(&'a [f32]),
    Rotation(Quat),
    Color(Color),
    Entity(Entity),
    Asset(&'a dyn AssetField),
    Struct(&'a dyn Fields),
    Enum(&'a dyn Variants),
    Option(Option<&'a dyn Reflect>),
    List(&'a dyn List),
    Map(&'a dyn Entries),
    Custom(&'a dyn Custom),
}

/// A value to change. Each variant answers to the [`Kind`](super::Kind) of the same name.
#[expect(missing_docs, reason = "documented on `Kind`")]
pub enum ViewMut<'a> {
    Bool(&'a mut bool),
    Int(&'a mut dyn Integer),
    F32(&'a mut f32),
    F64(&'a mut f64),
    Text(&'a mut String),
    Vector(&'a mut [f32]),
    Rotation(&'a mut Quat),
    Color(&'a mut Color),
    Entity(&'a mut Entity),
    Asset(&'a mut dyn AssetField),
    Struct(&'a mut dyn Fields),
    Enum(&'a mut dyn Variants),
    Option(&'a mut dyn Optional),
    List(&'a mut dyn List),
    Map(&'a mut dyn Entries),
    Custom(&'a mut dyn Custom),
}

/// A whole number of any width.
pub trait Integer {
    /// Stores `number`, if it fits.
    fn set(&mut self, number: i128) -> Result;
}

/// A reference to an asset.
pub trait AssetField {
    /// The asset's path. Empty for none.
    fn path(&self) -> &str;

    /// Refers to the asset at `path`, or to none if it is empty. Without a `store`, only the path is kept.
    fn set_path(&mut self, path: &str, store: Option<&dyn std::any::Any>) -> Result;
}

/// Fields by their position in the type's description.
pub trait Fields {
    /// The field at `index`.
    fn field(&self, index: usize) -> Option<&dyn Reflect>;

    /// The field at `index`.
    fn field_mut(&mut self, index: usize) -> Option<&mut dyn Reflect>;
}

/// An enum. Its [`Fields`] are those of the variant it is now.
pub trait Variants: Fields {
    /// The position of the variant it is now.
    fn variant(&self) -> usize;

    /// Becomes the variant at `index`, with default fields. Does nothing if there is no such variant.
    fn set_variant(&mut self, index: usize);
}

/// A value that may be absent.
pub trait Optional {
    /// The value, if there is one.
    fn get_mut(&mut self) -> Option<&mut dyn Reflect>;

    /// The value, after putting a default one there if there was none.
    fn fill(&mut self) -> &mut dyn Reflect;

    /// Removes the value.
    fn clear(&mut self);
}

/// Items in order.
pub trait List {
    /// How many items it has.
    fn count(&self) -> usize;

    /// The item at `index`.
    fn item(&self, index: usize) -> Option<&dyn Reflect>;

    /// The item at `index`.
    fn item_mut(&mut self, index: usize) -> Option<&mut dyn Reflect>;

    /// Becomes `count` default items, unless its length is fixed at another.
    fn reset(&mut self, count: usize) -> Result;
}

/// Values by name, in an order that is the same on every run.
pub trait Entries {
    /// How many there are.
    fn count(&self) -> usize;

    /// Each key and value.
    fn entries(&self) -> Box<dyn ExactSizeIterator<Item = (&str, &dyn Reflect)> + '_>;

    /// The value under `key`.
    fn entry(&self, key: &str) -> Option<&dyn Reflect>;

    /// The value under `key`.
    fn entry_mut(&mut self, key: &str) -> Option<&mut dyn Reflect>;

    /// The value under `key`, after putting a default one there if there was none.
    fn fill(&mut self, key: &str) -> &mut dyn Reflect;

    /// Removes every entry.
    fn clear(&mut self);
}

/// A type whose shape is known only at run time, or that has a notation of its own.
pub trait Custom {
    /// How files write it.
    fn to_value(&self, links: &dyn Links) -> Value;

    /// Reads what [`to_value`](Self::to_value) wrote, or what a person typed.
    fn apply(&mut self, value: &Value, links: &dyn Links) -> Result;

    /// The plain value behind the notation, if there is one. Snapshots then use that, which is faster.
    fn state(&self) -> Option<&dyn Reflect> {
        None
    }

    /// Like [`state`](Self::state), to change.
    fn state_mut(&mut self) -> Option<&mut dyn Reflect> {
        None
    }
}
