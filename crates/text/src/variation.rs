//! Variable fonts: their axes, and the instances that lie along them.

use std::collections::BTreeMap;

use skrifa::MetadataProvider;
use wigeon_core::reflect::Reflect;
use wigeon_core::{Error, Result};

use crate::Font;

/// One way in which a variable font can change.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Axis {
    /// Four letters, such as `wght` for weight.
    pub tag: String,
    /// The least that it can be.
    pub min: f32,
    /// What it is unless it is set.
    pub default: f32,
    /// The most.
    pub max: f32,
}

/// A place in a variable font's range: values by the tags of their axes. Those left out have their defaults.
pub type Instance = BTreeMap<String, f32>;

impl Font {
    /// Its axes. Only a variable font has any.
    #[doc(hidden)]
    pub fn axes(&self) -> Vec<Axis> {
        let described = |axis: skrifa::Axis| Axis {
            tag: axis.tag().to_string(),
            min: axis.min_value(),
            default: axis.default_value(),
            max: axis.max_value(),
        };
        self.tables().axes().iter().map(described).collect()
    }

    /// The instances that its designer has named, such as `Bold`.
    #[doc(hidden)]
    pub fn named_instances(&self) -> impl Iterator<Item = (String, Instance)> {
        let (tables, axes) = (self.tables(), self.axes());
        tables.named_instances().iter().filter_map(move |named| {
            let name = tables.localized_strings(named.subfamily_name_id()).english_or_first()?;
            let values = axes.iter().zip(named.user_coords());
            let values = values.map(|(axis, value)| (axis.tag.clone(), value.max(axis.min).min(axis.max)));
            Some((name.to_string(), values.collect()))
        })
    }

    /// The same font at another place in its range, with nothing baked.
    ///
    /// # Errors
    /// If it lacks one of the axes, or a value lies outside its axis.
    #[doc(hidden)]
    pub fn instance(&self, instance: &Instance) -> Result<Self> {
        let (axes, tags) = (self.axes(), self.tables().axes());
        let mut variation = Vec::new();
        for (tag, &value) in instance {
            let Some((Axis { min, max, .. }, axis)) =
                axes.iter().zip(tags.iter()).find(|(axis, _)| axis.tag == *tag)
            else {
                return Err(match axes.is_empty() {
                    true => Error::new("this is not a variable font")
                        .with_fix("use one that is, or a file for each weight"),
                    false => Error::unknown("axis", tag, axes.iter().map(|axis| axis.tag.as_str())),
                });
            };
            if !(*min..=*max).contains(&value) {
                return Err(Error::new(format_args!("`{tag}` is {value}"))
                    .with_fix(format_args!("use {min} to {max}")));
            }
            variation.push((axis.tag(), value));
        }
        Self::open(self.file.clone(), self.settings, variation)
    }
}
