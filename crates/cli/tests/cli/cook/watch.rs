//! `wigeon cook --watch`

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::sync::mpsc::channel;
use std::time::Duration;

use super::*;

#[test]
fn each_save_brings_the_pack_up_to_date_and_a_broken_one_is_shown_once() {
    let project = project();
    let mut command = project.command(&["cook", "--watch", "--json"]);
    let log = fs::File::create(project.path("log.txt")).unwrap();
    let mut watcher = Process::start(command.stdout(Stdio::piped()).stderr(log));
    let (lines, (sender, printed)) = (BufReader::new(watcher.0.stdout.take().unwrap()).lines(), channel());
    std::thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
    // Only a failing test waits this long.
    let next =
        || counts(&serde_json::from_str(&printed.recv_timeout(Duration::from_secs(120)).unwrap()).unwrap());
    let save = |path: &str, text: &str| {
        project.write("aside", text);
        fs::rename(project.path("aside"), project.path(path)).unwrap();
        next()
    };
    assert_eq!(next(), [6, 0, 0]);

    assert_eq!(save("assets/depth.wgsl", "const DEPTH = 2;"), [2, 4, 0]);
    assert_equals_clean_cook(&project);
    assert_eq!(counts(&cook(&project, 0, &[])), [0, 6, 0], "the watcher does not keep the lock");

    let good = pack(&project);
    assert_eq!(save("assets/duck.svg", "<svg"), [0, 5, 1]);
    assert!(pack(&project) == good, "the last good version stays");
    assert_eq!(save("assets/credits.txt", "geese"), [1, 4, 1]);
    assert_eq!(save("assets/duck.svg", &drawing("blue")), [1, 5, 0]);
    assert_equals_clean_cook(&project);
    assert_eq!(project.read("log.txt").matches("error: duck.svg").count(), 1);
}

#[test]
#[cfg(target_os = "linux")]
fn memory_stays_far_below_the_size_of_the_project() {
    let project = Sandbox::new();
    project.write("wigeon.toml", "").write("assets/0.bin", noise(0, 4 << 20));
    for index in 1..80 {
        fs::hard_link(project.path("assets/0.bin"), project.path(&format!("assets/{index}.bin"))).unwrap();
    }
    // A watcher is still there to be measured once its cook is done.
    let mut command = project.command(&["cook", "--watch", "--json", "--jobs", "2"]);
    let mut watcher = Process::start(command.stdout(Stdio::piped()).stderr(Stdio::null()));
    BufReader::new(watcher.0.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    assert!(project.path(PACK).metadata().unwrap().len() > 320 << 20);

    let status = fs::read_to_string(format!("/proc/{}/status", watcher.0.id())).unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
    let peak_mib = peak.unwrap().parse::<u64>().unwrap() >> 10;
    assert!(peak_mib < 160, "{peak_mib} MiB");
}
