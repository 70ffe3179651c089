//! A model from a file, primitives, materials made in code, and lights.

use wigeon::model::StandardValues;
use wigeon::prelude::*;

pub(crate) fn register(app: &mut App) {
    app.on_start(start);
}

fn start(tick: &mut Tick) -> wigeon::Result {
    let (world, assets) = (&mut *tick.world, tick.assets);
    let eye = Transform::from_xyz(0.0, 2.0, 5.0).with_rotation(Quat::from_rotation_x(-0.25));
    world.spawn((eye, Camera::perspective(45.0), PostProcess::default()));
    let sunward = Quat::from_rotation_y(-0.9) * Quat::from_rotation_x(-0.8);
    world.spawn((Transform::default().with_rotation(sunward), Light::default(), Environment::default()));
    let lamp = Light { color: Color::hex(0xff8040), intensity: 0.15, ..Light::new(LightKind::Point) };
    world.spawn((Transform::from_xyz(1.0, 1.0, 1.5), lamp));

    let lawn = Model { color: Color::hex(0x6aae5a), ..Model::new(assets.load("engine/plane")?) };
    world.spawn((Transform::default().with_scale(Vec3::splat(60.0)), lawn));
    world.spawn((Transform::from_xyz(0.0, 0.0, 1.0), Model::new(assets.load("duck.glb")?)));
    for (x, roughness) in [(-2.4, 0.05), (-1.2, 0.3), (1.2, 0.6), (2.4, 0.9)] {
        let color = Color::hex(0xffd27a);
        let values = StandardValues { color, roughness, metallic: 1.0, ..StandardValues::default() };
        let gold: Material = StandardMaterial { values, ..StandardMaterial::default() }.into();
        let ball = Model { material: assets.add(gold), ..Model::new(assets.load("engine/sphere")?) };
        world.spawn((Transform::from_xyz(x, 0.5, 0.0), ball));
    }
    Ok(())
}
