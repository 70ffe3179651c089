//! The log and the crash reports that a shipped game leaves in the user's data folder.

use std::backtrace::Backtrace;
use std::fs::{self, File};
use std::io::Write;
use std::panic::PanicHookInfo;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Instant, SystemTime};

use wigeon_core::fs::write_atomic;

use crate::VERSION;

/// A game that complains in every frame must not fill the disk.
const MOST_LOG_BYTES: usize = 4 << 20;
const MOST_CRASH_REPORTS: usize = 20;

#[derive(Default)]
pub(super) struct Reports {
    log: Option<PathBuf>,
    crash: Arc<OnceLock<PathBuf>>,
}

impl Reports {
    /// From here on, messages and panics are written down in `folder`, if it can be written to.
    pub(super) fn start(folder: Option<PathBuf>, game: &str) -> Self {
        let Some(folder) = folder else { return Self::default() };
        let heading =
            format!("{game}, on Wigeon {VERSION}, {} {}", std::env::consts::OS, std::env::consts::ARCH);
        let reports = Self { log: start_log(&folder.join("logs"), &heading), crash: Arc::default() };
        let (latest, usual_hook) = (Arc::clone(&reports.crash), std::panic::take_hook());
        std::panic::set_hook(Box::new(move |panic| {
            match write_crash(&folder.join("crashes"), &heading, panic) {
                Some(file) => _ = latest.set(file),
                None => usual_hook(panic),
            }
        }));
        reports
    }

    /// A sentence that says where to read more.
    pub(super) fn whereabouts(&self) -> String {
        match (self.crash.get(), &self.log) {
            (Some(crash), _) => format!("The report is in {}", crash.display()),
            (None, Some(log)) => format!("The log is in {}", log.display()),
            (None, None) => "No log could be written.".into(),
        }
    }
}

fn start_log(folder: &Path, heading: &str) -> Option<PathBuf> {
    let path = folder.join("latest.log");
    fs::create_dir_all(folder).ok()?;
    // Players start a game again before they ask for help.
    let _ = fs::rename(&path, folder.join("previous.log"));
    let mut file = File::create(&path).ok()?;
    writeln!(file, "{heading}").ok()?;
    let (start, written) = (Instant::now(), AtomicUsize::new(0));
    crate::logging::listen_to_log(move |level, message| {
        let line = format!("{:9.3} {level:<5} {message}\n", start.elapsed().as_secs_f32());
        if written.fetch_add(line.len(), Ordering::Relaxed) < MOST_LOG_BYTES {
            let _ = (&file).write_all(line.as_bytes());
        }
    });
    Some(path)
}

fn write_crash(folder: &Path, heading: &str, panic: &PanicHookInfo) -> Option<PathBuf> {
    let mut older: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path()).collect();
    older.retain(|file| file.file_name().is_some_and(|name| name.to_string_lossy().starts_with("crash-")));
    older.sort();
    older.iter().rev().skip(MOST_CRASH_REPORTS - 1).for_each(|file| _ = fs::remove_file(file));

    let file = folder
        .join(format!("crash-{}.txt", SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis()));
    write_atomic(&file, format!("{heading}\n\n{panic}\n\n{}", Backtrace::force_capture())).ok()?;
    Some(file)
}
