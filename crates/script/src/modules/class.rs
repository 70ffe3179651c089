//! A module that is attached to entities: the table it returns, split into fields and methods.

use std::collections::BTreeMap;
use std::rc::Rc;

use wigeon_assets::AssetPath;
use wigeon_core::{Error, Result};
use wigeon_scene::api::CallRule;

use super::fields::{Declared, read_options};
use crate::luau::{Item, Ref, Slot, Stack};
use crate::runtime::Runtime;

/// The name, within its file, of the metatable of a script's `self`.
pub(super) const METATABLE: &str = "(script)";

/// The member that lists the methods that other machines may call.
pub(super) const REMOTE_CALLS: &str = "remote_calls";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Callback {
    Start,
    Update,
    LateUpdate,
    Draw,
    Destroy,
}

const CALLBACKS: [&str; 5] = ["start", "update", "late_update", "draw", "destroy"];

pub(crate) struct Class {
    pub(crate) path: AssetPath,
    /// That of each `self`. A reload keeps it, and points it at the new methods.
    pub(crate) metatable: Ref,
    /// All that the module's table has or inherits, but for its fields.
    pub(crate) methods: Ref,
    callbacks: [Ref; CALLBACKS.len()],
    pub(super) fields: Rc<[Declared]>,
    pub(crate) remote_calls: BTreeMap<String, CallRule>,
    pub(crate) is_loaded: bool,
}

impl Class {
    /// Nil if the script has none.
    #[inline]
    pub(crate) fn callback(&self, callback: Callback) -> Ref {
        self.callbacks[callback as usize]
    }
}

impl Runtime {
    /// The number of the class of the script at `path`. One that cannot be loaded has no fields and
    /// no methods until it is mended.
    pub(crate) fn class(&mut self, stack: &mut Stack, path: &AssetPath) -> usize {
        if let Some(number) = self.classes.iter().position(|class| class.path == *path) {
            return number;
        }
        let metatable = stack.push_table(0, 2);
        stack.put(metatable, "__metatable", "the metatable of a script is the engine's");
        let (path, metatable, methods) = (path.clone(), stack.keep(), Ref::default());
        let (callbacks, fields, remote_calls) = Default::default();
        self.classes.push(Class {
            path,
            metatable,
            methods,
            callbacks,
            fields,
            remote_calls,
            is_loaded: false,
        });
        self.define(stack, self.classes.len() - 1);
        self.classes.len() - 1
    }

    /// Takes a class's fields and methods from its module as that is now.
    pub(super) fn define(&mut self, stack: &mut Stack, number: usize) {
        let (top, path) = (stack.top(), self.classes[number].path.clone());
        let methods = stack.push_table(0, 0);
        let members = self.require(stack, &path).and_then(|module| push_members(stack, module, &path));
        let declared = members.and_then(|members| {
            let fields = Declared::split(stack, members, methods, &self.modules.constants);
            let both = fields.and_then(|fields| Ok((fields, remote_calls(stack, methods)?)));
            both.map_err(|error| error.in_file(&path))
        });
        let is_loaded = declared.is_ok();
        let (fields, remote_calls) = declared.unwrap_or_else(|error| {
            match error.file() == Some(path.as_str()) && self.assets.errors().contains(&error) {
                true => _ = self.reports.show(&error.to_string()),
                false => self.reports.error(&error.to_string()),
            }
            Default::default()
        });
        stack.set_frozen(methods, true);

        let class = &mut self.classes[number];
        (class.fields, class.remote_calls, class.is_loaded) = (fields.into(), remote_calls, is_loaded);
        for (callback, name) in class.callbacks.iter_mut().zip(CALLBACKS) {
            stack.release(callback);
            if stack.push_field(methods, name) == Item::Function {
                *callback = stack.keep();
            }
        }
        let metatable = stack.open(class.metatable);
        stack.push_copy(methods);
        stack.set_field(metatable, "__index");
        stack.release(&mut class.methods);
        stack.push_copy(methods);
        class.methods = stack.keep();
        self.modules.constants.add(stack, metatable, Some(format!("{path}#{METATABLE}")));
        stack.truncate(top);
    }
}

fn remote_calls(stack: &mut Stack, methods: Slot) -> Result<BTreeMap<String, CallRule>> {
    let rule = |stack: &mut Stack, list: Slot, name: &str| {
        if stack.push_field(methods, name) != Item::Function {
            return Err(
                Error::new("the script has no such method").with_fix("write it, or take it off the list")
            );
        }
        stack.push_field(list, name);
        let rule = read_options(stack, stack.top());
        stack.truncate(list);
        rule
    };
    if stack.push_field(methods, REMOTE_CALLS) == Item::Nil {
        return Ok(BTreeMap::new());
    } else if !stack.is_table(-1) || stack.length(-1) > 0 {
        return Err(Error::new(format_args!("`{REMOTE_CALLS}` must give each method's name a rule"))
            .with_fix(r#"write it like `{ fire = { to = "server" } }`"#));
    }
    let list = stack.top();
    let rules = stack.names(list).into_iter().map(|name| match rule(stack, list, &name) {
        Ok(rule) => Ok((name, rule)),
        Err(error) => Err(error.about(format_args!("`{REMOTE_CALLS}.{name}`"))),
    });
    rules.collect()
}

/// Pushes one table with what the module's table has, and what it inherits through `__index`.
pub(super) fn push_members(stack: &mut Stack, module: Ref, path: &AssetPath) -> Result<Slot> {
    const MOST_ANCESTORS: Slot = 32;
    let first = stack.open(module);
    if stack.get(first) != Item::Table {
        return Err(Error::new(format_args!(
            "a script must return a table, not {}",
            stack.get(first).describe()
        ))
        .with_fix("begin it with `local Duck = {}`, and end it with `return Duck`")
        .in_file(path));
    }
    while stack.top() - first < MOST_ANCESTORS && stack.push_metatable(-1) {
        let metatable = stack.top();
        if stack.push_field(metatable, "__index") != Item::Table {
            stack.pop(2);
            break;
        }
        stack.replace(metatable);
    }
    let members = stack.push_table(0, 0);
    (first..members).rev().for_each(|ancestor| stack.extend(members, ancestor));
    Ok(members)
}
