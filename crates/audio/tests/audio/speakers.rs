//! The real device path, on ALSA devices that a configuration file makes up. The driver reads that
//! file's name from the environment, so each test runs itself again as a child.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc;
use std::time::Duration;

use wigeon_audio::AudioOutput;

use crate::stage::Stage;

const FOLDER: &str = "WIGEON_TEST_ALSA_FOLDER";

/// Runs `body` with `configuration` as ALSA's only one, and checks that the driver printed nothing.
fn with_alsa(configuration: &str, body: impl FnOnce(&Path)) {
    if let Some(folder) = std::env::var_os(FOLDER) {
        return body(&PathBuf::from(folder));
    }
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("alsa.conf"), configuration).unwrap();
    let output = Command::new(std::env::current_exe().unwrap())
        .args(["--exact", std::thread::current().name().unwrap()])
        .current_dir(folder.path())
        .env(FOLDER, folder.path())
        .env("ALSA_CONFIG_PATH", folder.path().join("alsa.conf"))
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(report.contains("1 passed"), "{report}");
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
}

#[test]
fn with_no_sound_card_the_driver_stays_quiet() {
    with_alsa("", |_| assert!(!<AudioOutput>::open(()).has_device()));
}

#[test]
fn samples_reach_the_default_device() {
    with_alsa(r#"pcm.default { type file; file "pipe"; slave.pcm { type null } }"#, |folder| {
        let pipe = folder.join("pipe");
        assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        let (found, finding) = mpsc::channel();
        std::thread::spawn(move || {
            // Opened for writing too, so that it outlasts the driver's trial openings.
            let mut pipe =
                std::io::BufReader::new(File::options().read(true).write(true).open(pipe).unwrap());
            let mut sample = [0; 4];
            while pipe.read_exact(&mut sample).is_ok() {
                if (f32::from_le_bytes(sample) - 0.25).abs() < 1e-4 {
                    _ = found.send(());
                }
            }
        });

        let (mut stage, mut speakers) = (Stage::new(""), <AudioOutput>::open(()));
        assert!(speakers.has_device());
        stage.audio.play(stage.drone(0.25));
        stage.step();
        speakers.follow(&stage.audio, &stage.assets);
        finding.recv_timeout(Duration::from_secs(30)).unwrap();
    });
}
