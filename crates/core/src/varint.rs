//! Whole numbers in as few bytes as they need: seven bits a byte, lowest first.

/// Appends `number` to `out`.
#[inline]
pub fn write(out: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

/// Takes a number off the front of `bytes`, unless they end first or it goes on too long.
#[inline]
pub fn read(bytes: &mut &[u8]) -> Option<u64> {
    let mut number = 0;
    for shift in (0..u64::BITS).step_by(7) {
        let byte = *bytes.split_off_first()?;
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}

/// Appends `run` after its length.
#[inline]
pub fn write_run(out: &mut Vec<u8>, run: &[u8]) {
    write(out, run.len() as u64);
    out.extend_from_slice(run);
}

/// Takes what [`write_run`] wrote off the front of `bytes`.
#[inline]
pub fn read_run<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = read(bytes)?.try_into().ok()?;
    bytes.split_off(..length)
}
