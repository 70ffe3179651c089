//! Errors for the console and the screen, each told once.

use std::fmt::Write;

use foldhash::HashSet;

use crate::luau::{ENGINE_FILE, Failure, Frame};

#[derive(Default)]
pub(crate) struct Reports {
    pub(crate) count: usize,
    pub(crate) screen: String,
    told: HashSet<String>,
}

impl Reports {
    /// Logs an error and counts it, unless one has been told of that place.
    pub(crate) fn error(&mut self, text: &str) {
        if self.show(text) {
            log::error!("{text}");
            self.count += 1;
        }
    }

    /// Puts an error on the screen, and returns whether it is new.
    pub(crate) fn show(&mut self, text: &str) -> bool {
        const MOST_TOLD: usize = 1000;
        const FULL_SCREEN: usize = 1500;
        // One mistake reads differently for each entity that meets it.
        let has_line =
            |place: &&str| place.rsplit_once(':').is_some_and(|(_, line)| line.parse::<u32>().is_ok());
        let place = text.split_once(": ").map(|(place, _)| place).filter(has_line).unwrap_or(text);
        let is_new = self.told.len() < MOST_TOLD && self.told.insert(place.to_owned());
        if is_new && self.screen.len() < FULL_SCREEN {
            self.screen.extend([if self.screen.is_empty() { "" } else { "\n\n" }, text]);
        }
        is_new
    }

    /// Lets errors be told again, since the code has changed.
    pub(crate) fn forget(&mut self) {
        self.screen.clear();
        self.told.clear();
    }
}

impl Failure {
    /// `file:line: message`, then the stack. `script` is blamed if no script's code was running.
    pub(crate) fn describe(&self, script: &str, is_drawing: bool) -> String {
        const MOST_FRAMES: usize = 10;
        let located = |file: &str| {
            let (line, cause) = self.message.strip_prefix(file)?.strip_prefix(':')?.split_once(": ")?;
            line.parse::<u32>().is_ok().then_some(cause)
        };
        let own = self.frames.iter().find_map(|frame| located(&frame.file));
        let cause = own.or_else(|| located(ENGINE_FILE)).unwrap_or(&self.message);
        let mut text = match (own, self.frames.first()) {
            (Some(_), _) => self.message.clone(),
            (None, Some(Frame { file, line, .. })) => format!("{file}:{line}: {cause}"),
            (None, None) => format!("{script}: {cause}"),
        };
        text.push_str(advice(cause, is_drawing));
        for Frame { file, line, function } in self.frames.iter().take(MOST_FRAMES) {
            _ = write!(text, "\n    at {file}:{line}");
            _ = function.as_ref().map(|function| write!(text, " in {function}"));
        }
        text
    }
}

/// What to do about those of Luau's own errors that come from the engine's rules.
fn advice(cause: &str, is_drawing: bool) -> &'static str {
    match cause {
        "attempt to modify a readonly table" if is_drawing => {
            "; `draw` cannot change `self`, `shared` or a module: do this in `update`, or keep it in draw's `view`"
        }
        "attempt to modify a readonly table" => {
            "; a module's tables are frozen once it has loaded, so keep state in `self` or `shared`; \
             a table from a component is a copy, so assign to the component's field"
        }
        "not enough memory" => "; scripts have reached their limit, so keep less",
        _ if cause.starts_with("attempt to index vector with") => {
            "; a vector has x, y and z, and cannot be changed: make a new one with `vector.create`"
        }
        _ => "",
    }
}
