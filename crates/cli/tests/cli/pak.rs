use std::fs;

use serde_json::{Value, json};
use wigeon_assets::kinds::Blob;
use wigeon_assets::{AssetPath, Cooked, PackWriter, Stored};

use crate::sandbox::Sandbox;

/// Writes a pack of plain files, in which the text `-> path` makes a former path.
fn write_pack(sandbox: &Sandbox, name: &str, files: &[(&str, &str)]) {
    let path = |text| AssetPath::new(text).unwrap();
    let mut writer = PackWriter::new(Vec::new()).unwrap();
    for (at, text) in files {
        match text.strip_prefix("-> ") {
            Some(to) => writer.add_moved(&path(at), &path(to)),
            None => writer.add(&path(at), &Stored::new(&Cooked::new::<Blob>(text.as_bytes()))).unwrap(),
        }
    }
    sandbox.write(name, writer.finish().unwrap());
}

fn json_of(sandbox: &Sandbox, status: i32, arguments: &[&str]) -> Value {
    serde_json::from_str(&sandbox.expect(status, &[arguments, &["--json"]].concat()).stdout).unwrap()
}

fn two_versions() -> Sandbox {
    let sandbox = Sandbox::new();
    write_pack(&sandbox, "old.pak", &[("changed.txt", "1"), ("gone.txt", "1"), ("same.txt", "1")]);
    write_pack(&sandbox, "new.pak", &[("changed.txt", "2"), ("fresh.txt", "2"), ("same.txt", "1")]);
    sandbox
}

#[test]
fn list_shows_kinds_sizes_and_former_paths() {
    let sandbox = Sandbox::new();
    write_pack(&sandbox, "game.pak", &[("é/long.txt", &"quack ".repeat(100)), ("a.txt", "-> é/long.txt")]);
    let text = sandbox.expect(0, &["pak", "list", "game.pak"]).stdout;
    assert!(
        text.contains("a.txt -> é/long.txt") && text.contains(" 600 ") && text.contains("1 asset in"),
        "{text}"
    );

    let listed = json_of(&sandbox, 0, &["pak", "list", "game.pak"]);
    assert_eq!(listed["entries"][0]["moved_to"], "é/long.txt");
    let facts = ["path", "kind", "size", "compression"].map(|key| &listed["entries"][1][key]);
    assert_eq!(json!(facts), json!(["é/long.txt", "blob", 600, "lz4"]));
}

#[test]
fn verify_names_the_damaged_asset() {
    let sandbox = two_versions();
    assert!(sandbox.expect(0, &["pak", "verify", "old.pak"]).stdout.contains("3 assets"));
    let mut bytes = fs::read(sandbox.path("old.pak")).unwrap();
    bytes[16] ^= 1;
    sandbox.write("old.pak", &bytes);
    assert!(sandbox.expect(1, &["pak", "verify", "old.pak"]).stderr.contains("`changed.txt` does not match"));
    assert_eq!(json_of(&sandbox, 1, &["pak", "verify", "old.pak"])["errors"][0]["path"], "old.pak");
}

#[test]
fn every_command_explains_a_pack_that_is_cut_short() {
    let sandbox = two_versions();
    sandbox.write("cut.pak", &fs::read(sandbox.path("old.pak")).unwrap()[..100]);
    for command in ["list", "verify", "extract --out x", "diff --out x new.pak", "overrides"] {
        let arguments: Vec<&str> = ["pak"].into_iter().chain(command.split(' ')).chain(["cut.pak"]).collect();
        assert!(
            sandbox.expect(1, &arguments).stderr.contains("cut.pak: the pack is damaged: it is cut short")
        );
        assert!(!sandbox.path("x").exists());
    }
}

#[test]
fn extract_gives_plain_files_back_in_a_folder_that_mounts() {
    let sandbox = two_versions();
    sandbox.expect(2, &["pak", "extract", "new.pak"]);
    sandbox.expect(0, &["pak", "extract", "new.pak", "loose"]);
    assert_eq!(sandbox.read("loose/fresh.txt"), "2");
    let report = sandbox.expect(0, &["pak", "overrides", "old.pak", "loose"]).stdout;
    assert!(report.contains("changed.txt: loose overrides old.pak"), "{report}");
}

#[test]
fn diff_writes_a_patch_that_adds_replaces_and_deletes() {
    let sandbox = two_versions();
    assert_eq!(
        json_of(&sandbox, 0, &["pak", "diff", "old.pak", "new.pak", "--out", "patch.pak"]),
        json!({ "added": ["fresh.txt"], "replaced": ["changed.txt"], "deleted": ["gone.txt"], "errors": [] })
    );
    sandbox.expect(0, &["pak", "verify", "patch.pak"]);
    assert_eq!(
        json_of(&sandbox, 0, &["pak", "overrides", "old.pak", "patch.pak"])["overrides"][1],
        json!({ "path": "gone.txt", "winner": "patch.pak", "deletes": true, "hidden": ["old.pak"] })
    );
}

#[test]
fn diff_does_not_write_over_its_input() {
    let sandbox = two_versions();
    let before = fs::read(sandbox.path("new.pak")).unwrap();
    sandbox.expect(1, &["pak", "diff", "old.pak", "new.pak", "--out", "./new.pak"]);
    assert_eq!(fs::read(sandbox.path("new.pak")).unwrap(), before);
}
