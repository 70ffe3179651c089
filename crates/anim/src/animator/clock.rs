//! Where an animation is, and the way it came in the latest step.
//!
//! Time is a phase from 0 to 1, so that the clips of a blend stay in step whatever their lengths.

use wigeon_core::Reflect;

/// In one step. A loop that is any faster is slowed to this.
const MOST_PASSES: u16 = 256;

#[derive(Clone, Copy, Default, Reflect)]
pub(crate) struct Clock {
    pub(crate) phase: f32,
    /// The phase before the latest step.
    pub(crate) before: f32,
    /// How often the latest step went round.
    pub(crate) wraps: u16,
    /// How often it has gone round in all.
    passes: u32,
    pub(crate) backward: bool,
    pub(crate) has_moved: bool,
    /// Whether the latest step was the first that moved it.
    pub(crate) has_just_begun: bool,
}

/// A stretch of one pass.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub(crate) from: f32,
    pub(crate) to: f32,
    /// If not, `from` belonged to the span before.
    includes_from: bool,
}

impl Span {
    pub(crate) fn covers(self, phase: f32) -> bool {
        let is_within = (self.from.min(self.to)..=self.from.max(self.to)).contains(&phase);
        is_within && (self.includes_from || phase != self.from)
    }
}

impl Clock {
    pub(crate) fn at(phase: f32) -> Self {
        Self { phase, before: phase, ..Self::default() }
    }

    /// A loop that lands just on its end stays there, and goes round in the next step.
    pub(crate) fn advance(&mut self, passes: f32, looping: bool) {
        (self.before, self.wraps, self.has_just_begun) = (self.phase, 0, false);
        if passes == 0.0 || passes.is_nan() {
            return;
        }
        self.has_just_begun = !std::mem::replace(&mut self.has_moved, true);
        self.backward = passes < 0.0;
        let most = f32::from(MOST_PASSES);
        let to = self.phase.clamp(0.0, 1.0) + passes.clamp(-most, most);
        let wraps = match to {
            _ if !looping || (0.0..=1.0).contains(&to) => 0.0,
            ..0.0 => to.floor(),
            _ => to.ceil() - 1.0,
        };
        (self.phase, self.wraps) = ((to - wraps).clamp(0.0, 1.0), wraps.abs() as u16);
        self.passes = self.passes.saturating_add(self.wraps.into());
    }

    /// Whether the latest step moved it.
    pub(crate) fn is_running(&self) -> bool {
        self.phase != self.before || self.wraps > 0 || self.has_just_begun
    }

    pub(crate) fn is_at_end(&self) -> bool {
        self.has_moved && self.along(self.phase) >= 1.0
    }

    /// The way it came in the latest step, cut where it went round.
    pub(crate) fn spans(self) -> impl Iterator<Item = Span> {
        let (start, end) = (self.along(0.0), self.along(1.0));
        (0..=self.wraps).map(move |pass| Span {
            from: if pass == 0 { self.before } else { start },
            to: if pass == self.wraps { self.phase } else { end },
            includes_from: pass > 0 || self.has_just_begun,
        })
    }

    /// Whether the latest step reached this many passes, or that and a whole number more.
    pub(crate) fn has_just_reached(&self, passes: f32) -> bool {
        let past = |whole: u32, phase| f64::from(whole) + f64::from(self.along(phase)) - f64::from(passes);
        let now = past(self.passes, self.phase);
        let before = past(self.passes.saturating_sub(self.wraps.into()), self.before);
        now >= 0.0 && (now.floor() > before.floor() || self.has_just_begun && before == 0.0)
    }

    /// The phase at `blend`, from 0 (the step before) to 1 (the latest).
    #[inline]
    pub(crate) fn phase_at(&self, blend: f32) -> f32 {
        let laps = f32::from(self.wraps) * if self.backward { -1.0 } else { 1.0 };
        let phase = self.phase - (self.phase + laps - self.before) * (1.0 - blend);
        if self.wraps == 0 || (0.0..=1.0).contains(&phase) { phase } else { phase - phase.floor() }
    }

    /// How far along a pass `phase` is, going the way that the clock goes.
    pub(crate) fn along(&self, phase: f32) -> f32 {
        if self.backward { 1.0 - phase } else { phase }
    }
}
