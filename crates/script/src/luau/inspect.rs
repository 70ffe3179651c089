//! Where code came from, and what it captured.

use std::ffi::{CStr, c_char, c_int};

use mlua::ffi;

use super::{Slot, Stack};

/// The name of the engine's own Luau code.
pub(crate) const ENGINE_FILE: &str = "[engine]";

/// A place in a script.
pub(crate) struct Frame {
    pub(crate) file: String,
    pub(crate) line: u32,
    pub(crate) function: Option<String>,
}

impl Stack {
    /// The innermost calls that are under way in scripts. The engine's own are left out.
    pub(super) fn frames(&self) -> Vec<Frame> {
        const DEEPEST: c_int = 24;
        (0..DEEPEST).filter_map(|level| self.frame(level, |info| info.currentline)).collect()
    }

    /// Where the function on top begins, if it is a script's.
    pub(crate) fn origin(&self) -> Option<Frame> {
        self.frame(-1, |info| info.linedefined)
    }

    fn frame(&self, level: c_int, line: fn(&ffi::lua_Debug) -> c_int) -> Option<Frame> {
        // SAFETY: a zeroed record is valid, and what `lua_getinfo` puts in it lives while the function
        // does. A negative level names a slot, which Luau checks for a function.
        unsafe {
            let mut info: ffi::lua_Debug = std::mem::zeroed();
            (ffi::lua_getinfo(self.0, level, c"sln".as_ptr(), &mut info) != 0).then_some(())?;
            let file = text(info.source)?.strip_prefix('=').filter(|&file| file != ENGINE_FILE)?.to_owned();
            Some(Frame { file, line: u32::try_from(line(&info)).ok()?, function: text(info.name) })
        }
    }

    /// Pushes what the function in `slot` captured as its number `index`, and gives its name.
    pub(crate) fn push_captured(&mut self, slot: Slot, index: usize) -> Option<String> {
        // SAFETY: Luau checks the slot and the index, and pushes nothing when it gives null.
        unsafe { text(ffi::lua_getupvalue(self.0, slot, index as c_int + 1)) }
    }
}

/// # Safety
/// `text` must be null or a C string.
unsafe fn text(text: *const c_char) -> Option<String> {
    // SAFETY: the caller's promise.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned())
}
