//! Without `net`, a game is offline for good.

use wigeon_core::{Error, Result};
use wigeon_net::transport::Network;

use crate::{RunOptions, Simulation, TickInput};

pub(crate) struct Connection;

impl Connection {
    pub(crate) fn open(_: &Simulation, _: Option<Box<dyn Network>>, options: &RunOptions) -> Result<Self> {
        if options.is_networked() {
            let error = Error::new("this game was built without multiplayer");
            return Err(error.with_fix("add the feature `net` to its dependency on `wigeon`"));
        }
        Ok(Self)
    }

    pub(crate) fn receive(&mut self, _: &mut Simulation, _: &mut TickInput) {}

    pub(crate) fn after_step(&mut self, _: &mut Simulation) {}

    pub(crate) fn needs_real_time(&self) -> bool {
        false
    }

    pub(crate) fn scripts_have_reloaded(&mut self) {}

    pub(crate) fn close(&mut self, _: &mut Simulation) {}
}
