//! Timing whole frames, of Wigeon and of its peers.
//!
//! Every engine runs `bench/work`, as entities, drawn to a 1280x720 texture. A figure is the median
//! frame after a warm-up, with the wait for the GPU. `null` and Bevy both use wgpu's no-op device.
//! Each run is a process of its own, so that its peak resident memory is its own. Each peer's header
//! says how it is set up.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Instant;

use wigeon::assets::Memory;
use wigeon::{App, AppDesc, Backend, RunOptions};
use wigeon_core::{Error, Result};

use crate::table::Figure;
use crate::work;

pub(crate) const BEVY: &str = "Bevy 0.19.1";

/// What a run printed.
pub(crate) struct Run {
    pub(crate) frame: Figure,
    pub(crate) memory: Figure,
    /// The share of the last picture that the work covers.
    covered: f64,
}

impl Run {
    /// Runs one of this program's hidden commands.
    pub(crate) fn of_wigeon(
        game: &str,
        backend: &str,
        work: &str,
        count: usize,
        frames: u32,
    ) -> Result<Self> {
        let this = std::env::current_exe().map_err(|error| Error::io("wigeon-bench", &error))?;
        Self::of(Command::new(this).args([game, backend, work, &count.to_string(), &frames.to_string()]))
    }

    /// On `null`, the faster of Bevy's runs with and without the features that let it cull on the GPU.
    pub(crate) fn of_bevy(backend: &str, work: &str, count: usize, frames: u32) -> Result<Self> {
        let bevy = build_peer("bevy")?;
        let run = |backend| {
            Self::of(Command::new(&bevy).args([backend, work, &count.to_string(), &frames.to_string()]))
        };
        if backend != "null" {
            return run(backend);
        }
        Ok(run("null")?.or_faster(run("null-full")?))
    }

    pub(crate) fn or_faster(self, other: Self) -> Self {
        if other.frame.amount() < self.frame.amount() { other } else { self }
    }

    pub(crate) fn of(command: &mut Command) -> Result<Self> {
        let printed = output(command)?;
        let figures: Vec<f64> = printed.split_whitespace().filter_map(|word| word.parse().ok()).collect();
        let [seconds, bytes, covered] = figures[..] else {
            return Err(Error::new(format!("{command:?} printed `{printed}` instead of three figures")));
        };
        Ok(Self { frame: Figure::Seconds(seconds), memory: Figure::Bytes(bytes), covered })
    }

    /// A frame that draws less is no measure of anything.
    pub(crate) fn check_draws_as_much_as(&self, theirs: &Self, peer: &str) -> Result {
        let (ours, theirs) = (self.covered, theirs.covered);
        if (ours - theirs).abs() < 0.01 && ours > 0.05 {
            return Ok(());
        }
        Err(Error::new(format!("the work covers {ours:.3} of Wigeon's picture and {theirs:.3} of {peer}'s")))
    }
}

/// An empty game that will run for `frames` timed frames.
pub(crate) fn game(backend: Backend, frames: usize, content: Memory) -> Result<App> {
    let options = RunOptions {
        backend: Some(backend),
        size: Some(work::SCREEN.into()),
        headless: true,
        frames: Some((work::WARM_UP_FRAMES + frames + 1) as u64),
        ..Default::default()
    };
    App::new(AppDesc { options, content: Some(Box::new(content)), ..Default::default() })
}

/// Plays a [`game`], and prints what a [`Run`] reads.
pub(crate) fn play(mut app: App, covers: fn(&[u8]) -> bool) -> Result {
    // From one step to the next is a whole frame, waiting for the GPU included.
    let (mark, marks) = mpsc::channel();
    app.on_step(move |_| mark.send(Instant::now()).map_err(Error::new));

    let (backend, platform) = (app.options.backend.unwrap_or(Backend::Null), Box::new(app.headless()));
    let finished = app.play_on(platform, backend != Backend::Null)?;
    if finished.errors > 0 || finished.stats.backend != backend.name() {
        return Err(Error::new(format!("the game did not run cleanly on {backend}")));
    }
    let marks: Vec<Instant> = marks.try_iter().collect();
    let mut times: Vec<_> = marks.windows(2).map(|pair| pair[1] - pair[0]).collect();
    work::report(&mut times, || finished.picture.map(|picture| picture.rgba).unwrap_or_default(), covers);
    Ok(())
}

/// Peers are built in the user's cache, where they outlive `cargo clean` and are shared between clones.
pub(crate) fn peers_folder() -> PathBuf {
    let cache = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
    let cache =
        cache.or_else(|| Some(std::env::home_dir()?.join(".cache"))).unwrap_or_else(std::env::temp_dir);
    cache.join("wigeon/peers")
}

pub(crate) fn peer_build(name: &str) -> Command {
    let mut cargo = Command::new("cargo");
    cargo.args(["build", "--release", "--locked"]).env("CARGO_TARGET_DIR", peers_folder());
    cargo.current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(name));
    cargo
}

pub(crate) fn build_peer(name: &str) -> Result<PathBuf> {
    let program = format!("{name}-peer");
    output(peer_build(name).args(["--bin", &program]))?;
    Ok(peers_folder().join("release").join(program))
}

fn output(command: &mut Command) -> Result<String> {
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .map_err(|error| Error::io(command.get_program(), &error))?;
    if !output.status.success() {
        return Err(Error::new(format!("{command:?} ended with {}", output.status)));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
