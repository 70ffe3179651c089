//! Where a game may write.

use std::path::PathBuf;

/// File systems allow 255 bytes.
const MAX_NAME_BYTES: usize = 120;

/// The folder for the saves and settings of the game called `game`. It may not exist yet.
///
/// It lies in `WIGEON_DATA_DIR` if that is set, else in `~/.local/share`, `%APPDATA%` or
/// `~/Library/Application Support`. `None` if the user has no home.
pub fn user_data_folder(game: &str) -> Option<PathBuf> {
    let chosen = std::env::var_os("WIGEON_DATA_DIR").filter(|folder| !folder.is_empty());
    Some(chosen.map(PathBuf::from).or_else(dirs::data_dir)?.join(portable_name(game)))
}

/// A game's name as that of a file or folder, by Windows's rules everywhere so that it can be carried across.
pub fn portable_name(game: &str) -> String {
    let game = &game[..game.floor_char_boundary(MAX_NAME_BYTES)];
    let name = game.replace(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c), "_");
    let name = name.trim_matches(['.', ' ']);
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_lowercase();
    let reserved = matches!(
        stem.as_bytes(),
        b"" | b"con"
            | b"prn"
            | b"aux"
            | b"nul"
            | [b'c', b'o', b'm', b'0'..=b'9']
            | [b'l', b'p', b't', b'0'..=b'9']
    );
    if reserved { format!("_{name}") } else { name.into() }
}
