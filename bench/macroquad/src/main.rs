//! The sprite benchmark in macroquad: `macroquad-peer SPRITES FRAMES`. It needs a display.
//!
//! macroquad has no entities, no depth and no device that draws nothing. So its sprites lie in a
//! plain array, already grouped by texture, and only moving them and recording the calls is timed.

#[expect(dead_code, reason = "macroquad runs only the sprites")]
#[path = "../../work/mod.rs"]
mod shared;

use std::time::Instant;

use macroquad::prelude::*;

use crate::shared::sprites as work;

fn window() -> Conf {
    let [window_width, window_height] = shared::SCREEN.map(|side| side as i32);
    Conf { window_width, window_height, window_resizable: false, ..Default::default() }
}

#[macroquad::main(window)]
async fn main() {
    let counts: Vec<usize> = std::env::args().skip(1).filter_map(|text| text.parse().ok()).collect();
    let [sprites, frames] = counts[..] else {
        eprintln!("usage: macroquad-peer SPRITES FRAMES");
        std::process::exit(2);
    };
    let side = work::TEXTURE_SIDE as u16;
    let textures: Vec<_> =
        (0..work::TEXTURES).map(|index| Texture2D::from_rgba8(side, side, &work::texels(index))).collect();
    let mut sprites: Vec<_> = work::starts(sprites, false).collect();
    let [left, top] = shared::SCREEN.map(|side| (side as f32 - work::SPRITE_SIDE) / 2.0);

    let mut times = Vec::new();
    while times.len() < shared::WARM_UP_FRAMES + frames {
        next_frame().await;
        let start = Instant::now();
        clear_background(BLACK);
        for sprite in &mut sprites {
            let [x, y, _] = &mut sprite.position;
            [*x, *y] = work::advance([*x, *y], sprite.velocity);
            let dest_size = Some(Vec2::splat(work::SPRITE_SIDE));
            let params = DrawTextureParams { dest_size, ..Default::default() };
            draw_texture_ex(&textures[sprite.texture], left + *x, top - *y, WHITE, params);
        }
        times.push(start.elapsed());
    }
    shared::report(&mut times, || get_screen_data().bytes, work::covers);
}
