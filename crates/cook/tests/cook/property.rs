//! Whatever happens to sources and cache, an incremental cook equals a clean one.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::{Duration, SystemTime};

use wigeon_cook::CookDesc;
use wigeon_core::math::Rng;

use crate::support::{TestProject, errors, files_in, let_stamps_settle};

const PATHS: [&str; 7] = ["a.note", "b.note", "c.note", "deep/a.note", "d.txt", "e.txt", "deep/d.txt"];

fn any_path(rng: &mut Rng) -> &'static str {
    PATHS[rng.below(PATHS.len())]
}

/// Short and from few choices, so that sizes often match and old states come back.
fn any_source(rng: &mut Rng) -> String {
    let line = |rng: &mut Rng| match rng.below(12) {
        0 | 1 => format!("!include {}\n", any_path(rng)),
        2 | 3 => format!("!link {}\n", any_path(rng)),
        4 => format!("!part p{}\n", rng.below(3)),
        5 => "!error broken\n".into(),
        _ => format!("text {}\n", rng.below(3)),
    };
    line(rng) + &line(rng)
}

fn disturb(project: &TestProject, rng: &mut Rng) {
    let (path, other) = (any_path(rng), any_path(rng));
    let exists = |path: &str| project.file(path).exists();
    let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000);
    match rng.below(11) {
        0 if exists(path) => project.remove(path),
        1 if exists(path) => project.rename(path, other),
        2 if exists(path) && exists(other) && path != other => {
            [(path, "aside"), (other, path), ("aside", other)]
                .into_iter()
                .for_each(|(from, to)| project.rename(from, to));
        }
        3 => {
            let metas = [
                "{}",
                r#"{ "shout": true }"#,
                r#"{ "processor": "copy" }"#,
                &format!(r#"{{ "former_paths": ["{other}"] }}"#),
            ];
            project.write(&format!("{path}.meta"), metas[rng.below(metas.len())]);
        }
        4 => {
            let (limit, repeat) = (rng.below(2), 1 + rng.below(2));
            project.configure(&format!(
                "cook.cache_limit_mib = {limit}\n[[rules]]\nfiles = 'deep'\nrepeat = {repeat}"
            ));
        }
        5 => damage_cache(project, rng),
        6 => interrupt_a_cook(project, rng.below(3)),
        _ => {
            project.write(path, any_source(rng));
            project.set_modified(path, long_ago);
        }
    }
}

fn damage_cache(project: &TestProject, rng: &mut Rng) {
    let files = files_in(&project.root().join(".wigeon/cache"));
    let Some(file) = rng.pick(&files) else { return };
    let mut bytes = fs::read(file).unwrap();
    let at = rng.below(bytes.len().max(1));
    match rng.below(3) {
        0 => return fs::remove_file(file).unwrap(),
        1 => bytes.truncate(at),
        _ => bytes.iter_mut().skip(at).take(1).for_each(|byte| *byte ^= 1),
    }
    fs::write(file, bytes).unwrap();
}

fn interrupt_a_cook(project: &TestProject, after: usize) {
    let mut cook = project.cook_for(CookDesc::default());
    let stop = |progress: wigeon_cook::Progress| {
        if progress.done > after {
            resume_unwind(Box::new(()));
        }
    };
    let _finished_or_not = catch_unwind(AssertUnwindSafe(|| cook.run_with(stop)));
}

#[test]
fn random_histories_end_in_the_pack_and_errors_of_a_clean_cook() {
    for seed in 0..4 {
        let (project, rng) = (TestProject::new(&[("deep/.keep", "")]), &mut Rng::new(seed));
        for round in 0..40 {
            (0..1 + rng.below(4)).for_each(|_| disturb(&project, rng));
            if rng.chance(0.3) {
                let_stamps_settle();
            }
            let report = project.cook_with(CookDesc { jobs: 1 + rng.below(4), ..CookDesc::default() });
            let clean = project.checkout();
            assert_eq!(errors(&report), errors(&clean.cook()), "seed {seed}, round {round}");
            assert!(project.pack_bytes() == clean.pack_bytes(), "seed {seed}, round {round}");
        }
    }
}
