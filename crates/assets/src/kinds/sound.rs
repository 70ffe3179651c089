//! An audio file that the cook has decoded once, to check and measure it.
//!
//! Layout: `u32` sample rate, `u16` channels, `u64` frames, then the file's own bytes. It stays
//! compressed, so that the mixer can choose between decoding it whole and streaming it.

use wigeon_core::Result;

use crate::layout::{Reader, Writer, damaged};
use crate::{Asset, AssetKind, Bytes, Cooked, LoadContext};

/// A WAV, Ogg Vorbis, FLAC or MP3 file. Cloning shares its bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sound {
    /// Frames a second, above zero.
    pub sample_rate: u32,
    /// 1 or 2.
    pub channels: u16,
    /// The decoded length, in samples of each channel, without an encoder's delay and padding.
    pub frames: u64,
    /// The whole file.
    pub file: Bytes,
}

impl Sound {
    /// How long it plays at its own pitch.
    pub fn seconds(&self) -> f64 {
        self.frames as f64 / f64::from(self.sample_rate)
    }

    /// The cooked form, which [`Asset::decode`] reads.
    pub fn encode(&self) -> Cooked {
        let mut writer = Writer::new();
        writer.u32(self.sample_rate);
        writer.u16(self.channels);
        writer.u64(self.frames);
        writer.bytes(&self.file);
        Cooked::new::<Self>(writer.finish())
    }
}

impl Asset for Sound {
    const KIND: AssetKind = AssetKind::new("audio");
    const VERSION: u32 = 1;

    fn decode(bytes: Bytes, _: &mut LoadContext) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        let (sample_rate, channels, frames) = (reader.u32()?, reader.u16()?, reader.u64()?);
        let file = reader.bytes()?;
        reader.finish()?;
        if sample_rate == 0 || !(1..=2).contains(&channels) {
            return Err(damaged(format_args!("it claims {channels} channels at {sample_rate} Hz")));
        }
        Ok(Self { sample_rate, channels, frames, file })
    }
}
