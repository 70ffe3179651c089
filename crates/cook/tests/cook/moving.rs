//! Moving assets, and mending what refers to them.

use wigeon_assets::kinds::Blob;
use wigeon_assets::{Cooked, Handle};
use wigeon_cook::{Context, CookDesc, MoveReport, Processor, Processors, Project, move_asset};
use wigeon_core::reflect::Reflect;
use wigeon_core::{Errors, Result};

use crate::support::{Notes, TestProject, assert_mentions, errors, files_in};

fn mv(project: &TestProject, from: &str, to: &str) -> Result<MoveReport, Errors> {
    let processors = Processors::standard().with(Notes).with(Skins);
    move_asset(&Project::open(project.root())?, &processors, &from.parse()?, &to.parse()?)
}

/// A processor with a setting that names an asset.
struct Skins;

#[derive(Default, Reflect)]
struct SkinSettings {
    label: String,
    picture: Handle<Blob>,
}

impl Processor for Skins {
    type Settings = SkinSettings;
    const NAME: &'static str = "skin";
    const VERSION: u32 = 1;

    fn endings(&self) -> &[&str] {
        &["skin"]
    }

    fn cook(&self, settings: &SkinSettings, _: &mut Context) -> Result<Cooked> {
        Ok(Cooked::new::<Blob>(settings.label.as_bytes()))
    }
}

#[test]
fn a_moved_file_still_answers_to_each_of_its_former_paths() {
    let project = TestProject::new(&[("a.txt", "text")]);
    mv(&project, "a.txt", "deep/b.txt").unwrap();
    assert_eq!(project.read("deep/b.txt.meta"), "{\n  \"former_paths\": [\"a.txt\"]\n}\n");
    mv(&project, "deep/b.txt", "c.txt").unwrap();
    mv(&project, "c.txt", "a.txt").unwrap();
    assert_eq!(project.read("a.txt.meta"), "{\n  \"former_paths\": [\"deep/b.txt\", \"c.txt\"]\n}\n");
    assert!(project.cook().warnings.is_empty());
    assert_eq!(["a.txt", "deep/b.txt", "c.txt"].map(|path| project.packed(path).unwrap()), ["text"; 3]);
}

#[test]
fn a_sidecar_keeps_its_comments_and_layout() {
    for (before, after) in [
        ("{}", r#"{ "former_paths": ["a.note"] }"#),
        (r#"{ "shout": true }"#, r#"{ "shout": true, "former_paths": ["a.note"] }"#),
        (r#"{ "former_paths": "z" }"#, r#"{ "former_paths": ["z", "a.note"] }"#),
        (r#"{ "former_paths": ["z", "b.note"] }"#, r#"{ "former_paths": ["z", "a.note"] }"#),
        (
            "\u{feff}{\r\n\t\"shout\": true // loud, on purpose\r\n}\r\n",
            "\u{feff}{\r\n\t\"shout\": true, // loud, on purpose\r\n\t\"former_paths\": [\"a.note\"]\r\n}\r\n",
        ),
        ("{\n  \"shout\": true,\n}", "{\n  \"shout\": true,\n  \"former_paths\": [\"a.note\"]\n}"),
    ] {
        let project = TestProject::new(&[("a.note", ""), ("a.note.meta", before)]);
        mv(&project, "a.note", "b.note").unwrap();
        assert_eq!(project.read("b.note.meta"), after);
        assert_eq!(files_in(&project.file("")).len(), 2);
    }
}

#[test]
fn a_rename_that_only_changes_case_keeps_content_and_sidecar() {
    let project = TestProject::new(&[("duck.note", "quack"), ("duck.note.meta", r#"{ "shout": true }"#)]);
    mv(&project, "duck.note", "Duck.note").unwrap();
    assert_eq!(project.cook().assets(), 1);
    assert_eq!(["Duck.note", "duck.note"].map(|path| project.packed(path).unwrap()), ["QUACK"; 2]);
}

#[test]
fn a_former_path_passes_to_the_file_that_had_it_last() {
    let project = TestProject::new(&[("a.txt", "first")]);
    mv(&project, "a.txt", "b.txt").unwrap();
    project.write("a.txt", "second");
    mv(&project, "a.txt", "c.txt").unwrap();
    assert!(project.cook().failed.is_empty());
    assert_eq!(project.packed("a.txt").unwrap(), "second");
}

#[test]
fn a_folder_moves_in_every_targets_inputs_and_the_project_file_follows() {
    let project = TestProject::new(&[
        ("ui/a.note", "a"),
        ("ui/cafe\u{301}/b.txt", "b"),
        ("art/.keep", ""),
        ("../web/ui/a.note", "web"),
    ]);
    let toml = "start_scene = 'ui/a.note' # first\nname = 'ui'\n\n[[rules]]\nfiles = [ 'ui/*.note', 'uix' ]\nshout = true\n[targets.web]\ninputs = ['web']\n";
    project.configure(toml);
    let report = mv(&project, "ui", "art").unwrap();
    assert_eq!((report.moved.len(), report.warnings.len()), (2, 0));
    let mended = toml.replace("'ui/a.note'", "\"art/ui/a.note\"").replace("'ui/*.note'", "\"art/ui/*.note\"");
    assert_eq!(project.read("../wigeon.toml"), mended);
    assert!(!project.file("ui").exists());

    project.cook_with(CookDesc { target: "web".into(), ..CookDesc::default() });
    assert_eq!(
        ["art/ui/a.note", "ui/a.note", "ui/caf\u{e9}/b.txt"].map(|path| project.packed(path).unwrap()),
        ["WEB", "WEB", "b"]
    );
}

#[test]
fn settings_that_name_the_asset_are_mended_and_text_that_looks_like_it_is_not() {
    let project = TestProject::new(&[
        ("a.txt", ""),
        ("x.skin", ""),
        ("x.skin.meta", r#"{ "label": "a.txt", "picture": "a.txt" }"#),
    ]);
    project.configure("[[rules]]\nfiles = '*.skin'\npicture = 'a.txt'\nlabel = 'a.txt'");
    assert_eq!(mv(&project, "a.txt", "b.txt").unwrap().mended, ["wigeon.toml", "x.skin.meta"]);
    assert_eq!(project.read("x.skin.meta"), r#"{ "label": "a.txt", "picture": "b.txt" }"#);
    assert_eq!(
        project.read("../wigeon.toml"),
        "[[rules]]\nfiles = '*.skin'\npicture = \"b.txt\"\nlabel = 'a.txt'"
    );
}

#[test]
fn includes_and_links_follow_whichever_file_moves() {
    let svg = |href: &str| {
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"><image href="{href}"/></svg>"#
        )
    };
    let mut project = TestProject::new(&[
        ("fx/main.wgsl", "#include \"near.wgsl\" // beside\r\n  #include \"lib/far.wgsl\"\r\n"),
        ("fx/near.wgsl", "const near = 1;"),
        ("lib/far.wgsl", "const far = 2;"),
        ("fx/outer.svg", &svg("inner.svg")),
        ("fx/inner.svg", r#"<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>"#),
    ]);
    project.processors = Processors::standard();
    mv(&project, "lib", "common").unwrap();
    mv(&project, "fx/main.wgsl", "top/deep/main.wgsl").unwrap();
    assert_eq!(
        project.read("top/deep/main.wgsl"),
        "#include \"../../fx/near.wgsl\" // beside\r\n  #include \"common/far.wgsl\"\r\n"
    );
    mv(&project, "fx/inner.svg", "my art/inner.svg").unwrap();
    assert_eq!(project.read("fx/outer.svg"), svg("../my%20art/inner.svg"));
    assert_eq!(errors(&project.cook()), [""; 0]);
}

#[test]
fn scenes_follow_a_moved_prefab_and_keep_their_layout() {
    let level = |prefab: &str| {
        format!(
            "{{ \"entities\": [ // coin.scene.json\r\n  {{ \"id\": \"a\", \"prefab\": \"{prefab}\" }} ] }}"
        )
    };
    let project = TestProject::new(&[
        ("level.scene.json", &level("coin.scene.json")),
        ("coin.scene.json", r#"{ "entities": [{ "id": "coin" }] }"#),
        ("broken.scene.json", "{"),
    ]);
    let report = mv(&project, "coin.scene.json", "things/coin.scene.json").unwrap();
    assert_eq!(project.read("level.scene.json"), level("things/coin.scene.json"));
    assert_eq!(report.mended, ["level.scene.json"]);
    assert_mentions(report.warnings, &["broken.scene.json:1:", "left as they are"]);
}

#[test]
fn leaving_the_reach_of_a_rule_is_a_warning() {
    let project = TestProject::new(&[("ui/a.note", "")]);
    project.configure("[[rules]]\nfiles = 'ui/*'\nshout = true");
    assert_mentions(
        mv(&project, "ui/a.note", "a.note").unwrap().warnings,
        &["a.note", "settings may differ"],
    );
}

#[test]
fn a_move_that_is_refused_changes_nothing() {
    let project = TestProject::new(&[
        ("duck.txt", "a"),
        ("b.txt", "b"),
        ("lost.txt.meta", "{}"),
        ("d/e.txt", ""),
        ("d/e.txt.meta", "{"),
    ]);
    let before = files_in(&project.file(""));
    for (from, to, expected) in [
        ("duck.txt", "b.txt", "b.txt: this is in the way"),
        ("duck.txt", "lost.txt", "lost.txt.meta: this is in the way"),
        ("duck.txt", "b.txt/inside.txt", "nothing was moved"),
        ("duck.txt", "duck.txt", "there already"),
        ("duck.txt", ".hidden", "would not be cooked"),
        ("duck.txt", "../out.txt", "leads out"),
        ("dukc.txt", "c.txt", "did you mean `duck.txt`?"),
        ("d", "d/inside", "into itself"),
        ("d/e.txt.meta", "f", "move that file"),
        ("d/e.txt", "f.txt", "d/e.txt.meta:1:"),
    ] {
        assert_mentions(mv(&project, from, to), &[expected]);
        assert_eq!(files_in(&project.file("")), before);
    }
}

#[test]
fn a_new_ending_may_not_change_the_processor() {
    let project = TestProject::new(&[("coin.scene.json", r#"{ "entities": [] }"#), ("a.txt", "")]);
    let before = files_in(&project.file(""));
    assert_mentions(
        mv(&project, "coin.scene.json", "coin.json"),
        &["not the scene processor", "keep its ending"],
    );
    assert_mentions(mv(&project, "a.txt", "a.note"), &["the note processor"]);
    assert_eq!(files_in(&project.file("")), before);

    mv(&project, "a.txt", "a.text").unwrap();
    project.write("coin.scene.json.meta", r#"{ "processor": "scene" }"#);
    mv(&project, "coin.scene.json", "coin.json").unwrap();
}
