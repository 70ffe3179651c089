//! A game's icon, in each system's format.

use std::io::Cursor;

use image::imageops::{self, FilterType};
use image::{ImageFormat, Rgba32FImage, RgbaImage};
use resvg::{tiny_skia, usvg};
use wigeon_assets::kinds::Texture;
use wigeon_cook::processors::texture::{Preview, TextureProcessor};
use wigeon_cook::{DEFAULT_TARGET, Processors, Project, cook_file};
use wigeon_core::{Error, Errors, Result};

/// The largest size that a system is given.
const SIDE: u32 = 512;

/// A square picture.
pub struct Icon(RgbaImage);

impl Icon {
    /// The picture that `ship.icon` names, or else the engine's duck.
    pub fn of(project: &Project) -> Result<Self, Errors> {
        let Some(named) = &project.ship_settings().icon else { return Ok(Self::default()) };
        let file = project.root().join(named);
        let locate = |error: Error| project.locate("ship", error.about("ship.icon"));
        if !file.is_file() {
            let error = Error::new(format!("there is no file `{named}`"));
            return Err(locate(error.with_fix("write its path from the project's folder")).into());
        }
        let processors = Processors::standard().with(TextureProcessor::reference());
        let texture: Texture =
            cook_file(file, &processors, DEFAULT_TARGET)?.cooked.decode().map_err(locate)?;
        let Preview { size, pixels } = Preview::of(&texture);
        let picture = RgbaImage::from_raw(size.x, size.y, pixels).expect("a preview is as large as it says");
        let side = size.max_element();
        if side < SIDE / 2 {
            log::warn!("the icon `{named}` has {side} pixels to a side, and is shown at up to {SIDE}");
        }
        let mut square = RgbaImage::new(side, side);
        imageops::replace(&mut square, &picture, ((side - size.x) / 2).into(), ((side - size.y) / 2).into());
        Ok(Self(square))
    }

    /// A PNG file with `side` pixels to a side.
    pub(crate) fn png(&self, side: u32) -> Vec<u8> {
        // Premultiplied, or the colours that hide under clear pixels would fringe the edges.
        let mut picture: Rgba32FImage = image::DynamicImage::from(self.0.clone()).into_rgba32f();
        picture.pixels_mut().for_each(|pixel| (0..3).for_each(|channel| pixel[channel] *= pixel[3]));
        // A small picture is likely pixel art.
        let filter = if side >= 2 * picture.width() { FilterType::Nearest } else { FilterType::CatmullRom };
        let mut picture = imageops::resize(&picture, side, side, filter);
        picture
            .pixels_mut()
            .for_each(|pixel| (0..3).for_each(|channel| pixel[channel] /= pixel[3].max(1e-6)));
        let mut file = Cursor::new(Vec::new());
        let picture = image::DynamicImage::from(picture).into_rgba8();
        picture.write_to(&mut file, ImageFormat::Png).expect("memory can be written to");
        file.into_inner()
    }

    pub(crate) fn ico(&self) -> Vec<u8> {
        const SIDES: [u32; 4] = [256, 48, 32, 16];
        let mut directory = [0, 1, SIDES.len() as u16].map(u16::to_le_bytes).concat();
        let mut pictures = Vec::new();
        for side in SIDES {
            let (png, offset) = (self.png(side), 6 + 16 * SIDES.len() + pictures.len());
            // Width and height, where 0 is 256; no palette; one plane of 32 bits.
            directory.extend([side as u8, side as u8, 0, 0, 1, 0, 32, 0]);
            directory.extend([png.len() as u32, offset as u32].map(u32::to_le_bytes).concat());
            pictures.extend(png);
        }
        [directory, pictures].concat()
    }

    pub(crate) fn icns(&self) -> Vec<u8> {
        let chunk =
            |tag: &[u8; 4], body: Vec<u8>| [&tag[..], &(body.len() as u32 + 8).to_be_bytes(), &body].concat();
        let sizes = [(b"ic11", 32), (b"ic07", 128), (b"ic08", 256), (b"ic09", SIDE)];
        chunk(b"icns", sizes.map(|(tag, side)| chunk(tag, self.png(side))).concat())
    }
}

impl Default for Icon {
    fn default() -> Self {
        let drawing = usvg::Tree::from_str(
            include_str!("../assets/icon.svg"),
            &Default::default(),
            &Default::default(),
        );
        let mut pixmap = tiny_skia::Pixmap::new(SIDE, SIDE).expect("the size is not zero");
        resvg::render(&drawing.expect("the icon is valid"), Default::default(), &mut pixmap.as_mut());
        Self(RgbaImage::from_raw(SIDE, SIDE, pixmap.take_demultiplied()).expect("the sizes agree"))
    }
}
