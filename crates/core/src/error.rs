//! The one error type for bad input.
//!
//! Not an enum per crate: callers show these errors to a person and hardly ever match on them, and
//! each layer must be able to add what it alone knows, such as the file or the line.

use std::fmt;
use std::path::Path;

/// A value, or what was wrong with the input.
pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// A position in a text file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    /// Counted from 1.
    pub line: u32,
    /// In characters, counted from 1.
    pub column: u32,
}

/// Something a person can mend. Shows as `file:line:column: cause; fix`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Error(Box<Details>);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Details {
    file: Option<String>,
    place: Option<Place>,
    cause: String,
    fix: Option<String>,
}

impl Error {
    /// An error that says what is wrong, in lower case and without a full stop.
    pub fn new(cause: impl fmt::Display) -> Self {
        Self(Box::new(Details { file: None, place: None, cause: cause.to_string(), fix: None }))
    }

    /// A failed read or write of `path`.
    pub fn io(path: impl AsRef<Path>, error: &std::io::Error) -> Self {
        use std::io::ErrorKind::*;
        let (cause, fix) = match error.kind() {
            NotFound => ("no such file or folder", "check the path"),
            PermissionDenied | ReadOnlyFilesystem => ("access is denied", "check its permissions"),
            StorageFull | QuotaExceeded => ("the disk is full", "free some space and try again"),
            IsADirectory => ("this is a folder", "name a file"),
            _ => return Self::new(error).in_file(path.as_ref().display()),
        };
        Self::new(cause).with_fix(fix).in_file(path.as_ref().display())
    }

    /// A name that is none of `known`: suggests the nearest, or lists them if they are few.
    pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        const MOST_LISTED: usize = 16;
        let known: Vec<&str> = known.into_iter().collect();
        let error = Self::new(format_args!("unknown {what} `{name}`"));
        let has_word = |other: &&str| other.split('_').any(|word| word == name);
        let longer: Vec<&str> = known.iter().copied().filter(has_word).take(MOST_LISTED).collect();
        match suggest(name, known.iter().copied()) {
            Some(nearest) => error.with_fix(format_args!("did you mean `{nearest}`?")),
            None if (1..=MOST_LISTED).contains(&known.len()) => {
                error.with_fix(format_args!("use one of `{}`", known.join("`, `")))
            }
            None if !longer.is_empty() => {
                error.with_fix(format_args!("did you mean `{}`?", longer.join("` or `")))
            }
            None => error.with_fix("check its spelling, or remove it"),
        }
    }

    /// Says what to do about it.
    pub fn with_fix(mut self, fix: impl fmt::Display) -> Self {
        self.0.fix = Some(fix.to_string());
        self
    }

    /// Names the file, unless a layer nearer to the fault has already done so.
    pub fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.0.file.get_or_insert_with(|| file.to_string());
        self
    }

    /// Names the place, unless a layer nearer to the fault has already done so.
    pub fn at(mut self, place: Place) -> Self {
        self.0.place.get_or_insert(place);
        self
    }

    /// Puts the part that is at fault, such as a field or an entity, in front of the cause.
    pub fn about(mut self, subject: impl fmt::Display) -> Self {
        self.0.cause = format!("{subject}: {}", self.0.cause);
        self
    }

    /// Logs it as a warning, unless the same one has been logged. For a mistake made every step.
    pub fn warn_once(&self) {
        static WARNED: std::sync::Mutex<Vec<Error>> = std::sync::Mutex::new(Vec::new());
        const MOST_WARNINGS: usize = 256;
        let mut warned = WARNED.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        if warned.len() < MOST_WARNINGS && !warned.contains(self) {
            log::warn!("{self}");
            warned.push(self.clone());
        }
    }

    /// The file at fault.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// Where in the file.
    pub fn place(&self) -> Option<Place> {
        self.0.place
    }

    /// What is wrong.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// What to do about it.
    pub fn fix(&self) -> Option<&str> {
        self.0.fix.as_deref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // Names and causes quote damaged files and strangers' mods, which must not steer a terminal.
        let tame = |text: &str| text.replace(|it: char| it.is_control() && !"\n\t".contains(it), "\u{fffd}");
        match (self.file().map(tame), self.place()) {
            (Some(file), Some(Place { line, column })) => write!(f, "{file}:{line}:{column}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, Some(Place { line, column })) => write!(f, "line {line}, column {column}: ")?,
            (None, None) => {}
        }
        f.write_str(&tame(self.cause()))?;
        self.fix().map_or(Ok(()), |fix| write!(f, "; {}", tame(fix)))
    }
}

// `main` prints the errors it returns with `Debug`.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// Everything that is wrong with one input, so that it can be mended in one go. Shows one a line.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Errors(pub Vec<Error>);

impl Errors {
    /// Names the file in each error that names none.
    pub fn in_file(self, file: impl fmt::Display) -> Self {
        self.into_iter().map(|error| error.in_file(&file)).collect()
    }

    /// `value`, if there are no errors.
    pub fn or<T>(self, value: T) -> Result<T, Self> {
        if self.is_empty() { Ok(value) } else { Err(self) }
    }
}

impl std::ops::Deref for Errors {
    type Target = Vec<Error>;

    fn deref(&self) -> &Vec<Error> {
        &self.0
    }
}

impl std::ops::DerefMut for Errors {
    fn deref_mut(&mut self) -> &mut Vec<Error> {
        &mut self.0
    }
}

impl From<Error> for Errors {
    fn from(error: Error) -> Self {
        Self(vec![error])
    }
}

impl From<Vec<Error>> for Errors {
    fn from(errors: Vec<Error>) -> Self {
        Self(errors)
    }
}

/// For callers that return one error: several become one, of several lines.
impl From<Errors> for Error {
    fn from(errors: Errors) -> Self {
        match <[Error; 1]>::try_from(errors.0) {
            Ok([only]) => only,
            Err(several) => Self::new(Errors(several)),
        }
    }
}

impl FromIterator<Error> for Errors {
    fn from_iter<I: IntoIterator<Item = Error>>(errors: I) -> Self {
        Self(errors.into_iter().collect())
    }
}

impl IntoIterator for Errors {
    type Item = Error;
    type IntoIter = std::vec::IntoIter<Error>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl fmt::Display for Errors {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let lines: Vec<String> = self.iter().map(Error::to_string).collect();
        f.write_str(&lines.join("\n"))
    }
}

impl fmt::Debug for Errors {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Errors {}

/// The candidate that `name` is most likely a slip for, if any is near enough.
pub fn suggest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_NAME: usize = 512;
    if name.len() > LONGEST_NAME {
        return None;
    }
    let plain = |name: &str| name.to_lowercase().replace(['_', '-', ' '], "");
    let name = plain(name);
    let most_edits = (name.chars().count() / 3).clamp(1, 3);
    let edits = |candidate: &str| {
        let candidate = plain(candidate);
        (candidate.len().abs_diff(name.len()) <= 4 * most_edits)
            .then(|| strsim::osa_distance(&name, &candidate))
            .filter(|&edits| edits <= most_edits)
    };
    let near = candidates.into_iter().filter_map(|candidate| Some((edits(candidate)?, candidate)));
    near.min().map(|(_, candidate)| candidate)
}
