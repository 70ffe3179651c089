//! Three-way merging.

use wigeon_core::math::Rng;
use wigeon_scene::{Document, Merged, Registry, merge};

use crate::random_edits::{random_edit, start};
use crate::support::{COIN, Project, REGISTRY, assert_says, document, ids, json};

fn merged(base: &str, ours: &str, theirs: &str) -> Merged {
    merge(&document(base), &document(ours), &document(theirs), &REGISTRY)
}

/// Entities from words such as `a`, and `b<a` for `b` under `a`.
fn tree(words: &str) -> String {
    let entity = |word: &str| match word.split_once('<') {
        Some((id, parent)) => format!(r#"{{ "id": "{id}", "parent": "{parent}" }},"#),
        None => format!(r#"{{ "id": "{word}" }},"#),
    };
    words.split_whitespace().map(entity).collect()
}

#[test]
fn changes_to_different_fields_of_one_component_both_stay() {
    let (blue, high) = (
        |text: &str| text.replace("#ff0000", "#0000ff"),
        |text: &str| text.replace("\"layer\": 2", "\"layer\": 9"),
    );
    let result = merged(COIN, &blue(COIN), &high(COIN));
    assert_eq!(
        (result.document.to_text(), result.conflicts),
        (document(&blue(&high(COIN))).to_text(), vec![])
    );
}

#[test]
fn additions_deletions_and_moves_merge_without_conflict() {
    for (base, ours, theirs, expected) in [
        ("a z", "a b c z", "a x y z", "a b c x y z"),
        ("", "a", "b", "a b"),
        ("a", "b a", "c a", "b c a"),
        ("p", "p a<p", "p b<p", "p a<p b<p"),
        ("a b c", "a c", "a b x c", "a x c"),
        ("a b c d e", "b c d e a", "a b d c e", "b d c e a"),
        ("a b c", "a b c n", "c a b", "c a b n"),
        ("a b c", "a b<a c", "a b c<b", "a b<a c<b"),
        ("a b", "a", "a", "a"),
    ] {
        let result = merged(&tree(base), &tree(ours), &tree(theirs));
        assert_eq!(result.conflicts, [], "{ours} | {theirs}");
        assert_eq!(result.document.to_text(), document(&tree(expected)).to_text(), "{ours} | {theirs}");
    }
}

#[test]
fn a_conflict_names_entity_and_field_keeps_both_values_and_stops_the_cook() {
    let theirs = COIN.replace("#ff0000", "#00ff00").replace("\"layer\": 2", "\"layer\": 9");
    let result = merged(COIN, &COIN.replace("#ff0000", "#0000ff"), &theirs);
    assert_eq!(result.conflicts.len(), 1);
    assert_says(&result.conflicts[0], &["entity `coin`", "Sprite.color", "#0000ff", "#00ff00"]);
    assert_eq!(
        result.document.get("coin").unwrap().components["Sprite"],
        json(r##"{ "color": "#0000ff", "layer": 9 }"##)
    );
    let text = result.document.to_text();
    assert_says(&text, &[r##""base": "#ff0000""##, r##""theirs": "#00ff00""##]);
    let (cooked, findings) = Project::new().library().cook("a.scene.json", text.as_bytes());
    assert!(cooked.is_none());
    assert_says(&findings[0].error, &["a.scene.json:4:", "merge conflict", "Sprite.color"]);
}

#[test]
fn conflicts_over_the_tree_lose_no_entity() {
    for (base, ours, theirs, kept, cause) in [
        ("a b", "b", "a<b b", "b a", "we deleted it, and they changed it"),
        ("a b<a", "", "a b<a c<b", "a b c", "has `c` under it"),
        ("a b", "a<b b", "a b<a", "b a", "its own ancestor"),
        ("p q", "p q a<p", "p q a<q", "p a q", "different entity with this id"),
        ("a b c d e", "b c a d e", "b c d e a", "b c a d e", "behind another sibling"),
    ] {
        let result = merged(&tree(base), &tree(ours), &tree(theirs));
        assert_eq!(ids(&result.document).join(" "), kept);
        assert_says(&result.conflicts[0], &[cause]);
    }
}

#[test]
fn two_choices_of_an_enum_conflict_whether_or_not_its_type_is_known() {
    let with = |shape: &str| {
        document(&format!(r#"{{ "id": "a", "components": {{ "Collider": {{ "shape": {shape} }} }} }}"#))
    };
    let (base, ours, theirs) = (with(r#""point""#), with(r#"{ "box": {} }"#), with(r#"{ "circle": {} }"#));
    for registry in [&REGISTRY, &Registry::new()] {
        assert_says(&merge(&base, &ours, &theirs, registry).conflicts[0], &["Collider.shape"]);
    }
}

#[test]
fn overrides_and_components_added_by_both_sides_merge() {
    let with = |changes: &str| {
        format!(r#"{{ "id": "p", "prefab": "coin.scene.json", "overrides": {{ {changes} }} }}"#)
    };
    let (ours, theirs) =
        (r#""coin": { "Hover": { "a": 1 } }"#, r#""coin": { "Hover": { "b": 2 }, "Sprite": null }"#);
    let expected = document(&with(r#""coin": { "Hover": { "a": 1, "b": 2 }, "Sprite": null }"#));
    assert_eq!(merged(&with(""), &with(ours), &with(theirs)).document.to_text(), expected.to_text());
}

#[test]
fn any_two_histories_merge_to_a_readable_scene_with_all_that_was_added() {
    let ((project, base), mut clean) = (start(), 0);
    let mut library = project.library();
    for seed in 0..300 {
        let mut rng = Rng::new(seed);
        let [ours, theirs] = [(); 2].map(|()| {
            let mut side = base.clone();
            for _ in 0..1 + seed % 12 {
                _ = random_edit(&side, &mut library, &mut rng).apply(&mut side, &mut library);
            }
            side
        });
        let text = |ours, theirs| merge(&base, ours, theirs, &REGISTRY).document.to_text();
        for one_sided in [text(&ours, &base), text(&base, &ours), text(&ours, &ours)] {
            assert_eq!(one_sided, ours.to_text(), "seed {seed}");
        }
        let result = merge(&base, &ours, &theirs, &REGISTRY);
        let reread = Document::parse("", result.document.to_text().as_bytes()).unwrap();
        assert_eq!(reread.to_text(), result.document.to_text(), "seed {seed}");
        let mut added = ours.entries().chain(theirs.entries()).filter(|entry| base.get(&entry.id).is_none());
        assert!(added.all(|entry| reread.get(&entry.id).is_some()), "seed {seed}");
        if result.conflicts.is_empty() {
            let mirrored = merge(&base, &theirs, &ours, &REGISTRY).document;
            assert!(reread.entries().all(|entry| mirrored.get(&entry.id) == Some(entry)), "seed {seed}");
            clean += 1;
        }
    }
    assert!((100..290).contains(&clean), "{clean} merges were clean");
}
