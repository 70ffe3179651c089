//! Script state as bytes. Equal state gives equal bytes, whatever its history or its addresses.

use std::collections::VecDeque;

use foldhash::HashMap;
use wigeon_core::{Entity, varint};
use wigeon_scene::World;

use super::{Audit, NESTING, SNAPSHOT_VERSION, tag};
use crate::Scripts;
use crate::luau::{Item, Ref, Shape, Slot, Stack};
use crate::modules::Constants;
use crate::runtime::Runtime;

/// Is told of a part of the state: its owner, its field, its entity and its bytes.
type Visit<'a> = dyn FnMut(&str, &str, Entity, &[u8]) + 'a;

/// The status of `shared`: no timer has been started, and it has no metatable and is not frozen.
const UNTOUCHED: [u8; 3] = [0, tag::NIL, 0];

impl Scripts {
    /// Appends the exact state of all scripts to `out`, between steps. Only the same build can read it.
    pub fn capture(&mut self, world: &World, out: &mut Vec<u8>) {
        self.runtime.capture(&mut self.luau.stack, world, out);
    }

    /// Calls `visit` with each part of the state, for hashing: its owner (a script's path, or
    /// `shared`), its field, its entity if it has one, and its bytes. Two runs that have not diverged
    /// give the same parts, in the same order. An untouched `shared` gives none, as in an engine without scripts.
    pub fn visit_state(&mut self, world: &World, mut visit: impl FnMut(&str, &str, Entity, &[u8])) {
        self.runtime.refresh(&mut self.luau.stack, world);
        let mut unless_untouched = |owner: &str, field: &str, entity: Entity, bytes: &[u8]| {
            if !(entity.is_none() && bytes == UNTOUCHED) {
                visit(owner, field, entity, bytes);
            }
        };
        self.runtime.encode(&mut self.luau.stack, &mut Vec::new(), Some(&mut unless_untouched));
    }
}

impl Runtime {
    pub(crate) fn capture(&mut self, stack: &mut Stack, world: &World, out: &mut Vec<u8>) {
        self.refresh(stack, world);
        out.push(SNAPSHOT_VERSION);
        write_count(out, self.instances.len());
        let mut classes = Vec::new();
        for instance in self.instances.iter() {
            out.extend(instance.entity.to_bits().to_le_bytes());
            write_count(out, instance.order as usize);
            write_count(out, instance.slot);
            // A class goes by its place in this snapshot, and is followed by its path the first time.
            let known = classes.iter().position(|&class| class == instance.class);
            write_count(out, known.unwrap_or(classes.len()));
            if known.is_none() {
                classes.push(instance.class);
                varint::write_run(out, self.classes[instance.class].path.as_str().as_bytes());
            }
        }
        self.encode(stack, out, None);
    }

    fn encode(&mut self, stack: &mut Stack, out: &mut Vec<u8>, visit: Option<&mut Visit>) {
        let (constants, top) = (&self.modules.constants, stack.top());
        let mut numbers = HashMap::default();
        numbers.reserve(self.instances.len() + 1);
        for root in [self.roots.shared].into_iter().chain(self.instances.iter().map(|instance| instance.this))
        {
            stack.push_kept(root);
            numbers.insert(stack.identity(-1), numbers.len());
            stack.pop(1);
        }
        let (start, later) = (out.len(), VecDeque::new());
        let mut encoder = Encoder {
            stack,
            constants,
            out,
            start,
            numbers,
            later,
            visit,
            shape: Shape::default(),
            is_lossy: false,
        };
        write_count(encoder.out, self.timers as usize);
        let shared = encoder.stack.open(self.roots.shared);
        encoder.metatable(shared, 0);
        encoder.root(self.roots.shared, "shared", Entity::NONE);
        for instance in self.instances.iter() {
            let owner = self.classes[instance.class].path.as_str();
            encoder.out.extend([instance.stage as u8, instance.is_stopped.into()]);
            encoder.root(instance.this, owner, instance.entity);
            let tasks = encoder.stack.open(instance.tasks);
            encoder.value(tasks, 0);
            encoder.stack.pop(1);
            encoder.end_part(owner, "(timers)", instance.entity);
        }
        if encoder.is_lossy {
            Audit::default().look(stack, self, usize::MAX);
        }
        stack.truncate(top);
    }
}

struct Encoder<'a, 'v> {
    stack: &'a mut Stack,
    constants: &'a Constants,
    out: &'a mut Vec<u8>,
    /// Where the present part began.
    start: usize,
    /// Of the tables that have been met, by identity.
    numbers: HashMap<usize, usize>,
    later: VecDeque<Ref>,
    visit: Option<&'a mut Visit<'v>>,
    /// That of the latest root. The scripts of one class mostly share it.
    shape: Shape,
    /// Whether anything had to be left out.
    is_lossy: bool,
}

impl Encoder<'_, '_> {
    /// Like [`contents`](Self::contents), with no metatable, and a part for each entry. The count of entries comes
    /// last, as a nil key, so that a field which only one run has is the first part to differ.
    fn root(&mut self, root: Ref, owner: &str, entity: Entity) {
        let table = self.stack.open(root);
        self.out.push(self.stack.is_frozen(table).into());
        self.end_part(owner, "(status)", entity);
        let mut shape = std::mem::take(&mut self.shape);
        let ordered = shape.ordered(self.stack, table);
        self.is_lossy |= !ordered.unordered.is_empty();
        for &position in &ordered.positions {
            self.stack.push_entry(table, position);
            self.value(table + 1, 0);
            self.value(table + 2, 0);
            self.write_later_tables();
            if let Some(visit) = &mut self.visit {
                let bytes = &self.out[self.start..];
                match self.stack.get(table + 1) {
                    Item::Number(key) => visit(owner, &format!("[{key}]"), entity, bytes),
                    key => visit(owner, key.as_str().unwrap_or(key.describe()), entity, bytes),
                }
                self.out.truncate(self.start);
            }
            self.stack.pop(2);
        }
        self.shape = shape;
        self.out.push(tag::NIL);
        self.stack.pop(1);
    }

    fn end_part(&mut self, owner: &str, field: &str, entity: Entity) {
        self.write_later_tables();
        if let Some(visit) = &mut self.visit {
            visit(owner, field, entity, &self.out[self.start..]);
            self.out.truncate(self.start);
        }
    }

    #[inline]
    fn write_later_tables(&mut self) {
        while let Some(mut later) = self.later.pop_front() {
            let table = self.stack.open(later);
            self.stack.release(&mut later);
            self.contents(table, 0);
            self.stack.pop(1);
        }
    }

    #[inline]
    fn value(&mut self, slot: Slot, depth: usize) {
        // Processors disagree on the bits of the NaNs they make.
        let plain = |number: f32| if number.is_nan() { f32::NAN } else { number };
        let out = &mut *self.out;
        match self.stack.get(slot) {
            Item::Nil => out.push(tag::NIL),
            Item::Bool(flag) => out.push(if flag { tag::TRUE } else { tag::FALSE }),
            Item::Number(number) => {
                out.push(tag::NUMBER);
                out.extend(if number.is_nan() { f64::NAN } else { number }.to_le_bytes());
            }
            Item::Vector(vector) => {
                out.push(tag::VECTOR);
                vector.to_array().into_iter().for_each(|number| out.extend(plain(number).to_le_bytes()));
            }
            Item::Text(text) => {
                out.push(tag::TEXT);
                varint::write_run(out, text);
            }
            Item::Entity(entity) => {
                out.push(tag::ENTITY);
                out.extend(entity.to_bits().to_le_bytes());
            }
            Item::Component(entity, number) => {
                out.push(tag::COMPONENT);
                out.extend(entity.to_bits().to_le_bytes());
                write_count(out, number);
            }
            Item::Table | Item::Function | Item::Coroutine => self.object(slot, depth),
        }
    }

    fn object(&mut self, slot: Slot, depth: usize) {
        let identity = self.stack.identity(slot);
        if let Some(name) = self.constants.name(identity) {
            self.out.push(tag::CONSTANT);
            varint::write_run(self.out, name.as_bytes());
        } else if !self.stack.is_table(slot) {
            self.out.push(tag::NIL);
            self.is_lossy = true;
        } else if let Some(&number) = self.numbers.get(&identity) {
            self.out.push(tag::SAME_TABLE);
            write_count(self.out, number);
        } else {
            self.numbers.insert(identity, self.numbers.len());
            if depth < NESTING {
                self.out.push(tag::TABLE);
                self.contents(slot, depth + 1);
            } else {
                self.out.push(tag::LATER_TABLE);
                self.stack.push_copy(slot);
                self.later.push_back(self.stack.keep());
            }
        }
    }

    fn contents(&mut self, table: Slot, depth: usize) {
        let items = self.stack.run_length(table);
        let rest = self.stack.ordered(table, items);
        self.is_lossy |= !rest.unordered.is_empty();
        write_count(self.out, items);
        write_count(self.out, rest.positions.len());
        self.metatable(table, depth);
        self.out.push(self.stack.is_frozen(table).into());
        let top = self.stack.top();
        for index in 0..items {
            self.stack.push_item(table, index);
            self.value(top + 1, depth);
            self.stack.pop(1);
        }
        for position in rest.positions {
            self.stack.push_entry(table, position);
            self.value(top + 1, depth);
            self.value(top + 2, depth);
            self.stack.pop(2);
        }
    }

    fn metatable(&mut self, table: Slot, depth: usize) {
        if !self.stack.push_metatable(table) {
            return self.out.push(tag::NIL);
        }
        self.value(self.stack.top(), depth);
        self.stack.pop(1);
    }
}

#[inline]
fn write_count(out: &mut Vec<u8>, count: usize) {
    varint::write(out, count as u64);
}
