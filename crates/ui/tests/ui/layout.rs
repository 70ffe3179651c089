//! Where widgets go.

use wigeon_assets::kinds::{Texture, UiScaling, UiSettings};
use wigeon_core::data::parse_json;
use wigeon_core::math::{Vec2, Vec3};
use wigeon_scene::Transform;
use wigeon_ui::{Happening, Layout};

use crate::support::*;

#[test]
fn a_menu_centres_a_column_of_equal_buttons() {
    let game =
        Game::new("menu Menu: {}\n a<menu Button: { text: 'Go' }\n b<menu Button: { text: 'Settings' }");
    let (a, b) = (game.rect("a"), game.rect("b"));
    assert_eq!((a.size(), a.center().x), (b.size(), 640.0));
    assert!(b.min.y > a.max.y && (a.union(b).center().y - 360.0).abs() <= 0.5);
}

#[test]
fn the_controls_of_a_menu_follow_the_widest_unless_they_have_a_width() {
    let mut game = Game::new(
        "menu Menu: {}
         long<menu Button: { text: 'Go on from where the last game was saved' }
         short<menu Button: { text: 'Go' }
         switch<menu Toggle: { text: 'Music' }
         own<menu Button: { text: 'Quit' }, Layout: { width: 120 }",
    );
    let widths = |game: &Game| ["long", "short", "switch", "own"].map(|name| game.rect(name).size().x);
    let widest = widths(&game)[0];
    assert!(widest > 400.0);
    assert_eq!(widths(&game), [widest, widest, widest, 120.0]);
    game.set("long", "Button: { text: 'Go on' }");
    game.wait(1);
    assert_eq!(widths(&game), [330.0, 330.0, 330.0, 120.0]);
}

#[test]
fn anchors_hold_widgets_to_the_window_and_to_their_parent() {
    let mut game = Game::new(
        "corner Layout: { anchor: 'bottom_right', width: 200, height: '10%', margin: [20, 10] }
         inner<corner Layout: { anchor: 'center', width: 20, height: 20, offset: [5, 0] }
         cover<corner Layout: { anchor: 'fill', margin: 4 }",
    );
    let places = |game: &Game| ["corner", "inner", "cover"].map(|name| game.rect(name));
    assert_eq!(
        places(&game),
        [rect(1060.0, 638.0, 200.0, 72.0), rect(1155.0, 664.0, 20.0, 20.0), rect(1064.0, 642.0, 192.0, 64.0)]
    );
    game.resize(2000.0, 720.0, 1.0);
    assert_eq!(game.rect("corner"), rect(1780.0, 638.0, 200.0, 72.0));
}

#[test]
fn rows_share_their_room_and_grids_have_equal_columns() {
    let game = Game::new(&format!(
        "row Layout: {{ direction: 'row', width: 420, gap: 10 }}
         fixed<row Layout: {{ width: 100 }}
         one<row Layout: {{ grow: 1 }}
         two<row Layout: {{ grow: 2 }}
         grid Layout: {{ columns: 3, width: 300, gap: 0 }}\n{}",
        rows("grid", 5, "Layout: { height: 40 }")
    ));
    assert_eq!(["fixed", "one", "two"].map(|name| game.rect(name).size().x), [100.0, 100.0, 200.0]);
    assert_eq!(game.rect("row4"), rect(100.0, 40.0, 100.0, 40.0));
}

#[test]
fn each_way_of_scaling_sizes_a_unit_and_a_click_hits_the_same_widget() {
    let mut game = Game::new("button Button: {}, Layout: { width: 100, height: 40, margin: 200 }");
    for (scaling, size, scale, unit) in [
        (UiScaling::Fit, [1920.0, 1200.0], 1.0, 1.5),
        (UiScaling::Fit, [640.0, 720.0], 2.0, 0.5),
        (UiScaling::Whole, [3200.0, 1800.0], 1.0, 2.0),
        (UiScaling::Display, [1280.0, 720.0], 1.0, 1.0),
        (UiScaling::Display, [1920.0, 1080.0], 1.5, 1.5),
        (UiScaling::Display, [2560.0, 1440.0], 2.0, 2.0),
    ] {
        game.configure(UiSettings { scaling, ..Default::default() });
        game.resize(size[0], size[1], scale);
        assert_eq!(game.rect("button"), rect(200.0 * unit, 200.0 * unit, 100.0 * unit, 40.0 * unit));
        [199.0, 201.0, 299.0, 301.0].into_iter().for_each(|x| game.click_at(Vec2::new(x, 220.0) * unit));
        assert_eq!(game.heard(), vec![event("button", Happening::Click); 2]);
    }
}

#[test]
fn a_label_wraps_to_its_room_and_pushes_what_follows_down() {
    let mut game = Game::new(
        "page Layout: { width: 200, gap: 0 }\n words<page Label: { text: 'Short' }\n after<page Label: {}",
    );
    let line = game.rect("after").min.y;
    game.set("words", "Label: { text: 'Far too many words for one line of this page' }");
    game.wait(1);
    assert_eq!(game.rect("words").size().x, 200.0);
    assert!((game.rect("after").min.y - 3.0 * line).abs() <= 2.0, "{:?}", game.rect("after"));
}

#[test]
fn labels_follow_the_language() {
    let mut game = Game::new("button Button: { key: 'play' }\n plain Label: { text: 'play' }");
    let width = game.rect("button").size().x;
    game.locale.set_language("de", &game.assets).unwrap();
    game.wait(1);
    assert_eq!(game.texts(), ["Spiel beginnen", "play"]);
    assert!(game.rect("button").size().x > width + 50.0);
}

#[test]
fn widgets_follow_the_hierarchy_past_entities_that_are_not_widgets() {
    let mut game = Game::new(
        "page Layout: {}\n a<page Label: { text: 'a' }\n prefab<page\n b<prefab Label: { text: 'b' }\n other Layout: {}",
    );
    assert!(game.rect("b").min.y > game.rect("a").min.y);
    game.world.reorder(game.entity("a"), None).unwrap();
    game.wait(1);
    assert_eq!(game.rect("b").min.y, 0.0);
    game.show("prefab", false);
    assert_eq!((game.rect("a").min.y, game.texts()), (0.0, vec!["a"]));
    game.world.set_parent(game.entity("a"), Some(game.entity("other"))).unwrap();
    game.wait(1);
    assert_eq!((game.rect("page").size(), game.rect("other")), (Vec2::ZERO, game.rect("a")));
}

#[test]
fn an_image_has_its_textures_size_and_shape_and_a_button_makes_room_for_one() {
    let mut game = Game::new("");
    let texture = |width, height| {
        Texture::from_rgba8(width, height, vec![255; (4 * width * height) as usize]).unwrap().encode()
    };
    game.save("a.png", texture(40, 20));
    game.add(
        "whole Image: { texture: 'a.png' }
         sized Image: { texture: 'a.png' }, Layout: { width: 100 }
         plain Button: { text: 'Go' }
         button Button: { text: 'Go' }, Layout: { gap: 10 }
         icon<button Image: { texture: 'a.png' }",
    );
    game.wait(1);
    assert_eq!(
        ["whole", "sized"].map(|name| game.rect(name).size()),
        [Vec2::new(40.0, 20.0), Vec2::new(100.0, 50.0)]
    );
    assert_eq!(game.rect("button").size(), game.rect("plain").size() + Vec2::new(50.0, 0.0));
    game.save("a.png", texture(8, 8));
    game.wait(1);
    assert_eq!(game.rect("whole").size(), Vec2::splat(8.0));
}

#[test]
fn a_pinned_widget_is_clicked_where_its_entity_is_seen() {
    let mut game = Game::new("chest\n open<chest Pin: {}, Button: {}, Layout: { width: 80, height: 40 }");
    for (position, clicks) in
        [(Vec3::new(3.0, 2.0, 0.0), 1), (Vec3::new(5.0, 2.0, 0.0), 0), (Vec3::new(3.0, 2.0, 1.0), 0)]
    {
        game.world.get_mut::<Transform>(game.entity("chest")).unwrap().position = position;
        game.click_at(Vec2::new(300.0, 180.0));
        assert_eq!(game.heard().len(), clicks);
    }
}

#[test]
fn a_tiny_window_and_a_very_deep_tree_do_no_harm() {
    let deep: String = (1..500).map(|depth| format!("n{depth}<n{} Panel: {{}}\n", depth - 1)).collect();
    let mut game = Game::new(&format!("n0 Menu: {{}}\n field<n0 TextField: {{ value: 'a' }}\n{deep}"));
    game.resize(1.0, 1.0, 1.0);
    game.click_at(Vec2::ZERO);
    assert!(game.ui.rect(game.entity("n20")).is_some() && game.ui.rect(game.entity("n400")).is_none());
}

#[test]
fn a_length_that_is_not_one_says_how_to_write_it() {
    let refusal = |json: &str| parse_json(json.as_bytes()).unwrap().read::<Layout>().unwrap_err().to_string();
    for width in ["'12px'", "-1", "'NaN%'", "[1]"] {
        assert!(refusal(&format!("{{ width: {width} }}")).contains("\"50%\""));
    }
    assert!(refusal("{ margin: [1, 2, 3] }").contains("[across, down]"));
}
