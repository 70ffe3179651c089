//! The preview follows edits one by one, so it is held against what the document says after each.

use egui::{Key, Modifiers};
use wigeon::anim::CameraFollow;
use wigeon::math::Rng;
use wigeon::render::Sprite;
use wigeon::scene::{Edit, Entry, Transform};

use crate::support::{Rig, scene};

fn rig() -> Rig {
    let nest = scene(
        r#"{ "id": "twig", "components": { "Sprite": {} } }, { "id": "egg", "parent": "twig", "components": { "CameraFollow": { "target": "twig" } } }, { "id": "moss" }"#,
    );
    let main = scene(
        r#"{ "id": "a", "prefab": "nest.scene.json" }, { "id": "b", "components": { "CameraFollow": { "target": "c" } } }, { "id": "c", "parent": "a/egg" }"#,
    );
    Rig::with_files(&[("main.scene.json", main.as_bytes()), ("nest.scene.json", nest.as_bytes())])
}

/// One line for each entity, in the tree's order.
fn described(rig: &Rig) -> Vec<String> {
    let (workspace, world) = (rig.workspace(), rig.workspace().world());
    let line = |entity| {
        let (id, parent) =
            (workspace.id_of(entity)?, world.parent(entity).and_then(|it| workspace.id_of(it)));
        let target = world.get::<CameraFollow>(entity).map(|it| workspace.id_of(it.target));
        let (place, layer) =
            (world.get::<Transform>(entity)?.position, world.get::<Sprite>(entity).map(|it| it.layer));
        Some(format!(
            "{id} {:?} {parent:?} {target:?} {place} {layer:?} {}",
            world.name(entity),
            world.is_active(entity)
        ))
    };
    world.depth_first().filter_map(line).collect()
}

fn random_edit(rig: &Rig, rng: &mut Rng) -> Edit {
    let workspace = rig.workspace();
    let ids: Vec<_> = workspace.world().depth_first().filter_map(|it| workspace.id_of(it)).collect();
    let [entity, other] = [(); 2].map(|()| ids.get(rng.below(ids.len().max(1))).cloned().unwrap_or_default());
    let (seed, maybe) = (rng.below(1 << 30) as u64, Some(other.clone()).filter(|_| rng.below(4) > 0));
    let id = workspace.scene().document().fresh_id("new", seed);
    let set =
        |path: &str, value| Edit::SetField { entity: entity.clone(), field: path.parse().unwrap(), value };
    match rng.below(14) {
        0 => Edit::Create { entry: Entry { parent: maybe, ..Entry::new(id) }, before: None },
        1 => Edit::Create {
            entry: Entry { parent: maybe, prefab: Some("nest.scene.json".into()), ..Entry::new(id) },
            before: None,
        },
        2 => Edit::Delete { entity },
        3 => Edit::Duplicate { entities: vec![entity], seed },
        4 | 5 => Edit::Reparent { entity, parent: maybe, before: None, keep_local: false },
        6 => Edit::Reorder { entity, before: maybe },
        7 => Edit::Unpack { entity },
        8 => Edit::SetEnabled { entity, enabled: seed % 2 == 0 },
        9 => Edit::AddComponent { entity, component: "CameraFollow".into(), value: Default::default() },
        10 => Edit::RemoveComponent { entity, component: "Sprite".into() },
        11 => set("CameraFollow.target", other.into()),
        12 => set("Transform.position.x", rng.below(9).into()),
        _ => Edit::Revert { entity },
    }
}

#[test]
fn after_random_edits_the_preview_equals_one_that_is_built_afresh_and_so_does_a_recovered_scene() {
    for seed in 0..4 {
        let (mut rig, mut rng) = (rig(), Rng::new(seed));
        let mut states = vec![(rig.text(), described(&rig))];
        for _ in 0..50 {
            for _ in 0..=rng.below(3) {
                let edit = random_edit(&rig, &mut rng);
                rig.workspace_mut().edit("Random", edit);
            }
            rig.ui.step();
            let state = (rig.text(), described(&rig));
            states.extend((states.last().unwrap().0 != state.0).then_some(state));
        }
        for _ in 0..10 {
            rig.ui.key_press_modifiers(Modifiers::COMMAND, Key::Z);
            rig.ui.step();
            let text = rig.text();
            assert_eq!(states.iter().rfind(|it| it.0 == text).unwrap().1, described(&rig), "seed {seed}");
        }
        let followed = (rig.text(), described(&rig));

        let mut rig = rig.reopen();
        rig.click("Recover");
        assert_eq!((rig.text(), described(&rig)), followed, "seed {seed}");
        rig.press(Modifiers::COMMAND, Key::S);
        let rig = rig.reopen();
        assert_eq!((rig.text(), described(&rig)), followed, "seed {seed}");
    }
}

#[test]
fn a_reference_finds_its_entity_again_when_a_deletion_is_undone() {
    let mut rig = rig();
    let (before, b) = (described(&rig), rig.entity("b"));
    rig.workspace_mut().edit("Delete", Edit::Delete { entity: "a".into() });
    assert_eq!(described(&rig).len(), 1);
    rig.undo();
    assert_eq!((described(&rig), rig.entity("b")), (before, b));
}
