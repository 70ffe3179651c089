//! Overriding, reverting, unpacking and applying.

use wigeon_core::data::Value;
use wigeon_scene::{Document, Edit};

use crate::support::{Follow, Project, Sprite, assert_says, by_id, document, get, ids, json, set};

const DRESSED: &str = r#"
    { "id": "p", "prefab": "coin.scene.json", "overrides": {
        "coin": { "Picture": { "layer": 7 }, "Collider": { "shape": { "box": { "width": 5 } }, "surface": { "bounce": 4 } },
                  "Follow": { "target": "duck" }, "name": "Lucky" },
        "glow": { "Follow": null, "Hover": { "height": 1 } } } },
    { "id": "hat", "parent": "p/glow", "components": { "Follow": { "target": "p/coin" } } },
    { "id": "leash", "parent": "p/glow", "components": { "Follow": { "target": "duck" } } },
    { "id": "duck", "components": { "Follow": { "target": "hat" } } }"#;

fn overrides(scene: &Document) -> Value {
    scene.get("p").unwrap().overrides.clone().into()
}

#[test]
fn edits_inside_a_prefab_become_overrides_of_just_that_much() {
    let (mut scene, mut library) =
        (document(r#"{ "id": "p", "prefab": "coin.scene.json" }"#), Project::new().library());
    let (coin, glow) = (String::from("p/coin"), String::from("p/glow"));
    let edits = Edit::Group(vec![
        set(&coin, "Transform.position.x", "3"),
        set(&coin, "Collider.surface.bounce", "1"),
        Edit::RemoveComponent { entity: coin.clone(), component: "Sprite".into() },
        Edit::AddComponent { entity: glow.clone(), component: "Sprite".into(), value: Value::Null },
        Edit::SetEnabled { entity: glow.clone(), enabled: false },
    ]);
    edits.apply(&mut scene, &mut library).unwrap();
    let expected = r#"{ "glow": { "Sprite": {}, "enabled": false },
        "coin": { "Transform": { "position": [3, 1, 0] }, "Collider": { "surface": { "bounce": 1 } }, "Sprite": null } }"#;
    assert_eq!(overrides(&scene), json(expected));

    let reset = |field: &str| Edit::ResetField { entity: coin.clone(), field: field.parse().unwrap() };
    let reverts = vec![reset("Transform.position"), reset("Sprite"), Edit::Revert { entity: glow }];
    Edit::Group(reverts).apply(&mut scene, &mut library).unwrap();
    assert_eq!(overrides(&scene), json(r#"{ "coin": { "Collider": { "surface": { "bounce": 1 } } } }"#));
    Edit::Revert { entity: "p".into() }.apply(&mut scene, &mut library).unwrap();
    assert_eq!(overrides(&scene), json("{}"));
}

#[test]
fn an_unpacked_prefab_plays_the_same_without_its_file() {
    let (mut project, mut scene) = (Project::new(), document(DRESSED));
    let before = project.outcome(&scene);
    Edit::Unpack { entity: "p".into() }.apply(&mut scene, &mut project.library()).unwrap();
    assert_eq!(ids(&scene), ["p", "p/coin", "p/glow", "hat", "leash", "duck"]);
    assert!(scene.get("p/glow").unwrap().components.contains_key("Hover"));
    assert_eq!(project.scene("coin.scene.json", "").outcome(&scene), before);
}

#[test]
fn unpacking_does_not_drop_overrides_that_lost_their_target() {
    let mut library = Project::new().scene("coin.scene.json", r#"{ "id": "coin" }"#).library();
    let refusal =
        Edit::Unpack { entity: "p".into() }.apply(&mut document(DRESSED), &mut library).unwrap_err();
    assert_says(refusal, &["overrides of `glow`"]);
}

#[test]
fn applying_moves_into_the_prefab_all_that_does_not_refer_outside() {
    let (mut project, mut scene) = (Project::new(), document(DRESSED));
    let (before, mut library) = (project.outcome(&scene), project.library());
    let update = scene.apply_to_prefab("p", &mut library).unwrap();
    let mut prefab = library.get(&update.prefab).unwrap().clone();
    update.for_prefab.apply(&mut prefab, &mut library).unwrap();
    update.for_scene.apply(&mut scene, &mut library).unwrap();

    assert_eq!(ids(&scene), ["p", "leash", "duck"]);
    assert_eq!(overrides(&scene), json(r#"{ "coin": { "Follow": { "target": "duck" } } }"#));
    project.write("coin.scene.json", prefab.to_text());
    assert_eq!(project.outcome(&scene), before.replace("\"hat\"", "\"p/hat\""));
    let other = project.play(r#"{ "id": "q", "prefab": "coin.scene.json" }"#);
    assert_eq!(get::<Sprite>(&other, "q/coin").layer, 7);
    assert_eq!(get::<Follow>(&other, "q/hat").target, by_id(&other, "q/coin"));
}
