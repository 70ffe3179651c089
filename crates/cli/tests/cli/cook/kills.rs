//! Cooks that are killed, fill the disk, or run at once.

use std::fs::{self, File};
use std::process::Stdio;
use std::time::{Duration, Instant, SystemTime};

use wigeon_core::math::Rng;
use wigeon_testing::{SmallDisk, size};

use super::*;

/// Each asset's two names.
const NAMES: [[&str; 2]; 4] = [
    ["duck.svg", "drake.svg"],
    ["duck.scene.json", "drake.scene.json"],
    ["depth.wgsl", "deep.wgsl"],
    ["a.bin", "b.bin"],
];

fn edit(project: &Sandbox, rng: &mut Rng) {
    let (kind, which) = (rng.below(NAMES.len()), rng.below(2));
    let [path, other] = [which, 1 - which].map(|which| format!("assets/{}", NAMES[kind][which]));
    let exists = project.path(&path).exists();
    match rng.below(8) {
        0 if exists => fs::remove_file(project.path(&path)).unwrap(),
        1 if exists => fs::rename(project.path(&path), project.path(&other)).unwrap(),
        2 => {
            let compression = ["none", "bc1", "bc7"][rng.below(3)];
            project.write(
                "assets/duck.svg.meta",
                format!(r#"{{ "compression": "{compression}", "mipmaps": true }}"#),
            );
        }
        _ => {
            let version = rng.below(4);
            match kind {
                0 => project.write(&path, drawing(&format!("#{version}f0"))),
                1 => project.write(&path, sprite(NAMES[0][version % 2])),
                2 => project.write(&path, format!("const DEPTH = {version};")),
                _ => project.write(&path, noise(version as u64, 1 << 16)),
            };
            let file = File::options().write(true).open(project.path(&path)).unwrap();
            file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000)).unwrap();
        }
    }
}

/// The name and size of each file in a folder.
fn listing(project: &Sandbox, folder: &str) -> Vec<(std::ffi::OsString, u64)> {
    let entries = fs::read_dir(project.path(folder)).into_iter().flatten().flatten();
    entries.filter_map(|entry| Some((entry.file_name(), entry.metadata().ok()?.len()))).collect()
}

/// Kills a cook as it writes to the cache, as it writes the pack, or at any time within `usual`.
/// Returns whether the kill came before the end.
fn kill_a_cook(project: &Sandbox, rng: &mut Rng, usual: Duration) -> bool {
    let watched = [Some(".wigeon/cache"), Some("build"), None][rng.below(3)];
    let before = watched.map(|folder| listing(project, folder));
    let deadline = Instant::now() + usual.mul_f32(rng.unit());
    let mut cook = Process::start(project.command(&["cook"]).stderr(Stdio::null()));
    let is_time =
        || watched.map_or(Instant::now() > deadline, |folder| Some(listing(project, folder)) != before);
    while !is_time() && !cook.has_ended() {
        std::thread::sleep(Duration::from_micros(100));
    }
    !cook.has_ended()
}

/// Any pack that is there is whole, and the next cook gives the pack and the errors of a clean one.
/// Returns how long that took.
fn assert_heals(project: &Sandbox, rng: &mut Rng, round: usize) -> Duration {
    let errors = |project: &Sandbox, jobs: usize| {
        let printed =
            project.command(&["cook", "--json", "--jobs", &jobs.to_string()]).output().unwrap().stdout;
        serde_json::from_slice::<Value>(&printed).unwrap()["errors"].take()
    };
    if project.path(PACK).exists() {
        project.expect(0, &["pak", "verify", PACK]);
    }
    if rng.chance(0.5) {
        edit(project, rng);
    }
    let (clean, start) = (checkout(project), Instant::now());
    let (expected, took) = (errors(&clean, 1), start.elapsed());
    assert_eq!(errors(project, 1 + rng.below(4)), expected, "round {round}");
    assert!(pack(project) == pack(&clean), "round {round}");
    assert_eq!(listing(project, "build").len(), 1, "half-written packs are cleared away");
    assert_eq!(project.read(".wigeon/.gitignore"), "*\n");
    took
}

#[test]
fn random_edits_and_kills_end_in_the_pack_and_errors_of_a_clean_cook() {
    let (project, rng) = (project(), &mut Rng::new(4));
    let (wanted, mut kills, mut usual) = (size(12, 200), 0, Duration::ZERO);
    for round in 0..10 * wanted {
        (0..1 + rng.below(3)).for_each(|_| edit(&project, rng));
        // Enough to write that a kill finds the cook at it.
        project.write("assets/bulk.bin", noise(round as u64, 1 << 20));
        kills += usize::from(kill_a_cook(&project, rng, usual));
        usual = assert_heals(&project, rng, round);
        if kills == wanted {
            return;
        }
    }
    panic!("nearly every cook ended before its kill");
}

#[test]
fn a_cook_that_fills_the_disk_says_so_and_the_next_equals_a_clean_one() {
    let (sources, project, rng, mut refusals) = (project(), Sandbox::new(), &mut Rng::new(5), 0);
    let Some(disk) = SmallDisk::mount(project.path("")) else { return };
    project.copy_in(&sources.path(""), &["wigeon.toml", "assets"]);
    for round in 0..size(8, 200) {
        edit(&project, rng);
        project.write("assets/bulk.bin", noise(round as u64, 32 << 10));
        disk.fill(if round == 0 { 0 } else { rng.below(192 << 10) });
        let output = project.command(&["cook"]).output().unwrap();
        let logged = String::from_utf8_lossy(&output.stderr);
        assert!(matches!(output.status.code(), Some(0 | 1)), "round {round}: {logged}");
        refusals += usize::from(logged.contains("free space") || logged.contains("disk is full"));
        disk.free();
        assert_heals(&project, rng, round);
    }
    assert!(refusals > 0);
}

#[test]
fn cooks_at_once_share_the_work_and_leave_one_good_pack() {
    let project = project();
    (0..40).for_each(|index| _ = project.write(&format!("assets/{index}.bin"), noise(index, 1 << 16)));
    let cooked: u64 = std::thread::scope(|scope| {
        let cooks = [(); 3].map(|()| scope.spawn(|| counts(&cook(&project, 0, &[]))[0]));
        cooks.into_iter().map(|cook| cook.join().unwrap()).sum()
    });
    assert_eq!(cooked, 46);
    assert_equals_clean_cook(&project);
}
