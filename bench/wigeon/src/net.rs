//! What replication takes of the network, and of a server's core.
//!
//! The bodies wander in all three dimensions at 1 to 5 m/s, and face the way they go. Each changes its
//! pace and its rate of turning, up to 180° a second, at random about once a second.

use wigeon::assets::Memory;
use wigeon::net::transport::{Access, Conditions, MemoryNetwork, Network, Udp};
use wigeon::prelude::*;
use wigeon::{Result, Simulation, TickInput};
use wigeon_net::Endpoint;

use crate::table::{Figure, Table, Target};
use crate::timing::{median, seconds};

const TICK_RATE: usize = 60;
const SEND_RATE: usize = 30;

#[derive(Clone, Default, Reflect)]
struct Wander {
    pace: f32,
    /// Radians a second about its own axes.
    spin: Vec3,
}

fn wander(tick: &mut Tick) {
    for (mut transform, mut wander) in tick.world.query::<(&mut Transform, &mut Wander)>() {
        if wander.pace == 0.0 || tick.rng.chance(tick.seconds) {
            let axis = Vec3::from([(); 3].map(|()| tick.rng.range(-1.0..1.0))).normalize_or_zero();
            *wander = Wander {
                pace: tick.rng.range(1.0..5.0),
                spin: axis * tick.rng.range(0.0..180.0).to_radians(),
            };
        }
        let rotation = (transform.rotation * Quat::from_scaled_axis(wander.spin * tick.seconds)).normalize();
        transform.rotation = rotation;
        transform.position += rotation * Vec3::NEG_Z * wander.pace * tick.seconds;
    }
}

struct Machine {
    game: Simulation,
    endpoint: Endpoint,
}

impl Machine {
    fn new(network: impl Network + 'static, bandwidth: u32) -> Result<Self> {
        let mut app =
            App::new(AppDesc { content: Some(Box::new(Memory::new("nothing"))), ..AppDesc::default() })?;
        app.settings.net.bandwidth = bandwidth;
        app.world.register::<Wander>();
        app.on_step(wander).on_player_joined(|tick, player| {
            let eye = Networked { control: Control::Server, range: 1.0, ..Networked::owned_by(player) };
            tick.world.spawn((eye, Transform::at(anywhere(tick.rng))));
        });
        let game = Simulation::new(app)?;
        Ok(Self { endpoint: game.endpoint(Box::new(network)), game })
    }

    fn step(&mut self) -> Result {
        let mut input = TickInput::default();
        self.game.receive(&mut self.endpoint, &mut input);
        self.game.step(&input)?;
        self.game.send(&mut self.endpoint);
        Ok(())
    }

    /// Adds bodies that stand still, and gives them.
    fn spawn(&mut self, count: usize, range: f32) -> Vec<Entity> {
        let (mut rng, networked) = (Rng::new(1), Networked { range, ..Networked::default() });
        (0..count)
            .map(|_| self.game.world.spawn((networked.clone(), Transform::at(anywhere(&mut rng)))))
            .collect()
    }
}

fn anywhere(rng: &mut Rng) -> Vec3 {
    vec3(rng.range(-100.0..100.0), 0.0, rng.range(-100.0..100.0))
}

/// A dedicated server and its clients.
struct Match {
    server: Machine,
    clients: Vec<Machine>,
}

impl Match {
    fn new(network: &(impl Network + Clone + 'static), clients: usize, bandwidth: u32) -> Result<Self> {
        let mut server = Machine::new(network.clone(), bandwidth)?;
        server.endpoint.host("127.0.0.1:0", &Access::Open, false)?;
        let address = server.endpoint.address().unwrap_or_default();
        let join = |_| {
            let mut client = Machine::new(network.clone(), bandwidth)?;
            client.endpoint.join(&address, &Access::Open).map(|()| client)
        };
        Ok(Self { server, clients: (0..clients).map(join).collect::<Result<_>>()? })
    }

    /// Gives the seconds of each of the server's steps.
    fn play(&mut self, seconds_to_play: usize) -> Result<Vec<f64>> {
        let step = |_| {
            let mut outcome = Ok(());
            let time = seconds(|| outcome = self.server.step());
            self.clients.iter_mut().try_for_each(Machine::step).and(outcome).map(|()| time)
        };
        (0..seconds_to_play * TICK_RATE).map(step).collect()
    }

    /// Clients have made their copies by now, so only the server's wander.
    fn set_off(&mut self, bodies: &[Entity]) -> Result {
        bodies.iter().try_for_each(|&body| self.server.game.world.insert(body, Wander::default()))
    }

    fn bytes_per_update(&mut self, seconds_to_play: usize) -> Result<f64> {
        let before = self.server.endpoint.traffic().sent;
        self.play(seconds_to_play)?;
        Ok((self.server.endpoint.traffic().sent - before) as f64 / (seconds_to_play * SEND_RATE) as f64)
    }
}

pub(crate) fn measure(table: &mut Table) -> Result {
    let (moving, still) = quietly(bytes_per_body)?;
    let none = quietly(|| lossy_match()?.bytes_per_update(4))?;
    let (published, bytes) = ("The least published for Unity's libraries", Figure::Bytes);
    table.add(
        "Each update of each of 250 wandering bodies",
        bytes(moving),
        published,
        bytes(13.0),
        Target::Under(bytes(7.0)),
    );
    table.add(
        "An update with 250 still bodies",
        bytes(still),
        "With none",
        bytes(none),
        Target::AtMost(1.01),
    );

    let step = Figure::Seconds(1.0 / TICK_RATE as f64);
    for (case, range, bandwidth) in [
        ("all sent to all", 0.0, 1000),
        ("under the default budget", 0.0, 128),
        ("sent within 50 m", 50.0, 128),
    ] {
        let (time, records) = quietly(|| server_step(range, bandwidth))?;
        let work = format!(
            "A server's step, 64 clients and 2,000 moving entities {case} ({records:.0} in an update)"
        );
        table.add(&work, Figure::Seconds(time), "A step at 60 Hz", step, Target::Under(step));
    }
    Ok(())
}

/// At 100 ms there and back, and 2% loss. Every header is counted, down to IPv4's.
fn lossy_match() -> Result<Match> {
    let conditions = Conditions { delay: 0.05, loss: 0.02, ..Conditions::default() };
    let mut game = Match::new(&MemoryNetwork::new(1, conditions), 1, 128)?;
    game.play(3).map(|_| game)
}

/// Who has joined and left is no result.
fn quietly<T>(work: impl FnOnce() -> T) -> T {
    wigeon::tools::capture_log(work).0
}

fn bytes_per_body() -> Result<(f64, f64)> {
    const BODIES: usize = 250;
    let mut game = lossy_match()?;
    let bodies = game.server.spawn(BODIES, 0.0);
    game.play(1)?;
    let still = game.bytes_per_update(4)?;
    game.set_off(&bodies)?;
    game.play(2)?;
    let before = game.server.endpoint.traffic().records;
    let moving = game.bytes_per_update(20)?;
    assert!(
        game.server.endpoint.traffic().records - before >= (20 * SEND_RATE * BODIES) as u64,
        "some were left out"
    );
    Ok((moving / BODIES as f64, still))
}

/// Over real UDP on loopback, with real clients that take their steps in between. Gives the slower of each
/// two steps, which share an update, and the entities in an update for one client.
fn server_step(range: f32, bandwidth: u32) -> Result<(f64, f64)> {
    const CLIENTS: usize = 64;
    const SECONDS: usize = 2;
    let mut game = Match::new(&Udp, CLIENTS, bandwidth)?;
    let bodies = game.server.spawn(2000, range);
    game.play(2)?;
    game.set_off(&bodies)?;
    game.play(1)?;
    let before = game.server.endpoint.traffic().records;
    let times = game.play(SECONDS)?;
    assert_eq!(game.server.game.net().players().len(), CLIENTS, "some were dropped");
    let records =
        (game.server.endpoint.traffic().records - before) as f64 / (CLIENTS * SECONDS * SEND_RATE) as f64;
    Ok((median(times.chunks(2).map(|pair| pair[0].max(pair[1]))), records))
}
