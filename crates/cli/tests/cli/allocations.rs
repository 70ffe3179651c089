//! An allocator that can tell whose code asks for memory.
//!
//! It reads the call stack from the inside out, and the first frame of an owner decides. The owners are the
//! engine's crates and the [`OTHERS`]. Any other library, such as hecs, taffy or harfrust, works for
//! its caller, so what it allocates for the engine counts as the engine's.

use std::alloc::{GlobalAlloc, Layout, System};
use std::backtrace::Backtrace;
use std::cell::Cell;
use std::collections::{BTreeMap, HashMap};

/// How the names of functions that are not the engine's begin: the graphics, physics and sound
/// libraries, the heap of scripts' own tables and strings, and the Rust games' own code.
const OTHERS: [&str; 9] = [
    "wgpu",
    "naga",
    "rapier",
    "parry",
    "kira",
    "wigeon_script::luau::meter::allocate",
    "pond::",
    "cli::steady::template",
    "cli::steady::Player",
];
/// How many of the engine's functions a report names for each allocation.
const SHOWN: usize = 5;

/// What the engine has allocated on one thread.
#[derive(Default)]
pub(crate) struct Tally {
    /// By the innermost of the engine's functions.
    pub(crate) counts: BTreeMap<String, usize>,
    /// Naming a stack's functions is slow, so each is named once. `None` is not the engine's.
    known: HashMap<Vec<usize>, Option<String>>,
}

thread_local! {
    /// Taken out while it is being added to, so that its own allocations are not.
    static TALLY: Cell<Option<&'static mut Tally>> = const { Cell::new(None) };
}

impl Tally {
    /// Adds what the engine allocates on this thread during `work`.
    pub(crate) fn watch<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let lent = Box::into_raw(Box::new(std::mem::take(self)));
        // SAFETY: it is lent to this thread alone, and the loan ends before it is taken back.
        unsafe {
            TALLY.set(Some(&mut *lent));
            let result = work();
            TALLY.set(None);
            *self = *Box::from_raw(lent);
            result
        }
    }

    fn add(&mut self) {
        let mut stack = [std::ptr::null_mut(); 48];
        // SAFETY: it is told how much room there is.
        let depth = unsafe { libc::backtrace(stack.as_mut_ptr(), stack.len() as i32) };
        let stack = stack[..depth as usize].iter().map(|place| place.addr()).collect();
        if let Some(place) = self.known.entry(stack).or_insert_with(place_in_engine) {
            *self.counts.entry(place.clone()).or_default() += 1;
        }
    }
}

fn place_in_engine() -> Option<String> {
    let trace = Backtrace::force_capture().to_string();
    let names = trace.lines().filter_map(|line| Some(line.split_once(": ")?.1));
    let is_in = |name: &str, owner: &str| name.trim_start_matches('<').starts_with(owner);
    let is_other = |name: &str| OTHERS.iter().any(|other| is_in(name, other));
    let mut owners = names.filter(|name| is_in(name, "wigeon") || is_other(name)).peekable();
    let is_engine = !owners.peek().is_some_and(|name| is_other(name));
    is_engine.then(|| owners.take(SHOWN).collect::<Vec<_>>().join("\n      from "))
}

struct Watchful;

#[global_allocator]
static ALLOCATOR: Watchful = Watchful;

// SAFETY: every request goes to the system's allocator unchanged. Growing is `alloc` and then `dealloc`.
unsafe impl GlobalAlloc for Watchful {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if let Some(tally) = TALLY.take() {
            tally.add();
            TALLY.set(Some(tally));
        }
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(pointer, layout) }
    }
}
