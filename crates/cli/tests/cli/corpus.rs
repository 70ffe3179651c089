//! Real files from many tools, against facts that other readers agree on.
//!
//! `WIGEON_CORPUS` names a folder, absolute or relative to the repository's root, whose
//! `expected.json` maps each file's path to its `kind` and facts.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use crate::sandbox::{Sandbox, say_skipped};

/// The encodings that the cook refuses by name.
const MAY_BE_REFUSED: [&str; 2] = ["Basis Universal", "KHR_draco_mesh_compression"];

pub(crate) fn corpus(kind: &str) -> Option<PathBuf> {
    let folder = std::env::var_os("WIGEON_CORPUS").filter(|folder| !folder.is_empty());
    if folder.is_none() {
        say_skipped(&format!("the {kind} corpus, because WIGEON_CORPUS is not set"));
    }
    Some(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder?))
}

fn matches(fact: &str, found: &Value, expected: &Value) -> bool {
    let tolerance = match fact {
        "mean_rgba" => 2.0,
        "seconds" => 0.001,
        "bounds_min" | "bounds_max" => 2e-6 + 2e-6 * expected.as_f64().map_or(0.0, f64::abs),
        _ => 0.0,
    };
    match (found, expected) {
        (Value::Array(found), Value::Array(expected)) => {
            found.len() == expected.len()
                && found.iter().zip(expected).all(|(found, expected)| matches(fact, found, expected))
        }
        (Value::Number(_), Value::Number(_)) => {
            (found.as_f64().unwrap() - expected.as_f64().unwrap()).abs() <= tolerance
        }
        _ => found == expected,
    }
}

fn check(kind: &str) {
    let Some(corpus) = corpus(kind) else { return };
    let list = corpus.join("expected.json");
    let list = std::fs::read(&list).unwrap_or_else(|error| panic!("{}: {error}", list.display()));
    let mut files: Map<String, Value> = serde_json::from_slice(&list).unwrap();
    files.retain(|_, expected| expected["kind"] == kind);
    assert!(!files.is_empty(), "the corpus has no {kind}");

    let sandbox = Sandbox::new();
    let mut wrong = Vec::new();
    for (path, expected) in &files {
        let output = sandbox.command(&["inspect", "--json"]).arg(corpus.join(path)).output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        if output.status.success() {
            let found: Value = serde_json::from_slice(&output.stdout).unwrap();
            let differing = expected
                .as_object()
                .unwrap()
                .iter()
                .filter(|(fact, value)| !matches(fact, &found[fact], value));
            wrong.extend(
                differing.map(|(fact, value)| format!("{path}: {fact} is {}, not {value}", found[fact])),
            );
        } else if output.status.code() != Some(1) || !MAY_BE_REFUSED.iter().any(|it| stderr.contains(it)) {
            wrong.push(format!("{path}: {stderr}"));
        }
    }
    assert!(wrong.is_empty(), "among {} files:\n{}", files.len(), wrong.join("\n"));
}

#[test]
fn every_corpus_picture_has_its_expected_facts() {
    check("texture");
}

#[test]
fn every_corpus_aseprite_file_has_its_expected_facts() {
    check("sprite_sheet");
}

#[test]
fn every_corpus_map_has_its_expected_facts() {
    check("tilemap");
}

#[test]
fn every_corpus_font_has_its_expected_facts() {
    check("font");
}

#[test]
fn every_corpus_model_has_its_expected_facts() {
    check("model");
}

#[test]
fn every_corpus_sound_has_its_expected_facts() {
    check("audio");
}
