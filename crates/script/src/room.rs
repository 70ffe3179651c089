//! Keeps scripts from hoarding memory in the world, where the virtual machine does not count it.
//!
//! Counting what leaves the world would cost something in every write and despawn. So only what goes
//! in is counted, and once that has used half of the room, the world is weighed to see what is left.

use wigeon_core::data::Value;
use wigeon_core::reflect::{Fields, View};
use wigeon_core::{Error, Reflect};
use wigeon_scene::World;

use crate::limits::WORLD_DATA;

/// A copy of up to this many bytes is not counted, so most games are never weighed.
pub(crate) const TRIFLE: usize = 1024;

#[derive(Clone, Copy)]
pub(crate) struct Room {
    /// What was free at the latest weighing.
    granted: i64,
    /// Below zero once a copy has been refused.
    pub(crate) left: i64,
}

impl Default for Room {
    fn default() -> Self {
        Self::beside(0)
    }
}

impl Room {
    fn beside(weight: usize) -> Self {
        let granted = WORLD_DATA.saturating_sub(weight) as i64;
        Self { granted, left: granted }
    }

    pub(crate) fn renewed(self, world: &World) -> Self {
        if self.left >= self.granted / 2 {
            return self;
        }
        let mut total = world.depth_first().filter_map(|entity| world.name(entity)).map(str::len).sum();
        world.registry().iter().for_each(|component| component.for_each(world, |_, it| total += weight(it)));
        Self::beside(total)
    }
}

#[cold]
pub(crate) fn no_room() -> Error {
    Error::new(format_args!("scripts can bring the world to at most {} MiB of data", WORLD_DATA >> 20))
        .with_fix("despawn what is no longer needed")
}

/// The bytes that `value` owns beyond its own size.
fn weight(value: &dyn Reflect) -> usize {
    let boxed = |part: &dyn Reflect| size_of_val(part) + weight(part);
    let of_fields = |fields: &dyn Fields| (0..).map_while(|at| fields.field(at)).map(weight).sum();
    match value.view() {
        View::Text(text) => text.len(),
        View::Struct(fields) => of_fields(fields),
        View::Enum(choice) => of_fields(choice),
        View::Option(inner) => inner.map_or(0, weight),
        View::List(list) => (0..).map_while(|at| list.item(at)).map(boxed).sum(),
        View::Map(map) => map.entries().map(|(key, entry)| key.len() + boxed(entry)).sum(),
        View::Custom(custom) => match value.downcast_ref() {
            Some(data) => data_weight(data),
            None => custom.state().map_or(0, weight),
        },
        _ => 0,
    }
}

fn data_weight(value: &Value) -> usize {
    let boxed = |part: &Value| size_of::<Value>() + data_weight(part);
    match value {
        Value::Text(text) => text.len(),
        Value::List(items) => items.iter().map(boxed).sum(),
        Value::Map(map) => map.iter().map(|(key, entry)| key.len() + boxed(entry)).sum(),
        _ => 0,
    }
}
