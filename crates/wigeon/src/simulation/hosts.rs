//! What scripts are lent. Drawing lends nothing of the simulation for writing.

use wigeon_core::Result;
use wigeon_render::Canvas;
use wigeon_scene::api::Host;

use super::{Laps, Simulation, State};
use crate::optional::Scripts;
use crate::screen::Viewing;
use crate::systems::{Draw, Systems, Tick};

impl Simulation {
    /// The game's systems, and all that they may reach in a step.
    pub(super) fn ticking(&mut self) -> (&mut Systems, &mut Laps, Tick<'_>) {
        let Self { world, ui, assets, wishes, systems, laps, .. } = self;
        let State { time, rng, input, locale, audio, animation_events, scenes, storage, net, .. } =
            &mut self.state;
        let seconds = time.delta;
        let tick = Tick {
            world,
            assets,
            input,
            ui,
            locale,
            rng,
            audio,
            animation_events,
            #[cfg(feature = "physics")]
            physics2d: &mut self.physics.two,
            #[cfg(all(feature = "physics", feature = "3d"))]
            physics3d: &mut self.physics.three,
            storage,
            net,
            seconds,
            time,
            scenes,
            wishes,
        };
        (systems, laps, tick)
    }

    /// The scripts, and all that they may reach in a step.
    pub(crate) fn stepping(&mut self) -> (&mut Scripts, Host<'_>) {
        let State { time, rng, input, locale, audio, scenes, storage, net, .. } = &mut self.state;
        let host = Host::stepping(&mut self.world, &self.assets)
            .lend(input)
            .lend_mut(time)
            .lend_mut(rng)
            .lend_mut(locale)
            .lend_mut(&mut self.ui)
            .lend_mut(audio)
            .lend_mut(scenes)
            .lend_mut(storage)
            .lend_mut(net)
            .lend_mut(&mut self.events)
            .lend_mut(&mut self.wishes);
        (&mut self.scripts, self.physics.lend_mut(host))
    }

    /// Fills `canvas` with this frame's immediate calls.
    pub(crate) fn draw(&mut self, canvas: &mut Canvas, viewing: Viewing) -> Result {
        canvas.clear();
        let Viewing { blend, size, scale, fullscreen, pending_motion, seconds } = viewing;
        let time = &self.state.time;
        canvas.set_time((time.elapsed - f64::from(time.delta * (1.0 - blend))).max(0.0) as f32);
        self.lay_out_ui(size.as_vec2(), scale);
        let (world, assets, locale, size) = (&self.world, &self.assets, &self.state.locale, size.as_vec2());
        let mut draw = Draw {
            canvas,
            world,
            assets,
            locale,
            net: &self.state.net,
            blend,
            size,
            scale,
            fullscreen,
            pending_motion,
        };
        self.systems.draw.iter_mut().try_for_each(|system| system(&mut draw))?;

        let State { time, input, audio, scenes, storage, net, .. } = &self.state;
        let host = Host::drawing(world, assets)
            .lend_mut(canvas)
            .lend(&viewing)
            .lend(input)
            .lend(time)
            .lend(locale)
            .lend(&self.ui)
            .lend(audio)
            .lend(scenes)
            .lend(storage)
            .lend(net);
        self.scripts.draw(&mut self.physics.lend(host), seconds);

        self.overlay.draw(canvas, world, assets, &mut self.physics, viewing);
        self.notice.draw(canvas, self.scripts.screen_text(), viewing);
        Ok(())
    }
}
