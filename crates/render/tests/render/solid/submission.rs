//! Culling, sorting, merging and levels of detail, judged by a frame's counts.

use wigeon_core::math::Rng;
use wigeon_render::{DrawOrder, KeyField, Sprite};

use super::*;
use crate::counting::allocations_in;
use crate::studio::{BLACK, WHITE};

/// The draws and binds of the pass with this name.
fn cost(studio: &Studio, name: &str) -> (u32, u32) {
    let pass = studio.renderer.passes().find(|pass| pass.name == name).unwrap();
    (pass.draw_calls, pass.state_changes)
}

/// `count` small things in view, of four meshes and five materials, each with its own tint.
fn crowd(studio: &mut Studio, count: usize) -> Vec<Entity> {
    let (mut rng, materials) =
        (Rng::new(3), [1, 2, 3, 4, 5].map(|n| studio.unlit([50 * n, 255, 255, 255], |_| {})));
    let meshes = [Primitive::Cube, Primitive::Diamond, Primitive::Pyramid, Primitive::Cross];
    let spawn = |index: usize| {
        let position = [(); 3].map(|()| rng.unit() * 2.0 - 1.0);
        let model = studio.model(meshes[index % 4], &materials[index % 5]);
        let color = Color::linear(1.0, rng.unit(), 1.0, 1.0);
        studio.world.spawn((posed(position, [0.0; 3], [0.2; 3]), Model { color, ..model }))
    };
    (0..count).map(spawn).collect()
}

#[test]
fn objects_that_share_a_mesh_and_a_material_are_one_draw_and_only_changes_are_bound() {
    let mut studio = null();
    crowd(&mut studio, 1000);
    let costs = [DrawOrder::MATERIAL_FIRST, DrawOrder::MESH_FIRST, DrawOrder::UNSORTED].map(|order| {
        studio.renderer.set_draw_order(order);
        assert_eq!(studio.draw().meshes, 1000);
        cost(&studio, "scene")
    });
    // Three groups and a pipeline, and then the materials.
    assert_eq!(costs, [(20, 4 + 5), (20, 4 + 20), (1000, 4 + 1000)]);
}

#[test]
fn a_shadow_map_draws_each_mesh_once_whatever_its_materials() {
    let mut studio = null();
    crowd(&mut studio, 400);
    studio.world.spawn((at([0.0, 0.0, 6.0]), Light::new(LightKind::Spot)));
    studio.draw();
    assert_eq!(cost(&studio, "shadows").0, 4);
}

#[test]
fn every_order_gives_the_same_picture() {
    in_the_dark(|studio| {
        crowd(studio, 300);
        let first = studio.shoot();
        for order in
            [DrawOrder::UNSORTED, DrawOrder::MESH_FIRST, DrawOrder::new(&[KeyField::Depth, KeyField::Mesh])]
        {
            studio.renderer.set_draw_order(order);
            assert!(studio.shoot() == first);
        }
    });
}

#[test]
fn what_is_outside_the_view_or_the_layers_or_disabled_is_not_drawn() {
    let mut studio = null();
    let cube = studio.put(at([0.0; 3]), Primitive::Cube, &Handle::default());
    let places = [
        ([2.4, 0.0, 0.0], 1),
        ([4.0, 0.0, 0.0], 0),
        ([0.0, -4.0, 0.0], 0),
        ([0.0, 0.0, 7.0], 0),
        ([0.0, 0.0, -1001.0], 0),
    ];
    for (position, meshes) in places {
        studio.place(cube, position);
        assert_eq!(studio.draw().meshes, meshes, "at {position:?}");
    }
    studio.edit(cube, |it: &mut Transform| *it = posed([9.0, 0.0, 0.0], [0.0; 3], [18.0, 1.0, 1.0]));
    assert_eq!(studio.draw().meshes, 1);
    studio.edit_camera(|it: &mut Camera| it.min_layer = 1);
    assert_eq!(studio.draw().meshes, 0);
    studio.edit(cube, |model: &mut Model| model.layer = 1);
    assert_eq!(studio.draw().meshes, 1);
    studio.world.set_enabled(cube, false);
    assert_eq!(studio.draw().meshes, 0);
}

#[test]
fn a_coarser_level_is_used_once_its_error_is_under_a_pixel() {
    let mut studio = null();
    let indices = square().indices.repeat(2);
    let source = studio.source(MeshBuilder {
        indices,
        lods: vec![(square().indices, 0.1), (vec![0, 1, 2], 0.4)],
        ..square()
    });
    let entity = studio.world.spawn((at([0.0; 3]), Model::new(source)));
    // The view is 77 pixels to the metre at one metre.
    let triangles = [(5.0, 1.0), (20.0, 1.0), (80.0, 1.0), (80.0, 16.0)].map(|(distance, scale)| {
        studio
            .edit(entity, |it: &mut Transform| *it = posed([0.0, 0.0, 5.0 - distance], [0.0; 3], [scale; 3]));
        studio.draw().triangles - 1
    });
    assert_eq!(triangles, [4, 2, 1, 4]);
}

#[test]
fn a_still_world_sends_only_its_list_and_a_moving_one_a_sphere_for_each_object() {
    let mut studio = null();
    let model = studio.model(Primitive::Cube, &Handle::default());
    for degrees in [0.0, 30.0].repeat(1024) {
        studio.world.spawn((posed([0.0; 3], [degrees; 3], [1.0; 3]), model.clone()));
    }
    studio.draw();
    let still = studio.draw().buffer_upload_bytes;
    assert!(still <= 2048 * 4 + 1024, "{still}");
    studio
        .world
        .query::<(&mut Transform, &Model)>()
        .for_each(|(mut transform, _)| transform.position.x += 0.1);
    assert_eq!(studio.draw().buffer_upload_bytes - still, 2048 * 16);
}

/// wgpu allocates as it records and submits a frame, so the count is never zero.
#[test]
fn a_steady_frame_allocates_no_more_for_a_large_crowd_than_for_a_small_one() {
    let [small, large] = [300, 3000].map(|count| {
        let mut studio = null();
        crowd(&mut studio, count);
        studio.world.spawn((at([0.0; 3]), Light::new(LightKind::Directional)));
        studio.world.spawn((at([0.0, 0.0, 6.0]), Light::new(LightKind::Spot)));
        let frame = |_| {
            allocations_in(|| {
                let moving = studio.world.query::<(&mut Transform, &Model)>();
                moving.for_each(|(mut transform, _)| transform.position.x += 1e-6);
                studio.draw();
            })
        };
        (0..8).map(frame).min().unwrap()
    });
    assert!(large <= small + 2, "{small} and {large}");
}

#[test]
fn models_are_drawn_between_two_steps() {
    in_the_dark(|studio| {
        let white = studio.unlit(WHITE, |_| {});
        let cube = studio.put(at([-3.0, 0.0, 0.0]), Primitive::Cube, &white);
        studio.world.begin_step();
        studio.place(cube, [3.0, 0.0, 0.0]);
        let seen = [0.0, 0.5, 1.0].map(|blend| {
            studio.blend = blend;
            middle(&studio.shoot())
        });
        assert_eq!(seen, [BLACK, WHITE, BLACK]);
    });
}

#[test]
fn after_random_changes_the_picture_is_that_of_a_new_renderer() {
    in_the_dark(|studio| {
        let (mut rng, mut entities) = (Rng::new(11), crowd(studio, 60));
        for round in 0..300 {
            let [entity, other] = [(); 2].map(|()| entities[(rng.unit() * entities.len() as f32) as usize]);
            let (model, position) =
                (studio.world.get::<Model>(other).unwrap().clone(), [(); 3].map(|()| rng.unit() * 3.0 - 1.5));
            match (rng.unit() * 5.0) as u32 {
                0 => entities.push(studio.world.spawn((at(position), model))),
                1 => entities.retain(|&it| it != entity || !studio.world.despawn(it)),
                2 => studio.world.insert(entity, model).unwrap(),
                3 => studio.edit(entity, |it: &mut Transform| *it = at(position)),
                _ => studio.edit(entity, |it: &mut Transform| {
                    *it = posed(position, [40.0; 3], position.map(|it| it / 2.0))
                }),
            }
            if round % 20 == 0 {
                studio.draw();
            }
        }
        let followed = studio.shoot();
        studio.restart_renderer();
        assert!(studio.shoot() == followed);
    });
}

#[test]
fn a_flat_world_has_one_pass_and_loads_no_3d_shader() {
    let mut studio = Studio::null();
    studio.spawn(0.0, 0.0, Sprite::default());
    let loaded = studio.assets.loaded_count();
    assert_eq!((studio.draw().draw_calls, studio.assets.loaded_count()), (1, loaded));
    assert_eq!(
        studio.renderer.passes().map(|pass| &*pass.name).collect::<Vec<_>>(),
        ["follow", "screen", "submit"]
    );
}

#[test]
fn wild_numbers_draw_nothing_worse_than_a_wrong_picture() {
    let mut studio = null();
    let cube = studio.put(at([0.0; 3]), Primitive::Cube, &Handle::default());
    studio.put(at([0.0; 3]), Primitive::Cube, &Handle::default());
    let kinds = [LightKind::Directional, LightKind::Point, LightKind::Spot];
    let lights = kinds.map(|kind| studio.world.spawn((at([0.0; 3]), Light::new(kind))));
    for wild in [0.0, -1.0, 1e-30, 1e30, f32::INFINITY, f32::NAN] {
        studio.edit(cube, |it: &mut Transform| it.scale = Vec3::splat(wild));
        for light in lights {
            studio.edit(light, |it: &mut Light| (it.range, it.angle, it.softness) = (wild, wild, wild));
        }
        studio.edit_camera(|it: &mut Environment| {
            (it.shadow_distance, it.shadow_size) = (wild, wild as u32 % 200)
        });
        assert!(studio.draw().meshes >= 1);
    }
    studio.resize([1, 1]);
    studio.edit_camera(|it: &mut PostProcess| *it = PostProcess::default());
    assert!(studio.draw().meshes >= 1);
}
