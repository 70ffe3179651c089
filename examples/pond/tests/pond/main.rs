//! Plays Pond.

mod rules;
mod window;

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

/// The game's pack, cooked once by its own tools.
static PACK: LazyLock<PathBuf> = LazyLock::new(|| {
    let pack = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("pond/build/game.pak");
    assert!(tools(&["cook", "--out", pack.to_str().unwrap()]));
    pack
});

fn tools(arguments: &[&str]) -> bool {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pond-dev"));
    command.args(arguments).current_dir(env!("CARGO_MANIFEST_DIR")).status().unwrap().success()
}

#[test]
fn its_content_has_no_errors() {
    assert!(tools(&["check"]));
}
