//! Moving meshes and running foxes.

use std::f32::consts::FRAC_PI_2;

use bevy::animation::{AnimatedBy, AnimationTargetId};
use bevy::asset::RenderAssetUsages;
use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::{DynamicSkinnedMeshBounds, VisibilityClass};
use bevy::gltf::{GltfMaterialName, GltfMeshName, GltfSceneName};
use bevy::mesh::skinning::SkinnedMesh;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy::render::sync_world::SyncToRenderWorld;
use bevy::transform::components::TransformTreeChanged;
use bevy::world_serialization::WorldInstanceReady;

use crate::host::Host;
use crate::work::models as work;

/// The index of `Run` among the fox's clips.
const RUN: usize = 2;

#[derive(Component)]
struct Velocity([f32; 3]);

fn stage(backend: &str, set_up: impl FnOnce(&mut App)) -> Host {
    let plugins = (DefaultPlugins.build())
        .disable::<bevy::sprite::SpritePlugin>()
        .disable::<bevy::sprite_render::SpriteRenderPlugin>();
    let mut host = Host::new(plugins, backend, set_up);
    let lens = PerspectiveProjection { fov: work::FIELD_OF_VIEW.to_radians(), ..default() };
    host.spawn_camera((Camera3d::default(), Projection::Perspective(lens)));
    host.app.insert_resource(ClearColor(Color::srgb(1.0, 0.0, 1.0)));
    host.app.world_mut().spawn(DirectionalLight { illuminance: 2000.0, ..default() });
    host
}

pub(crate) fn meshes(backend: &str, count: usize) -> Host {
    let mut host = stage(backend, |app| _ = app.add_systems(Update, move_meshes));
    let world = host.app.world_mut();
    let mesh = |work::Shape { positions, normals, indices }| {
        Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
            .with_inserted_indices(Indices::U32(indices))
    };
    let material = |([red, green, blue], perceptual_roughness): ([u8; 3], f32)| StandardMaterial {
        base_color: Color::srgb_u8(red, green, blue),
        perceptual_roughness,
        ..default()
    };
    let meshes: Vec<_> = (0..work::MESHES).map(|index| world.add_asset(mesh(work::shape(index)))).collect();
    let materials: Vec<Handle<StandardMaterial>> =
        (0..work::MATERIALS).map(|index| world.add_asset(material(work::material(index)))).collect();
    world.spawn_batch(work::starts(count).map(|start| {
        let place = Transform::from_translation(start.position.into())
            .with_rotation(Quat::from_rotation_y(start.heading));
        let look = (Mesh3d(meshes[start.mesh].clone()), MeshMaterial3d(materials[start.material].clone()));
        (look, place, Velocity(start.velocity))
    }));
    host
}

fn move_meshes(mut meshes: Query<(&mut Transform, &Velocity)>) {
    for (mut transform, velocity) in &mut meshes {
        transform.translation = work::advance(transform.translation.into(), velocity.0).into();
    }
}

/// A scene is copied through reflection.
fn register_fox_types(app: &mut App) {
    macro_rules! register {
        ($($component:ty),*) => { $(app.register_type::<$component>();)* };
    }
    register!(Transform, GlobalTransform, TransformTreeChanged, Children, ChildOf, Name);
    register!(
        Visibility,
        InheritedVisibility,
        ViewVisibility,
        VisibilityClass,
        Aabb,
        DynamicSkinnedMeshBounds
    );
    register!(
        Mesh3d,
        MeshMaterial3d<StandardMaterial>,
        SkinnedMesh,
        AnimationPlayer,
        AnimationTargetId,
        AnimatedBy
    );
    register!(GltfMeshName, GltfMaterialName, GltfSceneName, SyncToRenderWorld);
}

/// Returns once every fox is running.
pub(crate) fn foxes(backend: &str, count: usize, file: &str) -> Host {
    let mut host = stage(backend, register_fox_types);
    let world = host.app.world_mut();
    let fox = world.load_asset(GltfAssetLabel::Scene(0).from_asset(file.to_owned()));
    let clip = world.load_asset(GltfAssetLabel::Animation(RUN).from_asset(file.to_owned()));
    let (graph, run) = AnimationGraph::from_clip(clip);
    let graph: Handle<AnimationGraph> = world.add_asset(graph);
    for (position, seconds) in work::foxes(count) {
        let place = Transform {
            translation: position.into(),
            rotation: Quat::from_rotation_y(FRAC_PI_2),
            scale: Vec3::splat(work::FOX_SCALE),
        };
        let graph = graph.clone();
        world.spawn((WorldAssetRoot(fox.clone()), place)).observe(
            move |ready: On<WorldInstanceReady>,
                  children: Query<&Children>,
                  mut players: Query<&mut AnimationPlayer>,
                  mut commands: Commands| {
                for child in children.iter_descendants(ready.entity) {
                    if let Ok(mut player) = players.get_mut(child) {
                        player.play(run).repeat().seek_to(seconds);
                        commands.entity(child).insert(AnimationGraphHandle(graph.clone()));
                    }
                }
            },
        );
    }
    let mut running = world.query::<&AnimationGraphHandle>();
    let is_ready = (0..10_000).any(|_| {
        host.app.update();
        running.iter(host.app.world()).count() == count
    });
    assert!(is_ready, "{file} did not load");
    host
}
