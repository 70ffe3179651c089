//! Answers `entity.Component` and `component.field` in native code without a call of a metamethod.
//!
//! For any `a.b` that is not a hit in a table, native code calls a helper from a list. Luau's helper
//! finds `__index`, builds a frame and calls it, which costs several times the answer. Here two entries of
//! that list are replaced by helpers that answer plain cases from the registers, and pass on all the rest,
//! errors included. So a script behaves the same without them, and they are left out if the list is not
//! where `CodeGenContext.h` and `NativeState.h` have it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;

use mlua::ffi;

use super::Stack;
use super::layout::Raw;
use crate::runtime::Context;

/// Carries out the instruction at `at`, and returns the next.
pub(super) type Helper = unsafe extern "C-unwind" fn(
    state: *mut ffi::lua_State,
    at: *const Instruction,
    registers: *mut Raw,
    constants: *const Raw,
) -> *const Instruction;

/// `GETTABLEKS` or `SETTABLEKS`, with its second word. Luau rewrites them only for strings with atoms.
#[repr(C)]
pub(super) struct Instruction {
    operation: u8,
    value: u8,
    object: u8,
    hint: u8,
    name: u32,
}

/// `BaseCodeGenContext`, around the helpers for `a.b` and `a.b = c`.
#[repr(C)]
struct Generator {
    before: [usize; 57],
    pow: *const (),
    between: [usize; 32],
    helpers: [Helper; 2],
    last_helpers: [usize; 7],
    /// Builtins follow the helpers, and there is no builtin 0.
    first_builtin: usize,
}

unsafe extern "C" {
    fn pow(base: f64, exponent: f64) -> f64;
}

impl Stack {
    pub(super) fn install_shortcuts(&mut self) {
        // SAFETY: the generator is the first of the execution callbacks, which follow the others. It is
        // larger than a `Generator`, and landmarks on both sides are found before any helper is replaced.
        unsafe {
            let generator = ffi::lua_callbacks(self.0).add(1).cast::<*mut Generator>().read();
            let is_known = |it: &Generator| {
                it.pow == pow as *const () && !it.last_helpers.contains(&0) && it.first_builtin == 0
            };
            if generator.as_ref().is_some_and(is_known) {
                self.meter().helpers.set(Some(ptr::replace(
                    &raw mut (*generator).helpers,
                    [helper::<false>, helper::<true>],
                )));
            } else {
                // On Windows, one function of the C library may have several addresses.
                debug_assert!(generator.is_null() || !cfg!(unix), "Luau has moved its helpers");
            }
        }
    }
}

/// The helper for `a.b`, or if it `SETS`, for `a.b = c`.
unsafe extern "C-unwind" fn helper<const SETS: bool>(
    state: *mut ffi::lua_State,
    at: *const Instruction,
    registers: *mut Raw,
    constants: *const Raw,
) -> *const Instruction {
    // SAFETY: the instruction names live registers and a string. A context is there only while Luau's own code
    // runs, and none runs here. What is stored is no object, so it needs no barrier. This frame owns nothing
    // when Luau's helper throws, and that was kept when this one took its place.
    unsafe {
        let (mut stack, Instruction { value, object, name, .. }) = (Stack::of(state), at.read());
        let (object, value) = (*registers.add(object.into()), registers.add(value.into()));
        if object.kind == ffi::LUA_TLIGHTUSERDATA
            && let Some(context) = stack.meter().context.get().cast::<Context>().as_mut()
        {
            let name = (*constants.add(name as usize)).bits as usize;
            let answer = AssertUnwindSafe(|| match SETS {
                true => context.set_plain(&mut stack, object.item(), name, (*value).item()),
                false => context.get_plain(
                    object.item(),
                    name,
                    #[inline(always)]
                    |item| Raw::of(item).map(|raw| raw.store(value)),
                ),
            });
            // After a panic the metamethod meets the same fault, and knows how to carry it.
            if let Ok(Some(())) = catch_unwind(answer) {
                return at.add(1);
            }
        }
        stack.meter().helpers.get().unwrap_unchecked()[usize::from(SETS)](state, at, registers, constants)
    }
}
