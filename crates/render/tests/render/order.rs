use wigeon_core::Entity;
use wigeon_core::math::{Affine, Rng, Vec2, Vec3};
use wigeon_render::{Circle, Sprite, Text};

use crate::studio::*;

fn cover(rgba: Rgba, layer: i16) -> Sprite {
    Sprite { layer, ..Sprite::plain(Vec2::splat(100.0), color(rgba)) }
}

fn top(studio: &mut Studio) -> Rgba {
    studio.shoot().pixel(0, 0)
}

#[test]
fn layer_comes_before_depth_and_depth_before_age() {
    on_both([4, 4], |studio| {
        let (red, green) = (studio.spawn(0.0, 0.0, cover(RED, -1)), studio.spawn(0.0, 0.0, cover(GREEN, -1)));
        assert_eq!(top(studio), GREEN);
        studio.place(green, [0.0, 0.0, -0.0]);
        assert_eq!(top(studio), GREEN);
        studio.place(green, [0.0, 0.0, -0.001]);
        assert_eq!(top(studio), RED);
        studio.place(red, [0.0, 0.0, 900.0]);
        studio.edit(green, |sprite: &mut Sprite| sprite.layer = 0);
        assert_eq!(top(studio), GREEN);
    });
}

#[test]
fn adding_components_and_despawning_others_never_changes_which_is_on_top() {
    on_both([4, 4], |studio| {
        let first = studio.spawn(0.0, 0.0, cover(BLUE, 0));
        let (red, green) = (studio.spawn(0.0, 0.0, cover(RED, 0)), studio.spawn(0.0, 0.0, cover(GREEN, 0)));
        assert_eq!(top(studio), GREEN);
        studio.world.insert(red, Circle { radius: 50.0, ..Default::default() }).unwrap();
        studio.world.despawn(first);
        assert_eq!(top(studio), GREEN);
        studio.spawn(0.0, 0.0, cover(YELLOW, 0));
        assert_eq!(top(studio), YELLOW, "the youngest is on top, even in a reused slot");
        studio.world.remove::<Sprite>(green);
        studio.draw();
        studio.world.insert(green, cover(GREEN, 0)).unwrap();
        assert_eq!(top(studio), YELLOW);
    });
}

#[test]
fn an_entity_may_have_several_looks_and_lose_any_of_them() {
    on_both([4, 4], |studio| {
        let entity = studio.spawn(0.0, 0.0, cover(RED, 0));
        studio
            .world
            .insert(entity, Circle { radius: 50.0, color: color(GREEN), ..Default::default() })
            .unwrap();
        assert_eq!(top(studio), RED);
        studio.place(entity, [200.0, 0.0, 0.0]);
        assert_eq!(top(studio), BLACK);
        studio.world.remove::<Sprite>(entity);
        studio.place(entity, [0.0; 3]);
        assert_eq!(top(studio), GREEN);
    });
}

#[test]
fn text_can_lie_between_two_sprites_in_one_draw() {
    on_both([128, 64], |studio| {
        studio.spawn(50.0, 0.0, cover(GREEN, 3));
        studio.spawn(0.0, 0.0, Text { layer: 2, ..Text::new("HHHH", 40.0) });
        studio.spawn(-14.0, 0.0, cover(RED, 1));
        assert_eq!(studio.draw().draw_calls, 1);
        let picture = studio.read();
        assert!(count(&picture, WHITE) > 200);
        assert_eq!(count(&picture, GREEN), 64 * 64);
    });
}

#[test]
fn calls_sort_with_entities_and_the_screen_lies_over_the_world() {
    on_both([4, 4], |studio| {
        let everywhere = rect(-50.0, -50.0, 100.0, 100.0);
        studio.spawn(0.0, 0.0, cover(RED, 5));
        studio.canvas.world().layer(4).rect(everywhere, color(BLUE));
        assert_eq!(top(studio), RED);
        studio
            .canvas
            .world()
            .layer(5)
            .transformed(Affine::from_translation(Vec3::NEG_Z))
            .rect(everywhere, color(BLUE));
        assert_eq!(top(studio), RED);
        studio.canvas.world().layer(5).rect(everywhere, color(BLUE)).rect(everywhere, color(GREEN));
        assert_eq!(top(studio), GREEN);
        studio.canvas.screen().layer(-9).rect(everywhere, color(YELLOW));
        assert_eq!(top(studio), YELLOW);
    });
}

/// Each sprite covers one pixel, so the picture says which of a pile is on top.
#[test]
fn after_random_edits_the_kept_order_equals_a_fresh_sort() {
    struct Model {
        entity: Entity,
        pixel: usize,
        rank: (i16, f32, u32),
        rgba: Rgba,
    }
    on_both([16, 16], |studio| {
        let (mut rng, mut models, mut age) = (Rng::new(7), Vec::<Model>::new(), 0);
        for edits in [3000, 1, 40, 2, 2500, 700, 5, 0, 3, 1500] {
            for _ in 0..edits {
                let (index, action) =
                    (rng.below(models.len().max(1)), if models.len() < 1000 { 0 } else { rng.below(4) });
                if action == 1 {
                    assert!(studio.world.despawn(models.swap_remove(index).entity));
                    continue;
                }
                if action == 0 {
                    age += 1;
                    let rgba = [
                        [0, 90, 160, 255][rng.below(4)],
                        100 + rng.below(150) as u8,
                        100 + rng.below(150) as u8,
                        255,
                    ];
                    let entity = studio.spawn(0.0, 0.0, Sprite::plain(Vec2::ONE, color(rgba)));
                    models.push(Model { entity, pixel: 0, rank: (0, 0.0, age), rgba });
                }
                let index = if action == 0 { models.len() - 1 } else { index };
                let model = &mut models[index];
                if action != 2 {
                    model.rank.0 = [-300, 0, 0, 300][rng.below(4)];
                    studio.edit(model.entity, |sprite: &mut Sprite| sprite.layer = model.rank.0);
                }
                if action != 3 {
                    (model.pixel, model.rank.1) = (rng.below(256), rng.range(-9.0..1.0).min(0.0));
                    studio.place(
                        model.entity,
                        [(model.pixel % 16) as f32 - 7.5, 7.5 - (model.pixel / 16) as f32, model.rank.1],
                    );
                }
            }
            let mut expected = [BLACK; 256];
            models.sort_by(|a, b| a.rank.partial_cmp(&b.rank).unwrap());
            models.iter().for_each(|model| expected[model.pixel] = model.rgba);
            assert!(
                pixels(&studio.shoot()).zip(expected).all(|(a, b)| is_near(a, b, 1)),
                "after {edits} edits"
            );
        }
    });
}
