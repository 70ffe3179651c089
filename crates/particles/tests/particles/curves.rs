use wigeon_core::Color;
use wigeon_core::data::parse_json;
use wigeon_particles::{Curve, Gradient};

#[test]
fn a_curve_joins_its_points_in_any_order_and_is_level_beyond_them() {
    let curve: Curve = parse_json(b"[[0.75, 0], [0.25, 2], [0.5, 4], [0.5, 1]]").unwrap().read().unwrap();
    assert_eq!([0.0, 0.375, 0.5, 0.625, 9.0].map(|at| curve.sample(at)), [2.0, 3.0, 1.0, 0.5, 0.0]);
    assert_eq!(Curve::default().sample(0.3), 1.0);
}

#[test]
fn a_gradient_mixes_as_a_paint_program_does() {
    let json = br##"[{ "color": "#000000" }, { "at": 1, "color": "#c8640000" }]"##;
    let gradient: Gradient = parse_json(json).unwrap().read().unwrap();
    assert_eq!(gradient.sample(0.25).to_srgb8(), [50, 25, 0, 191]);
    assert_eq!(Gradient::default().sample(0.3), Color::WHITE);
}
