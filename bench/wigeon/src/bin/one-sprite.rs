//! The program that `wigeon run` rebuilds for a small Rust game: its code, and all of the tools.

use wigeon::prelude::*;

fn main() -> std::process::ExitCode {
    wigeon_cli::Tools::new().game(register).main()
}

fn register(app: &mut App) {
    app.world.spawn((Camera::orthographic(10.0),));
    app.world.spawn((Sprite::default(),));
    app.on_step(drift);
}

fn drift(tick: &mut Tick) {
    // The benchmark changes this line from outside.
    let speed = option_env!("BENCH_EDIT").map_or(1, str::len) as f32;
    for (mut transform, _) in tick.world.query::<(&mut Transform, &Sprite)>() {
        transform.position.x += speed * tick.seconds;
    }
}
