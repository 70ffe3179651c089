//! The tables and functions that modules are made of: frozen, and each known by a name such as
//! `duck.luau#STATES.idle`.
//!
//! State may refer to them. Snapshots and saved games write the name, so `self.state == STATES.idle`
//! still holds after a restore, and an object's metatable leads to the new methods after a reload.

use std::rc::Rc;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use wigeon_core::{Error, Result};

use crate::Module;
use crate::luau::{Item, Ref, Slot, Stack};

#[derive(Default)]
pub(crate) struct Constants {
    /// A list of them all, which keeps their identities from being reused.
    list: Ref,
    /// By place in the list. One that is reached only by a way that cannot be written has none.
    names: Vec<Option<Rc<str>>>,
    by_identity: HashMap<usize, usize>,
    by_name: HashMap<Rc<str>, usize>,
    /// The identities of those that their own module reaches by more than one way.
    aliased: HashSet<usize>,
    /// The place of the first that belongs to the module being adopted.
    first: usize,
}

impl Constants {
    #[inline]
    pub(crate) fn name(&self, identity: usize) -> Option<&str> {
        self.names[*self.by_identity.get(&identity)?].as_deref()
    }

    pub(crate) fn is_aliased(&self, identity: usize) -> bool {
        self.aliased.contains(&identity)
    }

    /// Pushes the constant with this name, if there is one.
    pub(super) fn push(&self, stack: &mut Stack, name: &str) -> bool {
        let Some(&place) = self.by_name.get(name) else { return false };
        let list = stack.open(self.list);
        stack.push_item(list, place);
        stack.replace(list);
        true
    }

    pub(super) fn release(&mut self, stack: &mut Stack) {
        stack.release(&mut self.list);
    }

    /// Freezes and names the value on top, which `file` returned, and all that it leads to.
    ///
    /// # Errors
    /// If any of it could still change. `code` says which functions change what they captured.
    pub(crate) fn adopt(
        &mut self,
        stack: &mut Stack,
        file: &str,
        code: &HashMap<String, Arc<Module>>,
    ) -> Result {
        let top = stack.top();
        self.first = self.names.len();
        self.add(stack, top, Some(format!("{file}#")));
        let list = stack.open(self.list);
        // Breadth first, so that each gets its shortest name.
        let mut place = self.first;
        while let Some(name) = self.names.get(place).cloned() {
            stack.push_item(list, place);
            let met_coroutine = match stack.get(-1) {
                Item::Table => self.add_entries(stack, name.as_deref()),
                _ => self.add_captured(stack, file, code)?,
            };
            if met_coroutine {
                let cause = "the module keeps a coroutine, which no snapshot or reload would keep";
                return Err(Error::new(cause).with_fix("use `timer.sequence`").in_file(file));
            }
            stack.pop(1);
            place += 1;
        }
        stack.truncate(top);
        Ok(())
    }

    /// Adds the value in `slot`, if it is a table or a function that is not there. Returns whether
    /// it is a coroutine.
    pub(super) fn add(&mut self, stack: &mut Stack, slot: Slot, name: Option<String>) -> bool {
        const LONGEST_NAME: usize = 2048;
        if !matches!(stack.get(slot), Item::Table | Item::Function) {
            return stack.get(slot) == Item::Coroutine;
        }
        let (identity, place) = (stack.identity(slot), self.names.len());
        if let Some(&known) = self.by_identity.get(&identity) {
            self.aliased.extend((known >= self.first).then_some(identity));
            return false;
        }
        self.by_identity.insert(identity, place);
        let mut name = name.filter(|name| name.len() <= LONGEST_NAME);
        if let Some(taken) = name.take_if(|name| self.by_name.contains_key(name.as_str())) {
            // Two locals can have one name.
            name =
                (2..100).map(|count| format!("{taken}~{count}")).find(|it| !self.by_name.contains_key(&**it));
        }
        let name = name.map(Rc::<str>::from);
        self.by_name.extend(name.clone().map(|name| (name, place)));
        self.names.push(name);

        if self.list.is_nil() {
            stack.push_table(0, 0);
            self.list = stack.keep();
        }
        let list = stack.open(self.list);
        stack.push_copy(slot);
        stack.set_item(list, place);
        stack.pop(1);
        false
    }

    fn add_entries(&mut self, stack: &mut Stack, name: Option<&str>) -> bool {
        let (table, mut met_coroutine) = (stack.top(), false);
        stack.set_frozen(table, true);
        let ordered = stack.ordered(table, 0);
        for position in ordered.positions.into_iter().chain(ordered.unordered) {
            stack.push_entry(table, position);
            let is_leaf = stack.get(-1).has_order();
            let name = name.filter(|_| !is_leaf).and_then(|name| match stack.get(-2) {
                Item::Number(key) => Some(format!("{name}[{key}]")),
                key => key.as_str().map(|key| format!("{name}.{key}")),
            });
            met_coroutine |= self.add(stack, table + 1, None) | self.add(stack, table + 2, name);
            stack.pop(2);
        }
        if stack.push_metatable(table) {
            self.add(stack, table + 1, name.map(|name| format!("{name}(metatable)")));
            stack.pop(1);
        }
        met_coroutine
    }

    fn add_captured(
        &mut self,
        stack: &mut Stack,
        file: &str,
        code: &HashMap<String, Arc<Module>>,
    ) -> Result<bool> {
        let (function, origin) = (stack.top(), stack.origin());
        if let Some((origin, module)) = origin.as_ref().and_then(|it| Some((it, code.get(&it.file)?)))
            && let Some((_, assignment)) =
                module.stateful_closures.iter().find(|(line, _)| *line == origin.line)
        {
            return Err(assignment.error("a captured local", module.source()).in_file(&origin.file));
        }
        if origin.is_none() && is_gmatch_iterator(stack, function) {
            let cause = "the module keeps an iterator of `string.gmatch`, whose place no snapshot would keep";
            return Err(Error::new(cause).with_fix("collect its words in a list").in_file(file));
        }
        let (mut index, mut met_coroutine) = (0, false);
        while let Some(name) = stack.push_captured(function, index) {
            // The engine's own functions keep what they captured to themselves.
            met_coroutine |= match origin {
                Some(_) => self.add(stack, function + 1, Some(format!("{file}#{name}"))),
                None => stack.get(-1) == Item::Coroutine,
            };
            stack.pop(1);
            index += 1;
        }
        Ok(met_coroutine)
    }
}

/// The one native function with state of its own. It has captured its text, its pattern and its place.
fn is_gmatch_iterator(stack: &mut Stack, function: Slot) -> bool {
    let found = (0..4).take_while(|&index| stack.push_captured(function, index).is_some()).count();
    let is_it = found == 3
        && matches!(
            [-3, -2, -1].map(|slot| stack.get(slot)),
            [Item::Text(_), Item::Text(_), Item::Number(_)]
        );
    stack.truncate(function);
    is_it
}
