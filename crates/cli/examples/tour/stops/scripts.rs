//! Giving an entity a script, and giving scripts a component and a function. See `assets/kite.luau`.

use wigeon::math::sin;
use wigeon::prelude::*;
use wigeon::scene::api::Host;
use wigeon::script::Script;

/// Scripts read and write it as `entity.Sail`.
#[derive(Clone, Default, Reflect)]
struct Sail {
    area: f32,
}

pub(crate) fn register(app: &mut App) {
    app.world.register::<Sail>();
    app.api.function(
        "entity.wind(self)",
        "The wind where it is, in m/s.",
        |host: &mut Host, entity: Entity| {
            let position = host.world()?.local_position(entity).unwrap_or_default();
            Ok(vec2(2.0, sin(position.x)))
        },
    );
    app.on_start(start);
}

fn start(tick: &mut Tick) -> wigeon::Result {
    tick.world.spawn((Camera { clear_color: Color::hex(0x24708a), ..Camera::orthographic(10.0) },));
    tick.world.spawn((
        Sprite { size: vec2(2.0, 1.4), ..Sprite::new(tick.assets.load("duck.svg")?) },
        Sail { area: 1.5 },
        Script::new(tick.assets.load("kite.luau")?),
    ));
    Ok(())
}
