//! Tables that must agree with the code.

use std::collections::BTreeMap;
use std::fs;

use wigeon_core::data::parse_toml;

use super::{read, repository};
use crate::sandbox::Sandbox;

/// The cells of each row of a page's tables.
fn rows(page: &str) -> impl Iterator<Item = Vec<&str>> {
    page.lines()
        .filter(|line| line.starts_with("| "))
        .map(|line| line.split('|').skip(1).map(str::trim).collect())
}

#[test]
fn the_references_are_what_the_engine_writes() {
    let sandbox = Sandbox::new();
    sandbox.expect(0, &["describe", "--references", "docs"]);
    for page in ["commands", "components", "import-settings", "script-api"] {
        let path = format!("docs/{page}.md");
        assert!(sandbox.read(&path) == read(&path), "{path} is stale: run scripts/write-references");
    }
    // Each is defined once, for all the commands under one.
    let commands = read("docs/commands.md");
    let pak = &commands[commands.find("## wigeon pak").unwrap()..commands.find("## wigeon mv").unwrap()];
    assert_eq!((commands.matches("| `--no-build`").count(), pak.matches("| `--json`").count()), (1, 1));
}

#[test]
fn a_project_is_described_by_the_references_of_scripts_and_components() {
    let sandbox = Sandbox::new();
    sandbox.expect(0, &["new", "."]);
    sandbox.write("wigeon-api.md", "stale").expect(0, &["describe"]);
    let text = sandbox.read("wigeon-api.md");
    assert!(text.contains("| `test.step(") && text.contains("| `mass` | number, in kg"));
}

#[test]
fn each_crate_is_on_the_map_and_uses_only_lower_floors() {
    let (page, mut floors) = (read("docs/architecture.md"), BTreeMap::new());
    for row in rows(page.split("\n## ").find(|it| it.starts_with("Crates")).unwrap()) {
        if let Ok(floor) = row[0].parse::<u32>() {
            floors.extend(row[1].split(", ").map(|name| (name.trim_matches('`'), floor)));
        }
    }
    let folders = fs::read_dir(repository().join("crates")).unwrap();
    let mut crates: Vec<_> = folders.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    crates.sort();
    assert_eq!(floors.keys().copied().collect::<Vec<_>>(), crates);

    for (name, floor) in &floors {
        let manifest = parse_toml(read(format!("crates/{name}/Cargo.toml")).as_bytes()).unwrap().value;
        let uses = |package: &str| manifest.get("dependencies").is_some_and(|all| all.get(package).is_some());
        for (other, _) in floors.iter().filter(|(_, other_floor)| *other_floor >= floor) {
            assert!(!uses(other) && !uses(&format!("wigeon-{other}")), "`{name}` must be above `{other}`");
        }
    }
}

#[test]
fn each_format_has_the_version_of_the_file_that_it_links_to() {
    let page = read("docs/formats.md");
    let versions: Vec<_> =
        rows(&page).filter_map(|row| row[2].strip_prefix('[')?.split_once("](../")).collect();
    assert!(versions.len() > 20);
    for (version, file) in versions {
        let code = read(file.trim_end_matches(')'));
        let constant = code.lines().find(|line| line.contains("const ") && line.contains("FORMAT: "));
        assert!(constant.unwrap().ends_with(&format!("= {version};")), "({file} is not at version {version}");
    }
}
