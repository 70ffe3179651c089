//! Single edits to a document.

use wigeon_core::data::Value;
use wigeon_core::math::Vec3;
use wigeon_scene::{Document, Edit, Entry};

use crate::support::{COIN, Project, assert_says, document, ids, json, set};

/// The components of `coin` after an edit.
#[track_caller]
fn coin_after(edit: Edit) -> Value {
    let mut coin = document(COIN);
    edit.apply(&mut coin, &mut Project::new().library()).unwrap();
    coin.get("coin").unwrap().components.clone().into()
}

fn reparent(entity: &str, parent: &str) -> Edit {
    Edit::Reparent { entity: entity.into(), parent: Some(parent.into()), before: None, keep_local: false }
}

#[test]
fn a_field_is_set_by_any_path_into_it() {
    for (field, value, at, expected) in [
        ("Transform.scale.y", "4", "Transform", r#"{ "position": [0, 1, 0], "scale": [1, 4, 1] }"#),
        ("Collider.surface.bounce", "1", "Collider.surface", r#"{ "bounce": 1, "friction": 3 }"#),
        ("Collider.shape.box.width", "9", "Collider.shape", r#"{ "box": { "height": 2, "width": 9 } }"#),
        ("Collider.shape", r#""point""#, "Collider.shape", r#""point""#),
        ("Picture.tint", "[0, 0, 1]", "Sprite", r#"{ "color": [0, 0, 1], "layer": 2 }"#),
    ] {
        assert_eq!(
            coin_after(set("coin", field, value)).at(&at.parse().unwrap()),
            Some(&json(expected)),
            "{field}"
        );
    }
}

#[test]
fn a_field_under_a_former_name_is_set_where_it_stands() {
    let mut old = document(r#"{ "id": "a", "components": { "Picture": { "tint": [1, 0, 0] } } }"#);
    set("a", "Sprite.color", "[0, 1, 0]").apply(&mut old, &mut Project::new().library()).unwrap();
    assert_eq!(
        Value::Map(old.get("a").unwrap().components.clone()),
        json(r#"{ "Picture": { "tint": [0, 1, 0] } }"#)
    );
}

#[test]
fn components_are_added_reset_and_removed() {
    let (entity, component) = (String::from("coin"), String::from("Follow"));
    let components = coin_after(Edit::Group(vec![
        Edit::AddComponent { entity: entity.clone(), component, value: Value::Null },
        Edit::RemoveComponent { entity: entity.clone(), component: "Collider".into() },
        Edit::ResetField { entity: entity.clone(), field: "Sprite.color".parse().unwrap() },
        Edit::ResetField { entity, field: "Transform.position".parse().unwrap() },
    ]));
    assert_eq!(components, json(r#"{ "Follow": {}, "Sprite": { "layer": 2 } }"#));
}

#[test]
fn an_edit_that_fails_says_why_and_leaves_the_scene_as_it_was() {
    let create = |entry| Edit::Create { entry, before: None };
    let placing = |prefab: &str| create(Entry { prefab: Some(prefab.into()), ..Entry::new("new") });
    let not_a_number = Edit::SetField {
        entity: "glow".into(),
        field: "Follow.fields".parse().unwrap(),
        value: f64::NAN.into(),
    };
    let failures = [
        (set("con", "Sprite.layer", "1"), "did you mean `coin`"),
        (set("coin", "Sprite.layr", "1"), "did you mean `layer`"),
        (set("coin", "Sprite.layer", "99"), "out of range"),
        (set("coin", "Collider.points[3]", "[0, 0]"), "no such part"),
        (set("coin", "Collider.shape.circle.radius", "1"), "one choice"),
        (set("glow", "Sprite.layer", "1"), "has no `Sprite`"),
        (not_a_number, "cannot be saved"),
        (
            Edit::AddComponent { entity: "coin".into(), component: "Sprite".into(), value: Value::Null },
            "already",
        ),
        (Edit::RemoveComponent { entity: "coin".into(), component: "Transform".into() }, "every entity"),
        (reparent("coin", "glow"), "own ancestor"),
        (reparent("glow", "p/nothing"), "`p/nothing`"),
        (Edit::Reorder { entity: "glow".into(), before: Some("p".into()) }, "siblings"),
        (Edit::Delete { entity: "p/coin".into() }, "belongs to a prefab"),
        (create(Entry::new("coin")), "taken"),
        (create(Entry::new("")), "empty"),
        (placing("main.scene.json"), "cannot contain itself"),
        (placing("nowhere.scene.json"), "nowhere.scene.json"),
    ];
    let (mut scene, mut library) = (
        document(&format!(r#"{COIN}, {{ "id": "p", "prefab": "coin.scene.json" }}"#)),
        Project::new().library(),
    );
    let before = scene.to_bytes();
    for (edit, message) in failures {
        let group = Edit::Group(vec![set("coin", "Sprite.layer", "0"), edit]);
        assert_says(group.apply(&mut scene, &mut library).unwrap_err(), &[message]);
        assert_eq!(scene.to_bytes(), before);
    }
}

#[test]
fn undoing_a_delete_restores_the_subtree_among_its_siblings() {
    let (mut scene, mut library) =
        (document(&format!(r#"{{ "id": "a" }}, {COIN}, {{ "id": "z" }}"#)), Project::new().library());
    let inverse = Edit::Delete { entity: "coin".into() }.apply(&mut scene, &mut library).unwrap().inverse;
    assert_eq!(ids(&scene), ["a", "z"]);
    inverse.apply(&mut scene, &mut library).unwrap();
    assert_eq!(ids(&scene), ["a", "coin", "glow", "z"]);
    Edit::Reorder { entity: "z".into(), before: Some("a".into()) }.apply(&mut scene, &mut library).unwrap();
    assert_eq!(ids(&scene), ["z", "a", "coin", "glow"]);
}

fn scaled_parent(scale: &str) -> Document {
    document(&format!(
        r#"{{ "id": "p", "prefab": "coin.scene.json", "components": {{ "Transform": {{ "position": [2, 0, 0], "scale": {scale} }} }} }},
        {{ "id": "duck", "components": {{ "Transform": {{ "position": [8, 4, 0], "rotation": [0, 0, 390] }} }} }}"#
    ))
}

#[test]
fn reparenting_into_a_prefab_keeps_the_pose_and_what_did_not_change() {
    let (mut scene, mut library) = (scaled_parent("[2, 2, 2]"), Project::new().library());
    assert_eq!(reparent("duck", "p/glow").apply(&mut scene, &mut library).unwrap().warnings, []);
    let expected = r#"{ "position": [3, 1, 0], "rotation": [0, 0, 390], "scale": [0.5, 0.5, 0.5] }"#;
    assert_eq!(scene.get("duck").unwrap().components["Transform"], json(expected));
}

#[test]
fn reparenting_under_uneven_or_zero_scale_warns_and_undoes_exactly() {
    for (scale, warning, position) in
        [("[3, 1, 1]", "approximate", [8.0, 4.0, 0.0]), ("[0, 1, 1]", "zero", [2.0, 4.0, 0.0])]
    {
        let (mut scene, mut library) = (scaled_parent(scale), Project::new().library());
        let before = scene.to_bytes();
        let applied = reparent("duck", "p").apply(&mut scene, &mut library).unwrap();
        assert_says(&applied.warnings[0], &[warning]);
        assert!(
            scene.pose("duck", &mut library).unwrap().translation().abs_diff_eq(Vec3::from(position), 1e-5)
        );
        applied.inverse.apply(&mut scene, &mut library).unwrap();
        assert_eq!(scene.to_bytes(), before);
    }
}
