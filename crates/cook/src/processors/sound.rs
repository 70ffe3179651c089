//! Checks audio files by decoding them whole, as the mixer will, and packs them unchanged.

use std::io::{Cursor, ErrorKind};

use symphonia::core::codecs::audio::AudioDecoderOptions;
use symphonia::core::errors::Error as DecodeError;
use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;
use wigeon_assets::Cooked;
use wigeon_assets::kinds::Sound;
use wigeon_core::{Error, Result};

use crate::{Context, NoSettings, Processor};

const MAX_SAMPLE_RATE: u32 = 768_000;
/// The length of a lossy file may count this much of an encoder's delay and padding.
const PADDING_FRAMES: u64 = 4096;
const EXPORT_AGAIN: &str = "export it again as WAV (PCM), Ogg Vorbis, FLAC or MP3";

/// Cooks WAV, Ogg Vorbis, FLAC and MP3 files.
pub struct SoundProcessor;

impl Processor for SoundProcessor {
    type Settings = NoSettings;
    const NAME: &'static str = "audio";
    const VERSION: u32 = 1;

    fn endings(&self) -> &[&str] {
        &["wav", "ogg", "oga", "flac", "mp3"]
    }

    fn cook(&self, _: &NoSettings, context: &mut Context) -> Result<Cooked> {
        Ok(measure(context.source())?.encode())
    }
}

fn measure(file: &[u8]) -> Result<Sound> {
    let stream = MediaSourceStream::new(Box::new(Cursor::new(file)), Default::default());
    let probe = symphonia::default::get_probe();
    let mut reader =
        probe.probe(&Default::default(), stream, Default::default(), Default::default()).map_err(explain)?;
    let no_sound = || Error::new("the file holds no sound").with_fix(EXPORT_AGAIN);
    let track = reader.default_track(TrackType::Audio).ok_or_else(no_sound)?;
    let (track_id, promised_frames) = (track.id, track.num_frames);
    let codec = track.codec_params.as_ref().and_then(|codec| codec.audio()).ok_or_else(no_sound)?;

    let sample_rate = codec.sample_rate.unwrap_or(0);
    if !(1..=MAX_SAMPLE_RATE).contains(&sample_rate) {
        return Err(Error::new(format!(
            "the sample rate is {sample_rate} Hz, and may be 1 to {MAX_SAMPLE_RATE}"
        ))
        .with_fix("resample it to 44100 or 48000 Hz"));
    }
    let mut options = AudioDecoderOptions::default();
    options.verify = true;
    let mut decoder =
        symphonia::default::get_codecs().make_audio_decoder(codec, &options).map_err(explain)?;

    let (mut frames, mut channels) = (0, 0);
    // A WAV that was written to a pipe states no length, and simply ends.
    let is_open_ended = promised_frames.is_none() && file.starts_with(b"RIFF");
    let or_end = |error| if is_open_ended && is_end_of_file(&error) { Ok(None) } else { Err(explain(error)) };
    while let Some(packet) = reader.next_packet().or_else(or_end)? {
        if packet.track_id == track_id {
            let samples = decoder.decode(&packet).map_err(explain)?;
            frames += samples.frames() as u64;
            channels = samples.num_planes();
            if channels > 2 {
                return Err(Error::new(format!("the sound has {channels} channels"))
                    .with_fix("mix it down to mono or stereo"));
            }
        }
    }

    if frames == 0 {
        return Err(no_sound());
    }
    if is_cut_short(file, promised_frames.map_or(0, |promised| promised.saturating_sub(frames))) {
        return Err(cut_short());
    }
    if decoder.finalize().verify_ok == Some(false) {
        return Err(Error::new("the sound does not match its own checksum").with_fix(EXPORT_AGAIN));
    }
    Ok(Sound { sample_rate, channels: channels as u16, frames, file: file.into() })
}

/// `missing_frames` is how far decoding fell short of the length that the reader found.
fn is_cut_short(file: &[u8], missing_frames: u64) -> bool {
    const END_OF_STREAM: u8 = 4;
    match file.first_chunk() {
        Some(b"RIFF" | b"fLaC") => missing_frames > 0,
        // Ogg states no length, but marks its last page.
        Some(b"OggS") => {
            missing_frames > PADDING_FRAMES
                || file
                    .windows(6)
                    .rfind(|page| page.starts_with(b"OggS\0"))
                    .is_none_or(|page| page[5] & END_OF_STREAM == 0)
        }
        // Without one of these headers, an MP3's length is a guess from its size.
        _ => {
            missing_frames > PADDING_FRAMES
                && file.windows(4).any(|tag| matches!(tag, b"Xing" | b"Info" | b"VBRI"))
        }
    }
}

fn cut_short() -> Error {
    Error::new("the file ends before the sound does")
        .with_fix("export it again, or restore it from version control")
}

fn is_end_of_file(error: &DecodeError) -> bool {
    matches!(error, DecodeError::IoError(error) if error.kind() == ErrorKind::UnexpectedEof)
}

fn explain(error: DecodeError) -> Error {
    let cause = match error {
        _ if is_end_of_file(&error) => return cut_short(),
        DecodeError::ResetRequired => "the file chains several streams".to_owned(),
        DecodeError::Unsupported(what) => format!("this is not a supported sound file ({what})"),
        other => format!("cannot decode this sound: {other}"),
    };
    Error::new(cause).with_fix(EXPORT_AGAIN)
}
