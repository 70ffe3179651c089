//! What a run leaves behind, and the files that flags ask for.

use std::path::Path;
use std::time::Duration;

use wigeon_core::data::to_json;
use wigeon_core::fs::{AtomicFile, write_atomic};
use wigeon_core::reflect::{NoLinks, to_value};
use wigeon_core::{Error, Reflect, Result};
use wigeon_gpu::Picture;
use wigeon_render::PassStats;
use wigeon_scene::World;

use crate::RunOptions;

/// A game that has run to its end.
#[non_exhaustive]
pub struct Finished {
    /// The entities after the last step.
    pub world: World,
    /// Counts and timings.
    pub stats: Stats,
    /// The last step's picture, if one was asked for.
    pub picture: Option<Picture>,
    /// How many errors the game reported and played on through, such as missing assets.
    pub errors: usize,
}

/// What `--stats` writes.
#[derive(Clone, Debug, Default, Reflect)]
#[non_exhaustive]
pub struct Stats {
    /// How many frames ran.
    pub frames: u64,
    /// How many entities there were at the end.
    pub entities: usize,
    /// Draw calls in the last frame.
    pub draw_calls: u32,
    /// Pipelines and bind groups set in the last frame.
    pub state_changes: u32,
    /// Triangles in all passes of the last frame, two to a quad.
    pub triangles: u64,
    /// Meshes that the cameras did not cull in the last frame.
    pub meshes: u32,
    /// What each part of the last frame took.
    pub passes: Vec<PassStats>,
    /// How many assets were in memory at the end.
    pub assets: usize,
    /// GPU memory that held textures and glyphs in the last frame.
    pub texture_bytes: usize,
    /// Buffers, textures, bindings, shaders and pipelines that were held at the end.
    pub gpu_objects: usize,
    /// The median frame, without waiting for the GPU.
    pub cpu_ms: f64,
    /// The median frame, with waiting for the GPU.
    pub frame_ms: f64,
    /// Sixteen hex digits that are the same for two runs that did not diverge.
    pub state_hash: String,
    /// The graphics API that drew, after any fallback.
    pub backend: String,
}

impl Finished {
    /// An error if the game reported any.
    pub fn outcome(&self) -> Result {
        match self.errors {
            0 => Ok(()),
            1 => Err(Error::new("the run had 1 error")),
            errors => Err(Error::new(format_args!("the run had {errors} errors"))),
        }
    }

    /// Writes each file that `options` names, even if another cannot be written.
    pub(crate) fn save(&self, options: &RunOptions) -> Result {
        let stats = |path| write_atomic(path, to_json(&to_value(&self.stats, &NoLinks)));
        let scene = |path| self.world.to_document("the live world").save(path);
        let screenshot = |(path, picture)| save_png(path, picture);
        let outcomes = [
            options.stats.as_deref().map(stats),
            options.save_scene.as_deref().map(scene),
            options.screenshot.as_deref().zip(self.picture.as_ref()).map(screenshot),
        ];
        outcomes.into_iter().flatten().collect()
    }
}

/// Writes a picture as a PNG file, whole or not at all.
pub fn save_png(path: &Path, picture: &Picture) -> Result {
    let mut file = AtomicFile::create(path)?;
    let mut encoder = png::Encoder::new(&mut file, picture.width, picture.height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    let written = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(&picture.rgba)?;
        writer.finish()
    });
    written.map_err(|error| Error::io(path, &error.into()))?;
    file.commit()
}

/// The times of the latest frames, in a ring, so that a long run takes no more memory.
pub(crate) struct FrameTimes {
    /// Without, and with, waiting.
    recent: Vec<[Duration; 2]>,
    count: u64,
}

impl Default for FrameTimes {
    fn default() -> Self {
        Self { recent: Vec::with_capacity(Self::KEPT), count: 0 }
    }
}

impl FrameTimes {
    const KEPT: usize = 4096;

    pub(crate) fn add(&mut self, whole: Duration, waited: Duration) {
        let times = [whole.saturating_sub(waited), whole];
        match self.recent.get_mut(self.count as usize % Self::KEPT) {
            Some(oldest) => *oldest = times,
            None => self.recent.push(times),
        }
        self.count += 1;
    }

    pub(crate) fn count(&self) -> u64 {
        self.count
    }

    /// In milliseconds: without, and with, waiting.
    pub(crate) fn medians(&self) -> (f64, f64) {
        let median = |column: usize| {
            let mut times: Vec<Duration> = self.recent.iter().map(|times| times[column]).collect();
            times.sort();
            times.get(times.len() / 2).map_or(0.0, |time| time.as_nanos() as f64 / 1e6)
        };
        (median(0), median(1))
    }
}
