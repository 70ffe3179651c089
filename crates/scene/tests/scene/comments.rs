//! Comments follow what they are about.

use wigeon_scene::{Document, Edit, merge};

use crate::support::{Project, REGISTRY, assert_says, document, set};

const POND: &str = r#"
    // The hero
    { "id": "duck", "components": { "Sprite": { "layer": 1 /* over the water */ } } },
    { "id": "frog" }
    // { "id": "fish" }
"#;

/// The text without its line ends and indents.
fn flat(document: &Document) -> String {
    document.to_text().split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn comments_follow_their_entity_and_field_through_edits() {
    let (mut pond, mut library) = (document(POND), Project::new().library());
    let edits = vec![set("duck", "Sprite.layer", "2"), Edit::Reorder { entity: "duck".into(), before: None }];
    Edit::Group(edits).apply(&mut pond, &mut library).unwrap();
    let expected = r#"{ "id": "frog" }, // The hero { "id": "duck", "components": { "Sprite": { "layer": 2 /* over the water */ } } } // { "id": "fish" } ]"#;
    assert_says(flat(&pond), &[expected]);

    Edit::RemoveComponent { entity: "duck".into(), component: "Sprite".into() }
        .apply(&mut pond, &mut library)
        .unwrap();
    assert_says(flat(&pond), &[r#"// The hero /* over the water */ { "id": "duck" }"#]);
}

#[test]
fn deleting_an_entity_says_that_its_comments_go_and_undoing_brings_them_back() {
    let (mut pond, mut library) = (document(POND), Project::new().library());
    let before = pond.to_text();
    let deleted = Edit::Delete { entity: "duck".into() }.apply(&mut pond, &mut library).unwrap();
    assert_says(&deleted.warnings[0], &["`duck`", "comments"]);
    assert!(!pond.to_text().contains("hero") && pond.to_text().contains("fish"));
    deleted.inverse.apply(&mut pond, &mut library).unwrap();
    assert_eq!(pond.to_text(), before);
}

#[test]
fn a_merge_has_the_comments_that_either_side_added_and_neither_removed() {
    let merged = |ours: &str, theirs: &str| {
        flat(&merge(&document(POND), &document(ours), &document(theirs), &REGISTRY).document)
    };
    let reworded = POND.replace("hero", "villain");
    let remarked = POND.replace(r#"{ "id": "frog" }"#, r#"{ "id": "frog" } // Green"#);
    let frogless = POND.replace(r#"{ "id": "frog" }"#, "");
    for (ours, theirs) in [(&reworded, &remarked), (&remarked, &reworded)] {
        assert_eq!(merged(ours, theirs), flat(&document(&remarked.replace("hero", "villain"))));
    }
    assert_says(merged(&frogless, &remarked), &["// Green"]);
    assert_says(
        merged(r#"{ "id": "frog" }"#, &POND.replace("1 /*", "2 /*")),
        &["// The hero", "over the water"],
    );
}
