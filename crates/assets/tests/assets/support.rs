//! A small asset type, and sources to hold it.

use std::sync::Arc;

use parking_lot::{Condvar, Mutex};
use wigeon_assets::{
    Asset, AssetId, AssetKind, AssetPath, Assets, AssetsDesc, Bytes, Cooked, Entry, Handle, LoadContext,
    Memory, Pack, PackWriter, Source, Stored, Vfs,
};
use wigeon_core::math::Rng;
use wigeon_core::{Error, Result};
pub(crate) use wigeon_testing::assert_says;

/// Text whose words `+path` are dependencies, and `?path` preloads.
#[derive(Debug, Default)]
pub(crate) struct Note {
    pub(crate) text: String,
    pub(crate) needs: Vec<Handle<Note>>,
}

impl Asset for Note {
    const KIND: AssetKind = AssetKind::new("note");
    const VERSION: u32 = 3;

    fn decode(bytes: Bytes, context: &mut LoadContext) -> Result<Self> {
        let text = String::from_utf8_lossy(&bytes).into_owned();
        assert_ne!(text, "panic", "asked to");
        if text.starts_with("broken") {
            return Err(Error::new("the note is broken").with_fix("mend it"));
        }
        let marked = |mark| text.split(' ').filter_map(move |word| word.strip_prefix(mark)).map(path);
        marked('?').for_each(|other| context.preload(&other));
        let needs = marked('+').map(|other| context.request(&other)).collect();
        Ok(Self { text, needs })
    }
}

pub(crate) fn path(text: &str) -> AssetPath {
    AssetPath::new(text).unwrap()
}

pub(crate) fn note(text: &str) -> Cooked {
    Cooked::new::<Note>(text.as_bytes())
}

pub(crate) fn noise(rng: &mut Rng, len: usize) -> Vec<u8> {
    (0..len).map(|_| rng.next_u32() as u8).collect()
}

pub(crate) fn memory(name: &str, notes: &[(&str, &str)]) -> Memory {
    let memory = Memory::new(name);
    notes.iter().for_each(|(at, text)| memory.insert(path(at), note(text)));
    memory
}

/// A pack of notes, in which the text `-> path` makes a former path.
pub(crate) fn pack_bytes(notes: &[(&str, &str)]) -> Vec<u8> {
    let mut writer = PackWriter::new(Vec::new()).unwrap();
    for (at, text) in notes {
        match text.strip_prefix("-> ") {
            Some(to) => writer.add_moved(&path(at), &path(to)),
            None => writer.add(&path(at), &Stored::new(&note(text))).unwrap(),
        }
    }
    writer.finish().unwrap()
}

pub(crate) fn pack(name: &str, notes: &[(&str, &str)]) -> Pack {
    Pack::from_bytes(name, pack_bytes(notes)).unwrap()
}

pub(crate) fn store(source: impl Source, threads: usize) -> Assets {
    let assets = Assets::new(AssetsDesc { threads, ..Default::default() });
    assets.vfs().mount(source, Vfs::GAME);
    assets
}

pub(crate) fn read(vfs: &Vfs, at: &str) -> Option<String> {
    let found = vfs.find(path(at).id()).unwrap()?;
    Some(String::from_utf8(found.read().unwrap().bytes.to_vec()).unwrap())
}

pub(crate) fn text(assets: &Assets, handle: &Handle<Note>) -> Option<String> {
    assets.get(handle).map(|note| note.text.clone())
}

/// A source that notes each read, and holds up reads of paths that start with `slow` until let go.
pub(crate) struct Gate {
    pub(crate) files: Memory,
    state: Mutex<(Vec<String>, bool)>,
    changed: Condvar,
}

impl Gate {
    pub(crate) fn new(notes: &[(&str, &str)]) -> Arc<Self> {
        Arc::new(Self { files: memory("gate", notes), state: Mutex::default(), changed: Condvar::new() })
    }

    pub(crate) fn wait_for_read_of(&self, at: &str) {
        self.changed.wait_while(&mut self.state.lock(), |(reads, _)| !reads.iter().any(|read| read == at));
    }

    pub(crate) fn open(&self) {
        self.state.lock().1 = true;
        self.changed.notify_all();
    }

    pub(crate) fn reads(&self) -> Vec<String> {
        self.state.lock().0.clone()
    }
}

impl Source for Gate {
    fn name(&self) -> &str {
        self.files.name()
    }

    fn find(&self, id: AssetId) -> Result<Option<Entry>> {
        self.files.find(id)
    }

    fn read(&self, path: &AssetPath) -> Result<Cooked> {
        let cooked = self.files.read(path);
        let mut state = self.state.lock();
        state.0.push(path.to_string());
        self.changed.notify_all();
        self.changed.wait_while(&mut state, |(_, open)| !*open && path.as_str().starts_with("slow"));
        cooked
    }

    fn entries(&self) -> Result<Vec<Entry>> {
        self.files.entries()
    }

    fn revision(&self) -> u64 {
        self.files.revision()
    }
}
