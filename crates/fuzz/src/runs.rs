//! What runs leave on disk: recordings, the snapshots in them, saved games and the player's settings.

use std::fs;

use wigeon::platform::Headless;
use wigeon::{Result, Simulation, Snapshot, TickInput};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::game::{Game, SAMPLE, busy_player};
use crate::{SEPARATOR, Seed, net, pieces, unknown};

const REPLAY_HEADER: usize = 16;
const RECORD_HEADER: usize = 9;

/// The header and then each record's tag and payload, as pieces.
pub(crate) fn replay_seeds(game: &mut Game) -> Vec<Seed> {
    let files = ["alone", "server", "client"].map(|name| game.folder.path().join(name));
    let mut app = game.app();
    app.options.record = Some(files[0].clone());
    game.play(app).unwrap();
    if game.name == SAMPLE {
        net::converse(game, [&files[1], &files[2]].map(|file| Some(file.clone())));
    }
    let unframed = |file: Vec<u8>| {
        let (header, mut rest) = file.split_at(REPLAY_HEADER);
        let mut pieces = vec![header.to_vec()];
        while let Some((&[tag, a, b, c, d, ..], after)) = rest.split_first_chunk::<RECORD_HEADER>() {
            let payload;
            (payload, rest) = after.split_at(u32::from_le_bytes([a, b, c, d]) as usize);
            // With the outcomes, a replay would end at the first change.
            if !b"FD".contains(&tag) || game.name == "2d" {
                pieces.push([&[tag], payload].concat());
            }
        }
        ("run.replay".into(), pieces.join(SEPARATOR))
    };
    files.iter().filter_map(|file| fs::read(file).ok()).map(unframed).collect()
}

pub(crate) fn replay(game: &mut Game, _: &str, bytes: &[u8]) -> Result {
    let pieces = pieces(bytes);
    let mut recording = pieces[0].to_vec();
    for (&tag, payload) in pieces[1..].iter().filter_map(|piece| piece.split_first()) {
        let sum = xxh3_64_with_seed(payload, tag.into()) as u32;
        recording.extend(
            [&[tag][..], &(payload.len() as u32).to_le_bytes(), &sum.to_le_bytes(), payload].concat(),
        );
    }
    let (mut app, file) = (game.app(), game.folder.path().join("input.replay"));
    fs::write(&file, recording).unwrap();
    app.options.replay = Some(file);
    let mut run = wigeon::tools::Embedded::new(app)?;
    while !run.has_quit() {
        run.step()?;
    }
    Ok(())
}

fn play_on(simulation: &mut Simulation) -> Result {
    busy_player().into_iter().try_for_each(|events| simulation.step(&TickInput::new(events)))
}

fn under_way(game: &Game) -> Simulation {
    let mut simulation = Simulation::new(game.app()).unwrap();
    play_on(&mut simulation).unwrap();
    simulation
}

/// Without its seal.
pub(crate) fn snapshot_seeds(game: &mut Game) -> Vec<Seed> {
    let Snapshot(bytes) = under_way(game).snapshot().unwrap();
    vec![("snapshot".into(), bytes[..bytes.len() - size_of::<u64>()].to_vec())]
}

/// It takes no step afterwards: a snapshot holds Rapier's own state, which nothing here can vouch for.
pub(crate) fn restore(game: &mut Game, _: &str, bytes: &[u8]) -> Result {
    let build = xxh3_64_with_seed(env!("CARGO_PKG_VERSION").as_bytes(), game.registry.fingerprint());
    let snapshot = Snapshot([bytes, &xxh3_64_with_seed(bytes, build).to_le_bytes()].concat());
    Simulation::new(game.app())?.restore(&snapshot)
}

pub(crate) fn save_seeds(game: &mut Game) -> Vec<Seed> {
    vec![("slot.json".into(), under_way(game).save_game().unwrap().into_bytes())]
}

pub(crate) fn load_game(game: &mut Game, _: &str, bytes: &[u8]) -> Result {
    let mut simulation = Simulation::new(game.app())?;
    simulation.load_game(&String::from_utf8_lossy(bytes))?;
    play_on(&mut simulation)?;
    simulation.save_game().map(drop)
}

const KEPT_FILES: [&str; 2] = ["storage.json", "input.json"];

/// As the sample's script leaves them.
pub(crate) fn kept_seeds(game: &mut Game) -> Vec<Seed> {
    let folder = tempfile::tempdir().unwrap();
    let names = KEPT_FILES.into_iter().filter(|_| game.name == SAMPLE);
    let seed = |name: &str| {
        play_with_files(game, folder.path()).unwrap();
        (name.into(), fs::read(folder.path().join(name)).unwrap())
    };
    names.map(seed).collect()
}

pub(crate) fn start_with(game: &mut Game, name: &str, bytes: &[u8]) -> Result {
    let name = KEPT_FILES.into_iter().find(|known| *known == name).ok_or_else(unknown)?;
    let folder = tempfile::tempdir_in(&game.folder).unwrap();
    fs::write(folder.path().join(name), bytes).unwrap();
    play_with_files(game, folder.path())
}

fn play_with_files(game: &Game, folder: &std::path::Path) -> Result {
    let mut app = game.app();
    // A server opens no renderer.
    app.options.serve = true;
    let platform = Headless { frames: Some(2), data_folder: Some(folder.into()), ..app.headless() };
    app.play_on(Box::new(platform), false).map(drop)
}
