use wigeon_core::Color;
use wigeon_core::math::Vec2;
use wigeon_render::{Align, Text};
use wigeon_text::{FieldSettings, Font, Locale};

use crate::made_font;
use crate::studio::*;

fn is_lit(pixel: Rgba) -> bool {
    linear(pixel[0]) > 0.5
}

#[test]
fn text_is_centred_on_its_entity_and_as_large_as_it_measures() {
    on_both([256, 128], |studio| {
        let text = Text::new("HOH", 60.0);
        let size = text.measure(&studio.assets, &Locale::new(&Default::default(), &studio.assets));
        let entity = studio.spawn(0.0, 0.0, text);
        let [left, top, right, bottom] = extent(&studio.shoot(), is_lit).map(|edge| edge as f32);
        assert_near((left + right) / 2.0, 128.0, 1.0);
        assert_near((top + bottom) / 2.0, 64.0, 3.0);
        assert_near(bottom - top, 0.73 * 60.0, 2.0);
        assert_near(right - left, size.x - 12.0, 2.0);

        studio.edit(entity, |text: &mut Text| text.pivot = Vec2::new(0.0, 1.0));
        let moved = extent(&studio.shoot(), is_lit).map(|edge| edge as f32);
        assert_near(moved[0] - left, size.x / 2.0, 1.0);
        assert_near(moved[1] - top, size.y / 2.0, 1.0);
    });
}

/// The outer corner of an L is a right angle, so each pixel near it must be covered by the product
/// of how much its row and its column are covered further along.
#[test]
fn corners_are_sharp_from_12_to_400_pixels() {
    on_both([256, 320], |studio| {
        let entity = studio.spawn(0.0, 0.0, Text::default());
        for size in [12.0, 24.0, 60.0, 150.0, 400.0] {
            studio.edit(entity, |text| *text = Text::new("L", size));
            let picture = studio.shoot();
            let [left, _, _, bottom] = extent(&picture, is_lit);
            let along = (size / 4.0) as u32;
            let covered = |x, y| linear(picture.pixel(x, y)[0]);
            let reach = (size / 30.0).max(1.0) as u32;
            for (x, y) in
                (left - 1..left + reach).flat_map(|x| (bottom - reach..=bottom).map(move |y| (x, y)))
            {
                let (column, row) = (covered(x, bottom - along), covered(left + along, y));
                let expected = column * row - 0.12..=column.min(row) + 0.25;
                assert!(
                    expected.contains(&covered(x, y)),
                    "{size} px: {} is not in {expected:?}",
                    covered(x, y)
                );
            }
            let soft = (0..256).filter(|&x| (0.03..0.97).contains(&covered(x, bottom - along))).count();
            assert!(soft <= 3, "{size} px: the stem's two edges are blurred over {soft} pixels");
        }
    });
}

#[test]
fn lines_break_wrap_and_align() {
    on_both([200, 120], |studio| {
        let entity = studio.spawn(0.0, 0.0, Text::default());
        for (align, expected) in [(Align::Left, 24), (Align::Center, 100), (Align::Right, 176)] {
            let text = Text { align, wrap_width: Some(160.0), ..Text::new("I\nwide words wrap here", 24.0) };
            studio.edit(entity, |old| *old = text);
            let picture = studio.shoot();
            let [_, top, _, bottom] = extent(&picture, is_lit);
            assert!(bottom - top > 80, "three lines");
            let stem = (0..200).find(|&x| is_lit(picture.pixel(x, top + 8))).unwrap();
            assert!(stem.abs_diff(expected) <= 2, "{align:?} puts the first line at {stem}");
        }
    });
}

#[test]
fn an_outline_surrounds_the_letters_and_a_shadow_lies_behind_both() {
    on_both([256, 128], |studio| {
        let entity = studio.spawn(0.0, 0.0, Text::new("HAVH", 80.0));
        let plain = studio.shoot();
        studio.edit(entity, |text: &mut Text| {
            (text.outline, text.outline_color) = (0.1, color(GREEN));
            (text.shadow_offset, text.shadow_color) = (Vec2::new(0.1, -0.15), color(BLUE));
        });
        let picture = studio.shoot();
        assert!(
            pixels(&plain).zip(pixels(&picture)).all(|(plain, styled)| plain != WHITE || styled == WHITE)
        );
        let [letters, outline, shadow] =
            [0, 1, 2].map(|channel| extent(&picture, |pixel| pixel[channel] > 187));
        let found = [
            letters[0] - outline[0],
            letters[1] - outline[1],
            shadow[2] - outline[2],
            shadow[3] - outline[3],
        ];
        assert!(found.into_iter().zip([8, 8, 8, 12]).all(|(a, b)| a.abs_diff(b) <= 1), "{found:?}");

        studio.edit(entity, |text: &mut Text| {
            (text.color, text.shadow_color) = (color(RED).with_alpha(0.5), Color::TRANSPARENT)
        });
        studio.edit(entity, |text: &mut Text| text.outline = 0.02);
        let faded = studio.shoot();
        let mut letters = pixels(&plain).zip(pixels(&faded)).filter(|&(plain, _)| plain == WHITE);
        assert!(letters.all(|(_, faded)| faded[1] < 30), "the outline does not show through fading letters");
    });
}

#[test]
fn tiny_heavily_outlined_text_leaves_its_quads_corners_clear() {
    on_both([16, 16], |studio| {
        let style =
            Text { outline: 5.0, outline_color: Color::WHITE, shadow_softness: 5.0, ..Text::new("L", 6.0) };
        studio.spawn(0.0, 0.0, Text { shadow_color: Color::WHITE, shadow_offset: Vec2::ZERO, ..style });
        let picture = studio.shoot();
        let [left, top, right, bottom] = extent(&picture, |pixel| pixel != BLACK);
        assert!(right - left >= 4 && bottom - top >= 5);
        assert_eq!([picture.pixel(right - 1, top), picture.pixel(right - 1, top + 1)], [BLACK; 2]);
    });
}

#[test]
fn slowly_sliding_small_text_keeps_its_weight_and_shows_no_ghost_lines() {
    on_both([160, 24], |studio| {
        let entity = studio.spawn(0.0, 0.0, Text::new("a name  was  on a rose", 12.0));
        let weight = ink(&studio.shoot());
        for step in 1..8 {
            studio.place(entity, [step as f32 * 0.13, step as f32 * 0.14, 0.0]);
            let picture = studio.shoot();
            assert_near(ink(&picture), weight, weight * 0.06);
            let [_, top, _, bottom] = extent(&picture, |pixel| pixel != BLACK);
            assert!(bottom - top <= 9, "something is drawn outside the letters' height");
        }
    });
}

#[test]
fn a_missing_font_or_character_is_still_seen() {
    on_both([64, 64], |studio| {
        let entity = studio.spawn(0.0, 0.0, Text::new("A", 40.0));
        let expected = studio.shoot();
        let font = studio.assets.request("lost.ttf");
        studio.assets.wait_for_all();
        studio.edit(entity, |text: &mut Text| text.font = font);
        assert_eq!(studio.shoot(), expected);
        studio.edit(entity, |text: &mut Text| text.text = "\u{1f986}".into());
        assert!(ink(&studio.shoot()) > 50.0);
    });
}

#[test]
fn a_specimen_is_the_same_on_both_back_ends() {
    on_both([640, 360], |studio| {
        studio.edit(studio.camera, |camera: &mut wigeon_render::Camera| {
            camera.clear_color = Color::hex(0x4f8fa8)
        });
        let mut pen = studio.canvas.screen();
        let left = Text { pivot: Vec2::new(0.0, 1.0), ..Default::default() };
        for (y, size) in [(4.0, 12.0), (20.0, 16.0), (40.0, 24.0)] {
            pen.styled_text(
                Vec2::new(8.0, y),
                "Wigeon: AVA fjord, 0123 Ærø Ωж",
                &Text { size, ..left.clone() },
            );
        }
        let shadow_color = Color::BLACK.with_alpha(0.7);
        pen.styled_text(Vec2::new(8.0, 80.0), "Outline", &Text { size: 64.0, outline: 0.06, ..left.clone() });
        pen.styled_text(
            Vec2::new(8.0, 170.0),
            "Shadow",
            &Text { size: 64.0, shadow_color, shadow_softness: 0.12, ..left },
        );
        pen.text(Vec2::new(480.0, 190.0), "R", 400.0, Color::hex(0xffe9a8));
        assert!(count(&studio.shoot(), WHITE) > 3000);
    });
}

#[test]
fn a_background_reaches_its_padding_past_the_texts_box() {
    on_both([200, 100], |studio| {
        let text = Text { background_color: color(BLUE), padding: 0.5, ..Text::new("Pond", 32.0) };
        let size = text.measure(&studio.assets, &Locale::new(&Default::default(), &studio.assets));
        studio.spawn(0.0, 0.0, text);
        let picture = studio.shoot();
        let [left, top, right, bottom] = extent(&picture, |pixel| pixel[2] > 187).map(|edge| edge as f32);
        assert_near(right - left, size.x + 32.0, 1.0);
        assert_near(bottom - top, size.y + 32.0, 1.0);
        assert!(count(&picture, WHITE) > 100, "the letters are on top");
    });
}

#[test]
fn an_error_panel_wraps_within_the_top_half_and_covers_the_game() {
    on_both([420, 200], |studio| {
        let words = "scripts/ducks/mallard_with_a_very_long_name_that_fits_no_line.luau:12:5: \
                     attempt to index nil with 'position'\nfix: test the entity first";
        studio.canvas.error_panel(words.repeat(9), Vec2::new(420.0, 200.0), 1.0);
        studio.canvas.screen().layer(100).rect(rect(0.0, 0.0, 420.0, 200.0), color(GREEN));
        let picture = studio.shoot();
        let [left, top, right, bottom] = extent(&picture, |pixel| pixel != GREEN);
        assert_eq!([left, top, right], [8, 8, 412]);
        assert!((80..=100).contains(&bottom), "three lines end at {bottom}");
        assert!(extent(&picture, is_lit)[2] <= 400);
    });
}

#[test]
fn characters_that_a_font_lacks_come_from_the_fallback_and_then_the_default() {
    on_both([64, 64], |studio| {
        let entity = studio.spawn(0.0, 0.0, Text::new("H", 50.0));
        let regular = ink(&studio.shoot());
        let add = |file: Vec<u8>| studio.assets.add(Font::new(file, FieldSettings::default()).unwrap());
        let square = vec![made_font::rectangle(0, 0, 500, 500)];
        let a_to_h = add(made_font::cff(&vec![square.clone(); 8]));
        let only_a = add(made_font::truetype(&[square]));

        studio.edit(entity, |text: &mut Text| text.font = only_a);
        assert_near(ink(&studio.shoot()), regular, regular * 0.03);
        studio.edit(entity, |text: &mut Text| text.fallback_fonts = vec![a_to_h]);
        assert_near(ink(&studio.shoot()), 25.0 * 25.0, 6.0);
    });
}
