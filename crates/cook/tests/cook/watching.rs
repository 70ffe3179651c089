//! Hot reload: the watcher, and the ways that files get saved.

use std::fs;
use std::io::Write;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use wigeon_assets::{Cooked, Vfs};
use wigeon_cook::{Context, CookDesc, NoSettings, Processor, Update, Watcher};
use wigeon_core::Result;

use crate::support::{TestProject, assert_mentions, text_in};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(30);

struct Running {
    vfs: Vfs,
    updates: Receiver<Update>,
    seen: Vec<Update>,
    _watcher: Watcher,
}

impl Running {
    fn new(project: &TestProject) -> Self {
        let (mut cook, vfs) = (project.cook_for(CookDesc::default()), Vfs::new());
        vfs.mount(cook.assets(), Vfs::GAME);
        cook.run().unwrap();
        let (sender, updates) = channel();
        let _watcher = cook.watch(move |update| _ = sender.send(update)).unwrap();
        Self { vfs, updates, seen: Vec::new(), _watcher }
    }

    #[track_caller]
    fn wait_until(&mut self, is_there: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        loop {
            self.seen.push(
                self.updates.recv_timeout(PATIENCE.saturating_sub(start.elapsed())).expect("an update"),
            );
            if is_there(self) {
                return;
            }
        }
    }

    #[track_caller]
    fn wait_for(&mut self, path: &str, text: &str) {
        self.wait_until(|running| text_in(&running.vfs, path).as_deref() == Some(text));
    }

    fn errors(&self) -> Vec<String> {
        self.seen.iter().flat_map(|update| &update.errors).map(ToString::to_string).collect()
    }
}

#[test]
fn an_edit_recooks_that_file_and_what_read_it_and_nothing_else() {
    let project = TestProject::new(&[("a.note", "!include b.txt"), ("b.txt", "one"), ("c.txt", "")]);
    let mut running = Running::new(&project);
    project.write(".aside", "two");
    project.rename(".aside", "b.txt");
    running.wait_for("a.note", "two");
    let report = running.seen[0].report.as_ref().unwrap();
    assert_eq!(report.changed, ["a.note", "b.txt"]);
    assert_eq!(report.cooked.len(), 2);
}

#[test]
fn saves_by_rename_and_by_delete_and_recreate_each_reload() {
    let project = TestProject::new(&[("a.txt", "start")]);
    let mut running = Running::new(&project);
    for round in 0..3 {
        project.write("a.txt.tmp", format!("renamed {round}"));
        project.rename("a.txt.tmp", "a.txt");
        running.wait_for("a.txt", &format!("renamed {round}"));
        project.remove("a.txt");
        project.write("a.txt", format!("recreated {round}"));
        running.wait_for("a.txt", &format!("recreated {round}"));
    }
}

#[cfg(unix)]
#[test]
fn a_saved_file_waits_for_no_scan_and_one_follows() {
    let project = TestProject::new(&[("a.txt", "start"), ("../outside.txt", "old")]);
    std::os::unix::fs::symlink(project.file("../outside.txt"), project.file("linked.txt")).unwrap();
    let mut running = Running::new(&project);
    project.write("new.txt", "the first scan is over");
    running.wait_for("new.txt", "the first scan is over");

    // No event tells of this edit. A scan that is still under way may find it, so it has several tries.
    let came_later = (0..5).any(|round| {
        let text = round.to_string();
        project.write("../outside.txt", &text);
        project.write("sedX1Y2", &text);
        project.rename("sedX1Y2", "a.txt");
        running.wait_for("linked.txt", &text);
        running.seen.last().unwrap().report.as_ref().unwrap().changed == ["linked.txt"]
            && text_in(&running.vfs, "a.txt") == Some(text)
    });
    assert!(came_later);
}

#[test]
fn a_cook_that_runs_again_sees_what_has_become_of_the_cache() {
    let project = TestProject::new(&[("a.txt", "one")]);
    let mut cook = project.cook_for(CookDesc::default());
    cook.run().unwrap();
    project.write("a.txt", "by another cook");
    project.cook();
    assert_eq!(cook.run().unwrap().cached, 1);
    project.segments().iter().for_each(|segment| fs::remove_file(segment).unwrap());
    assert_eq!(cook.run().unwrap().cooked.len(), 1);
}

#[test]
fn a_half_written_file_keeps_its_last_good_version_and_shows_its_error_once() {
    let project =
        TestProject::new(&[("a.note", "!part p\ngood"), ("whole.txt", "finished"), ("other.txt", "")]);
    let mut running = Running::new(&project);
    let mut file = fs::File::create(project.file(".aside")).unwrap();
    file.write_all(b"!include whole").unwrap();
    project.rename(".aside", "a.note");
    running.wait_until(|running| !running.errors().is_empty());

    project.write("other.txt", "another cook meanwhile");
    running.wait_for("other.txt", "another cook meanwhile");
    assert_eq!(["a.note", "a.note#p"].map(|path| text_in(&running.vfs, path).unwrap()), ["good", "p"]);

    file.write_all(b".txt").unwrap();
    running.wait_for("a.note", "finished");
    assert_eq!(running.errors().len(), 1);
}

#[test]
fn a_file_ten_new_folders_deep_is_cooked_and_watched() {
    let project = TestProject::new(&[]);
    let mut running = Running::new(&project);
    let path = "new/".repeat(10) + "a.txt";
    for text in ["dropped", "edited"] {
        project.write(&path, text);
        running.wait_for(&path, text);
    }
}

#[test]
fn the_whole_assets_folder_may_go_and_come_back() {
    let project = TestProject::new(&[("a.txt", "one")]);
    let mut running = Running::new(&project);
    fs::remove_dir_all(project.file("")).unwrap();
    running.wait_until(|running| text_in(&running.vfs, "a.txt").is_none());
    for text in ["two", "three"] {
        project.write("a.txt", text);
        running.wait_for("a.txt", text);
    }
}

#[test]
fn the_project_file_is_watched_and_a_mistake_in_it_stops_nothing_for_long() {
    let project = TestProject::new(&[("a.note", "a"), ("../more/b.txt", "one")]);
    let mut running = Running::new(&project);
    project.configure("inputz = 1");
    running.wait_until(|running| !running.errors().is_empty());
    assert_eq!(text_in(&running.vfs, "a.note").unwrap(), "a");

    project.configure("inputs = ['assets', 'more']\n[[rules]]\nfiles = '*'\nshout = true");
    running.wait_for("a.note", "A");
    project.write("../more/b.txt", "two");
    running.wait_for("b.txt", "two");
    assert_mentions(running.errors(), &["wigeon.toml:1:1"]);
}

/// Says that it has begun, and never ends.
struct Endless(Sender<()>);

impl Processor for Endless {
    type Settings = NoSettings;
    const NAME: &'static str = "endless";
    const VERSION: u32 = 1;

    fn endings(&self) -> &[&str] {
        &["endless"]
    }

    fn cook(&self, _: &NoSettings, _: &mut Context) -> Result<Cooked> {
        self.0.send(()).unwrap();
        loop {
            std::thread::park();
        }
    }
}

#[test]
fn a_game_can_quit_in_the_middle_of_a_cook() {
    let (mut project, (sender, begun)) = (TestProject::new(&[]), channel());
    project.processors.add(Endless(sender));
    let Running { _watcher: watcher, updates, .. } = Running::new(&project);
    project.write("a.endless", "");
    begun.recv_timeout(PATIENCE).unwrap();
    drop(watcher);
    assert_eq!(updates.iter().count(), 0, "it neither waited for the time limit nor reported the stop");
}
