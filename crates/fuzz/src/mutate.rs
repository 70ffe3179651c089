//! Changes that keep a file's shape, which random bytes seldom do.

use std::ops::Range;

use wigeon::math::Rng;

const ODD_TEXTS: [&str; 20] = [
    "0",
    "-1",
    "1",
    "2",
    "0.5",
    "255",
    "-32769",
    "65536",
    "2147483647",
    "-2147483648",
    "4294967295",
    "9223372036854775807",
    "1e-38",
    "1e-6",
    "1e6",
    "1e20",
    "3e38",
    "-3e38",
    "1e308",
    "null",
];
const ODD_WORDS: [u32; 12] = [
    0,
    1,
    2,
    0xffff,
    1 << 24,
    i32::MAX as u32,
    1 << 31,
    u32::MAX,
    f32::NAN.to_bits(),
    f32::INFINITY.to_bits(),
    f32::MAX.to_bits(),
    f32::MIN.to_bits(),
];

/// Makes one change: to a number, a quoted text, a line, or a byte or four.
pub fn mutate(bytes: &mut Vec<u8>, rng: &mut Rng) {
    if bytes.is_empty() {
        return;
    }
    let is_text = str::from_utf8(bytes).is_ok();
    let (at, elsewhere) = (rng.below(bytes.len()), rng.below(bytes.len()));
    let (range, new) = match rng.below(if is_text { 7 } else { 16 }) {
        0..4 => (number_from(bytes, at), ODD_TEXTS[rng.below(ODD_TEXTS.len())].into()),
        4 => (between(bytes, at, b'"'), bytes[between(bytes, elsewhere, b'"')].to_vec()),
        5 => (between(bytes, at, b'\n'), bytes[between(bytes, elsewhere, b'\n')].to_vec()),
        6..10 => (at..at + 1, vec![bytes[at] ^ 1 << rng.below(8)]),
        _ => {
            let start = if rng.chance(0.5) { at & !3 } else { at };
            (start..bytes.len().min(start + 4), ODD_WORDS[rng.below(ODD_WORDS.len())].to_le_bytes().into())
        }
    };
    bytes.splice(range, new);
}

/// The next number.
fn number_from(bytes: &[u8], at: usize) -> Range<usize> {
    let is_in_number = |byte: &&u8| byte.is_ascii_digit() || b"-.".contains(byte);
    let digit = at + bytes[at..].iter().take_while(|byte| !byte.is_ascii_digit()).count();
    let before = bytes[..digit].iter().rev().take_while(is_in_number).count();
    digit - before..digit + bytes[digit..].iter().take_while(is_in_number).count()
}

/// What lies around `at`, up to a `mark` on either side.
fn between(bytes: &[u8], at: usize, mark: u8) -> Range<usize> {
    let start = bytes[..at].iter().rposition(|&byte| byte == mark).map_or(0, |found| found + 1);
    start..at + bytes[at..].iter().take_while(|&&byte| byte != mark).count()
}
