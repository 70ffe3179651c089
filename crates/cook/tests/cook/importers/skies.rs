//! The light that the cook makes of a panorama.

use image::Rgb32FImage;

use super::*;

/// The part `light` of a panorama whose brightness depends on the row, from 0 at the top to 1.
fn light_of([width, height]: [u32; 2], meta: &str, brightness: fn(f32) -> f32) -> Option<Texture> {
    let sky = Rgb32FImage::from_fn(width, height, |_, y| [brightness(y as f32 / height as f32); 3].into());
    let file = cook_files(&[("sky.hdr", &saved(sky, ImageFormat::Hdr))], meta).unwrap();
    let light = file.parts.iter().find(|(path, _)| path.as_str() == "sky.hdr#light")?;
    Some(light.1.decode().unwrap())
}

#[test]
fn a_sky_that_is_bright_above_lights_a_matte_surface_by_how_far_it_faces_up() {
    let light = light_of([64, 32], "", |down| if down < 0.5 { 4.0 } else { 0.0 }).unwrap();
    let column = |level: u32| -> Vec<f32> {
        floats(&light, level).into_iter().step_by(4 * light.desc().level_size(level).x as usize).collect()
    };
    let matte = column(4);
    for (row, found) in matte.iter().enumerate() {
        let up = ((row as f32 + 0.5) / matte.len() as f32 * std::f32::consts::PI).cos();
        assert!((found - 2.0 * (1.0 + up)).abs() < 0.05, "row {row} of {matte:?}");
    }
    let blurred = |level| column(level).iter().filter(|it| (0.4..3.6).contains(*it)).count() << level;
    let widths = [0, 1, 2, 3, 4].map(blurred);
    assert!(widths.is_sorted_by(|sharper, rougher| sharper < rougher), "{widths:?}");
}

#[test]
fn only_a_picture_twice_as_wide_as_high_is_a_sky_unless_its_settings_say_otherwise() {
    assert!(light_of([8, 8], "", |_| 1.0).is_none());
    assert!(light_of([8, 4], r#"{"sky": false}"#, |_| 1.0).is_none());
    let even = light_of([8, 8], r#"{"sky": true}"#, |_| 2.0).unwrap();
    assert!((0..5).all(|level| floats(&even, level).iter().step_by(4).all(|it| (it - 2.0).abs() < 0.01)));
}
