//! What is wrong with a scene file, and where.

use std::cmp::Reverse;

use wigeon_core::data::{FieldPath, Step, parse_json};
use wigeon_core::{Error, Errors};

use crate::document::MOST_SUGGESTED;
use crate::limits::MAX_FINDINGS;

/// How much a [`Finding`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Nothing is broken yet, as with a reference to an asset's former path.
    Advice,
    /// A name that leads nowhere. The scene cooks and plays without that part.
    Broken,
    /// The scene cannot be used.
    Fatal,
}

/// One thing that is wrong with a scene file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// How much it matters.
    pub severity: Severity,
    /// Its file, place, cause and fix.
    pub error: Error,
}

/// Findings whose lines are not yet known. A sound file never pays for keeping its places.
#[derive(Default)]
pub(crate) struct Faults(Vec<(FieldPath, Finding)>);

impl Faults {
    /// `path` leads from the top of the file.
    pub(crate) fn add(&mut self, severity: Severity, path: FieldPath, error: Error) {
        self.0.push((path, Finding { severity, error }));
    }

    /// How many ids the next suggestion may be chosen from. It falls, so that many slips stay quick.
    pub(crate) fn most_suggested(&self) -> usize {
        MOST_SUGGESTED / (1 + self.0.len() / 16)
    }

    pub(crate) fn is_fatal(&self) -> bool {
        self.0.iter().any(|(_, finding)| finding.severity == Severity::Fatal)
    }

    /// The fatal ones, without places.
    pub(crate) fn into_errors(self) -> Errors {
        fatal(self.0.into_iter().map(|(_, finding)| finding))
    }

    /// The findings in file order, each with its place in `source`.
    pub(crate) fn locate(mut self, file: &str, source: &[u8]) -> Vec<Finding> {
        self.0.sort_by_key(|(_, finding)| Reverse(finding.severity));
        let unlisted = self.0.get(MAX_FINDINGS).map(|(_, worst)| {
            let error = Error::new(format!("{} more findings are not listed", self.0.len() - MAX_FINDINGS));
            Finding { severity: worst.severity, error: error.with_fix("mend the others first").in_file(file) }
        });
        self.0.truncate(MAX_FINDINGS);
        let needs_places = self.0.iter().any(|(_, finding)| finding.error.place().is_none());
        let parsed = needs_places.then(|| parse_json(source).ok()).flatten();
        let located = self.0.into_iter().map(|(path, Finding { severity, mut error })| {
            if let Some(parsed) = &parsed {
                error = error.at(parsed.place(&path));
            }
            Finding { severity, error: error.in_file(file) }
        });
        let mut findings: Vec<_> = located.collect();
        findings.sort_by_key(|finding| finding.error.place());
        findings.extend(unlisted);
        findings
    }
}

pub(crate) fn fatal(findings: impl IntoIterator<Item = Finding>) -> Errors {
    let fatal = findings.into_iter().filter(|finding| finding.severity == Severity::Fatal);
    fatal.map(|finding| finding.error).collect()
}

/// The path from the top of a file to `keys` in its entity number `node`.
pub(crate) fn in_entity(node: usize, keys: &[&str]) -> FieldPath {
    ["entities".into(), Step::Index(node)].into_iter().chain(keys.iter().map(|&key| key.into())).collect()
}

pub(crate) fn about_entity(error: Error, id: &str) -> Error {
    error.about(format_args!("entity `{id}`"))
}
