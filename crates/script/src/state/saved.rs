//! Script state as data that outlives a build, for saved games. Beyond the marks of plain data:
//!
//! ```text
//! {"$constant": "duck.luau#STATES.idle"}   {"$component": [{"$entity": "duck"}, "Sprite"]}
//! {"$ref": 3}, for a table in several places: `shared` is 0, a `self` has an `id`, and the rest are in `tables`
//! {"$object": {…}, "$metatable": …, "$frozen": true}
//! ```

use foldhash::HashMap;
use wigeon_assets::AssetPath;
use wigeon_core::data::{Map, Value};
use wigeon_core::reflect::{ENTITY_KEY, Links};
use wigeon_core::{Error, Result};
use wigeon_scene::{ComponentType, World};

use super::Audit;
use super::walk::Walk;
use crate::Scripts;
use crate::convert::{Exporter, Importer, Marks};
use crate::instances::{Instance, Stage};
use crate::luau::{Item, Ref, Slot, Stack};
use crate::modules::Constants;
use crate::runtime::Runtime;

const FORMAT: i64 = 1;
const CONSTANT_KEY: &str = "$constant";
const COMPONENT_KEY: &str = "$component";
const REF_KEY: &str = "$ref";
const OBJECT_KEY: &str = "$object";
const METATABLE_KEY: &str = "$metatable";
const FROZEN_KEY: &str = "$frozen";

impl Scripts {
    /// The state of all scripts, between steps. Those of entities that `links` gives no id are left out.
    ///
    /// # Errors
    /// If the state is too large, or has a table that is keyed by tables.
    pub fn export(&mut self, world: &World, links: &dyn Links) -> Result<Value> {
        let (stack, runtime) = (&mut self.luau.stack, &mut self.runtime);
        runtime.refresh(stack, world);
        Audit::default().look(stack, runtime, usize::MAX);
        let top = stack.top();
        let exported = runtime.export(stack, links);
        stack.truncate(top);
        exported.map_err(|error| error.about("the state of the scripts"))
    }

    /// Takes on [exported](Self::export) state, once the world has been built again. The scripts
    /// that were running go without `destroy`, and the saved ones get no second `start`.
    ///
    /// The code may have changed: a field that was not saved has its default, a script that was not
    /// saved starts afresh, and the state of one that is no longer there is dropped.
    ///
    /// # Errors
    /// If the data is of another format. The scripts are unchanged then.
    pub fn import(&mut self, world: &World, saved: &Value, links: &dyn Links) -> Result {
        // A build without scripts saved it.
        if *saved == Value::Null {
            return Ok(());
        }
        if saved.get("format").and_then(Value::as_i64) != Some(FORMAT) {
            let cause = format!("the state of the scripts is not of format {FORMAT}");
            return Err(Error::new(cause).with_fix("update the game"));
        }
        let (stack, runtime) = (&mut self.luau.stack, &mut self.runtime);
        std::mem::take(&mut runtime.instances).release(stack);
        runtime.timers = saved.get("timers").and_then(Value::as_i64).map_or(0, i64::unsigned_abs);
        let tables = stack.push_table(0, 0);
        Importer { links, marks: Loading { runtime, tables }, frozen: false }.all(stack, world, saved);
        stack.truncate(tables - 1);
        Ok(())
    }
}

struct Saving<'a> {
    constants: &'a Constants,
    components: &'a [ComponentType],
    /// By identity, whether each table is in more than one place.
    is_shared: HashMap<usize, bool>,
    numbers: HashMap<usize, usize>,
    /// A table of those that have numbers, by number.
    tables: Slot,
}

impl Saving<'_> {
    fn number(&mut self, stack: &mut Stack, slot: Slot) -> usize {
        let next = self.numbers.len();
        let number = *self.numbers.entry(stack.identity(slot)).or_insert(next);
        stack.push_copy(slot);
        stack.set_item(self.tables, number);
        number
    }
}

impl Runtime {
    fn export(&self, stack: &mut Stack, links: &dyn Links) -> Result<Value> {
        let attached = self.instances.iter().filter(|instance| instance.is_attached());
        let saved: Vec<_> = attached.filter_map(|it| Some((links.entity_id(it.entity)?, it))).collect();
        let (constants, mut walk) = (&self.modules.constants, Walk::new(stack));
        let roots = || [self.roots.shared].into_iter().chain(saved.iter().map(|(_, instance)| instance.this));
        for root in roots().chain(saved.iter().map(|(_, instance)| instance.tasks)) {
            walk.follow(stack, constants, root, |_| true);
        }
        let (is_shared, numbers, tables) =
            ((*walk.finish(stack)).clone(), HashMap::default(), stack.push_table(0, 0));
        let marks = Saving { constants, components: &self.components, is_shared, numbers, tables };
        let mut exporter = Exporter::new(links, marks);
        for root in roots() {
            let root = stack.open(root);
            exporter.marks.number(stack, root);
            stack.pop(1);
        }

        let shared = exporter.numbered(stack, 0)?;
        let mut entities = Map::default();
        for ((id, instance), number) in saved.iter().zip(1_usize..) {
            let script = self.export_script(stack, &mut exporter, instance, number)?;
            if let Value::List(scripts) = entities.entry(id.clone()).or_insert(Value::List(Vec::new())) {
                scripts.push(script);
            }
        }
        let (mut rest, mut number) = (Map::default(), saved.len() + 1);
        while number < exporter.marks.numbers.len() {
            rest.insert(number.to_string(), exporter.numbered(stack, number)?);
            number += 1;
        }
        let head = [("format", FORMAT.into()), ("timers", Value::Int(self.timers as i64))];
        let body = [("shared", shared), ("entities", entities.into()), ("tables", rest.into())];
        Ok(Value::map(head.into_iter().chain(body)))
    }

    fn export_script(
        &self,
        stack: &mut Stack,
        exporter: &mut Exporter<Saving>,
        instance: &Instance,
        number: usize,
    ) -> Result<Value> {
        let (class, this) = (&self.classes[instance.class], stack.open(instance.this));
        let mut fields = exporter.table(stack, this, 0)?;
        if let Value::Map(fields) = &mut fields {
            fields.shift_remove("entity");
            // Without this, one that is nil would come back with its default.
            for name in class.field_names() {
                if stack.push_field(this, name) == Item::Nil {
                    fields.insert(name.into(), Value::Null);
                }
                stack.pop(1);
            }
        }
        let tasks = stack.open(instance.tasks);
        let tasks = exporter.value(stack, tasks, 0)?;
        stack.pop(2);
        Ok(Value::map([
            ("source", class.path.as_str().into()),
            ("id", number.into()),
            ("started", (instance.stage == Stage::Running).into()),
            ("self", fields),
            ("timers", tasks),
        ]))
    }
}

impl Exporter<'_, Saving<'_>> {
    fn numbered(&mut self, stack: &mut Stack, number: usize) -> Result<Value> {
        stack.push_item(self.marks.tables, number);
        let object = self.object(stack, stack.top(), 0)?;
        stack.pop(1);
        Ok(object)
    }

    /// A table with its metatable.
    fn object(&mut self, stack: &mut Stack, table: Slot, depth: usize) -> Result<Value> {
        let entries = self.table(stack, table, depth + 1)?;
        let mut extras = Vec::from_iter(stack.is_frozen(table).then(|| (FROZEN_KEY, true.into())));
        if stack.push_metatable(table) {
            extras.push((METATABLE_KEY, self.value(stack, stack.top(), depth + 1)?));
            stack.pop(1);
        }
        Ok(if extras.is_empty() {
            entries
        } else {
            Value::map([(OBJECT_KEY, entries)].into_iter().chain(extras))
        })
    }
}

impl Marks for Saving<'_> {
    fn export(
        exporter: &mut Exporter<Self>,
        stack: &mut Stack,
        slot: Slot,
        depth: usize,
    ) -> Result<Option<Value>> {
        /// Files cannot nest without end, so a table below this level gets a number.
        const DEEPEST: usize = 32;
        let (marks, identity) = (&mut exporter.marks, stack.identity(slot));
        let (key, value) = match (stack.get(slot), marks.constants.name(identity)) {
            (Item::Component(entity, number), _) => {
                let entity = Value::map([(
                    ENTITY_KEY,
                    exporter.links.entity_id(entity).map_or(Value::Null, Value::Text),
                )]);
                (COMPONENT_KEY, Value::list([entity, marks.components[number].name().into()]))
            }
            (_, Some(name)) => (CONSTANT_KEY, name.into()),
            (Item::Table, _) if depth > DEEPEST || marks.is_shared.get(&identity) == Some(&true) => {
                (REF_KEY, marks.number(stack, slot).into())
            }
            (Item::Table, _) => return exporter.object(stack, slot, depth).map(Some),
            // The audit has reported it.
            _ => return Ok(Some(Value::Null)),
        };
        Ok(Some(Value::map([(key, value)])))
    }
}

struct Loading<'a> {
    runtime: &'a mut Runtime,
    /// A table of those that have numbers, by number.
    tables: Slot,
}

impl Importer<'_, Loading<'_>> {
    fn all(&mut self, stack: &mut Stack, world: &World, saved: &Value) {
        let entries = |key| saved.get(key).and_then(Value::as_map).into_iter().flatten();
        self.enter(stack, 0.0, self.marks.runtime.roots.shared);
        let mut found = Vec::new();
        for (id, scripts) in entries("entities") {
            let entity = self.entity(&id.as_str().into());
            self.marks.runtime.reconcile(stack, world, entity);
            let mut unmatched = self.marks.runtime.instances.of(entity);
            for script in scripts.as_list().unwrap_or_default() {
                let runtime @ Runtime { instances, classes, .. } = &*self.marks.runtime;
                // Either path may be one that the file has moved from.
                let source = script.get("source").and_then(|source| AssetPath::new(source.as_str()?).ok());
                let source = source.map(|source| runtime.present_path(&source));
                let is_it =
                    |&id: &usize| Some(runtime.present_path(&classes[instances[id].class].path)) == source;
                if let Some(at) = unmatched.iter().position(is_it) {
                    let (id, number) = (unmatched.remove(at), script.get("id").and_then(Value::as_f64));
                    self.enter(stack, number.unwrap_or(f64::NAN), instances[id].this);
                    found.push((id, script));
                }
            }
        }

        let shared = stack.push_table(0, 0);
        self.object(stack, shared, saved.get("shared").unwrap_or(&Value::Null));
        self.marks.runtime.replace_shared(stack, shared);
        for (id, script) in found {
            let this = stack.open(self.marks.runtime.instances[id].this);
            self.object(stack, this, script.get("self").unwrap_or(&Value::Null));
            self.push(stack, script.get("timers").unwrap_or(&Value::Null));
            let instance = &mut self.marks.runtime.instances[id];
            if stack.is_table(-1) {
                instance.tasks = stack.keep();
            }
            if script.get("started") == Some(&Value::Bool(true)) {
                instance.stage = Stage::Running;
            }
            stack.truncate(this - 1);
        }
        for (number, object) in entries("tables") {
            self.push_numbered(stack, number.parse().unwrap_or(f64::NAN));
            self.object(stack, stack.top(), object);
            stack.pop(1);
        }
    }

    fn enter(&self, stack: &mut Stack, number: f64, table: Ref) {
        stack.push(number);
        stack.push_kept(table);
        stack.set(self.marks.tables);
    }

    /// Pushes the table with this number, which is empty until its turn comes.
    fn push_numbered(&self, stack: &mut Stack, number: f64) {
        if stack.push_field(self.marks.tables, number) == Item::Nil {
            stack.pop(1);
            let table = stack.push_table(0, 0);
            stack.push(number);
            stack.push_copy(table);
            stack.set(self.marks.tables);
        }
    }

    fn object(&mut self, stack: &mut Stack, table: Slot, object: &Value) {
        stack.set_frozen(table, false);
        self.fill(stack, table, object.get(OBJECT_KEY).unwrap_or(object));
        self.dress(stack, table, object.as_map());
    }

    fn dress(&mut self, stack: &mut Stack, table: Slot, object: Option<&Map>) {
        let extra = |key: &str| object.and_then(|object| object.get(key)).unwrap_or(&Value::Null);
        self.push(stack, extra(METATABLE_KEY));
        if stack.is_table(-1) {
            stack.set_metatable(table)
        } else {
            stack.pop(1)
        }
        stack.set_frozen(table, !extra(FROZEN_KEY).is_null());
    }
}

impl Marks for Loading<'_> {
    fn import(importer: &mut Importer<Self>, stack: &mut Stack, map: &Map) -> bool {
        let Some((key, value)) = map.first() else { return false };
        match (key.as_str(), value) {
            (CONSTANT_KEY, Value::Text(name)) => importer.marks.runtime.push_constant(stack, name),
            (REF_KEY, number) => importer.push_numbered(stack, number.as_f64().unwrap_or(f64::NAN)),
            (COMPONENT_KEY, Value::List(parts)) if parts.len() == 2 => {
                let entity = importer.entity(parts[0].get(ENTITY_KEY).unwrap_or(&Value::Null));
                let is_it = |component: &ComponentType| {
                    parts[1].as_str().is_some_and(|it| {
                        it == component.name() || component.info().former_names.contains(&it)
                    })
                };
                let number = importer.marks.runtime.components.iter().position(is_it);
                stack.push(number.map_or(Item::Nil, |number| Item::Component(entity, number)));
            }
            (OBJECT_KEY, entries) => {
                let table = stack.push_table(0, 0);
                importer.fill(stack, table, entries);
                importer.dress(stack, table, Some(map));
            }
            _ => return false,
        }
        true
    }
}
