//! Starting in a scene, finding its entities, spawning prefabs, and changing scene.

use wigeon::prelude::*;

pub(crate) fn register(app: &mut App) {
    // `start_scene` in `wigeon.toml` does the same.
    app.options.scene = Some("yard.scene.json".into());
    app.on_start(start).on_step(garden);
}

/// Called again for each new scene.
fn start(tick: &mut Tick) -> wigeon::Result {
    if let Some(wall) = tick.world.find("wall") {
        tick.world.despawn(wall);
    }
    (0..5).try_for_each(|_| plant(tick))
}

fn garden(tick: &mut Tick) -> wigeon::Result {
    if tick.input.pressed(Key::Backspace) {
        tick.change_scene("yard.scene.json");
    }
    if tick.input.pressed(Key::Space) { plant(tick) } else { Ok(()) }
}

fn plant(tick: &mut Tick) -> wigeon::Result {
    let prefab = tick.assets.load("tree.scene.json")?;
    let place = Transform::from_xyz(tick.rng.range(-5.0..5.0), 0.0, tick.rng.range(-3.0..3.0));
    let tree = tick.world.spawn_prefab(tick.assets, &prefab, place)?;
    tick.world.set_name(tree, "Tree");
    Ok(())
}
