//! Runs each fuzz target on its seeds, and on a few seeded changes to them.

use std::panic::{AssertUnwindSafe, catch_unwind};

use wigeon::math::Rng;
use wigeon_fuzz::{Harness, TARGETS, mutate, split};

/// How many changed inputs each target gets, unless `WIGEON_MUTATIONS` says otherwise.
const MUTATIONS: u64 = 100;

fn exercise(name: &str) {
    let target = TARGETS.iter().find(|target| target.name == name).unwrap();
    let mut harness = Harness::default();
    let seeds = harness.seeds(target);
    let title = |input: &[u8]| String::from_utf8_lossy(split(input).0).trim_end().to_owned();
    for seed in &seeds {
        harness.run(target, seed).unwrap_or_else(|error| panic!("{} is refused: {error}", title(seed)));
    }

    let mutations = std::env::var("WIGEON_MUTATIONS").map_or(MUTATIONS, |count| count.parse().unwrap());
    let (mut accepted, mut faults) = (0, Vec::new());
    for number in 0..mutations {
        let mut rng = Rng::new(number);
        let (line, content) = split(rng.pick(&seeds).unwrap());
        let mut content = content.to_vec();
        (0..=rng.below(2)).for_each(|_| mutate(&mut content, &mut rng));
        let input = [line, &content].concat();
        match catch_unwind(AssertUnwindSafe(|| harness.run(target, &input))) {
            Ok(outcome) => accepted += u64::from(outcome.is_ok()),
            Err(_) => {
                let file = format!("{}/{name}-{number}", env!("CARGO_TARGET_TMPDIR"));
                std::fs::write(&file, &input).unwrap();
                faults.push(format!("{}, kept as {file}", title(&input)));
                harness = Harness::default();
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
    assert!(accepted > 0, "no changed input gets past the parser");
}

macro_rules! tests {
    ($($target:ident)*) => {
        const _: () = assert!([$(stringify!($target)),*].len() == TARGETS.len(), "each target needs a test");
        $(
            #[test]
            fn $target() {
                exercise(stringify!($target));
            }
        )*
    };
}

mod changed_inputs_cause_no_panic_in {
    use super::*;

    tests!(pack cooked source component settings cache replay snapshot save kept net edit);
}
