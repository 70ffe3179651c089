//! Audio files. The corpus test covers real Ogg Vorbis and FLAC.

use wigeon_assets::kinds::Sound;

use super::*;

fn wav(channels: u16, rate: u32, frames: u32) -> Vec<u8> {
    let frame_bytes = u32::from(channels) * 2;
    let length = frames * frame_bytes;
    let format = [16, 1 | u32::from(channels) << 16, rate, rate * frame_bytes, frame_bytes | 16 << 16];
    let (total, samples) = ((36 + length).to_le_bytes(), vec![7; length as usize]);
    [
        b"RIFF",
        &total,
        &b"WAVEfmt "[..],
        bytemuck::cast_slice(&format),
        b"data",
        &length.to_le_bytes(),
        &samples,
    ]
    .concat()
}

#[test]
fn a_sound_is_measured_and_packed_unchanged() {
    let file = wav(2, 22_050, 11_025);
    let sound: Sound = load("quack.wav", &file, "{}");
    assert_eq!((sound.sample_rate, sound.channels, sound.seconds()), (22_050, 2, 0.5));
    assert_eq!(sound.file[..], file);
}

#[test]
fn a_wav_that_was_written_to_a_pipe_is_measured_by_decoding() {
    let mut file = wav(1, 8000, 5000);
    file[4..8].fill(0xff);
    file[40..44].fill(0xff);
    assert_eq!(load::<Sound>("piped.wav", &file, "{}").frames, 5000);
}

#[test]
fn an_mp3_without_a_length_is_measured_by_decoding() {
    let silent_frame = [&[0xff, 0xfb, 0x90, 0xc0][..], &[0; 413]].concat();
    let sound: Sound = load("hush.mp3", &silent_frame.repeat(20), "{}");
    assert_eq!((sound.sample_rate, sound.channels, sound.frames), (44_100, 1, 20 * 1152));
}

#[test]
fn a_sound_that_is_cut_short_is_an_error() {
    let file = wav(1, 8000, 100);
    for length in (0..file.len()).step_by(3) {
        assert_says(error_of(&[("quack.wav", &file[..length])], "{}"), &["quack.wav", "export it again"]);
    }
}

#[test]
fn sounds_that_the_mixer_cannot_play_are_refused_with_a_fix() {
    assert_says(error_of(&[("a.wav", &wav(6, 48_000, 10))], "{}"), &["6 channels", "stereo"]);
    assert_says(error_of(&[("a.wav", &wav(1, 48_000, 0))], "{}"), &["no sound"]);
    assert_says(error_of(&[("a.wav", &wav(1, 4_000_000, 10))], "{}"), &["4000000 Hz"]);
    assert_says(
        error_of(&[("a.ogg", b"OggS and then nothing like it")], "{}"),
        &["a.ogg", "export it again"],
    );
}
