//! Reading and saving scene files.

use std::fs;

use wigeon_core::data::Value;
use wigeon_scene::limits::MAX_FILE_BYTES;
use wigeon_scene::{Document, Edit, rewrite_asset_references, scene_schema};

use crate::support::{COIN, Project, REGISTRY, assert_says, document, ids, json, path, scene, set};

fn utf16(text: &str) -> Vec<u8> {
    [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}

#[test]
fn canonical_form_has_one_order_and_one_value_a_line() {
    let scrambled = document(
        r#"{ "components": { "Sprite": { "layer": 1.0, "color": "red" }, "Transform": { "position": [0.50, 1e1, 0] } },
             "parent": "a", "id": "b", "enabled": true },
           { "name": "A", "id": "a", "components": {} }"#,
    );
    let expected = r#"{
  "format": 1,
  "entities": [
    {
      "id": "a",
      "name": "A"
    },
    {
      "id": "b",
      "parent": "a",
      "components": {
        "Transform": {
          "position": [0.5, 10, 0]
        },
        "Sprite": {
          "color": "red",
          "layer": 1
        }
      }
    }
  ]
}
"#;
    assert_eq!(scrambled.to_text(), expected);
    assert_eq!(Document::parse("", expected.as_bytes()).unwrap().to_text(), expected);
}

#[test]
fn changing_one_value_changes_one_line() {
    let mut coin = document(COIN);
    let before = coin.to_text();
    set("coin", "Transform.position.y", "7").apply(&mut coin, &mut Project::new().library()).unwrap();
    let after = coin.to_text();
    assert_eq!(before.lines().count(), after.lines().count());
    let changed: Vec<_> = after.lines().zip(before.lines()).filter(|(new, old)| new != old).collect();
    assert_eq!(changed.iter().map(|(new, _)| new.trim()).collect::<Vec<_>>(), [r#""position": [0, 7, 0]"#]);
}

#[test]
fn a_file_as_people_save_it_plays_like_a_clean_one_and_is_not_rewritten() {
    let mut project = Project::new();
    project.scene("things/coin.scene.json", COIN);
    let clean = scene(
        r#"{ "id": "é", "prefab": "things/coin.scene.json", "components": { "Sprite": { "layer": 1 } } }"#,
    );
    let typed = "// A coin\r\n{ \"entities\": [\r\n{ \"id\": \"é\", \"prefab\": \"things\\\\coin.scene.json\", \
        \"components\": { \"Sprite\": { \"layer\": 1.0, }, }, }, /* more later */ ], }";
    let expected = project.play_text(clean).state_hash();
    for bytes in [typed.into(), format!("\u{feff}{typed}").into_bytes(), utf16(typed)] {
        assert_eq!(project.play_text(bytes.clone()).state_hash(), expected);
        assert_eq!(Document::parse("", &bytes).unwrap().to_bytes(), bytes);
    }
}

#[test]
fn what_this_build_does_not_know_survives_an_edit_and_a_save() {
    let text = r#"{ "format": 1, "author": "Ann", "entities": [{ "id": "a", "locked": true, "components": {
        "Hover": { "height": [1, { "x": null }] }, "Sprite": { "glitter": 3, "layer": 1 } } }] }"#;
    let mut edited = Document::parse("", text.as_bytes()).unwrap();
    set("a", "Sprite.layer", "2").apply(&mut edited, &mut Project::new().library()).unwrap();
    assert_eq!(json(&edited.to_text()), json(&text.replace("\"layer\": 1", "\"layer\": 2")));
}

#[test]
fn a_newer_format_is_refused_before_anything_else_is_judged() {
    let errors = Document::parse("a.scene.json", b"{\n \"format\": 2, \"entities\": 5 }").unwrap_err();
    assert_eq!(errors.len(), 1);
    assert_says(errors, &["a.scene.json:2:2", "format 2", "newer Wigeon"]);
}

#[test]
fn a_scene_is_saved_as_it_was_read_until_it_is_edited_or_formatted() {
    let folder = tempfile::tempdir().unwrap();
    let (file, text) = (folder.path().join("a.scene.json"), format!("// Keep me\n{}", scene(COIN)));
    Document::parse("", text.as_bytes()).unwrap().save(&file).unwrap();
    assert_eq!(fs::read_to_string(&file).unwrap(), text);

    let mut coin = Document::open("", &file).unwrap();
    assert!(coin.format());
    Edit::Delete { entity: "glow".into() }.apply(&mut coin, &mut Project::new().library()).unwrap();
    coin.save(&file).unwrap();
    let mut saved = Document::open("", &file).unwrap();
    assert!(ids(&saved) == ["coin"] && saved.to_bytes().starts_with(b"// Keep me\n") && !saved.format());
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut permissions = file.as_file().metadata().unwrap().permissions();
    permissions.set_readonly(true);
    file.as_file().set_permissions(permissions).unwrap();
    assert_says(document(COIN).save(&file).unwrap_err(), &["read-only"]);
    assert_eq!(fs::read(&file).unwrap(), b"");
}

#[test]
fn a_file_past_the_limit_is_refused_without_being_read() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(MAX_FILE_BYTES as u64 + 1).unwrap();
    assert_says(
        Document::open("huge.scene.json", &file).unwrap_err(),
        &["huge.scene.json", "at most 512 MiB"],
    );
}

#[test]
fn no_truncation_or_slip_of_a_file_panics() {
    let (text, mut library) = (
        scene(&format!(r#"{COIN}, {{ "id": "p", "prefab": "coin.scene.json" }}"#)),
        Project::new().library(),
    );
    for at in 0..text.len() {
        assert!(!library.check("", &text.as_bytes()[..at]).is_empty());
        let slipped = [&text.as_bytes()[..at], &text.as_bytes()[at + 1..]].concat();
        let (cooked, findings) = library.cook("", &slipped);
        assert!(cooked.is_some() || !findings.is_empty());
    }
}

#[test]
fn mending_a_moved_asset_changes_only_its_references() {
    let text = |picture: &str, prefab: &str| {
        format!(
            "{{\"entities\": [ // duck.png\r\n {{ \"id\": \"duck.png\", \"prefab\": \"{prefab}\",\r\n \"overrides\": {{ \"coin\": \
             {{ \"Sprite\": {{ \"texture\":  \"{picture}\", \"caption\": \"duck.png\" }}, \"Hat\": {{ \"$asset\": \"{picture}\" }} }} }} }}]}}"
        )
    };
    let moved = |old: &wigeon_assets::AssetPath| Some(path(&format!("new/{old}")));
    let rewritten = rewrite_asset_references(&utf16(&text("./duck.png", "a.scene.json")), &REGISTRY, moved);
    assert_eq!(rewritten.unwrap(), Some(utf16(&text("new/duck.png", "new/a.scene.json"))));
    assert_eq!(rewrite_asset_references(text("a", "b").as_bytes(), &REGISTRY, |_| None).unwrap(), None);
}

#[test]
fn the_schema_describes_every_component_in_entities_and_overrides() {
    let schema = scene_schema(&REGISTRY);
    let keys = |at: &str| -> Vec<String> {
        schema.at(&at.parse().unwrap()).and_then(Value::as_map).unwrap().keys().cloned().collect()
    };
    let entity = "properties.entities.items.properties";
    assert_eq!(
        keys(&format!("{entity}.components.properties")),
        ["Collider", "Follow", "Habits", "Sprite", "Transform"]
    );
    assert_eq!(keys(&format!("{entity}.overrides.additionalProperties.properties")).len(), 7);
    assert_eq!(keys("definitions.Transform.properties"), ["position", "rotation", "scale"]);
}
