//! Reads what `encode` wrote. A recording may come from a stranger, so any bytes are safe.

use std::collections::VecDeque;

use wigeon_assets::AssetPath;
use wigeon_core::math::Vec3;
use wigeon_core::{Entity, Error, Result, varint};
use wigeon_scene::World;

use super::{NESTING, SNAPSHOT_VERSION, tag};
use crate::Scripts;
use crate::instances::{Instance, Instances, Stage};
use crate::luau::{Item, Slot, Stack};
use crate::runtime::Runtime;

impl Scripts {
    /// Takes on the state that was [captured](Self::capture) as `bytes`, after the world has been
    /// restored to the same moment. It calls neither `destroy` nor `start`.
    ///
    /// # Errors
    /// If the bytes are damaged. The scripts are unchanged then.
    pub fn restore(&mut self, world: &World, bytes: &[u8]) -> Result {
        self.runtime.restore(&mut self.luau.stack, world, bytes)
    }
}

impl Runtime {
    pub(crate) fn restore(&mut self, stack: &mut Stack, world: &World, bytes: &[u8]) -> Result {
        let (tables, mut instances) = (stack.push_table(2 * self.instances.len(), 0), Instances::default());
        let mut decoder = Decoder { stack, runtime: self, bytes, tables, count: 0, later: VecDeque::new() };
        let timers = decoder.all(world, &mut instances);
        if let Some(timers) = timers {
            self.timers = timers;
            self.replace_shared(stack, tables + 1);
            for old in self.instances.iter_mut().filter(|old| !old.view.is_nil() && old.is_attached()) {
                if let Some(id) =
                    instances.of(old.entity).into_iter().find(|&id| instances[id].slot == old.slot)
                {
                    std::mem::swap(&mut instances[id].view, &mut old.view);
                }
            }
            std::mem::swap(&mut self.instances, &mut instances);
        }
        instances.release(stack);
        stack.truncate(tables - 1);
        let damaged = || Error::new("the state of the scripts is damaged, or comes from another build");
        timers.map(drop).ok_or_else(|| damaged().with_fix("capture it again"))
    }

    /// Makes `shared` a copy of the table in `new`. It stays the same table, which state may refer to.
    pub(super) fn replace_shared(&self, stack: &mut Stack, new: Slot) {
        let shared = stack.open(self.roots.shared);
        stack.set_frozen(shared, false);
        stack.clear(shared);
        stack.extend(shared, new);
        if !stack.push_metatable(new) {
            stack.push(Item::Nil);
        }
        stack.set_metatable(shared);
        stack.set_frozen(shared, stack.is_frozen(new));
        stack.pop(1);
    }
}

struct Decoder<'a> {
    stack: &'a mut Stack,
    runtime: &'a mut Runtime,
    bytes: &'a [u8],
    /// A list of the tables by number, and its length.
    tables: Slot,
    count: usize,
    /// The numbers of those whose contents are yet to come.
    later: VecDeque<usize>,
}

impl<'a> Decoder<'a> {
    /// Leaves the new contents of `shared` on the stack, and gives the count of timers.
    fn all(&mut self, world: &World, instances: &mut Instances) -> Option<u64> {
        (self.take()? == [SNAPSHOT_VERSION]).then_some(())?;
        self.stack.push_kept(self.runtime.roots.shared);
        self.number_table();
        self.stack.pop(1);
        let mut classes = Vec::new();
        let count = self.length()?;
        instances.reserve(count);
        for _ in 0..count {
            let (entity, order, slot, class) = (self.entity()?, self.count()?, self.count()?, self.count()?);
            if class == classes.len() {
                let path = AssetPath::new(str::from_utf8(self.text()?).ok()?).ok()?;
                classes.push(self.runtime.class(self.stack, &path));
            }
            let class = *classes.get(class)?;
            self.runtime.push_self(self.stack, class);
            self.number_table();
            let instance = Instance::new(world, entity, slot, class, self.stack.keep());
            instances.push(Instance { order: order as u64, ..instance });
        }

        let timers = self.count()? as u64;
        let shared = self.stack.push_table(0, 0);
        self.metatable(shared, 0)?;
        self.root(shared)?;
        for instance in instances.iter_mut() {
            let [stage, is_stopped] = self.take()?;
            instance.stage =
                *[Stage::New, Stage::Running, Stage::Leaving, Stage::Gone].get(usize::from(stage))?;
            instance.is_stopped = is_stopped != 0;
            let this = self.stack.open(instance.this);
            self.root(this)?;
            self.value(0)?;
            self.read_later_tables()?;
            matches!(self.stack.get(-1), Item::Nil | Item::Table).then_some(())?;
            instance.tasks = self.stack.keep();
            self.stack.pop(1);
        }
        self.bytes.is_empty().then_some(timers)
    }

    fn root(&mut self, table: Slot) -> Option<()> {
        let is_frozen = self.take()? != [0];
        self.read_later_tables()?;
        while *self.bytes.first()? != tag::NIL {
            self.entry(table, 0)?;
            self.read_later_tables()?;
        }
        self.stack.set_frozen(table, is_frozen);
        self.take::<1>().map(drop)
    }

    #[inline]
    fn read_later_tables(&mut self) -> Option<()> {
        while let Some(number) = self.later.pop_front() {
            self.stack.push_item(self.tables, number);
            let (items, entries) = (self.length()?, self.length()?);
            self.contents(items, entries, 0)?;
            self.stack.pop(1);
        }
        Some(())
    }

    /// Pushes the next value.
    fn value(&mut self, depth: usize) -> Option<()> {
        let item = match self.take::<1>()?[0] {
            tag::NIL => Item::Nil,
            tag::FALSE => Item::Bool(false),
            tag::TRUE => Item::Bool(true),
            tag::NUMBER => Item::Number(f64::from_le_bytes(self.take()?)),
            tag::VECTOR => {
                Item::Vector(Vec3::from([self.take()?, self.take()?, self.take()?].map(f32::from_le_bytes)))
            }
            tag::TEXT => Item::Text(self.text()?),
            tag::ENTITY => Item::Entity(self.entity()?),
            tag::COMPONENT => Item::Component(
                self.entity()?,
                self.count().filter(|&it| it < self.runtime.components.len())?,
            ),
            other => return self.object(other, depth),
        };
        self.stack.push(item);
        Some(())
    }

    fn object(&mut self, tag: u8, depth: usize) -> Option<()> {
        match tag {
            tag::TABLE if depth < NESTING => {
                let (items, entries) = (self.length()?, self.length()?);
                self.stack.push_table(items, entries);
                self.number_table();
                self.contents(items, entries, depth + 1)?;
            }
            tag::LATER_TABLE => {
                self.later.push_back(self.count);
                self.stack.push_table(0, 0);
                self.number_table();
            }
            tag::SAME_TABLE => {
                let number = self.count().filter(|&number| number < self.count)?;
                self.stack.push_item(self.tables, number);
            }
            tag::CONSTANT => {
                let name = str::from_utf8(self.text()?).ok()?;
                self.runtime.push_constant(self.stack, name);
            }
            _ => return None,
        }
        Some(())
    }

    /// Fills the table on top.
    fn contents(&mut self, items: usize, entries: usize, depth: usize) -> Option<()> {
        let table = self.stack.top();
        self.metatable(table, depth)?;
        let is_frozen = self.take()? != [0];
        for index in 0..items {
            self.value(depth)?;
            self.stack.set_item(table, index);
        }
        (0..entries).try_for_each(|_| self.entry(table, depth))?;
        self.stack.set_frozen(table, is_frozen);
        Some(())
    }

    fn metatable(&mut self, table: Slot, depth: usize) -> Option<()> {
        self.value(depth)?;
        // After a reload, the constant of that name may be something else.
        if self.stack.is_table(-1) {
            self.stack.set_metatable(table)
        } else {
            self.stack.pop(1)
        }
        Some(())
    }

    #[inline]
    fn entry(&mut self, table: Slot, depth: usize) -> Option<()> {
        self.value(depth)?;
        self.value(depth)?;
        self.stack.set(table);
        Some(())
    }

    fn number_table(&mut self) {
        self.stack.push_copy(-1);
        self.stack.set_item(self.tables, self.count);
        self.count += 1;
    }

    fn entity(&mut self) -> Option<Entity> {
        self.take().map(u64::from_le_bytes).map(Entity::from_bits)
    }

    #[inline]
    fn text(&mut self) -> Option<&'a [u8]> {
        varint::read_run(&mut self.bytes)
    }

    /// A count of things that each take at least a byte.
    fn length(&mut self) -> Option<usize> {
        self.count().filter(|&count| count <= self.bytes.len())
    }

    #[inline]
    fn count(&mut self) -> Option<usize> {
        varint::read(&mut self.bytes)?.try_into().ok()
    }

    #[inline]
    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (first, rest) = self.bytes.split_first_chunk()?;
        self.bytes = rest;
        Some(*first)
    }
}
