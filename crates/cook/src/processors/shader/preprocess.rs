//! Applies `#include`, `#define` and `#if`, and remembers where each piece of the result came from.

use wigeon_assets::AssetPath;
use wigeon_core::data::decode_text;
use wigeon_core::{Error, Place, Result};
use wigeon_shaders::{classify, tokens};

use super::defines::Defines;
use crate::Context;

const MAX_TEXT_BYTES: usize = 4 << 20;
const MAX_INCLUDE_DEPTH: usize = 32;
const DIRECTIVES: [&str; 10] =
    ["include", "define", "undef", "if", "ifdef", "ifndef", "elif", "else", "endif", "error"];

/// WGSL whose only directives include the engine's files, for [`wigeon_shaders::link`].
#[derive(Default)]
pub(super) struct Preprocessed {
    pub(super) text: String,
    /// Every file that it is made of, the shader's own first.
    files: Vec<AssetPath>,
    /// In the order of the text.
    origins: Vec<Origin>,
}

/// From `offset` on, the text is a copy of `file` from `place` on.
struct Origin {
    offset: usize,
    file: usize,
    place: Place,
}

impl Preprocessed {
    pub(super) fn includes(&self, path: &str) -> bool {
        self.files.iter().any(|file| file.as_str() == path)
    }

    /// The shader's own file.
    pub(super) fn path(&self) -> &AssetPath {
        &self.files[0]
    }

    /// Whether the linked text at `offset` is the game's, and not the engine's.
    pub(super) fn owns(&self, offset: usize) -> bool {
        offset < self.text.len()
    }

    /// Gives `error` the source file and place of the linked text at `offset`.
    pub(super) fn locate(&self, error: Error, offset: usize) -> Error {
        if !self.owns(offset) {
            return error.in_file(self.path());
        }
        let before = self.origins.partition_point(|origin| origin.offset <= offset);
        let Some(origin) = self.origins[..before].last() else { return error };
        let further = self
            .text
            .get(origin.offset..offset)
            .map_or(0, |text| text.trim_end_matches('\n').chars().count());
        let place = Place { column: origin.place.column + further as u32, ..origin.place };
        error.in_file(&self.files[origin.file]).at(place)
    }
}

pub(super) fn preprocess(
    path: &AssetPath,
    bytes: &[u8],
    defines: Defines,
    context: &Context,
) -> Result<Preprocessed> {
    let mut preprocessor = Preprocessor { defines, context, open: Vec::new(), out: Preprocessed::default() };
    preprocessor.file(path.clone(), bytes)?;
    Ok(preprocessor.out)
}

struct Preprocessor<'a> {
    defines: Defines,
    context: &'a Context<'a>,
    /// The files being read, outermost first.
    open: Vec<AssetPath>,
    out: Preprocessed,
}

/// An `#if` whose `#endif` has not come yet.
struct Conditional {
    place: Place,
    /// Whether lines are being kept.
    active: bool,
    /// Whether no later branch may be taken.
    settled: bool,
    in_else: bool,
}

impl Preprocessor<'_> {
    fn file(&mut self, path: AssetPath, bytes: &[u8]) -> Result<()> {
        let file = self.out.files.len();
        self.out.files.push(path.clone());
        self.open.push(path.clone());
        decode_text(bytes).and_then(|text| self.lines(&text, file)).map_err(|error| error.in_file(&path))?;
        self.open.pop();
        Ok(())
    }

    fn lines(&mut self, text: &str, file: usize) -> Result<()> {
        let mut conditionals = Vec::new();
        let mut comment_depth = 0;
        for (number, line) in (1..).zip(text.lines()) {
            let directive = line.trim_start().strip_prefix('#').filter(|_| comment_depth == 0);
            let place = Place { line: number, column: 1 };
            match directive {
                Some(directive) => {
                    let code: String =
                        classify(directive, &mut 0).filter(|token| token.1).map(|token| token.0).collect();
                    self.directive(code.trim(), place, &mut conditionals)
                }
                None if is_active(&conditionals) => self.copy(line, file, place, &mut comment_depth),
                None => {
                    // A dropped line can still open or close a comment.
                    classify(line, &mut comment_depth).for_each(drop);
                    Ok(())
                }
            }
            .map_err(|error| if error.file().is_some() { error } else { error.at(place) })?;
        }
        match conditionals.pop() {
            Some(open) => {
                Err(Error::new("this `#if` is never closed").with_fix("add `#endif`").at(open.place))
            }
            None => Ok(()),
        }
    }

    /// Appends a line, with each defined name outside comments replaced by its value.
    fn copy(&mut self, line: &str, file: usize, mut place: Place, comment_depth: &mut u32) -> Result<()> {
        let Preprocessed { text, origins, .. } = &mut self.out;
        origins.push(Origin { offset: text.len(), file, place });
        for (token, is_code) in classify(line, comment_depth) {
            place.column += token.chars().count() as u32;
            let value = self.defines.get(token).filter(|_| is_code);
            text.push_str(value.unwrap_or(token));
            if value.is_some() {
                origins.push(Origin { offset: text.len(), file, place });
            }
            if text.len() > MAX_TEXT_BYTES {
                return Err(Error::new("the shader passes 4 MiB with its includes").with_fix("split it"));
            }
        }
        text.push('\n');
        Ok(())
    }

    fn directive(&mut self, code: &str, place: Place, conditionals: &mut Vec<Conditional>) -> Result<()> {
        let name = tokens(code).next().unwrap_or_default();
        let rest = code[name.len()..].trim();
        let active = is_active(conditionals);
        match name {
            "if" | "ifdef" | "ifndef" => {
                let taken = active
                    && match name {
                        "if" => self.defines.holds(rest)?,
                        _ => self.defines.is_defined(rest)? == (name == "ifdef"),
                    };
                conditionals.push(Conditional {
                    place,
                    active: taken,
                    settled: taken || !active,
                    in_else: false,
                });
            }
            "elif" | "else" | "endif" => {
                let open = conditionals.pop().filter(|open| name == "endif" || !open.in_else);
                let stray =
                    || Error::new(format!("this `#{name}` belongs to no `#if`")).with_fix("remove it");
                let open = open.ok_or_else(stray)?;
                if name == "else" && !rest.is_empty() {
                    return Err(Error::new("`#else` takes no condition").with_fix("use `#elif`"));
                }
                if name != "endif" {
                    let in_else = name == "else";
                    let active = !open.settled && (in_else || self.defines.holds(rest)?);
                    conditionals.push(Conditional {
                        active,
                        settled: open.settled || active,
                        in_else,
                        ..open
                    });
                }
            }
            _ if !active => {}
            "include" => self.include(rest)?,
            "define" => self.defines.define(rest)?,
            "undef" => self.defines.undefine(rest)?,
            "error" => return Err(Error::new(rest.trim_matches('"'))),
            _ => return Err(Error::unknown("directive", name, DIRECTIVES)),
        }
        Ok(())
    }

    /// WGSL allows no second declaration of a name, so a file is only ever included once.
    fn include(&mut self, quoted: &str) -> Result<()> {
        let name = quoted.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let name = name.ok_or_else(|| {
            Error::new("`#include` needs a path").with_fix("write `#include \"file.wgsl\"`")
        })?;
        let cannot = |error: Error| {
            Error::new(format!("cannot include \"{name}\": {}", error.cause()))
                .with_fix(error.fix().unwrap_or("check the path"))
        };
        let beside =
            self.open[self.open.len() - 1].sibling(name).and_then(|path| self.context.resolve_include(&path));
        let from_top = |beside_error| {
            AssetPath::new(name).and_then(|path| self.context.resolve_include(&path)).or(Err(beside_error))
        };
        // A game's own file wins over the engine's.
        let (path, built_in) = match (beside.or_else(from_top), wigeon_shaders::source(name)) {
            (Err(_), Some(text)) => (AssetPath::new(name)?, Some(text)),
            (found, _) => (found.map_err(cannot)?, None),
        };

        if let Some(start) = self.open.iter().position(|open| *open == path) {
            let circle: Vec<&str> = self.open[start..].iter().chain([&path]).map(AssetPath::as_str).collect();
            return Err(Error::new(format!("the includes form a cycle: {}", circle.join(" -> ")))
                .with_fix("move what the files share into a third"));
        }
        if self.open.len() > MAX_INCLUDE_DEPTH {
            return Err(Error::new(format!("includes nest more than {MAX_INCLUDE_DEPTH} deep"))
                .with_fix("flatten them"));
        }
        if self.out.files.contains(&path) {
            return Ok(());
        }
        if built_in.is_some() && self.leave_for_linking(name)? {
            return Ok(());
        }
        let bytes =
            built_in.map_or_else(|| self.context.read(&path).map_err(cannot), |text| Ok(text.into()))?;
        self.file(path, &bytes)
    }

    /// Keeps the line that includes one of the engine's files, unless the game replaces any that it needs.
    fn leave_for_linking(&mut self, name: &str) -> Result<bool> {
        let line = format!("#include \"{name}\"\n");
        let needed = wigeon_shaders::included_files(&line).into_iter().map(AssetPath::new);
        let needed: Vec<_> = needed.collect::<Result<_>>()?;
        let is_left = needed.iter().all(|path| self.context.resolve_include(path).is_err());
        if is_left {
            self.out.text.push_str(&line);
            self.out.files.extend(needed);
        }
        Ok(is_left)
    }
}

fn is_active(conditionals: &[Conditional]) -> bool {
    conditionals.last().is_none_or(|innermost| innermost.active)
}
