//! A processor that panics, crashes or hangs costs its own asset alone.

use wigeon_cook::{CookDesc, DEFAULT_TARGET, cook_file};

use crate::support::{TestProject, assert_mentions, errors, warnings};

/// The workers are copies of this test program, which run one test as far as `enable_workers`.
fn with_workers(files: &[(&str, &str)]) -> TestProject {
    let mut processors = wigeon_cook::Processors::new().with(crate::support::Notes);
    processors.enable_workers(&[
        "--exact",
        "isolation::only_steps_that_ask_run_in_a_worker_and_it_stays",
        "--nocapture",
    ]);
    let mut project = TestProject::new(files);
    project.processors = processors;
    project
}

fn one_job() -> CookDesc {
    CookDesc { jobs: 1, ..CookDesc::default() }
}

#[test]
fn only_steps_that_ask_run_in_a_worker_and_it_stays() {
    let isolated = "!isolate\n!process";
    let project = with_workers(&[("a.note", isolated), ("b.note", isolated), ("here.note", "!process")]);
    project.cook_with(one_job());
    let [a, b, here] = ["a.note", "b.note", "here.note"].map(|path| project.packed(path).unwrap());
    assert_eq!(here, std::process::id().to_string());
    assert_ne!(a, here);
    assert_eq!(a, b);
}

#[test]
fn a_worker_gives_the_same_results_warnings_errors_and_dependencies() {
    let project = with_workers(&[
        ("a.note", "!isolate\n!print noise on standard output\n!include b.txt\n!part p\n!warn careful"),
        ("a.note.meta", r#"{ "shout": true }"#),
        ("b.txt", "b"),
        ("bad.note", "!isolate\n!include c.txt"),
    ]);
    let report = project.cook();
    assert_eq!(warnings(&report), ["a.note: careful"]);
    assert_mentions(errors(&report), &["bad.note: `c.txt` is missing"]);
    project.write("b.txt", "edited");
    project.cook();
    assert_eq!(project.packed("a.note").unwrap(), "EDITED");

    let mut in_process = project.checkout();
    in_process.processors = TestProject::new(&[]).processors;
    in_process.cook();
    assert_eq!(in_process.pack_bytes(), project.pack_bytes());
}

#[test]
fn panics_and_crashes_cost_their_own_assets() {
    let project = with_workers(&[
        ("1.note", "!panic out of bounds"),
        ("2.note", "!isolate\n!panic in a worker"),
        ("3.note", "!isolate\n!abort"),
        ("4.note", "!isolate\nfine"),
    ]);
    for _ in 0..2 {
        let errors = errors(&project.cook_with(one_job()));
        assert_mentions(&errors, &["1.note: the note processor crashed (out of bounds)", "in a worker"]);
        assert_mentions(&errors[2], &["3.note: the note processor crashed"]);
        assert_eq!(project.packed("4.note").unwrap(), "fine");
    }
    assert_mentions(cook_file(project.file("3.note"), &project.processors, DEFAULT_TARGET), &["crashed"]);
}

#[test]
fn a_hang_ends_at_the_time_limit_in_a_worker_or_not() {
    let project = with_workers(&[("1.note", "!hang"), ("2.note", "!isolate\n!hang"), ("3.note", "fine")]);
    project.configure("[cook]\ntime_limit = 1");
    let errors = errors(&project.cook_with(one_job()));
    assert_mentions(&errors[0], &["1.note", "within 1 s", "time_limit"]);
    assert_mentions(&errors[1], &["2.note", "within 1 s"]);
    assert_eq!(project.packed("3.note").unwrap(), "fine");
}
