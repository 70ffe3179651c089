//! Being a program that a player starts: with a double click, as often as not.

use std::io;
use std::path::{Path, PathBuf};

/// The file whose presence among its [resources](resources_folder) makes a player a dedicated server.
pub const SERVER_FILE: &str = "SERVER.txt";

/// The folder of the files that came with this program: its own, or the resources of its `.app`.
pub fn resources_folder() -> Option<PathBuf> {
    let program = std::env::current_exe().ok()?;
    let folder = program.parent()?;
    Some(if folder.ends_with("Contents/MacOS") { folder.with_file_name("Resources") } else { folder.into() })
}

/// Lets a file be run as a program, where files have such a mark.
pub fn make_executable(file: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return std::fs::set_permissions(file, std::os::unix::fs::PermissionsExt::from_mode(0o755));
    #[cfg(not(unix))]
    file.metadata().map(drop)
}

/// Lets a program that opens no console window print to the console that it was started from, if any.
pub fn join_console() {
    #[cfg(windows)]
    // SAFETY: it takes no pointer, and failing changes nothing.
    unsafe {
        windows_sys::Win32::System::Console::AttachConsole(
            windows_sys::Win32::System::Console::ATTACH_PARENT_PROCESS,
        );
    }
}

/// Shows `text` in a box of the system's own until it is dismissed. It needs no GPU. On Linux it needs
/// zenity or kdialog, and does nothing without them.
#[cfg(windows)]
pub fn show_message(title: &str, text: &str) {
    use windows_sys::Win32::UI::WindowsAndMessaging::{MB_ICONERROR, MessageBoxW};
    let [title, text] = [title, text].map(|words| words.encode_utf16().chain([0]).collect::<Vec<_>>());
    // SAFETY: both strings end in a zero, and outlive the call.
    unsafe { MessageBoxW(std::ptr::null_mut(), text.as_ptr(), title.as_ptr(), MB_ICONERROR) };
}

/// Shows `text` in a box of the system's own until it is dismissed. It needs no GPU. On Linux it needs
/// zenity or kdialog, and does nothing without them.
#[cfg(not(windows))]
pub fn show_message(title: &str, text: &str) {
    let shows = |program: &str, arguments: &[&str]| {
        std::process::Command::new(program).args(arguments).output().is_ok()
    };
    if cfg!(target_os = "macos") {
        let script =
            "on run texts\ndisplay alert (item 1 of texts) message (item 2 of texts) as critical\nend run";
        shows("osascript", &["-e", script, "--", title, text]);
    } else if crate::has_display() {
        let _ = shows(
            "zenity",
            &["--error", "--no-markup", &format!("--title={title}"), &format!("--text={text}")],
        ) || shows("kdialog", &[&format!("--title={title}"), &format!("--error={text}")]);
    }
}
