//! Fields, sampled as the shader samples them, against exact rasters.

use wigeon_core::math::{Rng, Vec2};
use wigeon_text::{FieldSettings, Font, GlyphId, Layout, LayoutOptions, Picture};

use crate::made_font::{self, Glyph, rectangle};
use crate::{noto, open, raster};

/// How the drawn pixels that have any ink differ from the exact ones, in 255ths.
#[derive(Debug)]
struct Difference {
    mean: f32,
    worst: u8,
    /// How many are on the wrong side of an edge.
    wrong: usize,
}

fn difference(file: &[u8], text: &str, size: f32) -> Difference {
    let font = open(file);
    let layout = Layout::new(&font, text, &LayoutOptions::default());
    let drawn = Picture::draw(&font, &layout, size, 0.31);
    let exact = raster::exact(file, &layout, size, 0.31, &drawn);
    let inked = drawn.coverage.iter().zip(&exact.coverage).filter(|&(a, b)| a | b != 0);
    let errors: Vec<u8> = inked.map(|(a, b)| a.abs_diff(*b)).collect();
    let mean = errors.iter().map(|&error| f32::from(error)).sum::<f32>() / errors.len() as f32;
    let wrong = errors.iter().filter(|&&error| error > 150).count();
    Difference { mean, wrong, worst: errors.into_iter().max().expect("something was drawn") }
}

fn assert_exact_at_400_pixels(file: &[u8], text: &str) {
    let difference = difference(file, text, 400.0);
    assert!(difference.wrong == 0 && difference.mean < 1.0, "{text}: {difference:?}");
}

fn overlapping_glyphs() -> Vec<Glyph> {
    vec![
        // A cross, and an L whose two strokes share two outer sides.
        vec![rectangle(100, 300, 800, 420), rectangle(390, 0, 510, 700)],
        vec![rectangle(100, 0, 220, 700), rectangle(100, 0, 700, 120)],
        // Two halves that only touch, and one shape drawn twice.
        vec![rectangle(100, 0, 400, 700), rectangle(400, 200, 800, 700)],
        vec![rectangle(100, 0, 700, 700), rectangle(100, 0, 700, 700)],
        // A star in one contour, whose middle winds twice.
        vec![vec![[500, 800], [265, 76], [880, 524], [120, 524], [735, 76]]],
        // A frame with a bar across its hole, and two shapes that run opposite ways.
        vec![rectangle(100, 0, 800, 700), rectangle(700, 100, 200, 600), rectangle(50, 300, 850, 400)],
        vec![rectangle(100, 0, 400, 700), rectangle(800, 0, 500, 700)],
    ]
}

#[test]
fn every_ascii_glyph_matches_an_exact_raster_at_400_pixels() {
    for character in '!'..='~' {
        // The tip of a notch much narrower than a texel may lose a few pixels.
        let difference = difference(notosans::REGULAR_TTF, &format!("{character} "), 400.0);
        assert!(difference.wrong <= 20 && difference.mean < 4.0, "{character}: {difference:?}");
    }
}

#[test]
fn small_text_matches_an_exact_raster() {
    for (size, mean) in [(12.0, 16.0), (16.0, 12.0), (32.0, 6.0), (48.0, 4.0)] {
        let difference = difference(notosans::REGULAR_TTF, "Wigeons EAT 47 quick, lazy bugs & more!", size);
        assert!(difference.mean < mean && difference.worst < 128, "{size} px: {difference:?}");
    }
}

#[test]
fn square_corners_stay_square_from_12_to_400_pixels() {
    let font = open(&made_font::truetype(&[vec![rectangle(250, 250, 750, 750)]]));
    let layout = Layout::new(&font, "A", &LayoutOptions::default());
    for size in [12, 24, 48, 100, 400] {
        let picture = Picture::draw(&font, &layout, size as f32, 0.0);
        let at = |x: u32, y: u32| picture.coverage[(y * picture.width + x) as usize];
        let (first, last) = (size / 4, size * 3 / 4 - 1);
        for (x, y) in [(first, first), (first, last), (last, first), (last, last)] {
            assert!(at(x, y) > 220, "{size} px: the corner pixel is {}", at(x, y));
        }
        assert!(at(first - 1, first - 1).max(at(last + 1, last + 1)) < 8, "{size} px");
    }
}

#[test]
fn overlapping_contours_follow_the_non_zero_rule() {
    let file = made_font::truetype(&overlapping_glyphs());
    for letter in ["A", "B", "C", "D", "E", "F", "G"] {
        assert_exact_at_400_pixels(&file, letter);
    }
}

#[test]
fn buried_sides_leave_no_trace_in_the_true_distance() {
    let font = open(&made_font::truetype(&overlapping_glyphs()));
    let halves = font.field(font.glyph('C').unwrap()).unwrap();
    assert_eq!(halves.sample(Vec2::new(0.4, 0.45)).to_array(), [1.0; 4]);
}

#[test]
fn random_tangles_are_right_wherever_they_are_a_texel_thick() {
    let mut rng = Rng::new(7);
    for case in 0..30 {
        // A coarse grid makes sides coincide, touch and cross three at a point.
        let mut point = || [(); 2].map(|()| 100 + 100 * (rng.next_u32() % 7) as i16);
        let glyph: Glyph = (0..3).map(|_| (0..5).map(|_| point()).collect()).collect();
        let file = made_font::truetype(std::slice::from_ref(&glyph));
        let font = open(&file);
        let layout = Layout::new(&font, "A", &LayoutOptions::default());
        let drawn = Picture::draw(&font, &layout, 128.0, 0.0);
        let exact = raster::exact(&file, &layout, 128.0, 0.0, &drawn);
        let width = drawn.width as usize;
        for centre in 2 * width + 2..drawn.coverage.len() - 2 * width - 2 {
            let wanted = exact.coverage[centre];
            let mut around =
                (0..25).map(|at| exact.coverage[centre + at / 5 * width + at % 5 - 2 * width - 2]);
            if matches!(wanted, 0 | 255) && around.all(|other| other == wanted) {
                assert!(
                    drawn.coverage[centre].abs_diff(wanted) < 8,
                    "case {case}, pixel {centre}: {glyph:?}"
                );
            }
        }
    }
}

#[test]
fn cff_outlines_and_either_direction_draw_alike() {
    let frame = vec![rectangle(100, 0, 800, 700), rectangle(700, 100, 200, 600)];
    let reversed = frame.iter().map(|contour| contour.iter().rev().copied().collect()).collect();
    let glyphs = [frame, reversed];
    for file in [made_font::cff(&glyphs), made_font::truetype(&glyphs)] {
        assert_exact_at_400_pixels(&file, "AB");
    }
}

#[test]
fn a_hairline_thinner_than_a_texel_stays_whole() {
    let slanted = vec![[100, 0], [114, 0], [514, 700], [500, 700]];
    let font = open(&made_font::truetype(&[vec![slanted]]));
    let picture = Picture::draw(&font, &Layout::new(&font, "A", &LayoutOptions::default()), 400.0, 0.0);
    for row in picture.coverage.chunks(picture.width as usize).take(390).skip(130) {
        let pixels = row.iter().map(|&covered| f32::from(covered) / 255.0).sum::<f32>();
        assert!((pixels - 5.6).abs() < 1.0, "the line is {pixels} pixels wide");
    }
}

#[test]
fn alpha_is_the_true_distance_out_to_the_range() {
    let font = open(&made_font::truetype(&[vec![rectangle(200, 200, 700, 700)]]));
    let field = font.field(font.glyph('A').unwrap()).unwrap();
    let ems_inside =
        |x, y| (field.sample(Vec2::new(x, y)).w * 2.0 - 1.0) * font.range_texels() / font.resolution() as f32;
    for (x, y, wanted) in [(0.3, 0.45, 0.1), (0.06, 0.45, -0.14), (0.76, 0.78, -0.1)] {
        assert!((ems_inside(x, y) - wanted).abs() < 0.002, "at {x}, {y}: {}", ems_inside(x, y));
    }
}

#[test]
fn the_rim_of_every_field_is_zero_so_tiny_text_never_tints_its_quad() {
    for settings in [FieldSettings::default(), FieldSettings { resolution: 16, range: 0.05 }] {
        let font = Font::new(notosans::BOLD_ITALIC_TTF, settings).unwrap();
        for field in (0..100).filter_map(|id| font.field(GlyphId(id))) {
            for (index, texel) in (0..).zip(field.texels.chunks(4)) {
                let (x, y) = (index % field.width, index / field.width);
                let on_rim = x == 0 || y == 0 || x == field.width - 1 || y == field.height - 1;
                assert!(!on_rim || texel == [0; 4], "{:?} at {x}, {y}: {texel:?}", field.id);
            }
        }
    }
}

#[test]
fn at_6_pixels_and_below_nothing_is_drawn_far_from_the_ink() {
    let font = noto();
    let layout = Layout::new(&font, "L", &LayoutOptions::default());
    let quad = font.field(layout.glyphs()[0].id).unwrap().quad;
    for size in [6.0, 3.0, 1.5] {
        let picture = Picture::draw(&font, &layout, size, 1.0);
        let corner = layout.glyphs()[0].position + quad.max - 0.05;
        let pixel = ((Vec2::new(corner.x, -corner.y) + 1.0) * size).as_uvec2();
        assert_eq!(picture.coverage[(pixel.y * picture.width + pixel.x) as usize], 0, "{size} px");
    }
}

#[test]
fn blank_glyphs_have_no_field() {
    assert!(noto().field(noto().glyph(' ').unwrap()).is_none());
    let font = open(&made_font::truetype(&[vec![vec![[0, 0], [500, 500]], vec![[7, 7]]]]));
    assert!(font.field(font.glyph('A').unwrap()).is_none());
}

#[test]
fn fields_have_the_same_bytes_on_every_machine() {
    let font = noto();
    let fields = "Wigeon&@8ß".chars().map(|character| font.field(font.glyph(character).unwrap()).unwrap());
    let hash = fields
        .flat_map(|field| field.texels.to_vec())
        .fold(0u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3));
    assert_eq!(
        hash, 3_166_980_757_009_020_912,
        "if the change is meant, raise the font processor's VERSION too"
    );
}
