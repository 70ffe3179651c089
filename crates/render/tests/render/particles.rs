use wigeon_core::math::{Quat, Vec2, Vec3};
use wigeon_core::{Color, Entity};
use wigeon_gpu::Picture;
use wigeon_particles::{Curve, Gradient, ParticleSpace, Particles, Stop, Trail};
use wigeon_render::{Camera, Light2d, Light2dKind, Sprite};
use wigeon_scene::Transform;

use crate::studio::*;

/// One red square, 4 a side, that lives for two seconds where it was born.
fn speck() -> Particles {
    Particles {
        emitting: false,
        pending: 1,
        square: true,
        spread: 0.0,
        speed: Vec2::ZERO,
        size: Vec2::splat(4.0),
        lifetime: Vec2::splat(2.0),
        color: color(RED),
        color_over_life: Gradient::default(),
        ..Particles::default()
    }
}

fn step(studio: &mut Studio, seconds: f32, act: impl FnOnce(&mut Studio)) {
    studio.world.begin_step();
    act(studio);
    studio.world.update_poses();
    studio.effects.step(&mut studio.world, seconds);
}

/// Spawns an emitter and takes the step in which it starts.
fn start(studio: &mut Studio, particles: Particles) -> Entity {
    let entity = studio.spawn(0.0, 0.0, particles);
    step(studio, 0.0, |_| {});
    entity
}

fn after(studio: &mut Studio, seconds: f32) -> Picture {
    step(studio, seconds, |_| {});
    studio.shoot()
}

fn drawn(picture: &Picture) -> [u32; 4] {
    extent(picture, |pixel| pixel != BLACK)
}

#[test]
fn a_particle_flies_as_small_steps_of_gravity_and_drag_would_take_it() {
    on_both([128, 128], |studio| {
        for drag in [0.0, 0.05, 1.5] {
            let gravity = Vec3::new(0.0, -50.0, 0.0);
            let emitter = start(
                studio,
                Particles { direction: Vec3::X, speed: Vec2::splat(40.0), gravity, drag, ..speck() },
            );
            let (mut position, mut velocity) = (Vec3::ZERO, Vec3::X * 40.0);
            for _ in 0..10_000 {
                velocity += (gravity - drag * velocity) * 1.25e-4;
                position += velocity * 1.25e-4;
            }
            let [left, top, ..] = drawn(&after(studio, 1.25));
            assert_near(left as f32, 62.0 + position.x, 0.51);
            assert_near(top as f32, 62.0 - position.y, 0.51);
            assert_eq!(count(&after(studio, 0.75), BLACK), 128 * 128, "its life is over");
            studio.world.despawn(emitter);
        }
    });
}

#[test]
fn a_frame_between_steps_shows_the_moment_between_them() {
    on_both([32, 32], |studio| {
        start(studio, Particles { speed: Vec2::splat(8.0), ..speck() });
        studio.blend = 0.25;
        assert_eq!(drawn(&after(studio, 1.0)), [14, 12, 18, 16]);
    });
}

#[test]
fn size_colour_and_frame_follow_the_life() {
    on_both([32, 32], |studio| {
        let texture = studio.assets.add(quarters(4, 4).with_sampler(NEAREST));
        let size_over_life = Curve(vec![Vec2::new(0.0, 1.0), Vec2::new(1.0, 5.0)]);
        let emitter = start(
            studio,
            Particles { texture, frames: [2, 2], size_over_life, color: Color::WHITE, ..speck() },
        );
        for (seconds, rgba, side) in [(0.25, RED, 6), (0.5, GREEN, 10), (0.5, BLUE, 14), (0.5, YELLOW, 18)] {
            assert_eq!(count(&after(studio, seconds), rgba), side * side);
        }
        let stops = vec![Stop { at: 0.0, color: color(RED) }, Stop { at: 0.8, color: color(GREEN) }];
        studio.edit(emitter, |particles: &mut Particles| particles.color_over_life = Gradient(stops));
        assert_eq!(count(&studio.shoot(), GREEN), 18 * 18);
    });
}

#[test]
fn a_large_texture_keeps_its_proportions_and_spins() {
    on_both([32, 32], |studio| {
        let texture = studio.add(600, 150, |_, _| WHITE);
        start(studio, Particles { texture, spin: Vec2::splat(90.0), ..speck() });
        assert_eq!(drawn(&studio.shoot()), [8, 14, 24, 18]);
        assert_eq!(drawn(&after(studio, 1.0)), [14, 8, 18, 24]);
    });
}

#[test]
fn local_particles_go_with_their_entity_and_others_stay_behind() {
    on_both([32, 32], |studio| {
        for (space, left) in [(ParticleSpace::World, 14), (ParticleSpace::Local, 24)] {
            let emitter = start(studio, Particles { space, ..speck() });
            step(studio, 0.1, |studio| studio.place(emitter, [10.0, 0.0, 0.0]));
            assert_eq!(drawn(&studio.shoot())[0], left);
            studio.world.despawn(emitter);
        }
    });
}

#[test]
fn an_emitter_lies_between_sprites_and_is_lit_only_if_asked() {
    on_both([8, 8], |studio| {
        let plain = |side, rgba, layer| Sprite {
            layer,
            unlit: true,
            ..Sprite::plain(Vec2::splat(side), color(rgba))
        };
        studio.spawn(0.0, 0.0, plain(2.0, GREEN, 2));
        let emitter = start(studio, Particles { layer: 1, ..speck() });
        studio.spawn(0.0, 0.0, plain(8.0, BLUE, 0));
        studio.spawn(0.0, 0.0, Light2d { kind: Light2dKind::Ambient, intensity: 0.0, ..Light2d::default() });
        let counts = |picture: Picture| [BLUE, RED, GREEN].map(|rgba| count(&picture, rgba));
        assert_eq!(counts(studio.shoot()), [48, 12, 4]);
        studio.edit(emitter, |particles: &mut Particles| particles.lit = true);
        assert_eq!(counts(studio.shoot()), [48, 0, 4]);
    });
}

#[test]
fn particles_face_a_camera_in_3d() {
    on_both([32, 32], |studio| {
        start(studio, speck());
        let rotation = Quat::from_rotation_y(1.3) * Quat::from_rotation_x(-0.6);
        let pose = Transform { position: rotation * Vec3::Z * 8.0, rotation, ..Transform::IDENTITY };
        studio.world.insert(studio.camera, pose).unwrap();
        studio
            .world
            .insert(studio.camera, Camera { clear_color: Color::BLACK, ..Camera::perspective(90.0) })
            .unwrap();
        assert_eq!(drawn(&studio.shoot()), [12, 12, 20, 20]);
    });
}

#[test]
fn stretch_and_streaks_reach_back_along_the_path() {
    on_both([64, 16], |studio| {
        let emitter = start(
            studio,
            Particles { direction: Vec3::X, speed: Vec2::splat(20.0), stretch: 0.5, ..speck() },
        );
        assert_eq!(drawn(&after(studio, 1.0)), [40, 6, 54, 10]);
        studio.edit(emitter, |particles: &mut Particles| {
            (particles.stretch, particles.trail, particles.softness) = (0.0, 9.0, 0.0)
        });
        assert_eq!(drawn(&studio.shoot()), [32, 6, 54, 10]);
    });
}

#[test]
fn the_picture_is_the_same_drawn_in_every_step_or_once_or_after_a_rewind() {
    on_both([64, 64], |studio| {
        let fountain = Particles {
            rate: 300.0,
            speed: Vec2::new(10.0, 30.0),
            size: Vec2::splat(3.0),
            wander: 3.0,
            ..Particles::default()
        };
        let emitter = start(studio, fountain);
        let run = |studio: &mut Studio, x: f32| {
            for index in 0..30_u8 {
                step(studio, 0.05, |studio| studio.place(emitter, [x * f32::from(index), 0.0, 0.0]));
                studio.draw();
            }
            studio.read()
        };
        let (first, earlier) = (run(studio, 0.3), studio.effects.clone());
        assert!(ink(&first) > 20.0);
        assert_ne!(run(studio, -0.3).rgba, first.rgba);
        studio.effects = earlier;
        assert_eq!(studio.shoot().rgba, first.rgba);
        studio.restart_renderer();
        assert_eq!(studio.shoot().rgba, first.rgba);
    });
}

#[test]
fn a_frame_sends_only_the_newborn_and_sorts_nothing() {
    let mut studio = Studio::null();
    start(
        &mut studio,
        Particles { rate: 10_000.0, lifetime: Vec2::splat(2.0), prewarm: true, ..Particles::default() },
    );
    studio.draw();
    step(&mut studio, 1.0 / 60.0, |_| {});
    let stats = studio.draw();
    assert!(stats.quads >= 20_000 && stats.buffer_upload_bytes < 30_000, "{stats:?}");
    assert_eq!((stats.sorted_quads, stats.draw_calls), (0, 1));
}

fn plain_trail() -> Trail {
    let (width_over_life, color_over_life) = (Curve::default(), Gradient::default());
    Trail { width: 4.0, lifetime: 1.0, softness: 0.0, width_over_life, color_over_life, ..Trail::default() }
}

#[test]
fn a_trail_lasts_its_lifetime_and_breaks_at_a_teleport() {
    on_both([64, 32], |studio| {
        let comet = studio.spawn(-30.0, 8.0, plain_trail());
        let fly = |studio: &mut Studio, y: f32, xs: [f32; 2]| {
            xs.into_iter().for_each(|x| step(studio, 0.25, |studio| studio.place(comet, [x, y, 0.0])));
        };
        [[-20.0, -10.0], [0.0, 10.0], [20.0, 30.0]].into_iter().for_each(|xs| fly(studio, 8.0, xs));
        assert_eq!(drawn(&studio.shoot()), [22, 6, 62, 10]);
        step(studio, 0.25, |studio| {
            studio.place(comet, [-30.0, -8.0, 0.0]);
            studio.world.teleport(comet);
        });
        fly(studio, -8.0, [-20.0, -10.0]);
        assert_eq!(64 * 32 - count(&studio.shoot(), BLACK), 4 * (10 + 20));
        assert_eq!(count(&after(studio, 1.1), BLACK), 64 * 32);
    });
}

#[test]
fn a_swung_blade_sweeps_a_round_arc_with_its_texture_along_it() {
    on_both([64, 64], |studio| {
        let texture = studio.assets.add(quarters(2, 2).with_sampler(NEAREST));
        let sword = studio.spawn(0.0, 0.0, Trail { tip: Some(Vec3::X * 30.0), texture, ..plain_trail() });
        for eighth in 1..=4_u8 {
            let rotation = Quat::from_rotation_z(f32::from(eighth) * std::f32::consts::FRAC_PI_4);
            step(studio, 0.25, |studio| {
                studio.edit(sword, |transform: &mut Transform| transform.rotation = rotation)
            });
        }
        let picture = studio.shoot();
        assert_near((64 * 64 - count(&picture, BLACK)) as f32, 450.0 * std::f32::consts::PI, 70.0);
        let probes = [(50, 14), (14, 14), (37, 27), (27, 27)];
        assert_eq!(probes.map(|(x, y)| picture.pixel(x, y)), [RED, GREEN, BLUE, YELLOW]);
    });
}

/// With a hundred emitters, that cost the software driver 35 MB in every frame.
#[test]
fn their_shader_never_branches_on_a_uniform() {
    let sprites = wigeon_shaders::source("engine/sprite.wgsl").unwrap();
    for line in sprites.lines().chain(include_str!("../../src/particles/particles.wgsl").lines()) {
        let code = line.split("//").next().unwrap().trim();
        let branches = ["if ", "switch ", "for ", "while "].iter().any(|word| code.starts_with(word));
        assert!(!(branches && (code.contains("view.") || code.contains("look."))), "{line}");
    }
}
