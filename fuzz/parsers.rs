//! Runs the target that `WIGEON_FUZZ` names. With `WIGEON_FUZZ_SEEDS`, it first fills that folder.

#![no_main]

use std::cell::RefCell;
use std::sync::LazyLock;

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use wigeon::math::Rng;
use wigeon_fuzz::{Harness, TARGETS, Target, mutate, split};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = std::env::var("WIGEON_FUZZ").unwrap_or_default();
    let names = TARGETS.map(|target| target.name).join(" ");
    TARGETS.iter().find(|target| target.name == name).unwrap_or_else(|| panic!("the targets are: {names}"))
});

thread_local!(static HARNESS: RefCell<Harness> = RefCell::default());

fn write_seeds() {
    let Ok(folder) = std::env::var("WIGEON_FUZZ_SEEDS") else { return };
    for (number, seed) in HARNESS.with_borrow_mut(|harness| harness.seeds(&TARGET)).iter().enumerate() {
        std::fs::write(format!("{folder}/seed-{number}"), seed).expect("the folder can be written to");
    }
}

fuzz_target!(init: write_seeds(), |input: &[u8]| {
    _ = HARNESS.with_borrow_mut(|harness| harness.run(&TARGET, input));
});

// The first line is left alone, and half of the changes are the harness's own.
fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    let (start, mut rng) = (split(&data[..size]).0.len(), Rng::new(seed.into()));
    if start >= most {
        return size.min(most);
    }
    if rng.chance(0.5) {
        return start + fuzzer_mutate(&mut data[start..], size - start, most - start);
    }
    let mut content = data[start..size].to_vec();
    mutate(&mut content, &mut rng);
    content.truncate(most - start);
    data[start..][..content.len()].copy_from_slice(&content);
    start + content.len()
});
