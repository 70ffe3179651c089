//! Skins, morph targets, and parts that move by themselves.

use wigeon_anim::{Animation, Animator};
use wigeon_core::math::{Aabb, Affine};
use wigeon_model::{
    Binding, ClipBuilder, Influence, Keys, LocalPose, Morph, MorphTarget, NO_PARENT, Node, Part, Skeleton,
};

use super::*;
use crate::studio::{BLACK, WHITE};

/// A square on the nodes `base` and `tip`. In a second, the clip `Reach` takes `tip` 20 m right and grows the morph.
fn rigged(studio: &mut Studio, builder: MeshBuilder, binding: u32, skinned: bool) -> Entity {
    let nodes =
        ["base", "tip"].map(|name| Node { name: name.into(), parent: NO_PARENT, rest: LocalPose::IDENTITY });
    let bounds = Some(Aabb::from_center_size(Vec3::ZERO, Vec3::ONE));
    let bindings = [0, 1].map(|node| Binding { node, inverse_bind: Affine::IDENTITY, bounds });
    let morphs = ["other", "grow"].map(|name| Morph { name: name.into(), node: 0, weight: 0.0 });
    let skeleton = Skeleton::new(nodes.into(), bindings.into(), morphs.into()).unwrap();
    let mut clip = ClipBuilder::new();
    clip.translation("tip", Keys::Linear(&[0.0, 1.0, 2.0], &[Vec3::ZERO, Vec3::X * 20.0, Vec3::ZERO]))
        .unwrap();
    clip.weight("base", "grow", Keys::Linear(&[0.0, 1.0, 2.0], &[0.0, 1.0, 0.0])).unwrap();

    let (mesh, material) = (studio.assets.add(builder.build().unwrap()), studio.unlit(WHITE, |_| {}));
    let mut model =
        ModelAsset::new(skeleton, vec![Part { mesh, material, binding, skinned, first_morph: 0 }]);
    model.clips.push(("Reach".into(), studio.assets.add(clip.finish())));
    // Something else comes first in the shared buffers.
    studio.put(at([0.0, 0.0, 50.0]), Primitive::Cube, &Handle::default());
    studio.world.spawn((at([0.0; 3]), Model::new(studio.assets.add(model))))
}

fn reach(studio: &mut Studio, entity: Entity) {
    studio.world.insert(entity, Animator { time: 1.0, ..Animator::new("Reach") }).unwrap();
    Animation::default().settle(&mut studio.world, &studio.assets);
}

fn skin(joints: [u16; 4]) -> MeshBuilder {
    MeshBuilder { influences: joints.map(Influence::rigid).into(), ..square() }
}

#[test]
fn a_skin_is_drawn_where_only_its_moved_part_is_in_view_and_rests_without_an_animator() {
    in_the_dark(|studio| {
        let entity = rigged(studio, skin([0, 1, 1, 0]), 0, true);
        studio.place(entity, [-20.0, 0.0, 0.0]);
        assert_eq!(studio.draw().meshes, 0);
        reach(studio, entity);
        let picture = studio.shoot();
        assert_eq!([-1.5, 0.3, 0.7].map(|x| studio.seen(&picture, [x, 0.0, 0.0])), [WHITE, WHITE, BLACK]);
        studio.world.remove::<Animator>(entity);
        assert_eq!(studio.draw().meshes, 0);
    });
}

#[test]
fn a_rigid_part_follows_its_node_under_its_entity() {
    in_the_dark(|studio| {
        let entity = rigged(studio, square(), 1, false);
        reach(studio, entity);
        studio.edit(entity, |it: &mut Transform| *it = posed([0.0, -9.0, 0.0], [0.0, 0.0, 90.0], [0.5; 3]));
        let picture = studio.shoot();
        assert_eq!([0.6, 1.0, 1.4].map(|y| studio.seen(&picture, [0.0, y, 0.0])), [BLACK, WHITE, BLACK]);
        studio.edit(entity, |it: &mut Transform| *it = at([-21.0, 0.0, 0.0]));
        let picture = studio.shoot();
        assert_eq!([-1.0, 0.0].map(|x| studio.seen(&picture, [x, 0.0, 0.0])), [WHITE, BLACK]);
    });
}

#[test]
fn a_mesh_whose_joints_the_model_lacks_is_drawn_in_its_rest_shape() {
    in_the_dark(|studio| {
        let material = studio.unlit(WHITE, |_| {});
        let source = studio.source(skin([0, 1, 2, 3]));
        studio.world.spawn((at([0.0, 1.2, 0.0]), Model { material, ..Model::new(source) }));
        rigged(studio, skin([0, 9, 9, 0]), 0, true);
        let picture = studio.shoot();
        for y in [0.0, 1.2] {
            assert_eq!([0.4, 0.6].map(|x| studio.seen(&picture, [x, y, 0.0])), [WHITE, BLACK]);
        }
    });
}

#[test]
fn morph_targets_follow_a_clip_unless_the_model_sets_their_weight() {
    in_the_dark(|studio| {
        let by = |offset: Vec3| MorphTarget {
            positions: vec![Vec3::ZERO, offset, offset, Vec3::ZERO],
            normals: Vec::new(),
        };
        let entity =
            rigged(studio, MeshBuilder { morphs: vec![by(Vec3::Y), by(Vec3::X)], ..square() }, 0, false);
        let filled = |studio: &mut Studio| {
            let picture = studio.shoot();
            [0.3, 0.8, 1.3].map(|x| studio.seen(&picture, [x, 0.0, 0.0]) == WHITE)
        };
        assert_eq!(filled(studio), [true, false, false]);
        reach(studio, entity);
        assert_eq!(filled(studio), [true, true, true]);
        studio.edit(entity, |model: &mut Model| _ = model.morphs.insert("grow".into(), 0.5));
        assert_eq!(filled(studio), [true, true, false]);
    });
}

#[test]
fn a_mesh_that_is_replaced_shows_at_once_however_much_larger() {
    in_the_dark(|studio| {
        let entity = rigged(studio, square(), 0, false);
        let picture = studio.shoot();
        assert_eq!(studio.seen(&picture, [1.0, 0.0, 0.0]), BLACK);
        let mut larger = square();
        larger.positions.iter_mut().for_each(|position| *position *= 3.0);
        larger.positions.resize(40_000, Vec3::ZERO);
        larger.uvs.clear();
        let model = studio.assets.get(&studio.world.get::<Model>(entity).unwrap().source).unwrap();
        studio.assets.replace(&model.parts[0].mesh, larger.build().unwrap());
        let picture = studio.shoot();
        assert_eq!(studio.seen(&picture, [1.0, 0.0, 0.0]), WHITE);
    });
}
