//! Reads a recording, and holds a run against it.

use std::collections::{BTreeMap, VecDeque};
use std::fmt::Write;
use std::path::{Path, PathBuf};

use wigeon_core::data::parse_json;
use wigeon_core::reflect::{NoLinks, to_value};
use wigeon_core::{Error, Result};
use wigeon_scene::World;

use super::{FIELD, FORMAT, INPUT, MAGIC, SNAPSHOT, START, SUMS, Start, checksum};
use crate::simulation::{Digest, Sums};
use crate::{Simulation, Snapshot, TickInput};

pub(crate) struct Playback {
    path: PathBuf,
    pub(crate) start: Start,
    pub(crate) snapshot: Option<Snapshot>,
    steps: VecDeque<Step>,
    /// By number: the name, and the recorded sums as of the latest step.
    fields: Vec<(String, [u32; 2])>,
    /// Whether the latest step has recorded sums. One that crashed has none.
    has_outcome: bool,
}

struct Step {
    input: TickInput,
    changes: Option<Vec<(usize, [u32; 2])>>,
}

impl Playback {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        const MOST_BYTES: u64 = 4 << 30;
        if path.metadata().is_ok_and(|file| file.len() > MOST_BYTES) {
            let error = Error::new(format!("a recording may have at most {} GiB", MOST_BYTES >> 30));
            return Err(error
                .with_fix("cut the file short, and its beginning replays")
                .in_file(path.display()));
        }
        let bytes = std::fs::read(path).map_err(|error| Error::io(path, &error))?;
        Self::parse(path, &bytes).map_err(|error| error.in_file(path.display()))
    }

    fn parse(path: &Path, bytes: &[u8]) -> Result<Self> {
        let Some((format, mut rest)) = bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk) else {
            return Err(Error::new("this is not a recording").with_fix("make one with `--record`"));
        };
        let format = u32::from_le_bytes(*format);
        if format != FORMAT {
            let cause = format!("the recording has format {format}, but this engine reads format {FORMAT}");
            return Err(Error::new(cause).with_fix("update the engine"));
        }
        let Some((START, start)) = take_record(&mut rest)? else { return Err(damaged()) };
        let mut playback = Self {
            path: path.into(),
            start: parse_json(start)?.read()?,
            snapshot: None,
            steps: VecDeque::new(),
            fields: Vec::new(),
            has_outcome: false,
        };
        while let Some((tag, payload)) = take_record(&mut rest)? {
            playback.add(tag, payload)?;
        }
        if !rest.is_empty() {
            log::warn!("{}: the recording is cut short after {} steps", path.display(), playback.steps.len());
        }
        Ok(playback)
    }

    fn add(&mut self, tag: u8, payload: &[u8]) -> Result {
        match tag {
            SNAPSHOT => self.snapshot = Some(Snapshot(payload.into())),
            FIELD => self.fields.push((String::from_utf8_lossy(payload).into(), [0; 2])),
            INPUT => {
                let input =
                    if payload.is_empty() { TickInput::default() } else { parse_json(payload)?.read()? };
                self.steps.push_back(Step { input, changes: None });
            }
            SUMS => {
                let numbers: Vec<_> = payload.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
                let change = |&[number, plain, weighted]: &[u32; 3]| {
                    ((number as usize) < self.fields.len()).then_some((number as usize, [plain, weighted]))
                };
                let changes = numbers.as_chunks().0.iter().map(change).collect::<Option<_>>();
                self.steps.back_mut().ok_or_else(damaged)?.changes = Some(changes.ok_or_else(damaged)?);
            }
            _ => return Err(damaged()),
        }
        Ok(())
    }

    pub(crate) fn is_over(&self) -> bool {
        self.steps.is_empty()
    }

    pub(crate) fn next_input(&mut self) -> Option<TickInput> {
        let Step { input, changes } = self.steps.pop_front()?;
        self.has_outcome = changes.is_some();
        changes.into_iter().flatten().for_each(|(number, sums)| self.fields[number].1 = sums);
        Some(input)
    }

    /// Compares the step that was just taken with the recorded one. The replay ends if they differ.
    pub(crate) fn check(&mut self, digest: &Digest, simulation: &Simulation) -> Result {
        const MOST_LISTED: usize = 8;
        let mut fields: BTreeMap<_, _> =
            digest.fields().map(|(name, now)| (name, (now.short(), [0; 2]))).collect();
        for (name, recorded) in &self.fields {
            fields.entry(name.clone()).or_default().1 = *recorded;
        }
        fields.retain(|_, (now, recorded)| now != recorded);
        if fields.is_empty() || !self.has_outcome {
            return Ok(());
        }
        self.steps.clear();

        let mut cause =
            format!("the replay differs from the recording at tick {}", simulation.state.time.count - 1);
        for (number, (name, &(now, recorded))) in fields.iter().take(MOST_LISTED).enumerate() {
            cause += if number == 0 { ", in " } else { ", and in " };
            describe(&mut cause, name, now, recorded, &simulation.world);
        }
        if fields.len() > MOST_LISTED {
            _ = write!(cause, ", and in {} more fields", fields.len() - MOST_LISTED);
        }
        Err(Error::new(cause).with_fix(self.likely_reason(simulation)?).in_file(self.path.display()))
    }

    fn likely_reason(&self, simulation: &Simulation) -> Result<String> {
        let (then, now) = (&self.start, Start::new(&simulation.assets, 0, None)?);
        Ok(if then.engine != now.engine {
            format!(
                "it was recorded with Wigeon {}, and this is {}, so record it again",
                then.engine, now.engine
            )
        } else if then.content != now.content {
            "the game's content has changed since, so record it again if that was meant".into()
        } else {
            "the content is the same, so look for changed code, or a step that reads a clock, a file or hash-map order"
                .into()
        })
    }
}

fn describe(text: &mut String, field: &str, now: [u32; 2], recorded: [u32; 2], world: &World) {
    _ = write!(text, "`{field}`");
    let mut blamed = world.depth_first().filter(|&entity| Sums::blames(entity, now, recorded));
    let (Some(entity), None) = (blamed.next(), blamed.next()) else { return };
    match world.name(entity) {
        Some(name) => _ = write!(text, " of `{name}`"),
        None => _ = write!(text, " of entity {entity:?}"),
    }
    if let Some(value) = field.parse().ok().and_then(|path| world.field(entity, &path).ok()) {
        _ = write!(text, " (now {:.80})", to_value(value, &NoLinks).to_string());
    }
}

/// The next record, unless the file ends before it does.
fn take_record<'a>(bytes: &mut &'a [u8]) -> Result<Option<(u8, &'a [u8])>> {
    let Some((&[tag, a, b, c, d, ref sum @ ..], rest)) = bytes.split_first_chunk::<9>() else {
        return Ok(None);
    };
    let Some((payload, rest)) = rest.split_at_checked(u32::from_le_bytes([a, b, c, d]) as usize) else {
        return Ok(None);
    };
    *bytes = rest;
    if *sum == checksum(tag, payload) { Ok(Some((tag, payload))) } else { Err(damaged()) }
}

fn damaged() -> Error {
    Error::new("the recording is damaged").with_fix("copy or record it again")
}
