//! What is known about a type without having a value of it.

use std::fmt;

use super::{Reflect, Replicate};
use crate::{Error, Result};

/// Gives a [`TypeInfo`] when asked, so that a type can contain itself.
pub type InfoFn = fn() -> &'static TypeInfo;

/// The description of a reflected type.
#[derive(Debug)]
pub struct TypeInfo {
    /// Its name without module or type arguments. For a component, also its name in files.
    pub name: &'static str,
    /// Names that older files use for it.
    pub former_names: &'static [&'static str],
    /// Its doc comment.
    pub docs: &'static str,
    /// Its shape.
    pub kind: Kind,
    /// Makes its default value.
    pub default: fn() -> Box<dyn Reflect>,
}

impl TypeInfo {
    /// Describes `T`, without docs or former names.
    pub const fn new<T: Reflect + Default>(name: &'static str, kind: Kind) -> Self {
        Self { name, former_names: &[], docs: "", kind, default: || Box::new(T::default()) }
    }

    /// Its fields, if it is a struct.
    pub fn fields(&self) -> &'static [Field] {
        if let Kind::Struct(fields) = self.kind { fields } else { &[] }
    }

    /// Its variants, if it is an enum.
    pub fn variants(&self) -> &'static [Variant] {
        if let Kind::Enum(variants) = self.kind { variants } else { &[] }
    }
}

/// The shape of a type, and how files write it.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// `true`
    Bool,
    /// `3`
    Int {
        /// The least it can hold.
        min: i128,
        /// The most it can hold.
        max: i128,
    },
    /// `0.5`
    Float,
    /// `"Pond"`
    Text,
    /// `[1, 2, 3]`, with this many numbers.
    Vector(usize),
    /// `[0, 0, 45]`: degrees about X, Y and Z.
    Rotation,
    /// `"#ffcc00"`, or sRGB numbers `[1, 0.8, 0, 1]`.
    Color,
    /// An entity's id, or `null`.
    Entity,
    /// The path of an asset of the kind with this name, or `null`.
    Asset(&'static str),
    /// Text that is the path of an asset of this kind if [`is_asset_path`](super::is_asset_path)
    /// says so, and otherwise a name that means something to the component.
    AssetOrName(&'static str),
    /// `{ "field": … }`
    Struct(&'static [Field]),
    /// `"variant"`, or `{ "variant": … }` if it holds data.
    Enum(&'static [Variant]),
    /// The value, or `null`.
    Option(InfoFn),
    /// `[…]`, of any length.
    List(InfoFn),
    /// `[…]`, of this length.
    Array(InfoFn, usize),
    /// `{ "key": … }`
    Map(InfoFn),
    /// One such struct, or a list of them. The type is [`Custom`](super::Custom), and its state is the
    /// list. A struct is laid over the first one, key by key in its maps too, and a list replaces all.
    Several(InfoFn),
    /// Any data; the type reads and writes it through [`Custom`](super::Custom).
    Custom,
}

/// A field of a struct or of an enum's variant.
#[derive(Debug)]
pub struct Field {
    /// Its name in files and scripts. Empty for the one field of a variant like `Solid(Color)`.
    pub name: &'static str,
    /// Names that older files use for it.
    pub former_names: &'static [&'static str],
    /// Its doc comment.
    pub docs: &'static str,
    /// The unit to show beside it, or nothing.
    pub unit: &'static str,
    /// What each number in it may be.
    pub limits: Limits,
    /// How it crosses the network, if it does.
    pub replicate: Option<Replicate>,
    /// Its type.
    pub info: InfoFn,
}

impl Field {
    /// The position in `fields` of the one that has, or had, this name.
    pub fn find(fields: &[Self], name: &str) -> Result<usize> {
        find("field", name, fields, |field| (field.name, field.former_names))
    }
}

/// One of the things an enum can be.
#[derive(Debug)]
pub struct Variant {
    /// Its name in files and scripts, in snake case.
    pub name: &'static str,
    /// Names that older files use for it.
    pub former_names: &'static [&'static str],
    /// Its doc comment.
    pub docs: &'static str,
    /// The data it holds.
    pub fields: &'static [Field],
}

impl Variant {
    /// The position in `variants` of the one that has, or had, this name.
    pub fn find(variants: &[Self], name: &str) -> Result<usize> {
        find("choice", name, variants, |variant| (variant.name, variant.former_names))
    }

    /// Its one field, if that has no name and so is written directly under the variant's.
    pub fn unnamed_field(&self) -> Option<&'static Field> {
        self.fields.first().filter(|field| field.name.is_empty())
    }
}

fn find<T>(
    what: &str,
    name: &str,
    among: &[T],
    names: impl Fn(&T) -> (&'static str, &'static [&'static str]),
) -> Result<usize> {
    let current = among.iter().position(|item| names(item).0 == name);
    current
        .or_else(|| among.iter().position(|item| names(item).1.contains(&name)))
        .ok_or_else(|| Error::unknown(what, name, among.iter().map(|item| names(item).0)))
}

/// The numbers that a field allows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// The lower end, or minus infinity.
    pub min: f64,
    /// Whether `min` itself is refused, as zero is for a size.
    pub above_min: bool,
    /// The upper end, which is allowed, or infinity.
    pub max: f64,
}

impl Limits {
    /// Allows every finite number.
    pub const NONE: Self = Self { min: f64::NEG_INFINITY, above_min: false, max: f64::INFINITY };

    /// Refuses a number that is outside the limits or not finite.
    pub fn check(&self, number: f64) -> Result {
        // Also tried at `f32` precision, in which a field's 0.1 is a little more than the limit 0.1.
        let reaches_min = number >= self.min || number as f32 == self.min as f32;
        let within_max = number <= self.max || number as f32 == self.max as f32;
        if number.is_finite() && within_max && if self.above_min { number > self.min } else { reaches_min } {
            return Ok(());
        }
        Err(Error::new(format_args!("{} is out of range", as_written(number)))
            .with_fix(format_args!("use {self}")))
    }
}

/// A fraction that was once an `f32`, without the digits that widening gave it.
fn as_written(number: f64) -> String {
    let was_narrow = number.fract() != 0.0 && f64::from(number as f32) == number;
    if was_narrow { (number as f32).to_string() } else { number.to_string() }
}

impl fmt::Display for Limits {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [min, max] = [self.min, self.max].map(as_written);
        match (self.min.is_finite(), self.above_min, self.max.is_finite()) {
            (true, false, true) => write!(f, "a number from {min} to {max}"),
            (true, true, true) => write!(f, "a number above {min}, up to {max}"),
            (true, false, false) => write!(f, "{min} or more"),
            (true, true, false) => write!(f, "a number above {min}"),
            (false, _, true) => write!(f, "{max} or less"),
            (false, _, false) => f.write_str("a finite number"),
        }
    }
}
