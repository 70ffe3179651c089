//! The globals that scripts see.

mod entity;
mod math;
mod messages;
mod paths;
mod plain;
mod timer;
mod world;

use wigeon_core::reflect::{Kind, Limits};
use wigeon_core::{Error, Reflect, Result};
use wigeon_scene::api::{Api, Call, Function, Host};

pub(crate) use self::entity::Names;
pub(crate) use self::paths::Paths;
pub(crate) use self::world::register;
use crate::convert::{self, Reader, expected};
use crate::luau::{ENGINE_FILE, Item, Native, SUSPEND, Slot, Stack};
use crate::runtime::{Context, Runtime};
use crate::source::compile_as_is;

/// Sets the globals up, and seals them.
pub(crate) fn install(stack: &mut Stack, runtime: &mut Runtime) {
    stack.push_copy(Stack::GLOBALS);
    let (globals, engine, methods) = (stack.top(), stack.push_table(0, 0), stack.push_table(0, 0));
    for (number, function) in runtime.functions.iter().enumerate() {
        match function.library {
            "" => stack.push_copy(globals),
            Api::ENTITY => stack.push_copy(methods),
            library => _ = push_library(stack, library),
        }
        stack.push(number as f64);
        stack.push_native(1, call_function);
        stack.set_field(methods + 1, function.name);
        stack.pop(1);
    }
    add(stack, engine, "print", print);
    add(stack, engine, "keys", keys);
    add(stack, engine, "key_after", key_after);
    math::install(stack);
    messages::install(stack, methods);
    timer::install(stack, engine);
    entity::install(stack, runtime, methods);

    for source in [include_str!("prelude.luau"), include_str!("timer.luau")] {
        let (code, assets) =
            (compile_as_is(source).expect("the engine's Luau compiles"), runtime.assets.clone());
        stack.renew_budget();
        let ran = stack.call(&mut Context { runtime, host: &mut Host::loading(&assets) }, |stack| {
            stack.load(ENGINE_FILE, &code, globals);
            stack.push_copy(engine);
        });
        ran.unwrap_or_else(|failure| panic!("the engine's Luau fails: {}", failure.message));
    }
    for (root, name) in [(&mut runtime.roots.advance, "advance"), (&mut runtime.roots.test, "test")] {
        stack.push_field(engine, name);
        *root = stack.keep();
    }

    // Luau's own table is sealed, so that it can look names up as it loads code. What it does not
    // find there, such as `shared`, it looks for in this copy each time.
    let copy = stack.push_clone(globals);
    guard(stack, copy, "");
    runtime.roots.globals = stack.keep();
    stack.push_table(0, 0);
    runtime.roots.shared = stack.keep();
    runtime.offer_shared(stack);
    runtime.start_modules(stack);
    stack.seal(globals);
    stack.truncate(globals - 1);
}

fn add(stack: &mut Stack, table: Slot, name: &str, function: impl Native) {
    stack.push_native(0, function);
    stack.set_field(table, name);
}

/// Pushes the global table `name`, making it if need be, and gives its slot.
fn push_library(stack: &mut Stack, name: &str) -> Slot {
    if stack.push_field(Stack::GLOBALS, name) != Item::Table {
        stack.pop(1);
        let library = stack.push_table(0, 0);
        guard(stack, library, name);
        stack.push_copy(library);
        stack.set_field(Stack::GLOBALS, name);
    }
    stack.top()
}

/// Makes it an error to read what the `library` in `table` lacks. The globals are the library "".
fn guard(stack: &mut Stack, table: Slot, library: &str) {
    let metatable = stack.push_table(0, 2);
    stack.put(metatable, "__metatable", false);
    stack.push(library);
    stack.push_native(1, |_: &mut Context, stack: &mut Stack| {
        let names = if stack.is_table(1) { stack.names(1) } else { Vec::new() };
        let (library, name) = (stack.get(Stack::upvalue(0)).as_str(), stack.get(2).as_str().unwrap_or("?"));
        let absent =
            |cause: &str, fix: &str| Error::new(format_args!("there is no `{name}`: {cause}")).with_fix(fix);
        Err(match (library.unwrap_or_default(), name) {
            ("", "shared") => {
                Error::new("a script's top level cannot use `shared`").with_fix("do this in `start`")
            }
            ("", "io" | "os" | "dofile" | "loadfile" | "load" | "loadstring" | "package") => {
                absent("scripts reach no files, processes or clocks", "use `require`, `storage` and `time`")
            }
            ("", "_G" | "getfenv" | "setfenv") => absent("globals cannot change", "use `shared`"),
            ("", _) => Error::unknown("global", name, names.iter().map(String::as_str)),
            (library, _) => Error::unknown("function", name, names.iter().map(String::as_str)).about(library),
        })
    });
    stack.set_field(metatable, "__index");
    stack.set_metatable(table);
}

/// Luau's side of a call of a [`Function`].
struct Arguments<'a> {
    reader: Reader<'a>,
    function: &'a Function,
    results: usize,
}

impl Call for Arguments<'_> {
    fn argument(&mut self, index: usize, target: &mut dyn Reflect) -> Result {
        let slot = index as Slot + 1;
        let read = match (self.reader.stack.get(slot), target.info().kind) {
            (Item::Nil, Kind::Struct(_)) => Ok(()),
            (Item::Nil, Kind::Entity) => Err(expected("an entity", Item::Nil)),
            (Item::Nil, Kind::Asset(_)) => Err(expected("an asset's path", Item::Nil)),
            _ => self.reader.read(slot, target, &Limits::NONE),
        };
        read.map_err(|error| error.about(format_args!("`{}`", self.function.parameters[index].name)))
    }

    fn answer(&mut self, value: &dyn Reflect) {
        convert::push(self.reader.stack, value, false);
        self.results = 1;
    }
}

fn call_function(context: &mut Context, stack: &mut Stack) -> Result<usize> {
    let Item::Number(number) = stack.get(Stack::upvalue(0)) else {
        unreachable!("it was made with its number")
    };
    let Context { runtime, host } = context;
    let function = &*runtime.functions[number as usize];
    if function.library == Api::ENTITY {
        entity::living(host.world()?, stack)?;
    }
    let room = stack.room().get().left;
    host.room = room;
    let count = function.parameters.len() as Slot;
    let called = if (count + 1..=stack.top()).any(|extra| stack.get(extra) != Item::Nil) {
        let names: Vec<_> = function.parameters.iter().map(|parameter| parameter.name).collect();
        Err(Error::new("there are too many arguments")
            .with_fix(format_args!("it takes ({})", names.join(", "))))
    } else {
        stack.truncate(count);
        let mut arguments =
            Arguments { reader: Reader::new(stack, host.assets, &mut runtime.pins), function, results: 0 };
        function.call(host, &mut arguments).map(|()| arguments.results)
    };
    stack.spend(std::mem::take(&mut host.work));
    stack.take_room(room - host.room);
    match (called, std::mem::take(&mut host.suspend)) {
        (Err(error), _) => Err(match function.library {
            "" => Error::new(error).about(function.name),
            Api::ENTITY => Error::new(error).about(format_args!("entity:{}", function.name)),
            library => Error::new(error).about(format_args!("{library}.{}", function.name)),
        }),
        (Ok(_), true) => Ok(SUSPEND),
        (Ok(results), false) => Ok(results),
    }
}

fn print(context: &mut Context, stack: &mut Stack) -> Result<usize> {
    if let Item::Text(line) = stack.get(1) {
        // As if writing were as slow as a terminal, so that an endless loop cannot fill a disk.
        stack.spend(256 + line.len());
        (context.runtime.print)(&String::from_utf8_lossy(line));
    }
    Ok(0)
}

/// A list of a table's keys in order, or nothing if Luau's own loop would go in that order.
fn keys(_: &mut Context, stack: &mut Stack) -> Result<usize> {
    if !stack.push_metatable(1) && stack.is_list(1) {
        return Ok(0);
    }
    let ordered = stack.ordered(1, 0);
    if !ordered.unordered.is_empty() {
        return Err(no_order());
    }
    stack.spend(ordered.positions.len());
    let keys = stack.push_table(ordered.positions.len(), 0);
    for (index, position) in ordered.positions.into_iter().enumerate() {
        stack.push_entry(1, position);
        stack.pop(1);
        stack.set_item(keys, index);
    }
    Ok(1)
}

/// `next`, in the order of keys. It reads the whole table.
fn key_after(_: &mut Context, stack: &mut Stack) -> Result<usize> {
    if !stack.is_table(1) {
        return Err(expected("a table", stack.get(1)).about("next"));
    }
    // The key before, then the best key so far and its value.
    stack.truncate(2);
    stack.truncate(4);
    let (mut position, mut count) = (Default::default(), 0);
    while stack.push_next(1, &mut position) {
        let (before, best, key) = (stack.get(2), stack.get(3), stack.get(5));
        if !key.has_order() {
            return Err(no_order());
        }
        if (before == Item::Nil || key.order(before).is_gt())
            && (best == Item::Nil || key.order(best).is_lt())
        {
            stack.replace(4);
            stack.replace(3);
        }
        stack.truncate(4);
        count += 1;
    }
    stack.spend(count);
    Ok(2)
}

fn no_order() -> Error {
    Error::new("a table with tables or functions as keys has no order that a replay could keep")
        .with_fix("use a list, or names or entities as keys")
}
