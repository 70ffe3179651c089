//! A Luau file as an asset. Packs hold its source, and it is compiled as it loads: Luau trusts
//! bytecode, so none may come from a mod.

mod assignments;
mod rewrite;
mod syntax;
mod tokens;

use std::ops::Range;

use wigeon_assets::layout::{Reader, Writer};
use wigeon_assets::{Asset, AssetKind, AssetPath, Bytes, Cooked, LoadContext};
use wigeon_core::data::place_of;
use wigeon_core::{Error, Errors, Place, Result};

pub(crate) use self::assignments::Assignment;
pub(crate) use self::syntax::{compile, compile_as_is};
use self::tokens::{Token, tokens};
use crate::luau::Bytecode;

const MOST_MENTIONS: usize = 1000;

/// A compiled Luau file: a script, or something that scripts `require`.
pub struct Module {
    path: AssetPath,
    source: String,
    pub(crate) bytecode: Bytecode,
    /// By the line at which each begins, the functions that assign to a variable they captured.
    pub(crate) stateful_closures: Vec<(u32, Assignment)>,
}

/// Where a script names another file: in `require("…")` or `field.asset("…")`.
pub struct Mention {
    /// The file, or why the name can be none.
    pub path: Result<AssetPath>,
    /// The bytes of the source between the quotes.
    pub span: Range<usize>,
}

impl Module {
    /// Compiles the file at `path`.
    ///
    /// # Errors
    /// Its syntax error, or each place where it keeps state in a global or a top-level local.
    pub fn compile(path: &AssetPath, source: &str) -> Result<Self, Errors> {
        Self::check(path, source).map_err(|errors| errors.in_file(path))
    }

    fn check(path: &AssetPath, source: &str) -> Result<Self, Errors> {
        const MOST_ERRORS: usize = 100;
        let bytecode = compile(source)?;
        let found = assignments::find(bytecode.bytes()).ok_or_else(|| {
            Error::new("Luau gave bytecode of an unknown version")
                .with_fix("leave Luau's feature flags alone")
        })?;
        let global = |assignment: &Assignment| {
            Error::new(format_args!("`{}` is a global", assignment.variable))
                .with_fix("declare it with `local`, or keep it in `self` or `shared` if it changes")
                .at(assignment.place(source))
        };
        let local = |assignment: &Assignment| assignment.error("a top-level local", source);
        let errors = found.to_globals.iter().map(global).chain(found.to_top_level.iter().map(local));
        let mut errors: Errors = errors.take(MOST_ERRORS).collect();
        errors.sort();
        errors.dedup();
        let (path, source) = (path.clone(), source.to_owned());
        errors.or(Self { path, source, bytecode, stateful_closures: found.by_closures })
    }

    /// Whether `source` compiles, and gives nothing back however it runs.
    #[doc(hidden)]
    pub fn returns_nothing(source: &str) -> bool {
        let found = compile(source).ok().and_then(|bytecode| assignments::find(bytecode.bytes()));
        found.is_some_and(|found| !found.returns_a_value)
    }

    /// Where the file was when it was cooked.
    pub fn path(&self) -> &AssetPath {
        &self.path
    }

    /// Its text.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The files that the script at `path` names in so many words.
    #[doc(hidden)]
    pub fn mentions(path: &AssetPath, source: &str) -> Vec<Mention> {
        let tokens = tokens(source);
        let mention = |index: usize| {
            let before = |count| index.checked_sub(count).map_or("", |at: usize| tokens[at].text);
            let is_code = match (before(2), before(1), tokens[index].text) {
                ("field", ".", "asset") => false,
                (_, before, "require") if !matches!(before, "." | ":") => true,
                _ => return None,
            };
            let ([Token { text: "(", .. }, token, Token { text: ")", .. }, ..] | [token, ..]) =
                &tokens[index + 1..]
            else {
                return None;
            };
            let name = token.plain_string().filter(|name| !name.is_empty())?;
            let path = if is_code { resolve(path, name) } else { AssetPath::new(name) };
            Some(Mention { path, span: token.start + 1..token.end() - 1 })
        };
        (0..tokens.len()).filter_map(mention).take(MOST_MENTIONS).collect()
    }

    /// The files that the script names in calls that load them as it plays, such as `sound.play("…")`.
    #[doc(hidden)]
    pub fn loads(source: &str) -> Vec<Mention> {
        let tokens = tokens(source);
        let load = |[before, module, dot, function, open, name, after]: &[Token; 7]| {
            let loads = match (module.text, function.text) {
                ("sound", function) => function.starts_with("play"),
                call => matches!(call, ("world", "spawn") | ("game", "change_scene")),
            };
            let is_call = (dot.text, open.text) == (".", "(") && !matches!(before.text, "." | ":");
            let path = name.plain_string().filter(|_| loads && is_call && matches!(after.text, "," | ")"))?;
            Some(Mention { path: AssetPath::new(path), span: name.start + 1..name.end() - 1 })
        };
        tokens.array_windows().filter_map(load).take(MOST_MENTIONS).collect()
    }

    /// The files that it [mentions](Self::mentions).
    #[doc(hidden)]
    pub fn files(&self) -> Vec<AssetPath> {
        Self::mentions(&self.path, &self.source).into_iter().filter_map(|it| it.path.ok()).collect()
    }

    /// The cooked layout: its path and its source.
    pub fn encode(&self) -> Cooked {
        let mut writer = Writer::new();
        writer.str(self.path.as_str());
        writer.str(&self.source);
        Cooked::new::<Self>(writer.finish())
    }
}

impl Asset for Module {
    const KIND: AssetKind = AssetKind::new("script");
    const VERSION: u32 = 1;

    fn decode(bytes: Bytes, context: &mut LoadContext) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        let path = AssetPath::new(reader.str()?)?;
        let module = Self::compile(&path, reader.str()?)?;
        reader.finish()?;
        module.files().iter().for_each(|path| context.preload(path));
        Ok(module)
    }
}

impl Assignment {
    pub(crate) fn error(&self, what: &str, source: &str) -> Error {
        let variable = &self.variable;
        Error::new(format_args!(
            "`{variable}` is {what} that changes, so no snapshot or reload would keep it"
        ))
        .with_fix(format_args!("keep it in `self.{variable}`, or in `shared.{variable}` for the whole game"))
        .at(self.place(source))
    }

    fn place(&self, source: &str) -> Place {
        let text = source.lines().nth(self.line.saturating_sub(1) as usize).unwrap_or_default();
        let start =
            tokens(text).iter().find(|token| token.text == self.variable).map_or(0, |token| token.start);
        Place { line: self.line, column: place_of(text, start).column }
    }
}

/// The file that `require(name)` means in the file at `from`.
pub(crate) fn resolve(from: &AssetPath, name: &str) -> Result<AssetPath> {
    let is_whole = has_ending(name, &["luau"]) || is_data(name);
    let file = if is_whole { name.to_owned() } else { format!("{name}.luau") };
    if name.starts_with("./") || name.starts_with("../") {
        from.sibling(&file)
    } else {
        AssetPath::new(&file)
    }
}

pub(crate) fn is_data(path: &str) -> bool {
    has_ending(path, &["json", "toml", "csv", "tsv"])
}

fn has_ending(path: &str, endings: &[&str]) -> bool {
    path.rsplit_once('.')
        .is_some_and(|(_, ending)| endings.iter().any(|one| ending.eq_ignore_ascii_case(one)))
}
