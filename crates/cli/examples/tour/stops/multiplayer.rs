//! A predicted entity for each player, a replicated field, and a remote call. It plays offline too.

use wigeon::prelude::*;

#[derive(Clone, Default, Reflect)]
struct Quacker {
    #[reflect(replicate)]
    quacks: u32,
}

#[derive(Default, Reflect)]
struct Quack {}

impl RemoteCall for Quack {
    const RULE: CallRule = CallRule::to(CallTarget::Server);
}

pub(crate) fn register(app: &mut App) {
    app.world.register::<Quacker>();
    app.on_start(|tick| _ = tick.world.spawn((Camera::orthographic(10.0),)));
    app.on_player_joined(hatch).on_control(swim).on_step(quack);
    app.on_call(|tick, duck, _: Quack| _ = tick.world.get_mut::<Quacker>(duck).map(|mut it| it.quacks += 1));
}

/// At the server.
fn hatch(tick: &mut Tick, player: PlayerId) -> wigeon::Result {
    let sprite = Sprite { size: vec2(2.0, 1.4), ..Sprite::new(tick.assets.load("duck.svg")?) };
    let label = Text { pivot: vec2(0.5, -1.0), ..Text::new("", 0.5) };
    tick.world.spawn((Networked::owned_by(player), sprite, label, Quacker::default()));
    Ok(())
}

/// At the server, and ahead of it on the owner's machine.
fn swim(tick: &mut Tick, duck: Entity) {
    if let Some(mut transform) = tick.world.get_mut::<Transform>(duck) {
        transform.position += tick.input.axis("move").extend(0.0) * 5.0 * tick.seconds;
    }
}

/// On every machine.
fn quack(tick: &mut Tick) -> wigeon::Result {
    for (quacker, mut label) in tick.world.query::<(&Quacker, &mut Text)>() {
        label.text = format!("Quacks: {}", quacker.quacks);
    }
    let mine = tick.world.roots().find(|&entity| tick.net.is_mine(tick.world, entity));
    mine.filter(|_| tick.input.pressed("jump")).map_or(Ok(()), |duck| tick.call(duck, &Quack {}))
}
