//! A run's way to the network, as its flags ask for it.

use wigeon_core::{Error, Result};
use wigeon_net::transport::{Access, Network, Udp, best_network};
use wigeon_net::{Endpoint, EndpointDesc, NetStatus};

use crate::{RunOptions, Simulation, TickInput};

impl Simulation {
    /// A door to `network` for this game. Give each step what it [receives](Self::receive), and then
    /// [`send`](Self::send).
    #[doc(hidden)]
    pub fn endpoint(&self, network: Box<dyn Network>) -> Endpoint {
        Endpoint::new(EndpointDesc {
            network,
            settings: &self.settings,
            assets: &self.assets,
            world: &self.world,
        })
    }

    /// Adds what has arrived to the next step's input.
    #[doc(hidden)]
    pub fn receive(&mut self, endpoint: &mut Endpoint, input: &mut TickInput) {
        endpoint.receive(&mut self.state.net, &mut input.arrivals);
    }

    /// Sends what the latest step has for other machines.
    #[doc(hidden)]
    pub fn send(&mut self, endpoint: &mut Endpoint) {
        endpoint
            .send(&mut self.state.net, &self.world, &mut self.scripts)
            .iter()
            .for_each(|it| self.report(it));
    }
}

pub(crate) struct Connection {
    pub(crate) endpoint: Endpoint,
    /// Set while the run is in the game that `--join` named, with whether it has got in.
    joined: Option<(String, bool)>,
}

impl Connection {
    pub(crate) fn open(
        simulation: &Simulation,
        network: Option<Box<dyn Network>>,
        options: &RunOptions,
    ) -> Result<Self> {
        let usual = || if options.serve { Box::new(Udp) } else { best_network() };
        let mut endpoint = simulation.endpoint(network.unwrap_or_else(usual));
        if let Some(address) = &options.join {
            endpoint.join(address, &Access::new(options.password.as_deref(), options.token.as_deref()))?;
        } else if options.is_networked() {
            let access = Access::new(options.password.as_deref(), None);
            endpoint.host(options.host.as_deref().unwrap_or_default(), &access, !options.serve)?;
            if endpoint.needs_real_time() {
                log::info!("Listening on {}", endpoint.address().unwrap_or_default());
            }
        }
        Ok(Self {
            joined: options.join.as_ref().and(endpoint.address()).map(|address| (address, false)),
            endpoint,
        })
    }

    pub(crate) fn receive(&mut self, simulation: &mut Simulation, input: &mut TickInput) {
        simulation.receive(&mut self.endpoint, input);
    }

    pub(crate) fn needs_real_time(&self) -> bool {
        self.endpoint.needs_real_time()
    }

    pub(crate) fn scripts_have_reloaded(&mut self) {
        self.endpoint.scripts_have_reloaded();
    }

    /// A run that was started to join a game ends with that game, unless it has somewhere else to go.
    pub(crate) fn after_step(&mut self, simulation: &mut Simulation) {
        simulation.send(&mut self.endpoint);
        let Some((address, has_got_in)) = &mut self.joined else { return };
        *has_got_in |= simulation.net().status() == NetStatus::Joined;
        if simulation.net().follows_server() {
            return;
        }
        let goes_on =
            self.endpoint.is_online() || (*has_got_in && simulation.state.scenes.progress().is_some());
        match simulation.net().reason().map(Error::new) {
            _ if goes_on => {}
            Some(error) if *has_got_in => simulation.report(&error),
            Some(error) => simulation.report(&error.about(format_args!("cannot join {address}"))),
            None => log::info!("The game at {address} has ended"),
        }
        simulation.wishes.quit |= !goes_on;
        self.joined = None;
    }

    /// Says goodbye.
    pub(crate) fn close(&mut self, simulation: &mut Simulation) {
        if let Some((address, false)) = &self.joined {
            simulation.report(&Error::new(format_args!(
                "cannot join {address}: the run ended before a server had answered"
            )));
        }
        self.endpoint.leave();
    }
}
