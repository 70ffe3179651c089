//! Cooks that are killed, and cooks that run at once.

use std::fs::{self, File};
use std::process::Stdio;
use std::time::{Duration, Instant, SystemTime};

use wigeon_core::math::Rng;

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
    let mut cook = Running::start(project.command(&["cook"]).stderr(Stdio::null()));
    let is_time =
        || watched.map_or(Instant::now() > deadline, |folder| Some(listing(project, folder)) != before);
    while !is_time() && !cook.has_ended() {
        std::thread::sleep(Duration::from_micros(100));
    }
    !cook.has_ended()
}

#[test]
fn random_edits_and_kills_end_in_the_pack_and_errors_of_a_clean_cook() {
    let (project, rng) = (project(), &mut Rng::new(4));
    let report = |project: &Sandbox, jobs: usize| {
        let printed =
            project.command(&["cook", "--json", "--jobs", &jobs.to_string()]).output().unwrap().stdout;
        serde_json::from_slice::<Value>(&printed).unwrap()
    };
    let (mut kills, mut usual) = (0, Duration::ZERO);
    for round in 0..24 {
        (0..1 + rng.below(3)).for_each(|_| edit(&project, rng));
        // Enough to write that a kill finds the cook at it.
        project.write("assets/bulk.bin", noise(round, 1 << 20));
        kills += usize::from(kill_a_cook(&project, rng, usual));
        if project.path(PACK).exists() {
            project.expect(0, &["pak", "verify", PACK]);
        }
        if rng.chance(0.5) {
            edit(&project, rng);
        }

        let (clean, start) = (checkout(&project), Instant::now());
        let expected = report(&clean, 1);
        usual = start.elapsed();
        assert_eq!(report(&project, 1 + rng.below(4))["errors"], expected["errors"], "round {round}");
        assert!(pack(&project) == pack(&clean), "round {round}");
    }
    assert!(kills > 0, "every cook ended before its kill");
    assert_eq!(listing(&project, "build").len(), 1, "half-written packs are cleared away");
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
