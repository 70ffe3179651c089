//! The component that plays a sprite sheet.

use std::any::Any;
use std::sync::Arc;

use wigeon_assets::kinds::Texture;
use wigeon_assets::{AssetPath, Assets, Handle};
use wigeon_core::math::{Rect, Vec2, Vec4};
use wigeon_core::reflect::{AssetField, Kind};
use wigeon_core::{Entity, Reflect, Result, impl_reflect};

use crate::library::{Binder, is_same};
use crate::{AnimationEvents, Playing, SheetFrame, SheetTag, SpriteSheet};

/// In one step. Time beyond that is dropped.
const MOST_TURNS: usize = 4096;
/// Six steps of a sixtieth of a second must make a tenth, however they round.
const SLACK_SECONDS: f32 = 1e-6;

/// Names a sprite sheet by its file: a `.sheet.json`, or an Aseprite file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SheetHandle(Handle<SpriteSheet>);

// Any kind of asset passes the cook's check, since an Aseprite file's own is a texture.
impl_reflect!([] SheetHandle, "SheetHandle", Kind::Asset(""), Asset);

impl SheetHandle {
    /// Starts loading the sheet of the file at `path`.
    pub fn request(assets: &Assets, path: &str) -> Self {
        Self(assets.request(sheet_path(path)))
    }

    /// Whether the file at `path` is an Aseprite file, and so both a texture and a sheet.
    #[doc(hidden)]
    pub fn is_aseprite(path: &str) -> bool {
        let ending = path.rsplit_once('.').map_or("", |(_, ending)| ending);
        ending.eq_ignore_ascii_case("aseprite") || ending.eq_ignore_ascii_case("ase")
    }

    /// Whether it names nothing.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

fn sheet_path(file: &str) -> String {
    if SheetHandle::is_aseprite(file) { format!("{file}#{}", SpriteSheet::PART) } else { file.into() }
}

impl From<Handle<SpriteSheet>> for SheetHandle {
    fn from(sheet: Handle<SpriteSheet>) -> Self {
        Self(sheet)
    }
}

impl AssetField for SheetHandle {
    fn path(&self) -> &str {
        let (path, part) = (AssetField::path(&self.0), self.0.path().and_then(AssetPath::part));
        let file = part.and_then(|part| path.strip_suffix(part)?.strip_suffix('#'));
        file.filter(|file| Self::is_aseprite(file)).unwrap_or(path)
    }

    fn set_path(&mut self, path: &str, store: Option<&dyn Any>) -> Result {
        self.0.set_path(&sheet_path(path), store)
    }
}

/// Plays a sprite sheet on the entity's `Sprite`, by writing its `texture` and `region`.
#[derive(Clone, Debug, Reflect)]
pub struct Flipbook {
    /// A `.sheet.json` or Aseprite file. Default: the Aseprite file that the sprite shows.
    pub sheet: SheetHandle,
    /// The animation. Changing it starts the new one. Default: every frame, in order.
    pub tag: String,
    /// Whether it goes round for ever. Default: as the tag says.
    pub looping: Option<bool>,
    /// Multiplies time: 0 pauses. Default: 1.
    #[reflect(range = 0.0..)]
    pub speed: f32,
    /// Which of the tag's frames shows, counted from 0. Each step writes it; write it to jump.
    pub frame: u32,
    /// Shows only this slice of each frame, with its pivot and nine-slice border. Default: none.
    pub slice: String,
    /// How far it has played. The engine keeps it.
    #[doc(hidden)]
    pub playback: FlipbookPlayback,
}

/// How far a [`Flipbook`] has played.
#[derive(Clone, Default)]
pub struct FlipbookPlayback(Progress);

crate::whole::reflect_as_whole!(FlipbookPlayback);

#[derive(Clone, Default, Reflect)]
struct Progress {
    /// What the flipbook's fields of these names were last known to be, so that a write shows.
    tag: String,
    frame: u32,
    /// How many frames of the tag came before this one.
    shown: u32,
    /// How long this frame has shown.
    seconds: f32,
    has_told_events: bool,
    is_finished: bool,
    #[reflect(skip)]
    bound: Option<Bound>,
}

#[derive(Clone)]
struct Bound {
    /// The handle's index, and the library's edition.
    source: (u32, u32),
    slice_name: String,
    /// `None` if it, or the tag, is missing.
    sheet: Option<Arc<SpriteSheet>>,
    tag: Option<usize>,
    /// The one that is shown, or else the one that gives the pivot.
    slice: Option<usize>,
}

/// What a flipbook's sprite should show.
#[derive(Clone, Copy, Debug)]
pub struct ShownFrame<'a> {
    /// The sheet's texture.
    pub texture: &'a Handle<Texture>,
    /// In pixels from its top left corner.
    pub region: Rect,
    /// From (0, 0) at the region's bottom left to (1, 1), if the sheet gives one.
    pub pivot: Option<Vec2>,
    /// The nine-slice edges in pixels, if the sheet gives them.
    pub border: Option<Vec4>,
}

impl Default for Flipbook {
    fn default() -> Self {
        Self::new(SheetHandle::default(), "")
    }
}

impl Flipbook {
    /// Plays a tag of a sheet.
    pub fn new(sheet: SheetHandle, tag: &str) -> Self {
        let (slice, playback) = Default::default();
        Self { sheet, tag: tag.into(), looping: None, speed: 1.0, frame: 0, slice, playback }
    }

    /// Starts a tag, unless it is playing already. So this may be called in every step.
    pub fn play(&mut self, tag: &str) {
        if self.tag != tag || self.playback.0.is_finished {
            tag.clone_into(&mut self.tag);
            self.restart();
        }
    }

    /// Goes back to the tag's first frame.
    pub fn restart(&mut self) {
        self.frame = 0;
        self.playback.0 = Progress { tag: self.tag.clone(), ..Progress::default() };
    }

    /// What it is playing, unless its sheet or tag is missing.
    pub fn playing(&self, assets: &Assets) -> Option<Playing> {
        let sheet = assets.wait(&self.sheet.0).ok().and(assets.get(&self.sheet.0))?;
        let tag = (!self.tag.is_empty()).then(|| sheet.find_tag(&self.tag)).transpose().ok()?;
        let finished = self.playback.0.is_finished;
        let progress = if finished { 1.0 } else { self.frame as f32 / Run::new(&sheet, tag).cycle() as f32 };
        Some(Playing { name: self.tag.as_str().into(), progress, finished })
    }

    /// What to show, once a step or [`settle`](crate::Animation::settle) has seen the flipbook.
    pub fn shown(&self) -> Option<ShownFrame<'_>> {
        let bound = self.playback.0.bound.as_ref()?;
        let sheet = bound.sheet.as_deref()?;
        let (number, frame) = Run::new(sheet, bound.tag).frame(self.frame);
        let key = bound.slice.and_then(|slice| sheet.slices[slice].at(number));
        let cut = key.filter(|_| !bound.slice_name.is_empty());
        let corner = frame.region.min;
        let region =
            cut.map_or(frame.region, |key| Rect::new(corner + key.bounds.min, corner + key.bounds.max));
        let pivot =
            key.and_then(|key| Some((corner + key.bounds.min + key.pivot? - region.min) / region.size()));
        let pivot = pivot.filter(|pivot| pivot.is_finite()).map(|pivot| Vec2::new(pivot.x, 1.0 - pivot.y));
        Some(ShownFrame { texture: &sheet.texture, region, pivot, border: cut.and_then(|key| key.border) })
    }

    #[inline]
    pub(crate) fn is_prepared(&self, edition: u32) -> bool {
        let progress = &self.playback.0;
        let is_bound =
            |it: &Bound| it.source == (self.sheet.0.index(), edition) && is_same(&it.slice_name, &self.slice);
        progress.frame == self.frame
            && is_same(&progress.tag, &self.tag)
            && progress.bound.as_ref().is_some_and(is_bound)
    }

    /// Acts on writes to its fields. Doing it again changes nothing.
    pub(crate) fn prepare(&mut self, binder: &mut Binder) {
        if self.is_prepared(binder.library.edition) {
            return;
        }
        let progress = &mut self.playback.0;
        if progress.tag != self.tag || progress.frame != self.frame {
            self.frame = if progress.frame == self.frame { 0 } else { self.frame };
            let (tag, frame) = (self.tag.clone(), self.frame);
            *progress = Progress { tag, frame, shown: frame, ..Progress::default() };
        }
        let source = (self.sheet.0.index(), binder.library.edition);
        let mut bound = Bound { source, slice_name: self.slice.clone(), sheet: None, tag: None, slice: None };
        if let Some(sheet) = binder.load(&self.sheet.0) {
            let tag = (!self.tag.is_empty()).then(|| sheet.find_tag(&self.tag)).transpose();
            let slice = (!self.slice.is_empty()).then(|| sheet.find_slice(&self.slice)).transpose();
            match tag.and_then(|tag| Ok((tag, slice?))) {
                Ok((tag, slice)) => {
                    (bound.tag, bound.slice) =
                        (tag, slice.or_else(|| sheet.slices.iter().position(|it| it.name == "pivot")));
                    bound.sheet = Some(sheet);
                }
                Err(error) => binder.report(error.about(format_args!("sheet `{}`", self.sheet.path()))),
            }
        }
        progress.bound = Some(bound);
    }

    pub(crate) fn advance(&mut self, entity: Entity, seconds: f32, events: &mut AnimationEvents) {
        let (progress, seconds) = (&mut self.playback.0, seconds * self.speed);
        let Some(Bound { sheet: Some(sheet), tag, .. }) = &progress.bound else { return };
        let run = Run::new(sheet, *tag);
        let looping = self.looping.unwrap_or(run.tag.is_none_or(|tag| tag.looping));
        progress.is_finished &= !looping;
        if progress.is_finished || seconds <= 0.0 || !seconds.is_finite() {
            return;
        }
        progress.seconds += seconds;
        for _ in 0..MOST_TURNS {
            let (_, frame) = run.frame(self.frame);
            if !std::mem::replace(&mut progress.has_told_events, true) {
                frame.events.iter().for_each(|name| events.pass(entity, name, &self.tag));
            }
            let lasts = run.tag.and_then(|tag| tag.seconds).unwrap_or(frame.seconds);
            if progress.seconds + SLACK_SECONDS < lasts {
                return;
            }
            if !looping && progress.shown >= run.length() - 1 {
                progress.is_finished = true;
                events.finish(entity, &self.tag);
                break;
            }
            self.frame = (self.frame % run.cycle() + 1) % run.cycle();
            // Only the present cycle of a loop counts, so that it ends properly if it stops looping.
            progress.shown = if looping { self.frame } else { progress.shown + 1 };
            (progress.frame, progress.has_told_events) = (self.frame, false);
            progress.seconds -= lasts;
        }
        progress.seconds = 0.0;
    }
}

/// A tag, or all of a sheet's frames.
struct Run<'a> {
    sheet: &'a SpriteSheet,
    tag: Option<&'a SheetTag>,
}

impl<'a> Run<'a> {
    fn new(sheet: &'a SpriteSheet, tag: Option<usize>) -> Self {
        Self { sheet, tag: tag.map(|tag| &sheet.tags[tag]) }
    }

    fn cycle(&self) -> u32 {
        self.tag.map_or(self.sheet.frames.len(), |tag| tag.frames.len()) as u32
    }

    fn length(&self) -> u32 {
        self.tag.and_then(|tag| tag.length).unwrap_or(self.cycle())
    }

    /// The frame at a place in the cycle, and its number in the sheet.
    fn frame(&self, at: u32) -> (u32, &'a SheetFrame) {
        let at = at % self.cycle();
        let number = self.tag.map_or(at, |tag| tag.frames[at as usize]);
        (number, &self.sheet.frames[number as usize])
    }
}
