//! Type-checks Luau files in strict mode: `luau-check DEFINITIONS FILE...`

use std::error::Error;
use std::process::ExitCode;
use std::{env, fs};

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
        for fault in checker.check(&fs::read_to_string(file)?)?.errors() {
            eprintln!("{file}:{}:{}: {}", fault.line + 1, fault.col + 1, fault.message);
            status = ExitCode::FAILURE;
        }
    }
    Ok(status)
}
