//! Tile maps from Tiled, LDtk and the engine's own files.

mod ldtk;
mod own;
mod tiled;

use image::ImageFormat;
use wigeon_cook::CookedFile;
use wigeon_core::Errors;
use wigeon_tiles::MapAsset;

use super::{cook_files, painted, saved};

/// Cooks the first of `files`. Beside them lies `land.png`, which holds four by two tiles of 16 pixels.
fn cook(files: &[(&str, &str)], meta: &str) -> Result<CookedFile, Errors> {
    let sheet = saved(painted(64, 32, |x, _| [255, x as u8, 255, 255]), ImageFormat::Png);
    let texts = files.iter().map(|&(name, text)| (name, text.as_bytes()));
    cook_files(&texts.chain([("land.png", &sheet[..])]).collect::<Vec<_>>(), meta)
}

fn map_of(files: &[(&str, &str)]) -> MapAsset {
    cook(files, "").unwrap().cooked.decode().unwrap()
}

fn refusal(files: &[(&str, &str)]) -> String {
    cook(files, "").expect_err("the map is refused").to_string()
}

/// A layer's rows, with `|` between them.
fn picture(map: &MapAsset, layer: usize) -> String {
    let cells: Vec<_> = map.area.cells().map(|cell| map.layers[layer].tiles.get(cell).to_string()).collect();
    cells.chunks(map.area.size().x as usize).map(|row| row.join(" ")).collect::<Vec<_>>().join(" | ")
}

/// Each digit of the first file in turn becomes something that a number should not be.
fn assert_no_number_causes_a_panic(name: &str, text: &str) {
    let starts = text.match_indices(|it: char| it.is_ascii_digit()).map(|(at, _)| at);
    let starts = starts.filter(|&at| !text[..at].ends_with(|it: char| it.is_ascii_alphanumeric()));
    for (at, odd) in starts.zip(["-", "429496729", "0e", "1e3"].into_iter().cycle()) {
        let changed = format!("{}{odd}{}", &text[..at], &text[at..]);
        match cook(&[(name, &changed)], "") {
            Ok(file) => _ = file.cooked.decode::<MapAsset>().expect(&changed),
            Err(errors) => assert!(!errors.to_string().contains("panic"), "{errors} for {changed}"),
        }
    }
}
