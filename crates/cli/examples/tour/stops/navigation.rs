//! An agent on a mesh that the cook baked from the scene's colliders.

use wigeon::prelude::*;

pub(crate) fn register(app: &mut App) {
    app.options.scene = Some("yard.scene.json".into());
    app.on_start(start).on_step(wander).on_draw(show_distance);
}

fn start(tick: &mut Tick) -> wigeon::Result {
    let source = tick.assets.load("yard.navmesh.json")?;
    tick.world.spawn((NavMesh { source, overlay: true },));
    tick.world.spawn((
        Transform::from_xyz(-4.0, 0.0, 0.0),
        Model::new(tick.assets.load("duck.glb")?),
        Animator::new("Walk"),
        NavAgent { destination: Some(vec3(4.0, 0.0, 0.0)), speed: 2.5, ..NavAgent::default() },
    ));
    Ok(())
}

fn wander(tick: &mut Tick) -> wigeon::Result {
    let mesh = NavMesh::find(tick.world, tick.assets, Entity::NONE)?;
    for (transform, mut agent) in tick.world.query::<(&Transform, &mut NavAgent)>() {
        if agent.status == NavStatus::Arrived {
            agent.destination = Some(mesh.random_point(tick.rng, Some(transform.position), 12.0));
        }
    }
    Ok(())
}

fn show_distance(draw: &mut Draw) {
    let place = draw.size * vec2(0.5, 0.95);
    for agent in draw.world.read::<&NavAgent>() {
        draw.canvas.screen().text(place, format_args!("{:.1} m to go", agent.remaining), 24.0, Color::WHITE);
    }
}
