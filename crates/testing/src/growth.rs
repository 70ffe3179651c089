//! Telling a leak from a cache that fills.

/// What this process has from `malloc`: Rust's, Luau's, and the null back end's buffers.
/// Only a test that runs [`alone`](crate::alone) can make sense of it.
pub fn heap_bytes() -> usize {
    // SAFETY: it takes nothing, and only reads the allocator's own counts.
    let heap = unsafe { libc::mallinfo2() };
    heap.uordblks + heap.hblkhd
}

/// Fails if all of the last quarter of `samples` lies more than `slack` above all of the first half.
#[track_caller]
pub fn assert_level(what: &str, samples: &[usize], slack: usize) {
    let early = samples[..samples.len() / 2].iter().max().unwrap();
    let late = samples[samples.len() * 3 / 4..].iter().min().unwrap();
    println!("{what}: at most {early} in the first half, and down to {late} in the last quarter");
    assert!(*late <= early + slack, "{what} keep growing: {samples:?}");
}
