//! `wigeon cook` beside `godot3-server --export-pack`, and beside a `find` that stats the tree.
//!
//! Each figure is a whole process, from its start to a pack on disk, with the sources in the
//! system's file cache. The programs get copies of the same generated PNG files, and their packs are
//! checked. Godot's time includes starting its editor, as it does for its users. Wigeon's figures
//! are medians, and Godot's are the better of two runs.

mod godot;
mod pictures;
mod reload;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use wigeon_core::{Error, Result};

use self::godot::Godot;
use self::pictures::Pictures;
use crate::programs::{GODOT, run, write};
use crate::table::{Figure, Table, Target};
use crate::timing::median;

pub(crate) fn measure(table: &mut Table) -> Result {
    let scratch = tempfile::tempdir().map_err(Error::new)?;
    photographs(table, &scratch.path().join("photographs"))?;
    sprites(table, &scratch.path().join("sprites"))?;
    large_project(table, &scratch.path().join("large"))
}

fn photographs(table: &mut Table, folder: &Path) -> Result {
    let pictures = Pictures::photographs(200, 512)?;
    let rule = "[[rules]]\nfiles = '*.png'\ncompression = 'bc1'\nmipmaps = true";
    let (wigeon, godot) = (Wigeon::new(folder, &pictures, rule)?, Godot::new(folder, &pictures, true)?);
    let (ours, theirs) = (median_of(5, || wigeon.cold())?, better_of_two(|| godot.cold())?);
    // Half a byte a texel, and a third more for the mip levels. LZ4 may save Wigeon a little.
    let expected = (pictures.count() * 512 * 512 / 2 * 4 / 3) as f64;
    for pack in [wigeon.pack(), godot.pack()] {
        let size = pack.metadata().map_err(|error| Error::io(&pack, &error))?.len();
        if !(0.8..1.02).contains(&(size as f64 / expected)) {
            return Err(Error::new("its size is not that of BC1 with mip levels").in_file(pack.display()));
        }
    }
    table.add(
        "Cook 200 photographs of 512x512 to BC1 with mips",
        ours,
        GODOT,
        theirs,
        Target::TimesBetter(4.0),
    );
    Ok(())
}

fn sprites(table: &mut Table, folder: &Path) -> Result {
    let pictures = Pictures::sprites(5_000)?;
    let (wigeon, godot) = (Wigeon::new(folder, &pictures, "")?, Godot::new(folder, &pictures, false)?);
    let (ours, theirs) = (median_of(5, || wigeon.cold())?, better_of_two(|| godot.cold())?);
    table.add("Cook 5,000 sprites of 32x32", ours, GODOT, theirs, Target::TimesBetter(6.0));
    let (ours, theirs) = (median_of(11, || wigeon.unchanged())?, better_of_two(|| godot.unchanged())?);
    table.add("The same, nothing changed", ours, GODOT, theirs, Target::TimesBetter(40.0));
    Ok(())
}

fn large_project(table: &mut Table, folder: &Path) -> Result {
    let wigeon = Wigeon::new(folder, &Pictures::sprites(50_000)?, "")?;
    wigeon.cold()?;
    // A test of size that no file meets: it stats each one and prints nothing.
    let find = || run(Command::new("find").arg(wigeon.root.join("assets")).args(["-size", "+1G"]));
    let turns: Vec<_> = (0..11).map(|_| Ok((wigeon.unchanged()?, find()?.0))).collect::<Result<_>>()?;
    let unchanged = Figure::Seconds(median(turns.iter().map(|turn| turn.0)));
    let find = Figure::Seconds(median(turns.iter().map(|turn| turn.1)));
    table.add("Cook 50,000 sprites, nothing changed", unchanged, "`find -size`", find, Target::AtMost(3.0));

    let (work, on_screen) = ("One of them, from saving to the screen", reload::save_to_screen(&wigeon)?);
    table.add(work, on_screen, "the cook with nothing changed", unchanged, Target::AtMost(3.0));
    table.add(work, on_screen, "`find -size`", find, Target::AtMost(3.0));
    Ok(())
}

struct Wigeon {
    program: PathBuf,
    root: PathBuf,
    count: usize,
}

impl Wigeon {
    fn new(folder: &Path, pictures: &Pictures, settings: &str) -> Result<Self> {
        let root = folder.join("wigeon");
        pictures.write_to(&root.join("assets"))?;
        write(&root.join("wigeon.toml"), settings)?;
        let program = std::env::current_exe().map_err(Error::new)?.with_file_name("wigeon");
        Ok(Self { program, root, count: pictures.count() })
    }

    fn command(&self, name: &str) -> Command {
        let mut command = Command::new(&self.program);
        command.arg(name).arg(&self.root);
        command
    }

    fn pack(&self) -> PathBuf {
        self.root.join("build/game.pak")
    }

    fn cold(&self) -> Result<f64> {
        // Absent at first. Were one to stay, the count below would tell.
        let _ = [".wigeon", "build"].map(|made| fs::remove_dir_all(self.root.join(made)));
        self.cook("cooked")
    }

    fn unchanged(&self) -> Result<f64> {
        self.cook("cached")
    }

    fn cook(&self, all_are: &str) -> Result<f64> {
        let (seconds, printed) = run(self.command("cook").arg("--json"))?;
        let report: serde_json::Value = serde_json::from_str(&printed).map_err(Error::new)?;
        if report[all_are] != self.count {
            return Err(Error::new(format!("not every asset was {all_are}: {report}")));
        }
        Ok(seconds)
    }
}

fn median_of(runs: usize, run: impl Fn() -> Result<f64>) -> Result<Figure> {
    Ok(Figure::Seconds(median((0..runs).map(|_| run()).collect::<Result<Vec<_>>>()?)))
}

fn better_of_two(run: impl Fn() -> Result<f64>) -> Result<Figure> {
    Ok(Figure::Seconds(run()?.min(run()?)))
}
