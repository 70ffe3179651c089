//! The past of a run: each step's input, and a snapshot now and then to take them again from.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use wigeon_core::Result;
use wigeon_net::NetStatus;

use crate::session::Session;
use crate::{Snapshot, TickInput};

/// Once the snapshots take more than this, the oldest go.
const MOST_BYTES: usize = 256 << 20;
const LEAST_STEPS_APART: usize = 30;
/// Larger worlds get fewer snapshots, so that taking them costs a step about as much as copying this.
const BYTES_PER_STEP: usize = 64 << 10;

struct Moment {
    position: usize,
    snapshot: Snapshot,
    /// Whether the game was changed from outside here, so that the steps before do not lead to it.
    is_cut: bool,
}

#[derive(Default)]
pub(super) struct Timeline {
    pub(super) position: usize,
    /// Oldest first.
    moments: VecDeque<Moment>,
    bytes: usize,
    /// The latest cut among the moments that have gone. A recording may still have to begin there.
    old_cut: Option<Moment>,
    /// The game has been changed since the last step. One snapshot will do for any number of changes.
    is_cut: bool,
}

fn inputs(session: &Session) -> &[TickInput] {
    session.kept_inputs.as_deref().unwrap_or_default()
}

impl Timeline {
    pub(super) fn cut(&mut self) {
        self.is_cut = true;
    }

    pub(super) fn span(&self, session: &Session) -> RangeInclusive<usize> {
        let first = self.moments.front().map_or(self.position, |moment| moment.position);
        first..=if self.is_cut { self.position } else { inputs(session).len().max(self.position) }
    }

    /// Forgets what lay ahead, and takes a snapshot if one is due.
    pub(super) fn before_step(&mut self, session: &mut Session) {
        // Other machines cannot be wound back.
        if session.simulation.net().status() != NetStatus::Offline {
            self.switch_off(session);
        }
        session.kept_inputs.iter_mut().for_each(|inputs| inputs.truncate(self.position));
        let first_stale = self.position + usize::from(!self.is_cut);
        while let Some(stale) = self.moments.pop_back_if(|moment| moment.position >= first_stale) {
            self.bytes -= stale.snapshot.0.len();
        }
        let is_due = self.moments.back().is_none_or(|last| {
            self.position - last.position >= LEAST_STEPS_APART.max(last.snapshot.0.len() / BYTES_PER_STEP)
        });
        let is_cut = std::mem::take(&mut self.is_cut);
        if session.kept_inputs.is_none() || !(is_due || is_cut) {
            return;
        }
        match session.simulation.snapshot() {
            Ok(snapshot) => self.keep(Moment { position: self.position, snapshot, is_cut }),
            Err(error) => {
                log::warn!("{}", error.about("this run cannot be wound back"));
                self.switch_off(session);
            }
        }
    }

    fn switch_off(&mut self, session: &mut Session) {
        (*self, session.kept_inputs) = (Self { position: self.position, ..Self::default() }, None);
    }

    fn keep(&mut self, moment: Moment) {
        self.bytes += moment.snapshot.0.len();
        while let Some(oldest) = self.moments.pop_front_if(|_| self.bytes > MOST_BYTES) {
            self.bytes -= oldest.snapshot.0.len();
            if oldest.is_cut {
                self.old_cut = Some(oldest);
            }
        }
        self.moments.push_back(moment);
    }

    pub(super) fn seek(&mut self, position: usize, session: &mut Session) -> Result {
        if self.is_cut {
            self.before_step(session);
        }
        let span = self.span(session);
        let position = position.clamp(*span.start(), *span.end());
        let Some(moment) = self.moments.iter().rfind(|moment| moment.position <= position) else {
            return Ok(());
        };
        if !(moment.position..=position).contains(&self.position) {
            session.simulation.restore(&moment.snapshot)?;
            self.position = moment.position;
        }
        let Session { simulation, kept_inputs, input, .. } = session;
        for input in kept_inputs.iter().flat_map(|inputs| &inputs[self.position..position]) {
            simulation.step(input)?;
        }
        simulation.wishes.clear();
        // The very first input tells of the player's files, which no snapshot has yet.
        let storage = kept_inputs.iter().flatten().nth(position).and_then(|next| next.storage.clone());
        (self.position, *input) = (position, TickInput { storage, ..TickInput::default() });
        Ok(())
    }

    /// The inputs that lead to the present state, and the snapshot that they start from unless that is the start.
    pub(super) fn run_so_far<'a>(&'a self, session: &'a Session) -> (Option<&'a Snapshot>, &'a [TickInput]) {
        let mut cuts = self.old_cut.iter().chain(&self.moments).filter(|moment| moment.is_cut);
        let cut = cuts.rfind(|moment| moment.position <= self.position);
        let first = if self.is_cut { self.position } else { cut.map_or(0, |cut| cut.position) };
        (cut.map(|cut| &cut.snapshot), inputs(session).get(first..self.position).unwrap_or_default())
    }
}
