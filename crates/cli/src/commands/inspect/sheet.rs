//! Sprite sheets and animations: their facts, and a picture of a sheet's frames.

use std::path::Path;

use wigeon::Picture;
use wigeon_anim::{SpriteSheet, StateMachine};
use wigeon_assets::kinds::Texture;
use wigeon_assets::{Asset, Cooked};
use wigeon_cook::processors::texture::Preview;
use wigeon_cook::{CookedFile, cook_file};
use wigeon_core::data::Value;
use wigeon_core::math::UVec2;
use wigeon_core::{Error, Errors, Result};
use wigeon_model::Clip;

use super::Inspect;
use super::facts::{Facts, rounded};
use crate::Tools;

/// What a file is best described by. An Aseprite file's own asset is only its first frame.
pub(super) fn subject(file: &CookedFile) -> &Cooked {
    file.parts
        .iter()
        .map(|(_, part)| part)
        .find(|part| part.kind == SpriteSheet::KIND)
        .unwrap_or(&file.cooked)
}

pub(super) fn facts(sheet: &SpriteSheet) -> Facts {
    let size = sheet.frames[0].region.size().as_uvec2();
    vec![
        ("frames", sheet.frames.len().into()),
        ("width", size.x.into()),
        ("height", size.y.into()),
        ("seconds", rounded(sheet.frames.iter().map(|frame| f64::from(frame.seconds)).sum(), 3)),
        ("tags", sheet.tags.len().into()),
        ("tag_names", Value::list(sheet.tags.iter().map(|tag| tag.name.as_str()))),
        ("slices", sheet.slices.len().into()),
        ("slice_names", Value::list(sheet.slices.iter().map(|slice| slice.name.as_str()))),
    ]
}

pub(super) fn clip_facts(clip: &Clip) -> Facts {
    vec![
        ("seconds", rounded(clip.seconds().into(), 3)),
        ("tracks", (clip.targets().len() + clip.fields().len()).into()),
        ("events", Value::list(clip.events().iter().map(|event| event.name.as_str()))),
    ]
}

pub(super) fn machine_facts(machine: &StateMachine) -> Facts {
    vec![("states", Value::list(machine.states()))]
}

impl Inspect {
    /// All the frames. A grid's are outlined, since it is the grid that may be wrong.
    pub(super) fn draw_sheet(&self, file: &CookedFile, tools: &Tools) -> Result<Picture, Errors> {
        const OUTLINE: [u8; 4] = [255, 0, 255, 255];
        let sheet: SpriteSheet = subject(file).decode()?;
        let path = sheet.texture.path().ok_or_else(|| Error::new("the sheet has no texture"))?;
        if let Some((_, own)) = file.parts.iter().find(|(part, _)| part == path) {
            let Preview { size, pixels } = Preview::of(&own.decode()?);
            return Ok(Picture { width: size.x, height: size.y, rgba: pixels });
        }
        let source = std::path::absolute(&self.file).map_err(|error| Error::io(&self.file, &error))?;
        let root = source.ancestors().nth(file.path.as_str().split('/').count()).unwrap_or(Path::new(""));
        let texture: Texture =
            cook_file(root.join(path.as_str()), &tools.processors, &self.target)?.cooked.decode()?;
        let Preview { size, mut pixels } = Preview::of(&texture);
        let scale = size.as_vec2() / texture.size().as_vec2();
        for frame in &sheet.frames {
            let min = (frame.region.min * scale).as_uvec2().min(size - 1);
            let max = (frame.region.max * scale).as_uvec2().saturating_sub(UVec2::ONE).min(size - 1);
            let across = (min.x..=max.x).flat_map(|x| [(x, min.y), (x, max.y)]);
            for (x, y) in across.chain((min.y..=max.y).flat_map(|y| [(min.x, y), (max.x, y)])) {
                pixels.as_chunks_mut().0[(y * size.x + x) as usize] = OUTLINE;
            }
        }
        Ok(Picture { width: size.x, height: size.y, rgba: pixels })
    }
}
