//! Sprite sheets: the frames in one texture, and named runs of them. The cooked layout is one line of JSON.

use wigeon_assets::kinds::Texture;
use wigeon_assets::layout::{damaged, read_json};
use wigeon_assets::{Asset, AssetKind, Bytes, Cooked, Handle, LoadContext};
use wigeon_core::data::to_json_line;
use wigeon_core::math::{Rect, Vec2, Vec4};
use wigeon_core::reflect::{NoLinks, from_value, to_sparse_value};
use wigeon_core::{Error, Reflect, Result};

/// The frames of a sprite, from a grid or an Aseprite file.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct SpriteSheet {
    /// Holds every frame.
    pub texture: Handle<Texture>,
    /// At least one.
    pub frames: Vec<SheetFrame>,
    /// Its animations.
    pub tags: Vec<SheetTag>,
    /// Named parts of the frames. The pivot of one called `pivot` is that of whole frames too.
    pub slices: Vec<SheetSlice>,
}

/// One picture of a [`SpriteSheet`].
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct SheetFrame {
    /// In pixels, from the texture's top left corner.
    pub region: Rect,
    /// How long it shows, unless its tag says otherwise.
    #[reflect(positive)]
    pub seconds: f32,
    /// Sent when it starts to show.
    pub events: Vec<String>,
}

/// One animation of a [`SpriteSheet`].
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct SheetTag {
    /// What a flipbook calls it.
    pub name: String,
    /// The frames of one cycle, in order. At least one.
    pub frames: Vec<u32>,
    /// How long each shows, in place of the frames' own times.
    #[reflect(positive)]
    pub seconds: Option<f32>,
    /// How many frames it shows, going round as needed, if it is played to an end.
    #[reflect(range = 1..)]
    pub length: Option<u32>,
    /// Whether it goes round for ever, unless a flipbook says otherwise.
    pub looping: bool,
}

/// A named part of the frames, which may move from one to the next.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct SheetSlice {
    /// What a flipbook calls it.
    pub name: String,
    /// In order of frame.
    pub keys: Vec<SliceKey>,
}

/// Where a slice is from one frame on. All is in pixels, with Y down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub struct SliceKey {
    /// The first frame that it holds for.
    pub frame: u32,
    /// From the frame's top left corner.
    pub bounds: Rect,
    /// From the top left corner of `bounds`.
    pub pivot: Option<Vec2>,
    /// The widths of a nine-slice's left, top, right and bottom edges.
    pub border: Option<Vec4>,
}

impl SpriteSheet {
    /// The name of the part that is the sheet of an Aseprite file, whose own asset is its first frame.
    pub const PART: &str = "sheet";

    /// The place of the tag with this name.
    pub fn find_tag(&self, name: &str) -> Result<usize> {
        let names = || self.tags.iter().map(|tag| tag.name.as_str());
        names().position(|known| known == name).ok_or_else(|| Error::unknown("tag", name, names()))
    }

    /// The place of the slice with this name.
    pub fn find_slice(&self, name: &str) -> Result<usize> {
        let names = || self.slices.iter().map(|slice| slice.name.as_str());
        names().position(|known| known == name).ok_or_else(|| Error::unknown("slice", name, names()))
    }

    /// The cooked form, which [`Asset::decode`] reads.
    pub fn encode(&self) -> Cooked {
        Cooked::new::<Self>(to_json_line(&to_sparse_value(self, &NoLinks)).into_bytes())
    }
}

impl SheetSlice {
    /// Where it is in a frame. Before its first key, that is where it will first be.
    pub fn at(&self, frame: u32) -> Option<&SliceKey> {
        self.keys.get(self.keys.partition_point(|key| key.frame <= frame).saturating_sub(1))
    }
}

impl Asset for SpriteSheet {
    const KIND: AssetKind = AssetKind::new("sprite_sheet");
    const VERSION: u32 = 1;

    fn decode(bytes: Bytes, context: &mut LoadContext) -> Result<Self> {
        let sheet: Self =
            from_value(&read_json(&bytes)?.value, context).map_err(|it| damaged(it[0].error.cause()))?;
        let is_frame = |&frame: &u32| (frame as usize) < sheet.frames.len();
        let is_sound = !sheet.frames.is_empty()
            && sheet.frames.iter().all(|frame| frame.seconds > 0.0)
            && sheet.tags.iter().all(|tag| !tag.frames.is_empty() && tag.frames.iter().all(is_frame));
        if is_sound { Ok(sheet) } else { Err(damaged("its frames and tags do not agree")) }
    }
}
