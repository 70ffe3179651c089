//! A simulation and the door to it: what comes in, what is recorded, and what its wishes come to.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use wigeon_assets::kinds::{GameSettings, Shader, Texture};
use wigeon_assets::{Asset, Change, EventCursor};
use wigeon_core::input::{InputEvent, PlatformRequest};
use wigeon_core::{Error, Result};

use crate::optional::Connection;
use crate::player_files::PlayerFiles;
use crate::replay::{Playback, Recorder, Start};
use crate::wishes::SlotWish;
use crate::{App, Simulation, Storage, TickInput};

pub(crate) struct Session {
    pub(crate) simulation: Simulation,
    /// What has arrived since the last step.
    pub(crate) input: TickInput,
    pub(crate) connection: Connection,
    files: PlayerFiles,
    /// Whether the stored values could not be written. The next saved game tries again, and so does the end.
    owes_values: bool,
    recorder: Option<Recorder>,
    playback: Option<Playback>,
    /// Then the replay is to take today's outcome, not to be held against the old one.
    records_over_playback: bool,
    /// The input of every step, for whoever asks by making it `Some`.
    pub(crate) kept_inputs: Option<Vec<TickInput>>,
    pub(crate) seed: u64,
    pub(crate) scene: Option<String>,
    /// Under a virtual clock a load takes no time, so that the run is the same on any disk.
    loads_at_once: bool,
    reloads: EventCursor,
    /// That of the file system when the settings were last read, and those settings.
    revision: u64,
    filed_settings: GameSettings,
}

impl Session {
    pub(crate) fn new(mut app: App, data_folder: Option<PathBuf>) -> Result<Self> {
        let options = app.options.clone();
        let mut playback = options.replay.as_deref().map(Playback::open).transpose()?;
        let (seed, scene) = match &playback {
            Some(playback) => (playback.start.seed, playback.start.scene.clone()),
            None => {
                let unnamed =
                    || if options.headless && !options.serve { 0 } else { RandomState::new().hash_one(0) };
                (options.seed.unwrap_or_else(unnamed), options.scene.clone())
            }
        };
        (app.options.seed, app.options.scene) = (Some(seed), scene.clone());
        let network = app.network.take();
        let mut simulation = Simulation::new(app)?;
        let connection = Connection::open(&simulation, network, &options)?;
        let snapshot = playback.as_mut().and_then(|playback| playback.snapshot.take());
        snapshot.iter().try_for_each(|snapshot| simulation.restore(snapshot))?;

        let assets = &simulation.assets;
        // Read once now, or a reload in the very first frame would pass unseen.
        let mut reloads = EventCursor::default();
        assets.events(&mut reloads).for_each(drop);
        let record =
            |path| Recorder::create(path, &Start::new(assets, seed, scene.clone())?, snapshot.as_ref());
        // A replay brings its own copy of the player's files, and must not change the real ones.
        let (files, storage) = PlayerFiles::open(data_folder.filter(|_| playback.is_none()));
        Ok(Self {
            input: TickInput { storage: Some(storage), ..TickInput::new(files.rebinds()) },
            connection,
            files,
            owes_values: false,
            recorder: options.record.as_deref().map(record).transpose()?,
            playback,
            records_over_playback: options.record == options.replay,
            kept_inputs: None,
            seed,
            scene,
            loads_at_once: options.headless,
            reloads,
            revision: assets.vfs().revision(),
            filed_settings: GameSettings::read(assets.vfs())?,
            simulation,
        })
    }

    /// Whether the game has quit, or its replay has ended.
    pub(crate) fn is_over(&self) -> bool {
        self.simulation.wishes.quit || self.playback.as_ref().is_some_and(Playback::is_over)
    }

    /// `not_on_gpu` counts the loaded textures that are waiting to be uploaded.
    pub(crate) fn step(&mut self, not_on_gpu: impl FnOnce() -> usize) -> Result {
        let mut input = std::mem::take(&mut self.input);
        match &mut self.playback {
            Some(playback) => input = playback.next_input().unwrap_or_default(),
            None if self.loads_at_once => {}
            None => input.unloaded = self.simulation.state.scenes.unloaded(not_on_gpu),
        }
        if self.playback.is_none() {
            self.connection.receive(&mut self.simulation, &mut input);
        }
        self.record(|recorder| recorder.before_step(&mut input));
        self.kept_inputs.iter_mut().for_each(|kept| kept.push(input.clone()));
        self.simulation.step(&input)?;
        input.events.clear();
        input.arrivals.clear();
        (self.input.events, self.input.arrivals) = (input.events, input.arrivals);

        if self.recorder.is_some() || self.playback.is_some() {
            let digest = self.simulation.digest();
            self.record(|recorder| recorder.after_step(&digest));
            let playback = self.playback.as_mut().filter(|_| !self.records_over_playback);
            if let Some(Err(error)) = playback.map(|it| it.check(&digest, &self.simulation)) {
                self.simulation.report(&error);
            }
        }
        if self.playback.is_none() {
            self.grant_wishes();
            self.connection.after_step(&mut self.simulation);
        } else {
            // The clipboard is the player's, like their files.
            self.simulation
                .wishes
                .requests
                .retain(|it| !matches!(it, PlatformRequest::Copy(_) | PlatformRequest::Paste));
        }
        Ok(())
    }

    /// Goes on as the new game `fresh` would in another run, with only the player's files kept.
    pub(crate) fn restart_as(&mut self, mut fresh: Simulation) -> Result {
        self.grant_wishes();
        let state = &self.simulation.state;
        let storage =
            Storage { values: state.storage.values.clone(), saves: self.files.slots(), ..Storage::default() };
        let bound = state.input.bindings().actions.iter();
        let bound = bound.map(|it| InputEvent::Rebind { action: it.name.clone(), keys: it.keys.clone() });
        let rebound = self.input.events.drain(..).filter(|it| matches!(it, InputEvent::Rebind { .. }));
        self.input = TickInput { storage: Some(storage), ..TickInput::new(bound.chain(rebound)) };
        self.simulation.wishes.quit = false;
        self.simulation.restore(&fresh.snapshot()?)
    }

    /// A full disk ends the recording, not the game.
    fn record(&mut self, write: impl FnOnce(&mut Recorder) -> Result) {
        if let Some(Err(error)) = self.recorder.as_mut().map(write) {
            self.simulation.report(&error.about("the recording ends here"));
            self.recorder = None;
        }
    }

    pub(crate) fn grant_wishes(&mut self) {
        let wishes = &mut self.simulation.wishes;
        let resets_bindings = std::mem::take(&mut wishes.resets_bindings);
        if resets_bindings || !wishes.rebinds.is_empty() {
            let defaults = self.simulation.settings.input.bindings();
            let reset = defaults.actions.iter().filter(|_| resets_bindings);
            let reset = reset.map(|it| InputEvent::Rebind { action: it.name.clone(), keys: it.keys.clone() });
            self.input.events.extend(reset.chain(wishes.rebinds.drain(..)));
            if let Err(error) = self.files.remember_rebinds(&self.input.events, &defaults) {
                self.simulation.report(&error);
            }
        }

        let mut failure = None;
        let slots = std::mem::take(&mut self.simulation.wishes.saved_games);
        if std::mem::take(&mut self.simulation.state.storage.unsaved) || self.owes_values && !slots.is_empty()
        {
            failure = self.files.remember_values(&self.simulation.state.storage).err();
            self.owes_values = failure.is_some();
        }
        for (wish, slot) in &slots {
            failure = self.grant(*wish, slot).err().or(failure);
        }
        if failure.is_some() || !slots.is_empty() {
            failure.iter().for_each(|error| self.simulation.report(error));
            let (saves, error) = (self.files.slots(), failure.as_ref().map(Error::to_string));
            self.input.storage = Some(Storage { saves, error, ..self.simulation.state.storage.clone() });
        }
    }

    /// A second failure would only repeat the error of the first.
    pub(crate) fn close_files(&mut self) {
        if std::mem::take(&mut self.owes_values) {
            _ = self.files.remember_values(&self.simulation.state.storage);
        }
    }

    fn grant(&mut self, wish: SlotWish, slot: &str) -> Result {
        match wish {
            SlotWish::Save => self.files.save(slot, self.simulation.save_game()?),
            SlotWish::Load => self.files.load(slot).map(|text| self.input.saved_game = Some(text)),
            SlotWish::Delete => self.files.delete(slot),
        }
    }

    /// Makes finished loads and reloads visible. Call it between steps. Says whether steps may now go another way.
    pub(crate) fn take_in_loads(&mut self) -> bool {
        let simulation = &mut self.simulation;
        simulation.assets.update();
        simulation.world.reload_scenes(&simulation.assets);
        simulation.world.update_poses();
        simulation.scripts.reload(&simulation.world);

        let only_drawn = [Texture::KIND, Shader::KIND];
        let events = simulation.assets.events(&mut self.reloads);
        let reloads = events.filter(|it| it.change == Change::Reloaded);
        let reloads = reloads
            .filter(|it| !only_drawn.contains(&it.kind) || simulation.ui.is_sized_by(it.index))
            .count();
        if reloads > 0 {
            self.connection.scripts_have_reloaded();
        }
        let has_changed = self.reload_settings() || reloads > 0;
        if has_changed && self.recorder.is_some() {
            self.record_anew();
        }
        has_changed
    }

    fn reload_settings(&mut self) -> bool {
        let vfs = self.simulation.assets.vfs();
        if std::mem::replace(&mut self.revision, vfs.revision()) == self.revision {
            return false;
        }
        let Some(settings) = GameSettings::read(vfs).ok().filter(|new| *new != self.filed_settings) else {
            return false;
        };
        self.filed_settings = settings.clone();
        if let Err(error) = self.simulation.reconfigure(settings) {
            self.simulation.report(&error);
        }
        self.input.events.extend(self.files.rebinds());
        true
    }

    /// The steps so far ran on content that is gone, so the recording starts again from here.
    fn record_anew(&mut self) {
        let start = Start::new(&self.simulation.assets, self.seed, self.scene.clone());
        let snapshot = self.simulation.snapshot();
        self.record(|recorder| {
            let (start, snapshot, path) = (start?, snapshot?, recorder.path().to_owned());
            let earlier = path.with_added_extension("old");
            std::fs::rename(&path, &earlier).map_err(|error| Error::io(&earlier, &error))?;
            log::info!(
                "After the reload the recording starts again; the part before is in {}",
                earlier.display()
            );
            Recorder::create(&path, &start, Some(&snapshot)).map(|new| *recorder = new)
        });
    }
}
