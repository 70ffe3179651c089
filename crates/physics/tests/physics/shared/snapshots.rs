use wigeon_assets::Assets;
use wigeon_core::math::Rng;
use wigeon_physics::JointKind;

use super::order::meddle;
use super::*;

struct Snapshot {
    world: Vec<u8>,
    physics: Vec<u8>,
}

impl Snapshot {
    fn of(stage: &Stage) -> Self {
        let mut snapshot = Self { world: Vec::new(), physics: Vec::new() };
        stage.world.capture(&mut snapshot.world).unwrap();
        stage.physics.capture(&mut snapshot.physics);
        snapshot
    }

    fn restore(&self, stage: &mut Stage) {
        stage.world.restore(&mut &self.world[..], &Assets::default()).unwrap();
        stage.physics.restore(&self.physics).unwrap();
    }
}

/// Each step's events and hash. The game meddles after each step too, so edits are left pending.
fn play(stage: &mut Stage, rng: &mut Rng, steps: usize, meddling: f32) -> Vec<(Vec<PhysicsEvent>, u64)> {
    let mut step = || {
        let unread = stage.physics.events().to_vec();
        stage.step_by(if rng.chance(0.05) { 0.0 } else { STEP });
        while rng.chance(meddling) {
            meddle(stage, rng);
        }
        (unread, stage.world.state_hash())
    };
    (0..steps).map(|_| step()).collect()
}

/// Compares a run that goes on with one that is rewound, and one that starts from the bytes alone.
fn assert_replays(mut stage: Stage, seed: u64, steps: usize, meddling: f32) {
    let snapshot = Snapshot::of(&stage);
    let onward = play(&mut stage, &mut Rng::new(seed), steps, meddling);
    for mut stage in [stage, Stage::new()] {
        snapshot.restore(&mut stage);
        let again = play(&mut stage, &mut Rng::new(seed), steps, meddling);
        let parting = onward.iter().zip(again).position(|(onward, again)| *onward != again);
        assert_eq!(parting, None, "seed {seed}");
    }
}

#[test]
fn a_restored_run_goes_on_bit_for_bit_whatever_the_game_was_doing() {
    for seed in 0..40 {
        let (mut stage, mut rng) = (Stage::with_floor(), Rng::new(seed));
        play(&mut stage, &mut rng, 10 + seed as usize, 0.7);
        assert_replays(stage, seed, 50, if seed % 2 == 0 { 0.5 } else { 0.0 });
    }
}

#[test]
fn so_does_a_heap_with_every_ground_and_a_chain_as_it_falls_and_as_it_sleeps() {
    for steps_before in [0, 1, 40, 100, 400] {
        let mut stage = Stage::with_floor();
        stage.fixed(-5.0, 0.2, height_field(&[0.0, 0.3, 0.0, 0.2], 4.0));
        stage.fixed(3.0, 0.4, mesh_ground());
        stage.fixed(-3.0, 0.1, pieced_ground(3));
        let shapes = [block(0.8, 0.6), ball(0.4), prism(&[[0.0, 0.0], [0.8, 0.0], [0.0, 0.7]])];
        for (index, shape) in shapes.iter().cycle().take(36).enumerate() {
            stage.body((index % 9) as f32 * 1.1 - 6.0, 1.0 + (index / 9) as f32, shape.clone());
        }
        (0..8).fold(None, |above, index| {
            let link = stage.body(index as f32 + 0.5, 6.0, block(0.9, 0.2));
            stage.add(link, Joint { anchor: v(-0.5, 0.0), ..Joint::new(JointKind::Hinge, above) });
            Some(link)
        });
        stage.run(steps_before);
        assert_replays(stage, 1, 60, 0.0);
    }
}

#[test]
fn so_do_enough_tangled_chains_for_the_solver_to_batch_their_joints() {
    for steps_before in [25, 70] {
        let mut stage = Stage::with_floor();
        for chain in 0..20 {
            (0..12).fold(None, |before: Option<Entity>, index| {
                let link =
                    stage.body(index as f32 * 0.5 + (chain % 3) as f32, 0.5 + chain as f32 * 0.5, ball(0.22));
                if before.is_some() {
                    stage.add(link, Joint { anchor: v(-0.25, 0.0), ..Joint::new(JointKind::Hinge, before) });
                }
                Some(link)
            });
        }
        stage.run(steps_before);
        assert_replays(stage, 1, 30, 0.0);
    }
}

#[test]
fn a_damaged_snapshot_is_refused_and_changes_nothing() {
    let mut stage = Stage::with_floor();
    let stone = stage.body(0.0, 0.5, ball(0.5));
    stage.run(3);
    let bytes = Snapshot::of(&stage).physics;
    for index in 1..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[index] ^= 1;
        assert!(stage.physics.restore(&bytes[..index]).is_err() && stage.physics.restore(&flipped).is_err());
    }
    assert_eq!(stage.physics.query_last_step().body_of(stone), Some(stone));
}
