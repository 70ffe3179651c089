use wigeon::physics::PhysicsEvent;
use wigeon::prelude::*;

use super::river::{self, Floating, River};

/// The state of play.
#[derive(Clone, Default, Reflect)]
pub struct Round {
    pub score: u32,
    pub is_over: bool,
}

pub fn judge(tick: &mut Tick) {
    for event in tick.physics2d.events() {
        let PhysicsEvent::SensorEnter(touch) = event else { continue };
        for thing in [touch.collider, touch.other] {
            match tick.world.get::<Floating>(thing).copied() {
                Some(Floating::Bread) => eat(tick.world, thing),
                Some(Floating::Rock) => crash(tick.world),
                None => {}
            }
        }
    }
}

fn eat(world: &mut World, bread: Entity) {
    river::remove(world, bread);
    for (mut round, mut river) in world.query::<(&mut Round, &mut River)>() {
        round.score += 1;
        river.current *= 1.04;
    }
}

fn crash(world: &mut World) {
    for (mut round, mut river) in world.query::<(&mut Round, &mut River)>() {
        round.is_over = true;
        river.current = 0.0;
    }
    world.query::<&mut CameraShake>().for_each(|mut shake| shake.add(0.7));
    if let Some(duck) = world.find("duck") {
        world.set_enabled(duck, false);
    }
}

pub fn show(tick: &mut Tick) {
    for (round, mut label) in tick.world.query::<(&Round, &mut Text)>() {
        let advice = if round.is_over { "   ·   Ouch! Space plays again" } else { "" };
        label.text = format!("Bread: {}{advice}", round.score);
    }
    if tick.input.pressed(Key::Space) && tick.world.read::<&Round>().any(|round| round.is_over) {
        tick.change_scene("main.scene.json");
    }
}
