//! When particles are born, and the record of those that are in flight.

use wigeon_core::math::{Affine, Rng, Vec3};
use wigeon_core::{Entity, Reflect};

use crate::effects::{Moment, forget};
use crate::launch::Launch;
use crate::{Birth, ParticleSpace, Particles};

/// How many particles of one emitter can be in flight. Past that, the oldest go early.
pub const MOST_PARTICLES: u32 = 1 << 20;

/// Particles that left an emitter together. Each follows from the seed, so none is stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub struct Puff {
    /// The number of its first particle among all of its emitter's.
    pub first: u64,
    /// How many it has.
    pub count: u32,
    seed: u64,
    /// Births are spread over the `duration` before this.
    time: f64,
    duration: f32,
    /// The emitter's axes, and its way in that time.
    axes: [Vec3; 3],
    way: [Vec3; 2],
    drift: Vec3,
    launch: Launch,
}

impl Puff {
    /// Its particles, the oldest first.
    pub fn births(&self) -> impl Iterator<Item = Birth> {
        let (mut rng, [x, y, z]) = (Rng::new(self.seed), self.axes);
        let (turn, scale) = (move |vector: Vec3| x * vector.x + y * vector.y + z * vector.z, y.length());
        (1..=self.count).map(move |number| {
            let share = number as f32 / self.count as f32;
            let birth = self.launch.birth(self.time - f64::from((1.0 - share) * self.duration), &mut rng);
            Birth {
                position: self.way[0].lerp(self.way[1], share) + turn(birth.position),
                velocity: self.drift + turn(birth.velocity),
                size: birth.size * scale,
                ..birth
            }
        })
    }

    /// By when all of it is gone.
    fn end(&self) -> f64 {
        self.time + f64::from(self.launch.lifetime.max_element())
    }
}

/// The particles of one entity.
#[derive(Clone, Debug, Default, Reflect)]
pub struct Emitter {
    /// Which has the [`Particles`].
    pub entity: Entity,
    rng: Rng,
    /// How far into its round it is.
    round: f32,
    /// The part of a particle that the rates have earned.
    owed: f32,
    born: u64,
    /// By when all that it has sent out is gone, once it has been on.
    end: Option<f64>,
    /// The first `spent` are gone.
    puffs: Vec<Puff>,
    spent: usize,
}

impl Emitter {
    pub(crate) fn new(entity: Entity, seed: u64) -> Self {
        Self { entity, rng: Rng::new(seed), ..Self::default() }
    }

    /// Those that may have particles in flight, the oldest first.
    pub fn puffs(&self) -> &[Puff] {
        &self.puffs[self.spent..]
    }

    pub(crate) fn has_started(&self) -> bool {
        self.end.is_some()
    }

    pub(crate) fn is_empty(&self, clock: f64) -> bool {
        self.end.is_none_or(|end| end <= clock)
    }

    /// Sends out this step's particles. Returns whether it is to go on emitting.
    pub(crate) fn step(&mut self, particles: &Particles, from: Vec3, pose: Affine, now: Moment) -> bool {
        let (axes, to) = (pose.linear(), pose.translation());
        let mut puff =
            Puff { time: now.clock, axes: Vec3::AXES, launch: Launch::of(particles), ..Puff::default() };
        if particles.space == ParticleSpace::World {
            (puff.axes, puff.way) = ([axes.x_axis, axes.y_axis, axes.z_axis], [from, to]);
            if now.seconds > 0.0 {
                puff.drift = (to - from) * (particles.inherit_velocity / now.seconds);
            }
        }
        let at_once = Puff { way: [puff.way[1]; 2], ..puff };

        let mut goes_on = particles.emitting;
        if particles.emitting {
            if particles.prewarm && self.end.is_none() {
                self.prewarm(particles.rate, Puff { time: now.before(), ..at_once });
            }
            self.end.get_or_insert(now.clock);
            let (start, length) = (self.round, particles.duration.max(1e-3));
            let end = if particles.one_shot {
                length.min(start + now.seconds).max(start)
            } else {
                start + now.seconds
            };
            let earned = particles.rate * (end - start) + particles.rate_per_metre * from.distance(to);
            let owed = self.owed + earned.max(0.0).min(MOST_PARTICLES as f32);
            self.owed = owed.fract();
            self.send(owed as u32, Puff { duration: now.seconds, ..puff });
            // As one puff, so that a long list of bursts does not cost memory in every step.
            let bursts = particles.bursts.iter().filter(|burst| burst.time < length).map(|burst| {
                let passed = |time: f32| ((time - burst.time) / length).ceil() as u32;
                burst.count.saturating_mul(passed(end).saturating_sub(passed(start)))
            });
            self.send(bursts.fold(0, u32::saturating_add), at_once);
            goes_on = !particles.one_shot || end < length;
            self.round = end % length;
        }
        if !goes_on {
            self.round = 0.0;
        }
        self.send(particles.pending, at_once);

        // A frame may show any moment since the step before.
        let oldest = self.born.saturating_sub(MOST_PARTICLES.into());
        let is_gone = |puff: &&Puff| puff.end() < now.before() || puff.first < oldest;
        self.spent += self.puffs().iter().take_while(is_gone).count();
        forget(&mut self.puffs, &mut self.spent);
        goes_on
    }

    /// Sends out a life's worth before `puff`'s time. In parts, since a puff is drawn until all of it is gone.
    fn prewarm(&mut self, rate: f32, puff: Puff) {
        const PARTS: u32 = 32;
        let duration = puff.launch.lifetime.max_element() / PARTS as f32;
        let born_by = |part: u32| (rate * duration * part as f32) as u32;
        for part in 1..=PARTS {
            let time = puff.time - f64::from(duration * (PARTS - part) as f32);
            self.send(born_by(part) - born_by(part - 1), Puff { time, duration, ..puff });
        }
    }

    fn send(&mut self, count: u32, puff: Puff) {
        if count > 0 {
            let count = count.min(MOST_PARTICLES);
            self.puffs.push(Puff { first: self.born, count, seed: self.rng.next_u64(), ..puff });
            self.born += u64::from(count);
            self.end = Some(puff.end().max(self.end.unwrap_or(0.0)));
        }
    }
}
