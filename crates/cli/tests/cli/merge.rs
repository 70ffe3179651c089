//! `wigeon merge`, by hand and as git's driver.

use std::path::Path;
use std::process::Command;

use crate::sandbox::Sandbox;

const MAIN: &str = "assets/main.scene.json";

/// A scene on one line, which git's own merge could do nothing with.
fn scene(color: &str, layer: i32, more: &str) -> String {
    let duck = format!(
        r#"{{ "id": "duck", "components": {{ "Sprite": {{ "color": "{color}", "layer": {layer} }} }} }}"#
    );
    format!(r#"{{ "format": 1, "entities": [{duck}, {more}] }}"#)
}

/// A new project in a repository, with the driver enabled by the command that `wigeon new` prints.
struct Repository(Sandbox);

impl Repository {
    fn new() -> Self {
        let repository = Self(Sandbox::new());
        let advice = repository.0.expect(0, &["new", "."]).stderr;
        let enable = advice.lines().find_map(|line| line.trim().strip_prefix("git config ")).unwrap();
        let (key, driver) = enable.split_once(' ').unwrap();
        repository.succeed(&["init", "--initial-branch", "ours"]);
        for setting in
            [[key, driver.trim_matches('"')], ["user.name", "Test"], ["user.email", "test@example.com"]]
        {
            repository.succeed(&["config", setting[0], setting[1]]);
        }
        repository.commit(MAIN, &scene("#ffffff", 0, ""));
        repository
    }

    /// Whether git succeeded, and all that it printed.
    fn git(&self, arguments: &[&str]) -> (bool, String) {
        let program_folder = Path::new(env!("CARGO_BIN_EXE_wigeon")).parent().unwrap().to_owned();
        let path = std::env::var_os("PATH").unwrap_or_default();
        let path = std::env::join_paths([program_folder].into_iter().chain(std::env::split_paths(&path)));
        let mut git = Command::new("git");
        // A git hook that runs these tests points git at its own repository.
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("GIT_")) {
            git.env_remove(name);
        }
        git.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CONFIG_GLOBAL", self.0.path(".no-config"));
        let output = git.args(arguments).current_dir(self.0.path("")).env("PATH", path.unwrap()).output();
        let output = output.expect("git is installed");
        (output.status.success(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into())
    }

    #[track_caller]
    fn succeed(&self, arguments: &[&str]) {
        let (succeeded, printed) = self.git(arguments);
        assert!(succeeded, "{printed}");
    }

    fn commit(&self, file: &str, text: &str) {
        self.0.write(file, text);
        self.succeed(&["add", "--all"]);
        self.succeed(&["commit", "--message", "Edit"]);
    }

    /// Commits a version of `file` on each of two branches, and merges them.
    fn merge(&self, file: &str, ours: &str, theirs: &str) -> (bool, String) {
        self.succeed(&["switch", "--create", "theirs"]);
        self.commit(file, theirs);
        self.succeed(&["switch", "ours"]);
        self.commit(file, ours);
        self.git(&["merge", "--no-edit", "theirs"])
    }

    fn formatted(&self, text: &str) -> String {
        self.0.write("expected.scene.json", text).expect(0, &["fmt", "expected.scene.json"]);
        self.0.read("expected.scene.json")
    }
}

#[test]
fn git_merges_changes_to_one_component_and_additions_at_one_place() {
    let (repository, frog, fish) =
        (Repository::new(), r#"/* Ours */ { "id": "frog" },"#, r#"{ "id": "fish" },"#);
    let (clean, printed) = repository.merge(MAIN, &scene("#ff0000", 0, frog), &scene("#ffffff", 3, fish));
    assert!(clean, "{printed}");
    assert_eq!(repository.0.read(MAIN), repository.formatted(&scene("#ff0000", 3, &[frog, fish].concat())));
}

#[test]
fn git_merges_a_scene_that_both_sides_added() {
    let (repository, file, frog) = (Repository::new(), "assets/new level.scene.json", r#"{ "id": "frog" },"#);
    let (clean, printed) =
        repository.merge(file, &scene("#fff", 0, frog), &scene("#fff", 0, r#"{ "id": "fish" }"#));
    assert!(clean, "{printed}");
    assert!(repository.0.read(file).contains("frog") && repository.0.read(file).contains("fish"));
}

#[test]
fn a_true_conflict_stops_git_and_the_check_until_it_is_settled() {
    let repository = Repository::new();
    let (clean, printed) = repository.merge(MAIN, &scene("#ff0000", 0, ""), &scene("#0000ff", 3, ""));
    assert!(
        !clean && printed.contains(&format!("{MAIN}: merge conflict: entity `duck`: Sprite.color")),
        "{printed}"
    );
    assert!(repository.git(&["status", "--short"]).1.contains(&format!("UU {MAIN}")));
    let merged = repository.0.read(MAIN);
    assert!(merged.contains(r##""ours": "#ff0000""##) && merged.contains(r##""theirs": "#0000ff""##));
    assert!(repository.0.expect(1, &["check"]).stderr.contains("merge conflict"));

    let (list, rest) = (merged.find("\"conflicts\"").unwrap(), merged.find("\"entities\"").unwrap());
    repository.0.write(MAIN, [&merged[..list], &merged[rest..]].concat()).expect(0, &["check"]);
    assert_eq!(repository.0.read(MAIN), repository.formatted(&scene("#ff0000", 3, "")));
}

#[test]
fn a_side_that_cannot_be_read_is_named_and_ours_stays_whole() {
    let (repository, ours) = (Repository::new(), scene("#ff0000", 0, ""));
    let (clean, printed) = repository.merge(MAIN, &ours, "{ \"format\": 2 }");
    assert!(!clean && printed.contains(&format!("{MAIN} (theirs):1:3: the scene has format 2")), "{printed}");
    assert!(printed.contains("nothing was merged"));
    assert_eq!(repository.0.read(MAIN), ours);
}

#[test]
fn a_result_that_one_side_already_has_keeps_its_layout() {
    let (sandbox, base, changed) = (Sandbox::new(), scene("#fff", 0, ""), scene("#fff", 1, ""));
    for (ours, theirs) in [(&changed, &base), (&base, &changed)] {
        sandbox.write("base", &base).write("ours", ours).write("theirs", theirs);
        sandbox.expect(0, &["merge", "base", "ours", "theirs"]);
        assert_eq!(sandbox.read("ours"), changed);
    }
    sandbox.expect(2, &["merge", "base", "ours"]);
}
