//! Scenes placed in scenes.

use wigeon_core::Color;
use wigeon_scene::Transform;

use crate::support::{Collider, Follow, Project, Shape, Sprite, Surface, assert_says, by_id, get};

const PURSE: &str = r##"
    { "id": "gold", "prefab": "coin.scene.json", "overrides": { "coin": {
        "Picture": { "tint": "#ffcc00" }, "Collider": { "shape": { "box": { "width": 5 } }, "surface": { "bounce": 4 } } } } },
    { "id": "plain", "prefab": "coin.scene.json" }"##;

#[test]
fn overrides_change_single_fields_through_any_nesting() {
    let world = Project::new().scene("purse.scene.json", PURSE).play(
        r#"{ "id": "p", "prefab": "purse.scene.json", "overrides": {
            "gold/coin": { "Sprite": { "layer": 7 }, "name": "Lucky" },
            "plain/coin": { "Collider": { "shape": { "circle": { "radius": 2 } } }, "enabled": false } } }"#,
    );
    let sprite = get::<Sprite>(&world, "p/gold/coin");
    assert_eq!((sprite.color, sprite.layer), (Color::parse("#ffcc00").unwrap(), 7));
    let collider = get::<Collider>(&world, "p/gold/coin");
    assert_eq!(collider.shape, Shape::Box { width: 5.0, height: 2.0 });
    assert_eq!(collider.surface, Surface { friction: 3.0, bounce: 4.0 });
    assert_eq!(get::<Collider>(&world, "p/plain/coin").shape, Shape::Circle { radius: 2.0 });
    assert_eq!(world.find("Lucky"), Some(by_id(&world, "p/gold/coin")));
    assert!(!world.is_active(by_id(&world, "p/plain/glow")));
}

#[test]
fn a_placement_adds_and_removes_components_and_adds_children() {
    let world = Project::new().play(
        r#"{ "id": "hat", "parent": "p/coin" },
        { "id": "p", "prefab": "coin.scene.json", "components": { "Transform": { "position": [4, 0, 0] } },
          "overrides": { "coin": { "Sprite": null }, "glow": { "Sprite": { "layer": 1 } } } }"#,
    );
    let (coin, hat) = (by_id(&world, "p/coin"), by_id(&world, "hat"));
    assert!(!world.has::<Sprite>(coin) && get::<Sprite>(&world, "p/glow").layer == 1);
    assert!(world.children(coin).eq([by_id(&world, "p/glow"), hat]));
    assert_eq!(world.pose(hat).unwrap().translation().to_array(), [4.0, 1.0, 0.0]);
}

#[test]
fn references_are_read_from_the_file_that_holds_them() {
    let world = Project::new().play(
        r#"{ "id": "coin" }, { "id": "a", "prefab": "coin.scene.json" }, { "id": "longer", "prefab": "coin.scene.json" },
        { "id": "c", "prefab": "coin.scene.json", "overrides": { "glow": { "Follow": { "target": "coin" } } } }"#,
    );
    for (follower, target) in [("a/glow", "a/coin"), ("longer/glow", "longer/coin"), ("c/glow", "coin")] {
        assert_eq!(get::<Follow>(&world, follower).target, by_id(&world, target));
    }
}

const DRESSED: &str = r#"
    { "id": "p", "prefab": "coin.scene.json", "overrides": { "glow": { "Transform": { "scale": [3, 3, 3] } } } },
    { "id": "hat", "parent": "p/glow" }"#;

#[test]
fn overrides_and_added_children_follow_an_entity_that_is_renamed_and_moved() {
    let moved = r#"{ "id": "glow", "name": "Halo" }, { "id": "coin", "parent": "glow" }"#;
    let world = Project::new().scene("coin.scene.json", moved).play(DRESSED);
    assert_eq!(world.find_path(None, "p/Halo/hat"), Some(by_id(&world, "hat")));
    assert_eq!(get::<Transform>(&world, "p/glow").scale.x, 3.0);
}

#[test]
fn those_whose_target_was_deleted_are_reported_and_not_dropped() {
    let mut project = Project::new();
    let findings = project.scene("coin.scene.json", r#"{ "id": "coin" }"#).check(DRESSED);
    assert_says(&findings[0], &["Broken main.scene.json:2:", "`coin.scene.json` has no entity `glow`"]);
    assert_says(&findings[1], &["Broken main.scene.json:3:", "entity `hat`", "no entity `glow`"]);
    let world = project.play(DRESSED);
    assert_eq!(world.parent(by_id(&world, "hat")), Some(by_id(&world, "p")));
}
