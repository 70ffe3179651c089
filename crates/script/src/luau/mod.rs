//! The Luau virtual machine, behind a small stack interface. All of this crate's `unsafe` is here.
//!
//! Not mlua's safe layer: through its userdata, a script that moves a transform spends nearly all
//! its time crossing between the languages, and is no faster than GDScript. Here entities and
//! components are tagged light userdata, so naming one allocates nothing, and as table keys they
//! hash by value, not by address.
//!
//! Luau's errors are C++ exceptions, and none ever passes a Rust frame that owns anything:
//!
//! - [`Stack`] uses only raw operations, which run no script, and checks what would make them throw.
//! - Memory is refused only while Luau's own code is running.
//! - A native function returns its error, which is thrown once its frames are gone.
//! - A panic in a native function is carried round Luau's frames, and goes on beyond them.

mod call;
mod inspect;
mod layout;
mod meter;
mod shortcut;
mod stack;
mod table;

use std::ffi::{CStr, c_int};
use std::ptr;
use std::sync::Once;

use mlua::ffi;

pub(crate) use self::call::{Failure, Native, Outcome, SUSPEND};
pub(crate) use self::inspect::{ENGINE_FILE, Frame};
use self::meter::Meter;
pub(crate) use self::stack::{Item, Ref, Slot, Stack};
pub(crate) use self::table::{Position, Shape};

/// mlua's safe layer sets Luau's feature flags, for the whole process, when it is first used. A compile that
/// is under way on another thread then gives bytecode that crashes, so mlua gets its turn before the first.
fn settle_flags() {
    static SETTLED: Once = Once::new();
    SETTLED.call_once(|| drop(mlua::chunk::Compiler::new().compile("")));
}

/// Owns a virtual machine.
pub(crate) struct Luau {
    pub(crate) stack: Stack,
    meter: *mut Meter,
}

impl Luau {
    /// A machine with the standard libraries, which know nothing of files, processes or sockets.
    pub(crate) fn new() -> Self {
        settle_flags();
        let meter = Box::into_raw(Box::<Meter>::default());
        // SAFETY: the meter outlives the state, which `drop` closes first.
        let mut stack = unsafe {
            let state = ffi::lua_newstate(meter::allocate, meter.cast());
            assert!(!state.is_null(), "no memory is left for a Luau machine");
            if ffi::luau_codegen_supported() != 0 {
                ffi::luau_codegen_create(state);
            }
            (*ffi::lua_callbacks(state)).interrupt = Some(meter::interrupt);
            ffi::lua_setlightuserdataname(state, stack::ENTITY_TAG as c_int, c"Entity".as_ptr());
            let mut stack = Stack(state, meter);
            stack.check_layout();
            stack.install_shortcuts();
            ffi::luaL_openlibs(state);
            stack
        };
        stack.truncate(0);
        stack.install_error_handler();
        Self { stack, meter }
    }
}

impl Drop for Luau {
    fn drop(&mut self) {
        // SAFETY: both were made in `new`, and nothing runs while their owner is dropped.
        unsafe {
            ffi::lua_close(self.stack.0);
            drop(Box::from_raw(self.meter));
        }
    }
}

/// What the compiler made. Luau trusts bytecode, so there is no other way to get one.
pub(crate) struct Bytecode(Vec<u8>);

impl Bytecode {
    /// Compiles source, or gives `:line: message`. Calls of the `routed` builtins stay real calls.
    pub(crate) fn compile(source: &str, routed: &[&CStr]) -> Result<Self, String> {
        settle_flags();
        let routed: Vec<_> = routed.iter().map(|name| name.as_ptr()).chain([ptr::null()]).collect();
        let mutable = [c"shared".as_ptr(), ptr::null()];
        let mut options = ffi::lua_CompileOptions::default();
        // Level 2 would inline functions, and leave them out of an error's stack.
        options.optimizationLevel = 1;
        // Keeps the names of locals, for errors and for naming a module's constants.
        options.debugLevel = 2;
        options.disabledBuiltins = routed.as_ptr();
        options.mutableGlobals = mutable.as_ptr();
        // SAFETY: both lists end in null and outlive the call.
        let bytes = unsafe { ffi::luau_compile(source.as_bytes(), options) };
        match bytes.split_first() {
            Some((0, message)) => Err(String::from_utf8_lossy(message).into_owned()),
            _ => Ok(Self(bytes)),
        }
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.0
    }
}
