//! One description of a type, from which files, tools, scripts and snapshots all work.
//!
//! A reflected value shows itself as a [`View`]: a leaf such as a number or a colour, or parts that
//! are reflected in turn. Everything else here is a walk over views, so a compound type has no
//! serialising code of its own.
//!
//! ```
//! use wigeon_core::{Reflect, data::parse_json};
//!
//! #[derive(Reflect, Default)]
//! struct Waddle {
//!     /// Shown as a tooltip.
//!     #[reflect(range = 0.0..=10.0, unit = "m/s", former = "pace")]
//!     speed: f32,
//! }
//!
//! let waddle: Waddle = parse_json(br#"{ "pace": 2 }"#)?.read()?;
//! assert_eq!(waddle.speed, 2.0);
//! # Ok::<(), wigeon_core::Error>(())
//! ```

mod access;
mod apply;
mod containers;
mod info;
mod leaves;
mod links;
mod references;
mod replicate;
mod schema;
mod state;
mod to_value;
mod view;

use std::any::Any;

pub use access::{field, field_mut};
pub use apply::{Problem, apply, apply_to_field, from_value};
pub use info::{Field, InfoFn, Kind, Limits, TypeInfo, Variant};
pub use links::{ExactLinks, Links, NoLinks};
pub use references::{ASSET_KEY, ENTITY_KEY, Reference, is_asset_path, visit_references};
pub use replicate::Replicate;
pub use schema::json_schema;
pub use state::{read_state, write_state};
pub use to_value::{to_sparse_value, to_value};
pub use view::{AssetField, Custom, Entries, Fields, Integer, List, Optional, Variants, View, ViewMut};
pub use wigeon_derive::Reflect;

/// A type that describes itself. Derive it; the type must also implement `Default`.
pub trait Reflect: Any + Send + Sync {
    /// The description of this type.
    fn type_info() -> &'static TypeInfo
    where
        Self: Sized;

    /// The description of this value's type.
    fn info(&self) -> &'static TypeInfo;

    /// This value, to read.
    fn view(&self) -> View<'_>;

    /// This value, to change.
    fn view_mut(&mut self) -> ViewMut<'_>;
}

impl dyn Reflect {
    /// This value, if it is a `T`.
    pub fn downcast_ref<T: Reflect>(&self) -> Option<&T> {
        (self as &dyn Any).downcast_ref()
    }

    /// This value, if it is a `T`.
    pub fn downcast_mut<T: Reflect>(&mut self) -> Option<&mut T> {
        (self as &mut dyn Any).downcast_mut()
    }
}

/// Implements [`Reflect`] by hand, for a type that is one [`View`] as a whole:
///
/// `impl_reflect!([T: Asset] Handle<T>, "Handle", Kind::Asset(T::NAME), Asset);`
///
/// Where a view takes something other than `self`, add `|this| (to_read, to_change)`.
#[macro_export]
macro_rules! impl_reflect {
    ([$($generics:tt)*] $type:ty, $name:expr, $kind:expr, $view:ident) => {
        $crate::impl_reflect!([$($generics)*] $type, $name, $kind, $view, |this| (this, this));
    };
    ([$($generics:tt)*] $type:ty, $name:expr, $kind:expr, $view:ident, |$this:ident| ($read:expr, $change:expr)) => {
        impl<$($generics)*> $crate::reflect::Reflect for $type {
            fn type_info() -> &'static $crate::reflect::TypeInfo {
                &const { $crate::reflect::TypeInfo::new::<Self>($name, $kind) }
            }

            fn info(&self) -> &'static $crate::reflect::TypeInfo {
                <Self as $crate::reflect::Reflect>::type_info()
            }

            fn view(&self) -> $crate::reflect::View<'_> {
                let $this = self;
                $crate::reflect::View::$view($read)
            }

            fn view_mut(&mut self) -> $crate::reflect::ViewMut<'_> {
                let $this = self;
                $crate::reflect::ViewMut::$view($change)
            }
        }
    };
}
