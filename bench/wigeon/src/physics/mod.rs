//! A step of physics as components, beside the same scene in bare Rapier.

mod engines;
mod scenes;

use wigeon_core::Result;

use self::engines::{Engine, Rapier2d, Rapier3d, Wigeon2d, Wigeon3d};
use crate::table::{Figure, Table, Target};
use crate::timing::{median, seconds};

type Scene = fn(u32, u32) -> Vec<scenes::Piece>;

const STEPS_TO_SETTLE: usize = 120;
const STEPS_TO_TIME: usize = 121;

pub(crate) fn measure(table: &mut Table) -> Result {
    measure_in::<Wigeon2d, Rapier2d>(table, 2);
    measure_in::<Wigeon3d, Rapier3d>(table, 3);
    Ok(())
}

fn measure_in<Ours: Engine, Bare: Engine>(table: &mut Table, dimensions: u32) {
    let beside_rapier: [(_, Scene); 3] =
        [("in a heap", scenes::heap), ("spread on a floor", scenes::carpet), ("in free fall", scenes::swarm)];
    for (name, scene) in beside_rapier {
        let pieces = scene(5000, dimensions);
        let [ours, bare] = step_times([&mut Ours::load(&pieces), &mut Bare::load(&pieces)]);
        let work = format!("{dimensions}D step, 5,000 bodies {name}");
        table.add(&work, ours, "Bare Rapier", bare, Target::AtMost(1.15));
    }
    for (count, name, target) in [(5000, "5,000", Target::AtMost(1.1)), (100, "100", Target::None)] {
        let heap = scenes::heap(count, dimensions);
        let level = [heap.clone(), scenes::scenery(50_000, dimensions)].concat();
        let [with, without] = step_times([&mut Ours::load(&level), &mut Ours::load(&heap)]);
        let work = format!("{dimensions}D step, {name} bodies and 50,000 static colliders");
        table.add(&work, with, "The bodies alone", without, target);
    }
}

/// The two take turns, so that whatever else the machine does falls on both.
fn step_times(mut engines: [&mut dyn Engine; 2]) -> [Figure; 2] {
    let mut step_both = || engines.each_mut().map(|engine| seconds(|| engine.step()));
    let times: Vec<_> = (0..STEPS_TO_SETTLE + STEPS_TO_TIME).map(|_| step_both()).collect();
    assert_eq!(engines[0].awake(), engines[1].awake(), "they have not done the same work");
    [0, 1].map(|side| Figure::Seconds(median(times[STEPS_TO_SETTLE..].iter().map(|both| both[side]))))
}
