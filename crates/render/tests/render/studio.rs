//! A renderer with everything around it, on a small target.

use std::sync::{LazyLock, Mutex, PoisonError};

use wigeon_assets::kinds::{Sampler, Texture, TextureFilter};
use wigeon_assets::{AssetPath, Assets, Cooked, Handle, Memory};
use wigeon_core::math::{Rect, Vec2, Vec3};
use wigeon_core::{Color, Entity};
use wigeon_gpu::{Backend, Gpu, GpuDesc, Offscreen, Picture};
use wigeon_particles::Effects;
use wigeon_render::{Camera, Canvas, FrameStats, Renderer, engine_pack};
use wigeon_scene::{Component, Transform, World};

pub(crate) type Rgba = [u8; 4];

pub(crate) const BLACK: Rgba = [0, 0, 0, 255];
pub(crate) const WHITE: Rgba = [255; 4];
pub(crate) const RED: Rgba = [255, 0, 0, 255];
pub(crate) const GREEN: Rgba = [0, 255, 0, 255];
pub(crate) const BLUE: Rgba = [0, 0, 255, 255];
pub(crate) const YELLOW: Rgba = [255, 255, 0, 255];

pub(crate) const NEAREST: Sampler = Sampler {
    min_filter: TextureFilter::Nearest,
    mag_filter: TextureFilter::Nearest,
    wrap_u: wigeon_assets::kinds::TextureWrap::Clamp,
    wrap_v: wigeon_assets::kinds::TextureWrap::Clamp,
};

/// Its camera shows black, with one pixel to the metre and the origin in the middle.
pub(crate) struct Studio {
    pub(crate) world: World,
    pub(crate) camera: Entity,
    pub(crate) canvas: Canvas,
    pub(crate) effects: Effects,
    pub(crate) assets: Assets,
    pub(crate) renderer: Renderer,
    pub(crate) blend: f32,
    gpu: Gpu,
    files: Memory,
    offscreen: Offscreen,
    pictures: Vec<Picture>,
}

pub(crate) fn open(backend: Backend, block_compression: bool) -> Gpu {
    let gpu = Gpu::headless(GpuDesc { backend: Some(backend), block_compression }).unwrap();
    assert_eq!(gpu.backend(), backend, "these tests need a driver for {backend}");
    gpu
}

/// Runs `test` on Vulkan and on OpenGL, and checks that every picture it took is the same on both.
pub(crate) fn on_both(size: [u32; 2], test: impl Fn(&mut Studio)) {
    on_both_within(size, 1, test);
}

/// As [`on_both`], where `per_thousand` pixels may differ.
pub(crate) fn on_both_within(size: [u32; 2], per_thousand: usize, test: impl Fn(&mut Studio)) {
    // One test at a time on each, since wgpu gives up on an OpenGL context that stays busy.
    static GPUS: LazyLock<[Mutex<Gpu>; 2]> =
        LazyLock::new(|| [Backend::Vulkan, Backend::Gl].map(|backend| Mutex::new(open(backend, true))));
    let [vulkan, gl] = GPUS.each_ref().map(|gpu| {
        let gpu = gpu.lock().unwrap_or_else(PoisonError::into_inner);
        println!("on {}", gpu.backend());
        let mut studio = Studio::new(&gpu, size);
        test(&mut studio);
        studio.pictures
    });
    assert_eq!(vulkan.len(), gl.len());
    for (index, (vulkan, gl)) in vulkan.iter().zip(&gl).enumerate() {
        // The two may disagree on a pixel whose centre is exactly on an edge.
        let differing = pixels(vulkan).zip(pixels(gl)).filter(|&(a, b)| !is_near(a, b, 4)).count();
        assert!(
            differing * 1000 <= per_thousand * pixels(gl).count(),
            "picture {index} differs in {differing} pixels"
        );
    }
}

impl Studio {
    pub(crate) fn null() -> Self {
        Self::new(&open(Backend::Null, true), [64, 64])
    }

    pub(crate) fn new(gpu: &Gpu, size: [u32; 2]) -> Self {
        let (assets, files) = (Assets::default(), Memory::new("the test's files"));
        assets.vfs().mount(engine_pack().unwrap(), 0);
        assets.vfs().mount(files.clone(), 100);
        let mut world = World::new();
        let camera =
            world.spawn((Camera { clear_color: Color::BLACK, ..Camera::orthographic(size[1] as f32) },));
        Self {
            world,
            camera,
            canvas: Canvas::default(),
            effects: Effects::default(),
            renderer: Renderer::new(gpu, &assets, Offscreen::FORMAT).unwrap(),
            assets,
            blend: 1.0,
            gpu: gpu.clone(),
            files,
            offscreen: Offscreen::new(gpu, size).unwrap(),
            pictures: Vec::new(),
        }
    }

    pub(crate) fn restart_renderer(&mut self) {
        self.renderer = Renderer::new(&self.gpu, &self.assets, Offscreen::FORMAT).unwrap();
    }

    pub(crate) fn resize(&mut self, size: [u32; 2]) {
        self.offscreen = Offscreen::new(&self.gpu, size).unwrap();
    }

    pub(crate) fn spawn(&mut self, x: f32, y: f32, component: impl Component) -> Entity {
        self.world.spawn((Transform::from_xyz(x, y, 0.0), component))
    }

    pub(crate) fn edit<T: Component>(&mut self, entity: Entity, change: impl FnOnce(&mut T)) {
        change(&mut self.world.get_mut::<T>(entity).unwrap());
    }

    pub(crate) fn place(&mut self, entity: Entity, position: [f32; 3]) {
        self.edit(entity, |transform: &mut Transform| transform.position = Vec3::from(position));
    }

    pub(crate) fn add(&self, width: u32, height: u32, texel: impl Fn(u32, u32) -> Rgba) -> Handle<Texture> {
        self.assets.add(texture(width, height, texel))
    }

    /// Puts a file in the game's pack, and waits for whatever that reloads.
    pub(crate) fn save(&self, path: &str, cooked: Cooked) {
        self.files.insert(AssetPath::new(path).unwrap(), cooked);
        self.assets.update();
        self.assets.wait_for_all();
    }

    /// One frame, within the upload budget.
    pub(crate) fn draw(&mut self) -> FrameStats {
        self.assets.update();
        self.world.update_poses();
        self.renderer.show_effects(&self.effects);
        let stats = self.renderer.draw(&self.world, &self.canvas, self.blend, self.offscreen.target());
        assert_eq!(self.gpu.errors(), [""; 0]);
        stats
    }

    /// One frame with everything uploaded, and its picture.
    pub(crate) fn shoot(&mut self) -> Picture {
        self.renderer.upload_all_next_frame();
        self.draw();
        self.read()
    }

    /// The last frame's picture, which the two back ends need not agree on.
    pub(crate) fn peek(&self) -> Picture {
        self.offscreen.read().unwrap()
    }

    pub(crate) fn read(&mut self) -> Picture {
        let picture = self.peek();
        if let Some(folder) = std::env::var_os("WIGEON_TEST_PICTURES") {
            let test = std::thread::current().name().unwrap_or_default().replace("::", "-");
            let name = format!("{test}-{}-{}.png", self.gpu.backend(), self.pictures.len());
            let file = std::fs::File::create(std::path::Path::new(&folder).join(name)).unwrap();
            let mut encoder = png::Encoder::new(file, picture.width, picture.height);
            encoder.set_color(png::ColorType::Rgba);
            encoder.write_header().unwrap().write_image_data(&picture.rgba).unwrap();
        }
        self.pictures.push(picture.clone());
        picture
    }
}

pub(crate) fn texture(width: u32, height: u32, texel: impl Fn(u32, u32) -> Rgba) -> Texture {
    let texels: Vec<u8> = (0..width * height).flat_map(|index| texel(index % width, index / width)).collect();
    Texture::from_rgba8(width, height, texels).unwrap()
}

/// Red and green over blue and yellow.
pub(crate) fn quarters(width: u32, height: u32) -> Texture {
    texture(width, height, |x, y| [RED, GREEN, BLUE, YELLOW][(2 * x / width + 2 * y / height * 2) as usize])
}

pub(crate) fn color(rgba: Rgba) -> Color {
    Color::from_srgb8(rgba)
}

pub(crate) fn rect(x: f32, y: f32, width: f32, height: f32) -> Rect {
    Rect::new(Vec2::new(x, y), Vec2::new(x + width, y + height))
}

pub(crate) fn pixels(picture: &Picture) -> impl Iterator<Item = Rgba> {
    picture.rgba.as_chunks().0.iter().copied()
}

pub(crate) fn count(picture: &Picture, rgba: Rgba) -> usize {
    pixels(picture).filter(|&pixel| pixel == rgba).count()
}

/// The left, top, right and bottom of the pixels that pass `test`; the last two are past the end.
pub(crate) fn extent(picture: &Picture, test: impl Fn(Rgba) -> bool) -> [u32; 4] {
    let passing = (0..).zip(pixels(picture)).filter(|&(_, pixel)| test(pixel));
    passing.fold([u32::MAX, u32::MAX, 0, 0], |[left, top, right, bottom], (index, _)| {
        let (x, y) = (index % picture.width, index / picture.width);
        [left.min(x), top.min(y), right.max(x + 1), bottom.max(y + 1)]
    })
}

pub(crate) fn linear(byte: u8) -> f32 {
    Color::srgb_to_linear(f32::from(byte) / 255.0)
}

/// The area in pixels that white covers in a black picture.
pub(crate) fn ink(picture: &Picture) -> f32 {
    pixels(picture).map(|pixel| linear(pixel[0])).sum()
}

pub(crate) fn is_near(a: Rgba, b: Rgba, tolerance: u8) -> bool {
    a.into_iter().zip(b).all(|(a, b)| a.abs_diff(b) <= tolerance)
}

#[track_caller]
pub(crate) fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}
