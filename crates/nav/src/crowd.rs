//! Keeps agents apart.
//!
//! Each sees the others as they were when the step began, so none gains by going first.

use wigeon_core::Entity;
use wigeon_core::math::{FloatExt, Vec3};

use crate::mesh::level;

/// Agents hold back from each other within this many times the distance at which they touch.
const NEAR: f32 = 1.5;
/// They start to swerve this long before they would meet, in seconds, but no farther off than `SIGHT` metres.
const FORESIGHT: f32 = 0.5;
const SIGHT: f32 = 2.5;
/// How fast an overlap is undone, per second.
const STIFFNESS: f32 = 10.0;

/// An agent, as others see it.
#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub(crate) entity: Entity,
    /// Breaks ties. Unlike `entity`, it sorts alike after a saved game is loaded.
    pub(crate) order: u64,
    pub(crate) feet: Vec3,
    pub(crate) velocity: Vec3,
    pub(crate) radius: f32,
    /// What is left of its path, if it is on its way.
    pub(crate) to_go: Option<f32>,
    /// The destination that it has stopped for, and how far it is from that.
    pub(crate) settled: Option<(Vec3, f32)>,
}

/// Every agent, in order along X, so that neighbours are found in a short run.
#[derive(Default)]
pub(crate) struct Crowd {
    members: Vec<Member>,
    widest: f32,
}

impl Crowd {
    pub(crate) fn gather(&mut self, members: impl Iterator<Item = Member>) {
        self.members.clear();
        self.members.extend(members);
        self.members.sort_unstable_by(|a, b| a.feet.x.total_cmp(&b.feet.x).then(a.order.cmp(&b.order)));
        self.widest = self.members.iter().map(|member| member.radius).fold(0.0, f32::max);
    }

    pub(crate) fn members(&self) -> &[Member] {
        &self.members
    }

    /// Those that are less than `gap` from touching `own`, and less than `height` above or below it.
    fn around(&self, own: Member, gap: f32, height: f32) -> impl Iterator<Item = &Member> {
        let reach = if own.radius > 0.0 { own.radius + self.widest + gap } else { 0.0 };
        let first = self.members.partition_point(|other| other.feet.x < own.feet.x - reach);
        let run = self.members[first..].iter().take_while(move |other| other.feet.x < own.feet.x + reach);
        run.filter(move |other| {
            let apart = other.feet - own.feet;
            other.entity != own.entity
                && other.radius > 0.0
                && apart.y.abs() < height
                && level(apart).length() < own.radius + other.radius + gap
        })
    }

    /// Whether `own`, which is `remaining` from `goal`, has come up against a huddle of those that
    /// have stopped for the same place.
    pub(crate) fn fills(&self, goal: Vec3, own: Member, remaining: f32, height: f32) -> bool {
        let is_before = |other: &&Member| other.settled.is_some_and(|it| it.0 == goal && it.1 < remaining);
        // Or a queue would stop in single file, however long.
        let enough = || {
            let rows = (remaining / (2.0 * own.radius) - NEAR).max(0.0);
            self.members.iter().filter(is_before).nth((rows * rows) as usize).is_some()
        };
        self.around(own, own.radius, height).any(|other| is_before(&other))
            && (own.settled.is_some() || enough())
    }

    /// The velocity that `own` should have in place of `wanted`, with which it has `left` metres to go.
    pub(crate) fn steer(&self, own: Member, height: f32, wanted: Vec3, left: f32) -> Vec3 {
        let push: Vec3 = self
            .around(own, 0.0, height)
            .map(|other| {
                own.towards(other) * (own.spacing(other) - 1.0) * (own.radius + other.radius) * STIFFNESS
            })
            .sum();
        let Some(ahead) = wanted.try_normalize() else { return push };
        let right = ahead.cross(Vec3::Y);
        // Of two that go the same way, the one ahead has right of way. Both yielding jams every corner.
        let is_behind = |other: &Member| {
            own.to_go.zip(other.to_go).is_some_and(|(own, other)| own < other)
                && other.velocity.dot(ahead) >= 0.0
        };
        let heeded = || self.around(own, SIGHT.min(left), height).filter(|other| !is_behind(other));

        let (mut aside, mut barred) = (0.0, 0.0_f32);
        for other in heeded() {
            aside += swerve(level(other.feet - own.feet), wanted - other.velocity, own.radius + other.radius)
                .dot(right);
            if other.to_go.is_none() {
                barred = barred.max((2.0 * own.nearness(other) * own.towards(other).dot(ahead)).min(1.0));
            }
        }
        // Those that stand are gone around as a wall is. It keeps to the side that it has taken, since
        // each of them would send it back to the gap beside the next.
        let around = wanted.length().copysign(own.velocity.dot(right) + aside / 100.0);
        let mut steered = wanted + right * aside.lerp(around, barred);
        for other in heeded() {
            let towards = own.towards(other);
            let closing = steered.dot(towards) - other.velocity.dot(towards).max(0.0);
            steered -= towards * closing.max(0.0) * own.nearness(other);
        }
        steered + push
    }
}

impl Member {
    /// Two on one spot get opposite answers.
    fn towards(&self, other: &Self) -> Vec3 {
        let parting = Vec3::new(0.6, 0.0, 0.8) * if self.order < other.order { 1.0 } else { -1.0 };
        level(other.feet - self.feet).normalize_or(parting)
    }

    /// Their distance, as a share of that at which they touch.
    fn spacing(&self, other: &Self) -> f32 {
        level(other.feet - self.feet).length() / (self.radius + other.radius)
    }

    /// From 0 when they come near, to 1 when they touch.
    fn nearness(&self, other: &Self) -> f32 {
        ((NEAR - self.spacing(other)) / (NEAR - 1.0)).clamp(0.0, 1.0)
    }
}

/// The change of velocity that clears one who is `apart`, and is being neared at `closing`.
fn swerve(apart: Vec3, closing: Vec3, touching: f32) -> Vec3 {
    let seconds = apart.dot(closing) / closing.length_squared();
    if !(0.0..FORESIGHT).contains(&seconds) {
        return Vec3::ZERO;
    }
    let right = closing.normalize_or_zero().cross(Vec3::Y);
    let miss = apart.dot(right);
    // Two that meet head on both keep to their right.
    let side = if miss > 1e-3 { -right } else { right };
    side * (touching - miss.abs()).max(0.0) / seconds.max(FORESIGHT / 2.0)
}
