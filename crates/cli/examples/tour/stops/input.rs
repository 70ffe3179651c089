//! Axes and actions from `wigeon.toml`, plain keys, and the pointer.

use wigeon::prelude::*;
use wigeon::render::View;

pub(crate) fn register(app: &mut App) {
    app.on_start(start).on_step(steer);
}

fn start(tick: &mut Tick) -> wigeon::Result {
    tick.world.spawn((Camera { clear_color: Color::hex(0x24708a), ..Camera::orthographic(10.0) },));
    tick.world.spawn((Sprite { size: vec2(2.0, 1.4), ..Sprite::new(tick.assets.load("duck.svg")?) },));
    Ok(())
}

fn steer(tick: &mut Tick) {
    let input = tick.input;
    let pointer = View::main(tick.world, input.window_size()).and_then(|view| view.to_world(input.pointer()));
    for (mut transform, _) in tick.world.query::<(&mut Transform, &Sprite)>() {
        transform.position += input.axis("move").extend(0.0) * 5.0 * tick.seconds;
        transform.scale = Vec3::splat(if input.held("jump") { 1.4 } else { 1.0 });
        if let Some(point) = pointer.filter(|_| input.pressed(Key::MouseLeft)) {
            transform.position = point.extend(0.0);
        }
    }
    if input.pressed(Key::Escape) {
        tick.quit();
    }
}
