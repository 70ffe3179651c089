//! Moves every agent on by one step.

use std::sync::Arc;

use wigeon_assets::Assets;
use wigeon_core::math::{Quat, Vec3, atan2};
use wigeon_core::{Entity, Result};
use wigeon_scene::api::Events;
use wigeon_scene::{Transform, World};

use crate::crowd::{Crowd, Member};
use crate::mesh::{Place, level, turn};
use crate::{NavAgent, NavArrival, NavMesh, NavMeshAsset, NavPath, NavRoute, NavStatus};

/// An agent has arrived when it has no more than this to go, in metres.
const NEAR_ENOUGH: f32 = 0.01;
/// It sets off again when it has this much, so that a nudge does not make it arrive twice.
const TOO_FAR: f32 = 0.2;

/// Room for a step to work in. It holds no state of the game.
#[derive(Default)]
pub struct Navigation {
    crowd: Crowd,
    path: NavPath,
    lacked_a_mesh: bool,
}

impl Navigation {
    /// Moves every agent on by `seconds`, and sends their arrivals to `events`.
    ///
    /// # Errors
    /// When an agent first has a goal but no mesh. It stands still, and the others go on.
    pub fn step(&mut self, world: &mut World, assets: &Assets, events: &mut Events, seconds: f32) -> Result {
        if seconds < 1e-6 {
            return Ok(());
        }
        let members = world.read::<(Entity, &NavAgent)>().map(|(entity, agent)| Member {
            entity,
            feet: world.fresh_pose(entity).translation() - Vec3::Y * agent.lift,
            order: world.spawn_order(entity).unwrap_or_default(),
            velocity: agent.velocity,
            to_go: (agent.status == NavStatus::Moving && !agent.paused).then_some(agent.remaining),
            radius: agent.radius,
            settled: agent.destination.filter(|_| has_stopped(agent.status)).zip(Some(agent.remaining)),
        });
        self.crowd.gather(members.filter(|member| member.feet.is_finite()));

        let mut outcome = Ok(());
        let mut found: Option<(Entity, Result<Arc<NavMeshAsset>>)> = None;
        for &own in self.crowd.members() {
            let agent = world.get::<NavAgent>(own.entity).filter(|_| !world.is_remote(own.entity));
            let Some(mut agent) = agent.cloned() else { continue };
            found.take_if(|(entity, _)| *entity != agent.mesh);
            let (_, mesh) =
                found.get_or_insert_with(|| (agent.mesh, NavMesh::find(world, assets, agent.mesh)));
            let target =
                agent.target.filter(|&it| world.is_active(it)).map(|it| world.fresh_pose(it).translation());
            let mesh = match mesh {
                Ok(mesh) => &**mesh,
                Err(error) if target.or(agent.destination).is_some() => {
                    outcome = Err(error.clone().about("NavAgent"));
                    continue;
                }
                Err(_) => continue,
            };
            let place = mesh.locate(own.feet);
            let mut walker =
                Walker { agent: &mut agent, own, target, mesh, place, crowd: &self.crowd, seconds };
            let (wanted, arrival) = walker.plan(&mut self.path);
            walker.walk(wanted, world);
            arrival.into_iter().for_each(|arrival| events.send(own.entity, arrival));
            if let Some(mut stored) = world.get_mut::<NavAgent>(own.entity).filter(|it| **it != agent) {
                *stored = agent;
            }
        }
        if std::mem::replace(&mut self.lacked_a_mesh, outcome.is_err()) { Ok(()) } else { outcome }
    }
}

fn has_stopped(status: NavStatus) -> bool {
    matches!(status, NavStatus::Arrived | NavStatus::Blocked)
}

/// One agent, in the midst of its step.
struct Walker<'a> {
    agent: &'a mut NavAgent,
    own: Member,
    /// Where the entity that it chases is.
    target: Option<Vec3>,
    mesh: &'a NavMeshAsset,
    place: Place,
    crowd: &'a Crowd,
    seconds: f32,
}

impl Walker<'_> {
    /// Brings the route and the status up to date, and gives the velocity that it would have alone.
    fn plan(&mut self, path: &mut NavPath) -> (Vec3, Option<NavArrival>) {
        let Self { agent, mesh, place, target, .. } = self;
        let Some(goal) = target.or(agent.destination).filter(|goal| goal.is_finite()) else {
            (agent.status, agent.remaining, agent.route) = (NavStatus::Idle, 0.0, NavRoute::default());
            return (Vec3::ZERO, None);
        };
        let had_stopped = has_stopped(agent.status) && (target.is_some() || goal == agent.route.goal);
        // The farther off a target is, the less its every move matters.
        let tolerance = if target.is_some() { agent.remaining / 10.0 } else { 0.0 };
        agent.route.follow(mesh, *place, goal, tolerance, path);
        agent.remaining = agent.route.length_from(place.point);

        // A target that hugs a wall is a little off the mesh. One that is far off it is out of reach.
        let off_mesh = target.map_or(0.0, |at| level(at - mesh.nearest(at)).length() - 2.0 * mesh.radius);
        let spare = agent.stopping_distance - agent.route.shortfall - off_mesh.max(0.0);
        let left = agent.remaining - spare.max(0.0);
        let stops = left <= if had_stopped { TOO_FAR } else { NEAR_ENOUGH }
            || target.is_none() && self.crowd.fills(goal, self.own, agent.remaining, mesh.height);

        let before = if had_stopped { agent.status } else { NavStatus::Moving };
        if stops {
            let reached = spare >= 0.0;
            agent.status = if reached { NavStatus::Arrived } else { NavStatus::Blocked };
            return (
                Vec3::ZERO,
                (agent.status != before).then_some(NavArrival { agent: self.own.entity, reached }),
            );
        }
        agent.status = NavStatus::Moving;
        let way = agent.route.ahead().first().map_or(Vec3::ZERO, |&corner| level(corner - self.place.point));
        // It plans to brake at half its strength, which leaves some for changing course.
        let speed = agent.speed.min((agent.acceleration * left).sqrt()).min(left / self.seconds);
        (way.normalize_or_zero() * if agent.paused { 0.0 } else { speed }, None)
    }

    fn walk(&mut self, wanted: Vec3, world: &mut World) {
        let Self { own, target, mesh, place, crowd, seconds, .. } = *self;
        let agent = &mut *self.agent;
        let left = (agent.remaining - agent.stopping_distance).max(agent.radius);
        let steered = crowd.steer(own, mesh.height, wanted, left).clamp_length_max(agent.speed.max(0.0));
        let velocity = level(agent.velocity).move_towards(steered, agent.acceleration * seconds);
        agent.velocity = if velocity.is_finite() { velocity } else { Vec3::ZERO };

        let parent = world.parent(own.entity).map(|parent| world.fresh_pose(parent)).unwrap_or_default();
        let (Some(inverse), Some(mut transform)) = (parent.inverse(), world.get_mut::<Transform>(own.entity))
        else {
            return;
        };
        let mut next = *transform;
        if agent.moves {
            let aim = place.point + agent.velocity * seconds;
            let feet = mesh.slide(place, aim).point;
            if level(feet) != level(aim) {
                agent.velocity =
                    (level(feet - place.point) / seconds).clamp_length_max(agent.velocity.length());
            }
            // Going through a parent's pose and back would make one that stands still creep.
            if agent.velocity != Vec3::ZERO || !feet.abs_diff_eq(own.feet, 1e-3) {
                next.position = inverse.transform_point(feet + Vec3::Y * agent.lift);
            }
        }
        let facing = target.filter(|_| has_stopped(agent.status)).map_or(wanted, |at| level(at - own.feet));
        let forward = level(parent.transform_vector(next.rotation * Vec3::Z));
        let angle = atan2(turn(forward, facing), forward.dot(facing));
        let most = if agent.paused { 0.0 } else { agent.turn_speed.to_radians() * seconds };
        if most > 0.0 && facing.length() > 1e-4 && angle.abs() > 1e-4 {
            let up = inverse.transform_vector(Vec3::Y).normalize_or(Vec3::Y);
            next.rotation = (Quat::from_axis_angle(up, angle.clamp(-most, most)) * next.rotation).normalize();
        }
        if next != *transform && next.position.is_finite() {
            *transform = next;
        }
    }
}
