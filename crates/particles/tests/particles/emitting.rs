use wigeon_core::math::{Quat, Vec2, Vec3};
use wigeon_core::reflect::{read_state, write_state};
use wigeon_particles::{Burst, Effects, EmitterShape, MOST_PARTICLES, ParticleSpace, Particles, Trail};
use wigeon_scene::Transform;

use crate::stage::*;

fn lasting(seconds: f32) -> Particles {
    Particles { rate: 0.0, lifetime: Vec2::splat(seconds), ..Particles::default() }
}

#[test]
fn a_rate_keeps_its_fractions_and_stops_in_a_pause() {
    let mut stage = Stage::new(Particles { rate: 10.5, ..lasting(100.0) });
    assert_eq!(stage.run(128).live().len(), 21);
    (0..50).for_each(|_| stage.step(0.0, |_| {}));
    assert_eq!(stage.edit(|it| it.emitting = false).run(64).live().len(), 21);
}

#[test]
fn bursts_come_once_in_each_round() {
    let bursts = vec![Burst { time: 0.0, count: 100 }, Burst { time: 0.25, count: 1 }];
    let mut stage = Stage::new(Particles { bursts, duration: 0.5, ..lasting(100.0) });
    assert_eq!([1, 15, 1, 15, 1].map(|steps| stage.run(steps).live().len()), [100, 100, 101, 101, 201]);
}

#[test]
fn bursts_of_one_step_take_the_memory_of_one() {
    let mut stage =
        Stage::new(Particles { bursts: vec![Burst { time: 0.0, count: 2 }; 500], ..lasting(1.0) });
    assert_eq!((stage.run(1).live().len(), stage.effects.emitters()[0].puffs().len()), (1000, 1));
}

#[test]
fn a_one_shot_turns_itself_off_can_be_fired_again_and_despawns_when_empty() {
    let mut stage = Stage::new(Particles { rate: 64.0, duration: 0.25, one_shot: true, ..lasting(1.0) });
    assert_eq!(stage.run(32).live().len(), 16);
    assert!(!stage.world.get::<Particles>(stage.entity).unwrap().emitting);
    assert_eq!(stage.edit(|it| (it.emitting, it.despawn) = (true, true)).run(32).live().len(), 32);
    assert_eq!(stage.run(47).live().len(), 1);
    assert!(stage.run(1).world.is_empty());
    assert!(stage.run(1).effects.emitters().is_empty());
}

#[test]
fn an_explosion_still_despawns_after_it_has_lost_its_particles() {
    let explosion = Particles { rate: 64.0, duration: 0.25, one_shot: true, despawn: true, ..lasting(9.0) };
    let mut stage = Stage::new(explosion);
    assert!(!stage.run(32).world.is_empty());
    // As when a saved game is loaded.
    stage.effects = Effects::default();
    assert!(stage.run(1).world.is_empty());
}

#[test]
fn a_burst_by_call_keeps_the_settings_of_its_moment() {
    let mut stage = Stage::new(Particles { emitting: false, despawn: true, ..lasting(1.0) });
    stage.run(100).edit(|it| it.burst(3)).run(1);
    let sizes = stage.edit(|it| it.size = Vec2::ONE).edit(|it| it.burst(1)).run(5).live();
    assert_eq!(sizes.iter().map(|birth| birth.size).collect::<Vec<_>>(), [0.2, 0.2, 0.2, 1.0]);
}

#[test]
fn prewarming_starts_with_as_many_as_there_will_ever_be() {
    let mut stage = Stage::new(Particles { rate: 128.0, prewarm: true, ..lasting(2.0) });
    assert_eq!([1, 50, 500].map(|steps| stage.run(steps).live().len()), [256; 3]);
}

#[test]
fn a_moving_emitter_leaves_an_even_line_and_a_teleport_leaves_none() {
    let mut stage = Stage::new(Particles {
        rate_per_metre: 2.0,
        speed: Vec2::ZERO,
        inherit_velocity: 0.5,
        ..lasting(9.0)
    });
    stage.run(1).step_to(Vec3::X * 2.0);
    let entity = stage.entity;
    stage.step(STEP, |world| {
        world.get_mut::<Transform>(entity).unwrap().position.x = 50.0;
        world.teleport(entity);
    });
    let line: Vec<_> = stage.live().iter().map(|birth| (birth.position.x, birth.velocity.x)).collect();
    assert_eq!(line, [0.5, 1.0, 1.5, 2.0].map(|x| (x, 64.0)));
}

#[test]
fn shapes_and_cones_hold_their_particles_and_are_filled_evenly() {
    for flat in [true, false] {
        let shape = EmitterShape::Sphere { radius: 2.0, hollow: 0.5 };
        let mut stage = Stage::new(Particles { shape, flat, spread: 90.0, pending: 2000, ..lasting(1.0) });
        let turned =
            Transform { rotation: Quat::from_rotation_z(std::f32::consts::FRAC_PI_2), ..Transform::IDENTITY };
        stage.world.insert(stage.entity, turned).unwrap();
        let live = stage.run(1).live();
        assert!(live.iter().all(|birth| (0.999..2.001).contains(&birth.position.length())));
        assert!(live.iter().all(|birth| birth.velocity.angle_between(Vec3::NEG_X).to_degrees() < 45.01));
        assert_eq!(live.iter().all(|birth| birth.position.z == 0.0 && birth.velocity.z == 0.0), flat);
        let inner = live.iter().filter(|birth| birth.position.length() < 1.5).count() as f32 / 2000.0;
        assert!((inner - if flat { 1.25 / 3.0 } else { 2.375 / 7.0 }).abs() < 0.04, "{inner}");

        stage.edit(|it| {
            (it.direction, it.spread, it.space, it.pending) = (Vec3::ZERO, 0.0, ParticleSpace::Local, 50)
        });
        assert!(
            stage.run(1).live()[2000..]
                .iter()
                .all(|birth| birth.velocity.angle_between(birth.position) < 0.01)
        );
    }
}

#[test]
fn a_seed_gives_the_same_particles_and_so_does_a_restored_state() {
    let seeded = |seed| Stage::new(Particles { seed: Some(seed), ..Particles::default() });
    let (mut one, mut other) = (seeded(7), seeded(7));
    assert_eq!(one.run(100).live(), other.run(100).live());
    assert_ne!(one.live(), seeded(8).run(100).live());

    let mut bytes = Vec::new();
    write_state(&one.effects, &mut bytes);
    other.effects = Effects::default();
    read_state(&mut other.effects, &mut &bytes[..], None).unwrap();
    assert_eq!(one.run(30).live(), other.run(30).live());
}

#[test]
fn absurd_settings_keep_memory_and_counts_bounded() {
    for number in [1e30, -1.0, f32::INFINITY, f32::NAN] {
        let bursts = vec![Burst { time: 0.0, count: u32::MAX }];
        let mut stage = Stage::new(Particles {
            rate: number,
            duration: number,
            bursts,
            prewarm: true,
            ..lasting(number)
        });
        stage.world.insert(stage.entity, Trail { lifetime: number, ..Trail::default() }).unwrap();
        (0..5000_u16).for_each(|step| stage.step_to(Vec3::X * f32::from(step)));
        assert!(
            stage.effects.emitters()[0].puffs().iter().map(|puff| puff.count).sum::<u32>() <= MOST_PARTICLES
        );
        assert!(stage.effects.ribbons()[0].knots().len() <= 4096);
    }
}
