//! Loading: what it costs the frames of a game that plays on, and what opening a pack costs.
//!
//! Frames: 2,000 sprites move at 60 Hz in real time, at 1280x720. After five seconds the game changes
//! to a level of 1 GiB (see [`level`]), which is read, checked, decompressed and sent to the GPU while
//! they move on. The frames from the request to the new level's first stand beside those before it.
//! A frame's time runs from when it was due, so it includes waiting for a core. The pack has just been
//! written, so it is read from the system's cache: faster than from a disk, and so harder on the frames.
//! `null` shows the engine's own cost. On a software driver, Vulkan adds a GPU's work of clearing and
//! filling a gigabyte, done by the same cores.
//!
//! Packs: opening one from its file, with few entries and with many, in turns.

mod level;
mod paced;

use std::cell::Cell;
use std::fs::File;
use std::io::BufWriter;
use std::path::Path;
use std::rc::Rc;

use wigeon::assets::kinds::Blob;
use wigeon::prelude::*;
use wigeon::{Backend, Error, Result, RunOptions};
use wigeon_assets::{AssetPath, Cooked, Pack, PackWriter, Stored};

use self::paced::Paced;
use crate::table::{Figure, Table, Target};
use crate::timing::{median, seconds};

const WARM_UP_FRAMES: usize = 30;
const QUIET_FRAMES: usize = 300;
const QUARTER_FRAME: f64 = 0.25 / 60.0;

pub(crate) fn measure(table: &mut Table) -> Result {
    let folder = tempfile::tempdir().map_err(Error::new)?;
    opening(table, folder.path())?;

    let pack = folder.path().join("level.pak");
    write_pack(&pack, level::assets())?;
    for backend in [Backend::Null, Backend::Vulkan] {
        let [quiet, loading] = frames(&pack, backend)?;
        log::info!("  the level took {} frames to arrive", loading.len());
        for (which, share, target) in
            [("99th-percentile", 0.99, Target::AddsLessThan(QUARTER_FRAME)), ("Longest", 1.0, Target::None)]
        {
            let work = format!("{which} frame while 1 GiB loads, {backend}");
            table.add(
                &work,
                percentile(&loading, share),
                "Nothing loading",
                percentile(&quiet, share),
                target,
            );
        }
    }
    Ok(())
}

/// The times of the frames before the level was asked for, and of those until it began.
fn frames(pack: &Path, backend: Backend) -> Result<[Vec<f64>; 2]> {
    let options =
        RunOptions { backend: Some(backend), size: Some([1280, 720].into()), ..RunOptions::default() };
    let mut app =
        App::new(AppDesc { content: Some(Box::new(Pack::open(pack)?)), options, ..AppDesc::default() })?;
    let mut rng = Rng::new(1);
    for _ in 0..2000 {
        let position = vec3(rng.range(-8.0..8.0), rng.range(-5.0..5.0), 0.0);
        app.world.spawn((
            Transform { position, ..Transform::default() },
            Sprite::plain(Vec2::splat(0.05), Color::WHITE),
        ));
    }
    let has_begun = Rc::new(Cell::new(false));
    let told = has_begun.clone();
    app.on_start(move |tick| {
        if tick.time.count > 0 {
            told.set(true);
            tick.quit();
        }
    });
    app.on_step(|tick| {
        for mut transform in tick.world.query::<&mut Transform>() {
            transform.position = Quat::from_rotation_z(0.01) * transform.position;
        }
        if tick.time.count == (WARM_UP_FRAMES + QUIET_FRAMES) as u64 {
            tick.change_scene(level::SCENE);
        }
    });

    let platform = Paced::default();
    let finished = app.play_on(Box::new(platform.clone()), false)?;
    if !has_begun.get() || finished.errors > 0 || finished.stats.backend != backend.to_string() {
        return Err(Error::new(format!("the level did not load on {backend}")));
    }
    let mut quiet = platform.times.take().split_off(WARM_UP_FRAMES);
    let loading = quiet.split_off(QUIET_FRAMES);
    Ok([quiet, loading])
}

fn percentile(times: &[f64], share: f64) -> Figure {
    let mut times = times.to_vec();
    times.sort_by(f64::total_cmp);
    Figure::Seconds(times[(share * times.len() as f64).ceil() as usize - 1])
}

fn opening(table: &mut Table, folder: &Path) -> Result {
    let packs = [100, 500_000].map(|entries| (entries, folder.join(format!("{entries}.pak"))));
    for (entries, file) in &packs {
        let note = |number: u32| {
            Ok((format!("notes/{number:06}.txt"), Cooked::new::<Blob>(&number.to_le_bytes()[..])))
        };
        write_pack(file, (0..*entries).map(note))?;
        Pack::open(file)?.verify()?;
    }
    let turns: Vec<_> =
        (0..1001).map(|_| packs.each_ref().map(|(_, file)| seconds(|| Pack::open(file)))).collect();
    let [few, many] = [0, 1].map(|pack| Figure::Seconds(median(turns.iter().map(|turn| turn[pack]))));
    table.add("Opening a pack of 500,000 entries", many, "One of 100 entries", few, Target::AtMost(2.0));
    Ok(())
}

fn write_pack(file: &Path, assets: impl Iterator<Item = Result<(String, Cooked)>>) -> Result {
    let failed = |error| Error::io(file, &error);
    let mut writer = PackWriter::new(BufWriter::new(File::create(file).map_err(failed)?)).map_err(failed)?;
    for asset in assets {
        let (path, cooked) = asset?;
        writer.add(&AssetPath::new(&path)?, &Stored::new(&cooked)).map_err(failed)?;
    }
    // Or the system would be writing it out during the measurement.
    writer.finish().and_then(|out| out.get_ref().sync_all()).map_err(failed)
}
