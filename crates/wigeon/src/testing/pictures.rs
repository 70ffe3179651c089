//! Compares a screenshot with the expected one.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use wigeon_assets::AssetPath;
use wigeon_core::{Error, Reflect, Result};

use super::PlayTest;
use crate::Picture;
use crate::finished::save_png;

/// How unlike two pictures may be. Graphics drivers disagree a little, at edges above all.
#[derive(Clone, Copy, Reflect)]
pub(super) struct Tolerance {
    /// A pixel differs if a channel is off by more than this, of 255. Default: 8.
    channel: u8,
    /// The share of the pixels that may differ. Default: 0.0005.
    #[reflect(range = 0.0..=1.0)]
    pixels: f64,
}

impl Default for Tolerance {
    fn default() -> Self {
        Self { channel: 8, pixels: 0.0005 }
    }
}

pub(super) fn check(actual: &Picture, name: &str, tolerance: Tolerance, test: &PlayTest) -> Result {
    // The rules for assets keep it inside its folder, and the same on every system.
    let name = AssetPath::new(name.strip_suffix(".png").unwrap_or(name))?;
    let expected = test.expected.join(format!("{name}.png"));
    let Err((error, difference)) = compare(actual, &expected, tolerance) else { return Ok(()) };
    if test.update {
        log::warn!("updated {}", expected.display());
        return save_png(&expected, actual);
    }
    let mut seen = test.differing.join(format!("{name}.png"));
    save_png(&seen, actual)?;
    if let Some(difference) = difference {
        seen.set_extension("diff.png");
        save_png(&seen, &difference)?;
    }
    Err(error
        .with_fix(format_args!("look at {}, and if all is well, run `wigeon test --update`", seen.display())))
}

fn compare(actual: &Picture, path: &Path, tolerance: Tolerance) -> Result<(), (Error, Option<Picture>)> {
    let fault = |cause: String| Error::new(format_args!("the screenshot `{}` {cause}", path.display()));
    let expected = read_png(path).map_err(|error| (fault(format!("cannot be read: {error}")), None))?;
    let (width, height) = (actual.width, actual.height);
    if (expected.width, expected.height) != (width, height) {
        let cause = format!("is {}x{}, but the game's is {width}x{height}", expected.width, expected.height);
        return Err((fault(cause), None));
    }

    let mut differing = 0;
    let pairs = actual.rgba.as_chunks::<4>().0.iter().zip(expected.rgba.as_chunks::<4>().0);
    let marked = pairs.flat_map(|(actual, expected)| {
        if (0..3).any(|channel| actual[channel].abs_diff(expected[channel]) > tolerance.channel) {
            differing += 1;
            return [255, 0, 64, 255];
        }
        let faded = 191 + actual[1] / 4;
        [faded, faded, faded, 255]
    });
    let difference = Picture { width, height, rgba: marked.collect() };
    let allowed = (tolerance.pixels * f64::from(width) * f64::from(height)) as u64;
    if differing <= allowed {
        return Ok(());
    }
    Err((fault(format!("differs in {differing} pixels, and {allowed} are allowed")), Some(difference)))
}

/// Takes any kind of PNG, since people run optimisers over what they commit.
fn read_png(path: &Path) -> Result<Picture, png::DecodingError> {
    let mut decoder = png::Decoder::new(BufReader::new(File::open(path)?));
    decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
    let mut reader = decoder.read_info()?;
    let size = reader.output_buffer_size().filter(|&size| size <= 1 << 30);
    let mut rgba = vec![0; size.ok_or(png::DecodingError::LimitsExceeded)?];
    let png::OutputInfo { width, height, color_type, .. } = reader.next_frame(&mut rgba)?;
    if color_type == png::ColorType::GrayscaleAlpha {
        rgba = rgba.as_chunks().0.iter().flat_map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect();
    }
    Ok(Picture { width, height, rgba })
}
