//! A picture cut into equal cells.

use std::collections::BTreeMap;

use wigeon_anim::{SheetFrame, SheetSlice, SheetTag, SliceKey, SpriteSheet};
use wigeon_assets::kinds::Texture;
use wigeon_assets::{Cooked, Handle};
use wigeon_core::data::FieldPath;
use wigeon_core::math::{Rect, UVec2, Vec2};
use wigeon_core::{Error, Reflect, Result};

use super::{Direction, MOST_FRAMES, MOST_TAGGED_FRAMES, tag};
use crate::processors::animation::{locate, mend, mentions_in, read};
use crate::processors::texture;
use crate::{Context, Mending, NoSettings, Processor};

const FORMAT: u32 = 1;

/// Cooks `.sheet.json` files.
pub struct GridProcessor;

/// Lengths are in pixels. Frames are numbered from 0, row by row.
#[derive(Default, Reflect)]
struct GridFile {
    format: u32,
    texture: Handle<Texture>,
    /// The size of a frame. Give this, or `columns` and `rows`.
    #[reflect(range = 1..)]
    cell: Option<[u16; 2]>,
    #[reflect(range = 1..)]
    columns: Option<u16>,
    #[reflect(range = 1..)]
    rows: Option<u16>,
    /// Around the grid.
    margin: u16,
    /// Between cells.
    spacing: u16,
    /// How many cells are frames. Default: all.
    #[reflect(range = 1..)]
    count: Option<u32>,
    /// Default: 10.
    #[reflect(range = 0.001..=1000.0)]
    fps: Option<f32>,
    /// From a frame's top left corner.
    pivot: Option<Vec2>,
    tags: BTreeMap<String, TagFile>,
    /// The frames at which each is sent.
    events: BTreeMap<String, Vec<u32>>,
}

#[derive(Default, Reflect)]
struct TagFile {
    /// The first and last frames. Give these, or `frames`.
    from: Option<u32>,
    to: Option<u32>,
    frames: Vec<u32>,
    direction: Direction,
    /// Default: the sheet's.
    #[reflect(range = 0.001..=1000.0)]
    fps: Option<f32>,
    /// How often it plays. Default: 0, for ever.
    repeat: u16,
}

impl GridFile {
    /// How many cells there are along one side of `pixels`, and how large each is.
    fn cut(&self, pixels: u32, cell: Option<u16>, cells: Option<u16>) -> Result<(u32, u32)> {
        let (spacing, margins) = (u32::from(self.spacing), 2 * u32::from(self.margin));
        let room = (pixels + spacing).saturating_sub(margins);
        let (cells, pitch) = match (cell.map(|cell| u32::from(cell) + spacing), cells.map(u32::from)) {
            (Some(pitch), cells) => (cells.unwrap_or(room / pitch), pitch),
            (None, cells) => (cells.unwrap_or(1), room / cells.unwrap_or(1)),
        };
        let (is_ragged, used) =
            (cell.is_none() && cells * pitch != room, u64::from(cells) * u64::from(pitch));
        if cells == 0 || pitch <= spacing || used > u64::from(room) || is_ragged {
            return Err(Error::new(format_args!("the grid does not fit a side of {pixels} pixels"))
                .with_fix("check `cell`, `columns`, `rows`, `margin` and `spacing` against the picture"));
        }
        Ok((cells, pitch - spacing))
    }

    fn frames(&self, picture: UVec2) -> Result<Vec<SheetFrame>> {
        if self.cell.is_none() && self.columns.is_none() && self.rows.is_none() {
            return Err(Error::new("the sheet has no grid").with_fix("give `cell`, or `columns` and `rows`"));
        }
        let (columns, width) = self.cut(picture.x, self.cell.map(|cell| cell[0]), self.columns)?;
        let (rows, height) = self.cut(picture.y, self.cell.map(|cell| cell[1]), self.rows)?;
        let (count, most) = (self.count.unwrap_or(columns * rows), (columns * rows).min(MOST_FRAMES as u32));
        if count > most {
            return Err(Error::new(format_args!("the sheet has room for {most} frames, not {count}"))
                .with_fix("set `count` to that or less"));
        }
        let (cell, seconds) = (UVec2::new(width, height), self.fps.unwrap_or(10.0).recip());
        let frame = |at: u32| {
            let corner = UVec2::new(at % columns, at / columns) * (cell + u32::from(self.spacing));
            let min = (corner + u32::from(self.margin)).as_vec2();
            SheetFrame { region: Rect { min, max: min + cell.as_vec2() }, seconds, events: Vec::new() }
        };
        Ok((0..count).map(frame).collect())
    }
}

impl TagFile {
    fn build(&self, name: &str, count: usize) -> Result<SheetTag> {
        check_frames(self.frames.iter().chain(&self.from).chain(&self.to), count)?;
        let frames = match (self.from, self.to, self.frames.is_empty()) {
            (None, None, false) => self.frames.clone(),
            (Some(from), Some(to), true) if from <= to => (from..=to).collect(),
            _ => {
                let fix = "give `from` and a `to` that is no less, or else a list of `frames`";
                return Err(Error::new("the tag's frames are not clear").with_fix(fix));
            }
        };
        Ok(SheetTag { seconds: self.fps.map(f32::recip), ..tag(name, frames, self.direction, self.repeat) })
    }
}

fn check_frames<'a>(mut frames: impl Iterator<Item = &'a u32>, count: usize) -> Result {
    frames.find(|&&frame| frame as usize >= count).map_or(Ok(()), |frame| {
        Err(Error::new(format_args!("there is no frame {frame}"))
            .with_fix(format_args!("use 0 to {}", count - 1)))
    })
}

impl Processor for GridProcessor {
    type Settings = NoSettings;
    const NAME: &'static str = "sprite_sheet";
    const VERSION: u32 = 1;

    fn endings(&self) -> &[&str] {
        &["sheet.json"]
    }

    fn cook(&self, _: &NoSettings, context: &mut Context) -> Result<Cooked> {
        let (parsed, file) = read::<GridFile>(context, FORMAT)?;
        let blame =
            |keys: &[&str], error| locate(&parsed, &FieldPath::from_iter(keys.iter().copied()), error);
        let no_texture = || Error::new("the sheet names no picture").with_fix("give its path");
        let path = file.texture.path().ok_or_else(no_texture).and_then(|path| context.resolve(path));
        let path = path.map_err(|error| blame(&["texture"], error))?;
        let picture = context.consult(&path, texture::size)?;
        let mut frames = file.frames(picture).map_err(|error| error.at(parsed.place(&FieldPath::new())))?;

        let (mut tags, mut tagged) = (Vec::new(), 0);
        for (name, written) in &file.tags {
            match written.build(name, frames.len()) {
                Ok(tag) if tagged + tag.frames.len() > MOST_TAGGED_FRAMES => {
                    let cause = format!("the tags have more than {MOST_TAGGED_FRAMES} frames in all");
                    return Err(blame(&["tags"], Error::new(cause).with_fix("split the sheet")));
                }
                Ok(tag) => {
                    tagged += tag.frames.len();
                    tags.push(tag);
                }
                Err(error) => context.error(blame(&["tags", name], error)),
            }
        }
        for (name, at) in &file.events {
            match check_frames(at.iter(), frames.len()) {
                Ok(()) => at.iter().for_each(|&frame| frames[frame as usize].events.push(name.clone())),
                Err(error) => context.error(blame(&["events", name], error)),
            }
        }
        let bounds = Rect::new(Vec2::ZERO, frames[0].region.size());
        let pivot = file.pivot.map(|pivot| SliceKey { bounds, pivot: Some(pivot), ..SliceKey::default() });
        let slices =
            pivot.into_iter().map(|key| SheetSlice { name: "pivot".into(), keys: vec![key] }).collect();
        Ok(SpriteSheet { texture: Handle::detached(path), frames, tags, slices }.encode())
    }

    fn mend(&self, file: &Mending) -> Result<Option<Vec<u8>>> {
        mend(file, mentions_in::<GridFile>)
    }
}
