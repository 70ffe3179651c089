//! The results, as a Markdown table.

use std::fmt;

/// Something measured, of which less is better.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Figure {
    Seconds(f64),
    Bytes(f64),
}

/// What a row should reach.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Target {
    /// Reported only.
    None,
    /// The peer's figure is at least this many times Wigeon's.
    TimesBetter(f64),
    /// Wigeon's figure is at most this many times the baseline's.
    AtMost(f64),
    /// Wigeon's figure is less than this, whatever the peer's.
    Under(Figure),
    /// Wigeon's time exceeds the baseline's by less than this many seconds.
    AddsLessThan(f64),
}

#[derive(Default)]
pub(crate) struct Table {
    rows: Vec<[String; 6]>,
}

impl Table {
    /// Adds Wigeon's figure for some `work`, beside that of a `peer` or another baseline.
    pub(crate) fn add(&mut self, work: &str, ours: Figure, peer: &str, theirs: Figure, target: Target) {
        let better = theirs.amount() / ours.amount();
        let plain_ratio = || match better < 1.0 {
            true => format!("{:.2}x its cost", better.recip()),
            false => format!("{better:.1}x better"),
        };
        let (ratio, target) = match target {
            Target::None => (plain_ratio(), String::new()),
            Target::TimesBetter(times) => (plain_ratio(), verdict(format!("{times}x"), better >= times)),
            Target::AtMost(times) => {
                let cost = better.recip();
                (format!("{cost:.2}x its cost"), verdict(format!("at most {times}x"), cost <= times))
            }
            Target::Under(limit) => {
                (plain_ratio(), verdict(format!("under {limit}"), ours.amount() < limit.amount()))
            }
            Target::AddsLessThan(limit) => {
                let added = (ours.amount() - theirs.amount()).max(0.0);
                let target = format!("under {}", Figure::Seconds(limit));
                (format!("{} more", Figure::Seconds(added)), verdict(target, added < limit))
            }
        };
        self.push([work.into(), ours.to_string(), peer.into(), theirs.to_string(), ratio, target]);
    }

    /// Adds a count that has no peer, and should be at `most` this.
    pub(crate) fn add_count(&mut self, work: &str, count: u64, most: u64) {
        let [peer, theirs, ratio] = Default::default();
        self.push([
            work.into(),
            count.to_string(),
            peer,
            theirs,
            ratio,
            verdict(format!("at most {most}"), count <= most),
        ]);
    }

    fn push(&mut self, row: [String; 6]) {
        log::info!("  {}", row.join("  "));
        self.rows.push(row);
    }
}

fn verdict(target: String, met: bool) -> String {
    format!("{target}: {}", if met { "met" } else { "MISSED" })
}

impl Figure {
    pub(crate) fn amount(self) -> f64 {
        match self {
            Self::Seconds(amount) | Self::Bytes(amount) => amount,
        }
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (amount, unit) = match *self {
            Self::Seconds(seconds @ 1.0..) => (seconds, "s"),
            Self::Seconds(seconds @ 1e-3..) => (seconds * 1e3, "ms"),
            Self::Seconds(seconds @ 1e-6..) => (seconds * 1e6, "µs"),
            Self::Seconds(seconds) => (seconds * 1e9, "ns"),
            Self::Bytes(bytes @ 1e3..) => (bytes / 1e6, "MB"),
            Self::Bytes(bytes) => (bytes, "B"),
        };
        let decimals = [100.0, 10.0].iter().filter(|&&limit| amount < limit).count();
        write!(f, "{amount:.decimals$} {unit}")
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "| Work | Wigeon | Beside | Its figure | Ratio | Target |\n|---|--:|---|--:|--:|---|")?;
        self.rows.iter().try_for_each(|row| writeln!(f, "| {} |", row.join(" | ")))
    }
}
