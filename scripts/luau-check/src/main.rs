//! Type-checks Luau files in strict mode: `luau-check DEFINITIONS FILE...`

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs, io};

use luau_analyze::Checker;

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [definitions, _, ..] = &arguments[..] else {
        return Err("usage: luau-check DEFINITIONS FILE...".into());
    };
    let mut checker = Checker::new()?;
    checker.add_definitions_with_name(&fs::read_to_string(definitions)?, definitions)?;

    let mut status = ExitCode::SUCCESS;
    for file in &arguments[1..] {
        let lines = with_modules(Path::new(file))?;
        let source: Vec<_> = lines.iter().map(|(_, text)| text.as_str()).collect();
        for fault in checker.check(&source.join("\n"))?.errors() {
            let line = lines.get(fault.line as usize).or(lines.last()).map_or(0, |&(number, _)| number);
            eprintln!("{file}:{line}:{}: {}", fault.col + 1, fault.message);
            status = ExitCode::FAILURE;
        }
    }
    Ok(status)
}

/// The lines of `file`, each with its number. The checker sees one file at a time, so a line that ends
/// in `require("./name")` or `require("../name")` is followed by that module's, as the body of a function that it calls.
fn with_modules(file: &Path) -> io::Result<Vec<(usize, String)>> {
    let mut lines = Vec::new();
    for (number, line) in (1..).zip(fs::read_to_string(file)?.lines()) {
        let Some((before, name)) = line.strip_suffix("\")").and_then(|it| it.split_once("require(\"."))
        else {
            lines.push((number, line.into()));
            continue;
        };
        lines.push((number, format!("{before}(function()")));
        let module = with_modules(&file.with_file_name(format!(".{name}.luau")))?;
        lines.extend(module.into_iter().map(|(_, text)| (number, text)));
        lines.push((number, "end)()".into()));
    }
    Ok(lines)
}
