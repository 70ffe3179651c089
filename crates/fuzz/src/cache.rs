//! The index of the cook's cache, without its checksum.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use wigeon::{Error, Result};
use wigeon_cook::{Cook, CookDesc, PROJECT_FILE, Project, Report};
use xxhash_rust::xxh3::xxh3_64;

use crate::Seed;
use crate::game::{Game, SAMPLE};

const INDEX: &str = ".wigeon/cache/index";

/// Between them, they leave a sidecar, a dependency and a warning in the index.
const FILES: [(&str, &str); 5] = [
    (PROJECT_FILE, "name = 'cache'"),
    ("assets/a.json", r#"{"next": {"$asset": "missing.json"}}"#),
    ("assets/a.json.meta", r#"{"former_paths": ["old.json"]}"#),
    ("assets/b.wgsl", "#include \"c.txt\"\n@compute @workgroup_size(SIZE) fn main() {}"),
    ("assets/c.txt", "const SIZE = 1;"),
];

pub(crate) fn seeds(game: &mut Game) -> Vec<Seed> {
    let index = (game.name == SAMPLE).then(|| fs::read(freshly_cooked(game).join(INDEX)).unwrap());
    index.map(|index| ("index".into(), index[..index.len() - 8].into())).into_iter().collect()
}

pub(crate) fn run(game: &mut Game, _: &str, bytes: &[u8]) -> Result {
    let folder = freshly_cooked(game);
    fs::write(folder.join(INDEX), [bytes, &xxh3_64(bytes).to_le_bytes()].concat()).unwrap();
    let is_used = cook(game, &folder).cached > 0;
    is_used.then_some(()).ok_or_else(|| Error::new("everything was cooked again"))
}

/// The sources stay, so that the stamps in a seed are theirs.
fn freshly_cooked(game: &Game) -> PathBuf {
    let folder = game.folder.path().join("cached");
    if fs::remove_dir_all(folder.join(".wigeon")).is_err() {
        fs::create_dir_all(folder.join("assets")).unwrap();
        FILES.iter().for_each(|(name, text)| fs::write(folder.join(name), text).unwrap());
        // The cook keeps no stamp of a file that has only just changed.
        std::thread::sleep(Duration::from_millis(50));
    }
    assert_eq!(cook(game, &folder).errors().first(), None);
    fs::remove_file(folder.join("game.pak")).unwrap();
    folder
}

fn cook(game: &Game, folder: &Path) -> Report {
    let desc = CookDesc { jobs: 1, pack: Some(folder.join("game.pak")), ..CookDesc::default() };
    let mut cook = Cook::new(Project::open(folder).unwrap(), &game.processors, desc);
    cook.run().expect("no index can stop a cook")
}
