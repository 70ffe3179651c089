//! What holds for any sequence of edits.

use wigeon_core::data::{Value, to_json};
use wigeon_core::math::Rng;
use wigeon_core::reflect::{NoLinks, from_value, to_value};
use wigeon_scene::{Document, Edit, Entry, History, Library, Severity};

use crate::support::{COIN, Project, document, json, set};

/// A project, and a scene of it with nested prefabs and unknown data, as somebody typed it.
pub(crate) fn start() -> (Project, Document) {
    let mut project = Project::new();
    let purse = r#"{ "id": "gold", "prefab": "coin.scene.json", "overrides": { "coin": { "Sprite": { "layer": 1 } } } },
        { "id": "tag", "parent": "gold/glow" }"#;
    project.scene("purse.scene.json", purse);
    let scene = document(&format!(
        r#"{COIN}, /* nested */ {{ "id": "p", "prefab": "purse.scene.json" }}, {{ "id": "hat", "parent": "p/gold/coin" }},
        {{ "id": "odd", "locked": true, "components": {{ "Hover": {{ "height": 1.50 }}, "Sprite": {{ "glitter": 1 }} }} }}"#
    ));
    (project, scene)
}

/// An edit that is often, but not always, possible.
pub(crate) fn random_edit(scene: &Document, library: &mut Library, rng: &mut Rng) -> Edit {
    let inner = scene.entries().flat_map(|entry| scene.expand(&entry.id, library).unwrap_or_default());
    let all: Vec<_> = scene.entries().cloned().chain(inner).map(|entry| entry.id).collect();
    let [entity, other] = [(); 2].map(|()| rng.pick(&all).cloned().unwrap_or_default());
    let (parent, seed) = (Some(other.clone()).filter(|_| rng.chance(0.7)), rng.next_u64());
    let component = rng.pick(&["Sprite", "Collider", "Follow", "Hover"]).unwrap().to_string();
    let number = (1 + rng.below(4)).to_string();
    let fields =
        ["Transform.position.x", "Transform.rotation.z", "Transform.scale.y", "Sprite.layer", "Hover.height"];
    match rng.below(18) {
        0..=2 => set(&entity, rng.pick(&fields).unwrap(), &number),
        3 => set(
            &entity,
            "Collider.shape",
            rng.pick(&[r#"{ "circle": {} }"#, r#"{ "box": { "width": 3 } }"#]).unwrap(),
        ),
        4 => set(&entity, "Follow.target", &format!("{other:?}")),
        5 => Edit::ResetField { entity, field: component.parse().unwrap() },
        6 => Edit::AddComponent { entity, component, value: Value::Null },
        7 => Edit::RemoveComponent { entity, component },
        8 => Edit::Group(vec![
            Edit::Rename { entity: entity.clone(), name: number },
            Edit::SetEnabled { entity, enabled: rng.chance(0.5) },
        ]),
        9 => {
            let prefab = rng.chance(0.3).then(|| "purse.scene.json".into());
            Edit::Create {
                entry: Entry { parent, prefab, ..Entry::new(scene.fresh_id("new", seed)) },
                before: None,
            }
        }
        10 => Edit::Delete { entity },
        11 => Edit::Duplicate { entities: vec![entity, other], seed },
        12 | 13 => Edit::Reparent { entity, parent, before: None, keep_local: rng.chance(0.5) },
        14 => Edit::Reorder { entity, before: parent },
        15 => Edit::Paste { text: scene.copy(&[&entity], library).unwrap_or_default(), parent, seed },
        16 => Edit::Revert { entity },
        _ => Edit::Unpack { entity },
    }
}

fn through_json(edit: &Edit) -> Edit {
    from_value(&json(&to_json(&to_value(edit, &NoLinks))), &NoLinks).unwrap()
}

#[test]
fn any_edits_undone_through_json_save_the_original_bytes() {
    let ((project, original), mut applied) = (start(), 0);
    let mut library = project.library();
    for seed in 0..60 {
        let (mut scene, mut rng, mut inverses) = (original.clone(), Rng::new(seed), Vec::new());
        for _ in 0..30 {
            let (edit, before) = (random_edit(&scene, &mut library, &mut rng), scene.to_text());
            assert_eq!(through_json(&edit), edit);
            match edit.clone().apply(&mut scene, &mut library) {
                Ok(done) => inverses.push((through_json(&done.inverse), before)),
                Err(_) => assert_eq!(scene.to_text(), before, "{edit:?}"),
            }
        }
        let text = scene.to_text();
        assert_eq!(Document::parse("", text.as_bytes()).unwrap().to_text(), text, "seed {seed}");
        let findings = library.check("", text.as_bytes());
        assert!(
            findings.iter().all(|finding| finding.severity != Severity::Fatal),
            "seed {seed}: {findings:?}"
        );
        applied += inverses.len();
        for (inverse, before) in inverses.into_iter().rev() {
            inverse.apply(&mut scene, &mut library).unwrap();
            assert_eq!(scene.to_text(), before, "seed {seed}");
        }
        assert_eq!(scene.to_bytes(), original.to_bytes());
    }
    assert!(applied > 900, "only {applied} edits were possible");
}

#[test]
fn undo_and_redo_in_any_order_give_the_earlier_texts() {
    let (project, scene) = start();
    let (mut library, mut rng) = (project.library(), Rng::new(7));
    let (mut texts, mut history) = (vec![scene.to_text()], History::new(scene));
    for _ in 0..500 {
        match rng.below(5) {
            0 | 1 => _ = history.undo(),
            2 => _ = history.redo(),
            _ => {
                let steps = history.done().count();
                history.begin_gesture("Gesture");
                for _ in 0..3 {
                    _ = history.apply(
                        "",
                        random_edit(history.document(), &mut library, &mut rng),
                        &mut library,
                    );
                }
                history.end_gesture();
                if history.done().count() > steps {
                    texts.splice(steps + 1.., [history.document().to_text()]);
                }
            }
        }
        assert_eq!(history.document().to_text(), texts[history.done().count()]);
    }
}

#[test]
fn unpacking_never_changes_what_a_scene_plays_as() {
    let (mut project, original) = start();
    let mut library = project.library();
    for seed in 100..125 {
        let (mut scene, mut rng) = (original.clone(), Rng::new(seed));
        for _ in 0..25 {
            _ = random_edit(&scene, &mut library, &mut rng).apply(&mut scene, &mut library);
        }
        let before = project.outcome(&scene);
        let placements = scene.entries().filter(|entry| entry.prefab.is_some());
        let unpack_all =
            Edit::Group(placements.map(|entry| Edit::Unpack { entity: entry.id.clone() }).collect());
        unpack_all.apply(&mut scene, &mut library).unwrap();
        assert_eq!(project.outcome(&scene), before, "seed {seed}");
    }
}
