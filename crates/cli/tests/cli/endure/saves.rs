//! A game that saves in every step, under kills and on a full disk.

use std::process::Command;
use std::time::Duration;

use wigeon_core::math::Rng;
use wigeon_testing::{SmallDisk, kill_at_random, size, told};

use crate::sandbox::Sandbox;

/// It goes on from its saved game, and counts. It tells the counts that it knows to be on disk: that in
/// the saved game, and the stored one.
const SAVER: &str = r#"
local Saver = { count = 0, bulk = "", is_loading = false }

function Saver:start()
	self.bulk = string.rep("quack", 8000)
	self.is_loading = #game.saves() > 0
	if self.is_loading then game.load("only") end
end

function Saver:update()
	if self.is_loading then return end
	assert(#self.bulk == 40000)
	if not game.save_error() then print("@", self.count, storage.get("count") or 0) end
	self.count += 1
	storage.set("count", self.count)
	game.save("only")
end

return Saver
"#;

fn cook_saver(game: &Sandbox) {
    let entity = r#"{ "id": "it", "components": { "Script": { "source": "saver.luau" } } }"#;
    game.write("wigeon.toml", "name = \"saver\"\nstart_scene = \"main.scene.json\"\n")
        .write("assets/main.scene.json", format!(r#"{{ "format": 1, "entities": [{entity}] }}"#))
        .write("assets/saver.luau", SAVER)
        .expect(0, &["cook"]);
}

const RUN: [&str; 5] = ["run", "build/game.pak", "--headless", "--backend", "null"];

fn run(game: &Sandbox, flags: &[&str]) -> Command {
    let mut command = game.command(&[&RUN, flags].concat());
    command.env("WIGEON_DATA_DIR", game.path(".data"));
    command
}

/// Starts the game again, which must have no complaint and at least the count that was `saved`.
#[track_caller]
fn assert_goes_on_from(game: &Sandbox, saved: u64) {
    let output = run(game, &["--frames", "3"]).output().unwrap();
    let logged = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && !logged.contains("warning"), "{logged}");
    let found = String::from_utf8_lossy(&output.stdout).lines().find_map(told).unwrap();
    assert!(found.iter().all(|count| *count >= saved), "{saved} was saved, but {found:?} was found");
}

#[test]
fn a_killed_game_keeps_its_saved_game_its_stored_values_and_its_recording() {
    let (game, rng, mut saved) = (Sandbox::new(), &mut Rng::new(1), 0);
    cook_saver(&game);
    for _ in 0..size(5, 200) {
        let mut recording = run(&game, &["--record", "run.replay"]);
        let counts = kill_at_random(&mut recording, rng, Duration::from_millis(60));
        saved = counts.last().map_or(saved, |[count, _]| *count);
        assert_goes_on_from(&game, saved);
        if game.path("run.replay").exists() {
            game.expect(0, &[&RUN[..], &["--replay", "run.replay"]].concat());
        }
    }
    assert!(saved > 0, "the game never saved");
}

#[test]
fn on_a_full_disk_a_game_says_so_plays_on_and_keeps_what_it_had_saved() {
    let (game, rng, mut saved, mut refusals) = (Sandbox::new(), &mut Rng::new(2), 0, 0);
    let Some(disk) = SmallDisk::mount(game.path("")) else { return };
    cook_saver(&game);
    for round in 0..size(5, 200) {
        disk.fill(if round == 0 { 0 } else { rng.below(64 << 10) });
        let output = run(&game, &["--frames", "4"]).output().unwrap();
        let [printed, logged] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        let is_refused = logged.contains("disk is full");
        assert_eq!(output.status.code(), Some(is_refused.into()), "{logged}");
        refusals += usize::from(is_refused);
        saved = printed.lines().filter_map(told).next_back().unwrap()[0].max(saved);
        disk.free();
        assert_goes_on_from(&game, saved);
    }
    assert!(refusals > 0 && saved > 0);
}
