//! Results, in the style of `cargo test` and as JUnit XML.

use std::fmt::{Display, Write};
use std::time::{Duration, Instant};

use crate::output;

pub(super) struct Outcome {
    pub(super) file: String,
    pub(super) name: String,
    pub(super) time: Duration,
    /// What was logged and printed meanwhile.
    pub(super) log: String,
    pub(super) failure: Option<String>,
}

pub(super) struct Report {
    began: Instant,
    outcomes: Vec<Outcome>,
    filtered_out: usize,
}

impl Report {
    pub(super) fn begin(files: usize) -> Self {
        say(format_args!("\nrunning {}", output::counted(files, "test file")));
        Self { began: Instant::now(), outcomes: Vec::new(), filtered_out: 0 }
    }

    /// `None` stands for a test that was filtered out.
    pub(super) fn add(&mut self, outcome: Option<Outcome>) {
        let Some(outcome) = outcome else { return self.filtered_out += 1 };
        say(format_args!("test {} ... {}", outcome.name, verdict(outcome.failure.is_none())));
        if outcome.failure.is_none() {
            outcome
                .log
                .lines()
                .filter_map(|line| line.strip_prefix("warning: "))
                .for_each(|it| log::warn!("{it}"));
        }
        self.outcomes.push(outcome);
    }

    fn failures(&self) -> impl Iterator<Item = (&Outcome, &str)> {
        self.outcomes.iter().filter_map(|outcome| Some((outcome, outcome.failure.as_deref()?)))
    }

    pub(super) fn failed(&self) -> usize {
        self.failures().count()
    }

    pub(super) fn end(&self) {
        let failed = self.failed();
        if failed > 0 {
            say("\nfailures:");
            for (Outcome { name, log, .. }, failure) in self.failures() {
                say(format_args!("\n---- {name} ----\n{log}{failure}"));
            }
            say("\nfailures:");
            self.failures().for_each(|(outcome, _)| say(format_args!("    {}", outcome.name)));
        }
        say(format_args!(
            "\ntest result: {}. {} passed; {failed} failed; {} filtered out; finished in {:.2}s\n",
            verdict(failed == 0),
            self.outcomes.len() - failed,
            self.filtered_out,
            self.began.elapsed().as_secs_f64(),
        ));
    }

    pub(super) fn to_junit(&self) -> String {
        let seconds = self.outcomes.iter().map(|outcome| outcome.time).sum::<Duration>().as_secs_f64();
        let counts = format!(
            r#"tests="{}" failures="{}" errors="0" time="{seconds:.3}""#,
            self.outcomes.len(),
            self.failed()
        );
        let mut xml = format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n");
        _ = writeln!(xml, r#"  <testsuite name="play tests" {counts}>"#);
        for Outcome { file, name, time, log, failure } in &self.outcomes {
            let (file, name, seconds) = (escaped(file), escaped(name), time.as_secs_f64());
            _ = writeln!(xml, r#"    <testcase classname="{file}" name="{name}" time="{seconds:.3}">"#);
            if let Some(failure) = failure {
                let message = escaped(failure.lines().next().unwrap_or_default());
                _ = writeln!(xml, r#"      <failure message="{message}">{}</failure>"#, escaped(failure));
            }
            if !log.is_empty() {
                _ = writeln!(xml, "      <system-out>{}</system-out>", escaped(log));
            }
            xml += "    </testcase>\n";
        }
        xml + "  </testsuite>\n</testsuites>\n"
    }
}

/// The exit status says how the tests went even if nobody can be told more.
fn say(line: impl Display) {
    _ = output::print(line);
}

fn verdict(passed: bool) -> &'static str {
    if passed { "ok" } else { "FAILED" }
}

fn escaped(text: &str) -> String {
    text.chars().fold(String::new(), |mut xml, letter| {
        match letter {
            '&' => xml += "&amp;",
            '<' => xml += "&lt;",
            '>' => xml += "&gt;",
            '"' => xml += "&quot;",
            // XML cannot hold these at all.
            '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}' => {
                xml.push('\u{fffd}')
            }
            _ => xml.push(letter),
        }
        xml
    })
}
