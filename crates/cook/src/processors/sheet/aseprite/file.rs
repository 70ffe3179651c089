//! The chunks of an Aseprite file, as data.

use std::collections::BTreeMap;
use std::rc::Rc;

use wigeon_anim::{SheetSlice, SheetTag, SliceKey};
use wigeon_core::math::{IVec2, Rect, UVec2, Vec2};
use wigeon_core::{Error, Result};

use super::bytes::{Cursor, damaged};
use crate::processors::sheet::{Direction, MOST_TAGGED_FRAMES, tag};

const MOST_LAYERS: usize = 4096;
const MOST_LEVELS: usize = 64;
/// Of all cels and tilesets, unpacked.
const MOST_BYTES: u64 = 1 << 29;

pub(super) type Palette = [[u8; 4]; 256];

#[derive(Default)]
pub(super) struct File {
    pub(super) size: UVec2,
    /// 4 for colour, 2 for grey and 1 for a palette.
    pub(super) pixel_bytes: usize,
    pub(super) transparent_index: u8,
    /// Whether a group is flattened by itself, and then laid on with its own mode and opacity.
    pub(super) composes_groups: bool,
    has_opacity: bool,
    /// From the bottom up, each group before its members.
    pub(super) layers: Vec<Layer>,
    pub(super) frames: Vec<Frame>,
    pub(super) tilesets: BTreeMap<u32, Picture>,
    pub(super) tags: Vec<SheetTag>,
    pub(super) slices: Vec<SheetSlice>,
    unpacked: u64,
}

pub(super) struct Layer {
    pub(super) name: String,
    pub(super) parent: Option<usize>,
    pub(super) is_group: bool,
    pub(super) is_visible: bool,
    /// It has no transparent index.
    pub(super) is_background: bool,
    /// It is only there to be traced.
    pub(super) is_reference: bool,
    pub(super) mode: u16,
    pub(super) opacity: u8,
    pub(super) tileset: Option<u32>,
}

pub(super) struct Frame {
    pub(super) milliseconds: u16,
    pub(super) palette: Rc<Palette>,
    /// By layer.
    pub(super) cels: BTreeMap<usize, Cel>,
    /// The user data of its cels.
    pub(super) notes: Vec<String>,
}

pub(super) struct Cel {
    pub(super) position: IVec2,
    pub(super) opacity: u8,
    /// How many layers up or down it is moved in this frame.
    pub(super) z: i16,
    pub(super) content: Rc<Content>,
}

pub(super) enum Content {
    Pixels(Picture),
    Tiles {
        /// It holds a `u32` for each tile.
        grid: Picture,
        /// The bits of the tile's number, and of its flips along X, along Y and about the diagonal.
        masks: [u32; 4],
    },
}

/// Rows from the top. A tileset is several pictures of this size, one after another.
pub(super) struct Picture {
    pub(super) size: UVec2,
    pub(super) bytes: Vec<u8>,
}

impl File {
    pub(super) fn read(bytes: &[u8]) -> Result<Self> {
        if bytes.get(4..6) != Some(&0xa5e0_u16.to_le_bytes()) {
            return Err(
                Error::new("this is not an Aseprite file").with_fix("save it from Aseprite, or rename it")
            );
        }
        let mut rest = Cursor(bytes);
        let mut header = Cursor(&rest.take(128)?[6..]);
        let (frames, size, depth, flags) = (header.u16()?, header.size()?, header.u16()?, header.u32()?);
        let usual_milliseconds = header.u16()?;
        header.take(8)?;
        if frames == 0 || size.min_element() == 0 || ![8, 16, 32].contains(&depth) {
            return Err(damaged(format_args!(
                "it has {frames} frames of {} x {} in {depth} bits",
                size.x, size.y
            )));
        }
        let mut file = Self {
            size,
            pixel_bytes: usize::from(depth / 8),
            transparent_index: header.u8()?,
            has_opacity: flags & 1 != 0,
            composes_groups: flags & 2 != 0,
            ..Self::default()
        };
        for number in 1..=frames {
            let frame = rest.sized().and_then(|frame| file.read_frame(frame, usual_milliseconds));
            file.frames.push(frame.map_err(|error| error.about(format_args!("frame {number}")))?);
        }
        // Aseprite keeps a tag whose frames have been deleted.
        file.tags
            .iter_mut()
            .flat_map(|tag| &mut tag.frames)
            .for_each(|it| *it = u32::from(frames - 1).min(*it));
        Ok(file)
    }

    fn read_frame(&mut self, mut bytes: Cursor, usual_milliseconds: u16) -> Result<Frame> {
        if bytes.u16()? != 0xf1fa {
            return Err(damaged("a frame does not begin as it should"));
        }
        let (few_chunks, milliseconds, _, chunks) = (bytes.u16()?, bytes.u16()?, bytes.u16()?, bytes.u32()?);
        let mut frame = Frame {
            milliseconds: if milliseconds == 0 { usual_milliseconds.max(1) } else { milliseconds },
            palette: self.frames.last().map_or_else(|| Rc::new([[0; 4]; 256]), |last| last.palette.clone()),
            cels: BTreeMap::new(),
            notes: Vec::new(),
        };
        let (mut follows_cel, mut has_new_palette) = (false, false);
        for _ in 0..if chunks == 0 { few_chunks.into() } else { chunks } {
            let chunk = &mut bytes.sized()?;
            let kind = chunk.u16()?;
            match kind {
                0x0004 | 0x0011 if !has_new_palette => {
                    read_old_palette(chunk, kind == 0x0011, Rc::make_mut(&mut frame.palette))?
                }
                0x2004 => self.read_layer(chunk)?,
                0x2005 => frame.cels.extend([self.read_cel(chunk)?]),
                0x2018 => self.read_tags(chunk)?,
                0x2019 => read_palette(chunk, Rc::make_mut(&mut frame.palette))?,
                0x2020 if follows_cel && chunk.u32()? & 1 != 0 => frame.notes.push(chunk.text()?),
                0x2022 => self.slices.push(read_slice(chunk)?),
                0x2023 => self.read_tileset(chunk)?,
                _ => {}
            }
            // A cel's exact bounds may come between it and its user data.
            follows_cel = kind == 0x2005 || (kind == 0x2006 && follows_cel);
            has_new_palette |= kind == 0x2019;
        }
        Ok(frame)
    }

    fn read_layer(&mut self, chunk: &mut Cursor) -> Result {
        let (flags, kind, level, _) = (chunk.u16()?, chunk.u16()?, usize::from(chunk.u16()?), chunk.size()?);
        let (mode, opacity, _, name) = (chunk.u16()?, chunk.u8()?, chunk.take(3)?, chunk.text()?);
        if self.layers.len() == MOST_LAYERS || level >= MOST_LEVELS {
            let cause = format!("it has more than {MOST_LAYERS} layers, or groups {MOST_LEVELS} deep");
            return Err(Error::new(cause).with_fix("flatten some"));
        }
        let chain: Vec<_> =
            std::iter::successors(self.layers.len().checked_sub(1), |&it| self.layers[it].parent).collect();
        let parent = level.checked_sub(1).and_then(|level| chain.into_iter().nth_back(level));
        self.layers.push(Layer {
            name,
            parent: parent.filter(|&parent| self.layers[parent].is_group),
            is_group: kind == 1,
            is_visible: flags & 1 != 0,
            is_background: flags & 8 != 0,
            is_reference: flags & 64 != 0,
            mode,
            opacity: if self.has_opacity { opacity } else { u8::MAX },
            tileset: (kind == 2).then(|| chunk.u32()).transpose()?,
        });
        Ok(())
    }

    fn read_cel(&mut self, chunk: &mut Cursor) -> Result<(usize, Cel)> {
        let (layer, position) =
            (usize::from(chunk.u16()?), IVec2::new(chunk.i16()?.into(), chunk.i16()?.into()));
        let (opacity, kind, z, _) = (chunk.u8()?, chunk.u16()?, chunk.i16()?, chunk.take(5)?);
        if layer >= self.layers.len() {
            return Err(damaged("a cel is on no layer"));
        }
        let content = match kind {
            0 | 2 => {
                let size = chunk.size()?;
                let count = self.allow(size, self.pixel_bytes as u64)?;
                let bytes = if kind == 0 { chunk.take(count)?.to_vec() } else { chunk.inflate(count)? };
                Rc::new(Content::Pixels(Picture { size, bytes }))
            }
            1 => {
                let linked =
                    self.frames.get(usize::from(chunk.u16()?)).and_then(|frame| frame.cels.get(&layer));
                linked.ok_or_else(|| damaged("a cel is linked to none"))?.content.clone()
            }
            3 => {
                let (size, bits) = (chunk.size()?, chunk.u16()?);
                let (masks, _) = ([chunk.u32()?, chunk.u32()?, chunk.u32()?, chunk.u32()?], chunk.take(10)?);
                if bits != 32 {
                    return Err(damaged(format_args!("its tiles have {bits} bits")));
                }
                Rc::new(Content::Tiles {
                    grid: Picture { size, bytes: chunk.inflate(self.allow(size, 4)?)? },
                    masks,
                })
            }
            _ => return Err(damaged(format_args!("a cel is of the unknown kind {kind}"))),
        };
        Ok((layer, Cel { position, opacity, z, content }))
    }

    fn read_tileset(&mut self, chunk: &mut Cursor) -> Result {
        let (id, flags, tiles, size) = (chunk.u32()?, chunk.u32()?, chunk.u32()?, chunk.size()?);
        let (_, name) = (chunk.take(16)?, chunk.text()?);
        if flags & 2 == 0 {
            let cause = format!("the tileset `{name}` is kept in another file");
            return Err(Error::new(cause).with_fix("save it within this one"));
        }
        // The link to another file, if there is one, and the packed size.
        chunk.take(if flags & 1 == 0 { 4 } else { 12 })?;
        let bytes = chunk.inflate(self.allow(size, u64::from(tiles) * self.pixel_bytes as u64)?)?;
        self.tilesets.insert(id, Picture { size, bytes });
        Ok(())
    }

    fn read_tags(&mut self, chunk: &mut Cursor) -> Result {
        let (count, _) = (chunk.u16()?, chunk.take(8)?);
        for _ in 0..count {
            let (ends, direction, repeats) = (chunk.size()?, chunk.u8()?, chunk.u16()?);
            let (_, name) = (chunk.take(10)?, chunk.text()?);
            let direction = match direction {
                1 => Direction::Reverse,
                2 => Direction::PingPong,
                3 => Direction::PingPongReverse,
                _ => Direction::Forward,
            };
            let tag = tag(&name, (ends.min_element()..=ends.max_element()).collect(), direction, repeats);
            self.allow(UVec2::new(tag.frames.len() as u32, 1), MOST_BYTES / MOST_TAGGED_FRAMES as u64)?;
            self.tags.push(tag);
        }
        Ok(())
    }

    /// The bytes of a picture, which count towards the file's limit.
    fn allow(&mut self, size: UVec2, bytes_each: u64) -> Result<usize> {
        let bytes = size.as_u64vec2().element_product().saturating_mul(bytes_each);
        self.unpacked = self.unpacked.saturating_add(bytes);
        if self.unpacked > MOST_BYTES {
            let cause = format!("its cels, tiles and tags unpack to more than {} MiB", MOST_BYTES >> 20);
            return Err(Error::new(cause).with_fix("split the sprite"));
        }
        Ok(bytes as usize)
    }
}

fn read_palette(chunk: &mut Cursor, palette: &mut Palette) -> Result {
    let (_, first, last, _) = (chunk.u32()?, chunk.u32()?, chunk.u32()?, chunk.take(8)?);
    for index in first..=last {
        let (flags, color) = (chunk.u16()?, chunk.u32()?.to_le_bytes());
        if flags & 1 != 0 {
            chunk.text()?;
        }
        palette.get_mut(index as usize).into_iter().for_each(|entry| *entry = color);
    }
    Ok(())
}

fn read_old_palette(chunk: &mut Cursor, has_six_bits: bool, palette: &mut Palette) -> Result {
    let widen = |level: u8| if has_six_bits { level << 2 | level >> 4 & 3 } else { level };
    let mut index = 0;
    for _ in 0..chunk.u16()? {
        index += usize::from(chunk.u8()?);
        // A count of 0 stands for 256.
        for _ in 0..=chunk.u8()?.wrapping_sub(1) {
            let color = [widen(chunk.u8()?), widen(chunk.u8()?), widen(chunk.u8()?), u8::MAX];
            palette.get_mut(index).into_iter().for_each(|entry| *entry = color);
            index += 1;
        }
    }
    Ok(())
}

fn read_slice(chunk: &mut Cursor) -> Result<SheetSlice> {
    let (count, flags, _, name) = (chunk.u32()?, chunk.u32()?, chunk.u32()?, chunk.text()?);
    let rect = |chunk: &mut Cursor| -> Result<Rect> {
        let corner = chunk.point()?.as_vec2();
        Ok(Rect::new(corner, corner + chunk.point()?.as_vec2()))
    };
    let mut keys = Vec::new();
    for _ in 0..count {
        let (frame, bounds) = (chunk.u32()?, rect(chunk)?);
        let border = (flags & 1 != 0).then(|| rect(chunk)).transpose()?.map(|center| {
            let (near, far) = (center.min.max(Vec2::ZERO), (bounds.size() - center.max).max(Vec2::ZERO));
            (near, far).into()
        });
        let pivot = (flags & 2 != 0).then(|| chunk.point()).transpose()?.map(|pivot| pivot.as_vec2());
        keys.push(SliceKey { frame, bounds, pivot, border });
    }
    keys.sort_by_key(|key| key.frame);
    Ok(SheetSlice { name, keys })
}
