//! One number for the shapes of all registered components.

use std::fmt::Write;

use wigeon_core::reflect::{Field, Kind, TypeInfo};
use xxhash_rust::xxh3::xxh3_64;

use crate::Registry;

impl Registry {
    /// Changes when the names, types or limits of any component's parts do: with all that decides
    /// which data it takes. It is the same in every build, whatever the order of registration.
    #[doc(hidden)]
    pub fn fingerprint(&self) -> u64 {
        *self.fingerprint.get_or_init(|| {
            let mut shapes = Shapes::default();
            self.iter().for_each(|component| shapes.add(component.info()));
            xxh3_64(shapes.text.as_bytes())
        })
    }
}

#[derive(Default)]
struct Shapes {
    text: String,
    /// The structs and enums being described, since a type can contain itself.
    open: Vec<&'static str>,
}

impl Shapes {
    fn add(&mut self, info: &TypeInfo) {
        _ = write!(self.text, "({} {:?}", info.name, info.former_names);
        match info.kind {
            Kind::Struct(_) | Kind::Enum(_) if self.open.contains(&info.name) => {}
            Kind::Struct(_) | Kind::Enum(_) => {
                self.open.push(info.name);
                self.add_fields(info.fields());
                for variant in info.variants() {
                    _ = write!(self.text, "|{} {:?}", variant.name, variant.former_names);
                    self.add_fields(variant.fields);
                }
                self.open.pop();
            }
            Kind::Option(part) | Kind::List(part) | Kind::Map(part) | Kind::Several(part) => self.add(part()),
            Kind::Array(part, count) => {
                _ = write!(self.text, "{count}");
                self.add(part());
            }
            leaf => _ = write!(self.text, "{leaf:?}"),
        }
        self.text.push(')');
    }

    fn add_fields(&mut self, fields: &[Field]) {
        for field in fields {
            _ = write!(self.text, ",{} {:?} {:?}", field.name, field.former_names, field.limits);
            self.add((field.info)());
        }
    }
}
