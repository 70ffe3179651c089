//! Shapes and text that last one frame, in the world and on the screen.

use wigeon::prelude::*;

const GOLD: Color = Color::linear(1.0, 0.7, 0.15, 1.0);

pub(crate) fn register(app: &mut App) {
    app.on_start(start).on_draw(chart);
}

fn start(tick: &mut Tick) {
    tick.world.spawn((Camera { clear_color: Color::hex(0x24708a), ..Camera::orthographic(10.0) },));
}

fn chart(draw: &mut Draw) {
    let eases = [("linear", Ease::Linear), ("quad_out", Ease::QuadOut), ("back_out", Ease::BackOut)];
    let mut pen = draw.canvas.world(); // In metres, +Y up.
    for ((name, ease), left) in eases.into_iter().zip([-6.5, -1.5, 3.5]) {
        let point = |t: f32| vec2(left + 3.0 * t, 3.0 * ease.apply(t) - 1.5);
        let panel = Rect::from_center_size(vec2(left + 1.5, 0.0), Vec2::splat(4.4));
        pen.rounded_rect(panel, 0.4, Color::BLACK.with_alpha(0.3));
        for step in (0..32).map(|step| step as f32) {
            pen.line(point(step / 32.0), point((step + 1.0) / 32.0), 0.08, GOLD);
        }
        pen.circle(point(0.0), 0.16, Color::WHITE).circle(point(1.0), 0.16, Color::WHITE);
        pen.text(vec2(left + 1.5, -2.8), name, 0.5, Color::WHITE);
    }

    let edge = Rect::new(Vec2::splat(6.0), draw.size - 6.0);
    draw.canvas.screen().frame(edge, 3.0, GOLD); // In pixels, +Y down.
}
