//! Undo for what is done to files: settings, materials, moves and deletions.

use std::path::PathBuf;

use wigeon::assets::AssetPath;

/// Like a scene's edit, doing one gives the one that undoes it.
pub(crate) enum FileChange {
    /// `None` removes the file.
    Write { file: PathBuf, bytes: Option<Vec<u8>> },
    /// Undoes a write, unless something else has written over what that left.
    Unwrite { file: PathBuf, bytes: Option<Vec<u8>>, left: Option<Vec<u8>> },
    /// On the disk alone, as to the trash and back.
    Rename { from: PathBuf, to: PathBuf },
    /// With the references mended.
    Move { from: AssetPath, to: AssetPath },
}

pub(crate) struct FileStep {
    pub(crate) label: String,
    /// What undoes each change, oldest first.
    pub(crate) inverses: Vec<FileChange>,
    /// How many steps each open scene, by its key, had once this one was done. It puts the two
    /// histories in one order.
    pub(crate) scene_steps: Vec<(u64, usize)>,
}

#[derive(Default)]
pub(crate) struct FileHistory {
    pub(crate) done: Vec<FileStep>,
    pub(crate) undone: Vec<FileStep>,
    /// Rises with every change, so that what shows a file reads it again.
    pub(crate) revision: u64,
    is_in_gesture: bool,
}

impl FileHistory {
    pub(crate) fn record(&mut self, label: &str, inverse: FileChange, scene_steps: Vec<(u64, usize)>) {
        self.undone.clear();

        let is_in_gesture = std::mem::replace(&mut self.is_in_gesture, true);
        let Some(step) = self.done.last_mut().filter(|step| is_in_gesture && step.label == label) else {
            return self.done.push(FileStep { label: label.into(), inverses: vec![inverse], scene_steps });
        };
        match (step.inverses.last_mut(), inverse) {
            (
                Some(FileChange::Unwrite { file: last, left: earlier, .. }),
                FileChange::Unwrite { file, left, .. },
            ) if *last == file => *earlier = left,
            (_, inverse) => step.inverses.push(inverse),
        }
        step.scene_steps = scene_steps;
    }

    pub(crate) fn end_gesture(&mut self) {
        self.is_in_gesture = false;
    }
}
