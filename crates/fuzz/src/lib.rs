//! The bodies of the fuzz targets. `scripts/fuzz` runs them under libFuzzer, and this crate's test runs
//! each briefly, so that none can rot.
//!
//! Goals, in order:
//!
//! 1. **Past the door.** Checksums are made right, so that a changed byte reaches the parser.
//! 2. **Past the parser.** Cooked arrays are used in place, so what is accepted is played and drawn.
//! 3. **No corpus to keep.** Seeds are made from the examples, the templates and `sample/`.
//!
//! An input is a line that says which file of which game it stands for, and then that file.
//! No target opens a socket, or writes outside a temporary folder.

mod assets;
mod cache;
mod components;
mod edits;
mod game;
mod mutate;
mod net;
mod packs;
mod runs;
mod samples;

use wigeon::Result;

use crate::game::Game;
pub use crate::mutate::mutate;

/// A file's name within its game, and its content.
type Seed = (String, Vec<u8>);

/// One parser, or a family of them.
pub struct Target {
    /// What `scripts/fuzz` calls it.
    pub name: &'static str,
    seeds: fn(&mut Game) -> Vec<Seed>,
    run: fn(&mut Game, &str, &[u8]) -> Result,
}

/// Every target.
pub const TARGETS: [Target; 12] = [
    Target { name: "pack", seeds: packs::seeds, run: packs::run },
    Target { name: "cooked", seeds: assets::cooked_seeds, run: assets::load },
    Target { name: "source", seeds: assets::source_seeds, run: assets::cook },
    Target { name: "component", seeds: components::seeds, run: assets::cook },
    Target { name: "settings", seeds: assets::settings_seeds, run: assets::cook },
    Target { name: "cache", seeds: cache::seeds, run: cache::run },
    Target { name: "replay", seeds: runs::replay_seeds, run: runs::replay },
    Target { name: "snapshot", seeds: runs::snapshot_seeds, run: runs::restore },
    Target { name: "save", seeds: runs::save_seeds, run: runs::load_game },
    Target { name: "kept", seeds: runs::kept_seeds, run: runs::start_with },
    Target { name: "net", seeds: net::seeds, run: net::run },
    Target { name: "edit", seeds: edits::seeds, run: edits::run },
];

/// In a longer seed, nearly every change would land among texels or samples.
const LONGEST_SEED: usize = 32 << 10;

/// Runs targets. It cooks each game when an input first names it.
#[derive(Default)]
pub struct Harness {
    games: [Option<Game>; game::FOLDERS.len()],
}

impl Harness {
    /// Inputs that `target` accepts.
    pub fn seeds(&mut self, target: &Target) -> Vec<Vec<u8>> {
        let mut inputs = Vec::new();
        for (name, _) in game::FOLDERS {
            let seeds = (target.seeds)(self.game(name).expect("it is listed"));
            let short = seeds.into_iter().filter(|(_, bytes)| bytes.len() <= LONGEST_SEED);
            inputs
                .extend(short.map(|(file, bytes)| [format!("{name}/{file}\n").into_bytes(), bytes].concat()));
        }
        inputs
    }

    /// Gives `input` to `target`.
    ///
    /// # Errors
    /// If the engine refuses it, which is no fault.
    ///
    /// # Panics
    /// On a fault in the engine.
    pub fn run(&mut self, target: &Target, input: &[u8]) -> Result {
        let (line, bytes) = split(input);
        let named = str::from_utf8(line).ok().and_then(|line| line.trim_end().split_once('/'));
        let (game, file) =
            named.and_then(|(game, file)| Some((self.game(game)?, file))).ok_or_else(unknown)?;
        (target.run)(game, file, bytes)
    }

    fn game(&mut self, name: &str) -> Option<&mut Game> {
        let at = game::FOLDERS.iter().position(|(known, _)| *known == name)?;
        Some(self.games[at].get_or_insert_with(|| Game::open(game::FOLDERS[at])))
    }
}

/// An input's first line, with its end, and the rest.
pub fn split(input: &[u8]) -> (&[u8], &[u8]) {
    input.split_at(input.iter().position(|&byte| byte == b'\n').map_or(0, |end| end + 1))
}

fn unknown() -> wigeon::Error {
    wigeon::Error::new("the input's first line names no file of a game")
}

/// Parts the records or datagrams of an input. Lengths would be spoilt by every insertion.
const SEPARATOR: &[u8] = b"\xfe\n\xfe";

fn pieces(mut bytes: &[u8]) -> Vec<&[u8]> {
    let mut pieces = Vec::new();
    while let Some(end) = bytes.windows(SEPARATOR.len()).position(|it| it == SEPARATOR) {
        pieces.push(&bytes[..end]);
        bytes = &bytes[end + SEPARATOR.len()..];
    }
    pieces.push(bytes);
    pieces
}
