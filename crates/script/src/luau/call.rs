//! Calls from Rust to Luau, and back.

use std::ffi::{CString, c_int};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::ptr;

use mlua::ffi;
use wigeon_core::{Error, Result};

use super::{Bytecode, Frame, Item, Slot, Stack};
use crate::limits::ARGUMENTS;
use crate::runtime::Context;

/// A function of the engine's that Luau can call. It finds its arguments in slots 1 and up, and
/// returns how many results it has pushed, or [`SUSPEND`]. It cannot capture anything.
pub(crate) trait Native: Fn(&mut Context, &mut Stack) -> Result<usize> + Copy + 'static {}
impl<F: Fn(&mut Context, &mut Stack) -> Result<usize> + Copy + 'static> Native for F {}

/// Returned by a native function to make the coroutine that called it wait.
pub(crate) const SUSPEND: usize = usize::MAX;

const LONGEST_MESSAGE: usize = 2000;

/// An error that no script caught.
pub(crate) struct Failure {
    pub(crate) message: String,
    /// Innermost first.
    pub(crate) frames: Vec<Frame>,
}

/// How a coroutine came back.
pub(crate) enum Outcome {
    Suspended,
    /// What it returned is on the stack.
    Finished,
}

impl Stack {
    pub(super) fn install_error_handler(&mut self) {
        self.push_native(0, |_: &mut Context, stack: &mut Stack| {
            stack.meter().trace.set(stack.frames());
            stack.truncate(1);
            Ok(1)
        });
        self.meter().handler.set(self.raw(-1));
        self.keep();
    }

    /// Pushes a chunk as a function in native code, whose globals are the table in `globals`.
    pub(crate) fn load(&mut self, file: &str, bytecode: &Bytecode, globals: Slot) {
        let name = CString::new(format!("={file}").replace('\0', "")).unwrap_or_default();
        let (globals, bytes) = (self.table(globals), bytecode.bytes());
        // SAFETY: the bytecode is the compiler's own, and `globals` is a table. Luau protects both calls.
        unsafe {
            let status = ffi::luau_load(self.0, name.as_ptr(), bytes.as_ptr().cast(), bytes.len(), globals);
            if status == ffi::LUA_OK && ffi::luau_codegen_supported() != 0 {
                ffi::luau_codegen_compile(self.0, -1);
            }
        }
    }

    /// Pushes a function, which takes `upvalues` values off the stack as its [`upvalue`](Self::upvalue)s.
    pub(crate) fn push_native<F: Native>(&mut self, upvalues: usize, _function: F) {
        const { assert!(size_of::<F>() == 0, "a native function cannot capture anything") };
        // SAFETY: the caller has pushed the upvalues.
        unsafe { ffi::lua_pushcclosure(self.0, enter::<F>, upvalues as c_int) }
    }

    /// Calls what `push` pushes: a function, then its arguments. On success its result is on top.
    #[inline]
    pub(crate) fn call(
        &mut self,
        context: &mut Context,
        push: impl FnOnce(&mut Self),
    ) -> Result<(), Failure> {
        let handler = self.top() + 1;
        let outcome = self.protect(context, 1, push);
        self.replace(handler);
        outcome
    }

    /// Like [`call`](Self::call), but leaves nothing on the stack.
    #[inline(always)]
    pub(crate) fn run(&mut self, context: &mut Context, push: impl FnOnce(&mut Self)) -> Result<(), Failure> {
        let outcome = self.protect(context, 0, push);
        self.pop(if outcome.is_ok() { 1 } else { 2 });
        outcome
    }

    /// Leaves the error handler on the stack, and above it the results or the error.
    #[inline(always)]
    fn protect(
        &mut self,
        context: &mut Context,
        results: c_int,
        push: impl FnOnce(&mut Self),
    ) -> Result<(), Failure> {
        let handler = self.top() + 1;
        // SAFETY: the handler is alive, and this thread is the one that is running.
        unsafe { self.push_raw(self.meter().handler.get()) };
        push(self);
        let arguments = self.top() - handler - 1;
        assert!(arguments >= 0, "expected a function");
        // SAFETY: the function and its arguments are there, and `lua_pcall` catches every Luau error.
        let status =
            self.lending(context, |state| unsafe { ffi::lua_pcall(state, arguments, results, handler) });
        if status == ffi::LUA_OK { Ok(()) } else { Err(self.failure(self.meter().trace.take())) }
    }

    /// Replaces the function on top with a coroutine that will run it.
    pub(crate) fn wrap_in_coroutine(&mut self) {
        // SAFETY: the new thread is on this stack, so it lives while the function is moved to it.
        unsafe {
            let thread = ffi::lua_newthread(self.0);
            ffi::lua_insert(self.0, -2);
            ffi::lua_xmove(self.0, thread, 1);
        }
    }

    /// Resumes the coroutine on top. An `error` is thrown where it is waiting.
    pub(crate) fn resume(&mut self, context: &mut Context, error: Option<&str>) -> Result<Outcome, Failure> {
        // SAFETY: the thread is checked, and is kept alive by its slot. Resuming catches every error.
        unsafe {
            let mut thread = Self(ffi::lua_tothread(self.0, -1), self.1);
            assert!(!thread.0.is_null(), "expected a coroutine");
            let is_waiting = ffi::lua_status(thread.0) == ffi::LUA_YIELD;
            self.meter().coroutine.set(thread.0);
            let status = match error.filter(|_| is_waiting) {
                Some(error) => {
                    thread.push(error);
                    self.lending(context, |state| ffi::lua_resumeerror(thread.0, state))
                }
                None => self.lending(context, |state| ffi::lua_resume_(thread.0, state, 0)),
            };
            self.meter().coroutine.set(ptr::null_mut());
            match status {
                ffi::LUA_YIELD => Ok(Outcome::Suspended),
                ffi::LUA_OK => {
                    thread.truncate(1);
                    ffi::lua_xmove(thread.0, self.0, 1);
                    Ok(Outcome::Finished)
                }
                _ => Err(thread.failure(thread.frames())),
            }
        }
    }

    /// Lets native functions have `context` while `run` runs.
    #[inline]
    fn lending(&mut self, context: &mut Context, run: impl FnOnce(*mut ffi::lua_State) -> c_int) -> c_int {
        let meter = self.meter();
        meter.context.set(ptr::from_mut(context).cast());
        let status = run(self.0);
        meter.context.set(ptr::null_mut());
        meter.panic.take().map_or(status, |panic| resume_unwind(panic))
    }

    #[cold]
    fn failure(&self, frames: Vec<Frame>) -> Failure {
        let message = match self.get(-1) {
            Item::Text(text) => {
                String::from_utf8_lossy(&text[..text.len().min(LONGEST_MESSAGE)]).into_owned()
            }
            Item::Number(number) => number.to_string(),
            other => format!("`error` was called with {}", other.describe()),
        };
        Failure { message, frames }
    }

    fn can_suspend(&self) -> bool {
        // SAFETY: a `Stack` holds a live state.
        self.meter().coroutine.get() == self.0 && unsafe { ffi::lua_isyieldable(self.0) } != 0
    }
}

/// What Luau calls in place of an `F`.
unsafe extern "C-unwind" fn enter<F: Native>(state: *mut ffi::lua_State) -> c_int {
    let results = {
        // SAFETY: Luau passes the thread that is running.
        let own = unsafe { Stack::of(state) };
        let mut stack = Stack(own.0, own.1);
        let meter = own.meter();
        let lent = meter.context.replace(ptr::null_mut());
        // SAFETY: a context is there only inside `lending`, whose caller gave it up for that long, and
        // it has just been taken, so no other function has it. `F` has no bytes, and one was shown to exist.
        let (context, function) = unsafe { (lent.cast::<Context>().as_mut(), std::mem::zeroed::<F>()) };
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            let is_fit = stack.top() as usize <= ARGUMENTS;
            let context =
                context.filter(|_| is_fit).ok_or_else(|| Error::new("there are too many arguments"))?;
            match function(context, &mut stack)? {
                SUSPEND if !stack.can_suspend() => {
                    Err(Error::new("only a test can wait").with_fix("call this from the test's own code"))
                }
                results => Ok(results),
            }
        }));
        let outcome = outcome.unwrap_or_else(|panic| {
            meter.panic.set(Some(panic));
            meter.exhaust();
            Err(Error::new("the engine has failed"))
        });
        let results = outcome.map_err(|error| push_error(&mut stack, &error)).ok();
        meter.context.set(lent);
        results
    };
    // SAFETY: nothing is owned any more. A yield was checked to be possible, and an error is on the stack.
    unsafe {
        match results {
            Some(SUSPEND) => ffi::lua_yield(state, 0),
            Some(results) => results as c_int,
            None => ffi::lua_error(state),
        }
    }
}

#[cold]
fn push_error(stack: &mut Stack, error: &Error) {
    let message = error.to_string();
    stack.truncate(0);
    stack.push(&message[..message.floor_char_boundary(LONGEST_MESSAGE)]);
}
