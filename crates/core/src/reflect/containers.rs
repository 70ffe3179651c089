//! Reflection for options, lists and maps. Not `HashMap`: its order would differ between runs.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use indexmap::IndexMap;

use super::{Entries, Kind, List, Optional, Reflect};
use crate::math::{IVec2, UVec2};
use crate::{Error, Result, impl_reflect};

impl_reflect!([T: Reflect + Default] Option<T>, "Option", Kind::Option(T::type_info), Option, |this| (
    this.as_ref().map(|value| value as &dyn Reflect),
    this
));

impl<T: Reflect + Default> Optional for Option<T> {
    fn get_mut(&mut self) -> Option<&mut dyn Reflect> {
        Some(self.as_mut()?)
    }

    fn fill(&mut self) -> &mut dyn Reflect {
        self.get_or_insert_default()
    }

    fn clear(&mut self) {
        *self = None;
    }
}

impl_reflect!([T: Reflect + Default] Vec<T>, "Vec", Kind::List(T::type_info), List);

impl<T: Reflect + Default> List for Vec<T> {
    fn count(&self) -> usize {
        self.len()
    }

    fn item(&self, index: usize) -> Option<&dyn Reflect> {
        Some(self.get(index)?)
    }

    fn item_mut(&mut self, index: usize) -> Option<&mut dyn Reflect> {
        Some(self.get_mut(index)?)
    }

    fn reset(&mut self, count: usize) -> Result {
        self.clear();
        self.resize_with(count, T::default);
        Ok(())
    }
}

macro_rules! arrays {
    ($([$($generics:tt)*] $type:ty, $name:literal, [$item:ty; $length:expr];)*) => {$(
        impl_reflect!([$($generics)*] $type, $name, Kind::Array(<$item>::type_info, $length), List);

        impl<$($generics)*> List for $type {
            fn count(&self) -> usize {
                $length
            }

            fn item(&self, index: usize) -> Option<&dyn Reflect> {
                (index < $length).then(|| &self[index] as &dyn Reflect)
            }

            fn item_mut(&mut self, index: usize) -> Option<&mut dyn Reflect> {
                (index < $length).then(|| &mut self[index] as &mut dyn Reflect)
            }

            fn reset(&mut self, count: usize) -> Result {
                if count != $length {
                    return Err(wrong_length($length, count));
                }
                *self = Self::default();
                Ok(())
            }
        }
    )*};
}

arrays! {
    [T: Reflect + Default] [T; 2], "Array", [T; 2];
    [T: Reflect + Default] [T; 3], "Array", [T; 3];
    [T: Reflect + Default] [T; 4], "Array", [T; 4];
    [] IVec2, "IVec2", [i32; 2];
    [] UVec2, "UVec2", [u32; 2];
}

fn wrong_length(wanted: usize, found: usize) -> Error {
    Error::new(format_args!("expected a list of {wanted}, but found a list of {found}"))
        .with_fix(format_args!("give exactly {wanted} items"))
}

macro_rules! maps {
    ($([$($generics:tt)*] $type:ty;)*) => {$(
        impl_reflect!([$($generics)*] $type, "Map", Kind::Map(T::type_info), Map);

        impl<$($generics)*> Entries for $type {
            fn entries(&self) -> Box<dyn ExactSizeIterator<Item = (&str, &dyn Reflect)> + '_> {
                Box::new(self.iter().map(|(key, value)| (key.as_str(), value as &dyn Reflect)))
            }

            fn count(&self) -> usize {
                self.len()
            }

            fn entry(&self, key: &str) -> Option<&dyn Reflect> {
                Some(self.get(key)?)
            }

            fn entry_mut(&mut self, key: &str) -> Option<&mut dyn Reflect> {
                Some(self.get_mut(key)?)
            }

            fn fill(&mut self, key: &str) -> &mut dyn Reflect {
                if !self.contains_key(key) {
                    self.insert(key.to_owned(), T::default());
                }
                self.get_mut(key).expect("it is there by now")
            }

            fn clear(&mut self) {
                Self::clear(self);
            }
        }
    )*};
}

maps! {
    [T: Reflect + Default] BTreeMap<String, T>;
    [T: Reflect + Default, S: BuildHasher + Default + Send + Sync + 'static] IndexMap<String, T, S>;
}
