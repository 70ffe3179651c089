//! The flags that `wigeon run` and every shipped game share.

use std::path::PathBuf;

use clap::Args;
use wigeon_core::math::UVec2;
use wigeon_gpu::Backend;

/// How to run a game this time. The default is a window and the project's own settings.
#[derive(Args, Clone, Debug, Default)]
pub struct RunOptions {
    /// The scene to start in, in place of the project's
    #[arg(long, value_name = "PATH")]
    pub scene: Option<String>,
    /// A pack or folder whose assets override the game's; repeatable, and a later one wins
    #[arg(long, value_name = "PAK|DIR")]
    pub mount: Vec<PathBuf>,
    /// The graphics API to try first: vulkan, gl, dx12, metal, or null to draw nothing
    #[arg(long, value_name = "NAME")]
    pub backend: Option<Backend>,
    /// The size of the window or screenshot, such as 1280x720
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    pub size: Option<UVec2>,
    /// Fill the screen
    #[arg(long)]
    pub fullscreen: bool,
    /// Do not wait for the display between frames
    #[arg(long)]
    pub no_vsync: bool,
    /// Show draws, binds, triangles and time for each pass; F3 does too
    #[arg(long)]
    pub overlay: bool,
    /// Seeds the game's randomness [default: 0 when headless, else a new one each run]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Write the run's input to a file as it goes, to replay it later
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Play a recording, with its seed and scene, and stop at the first step that differs
    #[arg(long, value_name = "FILE")]
    pub replay: Option<PathBuf>,
    /// Let others join, at an address such as 0.0.0.0:7777; a port alone is for this machine only
    #[arg(long, value_name = "ADDR", conflicts_with_all = ["join", "replay"])]
    pub host: Option<String>,
    /// Join the server at this address
    #[arg(long, value_name = "ADDR", conflicts_with = "replay")]
    pub join: Option<String>,
    /// Be a dedicated server, with no window, graphics, sound or player of its own
    #[arg(long, conflicts_with_all = ["join", "replay", "screenshot"])]
    pub serve: bool,
    /// What a server asks of those who join, or what to tell one
    #[arg(long, value_name = "TEXT", env = "WIGEON_PASSWORD", hide_env_values = true)]
    pub password: Option<String>,
    /// A join token, in place of the password
    #[arg(
        long,
        value_name = "TEXT",
        env = "WIGEON_TOKEN",
        hide_env_values = true,
        allow_hyphen_values = true
    )]
    pub token: Option<String>,
    /// Open no window, and take one step a frame on a virtual clock, or in real time when networked
    #[arg(long)]
    pub headless: bool,
    /// Stop after this many frames
    #[arg(long, value_name = "N")]
    pub frames: Option<u64>,
    /// At the end, save the picture
    #[arg(long, value_name = "FILE.png")]
    pub screenshot: Option<PathBuf>,
    /// At the end, save the live world as a scene
    #[arg(long, value_name = "FILE")]
    pub save_scene: Option<PathBuf>,
    /// At the end, save counts, timings and the state hash as JSON
    #[arg(long, value_name = "FILE")]
    pub stats: Option<PathBuf>,
}

impl RunOptions {
    pub(crate) fn is_networked(&self) -> bool {
        self.serve || self.host.is_some() || self.join.is_some()
    }
}

/// Reads a size such as `1280x720`.
pub fn parse_size(text: &str) -> Result<UVec2, String> {
    const LONGEST_SIDE: u32 = 16384;
    let side = |digits: &str| digits.trim().parse().ok().filter(|side| (1..=LONGEST_SIDE).contains(side));
    let sides =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some((side(width)?, side(height)?)));
    sides
        .map(UVec2::from)
        .ok_or_else(|| format!("write it like 1280x720, with sides from 1 to {LONGEST_SIDE}"))
}
