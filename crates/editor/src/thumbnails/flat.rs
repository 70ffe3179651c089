//! Pictures of textures and fonts, from their cooked bytes, so they show what import settings do.

use egui::{Color32, ColorImage, TextureFilter, TextureOptions, Vec2};
use wigeon::assets::kinds::Texture;
use wigeon::assets::{Asset, AssetPath, Source};
use wigeon::text::Font;
use wigeon_cook::CookedAssets;
use wigeon_cook::processors::texture::Preview;

use super::Picture;

/// A texture up to this size is taken for pixel art, and is enlarged without blur.
const LARGEST_PIXEL_ART: usize = 96;

pub(super) struct Image {
    pixels: ColorImage,
    /// What regions of the texture are measured against.
    size: Vec2,
    is_sharp: bool,
}

impl Image {
    pub(super) fn upload(self, ctx: &egui::Context) -> Picture {
        let magnification = if self.is_sharp { TextureFilter::Nearest } else { TextureFilter::Linear };
        let options = TextureOptions { magnification, ..TextureOptions::LINEAR };
        Picture::Flat(ctx.load_texture("thumbnail", self.pixels, options), self.size)
    }
}

pub(super) fn make(cooked: &CookedAssets, path: &AssetPath, longest: usize) -> Option<Image> {
    let cooked = cooked.read(path).ok()?;
    if cooked.kind == Font::KIND {
        let specimen = wigeon_text::Picture::specimen(&cooked.decode().ok()?);
        let inked = specimen.coverage.iter().map(|&ink| Color32::from_white_alpha(ink)).collect();
        let pixels = ColorImage::new([specimen.width as usize, specimen.height as usize], inked);
        return Some(Image { size: pixels.source_size, pixels: shrunk(pixels, longest), is_sharp: false });
    }
    let texture: Texture = cooked.decode().ok()?;
    let Preview { size, pixels } = Preview::of(&texture);
    let pixels = ColorImage::from_rgba_unmultiplied([size.x as usize, size.y as usize], &pixels);
    let is_nearest = texture.desc().sampler.mag_filter == wigeon::assets::kinds::TextureFilter::Nearest;
    let is_sharp = is_nearest
        || size.max_element() as usize <= LARGEST_PIXEL_ART && texture.size() == texture.stored_size();
    let size = if texture.desc().layers == 1 { texture.size() } else { size }.as_vec2();
    Some(Image { pixels: shrunk(pixels, longest), size: Vec2::new(size.x, size.y), is_sharp })
}

/// By a whole factor, each pixel the mean of those that it stands for.
fn shrunk(image: ColorImage, longest: usize) -> ColorImage {
    let [width, height] = image.size;
    let factor = width.max(height).div_ceil(longest).max(1);
    let size = image.size.map(|side| side.div_ceil(factor));
    let mean = |at: usize| {
        let (x, y) = (at % size[0] * factor, at / size[0] * factor);
        let rows = (y..height.min(y + factor)).map(|y| &image.pixels[y * width..][x..width.min(x + factor)]);
        let (mut sum, mut count) = ([0; 4], 0);
        for pixel in rows.flatten() {
            sum.iter_mut().zip(pixel.to_array()).for_each(|(sum, channel)| *sum += u32::from(channel));
            count += 1;
        }
        let [r, g, b, a] = sum.map(|sum| (sum / count) as u8);
        Color32::from_rgba_premultiplied(r, g, b, a)
    };
    if factor == 1 { image } else { ColorImage::new(size, (0..size[0] * size[1]).map(mean).collect()) }
}
