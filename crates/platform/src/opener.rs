//! Handing a file to the desktop.

/// The program that opens its argument as a double click on that file or folder would.
pub fn opener() -> &'static str {
    match std::env::consts::OS {
        "windows" => "explorer",
        "macos" => "open",
        _ => "xdg-open",
    }
}
