use wigeon_assets::kinds::Shader;
use wigeon_core::Color;
use wigeon_core::math::Vec2;
use wigeon_render::{Sprite, Text};
use wigeon_scene::World;
use wigeon_text::{FieldSettings, Font};

use crate::studio::*;

const SHADER: &str = include_str!("../../../shaders/engine/sprite.wgsl");

#[test]
fn a_texture_replaced_by_one_of_another_size_changes_every_sprite_and_call_that_shows_it() {
    on_both([16, 8], |studio| {
        studio.save("duck.png", texture(4, 4, |_, _| RED).encode());
        let duck = studio.assets.load("duck.png").unwrap();
        studio.canvas.screen().texture(&duck, rect(0.0, 0.0, 8.0, 8.0));
        studio.spawn(4.0, 0.0, Sprite { size: Vec2::splat(8.0), ..Sprite::new(duck.clone()) });
        assert_eq!(count(&studio.shoot(), RED), 128);
        for (width, rgba) in [(90, GREEN), (700, BLUE), (800, YELLOW), (3, RED)] {
            studio.save("duck.png", texture(width, 20, |_, _| rgba).encode());
            assert_eq!(count(&studio.shoot(), rgba), 128);
        }

        studio.renderer.set_upload_budget(1000);
        studio.save("duck.png", texture(700, 20, |_, _| GREEN).encode());
        studio.draw();
        assert_eq!(count(&studio.read(), RED), 128, "the old one stays until the new one is whole");
        studio.assets.unload(&duck);
        assert_eq!(count(&studio.shoot(), [255, 0, 255, 255]), 64);
    });
}

#[test]
fn a_game_can_replace_the_default_font_while_running() {
    on_both([128, 64], |studio| {
        studio.spawn(-32.0, 0.0, Text::new("H", 50.0));
        studio.canvas.screen().text(Vec2::new(96.0, 32.0), "H", 50.0, Color::WHITE);
        let regular = ink(&studio.shoot());
        let bold =
            Font::new(notosans::BOLD_TTF.to_vec(), FieldSettings { resolution: 32, range: 0.1 }).unwrap();
        studio.save("engine/font.ttf", bold.encode(&[]));
        assert!(ink(&studio.shoot()) > regular * 1.4);
    });
}

#[test]
fn a_changed_shader_swaps_in_and_a_broken_one_keeps_the_last_good_pipeline() {
    on_both([4, 4], |studio| {
        studio.spawn(0.0, 0.0, Sprite::plain(Vec2::splat(4.0), color(RED)));
        let swapped = SHADER.replace("return in.color * paged", "return in.color.bgra * paged");
        studio.save("engine/sprite.wgsl", Shader::from_wgsl(swapped).encode());
        assert_eq!(count(&studio.shoot(), BLUE), 16);

        let mistakes = [format!("\n\nfn broken( {{{SHADER}"), SHADER.replace("mixed_fragment", "renamed")];
        for (index, mistake) in mistakes.into_iter().enumerate() {
            studio.save("engine/sprite.wgsl", Shader::from_wgsl(mistake).encode());
            for _ in 0..3 {
                assert_eq!(count(&studio.shoot(), BLUE), 16);
                assert_eq!(studio.renderer.errors().len(), index + 1);
            }
        }
        let [syntax, entry_point] = [0, 1].map(|index| studio.renderer.errors()[index].to_string());
        assert!(syntax.starts_with("engine/sprite.wgsl:3:12: expected"), "{syntax}");
        assert!(entry_point.contains("mixed_fragment"), "{entry_point}");

        studio.restart_renderer();
        assert_eq!(count(&studio.shoot(), RED), 16, "broken from the start, the engine's own is used");
        assert_eq!(studio.renderer.errors().len(), 1);
    });
}

#[test]
fn a_renderer_that_is_shown_another_world_forgets_the_first() {
    on_both([10, 10], |studio| {
        studio.spawn(3.0, 0.0, Sprite::plain(Vec2::splat(2.0), color(RED)));
        studio.spawn(0.0, 0.0, Text::new("M", 8.0));
        studio.draw();
        studio.world = World::new();
        for y in [-3.0, 3.0] {
            studio.spawn(0.0, y, Sprite::plain(Vec2::splat(2.0), color(GREEN)));
        }
        let picture = studio.shoot();
        assert_eq!((count(&picture, GREEN), count(&picture, picture.pixel(0, 0))), (8, 92));
    });
}
