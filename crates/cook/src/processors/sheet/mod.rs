//! Sprite sheets, from a grid over a picture or from an Aseprite file.

mod aseprite;
mod grid;

use wigeon_anim::SheetTag;
use wigeon_core::Reflect;

pub use self::aseprite::{AsepriteProcessor, AsepriteSettings};
pub use self::grid::GridProcessor;

const MOST_FRAMES: usize = 1 << 16;
/// Over all the tags of one sheet.
const MOST_TAGGED_FRAMES: usize = 1 << 20;

/// The order in which a tag shows its frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
enum Direction {
    #[default]
    Forward,
    Reverse,
    /// There and back.
    PingPong,
    /// Back and there.
    PingPongReverse,
}

/// `frames` must not be empty. No `repeats` means for ever; in a ping-pong, each way counts as one.
fn tag(name: &str, mut frames: Vec<u32>, direction: Direction, repeats: u16) -> SheetTag {
    if matches!(direction, Direction::Reverse | Direction::PingPongReverse) {
        frames.reverse();
    }
    let (count, times) = (frames.len() as u32, u32::from(repeats));
    let mut length = count.saturating_mul(times.max(1));
    if matches!(direction, Direction::PingPong | Direction::PingPongReverse) && count > 1 {
        // The frame at which it turns shows once.
        let way_back: Vec<u32> = frames[1..frames.len() - 1].iter().rev().copied().collect();
        frames.extend(way_back);
        length = (count - 1).saturating_mul(if times == 0 { 2 } else { times }).saturating_add(1);
    }
    SheetTag { name: name.into(), frames, seconds: None, length: Some(length), looping: repeats == 0 }
}
