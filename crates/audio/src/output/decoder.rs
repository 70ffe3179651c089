//! A sound's frames in order, from memory or decoded as they are needed.
//!
//! Long sounds are decoded by the mixer itself, a packet at a time. kira's own streams take a
//! thread each and fall silent when it is late; a packet costs far less than the buffer it fills.

use std::io::Cursor;
use std::sync::{Arc, Weak};

use kira::Frame;
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::errors::{Error as DecodeError, Result};
use symphonia::core::formats::{FormatReader, SeekMode, SeekTo, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::units::Timestamp;
use wigeon_assets::kinds::Sound;

/// Sounds up to this long are decoded once and kept: about three seconds, in 1.2 MB.
const MAX_KEPT_FRAMES: u64 = 150_000;
/// Decoding starts this far before a frame that is sought: MP3 and Vorbis packets lean on earlier ones.
const RUN_UP_FRAMES: u64 = 16_384;

/// Short sounds, decoded, for as long as their assets live.
#[derive(Default)]
pub(super) struct Decoded {
    sounds: Vec<(Weak<Sound>, Arc<[Frame]>)>,
}

impl Decoded {
    /// The frames of `sound`, from `start` on.
    pub(super) fn frames(&mut self, sound: &Arc<Sound>, start: u64) -> Result<Frames> {
        let mut frames = match sound.frames > MAX_KEPT_FRAMES {
            true => Frames::Streamed(Box::new(Stream::open(sound.clone())?)),
            false => Frames::Kept { frames: self.whole(sound)?, next: 0 },
        };
        frames.seek(start)?;
        Ok(frames)
    }

    pub(super) fn forget_unloaded(&mut self) {
        self.sounds.retain(|(sound, _)| sound.strong_count() > 0);
    }

    fn whole(&mut self, sound: &Arc<Sound>) -> Result<Arc<[Frame]>> {
        if let Some((_, frames)) = self.sounds.iter().find(|(kept, _)| kept.as_ptr() == Arc::as_ptr(sound)) {
            return Ok(frames.clone());
        }
        let mut stream = Stream::open(sound.clone())?;
        let frames: Arc<[Frame]> = std::iter::from_fn(|| stream.next()).take(sound.frames as usize).collect();
        self.sounds.push((Arc::downgrade(sound), frames.clone()));
        Ok(frames)
    }
}

pub(super) enum Frames {
    Kept { frames: Arc<[Frame]>, next: usize },
    Streamed(Box<Stream>),
}

impl Frames {
    #[inline]
    pub(super) fn next(&mut self) -> Option<Frame> {
        match self {
            Self::Kept { frames, next } => frames.get(*next).copied().inspect(|_| *next += 1),
            Self::Streamed(stream) => stream.next(),
        }
    }

    pub(super) fn seek(&mut self, frame: u64) -> Result<()> {
        match self {
            Self::Kept { next, .. } => *next = frame as usize,
            Self::Streamed(stream) => stream.seek(frame)?,
        }
        Ok(())
    }
}

pub(super) struct Stream {
    sound: Arc<Sound>,
    reader: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    track: u32,
    /// The timestamp of the sound's first frame.
    origin: i64,
    /// The last packet, interleaved, with its first frame's timestamp and the next sample to give.
    samples: Vec<f32>,
    channels: usize,
    timestamp: i64,
    next: usize,
}

impl Stream {
    fn open(sound: Arc<Sound>) -> Result<Self> {
        let file = MediaSourceStream::new(Box::new(Cursor::new(sound.file.clone())), Default::default());
        let probe = symphonia::default::get_probe();
        let reader = probe.probe(&Default::default(), file, Default::default(), Default::default())?;
        let track = reader.default_track(TrackType::Audio);
        let codec = track.and_then(|track| Some((track.id, track.codec_params.as_ref()?.audio()?)));
        let (track, codec) = codec.ok_or(DecodeError::Unsupported("no sound in the file"))?;
        let decoder = symphonia::default::get_codecs().make_audio_decoder(codec, &Default::default())?;
        let samples = Vec::new();
        let mut stream =
            Self { sound, reader, decoder, track, origin: 0, samples, channels: 1, timestamp: 0, next: 0 };
        stream.read_packet()?;
        stream.origin = stream.timestamp;
        Ok(stream)
    }

    /// The cook has decoded every packet once, so an error here can only end the sound early.
    #[inline]
    fn next(&mut self) -> Option<Frame> {
        if self.next >= self.samples.len() && !self.read_packet().ok()? {
            return None;
        }
        let frame = self.samples.get(self.next..self.next + self.channels)?;
        self.next += self.channels;
        Some(Frame::new(frame[0], frame[self.channels - 1]))
    }

    fn seek(&mut self, frame: u64) -> Result<()> {
        let wanted = self.origin.saturating_add_unsigned(frame);
        if frame > RUN_UP_FRAMES {
            let to =
                SeekTo::Timestamp { ts: Timestamp::new(wanted - RUN_UP_FRAMES as i64), track_id: self.track };
            self.reader.seek(SeekMode::Accurate, to)?;
            self.decoder.reset();
            self.read_packet()?;
        } else if self.timestamp != self.origin || self.samples.is_empty() {
            // Only the true beginning decodes to the same samples as the first time.
            *self = Self::open(self.sound.clone())?;
        }
        while self.timestamp + (self.samples.len() / self.channels) as i64 <= wanted && self.read_packet()? {}
        self.next = (wanted - self.timestamp).max(0) as usize * self.channels;
        Ok(())
    }

    /// Decodes the next packet that has any frames. Returns false at the end.
    fn read_packet(&mut self) -> Result<bool> {
        self.samples.clear();
        self.next = 0;
        while self.samples.is_empty() {
            let Some(packet) = self.reader.next_packet()? else { return Ok(false) };
            if packet.track_id == self.track {
                let decoded = self.decoder.decode(&packet)?;
                decoded.copy_to_vec_interleaved(&mut self.samples);
                self.channels = decoded.num_planes().max(1);
                self.timestamp = packet.pts.get().saturating_add_unsigned(packet.trim_start.get());
            }
        }
        Ok(true)
    }
}
