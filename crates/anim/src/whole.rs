//! Reflection for the state that the engine keeps in a component.

use wigeon_core::Reflect;
use wigeon_core::data::Value;
use wigeon_core::reflect::{Links, View, to_sparse_value};

/// Without the fields that are at their defaults, at any depth, since it crosses the network often.
pub(crate) fn brief(state: &dyn Reflect, links: &dyn Links) -> Value {
    match (state.view(), to_sparse_value(state, links)) {
        (View::List(list), _) => Value::list((0..).map_while(|at| Some(brief(list.item(at)?, links)))),
        (View::Struct(fields), changed) => {
            let named = state.info().fields().iter().enumerate();
            let kept = named.filter(|(_, field)| changed.get(field.name).is_some());
            Value::map(kept.filter_map(|(at, field)| Some((field.name, brief(fields.field(at)?, links)))))
        }
        (_, value) => value,
    }
}

/// Reflects a wrapper of private state as one whole, so that snapshots and saved games hold it but
/// scripts cannot write to its parts. `$forget` drops what was worked out from a state that is being replaced.
macro_rules! reflect_as_whole {
    ($wrapper:ident $(, $forget:expr)?) => {
        const _: () = {
            use wigeon_core::data::Value;
            use wigeon_core::reflect::{self, Custom, Kind, Links};
            use wigeon_core::{Errors, Reflect, Result};

            wigeon_core::impl_reflect!([] $wrapper, stringify!($wrapper), Kind::Custom, Custom);

            impl Custom for $wrapper {
                fn to_value(&self, links: &dyn Links) -> Value {
                    $crate::whole::brief(&self.0, links)
                }

                fn apply(&mut self, value: &Value, links: &dyn Links) -> Result {
                    let read = reflect::from_value(value, links);
                    self.0 =
                        read.map_err(|problems| problems.into_iter().map(Into::into).collect::<Errors>())?;
                    Ok(())
                }

                fn state(&self) -> Option<&dyn Reflect> {
                    Some(&self.0)
                }

                fn state_mut(&mut self) -> Option<&mut dyn Reflect> {
                    $($forget(&mut self.0);)?
                    Some(&mut self.0)
                }
            }

            impl std::fmt::Debug for $wrapper {
                fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                    self.to_value(&reflect::NoLinks).fmt(f)
                }
            }
        };
    };
}
pub(crate) use reflect_as_whole;
