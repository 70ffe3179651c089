//! Code that runs beside the game and can wait for it, as a play test does.

use std::sync::Arc;

use wigeon_core::{Error, Result};
use wigeon_scene::api::Host;

use crate::luau::{Item, Outcome, Ref};
use crate::runtime::Context;
use crate::{Module, Scripts, source};

/// A test script that is under way. It is no part of the game's state, so it may keep its own in
/// locals and closures. It lives as long as its [`Scripts`].
#[derive(Debug)]
pub struct Coroutine {
    file: String,
    thread: Ref,
}

/// How a [`Coroutine`] came back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Resumed {
    /// It called a function that set [`Host::suspend`], and waits there.
    Suspended,
    /// It ran to its end.
    Finished {
        /// If the file returned a table, the names of the functions in that, sorted.
        cases: Vec<String>,
    },
}

impl Scripts {
    /// Lets `require` find a module that is not among the assets.
    pub fn give_module(&mut self, module: Arc<Module>) {
        self.runtime.modules.given.insert(module.path().clone(), module);
    }

    /// Compiles `source`, which errors call `file`. When resumed it runs the file, and then the
    /// function `case` of the table that the file returns.
    ///
    /// # Errors
    /// If it has a syntax error.
    pub fn coroutine(&mut self, file: &str, source: &str, case: Option<&str>) -> Result<Coroutine> {
        let code = source::compile(source).map_err(|error| error.in_file(file))?;
        let (stack, assets) = (&mut self.luau.stack, self.runtime.assets.clone());
        let (top, test) = (stack.top(), self.runtime.roots.test);
        let chunk = self.runtime.push_chunk(stack, file, &code, false);
        stack.renew_budget();
        let made = stack.call(
            &mut Context { runtime: &mut self.runtime, host: &mut Host::loading(&assets) },
            |it| {
                it.push_kept(test);
                it.push_copy(chunk);
                it.push(case.map_or(Item::Nil, Item::from));
            },
        );
        let thread = made.map_err(|failure| Error::new(failure.describe(file, false))).map(|()| {
            stack.wrap_in_coroutine();
            stack.keep()
        });
        stack.truncate(top);
        Ok(Coroutine { file: file.into(), thread: thread? })
    }

    /// Runs a coroutine of this machine until it waits or ends. If `outcome` is an error, the call
    /// at which it was waiting fails with that.
    ///
    /// # Errors
    /// The one that ended it, with its file, line and stack. It is not logged or counted.
    pub fn resume(&mut self, coroutine: &Coroutine, host: &mut Host, outcome: Result) -> Result<Resumed> {
        let stack = &mut self.luau.stack;
        let thread = stack.open(coroutine.thread);
        stack.renew_budget();
        let error = outcome.err().map(|error| error.to_string());
        let resumed = match stack.resume(&mut Context { runtime: &mut self.runtime, host }, error.as_deref())
        {
            Ok(Outcome::Suspended) => Ok(Resumed::Suspended),
            Ok(Outcome::Finished) if stack.get(-1) != Item::Table => {
                Ok(Resumed::Finished { cases: Vec::new() })
            }
            Ok(Outcome::Finished) => {
                let mut cases = stack.names(thread + 1);
                cases.retain(|name| {
                    (stack.push_field(thread + 1, name.as_str()) == Item::Function, stack.pop(1)).0
                });
                Ok(Resumed::Finished { cases })
            }
            Err(failure) => Err(Error::new(failure.describe(&coroutine.file, false))),
        };
        stack.truncate(thread - 1);
        resumed
    }
}
