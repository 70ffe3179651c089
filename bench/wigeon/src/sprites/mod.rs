//! Many small moving sprites, beside Bevy and macroquad.
//!
//! Every engine runs `sprite_work.rs`: the same places, speeds and textures, as entities, drawn to a
//! 1280x720 texture. A figure is the median whole frame after a warm-up, with the wait for the GPU.
//! `null` and Bevy both use wgpu's no-op device. Each run is a process of its own, so that its peak
//! resident memory is its own. Runs that draw must cover the same share of their last pictures.
//! Each peer's header says how it is set up.

mod game;
#[path = "../../../sprite_work.rs"]
mod work;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use wigeon_core::{Error, Result};

pub(crate) use self::game::Game;
use crate::table::{Figure, Table, Target};

const SPRITES: usize = 100_000;
const BEVY: &str = "Bevy 0.19.1";

/// What a run printed.
struct Run {
    frame: Figure,
    memory: Figure,
    /// The share of the last picture that sprites cover.
    covered: f64,
}

pub(crate) fn measure(table: &mut Table) -> Result {
    let (bevy, macroquad) = (build_peer("bevy")?, build_peer("macroquad")?);
    let this = std::env::current_exe().map_err(|error| Error::io("wigeon-bench", &error))?;
    let ours = |backend: &str, work: &str, sprites: usize, frames: u32| {
        run(Command::new(&this).args([
            "sprite-game",
            backend,
            work,
            &sprites.to_string(),
            &frames.to_string(),
        ]))
    };
    let theirs = |backend: &str, work: &str, frames: u32| {
        run(Command::new(&bevy).args([backend, work, &SPRITES.to_string(), &frames.to_string()]))
    };

    for depth in ["grouped", "random"] {
        let work = format!("100,000 moving sprites, {depth} depth");
        let (wigeon, peer) = (ours("null", depth, SPRITES, 300)?, theirs("null", depth, 30)?);
        table.add(&format!("{work}, `null`"), wigeon.frame, BEVY, peer.frame, Target::TimesBetter(8.0));
        table.add(
            "The same, peak memory",
            wigeon.memory,
            BEVY,
            peer.memory,
            Target::Under(Figure::Bytes(100e6)),
        );

        let (wigeon, peer) = (ours("vulkan", depth, SPRITES, 20)?, theirs("vulkan", depth, 10)?);
        check_pictures(&wigeon, &peer, BEVY)?;
        table.add(&format!("{work}, Vulkan"), wigeon.frame, BEVY, peer.frame, Target::TimesBetter(1.0));
    }

    let moving = ours("null", "grouped", SPRITES, 300)?;
    let peer = run(with_display(&macroquad).args([&SPRITES.to_string(), "20"]))?;
    check_pictures(&ours("gl", "grouped", SPRITES, 1)?, &peer, "macroquad")?;
    let recording = "macroquad 0.4.16, recording calls only";
    table.add("100,000 moving sprites, `null`", moving.frame, recording, peer.frame, Target::None);

    let baseline = "100,000 moving in Wigeon";
    let still = ours("null", "still", SPRITES, 300)?;
    table.add("100,000 still sprites, `null`", still.frame, baseline, moving.frame, Target::None);
    let million = ours("null", "random", 10 * SPRITES, 30)?;
    table.add("1,000,000 moving sprites, `null`", million.frame, baseline, moving.frame, Target::None);
    table.add("The same, peak memory", million.memory, baseline, moving.memory, Target::None);
    Ok(())
}

/// Builds a peer in the user's cache, where it outlives `cargo clean` and is shared between clones.
fn build_peer(name: &str) -> Result<PathBuf> {
    let cache = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
    let cache =
        cache.or_else(|| Some(std::env::home_dir()?.join(".cache"))).unwrap_or_else(std::env::temp_dir);
    let target = cache.join("wigeon/peers");
    let mut cargo = Command::new("cargo");
    cargo.args(["build", "--release", "--locked"]).env("CARGO_TARGET_DIR", &target);
    output(cargo.current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(name)))?;
    Ok(target.join(format!("release/{name}-peer")))
}

fn with_display(program: &Path) -> Command {
    if std::env::var_os("DISPLAY").is_some() || std::env::consts::OS != "linux" {
        return Command::new(program);
    }
    let mut command = Command::new("xvfb-run");
    command.args(["--auto-servernum", "--server-args=-screen 0 1280x720x24"]).arg(program);
    command
}

fn run(command: &mut Command) -> Result<Run> {
    let printed = output(command)?;
    let figures: Vec<f64> = printed.split_whitespace().filter_map(|word| word.parse().ok()).collect();
    let [seconds, bytes, covered] = figures[..] else {
        return Err(Error::new(format!("{command:?} printed `{printed}` instead of three figures")));
    };
    Ok(Run { frame: Figure::Seconds(seconds), memory: Figure::Bytes(bytes), covered })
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

/// A frame that draws less is no measure of anything.
fn check_pictures(ours: &Run, theirs: &Run, peer: &str) -> Result {
    if (ours.covered - theirs.covered).abs() < 0.01 && ours.covered > 0.5 {
        return Ok(());
    }
    let (ours, theirs) = (ours.covered, theirs.covered);
    Err(Error::new(format!("sprites cover {ours:.3} of Wigeon's picture and {theirs:.3} of {peer}'s")))
}
