//! Clocks for benchmarks.

use std::time::Instant;

/// How many seconds `work` takes. What it returns is dropped off the clock.
pub(crate) fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    let _kept = std::hint::black_box(work());
    start.elapsed().as_secs_f64()
}

/// The middle one of `samples`.
pub(crate) fn median(samples: impl IntoIterator<Item = f64>) -> f64 {
    let mut samples: Vec<f64> = samples.into_iter().collect();
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}
