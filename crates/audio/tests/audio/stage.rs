//! A game with a sound device that renders into a buffer.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use wigeon_assets::{Assets, AssetsDesc, Handle};
use wigeon_audio::kira::backend::{Backend, Renderer};
use wigeon_audio::{Audio, AudioOutput, AudioSource, Sound};
use wigeon_core::data::parse_toml;
use wigeon_core::math::Vec2;
use wigeon_core::{Entity, Error, Result};
use wigeon_scene::World;

pub(crate) const RATE: u32 = 48_000;
pub(crate) const FRAMES_PER_STEP: usize = 800;

#[derive(Default)]
pub(crate) struct Socket {
    pub(crate) unplugged: bool,
    pub(crate) renderer: Option<Renderer>,
}

pub(crate) struct Buffer(Arc<Mutex<Socket>>);

impl Backend for Buffer {
    type Settings = Arc<Mutex<Socket>>;
    type Error = Error;

    fn setup(socket: Self::Settings, _: usize) -> Result<(Self, u32)> {
        let unplugged = socket.lock().unwrap().unplugged;
        if unplugged { Err(Error::new("the test's device is unplugged")) } else { Ok((Self(socket), RATE)) }
    }

    fn start(&mut self, renderer: Renderer) -> Result {
        self.0.lock().unwrap().renderer = Some(renderer);
        Ok(())
    }
}

pub(crate) struct Stage {
    pub(crate) world: World,
    pub(crate) assets: Assets,
    pub(crate) audio: Audio,
    pub(crate) output: AudioOutput<Buffer>,
    pub(crate) socket: Arc<Mutex<Socket>>,
}

impl Stage {
    /// `settings` is the text of an `[audio]` table.
    pub(crate) fn new(settings: &str) -> Self {
        Self::with_socket(settings, Socket::default())
    }

    pub(crate) fn with_socket(settings: &str, socket: Socket) -> Self {
        let (mut world, mut audio, socket) = (World::new(), Audio::default(), Arc::new(Mutex::new(socket)));
        wigeon_audio::register(&mut world);
        audio.configure(&parse_toml(settings.as_bytes()).unwrap().read().unwrap()).unwrap();
        let assets = Assets::new(AssetsDesc { threads: 0, ..Default::default() });
        Self { world, assets, audio, output: AudioOutput::open(socket.clone()), socket }
    }

    /// A sound whose every sample is `level`, so that a sample shows what multiplied it.
    pub(crate) fn flat(&self, level: f32, seconds: f32) -> Handle<Sound> {
        self.assets.add(wav(RATE, seconds, |_| [level]))
    }

    pub(crate) fn drone(&self, level: f32) -> AudioSource {
        AudioSource { looping: true, ..self.flat(level, 0.1).into() }
    }

    /// A sound whose every sample is a tenth of its own time.
    pub(crate) fn clock(&self, seconds: f32) -> Handle<Sound> {
        self.assets.add(wav(RATE, seconds, |time| [time / 10.0]))
    }

    pub(crate) fn tone(&self, rate: u32, hertz: f32) -> Handle<Sound> {
        self.assets.add(wav(rate, 1.0, |time| [0.5 * (time * hertz * std::f32::consts::TAU).sin()]))
    }

    pub(crate) fn step(&mut self) {
        self.world.begin_step();
        self.world.update_poses();
        self.audio.step(&mut self.world, &self.assets, Entity::NONE, 1.0 / 60.0);
        self.output.follow(&self.audio, &self.assets);
    }

    /// What the device takes in one step's time: left in X and right in Y.
    pub(crate) fn render(&mut self) -> Vec<Vec2> {
        let mut samples = [0.0; FRAMES_PER_STEP * 2];
        if let Some(renderer) = &mut self.socket.lock().unwrap().renderer {
            renderer.on_start_processing();
            renderer.process(&mut samples, 2);
        }
        self.output.watch_device(Duration::from_secs(1) / 60);
        samples.chunks(2).map(Vec2::from_slice).collect()
    }

    pub(crate) fn run(&mut self, steps: usize) -> Vec<Vec2> {
        (0..steps).flat_map(|_| (self.step(), self.render()).1).collect()
    }

    /// The last frame, once ramps have had time to end.
    pub(crate) fn settled(&mut self) -> Vec2 {
        *self.run(3).last().unwrap()
    }
}

/// A WAV file of 32-bit floats.
pub(crate) fn wav<const CHANNELS: usize>(
    rate: u32,
    seconds: f32,
    at: impl Fn(f32) -> [f32; CHANNELS],
) -> Sound {
    let (frames, channels) = ((seconds * rate as f32).round() as u32, CHANNELS as u32);
    let size = frames * channels * 4;
    let format = [16, 3 | channels << 16, rate, rate * channels * 4, (channels * 4) | 32 << 16];
    let mut file = [b"RIFF", &(36 + size).to_le_bytes()[..], b"WAVEfmt "].concat();
    file.extend(format.into_iter().flat_map(u32::to_le_bytes));
    file.extend(b"data".iter().chain(&size.to_le_bytes()));
    file.extend((0..frames).flat_map(|frame| at(frame as f32 / rate as f32)).flat_map(f32::to_le_bytes));
    Sound { sample_rate: rate, channels: channels as u16, frames: frames.into(), file: file.into() }
}

pub(crate) fn peak(frames: &[Vec2]) -> f32 {
    frames.iter().map(|frame| frame.abs().max_element()).fold(0.0, f32::max)
}

/// The largest change from one frame to the next: in a flat sound, a click.
pub(crate) fn steepest(frames: &[Vec2]) -> f32 {
    frames.windows(2).map(|pair| (pair[1] - pair[0]).abs().max_element()).fold(0.0, f32::max)
}

#[track_caller]
pub(crate) fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() < 0.002, "found {found}, expected {expected}");
}
