//! Walk a dot around with the arrow keys.
use wigeon::prelude::*;

struct Waddle {
    metres_per_second: f32,
}

fn main() -> wigeon::Result {
    let mut app = App::new(AppDesc { title: "Waddle".into(), ..Default::default() })?;
    app.world.spawn((Camera::orthographic(10.0),));
    app.world.spawn((Circle::default(), Waddle { metres_per_second: 4.0 }));

    app.run(|tick| {
        let heading = tick.input.arrows().extend(0.0);
        for (mut transform, waddle) in tick.world.query::<(&mut Transform, &Waddle)>() {
            transform.position += heading * waddle.metres_per_second * tick.seconds;
        }
    })
}
