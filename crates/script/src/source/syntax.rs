//! Source to bytecode, or to an error with its line and column.

use std::ffi::CStr;

use wigeon_core::data::place_of;
use wigeon_core::{Error, Place, Result};

use super::rewrite::rewrite;
use super::tokens::{Token, tokens};
use crate::limits;
use crate::luau::Bytecode;

/// What the engine replaces, so that the compiler must not fold it or call Luau's own.
const ROUTED: [&CStr; 15] = [
    c"math.acos",
    c"math.asin",
    c"math.atan",
    c"math.atan2",
    c"math.cos",
    c"math.cosh",
    c"math.exp",
    c"math.log",
    c"math.log10",
    c"math.pow",
    c"math.sin",
    c"math.sinh",
    c"math.tan",
    c"math.tanh",
    c"setmetatable",
];

/// Compiles any script, without asking where it keeps its state.
pub(crate) fn compile(source: &str) -> Result<Bytecode> {
    if source.len() > limits::SOURCE {
        let cause = format!("a script can be at most {} MiB", limits::SOURCE >> 20);
        return Err(Error::new(cause).with_fix("split it into modules, or move its data to a JSON file"));
    }
    // Luau would take it for the end of the file.
    if let Some(at) = source.find('\0') {
        return Err(Error::new("the file has a zero byte").with_fix("remove it").at(place_of(source, at)));
    }
    // Luau ends lines at line feeds alone, so the first comment of such a file would swallow the rest.
    let source = &source.replace("\r\n", "\n").replace('\r', "\n");
    // A syntax error is told in the words of the source as it was written.
    let as_written = |message| compile_as_is(source).err().unwrap_or_else(|| Error::new(message));
    Bytecode::compile(&rewrite(source, &tokens(source))?, &ROUTED).map_err(as_written)
}

pub(crate) fn compile_as_is(source: &str) -> Result<Bytecode> {
    Bytecode::compile(source, &ROUTED).map_err(|message| match split(&message) {
        Some((line, cause)) => Error::new(format_args!("syntax error: {cause}")).at(locate(source, line)),
        None => Error::new(message),
    })
}

fn split(message: &str) -> Option<(u32, &str)> {
    let (line, cause) = message.strip_prefix(':')?.split_once(": ")?;
    Some((line.parse().ok()?, cause))
}

/// Luau tells only the line of an error. The token at fault is the last on that line which, sent
/// to the next line, takes the error with it.
fn locate(source: &str, line: u32) -> Place {
    let start: usize = source.split_inclusive('\n').take(line.saturating_sub(1) as usize).map(str::len).sum();
    let end = source[start..].find('\n').map_or(source.len(), |length| start + length);
    let is_operator = |byte: u8| b"=~<>.:+-*/%^".contains(&byte);
    let splits_operator =
        |at: usize| at > 0 && source.as_bytes()[at - 1..=at].iter().copied().all(is_operator);
    let starts = tokens(source).into_iter().map(|Token { start, .. }| start);
    let starts: Vec<_> = starts.filter(|&at| (start..end).contains(&at) && !splits_operator(at)).collect();
    let moves_error = |&at: &usize| {
        let error = Bytecode::compile(&[&source[..at], "\n", &source[at..]].concat(), &[]).err();
        error.as_deref().and_then(split).is_some_and(|(moved, _)| moved > line)
    };
    let at = starts[..starts.partition_point(moves_error)].last().copied().unwrap_or(start);
    Place { line, column: place_of(source, at).column }
}
