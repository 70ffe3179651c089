//! Counts the work and the memory that scripts use, and interrupts one that uses too much.

use std::alloc::{self, Layout};
use std::any::Any;
use std::cell::Cell;
use std::ffi::{CStr, c_int, c_void};
use std::ptr;
use std::time::{Duration, Instant};

use mlua::ffi;

use super::layout::{Raw, Table};
use super::shortcut::Helper;
use super::{Frame, Stack};
use crate::limits::{BLOCK, MEMORY, TIME, WORK};
use crate::room::Room;

/// How many operations pass between looks at the clock.
const STRIDE: i64 = 256;

/// What the machine's callbacks share.
#[derive(Default)]
pub(super) struct Meter {
    /// The `Context` that native functions may have. Null unless Luau's own code is running.
    pub(super) context: Cell<*mut ()>,
    /// The test that is being resumed, or null.
    pub(super) coroutine: Cell<*mut ffi::lua_State>,
    /// Fills `trace` when an error is thrown. It is kept for good.
    pub(super) handler: Cell<Raw>,
    /// The table of kept values.
    pub(super) registry: Cell<*const Table>,
    /// Luau's own, for what the shortcuts pass on.
    pub(super) helpers: Cell<Option<[Helper; 2]>>,
    pub(super) trace: Cell<Vec<Frame>>,
    pub(super) panic: Cell<Option<Box<dyn Any + Send>>>,
    /// What the callback under way may still do.
    work: Cell<i64>,
    clock: Cell<Clock>,
    memory: Cell<usize>,
    /// Allowed above [`MEMORY`], so that one script's hoard does not stop the others too.
    grace: Cell<usize>,
    room: Cell<Room>,
}

/// The latest look at the clock, and the time that the callback had used until then.
type Clock = Option<(Instant, Duration)>;

impl Meter {
    pub(super) fn exhaust(&self) {
        self.work.set(-1);
    }

    fn is_full(&self, more: usize) -> bool {
        self.memory.get().saturating_add(more) > MEMORY + self.grace.get()
    }

    #[cold]
    fn look_at_clock(&self) {
        // A longer gap is more likely a machine that slept.
        const LONGEST_GAP: Duration = Duration::from_secs(2);
        let now = Instant::now();
        let used =
            self.clock.get().map_or(Duration::ZERO, |(last, used)| used + (now - last).min(LONGEST_GAP));
        self.clock.set(Some((now, used)));
        if used > TIME {
            self.exhaust();
        }
    }
}

impl Stack {
    #[inline]
    pub(super) fn meter(&self) -> &Meter {
        // SAFETY: `Luau::new` gave the machine its meter, which outlives it.
        unsafe { &*self.1 }
    }

    /// Starts a callback's budget.
    #[inline]
    pub(crate) fn renew_budget(&mut self) {
        let meter = self.meter();
        meter.work.set(WORK);
        meter.clock.set(None);
    }

    /// Gives `run` a budget of its own, inside that of a callback.
    pub(crate) fn with_own_budget<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.meter().work.replace(WORK);
        self.meter().clock.set(None);
        let result = run(self);
        self.meter().work.set(outer);
        result
    }

    /// Takes `work` out of the budget. The script is stopped at its next call or turn of a loop.
    pub(crate) fn spend(&self, work: usize) {
        // In whole strides, so that no look at the clock is skipped.
        let work = work.min(WORK as usize) as i64 / STRIDE * STRIDE;
        self.meter().work.update(|left| left - work);
    }

    /// What scripts may still copy into the world.
    pub(crate) fn room(&self) -> &Cell<Room> {
        &self.meter().room
    }

    pub(crate) fn take_room(&self, bytes: i64) {
        self.room().update(|mut room| {
            room.left -= bytes;
            room
        });
    }

    pub(crate) fn is_over_budget(&self) -> bool {
        self.meter().work.get() < 0
    }

    pub(crate) fn is_short_of_memory(&self) -> bool {
        self.meter().is_full(BLOCK)
    }

    /// Frees all garbage. If memory is still short, scripts get a little more, up to twice the limit.
    pub(crate) fn reclaim_memory(&mut self) {
        // SAFETY: collecting runs no script, since Luau has no finalisers.
        unsafe { ffi::lua_gc(self.0, ffi::LUA_GCCOLLECT, 0) };
        let meter = self.meter();
        meter.grace.set((2 * meter.memory.get()).saturating_sub(MEMORY).min(MEMORY));
    }
}

/// Luau calls this at each call, return and turn of a loop. A spent budget stays spent, so a
/// script cannot get past it with `pcall`.
pub(super) unsafe extern "C-unwind" fn interrupt(state: *mut ffi::lua_State, collector_phase: c_int) {
    const TOO_LONG: &CStr = c"the script ran past its budget; end the loop, or spread the work over steps";
    const TOO_LARGE: &CStr = c"not enough memory";
    if collector_phase >= 0 {
        return;
    }
    // SAFETY: Luau passes the thread that is running.
    let stack = unsafe { Stack::of(state) };
    let meter = stack.meter();
    let work = meter.work.get() - 1;
    meter.work.set(work);
    if work % STRIDE == 0 {
        meter.look_at_clock();
    }
    if work < 0 || meter.is_full(0) {
        // SAFETY: Luau allows an error here, and this frame owns nothing.
        unsafe {
            ffi::lua_rawcheckstack(state, 1);
            ffi::lua_pushliteral(state, if work < 0 { TOO_LONG } else { TOO_LARGE });
            ffi::lua_error(state)
        }
    }
}

/// Luau's `realloc`. It refuses only large blocks; for small ones, `interrupt` stops the script.
pub(super) unsafe extern "C" fn allocate(
    meter: *mut c_void,
    block: *mut c_void,
    old_size: usize,
    size: usize,
) -> *mut c_void {
    const LARGE: usize = 1 << 20;
    // SAFETY: `Luau::new` passed its meter.
    let meter = unsafe { &*meter.cast::<Meter>() };
    let old_size = if block.is_null() { 0 } else { old_size };
    let is_refused = size > old_size.max(LARGE)
        && !meter.context.get().is_null()
        && (size > BLOCK || meter.is_full(size - old_size));
    let layout = |size| Layout::from_size_align(size, 16).ok();
    let (false, Some(old), Some(new)) = (is_refused, layout(old_size), layout(size)) else {
        return ptr::null_mut();
    };
    // SAFETY: Luau passes a block from here with the size it has, and no empty block is allocated.
    let block = unsafe {
        match (block.is_null(), size) {
            (true, 0) => ptr::null_mut(),
            (true, _) => alloc::alloc(new),
            (false, 0) => {
                alloc::dealloc(block.cast(), old);
                ptr::null_mut()
            }
            (false, _) => alloc::realloc(block.cast(), old, size),
        }
    };
    if size == 0 || !block.is_null() {
        meter.memory.update(|memory| memory - old_size + size);
    }
    block.cast()
}
