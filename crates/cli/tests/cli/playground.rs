use std::fs;
use std::path::Path;

use crate::sandbox::Sandbox;

fn copy(from: &Path, to: &str, sandbox: &Sandbox) {
    if from.is_file() {
        sandbox.write(to, fs::read(from).unwrap());
        return;
    }
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        copy(&entry.path(), &format!("{to}/{}", entry.file_name().display()), sandbox);
    }
}

#[test]
fn the_physics_playground_has_no_faults_and_passes_its_play_tests() {
    let (example, sandbox) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/playground"), Sandbox::new());
    for part in ["wigeon.toml", "assets", "tests"] {
        copy(&example.join(part), part, &sandbox);
    }
    sandbox.expect(0, &["check", "--strict"]);
    let ran = sandbox.expect(0, &["test"]);
    assert!(ran.stdout.contains("ok. 13 passed") && !ran.stderr.contains("warning"), "{ran:?}");
}
